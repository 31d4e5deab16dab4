"""What `check` finds in broken or ill-advised plugins, and that following its advice ends each finding."""

import re
from pathlib import Path

import pytest
from support.cases import cases
from support.promises import apply_and_check

from refactorer.expr.parser import parse_expression
from refactorer.expr.tree import Name, walk

MISTAKES = sorted(Path(__file__).with_name("mistakes").glob("*.txt"))
_CHOICE = re.compile(r"«(.*?)¦(.*?)»", re.DOTALL)


def paragraphs(path):
    """Each starts with `# severity: words of the message`, and has `«wrong¦right»` in it. `--- name` starts another file."""
    return [
        pytest.param(path.stem, each, id=f"{path.stem}: {each.partition(chr(10))[0][2:]}")
        for each in path.read_text(encoding="utf-8").strip().split("\n\n")
    ]


@pytest.mark.parametrize(("rule", "paragraph"), [each for path in MISTAKES for each in paragraphs(path)])
def test_a_mistake_is_found_and_its_clean_twin_is_left_alone(workspace, rule, paragraph):
    heading, _, text = paragraph.partition("\n")
    severity, _, words = heading.removeprefix("# ").partition(": ")

    def findings(side):
        first, *others = re.split(r"(?m)^--- (.*)\n", _CHOICE.sub(lambda match: match[side], text) + "\n")
        for name, content in [("p.yaml", first), *zip(others[::2], others[1::2], strict=True)]:
            workspace.write(name, content)
        return workspace.findings("--select", rule)

    assert [(each["severity"], words in each["message"]) for each in findings(1)] == [(severity, True)], (
        findings(1)
    )
    assert findings(2) == []


def found(case, *arguments):
    return [
        (each["rule"], each["severity"], each["message"])
        for each in case.report("check", *arguments)["findings"]
    ]


def said(case, *arguments):
    result = case.run(*(arguments or ["check"]))
    return result.stdout + result.stderr


@pytest.mark.parametrize(
    ("case", "rule", "severity", "subjects"),
    [
        ("checks/step-after-return", "unreachable-step", "error", ["never runs"]),
        (
            "checks/step-fields-missing",
            "invalid-step",
            "error",
            ["`output_key`", "`action_name`", "`code`", "`each`", "`index`", "`output_key`"],
        ),
        ("checks/flat-activities", "invalid-step", "error", ["action_activity"] * 2),
        ("checks/parallel-reads-sibling", "unknown-reference", "error", ["another branch"]),
        ("checks/reserved-output-key", "reserved-key", "warning", ["`data`", "`result`"]),
        ("checks/folded-script", "script-limits", "warning", ["`>` joins"] * 2),
        ("checks/unknown-step", "invalid-step", "error", ["`while`", "`if`", "written out"]),
        ("checks/input-not-passed", "invalid-call", "error", ["requires `cc`"]),
        ("checks/swapped-arguments", "invalid-call", "error", ["this is text", "this is a list"]),
        ("checks/bare-word-in-an-activity", "legacy-syntax", "warning", ["`high`", "`application/json`"]),
        ("checks/unbound-name", "unknown-reference", "warning", ["`archived`"]),
        (
            "checks/asks-for-own-profile",
            "known-user-data",
            "info",
            [".email_addr", ".department", ".employee_id"],
        ),
        ("checks/several-values-in-one-slot", "unclear-slot", "info", ["Split"]),
        ("checks/unquoted-instruction", "legacy-syntax", "info", ["DSL quotes"]),
        ("checks/error-hidden-by-a-fix", "large-response", "error", ["cut off"]),
        ("checks/names-not-yet-made", "repeated-look-up", "info", ["`get_person`"]),
        (
            "checks/path-not-in-sample",
            "not-in-sample",
            "warning",
            ["did you mean `result`", "one level down"],
        ),
        ("checks/path-not-in-sample", "unknown-reference", "warning", ["did you mean `number`"]),
    ],
    indirect=["case"],
)
def test_what_is_found(case, rule, severity, subjects):
    own = [each for each in found(case) if each[0] == rule]
    assert [(each[1], subject in each[2]) for each, subject in zip(own, subjects, strict=True)] == [
        (severity, True)
    ] * len(subjects)


@pytest.mark.parametrize(
    ("case", "rule"),
    [("checks/citation-shapes", "citation-shape"), ("checks/vendor-guidance", "")],
    indirect=["case"],
)
def test_every_file_has_a_finding(case, rule):
    paths = {each["path"] for each in case.findings() if rule in each["rule"]}
    assert paths == {name for name in case.files() if name.endswith(".yaml")}


@cases("checks/unbound-name")
def test_an_action_that_only_notifies_puts_nothing_in_the_window(case):
    assert [each["before"]["tokens"] for each in case.report("budget")["plugins"]] == [0]


@cases("checks/two-sizes")
def test_one_reply_has_one_size(case):
    sizes = [re.search(r"about ([0-9,]+) tokens", message)[1] for _, _, message in found(case)]
    assert len(sizes) == 2 and len(set(sizes)) == 1


@cases("checks/folded-script", "checks/unquoted-instruction")
def test_a_mistake_is_not_blamed_on_something_else(case):
    assert len({rule for rule, _, _ in found(case)}) == 1


@cases("checks/names-not-yet-made")
def test_a_finding_names_only_what_is_in_the_file(case):
    names = {
        name for _, _, message in found(case, "--unsafe") for name in re.findall(r"`(\w+_\w+)`", message)
    }
    assert {name for name in names if name not in case.text("p.yaml")} == {"confirmation_policy"}


def test_a_warning_that_a_fix_removes_is_not_listed(workspace):
    text = "The seats. " + "Must be at least 1. Must be at most 900. " * 6
    workspace.write("p.yaml", {"slots": [{"name": "seats", "data_type": "integer", "description": text}]})
    assert [each["rule"] for each in workspace.findings()] == ["rules-in-description"]
    assert [each["rule"] for each in workspace.findings("--ignore", "rules-in-description")] == [
        "long-description"
    ]


@cases("checks/invisible-character")
def test_the_values_to_try_can_be_copied(case):
    assert '`"name@example.com"`' in said(case, "plan", "--format", "steps")


@cases("checks/stale-checklist")
def test_a_checklist_follows_a_new_name(case):
    case.run("apply")
    old = case.load("p.yaml")["activities"][0]["action_activity"]["action_name"]
    checklist = case.text(".refactor/steps.md")
    assert case.run("rename", old, "find_contact", "--write").exit_code == 0
    assert case.text(".refactor/steps.md") == checklist.replace(old, "find_contact") != checklist
    assert case.run("undo").exit_code == 0
    assert case.text(".refactor/steps.md") == checklist


@cases("checks/block-scalar-advice")
def test_the_advice_on_a_block_scalar_works(case):
    assert "ca.yaml:6:1" in said(case) and "indent it" in said(case)
    case.write("ca.yaml", case.text("ca.yaml").replace("\nmail", "\n      mail"))
    assert case.report("check")["errors"] == []


@cases("checks/mustache-advice")
def test_the_advice_on_a_template_tag_works(case):
    assert said(case).count("write `data.name`") == 2
    for name in case.files():
        case.write(name, re.sub(r'"?{{ user_id }}"?', "data.user_id", case.text(name)))
    assert case.run("check").exit_code == 0


@cases("checks/rename-a-process")
def test_a_process_is_called_one(case):
    assert "is a process" in said(case, "rename", "set_title", "set_topic")


@cases("checks/editor-label")
def test_the_editors_label_for_a_policy_is_read(case):
    apply_and_check(case)
    assert "Never ask" not in case.text("plugin.yaml") and "Always Infer" in case.text("plugin.yaml")


@cases("checks/fence-labelled-json")
def test_a_fence_is_read_whatever_its_label(case):
    assert [rule for rule, _, _ in found(case, "guide.md")] == ["missing-return"]


@cases("checks/display-name")
def test_new_options_follow_the_files_spelling(case):
    apply_and_check(case, "--unsafe")
    assert "display_value" not in case.text("size.yaml")
    assert ['"display_name"' in each["fallback"] for each in case.load("size.yaml")["slots"]] == [True, True]


@cases("checks/custom-data")
def test_custom_data_is_the_users(case):
    apply_and_check(case, "--unsafe")
    assert "b: meta_info.user.custom_data.badge" in case.text("requestor.yaml")


@cases("checks/long-flat-or", "checks/anchor-with-colon", "checks/tab-only-line")
def test_valid_input_is_read(case):
    assert case.run("check", "--fail-on", "error").exit_code == 0


@pytest.mark.parametrize("count", [31, 32, 33, 64, 3000])
def test_a_long_run_of_one_operator_keeps_its_order(count):
    names = [f"n{each}" for each in range(count)]
    assert [
        each.name for each in walk(parse_expression(" OR ".join(names))) if isinstance(each, Name)
    ] == names


@pytest.mark.parametrize(
    ("case", "text"),
    [
        ("checks/block-ending-in-spaces", "Hi {{who}}\n               \n"),
        ("checks/flow-comment", "data_type: integer,  # whole\n      validation_policy:"),
        ("checks/folded-scalar", "description: >\n      How many seats.\n        deeper line\n"),
        ("checks/keep-header-dropped", "description: |+\n"),
        ("checks/kept-lines-lose-blanks", "How many seats.  \n      Children count too.  \n"),
        ("checks/mapper-comments-stay-behind", "code: data.key.code  # four digits"),
        ("checks/wide-dashes", "\n-   return:"),
    ],
    indirect=["case"],
)
def test_layout_is_kept(case, text):
    _, after, report = apply_and_check(case, "--unsafe")
    assert report["files"] and text in "".join(data.decode() for data in after.values())
