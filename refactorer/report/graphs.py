"""The dataflow graph, as Mermaid or as SVG."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

from refactorer.budget.diagram import Diagram, Row
from refactorer.report.terminal import printable
from refactorer.report.wording import amount

_SHAPES = {"slots": "([{}])", "action": "[{}]", "branch": "{{{}}}", "other": "({})"}
_ROW, _BOX, _WIDTH, _INDENT, _MARGIN = 46, 30, 380, 22, 14
_LONGEST_LABEL = 34

SVG_STYLE = """
.graph, .chart { font: 12px system-ui, sans-serif; fill: var(--ink, #1c2024) }
.graph rect { fill: var(--card, #fff); stroke: var(--line, #b9bbc6) }
.graph .slots rect { fill: var(--good-ground, #e6f6eb); stroke: var(--good, #218358) }
.graph rect.chain { fill: var(--bad-ground, #feebec); stroke: var(--bad, #ce2c31); stroke-dasharray: 4 3 }
.graph path { fill: none; stroke: var(--line, #b9bbc6) }
.graph path.read { stroke: var(--accent, #0d74ce) }
.graph text.read { fill: var(--accent, #0d74ce); font-size: 11px }
.graph .weight { fill: var(--faint, #60646c) }
"""


def _weight(row: Row) -> str:
    return (
        f"{amount(row.weight.cost)} tokens{', assumed' * (row.weight.basis == 'assumed')}"
        if row.weight
        else ""
    )


def _label(row: Row) -> str:
    return f"asks: {row.label}" if row.kind == "slots" else row.label


def mermaid(diagram: Diagram) -> str:
    ids = {row: f"n{number}" for number, row in enumerate(diagram.rows)}
    lines = ["flowchart TD"]
    for chain, rows in groupby(diagram.rows, key=lambda row: row.chain):
        nodes = [ids[row] + _SHAPES[row.kind].format(_quoted(_label(row), _weight(row))) for row in rows]
        lines += (
            nodes
            if chain is None
            else [
                f'subgraph chain{chain} ["chain: no slot between"]',
                *(f"  {each}" for each in nodes),
                "end",
            ]
        )
    lines += [f"{ids[first]} --> {ids[second]}" for first, second in diagram.order]
    lines += [
        f"{ids[writer]} -.->|{_quoted(', '.join(paths))}| {ids[reader]}"
        for (writer, reader), paths in diagram.reads.items()
    ]
    return "\n  ".join(lines) + "\n"


def _quoted(*lines: str) -> str:
    """Mermaid's own entity codes keep users' text from being read as syntax or HTML."""
    safe = (
        re.sub(r"[^\w .,:()\[\]=-]", lambda match: f"#{ord(match[0])};", printable(line))
        for line in lines
        if line
    )
    return '"' + "<br>".join(safe) + '"'


def svg(diagram: Diagram, stands_alone: bool = True) -> str:
    tops = {row: _MARGIN + number * _ROW for number, row in enumerate(diagram.rows)}
    right = _MARGIN + _WIDTH + _INDENT * max((row.depth for row in diagram.rows), default=0)
    width, height = right + 250, 2 * _MARGIN + max(len(tops) * _ROW - (_ROW - _BOX), 0)
    parts = [
        f'<style>{SVG_STYLE}</style><path d="M0 0h{width}v{height}H0z" style="fill:#fff;stroke:none"/>'
    ] * stands_alone
    for chain, group in groupby(diagram.rows, key=lambda row: row.chain):
        rows = list(group)
        if chain is not None:
            size = f'width="{right - _left(rows[0]) + 12}" height="{len(rows) * _ROW - 4}"'
            parts.append(
                f'<rect class="chain" x="{_left(rows[0]) - 6}" y="{tops[rows[0]] - 6}" {size} rx="8"><title>A chain: no slot between these actions</title></rect>'
            )
    parts += [
        f'<path d="M{min(_left(a), _left(b)) + 10} {tops[a] + _BOX}V{tops[b] + (_BOX // 2 if b.depth > a.depth else 0)}H{_left(b) + 10}"/>'
        for a, b in diagram.order
        if b.depth >= a.depth or tops[b] - tops[a] == _ROW
    ]
    parts += _reads(diagram, tops, right)
    parts += [_box(row, top, right) for row, top in tops.items()]
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" class="graph" role="img" aria-label="Data flow" viewBox="0 0 {width} {height}" width="{width}">'
    return "\n".join([opening, *parts, "</svg>\n"])


def _left(row: Row) -> int:
    return _MARGIN + row.depth * _INDENT


def _short(text: str, most: int = _LONGEST_LABEL) -> str:
    return escape(printable(text if len(text) <= most else text[: most - 1] + "…"))


def _box(row: Row, top: int, right: int) -> str:
    left, line = _left(row), top + 19
    return (
        f'<g class="{row.kind}"><title>{escape(printable(_label(row)))}</title>'
        f'<rect x="{left}" y="{top}" width="{right - left}" height="{_BOX}" rx="{15 if row.kind == "slots" else 4}"/>'
        f'<text x="{left + 12}" y="{line}">{_short(_label(row), _LONGEST_LABEL if row.weight else 56)}</text>'
        f'<text class="weight" x="{right - 10}" y="{line}" text-anchor="end">{_weight(row)}</text></g>'
    )


def _reads(diagram: Diagram, tops: dict[Row, int], right: int) -> Iterator[str]:
    labels: dict[Row, list[str]] = {}
    for (writer, reader), paths in diagram.reads.items():
        start, end = tops[writer] + _BOX - 9, tops[reader] + 9
        bulge = right + min(22 + abs(end - start) // 6, 70)
        yield f'<path class="read" d="M{right} {start}C{bulge} {start} {bulge} {end} {right} {end}l7 -4m-7 4l7 4"/>'
        labels.setdefault(reader, []).extend(paths)
    for reader, paths in labels.items():
        yield f'<text class="read" x="{right + 60}" y="{tops[reader] + 13}">reads {_short(", ".join(paths), 26)}</text>'
