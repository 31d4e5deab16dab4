"""The claims of a fold that moves a question or a confirmation, or takes in a decision."""

import pytest
from support.changes import Change

from refactorer.verify.claims import ExtendedConfirmation, MovedQuestion, Projection

QUESTION = """
    slots: [{name: why, description: Why.}, {name: when, description: When.}]
    activities:
    «- action_activity: {action_name: %(first)s, required_slots: [when], output_mapper: '{}'}
    - action_activity: {action_name: tell, required_slots: [why], output_mapper: '{}'}¦- action_activity: {action_name: both, required_slots: %(slots)s}»
    #: both
    «¦- action: {action_name: %(first)s, output_key: a}
    - action: {action_name: tell, output_key: b}
    - return: {output_mapper: '{}'}»
    #: get_either
    - switch: {cases: [{condition: data.a, steps: [{action: {action_name: %(inner)s, output_key: a}}]}]}
    - return: {output_mapper: '{}'}
    """


def hidden(change):
    return [Projection(each.node, trims=[()]) for each in change.unit().activities()]


@pytest.mark.parametrize(
    ("first", "inner", "slots", "passes", "holds"),
    [
        ("get_user", "get_a", "[when, why]", 1, True),
        ("get_either", "get_a", "[when, why]", 1, True),
        ("get_either", "delete_a", "[when, why]", 1, False),
        ("delete_user", "get_a", "[when, why]", 1, False),
        ("get_user", "get_a", "[when, why]", 2, False),
        ("get_user", "get_a", "[why, when]", 1, False),
    ],
)
def test_a_question_passes_just_the_look_ups_that_are_claimed(tmp_path, first, inner, slots, passes, holds):
    change = Change(tmp_path, QUESTION % {"first": first, "inner": inner, "slots": slots})
    process = change.unit()
    claim = MovedQuestion(process.slots["why"].node, [each.node for each in process.blocks[:passes]])
    assert (change.breaches(claim, *hidden(change)) == []) is holds
    assert change.breaches(*hidden(change))


CONFIRMATION = """
    activities:
    «- action_activity: {action_name: get_user, output_key: user, output_mapper: {id: response.id}}
    - action_activity: {action_name: book, confirmation_policy: true, input_mapper: {by: data.user.id, what: "'Desk'"}, output_mapper: '{}'}¦- action_activity: {action_name: both, %s}»
    #: both
    «¦- action: {action_name: get_user, output_key: user}
    - action: {action_name: book, input_args: {by: data.user.id, what: %s}, output_key: b}
    - return: {output_mapper: '{}'}»
    """


@pytest.mark.parametrize(
    ("activity", "argument", "expected"),
    [
        ("confirmation_policy: true, input_mapper: {what: \"'Desk'\"}", "data.what", []),
        (
            "confirmation_policy: true",
            "\"'Desk'\"",
            ['flow?: the user no longer sees "Desk" when confirming `book`'],
        ),
        ("wait_execution: true", "\"'Desk'\"", ["flow: it no longer asks to confirm `book`"]),
    ],
)
def test_a_confirmation_moves_with_the_arguments_that_are_known_by_then(
    tmp_path, activity, argument, expected
):
    change = Change(tmp_path, CONFIRMATION % (activity, argument))
    nodes = [each.node for each in change.unit().blocks]
    assert change.breaches(ExtendedConfirmation(nodes[1], nodes), *hidden(change)) == expected


SWITCH = """
    activities:
    «- action_activity: {action_name: get_user, output_key: user}
    - decision_policy:
        cases: [{condition: data.user.ok, activities: [{action_activity: {action_name: open, confirmation_policy: %s}}]}]
        default: {activities: [{action_activity: {action_name: shut, confirmation_policy: %s}}]}¦- action_activity: {action_name: all, confirmation_policy: %s}»
    #: all
    «¦- action: {action_name: get_user, output_key: user}
    - switch:
        cases:
        - condition: data.user.ok
          steps: [{action: {action_name: open, output_key: a}}, {return: {output_mapper: {name: data.user.name, id: data.a.id}}}]
        default:
          steps: [{action: {action_name: shut, output_key: b}}, {return: {output_mapper: %s}}]»
    """
RIGHT = "{name: data.user.name, id: data.b.id}"


def switch_breaches(tmp_path, confirms, returned):
    change = Change(tmp_path, SWITCH % (*confirms.split(), returned))
    first, *others = activities = list(change.unit().activities())
    claims = [Projection(first.node, [()], keeps=[("output", "name")])]
    claims += (Projection(each.node, [()], keeps=[("output", "id")]) for each in others)
    claims += (
        ExtendedConfirmation(each.node, [one.node for one in activities]) for each in others if each.confirmed
    )
    return change.breaches(*claims)


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        (RIGHT, []),
        ("{id: data.b.id}", ["projection: the model no longer gets <reply of get_user>.name"]),
        (
            "{name: data.user.name, id: data.a.id}",
            ["projection: the model no longer gets <reply of shut>.id"],
        ),
        (
            "{name: data.user.name, id: data.b.id, pin: data.b.pin}",
            ["projection: the model still gets <reply of shut>.pin, which the fix does not name"],
        ),
    ],
)
def test_what_the_model_gets_is_checked_on_each_branch_of_a_switch(tmp_path, returned, expected):
    assert switch_breaches(tmp_path, "false false false", returned) == expected


@pytest.mark.parametrize(
    ("confirms", "holds"),
    [
        ("true true true", True),
        ("true false true", False),
        ("false false true", False),
        ("true true false", False),
    ],
)
def test_one_confirmation_stands_for_those_of_every_branch(tmp_path, confirms, holds):
    assert (switch_breaches(tmp_path, confirms, RIGHT) == []) is holds


FIRST = "{CONDITIONAL(): {condition: response.rows != NULL AND response.rows.$LENGTH() > 0, on_pass: [{id: 'response.rows[0].id'}], on_fail: response.rows}}"
IDS = "{CONDITIONAL(): {condition: response.rows == NULL, on_pass: NULL, on_fail: {MAP(): {items: response.rows, converter: {id: item.id}}}}}"
OR_EMPTY = "{MAP(): {items: 'IF response.rows == NULL THEN [] ELSE response.rows', converter: {id: item.id}}}"
RECORD = "{CONDITIONAL(): {condition: response.rows == NULL, on_pass: NULL, on_fail: {id: response.rows.id}}}"
READER = """
    activities:
    - action_activity: {action_name: get_list, output_key: it, output_mapper: {rows: «response.rows¦%s»}}
    - action_activity: {action_name: %s, confirmation_policy: true, input_mapper: {rows: %s}, output_mapper: '{}'}
    #: send_each
    - for: {each: row, index: at, in: data.rows, output_key: all, steps: [{action: {action_name: send, input_args: {to: row.%s}, output_key: a}}]}
    - return: {output_mapper: '{}'}
    """


def is_served(tmp_path, mapper, action, read, field="id"):
    change = Change(tmp_path, READER % (mapper, action, read, field))
    claim = Projection(change.unit().blocks[0].node, [()], operands=[("output", "rows")])
    return change.breaches(claim) == []


@pytest.mark.parametrize(
    ("read", "serving"),
    [
        ("'data.it.rows[0].id'", [FIRST, IDS, OR_EMPTY]),
        ("'data.it.rows[0].name'", []),
        ("'data.it.rows[1].id'", [IDS, OR_EMPTY]),
        ("data.it.rows == NULL", [FIRST, IDS, RECORD]),
        ("data.it.rows.id", [RECORD]),
        ("data.it.rows.$LENGTH()", [IDS]),
        ("data.it.rows.$LENGTH() == 1", [IDS]),
        *(
            (f"data.it.rows.$LENGTH() {test}", [FIRST, IDS])
            for test in ("== 0", "!= 0", "> 0", "<= 0", "< 1", ">= 1")
        ),
        ("'data.it.rows.$FILTER(r => r.id == 1)[0].id'", [IDS]),
        ("'data.it.rows.$FILTER(r => r.name == 1)[0].id'", []),
        ("'data.it.rows.$FILTER(r => r.id == 1)[0].name'", []),
        ("data.it.rows.$ANY(r => r.id == 1)", [IDS]),
        (
            "{MAP(): {items: {FILTER(): {items: data.it.rows, condition: item.id}}, converter: item.id}}",
            [IDS],
        ),
        ("{FILTER(): {items: data.it.rows, condition: item.id}}", []),
    ],
)
def test_a_value_that_is_cut_down_serves_only_the_readers_that_need_no_more(tmp_path, read, serving):
    assert [
        each for each in (FIRST, IDS, OR_EMPTY, RECORD) if is_served(tmp_path, each, "send", read)
    ] == serving


@pytest.mark.parametrize(
    ("mapper", "field", "holds"),
    [(IDS, "id", True), (IDS, "name", False), (FIRST, "id", False), (OR_EMPTY, "id", False)],
)
def test_a_list_that_is_cut_down_is_followed_into_a_callees_loop(tmp_path, mapper, field, holds):
    assert is_served(tmp_path, mapper, "send_each", "data.it.rows", field) is holds
