"""Decides what a fold's `return` holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from refactorer.english.words import words
from refactorer.expr.mappers import CITATION_KEYS, Expression, Fields, Mapper, expression, operator
from refactorer.expr.projection import (
    EACH,
    WRAPPERS,
    distinct_names,
    group_by_list,
    name_for,
    outermost,
    project,
    short_names,
    values_at,
)
from refactorer.expr.rewriting import CannotRewrite, select
from refactorer.expr.tree import Call, DataPath, Name, member_prefix
from refactorer.expr.uses import ALL, Use, Uses, distinct
from refactorer.expr.values import Value
from refactorer.fields.citations import identity_of
from refactorer.fields.shaping import NOTHING, Shaper
from refactorer.fields.sources import field_mappers
from refactorer.flow.graph import Read
from refactorer.verify.failures import can_fail_apart_from

from .groups import Ending, Group
from .later import COUNT, LaterReaders, counted_path
from .members import Member
from .shown import what_stays
from .steps import Steps, action_key

_WHOLE: DataPath = ()


@dataclass(eq=False)
class Returned:
    """One key of the `return`."""

    members: Sequence[Member]  # several if a reader may get either's output
    path: DataPath  # within the output
    element_paths: list[DataPath] = field(default_factory=list)  # of a list that only the model reads
    name: str = ""
    uses: Uses = ()  # of a value that keeps its shape, as one must that expressions read
    read: list[DataPath] | None = None  # what expressions read of it, if the model uses more

    def written(self, member: Member, output: Mapper) -> tuple[Mapper, list[DataPath]]:
        """Its mapper, and the paths of the output that it passes on."""
        if self.path[-1:] == (COUNT,):
            return _count_of(select(output, self.path[:-1])), []
        if not self.uses:
            paths = [(*self.path, EACH, *rest) for rest in self.element_paths] or [self.path]
            return project(output, self.path, self.element_paths), paths
        shaper = Shaper(self.read)
        found = values_at(member.output.merged, self.path) if member.output else []
        sample: Value = next(iter(found), None if self.path else {})
        return shaper.shaped(select(output, self.path), self.uses, sample, self.path), shaper.kept


class Return:
    def __init__(self, group: Group) -> None:
        """Raises `CannotRewrite`."""
        self.group = group
        self.later = LaterReaders(group)
        self.steps = Steps(group, [each.leaf for each in self.later.computed])
        self.shown = {member: what_stays(member, member in group.last) for member in group.members}
        self.whole: set[Member] = set()  # the model still sees all of these
        self.carriers: dict[Read, Returned] = {}  # through which each later reader gets its value
        self.fields: list[Returned] = []
        self.computed_names: list[str] = []
        by_key: dict[str, list[Member]] = defaultdict(list)
        # The model answers from the last output, and reads the start of a reply best.
        for member in sorted(group.members, key=lambda each: each not in group.last):
            by_key[self.steps.keys[member]].append(member)
        reads: dict[str, list[Read]] = defaultdict(list)
        for read in self.later.reads:
            reads[self.steps.keys[self.steps.writers_of(read.reference)[0]]].append(read)
        for key, members in by_key.items():
            self.fields += self._fields_of(
                sorted(members, key=lambda each: each.activity.node.start), reads[key]
            )
        self._keep_failures()
        self._name_fields()

    def mapper(self, ending: Ending) -> Mapper:
        fields = {
            each.name: each.written(member, self.steps.outputs[member])[0]
            for each, member in self.fields_at(ending)
        }
        for name, each in zip(self.computed_names, self.later.computed, strict=True):
            fields[name] = self.steps.restated(each.leaf)
        return Fields(fields) if fields else NOTHING

    def fields_at(self, ending: Ending) -> Iterator[tuple[Returned, Member]]:
        """Each with the latest of its members that may have run."""
        ran = set(ending.members)
        for each in self.fields:
            yield from [(each, member) for member in each.members if member in ran][-1:]

    def _fields_of(self, members: Sequence[Member], reads: Sequence[Read]) -> list[Returned]:
        if len(members) > 1:
            self._check_sharing(members)
        member, cuts = members[0], {read: self._cut(read) for read in reads}
        shown = self._with_reserved_keys(
            members, [path for each in members for path in self.shown[each].paths]
        )
        in_shape = any(self.shown[each].keeps_its_shape for each in members)
        depth = 1 if member.top_keys or member.mapper or member.parts else 0
        lists = group_by_list([path[:depth] for path in shown] if in_shape else shown)
        # What is returned whole, or in its own shape for a reader, takes in all that lies under it.
        anchors = outermost([*(head for head, rest in lists.items() if not rest), *cuts.values()])
        fields: dict[DataPath, Returned] = {}
        for path in (*lists, *cuts.values()):
            anchor = _anchor_of(path, anchors)
            fields.setdefault(anchor, Returned(members, anchor, [] if anchor in anchors else lists[anchor]))
        for read, cut in cuts.items():
            self.carriers[read] = carrier = fields[_anchor_of(cut, anchors)]
            uses = (*_from(carrier.path, list(map(Use, shown))), *_from(carrier.path, self.later.uses(read)))
            carrier.uses = distinct((*carrier.uses, *uses)) or ALL
        for each in fields.values() if in_shape else ():
            each.uses = distinct((*each.uses, *_from(each.path, list(map(Use, shown)))))
            each.read = [read.path for read in reads]
        writers = frozenset(each.activity for each in members)
        for each in fields.values():
            each.name = str(each.path[0]) if len(each.path) == 1 and each.path[0] in member.top_keys else ""
            if not each.element_paths and self.later.is_sure(writers, each.path):
                each.uses = each.uses or ALL  # it needs no guard
        return list(fields.values())

    def _with_reserved_keys(self, members: Sequence[Member], shown: list[DataPath]) -> list[DataPath]:
        """Citations and instructions keep their key. A `keep` trims a list of citations, down to their ids at most."""
        member = members[0]
        if _WHOLE in shown:
            self.whole.update(each for each in members if _WHOLE in self.shown[each].paths)
            if member.is_spread:
                return [(key,) for key in member.top_keys]
        reserved: list[DataPath] = []
        for key in (key for key, is_reserved in member.top_keys.items() if is_reserved):
            own = [path for path in shown if path[:1] == (key,)]
            if key in CITATION_KEYS and own and all(path[1:2] == (EACH,) for path in own):
                found = values_at(member.output.merged, (key,)) if member.output else []
                reserved += ((key, *path) for path in identity_of(found[0] if found else None, is_list=True))
            elif not (member.is_hidden and key in CITATION_KEYS):
                reserved.append((key,))
        return [*reserved, *shown]

    def _check_sharing(self, members: Sequence[Member]) -> None:
        key = members[0].label
        if any(each.top_keys for each in members):
            raise CannotRewrite(f"`{key}` holds citations or instructions, and is written in two places")
        for ending in self.group.endings:
            *earlier, latest = [each for each in members if each in ending.members] or members[:1]
            around = set(latest.activity.node.lineage())
            if any(self.shown[each].paths and each.activity.node.parent in around for each in earlier):
                raise CannotRewrite(
                    f"`{key}` is written again while the model needs it. Use different output keys"
                )

    def _cut(self, read: Read) -> DataPath:
        """How much of a reader's path the `return` follows: an index or a count only if it cannot newly fail."""
        path, uses = counted_path(read), self.later.uses(read)
        is_simple = uses == (Use(read.path),) or read.reference.count_span is not None
        return path if is_simple and self.later.is_sure(read.writers, path) else member_prefix(read.path)

    def _keep_failures(self) -> None:
        """What might fail in the last output mapper still does, and so still stops what follows."""
        for ending in self.group.endings:
            last = ending.previous
            if isinstance(last, Member) and last.mapper:
                output = self.steps.outputs[last]
                for keys, part in field_mappers(output):
                    returned = [each.written(last, output)[0] for each in self.fields if last in each.members]
                    if can_fail_apart_from(part, returned):
                        self.fields.append(Returned([last], keys, uses=ALL))

    def _name_fields(self) -> None:
        """Branches may use one name, but not that of a field which is read: a reader must get null from the others."""
        read = set(self.carriers.values())
        for ending in self.group.endings:
            here = [each for each, _ in self.fields_at(ending)]
            # Whole outputs choose first, so that they keep their old keys.
            for is_whole in (True, False):
                unnamed = [each for each in here if not each.name and (each.path == _WHOLE) == is_whole]
                others = self.fields if read.intersection(unnamed) else [*here, *read]
                wanted = self._wanted_names(unnamed)
                for each, name in zip(
                    unnamed, distinct_names(wanted, {each.name for each in others}), strict=True
                ):
                    each.name = name
        wanted = [(each.name, each.reads[0].key) for each in self.later.computed]
        self.computed_names = distinct_names(wanted, {each.name for each in self.fields})

    def _wanted_names(self, fields: Sequence[Returned]) -> list[tuple[str, str]]:
        """Each with a prefix for a clash."""
        wanted = []
        for each, short in zip(
            fields, short_names([_naming_keys(each.path) for each in fields]), strict=True
        ):
            member = each.members[-1]
            key = self.steps.keys[member]
            if each.path == _WHOLE:
                wanted.append(("" if key in CITATION_KEYS else key, action_key(member)))
            elif not short or _naming_keys(each.path) == (COUNT,):
                wanted.append((name_for((key, *_naming_keys(each.path))), action_key(member)))
            else:
                is_prefixed = self._is_unclear(member, each.path) and words(short)[
                    : len(words(key))
                ] != words(key)
                wanted.append((name_for((key, short)) if is_prefixed else short, key))
        return wanted

    def _is_unclear(self, member: Member, path: DataPath) -> bool:
        """The last output is the answer. Another's `email` could be taken for one of its fields."""
        if member in self.group.last:
            others = (each for each in self.fields if each.members[-1] not in self.group.last)
            return any(_naming_keys(each.path) == _naming_keys(path) for each in others) and bool(
                self.shown[member].choices
            )
        has_no_owner = sum(step != COUNT for step in _naming_keys(path)) == 1
        return has_no_owner or any(
            each.output and values_at(each.output.merged, path) for each in self.group.last
        )


def _naming_keys(path: DataPath) -> DataPath:
    keys = [step for step in path if isinstance(step, str)]
    telling = tuple(key for key in keys if key not in (*WRAPPERS, *CITATION_KEYS, "record", "records"))
    return telling or tuple(
        key for key in keys[-1:] if key not in ("data", "record", "records", *CITATION_KEYS)
    )


def _anchor_of(path: DataPath, anchors: Sequence[DataPath]) -> DataPath:
    return next((anchor for anchor in anchors if path[: len(anchor)] == anchor), path)


def _from(path: DataPath, uses: Sequence[Use]) -> Uses:
    """Those at or under the path, as seen from there."""
    return tuple(
        Use(each.path[len(path) :], each.kind)
        for each in uses
        if each.path[: len(path)] == path[: len(each.path)]
        and (len(each.path) >= len(path) or each.kind == "value")
    )


def _count_of(items: Mapper) -> Mapper:
    if isinstance(items, Expression):
        return expression(Call("LENGTH", (items.tree,), is_method=True))
    count = expression(Call("LENGTH", (Name("mapped"),), is_method=True))
    return operator("EVAL", expression=count, args=Fields({"mapped": items}))
