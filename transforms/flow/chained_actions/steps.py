"""Turns a run of activities into steps, and finds the input arguments that they need."""

from dataclasses import dataclass

from refactorer.expr.mappers import Mapper, expression
from refactorer.expr.printer import print_path
from refactorer.expr.projection import distinct_names, name_for, outermost, unused, values_at
from refactorer.expr.references import PLATFORM_ROOTS, Reference, references
from refactorer.expr.rewriting import Redirect, narrow, redirect_edits, redirected
from refactorer.expr.tree import DataPath, is_identifier, member_prefix, path_expr
from refactorer.expr.values import type_name
from refactorer.flow.processes import ProcessFlow
from refactorer.model.process import ACTIVITY_ONLY_KEYS, Activity
from refactorer.model.slots import Slot
from refactorer.model.user import TEXT_ATTRIBUTES
from refactorer.source.edits import Edit, Insert, Moved, Remove, Set

from .members import Member

_ARGUMENT_TYPES = {
    name.lower(): name for name in ("string", "integer", "number", "boolean", "User", "Ticket")
}


@dataclass(frozen=True)
class Argument:
    name: str
    source: DataPath  # in the process
    data_type: str
    is_required: bool


class Steps:
    def __init__(self, flow: ProcessFlow, members: list[Member]) -> None:
        self.flow = flow
        self.members = members
        self.keys: dict[Member, str] = {}
        for member in members:
            key = member.activity.output_key or ""
            name = key if is_identifier(key) and key.strip("_") else name_for((key,)) or action_key(member)
            self.keys[member] = unused(name, self.keys.values())
        self._inside: dict[object, Member] = {member.activity: member for member in members}
        self.arguments = self._find_arguments()
        # Steps have no output mapper, so each activity's is restated over the step's raw reply.
        self.outputs: dict[Member, Mapper] = {}
        for member in members:
            mapper = member.mapper
            self.outputs[member] = (
                redirected(mapper, self._redirects(member, mapper)) if mapper else self._reply(member)
            )

    def moved(self, member: Member) -> Moved:
        """The activity's own text, edited into a step."""
        activity, entries = member.activity, member.activity.body.entries
        edits: list[Edit] = [Remove(entries[key]) for key in ACTIVITY_ONLY_KEYS if key in entries]
        edits += directive_removals(member)
        if activity.body.key and activity.body.name != "action":
            edits.append(Set(activity.body.key, "action"))
        if inputs := entries.get("input_mapper"):
            assert inputs.key is not None
            edits.append(Set(inputs.key, "input_args") if activity.input_mapper else Remove(inputs))
        if activity.input_mapper:
            edits += redirect_edits(activity.input_mapper, self._redirects(member, activity.input_mapper))
        if "output_key" not in entries:
            edits.append(Insert(activity.body.children[-1], self.keys[member], "output_key"))
        elif activity.output_key != self.keys[member]:
            edits.append(Set(entries["output_key"], self.keys[member]))
        return Moved(member.context.file.document, activity.node, tuple(edits))

    def _reply(self, member: Member) -> Mapper:
        return expression(path_expr(("data", self.keys[member])))

    def _writer(self, reference: Reference) -> Member | None:
        """The member whose output the reference reads."""
        read = self.flow.read_at(reference)
        return self._inside.get(next(iter(read.writers))) if read else None

    def _is_outside(self, member: Member, mapper: Mapper, reference: Reference) -> bool:
        root = reference.path[0]
        is_reply = root == "response" and mapper is member.mapper
        is_local = reference.maybe_local and root not in PLATFORM_ROOTS
        return not (is_reply or is_local or self._writer(reference))

    def _redirects(self, member: Member, mapper: Mapper) -> list[Redirect]:
        redirects = []
        for reference in references(mapper):
            path = reference.path
            if self._is_outside(member, mapper, reference):
                argument = next(each for each in self.arguments if path[: len(each.source)] == each.source)
                target: Mapper = expression(path_expr(("data", argument.name)))
                redirects.append(Redirect(reference, len(argument.source), target))
            elif writer := self._writer(reference):
                target, taken = narrow(self.outputs[writer], path[2:])
                redirects.append(Redirect(reference, 2 + taken, target))
            elif path[0] == "response":
                redirects.append(Redirect(reference, 1, self._reply(member)))
        return redirects

    def _find_arguments(self) -> list[Argument]:
        outside: dict[DataPath, Reference] = {}
        for member in self.members:
            for mapper in filter(None, (member.activity.input_mapper, member.mapper)):
                for reference in references(mapper):
                    if self._is_outside(member, mapper, reference):
                        # An index might fail, so it stays in the step that evaluates it.
                        outside.setdefault(member_prefix(reference.path), reference)
        sources = outermost(outside)
        wanted = [
            (name_for(path[1:] if path[0] in ("data", "meta_info") else path), "input") for path in sources
        ]
        names = distinct_names(wanted, self.keys.values())
        return [self._argument(name, path, outside[path]) for name, path in zip(names, sources, strict=True)]

    def _argument(self, name: str, source: DataPath, reference: Reference) -> Argument:
        is_whole = source[0] == "data" and len(source) == 2
        if is_whole and (slot := self.flow.process.slots.get(str(source[1]))):
            first = self.members[0].activity
            is_collected = slot.name in first.required_slots or self.flow.is_collected_before(
                slot.name, first
            )
            return Argument(name, source, _slot_type(slot), is_collected and slot.fallback is None)
        if source[:2] == ("meta_info", "user") and len(source) == 3 and source[2] in TEXT_ATTRIBUTES:
            return Argument(name, source, "string", False)
        return Argument(name, source, self._sampled_type(source, reference), False)

    def _sampled_type(self, source: DataPath, reference: Reference) -> str:
        read = self.flow.read_at(reference)
        writer = next(iter(read.writers)) if read and len(read.writers) == 1 else None
        output = (
            Member(self.members[0].context, self.flow, writer).output
            if isinstance(writer, Activity)
            else None
        )
        values = values_at(output.merged, source[2:]) if output else []
        is_list = bool(values) and isinstance(values[0], list)
        # One whole number in a sample does not rule out a fraction in the next reply.
        kinds = {
            type_name(value).replace("integer", "number") for value in (values[0] if is_list else values)
        }
        if len(kinds) != 1 or kinds & {"null", "list"}:
            return "unknown"
        return f"list[{kinds.pop()}]" if is_list else kinds.pop()

    def input_mapper(self) -> dict[str, str]:
        return {argument.name: print_path(argument.source) for argument in self.arguments}


def action_key(member: Member) -> str:
    return name_for((member.activity.action_name.removeprefix("mw."),)) or "reply"


def directive_removals(member: Member) -> list[Edit]:
    return [
        directive.removal for directive in member.directives if directive.kind in ("keep", "hide", "name")
    ]


def _slot_type(slot: Slot) -> str:
    declared = slot.element_type or slot.data_type
    known = _ARGUMENT_TYPES.get((declared or "").lower())
    # A static resolver makes the value an object, and an argument cannot have a custom type.
    name = "object" if slot.has_options or (declared and not known) else known or "unknown"
    return f"list[{name}]" if slot.element_type else name
