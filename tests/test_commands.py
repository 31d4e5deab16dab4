import os
import subprocess
import sys

import pytest
from support.texts import AMBIGUOUS, CHAIN, ORDER, SLOT

from refactorer import __version__


def in_a_process(workspace, *arguments, **environment):
    command = [sys.executable, "-m", "refactorer", *arguments]
    return subprocess.run(
        command, cwd=workspace.root, env=os.environ | environment, capture_output=True, check=True
    ).stdout


def test_version_and_help(workspace):
    assert workspace.run("--version").stdout == f"refactor {__version__}\n"
    assert "budget" in workspace.run("--help").stdout


def test_shell_completion(workspace):
    words = {"_REFACTOR_COMPLETE": "complete_bash", "COMP_WORDS": "refactor pl", "COMP_CWORD": "1"}
    assert in_a_process(workspace, **words).split() == [b"plan"]


def test_the_json_report_has_the_documented_shape(workspace):
    workspace.write("p.yaml", CHAIN)
    report = workspace.report("plan", "--select", "chained-actions")
    (finding,) = report["findings"]
    assert (report["version"], report["errors"]) == (1, [])
    assert report["files"] == [
        {"path": "p.yaml", "status": "changed"},
        {"path": "compound_actions/list_rooms_for_user.yaml", "status": "created"},
    ]
    assert (
        finding.items()
        >= {
            "rule": "chained-actions",
            "path": "p.yaml",
            "line": 6,
            "column": 5,
            "severity": "warning",
        }.items()
    )
    tokens = finding["fix"]["tokens"]
    assert (finding["fix"]["safety"], tokens["basis"]) == ("safe", "assumed")
    assert tokens["saved"] == tokens["before"] - tokens["after"] > 0


@pytest.mark.parametrize(
    ("flags", "status"), [((), 1), (("--fail-on", "error"), 0), (("--ignore", "rules-in-description"), 0)]
)
def test_check_fails_from_a_severity(flags, status, workspace):
    workspace.write("p.yaml", SLOT)
    assert workspace.run("check", *flags).exit_code == status


def test_a_mistyped_rule_gets_a_suggestion(workspace):
    result = workspace.run("plan", "--select", "chained-action")
    assert result.exit_code == 2
    assert "did you mean `chained-actions`" in result.stderr


def test_colour_only_where_it_is_wanted(workspace, monkeypatch):
    workspace.write("p.yaml", SLOT)
    assert "\x1b" not in workspace.run("plan").stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[32m" in workspace.run("plan").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in workspace.run("plan").stdout


def test_standard_input_goes_to_standard_output(workspace):
    result = workspace.run("apply", "-", stdin=CHAIN)
    assert "rule: value >= 2 AND value <= 40" in result.stdout
    assert result.stdout.endswith(CHAIN[CHAIN.index("activities:") :])
    assert "needs a new file" in " ".join(result.stderr.split())
    assert list(workspace.root.iterdir()) == []


def test_bad_standard_input_comes_back_as_it_was(workspace):
    result = workspace.run("apply", "-", stdin="action_name: [\n")
    assert (result.exit_code, result.stdout) == (2, "action_name: [\n")


def test_interactive_makes_only_what_is_agreed(workspace):
    workspace.write("a.yaml", SLOT)
    workspace.write("b.yaml", SLOT)
    workspace.run("apply", "--interactive", stdin="n\ny\n")
    assert workspace.text("a.yaml") == SLOT
    assert "validation_policy" in workspace.text("b.yaml")


def test_interactive_offers_the_candidates_for_an_ambiguous_field(workspace):
    workspace.write("p.yaml", AMBIGUOUS)
    workspace.write("samples/get_order.json", ORDER)
    result = workspace.run("apply", "-i", stdin="7\n2\n")
    assert "Give a number from 0 to 2" in result.stderr
    mapper = workspace.load("p.yaml")[0]["action_activity"]["output_mapper"]
    assert list(mapper.values()) == ["response.status", "response.shipping.city"]


def test_interactive_writes_nothing_if_it_is_broken_off(workspace):
    workspace.write("a.yaml", SLOT)
    workspace.write("b.yaml", SLOT)
    assert workspace.run("apply", "-i", stdin="y\n").exit_code != 0
    assert workspace.text("a.yaml") == SLOT


def test_output_depends_on_neither_workers_nor_hash_seed(workspace):
    # Plugins of one name want one name for their compound actions, and some can share a file.
    for number in range(45):
        workspace.write(
            f"p{number}.yaml", "name: book\n" + CHAIN.replace("list_rooms", f"list_rooms_{number % 7}")
        )
    alone, shared = (
        in_a_process(
            workspace, "plan", "--no-cache", "--format", "diff", REFACTOR_WORKERS=count, PYTHONHASHSEED=count
        )
        for count in "12"
    )
    assert alone == shared
    assert alone.count(b"--- /dev/null") == 7


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_on_a_terminal(workspace):
    for number in range(100):
        workspace.write(f"p{number}.yaml", "- {name: a, description: The name.}")
    reader, writer = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "refactorer", "check"],
        cwd=workspace.root,
        stderr=writer,
        stdout=subprocess.DEVNULL,
    ):
        shown = b""
        os.close(writer)
        while b"100/100" not in shown:
            shown += os.read(reader, 65536)
    os.close(reader)
    assert b"Planning" in shown


def test_a_second_apply_keeps_the_first_checklist(examples):
    examples.run("apply", "--select", "chained-actions")
    examples.run("apply")
    assert "Create the compound action" in examples.text(".refactor/steps-1.md")
    assert "`steps-1.md`" in examples.text(".refactor/steps.md")


def test_a_new_compound_action_is_not_changed_under_the_process_that_reads_it(workspace):
    template = {"template": "{{#rows}}{{name}} {{/rows}}", "args": {"rows": "response.rows"}}
    activities = [
        {"action_activity": {"action_name": "get_user", "output_key": "user"}},
        {
            "action_activity": {
                "action_name": "list_desks",
                "output_key": "desks",
                "output_mapper": {"text": {"RENDER()": template}},
            }
        },
        {"content_activity": {"text": "Free: {{data.desks.text}}"}},
    ]
    workspace.write("p.yaml", {"activities": activities})
    workspace.run("apply")
    assert "{{#rows}}" in workspace.text("compound_actions/get_user_and_desks.yaml")
