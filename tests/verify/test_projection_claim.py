"""The model gets just the values that a fix names."""

import pytest
from support.changes import Change

from refactorer.expr.projection import EACH
from refactorer.verify.claims import Projection

USER = {
    "id": "7",
    "name": "A",
    "pay": 9,
    "rows": [{"id": "1", "title": "T"}],
    "by_id": {"U024BE7LH": {"name": "B"}},
}
WHOLE = [()]
REPLY = "<reply of get_user>"


def path(text):
    return tuple(
        EACH if step == "[]" else int(step) if step.isdecimal() else step for step in text.split(".")
    )


def claim(node, **parts):
    paths = {
        key: [path(each) for each in parts.pop(key).split()]
        for key in ("selects", "keeps", "needs", "counts")
        if key in parts
    }
    return Projection(node, **{"trims": WHOLE, **paths, **parts})


def plain(breaches):
    return [each.removeprefix("projection: ").replace(REPLY, "reply") for each in breaches]


def breaches(root, before, after, samples=None, **parts):
    mapper = f"«{before or 'null'}¦{after}»"
    text = f"activities:\n- action_activity:\n    action_name: get_user\n    output_mapper: {mapper}"
    change = Change(
        root,
        text.replace("output_mapper: «null¦", "«¦output_mapper: "),
        {"get_user": USER} if samples is None else samples,
    )
    return plain(change.breaches(claim(change.unit().blocks[0].node, **parts)))


TITLES = "{rows: {MAP(): {items: 'IF response.rows == NULL THEN [] ELSE response.rows', converter: {title: item.title}}}}"


@pytest.mark.parametrize(
    ("before", "after", "parts", "expected"),
    [
        (None, "{name: response.name}", {"selects": "response.name"}, []),
        (None, "{user_name: response.name}", {"selects": "output.name"}, []),
        (None, TITLES, {"selects": "response.rows.[].title"}, []),
        (
            None,
            "{name: response.name}",
            {"selects": "response.name", "needs": "output.id"},
            ["the model no longer gets reply.id"],
        ),
        (
            None,
            "{name: response.name, pay: response.pay}",
            {"selects": "response.name"},
            ["the model still gets reply.pay, which the fix does not name"],
        ),
        (
            None,
            "{name: response.pay, pay: response.name}",
            {"selects": "response.name response.pay"},
            [
                "reply.pay stands under `name`, which does not name it",
                "reply.name stands under `pay`, which does not name it",
            ],
        ),
        (
            None,
            "{first_name: response.firstName}",
            {"keeps": "response.firstName"},
            ["reply.firstName stands under `first_name`, which does not name it"],
        ),
        (None, "{a_b1: 'response[\"a-b1\"]'}", {"keeps": "response.a-b1"}, []),
        (None, "{state: response.state.value}", {"keeps": "response.state.value"}, []),
        (
            None,
            "{value: response.state.value}",
            {"keeps": "response.state.value"},
            ["reply.state.value stands under `value`, which does not name it"],
        ),
        (
            None,
            "{ids: {MAP(): {items: 'IF response.ids == NULL THEN [] ELSE response.ids', converter: item}}}",
            {"keeps": "response.ids.[]"},
            [],
        ),
        (None, "{all: response}", {"keeps": "response"}, []),
        (
            None,
            "{name: response.name, note: \"'Hi'\"}",
            {"selects": "response.name"},
            ['the model now gets "Hi" under `note`'],
        ),
        (
            None,
            "{name: 'IF response.id == 1 THEN response.name ELSE NULL'}",
            {"selects": "response.name"},
            ["`name` now depends on reply.id == 1"],
        ),
        (None, "{age: response.age}", {"selects": "response.age"}, ["`age` is not in the sample"]),
        (None, "{age: response.age}", {"keeps": "response.age"}, []),
        (
            None,
            "{name: response.by_id.U024BE7LH.name}",
            {"selects": "response.by_id.U024BE7LH.name"},
            ["a path goes through a key that is one record's id"],
        ),
        (None, "{name: response.by_id.U024BE7LH.name}", {"keeps": "response.by_id.U024BE7LH.name"}, []),
        (
            "{name: response.name}",
            "{name: response.name, pay: response.pay}",
            {"selects": "response.name response.pay"},
            ["the model now sees reply.pay, which was hidden"],
        ),
        (
            "{name: response.name}",
            "{name: response.name, pay: response.pay}",
            {"selects": "response.name", "keeps": "response.pay"},
            [],
        ),
        ("{who: response.name, pay: response.pay}", "{who: response.name}", {"selects": "output.who"}, []),
        (
            "{who: {value: [response.name]}, pay: response.pay}",
            "{who: response.name}",
            {"selects": "response.name"},
            [],
        ),
        (
            "{who: response.name, pay: response.pay}",
            "{boss: response.name}",
            {"selects": "output.who"},
            ["reply.name stands under `boss`, which does not name it"],
        ),
        (
            "{n: response.rows.$LENGTH(), rows: response.rows}",
            "{n: response.rows.$LENGTH()}",
            {"counts": "output.rows"},
            [],
        ),
        (
            "{n: response.rows.$LENGTH(), id: response.id}",
            "{id: response.id}",
            {"counts": "response.rows", "needs": "output.id"},
            ["the model no longer gets $LENGTH(reply.rows)"],
        ),
    ],
)
def test_the_new_output_holds_what_is_claimed(tmp_path, before, after, parts, expected):
    assert breaches(tmp_path, before, after, **parts) == expected


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ("a: {id: response.id}, tip: \"'Hi'\", late: 'IF response.due == 1 THEN 1 ELSE 2'", []),
        (
            "tip: \"'Hi'\", late: 'IF response.due == 1 THEN 1 ELSE 2'",
            ["the model no longer gets reply.id as `a.id` of `get_user`"],
        ),
        (
            "b: {a: {id: response.id}}, tip: \"'Hi'\", late: 'IF response.due == 1 THEN 1 ELSE 2'",
            ["the model no longer gets reply.id as `a.id` of `get_user`"],
        ),
    ],
)
def test_what_is_not_trimmed_stays_under_its_keys(tmp_path, others, expected):
    before = "{raw: [response.user], a: {id: response.id}, tip: \"'Hi'\", late: 'IF response.due == 1 THEN 1 ELSE 2'}"
    after = f"{{raw: [{{name: response.user.name}}], {others}}}"
    assert breaches(tmp_path, before, after, trims=[("raw", EACH)], keeps="response.user.name") == expected


@pytest.mark.parametrize("other", [{"rows": "none"}, {"rows": {}}, {"error": {"code": 500}, "rows": 0}])
def test_a_list_is_a_list_in_every_saved_reply(tmp_path, other):
    samples = {"get_user": USER, "get_user/empty": {"rows": None}, "get_user/other": other}
    assert breaches(tmp_path, None, TITLES, samples, keeps="response.rows.[].title") == [
        "`rows[].title` would fail on a saved reply, which has no list there"
    ]


def test_a_path_without_a_sample_does_not_end_the_check(tmp_path):
    after = "{id: data.id, age: response.age}"
    assert breaches(tmp_path, "{id: data.id, all: response}", after, selects="output.id response.age") == [
        "`age` is not in the sample"
    ]


FOUND = {"get_user": {"results": [{"id": "1", "title": "T"}]}}
MAPPED = (
    "{%s: {MAP(): {items: 'IF response.results == NULL THEN [] ELSE response.results', converter: {%s}}}}"
)
UNCITED = "the records under `{}` would no longer be citations"


@pytest.mark.parametrize(
    ("before", "after", "keeps", "samples", "expected"),
    [
        (None, MAPPED % ("results", "id: item.id"), "response.results.[].id", FOUND, []),
        (
            None,
            MAPPED % ("rows", "id: item.id"),
            "response.results.[].id",
            FOUND,
            [UNCITED.format("results")],
        ),
        (
            None,
            MAPPED % ("results", "title: item.title"),
            "response.results.[].title",
            FOUND,
            [UNCITED.format("results")],
        ),
        (
            None,
            MAPPED % ("rows", "id: item.id"),
            "response.results.[].id",
            {"get_user": {"results": [{"id": 1}]}},
            [],
        ),
        (None, "{total: response.total}", "response.total", FOUND, []),
        ("{result: {id: response.id, a: response.a}}", "{result: {id: response.id}}", "response.id", {}, []),
        (
            "{result: {id: response.id, a: response.a}}",
            "{result: {a: response.a}}",
            "response.a",
            {},
            [UNCITED.format("result")],
        ),
        (
            "{result: {b: response.b, a: response.a}, id: response.id}",
            "{a: response.a}",
            "response.a",
            {},
            [],
        ),
    ],
)
def test_citations_stay_citations(tmp_path, before, after, keeps, samples, expected):
    assert breaches(tmp_path, before, after, samples, keeps=keeps) == expected


@pytest.mark.parametrize(
    ("rest", "selecting", "expected"),
    [
        (", system_instructions: \"'Be brief. Say thanks.'\"", ["Show the name."], []),
        (
            ", system_instructions: \"'Be brief.'\"",
            ["Show the name."],
            ["the instruction loses “Say thanks”"],
        ),
        ("", ["Show the name.", "be brief", "Say thanks."], []),
        ("", ["Show the name.", "Say thanks."], ["the instruction loses “Be brief”"]),
    ],
)
def test_an_instruction_loses_only_the_sentences_that_select(tmp_path, rest, selecting, expected):
    before = "{system_instructions: \"'Be brief. Show the name. Say thanks.'\"}"
    parts = {"selects": "response.name", "instruction": ("system_instructions",), "selecting": selecting}
    assert breaches(tmp_path, before, f"{{name: response.name{rest}}}", **parts) == expected


def test_an_instruction_stays_even_where_all_else_is_trimmed(tmp_path):
    before = "{all: response, system_instructions: \"'Be brief.'\"}"
    assert breaches(tmp_path, before, "{name: response.name}", selects="response.name") == [
        'the model no longer gets "Be brief." as `system_instructions` of `get_user`'
    ]


RENDERED = "{text: {RENDER(): {template: '{{#rows}}{{title}} {{unit}}{{/rows}}', args: {rows: response.rows, unit: response.unit}}}}"
ROWS = "{rows: {MAP(): {items: 'IF response.rows == NULL THEN [] ELSE response.rows', converter: {%s}}}%s}"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("{text: $STRINGIFY_JSON(response.rows)}", "{text: response.rows}", []),
        (
            "{text: $STRINGIFY_JSON(response.rows)}",
            "{text: response.id}",
            ["the model now sees reply.id, which was hidden", "the model no longer gets reply.rows"],
        ),
        (RENDERED, ROWS % ("heading: item.title", ", unit: response.unit, note: \"'In short'\""), []),
        (RENDERED, ROWS % ("title: item.title, unit: item.unit", ", unit: response.unit"), []),
        (
            RENDERED,
            ROWS % ("title: item.title, pay: item.pay", ", unit: response.unit"),
            ["the model now sees reply.rows[].pay, which was hidden"],
        ),
        (RENDERED, ROWS % ("title: item.title", ""), ["the model no longer gets reply.unit"]),
        (RENDERED, "{unit: response.unit}", ["the model no longer gets reply.rows[].title"]),
    ],
)
def test_text_becomes_the_data_that_it_spelled_out(tmp_path, before, after, expected):
    assert breaches(tmp_path, before, after, trims=[], restructures=[("text",)]) == expected


def test_text_from_the_api_may_be_parsed(tmp_path):
    found = breaches(
        tmp_path,
        "{text: response.body}",
        "{text: $PARSE_JSON(response.body)}",
        trims=[],
        restructures=[("text",)],
    )
    assert found == ["flow?: if $PARSE_JSON(reply.body) fails, the plugin now stops before it finishes"]


@pytest.mark.parametrize(("field", "expected"), [("name", []), ("age", ["`age` is not in the sample"])])
def test_a_fragment_reads_the_sample_of_its_own_name(tmp_path, field, expected):
    change = Change(
        tmp_path, f"output_mapper: {{«all: data.user¦{field}: data.user.{field}»}}", {"plugin": USER}
    )
    made = claim(change.unit().node, selects=f"data.user.{field}", fragment_root=("data", "user"))
    assert plain(change.breaches(made)) == expected


FOLD = """
activities:
«- action_activity: {action_name: get_user, output_mapper: {id: response.id, system_instructions: "'Be brief.'"}}
- action_activity: {action_name: get_room}¦- action_activity: {action_name: both}»
#: both
«¦- action: {action_name: get_user, output_key: user}
- action: {action_name: get_room, output_key: room}
- return: {output_mapper: %s}»
"""


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        ("{user: {id: data.user.id}, room: data.room, system_instructions: \"'Be brief.'\"}", []),
        (
            "{user: {id: data.user.id, system_instructions: \"'Be brief.'\"}, room: data.room}",
            ['the model no longer gets "Be brief." as `system_instructions` of `get_user`'],
        ),
        (
            "{user: {id: data.user.id}, system_instructions: \"'Be brief.'\"}",
            ["the model no longer gets <reply of get_room> as the output of `get_room`"],
        ),
    ],
)
def test_in_a_fold_values_may_move_under_a_key_and_instructions_may_not(tmp_path, returned, expected):
    change = Change(tmp_path, FOLD % returned)
    claims = [Projection(each.node) for each in change.unit().activities()]
    assert plain(change.breaches(*claims)) == expected


def test_a_fold_makes_a_claim_about_each_output(tmp_path):
    change = Change(tmp_path, FOLD % "{room: data.room}")
    assert plain(change.breaches(Projection(change.unit().blocks[1].node))) == [
        'flow: the model no longer sees reply.id, "Be brief.", from `get_user`'
    ]


CALLEE = """
- action: {action_name: get_user, output_key: user}
- return: {output_mapper: {user: «data.user¦{name: data.user.name}»}}
#: caller
activities:
- action_activity: {action_name: plugin, output_key: found%s}
- action_activity: {action_name: send, input_mapper: {to: data.found.user.%s}}
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CALLEE % ("", "name"), []),
        (
            CALLEE % ("", "id"),
            ["flow: where it calls `send`, the argument `to` was reply.id and is now null"],
        ),
        (
            CALLEE % (", output_mapper: {user: response.user, id: response.user.id}", "name"),
            [
                "flow: `id` of `plugin` was reply.id and is now null",
                "flow: the model no longer sees all of reply, from `plugin`",
            ],
        ),
        (
            CALLEE % ("", "name") + "#: team/broken\naction_name: plugin\nsteps: [",
            ["flow?: `team/broken.yaml` might call `plugin`, and could not be read or understood"],
        ),
    ],
)
def test_a_trimmed_return_still_serves_every_caller(tmp_path, text, expected):
    change = Change(tmp_path, text, {"get_user": USER})
    assert plain(change.breaches(claim(change.unit().steps[1].node, selects="data.user.name"))) == expected
