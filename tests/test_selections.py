"""What `instructions-select-fields` and `keep` map, and what they refuse to."""

import pytest

ROOMS = {
    "rooms": [
        {
            "name": "Attic",
            "price": 40,
            "state": "open",
            "available": True,
            "size_gigabytes": 2,
            "comments": [{"text": "Cold", "internal": True}],
        }
    ]
}


def planned(workspace, instruction=None, keep=None):
    workspace.write("samples/list_rooms.json", ROOMS)
    mapper = f"    output_mapper:\n      system_instructions: {instruction}\n" * bool(instruction)
    workspace.write(
        "p.yaml",
        f"# refactor: keep {keep}\n" * bool(keep)
        + f"- action_activity:\n    action_name: list_rooms\n{mapper}",
    )
    return workspace.report("apply", "--allow", "unread-text")


@pytest.mark.parametrize(
    ("instruction", "fields"),
    [
        ("Show each entry's name and its size.", ["name", "size_gigabytes"]),
        ("The front desk only needs the name and available.", ["name", "available"]),
        ("Show only the name and price. Put the cheapest first.", ["name", "price"]),
        ("Show the name of each room along with its price.", ["name", "price"]),
        ("Is it available, and what price is it? Only those two.", ["available", "price"]),
        ("Show only the name and price. Skip rooms that are not available.", ["name", "price", "available"]),
        ("Show only the name. Put the cheapest first.", ["name", "price"]),
        ("Show only the name and price. Put size gigabytes in bold.", ["name", "price", "size_gigabytes"]),
        ("Show only the name. Translate the comments into French.", ["name", "comments"]),
        ("Show only the name. Skip closed ones.", ["name", "state"]),
        ("Once the search is done, show the name and price.", ["name", "price"]),
        ("Show the name and state. The price should not appear.", ["name", "state"]),
        ("Just list the rooms - name and price for each.", ["name", "price"]),
        ("Say whether it is available, and give the name.", ["available", "name"]),
        ("Facilities staff need the name and price. Stick to the facts.", ["name", "price"]),
    ],
)
def test_mapped(instruction, fields, workspace):
    planned(workspace, instruction)
    mapper = workspace.load("p.yaml")[0]["action_activity"]["output_mapper"]
    assert list(mapper["rooms"]["MAP()"]["converter"].values()) == [f"item.{each}" for each in fields]


@pytest.mark.parametrize(
    "instruction",
    [
        "Show only the name and the public comments.",
        "Show only the name and the latest comment.",
        "Show only the name, unless the user asks for more.",
        "Show only the name, price and finish time.",
    ],
)
def test_a_filter_or_an_order_that_would_lose_its_field_is_refused(instruction, workspace):
    report = planned(workspace, instruction)
    assert report["files"] == []
    assert "Not mapped" in report["findings"][0]["message"]


def test_a_filter_alone_selects_no_field(workspace):
    assert planned(workspace, "Show only available rooms.")["files"] == []


def test_everything_else_takes_in_the_envelope_and_never_a_nested_twin(workspace):
    def applied(staff):
        workspace.write("samples/list_staff.json", {"team": "Sales", "has_more": False, "staff": [staff]})
        mapper = {"system_instructions": "Show everything except the salary."}
        workspace.write(
            "p.yaml", [{"action_activity": {"action_name": "list_staff", "output_mapper": mapper}}]
        )
        workspace.run("apply", "--allow", "unread-text")
        return list(workspace.load("p.yaml")[0]["action_activity"]["output_mapper"])

    assert applied({"name": "A", "salary": 1}) == ["staff", "team"]
    assert applied({"name": "A", "salary": 1, "boss": {"salary": 2}}) == ["system_instructions"]


def test_an_order_about_fields_is_no_selection(workspace):
    assert planned(workspace, "Blur price and state so that they are hard to read.")["files"] == []


@pytest.mark.parametrize(("keep", "words"), [("name", "has at `rooms[].name`"), ("colour", "none of")])
def test_a_keep_that_would_give_nulls_is_refused(keep, words, workspace):
    report = planned(workspace, keep=keep)
    assert report["files"] == []
    assert words in report["findings"][0]["message"]


def test_a_keep_may_name_a_field_that_this_sample_lacks(workspace):
    planned(workspace, keep="rooms[].name, rooms[].floor")
    assert "item.floor" in workspace.text("p.yaml")


def test_a_keep_setting_reaches_into_a_compound_action(workspace):
    workspace.write("samples/list_rooms.json", ROOMS)
    workspace.write("refactor.toml", '[actions.list_rooms]\nkeep = ["rooms[].name"]')
    workspace.write(
        "a.yaml",
        "- action: {action_name: list_rooms, output_key: found}\n- return:\n    output_mapper:\n      found: data.found\n",
    )
    workspace.run("apply")
    assert "item.name" in workspace.text("a.yaml")
    assert workspace.findings() == []
