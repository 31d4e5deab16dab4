"""Replies saved from the editor's Test button."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from refactorer.errors import InputError
from refactorer.expr.values import Value
from refactorer.model.schemas import example_of
from refactorer.source.parser import MAX_DEPTH
from refactorer.workspace.encoding import decode
from refactorer.workspace.snapshot import Snapshot

_SCHEMA_SUFFIX = ".schema.json"
_ADVICE = (
    ("```", "delete the ``` lines around it"),
    (r"//|/\*|#", "JSON has no comments, so delete this one"),
    (r",?\s*[\]}]", "delete the comma before the closing bracket"),
    ("['“‘]", "use straight double quotes"),
)
_MOST_KEPT = 500
_MOST_SEARCHES_KEPT = 10_000
_FILE_NAME = re.compile(r"\w[\w. -]{0,200}")


@dataclass(frozen=True)
class Sample:
    path: Path
    value: Value
    is_from_schema: bool = False  # its shape is right, but not its size


class Samples:
    """A broken sample is added to `errors` and then counts as missing."""

    def __init__(self, snapshot: Snapshot, errors: list[InputError], folder_name: str = "samples") -> None:
        self.snapshot = snapshot
        self.errors = errors
        self.folder_name = folder_name
        self._found: dict[tuple[str, Path], Path | None] = {}
        self._names: dict[Path, frozenset[str]] = {}
        self._loaded: dict[Path, Sample | InputError] = {}

    def find(self, name: str, beside: Path) -> Sample | None:
        """A saved reply, or else one made from the action's JSON Schema."""
        return self.reply(name, beside) or self._find(name + _SCHEMA_SUFFIX, beside)

    def reply(self, name: str, beside: Path) -> Sample | None:
        return self._find(f"{name}.json", beside)

    def _find(self, file_name: str, beside: Path) -> Sample | None:
        """Looks beside the file, then in each parent folder up to the root."""
        try:
            if (file_name, beside) not in self._found:
                if len(self._found) >= _MOST_SEARCHES_KEPT:
                    self._found.clear()
                self._found[file_name, beside] = self._locate(file_name, beside)
            path = self._found[file_name, beside]
            return self._load(path) if path else None
        except InputError as error:
            self.errors.append(error)
            return None

    def _locate(self, file_name: str, beside: Path) -> Path | None:
        for folder in beside.parents if _FILE_NAME.fullmatch(file_name) else ():
            if folder not in self._names:
                self._names[folder] = frozenset(self.snapshot.listing(folder / self.folder_name).files)
            if file_name in self._names[folder]:
                return folder / self.folder_name / file_name
            if folder == self.snapshot.root:
                break
        return None

    def _load(self, path: Path) -> Sample:
        if path not in self._loaded:
            if len(self._loaded) >= _MOST_KEPT:
                del self._loaded[next(iter(self._loaded))]
            is_schema = path.name.endswith(_SCHEMA_SUFFIX)
            try:
                value = example_of(path, cache(self._read)) if is_schema else self._read(path)
                self._loaded[path] = Sample(path, value, is_schema)
            except InputError as error:
                self._loaded[path] = error
        loaded = self._loaded[path]
        if isinstance(loaded, InputError):
            raise loaded.with_traceback(None)
        return loaded

    def _read(self, path: Path) -> Value:
        data = self.snapshot.read(path)
        if data is None:
            raise InputError(path, "no such file, though a `$ref` names it; save it here")
        return _parse(path, decode(path, data)[0])


def _parse(path: Path, text: str) -> Value:
    too_deep = InputError(path, f"nested more than {MAX_DEPTH} levels deep; trim the sample")
    try:
        value = json.loads(text)
    except ValueError as error:
        problem, line, column = (
            (error.msg, error.lineno, error.colno)
            if isinstance(error, json.JSONDecodeError)
            else (error, 1, 1)
        )
        rest = text[getattr(error, "pos", 0) :]
        advice = next(
            (each for sign, each in _ADVICE if re.match(sign, rest)),
            "save the reply's body again, with nothing around it",
        )
        message = f"not valid JSON ({problem}); {advice if text.strip() else 'it is empty, so save the reply again'}"
        raise InputError(path, message, line, column) from error
    except RecursionError as error:
        raise too_deep from error
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = (each for each in level if isinstance(each, dict | list))
        level = [
            child for each in containers for child in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return value
    raise too_deep
