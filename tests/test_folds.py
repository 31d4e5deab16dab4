"""Restructuring a whole process: what is folded, what stays apart, and what the model is left to read."""

import json
import re
import shutil
import sys

import pytest
from support.cases import cases
from support.goldens import PROJECT
from support.promises import apply_and_check
from support.workspace import Workspace

from refactorer.model.actions import writes
from refactorer.model.catalog import Catalog
from refactorer.verify import machine
from refactorer.verify.player import Conversation, Player
from refactorer.workspace.settings import Settings
from refactorer.workspace.snapshot import Snapshot

sys.path.insert(0, str(PROJECT / "benchmarks"))
import plugins

NOISE = {"note": "word " * 60}
PLUGINS = sorted(path.parent for path in PROJECT.glob("benchmarks/plugins/*/*/case.json"))


def played(workspace, name="p.yaml", slots=None, **replies):
    def reply_to(action):
        return replies[action] if action in replies else json.loads(workspace.text(f"samples/{action}.json"))

    catalog, path = Catalog(Snapshot(workspace.root)), workspace.root / name
    answers = {"number": "R-1", "tag": "t", "note": "n", "doc": "d", "title": "t", **(slots or {})}
    return Player(catalog, Conversation(answers, {}, reply_to)).play(catalog.file(path).units[0], path)


def seen(workspace, name="p.yaml", **replies):
    return [each.value for each in played(workspace, name, **replies) if each.kind == "shows"]


def new_files(workspace):
    return sorted(path.stem for path in workspace.root.glob("compound_actions/*"))


def call(name, key=None, asks=(), confirms=False, **arguments):
    body = {"action_name": name, "required_slots": list(asks), "input_mapper": arguments, "output_key": key}
    return {
        "action_activity": {
            **{k: v for k, v in body.items() if v},
            **({"confirmation_policy": True} if confirms else {}),
        }
    }


def decide(*pairs, otherwise=()):
    listed = [{"condition": condition, "activities": blocks} for condition, blocks in pairs]
    return {"decision_policy": {"cases": listed, "default": {"activities": list(otherwise)}}}


def write(workspace, *activities, description="Does a job.", slot=None):
    why = {"name": "why", "description": "The reason.", "data_type": "string", **(slot or {})}
    workspace.write("p.yaml", {"description": description, "slots": [why], "activities": list(activities)})
    for action in re.findall(r'"action_name": "(\w+)"', workspace.text("p.yaml")):
        workspace.write(
            f"samples/{action}.json", {"id": action, "kind": "a", "rows": [{"id": "r", **NOISE}], **NOISE}
        )


def outline(workspace, *flags):
    """What the process is once the plan is applied: its calls, with `?` for a question and `!` for a confirmation."""
    apply_and_check(workspace, "--select", "chained-actions", *flags)
    marks = {"asks": "?", "confirms": "!", "calls": "c", "shows": "|", "says": "s"}
    return "".join(marks.get(each.kind, "") for each in played(workspace, slots={"why": "w"}))


@pytest.mark.parametrize("folder", PLUGINS, ids=lambda folder: folder.name)
def test_whole_plugins_keep_their_calls_answers_and_restraints(folder):
    sizes, faults = plugins.measure(folder)
    assert faults == []
    assert sizes["unsafe, keep"] < 2.5


@pytest.mark.parametrize("has_keep", [False, True])
@pytest.mark.parametrize("folder", PLUGINS, ids=lambda folder: folder.name)
def test_safe_and_then_unsafe_ends_as_small_as_unsafe_at_once(folder, has_keep, tmp_path):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    sizes = []
    for name, is_unsafe in (("direct", True), ("in turn", False)):
        plugins.applied(folder, tmp_path / name, is_unsafe, has_keep)
        Workspace(tmp_path / name).run("apply", "--unsafe")
        logs = [plugins.play(tmp_path / name, folder, case, each) for each in case["scenarios"]]
        assert not any(
            plugins.unseen(log, each["answer"]) for log, each in zip(logs, case["scenarios"], strict=True)
        )
        sizes.append(sum(map(plugins.size, logs)))
    assert sizes[1] <= sizes[0] * 1.02 + 40 * len(case["scenarios"])  # the keys may be spelled differently


LOOK_UP = call("get_user", "user")
ASKING = call("create_case", "made", asks=["why"], by="data.user.id", why="data.why")


@pytest.mark.parametrize(
    ("first", "texts", "expected"),
    [
        (LOOK_UP, {}, "?cc|"),
        (call("update_user", "user"), {}, "c|?c|"),
        (call("get_user", "user", confirms=True), {}, "!c|?c|"),
        (call("get_user", "user", early="data.why"), {}, "c|?c|"),
        (LOOK_UP, {"description": "Shows the kind, and makes a case."}, "c|?c|"),
        (LOOK_UP, {"slot": {"description": "Why this kind is wrong."}}, "c|?c|"),
        (LOOK_UP, {"slot": {"description": "One of those shown."}}, "c|?c|"),
        (LOOK_UP, {"slot": {"fallback": "data.user.kind"}}, "c|?c|"),
        (
            LOOK_UP,
            {"slot": {"resolver": {"action_name": "list_reasons", "input_mapper": {"of": "data.user.id"}}}},
            "c|?c|",
        ),
        (LOOK_UP, {"slot": {"resolver": {"action_name": "create_reason"}}}, "c|?c|"),
        (LOOK_UP, {"slot": {"inference_policy": "always_infer", "fallback": "NULL"}}, "c|?c|"),
    ],
)
def test_a_question_moves_ahead_only_of_look_ups_that_it_does_not_need(workspace, first, texts, expected):
    write(workspace, first, ASKING, **texts)
    assert outline(workspace, "--allow", "asks-earlier,confirms-earlier,hides-fields") == expected


def test_a_question_stays_behind_a_message(workspace):
    write(workspace, LOOK_UP, {"content_activity": {"text": "Hello"}}, ASKING)
    assert outline(workspace, "--unsafe") == "c|s?c|"


def test_no_risk_is_taken_for_a_trivial_saving(workspace):
    write(workspace, LOOK_UP, ASKING)
    workspace.write("samples/get_user.json", {"id": "u"})
    assert outline(workspace, "--unsafe") == "c|?c|"


def test_a_bolder_fold_is_offered_as_advice_and_the_outline_says_which_risk_it_needs(workspace):
    write(workspace, LOOK_UP, ASKING)
    (finding,) = workspace.findings("--select", "chained-actions")
    assert (finding["severity"], finding["fix"]["risks"]) == ("info", ["asks-earlier"])
    assert "(split: --allow asks-earlier would fold it)\n  asks for `why`" in workspace.run("plan").stdout


@pytest.mark.parametrize(
    ("flags", "description", "expected"),
    [
        ([], "Does a job.", "c|!c|c|"),
        (["--allow", "confirms-earlier"], "Does a job.", "!ccc|"),
        (["--unsafe"], "First shows the kind, then does a job.", "c|!c|c|"),
    ],
)
def test_one_confirmation_covers_a_fold(workspace, flags, description, expected):
    confirmed = call("create_case", "made", confirms=True, by="data.user.id", text="'Broken'")
    write(workspace, LOOK_UP, confirmed, call("post_message", of="data.made.id"), description=description)
    notes = str([each["fix"] and each["fix"]["notes"] for each in workspace.findings(*flags)])
    assert outline(workspace, *flags) == expected
    (confirmation,) = (each for each in played(workspace) if each.kind == "confirms")
    assert "Broken" in confirmation.value.values()
    assert ("no longer sees `by` of `create_case`" in notes) or expected != "!ccc|"


def test_an_argument_that_might_fail_is_not_worked_out_before_earlier_steps(workspace):
    confirmed = call("create_case", confirms=True, of="data.list.rows[0].id", by="data.user.id")
    write(workspace, call("get_list", "list"), {"content_activity": {"text": "Hi"}}, LOOK_UP, confirmed)
    assert outline(workspace, "--unsafe") == "c|sc|!c|"


OPEN, SHUT = [call("open_door", "done", of="data.user.id")], [call("post_alarm", "done", of="data.user.id")]
IS_A, IS_B = 'data.user.kind == "a"', 'data.user.kind == "b"'
CONFIRMED = [call("open_door", "done", confirms=True, of="data.user.id")]


@pytest.mark.parametrize(
    ("blocks", "flags", "expected"),
    [
        ([decide((IS_A, OPEN), otherwise=SHUT)], [], "cc|"),
        ([decide((IS_B, SHUT), (IS_A, OPEN), otherwise=SHUT)], [], "cc|"),
        ([decide((IS_A, OPEN), ("data.user.id != NULL", SHUT), otherwise=SHUT)], [], "c|c|"),
        ([decide((IS_A, OPEN), otherwise=[{"exit": {}}])], [], "c|c|"),
        ([decide((IS_A, OPEN), otherwise=[ASKING])], ["--unsafe"], "c|c|"),
        ([decide((IS_A, OPEN), otherwise=SHUT), call("post_message", of="data.done.id")], [], "ccc|"),
        (
            [decide((IS_A, OPEN), otherwise=SHUT), {"content_activity": {"text": "{{data.done.id}}"}}],
            [],
            "cc|s",
        ),
        ([decide((IS_A, CONFIRMED), otherwise=CONFIRMED)], [], "c|!c|"),
        ([decide((IS_A, CONFIRMED), otherwise=CONFIRMED)], ["--unsafe"], "!cc|"),
        ([decide((IS_A, CONFIRMED), otherwise=SHUT)], ["--unsafe"], "c|!c|"),
    ],
)
def test_a_decision_that_only_chooses_between_actions_becomes_a_switch(workspace, blocks, flags, expected):
    write(workspace, LOOK_UP, *blocks)
    assert outline(workspace, *flags) == expected


def test_a_switch_takes_comments_along_and_has_its_place_in_the_checklist(workspace):
    write(workspace, LOOK_UP, *OPEN, *SHUT)
    workspace.write(
        "p.yaml",
        """
        activities:
          - action_activity: {action_name: get_user, output_key: user}
          - decision_policy:
              cases:
                # only staff
                - condition: data.user.kind == "a"
                  activities:
                    - action_activity:
                        action_name: open_door
                        input_mapper: {of: data.user.id}
                        output_key: opened
                        wait_execution: true
              default:
                activities:
                  - action_activity: {action_name: post_alarm}
        """,
    )
    assert (
        "Replace `get_user` and the decision policy with" in workspace.run("plan", "--format", "steps").stdout
    )
    assert outline(workspace) == "cc|"
    assert "# only staff" in workspace.text(f"compound_actions/{new_files(workspace)[0]}.yaml")


def test_a_later_test_of_a_list_is_worked_out_in_the_fold(workspace):
    stop = decide(('data.user.rows.$ANY(r => r.note == "x")', [{"exit": {}}]))
    write(workspace, LOOK_UP, call("get_site", "site", of="data.user.id"), stop)
    workspace.write("samples/get_site.json", {"a": 1})
    apply_and_check(workspace)
    assert seen(workspace) == [{"site": {"a": 1}, "rows_match": False}]


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (["Okta_Get_User", "Okta_List_Groups"], "Okta_List_Groups_For_User"),
        (["getUser", "listGroups"], "listGroupsForUser"),
        (["find_case", "close_case"], "find_and_close_case"),
        (
            ["ServiceNow_Create_Problem", "ServiceNow_Link_Incident_To_Problem"],
            "ServiceNow_Create_And_Link_Problem",
        ),
        (
            ["Google_Workspace_Get_Delegated_Admin_Account", "Google_Workspace_List_Shared_Team_Drives"],
            "List_Drives_For_Account",
        ),
    ],
)
def test_a_name_says_the_job_in_the_style_of_the_workspace(workspace, actions, expected):
    write(workspace, call(actions[0], "one"), call(actions[1], of="data.one.id"))
    workspace.run("apply", "--select", "chained-actions")
    assert [each.removeprefix("Google_Workspace_") for each in new_files(workspace)] == [expected]


def test_folds_of_the_same_actions_get_names_with_no_number(workspace):
    for name, field in (
        ("move_desk", "id"),
        ("book_room", "kind"),
        ("order_chair", "note"),
        ("same_again", "id"),
    ):
        workspace.write(
            f"{name}.yaml", {"activities": [LOOK_UP, call("list_desks", of=f"data.user.{field}")]}
        )
    workspace.run("apply")
    assert len(new_files(workspace)) == 3
    assert not re.search("[0-9]", str(new_files(workspace)))


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("Google_Calendar_Get_Event", False),
        ("query_accounts", False),
        ("Get_Release_Notes", False),
        ("Mailchimp_Archive_List_Member", True),
        ("Jira_Find_And_Close_Issue", True),
        ("start_check", True),
        ("frobnicate", True),
    ],
)
def test_whether_an_action_writes_is_read_after_any_vendor_prefix(action, expected):
    assert writes(action, Settings()) is expected


@cases("folds/vendor-prefix", "folds/query-reads")
def test_a_look_up_with_a_vendor_prefix_or_query_is_plumbing(case):
    apply_and_check(case)
    (name,) = new_files(case)
    assert name in ("ServiceNow_List_Notes_For_Case", "query_invoices_for_account")
    assert len(case.load(f"compound_actions/{name}.yaml")["steps"][-1]["return"]["output_mapper"]) == 1


@cases("folds/indexed-read")
def test_an_indexed_read_gets_only_that_value_and_fails_where_it_did(case):
    def with_no_rows():
        return [
            (each.kind, each.subject)
            for each in played(case, "plugin.yaml", find_cases={"rows": []})
            if each.kind != "shows"
        ]

    before = with_no_rows()
    apply_and_check(case)
    assert seen(case, "plugin.yaml")[0] == {"me": {"id": "u1"}, "cases_rows": [{"id": "c1"}]}
    assert with_no_rows() == before


@cases("folds/keep-without-effect")
def test_a_keep_on_a_list_that_is_indexed_takes_effect(case):
    apply_and_check(case)
    assert {tuple(each) for each in seen(case, "plugin.yaml")[0]["cases_rows"]} == {("id",)}


@pytest.mark.parametrize("between", [[], ["- content_activity: {text: Hi}"]])
def test_a_keep_that_a_reader_defeats_is_not_removed(workspace, between):
    lines = [
        "# refactor: keep rows[].id",
        "- action_activity: {action_name: get_user, output_key: user}",
        *between,
        "- action_activity: {action_name: get_site, output_key: site}",
        "- action_activity: {action_name: post, required_slots: [why], input_mapper: {all: data.user.rows}}",
    ]
    workspace.write("p.yaml", "\n".join(lines) + "\n")
    _, after, report = apply_and_check(workspace)
    assert b"keep rows[].id" in b"".join(after.values())
    assert "reads all of" in str(report)


@cases("folds/safe-then-unsafe")
def test_a_later_run_folds_what_an_earlier_one_made(case, tmp_path):
    direct = Workspace(shutil.copytree(case.root, tmp_path / "direct"))
    direct.run("apply", "--unsafe")
    case.run("apply")
    apply_and_check(case, "--unsafe")
    assert seen(case, "plugin.yaml") == seen(direct, "plugin.yaml") == [{"done": {"ok": True}}]


@cases("folds/dynamic-resolver")
def test_a_dynamic_resolver_is_counted_and_rewritten(case):
    assert "list_bookings" in case.run("budget").stdout
    apply_and_check(case)
    assert case.load("plugin.yaml")["slots"][0]["resolver"]["input_mapper"] == {"owner": "data.found.me_id"}


@cases("folds/filter-reader-blocks-keep")
def test_a_filter_reads_only_its_own_fields(case):
    apply_and_check(case)
    assert set(seen(case)[0]["rows"][0]) == {"number", "amount", "id"}


@cases("folds/list-into-own-compound")
def test_a_read_is_followed_into_a_callee_and_its_echo_goes(case):
    apply_and_check(case, "--unsafe")
    accounts, done = seen(case)
    assert (set(accounts[0]), list(done)) == ({"id", "number"}, ["tasks"])


@cases("folds/null-check-blocks-keep")
def test_a_test_for_null_reads_no_field(case):
    apply_and_check(case)
    assert (seen(case), seen(case, find_user={"user": None})) == ([{"name": "Ana"}], [None])


@cases("folds/keep-on-step")
def test_a_keep_on_a_step_takes_effect_in_the_return(case):
    apply_and_check(case)
    case.write("p.yaml", [call("c")])
    assert set(seen(case)[0]["charges"]["rows"][0]) == {"number"}


@cases("folds/settings-keep-two-roots")
def test_a_keep_in_the_settings_trims_every_use(case):
    apply_and_check(case)
    assert [list(seen(case, name)[0].values()) for name in ("a.yaml", "b.yaml")] == [["INC1"], ["INC1"]]


@cases("folds/confirmation-gets-whole-list")
def test_a_confirmed_activity_gets_the_id_and_not_the_list(case):
    apply_and_check(case, "--unsafe")
    assert [each.value for each in played(case) if each.kind == "confirms"] == [{"id": "ch_1"}]


@cases("folds/loop-budget")
def test_every_turn_of_a_loop_is_counted(case):
    assert [case.run("budget", "--max-tokens", limit).exit_code for limit in ("2000", "7000")] == [1, 0]


@pytest.mark.parametrize(
    "best",
    ["IF response.price < {0} THEN response.price ELSE {0}", "IF {0} == NULL THEN response.price ELSE {0}"],
)
def test_the_text_of_a_fold_grows_linearly_with_its_chain(tmp_path, best):
    sizes = []
    for length in (8, 80):
        workspace = Workspace(tmp_path / str(length))
        links = [
            call(f"get_price_of_{chr(97 + at // 26)}{chr(97 + at % 26)}", f"o{at}") for at in range(length)
        ]
        for at, link in enumerate(links):
            link["action_activity"]["output_mapper"] = {
                "best": best.format(f"data.o{at - 1}.best") if at else "response.price"
            }
        workspace.write("p.yaml", {"activities": links})
        _, after, _ = apply_and_check(workspace, "--select", "chained-actions")
        sizes.append(len(re.sub(rb"\s", b"", b"".join(after.values()))))
    assert sizes[1] <= 15 * sizes[0]


@cases("folds/exponential-fold")
def test_a_chain_of_mappers_that_each_read_the_last_twice_stays_short(case):
    before, after, _ = apply_and_check(case)
    assert len(b"".join(after.values())) < 3 * len(before["p.yaml"])


@cases("folds/exponential-verifier")
def test_each_callee_is_run_once_however_often_it_is_called(case, tmp_path, monkeypatch):
    before = shutil.copytree(case.root, tmp_path / "before")
    monkeypatch.setattr(machine, "MAX_EVENTS", 50)
    _, _, report = apply_and_check(case)
    assert {each["fix"]["safety"] for each in report["findings"] if each["fix"]} == {"safe"}
    assert case.run("verify", str(before), ".").exit_code == 0


@pytest.mark.parametrize("flags", [("--allow", "asks-earlier"), ("--unsafe",)])
@pytest.mark.parametrize(
    "description",
    [
        "Cancels a trip. The user must see the fee before deciding.",
        "Cancels a trip after warning the user about the fee.",
        "First warns about any charges, then asks whether to go on.",
    ],
)
def test_a_question_stays_behind_any_visible_output_where_the_description_gives_an_order(
    workspace, description, flags
):
    rules = call("get_rules", "rules", of="data.user.id")
    write(workspace, LOOK_UP, rules, ASKING, description=description)
    assert outline(workspace, *flags).endswith("c|?c|")


@pytest.mark.parametrize(
    ("description", "risks"),
    [
        ("Check your take-home pay and the next pay date.", ["unread-text"]),
        ("Looks up the next salary amount and its date.", ["unread-text"]),
        ("Looks up the next pay date for an employee.", []),
    ],
)
def test_what_a_plugin_looks_up_is_its_answer(workspace, description, risks):
    write(
        workspace,
        call("get_slip", "slip"),
        call("get_calendar", "days", period="data.slip.period"),
        description=description,
    )
    workspace.write("samples/get_slip.json", {"net": 1, "gross": 2, "period": "p", **NOISE})
    workspace.write("samples/get_calendar.json", {"next_pay_date": "2026-01-31"})
    (found,) = workspace.report("plan", "--select", "chained-actions")["findings"]
    assert found["fix"].get("risks", []) == risks


def test_a_keep_in_the_settings_reaches_a_reply_that_is_passed_on_under_a_key(workspace):
    write(workspace, call("list_reports", "reports"))
    process = workspace.load("p.yaml")
    process["activities"][0]["action_activity"]["output_mapper"] = {"data": "response"}
    workspace.write("p.yaml", process)
    workspace.write("refactor.toml", '[actions.list_reports]\nkeep = ["rows[].id"]\n')
    apply_and_check(workspace)
    assert seen(workspace) == [{"data": {"rows": [{"id": "r"}]}}]


def test_a_fold_keeps_the_decision_not_to_confirm(workspace):
    workspace.write(
        "p.yaml",
        """
        activities:
          - action_activity: {action_name: get_stock, output_key: stock}
          - action_activity:
              action_name: create_order
              input_mapper: {id: data.stock.id}
              output_key: order
              confirmation_policy: false
        """,
    )
    workspace.run("apply")
    assert len(workspace.load("p.yaml")["activities"]) == 1
    assert workspace.findings("--select", "missing-confirmation") == []
