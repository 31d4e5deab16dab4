"""Scores `rules-in-description`: python benchmarks/descriptions.py FILE.jsonl... [--show]"""

import argparse
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from harness import TIERS, read_rows, run_rule, share, squeezed

from refactorer.expr.evaluator import Scope
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC).timestamp()


def lets_in(rule, value):
    """None where the platform's answer is unknown, which is never counted as right."""
    try:
        return run_mapper(rule, Scope({"value": value}, NOW))
    except CannotDetermine:
        return None


def rewritten(row, allowed):
    slot = {key: row[key] for key in ("name", "description", "data_type", "validation_policy") if key in row}
    settings = "utc_offsets = [0]"
    _, process = run_rule("rules-in-description", {"slots": [slot]}, settings=settings, allowed=allowed)
    (slot,) = process.slots.values()
    return slot.description.value, slot.policy.rule if slot.policy else None


def judge(row, allowed, totals):
    """What is wrong with the rewrite."""
    description, rule = rewritten(row, allowed)
    refused = [value for value in row["accept"] if rule and lets_in(rule, value) is not True]
    admitted = [value for value in row["reject"] if not rule or lets_in(rule, value) is not False]
    lost = [phrase for phrase in row["keep"] if squeezed(phrase) not in squeezed(description)]
    stayed = [phrase for phrase in row.get("drop", ()) if squeezed(phrase) in squeezed(description)]
    totals.update(ruled=bool(rule))
    totals.update(stating=bool(row["reject"]), enforced=bool(row["reject"] and not refused and not admitted))
    totals.update(harmful=bool(refused or lost))
    totals.update(phrases=len(row.get("drop", ())), dropped=len(row.get("drop", ())) - len(stayed))
    faults = {"LOCKS OUT": refused, "LOSES": lost, "lets in": admitted, "leaves": stayed}
    return [f"{name} {str(found)[:100]}" for name, found in faults.items() if found], rule


def score(paths, tier, show):
    """Of all the files together. Traps are meant to fool a rule that is not safe, so they count for safe ones only."""
    allowed = TIERS[tier]
    paths = [each for each in paths if not (allowed and "traps" in each.name)]
    totals = Counter()
    for row in (row for path in paths for row in read_rows(path)):
        if "accept" not in row:
            description, rule = rewritten(row, allowed)
            if rule:
                print(
                    f"{row['name']} ({row['data_type']}): {row['description']!r}\n  {rule.text}\n  {description!r}"
                )
            continue
        faults, rule = judge(row, allowed, totals)
        if show and faults:
            print(f"{row['name']} ({row['data_type']}): {row['description']!r}")
            print(f"    {rule.text if rule else 'no rule'}\n    {'; '.join(faults)}")
    if not totals:
        return []
    print(tier)
    return [
        share("rules that do harm", totals["harmful"], totals["ruled"], ceiling=0.05 if allowed else 0.01),
        share("fully enforced", totals["enforced"], totals["stating"], 0.82 if allowed else 0.55),
        not totals["phrases"] or share("rule text gone", totals["dropped"], totals["phrases"]),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="For a set without labels, prints each rule."
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    results = [is_met for tier in TIERS for is_met in score(arguments.files, tier, arguments.show)]
    sys.exit(not all(results))
