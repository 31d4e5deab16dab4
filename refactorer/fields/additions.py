"""Where in a mapper one more field of the reply belongs."""

from collections.abc import Iterator
from dataclasses import dataclass

from refactorer.expr.mappers import Fields, Mapper, Operator, expression, is_only_instructions
from refactorer.expr.projection import EACH, WRAPPERS, distinct_names, group_by_list, name_for, project
from refactorer.expr.references import references
from refactorer.expr.tree import DataPath, path_expr
from refactorer.fields.sources import shown_parts, sources


@dataclass(frozen=True)
class Addition:
    holder: Fields
    keys: DataPath  # of the new field, in the output
    value: Mapper

    @property
    def key(self) -> str:
        return str(self.keys[-1])


@dataclass(frozen=True)
class Holder:
    """A mapping that is part of the output."""

    fields: Fields
    keys: DataPath
    copied: list[DataPath]  # what its own fields copy
    item: DataPath = ()  # what `item` stands for in it

    @property
    def record(self) -> DataPath:
        """The longest path that all of its fields start with."""
        steps = zip(*(path[:-1] for path in self.copied), strict=False)
        shared = [len(set(each)) == 1 for each in steps]
        return self.copied[0][: [*shared, False].index(False)] if self.copied else ()


def holders(mapper: Mapper) -> Iterator[Holder]:
    copies = [(keys, path) for keys, path in sources(mapper) if path]
    parts = list(shown_parts(mapper))
    # A mapping on one side of a condition was written for that case alone.
    conditional = [keys for keys, part in parts if isinstance(part, Operator) and part.name != "MAP"]
    for keys, part in parts:
        if (
            isinstance(part, Fields)
            and part.fields
            and not any(keys[: len(each)] == each for each in conditional)
        ):
            copied = [path for at, path in copies if at[:-1] == keys]
            lists = {path[: len(path) - path[::-1].index(EACH)] for path in copied if EACH in path}
            if not is_only_instructions(part) and len(lists) == (EACH in keys):
                yield Holder(part, keys, copied, next(iter(lists), ()))


def is_worked_on(mapper: Mapper, source: DataPath) -> bool:
    """Whether the mapper filters, sorts or picks from a list on the way there. A plain copy would show every record."""
    plain = {path[: path.index(EACH)] for _, path in sources(mapper) if path and EACH in path}
    items = source[: source.index(EACH)] if EACH in source else None
    return items not in (None, *plain) and any(
        each.path[: len(items or ())] == items for each in references(mapper)
    )


def addition_for(mapper: Mapper, source: DataPath, keys: DataPath | None = None) -> Addition | None:
    """`keys` say where it must stand in the output. None if the mapper has no place for it."""
    fitting = [each for each in holders(mapper) if source[: len(each.item)] == each.item != source]
    if keys is not None:
        fitting = [each for each in fitting if keys[: len(each.keys)] == each.keys]
        holder = max(fitting, key=lambda each: len(each.keys), default=None)
    else:
        near = (each for each in fitting if not each.keys or source[: len(each.record)] == each.record != ())
        holder = max(
            near, key=lambda each: (len(each.item), len(each.record) * bool(each.keys)), default=None
        )
    if holder is None or is_worked_on(mapper, source):
        return None
    start = ("item",) if holder.item else source[:1]
    ((head, inner),) = group_by_list([source[len(holder.item) or 1 :]]).items()
    value = project(expression(path_expr(start)), head, inner)
    if keys is None:
        return Addition(holder.fields, (*holder.keys, _name(holder, source)), value)
    key, *rest = keys[len(holder.keys) :]
    if key in holder.fields.fields or EACH in (key, *rest) or inner:
        return None
    for step in reversed(rest):
        value = Fields({str(step): value})
    return Addition(holder.fields, (*holder.keys, key), value)


def _name(holder: Holder, source: DataPath) -> str:
    is_beside = bool(holder.record) and source[: len(holder.record)] == holder.record
    own = source[len(holder.record) :] if is_beside else source[len(holder.item) or 1 :]
    steps = own[: own.index(EACH)] if EACH in own else own
    name = name_for(tuple(step for step in steps if step not in WRAPPERS)) or name_for(steps)
    return distinct_names([(name, name_for(source[-len(own) - 1 :][:1]))], holder.fields.fields)[0]
