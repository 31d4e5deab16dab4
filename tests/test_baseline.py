"""A baseline hides the findings that it recorded, and no others."""

import json
import shutil

import pytest
from support.cases import cases
from support.goldens import PROJECT
from support.texts import CHAIN, SLOT

from refactorer.engine.rules import installed_rules

BROKEN = (
    "- action_activity: {action_name: %s, input_mapper: {%s: data.a.(}, output_mapper: {id: response.id}}\n"
)


def new_findings(workspace, *arguments):
    report = workspace.report("check", *arguments)
    assert report["errors"] == []
    return [
        each for each in report["findings"] if each["rule"] != "unclear-slot"
    ]  # copies share a description


def test_old_findings_are_hidden_wherever_they_move(workspace):
    workspace.write("p.yaml", SLOT)
    assert workspace.run("check", "--write-baseline").exit_code == 0
    assert workspace.run("check").exit_code == 0
    workspace.write("p.yaml", SLOT.replace("seats\n", "desks\n") + SLOT)
    (new,) = new_findings(workspace)
    assert "`desks`" in new["message"]


@pytest.mark.parametrize("other", [("get_b", "id"), ("get_a", "key")])
def test_a_fixed_finding_does_not_cover_a_new_one_at_another_node(workspace, other):
    workspace.write("p.yaml", BROKEN % ("get_a", "id"))
    workspace.run("check", "--write-baseline")
    workspace.write("p.yaml", BROKEN % other)
    assert [each["rule"] for each in new_findings(workspace)] == ["invalid-expression"]


def test_a_node_has_the_same_name_whichever_fixes_come_before_its_finding(examples):
    examples.run("check", "--write-baseline")
    for rule in {each["rule"] for each in json.loads(examples.text("refactor-baseline.json"))["findings"]}:
        listed = {(each["path"], each["line"]) for each in examples.findings() if each["rule"] == rule}
        assert listed.isdisjoint(
            (each["path"], each["line"]) for each in new_findings(examples, "--select", rule)
        )


def test_the_file_holds_no_wording(workspace):
    workspace.write("p.yaml", CHAIN)
    workspace.run("check", "--write-baseline")
    known = {"path": "p.yaml", "severity": "warning", "count": 1}
    assert json.loads(workspace.text("refactor-baseline.json")) == {
        "version": 2,
        "findings": [
            {**known, "rule": "chained-actions", "node": "activities[get_user > user]"},
            {**known, "rule": "rules-in-description", "node": "slots[seats].description"},
        ],
    }


@pytest.mark.parametrize("version", [1, 2])
@cases("files/baseline-hides-an-error")
def test_advice_does_not_cover_an_error(case, version):
    case.write("samples/get_report.json", {"text": "word " * 6000})
    case.run("check", "--write-baseline")
    if version == 1:
        known = {"path": "p.yaml", "rule": "large-response", "subject": "get_report", "count": 1}
        case.write("refactor-baseline.json", {"version": 1, "findings": [known]})
    assert new_findings(case) == []
    case.write("samples/get_report.json", {"text": "word " * 9000})
    assert case.run("check").exit_code == 1


def test_version_1_covers_by_count_and_an_error_only_if_its_rule_reports_nothing_else(workspace):
    shutil.copytree(PROJECT / "tests/stored/version-1/before", workspace.root, dirs_exist_ok=True)
    assert [each["rule"] for each in new_findings(workspace)] == ["invalid-expression"]
    workspace.run("check", "--write-baseline", "broken.yaml")  # what it holds of the other file stays
    assert new_findings(workspace) == []
    second = SLOT.replace("seats\n", "desks\n").replace("\n", "\n  ")
    workspace.write("rooms.yaml", workspace.text("rooms.yaml").replace("  - name", f"  {second}- name"))
    assert [each["rule"] for each in new_findings(workspace)] == ["rules-in-description"]


def test_a_rule_that_is_said_to_report_only_errors_does():
    reports = "".join(path.read_text(encoding="utf-8") for path in PROJECT.glob("golden/*/*/report.txt"))
    for name in (name for name, rule in installed_rules().items() if rule.finds_only_errors):
        assert [each for each in ("error", "warning", "info") if f"{each}[{name}]" in reports] == ["error"]


@pytest.mark.parametrize("content", ["{", {"version": 99}, [], {"version": 2, "findings": [{"path": "a"}]}])
def test_a_damaged_baseline_is_an_error(content, workspace):
    workspace.write("refactor-baseline.json", content)
    assert workspace.run("check").stderr.startswith("refactor-baseline.json:1:1: ")


@pytest.mark.parametrize("narrowing", [["b.yaml"], ["--select", "missing-return"]])
def test_it_keeps_what_a_narrower_run_did_not_check(narrowing, workspace):
    for name in ("a.yaml", "b.yaml"):
        workspace.write(name, SLOT)
    workspace.run("check", "--write-baseline")
    workspace.run("check", "--write-baseline", *narrowing)
    assert workspace.run("check").exit_code == 0


@pytest.mark.parametrize(("written_for", "checked"), [(".", "team"), ("team", "."), (".", ".")])
def test_a_folder_with_its_own_settings_has_its_own_baseline(workspace, written_for, checked):
    workspace.write("team/refactor.toml", 'baseline = "known.json"')
    workspace.write("team/p.yaml", SLOT)
    workspace.run("check", "--write-baseline", written_for)
    assert new_findings(workspace, checked) == []
    workspace.write("team/p.yaml", "- {name: seats, description: How many., data_type: integer}")
    workspace.run("check", "--write-baseline", written_for)
    assert json.loads(workspace.text("team/known.json"))["findings"] == []


def process_that_says(*texts, condition="data.days > 3"):
    blocks = [{"content_activity": {"text": each}} for each in texts]
    decision = {"required_slots": ["days"], "cases": [{"condition": condition, "activities": blocks}]}
    return {
        "slots": [{"name": "days", "description": "Days.", "data_type": "integer"}],
        "activities": [{"decision_policy": decision}],
    }


def test_blocks_with_no_name_do_not_cover_each_other(workspace):
    workspace.write("p.yaml", process_that_says("Hello {{data.gone}}"))
    workspace.run("check", "--write-baseline")
    workspace.write(
        "p.yaml", process_that_says("Oops {{data.other}}", "Hello {{data.gone}}", condition="data.days > 4")
    )
    assert ["`other`" in each["message"] for each in new_findings(workspace)] == [True]


def test_one_mistake_in_an_expression_does_not_cover_another(workspace):
    def write(reads):
        call = {"action_name": "post", "input_mapper": {"x": reads}, "output_mapper": {"id": "response.id"}}
        workspace.write(
            "p.yaml",
            {"slots": [{"name": "a", "description": "A."}], "activities": [{"action_activity": call}]},
        )

    write("[data.gone]")
    workspace.run("check", "--write-baseline")
    write("[data.other, data.gone]")
    assert ["`other`" in each["message"] for each in new_findings(workspace)] == [True]
