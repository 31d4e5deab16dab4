"""`large-response`: an output that nears or passes the platform's size limits.

Above about 7,000 tokens the model gets only a schema and a preview of data, and plain text is cut off,
which is an error. Above 400 KB after compression the plugin fails. Advice starts at 5,600 tokens. It
needs a sample, which it runs through the mapper.
"""

import zlib
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule, Severity
from refactorer.expr.values import Value
from refactorer.outputs.sites import sites
from refactorer.tokens.counting import PREVIEW_THRESHOLD, compact_json, full_size

_NEAR = PREVIEW_THRESHOLD * 4 // 5
_FAILS_AT_BYTES = 400_000


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        output = site.sampled(site.output_mapper) if site.has_real_samples(site.output_mapper) else None
        if output and (verdict := _judge(output[0])):
            severity, problem = verdict
            cure = "Map fewer fields (`# refactor: keep ...`), or have the action filter or page its results"
            yield Finding(
                site.node, f"On the sample, the output of `{site.name}` {problem}. {cure}.", severity
            )


def _judge(output: Value) -> tuple[Severity, str] | None:
    text = compact_json(output)
    # No token is shorter than a byte.
    data = text.encode(errors="replace")
    if len(data) < _NEAR:
        return None
    if len(data) > _FAILS_AT_BYTES:
        # The limit applies after compression, by a method that is not published.
        is_sure = len(zlib.compress(data, 1)) > _FAILS_AT_BYTES
        size = f"is {len(data) // 1000:,} KB, and the plugin fails above 400 KB after compression"
        return "error" if is_sure else "warning", size
    tokens, longest = full_size(output), _longest_text(output)
    if tokens >= PREVIEW_THRESHOLD and len(longest) > len(text) * 0.8:
        return (
            "error",
            f"is about {tokens:,} tokens of plain text, which is cut off at about 7,000 with no warning",
        )
    if tokens >= PREVIEW_THRESHOLD:
        return (
            "warning",
            f"is about {tokens:,} tokens; above about 7,000 the model gets only a schema and a preview",
        )
    if tokens >= _NEAR:
        fate = "text is cut off" if len(longest) > len(text) * 0.8 else "the model gets only a preview"
        return "info", f"is about {tokens:,} tokens, near the 7,000 at which {fate}"
    return None


def _longest_text(value: Value) -> str:
    if isinstance(value, dict | list):
        return max(
            map(_longest_text, value.values() if isinstance(value, dict) else value), key=len, default=""
        )
    return compact_json(value) if isinstance(value, str) else ""


RULE = Rule("large-response", check, can_fix=False, is_cured_by_fixes=True, finds_errors=True)
