"""Replies saved from the editor's Test button."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from refactorer.errors import InputError
from refactorer.expr.values import Value
from refactorer.model.failed_replies import failure_keys
from refactorer.model.record_keys import record_keys_within
from refactorer.source.parser import MAX_DEPTH
from refactorer.workspace.encoding import decode
from refactorer.workspace.settings import settings_for
from refactorer.workspace.snapshot import Snapshot

_SCHEMA_SUFFIX = ".schema.json"
_ADVICE = (
    ("```", "delete the ``` lines around it"),
    (r"//|/\*|#", "JSON has no comments, so delete this one"),
    (r",?\s*[\]}]", "delete the comma before the closing bracket"),
    ("['“‘]", "use straight double quotes"),
)
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep; trim the sample"
_MOST_KEPT = 200
_MOST_SEARCHES_KEPT = 10_000
_FILE_NAME = re.compile(r"\w[\w. -]{0,200}")


@dataclass(frozen=True)
class Sample:
    path: Path
    value: Value  # the largest reply, which is the one that is counted
    is_from_schema: bool = False  # its shape is right, but not its size
    others: Sequence[Value] = ()  # further replies that did not fail
    failures: Sequence[Value] = ()

    @cached_property
    def merged(self) -> Value:
        """One value with the fields of every reply that did not fail."""
        return _merged([self.value, *self.others])

    @cached_property
    def indexes(self) -> dict[str, Any]:
        """For those who read it, to keep what they have worked out."""
        return {}

    @cached_property
    def record_keys(self) -> frozenset[str]:
        # Fields may be told from ids by one reply alone, or only by all of them together.
        replies = [self.value, *self.others, *self.failures, *[self.merged] * bool(self.others)]
        return frozenset(key for reply in replies for key in record_keys_within(reply))


def _merged(values: Sequence[Value]) -> Value:
    first = next((each for each in values if each not in (None, "")), values[0])
    alike = [each for each in values if type(each) is type(first)]
    if len(alike) > 1 and isinstance(first, list):
        return [item for each in alike for item in each]
    if len(alike) > 1 and isinstance(first, dict):
        keys = dict.fromkeys(key for each in alike for key in each)
        return {key: _merged([each[key] for each in alike if key in each]) for key in keys}
    return first


class Samples:
    """A broken sample is added to `errors` and then counts as missing."""

    def __init__(self, snapshot: Snapshot, errors: list[InputError]) -> None:
        self.snapshot = snapshot
        self.errors = errors
        self.consulted: dict[Path, Sample] = {}
        self._found: dict[tuple[str, Path], list[Path]] = {}
        self._loaded: dict[Path, Sample | InputError] = {}
        self._gathered: dict[tuple[Path, ...], Sample | None] = {}
        self._with_a_schema: set[tuple[Path, ...]] = set()
        self._answers: dict[tuple[str, Path], Sample | None] = {}

    def start_afresh(self, errors: list[InputError]) -> None:
        """For another file's plan, which must ask the snapshot its own questions. Parsed replies are kept."""
        self.errors, self.consulted, self._found, self._answers = errors, {}, {}, {}
        # A schema may have read other files.
        for key in self._with_a_schema:
            self._gathered.pop(key, None)
            self._loaded.pop(key[-1], None)
        self._with_a_schema.clear()

    def find(self, name: str, beside: Path) -> Sample | None:
        """What the action's schema lets through of its saved replies. If all are failures, one made from the schema."""
        if (name, beside) not in self._answers:
            if len(self._answers) >= _MOST_KEPT:
                self._answers.clear()
            self._answers[name, beside] = self._find(name, beside)
        return self._answers[name, beside]

    def _find(self, name: str, beside: Path) -> Sample | None:
        replies = self._replies(self.files(name, beside))
        schemas = self.schema_files(name, beside)
        key = (*(each.path for each in replies), *schemas)
        self._with_a_schema.update([key] if schemas else ())
        if key not in self._gathered:
            if len(self._gathered) >= _MOST_KEPT:
                self._gathered.clear()
            self._gathered[key] = _gathered([self._filtered(each, schemas) for each in replies])
        sample = self._gathered[key] or next(iter(self._replies(schemas)), None)
        if sample:
            self.consulted[sample.path] = sample
        return sample

    def first_reply(self, name: str, beside: Path) -> Sample | None:
        """`<name>.json`, or else the first in `<name>/`, even if it is a failure. Raises `InputError`."""
        found = (
            self._filtered(self._load(path), self.schema_files(name, beside))
            for path in self.files(name, beside)
        )
        return next(found, None)

    def is_a_record_key(self, key: str) -> bool:
        """In any sample that was consulted."""
        return any(key in sample.record_keys for sample in self.consulted.values())

    def files(self, name: str, beside: Path) -> list[Path]:
        """`<name>.json` and those in `<name>/`."""
        return self._locate(name, f"{name}.json", beside)

    def schema_files(self, name: str, beside: Path) -> list[Path]:
        return self._locate("", name + _SCHEMA_SUFFIX, beside)

    def advice(self, name: str, beside: Path) -> str:
        """What to say of an action that has no sample."""
        target = f"`{settings_for(self.snapshot, beside).samples_dir}/{name}.json`"
        if self._replies(self.files(name, beside)):
            return f"the sample of `{name}` is a failure. Save a successful reply from the Test button as {target}"
        return f"there is no sample to find them in. Save a reply from the Test button as {target}"

    def _replies(self, paths: Sequence[Path]) -> list[Sample]:
        replies = []
        for path in paths:
            try:
                replies.append(self._load(path))
            except InputError as error:
                self.errors.append(error)
        return replies

    def _locate(self, folder_name: str, file_name: str, beside: Path) -> list[Path]:
        if (file_name, beside) not in self._found:
            if len(self._found) >= _MOST_SEARCHES_KEPT:
                self._found.clear()
            try:
                self._found[file_name, beside] = self._search(folder_name, file_name, beside)
            except InputError as error:
                self.errors.append(error)
                return []
        return self._found[file_name, beside]

    def _search(self, folder_name: str, file_name: str, beside: Path) -> list[Path]:
        """Looks beside the file, then in each parent folder up to the root."""
        samples_dir = settings_for(self.snapshot, beside).samples_dir
        for folder in beside.parents if is_a_file_name(file_name) else ():
            samples = folder / samples_dir
            found = [samples / file_name] if self.snapshot.holds(samples, file_name) else []
            if folder_name and self.snapshot.holds(samples, folder_name):
                further = samples / folder_name
                names = self.snapshot.listing(further).files
                found += (
                    further / name for name in names if name.lower().endswith(".json") and name[0] != "."
                )
            if found or folder == self.snapshot.root:
                return found
        return []

    def _load(self, path: Path) -> Sample:
        self.snapshot.record.note("read", path)
        if path not in self._loaded:
            if len(self._loaded) >= _MOST_KEPT:
                del self._loaded[next(iter(self._loaded))]
            is_schema = path.name.endswith(_SCHEMA_SUFFIX)
            try:
                value = self._example(path) if is_schema else self._read(path)
                self._loaded[path] = Sample(path, value, is_schema)
            except InputError as error:
                self._loaded[path] = error
        loaded = self._loaded[path]
        if isinstance(loaded, InputError):
            raise loaded.with_traceback(None)
        return loaded

    def _filtered(self, reply: Sample, schemas: Sequence[Path]) -> Sample:
        if not schemas or failure_keys(reply.value):
            return reply
        from refactorer.model.schemas import passing

        try:
            return replace(reply, value=passing(schemas[0], cache(self._read), reply.value))
        except InputError as error:
            self.errors.append(error)
            return reply

    def _example(self, schema: Path) -> Value:
        from refactorer.model.schemas import example_of  # referencing is slow to import

        return example_of(schema, cache(self._read))

    def _read(self, path: Path) -> Value:
        data = self.snapshot.read(path)
        if data is None:
            raise InputError(path, "no such file, though a `$ref` names it; save it here")
        return parse_reply(path, decode(path, data)[0])


def _gathered(replies: Sequence[Sample]) -> Sample | None:
    answers = [each for each in replies if not failure_keys(each.value)]
    if len(answers) > 1:
        answers.sort(key=lambda each: -len(json.dumps(each.value)))
    if not answers:
        return None
    failures = [each.value for each in replies if failure_keys(each.value)]
    return replace(answers[0], others=[each.value for each in answers[1:]], failures=failures)


def parse_reply(path: Path, text: str) -> Value:
    if not text.strip():
        return None  # a reply with no body
    try:
        value = json.loads(text)
    except ValueError as error:
        problem, line, column = (
            (error.msg, error.lineno, error.colno)
            if isinstance(error, json.JSONDecodeError)
            else ("a number is too long", 1, 1)
        )
        rest = text[getattr(error, "pos", 0) :]
        advice = next(
            (each for sign, each in _ADVICE if re.match(sign, rest)),
            "save the reply's body again, with nothing around it",
        )
        message = f"not valid JSON ({problem}); {advice}"
        raise InputError(path, message, line, column) from error
    except RecursionError as error:
        raise InputError(path, _TOO_DEEP) from error
    check_depth(path, value)
    return value


def check_depth(path: Path, value: Value) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = (each for each in level if isinstance(each, dict | list))
        level = [
            child for each in containers for child in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return
    raise InputError(path, _TOO_DEEP)


def is_a_file_name(name: str) -> bool:
    """Whether an action's sample can be named after it."""
    return _FILE_NAME.fullmatch(name) is not None
