"""`--format json`. Scripts rely on these shapes: add to them, and change none."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from refactorer.engine.plan import Entry, Plan, PlannedFix
from refactorer.errors import InputError
from refactorer.report.paths import shown
from refactorer.tokens.savings import Total

FORMAT_VERSION = 1


def render(plan: Plan) -> str:
    return json.dumps(as_data(plan), indent=2) + "\n"


def as_data(plan: Plan) -> dict[str, Any]:
    changes = sorted(plan.changes, key=lambda change: change.before is None)
    return {
        "version": FORMAT_VERSION,
        "findings": [_finding(entry) for entry in plan.entries],
        "files": [{"path": shown(change.path), "status": change.status} for change in changes],
        "errors": errors_of(plan),
        "saved": total_as_data(sum(plan.saved.values(), Total())),
    }


def total_as_data(total: Total) -> dict[str, Any]:
    return {"measured": total.measured, "assumed": list(total.assumed)}


def errors_of(plan: Plan) -> list[dict[str, Any]]:
    return list(map(error_as_data, plan.errors))


def error_as_data(error: InputError, name: Callable[[Path], str] = shown) -> dict[str, Any]:
    return {"path": name(error.path), "line": error.line, "column": error.column, "message": error.message}


def _finding(entry: Entry) -> dict[str, Any]:
    return {
        "rule": entry.rule,
        "path": shown(entry.path),
        "line": entry.line,
        "column": entry.column,
        "severity": entry.severity,
        "message": entry.message,
        "fix": _fix(entry.fix) if entry.fix else None,
    }


def _fix(fix: PlannedFix) -> dict[str, Any]:
    saving = fix.saving
    tokens: dict[str, Any] = {
        "before": saving.before.middle,
        "after": saving.after.middle,
        "saved": saving.saved,
        "basis": saving.basis,
    }
    if saving.basis == "assumed":
        tokens["saved_range"] = list(saving.saved_range)
    return {
        "safety": "unsafe" if fix.risks else "safe",
        "risks": list(fix.risks),
        "tokens": tokens,
        "title": fix.title,
        "included": fix.included,
        "verified": fix.verified,
        "checked": list(fix.checked),
        "unsafe_because": fix.unsafe_because or None,
        "notes": list(fix.notes),
    }
