"""Times jobs at two sizes, one ten times the other, and prints the ratios: python benchmarks/growth.py"""

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from harness import run_rule

from refactorer import api
from refactorer.workspace.risks import ALL_RISKS

MOST = 12
TESTS = 1_000
RECORDS = 20_000  # about 5 MB


def record(number):
    return {
        "id": number,
        "name": f"Account {number}",
        "status": "active",
        "self": f"https://api.example.com/v2/accounts/{number}",
        "owner": {
            "id": number * 7,
            "name": f"Owner {number}",
            "avatar_url": f"https://example.com/{number}.png",
        },
        "updated_at": "2031-03-09T09:00:00Z",
    }


def listed(count):
    return {"total": count, "accounts": [record(each) for each in range(count)]}


def keyed(count):
    return {"total": count, "accounts": {f"u{each}@example.com": record(each) for each in range(count)}}


def choosing(shape, rule, mapper=None):
    def job(share):
        activity = {
            "action_name": "list_accounts",
            "output_key": "found",
            **({"output_mapper": mapper} if mapper else {}),
        }
        plugin = {
            "description": "Lists accounts and tells the user each one's name and status.",
            "activities": [{"action_activity": activity}],
        }
        sample = shape(int(RECORDS * share))
        return lambda: run_rule(rule, plugin, {"list_accounts": sample}, allowed=ALL_RISKS)

    return job


def testing(share):
    root = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    shutil.copytree(
        Path(__file__).parent / "plugins/marketplace/okta-assign-application/before", root, dirs_exist_ok=True
    )
    expect = {"confirms": ["Okta_Assign_User_To_Application"], "sees": ["PROVISIONED"], "max_tokens": 5000}
    tests = [
        {"name": f"test {each}", "slots": {"app_name": f"app {each}"}, "expect": expect}
        for each in range(int(TESTS * share))
    ]

    def run():
        # A new comment each time, so that the file is read afresh.
        (root / "assign_application.test.yaml").write_text(f"# {time.time()}\n{json.dumps({'tests': tests})}")
        assert api.test(root).passed

    return run


SCRATCH = tempfile.TemporaryDirectory()
INSTRUCTION = {"system_instructions": "Show only the status and the name."}
JOBS = {
    "playing tests": testing,
    "choosing from a list": choosing(listed, "unmapped-response"),
    "choosing from keyed records": choosing(keyed, "unmapped-response"),
    "an instruction, on a list": choosing(listed, "instructions-select-fields", INSTRUCTION),
    "an instruction, on keyed records": choosing(keyed, "instructions-select-fields", INSTRUCTION),
}


def seconds(run):
    start = time.process_time()
    run()
    return time.process_time() - start


def ratio(job):
    small, large = job(0.1), job(1)
    small()  # loads what every run needs
    best = [min(seconds(run) for _ in range(2)) for run in (small, large)]
    return best[1] / best[0], best[1]


if __name__ == "__main__":
    from refactorer.cli.main import collect_less_often

    collect_less_often()
    results = {name: ratio(job) for name, job in JOBS.items()}
    for name, (times, took) in results.items():
        print(f"{name:<36}{times:>6.1f} times as long ({took:.1f} s){'  misses its target' * (times > MOST)}")
    sys.exit(any(times > MOST for times, _ in results.values()))
