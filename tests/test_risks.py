"""An unsafe fix names its risks, and is made only if all of them are allowed."""

import re
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from support.editor import Editor, capabilities

from refactorer import api
from refactorer.engine import candidates

SLOTS = """\
- name: seats
  description: How many seats. Must be between 2 and 40.
  data_type: integer
- name: copies
  description: How many copies to print. Defaults to 1.
  data_type: integer
- name: ticket
  description: The ticket id. Must start with INC. Requests start with REQ instead.
  data_type: string
- name: floor
  description: The floor. Defaults to 2. Contractors go elsewhere instead.
  data_type: integer
"""
RISKS = {
    "seats": [],
    "copies": ["changes-dialogue"],
    "ticket": ["unread-text"],
    "floor": ["unread-text", "changes-dialogue"],
}
BOOKING = """
    activities:
      - action_activity: {action_name: create_booking, confirmation_policy: true, output_key: booking}
      - action_activity: {action_name: get_desk, input_mapper: {id: data.booking.desk}, output_key: desk}
      - action_activity: {action_name: get_site, input_mapper: {id: data.desk.site}, output_key: site}
    """
SERVER = pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-m", "refactorer", "lsp"])


@pytest.fixture
def slots(workspace):
    workspace.write("p.yaml", SLOTS)
    return workspace


@pytest.fixture
def booking(workspace):
    audit = "Changed by the night job, and checked by the day job. " * 8
    workspace.write("booking.yaml", BOOKING)
    workspace.write("samples/get_site.json", {"id": "s1", "name": "North", "audit": audit})
    workspace.write("samples/get_desk.json", {"id": "d1", "site": "s1", "audit": audit})
    workspace.write("samples/create_booking.json", {"id": "b1", "desk": "d1", "audit": audit})
    return workspace


@pytest_lsp.fixture(config=SERVER)
async def client(lsp_client: pytest_lsp.LanguageClient):
    yield
    await lsp_client.shutdown_session()


def fixed(workspace):
    return [
        each["name"] for each in workspace.load("p.yaml") if {"fallback", "validation_policy"} & set(each)
    ]


def saved(workspace, *flags):
    fixes = (each["fix"] for each in workspace.findings(*flags))
    return sum(fix["tokens"]["saved"] for fix in fixes if fix and fix["included"])


def held_back(workspace, *flags):
    """The last lines of a plan, as the number of changes and of tokens for each `--allow`."""
    _, _, ending = workspace.run("plan", *flags).stdout.partition("More changes")
    figures = {}
    for line in ending.split("\n  - ")[1:]:
        pattern = (
            r"`--allow (\S+)`: (\d+) changes?, which would save (?:about (\d+) tokens? more|no more tokens)\."
        )
        risks, changes, tokens = re.fullmatch(pattern, " ".join(line.split())).groups()
        figures[risks] = int(changes), int(tokens or 0)
    return figures


def test_json_names_the_risks_of_each_fix(slots):
    fixes = [each["fix"] for each in slots.findings()]
    assert [fix["risks"] for fix in fixes] == list(RISKS.values())
    assert [fix["safety"] for fix in fixes] == ["safe", "unsafe", "unsafe", "unsafe"]
    assert [fix["included"] for fix in fixes] == [True, False, False, False]
    assert fixes[0]["unsafe_because"] is None
    assert "Requests start with REQ instead" in fixes[2]["unsafe_because"]


def test_an_allowed_fix_is_still_called_unsafe(slots):
    fixes = [each["fix"] for each in slots.findings("--unsafe")]
    assert [(fix["risks"], fix["included"]) for fix in fixes] == [(risks, True) for risks in RISKS.values()]
    assert "Unsafe (changes-dialogue): " in slots.run("apply", "--unsafe").stdout


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ([], ["seats"]),
        (["--allow", "unproven,hides-fields"], ["seats"]),
        (["--allow", "changes-dialogue"], ["seats", "copies"]),
        (["--allow", "unread-text"], ["seats", "ticket"]),
        (["--allow", "changes-dialogue,unread-text"], list(RISKS)),
        (["--allow", "changes-dialogue", "--allow", "unread-text"], list(RISKS)),
        (["--unsafe"], list(RISKS)),
        (["--unsafe", "--allow", "unproven"], list(RISKS)),
    ],
)
def test_a_fix_is_made_only_if_all_of_its_risks_are_allowed(flags, names, slots):
    assert slots.run("apply", *flags).exit_code == 0
    assert fixed(slots) == names


@pytest.mark.parametrize(
    ("flags", "names"), [([], ["seats", "ticket"]), (["--allow", "changes-dialogue"], list(RISKS))]
)
def test_the_setting_allows_a_risk_and_the_flag_adds_to_it(flags, names, slots):
    slots.write("refactor.toml", 'allow = ["unread-text"]')
    slots.run("apply", *flags)
    assert fixed(slots) == names


def test_a_cached_plan_does_not_outlive_what_was_allowed(slots):
    safe, bold = saved(slots), saved(slots, "--unsafe")
    assert safe < bold
    slots.write("refactor.toml", 'allow = ["unread-text", "changes-dialogue"]')
    assert saved(slots) == bold
    slots.write("refactor.toml", "allow = []")
    assert saved(slots) == safe


@pytest.mark.parametrize("command", ["plan", "apply", "check"])
def test_an_unknown_risk_stops_the_run_and_gets_a_suggestion(command, slots):
    result = slots.run(command, "--allow", "unproven,unread-txt")
    assert (result.exit_code, slots.text("p.yaml")) == (2, SLOTS)
    assert "`unread-txt`" in result.stderr
    assert "`unread-text`" in result.stderr


def test_an_unknown_risk_in_the_settings_is_an_error_at_its_line(slots):
    slots.write("refactor.toml", '# risks\nallow = ["unread-txt"]')
    result = slots.run("apply")
    assert (result.exit_code, slots.text("p.yaml")) == (2, SLOTS)
    assert result.stderr.startswith("refactor.toml:2:")
    assert "`unread-text`" in result.stderr


def test_the_api_names_risks_and_takes_them(slots):
    fixes = [each.fix for each in api.plan(slots.root, allow=["unread-text"]).findings]
    assert [list(fix.risks) for fix in fixes] == list(RISKS.values())
    assert [fix.included for fix in fixes] == [True, False, True, False]
    assert [bool(fix.unsafe_because) for fix in fixes] == [False, True, True, True]
    api.apply(slots.root, allow=["changes-dialogue"])
    assert fixed(slots) == ["seats", "copies"]
    api.apply(slots.root, unsafe=True)
    assert fixed(slots) == list(RISKS)


def test_the_api_follows_the_setting(slots):
    slots.write("refactor.toml", 'allow = ["unread-text"]')
    api.apply(slots.root)
    assert fixed(slots) == ["seats", "ticket"]


def test_the_api_raises_for_an_unknown_risk(slots):
    with pytest.raises(ValueError, match="no risk is named `risky`"):
        api.apply(slots.root, allow=["risky"])
    assert slots.text("p.yaml") == SLOTS


async def test_a_quick_fix_names_its_risks_and_fix_all_takes_none(client, slots):
    slots.write("refactor.toml", 'allow = ["unread-text"]')
    await client.initialize_session(types.InitializeParams(capabilities(), root_uri=slots.root.as_uri()))
    editor = Editor(client, slots)
    await editor.type("p.yaml", SLOTS)
    actions = await editor.actions("p.yaml", only=[types.CodeActionKind.QuickFix])
    for name, risks in RISKS.items():
        (action,) = (each for each in actions if f"`{name}`" in each.title)
        assert re.findall(r"^Unsafe \((.*?)\): ", action.title) == [", ".join(risks)] * bool(risks)
        assert action.is_preferred == (not risks)
    for kind, expected in (
        (types.CodeActionKind.SourceFixAll, ["seats"]),
        ("source.applyPlan", ["seats", "ticket"]),
    ):
        (action,) = await editor.actions("p.yaml", only=[kind])
        slots.write("p.yaml", editor.after(action.edit)["p.yaml"])
        assert fixed(slots) == expected
        slots.write("p.yaml", SLOTS)


def test_a_plan_ends_with_what_each_set_of_risks_would_save(slots):
    figures, safe = held_back(slots), saved(slots)
    assert set(figures) == {"changes-dialogue", "unread-text", "unread-text,changes-dialogue"}
    for risk in ("changes-dialogue", "unread-text"):
        assert figures[risk] == (1, saved(slots, "--allow", risk) - safe)
    assert sum(tokens for _, tokens in figures.values()) == saved(slots, "--unsafe") - safe


def test_the_ending_asks_only_for_risks_that_are_not_yet_allowed(slots):
    flags = "--allow", "unread-text"
    rest = saved(slots, "--unsafe") - saved(slots, *flags)
    assert held_back(slots, *flags) == {"changes-dialogue": (2, rest)}
    assert "More changes" not in slots.run("plan", "--unsafe").stdout


def test_a_bolder_fold_is_credited_only_with_what_it_adds_to_the_safe_one(booking):
    safe = saved(booking)
    assert safe > 0
    ((risks, (_, tokens)),) = held_back(booking).items()
    assert "confirms-earlier" in risks
    assert 0 < tokens == saved(booking, "--allow", risks) - safe


def test_fixes_that_are_only_offered_are_checked_together(workspace, monkeypatch):
    slots = [
        f"- {{name: s{each}, description: The size. Defaults to 4., data_type: integer}}"
        for each in range(12)
    ]
    workspace.write("p.yaml", "\n".join(slots))
    checks, attempt = [], candidates._attempt
    monkeypatch.setattr(candidates, "_attempt", lambda *given: checks.append(1) or attempt(*given))
    findings = workspace.findings("--select", "default-in-description")
    assert [each["fix"]["verified"] for each in findings] == [True] * 12 and len(checks) == 1
