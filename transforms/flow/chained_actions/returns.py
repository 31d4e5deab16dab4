"""Decides what a fold's `return` holds."""

from dataclasses import dataclass, field
from typing import Final

from refactorer.english.words import words
from refactorer.expr.mappers import CITATION_KEYS, Expression, Fields, Mapper, expression, operator
from refactorer.expr.projection import WRAPPERS, distinct_names, group_by_list, name_for, project, values_at
from refactorer.expr.rewriting import select
from refactorer.expr.tree import Call, DataPath, Name, member_prefix
from refactorer.fields.citations import identity_of
from refactorer.fields.identity import id_fields, identifying_fields
from refactorer.fields.sources import field_mappers
from refactorer.fields.trimming import NOTHING
from refactorer.flow.graph import Read
from refactorer.model.failed_replies import failure_keys
from refactorer.model.process import Activity, Decision
from refactorer.verify.failures import can_fail_apart_from
from refactorer.workspace.risks import Risk

from .descriptions import is_mentioned, may_be_chosen_from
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
    is_read: bool = False  # by a later expression, which fails if an index is out of range

    def mapper(self, output: Mapper) -> Mapper:
        if self.path[-1:] != (COUNT,):
            return (
                select(output, self.path) if self.is_read else project(output, self.path, self.element_paths)
            )
        items = select(output, self.path[:-1])
        if isinstance(items, Expression):
            return expression(Call("LENGTH", (items.tree,), is_method=True))
        count = expression(Call("LENGTH", (Name("mapped"),), is_method=True))
        return operator("EVAL", expression=count, args=Fields({"mapped": items}))


class Return:
    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self.members = steps.members
        inside = {member.activity for member in self.members}
        self.later_reads = {
            member: [read for read in member.readers if read.owner not in inside] for member in self.members
        }
        self.whole: set[Member] = set()  # the model still sees all of these
        self.for_the_model: list[Member] = []  # it sees more of these than later expressions read
        self.identities: dict[Member, list[DataPath]] = {}  # of writes, found in the sample
        self.cut_to_id: list[Member] = []
        self.fields: list[Returned] = []
        # The model answers from the last output, and reads the start of a reply best.
        for member in (self.members[-1], *self.members[:-1]):
            self.fields += self._fields_of(member)
        self._keep_failures()
        self._name_fields()

    def mapper(self) -> Mapper:
        fields = {each.name: each.mapper(self.steps.outputs[each.member]) for each in self.fields}
        return Fields(fields) if fields else NOTHING

    def field_for(self, member: Member, read: Read) -> Returned:
        """The returned field through which a later reader gets its value."""
        path = _counted_path(read)
        return next(
            each
            for each in self.fields
            if each.member is member and not each.element_paths and path[: len(each.path)] == each.path
        )

    def _fields_of(self, member: Member) -> list[Returned]:
        read = self._for_later_readers(member)
        shown = self._shown(member)
        self.for_the_model += [member] * bool(shown)
        groups = group_by_list([*shown, *read])
        if groups.get(_WHOLE) == []:
            self.whole.add(member)
        if member.is_spread and member in self.whole:
            keys = dict.fromkeys([*member.top_keys, *(str(path[0]) for path in read)])
            return [Returned(member, (key,), name=key if key in member.top_keys else "") for key in keys]
        reserved = [key for key, is_reserved in member.top_keys.items() if is_reserved]
        pinned = [
            _pinned(member, key, groups)
            for key in reserved
            if not (member.is_hidden and key in CITATION_KEYS and not read)
        ]
        rest = (
            Returned(member, *group, is_read=any(path[: len(group[0])] == group[0] for path in read))
            for group in groups.items()
        )
        return pinned + [each for each in rest if all(each.path[:1] != other.path for other in pinned)]

    def _shown(self, member: Member) -> list[DataPath]:
        if member.keep or member.is_hidden:
            return member.keep
        is_an_answer = not member.readers or member.top_keys or member is self.members[-1]
        if is_an_answer or is_mentioned(member) or may_be_chosen_from(member):
            return [_WHOLE]
        return [*member.mapped_for_the_model, *(self._identity(member) if member.writes else ())]

    def _identity(self, member: Member) -> list[DataPath]:
        paths = identifying_fields(member.output.merged) if member.output else []
        if not paths:
            return [_WHOLE]
        assert member.output is not None
        if (ids := id_fields(member.output.merged)) != paths and member.context.allows(Risk.hides_fields):
            paths = ids
            self.cut_to_id.append(member)
        self.identities[member] = paths
        failures = member.output.failures
        return [
            *paths,
            *((key,) for each in failures if isinstance(each, dict) for key in failure_keys(each)),
        ]

    def _keep_failures(self) -> None:
        """What might fail in the last output mapper still does, and so still stops what follows."""
        last = self.members[-1]
        output = self.steps.outputs[last]
        for keys, part in field_mappers(output) if last.mapper else ():
            returned = [each.mapper(output) for each in self.fields if each.member is last]
            if can_fail_apart_from(part, returned):
                self.fields.append(Returned(last, keys, is_read=True))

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
            wanted = [self._wanted_name(each) for each in unnamed]
            for each, name in zip(unnamed, distinct_names(wanted, taken), strict=True):
                each.name = name

    def _wanted_name(self, returned: Returned) -> tuple[str, str]:
        member, path, key = returned.member, returned.path, self.steps.keys[returned.member]
        if path == _WHOLE:
            return ("" if key in CITATION_KEYS else key), action_key(member)
        if path == (COUNT,):
            return name_for((key, COUNT)), key
        own = tuple(step for step in path[:-1] if step not in (*WRAPPERS, *CITATION_KEYS)) + path[-1:]
        others = (each.output for each in self.members if each is not member)
        has_no_owner = sum(isinstance(step, str) and step != COUNT for step in own) == 1
        # The last output is the answer. Another's `email` could be taken for one of its fields.
        is_unclear = member is not self.members[-1] and (
            has_no_owner or any(each and values_at(each.merged, path) for each in others)
        )
        is_named_after_it = words(name_for(own))[: len(words(key))] == words(key)
        return name_for((key, *own) if is_unclear and not is_named_after_it else path), key


def _pinned(member: Member, key: str, groups: dict[DataPath, list[DataPath]]) -> Returned:
    """Citations and instructions keep their key. A `keep` trims a list of citations, down to their ids at most."""
    is_only_kept = key in CITATION_KEYS and [head for head in groups if head[:1] == (key,)] == [(key,)]
    if not (is_only_kept and groups[key,]):
        return Returned(member, (key,), name=key)
    found = values_at(member.output.merged, (key,)) if member.output else []
    identity = [path[1:] for path in identity_of(found[0] if found else None, is_list=True)]
    return Returned(member, (key,), list(dict.fromkeys([*identity, *groups[key,]])), key)


def _counted_path(read: Read) -> DataPath:
    return (*read.path, COUNT) if read.reference.count_span else read.path
