"""What was not read, seen or understood stops a safe fix. Each input is paired with one that gets the fix."""

import pytest
from support.workspace import Workspace

from refactorer.workspace.snapshot import MAX_FILE_BYTES

USER = {"name": "A", "email": "a@example.com", "manager_id": "m1", "time_zone": "UTC", "salary": 91000}
CALLEE = """
    steps:
      - action: {action_name: get_user, output_key: user}
      # refactor: keep who.name
      - return:
          output_mapper:
            who: data.user
    """
CALLER = """
    activities:
      - action_activity: {action_name: find_person, output_key: found}
      - content_activity: {text: "Ask {{data.found.who.manager_id}}."}
    """
SELECTION = """
    - action_activity:
        action_name: get_user
        output_mapper:
          system_instructions: %s
    """
ACTIVITIES = """
    - action_activity: {action_name: get_user, output_key: user}
    - action_activity: {action_name: get_calendar, input_mapper: {of: data.user.id}, output_key: calendar}
    - action_activity: {action_name: submit, required_slots: [days], input_mapper: {days: data.days}}
    """
SLOTS = """
    - name: days
      description: How many days.
      data_type: integer
      fallback: %s
    """
UNSEEN = {
    "ignored": ("private", {".gitignore": "private/"}),
    "excluded": ("archive", {"refactor.toml": 'exclude = ["archive"]'}),
    "hidden": (".drafts", {}),
    "linked": ("../team", {}),
}


def fixes(workspace, rule, *arguments):
    return [each["fix"] for each in workspace.report("plan", "--select", rule, *arguments)["findings"]]


def risks(workspace, rule, *arguments):
    """For each finding: [] if its fix is safe, and None if it has none."""
    return [fix and fix["risks"] for fix in fixes(workspace, rule, *arguments)]


def mapper(workspace, position=0):
    return workspace.load("p.yaml")[position]["action_activity"].get("output_mapper")


def unseen_folder(workspace, kind):
    folder, files = UNSEEN[kind]
    for name, text in files.items():
        workspace.write(name, text)
    (workspace.root / folder).mkdir()
    if kind == "linked":
        (workspace.root / "team").symlink_to(folder)
    return Workspace((workspace.root / folder).resolve())


@pytest.fixture
def callee(workspace):
    workspace.write("compound_actions/find_person.yaml", CALLEE)
    workspace.write("samples/get_user.json", USER)
    return workspace


# Callers


@pytest.mark.parametrize("kind", UNSEEN)
def test_a_caller_in_a_folder_that_is_not_fixed_keeps_what_it_reads(kind, callee):
    folder = unseen_folder(callee, kind)
    folder.write("p.yaml", CALLER.replace("find_person", "find_other"))
    assert "manager_id" not in callee.run("plan", "--format", "diff").stdout
    assert risks(callee, "unmapped-response") == [[]]

    folder.write("p.yaml", CALLER)
    before = folder.files()
    callee.run("apply")
    returned = callee.load("compound_actions/find_person.yaml")["steps"][-1]["return"]["output_mapper"]
    assert returned == {"who": {"name": "data.user.name", "manager_id": "data.user.manager_id"}}
    assert folder.files() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [("found}", "found"), ("found}", "found, confirmation_policy: maybe}"), ("action_name", "action_nme")],
    ids=["broken YAML", "a bad value", "a mistyped key"],
)
@pytest.mark.parametrize("folder", [".", ".drafts"])
def test_a_return_is_not_trimmed_while_a_possible_caller_cannot_be_read(folder, old, new, callee):
    broken = CALLER.replace(old, new)
    callee.write(f"{folder}/p.yaml", broken.replace("find_person", "find_other"))
    assert risks(callee, "unmapped-response") == [[]]

    callee.write(f"{folder}/p.yaml", broken)
    (fix,) = fixes(callee, "unmapped-response")
    assert (fix["risks"], fix["included"]) == (["unproven"], False)
    assert "p.yaml" in fix["unsafe_because"]


def test_a_file_too_large_to_read_may_call_anything(callee):
    callee.write(".drafts/notes.yaml", "# notes\n")
    assert risks(callee, "unmapped-response") == [[]]
    callee.write(".drafts/notes.yaml", b"#" * (MAX_FILE_BYTES + 1))
    assert risks(callee, "unmapped-response") == [["unproven"]]


def test_a_compound_action_is_not_renamed_while_a_possible_caller_cannot_be_read(callee):
    broken = CALLER.replace("found}", "found")
    callee.write(".drafts/p.yaml", broken)
    before = callee.files()
    result = callee.run("rename", "find_person", "find_owner", "--write")
    assert (result.exit_code, callee.files()) == (2, before)
    assert "p.yaml" in result.stderr

    callee.write(".drafts/p.yaml", broken.replace("find_person", "find_other"))
    assert callee.run("rename", "find_person", "find_owner", "--write").exit_code == 0
    assert "compound_actions/find_owner.yaml" in callee.files()


@pytest.mark.parametrize("kind", ["ignored", "excluded", "hidden"])
def test_a_rename_reaches_a_caller_in_a_folder_that_is_not_fixed(kind, callee):
    folder = unseen_folder(callee, kind)
    folder.write("p.yaml", CALLER)
    assert callee.run("rename", "find_person", "find_owner", "--write").exit_code == 0
    assert folder.load("p.yaml")["activities"][0]["action_activity"]["action_name"] == "find_owner"


def test_a_rename_is_refused_if_a_caller_lies_outside_the_workspace(callee):
    folder = unseen_folder(callee, "linked")
    folder.write("p.yaml", CALLER)
    before = callee.files(), folder.files()
    assert callee.run("rename", "find_person", "find_owner", "--write").exit_code == 2
    assert (callee.files(), folder.files()) == before

    folder.write("p.yaml", CALLER.replace("find_person", "find_other"))
    assert callee.run("rename", "find_person", "find_owner", "--write").exit_code == 0


# Slots in another file


def test_a_fold_waits_for_a_slot_in_another_file_only_if_that_reads_its_output(workspace):
    workspace.write("p.yaml", ACTIVITIES)
    workspace.write("slots.yaml", SLOTS % "meta_info.user.days")
    assert risks(workspace, "chained-actions") == [[]]
    workspace.write("slots.yaml", SLOTS % "data.user.days")
    assert risks(workspace, "chained-actions") == [None]


def test_a_fold_is_unproven_if_the_file_of_its_slots_cannot_be_read(workspace):
    workspace.write("p.yaml", ACTIVITIES)
    workspace.write("slots.yaml", SLOTS % "meta_info.user.days")
    assert risks(workspace, "chained-actions") == [[]]
    workspace.write("slots.yaml", SLOTS % "[data.user.days")
    assert risks(workspace, "chained-actions") == [["unproven"]]


def test_a_trim_keeps_what_a_slot_in_another_file_reads(workspace):
    workspace.write("samples/get_user.json", USER | {"id": "u1", "days": 25})
    for fallback, is_kept in (("meta_info.user.days", False), ("data.user.days", True)):
        workspace.write("p.yaml", "    # refactor: keep name" + ACTIVITIES)
        workspace.write("slots.yaml", SLOTS % fallback)
        workspace.run("apply", "--select", "unmapped-response")
        assert set(mapper(workspace)) == {"name", "id", *["days"] * is_kept}


def test_a_slot_gets_no_options_while_its_readers_are_in_another_file(workspace):
    workspace.write(
        "slots.yaml", "- {name: days, description: The size. Must be short or long., data_type: string}"
    )
    assert risks(workspace, "options-in-description") == [["changes-dialogue"]]
    workspace.write("p.yaml", ACTIVITIES)
    assert risks(workspace, "options-in-description") == [None]


@pytest.mark.parametrize(("old", "new"), [("user", "person"), ("days", "nights")])
def test_a_rename_reaches_slots_in_another_file(old, new, workspace):
    workspace.write("p.yaml", ACTIVITIES)
    workspace.write("slots.yaml", SLOTS % "data.user.allowance")
    assert workspace.run("rename", old, new, "--write").exit_code == 0
    (slot,), (first, _, last) = workspace.load("slots.yaml"), workspace.load("p.yaml")
    assert new in (slot["name"], first["action_activity"]["output_key"])
    assert slot["fallback"] == f"data.{first['action_activity']['output_key']}.allowance"
    assert last["action_activity"]["required_slots"] == [slot["name"]]


# hide


def hide(workspace, way, text):
    if way == "setting":
        workspace.write("refactor.toml", "[actions.get_user]\nhide = true")
    workspace.write("p.yaml", "    # refactor: hide" * (way == "directive") + text)


LONE = """
    - action_activity: {action_name: get_user, output_key: user}
    - content_activity: {text: "%s"}
    """


@pytest.mark.parametrize("way", ["directive", "setting"])
@pytest.mark.parametrize(
    ("message", "left"),
    [("Done.", "{}"), ("Ask {{data.user.manager_id}}.", {"manager_id": "response.manager_id"})],
)
def test_hide_leaves_only_what_is_read_later(way, message, left, workspace):
    workspace.write("samples/get_user.json", USER)
    workspace.write("p.yaml", LONE % message)
    workspace.run("apply")
    assert mapper(workspace) is None

    hide(workspace, way, LONE % message)
    workspace.run("apply")
    assert mapper(workspace) == left
    assert "refactor:" not in workspace.text("p.yaml")
    assert workspace.findings() == []


@pytest.mark.parametrize("way", ["directive", "setting"])
def test_hide_takes_an_output_that_may_hold_the_answer_out_of_a_fold(way, workspace):
    text = """
    - action_activity: {action_name: get_user, output_key: user}
    - action_activity: {action_name: list_rooms, output_key: rooms}
    """
    workspace.write("p.yaml", text)
    assert "user: data.user" in workspace.run("plan", "--format", "diff").stdout

    hide(workspace, way, text)
    workspace.run("apply")
    (name,) = (name for name in workspace.files() if name.startswith("compound_actions/"))
    assert workspace.load(name)["steps"][-1]["return"]["output_mapper"] == {"rooms": "data.rooms"}
    assert "refactor: hide" not in workspace.text(name) + workspace.text("p.yaml")


def test_hiding_before_an_inferred_slot_is_unsafe(workspace):
    workspace.write("samples/get_user.json", USER)
    text = """
        slots:
          - {name: zone, description: The zone., data_type: string, inference_policy: %s, fallback: '"UTC"'}
        activities:
          # refactor: hide
          - action_activity: {action_name: get_user, output_key: user}
          - action_activity: {action_name: set_zone, required_slots: [zone], output_mapper: {id: response.id}}
        """
    workspace.write("p.yaml", text % "always_ask")
    assert risks(workspace, "unmapped-response") == [[]]
    workspace.write("p.yaml", text % "always_infer")
    assert risks(workspace, "unmapped-response") == [["hides-fields"]]


# Samples

SELECT = "instructions-select-fields"


def test_a_field_is_found_in_any_reply_of_the_samples_folder(workspace):
    workspace.write("p.yaml", SELECTION % "Show only the name and nickname.")
    workspace.write("samples/get_user.json", USER)
    assert risks(workspace, SELECT) == [None]
    workspace.write("samples/get_user/short.json", {"name": "B", "nickname": "b"})
    workspace.run("apply")
    assert mapper(workspace) == {"name": "response.name", "nickname": "response.nickname"}


def test_the_largest_reply_is_counted(workspace):
    workspace.write("p.yaml", SELECTION % "Show only the name.")
    workspace.write("samples/get_user/large.json", USER | {"notes": "Works from home. " * 50})
    (large,) = fixes(workspace, SELECT)
    workspace.write("samples/get_user.json", USER)
    assert fixes(workspace, SELECT) == [large]
    (workspace.root / "samples/get_user/large.json").unlink()
    assert fixes(workspace, SELECT)[0]["tokens"]["before"] < large["tokens"]["before"] - 100


def test_a_fix_must_run_on_every_reply(workspace):
    workspace.write("p.yaml", SELECTION % "Show only the name of each person.")
    workspace.write("samples/get_user.json", {"people": [USER, USER]})
    workspace.write("samples/get_user/empty.json", {"people": []})
    assert risks(workspace, SELECT) == [[]]
    workspace.write("samples/get_user/empty.json", {"people": 0})
    assert risks(workspace, SELECT) in ([None], [["unproven"]])


@pytest.mark.parametrize(
    ("failed", "succeeded"),
    [
        ({"error": {"code": 401}}, {"error": None}),
        ({"ok": False}, {"ok": True}),
        ({"status": "failed"}, {"status": "active"}),
        ({"statusCode": 503}, {"statusCode": 200}),
        ({"status": "failed"}, {"status": "failed", "id": "build-7"}),
    ],
)
def test_a_failure_is_no_sample(failed, succeeded, workspace):
    workspace.write("p.yaml", SELECTION % "Show only the name.")
    workspace.write("samples/get_user.json", USER | succeeded)
    assert risks(workspace, SELECT) == [[]]
    workspace.write("samples/get_user.json", USER | failed)
    assert risks(workspace, SELECT) == [None]


def test_a_field_that_only_a_failure_has_is_not_chosen(workspace):
    workspace.write("p.yaml", SELECTION % "Show only the name and nickname.")
    workspace.write("samples/get_user.json", USER)
    workspace.write("samples/get_user/other.json", {"ok": True, "nickname": "b"})
    assert risks(workspace, SELECT) == [[]]
    workspace.write("samples/get_user/other.json", {"ok": False, "nickname": "b"})
    assert risks(workspace, SELECT) == [None]


@pytest.mark.parametrize("text", ["", " \r\n"])
def test_an_empty_sample_is_a_reply_with_no_body(text, workspace):
    workspace.write(
        "p.yaml", "- action_activity: {action_name: delete_user, output_key: gone, confirmation_policy: true}"
    )
    assert "samples/delete_user.json" in workspace.findings()[0]["message"]
    workspace.write("samples/delete_user.json", text.encode())
    assert workspace.findings() == []


def test_no_field_is_chosen_from_an_empty_sample(workspace):
    workspace.write("p.yaml", SELECTION % "Show only the name.")
    workspace.write("samples/get_user.json", "")
    assert risks(workspace, SELECT) == [None]
    workspace.write("samples/get_user/full.json", USER)
    assert risks(workspace, SELECT) == [[]]


@pytest.mark.parametrize(
    "key", ["U04AB12CD", "10482", "a@example.com", "3f2b8c1e-77aa-4c0d-9b1e-5d6f7a8b9c0d"]
)
def test_a_key_that_is_one_records_id_is_neither_mapped_nor_printed(key, workspace):
    workspace.write("p.yaml", SELECTION % "Show only the salary.")
    workspace.write("samples/get_user.json", {"found": {"person": {"salary": 1, "grade": 2}}})
    assert risks(workspace, SELECT) == [[]]
    workspace.write("samples/get_user.json", {"found": {key: {"salary": 1, "grade": 2}}})
    assert risks(workspace, SELECT, "--unsafe") == [None]
    assert key not in workspace.run("plan", "--unsafe").stdout


def test_a_key_that_its_record_repeats_is_an_id_though_it_is_a_word(workspace):
    workspace.write("p.yaml", SELECTION % "Show only the salary.")
    workspace.write("samples/get_user.json", {"found": {"north": {"login": "south", "salary": 1}}})
    assert risks(workspace, SELECT) == [[]]
    workspace.write("samples/get_user.json", {"found": {"north": {"login": "north", "salary": 1}}})
    assert risks(workspace, SELECT) == [None]


# A keep that widens a callee

NARROW = "compound_actions/find_person.yaml"
KEEPER = """
    # refactor: keep name, email
    - action_activity: {action_name: find_person, output_key: found}
    """


@pytest.fixture
def narrow(workspace):
    steps = """
        steps:
          - action: {action_name: get_user, output_key: user}
          - return:
              output_mapper:
                name: data.user.name
        """
    workspace.write(NARROW, steps)
    workspace.write("samples/get_user.json", USER)
    workspace.write("p.yaml", KEEPER)
    assert "+        email: data.user.email" in workspace.run("plan", "--format", "diff").stdout
    return workspace


def test_a_keep_widens_the_return_of_its_callee(narrow):
    narrow.run("apply")
    returned = narrow.load(NARROW)["steps"][-1]["return"]["output_mapper"]
    assert returned == {"name": "data.user.name", "email": "data.user.email"}
    assert "refactor:" not in narrow.text("p.yaml")
    assert narrow.findings() == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.yaml", "- action_activity: {action_name: find_person}"),
        (".drafts/q.yaml", "- action_activity: {action_name: find_person}"),
        (".drafts/q.yaml", "- action_activity: {action_name: find_person"),
        (".gitignore", "compound_actions/"),
        ("samples/get_user.json", {"name": "A"}),
    ],
    ids=["a second caller", "a hidden caller", "an unreadable caller", "an ignored callee", "no such field"],
)
def test_a_callee_is_not_widened_for_others_or_on_a_guess(name, content, narrow):
    narrow.write(name, content)
    before = narrow.files()
    findings = narrow.report("apply")["findings"]
    assert narrow.files() == before
    assert [each["rule"] for each in findings if each["path"] == "p.yaml"] == ["unmapped-response"]


# Open questions


def test_the_starter_leaves_a_question_that_check_reports_and_no_fold_crosses(workspace):
    workspace.run("init", "--actions", "get_user,create_order")
    starter = workspace.text("plugin.yaml")
    read, write = (each["action_activity"] for each in workspace.load("plugin.yaml")["activities"])
    assert ("confirmation_policy" in read, write["confirmation_policy"]) == (False, "TODO")
    result = workspace.run("check", "--select", "open-question")
    assert result.exit_code == 1
    assert "`create_order`" in result.stdout
    assert not any(fixes(workspace, "chained-actions", "--unsafe"))

    workspace.write("plugin.yaml", starter.replace("confirmation_policy: TODO", "confirmation_policy: false"))
    assert workspace.run("check", "--select", "open-question").exit_code == 0
    assert risks(workspace, "chained-actions") == [[]]


# Sentences


@pytest.mark.parametrize(
    ("rule", "words", "own_risks"),
    [
        ("rules-in-description", "Must be at most 20 characters.", []),
        ("prompting-in-description", "Always ask the user.", []),
        ("default-in-description", 'Defaults to "small".', ["changes-dialogue"]),
        ("options-in-description", "Must be small, medium or large.", ["changes-dialogue"]),
    ],
)
def test_a_sentence_of_a_description_that_is_not_accounted_for_is_quoted(rule, words, own_risks, workspace):
    slot = {"name": "size", "data_type": "string", "description": f"The shirt size. {words}"}
    workspace.write("p.yaml", [slot])
    assert risks(workspace, rule) == [own_risks]

    workspace.write("p.yaml", [slot | {"description": f"{slot['description']} Interns work differently."}])
    (fix,) = fixes(workspace, rule)
    assert fix["risks"] == ["unread-text", *own_risks]
    assert "Interns work differently" in fix["unsafe_because"]


def test_a_sentence_of_an_instruction_that_is_not_accounted_for_is_quoted(workspace):
    workspace.write("samples/get_user.json", USER)
    workspace.write("p.yaml", SELECTION % "Show only the name. Be friendly.")
    assert risks(workspace, SELECT) == [[]]

    workspace.write("p.yaml", SELECTION % "Show only the name. Interns work differently.")
    (fix,) = fixes(workspace, SELECT)
    assert fix["risks"] == ["unread-text"]
    assert "Interns work differently" in fix["unsafe_because"]
