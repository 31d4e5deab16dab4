"""What keeps a block out of every fold."""

from collections.abc import Iterator
from dataclasses import dataclass

from refactorer.engine.rules import Context, Severity
from refactorer.expr.mappers import (
    CITATION_KEYS,
    Mapper,
    Operator,
    Prose,
    Unparsed,
    is_only_instructions,
    walk_mapper,
)
from refactorer.expr.projection import before_each, print_field_path
from refactorer.expr.references import PLATFORM_ROOTS, Reference, references
from refactorer.expr.rewriting import CannotRewrite, narrow
from refactorer.fields.keeps import keep_problem
from refactorer.fields.sources import left_out
from refactorer.flow.processes import ProcessFlow
from refactorer.outputs.readers import reads_from_apart
from refactorer.source.nodes import Node
from refactorer.verify.cases import are_exclusive
from refactorer.verify.failures import open_frame
from refactorer.verify.symbolic import value_of

from .groups import Element, Switch, block_of, walk_elements
from .members import Member

RULE_NAME = "chained-actions"


@dataclass(frozen=True)
class Split:
    """Why a block is not folded with the one before it."""

    reason: str
    severity: Severity | None = None  # with one, it is a finding too
    is_about_the_previous: bool = False


def obstacle_to(element: Element, context: Context, flow: ProcessFlow) -> Split | None:
    """Why it can be no step of any compound action."""
    if context.file.directives.ignores(RULE_NAME, block_of(element).node):
        return Split("a comment says to leave it")
    if isinstance(element, Switch):
        return _obstacle_to_a_switch(element, context, flow)
    if not isinstance(element, Member):
        return Split("only a process can show a message or exit")
    if not element.activity.waits:
        return Split(
            "it does not wait, and a step cannot do that. Collect a slot beside it if you can", "info"
        )
    if element.activity.open_question:
        return Split("it is not known whether the user confirms it. Answer that first", "info")
    try:
        checks = (_own_obstacles, _reader_obstacles, _return_obstacles)
        return next((Split(reason, "warning") for check in checks for reason in check(element)), None)
    except CannotRewrite as reason:
        return Split(str(reason), "warning")


def _obstacle_to_a_switch(switch: Switch, context: Context, flow: ProcessFlow) -> Split | None:
    inner = [each for branch in switch.branches for each in walk_elements(branch)]
    if not switch.members or not all(isinstance(each, Member | Switch) for each in inner):
        return Split("a branch of this decision shows a message or exits")
    if any(flow.new_slots[block_of(each)] for each in inner):
        return Split("a branch of this decision asks a question")
    if switch.decision.unknown_keys:
        return Split(f"a `switch` has no place for its key `{switch.decision.unknown_keys[0].node.name}`")
    frame = open_frame()
    if not are_exclusive([value_of(each, frame) for each in switch.conditions]):
        reason = (
            "two of its cases may hold at once. A `switch` takes the first, and a decision's order is unknown"
        )
        return Split(f"{reason}. Write conditions that exclude each other", "info")
    reasons = (
        reason for each in switch.conditions for reason in _mapper_obstacles(context, flow, each, None)
    )
    return next((Split(reason) for reason in reasons), None)


def _line(context: Context, node: Node | None) -> str:
    return f"line {context.line_of(node)}" if node else "another place"


def _own_obstacles(member: Member) -> Iterator[str]:
    activity = member.activity
    for key in activity.unknown_keys:
        cure = (
            f"Correct it to `{key.meant}`"
            if key.meant
            else "Correct its name or its indentation; if it is only a note, make it a comment"
        )
        yield f"a step has no place for its key `{key.node.name}`. {cure}"
    if member.mapper and is_only_instructions(member.mapper):
        yield "its output mapper is only an instruction, so it is not known what the model gets. Map the fields that it needs"
    for directive in member.directives:
        if directive.problem:
            yield f"its `{directive.kind}` directive cannot be followed. Correct that first"
    for mapper in filter(None, (activity.input_mapper, activity.output_mapper)):
        own_key = activity.output_key if mapper is activity.output_mapper else None
        yield from _mapper_obstacles(member.context, member.flow, mapper, own_key)


def _mapper_obstacles(
    context: Context, flow: ProcessFlow, mapper: Mapper, own_key: str | None
) -> Iterator[str]:
    """`own_key` is the one that an output mapper writes."""
    for part in walk_mapper(mapper):
        if isinstance(part, Unparsed) and part.text.strip():
            what = (
                "does not parse. Correct that first"
                if part.problem
                else "is undocumented syntax. Fold it by hand"
            )
            yield f"{_line(context, part.node)} {what}"
        elif isinstance(part, Prose) and ("{{" in part.text or "data." in part.text.rstrip(". \n")):
            yield f"the prose on {_line(context, part.node)} names data that a step cannot see. Use `RENDER():`"
        elif isinstance(part, Operator) and part.lacks_brackets:
            yield f"{_line(context, part.node)} has `RENDER:`, which may not be an operator. Write `RENDER():`"
    for reference in references(mapper):
        yield from _reference_obstacles(context, flow, reference, own_key)


def _reference_obstacles(
    context: Context, flow: ProcessFlow, reference: Reference, own_key: str | None
) -> Iterator[str]:
    root, key = (*reference.path, None)[:2]
    place = _line(context, reference.leaf.node)
    if root not in PLATFORM_ROOTS and not reference.maybe_local:
        yield f"`{root}` on {place} is looked up, and nothing has that name. Give it DSL quotes if it is text, or write `data.` before it"
    elif root == "data" and not isinstance(key, str):
        yield f"{place} reads `data` whole, which a compound action cannot be given. Name the fields"
    elif root == "data" and key == own_key and not flow.read_at(reference):
        yield f"its output mapper reads its own key on {place}. Write `response` for the reply"
    elif reference.maybe_local and (
        key not in flow.known_keys
        if root == "data"
        else root not in PLATFORM_ROOTS and root in flow.known_keys
    ):
        yield f"`{root}` on {place} may or may not belong to the loop around it. Pass it in through `args`"
    elif root == "data" and (slot := flow.process.slots.get(str(key))) and slot.holds_files:
        yield f"it reads the file slot `{key}`, and passing a file to a compound action is undocumented"


def _reader_obstacles(member: Member) -> Iterator[str]:
    key = member.activity.output_key
    if key in member.flow.slot_names:
        yield f"its output key `{key}` is also a slot's name. Rename one of them"
    for blind in member.flow.blind_readers(member.activity):
        yield f"{_line(member.context, blind.node)} {blind.what}. Change that first"
    for apart in reads_from_apart(member.context.companions(member.flow.process), member.activity):
        yield f"{apart.place} reads its output from a slot in another file. Put the slots and the activities together"
    for read in member.readers:
        place = _line(member.context, read.reference.leaf.node)
        if member.is_spread and not read.path:
            yield f"{place} reads all of `{key}`, whose citations or instructions cannot be nested. Name the fields"
        elif member.mapper:
            narrow(member.mapper, read.path)


def _return_obstacles(member: Member) -> Iterator[str]:
    if any("." in key or "[" in key for key in member.top_keys):
        yield "its output has a key with a dot, which the platform may read as a path. Rename the key"
    if (
        member.keep
        and member.output
        and not member.mapper
        and (problem := keep_problem(member.output.merged, member.keep))
    ):
        yield problem
    if cited := not (member.is_spread or member.keep or member.is_hidden) and sorted(
        member.top_keys.keys() & CITATION_KEYS
    ):
        yield f"its raw reply has the citations `{cited[0]}`, which a `return` would have to give twice. Say what to keep with `# refactor: keep`"
    for path in member.keep:
        if member.shapes and all(left_out(shape, path) for shape in member.shapes):
            what = "output mapper" if member.mapper else "compound action's `return`"
            yield f"`keep` names `{print_field_path(path)}`, which its {what} does not give. Correct that"
        elif member.mapper:
            narrow(member.mapper, before_each(path))


def shared_key(member: Member) -> Split | None:
    """Its readers may get another activity's output, which only a fold that holds both can serve."""
    for read in (read for read in member.readers if len(read.writers) > 1):
        place, key = _line(member.context, read.reference.leaf.node), member.activity.output_key
        return Split(
            f"{place} may get `{key}` from it or from another activity. Give them different output keys",
            "warning",
        )
    return None
