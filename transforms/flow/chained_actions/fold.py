"""Builds the fix: a new compound action, one activity in place of the run, and every reader rewired."""

from collections import defaultdict
from collections.abc import Iterator

from refactorer.engine.names import Allotment
from refactorer.engine.rules import Context, Fix
from refactorer.english.words import listed, words
from refactorer.expr.mappers import Mapper, expression, to_draft
from refactorer.expr.projection import name_for, unused
from refactorer.expr.rewriting import CannotRewrite, Redirect, redirect_edits
from refactorer.expr.tree import path_expr
from refactorer.flow.processes import ProcessFlow
from refactorer.source.edits import Bare, Draft, Edit, Inline, Insert, Remove
from refactorer.source.rewrite import NewFile
from refactorer.verify.differences import Aspect, Intent, intent

from .members import Member
from .notes import notes_on
from .pricing import crowded_out, price
from .returns import COUNT, Return
from .steps import Argument, Steps, action_key, directive_removals

_LONGEST_STEM = 60


def fold(context: Context, flow: ProcessFlow, members: list[Member], used_keys: set[str]) -> Fix:
    """Raises `CannotRewrite`. Adds the new activity's output key to `used_keys`."""
    steps = Steps(flow, members)
    result = Return(steps, context.options.unsafe)
    ending = {"return": {"output_mapper": to_draft(result.mapper())}}
    content: Draft = {"steps": [*map(steps.moved, members), ending]}
    declarations = _declarations(steps.arguments)
    target = _allot(context, flow, members, content, declarations)
    key = unused(target.name, used_keys)
    used_keys.add(key)

    # Where the compound action exists already, the comments have nowhere to move to, and stay.
    edits: list[Edit] = [Remove(member.activity.node, moved=not target.exists) for member in members]
    edits += [removal for member in members for removal in directive_removals(member)]
    edits.append(Insert(members[-1].activity.node, _activity(steps, target.name, key)))
    edits += _reader_edits(result, key)
    saving = price(result)
    header = [f"Compound action: {target.name}", *declarations]
    return Fix(
        title=f"Fold {len(members)} actions into the {'existing ' * target.exists}compound action `{target.name}`",
        edits=edits,
        saving=saving,
        new_files=[] if target.exists else [NewFile(target.path, content, header)],
        calls=[target.path],
        unsafe_because="; ".join([*_risks(result), *crowded_out(result, saving)]),
        notes=list(notes_on(result)),
        intends=_intent(result),
    )


def _intent(result: Return) -> Intent:
    trimmed = (member.activity.action_name for member in result.members if member not in result.whole)
    intended = frozenset((Aspect.hidden, action) for action in trimmed)
    if result.members[0].activity.confirmed:
        intended |= intent(Aspect.confirmation)
    if any(isinstance(step, int) for member in result.members for path in member.keep for step in path):
        intended |= intent(Aspect.risk)
    return intended


def _declarations(arguments: list[Argument]) -> list[str]:
    if not arguments:
        return ["Input arguments: none"]
    lines = (f"  {a.name}: {a.data_type}, {'required' if a.is_required else 'optional'}" for a in arguments)
    return ["Input arguments, to enter in the editor's form:", *lines]


def _allot(
    context: Context, flow: ProcessFlow, members: list[Member], content: Draft, declarations: list[str]
) -> Allotment:
    chosen = next(
        (each.argument for member in members for each in member.directives if each.kind == "name"), None
    )
    subject = name_for((flow.process.name or "",)) or name_for((context.file.path.stem,))
    verb = words(action_key(members[-1]))[:1]
    preferred = chosen or name_for((subject[:_LONGEST_STEM].lower(), *verb)) or "compound_action"
    target = context.names.allot(context.file.path, preferred, content, declarations, is_fixed=bool(chosen))
    if target is None:
        raise CannotRewrite(f"the name `{chosen}` is in use in this workspace. Choose another")
    return target


def _activity(steps: Steps, action_name: str, key: str) -> Draft:
    first = steps.members[0].activity
    body: dict[str, Draft] = {"action_name": action_name}
    if slots := dict.fromkeys(slot for member in steps.members for slot in member.activity.required_slots):
        body["required_slots"] = Inline(tuple(slots))
    if steps.arguments:
        body["input_mapper"] = steps.input_mapper()
    body["output_key"] = key
    if first.confirmed:
        body["confirmation_policy"] = Bare("true")
    body["wait_execution"] = Bare("true")
    return {first.body.name: body}


def _reader_edits(result: Return, key: str) -> list[Edit]:
    redirects: dict[Mapper, list[Redirect]] = defaultdict(list)
    for member, reads in result.later_reads.items():
        for read in reads:
            source = result.field_for(member, read)
            target = expression(path_expr(("data", key, source.name)))
            is_count = source.path[-1:] == (COUNT,)
            redirects[read.mapper].append(Redirect(read.reference, 2 + len(source.path), target, is_count))
    return [edit for mapper, each in redirects.items() for edit in redirect_edits(mapper, each)]


def _risks(result: Return) -> Iterator[str]:
    members, flow = result.members, result.steps.flow
    if members[0].activity.confirmed:
        yield f"the confirmation of `{members[0].activity.action_name}` would cover every step, and may list other inputs"
    if members[0].context.options.unsafe:
        safe = Return(result.steps, unsafe=False)
        if trimmed := [
            f"`{member.label}`" for member in members if _paths(safe, member) != _paths(result, member)
        ]:
            yield f"the model gets only what later expressions read of {listed(trimmed)}, and may need more to answer"
    if len(result.whole) < len(members) and any(slot.always_infers for slot in flow.process.slots.values()):
        later = flow.slots_collected_after(members[-1].activity)
        if inferred := [f"`{slot.name}`" for slot in later if slot.always_infers]:
            yield f"the model must infer {listed(inferred)} without asking, perhaps from an output that is now hidden"


def _paths(result: Return, member: Member) -> list[object]:
    return [(each.path, each.element_paths) for each in result.fields if each.member is member]
