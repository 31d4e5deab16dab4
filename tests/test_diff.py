"""`refactor diff`, and the manual's set-up for CI."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support.badges import badge_workspace
from support.goldens import PROJECT
from support.workspace import load_yaml
from test_plugin_tests import edit


def git(workspace, *arguments):
    subprocess.run(
        ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments],
        cwd=workspace.root,
        check=True,
        capture_output=True,
    )


def commit(workspace):
    git(workspace, "add", "-A")
    git(workspace, "commit", "-m", "A change")


@pytest.fixture
def badge(workspace):
    git(badge_workspace(workspace), "init")
    commit(workspace)
    return workspace


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("badge.yaml", "{number: response.number}", "{ok: response.ok}", "the model no longer sees `number`"),
        ("badge.yaml", "{number: response.number}", "response", "the model now sees `cost`, `ok`"),
        ("badge.yaml", "policy: true", "policy: false", "Confirmations\n  - It no longer asks to confirm"),
        ("badge.yaml", '"B-"', '"C-"', 'it now accepts `"C-"` and `"C-1"`, and rejects `"B-"` and `"B-1"`'),
        (
            "badge.yaml",
            "site: data.found.badge.site",
            "site: data.badge",
            "Calls\n  - Where it calls `order_badge`, the argument `site`",
        ),
        (
            "badge.yaml",
            "site: data.found.badge.site",
            f"site: data.badge.{'long.' * 40}x",
            "the argument `site` has changed (",
        ),
        (
            "samples/order_badge.json",
            '"number"',
            '"order_no"',
            "no longer has these fields, which are read: `number`",
        ),
        ("samples/order_badge.json", '"number"', '"order_no"', "the model does not see: `order_no`"),
        ("badge.test.yaml", "[ORD-42]", "[]", "“an old badge is replaced” has other `sees`"),
    ],
)
def test_a_change_is_said_in_words(badge, name, old, new, said):
    edit(badge, name, old, new)
    result = badge.run("diff", "HEAD")
    assert result.exit_code == 0 and said in result.stdout
    assert "ORD-42" not in result.stdout + badge.run("diff", "HEAD", "--format", "json").stdout


def test_nothing_is_said_of_a_plugin_that_is_the_same(badge):
    edit(badge, "badge.yaml", "activities:\n  -", "activities:  # in order\n  -")
    assert badge.run("diff", "HEAD").stdout == "No plugin changed.\n"
    assert "Nothing to change" in badge.run("diff", "HEAD", "--format", "steps").stdout


def test_two_revisions_of_a_folder_find_the_samples_above_it(badge):
    (badge.root / "it").mkdir()
    git(badge, "mv", "badge.yaml", "badge.test.yaml", "it")
    commit(badge)
    edit(badge, "it/badge.yaml", "{number: response.number}", "response")
    commit(badge)
    for arguments in (["HEAD~1", "HEAD"], ["HEAD~1", "it"]):
        (plugin,) = badge.report("diff", *arguments)["plugins"]
        assert plugin["fields"][0]["gained"] == ["cost", "ok"] and plugin["tokens"]["basis"] == "sampled"
        assert plugin["tokens"]["after"] > plugin["tokens"]["before"]


def test_the_comment_keeps_text_as_text(badge):
    badge.write("badge.yaml", 'description: "<img src=x> @team [a](http://b)"\n' + badge.text("badge.yaml"))
    html = MarkdownIt().render(badge.run("diff", "HEAD", "--format", "markdown").stdout)
    assert "&lt;img" in html and "<a " not in html and "@team" not in html


CALLER = """
activities:
  - action_activity: {action_name: find, input_mapper: {%s: meta_info.user.role}, output_key: found}
  - content_activity: {text: "{{data.found.%s}}"}
"""
CALLEE = """
steps:
  - action: {action_name: get_badge, input_args: {id: data.%s}, output_key: badge}
  - return:
      output_mapper: {%s}
"""


@pytest.mark.parametrize(
    ("old", "new", "order"),
    [
        (("id", "a", "a"), ("id", "b", "ab"), ["Set the steps of `find`", "set the text"]),
        (("id", "b", "ab"), ("id", "a", "a"), ["set the text", "Set the steps of `find`"]),
        (
            ("id", "a", "a"),
            ("key", "a", "a"),
            [
                "Create the compound action `find_next`",
                "set the input",
                "Set the steps",
                "Delete the compound action `find_next`",
            ],
        ),
    ],
    ids=["a field is added", "a field is removed", "an input is renamed"],
)
def test_the_steps_never_leave_a_live_caller_without_what_it_needs(workspace, old, new, order):
    for folder, (name, read, keys) in (("old", old), ("new", new)):
        workspace.write(f"{folder}/p.yaml", CALLER % (name, read))
        workspace.write(
            f"{folder}/find.yaml", CALLEE % (name, ", ".join(f"{key}: data.badge.{key}" for key in keys))
        )
    steps = workspace.run("diff", "old", "new", "--format", "steps").stdout
    places = [steps.index(each) for each in order]
    assert places == sorted(places)


def test_the_steps_after_apply_and_their_rollback(examples):
    git(examples, "init")
    commit(examples)
    planned = examples.run("plan", "--format", "steps").stdout
    examples.run("apply")

    def tasks(text):
        return sorted(re.findall(r"(?m)^- \[ \] .*", text.rpartition("\n## ")[0]))

    assert tasks(examples.run("diff", "HEAD", "--format", "steps").stdout) == tasks(planned) != []
    back = examples.run("diff", ".", "HEAD", "--format", "steps").stdout
    assert (
        back.rindex("Save and publish") < back.index("Delete the compound action")
        and "add an activity" in back
    )


def passes_ci(workspace, tmp_path):
    text = (PROJECT / "docs/testing.md").read_text(encoding="utf-8")
    (job,) = load_yaml(re.search(r"```yaml\n(name: Plugins.*?)```", text, re.DOTALL)[1])["jobs"].values()
    commands = [each["run"] for each in job["steps"] if each.get("run", "").startswith("refactor ")]
    assert len(commands) == 3
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "BASE": "HEAD~1", "RUNNER_TEMP": str(tmp_path), "PATH": path}
    commit(workspace)
    return (
        subprocess.run(
            ["bash", "-ec", "\n".join(commands)], cwd=workspace.root, env=environment, check=False
        ).returncode
        == 0
    )


def test_ci_passes_a_new_plugin_and_an_intended_change(badge, tmp_path):
    shutil.copy(badge.root / "badge.yaml", badge.root / "card.yaml")
    assert passes_ci(badge, tmp_path) and "New, with about" in (tmp_path / "comment.md").read_text()
    edit(badge, "badge.yaml", "{number: response.number}", "{ok: response.ok}")
    edit(badge, "badge.test.yaml", "[ORD-42]", "[true]")
    assert passes_ci(badge, tmp_path) and "no longer sees `number`" in (tmp_path / "comment.md").read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{number: response.number}", "{ok: response.ok}"),
        ("policy: true", "policy: false"),
        ("validation_policy", "# validation_policy"),
        ("site: data.found.badge.site", "site: data.badge"),
    ],
)
def test_ci_fails_a_regression(badge, tmp_path, old, new):
    edit(badge, "badge.yaml", old, new)
    assert not passes_ci(badge, tmp_path)
