import os
import subprocess
import sys
from pathlib import Path

from support.goldens import PROJECT
from support.programs import program

from refactorer import api


def test_a_fold_in_real_neovim_gives_the_files_of_apply(examples, tmp_path):
    plugin = examples.root / "replace-laptop" / "replace_laptop.yaml"
    examples.write("refactor.toml", "")
    expected = api.plan(plugin, select=["chained-actions"]).files
    command = [
        program("nvim"),
        "--headless",
        "-n",
        "-i",
        "NONE",
        "-u",
        PROJECT / "editors/neovim/refactor.lua",
    ]
    environment = {**os.environ, "XDG_STATE_HOME": str(tmp_path)}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    script = PROJECT / "tests/support/quick_fix.lua"
    subprocess.run([*command, "-l", script, plugin], check=True, env=environment, timeout=150)
    assert len(expected) == 2
    assert [each.path.read_bytes() for each in expected] == [each.after for each in expected]
