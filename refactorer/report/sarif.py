"""`--format sarif`: SARIF 2.1.0, for code scanning."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from refactorer import __version__
from refactorer.engine.plan import Entry, FileEdit, Plan, PlannedFix
from refactorer.engine.rules import installed_rules
from refactorer.report.paths import shown
from refactorer.source.document import LINE_BREAK
from refactorer.source.splices import Splice

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def render(plan: Plan, alone: Sequence[Entry]) -> str:
    """`alone` holds the fixes as they apply to the files as they are."""
    fixes: dict[tuple[object, ...], list[Entry]] = {}
    for entry in alone:
        fixes.setdefault(entry.place, []).append(entry)
    rules = installed_rules().values() if plan.files_read else ()
    driver = {
        "name": "refactor",
        "version": __version__,
        "rules": [{"id": rule.name, "shortDescription": {"text": rule.summary}} for rule in rules],
    }
    failures = [
        {
            "level": "error",
            "message": _message(error.message),
            "locations": [_location(error.path, error.line, error.column)],
        }
        for error in plan.errors
    ]
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "invocations": [{"executionSuccessful": not plan.errors, "toolExecutionNotifications": failures}],
        "results": [_result(entry, fixes.get(entry.place, [])) for entry in plan.entries],
    }
    return (
        json.dumps(
            {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]},
            indent=2,
        )
        + "\n"
    )


def _message(text: str) -> dict[str, str]:
    """Brackets would make a link."""
    return {"text": text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}


def _artifact(path: Path) -> dict[str, str]:
    return {"uri": quote(shown(path), errors="surrogateescape")}


def _location(path: Path, line: int, column: int, **end: int) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": _artifact(path),
            "region": {"startLine": line, "startColumn": column, **end},
        }
    }


def _result(entry: Entry, offers: Sequence[Entry]) -> dict[str, Any]:
    result = {
        "ruleId": entry.rule,
        "level": _LEVELS[entry.severity],
        "message": _message(entry.message),
        "locations": [
            _location(
                entry.path, entry.line, entry.column, endLine=entry.end_line, endColumn=entry.end_column
            )
        ],
    }
    # A tool that applies these cannot tell safe from unsafe, so it gets only what `apply` would write.
    fixes = [_fix(entry.path, each.fix) for each in offers if each.fix and entry.fix and entry.fix.included]
    return {**result, "fixes": fixes[:1]} if fixes else result


def _fix(path: Path, fix: PlannedFix) -> dict[str, Any]:
    edits = [FileEdit(path, fix.text, fix.splices), *fix.elsewhere]
    edits += [FileEdit(new, "", [Splice(0, 0, text)]) for new, text in fix.new_texts.items()]
    return {
        "description": _message(fix.title),
        "artifactChanges": [_change(each) for each in edits if each.splices],
    }


def _change(edit: FileEdit) -> dict[str, Any]:
    starts = [0, *(match.end() for match in LINE_BREAK.finditer(edit.text))]

    def edge(side: str, offset: int) -> dict[str, int]:
        line = bisect_right(starts, offset)
        return {f"{side}Line": line, f"{side}Column": offset - starts[line - 1] + 1}

    return {
        "artifactLocation": _artifact(edit.path),
        "replacements": [
            {
                "deletedRegion": {**edge("start", each.start), **edge("end", each.end)},
                "insertedContent": {"text": each.text},
            }
            for each in edit.splices
        ],
    }
