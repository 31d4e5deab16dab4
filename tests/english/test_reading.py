"""`refactor read`, and the cases in `cases/english`."""

import pytest

from refactorer.english import descriptions, grammar


def cases(name):
    return pytest.mark.parametrize("case", [f"english/{name}"], indirect=True)


def read(workspace, *arguments):
    return [" ".join(line.split()) for line in workspace.run("read", *arguments).stdout.splitlines()]


def test_a_description_is_shown_clause_by_clause(workspace):
    assert read(workspace, "Seats. At most 40, default 2. Choirs are another matter.") == [
        "meaning Seats",
        "rule At most 40",
        "-> value <= 40",
        "default default 2",
        "-> value 2",
        "unread Choirs are another matter",
    ]


def test_an_instruction_is_shown_with_its_fields(workspace):
    assert read(workspace, "--as", "instruction", "For each room, show the name and price. Be brief.") == [
        "selection For each room, show the name and price",
        "-> for each room",
        "-> field the name",
        "-> field price",
        "tone Be brief",
    ]


def test_a_plugins_description_is_shown_with_what_the_user_is_told(workspace):
    lines = read(workspace, "--as", "plugin", "Closes a case and tells the user its number and owner.")
    assert [line.split()[0] for line in lines] == ["meaning", "told", "told"]


@cases("advice-names-the-cause")
def test_a_slot_is_fixed_or_its_message_names_the_cause(case):
    found = case.findings("--unsafe")
    assert {each["line"] for each in found if each["fix"]} == {4, 5, 6}
    left = " ".join(each["message"] for each in found if not each["fix"])
    for cause in ("Make it an `integer`", "the day of the week", "or ISO-8601 ending in"):
        assert cause in left


@cases("comparison-is-no-selection")
def test_a_comparison_selects_nothing(case):
    assert case.report("apply", "--allow", "unread-text")["files"] == []


@cases("do-not-ask")
def test_do_not_ask_becomes_a_policy_and_a_fallback(case):
    assert all(each["fix"] for each in case.report("apply", "--unsafe")["findings"])
    note, spent_on = case.load("p.yaml")["slots"]
    assert (note["description"], note["inference_policy"], note["fallback"]) == (
        "A note.",
        "always_infer",
        '""',
    )
    assert "YYYY-MM-DD" in spent_on["validation_policy"]["error_message"]


@cases("field-under-an-envelope")
def test_fields_are_found_under_keys_with_prefixes(case):
    case.run("apply")
    mapper = case.load("p.yaml")["activities"][0]["action_activity"]["output_mapper"]
    parcel = 'response["env:Envelope"]["env:Body"]["px:Parcel"]'
    assert list(mapper.values()) == [f'{parcel}["px:Status"]', f'{parcel}["px:Tracking_Number"]']


@cases("long-description")
@pytest.mark.parametrize("joint", [". ", ", "])
def test_the_work_of_reading_grows_linearly(case, joint, monkeypatch):
    sentences = case.load("p.yaml")["slots"][0]["description"].split(". ")
    looked_at = []
    original = grammar.names_at
    monkeypatch.setattr(grammar, "names_at", lambda words, at: looked_at.append(at) or original(words, at))

    def work(count):
        looked_at.clear()
        descriptions.read_description.__wrapped__(joint.join(sentences[:count]))
        return len(looked_at)

    assert 0 < work(200) - work(120) <= 1.1 * (work(120) - work(40))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("plugin", "Books a desk, and tells the user the desk's label."),
        ("description", "The share. At most 40 %, e.g. 5."),
    ],
)
def test_a_no_break_space_is_read_as_a_space(workspace, kind, text):
    plain, odd = (
        workspace.run("read", "--as", kind, each).output for each in (text, text.replace(" ", "\xa0"))
    )
    assert odd.replace("\xa0", " ") == plain
