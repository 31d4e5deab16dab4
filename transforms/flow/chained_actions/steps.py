"""Turns a group's activities into steps, and its decisions into switches."""

from collections.abc import Iterator, Mapping, Sequence

from refactorer.expr.mappers import Mapper, expression
from refactorer.expr.printer import print_path
from refactorer.expr.projection import name_for, unused
from refactorer.expr.references import Reference
from refactorer.expr.rewriting import CannotRewrite, Redirect, narrow, redirect_edits, redirected
from refactorer.expr.tree import is_identifier, path_expr
from refactorer.fields.sources import field_mappers
from refactorer.model.process import ACTIVITY_ONLY_KEYS, Case
from refactorer.source import nodes
from refactorer.source.edits import Draft, Edit, Insert, Moved, Remove, Set

from .groups import Element, Group, Switch, block_of
from .inputs import Inputs
from .members import Member
from .naming import fitted


class Steps:
    def __init__(self, group: Group, extra: Sequence[Mapper] = ()) -> None:
        """`extra` are later expressions that the `return` works out. Raises `CannotRewrite`."""
        self.group = group
        self.keys: dict[Member, str] = {}
        self._name_steps()
        self.inputs = Inputs(group, extra, set(self.keys.values()))
        # Steps have no output mapper, so each activity's is restated over the step's raw reply.
        self.outputs: dict[Member, Mapper] = {}
        for member in group.members:
            self.outputs[member] = (
                self.restated(member.mapper, member) if member.mapper else self._reply(member)
            )

    def restated(self, mapper: Mapper, owner: Member | None = None) -> Mapper:
        """As it reads inside the compound action. `owner` is the member whose output mapper it is."""
        return redirected(mapper, self._redirects(mapper, owner))

    def moved(
        self, element: Element, returns: Mapping[Case | None, Draft], removals: Sequence[Edit]
    ) -> Moved:
        """The block's own text, edited into a step."""
        edits = (*self._edits(element, returns), *removals)
        return Moved(self.group.context.file.document, block_of(element).node, edits)

    def writers_of(self, reference: Reference) -> list[Member]:
        """The members whose output the reference may read. Raises `CannotRewrite` if it may read another's too."""
        read = self.group.flow.read_at(reference)
        found = [self.group.blocks.get(writer) for writer in (read.writers if read else ())]
        members = [each for each in found if isinstance(each, Member)]
        if read and members and len(members) < len(found):
            raise CannotRewrite(
                f"`{read.key}` may come from an activity outside it. Give them different output keys"
            )
        return sorted(members, key=lambda each: each.activity.node.start)

    def _name_steps(self) -> None:
        """Those of which a reader may get either keep one key."""
        used: set[str] = set()
        for member in self.group.members:
            if member not in self.keys:
                key = member.activity.output_key or ""
                name = (
                    key if is_identifier(key) and key.strip("_") else name_for((key,)) or action_key(member)
                )
                names = (
                    name,
                    action_key(member),
                    fitted(f"{action_key(member)}_{name}"),
                    fitted(f"other_{name}"),
                )
                self.keys[member] = next((each for each in names if each not in used), None) or unused(
                    name, used
                )
                used.add(self.keys[member])
            for read in (read for read in member.readers if len(read.writers) > 1):
                for other in self.writers_of(read.reference):
                    if self.keys.setdefault(other, self.keys[member]) != self.keys[member]:
                        raise CannotRewrite(
                            f"`{read.key}` is written in too many places. Use different output keys"
                        )

    def _edits(self, element: Element, returns: Mapping[Case | None, Draft]) -> Iterator[Edit]:
        if isinstance(element, Switch):
            yield from self._switch_edits(element, returns)
            return
        assert isinstance(element, Member)
        activity, entries = element.activity, element.activity.body.entries
        yield from (Remove(entries[key]) for key in ACTIVITY_ONLY_KEYS if key in entries)
        if activity.body.key and activity.body.name != "action":
            yield Set(activity.body.key, "action")
        if inputs := entries.get("input_mapper"):
            assert inputs.key is not None
            yield Set(inputs.key, "input_args") if activity.input_mapper else Remove(inputs)
        if mapper := activity.input_mapper:
            yield from redirect_edits(mapper, self._redirects(mapper))
            for _, part in field_mappers(mapper):
                if part.node and (argument := self.inputs.in_place_of.get(part)):
                    yield Set(part.node, print_path(("data", argument.name)))
        if "output_key" not in entries:
            yield Insert(activity.body.children[-1], self.keys[element], "output_key")
        elif activity.output_key != self.keys[element]:
            yield Set(entries["output_key"], self.keys[element])

    def _switch_edits(self, switch: Switch, returns: Mapping[Case | None, Draft]) -> Iterator[Edit]:
        body = switch.decision.body
        assert body.key is not None
        yield Set(body.key, "switch")
        yield from (Remove(each) for each in body.children if each.name == "required_slots")
        for case, branch in zip(switch.decision.cases, switch.branches, strict=True):
            if case.condition:
                yield from redirect_edits(case.condition, self._redirects(case.condition))
            yield from (edit for element in branch for edit in self._edits(element, returns))
            yield from _branch_edits(case, body, [returns[case]] if case in returns else [])

    def _reply(self, member: Member) -> Mapper:
        return expression(path_expr(("data", self.keys[member])))

    def _redirects(self, mapper: Mapper, owner: Member | None = None) -> list[Redirect]:
        redirects = []
        for reference in self.inputs.left_in(mapper):
            path = reference.path
            if self.inputs.is_outside(reference, owner is not None):
                steps = next(
                    length for length in range(len(path) + 1) if path[:length] in self.inputs.by_path
                )
                target: Mapper = expression(path_expr(("data", self.inputs.by_path[path[:steps]].name)))
                redirects.append(Redirect(reference, steps, target))
            elif writers := self.writers_of(reference):
                if len(writers) > 1 and any(each.mapper for each in writers):
                    raise CannotRewrite(f"`{path[1]}` may come from either of two output mappers")
                target, taken = narrow(self.outputs[writers[0]], path[2:])
                redirects.append(Redirect(reference, 2 + taken, target))
            elif path[0] == "response" and owner:
                redirects.append(Redirect(reference, 1, self._reply(owner)))
        return redirects


def _branch_edits(case: Case, decision: nodes.Mapping, ending: list[Draft]) -> Iterator[Edit]:
    listed = case.node.entries.get("activities") if case.node else None
    if listed and listed.key and case.blocks:
        yield Set(listed.key, "steps")
        yield from (Insert(case.blocks[-1].node, each) for each in ending)
    elif case.node and case.node.children:
        yield from (Remove(each) for each in [listed] if each)
        yield Insert(case.node.children[-1], ending, "steps")
    elif ending:
        yield from (Remove(each) for each in decision.children if each.name == "default")
        yield Insert(decision.children[-1], {"steps": ending}, "default")


def action_key(member: Member) -> str:
    return fitted(name_for((member.activity.action_name.removeprefix("mw."),))) or "reply"
