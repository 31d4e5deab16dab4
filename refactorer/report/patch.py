"""`--format diff`: a patch that `git apply` accepts.

Edits have no `diff --git` header, with which `git apply` would skip them when run in a subfolder.
"""

import os
import re
from collections.abc import Iterator
from itertools import accumulate, starmap
from pathlib import Path

from refactorer.engine.plan import FileChange, Plan
from refactorer.report.paths import shown
from refactorer.source.lines import diff_lines, hunks
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.settings import git_root

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_NEEDS_ESCAPE = re.compile(rb'[\x00-\x1f"\\]')


def render(plan: Plan) -> bytes:
    moves = _plain_moves(plan)
    moved = {*moves, *moves.values()}
    edits = (change for change in plan.changes if change.path not in moved)
    return b"".join(
        [*(line for change in edits for line in _file_patch(change)), *starmap(_move, moves.items())]
    )


def readable(plan: Plan) -> Iterator[str]:
    """For a person: in any encoding, and with a moved file as one line and its edits."""
    before = {change.path: change.before for change in plan.changes}
    for change in (change for change in plan.changes if change.after is not None):
        if change.moved_from:
            yield f"@ {shown(change.moved_from)} becomes {shown(change.path)}"
        old, new = (
            decode_loosely(each or b"").encode()
            for each in (before[change.moved_from or change.path], change.after)
        )
        if old != new:
            yield from (
                line.decode().rstrip("\r\n") for line in _file_patch(FileChange(change.path, old, new))
            )


def _plain_moves(plan: Plan) -> dict[Path, Path]:
    before = {change.path: change.before for change in plan.changes}
    return {
        each.moved_from: each.path
        for each in plan.changes
        if each.moved_from and before[each.moved_from] == each.after
    }


def _move(source: Path, target: Path) -> bytes:
    """In git's own form, which does not print the file: it may be a sample. Its paths start at the repository's top."""
    top = git_root(Path.cwd()) or Path.cwd()
    old, new = (Path(os.path.relpath(each, top)).as_posix() for each in (source, target))
    header = b"diff --git %s %s\nsimilarity index 100%%\n" % (_quoted(f"a/{old}"), _quoted(f"b/{new}"))
    return header + b"rename from %s\nrename to %s\n" % (_quoted(old), _quoted(new))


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
    name = _quoted(path)
    return name + b"\t" if b" " in name and not name.startswith(b'"') else name


def _quoted(path: str) -> bytes:
    name = os.fsencode(path)
    if _NEEDS_ESCAPE.search(name):
        return b'"%s"' % _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name
