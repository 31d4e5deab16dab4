"""Cuts a value down to what is used of it, in its own shape, so that no reader has to change."""

from collections.abc import Collection
from dataclasses import dataclass, field

from refactorer.expr.guards import map_over, only_first, unless_null
from refactorer.expr.mappers import Expression, Fields, Mapper, expression
from refactorer.expr.projection import EACH, name_for, unused
from refactorer.expr.rewriting import select
from refactorer.expr.tree import DataPath, Name, ObjectOf
from refactorer.expr.uses import ALL, Uses, is_an_element, of_elements, of_field
from refactorer.expr.values import Value

NOTHING = expression(ObjectOf(()))


@dataclass
class Shaper:
    read: Collection[DataPath] | None = (
        None  # by expressions. If it is given, other keys may get a plainer name.
    )
    kept: list[DataPath] = field(default_factory=list)  # what was passed on whole

    def shaped(self, source: Mapper, uses: Uses, sample: Value, at: DataPath = ()) -> Mapper:
        """`sample` tells a list from a text, which has a length too. What cannot be cut stays whole."""
        heads = list(dict.fromkeys(each.path[0] for each in uses if each.path))
        kinds = {each.kind for each in uses if not each.path}
        is_a_list = any(map(is_an_element, heads)) or not kinds.isdisjoint(("count", "empty"))
        is_known = bool(heads) or isinstance(sample, list if is_a_list else dict | list)
        if ALL[0] not in uses and is_known:
            if (
                not is_a_list
                and isinstance(source, Expression | Fields)
                and not any(_is_odd(str(each)) and self._is_read((*at, each)) for each in heads)
            ):
                return self._record(source, uses, list(map(str, heads)), sample, at)
            if is_a_list and all(map(is_an_element, heads)) and isinstance(source, Expression):
                return self._list(source, uses, set(heads) <= {0} and "count" not in kinds, sample, at)
        self.kept.append(at)
        return source

    def _is_read(self, path: DataPath) -> bool:
        return self.read is None or any(path[-1] in each for each in self.read)

    def _record(self, source: Mapper, uses: Uses, keys: list[str], sample: Value, at: DataPath) -> Mapper:
        samples = sample if isinstance(sample, dict) else {}
        fields = {
            unused(name_for((key,)) or "value", keys) if _is_odd(key) else key: self.shaped(
                select(source, (key,)), of_field(uses, key), samples.get(key), (*at, key)
            )
            for key in keys
        }
        record = Fields(fields) if fields else NOTHING
        is_tested = any(not each.path and each.kind == "null" for each in uses)
        return unless_null(source, record) if is_tested and isinstance(source, Expression) else record

    def _list(
        self, source: Expression, uses: Uses, is_first_only: bool, sample: Value, at: DataPath
    ) -> Mapper:
        inner = of_elements(uses)
        first = sample[0] if isinstance(sample, list) and sample else None if inner else {}
        if is_first_only:
            return only_first(source, self.shaped(select(source, (0,)), inner, first, (*at, 0)))
        item = expression(Name("item"))
        converter = self.shaped(item, inner, first, (*at, EACH))
        return (
            source if converter is item else map_over(source, converter, any(not each.path for each in uses))
        )


def _is_odd(key: str) -> bool:
    """A mapper would take it for a path."""
    return "." in key or "[" in key
