"""`budget --html`: one page that needs no other file. It holds no value from any sample."""

import base64
import hashlib
from collections.abc import Callable, Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from refactorer.budget.diagram import Diagram
from refactorer.budget.ranking import Budget
from refactorer.engine.plan import Entry, Plan, PlannedFix
from refactorer.english.words import counted
from refactorer.report.budgets import LEGEND, remark_on, total_line, warnings_on
from refactorer.report.graphs import SVG_STYLE, svg
from refactorer.report.paths import shown
from refactorer.report.terminal import printable
from refactorer.report.wording import amount, checks_line, diff_of, risk_lines, saving_line
from refactorer.window.conversation import Conversation
from refactorer.workspace.encoding import decode_loosely

_OPEN_AT_FIRST = 3
_PLOT = (56, 12, 420, 170)  # left, top, width, height
_LINE_CLASSES = {"+": "added", "-": "removed", " ": "kept", "@": "gap"}


def render(budgets: Sequence[Budget], plan: Plan, turns: int, diagram_of: Callable[[Budget], Diagram]) -> str:
    style, script = (
        files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    changes = _Changes(plan)
    sections = (
        _section(number, each, turns, diagram_of(each), changes) for number, each in enumerate(budgets)
    )
    unread = f"<p>{counted(len(plan.errors), 'error')} kept files out of this page.</p>" * bool(plan.errors)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>Context budget</title><style>{style}{SVG_STYLE}</style></head>
<body><main><h1>Context budget</h1>
<p class="lead">{counted(len(budgets), "plugin")}: <b>{total_line(budgets)}</b>.</p>
<p class="faint">{escape(LEGEND)}</p>{unread}
{_ranking(budgets, turns)}
{"".join(sections)}</main><script>{script}</script></body></html>
"""


def is_a_page(data: bytes) -> bool:
    return data.startswith(b"<!doctype html>") and b"<title>Context budget</title>" in data[:1000]


def _text(text: str) -> str:
    parts = escape(printable(text)).split("`")
    return "".join(
        f"<code>{part}</code>" if index % 2 and index < len(parts) - 1 else part
        for index, part in enumerate(parts)
    )


def _ranking(budgets: Sequence[Budget], turns: int) -> str:
    widest = max((each.today.held_at_the_end.middle for each in budgets), default=0) or 1
    rows = []
    for number, each in enumerate(budgets):
        today, after = each.today.held_at_the_end, each.after.held_at_the_end
        bars = "".join(
            f'<i class="{kind}" style="width:{min(100, cost.middle * 100 / widest):.1f}%"></i>'
            for kind, cost in (("today", today), ("after", after))
        )
        cells = (
            amount(today),
            amount(after),
            f"{each.saved:,}",
            f"{each.today.read_over(turns).middle - each.after.read_over(turns).middle:,}",
        )
        name = f'<a href="#plugin-{number}">{escape(printable(each.name))}</a>'
        rows.append(
            f'<tr><td>{name}</td><td class="bars">{bars}</td>{"".join(f"<td class=number>{cell}</td>" for cell in cells)}<td class="faint">{each.today.basis}</td></tr>'
        )
    heads = "".join(
        f'<th class="number">{head}</th>'
        for head in ("Today", "After", "Saved a turn", f"Over {turns} turns")
    )
    return f'<div class="ranking"><table><thead><tr><th>Plugin</th><th>Tokens in the window</th>{heads}<th>Basis</th></tr></thead><tbody>{"".join(rows)}</tbody></table></div>'


class _Changes:
    def __init__(self, plan: Plan) -> None:
        self.fixes: dict[Path, list[tuple[Entry, PlannedFix]]] = {}
        for entry, fix in plan.included():
            self.fixes.setdefault(entry.path, []).append((entry, fix))
        self.files = {change.path: change for change in plan.changes}
        self.by_stem = {path.stem: path for path in self.fixes}

    def of(self, budget: Budget) -> Iterator[str]:
        called = (self.by_stem.get(each.label) for each in budget.today.outputs)
        for path in dict.fromkeys(filter(None, (budget.file.path, *called))):
            yield from (_change(entry, fix) for entry, fix in self.fixes.get(path, ()))
            needed = (*self.files[path].needs, *self.files[path].written_with) if path in self.files else ()
            for each in (self.files[each] for each in dict.fromkeys((*needed, path)) if each in self.files):
                text = escape(decode_loosely(each.after or b""))
                yield f'<p><button type="button" data-copy="{text}">Copy</button> the new <code>{escape(printable(shown(each.path)))}</code></p>'


def _change(entry: Entry, fix: PlannedFix) -> str:
    lines = "".join(
        f'<span class="{_LINE_CLASSES[sign]}">{sign.strip("@")} {escape(printable(line))}</span>'
        for sign, line in diff_of(fix)
    )
    outcome = " ".join((saving_line(fix.saving), checks_line(fix), *risk_lines(fix)))
    return f'<h4>{_text(fix.title)}</h4><p class="faint">{entry.rule}, line {entry.line}. {_text(outcome)}</p><pre>{lines}</pre>'


def _section(number: int, budget: Budget, turns: int, diagram: Diagram, changes: _Changes) -> str:
    warnings = "".join(f'<p class="warning">{escape(each)}</p>' for each in warnings_on(budget.today))
    return f"""<details id="plugin-{number}"{" open" * (number < _OPEN_AT_FIRST)}>
<summary><b>{escape(printable(budget.name))}</b> <span class="faint">{escape(printable(shown(budget.file.path)))}, saves {budget.saved:,} a turn</span></summary>
{warnings}<div class="pair"><div><h3>Tokens in the window, by turn</h3>{_chart(budget, turns)}</div>
<div><h3>What fills it today</h3>{_contents(budget.today)}</div></div>
<h3>Data flow today <span class="faint">(a dashed frame is a chain)</span></h3><div class="scroll">{svg(diagram, stands_alone=False)}</div>
<h3>Changes</h3>{"".join(changes.of(budget)) or "<p class=faint>None.</p>"}</details>
"""


def _contents(conversation: Conversation) -> str:
    rows = (
        f'<tr><td>{escape(printable(each.label))}</td><td class="number">{each.turn}</td><td class="number">{amount(each.weight.cost)}</td>'
        f'<td class="faint">{"; ".join(filter(None, (each.weight.basis, remark_on(each))))}</td></tr>'
        for each in (*conversation.standing, *conversation.outputs)
    )
    return f'<table><thead><tr><th></th><th class="number">Turn</th><th class="number">Tokens</th><th></th></tr></thead><tbody>{"".join(rows)}</tbody></table>'


def _chart(budget: Budget, turns: int) -> str:
    left, top, width, height = _PLOT
    series = {
        kind: [each.held_at(turn).middle for turn in range(1, turns + 1)]
        for kind, each in (("today", budget.today), ("after", budget.after))
    }
    most = max(1, *series["today"], *series["after"])
    parts = []
    for share in (0, 0.5, 1):
        y = top + height * (1 - share)
        parts.append(
            f'<path class="grid" d="M{left} {y}h{width}"/><text x="{left - 8}" y="{y + 4}" text-anchor="end">{round(most * share):,}</text>'
        )
    for turn in sorted({1, (turns + 1) // 2, turns}):
        parts.append(
            f'<text x="{left + width * (turn - 0.5) / turns:.1f}" y="{top + height + 18}" text-anchor="middle">turn {turn}</text>'
        )
    ends = {kind: top + height * (1 - values[-1] / most) + 4 for kind, values in series.items()}
    ends["after"] += 14 * (abs(ends["after"] - ends["today"]) < 14)
    for kind, values in series.items():
        steps = "".join(f"V{top + height * (1 - value / most):.1f}h{width / turns:.2f}" for value in values)
        parts.append(
            f'<path class="{kind}" d="M{left} {top + height}{steps}"/><text class="{kind}" x="{left + width + 6}" y="{ends[kind]:.1f}">{kind}</text>'
        )
    label = f"{series['today'][-1]:,} tokens today, {series['after'][-1]:,} after the plan"
    return f'<svg class="chart" role="img" aria-label="{label}" viewBox="0 0 {left + width + 50} {top + height + 28}">{"".join(parts)}</svg>'
