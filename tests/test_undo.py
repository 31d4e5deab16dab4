"""`undo` goes back through the last writes, and only through our own."""

import base64
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess

import pytest
from support.cases import cases
from support.goldens import PROJECT
from support.texts import CHAIN, SLOT
from support.workspace import Workspace

STORED = PROJECT / "tests/stored/version-1"
NEW = "compound_actions/list_rooms_for_user.yaml"


def git(workspace, *arguments):
    subprocess.run(["git", *arguments], cwd=workspace.root, check=True, capture_output=True)


def checklists(workspace):
    return {path.name: path.read_text() for path in workspace.root.glob(".refactor/steps*")}


def write_record(workspace, *files):
    entries = [
        {
            "path": path,
            "before": before and base64.b64encode(before.encode()).decode(),
            "after": after and hashlib.sha256(after.encode()).hexdigest(),
        }
        for path, before, after in files
    ]
    workspace.write(".refactor/undo.json", {"version": 1, "files": entries})
    for path, _, after in files:
        if after:
            workspace.write(path, after)


def test_undo_restores_the_last_apply(examples):
    before = examples.files()
    examples.run("apply")
    examples.run("apply")  # changes nothing, so it is not what gets undone
    assert examples.files() != before
    assert examples.run("undo").exit_code == 0
    assert examples.files() == before
    assert examples.run("undo").stdout == "Nothing to undo.\n"


def test_undo_goes_back_ten_writes_and_each_takes_its_checklist_along(workspace):
    states = []
    for number in range(12):
        workspace.write(f"p{number}.yaml", SLOT.replace("name: seats", f"name: p{number}"))
    for number in range(12):
        states.append((workspace.files(), checklists(workspace)))
        command = ["rename", f"p{number}", "desks", "--write"] if number % 3 == 2 else ["apply"]
        assert workspace.run(*command, f"p{number}.yaml").exit_code == 0
    for record in workspace.root.glob(".refactor/undo-*"):
        data = json.loads(record.read_text())
        slot = data["files"][0]["path"].removesuffix(".yaml")
        assert data["checklist"] is None or f"`{slot}`" in checklists(workspace)[data["checklist"]]
    for state in reversed(states[2:]):
        assert workspace.run("undo").exit_code == 0
        assert (workspace.files(), checklists(workspace)) == state
    assert workspace.run("undo").stdout == "Nothing to undo.\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (NEW, "# mine"),
        ("p.yaml", "# mine"),
        ("other.yaml", "- action_activity: {action_name: list_rooms_for_user}"),
    ],
)
def test_undo_refuses_after_an_edit(name, text, workspace):
    workspace.write("p.yaml", CHAIN)
    workspace.run("apply")
    workspace.write(name, text)
    edited = workspace.files()
    result = workspace.run("undo")
    assert (result.exit_code, workspace.files()) == (2, edited)
    assert result.stderr.startswith(name)


@pytest.mark.parametrize(
    "command", [["apply", "plugins"], ["rename", "seats", "desks", "plugins", "--write"]]
)
@cases("files/nested-settings-ignored")
def test_the_undo_that_a_run_prints_reverts_that_run(case, command):
    case.run("apply", "top.yaml")
    between = case.files()
    printed = re.search(r"`refactor (undo[^`]*)`", case.run(*command).stdout)[1]
    assert case.text("plugins/a.yaml").encode() != between["plugins/a.yaml"]
    case.run(*shlex.split(printed))
    assert case.files() == between


def test_undo_needs_no_valid_settings(workspace):
    workspace.write("p.yaml", SLOT)
    workspace.run("apply")
    workspace.write("refactor.toml", "select = [")
    assert (workspace.run("undo").exit_code, workspace.text("p.yaml")) == (0, SLOT)


def test_a_rename_that_moved_samples_and_changed_settings_is_undone(workspace):
    workspace.write("p.yaml", CHAIN)
    workspace.write("pyproject.toml", "[tool.refactor.actions.get_user]\nwrites = false\n")
    for name in ("get_user.json", "get_user.schema.json", "get_user/empty.json"):
        workspace.write(f"samples/{name}", {})
    before = workspace.files()
    workspace.run("rename", "get_user", "find_user", "--write")
    assert set(before.items()).isdisjoint(workspace.files().items())
    assert (workspace.run("undo").exit_code, workspace.files()) == (0, before)


@cases("files/foreign-undo-record")
def test_a_record_for_files_that_we_never_write_is_refused(case):
    git(case, "init")
    case.write(".refactor/undo.json", (case.root / "undo.json").read_bytes())
    assert case.run("undo").exit_code == 2
    assert not list(case.root.rglob("marker.txt"))


@pytest.mark.parametrize(
    "files",
    [
        [("../p.yaml", SLOT, CHAIN)],
        [(".git/p.yaml", SLOT, CHAIN)],
        [("notes.txt", "old", "new")],
        [("notes.txt", SLOT, "new")],
        [("ci.yaml", "steps: [{run: make}]", "steps: [{run: test}]")],
        [("ci.yaml", None, "steps: [{run: test}]")],
        [("p.yaml", SLOT, None)],
        [("package.json", "{}", None)],
        [("package.json", None, "{}")],
        [("a/package.json", "{}", None), ("b/c/package.json", None, "{}")],
        [("pyproject.toml", "[build-system]", "[project]")],
        [("refactor.toml", 'allow = ["unproven"]', None)],
    ],
)
def test_only_the_kinds_of_file_that_we_write_are_restored(workspace, files, tmp_path):
    write_record(workspace, *files)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()}
    assert workspace.run("undo").exit_code == 2
    after = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()}
    assert {path: data for path, data in after.items() if path.name != ".gitignore"} == before


@pytest.mark.parametrize(("is_tracked", "expected"), [(False, SLOT), (True, CHAIN)])
def test_a_record_that_came_with_the_repository_is_refused(workspace, is_tracked, expected):
    git(workspace, "init")
    write_record(workspace, ("p.yaml", SLOT, CHAIN))
    git(workspace, "add", "--force", "." if is_tracked else "p.yaml")
    result = workspace.run("undo")
    assert (workspace.text("p.yaml"), "came with the repository" in result.stderr) == (expected, is_tracked)


@pytest.mark.parametrize(
    "record",
    [
        "{",
        {"version": 3},
        {"version": 2, "checklist": "../p.yaml", "files": []},
        {"version": 2, "checklist": None, "files": [{"path": "/p.yaml", "before": None, "after": None}]},
    ],
)
def test_a_damaged_or_later_record_restores_nothing(workspace, record):
    workspace.write("p.yaml", SLOT)
    workspace.write(".refactor/undo-1.json", record).chmod(0o600)
    assert workspace.run("undo").stderr.startswith(".refactor/undo-1.json:1:1: ")
    assert workspace.text("p.yaml") == SLOT


@pytest.mark.parametrize("has_a_later_write", [False, True])
@pytest.mark.parametrize("name", ["applied", "renamed"])
def test_a_record_of_version_1_restores(workspace, name, has_a_later_write):
    shutil.copytree(STORED / name, workspace.root, dirs_exist_ok=True)
    records = (workspace.root / "records").rename(workspace.root / ".refactor")
    os.utime(records / "undo.json", (1, 1))  # it was written before its checklist, and git keeps no times
    if has_a_later_write:
        later = workspace.write("later.yaml", SLOT)
        workspace.run("apply", "later.yaml")
        assert (workspace.run("undo").exit_code, workspace.text("later.yaml")) == (0, SLOT)
        later.unlink()
    assert workspace.run("undo").exit_code == 0
    assert (workspace.files(), checklists(workspace)) == (Workspace(STORED / "before").files(), {})


def test_a_file_in_an_encoding_that_is_no_longer_read_is_restored(workspace):
    before, after = (each.encode("utf-32") for each in (CHAIN, CHAIN + "#\n"))
    entry = {
        "path": "p.yaml",
        "before": base64.b64encode(before).decode(),
        "after": hashlib.sha256(after).hexdigest(),
    }
    workspace.write(".refactor/undo.json", {"version": 1, "files": [entry]})
    workspace.write("p.yaml", after)
    assert (workspace.run("undo").exit_code, workspace.files()) == (0, {"p.yaml": before})


def test_a_record_from_an_archive_is_refused(workspace):
    workspace.write("p.yaml", SLOT)
    workspace.run("apply")
    (workspace.root / ".refactor/undo-1.json").chmod(0o644)
    assert "was copied here" in workspace.run("undo").stderr
    assert workspace.text("p.yaml") != SLOT
