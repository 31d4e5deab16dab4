"""Follows the tutorial in a browser and a terminal, and compares what it quotes with what happens."""

import re
import shlex

from playwright.sync_api import expect
from support.goldens import PROJECT
from support.workbench import Server
from support.workspace import Workspace

PARTS = (PROJECT / "docs/tutorial.md").read_text(encoding="utf-8").split("\n## ")
# The screen on which each part ends.
HEADINGS = {"2": "Enter", "3": "Enter", "4": "Review", "5": "Carry", "6": "Review"}


def run_the_commands(part, workspace):
    """A line of `...` stands for any lines."""
    session = "".join(re.findall(r"(?s)```console\n(.*?)```", part))
    for command, quoted in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session):
        program, *arguments = shlex.split(command)
        output = workspace.text(*arguments) if program == "cat" else workspace.run(*arguments).output
        pattern = "".join(
            r"(?:.*\n)*?" if line == "..." else re.escape(f"{line}\n") for line in quoted.splitlines()
        )
        assert re.fullmatch(pattern, output), output


def test_the_tutorial_says_what_happens(browser, workspace):
    workspace.write(".git/HEAD", "")  # as in a clone
    server, page = Server(workspace.root, "my-plugins"), browser.new_page()
    example, totals = Workspace(workspace.root / "my-plugins/example"), []
    try:
        page.goto(server.address)
        for part in PARTS[2:-1]:
            for name in re.findall(r"(?:[Cc]lick|switch on) \*\*(.+?)\*\*", part):
                if name.startswith("Undo"):
                    run_the_commands(part, example)
                if name != "Start":  # that is for a plugin of one's own
                    page.get_by_role("button", name=name).or_(page.get_by_role("switch", name=name)).click()
            expect(page.get_by_role("heading", level=1)).to_contain_text(HEADINGS[part[0]])
            if quoted := re.findall(r"\*\*([\d,]+)\*\* tokens", part):
                totals = quoted
                expect(page.locator(".total")).to_have_text([f"{each} tokens" for each in quoted])
            if "Undo" not in part:
                run_the_commands(part, example)
    finally:
        server.stop()
    before, after = (int(each.replace(",", "")) for each in totals)
    assert f"by {100 * (before - after) // before}%" in PARTS[0]
