"""Runs rules on a workspace that is made for the purpose."""

import json
import tempfile
from pathlib import Path

from refactorer.engine.planner import make_plan
from refactorer.engine.rules import Options
from refactorer.model.files import read_file
from refactorer.source.document import Document
from refactorer.workspace.risks import Risk
from refactorer.workspace.snapshot import Snapshot

# Each set is scored twice: with safe fixes only, and with those too whose wording was not all read.
TIERS = {"safe": (), "with unread-text": (Risk.unread_text,)}


def read_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def run_rule(rule, plugin, samples=None, settings="", allowed=()):
    """The plan, and the process as the plan leaves it."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "samples").mkdir()
        for name, reply in (samples or {}).items():
            (root / "samples" / f"{name}.json").write_text(json.dumps(reply))
        path = root / "plugin.yaml"
        path.write_text(json.dumps(plugin, indent=2))
        (root / "refactor.toml").write_text(settings)
        plan = make_plan(Snapshot(root), [path], Options(frozenset(allowed), select=[rule]))
        if plan.errors:
            raise plan.errors[0]
        for entry in plan.entries:
            assert "bug in refactor" not in entry.message, (entry.message, plugin)
        data = plan.changes[0].after if plan.changes else path.read_bytes()
        return plan, read_file(Document.from_bytes(path, data)).units[0]


def squeezed(text):
    return "".join(text.lower().split())


def share(label, part, whole, floor=None, ceiling=None):
    """Prints one measure, and says whether it meets its target."""
    ratio = part / whole if whole else 1.0
    is_met = (floor is None or ratio >= floor) and (ceiling is None or not whole or ratio <= ceiling)
    print(f"  {label:<28} {part:>4} of {whole:<4} {ratio:7.1%}{'' if is_met else '  misses its target'}")
    return is_met
