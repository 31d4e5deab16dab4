"""The reports for other programs, and the checklist."""

import gzip
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt
from support.texts import CHAIN
from support.workspace import load_yaml

SARIF = json.loads(
    gzip.decompress((Path(__file__).parent / "data" / "sarif-2.1.0.schema.json.gz").read_bytes())
)
NASTY = "<img src=x>[a](b)```\x1b[2J\n::error::%0A*c*|{0}"


@pytest.fixture
def nasty(workspace):
    slots = [{"name": NASTY, "description": f"Seats {NASTY}. Must be at most 4.", "data_type": "integer"}]
    calls = [{"action_activity": {"action_name": f"get {NASTY}", "output_key": key}} for key in "ab"]
    workspace.write("a, b<i>.yaml", {"name": NASTY, "slots": slots, "activities": calls})
    return workspace


def test_sarif_is_valid_and_holds_errors_too(examples):
    examples.write("broken.yaml", "action_name: [")
    log = json.loads(examples.run("check", "--format", "sarif").stdout)
    jsonschema.validate(log, SARIF)
    (run,) = log["runs"]
    assert len(run["results"]) == len(examples.report("check")["findings"])
    assert not run["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize("rule", ["rules-in-description", "chained-actions"])
def test_a_sarif_fix_gives_what_apply_gives_for_its_rule(rule, workspace):
    text = "# 🎉\n" + CHAIN.replace("How many", "🎉 How many")
    workspace.write("p.yaml", text)
    (run,) = json.loads(workspace.run("check", "--format", "sarif").stdout)["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    (result,) = (each for each in run["results"] if each["ruleId"] == rule)
    files = {"p.yaml": text}
    for change in result["fixes"][0]["artifactChanges"]:
        name = change["artifactLocation"]["uri"]
        old = new = files.get(name, "")
        starts = [0, *(match.end() for match in re.finditer("\n", old))]
        for each in reversed(change["replacements"]):
            region = each["deletedRegion"]
            start, end = (
                starts[region[f"{side}Line"] - 1] + region[f"{side}Column"] - 1 for side in ("start", "end")
            )
            new = new[:start] + each["insertedContent"]["text"] + new[end:]
        files[name] = new
    workspace.run("apply", "--select", rule)
    assert files == {name: data.decode() for name, data in workspace.files().items()}


def test_github_gets_one_command_for_each_finding(nasty):
    lines = nasty.run("check", "--format", "github").stdout.splitlines()
    assert len(lines) == len(nasty.report("check")["findings"]) > 0
    assert all(re.match(r"::(warning|notice|error) file=a%2C b<i>\.yaml,line=\d+", line) for line in lines)


@pytest.mark.parametrize("form", ["markdown", "steps"])
def test_users_text_stays_text_in_markdown(form, nasty):
    page = MarkdownIt("commonmark").enable("table").render(nasty.run("plan", "--format", form).stdout)
    assert "&lt;img src=x&gt;" in page
    assert not re.search(r"<img|<a |<i>|<em>", page)


@pytest.mark.parametrize("command", [["plan"], ["check"], ["budget"], ["apply"], ["graph", "a, b<i>.yaml"]])
def test_no_control_character_reaches_the_terminal(command, nasty):
    output = nasty.run(*command).stdout
    assert "img src" in output
    assert "\x1b" not in output
    assert "\n::error" not in output


def test_users_text_stays_text_in_a_drawing_and_on_the_page(nasty):
    drawing = ElementTree.fromstring(nasty.run("graph", "a, b<i>.yaml", "--format", "svg").stdout)
    assert "<img" in "".join(drawing.itertext())
    assert "<img" not in nasty.run("graph", "a, b<i>.yaml").stdout
    nasty.run("budget", "--html", "page.html")
    assert not re.search("<img|<i>", nasty.text("page.html"))


def test_the_checklist_goes_in_an_order_that_breaks_nothing(workspace):
    workspace.write("p.yaml", CHAIN)
    steps = workspace.run("plan", "--format", "steps").stdout
    marks = [
        "Confirm first",
        "Create the compound",
        "and publish it",
        "Replace `get_user`",
        "{{data.rooms.",
        "validation rule",
        ". Test",
    ]
    places = [steps.index(mark) for mark in marks]
    assert places == sorted(places)
    assert "Must be between 2 and 40." in steps, "the old value is there for going back"
    assert ".refactor/steps.md" in workspace.run("apply").stdout
    assert workspace.text(".refactor/steps.md") == steps
    pasted = next(token.content for token in MarkdownIt().parse(steps) if token.type == "fence")
    assert load_yaml(pasted) == workspace.load("compound_actions/list_rooms_for_user.yaml")
