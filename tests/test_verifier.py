import subprocess

import pytest
from support.texts import CHAIN, SLOT

from refactorer.engine import selection
from refactorer.engine.rules import Finding, Fix, Rule
from refactorer.source.edits import Set
from refactorer.tokens.savings import Cost, Saving

PROCESS = """\
slots:
  - {name: title, description: What is wrong., data_type: string}
activities:
  - action_activity: {action_name: prepare, required_slots: [title], input_mapper: {title: data.title}, output_key: found}
  - decision_policy:
      cases:
        - condition: data.found.count > 0
          activities:
            - content_activity: {text: "Already open: {{data.found.key}}"}
            - exit: {}
  - action_activity:
      action_name: create_ticket
      input_mapper: {owner: data.found.owner, title: data.title.$NEW_FUNCTION()}
      confirmation_policy: true
"""
FIRST = "  - action: {action_name: get_user, output_key: user}\n"
SECOND = "  - action: {action_name: search, input_args: {text: data.title}, output_key: hits}\n"
STEPS = f"steps:\n{FIRST}{SECOND}  - return:\n      output_mapper: {{owner: data.user.id, count: data.hits.total, key: data.hits.key}}\n"
FAULTS = {
    "a swapped field": ("owner: data.user.id", "owner: data.hits.id"),
    "a dropped input": ("input_mapper: {title: data.title}, ", ""),
    "a dropped argument": ("owner: data.found.owner, ", ""),
    "a reordered step": (FIRST + SECOND, SECOND + FIRST),
    "a repeated step": (FIRST, FIRST + FIRST),
    "a lost confirmation": ("confirmation_policy: true", "confirmation_policy: false"),
    "a lost question": ("required_slots: [title], ", ""),
    "a lost exit": ("            - exit: {}\n", ""),
    "a changed condition": ("count > 0", "count > 1"),
    "a changed message in a branch": ("{{data.found.key}}", "{{data.found.count}}"),
    "another action": ("action_name: search", "action_name: search_all"),
    "no waiting": ("output_key: found", "output_key: found, wait_execution: false"),
    "inferred instead of asked": ("data_type: string", "data_type: string, inference_policy: always_infer"),
}


def verify(workspace, old, new):
    assert old in PROCESS + STEPS
    for name, text in (("p.yaml", PROCESS), ("compound_actions/prepare.yaml", STEPS)):
        workspace.write(f"before/{name}", text)
        workspace.write(f"after/{name}", text.replace(old, new))
    return workspace.run("verify", "before", "after")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_with_a_line_on_each_side(fault, workspace):
    result = verify(workspace, *FAULTS[fault])
    assert result.exit_code == 1
    assert "before before/" in result.stdout
    assert "after  after/" in result.stdout


@pytest.mark.parametrize(
    ("old", "new"), [("hits", "matches"), ("data.user.id", """'data["user"].id'"""), ("count > 0", "count>0")]
)
def test_another_spelling_is_the_same(old, new, workspace):
    assert verify(workspace, old, new).exit_code == 0


def test_a_new_policy_is_listed_but_is_no_difference(workspace):
    result = verify(
        workspace, "data_type: string", "data_type: string, validation_policy: {rule: value != NULL}"
    )
    assert result.exit_code == 0
    assert "validation rule was not set" in result.stdout


def test_a_change_in_what_cannot_be_read_cannot_be_determined(workspace):
    workspace.write("a/p.yaml", "- action_activity: {action_name: a, input_mapper: {b: data.b >> 1}}")
    workspace.write("b/p.yaml", "- action_activity: {action_name: a, input_mapper: {b: data.b >> 2}}")
    assert workspace.run("verify", "a", "b").exit_code == 2
    assert workspace.report("verify", "a", "b")["verdict"] == "cannot determine"


def test_a_safe_apply_is_the_same_as_the_revision_before(examples):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "before"]):
        subprocess.run(["git", *command], cwd=examples.root, check=True)
    examples.run("apply")
    assert examples.run("verify", "HEAD").exit_code == 0
    name = "time-off/request_time_off.yaml"
    examples.write(name, examples.text(name).replace("days: data.days", "days: 1"))
    assert f"HEAD:{name}:" in examples.run("verify", "HEAD").stdout
    assert examples.run("verify", "HEAD").exit_code == 1
    assert "not a file, a folder or a git revision" in examples.run("verify", "no-such-branch").stderr


def test_a_fault_behind_thirty_decisions_is_found(workspace):
    """There are 2**30 paths, so this ends only if they are not walked one by one."""
    call = "{action_activity: {action_name: %s, input_mapper: {last: data.last.id}, output_key: last}}"
    decision = "- decision_policy: {cases: [{condition: data.last.n > %d, activities: [%s]}]}\n"
    text = (
        "activities:\n- action_activity: {action_name: start, output_key: last}\n"
        + "".join(decision % (n, call % f"step_{n}") for n in range(30))
        + f"- {call % 'finish'}\n"
    )
    workspace.write("a/p.yaml", text)
    workspace.write(
        "same/p.yaml", text.replace("data.last", "data.latest").replace("key: last", "key: latest")
    )
    workspace.write("other/p.yaml", text.replace("n > 29", "n > 28"))
    assert [workspace.run("verify", "a", name).exit_code for name in ("same", "other")] == [0, 1]


def test_a_wrong_fix_is_withheld_and_the_right_one_beside_it_is_made(workspace, monkeypatch):
    def check(context):
        respellings = {"data.user.site": "data.user.city", "data.seats": 'data["seats"]'}
        for node in context.file.document.roots[0].walk():
            if new := respellings.get(getattr(node, "value", None)):
                saving = Saving(Cost.exactly(0), Cost.exactly(0), "counted")
                yield Finding(node, "Respell.", fix=Fix("Respell", [Set(node, new)], saving))

    monkeypatch.setattr(selection, "installed_rules", lambda: {"faulty": Rule("faulty", check)})
    workspace.write("p.yaml", CHAIN)
    wrong, right = workspace.report("apply")["findings"]
    assert (wrong["fix"], right["fix"]["verified"]) == (None, True)
    assert "bug in refactor" in wrong["message"]
    assert workspace.text("p.yaml") == CHAIN.replace("data.seats", 'data["seats"]')


def test_a_file_that_is_gone_is_a_difference(workspace):
    for name in ("a/p.yaml", "a/q.yaml", "b/p.yaml"):
        workspace.write(name, SLOT)
    assert workspace.run("verify", "a", "b").exit_code == 1


BUTTON = "- notify: {output_key: n, recipient_id: data.u, message: data.m, actions: [{system_action: {input_args: {%s}}}]}"
CATCH = "- try_catch: {try: {steps: [{action: {action_name: a, output_key: b}}]}, catch: {on_status_code: %s, steps: []}}"


@pytest.mark.parametrize(
    ("text", "before", "after", "status"),
    [
        (BUTTON, "from: data.a, to: data.b", "to: data.a, from: data.b", 1),
        (BUTTON, "from: data.a, to: data.b", "to: data.b, from: data.a", 0),
        (CATCH, "[400]", "400", 0),
        (CATCH, "[400]", "[400, 404]", 1),
    ],
)
def test_settings_are_compared_by_what_they_mean(text, before, after, status, workspace):
    workspace.write("a/steps.yaml", text % before)
    workspace.write("b/steps.yaml", text % after)
    assert workspace.run("verify", "a", "b").exit_code == status


def test_a_file_is_not_compared_with_its_own_folder(examples):
    assert "cannot be compared" in examples.run("verify", "time-off/request_time_off.yaml").stderr


def test_a_slot_may_be_collected_before_the_output_that_it_reads(workspace):
    chain = [
        {"action_activity": {"action_name": "get_user", "output_key": "user"}},
        {"action_activity": {"action_name": "get_desk", "input_mapper": {"id": "data.user.id"}}},
    ]
    booking = {"action_activity": {"action_name": "book", "required_slots": ["day"]}}
    branch = {"condition": "meta_info.user.role == 'staff'", "activities": [*chain, booking, {"exit": {}}]}
    slot = {"name": "day", "description": "The day.", "fallback": "data.user.first_day"}
    workspace.write(
        "p.yaml", {"slots": [slot], "activities": [{"decision_policy": {"cases": [branch]}}, booking]}
    )
    workspace.run("apply")
    assert "data.user" not in workspace.load("p.yaml")["slots"][0]["fallback"]


def test_a_slot_may_read_an_output_that_is_only_written_after_it(workspace):
    chain = [
        {"action_activity": {"action_name": "get_user", "required_slots": ["day"], "output_key": "user"}},
        {"action_activity": {"action_name": "get_desk"}},
    ]
    slot = {"name": "day", "description": "The day.", "fallback": "data.user.first_day"}
    workspace.write("p.yaml", {"slots": [slot], "activities": chain})
    workspace.run("apply")
    assert len(workspace.load("p.yaml")["activities"]) == 1
