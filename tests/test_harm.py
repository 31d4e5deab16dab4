"""Inputs on which a fix could do harm, or `verify` could miss it."""

import json
import re
from datetime import UTC, datetime

import pytest
from support.goldens import PROJECT
from support.workspace import Workspace

from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import read_mapper
from refactorer.expr.operators import run_mapper
from refactorer.expr.parser import parse_expression
from refactorer.source.parser import parse
from refactorer.tokens.counting import count_output

HARM = PROJECT / "tests/cases/harm"
NOW = datetime(2026, 6, 15, 6, tzinfo=UTC).timestamp()
SELECT = "instructions-select-fields"
COVERED = set()


def cases(*names):
    COVERED.update(names)
    return pytest.mark.parametrize("case", [f"harm/{name}" for name in names], indirect=True)


def of_rule(rule, findings):
    return [each for each in findings if each["rule"] == rule]


def held_back(case, rule):
    """The rule's findings, from an `apply` that must write nothing."""
    before = case.files()
    findings = of_rule(rule, case.report("apply")["findings"])
    assert case.files() == before
    assert findings
    return findings


def risks(findings):
    return [each["fix"] and each["fix"]["risks"] for each in findings]


def applied(case, *arguments):
    before = case.files()
    report = case.report("apply", *arguments)
    assert report["errors"] == []
    assert case.files() != before
    return report["findings"]


def activity(case, name="p.yaml"):
    return case.load(name)["activities"][0]["action_activity"]


def mapped(mapper, **names):
    return run_mapper(read_mapper(parse(json.dumps(mapper))[0]), Scope(names, NOW))


def sample(case, action, folder=""):
    return json.loads(case.text(f"{folder}samples/{action}.json"))


def shown(case, name="p.yaml"):
    """What the model gets from the first activity, on the samples."""
    first = activity(case, name)
    reply = reply_of(case, first["action_name"])
    return mapped(first.get("output_mapper", "response"), response=reply)


def reply_of(case, action, folder=""):
    name = f"{folder}compound_actions/{action}.yaml"
    return returned(case, name, folder) if name in case.files() else sample(case, action, folder)


def returned(case, name, folder=""):
    *steps, ending = case.load(name)["steps"]
    calls = (step["action"] for step in steps)
    data = {
        call["output_key"]: sample(case, call["action_name"], folder)
        for call in calls
        if f"{folder}samples/{call['action_name']}.json" in case.files()
    }
    return mapped(ending["return"]["output_mapper"], data=data)


def lets_in(slot, value):
    return evaluate(parse_expression(slot["validation_policy"]["rule"]), Scope({"value": value}, NOW))


def verdict(case):
    result = case.run("verify", "A", "B")
    return result.exit_code, " ".join(result.stdout.split())


def test_every_folder_has_a_test():
    assert {path.name for path in HARM.iterdir() if path.is_dir()} == COVERED


# Folds


@cases("answer-in-the-middle")
def test_a_fold_keeps_what_the_description_promises(case):
    applied(case)
    output = json.dumps(shown(case, "plugin.yaml"))
    for value in ("Leeds depot", "2027-01-08", "+1 555 0100"):
        assert value in output


@cases("failure-moves-after-a-write", "failure-vanishes")
def test_a_mapper_that_may_fail_still_stops_the_write(case):
    (finding,) = held_back(case, "chained-actions")
    assert "might fail" in finding["message"]


@cases("fold-hides-what-text-needs")
def test_an_output_that_an_instruction_names_is_not_hidden(case):
    applied(case)
    steps = case.load(f"compound_actions/{activity(case)['action_name']}.yaml")["steps"]
    assert "data.policy" in steps[-1]["return"]["output_mapper"].values()


@cases("bare-word-becomes-an-input")
def test_a_bare_word_is_reported_and_never_becomes_an_input(case):
    word, path = held_back(case, "legacy-syntax")
    assert "`high` has no DSL quotes" in word["message"]
    assert "`application/json` has no DSL quotes" in path["message"]
    applied(case, "--unsafe")
    fold = activity(case)
    assert "input_mapper" not in fold
    arguments = case.load(f"compound_actions/{fold['action_name']}.yaml")["steps"][1]["action"]["input_args"]
    assert mapped(arguments, data={"user": {"id": 7}}) == {
        "who": 7,
        "priority": "high",
        "kind": "application/json",
    }


@cases("name-of-a-sampled-action")
def test_a_fold_does_not_take_the_name_of_an_action_that_has_a_sample(case):
    applied(case)
    name = activity(case)["action_name"]
    assert name != "ticket_create"
    assert f"compound_actions/{name}.yaml" in case.files()


@cases("slots-in-another-file")
def test_an_output_that_a_slot_in_another_file_reads_is_not_folded(case):
    (finding,) = held_back(case, "chained-actions")
    assert "slots.yaml:4" in finding["message"]


@cases("wrong-persons-email")
def test_one_persons_address_cannot_pass_for_anothers(case):
    applied(case)
    output = shown(case)
    assert output.get("email") != "ines@example.com"
    assert all("employee" in key for key, value in output.items() if "ines@" in json.dumps(value))
    assert "luc@mail.example" in json.dumps(output)


@cases("sample-lacks-the-number")
def test_a_write_whose_sample_is_a_failure_stays_whole(case):
    applied(case)
    reply = {"sys_id": "9f8e", "number": "INC1", "queue": "desk"}
    case.write("samples/create_ticket.json", reply)
    assert shown(case)["ticket"] == reply


# Callers


@cases("ignored-caller")
def test_an_ignored_caller_keeps_the_field_that_it_reads(case):
    applied(case, "export")
    assert reply_of(case, "get_rooms_for", "export/") == {
        "who": {"name": "A", "email": "a@example.com", "manager_id": "m1"}
    }


@cases("symlinked-folder-skipped")
def test_a_linked_caller_keeps_the_field_that_it_reads(case):
    inner = Workspace(case.root / "ws")
    (inner.root / "team").symlink_to("../team")
    applied(inner)
    assert reply_of(inner, "get_rooms_for") == {
        "who": {"name": "A", "email": "a@example.com", "manager_id": "m1"}
    }


@cases("ignored-caller-reads-a-string")
def test_a_string_that_an_ignored_caller_passes_on_stays_a_string(case):
    (finding,) = held_back(case, "stringified-json")
    assert "p.yaml:3" in finding["message"]


@cases("unreadable-caller")
def test_no_return_is_trimmed_while_a_caller_cannot_be_read(case):
    assert risks(held_back(case, SELECT)) == [["unproven"]]


@cases("rename-loop-key")
def test_a_rename_does_not_break_a_caller_that_reads_through_a_loop(case):
    before = case.files()
    result = case.run("rename", "d", "deleted", "--write")
    assert (result.exit_code, case.files()) == (2, before)
    assert "p.yaml:3" in result.stderr


# Selections


@cases("selection-exposes-notes", "selection-exposes-salary")
def test_a_selection_never_shows_what_the_mapper_left_out(case):
    (finding,) = held_back(case, SELECT)
    assert finding["fix"] is None
    assert "the mapper leaves out" in finding["message"]
    case.run("apply", "--unsafe")
    assert not re.search(r"work_notes|\bcomp\b", case.text("p.yaml"))


@cases("instruction-needs-error", "instruction-needs-due-date")
def test_a_selection_is_unsafe_if_the_next_sentence_may_need_a_field(case):
    assert risks(held_back(case, SELECT)) == [["unread-text"]]


@cases("instruction-needs-filter")
def test_no_selection_is_safe_beside_a_filter_an_order_or_an_exception(case):
    before = case.load("p.yaml")["activities"]
    applied(case, "--select", SELECT)
    after = case.load("p.yaml")["activities"]
    assert after[:-1] == before[:-1]
    assert "hired_on" in after[-1]["action_activity"]["output_mapper"]["r"]["people"]["MAP()"]["converter"]


@cases("slot-needs-field")
def test_a_field_that_a_later_slot_names_stays(case):
    applied(case)
    assert shown(case)["tickets"][0] == {"sys_id": "9f8e", "number": "INC1", "title": "a"}


@cases("picked-row-loses-id")
def test_a_list_that_is_picked_from_keeps_its_ids(case):
    applied(case)
    assert shown(case)["bikes"][0] == {"id": "b1", "label": "Blue 12", "rack": "North 4"}


@cases("map-over-null")
def test_a_list_that_is_null_or_missing_does_not_fail_the_mapper(case):
    applied(case)
    assert "IF item.comments == NULL" in case.text("p.yaml")
    assert shown(case)["r"]["records"] == [
        {"name": "A", "comments": [{"title": "t"}]},
        {"name": "B", "comments": []},
        {"name": "C", "comments": []},
    ]


@cases("record-id-as-key")
def test_no_path_leads_through_one_records_id(case):
    assert risks(held_back(case, SELECT)) == [None]
    assert "U04AB12CD" not in case.run("plan", "--unsafe").stdout


@cases("error-reply-as-sample")
def test_no_field_is_chosen_from_a_failure(case):
    (finding,) = held_back(case, SELECT)
    assert finding["fix"] is None
    assert "successful reply" in finding["message"]


@cases("citations-renamed")
def test_citations_keep_their_key_and_their_ids(case):
    applied(case)
    for name in ("fold_keep.yaml", "keep_ids.yaml", "raw_cited.yaml", "raw_keep.yaml"):
        assert shown(case, name) == {"results": [{"id": "KB1", "friendly_id": "VPN guide", "title": "VPN"}]}


@cases("link-left-to-the-model")
def test_each_rows_link_is_built_in_the_mapper(case):
    applied(case)
    case.write(
        "samples/list_lockers.json", {"rows": [{"id": "7", "name": "Top"}, {"id": "8", "name": "Low"}]}
    )
    output = returned(case, "c.yaml")
    assert [row["url"] for row in output["rows"]] == [
        "https://lockers.example.com/view?id=7",
        "https://lockers.example.com/view?id=8",
    ]
    assert "{{" not in json.dumps(output)


# Keeps


@cases("suggested-keep-drops-the-answer")
def test_a_suggested_keep_holds_what_the_instruction_asks_for(case):
    (finding,) = of_rule("unmapped-response", case.findings())
    (fields,) = re.findall(r"refactor: keep ([^`]+)`", finding["message"])
    assert {"title", "start", "end"} <= {each.removesuffix(".dateTime") for each in fields.split(", ")}


@cases("keep-undone-by-instruction")
def test_a_keep_wins_over_an_instruction(case):
    before = count_output(returned(case, "c.yaml"))
    findings = applied(case)
    output = returned(case, "c.yaml")
    assert list(output) == ["reports"]
    assert list(output["reports"].values()) == ["Lyon", 12]
    assert 0 < sum(each["fix"]["tokens"]["saved"] for each in findings if each["fix"]) < before


@cases("keep-makes-broken-citation")
def test_a_keep_makes_no_citation_with_no_id(case):
    applied(case)
    assert list(case.load("p.yaml")["activities"][0]["action_activity"]["output_mapper"]) == ["record"]
    assert "{{data.booking.record.ref}}" in case.text("p.yaml")
    assert case.run("check", "--fail-on", "error").exit_code == 0


@cases("settings-keep-broken-by-own-fix")
def test_the_key_that_a_fix_chose_meets_the_keep_in_the_settings(case):
    applied(case)
    mapper = case.load("p.yaml")["activities"][1]["action_activity"]["output_mapper"]
    assert mapped(mapper, response=sample(case, "update_rack")) == {"rack_label": "North 4"}
    assert case.run("check").exit_code == 0


@cases("keep-maps-a-field-the-callee-dropped")
def test_a_keep_maps_no_field_that_is_always_null(case):
    applied(case)
    assert shown(case) == {"bikes": [{"id": "b1", "label": "Blue 12"}, {"id": "b2", "label": "Red 3"}]}


# Slots


@cases("always-ask-with-exception")
def test_asking_with_an_exception_is_no_safe_policy(case):
    assert risks(held_back(case, "prompting-in-description")) == [["unread-text"]] * 3


@cases("second-inference-policy")
def test_no_policy_is_added_beside_a_near_miss_key(case):
    (finding,) = held_back(case, "prompting-in-description")
    assert finding["fix"] is None
    assert "`slot_inference_policy`" in finding["message"]


@cases("exception-in-next-sentence")
def test_a_rule_with_an_exception_in_the_next_sentence_is_not_safe(case):
    assert risks(held_back(case, "rules-in-description")) == [["unread-text"]] * 4 + [None] * 2


@cases("local-time")
def test_a_format_with_no_zone_is_enforced_with_none(case):
    applied(case)
    (slot,) = case.load("p.yaml")["slots"]
    assert [lets_in(slot, each) for each in ("2026-06-15T08:00:00", "2026-06-15T08:00:00Z")] == [True, False]
    assert "Z" not in slot["validation_policy"]["error_message"]


@cases("format-of-a-part")
def test_the_format_of_a_part_is_no_policy_for_the_whole(case):
    assert risks(held_back(case, "rules-in-description")) == [None]


@cases("optional-slot-locked")
def test_an_optional_slot_may_stay_empty(case):
    applied(case)
    (slot,) = case.load("p.yaml")["slots"]
    assert [lets_in(slot, value) for value in ("", "x" * 9, "x" * 10)] == [True, False, True]


@cases("past-time-let-in")
def test_a_time_with_a_zone_gets_no_slack(case):
    applied(case)
    (slot,) = case.load("plugin.yaml")["slots"]
    assert not lets_in(slot, "2026-06-15T05:00:00Z")
    assert not lets_in(slot, "2026-06-15T07:00:00+02:00")
    assert lets_in(slot, "2026-06-15T07:00:00Z")
    assert "in the past" in slot["description"]


@cases("yesterday-let-in")
def test_a_hint_stays_where_the_rule_lets_in_yesterday(case):
    applied(case)
    start, due = case.load("p.yaml")["slots"]
    assert [lets_in(start, day) for day in ("2026-06-13", "2026-06-14")] == [False, True]
    assert "in the past" in start["description"]
    assert [lets_in(due, day) for day in ("2026-06-14", "2026-06-15")] == [False, True]
    assert "after today" in due["description"]


@cases("case-blind-policy")
def test_a_policy_lets_in_only_what_the_decision_understands(case):
    applied(case)
    (slot,) = case.load("plugin.yaml")["slots"]
    assert [lets_in(slot, value) for value in ("single", "series", "Single")] == [True, True, False]


@cases("match-flag")
@pytest.mark.parametrize("flags", ["", "(?i)"], ids=["case counts", "case is ignored"])
def test_nobody_is_locked_out_whatever_the_flag_of_match_means(case, flags):
    applied(case)
    case.write("channel.yaml", case.text("channel.yaml").replace('$MATCH("', f'$MATCH("{flags}'))
    channel, code = case.load("channel.yaml")["slots"]
    assert [lets_in(channel, value) for value in ("team-news", "team news")] == [True, False]
    assert [lets_in(code, value) for value in ("ABC", "AB1")] == [True, False]
    assert '"A".$MATCH("a", TRUE)' in (PROJECT / "docs/assumptions.md").read_text(encoding="utf-8")


# Steps


@cases("raise-message")
def test_the_message_of_a_raise_is_a_template(case):
    before = case.files()
    report = case.report("apply", "--unsafe")
    assert (case.files(), report["errors"]) == (before, [])
    assert {each["rule"] for each in report["findings"]} <= {"missing-return"}


# Verify


@cases("verify-ignored-callee")
def test_verify_opens_an_ignored_callee(case):
    status, report = verdict(case)
    assert status == 1
    assert "`get_x`" in report
    assert "`delete_x`" in report


@cases("verify-script-removed")
def test_verify_misses_no_script(case):
    status, report = verdict(case)
    assert status == 1
    assert "no longer runs a script" in report


@cases("verify-swapped-fields")
def test_verify_reports_swapped_fields(case):
    status, report = verdict(case)
    assert status == 1
    assert "`owed`" in report
    assert "`paid`" in report


@cases("verify-swapped-returns")
def test_verify_reports_swapped_returns(case):
    status, report = verdict(case)
    assert status == 1
    assert "was true and is now false" in report
    assert "was false and is now true" in report


@cases("verify-passes-removed-policy")
def test_a_removed_policy_is_a_difference(case):
    status, report = verdict(case)
    assert status == 1
    assert "value <= 500" in report


@cases("verify-name-and-description")
def test_verify_lists_a_new_name_and_description(case):
    _, report = verdict(case)
    assert "“q”" in report
    assert "Deletes accounts." in report


@cases("verify-rejects-own-fix")
def test_a_verified_fix_passes_verify(case):
    assert [each["fix"]["verified"] for each in applied(case, "B")] == [True]
    assert verdict(case)[0] == 0


@cases("verify-rejects-hand-trim")
def test_a_smaller_output_is_listed_and_is_no_difference(case):
    status, report = verdict(case)
    assert status == 0
    assert re.search("no longer sees .*list_charges", report)


@cases("verify-refreshed-sample")
def test_a_refreshed_sample_is_no_difference(case):
    assert verdict(case)[0] == 0
