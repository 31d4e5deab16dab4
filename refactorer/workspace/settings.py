"""The workspace's root, and the settings that govern each file."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from refactorer.errors import InputError, did_you_mean
from refactorer.workspace.encoding import decode, decode_loosely
from refactorer.workspace.risks import Risk, read_risks
from refactorer.workspace.snapshot import Snapshot

SETTINGS_FILES = ("refactor.toml", "pyproject.toml")
_PYPROJECT_TABLE = re.compile(r"^[ \t]*\[[ \t]*tool\.refactor[ \t]*[\].]", re.MULTILINE)
_TOML_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")


@dataclass(frozen=True)
class ActionSettings:
    keep: tuple[str, ...] | None = None
    inputs: tuple[str, ...] | None = None
    writes: bool | None = None
    hide: bool = False


@dataclass(frozen=True)
class Settings:
    utc_offsets: tuple[float, float] = (-12, 14)
    script_runtime: str = "apithon"
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    allow: frozenset[Risk] = frozenset()
    samples_dir: str = "samples"
    compound_actions_dir: str = "compound_actions"
    baseline: str | None = None  # from the folder of the settings
    source: "SettingsFile | None" = None
    actions: Mapping[str, ActionSettings] = field(default_factory=dict)

    @property
    def folder(self) -> Path | None:
        return self.source.path.parent if self.source else None

    def action(self, name: str) -> ActionSettings:
        return self.actions.get(name, _UNSAID)

    def with_keeps(self, keeps: Mapping[str, tuple[str, ...]]) -> "Settings":
        """To keep nothing of an action is to hide it."""
        given = {
            name: replace(self.action(name), keep=each or None, hide=not each) for name, each in keeps.items()
        }
        return replace(self, actions={**self.actions, **given}) if given else self


_DEFAULTS, _UNSAID = Settings(), ActionSettings()


def open_workspace(paths: Sequence[Path], working_directory: Path) -> Snapshot:
    """The workspace that holds all of `paths`, which are absolute."""
    folders = [path if os.path.isdir(path) else path.parent for path in paths if os.path.exists(path)]
    start = Path(os.path.commonpath(folders)) if folders else working_directory
    probe = Snapshot(start)
    ancestors = [start, *start.parents]
    root = next((folder for folder in ancestors if _settings_file_in(probe, folder)), None)
    fallback = working_directory if working_directory in ancestors else start
    return Snapshot(root or git_root(start) or fallback, record=probe.record)


def enclosing_root(snapshot: Snapshot) -> Path:
    """The repository that holds the root, else the outermost folder with settings."""
    outer = (folder for folder in reversed(snapshot.root.parents) if _settings_file_in(snapshot, folder))
    return git_root(snapshot.root) or next(outer, snapshot.root)


def settings_for(snapshot: Snapshot, path: Path) -> Settings:
    """Those that govern a file: the nearest above it. They are not merged with any further up."""
    snapshot.record.note("settings", path)
    key, known = os.path.dirname(path), snapshot.settings_by_folder
    if key not in known:
        inner = takewhile(snapshot.root.__ne__, path.parents) if path.is_relative_to(snapshot.root) else ()
        with snapshot.record.questions_apart():
            found = (settings_in(snapshot, folder) for folder in (*inner, snapshot.root))
            known[key] = next(filter(None, found), _DEFAULTS)
    settings: Settings = known[key]
    return settings


def root_settings(snapshot: Snapshot) -> Settings:
    return settings_in(snapshot, snapshot.root) or _DEFAULTS


def settings_in(snapshot: Snapshot, folder: Path) -> Settings | None:
    path = _settings_file_in(snapshot, folder)
    return _parsed(path, snapshot.read(path) or b"") if path else None


def git_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if os.path.exists(folder / ".git")), None)


def _settings_file_in(snapshot: Snapshot, folder: Path) -> Path | None:
    own, shared = (folder / name for name in SETTINGS_FILES)
    if snapshot.read(own) is not None:
        return own
    data = snapshot.read(shared)
    return shared if data and _PYPROJECT_TABLE.search(decode_loosely(data)) else None


@lru_cache(maxsize=256)
def _parsed(path: Path, data: bytes) -> Settings:
    return SettingsFile(path, data).read(() if path.name == SETTINGS_FILES[0] else ("tool", "refactor"))


class SettingsFile:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.text, _ = decode(path, data)

    def read(self, table_path: Iterable[str]) -> Settings:
        table = self._parse()
        for key in table_path:
            table = table.get(key, {})
        self._check_keys(table, [each.name for each in fields(Settings) if each.name != "source"])
        if table.get("script_runtime", "apithon") not in ("apithon", "python"):
            raise self.error("script_runtime", '`script_runtime` must be "apithon" or "python"')
        actions = table.get("actions", {})
        if not isinstance(actions, dict):
            raise self.error("actions", "`actions` must be a table; write `[actions.<name>]`")
        return Settings(
            utc_offsets=self._offsets(table.get("utc_offsets", list(Settings.utc_offsets))),
            actions=self._actions(actions),
            script_runtime=table.get("script_runtime", "apithon"),
            select=self._names(table, "select"),
            ignore=self._names(table, "ignore") or (),
            exclude=self._names(table, "exclude") or (),
            allow=self._risks(table),
            samples_dir=self._inner_path(table, "samples_dir") or Settings.samples_dir,
            compound_actions_dir=self._inner_path(table, "compound_actions_dir")
            or Settings.compound_actions_dir,
            baseline=self._inner_path(table, "baseline"),
            source=self,
        )

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            place = _TOML_POSITION.search(str(error))
            line, column = (int(place[1]), int(place[2])) if place and place[1] else (1, 1)
            problem = _TOML_POSITION.sub("", str(error))
            raise InputError(self.path, f"not valid TOML ({problem}); correct it", line, column) from error

    def _risks(self, table: dict[str, Any]) -> frozenset[Risk]:
        try:
            return read_risks(self._names(table, "allow") or ())
        except ValueError as error:
            raise self.error("allow", str(error)) from error

    def _offsets(self, value: Any) -> tuple[float, float]:
        if (
            isinstance(value, list)
            and value
            and all(type(hours) in (int, float) and -12 <= hours <= 14 for hours in value)
        ):
            return min(value), max(value)
        raise self.error("utc_offsets", "`utc_offsets` must list hours from -12 to 14, such as [-8, 1]")

    def _actions(self, tables: dict[str, Any], prefix: str = "") -> dict[str, ActionSettings]:
        actions = {}
        for name, table in tables.items():
            if not isinstance(table, dict):
                raise self.error(name, f"`actions.{name}` must be a table; write `[actions.{name}]`")
            # TOML reads `[actions.mw.get_user]` as a table inside a table.
            if table and all(isinstance(value, dict) for value in table.values()):
                actions.update(self._actions(table, f"{prefix}{name}."))
                continue
            self._check_keys(table, ("keep", "hide", "inputs", "writes"))
            for key in ("writes", "hide"):
                if not isinstance(table.get(key, False), bool):
                    raise self.error(key, f"`{key}` must be true or false, without quotes")
            if table.get("hide") and table.get("keep"):
                raise self.error("hide", f"`{name}` has both `hide` and `keep`; remove one")
            actions[prefix + name] = ActionSettings(
                self._names(table, "keep"),
                self._names(table, "inputs"),
                table.get("writes"),
                table.get("hide", False),
            )
        return actions

    def _names(self, table: dict[str, Any], key: str) -> tuple[str, ...] | None:
        value = table.get(key)
        if value is None:
            return None
        if isinstance(value, str):
            return (value,)
        if isinstance(value, list) and all(isinstance(name, str) for name in value):
            return tuple(value)
        raise self.error(key, f'`{key}` must be a list of text, written like ["one", "two"]')

    def _inner_path(self, table: dict[str, Any], key: str) -> str | None:
        value = table.get(key)
        if value is None or (
            isinstance(value, str) and value and not re.search(r"^[/\\~]|\.\.|[:\0]", value)
        ):
            return value
        raise self.error(key, f"`{key}` must be a relative path with no `..` in it")

    def _check_keys(self, table: dict[str, Any], known: Sequence[str]) -> None:
        for key in table:
            if key not in known:
                choices = ", ".join(known)
                raise self.error(key, f"unknown setting `{key}`{did_you_mean(key, known)}; use {choices}")

    def error(self, key: str, message: str) -> InputError:
        return InputError(self.path, message, *self.position(key))

    def position(self, key: str) -> tuple[int, int]:
        """tomllib keeps no positions, so this is the key's first use."""
        use = re.search(rf"(?m)^[^#\n]*?(?<!\w)({re.escape(key)})[\"']?[ \t]*[=\].]", self.text)
        lines = self.text[: use.start(1) if use else 0].split("\n")
        return len(lines), len(lines[-1]) + 1
