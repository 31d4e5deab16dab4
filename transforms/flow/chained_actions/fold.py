"""Builds the fix: a new compound action, one activity in place of the run, and every reader rewired."""

from collections import defaultdict
from collections.abc import Iterator

from refactorer.engine.names import Allotment
from refactorer.engine.rules import Context, Fix
from refactorer.english.words import listed, words
from refactorer.expr.mappers import CITATION_KEYS, Mapper, expression, to_draft
from refactorer.expr.projection import EACH, name_for, unused
from refactorer.expr.rewriting import CannotRewrite, Redirect, redirect_edits
from refactorer.expr.tree import path_expr
from refactorer.flow.processes import ProcessFlow
from refactorer.source.edits import Bare, Draft, Edit, Inline, Insert, Remove
from refactorer.source.rewrite import NewFile
from refactorer.verify.claims import Claim, ExtendedConfirmation, Projection
from refactorer.workspace.risks import Reason, Risk

from .descriptions import unplaced_promises
from .instructions import widened_instructions
from .members import Member
from .notes import notes_on
from .pricing import crowded_out, price
from .returns import COUNT, Return
from .steps import Argument, Steps, action_key, directive_removals

_LONGEST_STEM = 60


def fold(context: Context, flow: ProcessFlow, members: list[Member], used_keys: set[str]) -> Fix:
    """Raises `CannotRewrite`. Adds the new activity's output key to `used_keys`."""
    steps = Steps(flow, members)
    result = Return(steps)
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
        risks=[*_risks(result), *crowded_out(result, saving), *context.companions(flow.process).doubts],
        notes=list(notes_on(result)),
        claims=list(_claims(result)),
    )


def _claims(result: Return) -> Iterator[Claim]:
    first = result.members[0].activity
    if first.confirmed:
        yield ExtendedConfirmation(
            first.node, tuple(member.activity.action_name for member in result.members)
        )
    for member in result.members:
        # A compound action's citations and instructions are returned key by key.
        if member in result.whole and (member.mapper or not member.is_spread):
            yield Projection(member.activity.node)
            continue
        own = (each for each in result.fields if each.member is member and each.path[-1:] != (COUNT,))
        returned = [
            path
            for each in own
            for path in [(*each.path, EACH, *rest) for rest in each.element_paths] or [each.path]
        ]
        selects, keeps, needs = (
            [("output", *path) for path in paths]
            for paths in (result.identities.get(member, ()), member.keep, returned)
        )
        counts = [
            ("output", *each.path[:-1])
            for each in result.fields
            if each.member is member and each.path[-1:] == (COUNT,)
        ]
        yield Projection(member.activity.node, [()], selects, keeps, needs, counts)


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


def _risks(result: Return) -> Iterator[Reason]:
    members = result.members
    if members[0].activity.confirmed:
        text = f"the confirmation of `{members[0].activity.action_name}` would cover every step, and may list other inputs"
        yield Reason(Risk.confirms_earlier, text)
    if names := [f"`{member.label}`" for member in result.cut_to_id]:
        yield Reason(
            Risk.hides_fields, f"the model gets only the id of {listed(names)}, and may need more to answer"
        )
    yield from widened_instructions(result)
    hidden = [each for each in members if not (each in result.whole or each.keep or each.is_hidden)]
    yield from unplaced_promises(members[-1], hidden)
    if len(result.whole) < len(members):
        yield from members[-1].surroundings.risks_of_hiding()
    for member in (each for each in members if each.reply is None and not each.shapes):
        for key in sorted(
            {path[0] for path in member.keep}.intersection(CITATION_KEYS) - member.top_keys.keys()
        ):
            yield Reason(
                Risk.unproven,
                f"with no sample, it is not known whether `{key}` holds citations, which would be lost",
            )
