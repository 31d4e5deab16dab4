"""Nothing is lost when a write fails, races or is undone."""

import contextlib
import errno
import itertools
import os
import subprocess
import sys

import pytest
from support.texts import CHAIN, SLOT
from support.workspace import Workspace

from refactorer.cli import planning
from refactorer.storage import writer

NEW = "compound_actions/list_rooms_for_user.yaml"
WRITES = ("fsync", "replace", "link")


def at_write(monkeypatch, number, act):
    """Acts just before that call to the disk. Gives a list that says whether it came to that."""
    calls, reached = itertools.count(), []

    def wrapped(real):
        def call(*arguments):
            if next(calls) == number:
                reached.append(True)
                act()
            return real(*arguments)

        return call

    for name in WRITES:
        monkeypatch.setattr(os, name, wrapped(getattr(os, name)))
    return reached


def fresh(root):
    workspace = Workspace(root)
    workspace.write("p.yaml", CHAIN)
    return workspace


@pytest.fixture
def done(tmp_path):
    workspace = fresh(tmp_path / "done")
    workspace.run("apply")
    return workspace.files()


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_any_write_leaves_all_or_nothing(failure, done, tmp_path):
    def fail():
        raise failure

    for number in itertools.count():
        workspace = fresh(tmp_path / str(number))
        with pytest.MonkeyPatch.context() as monkeypatch:
            reached = at_write(monkeypatch, number, fail)
            result = workspace.run("apply")
        if not reached:
            break
        assert workspace.files() == done or (
            workspace.files() == {"p.yaml": CHAIN.encode()} and result.exit_code
        )
    assert number >= 6


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_write_leaves_no_call_to_a_missing_file_and_a_second_run_finishes(done, tmp_path):
    for number in itertools.count():
        workspace = fresh(tmp_path / str(number))
        if not (child := os.fork()):
            at_write(pytest.MonkeyPatch(), number, lambda: os._exit(9))
            os._exit(workspace.run("apply").exit_code)
        if not os.waitpid(child, 0)[1]:
            break
        left = {name: data for name, data in workspace.files().items() if name.endswith(".yaml")}
        assert left in ({"p.yaml": CHAIN.encode()}, {"p.yaml": CHAIN.encode(), NEW: done[NEW]}, done)
        workspace.run("apply")
        assert workspace.files() == done
    assert number >= 6


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(workspace, monkeypatch):
    def edit_then_write(*arguments):
        workspace.write("p.yaml", CHAIN + "# mine\n")
        return writer.write_plan(*arguments)

    workspace.write("p.yaml", CHAIN)
    monkeypatch.setattr(planning, "write_plan", edit_then_write)
    result = workspace.run("apply")
    assert "changed while refactor ran" in result.stderr
    assert workspace.files() == {"p.yaml": (CHAIN + "# mine\n").encode()}


def test_two_runs_at_once_give_the_result_of_one(done, tmp_path):
    workspace = fresh(tmp_path / "raced")
    command = [sys.executable, "-m", "refactorer", "apply"]
    runs = [subprocess.Popen(command, cwd=workspace.root, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert 0 in [run.wait() for run in runs]
    assert workspace.files() == done
    workspace.run("undo")
    assert workspace.files() == {"p.yaml": CHAIN.encode()}


def test_every_write_holds_the_lock_or_another_run_would_sweep_it_away(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    unguarded = []

    def try_the_lock():
        with (workspace.root / ".refactor/lock").open("ab") as lock, contextlib.suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            unguarded.append(number)

    for number in itertools.count():
        workspace = fresh(tmp_path / str(number))
        with pytest.MonkeyPatch.context() as monkeypatch:
            reached = at_write(monkeypatch, number, try_the_lock)
            assert workspace.run("apply").exit_code == 0
        if not reached:
            break
    assert number >= 6
    assert unguarded == []


def test_undo_drops_the_checklist_though_a_later_run_wrote_nothing(workspace):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    workspace.write("p.yaml", CHAIN)
    workspace.run("apply")
    workspace.write("q.yaml", SLOT)
    with pytest.MonkeyPatch.context() as monkeypatch:
        at_write(monkeypatch, 2, fail)  # the first after the undo record's two
        assert workspace.run("apply").exit_code == 2
    workspace.run("undo")
    assert workspace.files() == {"p.yaml": CHAIN.encode(), "q.yaml": SLOT.encode()}
    assert not (workspace.root / ".refactor/steps.md").exists()


def test_a_read_only_file_gets_no_part_of_its_fix(workspace):
    workspace.write("p.yaml", CHAIN).chmod(0o444)
    result = workspace.run("apply")
    assert (result.exit_code, list(workspace.files())) == (2, ["p.yaml"])
    assert "read-only" in result.stderr


def test_modes_and_inner_links_are_kept(workspace):
    target = workspace.write(".store/real.yaml", SLOT)
    target.chmod(0o750)
    (workspace.root / "p.yaml").symlink_to(target)
    workspace.run("apply")
    assert (workspace.root / "p.yaml").is_symlink()
    assert "validation_policy" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("link", ["p.yaml", "compound_actions", ".refactor"])
def test_nothing_is_written_through_a_link_that_leads_out(link, workspace, tmp_path):
    outside = fresh(tmp_path / "outside")
    (workspace.root / link).symlink_to(outside.root / "p.yaml" if link == "p.yaml" else outside.root)
    if link != "p.yaml":
        workspace.write("p.yaml", CHAIN)
    assert workspace.run("apply").exit_code == 2
    assert [path.name for path in outside.root.iterdir()] == ["p.yaml"]
    assert outside.text("p.yaml") == workspace.text("p.yaml") == CHAIN


@pytest.mark.parametrize(
    "text",
    [
        "name: ../../escape\n" + CHAIN,
        CHAIN.replace("list_rooms", "../../escape"),
        CHAIN.replace("activities:\n", "activities:\n  # refactor: name ../../escape\n"),
    ],
)
def test_no_path_is_taken_from_a_name_in_a_file(text, workspace, tmp_path):
    workspace.write("p.yaml", text)
    workspace.run("apply")
    assert {path.parent for path in tmp_path.rglob("*.yaml")} <= {
        workspace.root,
        workspace.root / "compound_actions",
    }
