"""The golden cases, and the examples."""

import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
CASES = sorted(path.parent for path in PROJECT.glob("golden/*/*/before"))
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.name}")


def open_case(case, workspace):
    """Gives the flags to run it with."""
    shutil.copytree(case / "before", workspace.root, dirs_exist_ok=True)
    return ["--select", case.parent.name] + ["--unsafe"] * case.name.endswith("-unsafe")
