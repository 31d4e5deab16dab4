"""Carries out `plan`, `apply` and `check`. The engine is imported only if the cache has no answer."""

import os
import sys
from pathlib import Path

import typer

from refactorer.cli.request import Request
from refactorer.cli.streams import emit
from refactorer.errors import InputError
from refactorer.report.terminal import Terminal
from refactorer.workspace.cache import RunCache
from refactorer.workspace.settings import open_workspace
from refactorer.workspace.snapshot import MAX_FILE_BYTES, Snapshot

_STANDARD_INPUT_NAME = "stdin"


def absolute(names: list[str]) -> list[Path]:
    return [Path(os.path.abspath(name)) for name in names] or [Path.cwd()]


def run(request: Request) -> int:
    """Gives the exit status."""
    if request.reads_standard_input and (len(request.paths) > 1 or request.interactive):
        raise typer.BadParameter(
            "give `-` alone, with no other path and no `--interactive`", param_hint="PATHS"
        )
    paths = absolute([_STANDARD_INPUT_NAME] if request.reads_standard_input else request.paths)
    failure = None
    try:
        snapshot = open_workspace(paths, Path.cwd())
    except InputError as error:
        snapshot, failure = Snapshot(Path.cwd()), error
    if request.reads_standard_input:
        if sys.stdin is None:
            raise InputError(paths[0], "standard input is closed; name a file")
        snapshot = snapshot.overlaid({paths[0]: sys.stdin.buffer.read(MAX_FILE_BYTES + 1)})
    elif request.sample or request.slot_type:
        raise typer.BadParameter(
            "they are for text on standard input, so give `-` as the path", param_hint="--sample, --type"
        )
    cache = None
    if request.uses_the_cache and not failure:
        shapes = [(os.path.isdir(path), os.path.realpath(path)) for path in paths]
        cache = RunCache(
            request, Path.cwd(), snapshot.root, shapes, Terminal.of(sys.stdout), sys.stdout.encoding
        )
    printed = cache.recall(Snapshot(snapshot.root)) if cache else None
    if printed is None:
        from refactorer.cli.planning import carry_out

        printed = carry_out(request, snapshot, paths, failure)
        if cache:
            cache.remember(snapshot, printed)
    emit(sys.stdout, printed.output, printed.written)
    emit(sys.stderr, printed.errors, printed.written)
    return printed.status
