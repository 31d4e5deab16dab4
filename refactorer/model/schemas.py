"""Makes a stand-in for a sample from a JSON Schema: the right shape, with made-up values."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from refactorer.errors import InputError
from refactorer.expr.values import Value

_MOST_PARTS = 50_000
_DEEPEST = 12
_BY_FORMAT = {
    "date": "2031-03-09",
    "date-time": "2031-03-09T14:30:00Z",
    "email": "name@example.com",
    "uri": "https://example.com",
    "url": "https://example.com",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
}
_BY_TYPE: dict[str, Value] = {"string": "text", "integer": 1, "number": 1.5, "boolean": True}


def example_of(path: Path, load: Callable[[Path], Value]) -> Value:
    """`load` reads a JSON file. A `$ref` may name a part of this file, or of one in the same folder."""
    return _Builder(load).build(path, load(path), ())


class _Builder:
    def __init__(self, load: Callable[[Path], Value]) -> None:
        self.load = load
        self.parts = 0

    def build(self, path: Path, schema: Value, inside: tuple[int, ...]) -> Value:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise InputError(
                path, f"the schema expands to more than {_MOST_PARTS:,} fields; save a sample instead"
            )
        if not isinstance(schema, dict) or id(schema) in inside or len(inside) > 3 * _DEEPEST:
            return None
        inside = (*inside, id(schema))
        options = [self._own(path, schema, inside)]
        if isinstance(reference := schema.get("$ref"), str):
            options.append(self.build(*self._resolve(path, reference), inside))
        for key in ("allOf", "anyOf", "oneOf"):
            options += [self.build(path, each, inside) for each in _listed(schema.get(key))]
        if objects := [each for each in options if isinstance(each, dict)]:
            return {key: value for each in reversed(objects) for key, value in each.items()}
        return next((each for each in options if each is not None), None)

    def _own(self, path: Path, schema: dict[str, Value], inside: tuple[int, ...]) -> Value:
        if isinstance(properties := schema.get("properties"), dict):
            return {key: self.build(path, each, inside) for key, each in properties.items()}
        if "items" in schema:
            return [self.build(path, each, inside) for each in _listed(schema["items"])]
        for key in ("const", "example", "examples", "enum"):
            given = _listed(schema.get(key)) if key in ("examples", "enum") else [schema.get(key)]
            if given and given[0] is not None:
                return given[0]
        kind = next((str(each) for each in _listed(schema.get("type")) if each != "null"), "")
        if kind in ("object", "array"):
            return {} if kind == "object" else []
        return _BY_FORMAT.get(str(schema.get("format"))) or _BY_TYPE.get(kind)

    def _resolve(self, path: Path, reference: str) -> tuple[Path, Value]:
        name, _, pointer = reference.partition("#")
        name = name.removeprefix("./")
        if "/" in name or "\\" in name or ":" in name or name == "..":
            raise InputError(path, f"`$ref` leads out of this folder ({reference}); copy that schema into it")
        target = path.with_name(name) if name else path
        schema = self.load(target)
        for step in pointer.split("/")[1:]:
            key = unquote(step).replace("~1", "/").replace("~0", "~")
            entries = (
                dict(zip(map(str, range(len(schema))), schema, strict=True))
                if isinstance(schema, list)
                else schema
            )
            if not isinstance(entries, dict) or key not in entries:
                raise InputError(path, f"`$ref` names nothing ({reference}); correct it")
            schema = entries[key]
        return target, schema


def _listed(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [] if value is None else [value]
