"""Whether a block can follow a run of others as the next step, and behave as it did."""

from collections.abc import Collection, Iterator

from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.mappers import Mapper, to_draft
from refactorer.expr.references import references
from refactorer.expr.rewriting import narrow
from refactorer.verify.failures import can_fail_apart_from

from .groups import Element, Switch, is_always_confirmed, members_in, ways_through
from .inputs import FRAGILE_ARGUMENT, has_a_fragile_argument
from .members import Member
from .obstacles import Split

# Beyond these, a compound action is hard to read, and its text would grow faster than the chain.
_MOST_WAYS = 32
_DEEPEST_COMPOSITION = 10
_LONGEST_COMPOSITION = 4_000  # characters


class Run:
    def __init__(self) -> None:
        self.elements: list[Element] = []
        self.has_a_confirmation = self.is_always_confirmed = False
        self._known: set[Element] = set()
        self._ways = 1
        self._reserved: dict[str, Member] = {}
        self._compositions: dict[object, tuple[int, int]] = {}  # for each activity, the depth and the length

    def __contains__(self, element: Element) -> bool:
        return element in self._known

    def add(self, element: Element) -> None:
        self.elements.append(element)
        self._known.add(element)
        self._ways *= ways_through([element])
        self.is_always_confirmed |= is_always_confirmed([element])
        for member in members_in([element]):
            self.has_a_confirmation |= member.activity.confirmed
            self._reserved |= dict.fromkeys(member.top_keys, member)
            self._compositions[member.activity] = self._composition(member)

    def joint_to(self, element: Element) -> Split | None:
        previous = self.elements[-1]
        if isinstance(previous, Switch) and any(each.mapper or each.top_keys for each in previous.members):
            return Split(
                "a branch of the decision before it has an output mapper, which only a `return` there can hold"
            )
        if self._ways * ways_through([element]) > _MOST_WAYS:
            return Split("one compound action would have too many branches")
        if (
            isinstance(previous, Member)
            and previous.mapper
            and (split := _after_a_mapper(previous, previous.mapper, element))
        ):
            return split
        members = members_in([element])
        own = {member.activity for member in members}
        return next((split for member in members for split in self._clashes(member, own)), None)

    def _clashes(self, member: Member, own: Collection[object]) -> Iterator[Split]:
        for key in sorted(member.top_keys.keys() & self._reserved.keys()):
            reason = f"it and `{self._reserved[key].activity.action_name}` both give the model `{key}`"
            yield Split(f"{reason}, and one `return` has room for one. Merge or rename them", "warning")
        depth, length = self._composition(member)
        if depth > 1 and (depth > _DEEPEST_COMPOSITION or length > _LONGEST_COMPOSITION):
            yield Split("its output mapper builds on too many of those before it")
        if has_a_fragile_argument(
            member, self.elements[0], lambda writer: writer in self._compositions or writer in own
        ):
            yield Split(FRAGILE_ARGUMENT, "info")

    def _composition(self, member: Member) -> tuple[int, int]:
        """Steps have no output mapper, so one that reads another's has that one written into it."""
        if member.mapper is None:
            return 0, 0
        reads = filter(None, map(member.flow.read_at, references(member.mapper)))
        once = {(read.reference.leaf, read.path, writer) for read in reads for writer in read.writers}
        inner = [self._compositions.get(writer, (0, 0)) for _, _, writer in once]
        length = len(repr(to_draft(member.mapper))) + sum(length for _, length in inner)
        return 1 + max((depth for depth, _ in inner), default=0), length


def _after_a_mapper(previous: Member, mapper: Mapper, element: Element) -> Split | None:
    if function := nondeterministic_function(mapper):
        reason = f"its output mapper calls `${function}()`, which might give another value if it ran later"
        return Split(
            f"{reason}. Move the call to where its value is used", "warning", is_about_the_previous=True
        )
    if can_fail_apart_from(mapper, _evaluated_by(element, previous, mapper)):
        name = f"`{element.activity.action_name}`" if isinstance(element, Member) else "the decision"
        reason = f"its output mapper might fail, which stops the plugin before {name}; in a fold it would not"
        cure = "Move what might fail, such as an index or a function, to where its value is used"
        return Split(f"{reason}. {cure}", "warning", is_about_the_previous=True)
    return None


def _evaluated_by(element: Element, previous: Member, mapper: Mapper) -> Iterator[Mapper]:
    """The parts of the output mapper before it that its own inputs, or its only condition, are sure to evaluate."""
    own = element.activity.input_mapper if isinstance(element, Member) else None
    if isinstance(element, Switch) and len(element.conditions) == 1:
        own = element.conditions[0]
    for read in previous.readers:
        if read.mapper is own and not read.reference.guarded:
            yield narrow(mapper, read.path)[0]
