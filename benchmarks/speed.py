"""Times whole commands side by side, and prints ratios: python benchmarks/speed.py [--large]"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from corpus import plugin, write_corpus, write_selection

BIN = Path(sys.executable).parent
REFACTOR = str(BIN / "refactor")
ROUND_TRIP = """
import io, pathlib
from ruamel.yaml import YAML
for path in pathlib.Path().rglob("*.yaml"):
    yaml = YAML()
    yaml.dump(yaml.load(path), io.StringIO())
"""
IMPORTS = (
    "import ruamel.yaml, networkx, libcst.matchers, tiktoken, lark, typer, pygls.lsp.server, regex, pathspec"
)
RENAME_A_KEY = ["run", "-l", "yaml", "-p", "output_key: $KEY", "-r", "result_key: $KEY", "-U"]


def seconds(command, folder):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def cold_plan(folder):
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    return seconds([REFACTOR, "plan"], folder)


def in_turn(rounds, *measures):
    """The best time of each. They take turns, since a shared machine's speed drifts."""
    times = [[measure() for measure in measures] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]


def peak_megabytes(command, folder):
    """Of the command and its workers together, with shared pages counted once. Linux only."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        try:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            reports = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in (process.pid, *children))
            peak = max(peak, sum(int(report.split("Pss:")[1].split()[0]) for report in reports))
        except (OSError, IndexError):
            pass  # one has just ended
        time.sleep(0.2)
    return peak / 1024


def edit_timer(root):
    """Times an edit of a 500-line plugin until its diagnostics, as the server works them out."""
    from pygls.workspace import Workspace

    from refactorer.cli.main import collect_less_often
    from refactorer.lsp.diagnostics import diagnostics
    from refactorer.lsp.server import create_server

    collect_less_often()  # as `refactor lsp` does
    server = create_server()
    server.protocol._workspace = Workspace(root.as_uri())
    path, text = root / "long.yaml", plugin(99_999, 52)[0]
    path.write_text(text)
    edits = count()

    def edit():
        server.project.buffers[path] = text.replace("should know", f"should know {next(edits)}")
        start = time.perf_counter()
        assert server.answer(path.as_uri(), diagnostics)
        return time.perf_counter() - start

    return edit


def compare(label, ours, other_label, other, most):
    verdict = "" if ours <= other * most else "  misses its target"
    print(
        f"{label:<34}{ours:7.2f} s  {ours / other:5.2f} x {other_label} ({other:.2f} s), target {most}{verdict}"
    )


def usual(scratch):
    root = scratch / "usual"
    write_corpus(root, 1000)

    def refactor(*arguments):
        return partial(seconds, [REFACTOR, *arguments], root)

    def python(code):
        return partial(seconds, [sys.executable, "-c", code], root)

    def grep_a_copy():
        copy = shutil.copytree(root, tempfile.mkdtemp(dir=scratch), dirs_exist_ok=True)
        return seconds([str(BIN / "ast-grep"), *RENAME_A_KEY], copy)

    cold, round_trip = in_turn(3, partial(cold_plan, root), python(ROUND_TRIP))
    compare("plan, 1,000 plugins, cold", cold, "load and dump", round_trip, 0.5)
    again, grep = in_turn(5, refactor("plan"), grep_a_copy)
    compare("plan again", again, "ast-grep", grep, 2)
    one_file = refactor("plan", "--no-cache", "team_0/plugin_0.yaml")
    one, usage, imports = in_turn(10, one_file, refactor("--help"), python(IMPORTS))
    compare("plan, one file, cold", one, "the imports", imports, 1)
    compare("--help", usage, "the imports", imports, 0.2)
    edit, whole = in_turn(10, edit_timer(root), refactor("plan", "--no-cache", "long.yaml"))
    compare("diagnostics, 500 lines", edit, "its cold plan", whole, 0.1)
    return cold


def after_an_edit(root):
    write_corpus(root, 200)
    plan, edits = partial(seconds, [REFACTOR, "plan"], root), count()

    def edit_and_plan():
        path = root / f"team_1/plugin_{50 + next(edits)}.yaml"
        path.write_text(path.read_text().replace("between 1 and", "between 2 and"))
        return plan()

    cold, edited = in_turn(3, partial(cold_plan, root), edit_and_plan)
    compare("plan, one of 200 plugins edited", edited, "its cold plan", cold, 0.25)


def large(scratch, cold):
    write_corpus(scratch / "many", 10_000)
    start = time.perf_counter()
    megabytes = peak_megabytes([REFACTOR, "plan"], scratch / "many")
    compare("plan, 10,000 plugins", time.perf_counter() - start, "1,000 plugins", cold, 12)
    print(f"{'its peak memory':<34}{megabytes:7.0f} MB, target 1,000")
    short, long = at_two_sizes(scratch / "long", lambda root, size: write_corpus(root, 1, size), 140, 1400)
    compare("plan, 1,400 activities in a file", long, "140 activities", short, 12)
    small, big = at_two_sizes(scratch / "sample", write_selection, 1000, 10_000)
    compare("plan, a sample of 10,000 records", big, "1,000 records", small, 12)


def at_two_sizes(folder, write, *sizes):
    """The time of a cold plan on what `write` makes at each size."""
    plans = []
    for size in sizes:
        write(folder / str(size), size)
        plans.append(partial(seconds, [REFACTOR, "plan", "--no-cache"], folder / str(size)))
    return in_turn(3, *plans)


if __name__ == "__main__":
    # As pip does on a plain install; an editable one may be compiled afresh on every run.
    for package in ("refactorer", "refactorer_transforms"):
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = str(Path(folder) / "cache")
        cold = usual(Path(folder))
        after_an_edit(Path(folder) / "edited")
        if "--large" in sys.argv:
            large(Path(folder), cold)
