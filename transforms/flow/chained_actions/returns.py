"""Decides what a fold's `return` holds."""

from dataclasses import dataclass, field
from typing import Final

from refactorer.expr.mappers import Expression, Fields, Mapper, expression, operator
from refactorer.expr.projection import distinct_names, group_by_list, name_for, project
from refactorer.expr.rewriting import select
from refactorer.expr.tree import Call, DataPath, Name, member_prefix
from refactorer.fields.identity import identifying_fields
from refactorer.flow.graph import Read
from refactorer.model.process import Activity, Decision

from .descriptions import described_fields
from .members import Member
from .steps import Steps, action_key

COUNT: Final = "\0count"  # a last step that stands for `.$LENGTH()`
_WHOLE: DataPath = ()


@dataclass
class Returned:
    """One key of the `return`."""

    member: Member
    path: DataPath  # within the member's output
    element_paths: list[DataPath] = field(default_factory=list)  # of a list that is trimmed
    name: str = ""

    def mapper(self, output: Mapper) -> Mapper:
        if self.path[-1:] != (COUNT,):
            return project(output, self.path, self.element_paths)
        items = select(output, self.path[:-1])
        if isinstance(items, Expression):
            return expression(Call("LENGTH", (items.tree,), is_method=True))
        count = expression(Call("LENGTH", (Name("mapped"),), is_method=True))
        return operator("EVAL", expression=count, args=Fields({"mapped": items}))


class Return:
    def __init__(self, steps: Steps, unsafe: bool) -> None:
        self.steps = steps
        self.members = steps.members
        inside = {member.activity for member in self.members}
        self.later_reads = {
            member: [read for read in member.readers if read.owner not in inside] for member in self.members
        }
        self.whole: set[Member] = set()  # the model still sees all of these
        self.fields: list[Returned] = []
        # The model answers from the last output, and reads the start of a reply best.
        for member in (self.members[-1], *self.members[:-1]):
            self.fields += self._fields_of(member, unsafe)
        self._name_fields()

    def mapper(self) -> Fields:
        return Fields({each.name: each.mapper(self.steps.outputs[each.member]) for each in self.fields})

    def field_for(self, member: Member, read: Read) -> Returned:
        """The returned field through which a later reader gets its value."""
        path = _counted_path(read)
        return next(
            each
            for each in self.fields
            if each.member is member and not each.element_paths and path[: len(each.path)] == each.path
        )

    def _fields_of(self, member: Member, unsafe: bool) -> list[Returned]:
        wanted = self._for_the_model(member, unsafe)
        read = self._for_later_readers(member)
        if _WHOLE not in wanted:
            wanted = [*wanted, *described_fields(member)]
        groups = group_by_list([*wanted, *read])
        if groups.get(_WHOLE) == []:
            self.whole.add(member)
        if member.is_spread and member in self.whole:
            keys = dict.fromkeys([*member.top_keys, *(str(path[0]) for path in read)])
            return [Returned(member, (key,), name=key if key in member.top_keys else "") for key in keys]
        pinned = [
            Returned(member, (key,), name=key) for key, is_reserved in member.top_keys.items() if is_reserved
        ]
        rest = (Returned(member, *group) for group in groups.items())
        return pinned + [each for each in rest if all(each.path[:1] != other.path for other in pinned)]

    def _for_the_model(self, member: Member, unsafe: bool) -> list[DataPath]:
        if member.keep:
            return member.keep
        if not member.readers or member.top_keys:
            return [_WHOLE]
        if unsafe:
            return []
        if member is self.members[-1]:
            return [_WHOLE]
        if member.writes:
            return (member.output and identifying_fields(member.output.value)) or [_WHOLE]
        return []

    def _for_later_readers(self, member: Member) -> list[DataPath]:
        """Member paths. An index or a count, which might fail, only if it was about to be evaluated anyway."""
        reads = self.later_reads[member]
        certain = self._certain_paths(reads)
        paths = []
        for read in reads:
            path = _counted_path(read)
            risky = [position for position, step in enumerate(path) if isinstance(step, int) or step == COUNT]
            through_risks = path[: risky[-1] + 1] if risky else _WHOLE
            is_safe = not risky or any(other[: len(through_risks)] == through_risks for other in certain)
            paths.append(path if is_safe else member_prefix(read.path))
        return paths

    def _certain_paths(self, reads: list[Read]) -> set[DataPath]:
        """Those evaluated straight after the fold, before the user can be asked anything."""
        flow = self.steps.flow
        block = flow.following.get(self.members[-1].activity)
        mappers: list[Mapper | None] = []
        if isinstance(block, Activity) and not block.confirmed:
            mappers = [block.input_mapper]
        elif isinstance(block, Decision):
            mappers = [case.condition for case in block.cases[:-1]]  # tried in an unknown order
        if block is None or flow.new_slots[block] or not mappers:
            return set()
        unguarded = [read for read in reads if not read.reference.guarded]
        return set.intersection(
            *({_counted_path(r) for r in unguarded if r.mapper is mapper} for mapper in mappers)
        )

    def _name_fields(self) -> None:
        # Whole outputs choose first, so that they keep their old keys.
        for is_whole in (True, False):
            unnamed = [each for each in self.fields if not each.name and (each.path == _WHOLE) == is_whole]
            taken = [each.name for each in self.fields]
            wanted = [_wanted_name(each, self.steps.keys[each.member]) for each in unnamed]
            for each, name in zip(unnamed, distinct_names(wanted, taken), strict=True):
                each.name = name


def _counted_path(read: Read) -> DataPath:
    return (*read.path, COUNT) if read.reference.count_span else read.path


def _wanted_name(returned: Returned, key: str) -> tuple[str, str]:
    if returned.path == _WHOLE:
        return ("" if key in ("result", "results") else key), action_key(returned.member)
    return name_for((key, COUNT) if returned.path == (COUNT,) else returned.path), key
