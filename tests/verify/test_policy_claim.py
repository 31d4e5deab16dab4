"""The rule that was written is run on the values that the fix read from the description."""

import pytest
from support.changes import Change

from refactorer.verify.claims import Policy, Rewording, Statement

NOW = 1_800_000_000
DESCRIPTION = "The count. At most 20. Else ask again."
LIMIT, ASK_AGAIN = (11, 22), (23, 38)
AT_MOST = Statement(LIMIT, lets_in=[20], keeps_out=[21])


def breaches(
    root,
    rule="«¦{rule: value <= 20, error_message: Fewer.}»",
    *,
    before=DESCRIPTION,
    after="The count.",
    statements=(AT_MOST,),
    framing=(ASK_AGAIN,),
    examples=(),
    rest="",
):
    change = Change(
        root, f"slots:\n- name: count\n  description: «{before}¦{after}»\n  validation_policy: {rule}\n{rest}"
    )
    node = change.unit().slots["count"].node
    found = change.breaches(
        Policy(node, statements, framing, examples, NOW), Rewording(node, [(0, len(before))])
    )
    return [each.removeprefix("policy: the policy of `count` ") for each in found]


def new(rule):
    return f"«¦{{rule: '{rule}', error_message: Fewer.}}»"


def unstated(test):
    return f"tests `{test}`, which is not what the description states"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("value <= 20", []),
        ("(value < 21)", []),
        ("value < 20", [unstated("value < 20")]),
        ("value <= 21", ["accepts 21", unstated("value <= 21")]),
        ("value <= 20 AND value > 0", [unstated("value > 0")]),
        ("value == 0 OR (value <= 20)", []),
        ("value == 0 OR value == 1 OR (value > 1 AND value <= 20)", [unstated("value > 1")]),
        ("value == 21 OR (value <= 20)", ["accepts 21"]),
        ("$UNHEARD_OF(value, 20)", [unstated("$UNHEARD_OF(value, 20)")]),
    ],
)
def test_each_test_is_a_limit_that_was_stated(tmp_path, rule, expected):
    assert breaches(tmp_path, new(rule)) == expected


def test_a_statement_with_no_values_supports_no_test(tmp_path):
    assert breaches(tmp_path, after=DESCRIPTION, statements=[Statement(LIMIT)]) == [unstated("value <= 20")]


def test_a_statement_that_keeps_nothing_out_stays_with_its_framing(tmp_path):
    loose = [Statement(LIMIT, lets_in=[20])]
    lost = "does not enforce the words that left the description, such as “{}”"
    assert breaches(tmp_path, after=DESCRIPTION, statements=loose) == []
    assert breaches(tmp_path, statements=loose) == [lost.format("at")]
    assert breaches(tmp_path, after="The count. At most 20.", statements=loose) == [lost.format("else")]
    assert breaches(tmp_path, framing=[]) == [lost.format("else")]


@pytest.mark.parametrize(
    ("rule", "message", "expected"),
    [
        ("value != 13 AND value <= 20", "Not 13. Fewer.", []),
        ("value <= 20", "Not 13. Fewer.", ["no longer tests `value != 13`"]),
        ("value != 13 AND value != 13 AND value <= 20", "Not 13. Fewer.", ["repeats a test that it had"]),
        ("value != 13 AND value <= 20", "Fewer.", ["loses its error message"]),
        ("value != 13 AND value <= 20", "Not 13.", ["does not tell the user of its new tests"]),
    ],
)
def test_an_existing_policy_stays(tmp_path, rule, message, expected):
    policy = f"{{rule: «value != 13¦{rule}», error_message: «Not 13.¦{message}»}}"
    assert breaches(tmp_path, policy) == expected


def test_words_that_the_policy_already_enforces_may_go(tmp_path):
    assert breaches(tmp_path, "{rule: value <= 20, error_message: Fewer.}") == []


def test_a_first_policy_needs_a_message(tmp_path):
    assert breaches(tmp_path, "«¦{rule: value <= 20}»") == ["does not tell the user of its new tests"]


@pytest.mark.parametrize(
    ("examples", "fallback", "kept_out"),
    [
        ([[5], [30, 20]], "5", None),
        ([[5], [30, 40]], "5", "30"),
        ([], "25", "25"),
        ([], "data.other", None),
        ([], "$UNHEARD_OF()", None),
        ([["x" * 38]], "5", '"' + "x" * 38 + '"'),
        ([["x" * 39]], "5", '"' + "x" * 36 + "..."),
    ],
)
def test_examples_and_the_default_get_in(tmp_path, examples, fallback, kept_out):
    found = breaches(tmp_path, examples=examples, rest=f"  fallback: {fallback}")
    assert found == ([f"rejects {kept_out}, which the slot may hold"] if kept_out else [])


def test_a_pattern_must_let_values_in_under_either_meaning_of_the_flag(tmp_path):
    def found(rule, **values):
        arguments = {"before": "A code.", "after": "A code.", "statements": [Statement((0, 0), **values)]}
        return breaches(tmp_path, new(rule), **arguments)

    test = '$MATCH(value, "^[a-z]+$", TRUE).$LENGTH()'
    assert found(f"{test} > 0", lets_in=["abc"], keeps_out=["1"]) == []
    assert found(f"{test} > 0", lets_in=["ABC"]) == [unstated(f"{test} > 0")]
    assert found(f"{test} == 0", lets_in=["ABC"]) == [unstated(f"{test} == 0")]


def test_a_limit_in_time_is_tried_at_the_claimed_moment(tmp_path):
    before = "The day. In 3 days or more."
    statement = Statement((9, 27), lets_in=[NOW + 259_200], keeps_out=[NOW], is_about_time=True)
    rule = new("value >= $TIME() + 259200")
    assert breaches(tmp_path, rule, before=before, after="The day.", statements=[statement], framing=[]) == []


@pytest.mark.parametrize(
    ("words", "lost"),
    [
        ("At most 19.", None),
        ("At most 21.", None),
        ("At most 22.", 22),
        ("At most 18.", 18),
        ("At most $1,200.", 1200),
        ("At most -20.", -20),
        ("At most 20, as in form A7.", None),
        ('"Rules:\\n1. At most 20.\\n 12) No more."', None),
    ],
)
def test_a_number_that_left_and_is_not_in_the_rule_is_a_doubt(tmp_path, words, lost):
    statement = Statement((0, len(words)), [20], [21])
    found = breaches(tmp_path, before=words, after="''", statements=[statement], framing=[])
    assert found == (
        [f"policy?: {lost} left the description of `count`, and is not in the rule"] if lost else []
    )


@pytest.mark.parametrize(
    ("condition", "rule", "expected"),
    [
        ('data.count == "one"', 'value IN ["one", "two"]', []),
        ('data.count == "ten"', 'value IN ["one", "two"]', ['rejects "ten", which the process tests for']),
        ('data.count != "ten"', 'value IN ["one", "two"]', ['rejects "ten", which the process tests for']),
        (
            'data.count IN ["two", "ten", 3, data.x]',
            'value IN ["one", "two"]',
            ['rejects "ten", which the process tests for'],
        ),
        ('data.other == "ten" AND data.count < "ten"', 'value IN ["one", "two"]', []),
        (
            'data.count == "one"',
            'value IN ["one", "two", "One"]',
            ['accepts "One", which the process does not take for "one"'],
        ),
        (
            'data.count == "one"',
            'value IN ["one", "two", "ONE"]',
            ['accepts "ONE", which the process does not take for "one"'],
        ),
        (
            'data.count == "one"',
            'value IN ["one", "two", "six"]',
            ['lists "six", which the description does not'],
        ),
    ],
)
def test_what_the_process_tests_for_gets_in_and_no_other_spelling_does(tmp_path, condition, rule, expected):
    found = breaches(
        tmp_path,
        new(rule),
        before="A word.",
        after="A word.",
        statements=[Statement((0, 0), ["one", "two"], ["zero"])],
        rest=f"activities:\n- decision_policy:\n    cases:\n    - condition: {condition}\n      activities: []",
    )
    assert found == expected


@pytest.mark.parametrize(
    ("message", "is_right"),
    [("At most 20.", True), ("Under 21.", True), ("Over 19.", True), ("At most 9.", False)],
)
def test_the_message_tells_the_limit_that_is_tested(tmp_path, message, is_right):
    found = breaches(tmp_path, f"«¦{{rule: value <= 20, error_message: {message}}}»")
    assert found == ["does not tell the user of its limit 20"] * (not is_right)
