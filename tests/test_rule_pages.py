"""The example on each rule's page is run."""

import re

import pytest
from support.goldens import PROJECT

from refactorer.engine.rules import installed_rules

BLOCK = re.compile(r"([^\n]*)\n\n```\w+\n(.*?)```", re.DOTALL)
RULES = {
    name: rule
    for name, rule in installed_rules().items()
    if rule.check.__module__.startswith("refactorer_transforms")
}


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if "## Example" in rule.page])
def test_the_example(name, workspace):
    expected = {}
    for lead, text in BLOCK.findall(RULES[name].page):
        if named := re.fullmatch(r"(With|and) `(.*)`:", lead):
            workspace.write(named[2], text) if named[1] == "With" else expected.update({named[2]: text})
        elif lead == "becomes:":
            expected["plugin.yaml"] = text
        else:
            workspace.write("plugin.yaml", text)
    before = workspace.files()
    selected = f"{name},misspelled-key" if name == "unused-ignore" else name
    report = workspace.report("apply", "--unsafe", "--select", selected)
    assert name in {each["rule"] for each in report["findings"]}
    assert {
        path: data.decode() for path, data in workspace.files().items() if data != before.get(path)
    } == expected


@pytest.mark.parametrize("name", RULES)
def test_explain_and_the_docs_have_one_source(name, workspace, request):
    page = workspace.run("explain", name).stdout
    assert page.startswith(f"`{name}`: ")
    path, text = PROJECT / "docs" / "rules" / f"{name}.md", f"# {name}\n\n{page}"
    if request.config.getoption("--update-goldens"):
        path.write_text(text, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == text
    assert f"(rules/{name}.md)" in (PROJECT / "docs" / "rules.md").read_text(encoding="utf-8")
