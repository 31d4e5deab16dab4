"""The two versions that `verify` and `diff` are given: folders, files or git revisions."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import typer

from refactorer.errors import InputError
from refactorer.report.paths import shown
from refactorer.workspace.revisions import export_revision
from refactorer.workspace.settings import open_workspace


@dataclass(frozen=True)
class Versions:
    before: Path
    after: Path
    copies: dict[Path, str]  # the revision that each scratch folder holds

    def name(self, path: Path) -> str:
        found = (
            f"{revision}:{path.relative_to(folder).as_posix()}"
            for folder, revision in self.copies.items()
            if path.is_relative_to(folder)
        )
        return next(found, None) or shown(path)

    def error_line(self, error: InputError) -> str:
        return f"{self.name(error.path)}:{error.line}:{error.column}: {error.message}"


@contextlib.contextmanager
def versions(before: str, after: str) -> Iterator[Versions]:
    """A revision is copied from the workspace's root down, since samples may lie above the folder that is compared."""
    old, new = Path(os.path.abspath(before)), Path(os.path.abspath(after))
    if old.exists() and new.exists() and (old == new or (old.is_file() and new.is_dir())):
        message = (
            f"`{before}` cannot be compared with `{after}`; give both versions, or a git revision and a path"
        )
        raise typer.BadParameter(message, param_hint="BEFORE")
    place = new if new.exists() else old if old.exists() else Path.cwd()
    root = open_workspace([place], Path.cwd()).root
    with tempfile.TemporaryDirectory() as scratch:
        copies: dict[Path, str] = {}

        def found(name: str, path: Path, hint: str) -> Path:
            if path.exists():
                return path
            target = Path(scratch, hint)
            if not export_revision(name, root, target):
                raise typer.BadParameter(
                    f"`{name}` is not a file, a folder or a git revision; check it", param_hint=hint
                )
            copies[target] = name
            inner = target / place.relative_to(root)
            (inner if place.is_dir() else inner.parent).mkdir(parents=True, exist_ok=True)
            (target / ".git").mkdir()  # marks the root
            return inner

        new = found(after, new, "AFTER")
        yield Versions(found(before, old, "BEFORE"), new, copies)
