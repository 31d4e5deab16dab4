"""Times whole commands side by side, and prints ratios: python benchmarks/speed.py [--large]"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import plugin, write_corpus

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


def seconds(command, folder, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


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


def edit_seconds(root):
    """From an edit of a 500-line plugin to its diagnostics, as the server works them out."""
    from pygls.workspace import Workspace

    from refactorer.cli.main import collect_less_often
    from refactorer.lsp.diagnostics import diagnostics
    from refactorer.lsp.server import create_server

    collect_less_often()  # as `refactor lsp` does
    server = create_server()
    server.protocol._workspace = Workspace(root.as_uri())
    path, text = root / "long.yaml", plugin(99_999, 52)[0]
    path.write_text(text)
    times = []
    for edit in range(12):
        server.project.buffers[path] = text.replace("should know", f"should know {edit}")
        start = time.perf_counter()
        assert server.answer(path.as_uri(), diagnostics)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def compare(label, ours, other_label, other, most):
    verdict = "" if ours <= other * most else "  misses its target"
    print(
        f"{label:<34}{ours:7.2f} s  {ours / other:5.2f} x {other_label} ({other:.2f} s), target {most}{verdict}"
    )


def usual(scratch):
    root = scratch / "usual"
    write_corpus(root, 1000)
    cold = seconds([REFACTOR, "plan"], root)
    compare(
        "plan, 1,000 plugins, cold",
        cold,
        "load and dump",
        seconds([sys.executable, "-c", ROUND_TRIP], root),
        0.25,
    )
    copies = (shutil.copytree(root, scratch / f"copy{number}") for number in range(3))
    grep = statistics.median(seconds([str(BIN / "ast-grep"), *RENAME_A_KEY], copy) for copy in copies)
    compare("plan again", seconds([REFACTOR, "plan"], root, 3), "ast-grep", grep, 2)
    imports = seconds([sys.executable, "-c", IMPORTS], root, 5)
    one = seconds([REFACTOR, "plan", "--no-cache", "team_0/plugin_0.yaml"], root, 5)
    compare("plan, one file, cold", one, "the imports", imports, 1)
    compare("--help", seconds([REFACTOR, "--help"], root, 5), "the imports", imports, 0.2)
    edit = edit_seconds(root)
    compare(
        "diagnostics, 500 lines",
        edit,
        "its cold plan",
        seconds([REFACTOR, "plan", "--no-cache", "long.yaml"], root, 5),
        0.1,
    )
    return cold


def large(scratch, cold):
    write_corpus(scratch / "many", 10_000)
    start = time.perf_counter()
    megabytes = peak_megabytes([REFACTOR, "plan"], scratch / "many")
    compare("plan, 10,000 plugins", time.perf_counter() - start, "1,000 plugins", cold, 12)
    print(f"{'its peak memory':<34}{megabytes:7.0f} MB, target 1,000")
    times = []
    for activities in (140, 1400):
        write_corpus(scratch / f"long{activities}", 1, activities)
        times.append(seconds([REFACTOR, "plan"], scratch / f"long{activities}"))
    compare("plan, 1,400 activities in a file", times[1], "140 activities", times[0], 12)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = str(Path(folder) / "cache")
        cold = usual(Path(folder))
        if "--large" in sys.argv:
            large(Path(folder), cold)
