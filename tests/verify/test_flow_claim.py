"""A claim excuses the difference that it states, at its own node, and no other."""

import pytest
from support.changes import Change

from refactorer.expr.mappers import read_mapper
from refactorer.source.edits import Bare
from refactorer.verify import machine
from refactorer.verify.changes import kinds_of
from refactorer.verify.claims import (
    ExtendedConfirmation,
    Policy,
    Projection,
    Respelling,
    Rewording,
    ScriptAsMapper,
    Setting,
)
from refactorer.verify.failures import can_fail_apart_from
from refactorer.verify.spellings import Spellings

SLOTS = """
name: order
description: Orders a part.
slots:
- name: size
  description: %s
- name: colour
  description: The colour.
"""


def test_the_kinds_that_are_reported_follow_from_the_claims():
    policy, projection = Policy(None, [], [], [], 0), Projection(None)
    assert kinds_of([Rewording(None, [])]) == ["flow"]
    assert kinds_of([policy]) == ["flow", "policy"]
    assert kinds_of([projection, policy]) == ["flow", "policy", "projection"]


@pytest.mark.parametrize(
    ("description", "removes", "adds", "expected"),
    [
        ("The size.« Always ask.¦»", [(10, 21)], [], []),
        ("«Always ask. ¦»The size, in cm.", [(0, 6), (7, 11)], [], []),
        ("«Ask for the¦The» size.", [(0, 7)], [], []),
        ("The size.« Always ask.¦»", [(10, 16)], [], ["loses “ask”"]),
        ("«The size, not the weight¦The weight, not the size».", [], [], ["loses “not”"]),
        ("The size«¦ in cm».", [], ["in", "cm"], []),
        ("The size«¦ in cm».", [], ["in"], ["gains “cm”"]),
        ("The size«¦ size».", [], [], ["gains “size”"]),
    ],
)
def test_a_rewording_loses_and_gains_only_what_it_says(tmp_path, description, removes, adds, expected):
    change = Change(tmp_path, SLOTS % description)
    claim = Rewording(change.unit().slots["size"].node, removes, adds)
    assert change.breaches(claim) == [f"flow: the description of `size` {each}" for each in expected]


def test_a_description_may_go_whole(tmp_path):
    change = Change(tmp_path, "slots:\n- name: size\n  data_type: string«\n  description: Always ask.¦»")
    assert change.breaches(Rewording(change.unit().slots["size"].node, [(0, 11)])) == []


def test_a_claim_about_one_slot_does_not_cover_another(tmp_path):
    change = Change(tmp_path, SLOTS % "The size.« Always ask.¦»")
    assert change.breaches(Rewording(change.unit().slots["colour"].node, [(10, 21)])) == [
        'flow: where it has the slot `size`, the description was "The size. Always ask." and is now "The size."'
    ]


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("fallback", "data.colour", "data.colour"),
        ("inference_policy", "always_ask", "always_ask"),
        (
            "resolver",
            "{options: [{display_value: S, value: 1}]}",
            {"options": [{"display_value": "S", "value": Bare("1")}]},
        ),
        (
            "validation_policy",
            "{rule: value > 1, error_message: More.}",
            {"rule": "value > 1", "error_message": "More."},
        ),
    ],
)
def test_a_setting_gets_just_the_value_that_is_claimed(tmp_path, key, text, value):
    change = Change(tmp_path, SLOTS % f"The size.«¦\n  {key}: {text}»")
    node = change.unit().slots["size"].node
    not_as_claimed = f"flow: the `{key}` of `size` is not what the fix says"
    assert change.breaches(Setting(node, key, value)) == []
    assert change.breaches(Setting(node, key, "other")) == [not_as_claimed]
    assert change.breaches(Setting(node, key, None)) == [not_as_claimed]
    assert change.breaches(Rewording(node, []))[0].startswith("flow: where it has the slot `size`, the ")


def test_a_setting_goes_only_if_that_is_claimed(tmp_path):
    change = Change(tmp_path, SLOTS % "The size.«\n  fallback: data.colour¦»")
    node = change.unit().slots["size"].node
    assert change.breaches(Setting(node, "fallback", None)) == []
    assert change.breaches(Setting(node, "fallback", "data.colour")) == [
        "flow: the `fallback` of `size` is not what the fix says"
    ]
    assert change.breaches(Setting(node, "inference_policy", None)) == [
        "flow: where it has the slot `size`, the fallback was data.colour and is now not set"
    ]


@pytest.mark.parametrize("key", ["name", "description"])
def test_no_claim_lets_the_plugin_be_renamed(tmp_path, key):
    change = Change(tmp_path, f"{key}: «one¦other»\nslots: [{{name: size, description: The size.}}]")
    assert change.breaches() == ["flow: the plugin's name or description changes"]


def test_a_slot_that_goes_is_a_breach(tmp_path):
    change = Change(tmp_path, SLOTS % "The size.«\n- {name: kind, description: The kind.}¦»")
    assert change.breaches() == ["flow: it no longer has the slot `kind`"]


def test_a_file_stays_the_kind_that_it_was(tmp_path):
    change = Change(tmp_path, "«steps¦activities»:\n- action: {action_name: send, output_key: sent}")
    assert change.breaches() == ["flow: the result would not be the same kind of plugin file"]


def test_the_breaches_of_every_edited_file_are_given(tmp_path):
    step = "- action: {action_name: «send¦post», output_key: sent}\n- return: {output_mapper: {}}\n"
    change = Change(tmp_path, f"{step}#: other\n{step}")
    assert change.breaches() == ["flow: before, it calls `send`; after, it calls `post`"] * 2


def test_a_failure_that_moves_and_text_that_cannot_be_read_are_doubts(tmp_path):
    change = Change(
        tmp_path,
        """
        activities:
        - action_activity: {action_name: find, output_mapper: "IF «response.rows[0]¦response.ok» == 1 THEN 1 ELSE 1"}
        - action_activity: {action_name: drop}
        - action_activity: {action_name: tell, retries: «1¦2»}
        """,
    )
    assert change.breaches() == [
        "flow?: if <reply of find>.rows[0] fails, the plugin no longer stops before it calls `drop`",
        "flow?: where it calls `tell`, the key `retries` was 1 and is now 2",
    ]


def test_an_output_that_changes_without_a_claim_is_a_breach(tmp_path):
    change = Change(
        tmp_path, "activities: [{action_activity: {action_name: find«¦, output_mapper: response.id»}}]"
    )
    assert change.breaches() == [
        "flow: the output of `find` was <reply of find> and is now <reply of find>.id"
    ]


def test_a_confirmation_covers_just_the_calls_that_are_claimed(tmp_path):
    change = Change(
        tmp_path,
        """
        activities:
        «- action_activity: {action_name: book, confirmation_policy: true, output_mapper: '{}'}
        - action_activity: {action_name: tell, output_mapper: '{}'}¦- action_activity: {action_name: both, confirmation_policy: true}»
        #: both
        «¦- action: {action_name: book, output_key: booking}
        - action: {action_name: tell, output_key: told}
        - return: {output_mapper: '{}'}»
        """,
    )
    nodes = [each.node for each in change.unit().activities()]
    hidden = [Projection(node, trims=[()]) for node in nodes]
    assert change.breaches(ExtendedConfirmation(nodes[0], nodes[:2]), *hidden) == []
    assert change.breaches(ExtendedConfirmation(nodes[0], nodes[:1]), *hidden) == [
        "flow: before, it asks to confirm `book`; after, it asks to confirm `book` and `tell`"
    ]


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        ("«high¦\"'high'\"»", Spellings(words=frozenset({"high"}))),
        ("«a >> b¦\"'a >> b'\"»", Spellings(words=frozenset({"a >> b"}))),
        ("«requestor¦meta_info.user».email", Spellings(paths={("requestor",): ("meta_info", "user")})),
        ("data.«usr¦user».id.$TEXT()", Spellings(paths={("data", "usr"): ("data", "user")})),
        (
            "{RENDER(): {template: '{{data.«usr¦user».id}}'}}",
            Spellings(paths={("data", "usr"): ("data", "user")}),
        ),
        ("«data.a¦data.a.value»", Spellings(paths={("data", "a"): ("data", "a", "value")})),
    ],
)
def test_a_respelling_holds_for_its_own_value(tmp_path, value, spellings):
    change = Change(
        tmp_path, f"- action:\n    action_name: send\n    input_args:\n      to: {value}\n      cc: {value}"
    )
    arguments = change.unit().steps[0].body.get("input_args")
    to, cc = (Respelling(arguments.get(key), spellings) for key in ("to", "cc"))
    assert change.breaches(to, cc) == []
    assert [each.split(" was ")[0].replace("?", "") for each in change.breaches(to)] == [
        "flow: where it calls `send`, the argument `cc`"
    ]


@pytest.mark.parametrize(("written", "is_right"), [("data.user.id", True), ("data.user.name", False)])
def test_a_script_is_taken_for_the_mapper_that_is_claimed(tmp_path, written, is_right):
    change = Change(
        tmp_path,
        f"""
        «- script: {{output_key: id, input_args: {{meant: data.user.id}}, code: meant}}¦»
        - return: {{output_mapper: {{id: «data.id¦{written}»}}}}
        """,
    )
    step = change.unit().steps[0]
    claim = ScriptAsMapper(step.node, read_mapper(step.body.get("input_args").get("meant")))
    wrong = "flow: `id` of `plugin` was data.user.id and is now data.user.name"
    assert change.breaches(claim) == [wrong] * (not is_right)


def test_what_is_too_large_to_run_is_a_doubt(tmp_path, monkeypatch):
    change = Change(
        tmp_path,
        "activities: [{action: {action_name: a«¦, required_slots: []»}}, {action: {action_name: b}}]",
    )
    monkeypatch.setattr(machine, "MAX_EVENTS", 3)
    assert change.breaches() == []
    monkeypatch.setattr(machine, "MAX_EVENTS", 2)
    assert change.breaches() == ["flow?: it has more than 100,000 steps, or is nested too deeply, to be run"]


@pytest.mark.parametrize(
    ("mapper", "other", "expected"),
    [
        ("data.a.id", "data.b", False),
        ("data.a[0]", "data.b[0]", True),
        ("data.a[0]", "data.a[0].id", False),
        ("IF data.ok == 1 THEN data.a[0] ELSE 1", "data.a[0]", False),
        ("data.a[0]", "IF data.ok == 1 THEN data.a[0] ELSE 1", True),
    ],
)
def test_whether_a_mapper_can_fail_where_others_do_not(tmp_path, mapper, other, expected):
    change = Change(tmp_path, f"output_mapper:\n  own: {mapper}\n  other: {other}")
    own, other = change.unit().mapper.fields.values()
    assert can_fail_apart_from(own, [other]) is expected
