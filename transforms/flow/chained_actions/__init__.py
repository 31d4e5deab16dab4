"""`chained-actions`: actions that run back to back are folded into a compound action.

Every activity's output stays in the context window, and the model pays least attention to those in the middle. The
process is planned as a whole: its actions, and decisions that only choose between actions, are grouped so that the model reads as little as possible. Each group moves to `compound_actions/<name>.yaml`, gets the outside values that it
reads, and returns only what is needed. Every later expression that reads those outputs is rewritten. `# refactor: keep` or `hide` says what the
model needs of an output, and `# refactor: name` names the new action. A look-up made twice gets advice only.

## Example

```yaml
activities:
  - action_activity:
      action_name: get_user
      output_key: user
  - action_activity:
      action_name: list_desks
      input_mapper:
        site: data.user.site
      output_key: desks
```

becomes:

```yaml
activities:
  - action_activity:
      action_name: list_desks_for_user
      output_key: found
      wait_execution: true
```

and `compound_actions/list_desks_for_user.yaml`:

```yaml
# Compound action: list_desks_for_user
# Input arguments: none
steps:
  - action:
      action_name: get_user
      output_key: user
  - action:
      action_name: list_desks
      input_args:
        site: data.user.site
      output_key: desks
  - return:
      output_mapper:
        desks: data.desks
```

## Fix safety

A safe fold stops at each question and confirmation. With `asks-earlier`, a question moves ahead of look-ups that
it does not need. With `confirms-earlier`, one confirmation covers the whole fold. With `hides-fields`, an action in the middle that changes something returns only its id; that risk is also named if an output is hidden before an `always_infer` slot. A fold
is `unread-text` if the plugin's description promises something that matches no field, or if an instruction would be next to other outputs. An output that may hold the answer stays whole, and a mapper that might fail still
stops the calls after it. No risk is taken to save fewer than 20 tokens.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule, Severity
from refactorer.expr.rewriting import CannotRewrite
from refactorer.model.compound import walk_steps
from refactorer.model.process import Activity, Process
from refactorer.workspace.risks import ALL_RISKS, Risk

from .fold import Fold
from .grouping import Grouping, Moves, Planner, planner_for
from .groups import Group, Switch, block_of, walk_elements
from .members import Member
from .obstacles import RULE_NAME
from .outline import outline
from .shown import could_show_less


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        if sum(1 for _ in process.activities()) > 1:
            yield from _check_process(context, process)


def _check_process(context: Context, process: Process) -> Iterator[Finding]:
    flow = context.flow(process)
    planner, used_keys = planner_for(context, process), flow.known_keys | flow.keys_read
    modest = planner.plan(Moves.under(context.allowed))
    is_held_back = planner.could_move_more and Moves.under(context.allowed) != Moves.under(ALL_RISKS)
    bold = planner.plan(Moves.under(ALL_RISKS)) if is_held_back else modest
    folded = {member for fold in modest.folds for member in fold.group.members}
    # A bolder fold is offered once the safe ones inside it are made.
    offers = [fold for fold in bold.folds if folded.isdisjoint(fold.group.members)]
    for fold in (*modest.folds, *offers):
        yield _finding(fold, used_keys)
    if any(fold not in modest.folds for fold in bold.folds):
        context.allows(Risk.asks_earlier, Risk.confirms_earlier)
    for group, reason in modest.refused:
        yield Finding(block_of(group.elements[0]).node, f"{_message(group)} Not folded: {reason}.")
    yield from _what_stays_chained(planner, bold)


def _finding(fold: Fold, used_keys: set[str]) -> Finding:
    group = fold.group
    node, message = block_of(group.elements[0]).node, _message(group)
    if any(could_show_less(member, member in group.last) for member in group.members):
        group.context.allows(Risk.hides_fields)
    # A question, a confirmation or a decision between two actions is meant, so folding past it is only advice.
    pairs = ((each.activity, group.flow.following.get(each.activity)) for each in group.members)
    chained = any(
        isinstance(after, Activity)
        and after in group.blocks
        and not (one.confirmed or after.confirmed or group.flow.new_slots[after])
        for one, after in pairs
    )
    severity: Severity = "warning" if chained else "info"
    try:
        return Finding(node, message, severity, fold.fix(used_keys))
    except CannotRewrite as reason:
        return Finding(node, f"{message} Not folded: {reason}.", severity)


def _message(group: Group) -> str:
    names = [name for member in group.members for name in _actions_today(member)]
    between = [
        *["a question"] * bool(group.moved_questions),
        *["a decision"] * bool(group.switches),
    ]
    how = f"with only {' and '.join(between)} between them" if between else "back to back"
    return f"{len(names)} actions run {how}, from `{names[0]}` to `{names[-1]}`, and each one's output stays in the context window."


def _actions_today(member: Member) -> Iterator[str]:
    """A compound action that this run makes is not in the builder's files yet, so its steps are named."""
    catalog, pending = member.context.catalog, [member.activity.action_name]
    while pending:
        callee = catalog.compound_action(name := pending.pop(), member.context.file.path)
        if callee and catalog.snapshot.read(callee.document.path) is None:
            pending += reversed([step.action_name for step in walk_steps(callee.steps) if step.action_name])
        else:
            yield name


def _what_stays_chained(planner: Planner, grouping: Grouping) -> Iterator[Finding]:
    flow = planner.flow
    chained = {activity for chain in flow.chains() for activity in chain}
    elements = {block_of(each): each for each in walk_elements(planner.elements)}
    before = {after: block for block, after in flow.following.items()}
    for element, split in grouping.splits.items():
        previous = elements.get(before.get(block_of(element), block_of(element)))
        subject = previous if split.is_about_the_previous else element
        if split.severity is None:
            continue
        if (
            isinstance(subject, Member)
            and subject.activity in chained
            and not (split.is_about_the_previous and flow.new_slots[block_of(element)])
        ):
            yield Finding(
                subject.activity.node,
                f"`{next(_actions_today(subject))}` stays chained: {split.reason}.",
                split.severity,
            )
        elif (
            isinstance(subject, Switch)
            and isinstance(previous, Member)
            and not flow.new_slots[subject.decision]
        ):
            yield Finding(
                subject.decision.node,
                f"This decision is not folded with the actions around it: {split.reason}.",
                "info",
            )


RULE = Rule(RULE_NAME, check, outline=outline)
