"""The workspace's root, and its settings."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from refactorer.errors import InputError, did_you_mean
from refactorer.workspace.encoding import decode, decode_loosely
from refactorer.workspace.snapshot import Snapshot

_PYPROJECT_TABLE = re.compile(r"^[ \t]*\[[ \t]*tool\.refactor[ \t]*[\].]", re.MULTILINE)
_TOML_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")


@dataclass(frozen=True)
class ActionSettings:
    keep: tuple[str, ...] | None = None
    inputs: tuple[str, ...] | None = None
    writes: bool | None = None


@dataclass(frozen=True)
class Settings:
    utc_offsets: tuple[float, float] = (-12, 14)
    script_runtime: str = "apithon"
    actions: Mapping[str, ActionSettings] = field(default_factory=dict)

    def action(self, name: str) -> ActionSettings:
        return self.actions.get(name, ActionSettings())


def open_workspace(paths: Sequence[Path], working_directory: Path) -> tuple[Snapshot, Settings]:
    """The workspace that holds all of `paths`, which are absolute."""
    folders = [path if os.path.isdir(path) else path.parent for path in paths if os.path.exists(path)]
    start = Path(os.path.commonpath(folders)) if folders else working_directory
    probe = Snapshot(start)
    ancestors = [start, *start.parents]
    for folder in ancestors:
        settings = _settings_in(probe, folder)
        if settings is not None:
            return Snapshot(folder, record=probe.record), settings
    fallback = working_directory if working_directory in ancestors else start
    root = next((folder for folder in ancestors if os.path.exists(folder / ".git")), fallback)
    return Snapshot(root, record=probe.record), Settings()


def _settings_in(snapshot: Snapshot, folder: Path) -> Settings | None:
    own = folder / "refactor.toml"
    if (data := snapshot.read(own)) is not None:
        return _SettingsFile(own, data).read(())
    shared = folder / "pyproject.toml"
    if (data := snapshot.read(shared)) is not None and _PYPROJECT_TABLE.search(decode_loosely(data)):
        return _SettingsFile(shared, data).read(("tool", "refactor"))
    return None


class _SettingsFile:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.text, _ = decode(path, data)

    def read(self, table_path: Iterable[str]) -> Settings:
        table = self._parse()
        for key in table_path:
            table = table.get(key, {})
        self._check_keys(table, ("utc_offsets", "actions"))
        actions = table.get("actions", {})
        if not isinstance(actions, dict):
            raise self._error("actions", "`actions` must be a table; write `[actions.<name>]`")
        return Settings(
            utc_offsets=self._offsets(table.get("utc_offsets", list(Settings.utc_offsets))),
            actions=self._actions(actions),
        )

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            place = _TOML_POSITION.search(str(error))
            line, column = (int(place[1]), int(place[2])) if place and place[1] else (1, 1)
            problem = _TOML_POSITION.sub("", str(error))
            raise InputError(self.path, f"not valid TOML ({problem}); correct it", line, column) from error

    def _offsets(self, value: Any) -> tuple[float, float]:
        if (
            isinstance(value, list)
            and value
            and all(type(hours) in (int, float) and -12 <= hours <= 14 for hours in value)
        ):
            return min(value), max(value)
        raise self._error("utc_offsets", "`utc_offsets` must list hours from -12 to 14, such as [-8, 1]")

    def _actions(self, tables: dict[str, Any], prefix: str = "") -> dict[str, ActionSettings]:
        actions = {}
        for name, table in tables.items():
            if not isinstance(table, dict):
                raise self._error(name, f"`actions.{name}` must be a table; write `[actions.{name}]`")
            # TOML reads `[actions.mw.get_user]` as a table inside a table.
            if table and all(isinstance(value, dict) for value in table.values()):
                actions.update(self._actions(table, f"{prefix}{name}."))
                continue
            self._check_keys(table, ("keep", "inputs", "writes"))
            if not isinstance(table.get("writes", False), bool):
                raise self._error("writes", "`writes` must be true or false, without quotes")
            actions[prefix + name] = ActionSettings(
                self._names(table, "keep"), self._names(table, "inputs"), table.get("writes")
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
        raise self._error(key, f'`{key}` must be a list of text, such as ["id", "status"]')

    def _check_keys(self, table: dict[str, Any], known: Sequence[str]) -> None:
        for key in table:
            if key not in known:
                choices = ", ".join(known)
                raise self._error(key, f"unknown setting `{key}`{did_you_mean(key, known)}; use {choices}")

    def _error(self, key: str, message: str) -> InputError:
        # tomllib keeps no positions, so point at the key's first use.
        use = re.search(rf"(?m)^[^#\n]*?(?<!\w)({re.escape(key)})[\"']?[ \t]*[=\].]", self.text)
        lines = self.text[: use.start(1) if use else 0].split("\n")
        return InputError(self.path, message, len(lines), len(lines[-1]) + 1)
