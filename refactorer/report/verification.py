"""The report of `refactor verify`."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from refactorer.english.words import counted
from refactorer.report.json_report import FORMAT_VERSION, error_as_data
from refactorer.report.terminal import Terminal
from refactorer.verify.differences import Difference, Verdict
from refactorer.verify.trace import Place
from refactorer.verify.workspaces import Outcome

Naming = Callable[[Path], str]


def render_text(outcome: Outcome, name: Naming, terminal: Terminal) -> str:
    lines = []
    in_flow = [each for each in outcome.differences if each.changes_flow]
    for difference in in_flow:
        heading = "Different" if difference.is_certain else "Cannot determine"
        lines += [
            *terminal.paragraph(f"{heading}: {difference.message}.", "", "red"),
            *_places(difference, name, terminal),
            "",
        ]
    if others := [each for each in outcome.differences if not each.changes_flow]:
        lines.append(terminal.paint("Other changes:", "bold"))
        for difference in others:
            place = difference.after or difference.before
            assert place is not None
            lines += terminal.paragraph(f"{_where(place, name)}: {difference.message}.", "  - ")
        lines.append("")
    compared = counted(outcome.compared, "plugin file")
    summary = {
        Verdict.same: f"Same: the questions, confirmations, calls, messages and failures of {compared} are unchanged.",
        Verdict.different: f"Different: {counted(len(in_flow), 'difference')} in the behaviour of {compared}.",
        Verdict.undetermined: "Cannot determine: part of the change is in something that could not be read.",
    }[outcome.verdict]
    return "\n".join([*lines, terminal.paint(summary, "bold")]) + "\n"


def _places(difference: Difference, name: Naming, terminal: Terminal) -> Iterator[str]:
    for side, place in (("before", difference.before), ("after ", difference.after)):
        if place:
            document, start = place.document, place.node.lead
            line = document.text[document.line_start(start) : document.line_end(start)].strip()
            yield terminal.paint(f"  {side} {_where(place, name)}: {line[:100]}")


def _where(place: Place, name: Naming) -> str:
    return "{}:{}:{}".format(name(place.path), *place.position)


def render_json(outcome: Outcome, name: Naming) -> str:
    def place(found: Place | None) -> dict[str, Any] | None:
        if found is None:
            return None
        return {"path": name(found.path), "line": found.position[0], "column": found.position[1]}

    def entries(in_flow: bool) -> list[dict[str, Any]]:
        return [
            {
                "message": each.message,
                "certain": each.is_certain,
                "before": place(each.before),
                "after": place(each.after),
            }
            for each in outcome.differences
            if each.changes_flow == in_flow
        ]

    report = {
        "version": FORMAT_VERSION,
        "verdict": outcome.verdict.value,
        "differences": entries(in_flow=True),
        "changes": entries(in_flow=False),
        "errors": [error_as_data(each, name) for each in outcome.errors],
    }
    return json.dumps(report, indent=2) + "\n"
