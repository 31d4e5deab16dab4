"""Splits a chain into the runs that can be folded, and says why the rest stays chained."""

from collections.abc import Iterator

from refactorer.engine.rules import Finding, Severity
from refactorer.expr.determinism import nondeterministic_function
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
from refactorer.fields.sources import left_out
from refactorer.fields.suggestions import keep_problem
from refactorer.outputs.readers import reads_from_apart
from refactorer.source.nodes import Node
from refactorer.verify.failures import can_fail_apart_from
from refactorer.workspace.risks import Risk

from .members import Member

RULE_NAME = "chained-actions"


def split_chain(chain: list[Member]) -> tuple[list[list[Member]], list[Finding]]:
    runs: list[list[Member]] = [[]]
    findings: list[Finding] = []
    for member in chain:
        if member.context.file.directives.ignores(RULE_NAME, member.activity.node):
            runs.append([])
        elif not member.activity.waits:
            reason = "it does not wait, and a step cannot do that. Collect a slot beside it if you can"
            findings.append(_stays(member, reason, "info"))
            runs.append([])
        elif member.activity.open_question:
            findings.append(
                _stays(member, "it is not known whether the user confirms it. Answer that first", "info")
            )
            runs.append([])
        elif obstacle := _obstacle(member):
            findings.append(_stays(member, obstacle))
            runs.append([])
        else:
            if runs[-1] and (finding := _break_before(member, runs[-1])):
                findings.append(finding)
                runs.append([])
            runs[-1].append(member)
    return [segment for run in runs if (segment := _foldable_part(run))], findings


def _foldable_part(run: list[Member]) -> list[Member]:
    """A confirmed first activity is only offered once what follows it is folded, unless that is wanted."""
    if len(run) > 2 and run[0].activity.confirmed and not run[0].context.allows(Risk.confirms_earlier):
        return run[1:]
    return run if len(run) > 1 else []


def _stays(member: Member, reason: str, severity: Severity = "warning") -> Finding:
    return Finding(
        member.activity.node, f"`{member.activity.action_name}` stays chained: {reason}.", severity
    )


def _break_before(member: Member, run: list[Member]) -> Finding | None:
    previous = run[-1]
    if member.activity.confirmed:
        reason = "the user confirms it, and a step cannot ask. Have it require a new slot if you can"
        return _stays(member, reason, "info")
    if previous.mapper and (function := nondeterministic_function(previous.mapper)):
        reason = f"its output mapper calls `${function}()`, which might give another value if it ran later"
        return _stays(previous, f"{reason}. Move the call to where its value is used")
    if previous.mapper and can_fail_apart_from(previous.mapper, _evaluated_by(member, previous)):
        reason = f"its output mapper might fail, which stops the plugin before `{member.activity.action_name}`; in a fold it would not"
        return _stays(
            previous,
            f"{reason}. Move what might fail, such as an index or a function, to where its value is used",
        )
    for other in run:
        if shared := member.top_keys.keys() & other.top_keys.keys():
            reason = f"it and `{other.activity.action_name}` both give the model `{min(shared)}`"
            return _stays(member, f"{reason}, and one `return` has room for one. Merge or rename them")
    return None


def _evaluated_by(member: Member, previous: Member) -> Iterator[Mapper]:
    """The parts of the output mapper before it that its own inputs are sure to evaluate."""
    for read in previous.readers:
        if previous.mapper and read.mapper is member.activity.input_mapper and not read.reference.guarded:
            yield narrow(previous.mapper, read.path)[0]


def _obstacle(member: Member) -> str | None:
    try:
        checks = (_own_obstacles, _reader_obstacles, _return_obstacles)
        return next((reason for check in checks for reason in check(member)), None)
    except CannotRewrite as reason:
        return str(reason)


def _line(member: Member, node: Node | None) -> str:
    return f"line {member.context.line_of(node)}" if node else "another place"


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
        for part in walk_mapper(mapper):
            if isinstance(part, Unparsed) and part.text.strip():
                what = (
                    "does not parse. Correct that first"
                    if part.problem
                    else "is undocumented syntax. Fold it by hand"
                )
                yield f"{_line(member, part.node)} {what}"
            elif isinstance(part, Prose) and ("{{" in part.text or "data." in part.text.rstrip(". \n")):
                yield f"the prose on {_line(member, part.node)} names data that a step cannot see. Use `RENDER():`"
            elif isinstance(part, Operator) and part.lacks_brackets:
                yield f"{_line(member, part.node)} has `RENDER:`, which may not be an operator. Write `RENDER():`"
        for reference in references(mapper):
            yield from _reference_obstacles(member, reference, mapper is activity.output_mapper)


def _reference_obstacles(member: Member, reference: Reference, in_output_mapper: bool) -> Iterator[str]:
    root, key = (*reference.path, None)[:2]
    place, flow = _line(member, reference.leaf.node), member.flow
    if root not in PLATFORM_ROOTS and not reference.maybe_local:
        yield f"`{root}` on {place} is looked up, and nothing has that name. Give it DSL quotes if it is text, or write `data.` before it"
    elif root == "data" and not isinstance(key, str):
        yield f"{place} reads `data` whole, which a compound action cannot be given. Name the fields"
    elif (
        root == "data"
        and in_output_mapper
        and key == member.activity.output_key
        and not flow.read_at(reference)
    ):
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
        yield f"{_line(member, blind.node)} {blind.what}. Change that first"
    for apart in reads_from_apart(member.context.companions(member.flow.process), member.activity):
        yield f"{apart.place} reads its output from a slot that is kept apart. Put the slots and the activities together"
    for read in member.readers:
        place = _line(member, read.reference.leaf.node)
        if len(read.writers) > 1:
            yield f"{place} may get `{key}` from it or from another activity. Give them different output keys"
        elif member.is_spread and not read.path:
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
