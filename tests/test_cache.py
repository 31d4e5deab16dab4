"""A cached result always equals a fresh one, and an edit costs only the files that it bears on."""

import os
import shutil
import subprocess
import sys
from random import Random

import diskcache
import pytest
from support.goldens import PROJECT
from support.plugins import CALLEE, generate
from support.styles import save
from support.texts import CHAIN

from refactorer.cli import planning
from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.workspace import store
from refactorer.workspace.snapshot import Snapshot
from refactorer.workspace.store import Store

CALLER = """
activities:
  - action_activity: {action_name: look_up, output_key: found}
  - content_activity: {text: "{{data.found.%s}}"}
  - action_activity: {action_name: get_map, output_key: map}
"""
LOOK_UP = """
steps:
  - action: {action_name: get_desk, output_key: desk}
  # refactor: keep desk.id
  - return: {output_mapper: {desk: data.desk}}
"""
RAW = "activities:\n  - action_activity: {action_name: get_desk, output_key: desk}\n"
SLOTS = "- {name: seats, description: How many. At most 40., data_type: integer}\n"
READER = "- action_activity: {action_name: get_a, required_slots: [seats], input_mapper: {a: data.seats == 99}, output_key: a}\n"
DESK = {"id": "d1", "floor": 2, "log": "word " * 50}
WORKSPACE = {
    ".git/HEAD": "",
    "team/refactor.toml": "",
    "team/chain.yaml": CHAIN,
    "team/raw.yaml": RAW,
    "team/slots.yaml": SLOTS,
    "team/caller.yaml": CALLER % "desk.id",
    "team/look_up.yaml": LOOK_UP,
    "team/samples/get_desk/a.json": DESK,
    "team/samples/get_user.schema.json": {"$ref": "user.json"},
    "team/samples/user.json": {"properties": {"site": {"type": "string"}}},
    "team/second.yaml": RAW.replace("get_desk", "get_user"),
}


@pytest.fixture
def planned(monkeypatch):
    """The names of the files that were worked out afresh."""
    names, plan = [], Session._plan
    monkeypatch.setattr(
        Session, "_plan", lambda self, path, *how: names.append(path.name) or plan(self, path, *how)
    )
    return names


@pytest.fixture
def team(workspace):
    for name, content in WORKSPACE.items():
        workspace.write(name, content)
    return workspace


def the_same_either_way(workspace, *arguments):
    cached, fresh = (workspace.run(*arguments, *flag) for flag in ((), ("--no-cache",)))
    assert (cached.exit_code, cached.output) == (fresh.exit_code, fresh.output)
    return cached.output


def test_an_unchanged_run_does_not_load_the_engine(examples, monkeypatch):
    first = examples.run("check")
    monkeypatch.setattr(planning, "carry_out", None)
    second = examples.run("check")
    assert (second.exit_code, second.stdout) == (1, first.stdout)


def test_an_edit_or_a_new_neighbour_plans_no_other_file_again(team, planned):
    team.run("plan", "team")
    planned.clear()
    team.write("team/raw.yaml", RAW + "# edited\n")
    team.write("team/new.yaml", RAW.replace("get_desk", "get_room"))
    team.write("team/samples/get_room.json", DESK)
    assert team.run("plan", "team").exit_code == 0
    assert set(planned) == {"raw.yaml", "new.yaml"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("team/chain.yaml", CHAIN.replace("40", "41")),
        ("team/samples/get_desk.json", {**DESK, "more": "word " * 90}),
        ("team/samples/get_desk/a.json", {**DESK, "more": "word " * 90}),
        ("team/samples/get_desk/b.json", {**DESK, "more": "word " * 90}),
        (
            "team/samples/user.json",
            {"properties": {"site": {"type": "string"}, "log": {"example": "word " * 90}}},
        ),
        ("team/refactor.toml", 'ignore = ["chained-actions"]'),
        ("team/.gitignore", "chain.yaml"),
        pytest.param("team/compound_actions/list_rooms_for_user.yaml", LOOK_UP, id="a name is taken"),
        pytest.param("team/samples/list_rooms_for_user.json", {}, id="a sample takes a name"),
        pytest.param("team/a.yaml", CHAIN.replace("data.", "1 + data."), id="an earlier file takes a name"),
        pytest.param(
            "team/.hidden/get_desk.yaml", LOOK_UP.replace("get_desk", "get_b"), id="a callee appears"
        ),
        pytest.param("team/.hidden/p.yaml", CALLER % "desk.floor", id="a caller in a new hidden folder"),
        pytest.param("other/p.yaml", CALLER % "desk.floor", id="a caller around the root"),
        pytest.param("team/.hidden/big.yaml", b" " * (11 << 20), id="a file that cannot be read"),
        pytest.param("team/.hidden/reader.yaml", READER, id="the other half of a process"),
        pytest.param(
            "team/look_up.yaml", LOOK_UP.replace("desk.id", "desk.id, desk.floor"), id="a callee changes"
        ),
        pytest.param(
            "team/.hidden/p.yaml", RAW.replace("get_desk", "list_rooms_for_user"), id="a call takes a name"
        ),
        ("team/chain.test.yaml", "tests: [oops"),
    ],
)
def test_the_cache_notices(team, name, content):
    first = team.run("plan", "team").output
    team.write(name, content)
    assert the_same_either_way(team, "plan", "team") != first


def test_a_plan_whose_tests_read_the_clock_is_not_kept(workspace, planned):
    workspace.write(
        "p.yaml", SLOTS.replace("- ", "slots:\n- ") + "activities:\n" + READER.replace("99", "$TIME()")
    )
    workspace.write("samples/get_a.json", {"id": 1})
    for test, times in (
        ("{name: t, slots: {seats: 1}}", 2),
        ("{name: t, slots: {seats: 1}, now: 2031-03-09T12:00:00Z}", 1),
    ):
        workspace.write("p.test.yaml", f"tests: [{test}]")
        planned.clear()
        assert workspace.run("check").output == workspace.run("check").output
        assert planned.count("p.yaml") == times


def _change_something(workspace, random):
    files = [path for path in sorted(workspace.root.rglob("*")) if path.is_file()]
    path, folder = random.choice(files), random.choice(["", "", "a/", "a/b/", ".hidden/"])
    plugin = generate(random, size=3)
    action = random.choice(sorted(plugin.samples))
    match random.randrange(9):
        case 0:
            path.unlink()
        case 1:
            workspace.write(folder + random.choice([path.name, f"renamed{path.suffix}"]), path.read_bytes())
            path.unlink(missing_ok=True)
        case 2:
            workspace.write(f"{folder}copy_{path.name}", path.read_bytes())
        case 3:
            lines = path.read_bytes().splitlines(keepends=True) or [b""]
            del lines[random.randrange(len(lines))]
            path.write_bytes(b"".join(lines))
        case 4:
            name = random.choice([f"{action}.json", f"{action}/other.json"])
            workspace.write(
                f"{folder}samples/{name}", {**plugin.samples[action], "log": "word " * random.randrange(60)}
            )
        case 5:
            keep = f'[actions.{action}]\nkeep = ["id"]'
            workspace.write(
                f"{folder}refactor.toml",
                random.choice(["", keep, 'allow = ["hides-fields"]', 'exclude = ["a"]']),
            )
        case _:
            _write_plugin(workspace, random, folder)


def _write_plugin(workspace, random, folder=""):
    plugin = generate(random, size=3)
    workspace.write(f"{folder}p{random.randrange(3)}.yaml", save(plugin.process, random))
    if plugin.callee:
        workspace.write(f"compound_actions/{CALLEE}.yaml", save(plugin.callee, random))
        workspace.write(f"{folder}caller.yaml", save(plugin.other_caller, random))
    for action, reply in plugin.samples.items():
        workspace.write(f"samples/{action}.json", reply)


@pytest.mark.parametrize("seed", range(int(os.environ.get("REFACTOR_TEST_SEEDS", 8))))
def test_after_any_edits_the_cached_plan_equals_a_fresh_one(workspace, seed):
    random = Random(seed)
    for _ in range(3):
        _write_plugin(workspace, random)
    flags = random.choice([(), ("--unsafe",)])
    for _ in range(7):
        the_same_either_way(workspace, "plan", *flags)
        _change_something(workspace, random)


def in_a_process(workspace, **environment):
    command = [sys.executable, "-P", "-m", "refactorer", "plan"]
    return subprocess.run(
        command, cwd=workspace.root, capture_output=True, text=True, check=True, env=os.environ | environment
    ).stdout


def test_a_store_that_is_no_database_is_made_anew(workspace):
    workspace.write("p.yaml", CHAIN)
    Store().folder.mkdir(mode=0o700, parents=True)
    (Store().folder / "cache.db").write_bytes(b"damaged" * 999)
    assert in_a_process(workspace) == in_a_process(workspace) == workspace.run("plan", "--no-cache").stdout
    assert b"damaged" not in (Store().folder / "cache.db").read_bytes()


@pytest.mark.parametrize(
    "damage", [lambda own, other: own[:-9], lambda own, other: own[:-9] + b"\0" * 9, lambda own, other: other]
)
def test_a_damaged_entry_is_a_miss(damage):
    for key in ("a", "b"):
        Store().set(key, key * 50)
    assert Store().get("a") == "a" * 50
    with diskcache.Cache(Store().folder) as entries:
        first, second = entries
        entries[first] = damage(entries[first], entries[second])
    assert Store().get("a") is None


def test_a_store_that_others_can_open_is_not_read():
    Store().set("a", 1)
    Store().folder.chmod(0o755)
    store._entries_in.cache_clear()
    assert Store().get("a") is None


def test_the_store_stays_within_its_limit(monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 1 << 20)
    for key in range(60):
        Store().set(key, Random(key).randbytes(100_000))
    assert Store().get(59) and not Store().get(0)
    assert sum(path.stat().st_size for path in Store().folder.rglob("*.val")) <= 1 << 20


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("vocabularies/descriptions.txt", "\nFILLER: ", "\nFILLER: cheerio, "),
        ("grammars/description.lark", "filler.2: FILLER", 'filler.2: FILLER | "cheerio"'),
    ],
)
def test_a_change_to_the_grammar_or_the_vocabulary_is_a_miss(workspace, tmp_path, file, old, new):
    shutil.copytree(PROJECT / "refactorer", tmp_path / "code/refactorer")
    workspace.write("p.yaml", SLOTS.replace("40.", "40. Cheerio."))
    first = in_a_process(workspace, PYTHONPATH=str(tmp_path / "code"))
    path = tmp_path / "code/refactorer/english" / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    assert in_a_process(workspace, PYTHONPATH=str(tmp_path / "code")) != first


def test_a_name_that_is_free_again_is_used(team):
    taker = team.write("team/.hidden/p.yaml", RAW.replace("get_desk", "list_rooms_for_user"))
    assert "`list_rooms_for_user`" not in team.run("plan", "team").output
    taker.unlink()
    assert "`list_rooms_for_user`" in the_same_either_way(team, "plan", "team")


def test_a_compound_action_is_planned_again_when_the_run_creates_a_caller(team, planned):
    def plan_after(created):
        session = Session(Snapshot(team.root / "team"), Options(uses_the_cache=True))
        session.catalog.take_in({team.root / "team" / name: text.encode() for name, text in created.items()})
        planned.clear()
        session.plan(team.root / "team/look_up.yaml")
        return list(planned)

    assert plan_after({}) == ["look_up.yaml"]
    assert plan_after({"other.yaml": RAW}) == []
    assert plan_after({"other.yaml": CALLER % "desk.log"}) == ["look_up.yaml"]
