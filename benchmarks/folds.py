"""Runs generated plugins through every promise, and counts what is folded: python benchmarks/folds.py [N]"""

import re
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, repeat
from pathlib import Path
from random import Random

from harness import share

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.promises import check_generated
from support.workspace import Workspace

from refactorer.workspace.risks import Risk


def adjacent_pairs(blocks, collected=frozenset()):
    """Actions with no new slot between them, both waited for and neither confirmed."""
    previous = None
    for block in blocks:
        body = block.get("action_activity")
        required = set((body or {}).get("required_slots", ()))
        is_a_step = body and body.get("wait_execution", True) and not body.get("confirmation_policy")
        if previous and is_a_step and required <= collected:
            yield previous, body
        previous, collected = is_a_step and body, collected | required
        if decision := block.get("decision_policy"):
            for branch in [*decision["cases"], decision.get("default", {})]:
                yield from adjacent_pairs(branch.get("activities", []), collected)


def one(seed, plain_only, flags=()):
    with tempfile.TemporaryDirectory() as root:
        workspace = Workspace(Path(root))
        try:
            process, report = check_generated(workspace, Random(seed), *flags, plain_only=plain_only)
        except Exception:
            print(f"seed {seed} {' '.join(flags)}: {traceback.format_exc(limit=-1)}")
            return Counter(failed=1)
        left = len(list(adjacent_pairs(workspace.load("plugin.yaml")["activities"])))
    refusals = [each for each in report["findings"] if each["rule"] == "chained-actions"]
    reasons = [
        each["fix"]["unsafe_because"] if each["fix"] else each["message"]
        for each in refusals
        if each["severity"] == "warning" and (not each["fix"] or each["fix"]["safety"] == "unsafe")
    ]
    pairs = len(list(adjacent_pairs(process["activities"])))
    totals = Counter(pairs=pairs, left=left, unexplained=bool(left and not reasons))
    return totals + Counter("    " + re.sub(r"`[^`]*`|[0-9]+", "_", reason) for reason in reasons)


def score(count, plain_only):
    with ProcessPoolExecutor() as pool:
        totals = sum(pool.map(one, range(count), [plain_only] * count, chunksize=20), Counter())
    print("Plain plugins" if plain_only else "Plugins of every kind")
    floor = 0.95 if plain_only else None
    results = [
        share("plugins that break a promise", totals["failed"], count, ceiling=0),
        share("adjacent pairs joined safely", totals["pairs"] - totals["left"], totals["pairs"], floor),
        share("left without a reason", totals["unexplained"], count, ceiling=0),
    ]
    print(*(f"{reason} ({number})" for reason, number in totals.most_common() if reason[0] == " "), sep="\n")
    return all(results)


def score_with_risks(count):
    """The plugins take turns: each risk alone, then all of them."""
    flags = [*(("--allow", risk) for risk in Risk), *[("--unsafe",)] * 3]
    with ProcessPoolExecutor() as pool:
        totals = sum(pool.map(one, range(count), repeat(False), cycle(flags), chunksize=20), Counter())
    print("Plugins of every kind, with risks allowed")
    return share("plugins that break a promise", totals["failed"], count, ceiling=0)


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 2_000
    results = [score(count, plain_only) for plain_only in (True, False)] + [score_with_risks(count)]
    sys.exit(not all(results))
