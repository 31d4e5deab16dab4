"""Scores `instructions-select-fields`: python benchmarks/selections.py FILE.jsonl... [--show]"""

import argparse
import sys
from pathlib import Path

from harness import TIERS, read_rows, run_rule, share, squeezed

from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields, Operator, literal_text
from refactorer.expr.projection import EACH, field_values
from refactorer.expr.references import references

_MOST_FOR_THE_REST = 3  # fields that may stay for the sentences that remain


def mapped_paths(mapper, item=()):
    if isinstance(mapper, Fields):
        return [path for field in mapper.fields.values() for path in mapped_paths(field, item)]
    if isinstance(mapper, Operator):
        (items,) = set(mapped_paths(mapper.get("items"), item))
        return mapped_paths(mapper.get("converter"), (*items, EACH))
    return [(*(item if each.path[0] == "item" else ()), *each.path[1:]) for each in references(mapper)]


def dotted(path):
    return "".join("[]" if step == EACH else f".{step}" for step in path).removeprefix(".")


def judge(row, risks):
    """Whether it was rewritten, whether rightly, and what came of it."""
    activity = {
        "action_name": row["action_name"],
        "output_mapper": {"system_instructions": row["instruction"]},
    }
    plugin = {"activities": [{"action_activity": activity}]}
    plan, process = run_rule(
        "instructions-select-fields", plugin, {row["action_name"]: row["payload"]}, allowed=risks
    )
    if not plan.changes:
        return (
            False,
            False,
            " ".join(entry.message.partition("Not ")[2] for entry in plan.entries) or "no finding",
        )
    mapper = process.blocks[0].output_mapper
    paths = {dotted(path) for path in mapped_paths(mapper)}
    rest = " ".join(literal_text(field) for key, field in mapper.fields.items() if key in INSTRUCTION_KEYS)
    found = field_values(row["payload"]).items()
    leaves = [dotted(path) for path, values in found if not isinstance(values[0], dict | list)]
    allowed = [{path.removesuffix("[]") for path in options} for options in row["fields"]]
    # An object is right if each of its fields was asked for.
    for path in paths - set().union(*allowed):
        parts = {each for each in leaves if each.startswith((f"{path}.", f"{path}["))}
        if parts and parts <= set().union(*allowed):
            paths = paths - {path} | parts
    is_right = (
        row["kind"] in ("select", "mixed")
        and all(paths & options for options in allowed)
        and len(paths - set().union(*allowed)) <= (_MOST_FOR_THE_REST if row["kind"] == "mixed" else 0)
        and all(squeezed(phrase) in squeezed(rest) for phrase in row["keep"])
    )
    return True, is_right, f"{sorted(paths)} {rest!r}"


def score(paths, tier, show):
    rewrites = right = selections = 0
    for row in (row for path in paths for row in read_rows(path)):
        is_rewritten, is_right, outcome = judge(row, TIERS[tier])
        is_selection = row["kind"] in ("select", "mixed")
        rewrites, right, selections = rewrites + is_rewritten, right + is_right, selections + is_selection
        if show and not is_right and (is_rewritten or is_selection):
            print(f"{'WRONG' if is_rewritten else 'left'} {row['action_name']}: {row['instruction']!r}")
            print(f"    got {outcome}\n    wanted {row['kind']} {row['fields']} {row['keep']}")
    print(tier)
    return [
        share("rewrites that are wrong", rewrites - right, rewrites, ceiling=0.08 if TIERS[tier] else 1 / 60),
        share("selections resolved", right, selections, 0.82 if TIERS[tier] else 0.55),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    results = [is_met for tier in TIERS for is_met in score(arguments.files, tier, arguments.show)]
    sys.exit(not all(results))
