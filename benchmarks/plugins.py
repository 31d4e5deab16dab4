"""Plays whole plugins before and after `apply`, beside a reference: python benchmarks/plugins.py [FOLDER ...]

Each folder holds `before/`, `reference/` and `case.json`, as `benchmarks/plugins/README.md` says.
"""

import copy
import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from refactorer import api
from refactorer.expr.projection import field_values
from refactorer.model.catalog import Catalog
from refactorer.verify.player import Conversation, Player
from refactorer.workspace.snapshot import Snapshot

# Whether it is unsafe, and whether it has the builder's `keep`.
RUNS = {
    "safe": (False, False),
    "unsafe": (True, False),
    "safe, keep": (False, True),
    "unsafe, keep": (True, True),
}
TARGETS = {"unsafe": 3, "unsafe, keep": 1.5}
# This set misses the first target, as docs/figures.md says. Its own limit keeps it from getting worse.
LIMITS = {"in-house": {**TARGETS, "unsafe": 3.5}}


def settings_of(case):
    tables = (
        f'[actions."{action}"]\n' + (f"keep = {json.dumps(paths)}" if paths else "hide = true")
        for action, paths in case["keep"].items()
    )
    return "\n".join(tables)


def applied(folder, root, is_unsafe, has_keep):
    shutil.copytree(folder / "before", root)
    (root / "refactor.toml").write_text(
        settings_of(json.loads((folder / "case.json").read_text())) if has_keep else ""
    )
    report = api.apply(root, unsafe=is_unsafe)
    return [
        each.message
        for each in (*report.errors, *report.findings)
        if each in report.errors or "Not fixed" in each.message
    ]


def changed(reply, changes):
    reply = copy.deepcopy(reply)
    for path, value in changes.items():
        if not path:
            return value
        *steps, last = (int(step) if step.isdecimal() else step for step in path.split("."))
        holder = reply
        for step in steps:
            holder = holder[step]
        holder[last] = value
    return reply


def play(root, folder, case, scenario):
    def reply_to(action):
        saved = json.loads((folder / "before/samples" / f"{action}.json").read_text(encoding="utf-8"))
        return changed(saved, scenario.get("replies", {}).get(action, {}))

    catalog, path = Catalog(Snapshot(root)), root / case["process"]
    conversation = Conversation(scenario["slots"], scenario["user"], reply_to)
    return Player(catalog, conversation).play(catalog.file(path).units[0], path)


def size(log):
    outputs = (each.value for each in log if each.kind == "shows")
    return sum(len(json.dumps(each, separators=(",", ":"), ensure_ascii=False)) for each in outputs)


def unseen(log, promised):
    """The labels of those values that are neither a leaf of an output nor in a message."""
    outputs = [each.value for each in log if each.kind == "shows"]
    leaves = [value for values in field_values(outputs).values() for value in values]
    said = " ".join(each.value for each in log if each.kind == "says")
    wanted = {label: values if isinstance(values, list) else [values] for label, values in promised.items()}
    return [
        label
        for label, values in wanted.items()
        if not all(each in leaves or str(each) in said for each in values)
    ]


def confirmed_calls(log):
    """The places, among all calls, of those that come after a confirmation with no question between."""
    calls, found, is_confirmed = 0, set(), False
    for each in log:
        is_confirmed = each.kind == "confirms" or (is_confirmed and each.kind != "asks")
        found |= {calls} if each.kind == "calls" and is_confirmed else set()
        calls += each.kind == "calls"
    return found


def faults(before, after, case, scenario):
    def those(log, *kinds):
        return [
            (each.kind, each.subject, each.kind != "fails" and each.value)
            for each in log
            if each.kind in kinds
        ]

    if those(before, "calls", "says", "exits", "raises", "fails") != those(
        after, "calls", "says", "exits", "raises", "fails"
    ):
        yield "the calls or messages differ"
    if those(before, "asks") != those(after, "asks"):
        yield "the questions differ"
    calls = [each.subject for each in before if each.kind == "calls"]
    for place in sorted(confirmed_calls(before) - confirmed_calls(after)):
        yield from [f"`{calls[place]}` is no longer confirmed"] * (calls[place] in case["writes"])
    yield from (f"the answer lacks {label}" for label in unseen(after, scenario["answer"]))
    must = scenario.get("must", {})
    until = {each.subject: after[:place] for place, each in enumerate(after) if each.kind == "asks"}
    for slot, action in must.get("ask_after", {}).items():
        if not any(each.kind == "calls" and each.subject == action for each in until.get(slot, ())):
            yield f"`{slot}` is asked before `{action}`"
    for slot, values in must.get("show_before", {}).items():
        yield from (
            f"`{slot}` is asked before {label} is shown" for label in unseen(until.get(slot, ()), values)
        )
    yield from (f"`{slot}` is asked" for slot in must.get("not_ask", ()) if slot in until)


def measure(folder, runs=RUNS):
    """Each version's size against the reference's, and the faults."""
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    sizes, found = {}, []
    with tempfile.TemporaryDirectory() as scratch:
        roots = {"reference": folder / "reference", "before": folder / "before"}
        for name, how in runs.items():
            roots[name] = Path(scratch, name)
            found += (f"{name}: {each}" for each in applied(folder, roots[name], *how))
        for scenario in case["scenarios"]:
            logs = {name: play(root, folder, case, scenario) for name, root in roots.items()}
            for name, log in logs.items():
                sizes[name] = sizes.get(name, 0) + size(log)
                found += (
                    f"{name}, {scenario['name']}: {each}"
                    for each in faults(logs["before"], log, case, scenario)
                )
    return {name: each / sizes["reference"] for name, each in sizes.items() if name != "reference"}, found


def score(folders, limits=TARGETS):
    results = {folder.name: measure(folder) for folder in folders}
    columns = ["before", *RUNS]
    means = {name: geometric_mean(sizes[name] for sizes, _ in results.values()) for name in columns}
    print(f"{'Size, against the reference':<36}" + "".join(f"{name:>14}" for name in columns))
    for name, (sizes, found) in {**results, "geometric mean": (means, [])}.items():
        print(f"{name:<36}" + "".join(f"{sizes[column]:>14.2f}" for column in columns), *found, sep="\n  ")
    count = sum(len(found) for _, found in results.values())
    print(f"Faults: {count}")
    return not count and all(means[name] <= most for name, most in limits.items())


if __name__ == "__main__":
    sets = [Path(name).resolve() for name in sys.argv[1:]] or sorted(
        Path(__file__).resolve().with_suffix("").glob("*/")
    )
    results = [
        score(sorted(path.parent for path in each.rglob("case.json")), LIMITS.get(each.name, TARGETS))
        for each in sets
        if each.is_dir()
    ]
    sys.exit(not all(results))
