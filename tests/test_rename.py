import subprocess

import pytest
from support.texts import CHAIN
from support.workspace import Workspace

PROCESS = """\
name: book_desk
slots:
  - name: site
    description: The site where the desk is.
    data_type: string
activities:
  - action_activity:
      action_name: find_desk
      required_slots: [site]
      input_mapper:
        place: data["site"]
        label: '"data.site"'
        names: data.list.$MAP(data => data.site)
        who: meta_info.user.external_system_identities.snow.external_id
      output_key: desk
  - content_activity:
      text: "{{data.desk.label}} at {{ data.site }}"
"""
STEPS = """\
# Compound action: find_desk
# Input arguments:
#   place: string, required
steps:
  - action:
      action_name: list_desks
      input_args: {where: data.place}
      output_key: found
  - script:
      input_args: {rows: data.found.rows}
      code: rows[0]
      output_key: first
  - return:
      output_mapper: {label: data.first.label}
"""


@pytest.fixture
def plugin(workspace):
    workspace.write("p.yaml", PROCESS)
    workspace.write("compound_actions/find_desk.yaml", STEPS)
    workspace.write("samples/list_desks.json", {"rows": []})
    return workspace


def replaced(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def test_it_only_shows_until_it_is_told_to_write(plugin):
    before = plugin.files()
    assert "+  - name: office" in plugin.run("rename", "site", "office").stdout
    assert plugin.files() == before


def test_a_slot_changes_in_readers_but_not_in_text_or_under_a_lambda(plugin):
    report = plugin.report("rename", "site", "office", "--write")
    pairs = (
        ("name: site", "name: office"),
        ("[site]", "[office]"),
        ('data["site"]', "data.office"),
        ("data.site }}", "data.office }}"),
    )
    assert plugin.text("p.yaml").replace('data["office"]', "data.office") == replaced(PROCESS, *pairs)
    assert report["verified"]
    assert 4 in [each["line"] for each in report["mentions"]]


def test_an_output_key_that_a_script_is_given(plugin):
    plugin.run("rename", "found", "desks", "--write")
    assert plugin.text("compound_actions/find_desk.yaml") == STEPS.replace("found", "desks")


def test_an_input_changes_in_its_header_and_its_callers(plugin):
    plugin.run("rename", "place", "location", "--write")
    assert plugin.text("compound_actions/find_desk.yaml") == STEPS.replace("place", "location")
    assert plugin.text("p.yaml") == PROCESS.replace("place:", "location:")


def test_a_slot_that_is_a_key_of_a_mapping(plugin):
    text = replaced(PROCESS, ("  - name: site\n", "  site:\n"))
    plugin.write("p.yaml", text)
    plugin.run("rename", "site", "office", "--write")
    assert list(plugin.load("p.yaml")["slots"]) == ["office"]


def test_a_compound_action_moves_and_undo_brings_it_back(plugin):
    before = plugin.files()
    plugin.run("rename", "find_desk", "pick_desk", "compound_actions", "--write")
    assert plugin.files() == {
        name.replace("find_desk", "pick_desk"): data.replace(b"find_desk", b"pick_desk")
        for name, data in before.items()
    }
    plugin.run("undo")
    assert plugin.files() == before


def test_an_action_takes_its_sample_and_settings_along(plugin):
    plugin.write("refactor.toml", "[actions.list_desks]\nwrites = false\n")
    plugin.run("rename", "list_desks", "get_desks", "--write")
    assert "samples/get_desks.json" in plugin.files()
    assert not any(b"list_desks" in name.encode() + data for name, data in plugin.files().items())


def test_a_path_prefix(plugin):
    prefix = "meta_info.user.external_system_identities"
    plugin.run("rename", f"{prefix}.snow", f'{prefix}["snow-prod"]', "--write")
    assert plugin.text("p.yaml") == PROCESS.replace(".snow.", '["snow-prod"].')


def test_a_path_that_a_script_reads(workspace):
    text = '- script:\n    input_args: {ids: requestor.ids}\n    code: ids["snow"].id + ids.snow.name\n    output_key: id\n'
    workspace.write("p.yaml", text)
    workspace.run("rename", "requestor.ids.snow", "requestor.ids.now", "--write")
    assert workspace.text("p.yaml") == text.replace("snow", "now")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("site", "desk", "in use"),
        ("find_desk", "list_desks", "already"),
        ("find_desk", "../out", "cannot be"),
        ("site", "two words", "cannot be"),
        ("sitee", "office", "did you mean `site`"),
    ],
)
def test_refusals(old, new, words, plugin):
    before = plugin.files()
    result = plugin.run("rename", old, new, "--write")
    assert (result.exit_code, plugin.files()) == (2, before)
    assert words in result.stderr


def test_a_key_that_is_read_through_a_loops_output_is_not_left_broken(workspace):
    text = """\
        - for: {each: id, index: i, in: data.ids, output_key: all, steps: [{action: {action_name: get, output_key: a}}]}
        - return: {output_mapper: {MAP(): {items: data.all, converter: item.a.id}}}
    """
    workspace.write("steps.yaml", text)
    before = workspace.files()
    assert workspace.run("rename", "a", "detail", "--write").exit_code == 2
    assert workspace.files() == before


@pytest.mark.parametrize(
    ("other", "status"), [("{{#data.user}}{{id}}{{/data.user}}", 2), ("{{data.site.id}}", 0)]
)
def test_a_use_through_a_section_stops_the_renaming(workspace, other, status):
    text = '- content_activity: {text: "' + other + ' {{data.user.id}}"}'
    workspace.write(
        "p.yaml", f"activities:\n- action_activity: {{action_name: get, output_key: user}}\n{text}"
    )
    result = workspace.run("rename", "data.user.id", "data.user.sys_id", "--write")
    assert (result.exit_code, "sys_id" in workspace.text("p.yaml")) == (status, not status)


@pytest.mark.parametrize(
    ("step", "read"),
    [
        (
            "try_catch: {try: {steps: []}, catch: {steps: [{return: {output_mapper: {why: %s}}}]}}",
            "error_data.user.message",
        ),
        ("action: {action_name: get_desk, input_args: {id: %s}}", "user.id"),
        (
            "action: {action_name: get_desk, progress_updates: {on_pending: '%s'}}",
            "Finding {{data.user.name}}",
        ),
    ],
)
def test_a_key_is_renamed_in_its_other_spellings(step, read, workspace):
    workspace.write("a.yaml", f"- action: {{action_name: get_me, output_key: user}}\n- {step % read}\n")
    assert workspace.run("rename", "user", "person", "--write").exit_code == 0
    assert read.replace("user", "person") in workspace.text("a.yaml")


def test_a_slot_is_renamed_in_a_button_that_fills_it(workspace):
    workspace.write("p.yaml", PROCESS)
    button = {"conversation_process_name": "book_desk", "input_args": {"site": "'Leeds'"}}
    workspace.write("a.yaml", {"steps": [{"notify": {"output_key": "sent", "actions": [button]}}]})
    assert workspace.run("rename", "site", "office", "--write").exit_code == 0
    assert workspace.load("a.yaml")["steps"][0]["notify"]["actions"][0]["input_args"] == {"office": "'Leeds'"}


@pytest.mark.parametrize("folder", [".", "a team"])
def test_a_patch_moves_a_sample_without_printing_it(workspace, folder):
    subprocess.run(["git", "init", "-q"], cwd=workspace.root, check=True)
    inner = Workspace(workspace.root / folder)
    inner.write("p.yaml", CHAIN)
    for name in ("get_user.json", "get_user/a b.json"):
        inner.write(f"samples/{name}", {"token": "made-up-token"})
    patch = inner.run("rename", "get_user", "find_user", "--format", "diff").stdout_bytes
    assert b"made-up-token" not in patch
    inner.run("rename", "get_user", "find_user", "--write")
    expected = inner.files()
    inner.run("undo")
    subprocess.run(["git", "apply"], cwd=inner.root, input=patch, check=True)
    assert inner.files() == expected
