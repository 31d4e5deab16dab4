"""Trimming replies with no `keep`, bringing fields back, and one size for each reply."""

import pytest
from support.cases import cases
from support.promises import apply_and_check
from test_folds import seen

from refactorer.expr.projection import print_field_path
from refactorer.fields.answer import Answer, Call
from refactorer.fields.index import Fields

API = "https://api.example.com/v2/things/1234567890"
BIKE = {"label": "Blue 12", "battery": 81, "dock": {"name": "North", "bay": 4}, "note": "word " * 40}
BIKES = {"total": 1, "rows": [BIKE]}


def plugin(workspace, reply, description="", mapper=None, action="get_bike", keep=None):
    activity = {"action_name": action, **({"output_mapper": mapper} if mapper else {}), "output_key": "bike"}
    workspace.write("p.yaml", {"description": description, "activities": [{"action_activity": activity}]})
    workspace.write("samples/get_bike.json", reply)
    workspace.write("refactor.toml", f"[actions.get_bike]\nkeep = {keep!r}\n" if keep else "")


def noise_of(reply, description="Looks up a ticket.", action="get_ticket"):
    call = Call(action, Fields(reply, action))
    return set(map(print_field_path, Answer([description], [call]).of(call).noise))


@pytest.mark.parametrize(
    "fields",
    [
        {"location": API},
        {"owner_avatar": "https://example.com/a"},
        {"etag": "W/12"},
        {"queue_id": "1234567890123"},
        {"idBoard": "4eea4ffc91e31d1746000046"},
        {"blob": "8f14e45f-ceea-467f-a0e6-7c1b2f9e3d11"},
        {"updated_by": "night job"},
        {"permissions": {"edit": True, "close": False, "share": True}},
        {"subject_html": "<p>Broken</p>"},
        {"type": "ticket"},
        {"links": [{"href": API, "rel": "self", "method": "GET"}]},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_noise_is_known_by_its_value_or_its_place(fields):
    assert noise_of({"id": 7, "subject": "Broken", "status": "open", **fields}) == set(fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"resolution": None},
        {"attachments": []},
        {"errors": [{"code": "E1", "trace": "x"}]},
        {"page": "https://help.example.com/tickets/7"},
        {"employee_id": "EMP-1042"},
        {"scope": "All of the north site"},
        {"type": "incident"},
        {"comments": [{"text": "Done", "created_by": "Agent One"}]},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_what_may_be_the_answer_is_no_noise(fields):
    assert noise_of({"id": 7, "subject": "Broken", "status": "open", **fields}) == set()


def test_a_list_keeps_its_total_and_its_next_page():
    reply = {"tickets": [{"id": 7, "subject": "Broken", "self": API}], "total": 90, "next": f"{API}?page=2"}
    assert noise_of(reply, "Lists tickets.", "list_tickets") == {"tickets[].self"}


def test_a_question_about_who_keeps_each_person():
    reply = {"id": 7, "subject": "Broken", "modified_by": {"name": "Agent One"}}
    assert noise_of(reply) == {"modified_by"}
    assert noise_of(reply, "Finds a ticket, and says who nudged it along and why.") == set()


@pytest.mark.parametrize(
    ("question", "path"),
    [
        ("how loud it is", "speaker.volume"),
        ("where to fetch it", "content"),
        ("when it last rang", "updated_on"),
    ],
)
def test_a_question_keeps_the_kind_of_value_that_it_wants(question, path):
    song = {"id": 7, "title": "Air", "status": "on", "genre": "folk", "mood": "calm", "content": API}
    song |= {"speaker": {"id": "8f14e45f", "name": "Hall", "volume": 4}, "updated_on": "2031-03-09"}
    assert f"[].{path}" in noise_of([song], "Finds songs.", "list_songs")
    assert f"[].{path}" not in noise_of([song], f"Finds songs, and says {question}.", "list_songs")


@pytest.mark.parametrize(
    "description",
    [
        "Finds a laptop, and gives its model, its serial and who set it up, with its platform.",
        "Finds laptops that are free, with their model and serial.",
        "Finds a laptop, and gives its model and a number to ring.",
    ],
)
def test_a_loose_phrase_is_not_taken_for_the_whole_answer(description):
    laptop = {"id": 7, "model": "X1", "serial": "S", "os_version": "14", "platform": "mac", "mobile": "5"}
    assert not Answer([description], [Call("get_laptop", Fields(laptop, "get_laptop"))]).is_told


def test_the_small_print_of_a_part_stays_if_more_is_promised():
    line = {"name": "Dock", "quantity": 1, "price": 9, "grams": 2, "aisle": "A", "shelf": "B", "hook": "C"}
    reply = {"id": 7, "subject": "Broken", "status": "open", "due": "soon", "area": "IT", "lines": [line]}
    assert "lines[].aisle" in noise_of(reply) and "lines[].quantity" not in noise_of(reply)
    assert noise_of(reply, "Finds a ticket, and says where to pick each thing up.") == set()


def test_what_the_user_is_told_stays_with_the_identity(workspace):
    plugin(workspace, {"id": 5, **BIKE}, "Finds a bike and tells the user its battery and its dock's name.")
    assert workspace.report("plan")["files"] == []
    apply_and_check(workspace, "--allow", "hides-fields")
    assert seen(workspace) == [{"id": 5, "label": "Blue 12", "battery": 81, "dock_name": "North"}]


def test_a_word_means_its_synonym_on_the_record_too(workspace):
    reply = {"id": 5, "state": "free", "lock_status": "shut", **BIKE}
    plugin(workspace, reply, "Finds a bike and tells the user its status and battery.")
    apply_and_check(workspace, "--unsafe")
    assert seen(workspace)[0]["state"] == "free"


def test_a_trivial_saving_is_not_made(workspace):
    plugin(workspace, {**BIKE, "etag": "W/1"}, "Looks up a bike.")
    assert workspace.report("plan", "--unsafe")["files"] == []


def test_only_what_passes_the_schema_is_counted_and_chosen(workspace):
    plugin(workspace, {**BIKE, "self": API, "url": API}, "Looks up a bike.")
    whole = workspace.report("fields", "get_bike")
    schema = {"type": "object", "properties": {"label": {"type": "string"}, "battery": {"type": "number"}}}
    workspace.write("samples/get_bike.schema.json", schema)
    report = workspace.report("fields", "get_bike")
    assert [each["path"] for each in report["fields"]] == ["label", "battery"]
    assert report["tokens"]["reply"] < whole["tokens"]["reply"] / 4
    assert workspace.report("plan", "--unsafe")["files"] == []


@cases("replies/widened-keep-ignored")
def test_a_keep_brings_a_field_back(case):
    apply_and_check(case)
    assert seen(case) == [{"label": "Blue 12", "battery": 81}]


def test_a_keep_brings_a_field_back_into_a_list(workspace):
    mapper = {"bikes": {"MAP()": {"items": "response.rows", "converter": {"label": "item.label"}}}}
    plugin(workspace, BIKES, mapper=mapper, keep=["rows[].label", "rows[].dock.name", "total"])
    apply_and_check(workspace)
    assert seen(workspace) == [{"bikes": [{"label": "Blue 12", "dock_name": "North"}], "total": 1}]


def test_a_keep_brings_a_field_back_through_every_callee(workspace):
    plugin(workspace, BIKE, mapper={"label": "response.label"}, action="outer", keep=["label", "battery"])
    for name, called in (("outer", "inner"), ("inner", "get_bike")):
        steps = [
            {"action": {"action_name": called, "output_key": "found"}},
            {"return": {"output_mapper": {"label": "data.found.label"}}},
        ]
        workspace.write(f"compound_actions/{name}.yaml", {"steps": steps})
    apply_and_check(workspace)
    assert seen(workspace) == [{"label": "Blue 12", "battery": 81}]


def test_a_keep_in_a_comment_brings_a_field_back_and_goes(workspace):
    workspace.write("samples/get_bike.json", BIKE)
    workspace.write(
        "p.yaml",
        """
        activities:
          # refactor: keep label, battery
          - action_activity:
              action_name: get_bike
              output_mapper:
                label: response.label
        """,
    )
    apply_and_check(workspace)
    assert seen(workspace) == [{"label": "Blue 12", "battery": 81}]
    assert "refactor:" not in workspace.text("p.yaml")


@pytest.mark.parametrize(
    ("reply", "mapper", "keep"),
    [
        (BIKE, "response.dock", ["battery"]),
        (BIKE, {"label": "response.label"}, ["label", "batery"]),
        (BIKES, {"low": "response.rows.$FILTER(b => b.battery < 9).$MAP(b => b.label)"}, ["rows[].note"]),
    ],
    ids=["no place for it", "not in the sample", "it would show every record"],
)
def test_a_keep_that_cannot_be_met_is_reported(workspace, reply, mapper, keep):
    plugin(workspace, reply, mapper=mapper, keep=keep)
    (finding,) = workspace.findings("--unsafe")
    assert finding["fix"] is None and "keep" in finding["message"] and keep[-1] in finding["message"]


def test_a_field_is_not_added_to_what_a_later_call_is_sent_whole(workspace):
    plugin(workspace, BIKE, keep=["label", "battery"])
    first = {"action_name": "get_bike", "output_mapper": {"label": "response.label"}, "output_key": "bike"}
    second = {"action_name": "book", "input_mapper": {"bike": "data.bike"}, "confirmation_policy": True}
    workspace.write("p.yaml", {"activities": [{"action_activity": each} for each in (first, second)]})
    report = workspace.report("plan", "--select", "unmapped-response")
    assert report["files"] == []
    assert any("would change what line" in each["message"] for each in report["findings"])


@cases("replies/mapped-reply-called-whole")
def test_a_mapped_reply_is_not_called_whole(case):
    output = case.run("plan").stdout
    assert "whole reply" not in output and "refactor: keep" not in output
    apply_and_check(case, "--unsafe")
    assert "model: item.model" in "".join(case.text(name) for name in case.files() if name.endswith(".yaml"))


@cases("replies/no-content-reply")
def test_a_reply_with_no_body_counts_for_nothing(case):
    assert case.findings() == []
    assert "in the window at the end  0  sampled" in case.run("budget").stdout


@cases("replies/exclusive-branches-added")
def test_exclusive_branches_are_counted_once(case):
    plan = case.report("plan", "--select", "unmapped-response")
    one = plan["findings"][0]["fix"]["tokens"]["saved"]
    assert len(plan["findings"]) == 5
    assert plan["saved"] == case.report("budget", "--select", "unmapped-response")["saved"]
    assert plan["saved"]["measured"] == one


def test_a_period_and_a_status_stay_beside_a_number(workspace):
    reply = {"id": 5, "price": 9, "price_period": "day", "status": "stolen", "gears": 7, **BIKE}
    plugin(workspace, reply, "Finds a bike and tells the user its price and label.")
    apply_and_check(workspace, "--unsafe")
    assert set(seen(workspace)[0]) == {"id", "label", "price", "price_period", "status"}


def test_what_is_read_through_a_slot_stays_in_the_list_that_fills_it(workspace):
    rows = [
        {"id": "b1", "label": "Blue", "dock": {"id": "8f14e45f0001", "name": "N"}, "self": API, "etag": API}
    ]
    workspace.write("samples/list_bikes.json", {"rows": rows})
    workspace.write(
        "p.yaml",
        """
        description: Books a bike.
        slots: [{name: bike, description: One from the list just shown., data_type: object}]
        activities:
          - action_activity: {action_name: list_bikes, output_key: bikes}
          - action_activity: {action_name: book, required_slots: [bike], input_mapper: {at: data.bike.dock.id}}
        """,
    )
    apply_and_check(workspace, "--allow", "hides-fields")
    assert "item.dock" in workspace.text("p.yaml") and "etag" not in workspace.text("p.yaml")
    assert {each["path"]: each["shown"] for each in workspace.report("fields", "list_bikes")["fields"]}[
        "rows[].dock.id"
    ]


def test_a_keep_that_is_one_slip_from_a_field_is_not_carried_out(workspace):
    plugin(workspace, BIKE, keep=["label", "dock.nam"])
    (finding,) = workspace.findings("--unsafe")
    assert finding["fix"] is None and "did you mean `dock.name`" in finding["message"]


def test_no_keep_is_suggested_that_lacks_the_answer(workspace):
    plugin(workspace, {"id": 5, **BIKE, "story": "word " * 200}, "Finds a bike and says how far it can go.")
    (finding,) = workspace.findings("--unsafe")
    assert "refactor fields get_bike" in finding["message"] and "refactor: keep" not in finding["message"]


def test_a_reply_in_a_loop_is_reported_trimmed_and_widened(workspace):
    plugin(workspace, {**BIKE, "story": "word " * 200}, action="tour")
    workspace.write("samples/list_docks.json", [{"id": 1}])
    workspace.write(
        "tour.yaml",
        """
        steps:
          - action: {action_name: list_docks, output_key: docks}
          - for:
              each: dock
              index: i
              in: data.docks
              output_key: turns
              steps:
                - action: {action_name: get_bike, input_args: {dock: dock.id}, output_key: bike}
          - return:
              output_mapper:
                bikes: data.turns
        """,
    )
    assert any("each turn of its loop" in each["message"] for each in workspace.findings())
    for keep in (["label"], ["label", "battery"]):
        workspace.write("refactor.toml", f"[actions.get_bike]\nkeep = {keep!r}\n")
        apply_and_check(workspace, "--allow", "hides-fields")
        assert list(seen(workspace)[0]["bikes"][0].values()) == [BIKE[each] for each in keep]
