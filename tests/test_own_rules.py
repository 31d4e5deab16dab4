"""A second package's rules, found through its entry points by a process of their own."""

import os
import subprocess
import sys

import pytest
from support.goldens import PROJECT

POLITE = """
from refactorer.authoring import Problem, rule

@rule("no-please")
def check(plugin):
    for slot in plugin.slots:
        if "Please give " in slot.description:
            yield Problem(slot, "Too polite.", new_description=slot.description.replace("Please give ", ""))
"""
PLUGIN = """\
slots: [{name: day, description: Please give the day.}]
activities:
  - action_activity: {action_name: delete_badge}
"""


@pytest.fixture
def run_with(workspace, tmp_path):
    workspace.write("p.yaml", PLUGIN)

    def run(source, function, *arguments):
        (tmp_path / "team.py").write_text(source)
        (record := tmp_path / "team-1.dist-info").mkdir(exist_ok=True)
        (record / "METADATA").write_text("Name: team\nVersion: 1\n")
        (record / "entry_points.txt").write_text(f"[refactorer.rules]\nown = team:{function}\n")
        command, environment = [sys.executable, "-m", "refactorer", *arguments], {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(
            command, cwd=workspace.root, env=os.environ | environment, capture_output=True, text=True
        )

    return run


def test_the_guides_rule(run_with):
    source = (PROJECT / "docs/own-rule/house_rules.py").read_text()
    assert source in (PROJECT / "docs/api.md").read_text(encoding="utf-8")
    assert "p.yaml:3:5: warning[unnamed-output]" in run_with(source, "unnamed_output", "check").stdout
    assert "our team" in run_with(source, "unnamed_output", "explain", "unnamed-output").stdout


def test_its_fix_is_priced_checked_and_written(run_with, workspace):
    report = run_with(POLITE, "check", "apply").stdout
    assert "Saves about 2 tokens" in report
    assert "Checked: on every branch" in report
    assert workspace.text("p.yaml") == PLUGIN.replace("Please give ", "")


@pytest.mark.parametrize(
    "source", ["import nothing_like_it", "check = 1", POLITE.replace("plugin.slots", "1 / 0")]
)
def test_a_broken_one_is_named(source, run_with):
    result = run_with(source, "check", "plan")
    assert result.returncode == 2
    assert "`own`" in result.stderr or "`no-please`" in result.stderr
    assert "Traceback" not in result.stderr
