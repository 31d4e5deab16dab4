"""What the expressions after a fold need of it, and those that are better worked out inside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.mappers import Expression, Mapper
from refactorer.expr.projection import before_each, name_for
from refactorer.expr.references import Reference, references
from refactorer.expr.tree import Binary, DataPath, Null, member_prefix, ungrouped
from refactorer.expr.uses import Uses, uses_in
from refactorer.fields.mentions import last_key
from refactorer.fields.sources import field_mappers
from refactorer.flow.graph import Read
from refactorer.model.process import Activity, Decision
from refactorer.outputs.readers import uses_of
from refactorer.verify.failures import can_fail_apart_from

from .groups import Group, block_of
from .members import Member
from .shown import what_stays

COUNT = "\0count"  # a last step that stands for `.$LENGTH()`


@dataclass(frozen=True, eq=False)
class Computed:
    """A later expression whose result is smaller than its operands."""

    leaf: Expression
    name: str
    reads: Sequence[Read]


class LaterReaders:
    def __init__(self, group: Group) -> None:
        self.group = group
        every = dict.fromkeys(
            read for member in group.members for read in member.readers if read.owner not in group.blocks
        )
        self.computed = [] if group.switches else list(self._computed(list(every)))
        gone = {read for each in self.computed for read in each.reads}
        self.reads = [read for read in every if read not in gone]

    def uses(self, read: Read) -> Uses:
        return uses_of(self.group.context, self.group.context.file, read)

    def is_sure(self, writers: frozenset[object], path: DataPath) -> bool:
        """Whether what might fail on the way to `path` is evaluated by the steps, or straight after them, anyway."""
        risky = [at for at, step in enumerate(path) if isinstance(step, int) or step == COUNT]
        return not risky or (writers, path[: risky[-1] + 1]) in self._evaluated

    @cached_property
    def _next_mappers(self) -> list[Mapper | None]:
        """Those evaluated before the user can be asked anything. One of a decision's may be tried first."""
        flow = self.group.flow
        block = flow.following.get(block_of(self.group.elements[-1]))
        if block is None or flow.new_slots[block] or len(self.group.endings) > 1:
            return []
        if isinstance(block, Decision):
            return [case.condition for case in block.cases[:-1]]
        return [block.input_mapper] if isinstance(block, Activity) and not block.confirmed else []

    @cached_property
    def _evaluated(self) -> set[tuple[object, DataPath]]:
        by_mapper: dict[Mapper | None, set[tuple[object, DataPath]]] = {}
        for read in (
            read for member in self.group.members for read in member.readers if not read.reference.guarded
        ):
            path = counted_path(read)
            by_mapper.setdefault(read.mapper, set()).update(
                (read.writers, path[:end]) for end in range(len(path) + 1)
            )
        inside = (each.activity.input_mapper for each in self.group.elements if isinstance(each, Member))
        after = [by_mapper.get(mapper, set()) for mapper in self._next_mappers]
        return set().union(
            *(by_mapper.get(mapper, ()) for mapper in inside), set.intersection(*after) if after else ()
        )

    def _computed(self, reads: Sequence[Read]) -> Iterator[Computed]:
        by_leaf: dict[Mapper, list[Read]] = {}
        for read in reads:
            by_leaf.setdefault(read.reference.leaf, []).append(read)
        for mapper, owner in dict.fromkeys((read.mapper, read.owner) for read in reads):
            is_an_input = isinstance(owner, Activity) and mapper is owner.input_mapper
            # Where the fold may not have run, the expression would get null in place of its result.
            has_run = self.group.members[0].activity.node.parent in set(owner.node.lineage())
            for keys, leaf in (
                field_mappers(mapper) if has_run and (is_an_input or isinstance(owner, Decision)) else ()
            ):
                own = by_leaf.get(leaf, [])
                if (
                    isinstance(leaf, Expression)
                    and self._is_smaller(leaf, own)
                    and self._can_run_early(leaf, mapper)
                ):
                    yield Computed(leaf, name_for(keys[-1:]) or _name_of_a_test(leaf, own[0]), own)

    def _is_smaller(self, leaf: Expression, reads: Sequence[Read]) -> bool:
        """It looks through a list, or tests a record for null, that the model does not get anyway."""
        uses = uses_in(leaf)
        needs_structure = any(
            each.path or each.kind == "null"
            for reference, found in uses.items()
            for each in found
            if self._member(reference)
        )
        if not (reads and needs_structure):
            return False
        shown = (
            (read, before_each(path))
            for read in reads
            if (member := self._member(read.reference))
            for path in what_stays(member, member in self.group.last).paths
        )
        return not any(member_prefix(read.path)[: len(path)] == path for read, path in shown)

    def _can_run_early(self, leaf: Expression, mapper: Mapper) -> bool:
        if nondeterministic_function(leaf) or not all(map(self._is_known, references(leaf))):
            return False
        return self._next_mappers == [mapper] or not can_fail_apart_from(leaf)

    def _is_known(self, reference: Reference) -> bool:
        root, *steps = reference.path
        group, name = self.group, str(steps[0]) if steps else ""
        is_collected = name in group.required_slots or group.flow.is_collected_before(
            name, group.members[0].activity
        )
        return root == "meta_info" or (
            root == "data" and (is_collected or self._member(reference) is not None)
        )

    def _member(self, reference: Reference) -> Member | None:
        read = self.group.flow.read_at(reference)
        found = self.group.blocks.get(next(iter(read.writers))) if read and len(read.writers) == 1 else None
        return found if isinstance(found, Member) else None


def counted_path(read: Read) -> DataPath:
    return (*read.path, COUNT) if read.reference.count_span else read.path


def _name_of_a_test(leaf: Expression, read: Read) -> str:
    subject, test = name_for((last_key(member_prefix(read.path)) or read.key,)), ungrouped(leaf.tree)
    if isinstance(test, Binary) and test.right == Null():
        return f"has_{subject}" if test.operator == "!=" else f"no_{subject}"
    return f"{subject}_match"
