import re

import pytest
from support.goldens import each_case, open_case
from support.texts import CHAIN

from refactorer.tokens.counting import count_text


def test_plugins_are_ranked_and_agree_with_the_plan(examples):
    savings = [each["saved"] for each in examples.report("budget")["plugins"]]
    fixes = [each["fix"] for each in examples.findings() if each["fix"] and each["fix"]["included"]]
    assert savings == sorted(savings, reverse=True)
    assert sum(savings) == sum(fix["tokens"]["saved"] for fix in fixes)


@each_case
def test_after_the_plan_is_what_today_becomes(case, workspace):
    open_case(case, workspace)
    planned = {each["path"]: each["after"]["tokens"] for each in workspace.report("budget")["plugins"]}
    workspace.run("apply")
    now = {each["path"]: each["before"]["tokens"] for each in workspace.report("budget")["plugins"]}
    assert planned == {path: now[path] for path in planned}


def test_an_output_is_read_from_its_turn_to_the_last(workspace):
    workspace.write("p.yaml", CHAIN)
    workspace.write("samples/get_user.json", {"site": "a"})
    workspace.write("samples/list_rooms.json", {"total": 3})
    today = workspace.report("budget", "--turns", "5")["plugins"][0]["before"]
    standing = count_text("How many seats. Must be between 2 and 40.")
    assert [(each["tokens"], each["basis"]) for each in today["standing"]] == [(standing, "counted")]
    assert [(each["turn"], each["tokens"]) for each in today["outputs"][:2]] == [
        (2, count_text('{"site":"a"}')),
        (2, count_text('{"total":3}')),
    ]
    assert today["total_read"] == 5 * standing + 4 * sum(each["tokens"] for each in today["outputs"])


def test_the_heaviest_branch_counts_and_a_huge_reply_only_as_a_preview(workspace):
    branches = [
        {"activities": [{"action_activity": {"action_name": name}}]} for name in ("get_small", "get_huge")
    ]
    workspace.write(
        "p.yaml",
        {
            "activities": [
                {"decision_policy": {"cases": [{"condition": "TRUE", **branches[0]}], "default": branches[1]}}
            ]
        },
    )
    workspace.write("samples/get_small.json", {"a": 1})
    workspace.write("samples/get_huge.json", list(range(20_000)))
    (output,) = workspace.report("budget")["plugins"][0]["before"]["outputs"]
    assert (output["name"], output["tokens"]) == ("get_huge", 7000)
    assert "preview" in output["remark"]


@pytest.mark.parametrize(("actions", "is_reported"), [(3, False), (11, True)])
def test_a_run_that_could_use_up_the_iterations(actions, is_reported, workspace):
    workspace.write("p.yaml", [{"action_activity": {"action_name": f"get_{n}"}} for n in range(actions)])
    assert ("iterations" in workspace.run("budget").stdout) == is_reported


def test_a_limit_for_ci(examples):
    heaviest = max(each["before"]["tokens"] for each in examples.report("budget")["plugins"])
    assert [examples.run("budget", "--max-tokens", str(heaviest - less)).exit_code for less in (0, 1)] == [
        0,
        1,
    ]


def test_the_page_stands_alone_and_holds_no_sample_value(workspace):
    mapper = "      output_mapper: {system_instructions: Show only the city.}\n"
    workspace.write("p.yaml", CHAIN + "  - action_activity:\n      action_name: get_order\n" + mapper)
    for name in ("get_user", "list_rooms", "get_order"):
        workspace.write(
            f"samples/{name}.json",
            {"name": "PRIVATE", "home": {"city": "PRIVATE"}, "work": {"city": "PRIVATE"}},
        )
    workspace.run("budget", "--html", "page.html")
    page = workspace.text("page.html")
    assert "PRIVATE" not in page
    assert not re.search(r"\b(src|href)=\"(?!#)", page)
    assert page.count("<svg") == 2


def test_the_graph_marks_slots_chains_and_weights(examples):
    lines = examples.run("graph", "replace-laptop/replace_laptop.yaml").stdout
    chain = lines[lines.index("subgraph") : lines.index("  end")]
    assert re.findall(r'"(\w+)<br>\d+ tokens', chain) == ["find_device", "list_stock", "check_eligibility"]
    assert "asks: needed_by" in lines
