"""No output holds a value from a sample, or a key that is one record's id. No file is more readable than its source."""

import gzip
import os
import pickle
import stat
import tempfile
from pathlib import Path
from unittest import mock

import diskcache
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.cases import cases
from support.texts import CHAIN
from support.workspace import Workspace

from refactorer import api
from refactorer.cli.request import Format
from refactorer.engine import session
from refactorer.engine.packing import Packed
from refactorer.model.privacy import masked
from refactorer.model.record_keys import record_keys_of
from refactorer.workspace.store import Store

MARKS = ("zqx", "7355608")
VALUES = st.sampled_from(
    ["zqx", "zqx@example.com", "https://zqx.example.com/1", "zqx " * 60, 7355608, 7355608.5]
)
KEYS = st.sampled_from(
    [
        "zqx{}@example.com",
        "UZQX04{}B7",
        "zqx{}-41d4-a716",
        "7355608{}",
        "zqx`{}\"'@x",
        "/zqx/{}",
        "Zqx{} Doe",
        "zqx{}.doe",
    ]
)
HOLDERS = st.sampled_from(["users", "calendars", "pay_by_person"])
FIELDS = ("id", "name", "status", "phone", "city", "note")
INSTRUCTIONS = (
    "the phone",
    "the name and the status",
    "the name, city and phone of each user",
    "everything but the note",
)
MAPPERS = st.sampled_from(
    [
        "",
        "output_mapper: {all: response}",
        "output_mapper: {results: response.rows, result: response.home}",
        "output_mapper: {text: $STRINGIFY_JSON(response)}",
        "output_mapper: {data: $PARSE_JSON(response.text), rest: response}",
        *(f"output_mapper: {{system_instructions: 'Show only {each}.'}}" for each in INSTRUCTIONS),
    ]
)
DIRECTIVES = st.sampled_from(
    ["", "", "# refactor: keep city", "# refactor: keep users.phoen", "# refactor: keep rows[].name"]
)
PLUGIN = """
description: Finds a person and tells the user their name and phone.
activities:
  {directive}
  - action_activity:
      action_name: {action}
      output_key: found
      {mapper}
  - action_activity: {{action_name: get_site, input_mapper: {{id: data.found.id}}, output_key: site{slots}}}
"""


@st.composite
def records(draw):
    return {key: draw(VALUES) for key in draw(st.lists(st.sampled_from(FIELDS), min_size=1, unique=True))}


@st.composite
def keyed_by_id(draw):
    key, value = draw(KEYS), draw(records() | VALUES)
    return {key.format(number): value for number in range(draw(st.integers(1, 3)))}


@st.composite
def replies(draw):
    reply = draw(records() | st.just({})) | {draw(HOLDERS): draw(keyed_by_id())}
    reply |= draw(
        st.fixed_dictionaries(
            {}, optional={"home": records(), "work": records(), "rows": st.lists(records(), max_size=2)}
        )
    )
    return draw(st.sampled_from([reply, {"data": reply}, [reply]]))


def every_output(workspace):
    for command in ("plan", "check"):
        yield from (workspace.run(command, "--format", each).output for each in Format)
    yield from (workspace.run("plan", "--unsafe", "--format", each).output for each in ("text", "steps"))
    yield workspace.run("budget", "--unsafe", "--html", "page.html").output + workspace.text("page.html")
    yield workspace.run("budget", "--format", "json").output + workspace.run("graph", "p.yaml").output
    yield from (
        workspace.run("rename", "get_site", "find_site", "--format", each).output
        for each in ("text", "diff", "json")
    )
    yield repr(api.plan(workspace.root, unsafe=True))
    yield workspace.run("check", "--write-baseline").output + workspace.text("refactor-baseline.json")
    yield workspace.run("apply", "--unsafe").output
    with diskcache.Cache(Store().folder) as entries:
        assert len(entries) > 1
        kept = [pickle.loads(gzip.decompress(entries[key])) for key in entries]
    with mock.patch.object(Packed, "__repr__", lambda self: repr(self.value)):
        yield repr(kept)
    yield from (path.read_text() for path in workspace.root.glob(".refactor/steps*"))
    yield from (path.read_text() for path in workspace.root.rglob("*.yaml"))


@settings(max_examples=25)
@given(
    replies(),
    replies(),
    replies(),
    MAPPERS,
    DIRECTIVES,
    st.sampled_from(["get_person", "update_person"]),
    st.booleans(),
)
def test_no_output_holds_a_marked_value_or_key(first, further, last, mapper, directive, action, is_chained):
    with tempfile.TemporaryDirectory(prefix="w") as folder:
        workspace = Workspace(Path(folder))
        slots = "" if is_chained else ", required_slots: [why]"
        workspace.write(
            "p.yaml", PLUGIN.format(directive=directive, action=action, mapper=mapper, slots=slots)
        )
        workspace.write(f"samples/{action}.json", first)
        workspace.write(f"samples/{action}/other.json", further)
        workspace.write("samples/get_site.json", last)
        for output in every_output(workspace):
            assert not any(mark in output.replace(folder, "").lower() for mark in MARKS), output


def test_keyed_records_are_named_by_what_holds_them(workspace):
    workspace.write("p.yaml", "- action_activity: {action_name: get_pay, output_mapper: {all: response}}")
    people = {f"{name}@example.com": {"note": "word " * 120} for name in ("a", "b")}
    workspace.write("samples/get_pay.json", {"people": people})
    assert "mostly in `people` (" in workspace.run("check").stdout


def test_a_key_that_the_plugin_spells_out_is_not_masked(workspace):
    workspace.write("p.yaml", "# refactor: keep U042.nmae\n- action_activity: {action_name: get_pay}")
    workspace.write("samples/get_pay.json", {"U042": {"name": "A"}})
    assert "did you mean `U042.name`" in workspace.run("check").stdout


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`a.k.b` and `k`, but not k or `kk`", "`a.<id>.b` and `<id>`, but not k or `kk`"),
        ('`a["x`y"].b`, `a["other"]`', '`a[<id>].b`, `a["other"]`'),
        ("`x y`", "`<id>`"),
    ],
)
def test_masking(text, expected):
    assert masked(text, {"k", "x`y", "x y"}.__contains__) == expected


def test_a_crash_does_not_quote_what_it_was_working_on(workspace, monkeypatch):
    monkeypatch.setattr(session.Fixer, "run", lambda *_: {}["zqx"])
    workspace.write("p.yaml", CHAIN)
    message = workspace.run("check").stderr
    assert "KeyError at test_privacy.py:" in message
    assert "zqx" not in message


@cases("files/sample-values-in-reports")
def test_candidates_are_named_by_path_and_type(case):
    assert "`home.phone` (string) or `work.phone` (string)" in case.run("check", "--format", "github").stdout
    assert not any(
        secret in output for output in every_output(case) for secret in ("made-up-token", "555-01")
    )


@cases("files/sample-keys-in-html")
def test_an_address_that_is_a_key_is_not_in_the_page(case):
    case.run("budget", "--unsafe", "--html", "b.html")
    assert "a.person" not in case.text("b.html")


def test_the_cache_drops_what_another_version_left_in_it(workspace):
    old = Path(os.environ["XDG_CACHE_HOME"], "refactor", "0" * 64)
    old.parent.mkdir()
    old.write_text("a report with a sample's value")
    workspace.run("check")
    assert list(old.parent.iterdir()) == [Store().folder]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


@pytest.mark.parametrize(("source", "expected"), [(0o600, 0o600), (0o640, 0o640), (0o777, 0o644)])
@cases("files/private-file-copied")
def test_a_new_file_is_no_more_readable_than_its_source(case, source, expected, usual_umask):
    (case.root / "p.yaml").chmod(source)
    case.run("budget", "--html", "page.html")
    case.run("check", "--write-baseline")
    case.run("apply")
    (created,) = case.root.glob("compound_actions/*")
    assert {mode(case.root / name) for name in (created, "page.html", "refactor-baseline.json")} == {expected}
    assert mode(case.root / ".refactor") == 0o700
    assert {mode(path) for path in case.root.glob(".refactor/*")} == {0o600}


@pytest.mark.parametrize("may_change_groups", [True, False])
@pytest.mark.skipif(os.geteuid() != 0, reason="gives a file to another group")
@cases("files/private-file-copied")
def test_a_new_file_is_not_opened_to_another_group(case, may_change_groups, usual_umask, monkeypatch):
    os.chown(case.root / "p.yaml", -1, 4242)
    (case.root / "p.yaml").chmod(0o640)
    if not may_change_groups:
        monkeypatch.setattr(os, "chown", lambda *_: None)
    case.run("apply")
    (created,) = case.root.glob("compound_actions/*")
    assert (created.stat().st_gid == 4242, mode(created)) == (
        (True, 0o640) if may_change_groups else (False, 0o600)
    )


def test_records_that_others_could_read_become_private(workspace, usual_umask):
    workspace.write("p.yaml", CHAIN)
    workspace.write(".refactor/steps.md", "earlier")
    workspace.run("apply")
    assert mode(workspace.root / ".refactor") == 0o700


@pytest.mark.parametrize("source", [0o600, 0o664])
def test_a_moved_sample_keeps_its_mode_there_and_back(workspace, source, usual_umask):
    workspace.write("p.yaml", CHAIN)
    workspace.write("samples/get_user.json", {"pay": 1}).chmod(source)
    workspace.run("rename", "get_user", "find_user", "--write")
    assert mode(workspace.root / "samples/find_user.json") == source
    workspace.run("undo")
    assert mode(workspace.root / "samples/get_user.json") == source


PAY = {"salary": 1, "phone": "2", "note": "word " * 60}


@pytest.mark.parametrize(
    "reply",
    [
        {"users": {"zqxa": PAY, "zqxb": {**PAY, "manager": "c"}}},
        {"users": {"zqxa": PAY, "zqxb": None}},
        {"members": {"zqxa": [PAY], "zqxb": [PAY]}},
        {"people": {"zqxa": PAY}},
        {"zqxa": PAY, "zqxb": PAY},
        {"team": {"Zqxa Smith": PAY, "Zqxb Jones": PAY}},
        {"result": {"zqxa.smith": PAY, "zqxb.jones": PAY}},
        {"data": {"cus_ZqxNffrFeUfNV2Hib": PAY}},
    ],
)
def test_a_records_id_is_neither_shown_nor_written_into_a_plugin(workspace, reply):
    mapper = "output_mapper: {system_instructions: Show only the salary.}"
    workspace.write("p.yaml", PLUGIN.format(directive="", action="get_pay", mapper=mapper, slots=""))
    workspace.write("samples/get_pay.json", reply)
    assert "zqx" not in (workspace.run("apply", "--unsafe").output + workspace.text("p.yaml")).lower()


def test_two_like_records_under_common_words_are_fields():
    assert record_keys_of({"billing": PAY, "shipping": PAY}, "order") == set()
