"""The findings that a repository already had, so that `check` reports only new ones."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from refactorer.engine.plan import Entry, Plan
from refactorer.errors import InputError
from refactorer.storage.disk import overwrite
from refactorer.workspace.encoding import decode
from refactorer.workspace.snapshot import Snapshot

_VERSION = 1


def _identity(entry: Entry, root: Path) -> tuple[str, str, str]:
    """Not its line, nor its wording: only the first name in it, so that it survives edits and upgrades."""
    subject = re.search(r"`([^`]*)`", entry.message)
    path = entry.path.relative_to(root) if entry.path.is_relative_to(root) else entry.path
    return path.as_posix(), entry.rule, subject[1] if subject else ""


def write_baseline(path: Path, plan: Plan, was_checked: Callable[[Path, str], bool]) -> None:
    """What is recorded of a file or a rule that this run did not check stays."""
    counts = Counter(_identity(entry, plan.root) for entry in plan.entries)
    with contextlib.suppress(InputError):
        earlier = _read(path, Snapshot(plan.root))
        counts.update(
            {key: count for key, count in earlier.items() if not was_checked(plan.root / key[0], key[1])}
        )
    findings = [
        dict(zip(("path", "rule", "subject", "count"), (*key, count), strict=True))
        for key, count in sorted(counts.items())
    ]
    try:
        overwrite(path, json.dumps({"version": _VERSION, "findings": findings}, indent=2).encode() + b"\n")
    except OSError as error:
        raise InputError(path, f"cannot be written ({error.strerror}); mend that and run again") from error


def _read(path: Path, snapshot: Snapshot) -> Counter[tuple[str, str, str]]:
    data = snapshot.read(path)
    if data is None:
        raise InputError(path, "no such baseline; make one with `refactor check --write-baseline`")
    try:
        record = json.loads(decode(path, data)[0])
        if record["version"] != _VERSION:
            raise InputError(
                path, "a later version of refactor wrote this baseline; upgrade, or write it again"
            )
        return Counter(
            {(each["path"], each["rule"], each["subject"]): int(each["count"]) for each in record["findings"]}
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            path, "this is not a baseline; write it again with `refactor check --write-baseline`"
        ) from error


def drop_known(path: Path, plan: Plan, snapshot: Snapshot) -> int:
    """Takes the baseline's findings out of the plan, and says how many."""
    allowed, new = _read(path, snapshot), []
    for entry in plan.entries:
        allowed[identity := _identity(entry, plan.root)] -= 1
        new += [entry] * (allowed[identity] < 0)
    known, plan.entries = len(plan.entries) - len(new), new
    return known
