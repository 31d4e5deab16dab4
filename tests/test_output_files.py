"""An output flag replaces only a file of its own kind, and a full disk or a closed output is reported."""

import errno
import os
import subprocess
import sys

import pytest
from support.cases import cases
from support.texts import CHAIN, SLOT

FLAGS = {"page": ["budget", "--html"], "baseline": ["check", "--write-baseline", "--baseline"]}
by_flag = pytest.mark.parametrize("flag", FLAGS.values(), ids=FLAGS)
COMMAND = [sys.executable, "-m", "refactorer"]


def fill_the_disk(monkeypatch, after=0):
    calls = iter(range(after))

    def fsync(_):
        if next(calls, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)


@by_flag
@cases("files/output-flag-overwrites")
def test_a_glob_after_the_flag_overwrites_no_plugin(case, flag):
    before = case.files()
    result = case.run(*flag, "a.yaml", "b.yaml")
    assert (result.exit_code, result.stdout, case.files()) == (2, "", before)
    assert result.stderr.startswith("a.yaml:1:1: left as it is, since it is not a ")


@by_flag
@pytest.mark.parametrize("name", ["index.html", "report.json", "later.json", "link", "samples"])
def test_no_other_kind_of_file_is_replaced(workspace, flag, name):
    workspace.write("p.yaml", SLOT)
    workspace.write("index.html", "<!doctype html><title>Ours</title>")
    workspace.write("report.json", {"version": 1, "findings": [], "files": [], "errors": []})
    workspace.write("later.json", {"version": 3, "findings": []})
    (workspace.root / "link").symlink_to(workspace.write("samples/a.json", {}))
    before = workspace.files()
    assert (workspace.run(*flag, name).exit_code, workspace.files()) == (2, before)


@by_flag
def test_its_own_kind_is_replaced_whole_or_not_at_all(workspace, flag, monkeypatch):
    workspace.write("out", "")
    assert workspace.run(*flag, "out").exit_code == 0
    workspace.write("p.yaml", SLOT)
    before = workspace.files()
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        result = workspace.run(*flag, "out")
    assert (result.exit_code, len(result.output.splitlines()), workspace.files()) == (2, 1, before)
    assert workspace.run(*flag, "out").exit_code == 0
    assert "p.yaml" in workspace.text("out")


def test_a_page_can_go_to_a_pipe(workspace):
    workspace.write("p.yaml", SLOT)
    done = subprocess.run(
        [*COMMAND, "budget", "--html", "/dev/stdout"], cwd=workspace.root, capture_output=True
    )
    assert (done.returncode, done.stdout[:15]) == (0, b"<!doctype html>")


@pytest.mark.parametrize("after", [0, 1, 2])
def test_init_writes_all_of_its_files_or_none(workspace, monkeypatch, after):
    fill_the_disk(monkeypatch, after)
    result = workspace.run("init")
    assert (result.exit_code, workspace.files()) == (2, {})
    assert "no file was created" in result.stderr


@pytest.mark.parametrize(("after", "changed"), [(0, 0), (1, 0), (2, 0), (3, 1), (4, 2), (5, 3)])
def test_a_full_disk_is_one_line_that_says_what_was_changed(workspace, monkeypatch, after, changed):
    for name in "abc":
        workspace.write(f"{name}.yaml", SLOT)
    before = workspace.files()
    with monkeypatch.context() as patch:
        fill_the_disk(patch, after)
        result = workspace.run("apply")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, "No space left" in line) == (2, True)
    assert (f"{changed} file" if changed else "no file was changed") in line
    assert len(workspace.files().items() - before.items()) == changed
    workspace.run("undo")
    assert workspace.files() == before


def run_with_output(workspace, way, *arguments):
    options = {"cwd": workspace.root, "stderr": subprocess.PIPE, "text": True}
    if way == "closed":
        return subprocess.run([*COMMAND, *arguments], preexec_fn=lambda: os.close(1), **options)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe, open("/dev/full", "wb") as full:
        return subprocess.run([*COMMAND, *arguments], stdout=full if way == "full" else pipe, **options)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("way", "command", "said"),
    [
        ("full", "apply", "2 files changed, which `refactor undo` restores"),
        ("full", "rename seats desks --write", "1 file changed"),
        ("full", "--help", "no file was changed"),
        ("pipe", "check --format json", "no file was changed"),
        ("closed", "apply", "no file was changed"),
    ],
)
def test_an_output_that_takes_nothing_is_one_line_that_says_what_was_changed(workspace, way, command, said):
    workspace.write("p.yaml", CHAIN)
    done = run_with_output(workspace, way, *command.split())
    (line,) = done.stderr.splitlines()
    assert (done.returncode, said in line) == (2, True)
    assert (workspace.text("p.yaml") == CHAIN) is said.startswith("no file")


def test_a_reader_that_has_read_enough_is_no_error(workspace):
    workspace.write("p.yaml", "".join(SLOT.replace("seats\n", f"s{number}\n") for number in range(250)))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "plan"], cwd=workspace.root, **pipes) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.wait(), run.stderr.read()) == (0, b"")
