"""`--format diff`: a patch that `git apply` accepts.

It has no `diff --git` headers, with which `git apply` would skip every file when run in a subfolder.
"""

import os
import re
from collections.abc import Iterator
from itertools import accumulate

from refactorer.engine.plan import FileChange, Plan
from refactorer.report.paths import shown
from refactorer.source.lines import diff_lines, hunks
from refactorer.workspace.encoding import decode_loosely

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_NEEDS_ESCAPE = re.compile(rb'[\x00-\x1f"\\]')


def render(plan: Plan) -> bytes:
    return b"".join(b"".join(_file_patch(change)) for change in plan.changes)


def readable(plan: Plan) -> Iterator[str]:
    """For a person: in any encoding, and with a moved file as one line and its edits."""
    removed = [change for change in plan.changes if change.after is None]
    for change in (change for change in plan.changes if change.after is not None):
        before = change.before
        if before is None and (
            source := next((each for each in removed if each.path.parent == change.path.parent), None)
        ):
            removed.remove(source)
            before = source.before
            yield f"@ {shown(source.path)} becomes {shown(change.path)}"
        old, new = (decode_loosely(each or b"").encode() for each in (before, change.after))
        if old != new:
            yield from (
                line.decode().rstrip("\r\n") for line in _file_patch(FileChange(change.path, old, new))
            )


def _file_patch(change: FileChange) -> Iterator[bytes]:
    yield b"--- %s\n" % (b"/dev/null" if change.before is None else _name(f"a/{shown(change.path)}"))
    yield b"+++ %s\n" % (b"/dev/null" if change.after is None else _name(f"b/{shown(change.path)}"))
    lines = list(diff_lines(_LINE.findall(change.before or b""), _LINE.findall(change.after or b"")))
    signs = [sign for sign, _ in lines]
    old_seen = [0, *accumulate(sign != "+" for sign in signs)]
    new_seen = [0, *accumulate(sign != "-" for sign in signs)]
    for hunk in hunks(signs, context=3):
        yield b"@@ -%s +%s @@\n" % (_range(old_seen, hunk), _range(new_seen, hunk))
        for sign, line in lines[hunk.start : hunk.stop]:
            yield (
                sign.encode() + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
            )


def _range(seen: list[int], hunk: range) -> bytes:
    length = seen[hunk.stop] - seen[hunk.start]
    return b"%d,%d" % (seen[hunk.start] + bool(length), length)


def _name(path: str) -> bytes:
    name = os.fsencode(path)
    if _NEEDS_ESCAPE.search(name):
        return b'"%s"' % _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name + b"\t" if b" " in name else name
