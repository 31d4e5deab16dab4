"""Which values a mapper passes on as they are, and under which keys."""

from collections.abc import Iterator

from refactorer.expr.guards import first_only, without_guard
from refactorer.expr.mappers import (
    Expression,
    Fields,
    Items,
    Mapper,
    Operator,
    is_only_instructions,
    literal_text,
)
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath, Null, as_path, ungrouped


def shown_parts(mapper: Mapper, keys: DataPath = ()) -> Iterator[tuple[DataPath, Mapper]]:
    """Each part of the mapper whose value goes into the output as it is, with the keys that lead there."""
    yield keys, mapper
    if isinstance(mapper, Fields):
        for key, field in mapper.fields.items():
            yield from shown_parts(field, (*keys, key))
    elif isinstance(mapper, Items):
        for item in mapper.items:
            yield from shown_parts(item, (*keys, EACH))
    elif first := first_only(mapper):
        yield from shown_parts(first[1], (*keys, EACH))
    elif isinstance(mapper, Operator):
        branches = {"MAP": ("converter",), "CONDITIONAL": ("on_pass", "on_fail")}.get(mapper.name, ())
        for branch in filter(None, map(mapper.get, branches)):
            yield from shown_parts(branch, (*keys, EACH) if mapper.name == "MAP" else keys)


def field_mappers(mapper: Mapper, keys: DataPath = ()) -> Iterator[tuple[DataPath, Mapper]]:
    """The innermost fields that are written out as keys."""
    if isinstance(mapper, Fields):
        for key, part in mapper.fields.items():
            yield from field_mappers(part, (*keys, key))
    else:
        yield keys, mapper


def plain_path(mapper: Mapper | None) -> DataPath | None:
    found = as_path(ungrouped(mapper.tree)) if isinstance(mapper, Expression) else None
    return found[0] if found else None


def sources(
    mapper: Mapper | None, keys: DataPath = (), item: DataPath | None = None
) -> Iterator[tuple[DataPath, DataPath | None]]:
    """Each value of the output, by its keys, with the path that it copies. None for one that is worked out."""
    if isinstance(mapper, Fields):
        for key, field in mapper.fields.items():
            yield from sources(field, (*keys, key), item)
    elif isinstance(mapper, Operator) and mapper.name == "MAP" and not mapper.get("context"):
        items = _copied(mapper.get("items"), item)
        yield from sources(mapper.get("converter"), (*keys, EACH), items and (*items, EACH))
    elif mapper and (first := first_only(mapper)):
        yield from sources(first[1], (*keys, 0), item)
    elif isinstance(mapper, Operator) and mapper.name == "CONDITIONAL" and _is_null(mapper.get("on_pass")):
        yield from sources(mapper.get("on_fail"), keys, item)
    elif mapper and literal_text(mapper) is None:
        yield keys, _copied(mapper, item)


def _is_null(mapper: Mapper | None) -> bool:
    return isinstance(mapper, Expression) and mapper.tree == Null()


def _copied(mapper: Mapper | None, item: DataPath | None) -> DataPath | None:
    found = as_path(without_guard(mapper.tree)) if isinstance(mapper, Expression) else None
    if found and found[0][0] == "item":
        return item and (*item, *found[0][1:])
    return found[0] if found else None


def keys_for(mapper: Mapper, path: DataPath) -> DataPath | None:
    """Where the output has what the mapper reads at `path`, if it has."""
    found = (
        (*keys, *path[len(source) :])
        for keys, source in sources(mapper)
        if source and path[: len(source)] == source
    )
    return next(found, None)


def left_out(mapper: Mapper | None, path: DataPath) -> tuple[Fields, int] | None:
    """If the output surely lacks `path`: the mapping that has no key for it, and at which step."""
    for position, step in enumerate(path):
        if isinstance(mapper, Operator) and mapper.name == "MAP" and (step == EACH or isinstance(step, int)):
            mapper = mapper.get("converter")
        elif (
            not isinstance(mapper, Fields)
            or is_only_instructions(mapper)
            or any("." in key for key in mapper.fields)
        ):
            return None
        elif step not in mapper.fields:
            return mapper, position
        else:
            mapper = mapper.fields[str(step)]
    return None
