"""Settings, discovery, ignores, the baseline and the cache."""

import pytest
from support.texts import CHAIN, SLOT

from refactorer.cli import planning


def paths(findings):
    return sorted({each["path"] for each in findings})


def rules(findings):
    return {each["rule"] for each in findings}


@pytest.mark.parametrize(("name", "table"), [("refactor.toml", ""), ("pyproject.toml", "[tool.refactor]\n")])
def test_select_and_the_flag_that_replaces_it(name, table, workspace):
    workspace.write("p.yaml", CHAIN)
    workspace.write(name, table + 'select = ["rules-in-description"]')
    assert rules(workspace.findings()) == {"rules-in-description"}
    assert rules(workspace.findings("--select", "chained-actions")) == {"chained-actions"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# ours\nexlude = []", "2:1: unknown setting `exlude` (did you mean `exclude`?)"),
        (
            'ignore = ["chained-action"]',
            "1:1: no rule is named `chained-action` (did you mean `chained-actions`?)",
        ),
        ('[actions.a]\nwrites = "yes"', "2:1: `writes` must be true or false"),
        ('compound_actions_dir = "../out"', "1:1: `compound_actions_dir` must be a relative path"),
        ("utc_offsets = [30]", "1:1: `utc_offsets` must list hours"),
        ("select = [", "1:1: not valid TOML"),
    ],
)
def test_a_bad_setting_stops_the_run(text, expected, workspace):
    workspace.write("p.yaml", SLOT)
    workspace.write("refactor.toml", text)
    result = workspace.run("apply")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"refactor.toml:{expected}")
    assert workspace.text("p.yaml") == SLOT


def test_folders_for_samples_and_compound_actions(workspace):
    workspace.write("refactor.toml", 'samples_dir = "replies"\ncompound_actions_dir = "shared/steps"')
    workspace.write("team/p.yaml", CHAIN)
    workspace.write("replies/get_user.json", {"site": "a", "name": "b"})
    workspace.write("team/replies/list_rooms.json", {"total": 1})
    report = workspace.report("plan", "--select", "chained-actions")
    assert report["findings"][0]["fix"]["tokens"]["basis"] == "sampled"
    assert paths(report["files"]) == ["team/p.yaml", "team/shared/steps/p_list.yaml"]


def test_gitignore_and_exclude(workspace):
    for name in ("a", "build/b", "old/c", "sub/d.gen", "sub/keep.gen", "node_modules/e", ".hidden/f"):
        workspace.write(f"{name}.yaml", SLOT)
    workspace.write(".gitignore", "build/\n*.gen.yaml\n")
    workspace.write("sub/.gitignore", "!keep.gen.yaml\n")
    workspace.write("refactor.toml", 'exclude = ["old"]')
    assert paths(workspace.findings()) == ["a.yaml", "sub/keep.gen.yaml"]
    assert paths(workspace.findings("build/b.yaml", "old")) == ["build/b.yaml", "old/c.yaml"]


def test_an_ignore_silences_its_node_and_is_reported_once_it_is_not_needed(workspace):
    comment = "# refactor: ignore[rules-in-description]\n"
    workspace.write("p.yaml", comment + SLOT + SLOT.replace("seats\n", "desks\n"))
    assert [each["line"] for each in workspace.findings()] == [6]
    workspace.write("p.yaml", comment + "- {name: seats, description: How many., data_type: integer}")
    assert rules(workspace.findings()) == {"unused-ignore"}
    assert workspace.findings("--ignore", "rules-in-description") == []


def test_a_baseline_hides_old_findings_wherever_they_move(workspace):
    workspace.write("p.yaml", SLOT)
    assert workspace.run("check", "--write-baseline").exit_code == 0
    assert workspace.run("check").exit_code == 0
    workspace.write("p.yaml", SLOT.replace("seats\n", "desks\n") + SLOT)
    (new,) = workspace.report("check")["findings"]
    assert "`desks`" in new["message"]


def test_a_baseline_of_the_first_format_opens(workspace):
    workspace.write("p.yaml", SLOT)
    known = {"path": "p.yaml", "rule": "rules-in-description", "subject": "seats", "count": 1}
    workspace.write("known.json", {"version": 1, "findings": [known]})
    assert workspace.run("check", "--baseline", "known.json").exit_code == 0


@pytest.mark.parametrize("content", ["{", {"version": 99}, []])
def test_a_damaged_baseline_is_an_error(content, workspace):
    workspace.write("refactor-baseline.json", content)
    assert workspace.run("check").stderr.startswith("refactor-baseline.json:1:1: ")


def test_the_cache_answers_an_unchanged_run(examples, monkeypatch):
    first = examples.run("check")
    monkeypatch.setattr(planning, "carry_out", None)
    second = examples.run("check")
    assert (second.exit_code, second.stdout) == (1, first.stdout)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.yaml", CHAIN.replace("40", "41")),
        ("samples/get_user.json", {"site": "a"}),
        ("refactor.toml", 'ignore = ["chained-actions"]'),
        (".gitignore", "p.yaml"),
        ("compound_actions/p_list.yaml", "- action: {action_name: other, output_key: a}"),
    ],
)
def test_the_cache_notices(name, content, workspace):
    workspace.write("p.yaml", CHAIN)
    first = workspace.run("plan").stdout
    workspace.write(name, content)
    assert first != workspace.run("plan").stdout == workspace.run("plan", "--no-cache").stdout


@pytest.mark.parametrize("narrowing", [["b.yaml"], ["--select", "missing-return"]])
def test_a_baseline_keeps_what_a_narrower_run_did_not_check(narrowing, workspace):
    for name in ("a.yaml", "b.yaml"):
        workspace.write(name, SLOT)
    workspace.run("check", "--write-baseline")
    workspace.run("check", "--write-baseline", *narrowing)
    assert workspace.run("check").exit_code == 0
