"""An action's output schema: a stand-in for a sample, with made-up values, and a filter for real replies."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT7, DRAFT202012, specification_with

from refactorer.errors import InputError
from refactorer.expr.values import Value

if TYPE_CHECKING:
    from referencing._core import Resolver

_MOST_PARTS = 50_000
_DEEPEST = 12
_ALTERNATIVES = ("allOf", "anyOf", "oneOf")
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
    builder = _Builder(path, load)
    return builder.build(*builder.root(), ())


class Specification:
    """A document whose `$ref`s lead only to parts of itself."""

    def __init__(self, path: Path, document: Value) -> None:
        def load(other: Path) -> Value:
            if other != path:
                raise InputError(
                    path, f"`$ref` leads to another file (`{other.name}`); bundle the specification into one"
                )
            return document

        self._builder = _OneReply(path, load)
        self._resolver, _ = self._builder.root()

    def resolved(self, part: Value) -> Value:
        """Raises `InputError`."""
        for _ in range(_DEEPEST):
            if not (isinstance(part, dict) and isinstance(part.get("$ref"), str)):
                return part
            _, part = self._builder.resolve(self._resolver, part["$ref"])
        return None

    def reply_for(self, schema: Value) -> Value:
        """Raises `InputError`."""
        self._builder.parts = 0
        return self._builder.build(self._resolver, schema, ())


def passing(path: Path, load: Callable[[Path], Value], reply: Value) -> Value:
    """What the platform lets through of a reply: where the schema lists an object's fields, it drops the others."""
    builder = _Builder(path, load)
    return _Filter(builder, [builder.root()]).passing(reply)


class _Filter:
    """For the values at one place in a reply. They may fit any of the schemas."""

    def __init__(self, builder: "_Builder", schemas: "list[tuple[Resolver[Value], Value]]") -> None:
        self.builder = builder
        self.options: dict[int, tuple[Resolver[Value], dict[str, Value]]] = {}
        for resolver, schema in schemas:
            if isinstance(schema, dict) and id(schema) not in self.options:
                self.options[id(schema)] = resolver, schema
                schemas += ((resolver, each) for key in _ALTERNATIVES for each in _listed(schema.get(key)))
                schemas += (
                    [builder.resolve(resolver, schema["$ref"])] if isinstance(schema.get("$ref"), str) else []
                )
        self._inner: dict[str | None, _Filter] = {}
        lists = [
            each["properties"]
            for _, each in self.options.values()
            if isinstance(each.get("properties"), dict)
        ]
        self.names = {name for each in lists for name in each}
        self.is_open = not self.names or any(
            each.get("additionalProperties") not in (None, False) or each.get("patternProperties")
            for _, each in self.options.values()
        )

    def passing(self, value: Value) -> Value:
        if isinstance(value, list):
            return [self._within(None).passing(each) for each in value]
        if not isinstance(value, dict):
            return value
        return {
            key: self._within(key).passing(each) if key in self.names else each
            for key, each in value.items()
            if key in self.names or self.is_open
        }

    def _within(self, key: str | None) -> "_Filter":
        """None is for the elements of a list."""
        if key not in self._inner:
            parts = (
                (resolver, schema.get("items" if key is None else "properties"))
                for resolver, schema in self.options.values()
            )
            self._inner[key] = _Filter(
                self.builder,
                [
                    (resolver, each)
                    for resolver, part in parts
                    for each in _listed(part.get(key) if key is not None and isinstance(part, dict) else part)
                ],
            )
        return self._inner[key]


class _Builder:
    def __init__(self, path: Path, load: Callable[[Path], Value]) -> None:
        self.path = path
        self.load = load
        self.parts = 0

    def root(self) -> tuple["Resolver[Value]", Value]:
        registry: Registry[Value] = Registry(retrieve=self.retrieve)  # type: ignore[call-arg]
        uri = self.path.as_uri()
        own = self.retrieve(uri)
        return registry.with_resource(uri, own).resolver(uri), own.contents

    def retrieve(self, uri: str) -> Resource[Value]:
        folder, _, name = unquote(uri).rpartition("/")
        if folder != unquote(self.path.parent.as_uri()) or "\\" in name:
            raise InputError(
                self.path, f"`$ref` leads out of this folder (to `{name}`); copy that schema into it"
            )
        schema = self.load(self.path.with_name(name))
        dialect = schema.get("$schema") if isinstance(schema, dict) else None
        usual = DRAFT202012 if isinstance(schema, dict) and "$defs" in schema else DRAFT7
        return specification_with(str(dialect), default=usual).create_resource(schema)

    def build(self, resolver: "Resolver[Value]", schema: Value, inside: tuple[int, ...]) -> Value:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise InputError(
                self.path, f"the schema expands to more than {_MOST_PARTS:,} fields; save a sample instead"
            )
        if not isinstance(schema, dict) or id(schema) in inside or len(inside) > 3 * _DEEPEST:
            return None
        inside = (*inside, id(schema))
        options = [self._own(resolver, schema, inside)]
        if isinstance(reference := schema.get("$ref"), str):
            options.append(self.build(*self.resolve(resolver, reference), inside))
        for key in _ALTERNATIVES:
            options += [self.build(resolver, each, inside) for each in _listed(schema.get(key))]
        if objects := [each for each in options if isinstance(each, dict)]:
            return {key: value for each in reversed(objects) for key, value in each.items()}
        return next((each for each in options if each is not None), None)

    def _own(self, resolver: "Resolver[Value]", schema: dict[str, Value], inside: tuple[int, ...]) -> Value:
        if isinstance(properties := schema.get("properties"), dict):
            return {key: self.build(resolver, each, inside) for key, each in properties.items()}
        if "items" in schema:
            return [self.build(resolver, each, inside) for each in _listed(schema["items"])]
        for key in ("const", "example", "examples", "enum"):
            given = _listed(schema.get(key)) if key in ("examples", "enum") else [schema.get(key)]
            if given and given[0] is not None:
                return given[0]
        kind = next((str(each) for each in _listed(schema.get("type")) if each != "null"), "")
        if kind in ("object", "array"):
            return {} if kind == "object" else []
        return _BY_FORMAT.get(str(schema.get("format"))) or _BY_TYPE.get(kind)

    def resolve(self, resolver: "Resolver[Value]", reference: str) -> tuple["Resolver[Value]", Value]:
        try:
            found = resolver.lookup(reference)
        # The library takes a schema to be well formed, and fails in any of these ways if it is not.
        except (Unresolvable, AttributeError, TypeError, ValueError) as error:
            cause = error.__cause__ and error.__cause__.__cause__
            if isinstance(cause, InputError):
                raise cause from None
            raise InputError(self.path, f"`$ref` names nothing ({reference}); correct it") from error
        return found.resolver, found.contents


class _OneReply(_Builder):
    """Takes the first of several alternatives, as one real reply would, and a whole example where there is one."""

    def build(self, resolver: "Resolver[Value]", schema: Value, inside: tuple[int, ...]) -> Value:
        if not isinstance(schema, dict) or id(schema) in inside or len(inside) > 2 * _DEEPEST:
            return None
        if isinstance(schema.get("example"), dict | list) and schema["example"]:
            return schema["example"]
        firsts = {
            key: [
                each for each in _listed(schema[key]) if isinstance(each, dict) and each.get("type") != "null"
            ][:1]
            for key in ("anyOf", "oneOf")
            if key in schema
        }
        return (
            super().build(resolver, {**schema, **firsts}, (*inside, id(schema)))
            if firsts
            else super().build(resolver, schema, inside)
        )

    def _own(self, resolver: "Resolver[Value]", schema: dict[str, Value], inside: tuple[int, ...]) -> Value:
        value = super()._own(resolver, schema, inside)
        return [] if value == [None] else value


def _listed(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [] if value is None else [value]
