"""Settings, discovery, ignores and the baseline."""

import pytest
from support.cases import cases
from support.texts import CHAIN, SLOT
from support.workspace import Workspace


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
    assert paths(report["files"]) == ["team/p.yaml", "team/shared/steps/list_rooms_for_user.yaml"]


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
    assert [each["line"] for each in workspace.findings("--ignore", "unclear-slot")] == [6]
    workspace.write("p.yaml", comment + "- {name: seats, description: How many., data_type: integer}")
    assert rules(workspace.findings()) == {"unused-ignore"}
    assert workspace.findings("--ignore", "rules-in-description") == []


@cases("files/nested-settings-ignored")
def test_a_subfolders_exclude_holds_from_above(case):
    assert paths(case.report("apply")["files"]) == ["plugins/a.yaml", "top.yaml"]


@pytest.mark.parametrize("folder", [".", "team"])
def test_settings_in_a_subfolder_govern_it_from_wherever_the_command_is_run(workspace, folder):
    workspace.write("refactor.toml", 'ignore = ["chained-actions"]\nexclude = ["p.yaml"]')
    workspace.write(
        "team/pyproject.toml",
        """
        [tool.refactor]
        ignore = ["rules-in-description"]
        allow = ["confirms-earlier"]
        samples_dir = "replies"
        compound_actions_dir = "steps"
        """,
    )
    workspace.write(
        "team/a/p.yaml",
        CHAIN.replace("      output_key: user", "      confirmation_policy: true\n      output_key: user"),
    )
    workspace.write("team/replies/get_user.json", {"site": "a", "name": "b", "note": "word " * 50})
    workspace.write("team/replies/list_rooms.json", {"total": 1})
    report = workspace.report("plan", folder)
    assert [(each["rule"], each["fix"]["tokens"]["basis"]) for each in report["findings"]] == [
        ("chained-actions", "sampled")
    ]
    assert paths(report["files"]) == ["team/a/p.yaml", "team/a/steps/list_rooms_for_user.yaml"]


def test_a_subfolders_allow_does_not_reach_its_neighbours(workspace):
    workspace.write("team/refactor.toml", 'allow = ["unread-text"]')
    for name in ("team/p.yaml", "z/p.yaml"):
        workspace.write(name, SLOT.replace("40.", "40. Choirs are another matter."))
    assert paths(workspace.report("apply", "team/p.yaml", "z/p.yaml")["files"]) == ["team/p.yaml"]


@pytest.mark.parametrize("text", ["exlude = []", 'ignore = ["nothing"]'])
@pytest.mark.parametrize("named", [[], ["p.yaml", "team/p.yaml"]])
def test_bad_settings_in_a_subfolder_stop_only_its_files(workspace, text, named):
    workspace.write("team/refactor.toml", text)
    for name in ("p.yaml", "team/p.yaml"):
        workspace.write(name, SLOT)
    report = workspace.report("apply", *named)
    assert (paths(report["files"]), paths(report["errors"])) == (["p.yaml"], ["team/refactor.toml"])


def test_a_rename_reaches_the_settings_of_each_folder(workspace):
    for folder in ("a", "b"):
        workspace.write(f"{folder}/refactor.toml", "[actions.get_user]\nwrites = false\n")
        workspace.write(f"{folder}/p.yaml", CHAIN)
    workspace.run("rename", "get_user", "find_user", "--write")
    assert all("find_user" in workspace.text(f"{folder}/refactor.toml") for folder in ("a", "b"))


@pytest.mark.parametrize(("has_its_own", "expected"), [(False, ["unproven"]), (True, [])])
def test_a_caller_in_the_repository_around_a_subfolder_is_not_missed(workspace, has_its_own, expected):
    callee = "- action: {action_name: get_team, output_key: team}\n- return: {output_mapper: {team: $STRINGIFY_JSON(data.team)}}"
    workspace.write("refactor.toml", "")
    workspace.write("team/refactor.toml", "")
    for folder in ("team", *["other"] * has_its_own):
        workspace.write(f"{folder}/find_team.yaml", callee)
    workspace.write("other/p.yaml", "- action_activity: {action_name: find_team}")
    (finding,) = workspace.findings("team", "--select", "stringified-json")
    assert finding["fix"]["risks"] == expected


@cases("files/nested-settings-ignored")
def test_a_run_inside_an_excluded_folder_changes_nothing(case):
    assert Workspace(case.root / "plugins/archive").report("apply")["files"] == []
