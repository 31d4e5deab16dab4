"""Each folder `golden/<rule>/<case>/` holds `before/`, `report.txt`, and in `after/` the files that change."""

import shutil
import subprocess
from pathlib import Path

from support.goldens import each_case, open_case
from support.promises import apply_and_check
from support.workspace import Workspace


@each_case
def test_report_and_result(case, workspace, request):
    flags = open_case(case, workspace)
    report = workspace.run("plan", *flags).stdout
    before, after, _ = apply_and_check(workspace, *flags)
    changed = {name: data for name, data in after.items() if data != before.get(name)}
    expected = Workspace(case / "after")
    if request.config.getoption("--update-goldens"):
        shutil.rmtree(expected.root, ignore_errors=True)
        (case / "report.txt").write_bytes(report.encode())
        for name, data in changed.items():
            expected.write(name, data)
    assert report == (case / "report.txt").read_bytes().decode()
    assert changed == expected.files()


@each_case
def test_all_rules_together_and_the_patch(case, workspace, tmp_path):
    open_case(case, workspace)
    patched = Workspace(Path(shutil.copytree(workspace.root, tmp_path / "patched")))
    if patch := workspace.run("plan", "--unsafe", "--format", "diff").stdout_bytes:
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=patched.root, check=True)
    _, after, _ = apply_and_check(workspace, "--unsafe")
    assert patched.files() == after
