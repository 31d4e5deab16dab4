"""The builder's own tests, in `<process file's stem>.test.yaml`."""

import json
from collections import abc
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from refactorer.errors import did_you_mean
from refactorer.expr.values import Value
from refactorer.model.reader import Reader
from refactorer.source.document import Document
from refactorer.source.nodes import Collection, Mapping, Node, Scalar
from refactorer.workspace.discovery import TEST_SUFFIXES
from refactorer.workspace.snapshot import Snapshot

_TEST_KEYS = ("name", "now", "slots", "user", "replies", "expect")
_EXPECTATIONS = ("calls", "confirms", "sees", "hides", "refuses", "max_tokens")


@dataclass(frozen=True)
class ExpectedCall:
    node: Node
    action: str
    arguments: abc.Mapping[str, Node]


@dataclass(eq=False)
class PluginTest:
    name: str
    node: Mapping
    now: float | None = None  # Unix seconds
    slots: abc.Mapping[str, Node] = field(default_factory=dict)
    user: abc.Mapping[str, Value] = field(default_factory=dict)
    replies: abc.Mapping[str, Mapping] = field(default_factory=dict)  # by action, the changes by dotted path
    expect: abc.Mapping[str, Node] = field(default_factory=dict)
    calls: abc.Sequence[ExpectedCall] | None = None
    confirms: abc.Sequence[Scalar] = ()
    sees: abc.Sequence[Scalar] = ()
    hides: abc.Sequence[Scalar] = ()
    refuses: abc.Mapping[str, Collection] = field(default_factory=dict)
    max_tokens: int | None = None


@dataclass(eq=False)
class Suite:
    document: Document
    tests: list[PluginTest]


def suite_path(snapshot: Snapshot, process_file: Path) -> Path:
    """Where its tests are, or would be."""
    paths = [process_file.with_name(process_file.stem + each) for each in TEST_SUFFIXES]
    return next((each for each in paths if snapshot.holds(each.parent, each.name)), paths[0])


def load_suite(snapshot: Snapshot, process_file: Path) -> Suite | None:
    """Raises `InputError`."""
    path = suite_path(snapshot, process_file)
    data = snapshot.read(path)
    return _parsed(path, data) if data is not None else None


@lru_cache(maxsize=16)
def _parsed(path: Path, data: bytes) -> Suite:
    reader = Reader(Document.from_bytes(path, data))
    tests: dict[str, PluginTest] = {}
    for root in (root for root in reader.document.roots if not root.is_null):
        listed = _checked(reader, root, ("tests",)).get("tests")
        for test in (
            _read_test(reader, each) for each in reader.items(listed, "`- name: ...` for each test")
        ):
            if tests.setdefault(test.name, test) is not test:
                raise reader.document.error(
                    test.node.start, f"a second test is named “{test.name}”; rename one"
                )
    return Suite(reader.document, list(tests.values()))


def value_of(node: Node) -> Value:
    """As JSON would have it: a date stays text, and so does `007`."""
    if isinstance(node, Mapping):
        return {key: value_of(each) for key, each in node.entries.items()}
    if isinstance(node, Collection):
        return list(map(value_of, node.children))
    assert isinstance(node, Scalar)
    if node.is_typed:
        with suppress(ValueError):
            return None if node.is_null else json.loads(node.value.lower())
    return node.value


def _checked(reader: Reader, node: Node, known: tuple[str, ...]) -> Mapping:
    body = reader.mapping(node, f"`{known[0]}:` in it")
    for key, child in body.entries.items():
        if key not in known:
            message = f"`{key}` is not a known key here{did_you_mean(key, known)}; use {', '.join(known)}"
            raise reader.document.error(child.lead, message)
    return body


def _entries(reader: Reader, node: Node | None) -> dict[str, Node]:
    return reader.mapping(node, "`name: value` under it").entries if node else {}


def _read_test(reader: Reader, node: Node) -> PluginTest:
    body = _checked(reader, node, _TEST_KEYS)
    expected = body.get("expect")
    expect = _checked(reader, expected, _EXPECTATIONS).entries if expected else {}

    def values(key: str) -> list[Scalar]:
        return [reader.scalar(each) for each in reader.items(expect.get(key), "`[first, second]`")]

    refuses = _entries(reader, expect.get("refuses"))
    for each in refuses.values():
        reader.items(each, "`[first, second]`")
    limit = value_of(expect["max_tokens"]) if "max_tokens" in expect else None
    if "max_tokens" in expect and type(limit) is not int:
        raise reader.document.error(
            expect["max_tokens"].start, "`max_tokens` must be a whole number; write one"
        )
    return PluginTest(
        name=reader.required_text(body, "name", "test"),
        node=body,
        now=_read_time(reader, body.get("now")),
        slots=_entries(reader, body.get("slots")),
        user={key: value_of(each) for key, each in _entries(reader, body.get("user")).items()},
        replies={
            key: reader.mapping(each, '`path.to.field: value` under it, or `"": value` for all of it')
            for key, each in _entries(reader, body.get("replies")).items()
        },
        expect=expect,
        calls=[_read_call(reader, each) for each in reader.items(expect["calls"], "`[first, second]`")]
        if "calls" in expect
        else None,
        confirms=values("confirms"),
        sees=values("sees"),
        hides=values("hides"),
        refuses={key: each for key, each in refuses.items() if isinstance(each, Collection)},
        max_tokens=limit,
    )


def _read_call(reader: Reader, node: Node) -> ExpectedCall:
    if isinstance(node, Scalar):
        return ExpectedCall(node, node.value, {})
    if not isinstance(node, Mapping) or len(node.children) != 1:
        raise reader.document.error(
            node.start, "a call is an action's name, or `{name: {argument: value}}`; write one of those"
        )
    (child,) = node.children
    return ExpectedCall(node, child.name, {} if child.is_null else _entries(reader, child))


def _read_time(reader: Reader, node: Node | None) -> float | None:
    try:
        time = datetime.fromisoformat(reader.scalar(node).value) if node else None
    except ValueError as error:
        assert node is not None
        raise reader.document.error(
            node.start, "`now` must be a time such as 2031-03-09T12:00:00Z; write one"
        ) from error
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else None
