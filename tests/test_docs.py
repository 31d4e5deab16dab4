"""The docs agree with the code."""

import re

import pytest
from support.goldens import PROJECT

from refactorer.diff.assumptions import ASSUMPTIONS
from refactorer.engine.rules import installed_rules
from refactorer.workspace.settings import open_workspace, root_settings

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]


def text_of(name):
    return (PROJECT / "docs" / name).read_text(encoding="utf-8")


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", text_of(name), re.DOTALL)[1]


def test_every_link_leads_somewhere():
    targets = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert targets
    assert [each for each in targets if not each.exists()] == []


@pytest.mark.parametrize("assumption", ASSUMPTIONS, ids=range(len(ASSUMPTIONS)))
def test_each_assumption_is_listed_with_its_trial(assumption):
    row = " | ".join(
        each.replace("|", r"\|") for each in (assumption.statement, assumption.trial, assumption.expected)
    )
    assert row in text_of("assumptions.md")


def test_the_index_says_which_rules_fix():
    listed = dict(re.findall(r"^\| \[([\w-]+)\].*\| (\w+)[^|]* \|$", text_of("rules.md"), re.MULTILINE))
    assert {name: fix != "none" for name, fix in listed.items()} == {
        name: rule.can_fix for name, rule in installed_rules().items()
    }


@pytest.mark.parametrize("page", ["plugins.md", "../SKILL.md"])
def test_the_example_of_the_format_is_valid(workspace, page):
    workspace.write("p.yaml", example(page, "yaml"))
    assert workspace.run("check", "--fail-on", "error").exit_code == 0


def test_the_example_of_the_settings_is_valid(workspace):
    workspace.write("refactor.toml", example("settings.md", "toml"))
    settings = root_settings(open_workspace([workspace.root], workspace.root))
    assert settings.action("find_device").keep == ("id", "model.name")
