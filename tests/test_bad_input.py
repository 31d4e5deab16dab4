import re

import pytest
from support.texts import SLOT

LAUGHS = "action_name: x\na0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]\n" for level in range(1, 12)
)
BAD = {
    "broken": ("activities:\n  - action_activity:\n      action_name: [a\n", r"\d+:\d+: .*"),
    "tab": ("activities:\n\t- action_activity: {action_name: a}\n", r"2:1: .*tab"),
    "fence": ("```yaml\naction_name: a\n```\n", r"1:1: .*delete the ```"),
    "no-break space": ("name:\u00a0a\naction_name: b\n", r"1:6: .*no-break space"),
    "duplicate key": ("action:\n  action_name: a\n  action_name: b\n", r"3:3: .*`action_name`"),
    "wrong type": ("activities: 3\nslots: [{name: a, description: b}]\n", r"1:13: .*list"),
    "latin-1": (
        "- name: a\n  description: caf\xe9\n  data_type: string\n".encode("latin-1"),
        r"2:19: .*UTF-8",
    ),
    "no space": ("steps:\n  - action:\n      action_name:a\n      output_key: b\n", r"3:\d+: .*space"),
    "too deep": ("action_name: " + "[" * 5000 + "]" * 5000, r"1:\d+: .*100"),
    "too large": ("action_name: a\n" + "#" * (11 << 20), r"1:1: .*10 MB"),
    "alias bomb": (LAUGHS, r"\d+:\d+: .*alias"),
    "alias of itself": ("steps: &a\n  - *a\naction_name: x\n", r"2:5: "),
    "merge conflict": (f"<<<<<<< HEAD\n{SLOT}=======\n{SLOT}>>>>>>> other\n", r"\d+:\d+: "),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_and_left_and_the_rest_go_on(name, workspace):
    content, expected = BAD[name]
    before = workspace.write("bad.yaml", content).read_bytes()
    workspace.write("good.yaml", SLOT)
    result = workspace.run("apply")
    assert result.exit_code == 2
    assert re.fullmatch(rf"bad\.yaml:{expected}.*\n", result.stderr)
    assert workspace.files()["bad.yaml"] == before
    assert "validation_policy" in workspace.text("good.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "jobs:\n  test:\n    steps:\n      - run: make\n",
        "steps:\n- run: make\n",
        "a: {{ .Values.b }}: [\n",
        "",
    ],
)
def test_other_yaml_is_passed_over_unless_it_is_named(text, workspace):
    workspace.write("other.yaml", text)
    assert workspace.run("check").exit_code == 0
    named = workspace.run("check", "other.yaml")
    assert named.exit_code == 2
    assert named.stderr.startswith("other.yaml:")


def test_a_missing_path(workspace):
    report = workspace.report("plan", "nowhere.yaml")
    assert [(each["path"], each["line"], each["column"]) for each in report["errors"]] == [
        ("nowhere.yaml", 1, 1)
    ]


def test_a_broken_sample_is_named(workspace):
    workspace.write("p.yaml", "- action_activity: {action_name: get_user}")
    workspace.write("samples/get_user.json", '{\n  "id": 1,,\n}')
    result = workspace.run("plan")
    assert result.exit_code == 2
    assert result.stderr.startswith("samples/get_user.json:2:")


def test_an_expression_that_does_not_parse_is_a_finding(workspace):
    workspace.write("p.yaml", "output_mapper:\n  open: response.count >> 0\n")
    result = workspace.run("check")
    assert (result.exit_code, result.stderr) == (1, "")
    assert "error[invalid-expression]" in result.stdout


def test_a_deeply_nested_script_does_not_crash_the_run(workspace):
    workspace.write("p.yaml", f"- script:\n    code: '{'(' * 6000}1{')' * 6000}'\n    output_key: one\n")
    assert "script-limits" in {each["rule"] for each in workspace.findings()}
