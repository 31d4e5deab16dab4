"""`refactor test`: playing the builder's tests, recording them, and letting them guard the fixes."""

import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from support.badges import BADGE, TESTS, badge_workspace
from support.promises import apply_and_check
from test_folds import PLUGINS, seen

from refactorer import api


@pytest.fixture
def badge(workspace):
    return badge_workspace(workspace)


def edit(workspace, name, old, new):
    assert old in workspace.text(name)
    workspace.write(name, workspace.text(name).replace(old, new))


def test_the_manuals_example_passes(badge):
    result = badge.run("test")
    assert (result.exit_code, result.stdout) == (0, "1 passed.\n")
    assert [(each.name, each.status) for each in api.test(badge.root).tests] == [
        ("an old badge is replaced", "passed")
    ]


@pytest.mark.parametrize(
    ("old", "new", "key", "happened", "cause"),
    [
        (
            "{number: response.number}",
            "{ok: response.ok}",
            "sees",
            "replies with it at `number`",
            "output_mapper",
        ),
        ("{number: response.number}", "response", "hides", "has it at `cost`", "action_activity"),
        (
            "confirmation_policy: true",
            "confirmation_policy: false",
            "confirms",
            "no confirmation",
            "action_activity",
        ),
        ("site: data.found.badge.site", "site: data.badge", "calls", 'it gets "B-17"', "site: data.badge"),
        ("years < 3", "years < 5", "calls", "ends before", "exit"),
        ('$STARTS_WITH("B-")', "$LENGTH() > 0", "refuses", "accepts it", "validation_policy"),
        ('"B-"', '"C-"', "slots", "rejected", "validation_policy"),
        ("data.found.badge.site", "'data.found.list[0]'", "name", "it fails", "list[0]"),
        ("{badge: response.badge}", "response", "max_tokens", "they have", "action_activity"),
    ],
)
def test_a_failure_says_what_happened_and_where(badge, old, new, key, happened, cause):
    edit(badge, "badge.yaml", old, new)
    failure = badge.report("test")["tests"][0]["failures"][0]
    assert failure["key"] == key and happened in failure["happened"]
    assert cause in badge.text("badge.yaml").split("\n")[failure["cause"]["line"] - 1]
    result = badge.run("test")
    assert result.exit_code == 1 and f"badge.test.yaml:{failure['line']}: " in result.stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("badge.test.yaml", "sees:", "seas:", "did you mean `sees`"),
        ("badge.test.yaml", "slots: {badge", "slots: {bagde", "did you mean `badge`"),
        ("badge.test.yaml", "confirms: [order_badge", "confirms: [order_bage", "did you mean `order_badge`"),
        ("badge.test.yaml", "badge.years", "badge.yeras", "did you mean `years`"),
        ("badge.test.yaml", "badge.years", "card.years", "has no `card`"),
        ("badge.test.yaml", "[ORD-42]", "ORD-42", "must be a list"),
        ("badge.test.yaml", "120", "many", "whole number"),
        ("badge.yaml", "response.number", "$PAD(response.number)", "$PAD() is not a documented function"),
        ("badge.yaml", "$STARTS_WITH", "$BEGINS", "$BEGINS() is not a documented function"),
    ],
)
def test_a_mistake_or_what_cannot_be_played_is_never_a_pass(badge, name, old, new, message):
    edit(badge, name, old, new)
    result = badge.run("test")
    assert result.exit_code == 2 and message in result.output and "0 passed" in result.stdout


def test_a_missing_sample_cannot_be_played(badge):
    (badge.root / "samples/order_badge.json").unlink()
    assert badge.run("test").exit_code == 2 and "has no sample" in badge.run("test").stdout


def test_tests_without_their_plugin_are_an_error(badge):
    (badge.root / "badge.yaml").rename(badge.root / "card.yaml")
    assert badge.run("test").exit_code == 2


def test_a_scripts_result_comes_from_the_test(workspace):
    workspace.write("p.yaml", "activities: [{action_activity: {action_name: sum_up}}]")
    workspace.write(
        "sum_up.yaml",
        "- script: {code: 1 + 1, output_key: total}\n- return: {output_mapper: {n: data.total}}",
    )
    workspace.write("p.test.yaml", "tests: [{name: sums, expect: {sees: [2]}}]")
    assert workspace.run("test").exit_code == 2
    edit(workspace, "p.test.yaml", "expect", 'replies: {total: {"": 2}}, expect')
    assert workspace.run("test", "sum_up.yaml").stdout == "1 passed.\n"


def test_a_date_does_not_go_stale_unless_the_test_sets_the_clock(workspace):
    rule = "$PARSE_TIME(value) > $TIME()"
    workspace.write(
        "p.yaml",
        {
            "slots": [{"name": "day", "validation_policy": {"rule": rule}}],
            "activities": [{"content_activity": {"text": "Hi", "required_slots": ["day"]}}],
        },
    )
    workspace.write("p.test.yaml", "tests: [{name: soon, slots: {day: 2020-01-09}}]")
    assert workspace.run("test").exit_code == 0
    edit(workspace, "p.test.yaml", "slots", "now: 2020-02-01, slots")
    assert workspace.run("test").exit_code == 1


def test_junit_holds_each_test_and_keeps_text_as_text(badge):
    edit(badge, "badge.test.yaml", "an old badge is replaced", '"<b>&\\e"')
    edit(badge, "badge.test.yaml", "ORD-42", "ORD-43")
    (suite,) = ElementTree.fromstring(badge.run("test", "--format", "junit").stdout_bytes)
    assert (suite.get("tests"), suite.get("failures"), suite[0].get("name")) == ("1", "1", "<b>&\\x1b")
    assert "ORD-43" in suite[0].find("failure").text


def test_no_fix_breaks_a_test(badge):
    badge.write("refactor.toml", '[actions.order_badge]\nkeep = ["ok"]')
    edit(badge, "badge.yaml", "      output_mapper: {number: response.number}\n", "")
    edit(badge, "badge.test.yaml", "      hides: [91000]\n", "")
    (finding,) = (each for each in badge.findings() if "order_badge" in each["message"])
    assert (
        finding["fix"] is None and "the `sees` of the test “an old badge is replaced”" in finding["message"]
    )
    assert "ORD-42" not in finding["message"]
    badge.write("refactor.toml", '[actions.order_badge]\nkeep = ["number"]')
    assert [each["fix"]["checked"] for each in badge.findings() if each["fix"]] == [
        ["flow", "projection", "tests"]
    ]
    badge.write("badge.test.yaml", "tests: [")
    assert badge.report("plan")["files"] == []


@pytest.mark.parametrize("flags", [[], ["--unsafe"]])
def test_a_value_that_is_seen_stays_through_a_fold(workspace, flags):
    workspace.write("samples/get_user.json", {"site": "N", "shift": "late", "bio": "word " * 50})
    workspace.write("samples/list_desks.json", {"free": 3})
    workspace.write(
        "p.yaml",
        """
        description: Tells how many desks are free, and their number.
        activities:
          - action_activity: {action_name: get_user, output_key: who}
          - action_activity: {action_name: list_desks, input_mapper: {at: data.who.site}, output_key: desks}
        """,
    )
    workspace.write("p.test.yaml", "tests: [{name: shift, expect: {sees: [late]}}]")
    apply_and_check(workspace, *flags)
    assert len(seen(workspace)) == 1 and workspace.run("test").exit_code == 0


def test_recording_adds_only_the_missing_branches_and_can_be_undone(badge):
    result = badge.run("test", "--record")
    assert "added 1 test" in result.stdout and "values from your samples" in result.stdout
    assert badge.text("badge.test.yaml").startswith(TESTS)
    assert badge.run("test").stdout == "2 passed.\n"
    assert "no test to add" in badge.run("test", "--record").stdout
    assert badge.run("undo").exit_code == 0 and badge.text("badge.test.yaml") == TESTS


def test_recording_says_which_branch_it_did_not_reach(badge):
    badge.write("badge.yaml", BADGE.replace("data.found.badge.years < 3", "1 > 2"))
    assert re.search(r"Not reached: badge.yaml:\d+: when 1 > 2", badge.run("test", "--record").stdout)


def as_tests(case):
    def values(answer):
        return [each for value in answer.values() for each in (value if isinstance(value, list) else [value])]

    return [
        {
            **{key: each[key] for key in ("name", "slots", "user", "replies") if key in each},
            "expect": {"sees": values(each["answer"])},
        }
        for each in case["scenarios"]
    ]


@pytest.mark.parametrize("folder", PLUGINS, ids=lambda folder: folder.name)
def test_each_scenario_passes_before_after_and_on_the_reference(workspace, folder):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    shutil.copytree(folder / "before/samples", workspace.root / "samples")
    workspace.write("refactor.toml", "")
    for version in ("reference", "before"):
        shutil.copytree(folder / version, workspace.root / version, ignore=shutil.ignore_patterns("samples"))
        workspace.write(
            f"{version}/{case['process'].replace('.yaml', '.test.yaml')}", {"tests": as_tests(case)}
        )
        assert workspace.run("test", version).stdout == f"{len(case['scenarios'])} passed.\n"
    shutil.rmtree(workspace.root / "reference")
    report = workspace.report("apply", "--unsafe")
    assert report["files"] and not [each for each in report["findings"] if "Not fixed" in each["message"]]
    assert workspace.run("test").exit_code == 0


def regressions(workspace, name, answer):
    """Each a file with one thing spoiled."""
    text = workspace.text(name)
    for pattern, replacement in (
        (r"confirmation_policy: true", "confirmation_policy: false"),
        (r"\bvalidation_policy:", "old_policy:"),
    ):
        yield from (
            (name, text[: each.start()] + replacement + text[each.end() :])
            for each in re.finditer(pattern, text)
        )
    for file in (each for each in workspace.files() if each.endswith(".yaml") and ".test." not in each):
        text = workspace.text(file)
        for pair in re.finditer(
            r"input_(?:args|mapper):\n( +\w+): (data\.[\w.]+)\n( +\w+): (data\.[\w.]+)\n", text
        ):
            yield (
                file,
                text[: pair.start(1)] + f"{pair[1]}: {pair[4]}\n{pair[3]}: {pair[2]}\n" + text[pair.end() :],
            )
        for key in set(re.findall(r"(?m)^ +(\w+): (?:response|item|data)[.\[]\S+$", text)):
            spoiled = re.sub(rf"(?m)^( +{key}: )(?:response|item|data)[.\[]\S+$", r"\1'NULL'", text)
            workspace.write(file, spoiled)
            is_lost = not answer()
            workspace.write(file, text)
            yield from [(file, spoiled)] * is_lost


@pytest.mark.parametrize("folder", PLUGINS, ids=lambda folder: folder.name)
def test_recorded_tests_catch_regressions(workspace, folder):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    tests = case["process"].replace(".yaml", ".test.yaml")
    shutil.copytree(folder / "before", workspace.root, dirs_exist_ok=True)
    workspace.run("apply", "--unsafe")
    result = workspace.run("test", "--record")
    assert result.exit_code == 0 and "Not reached" not in result.stdout
    recorded = workspace.text(tests)
    workspace.write(tests, {"tests": as_tests(case)})
    spoiled = list(regressions(workspace, case["process"], lambda: api.test(workspace.root).passed))
    workspace.write(tests, recorded)
    assert spoiled and api.test(workspace.root).passed
    for name, text in spoiled:
        original = workspace.text(name)
        workspace.write(name, text)
        assert not api.test(workspace.root).passed, set(original.split("\n")) - set(text.split("\n"))
        workspace.write(name, original)
