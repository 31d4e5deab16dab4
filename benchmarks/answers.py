"""Scores the choice of a reply's fields: python benchmarks/answers.py FILE.jsonl... [--clones FOLDER] [--show]

A line with no `payload` takes it from the clone of its `source`, at `FOLDER/owner/name`.
"""

import argparse
import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import median

from harness import read_rows, run_rule, share
from ruamel.yaml import YAML

from refactorer.expr.evaluator import Scope
from refactorer.expr.operators import run_mapper
from refactorer.expr.projection import EACH, field_values, parse_field_paths, print_field_path
from refactorer.fields.sources import sources
from refactorer.tokens.counting import compact_json
from refactorer.workspace.risks import ALL_RISKS

COMPLETE, MEDIAN_CUT = 0.94, 0.45


@cache
def document(clones, source, commit):
    repository, path = source.split(":", 1)
    text = subprocess.check_output(["git", "-C", clones / repository, "show", f"{commit}:{path}"])
    if path.endswith(".json"):
        return json.loads(text)
    yaml = YAML(typ="safe")
    yaml.constructor.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    return yaml.load(text)


def with_its_payload(row, clones):
    if "payload" in row:
        return row
    found = document(clones, row["source"], row["commit"])
    for step in row["pointer"].split("/")[1:]:
        step = step.replace("~1", "/").replace("~0", "~")
        found = found[step if isinstance(found, dict) and step in found else int(step)]
    return {**row, "payload": json.loads(found) if isinstance(found, str) else found}


def is_shown(written, copied, payload):
    """For every element of a list, and whatever the sample's value is."""
    path = next((each for each in field_values(payload) if dotted(each) == written), None)
    path = path or parse_field_paths(written)[0]
    inside = [each for each in field_values(payload) if each[:-1] == path]
    return any(path[: len(each)] == each for each in copied) or (
        bool(inside) and all(is_shown(dotted(each), copied, payload) for each in inside)
    )


def dotted(path):
    return "".join("[]" if step == EACH else f".{step}" for step in path).removeprefix(".")


def judge(row):
    """What the answer lacks, the share of the reply that goes, and the paths that stay."""
    action, payload = row["action_name"], row["payload"]
    plugin = {
        "name": row["name"],
        "description": row["description"],
        "activities": [{"action_activity": {"action_name": action, "output_key": "reply"}}],
    }
    _, process = run_rule("unmapped-response", plugin, {action: payload}, allowed=ALL_RISKS)
    mapper = process.blocks[0].output_mapper
    if mapper is None:
        return [], 0.0, ["all"]
    copied = [path[1:] for _, path in sources(mapper) if path]
    lacking = [
        options for options in row["needed"] if not any(is_shown(each, copied, payload) for each in options)
    ]
    after = run_mapper(mapper, Scope({"response": payload}, 0))
    return (
        lacking,
        1 - len(compact_json(after)) / len(compact_json(payload)),
        list(map(print_field_path, copied)),
    )


def score(rows, show):
    results = list(map(judge, rows))
    for row, (lacking, cut, staying) in zip(rows, results, strict=True):
        if show and (lacking or cut < MEDIAN_CUT):
            print(
                f"{'LACKS ' + str(lacking) if lacking else 'large'} {row['id']} {row['action_name']}: {row['description']!r}"
            )
            print(f"    cut {cut:.0%}, kept {', '.join(staying)}")
    is_complete = share(
        "answers that are complete", sum(not each[0] for each in results), len(rows), COMPLETE
    )
    cut = median(each[1] for each in results)
    print(f"  {'median cut':<40} {cut:7.1%}{'' if cut >= MEDIAN_CUT else '  misses its target'}")
    return is_complete and cut >= MEDIAN_CUT


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss")
    parser.add_argument(
        "--clones", type=Path, default=Path(), help="holds the repositories that the lines name"
    )
    arguments = parser.parse_args()
    rows = [with_its_payload(row, arguments.clones) for path in arguments.files for row in read_rows(path)]
    sys.exit(not score(rows, arguments.show))
