"""Runs generated plugins through every promise, and counts what is folded: python benchmarks/folds.py [N]"""

import re
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

from harness import share

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.promises import check_generated
from support.workspace import Workspace


def joinable_pairs(blocks, collected=frozenset()):
    """Adjacent actions with no new slot between them, both waited for and neither confirmed."""
    count, previous = 0, None
    for block in blocks:
        body = block.get("action_activity")
        required = set((body or {}).get("required_slots", ()))
        is_plain = body and body.get("wait_execution", True) and not body.get("confirmation_policy")
        count += bool(previous and is_plain and required <= collected)
        previous, collected = is_plain, collected | required
        if decision := block.get("decision_policy"):
            branches = [*decision["cases"], decision.get("default", {})]
            count += sum(joinable_pairs(branch.get("activities", []), collected) for branch in branches)
    return count


def one(seed):
    with tempfile.TemporaryDirectory() as root:
        workspace = Workspace(Path(root))
        try:
            process, report = check_generated(workspace, Random(seed))
        except Exception:
            print(f"seed {seed}: {traceback.format_exc(limit=-1)}")
            return Counter(failed=1)
        left = joinable_pairs(workspace.load("plugin.yaml")["activities"])
    refusals = [
        each
        for each in report["findings"]
        if each["rule"] == "chained-actions" and each["severity"] == "warning"
    ]
    reasons = [re.sub(r"`[^`]*`|[0-9]+", "_", each["message"]) for each in refusals if not each["fix"]]
    totals = Counter(
        pairs=joinable_pairs(process["activities"]), left=left, unexplained=bool(left and not reasons)
    )
    return totals + Counter(f"    {reason}" for reason in reasons)


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with ProcessPoolExecutor() as pool:
        totals = sum(pool.map(one, range(count), chunksize=20), Counter())
    results = [
        share("plugins that break a promise", totals["failed"], count, ceiling=0),
        share("adjacent pairs joined", totals["pairs"] - totals["left"], totals["pairs"], 0.95),
        share("left without a reason", totals["unexplained"], count, ceiling=0),
    ]
    print(*(f"{reason} ({number})" for reason, number in totals.most_common() if reason[0] == " "), sep="\n")
    sys.exit(not all(results))
