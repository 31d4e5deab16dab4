"""The report of `refactor budget`, as text or JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from refactorer.budget.ranking import Budget, total_of
from refactorer.engine.plan import Plan
from refactorer.english.words import counted
from refactorer.report.json_report import FORMAT_VERSION, errors_of, total_as_data
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.report.wording import amount, nothing, total_text
from refactorer.window.conversation import MOST_ITERATIONS, Addition, Conversation

LEGEND = (
    "Figures are estimates, on each plugin's largest branch. counted: static text. sampled: saved replies, run through "
    "the mappers. assumed: no sample, so the size of its schema, or else 2 to 5 KB a reply."
)


def total_line(budgets: Sequence[Budget]) -> str:
    return total_text(total_of(budgets), "can be saved", " on every later turn")


def warnings_on(conversation: Conversation) -> Iterator[str]:
    if conversation.longest_run >= MOST_ITERATIONS:
        yield f"{conversation.longest_run} actions can run in one request, which gets at most {MOST_ITERATIONS} iterations."


def remark_on(addition: Addition) -> str:
    return "; ".join(
        filter(
            None,
            (
                addition.weight.overflow,
                "in the middle of a chain, where the model pays least attention" * addition.is_buried,
            ),
        )
    )


def render_text(
    budgets: Sequence[Budget], plan: Plan, turns: int, limit: int | None, terminal: Terminal
) -> str:
    if not budgets:
        return nothing("Nothing to weigh", plan) + "\n"
    lines: list[str] = []
    for budget in budgets:
        saving = (
            f"can save {total_text(total_of([budget]), 'a turn')}" if budget.saved > 0 else "nothing to save"
        )
        lines.append(
            f"{terminal.paint(budget.name, 'bold')} {terminal.paint(f'({shown(budget.file.path)}): {saving}')}"
        )
        versions = [("Today", budget.today)] + [("After the plan", budget.after)] * (
            budget.after != budget.today
        )
        rows = [row for title, each in versions for row in _rows(title, each, turns)]
        widths = [max(len(row[column]) for row in rows) for column in range(3)]
        for when, what, tokens, remark in rows:
            line = f"  {when:<{widths[0]}}  {what:<{widths[1]}}  {tokens:>{widths[2]}}  {remark}".rstrip()
            lines.append(terminal.paint(line, "" if when.startswith(" ") else "bold"))
        for title, each in versions:
            lines += [
                line
                for warning in warnings_on(each)
                for line in terminal.paragraph(f"{title}: {warning}", colour="yellow")
            ]
        if limit is not None and budget.today.held_at_the_end.middle > limit:
            lines += terminal.paragraph(f"Over the limit of {limit:,} tokens.", colour="red")
        lines.append("")
    total = f"{counted(len(budgets), 'plugin')}: {total_line(budgets)}."
    return "\n".join([*lines, terminal.paint(total, "bold"), *terminal.paragraph(LEGEND, "", "dim")]) + "\n"


def _rows(title: str, conversation: Conversation, turns: int) -> Iterator[tuple[str, str, str, str]]:
    yield title, "in the window at the end", amount(conversation.held_at_the_end), conversation.basis
    for each in conversation.standing:
        yield "  every turn", each.label, amount(each.weight.cost), each.weight.basis
    for each in conversation.outputs:
        yield (
            f"  from turn {each.turn}",
            each.label,
            amount(each.weight.cost),
            "; ".join(filter(None, (each.weight.basis, remark_on(each)))),
        )
    yield "  in all", f"read over {counted(turns, 'turn')}", amount(conversation.read_over(turns)), ""


def render_json(budgets: Sequence[Budget], plan: Plan, turns: int, limit: int | None) -> str:
    plugins = [
        {
            "name": each.name,
            "path": shown(each.file.path),
            "saved": each.saved,
            "over_limit": limit is not None and each.today.held_at_the_end.middle > limit,
            "before": _conversation(each.today, turns),
            "after": _conversation(each.after, turns),
        }
        for each in budgets
    ]
    return (
        json.dumps(
            {
                "version": FORMAT_VERSION,
                "turns": turns,
                "plugins": plugins,
                "saved": total_as_data(total_of(budgets)),
                "errors": errors_of(plan),
            },
            indent=2,
        )
        + "\n"
    )


def _conversation(conversation: Conversation, turns: int) -> dict[str, Any]:
    def addition(each: Addition) -> dict[str, Any]:
        cost = each.weight.cost
        figures = {"tokens": cost.middle, "range": [cost.low, cost.high], "basis": each.weight.basis}
        return {"name": each.label, "turn": each.turn, **figures, "remark": remark_on(each) or None}

    return {
        "tokens": conversation.held_at_the_end.middle,
        "total_read": conversation.read_over(turns).middle,
        "basis": conversation.basis,
        "standing": list(map(addition, conversation.standing)),
        "outputs": list(map(addition, conversation.outputs)),
        "warnings": list(warnings_on(conversation)),
    }
