"""Finds the YAML files under a folder."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from refactorer.errors import InputError
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.settings import SETTINGS_FILES, Settings, settings_for, settings_in
from refactorer.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

YAML_SUFFIXES = (".yaml", ".yml")
TEST_SUFFIXES = (".test.yaml", ".test.yml")
_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
TOOL_FOLDERS = frozenset({".git", ".refactor"})

_Filters: TypeAlias = "tuple[tuple[Path, GitIgnoreSpec], ...]"  # the later ones overrule the earlier


def yaml_files(snapshot: Snapshot, folder: Path, errors: list[InputError]) -> Iterator[Path]:
    """Skips hidden folders, dependencies, virtual environments, and what git or `exclude` ignores."""
    outer = [each for each in reversed(folder.parents) if each.is_relative_to(snapshot.root)]
    ignored = tuple(found for each in outer for found in _gitignore(snapshot, each))
    # A folder that is asked for by name is read even if it is ignored.
    ignored = () if _is_left_out(folder, ignored, "/") else ignored
    try:
        excluded = _exclusions(settings_for(snapshot, folder / SETTINGS_FILES[0]))
    except InputError as error:
        errors.append(error)
        return iter(())
    # The working directory is not asked for by name, so a run in an excluded folder changes nothing.
    is_named = folder != Path.cwd() and _is_left_out(folder, excluded, "/")
    return _walk(snapshot, folder, errors, ignored, () if is_named else excluded)


def every_file(snapshot: Snapshot, top: Path, errors: list[InputError]) -> Iterator[Path]:
    """In ignored, excluded, hidden and linked folders too. Only other tools' own folders are skipped."""
    pending, seen = [top], set()
    linked: list[Path] = []
    while pending or linked:
        # A folder is met under its own name before any link's.
        folder = pending.pop() if pending else linked.pop()
        if (target := os.path.realpath(folder)) in seen:
            continue
        seen.add(target)
        try:
            listing = snapshot.listing(folder)
        except InputError as error:
            errors.append(error)
            continue
        if "pyvenv.cfg" not in listing.files or folder == top:
            yield from (folder / name for name in listing.files)
            for queue, names in ((pending, listing.folders), (linked, listing.linked_folders)):
                queue.extend(
                    folder / name for name in reversed(names) if name not in _SKIPPED_FOLDERS | TOOL_FOLDERS
                )


def is_yaml(name: str) -> bool:
    # macOS leaves `._name` companions of metadata in archives and on foreign disks.
    return name.lower().endswith(YAML_SUFFIXES) and not name.startswith("._")


def is_a_test_file(name: str) -> bool:
    return name.lower().endswith(TEST_SUFFIXES)


def _walk(
    snapshot: Snapshot, folder: Path, errors: list[InputError], ignored: _Filters, excluded: _Filters
) -> Iterator[Path]:
    try:
        listing = snapshot.listing(folder)
        if "pyvenv.cfg" in listing.files:
            return
        if any(name in listing.files for name in SETTINGS_FILES) and (own := settings_in(snapshot, folder)):
            excluded = _exclusions(own)
    except InputError as error:
        errors.append(error)
        return
    if ".gitignore" in listing.files:
        ignored += _gitignore(snapshot, folder)
    for name in listing.files:
        if is_yaml(name) and not (
            _is_left_out(folder / name, ignored) or _is_left_out(folder / name, excluded)
        ):
            yield folder / name
    for name in listing.folders:
        is_skipped = name.startswith(".") or name in _SKIPPED_FOLDERS
        if not (
            is_skipped
            or _is_left_out(folder / name, ignored, "/")
            or _is_left_out(folder / name, excluded, "/")
        ):
            yield from _walk(snapshot, folder / name, errors, ignored, excluded)


def _exclusions(settings: Settings) -> _Filters:
    return _filter(settings.folder, settings.exclude) if settings.folder else ()


def _gitignore(snapshot: Snapshot, folder: Path) -> _Filters:
    try:
        return _filter(folder, decode_loosely(snapshot.read(folder / ".gitignore") or b"").splitlines())
    except InputError:
        return ()


def _filter(folder: Path, patterns: Sequence[str]) -> _Filters:
    if not patterns:
        return ()
    from pathspec import GitIgnoreSpec

    def is_valid(pattern: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([pattern])
        except ValueError:
            return False  # git passes over it too
        return True

    return ((folder, GitIgnoreSpec.from_lines(filter(is_valid, patterns))),)


def _is_left_out(path: Path, filters: _Filters, suffix: str = "") -> bool:
    inside = ((base, spec) for base, spec in reversed(filters) if base != path and path.is_relative_to(base))
    verdicts = (spec.check_file(path.relative_to(base).as_posix() + suffix).include for base, spec in inside)
    return next((verdict for verdict in verdicts if verdict is not None), False)
