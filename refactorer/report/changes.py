"""The report of `refactor diff`: as text, as a comment for a pull request, and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from refactorer.diff.changes import PluginChanges
from refactorer.english.words import counted
from refactorer.errors import InputError
from refactorer.report.json_report import FORMAT_VERSION, error_as_data
from refactorer.report.markup import code, prose
from refactorer.report.terminal import Terminal
from refactorer.report.verification import Naming

_MOST_NAMED = 12
_HEADINGS = ("questions", "confirmations", "calls", "policies", "messages", "outputs", "other")


def _names(paths: Sequence[str]) -> str:
    named = ", ".join(
        each if " " in each and "[" not in each else f"`{each}`" for each in paths[:_MOST_NAMED]
    )
    return named + f" and {len(paths) - _MOST_NAMED} more" * (len(paths) > _MOST_NAMED)


def _tokens(plugin: PluginChanges) -> str:
    before, after = plugin.tokens
    basis = ", in part assumed" * (plugin.basis == "assumed")
    if plugin.status != "changed":
        return f"{plugin.status}, with about {counted(before or after, 'token')}{basis}"
    return (
        f"about {counted(after, 'token')}, as before{basis}"
        if before == after
        else f"about {before:,} tokens before, and {after:,} after{basis}"
    )


def _facts(plugin: PluginChanges, name: Naming) -> Iterator[tuple[str, str]]:
    """Each under its heading."""
    for change in sorted(plugin.behaviour, key=lambda each: _HEADINGS.index(each.topic)):
        yield (
            change.topic.capitalize(),
            f"{change.message[:1].upper()}{change.message[1:]} (`{name(change.place[0])}:{change.place[1]}`).",
        )
    for each in plugin.fields:
        for paths, words in ((each.lost, "no longer sees"), (each.gained, "now sees")):
            yield from [("Fields", f"Of `{each.action}`, the model {words} {_names(paths)}.")] * bool(paths)
    for each in plugin.fields:
        for paths, words in (
            (each.read_and_gone, "no longer has these fields, which are read"),
            (each.new_and_hidden, "has new fields that the model does not see"),
        ):
            yield from [("Samples", f"The sample of `{each.action}` {words}: {_names(paths)}.")] * bool(paths)
    yield from (("Tests", f"{each}.") for each in plugin.tests)


def _summary(plugins: Sequence[PluginChanges]) -> str:
    return f"{counted(len(plugins), 'plugin')} changed." if plugins else "No plugin changed."


def render_text(plugins: Sequence[PluginChanges], name: Naming, terminal: Terminal) -> str:
    lines = []
    for plugin in plugins:
        lines.append(terminal.paint(f"{plugin.name} ({name(plugin.path)}): {_tokens(plugin)}", "bold"))
        for heading, facts in groupby(_facts(plugin, name), key=lambda each: each[0]):
            lines += [
                f"  {heading}",
                *(line for _, text in facts for line in terminal.paragraph(text, "  - ")),
            ]
        lines.append("")
    return "\n".join([*lines, terminal.paint(_summary(plugins), "bold")]) + "\n"


def render_markdown(plugins: Sequence[PluginChanges], errors: Sequence[InputError], name: Naming) -> str:
    lines = ["## refactor", "", _summary(plugins), ""]
    for plugin in plugins:
        tokens = _tokens(plugin)
        lines += [f"### {code(plugin.name)}", "", f"{tokens[:1].upper()}{tokens[1:]}.", ""]
        facts = [f"- **{heading}.** {prose(text)}" for heading, text in _facts(plugin, name)]
        lines += [*facts, ""] * bool(facts)
    if errors:
        lines += [
            "### Could not be read",
            "",
            *(f"- {code(f'{name(each.path)}:{each.line}')}: {prose(each.message)}" for each in errors),
            "",
        ]
    return "\n".join(lines)


def render_json(plugins: Sequence[PluginChanges], errors: Sequence[InputError], name: Naming) -> str:
    report = {
        "version": FORMAT_VERSION,
        "plugins": [
            {
                "name": each.name,
                "path": name(each.path),
                "status": each.status,
                "tokens": {"before": each.tokens[0], "after": each.tokens[1], "basis": each.basis},
                "changes": [
                    {
                        "topic": one.topic,
                        "message": one.message,
                        "path": name(one.place[0]),
                        "line": one.place[1],
                    }
                    for one in each.behaviour
                ],
                "fields": list(map(asdict, each.fields)),
                "tests": each.tests,
            }
            for each in plugins
        ],
        "errors": [error_as_data(each, name) for each in errors],
    }
    return json.dumps(report, indent=2) + "\n"
