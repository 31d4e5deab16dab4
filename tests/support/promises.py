"""Checks what every run promises, whatever the rule."""

import re
from collections import Counter
from itertools import product
from pathlib import PurePath

from ruamel.yaml import YAML

from refactorer.expr.functions import FUNCTIONS
from refactorer.workspace.encoding import decode, decode_loosely

from .playback import Playback
from .plugins import CALLEE, READS, generate
from .styles import save

_COMMENT = re.compile(r"(?:^|\s)(#(?! refactor: (?:keep|hide|name))[^\r\n]*)", re.MULTILINE)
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
    for name in after.keys() - before.keys():
        _check_none_says(applied, f"`{PurePath(name).stem}`")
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
        assert decode(name, data)[1] == decode(name, after[name])[1]
        assert old.endswith("\n") == new.endswith("\n")
        assert set(re.findall(r"\r?\n", new)) <= set(re.findall(r"\r?\n", old)) or "\n" not in old


def _check_syntax(before, after):
    functions = [set(re.findall(r"\$([A-Z_]+)\(", _text(files))) for files in (before, after)]
    assert functions[1] - functions[0] <= {*FUNCTIONS, "TIME"} - {"ALL"}
    for name, data in after.items():
        if name.endswith(".yaml") and data != before.get(name):
            documents = list(YAML(typ="safe", pure=True).load_all(decode_loosely(data)))
            if name not in before:
                assert _check_steps(documents[0]["steps"]), "a way through it has no `return`"
                assert len(name.rpartition("/")[2]) <= 40 + len(".yaml")


def _check_steps(steps):
    """Gives whether they always return."""
    returns = False
    for step in steps:
        ((kind, body),) = step.items()
        assert not returns
        assert (
            body.keys()
            <= {"action": _STEP_FIELDS, "switch": {"cases", "default"}, "return": {"output_mapper"}}[kind]
        )
        branches = [*body["cases"], body.get("default") or {"steps": []}] if kind == "switch" else []
        assert all(each.keys() - {"condition"} == {"steps"} for each in branches)
        returns = kind == "return" or {_check_steps(each["steps"]) for each in branches} == {True}
    return returns


def check_generated(workspace, random, *flags, plain_only=False):
    """One random plugin, through every promise. Gives the process and the report."""
    plugin = generate(random, plain_only)
    processes = {"plugin.yaml": plugin.process}
    if plugin.callee:
        workspace.write(f"compound_actions/{CALLEE}.yaml", save(plugin.callee, random))
        workspace.write("refactor.toml", 'exclude = ["archive"]')
        processes["archive/other.yaml"] = plugin.other_caller
    for name, process in processes.items():
        workspace.write(name, save(process, random))
    for action, reply in plugin.samples.items():
        workspace.write(f"samples/{action}.json", reply)
    before, after, report = apply_and_check(workspace, *flags)
    _check_none_says(report, "Not fixed")
    for name, scenario in product(processes, range(4)):
        old, new = Playback(before, name), Playback(after, name)
        expected, events = old.events(scenario), new.events(scenario)
        # A failure in the last mapper has nothing left to stop.
        if {"--unsafe", "asks-earlier", "confirms-earlier"}.isdisjoint(flags):
            assert events == expected or [*events, "fails"] == expected
        else:
            _check_moves(expected, events, flags)
        if "fails" not in expected:
            assert new.seen() <= old.seen(), "the model sees a field that was hidden"
            if name == "plugin.yaml" and not flags:
                _check_promise(plugin.promised, old, new)
    return plugin.process, report


def _check_moves(expected, events, flags):
    """Only questions and confirmations move, each under its own risk, and only as far as that lets it."""
    old, new = ([each for each in log if not _is_a_prompt(each)] for log in (expected, events))
    assert new == old or [*new, "fails"] == old
    was, now = (_prompts(log) for log in (expected, events))
    asked, asks = ([(place, each) for place, each in prompts if each != "confirm"] for prompts in (was, now))
    # After a failure, a question that came later may have been asked already.
    assert [each for _, each in asks][: len(asked) if "fails" in old else None] == [each for _, each in asked]
    for (before, _), (after, _) in zip(asked, asks, strict=False):
        assert after <= before and (after == before or "confirms-earlier" not in flags)
        assert all(each[0] == "call" and each[1] in READS for each in old[after:before])
    confirmed, confirms = ([place for place, each in prompts if each == "confirm"] for prompts in (was, now))
    assert confirmed == confirms or "asks-earlier" not in flags
    assert len(confirms) <= len(confirmed) + ("fails" in old)
    for place in (each for each in confirmed if old[each] != "fails"):
        assert [each for at, each in now if at <= place][-1] == "confirm", "a call lost its confirmation"


def _is_a_prompt(event):
    return event == "confirm" or event[0] == "ask"


def _prompts(log):
    """Each with how many other events came before it."""
    return [
        (sum(not _is_a_prompt(each) for each in log[:at]), event)
        for at, event in enumerate(log)
        if _is_a_prompt(event)
    ]


def _check_promise(action, old, new):
    output = next((output for name, output in old.outputs if name == action), None)
    if isinstance(output, dict) and output.get("x-y") and isinstance(output.get("owner"), dict):
        assert output["owner"]["name"] in new.seen(), "the answer is hidden"
