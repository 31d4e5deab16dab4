"""Rules between two slots, and defaults that are not constants."""

import pytest

from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.parser import parse_expression
from refactorer_transforms.slots.rules_in_description.across_slots import _Check

START = {"name": "start_date", "data_type": "string", "description": "First day off, in YYYY-MM-DD format."}
ALLOW = "--select", "rules-in-description", "--allow", "changes-dialogue"


def write(workspace, *slots):
    calls = [
        {"action_activity": {"action_name": f"get_{each['name']}", "required_slots": [each["name"]]}}
        for each in slots
    ]
    workspace.write("p.yaml", {"slots": list(slots), "activities": calls})


def end_date(words, meaning="Last day off, in YYYY-MM-DD format."):
    return {"name": "end_date", "data_type": "string", "description": f"{meaning} {words}"}


def stops(decision, **data):
    return any(
        evaluate(parse_expression(each["condition"]), Scope({"data": data})) for each in decision["cases"]
    )


def test_the_decision_comes_before_the_first_activity_that_has_both(workspace):
    write(workspace, START, end_date("Must be after the start date, and at most 30 days later."))
    workspace.run("apply", *ALLOW)
    first, added, last = workspace.load("p.yaml")["activities"]
    decision = added["decision_policy"]
    assert (first["action_activity"]["action_name"], last["action_activity"]["action_name"]) == (
        "get_start_date",
        "get_end_date",
    )
    assert decision["required_slots"] == ["end_date"]
    days = ["2031-03-01", "2031-03-02", "2031-03-31", "2031-04-01"]
    assert [stops(decision, start_date=days[0], end_date=each) for each in days] == [True, False, False, True]
    assert "Before `get_end_date`, add a decision policy" in workspace.text(".refactor/steps.md")
    assert workspace.report("apply", *ALLOW)["files"] == []


def test_it_is_never_added_without_its_risk(workspace):
    write(workspace, START, end_date("Must be after the start date."))
    workspace.run("apply", "--select", "rules-in-description")
    assert "decision_policy" not in workspace.text("p.yaml")


def test_numbers_are_compared_too(workspace):
    write(
        workspace,
        {"name": "headcount", "data_type": "integer", "description": "How many come."},
        {
            "name": "meals",
            "data_type": "integer",
            "description": "Meals to order. Cannot exceed the headcount.",
        },
    )
    workspace.run("apply", *ALLOW)
    decision = workspace.load("p.yaml")["activities"][1]["decision_policy"]
    assert [stops(decision, headcount=4, meals=each) for each in (4, 5)] == [False, True]


@pytest.mark.parametrize(
    ("slot", "cause"),
    [
        (end_date("Must be after the hire date."), "No one slot is called"),
        (end_date("Must be after the start date.", "Last day, as DD/MM/YYYY."), "YYYY-MM-DD"),
        (end_date("At most 2 months after the start date."), "Give it in days"),
        (
            {"name": "days", "data_type": "integer", "description": "Days. Cannot exceed the start date."},
            "not both",
        ),
    ],
)
def test_what_cannot_be_compared_is_reported_with_its_cause(slot, cause, workspace):
    write(workspace, START, slot)
    found = workspace.report("apply", "--select", "rules-in-description", "--unsafe")["findings"]
    assert "decision_policy" not in workspace.text("p.yaml")
    assert any(cause in each["message"] for each in found)


@pytest.mark.parametrize("condition", ["TRUE", "FALSE"])
def test_the_claim_refuses_a_decision_that_stops_the_wrong_values(condition, workspace, monkeypatch):
    monkeypatch.setattr(_Check, "condition", condition)
    write(workspace, START, end_date("Must be after the start date."))
    workspace.run("apply", *ALLOW)
    assert "decision_policy" not in workspace.text("p.yaml")


@pytest.mark.parametrize(
    ("words", "fallback"),
    [
        ("Defaults to the start date.", "data.start_date"),
        ("If not given, use today.", '$FORMAT_TIME($TIME(), "%Y-%m-%d")'),
        ("Defaults to the user's own email.", "meta_info.user.email_addr"),
        ("This is optional.", "NULL"),
        ("Defaults to whatever suits the team.", None),
    ],
)
def test_a_default_that_is_no_constant(words, fallback, workspace):
    write(workspace, START, end_date(words, "Last day off."))
    assert workspace.report("apply", "--select", "default-in-description")["files"] == []
    workspace.run("apply", "--select", "default-in-description", "--unsafe")
    assert workspace.load("p.yaml")["slots"][1].get("fallback") == fallback
