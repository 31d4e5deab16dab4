"""Field paths as builders write them (`rows[].title`), and mappers that pick those fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Final

from refactorer.expr.errors import ExpressionError
from refactorer.expr.guards import guarded, map_over
from refactorer.expr.mappers import RESERVED_KEYS, Fields, Mapper, expression
from refactorer.expr.parser import parse_expression
from refactorer.expr.printer import print_path
from refactorer.expr.tree import DataPath, Name, Text, is_identifier
from refactorer.expr.values import Value

EACH: Final = "\0[]"  # the step for every element of a list; no real key starts with NUL

# Keys that only wrap other keys, and add nothing to a field's name.
WRAPPERS = frozenset({"data", "fields", "attributes", "properties", "value", "display_value", "node"})

_LONG_NAME, _LONGEST_NAME = 24, 32
_STEP = re.compile(r"""\[\]|\[(-?[0-9]{1,9})\]|\[("(?:[^"\\]|\\.)*"|'[^']*')\]|\.([^\s.,\[\]"']+)""")
_LISTED_PATH = re.compile(r"""(?:\["(?:[^"\\]|\\.)*"\]|\['[^']*'\]|[^,])+""")


def parse_field_paths(text: str) -> list[DataPath]:
    """Reads `id, owner.name, rows[].title`. Raises `ExpressionError`."""
    written = [path.strip() for path in _LISTED_PATH.findall(text) if path.strip()]
    if not written:
        raise ExpressionError(0, "it names no field")
    return [_parse_field_path(path) for path in written]


def _parse_field_path(written: str) -> DataPath:
    text = written if written.startswith("[") else f".{written}"
    steps: list[str | int] = []
    position = 0
    while position < len(text):
        match = _STEP.match(text, position)
        if match is None:
            raise ExpressionError(0, f"`{written}` is not a field path")
        if match[2]:
            key = parse_expression(match[2])
            assert isinstance(key, Text)
            steps.append(key.value)
        else:
            steps.append(int(match[1]) if match[1] else match[3] or EACH)
        position = match.end()
    return tuple(steps)


def print_field_path(path: DataPath) -> str:
    return "".join("[]" if step == EACH else print_path(("_", step))[1:] for step in path).removeprefix(".")


def before_each(path: DataPath) -> DataPath:
    return path[: path.index(EACH)] if EACH in path else path


def values_at(value: Value, path: DataPath) -> list[Value]:
    """Every value that `path` leads to."""
    found = [value]
    for step in path:
        if step == EACH:
            found = [item for each in found if isinstance(each, list) for item in each]
        elif isinstance(step, int):
            found = [
                each[step] for each in found if isinstance(each, list) and -len(each) <= step < len(each)
            ]
        else:
            found = [each[step] for each in found if isinstance(each, dict) and step in each]
    return found


def cut_down(value: Value, paths: Collection[DataPath]) -> Value:
    """With only what is at these paths."""
    if () in paths or not isinstance(value, dict | list):
        return value
    inner: dict[object, list[DataPath]] = defaultdict(list)
    for path in paths:
        inner[path[0] if isinstance(value, dict) else EACH].append(path[1:])
    if isinstance(value, list):
        return [cut_down(each, inner[EACH]) for each in value] if paths else []
    return {key: cut_down(value.get(key), rest) for key, rest in inner.items()}


def field_values(value: Value) -> dict[DataPath, list[Value]]:
    """Every path in the value, parents first, with the values found there."""
    found: dict[DataPath, list[Value]] = defaultdict(list)
    level: list[tuple[DataPath, Value]] = [((), value)]
    while level:
        level = [((*path, step), child) for path, parent in level for step, child in _steps(parent)]
        for path, child in level:
            found[path].append(child)
    return dict(found)


def _steps(value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        yield from ((EACH, item) for item in value)


def outermost(paths: Iterable[DataPath]) -> list[DataPath]:
    """Without repeats, and without paths that lie inside another."""
    unique = dict.fromkeys(paths)
    return [path for path in unique if not any(path[:length] in unique for length in range(len(path)))]


def name_for(path: DataPath) -> str:
    """`room.name` is `room_name`. Empty if the path has no usable word."""
    words = (re.sub(r"[^A-Za-z0-9_]+", "_", step).strip("_") for step in path if isinstance(step, str))
    name = "_".join(word for word in words if word)
    return name if not name or is_identifier(name) else f"field_{name}"


def short_names(paths: Sequence[DataPath]) -> list[str]:
    """A long name is cut to its last two keys, or its last, unless another would then be the same."""
    full = [name_for(path) for path in paths]
    keys = [tuple(step for step in path if isinstance(step, str) and name_for((step,))) for path in paths]
    options = (
        (name, name_for(each[-2:]), name_for(each[-1:])) for name, each in zip(full, keys, strict=True)
    )
    short = [
        whole if len(whole) <= _LONG_NAME else two if len(two) <= _LONGEST_NAME else one
        for whole, two, one in options
    ]
    uses = Counter(short)
    return [cut if uses[cut] == 1 else name for name, cut in zip(full, short, strict=True)]


def distinct_names(wanted: Sequence[tuple[str, str]], taken: Collection[str] = ()) -> list[str]:
    """For each (name, prefix): the name, with its prefix only on a clash, and never a reserved key."""
    uses = Counter(name for name, _ in wanted)
    used = {*taken, *RESERVED_KEYS}
    names = []
    for name, prefix in wanted:
        if not name or uses[name] > 1 or name in used:
            name = "_".join(part for part in (prefix, name) if part) or "value"
        names.append(unused(name, used))
        used.add(names[-1])
    return names


def unused(name: str, used: Collection[str]) -> str:
    candidate, number = name, 1
    while candidate in used:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def group_by_list(paths: Iterable[DataPath]) -> dict[DataPath, list[DataPath]]:
    """Paths by their part before any `[]`, each with what follows it: nothing, if it is wanted whole."""
    trimmed = outermost(path[:-1] if path[-1:] == (EACH,) else path for path in paths)
    groups: dict[DataPath, list[DataPath]] = {}
    for path in trimmed:
        head = before_each(path)
        groups.setdefault(head, []).extend([path[len(head) + 1 :]] if head != path else [])
    return groups


def project(source: Mapper, head: DataPath, element_paths: Sequence[DataPath]) -> Mapper:
    """What is at `head` in `source`; of a list, only the given paths of each element."""
    value = guarded(source, head)
    if not element_paths:
        return value
    groups = group_by_list(element_paths)
    names = distinct_names([(name, "item") for name in short_names(list(groups))])
    item = expression(Name("item"))
    return map_over(
        value,
        Fields({name: project(item, *group) for name, group in zip(names, groups.items(), strict=True)}),
    )
