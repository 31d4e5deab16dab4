"""A process in a few lines: what the user is asked, what runs, and what the model sees."""

from collections.abc import Iterator, Mapping, Sequence

from refactorer.engine.rules import Context
from refactorer.english.words import listed
from refactorer.model.compound import walk_steps
from refactorer.model.process import Block, Content, Exit, Process
from refactorer.report.wording import allow_flag, amount
from refactorer.window.scales import Scales
from refactorer.workspace.risks import ALL_RISKS, in_order

from .grouping import Moves, Planner, planner_for
from .groups import Element, Switch, block_of, elements_of
from .members import Member

_LONGEST_CONDITION = 70


def outline(context: Context, process: Process, has_reasons: bool) -> list[str]:
    flow = context.flow(process)
    if not has_reasons:
        return list(_lines(context, process, elements_of(context, flow, process.blocks), {}))
    planner = planner_for(context, process)
    return list(_lines(context, process, planner.elements, _reasons(planner)))


def _reasons(planner: Planner) -> dict[Element, str]:
    """For each block that follows an action and is not folded with it."""
    bold = planner.plan(Moves.under(ALL_RISKS))
    found = {
        each: split.reason.split(". ")[0]
        for each, split in bold.splits.items()
        if not split.is_about_the_previous
    }
    found |= {
        each: "the action before it: " + split.reason.split(". ")[0]
        for each, split in bold.splits.items()
        if split.is_about_the_previous
    }
    for group, reason in bold.refused:
        found |= dict.fromkeys(group.elements[1:], reason.split(". ")[0])
    for fold in bold.folds:
        risks = in_order({each.risk for each in fold.risks} - planner.context.allowed)
        found |= dict.fromkeys(
            fold.group.elements[1:], f"{allow_flag(risks)} would fold it" if risks else "see its finding"
        )
    return found


def _lines(
    context: Context, process: Process, elements: Sequence[Element], reasons: Mapping[Element, str]
) -> Iterator[str]:
    flow, previous = context.flow(process), None
    for element in elements:
        reason = reasons.get(element) or (
            reasons.get(previous) if previous and not isinstance(previous, Block) else None
        )
        if reason and isinstance(previous, Member) and not isinstance(element, Block):
            yield f"(split: {reason})"
        if slots := flow.new_slots[block_of(element)]:
            yield f"asks for {listed([f'`{name}`' for name in slots])}"
        if isinstance(element, Member):
            yield _call(context, element)
        elif isinstance(element, Switch):
            for case, branch in zip(element.decision.cases, element.branches, strict=True):
                condition = " ".join(getattr(case.condition, "text", "...").split())
                cut = condition[:_LONGEST_CONDITION] + "..." * (len(condition) > _LONGEST_CONDITION)
                yield from [f"if `{cut}`:" if case.condition else "otherwise:"] * bool(branch)
                yield from (f"  {line}" for line in _lines(context, process, branch, reasons))
        else:
            yield (
                "shows a message"
                if isinstance(element, Content)
                else "exits"
                if isinstance(element, Exit)
                else "takes a step that is not known"
            )
        previous = element


def _call(context: Context, member: Member) -> str:
    activity, path = member.activity, context.file.path
    callee = context.catalog.compound_action(activity.action_name, path)
    inner = (
        [f"`{step.action_name}`" for step in walk_steps(callee.steps) if step.action_name] if callee else []
    )
    text = (
        f"{'confirms, then ' * activity.confirmed}runs `{activity.action_name}`"
        + f" ({', '.join(inner)})" * bool(inner)
    )
    if not activity.waits:
        return f"{text}, and does not wait"
    weight = Scales(context.catalog, context.samples).output(
        activity.action_name, activity.output_mapper, path
    )
    return f"{text}; the model sees {amount(weight.cost)} tokens{', assumed' * (weight.basis == 'assumed')}"
