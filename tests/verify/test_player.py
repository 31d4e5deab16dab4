"""A conversation, played on saved replies."""

import pytest

from refactorer.model.catalog import Catalog
from refactorer.verify.player import CannotPlay, Conversation, Player
from refactorer.workspace.snapshot import Snapshot

REPLIES = {"get": {"id": 1, "rows": [7, 8]}, "send": "sent", "sum": 15}


def play(workspace, process, callee=None, **slots):
    path = workspace.write("p.yaml", process)
    if callee:
        workspace.write("inner.yaml", callee)
    catalog = Catalog(Snapshot(workspace.root))
    log = Player(catalog, Conversation(slots, {"name": "U"}, REPLIES.__getitem__)).play(
        catalog.file(path).units[0], path
    )
    assert all(each.node is not None for each in log)
    return [(each.kind, each.subject, each.value, each.covers)[: 4 if each.covers else 3] for each in log]


PROCESS = """
    slots:
    - {name: size, description: A size., resolver: {options: [{display_value: Big, value: big}]}}
    - {name: note, description: A note., fallback: data.size.display_value}
    activities:
    - action_activity: {action_name: get, required_slots: [size, note], input_mapper: {a: data.note, by: meta_info.user.name}, output_mapper: response.id, output_key: id}
    - decision_policy:
        required_slots: [size]
        cases: [{condition: data.size.value == "big", activities: [{content_activity: {text: "No {{data.id}}"}}, {exit: {}}]}]
    - action_activity: {action_name: get, output_mapper: {system_instructions: Be brief.}}
    - action_activity: {action_name: send, wait_execution: false}
    """


def test_a_process(workspace):
    asked = [("asks", "size", None), ("asks", "note", None)]
    assert play(workspace, PROCESS, size="big") == [
        *asked,
        ("calls", "get", {"a": "Big", "by": "U"}),
        ("shows", "get", 1),
        ("says", "", "No 1"),
        ("exits", "", None),
    ]
    assert play(workspace, PROCESS, size={"value": "small"}, note="n")[2:] == [
        ("calls", "get", {"a": "n", "by": "U"}),
        ("shows", "get", 1),
        ("calls", "get", {}),
        ("shows", "get", {**REPLIES["get"], "system_instructions": "Be brief."}),
        ("calls", "send", {}),
        ("shows", "send", None),
    ]


CALLER = "- action_activity: {action_name: inner, confirmation_policy: true, input_mapper: {x: '2'}}"
SEND = "{action: {action_name: send, input_args: {to: %s}, output_key: one}}"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (
            f"- for: {{each: row, index: at, in: '[7, 8]', output_key: all, steps: [{SEND % repr('[row, at, data.all.$LENGTH()]')}]}}\n- return: {{output_mapper: data.all}}",
            [
                ("calls", "send", {"to": [7, 0, 0]}),
                ("calls", "send", {"to": [8, 1, 1]}),
                ("shows", "inner", [{"one": "sent"}] * 2),
            ],
        ),
        (
            f"- switch: {{cases: [{{condition: data.x == 1, steps: [{SEND % 1}]}}, {{condition: data.x == 2, steps: [{{return: {{output_mapper: data.x}}}}]}}]}}\n- {SEND % 3}",
            [("shows", "inner", 2)],
        ),
        (
            f"- parallel: {{branches: [{{steps: [{SEND % 1}]}}, {{steps: [{SEND % 2}]}}]}}",
            [("calls", "send", {"to": 1}), ("calls", "send", {"to": 2}), ("shows", "inner", None)],
        ),
        (
            f"- try_catch: {{try: {{steps: [{SEND % 1}]}}, catch: {{steps: [{SEND % 2}]}}}}\n- return: {{output_mapper: data.one}}",
            [("calls", "send", {"to": 1}), ("shows", "inner", "sent")],
        ),
        (
            "- script: {code: 1 + 1, output_key: sum}\n- notify: {message: data.sum, output_key: n}\n- raise: {message: 'No {{data.x}}', output_key: e}",
            [("notifies", "", 15), ("raises", "", "No 2")],
        ),
        (f"- {SEND % repr('[][0]')}", [("fails", "", "an index is out of range")]),
        (
            f"- for: {{each: a, index: b, in: data.x, output_key: c, steps: [{SEND % 1}]}}",
            [("fails", "", "a loop was given no list")],
        ),
    ],
)
def test_a_compound_action(workspace, steps, expected):
    calls = sum(each[0] == "calls" for each in expected)
    assert play(workspace, CALLER, steps) == [
        ("confirms", "inner", {"x": 2}, calls)[: 4 if calls else 3],
        *expected,
    ]


@pytest.mark.parametrize(
    ("process", "callee", "reason"),
    [
        (CALLER + "\n- wait: {}", "- return: {output_mapper: '1'}", "this kind of activity is not known"),
        (CALLER, f"- {SEND % 1}\n- wait: {{}}", "this kind of step is not known"),
        (CALLER, "- action: {action_name: inner, output_key: a}", "`inner` calls itself without end"),
    ],
)
def test_what_cannot_be_played(workspace, process, callee, reason):
    with pytest.raises(CannotPlay, match=f"^{reason}$"):
        play(workspace, process, callee)
