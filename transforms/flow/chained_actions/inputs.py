"""The input arguments that a fold needs: each outside value that its steps read, and no more of it than they read."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import (
    Expression,
    Fields,
    Mapper,
    Prose,
    Unparsed,
    expression,
    literal_text,
    to_draft,
    walk_mapper,
)
from refactorer.expr.operators import run_mapper
from refactorer.expr.projection import WRAPPERS, distinct_names, name_for, outermost, short_names, values_at
from refactorer.expr.references import PLATFORM_ROOTS, Reference, references
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import Call, DataPath, member_prefix, path_expr
from refactorer.expr.uses import ALL, Use, distinct, uses_in
from refactorer.expr.values import CannotDetermine, Value, type_name
from refactorer.fields.shaping import Shaper
from refactorer.fields.sources import field_mappers, plain_path
from refactorer.model.process import Activity
from refactorer.model.slots import Slot
from refactorer.model.user import TEXT_ATTRIBUTES
from refactorer.outputs.readers import uses_of
from refactorer.verify.failures import can_fail_apart_from

from .groups import Element, Group
from .members import Member
from .naming import fitted

FRAGILE_ARGUMENT = (
    "an argument that the user sees when confirming might fail, and would then do so before the earlier steps"
)
_ARGUMENT_TYPES = {
    name.lower(): name for name in ("string", "integer", "number", "boolean", "User", "Ticket")
}
_GIVE_TEXT = (
    "CONCAT",
    "TEXT",
    "LOWERCASE",
    "UPPERCASE",
    "TITLECASE",
    "TRIM",
    "REPLACE",
    "STRINGIFY_JSON",
    "FORMAT_TIME",
)


@dataclass(eq=False)
class Argument:
    value: Mapper  # in the process
    naming: DataPath
    data_type: str = "unknown"
    is_required: bool = False
    owner: str = "input"  # goes before its name, if that is taken
    name: str = ""


class Inputs:
    def __init__(self, group: Group, extra: Sequence[Mapper], taken: Collection[str]) -> None:
        """`extra` are later expressions that the `return` works out."""
        self.group = group
        self.in_place_of: dict[Mapper, Argument] = {}  # whole arguments of steps, worked out by the process
        self.by_path: dict[DataPath, Argument] = {}
        self._find_whole_arguments()
        own = [
            (member, each)
            for member in group.members
            for each in (member.activity.input_mapper, member.mapper)
            if each
        ]
        others = [*(each for switch in group.switches for each in switch.conditions), *extra]
        self._find_paths([*own, *((None, each) for each in others)])
        self.arguments = list(dict.fromkeys([*self.by_path.values(), *self.in_place_of.values()]))
        names = (fitted(each) for each in short_names([each.naming for each in self.arguments]))
        wanted = [(name, each.owner) for name, each in zip(names, self.arguments, strict=True)]
        for argument, name in zip(self.arguments, distinct_names(wanted, taken), strict=True):
            argument.name = name

    def is_outside(self, reference: Reference, reads_a_reply: bool) -> bool:
        root, read = reference.path[0], self.group.flow.read_at(reference)
        is_local = reference.maybe_local and root not in PLATFORM_ROOTS
        is_folded = read is not None and not self.group.blocks.keys().isdisjoint(read.writers)
        return not ((root == "response" and reads_a_reply) or is_local or is_folded)

    def left_in(self, mapper: Mapper) -> list[Reference]:
        """Its references, but for those of the arguments that the process works out."""
        gone = {
            each
            for _, part in field_mappers(mapper)
            if part in self.in_place_of
            for each in walk_mapper(part)
        }
        return [each for each in references(mapper) if each.leaf not in gone]

    def _find_whole_arguments(self) -> None:
        alike: dict[str, Argument] = {}
        for member in self.group.members:
            is_first = member is self.group.elements[0]
            if not is_first and has_a_fragile_argument(
                member, self.group.elements[0], self.group.blocks.__contains__
            ):
                raise CannotRewrite(FRAGILE_ARGUMENT)
            for keys, part in _arguments_of(member):
                if self._is_passed_whole(member, part, is_first):
                    argument = Argument(
                        part,
                        tuple(keys[-2:]) or ("arguments",),
                        self._type_of(part),
                        owner=name_for((member.label,)) or "input",
                    )
                    self.in_place_of[part] = alike.setdefault(repr(to_draft(part)), argument)

    def _is_passed_whole(self, member: Member, part: Mapper, is_first: bool) -> bool:
        """The user still sees it when confirming; or it picks from an output, which is then not passed."""
        path = plain_path(part)
        if (path and path == member_prefix(path)) or not all(
            self.is_outside(each, False) for each in references(part)
        ):
            return False
        if not is_first and (
            nondeterministic_function(part)
            or can_fail_apart_from(part, _evaluated_first(self.group.elements[0]))
        ):
            return False
        reads = ((each, uses) for each, uses in uses_in(part).items() if self.group.flow.read_at(each))
        return member.activity.confirmed or any(
            uses != ALL or each.path != member_prefix(each.path) for each, uses in reads
        )

    def _find_paths(self, mappers: Sequence[tuple[Member | None, Mapper]]) -> None:
        group = self.group
        outside: dict[DataPath, list[Reference]] = defaultdict(list)
        for member, mapper in mappers:
            for reference in self.left_in(mapper):
                if self.is_outside(reference, member is not None and mapper is member.mapper):
                    # An index might fail, so it stays in the step that evaluates it.
                    outside[member_prefix(reference.path)].append(reference)
        sources = set(outermost(outside))
        uses: dict[DataPath, list[Use]] = defaultdict(list)
        for path, found in outside.items():
            source = next(path[:length] for length in range(len(path) + 1) if path[:length] in sources)
            for read in map(group.flow.read_at, found):
                own = uses_of(group.context, group.context.file, read) if read and len(source) > 1 else ()
                uses[source] += [Use(each.path[len(source) - 2 :], each.kind) for each in own] or ALL
        for source, used in uses.items():
            reference = outside[source][0]
            value = Shaper().shaped(
                expression(path_expr(source)), distinct(used), self._sampled(source, reference)
            )
            keys = source[1:] if source[0] in ("data", "meta_info") else source
            naming = tuple(each for each in keys if each not in (*WRAPPERS, "result", "results")) or keys
            self.by_path[source] = Argument(value, naming, *self._declared(source, reference))

    def _declared(self, source: DataPath, reference: Reference) -> tuple[str, bool]:
        """Its type, and whether it is required."""
        flow, first = self.group.flow, self.group.members[0].activity
        if source[0] == "data" and len(source) == 2 and (slot := flow.process.slots.get(str(source[1]))):
            is_collected = slot.name in self.group.required_slots or flow.is_collected_before(
                slot.name, first
            )
            return _slot_type(slot), is_collected and slot.fallback is None
        if source[:2] == ("meta_info", "user") and len(source) == 3 and source[2] in TEXT_ATTRIBUTES:
            return "string", False
        slot = flow.process.slots.get(str(source[1])) if source[2:] == ("value",) else None
        if slot and slot.has_options and not slot.element_type:
            return _ARGUMENT_TYPES.get((slot.data_type or "").lower(), "unknown"), False
        return _type_of(self._sampled(source, reference)), False

    def _type_of(self, part: Mapper) -> str:
        if path := plain_path(part):
            return _type_of(self._sampled(path, references(part)[0]))
        tree = part.tree if isinstance(part, Expression) else None
        if literal_text(part) is not None or (isinstance(tree, Call) and tree.function in _GIVE_TEXT):
            return "string"
        try:
            return "unknown" if references(part) else _type_of(run_mapper(part, Scope({})))
        except CannotDetermine:
            return "unknown"

    def _sampled(self, source: DataPath, reference: Reference) -> Value:
        read = self.group.flow.read_at(reference)
        writer = next(iter(read.writers)) if read and len(read.writers) == 1 else None
        output = (
            Member(self.group.context, self.group.flow, writer).output
            if isinstance(writer, Activity)
            else None
        )
        return next(iter(values_at(output.merged, source[2:])), None) if output else None


def has_a_fragile_argument(member: Member, first: Element, is_folded: Callable[[object], bool]) -> bool:
    """Whether the user confirms an argument that could be worked out before the fold, and that might fail."""
    for _, part in _arguments_of(member) if member.activity.confirmed else ():
        reads = filter(None, map(member.flow.read_at, references(part)))
        is_known = not any(is_folded(writer) for read in reads for writer in read.writers)
        if (
            is_known
            and not nondeterministic_function(part)
            and can_fail_apart_from(part, _evaluated_first(first))
        ):
            return True
    return False


def _evaluated_first(first: Element) -> list[Mapper]:
    """What fails here fails before any call, so the process may work it out as well."""
    return [part for _, part in _arguments_of(first)] if isinstance(first, Member) else []


def _arguments_of(member: Member) -> Iterator[tuple[DataPath, Mapper]]:
    mapper = member.activity.input_mapper
    for keys, part in field_mappers(mapper) if mapper else ():
        if part.node and not isinstance(part, Fields | Prose | Unparsed):
            yield keys, part


def _type_of(value: Value) -> str:
    is_list = isinstance(value, list)
    # One whole number in a sample does not rule out a fraction in the next reply.
    kinds = {type_name(each).replace("integer", "number") for each in (value if is_list else [value])}
    if len(kinds) != 1 or kinds & {"null", "list"}:
        return "unknown"
    return f"list[{kinds.pop()}]" if is_list else kinds.pop()


def _slot_type(slot: Slot) -> str:
    declared = slot.element_type or slot.data_type
    known = _ARGUMENT_TYPES.get((declared or "").lower())
    # A static resolver makes the value an object, and an argument cannot have a custom type.
    name = "object" if slot.has_options or (declared and not known) else known or "unknown"
    return f"list[{name}]" if slot.element_type else name
