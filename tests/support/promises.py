"""Checks what every run promises, whatever the rule."""

import re
from collections import Counter

from ruamel.yaml import YAML

from refactorer.expr.functions import FUNCTIONS
from refactorer.workspace.encoding import decode_loosely, detect

from .playback import Playback
from .plugins import generate
from .styles import save

_COMMENT = re.compile(r"(?:^|\s)(#(?! refactor: (?:keep|name))[^\r\n]*)", re.MULTILINE)
_STEP_FIELDS = {"action_name", "input_args", "output_key"}


def apply_and_check(workspace, *flags):
    """Applies, and gives the files before and after with the report."""
    before = workspace.files()
    planned = workspace.report("plan", *flags)
    assert workspace.files() == before, "plan wrote something"
    applied = workspace.report("apply", *flags)
    after = workspace.files()
    assert applied == planned
    assert applied["errors"] == [], applied["errors"]
    _check_none_says(applied, "bug in refactor")
    assert {each["path"] for each in applied["files"]} == {
        name for name in after if after[name] != before.get(name)
    }
    _check_bytes(before, after)
    _check_syntax(before, after)
    assert workspace.report("plan", *flags)["files"] == [], "a second run would change more"
    return before, after, applied


def _check_none_says(report, words):
    for finding in report["findings"]:
        assert words not in finding["message"], finding["message"]


def _text(files):
    return "\n".join(decode_loosely(data) for name, data in files.items() if name.endswith(".yaml"))


def _check_bytes(before, after):
    assert not Counter(_COMMENT.findall(_text(before))) - Counter(_COMMENT.findall(_text(after))), (
        "a comment is lost"
    )
    for name, data in before.items():
        old, new = decode_loosely(data), decode_loosely(after[name])
        assert detect(data) == detect(after[name])
        assert old.endswith("\n") == new.endswith("\n")
        assert set(re.findall(r"\r?\n", new)) <= set(re.findall(r"\r?\n", old)) or "\n" not in old


def _check_syntax(before, after):
    functions = [set(re.findall(r"\$([A-Z_]+)\(", _text(files))) for files in (before, after)]
    assert functions[1] - functions[0] <= {*FUNCTIONS, "TIME"} - {"ALL"}
    for name, data in after.items():
        if name.endswith(".yaml") and data != before.get(name):
            documents = list(YAML(typ="safe", pure=True).load_all(decode_loosely(data)))
            if name not in before:
                *steps, ending = documents[0]["steps"]
                assert all(step["action"].keys() <= _STEP_FIELDS for step in steps)
                assert list(ending) == ["return"]


def check_generated(workspace, random, *flags):
    """One random plugin, through every promise. Gives the process and the report."""
    process, samples = generate(random)
    workspace.write("plugin.yaml", save(process, random))
    for action, reply in samples.items():
        workspace.write(f"samples/{action}.json", reply)
    before, after, report = apply_and_check(workspace, *flags)
    _check_none_says(report, "Not fixed")
    old, new = Playback(before, "plugin.yaml"), Playback(after, "plugin.yaml")
    for scenario in range(4):
        expected = old.events(scenario)
        # A mapper that would have failed may now be evaluated later, or never.
        if expected[-1:] != ["fails"]:
            assert new.events(scenario) == expected
    return process, report
