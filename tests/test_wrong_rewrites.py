"""Each rule's edits are spoilt while its claims stay as they were. The claims must then stop the fix."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import pytest
from support.texts import CHAIN

from refactorer.engine import selection
from refactorer.engine.rules import installed_rules
from refactorer.source.edits import Bare, Insert, Moved, Remove, Set, Substitute, Wrapped
from refactorer.source.rewrite import NewFile


def visited(part, change):
    """Runs `change` on every text and mapping that these edits would write."""
    match part:
        case str():
            return change(part)
        case Wrapped():
            return visited(part.text, change)
        case Mapping():
            return change({key: visited(value, change) for key, value in part.items()})
        case list() | tuple():
            return type(part)(visited(each, change) for each in part)
        case Set() | Insert():
            return replace(part, value=visited(part.value, change))
        case Substitute():
            return replace(part, text=change(part.text))
        case Moved():
            return replace(part, edits=visited(part.edits, change))
        case NewFile():
            return replace(part, content=visited(part.content, change))
    return part


def in_drafts(change):
    def spoil(fix, context):
        return replace(
            fix,
            edits=visited(fix.edits, change),
            new_files=visited(fix.new_files, change),
            edits_elsewhere={file: visited(edits, change) for file, edits in fix.edits_elsewhere.items()},
        )

    return spoil


def writes(old, new):
    return in_drafts(lambda part: part.replace(old, new) if isinstance(part, str) else part)


def in_mapping_with(key, change):
    return in_drafts(lambda part: change(part) if isinstance(part, dict) and key in part else part)


def drops(key):
    return in_mapping_with(key, lambda part: {name: each for name, each in part.items() if name != key})


def adds(beside, **entries):
    return in_mapping_with(beside, lambda part: part | entries)


def forgets(kind):
    return lambda fix, context: replace(fix, edits=[each for each in fix.edits if not isinstance(each, kind)])


def also(edit, value, *arguments):
    """Makes one more edit, to the scalar that holds `value`."""

    def spoil(fix, context):
        nodes = context.file.document.roots[0].walk()
        found = [edit(node, *arguments) for node in nodes if getattr(node, "value", None) == value]
        return replace(fix, edits=[*fix.edits, *found])

    return spoil


def describes(text):
    def spoil(fix, context):
        (slot,) = context.file.processes[0].slots.values()
        others = (each for each in fix.edits if each.node is not slot.description)
        return replace(fix, edits=[Set(slot.description, text), *others])

    return spoil


def swaps_the_calls(steps):
    first, second, ending = steps["steps"]
    return {"steps": [second, first, ending]}


@pytest.fixture
def plant(monkeypatch, tmp_path):
    def plant(name, spoil):
        rule = installed_rules()[name]

        def check(context):
            for finding in rule.check(context):
                yield replace(finding, fix=finding.fix and spoil(finding.fix, context))

        rules = installed_rules() | {name: replace(rule, check=check)}
        monkeypatch.setattr(selection, "installed_rules", lambda: rules)
        # The cache holds the plan of the rule as it was.
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "planted"))

    return plant


@dataclass
class Doubted:
    """A fault whose effect cannot be told, so that the fix is held back as `unproven`."""

    spoil: Callable

    def __call__(self, fix, context):
        return self.spoil(fix, context)


@dataclass
class Trial:
    rule: str
    files: dict
    faults: dict
    risks: tuple = ()  # of a rule that has no safe fix


def slot(description, data_type="string"):
    text = f"""
        slots:
          - name: answer
            description: {description}
            data_type: {data_type}
        activities:
          - action_activity:
              action_name: create_order
              required_slots: [answer]
              input_mapper:
                answer: data.answer
        """
    return {"p.yaml": text}


def rooms(mapper="", directive=""):
    text = f"""
        activities:
          {directive}
          - action_activity:
              action_name: list_rooms
              output_key: found
              {mapper}
          - content_activity:
              text: "At {{{{data.found.site}}}}"
        """
    return {"p.yaml": text, "samples/list_rooms.json": ROOMS}


ROOMS = {
    "site": "North",
    "door_code": "4711",
    "rooms": [
        {"name": "Attic", "price": 40, "floor": 3, "pin": "1234"},
        {"name": "Cellar", "price": 25, "floor": -1, "pin": "5678"},
    ],
}
PROGRESS = """
    steps:
      - action:
          action_name: get_user
          output_key: user
          progress_updates:
            on_pending: '"Looking you up"'
            on_complete: ON_COMPLETE_MESSAGE
      - return: {output_mapper: {name: data.user.name}}
    """
LEGACY = """
    steps:
      - action:
          action_name: post_message
          %s:
            text: %s
          output_key: posted
      - return: {output_mapper: {id: data.posted.id}}
    """
SCRIPT = """
    steps:
      - action: {action_name: list_rooms, output_key: found}
      - script:
          input_args: {rooms: data.found.rooms}
          code: '[{"name": room["name"], "price": room["price"]} for room in rooms]'
          output_key: names
      - return:
          output_mapper:
            rooms: data.names
    """
RENDERED = """
    steps:
      - action: {action_name: list_rooms, output_key: found}
      - return:
          output_mapper:
            RENDER():
              template: "{{#rooms}}{{name}}: {{price}}\\n{{/rooms}}"
              args: {rooms: data.found.rooms}
    """
CALLEE = """
    steps:
      - action: {action_name: list_rooms, output_key: all}
      - return:
          output_mapper:
            rooms:
              MAP():
                items: data.all.rooms
                converter:
                  name: item.name
    """
CALLER = """
    activities:
      # refactor: keep rooms[].name, rooms[].price
      - action_activity: {action_name: free_rooms, output_key: free}
    """
SAMPLE = {"samples/list_rooms.json": ROOMS}

TRIALS = [
    Trial(
        "placeholder-progress",
        {"c.yaml": PROGRESS},
        {
            "removes a real message": Doubted(also(Remove, '"Looking you up"')),
            "rewords a real message": Doubted(also(Set, '"Looking you up"', '"Done"')),
            "calls another action": also(Set, "get_user", "delete_user"),
        },
    ),
    Trial(
        "options-in-description",
        slot("The shirt size. Must be small, medium or large."),
        {
            "offers another value": writes("medium", "huge"),
            "loses an option": in_mapping_with("options", lambda part: {"options": part["options"][1:]}),
            "has a reader take the label": writes(".value", ".display_value"),
            "leaves a reader with the whole option": forgets(Substitute),
            "adds no resolver": forgets(Insert),
            "loses the meaning of the slot": describes("The size."),
        },
        ("changes-dialogue",),
    ),
    Trial(
        "rules-in-description",
        slot("How many seats. Must be between 2 and 40.", "integer"),
        {
            "refuses the lower limit": writes(">= 2", "> 2"),
            "tells the user other limits": adds("rule", error_message="Give 5 to 9."),
            "accepts one too many": writes("<= 40", "<= 41"),
            "joins the limits with OR": writes(" AND ", " OR "),
            "refuses a value between the limits": writes("<= 40", "<= 40 AND value != 13"),
            "removes the sentence and adds no policy": forgets(Insert),
            "changes the type": also(Set, "integer", "string"),
            "loses the meaning of the slot": describes("Seats."),
            "has no error message": drops("error_message"),
            "accepts a value far outside": writes("<= 40", "<= 40 OR value == 500"),
        },
    ),
    Trial(
        "rules-in-description",
        slot("The ticket. Must start with INC."),
        {"asks for another prefix": writes("INC", "REQ"), "takes the prefix anywhere": writes("^INC", "INC")},
    ),
    Trial(
        "rules-in-description",
        slot('"The size. Must be one of: small, medium, large."'),
        {
            "refuses a listed value": writes('"medium", ', ""),
            "accepts one more value": writes('"large"', '"large", "huge"'),
        },
    ),
    Trial(
        "rules-in-description",
        slot("The day, in YYYY-MM-DD format. Cannot be in the past."),
        {
            "refuses today": writes("- 12 * 3600", "+ 36 * 3600"),
            "refuses December": writes("1[0-2]", "1[0-1]"),
            "refuses the 31st": writes("3[01]", "30"),
            "accepts last week": writes("- 12 * 3600", "- 200 * 3600"),
        },
    ),
    Trial(
        "default-in-description",
        slot("How many copies to print. Defaults to 1.", "integer"),
        {
            "gives another default": writes("1", "2"),
            "removes the sentence and adds no fallback": forgets(Insert),
            "loses the meaning of the slot": describes("How many."),
        },
        ("changes-dialogue",),
    ),
    Trial(
        "prompting-in-description",
        slot("The reason. Always ask the user."),
        {
            "sets another policy": writes("always_ask", "infer_if_available"),
            "removes the sentence and sets no policy": forgets(Insert),
            "loses the meaning of the slot": describes("The."),
            "adds words of its own": describes("The reason. Be brief."),
        },
    ),
    Trial(
        "script-as-mapper",
        {"c.yaml": SCRIPT},
        {
            "picks another field": writes("item.price", "item.floor"),
            "loses a field": drops("price"),
            "shows one more field": adds("name", pin="item.pin"),
            "maps another list": writes("found.rooms", "found.desks"),
        },
        ("unproven",),
    ),
    Trial(
        "rendered-list",
        {"c.yaml": RENDERED} | SAMPLE,
        {
            "picks another field": writes("item.price", "item.floor"),
            "loses a field": drops("price"),
            "shows one more field": adds("name", pin="item.pin"),
            "maps a list that is not there": writes("found.rooms", "found.desks"),
            "swaps two fields": adds("price", name="item.price", price="item.name"),
            "shows only the first record": writes("ELSE data.found.rooms", "ELSE [data.found.rooms[0]]"),
        },
    ),
    Trial(
        "stringified-json",
        rooms("output_mapper: {site: response.site, rooms: $STRINGIFY_JSON(response.rooms)}"),
        {
            "shows the whole reply": writes("response.rooms", "response"),
            "shows another field": writes("response.rooms", "response.door_code"),
            "shows only the first record": writes("response.rooms", "response.rooms[0]"),
            "changes the key beside it": also(Set, "response.site", "response.door_code"),
        },
    ),
    Trial(
        "instructions-select-fields",
        rooms(
            "output_mapper: {site: response.site, rooms: response.rooms, "
            "system_instructions: Show only the name and price of each room.}"
        ),
        {
            "picks another field": writes("item.price", "item.floor"),
            "picks a field that is not there": writes("item.price", "item.cost"),
            "loses a field that is named": drops("price"),
            "swaps two fields": adds("price", name="item.price", price="item.name"),
            "shows what the mapper left out": adds("name", code="response.door_code"),
            "shows a field that is not named": adds("name", pin="item.pin"),
            "shows only the first record": writes("ELSE response.rooms", "ELSE [response.rooms[0]]"),
            "loses its guard for a missing list": Doubted(
                writes("IF response.rooms == NULL THEN [] ELSE ", "")
            ),
            "changes a later message": also(Set, "At {{data.found.site}}", "Near {{data.found.site}}"),
        },
    ),
    Trial(
        "legacy-syntax",
        {"c.yaml": LEGACY % ("input_args", "Your order has shipped")},
        {"quotes other words": writes("shipped", "failed")},
    ),
    Trial(
        "legacy-syntax",
        {"c.yaml": LEGACY % ("input_mapper", "data.text")},
        {
            "gives the key a name that passes nothing": writes("input_args", "inputs"),
            "changes an argument": also(Set, "data.text", "data.title"),
        },
    ),
    Trial(
        "chained-actions",
        {"p.yaml": CHAIN},
        {
            "swaps the calls": in_mapping_with("steps", swaps_the_calls),
            "makes a call twice": in_mapping_with(
                "steps", lambda part: {"steps": [part["steps"][0], *part["steps"]]}
            ),
            "passes another value in": writes("data.seats", "data.seats + 1"),
            "returns another field": writes("data.user.name", "data.user.email"),
            "leaves the message with the old keys": forgets(Substitute),
            "asks for no slot": drops("required_slots"),
            "hides all of the last output but what is read": adds(
                "rooms", rooms={"total": "data.rooms.total"}
            ),
            "does not wait": adds("wait_execution", wait_execution=Bare("false")),
            "adds a confirmation": adds("wait_execution", confirmation_policy=Bare("true")),
        },
    ),
    Trial(
        "chained-actions",
        {
            "p.yaml": CHAIN.replace(
                "output_key: user", "output_key: user\n      output_mapper: response.person"
            )
        },
        {
            "forgets an output mapper": writes(".person", ""),
            "shows what a mapper left out": adds("output_mapper", output_mapper={"all": "data"}),
        },
    ),
    Trial(
        "unmapped-response",
        rooms(directive="# refactor: keep rooms[].name, rooms[].price"),
        {
            "picks another field": writes("item.price", "item.floor"),
            "loses a field that is kept": drops("price"),
            "loses a field that is read later": drops("site"),
            "shows a field that is not kept": adds("name", pin="item.pin"),
            "swaps two fields": adds("price", name="item.price", price="item.name"),
            "filters the records": writes(
                "ELSE response.rooms", "ELSE response.rooms.$FILTER(r => r.price > 0)"
            ),
            "loses its guard for a missing list": Doubted(
                writes("IF response.rooms == NULL THEN [] ELSE ", "")
            ),
        },
    ),
    Trial(
        "unmapped-response",
        {"p.yaml": CALLER, "compound_actions/free_rooms.yaml": CALLEE} | SAMPLE,
        {"has the callee return another field": writes("item.price", "item.pin")},
    ),
]


def test_every_rule_that_fixes_is_tried():
    assert {each.rule for each in TRIALS} == {
        name for name, rule in installed_rules().items() if rule.can_fix
    }


@pytest.mark.parametrize(
    ("trial", "spoil"),
    [
        pytest.param(trial, spoil, id=f"{trial.rule} {fault}")
        for trial in TRIALS
        for fault, spoil in trial.faults.items()
    ],
)
def test_a_wrong_rewrite_is_not_written(trial, spoil, workspace, plant):
    for name, content in trial.files.items():
        workspace.write(name, content)
    before = workspace.files()
    flags = ["--select", trial.rule, *(f"--allow={risk}" for risk in trial.risks)]
    right = [each["fix"] for each in workspace.findings(*flags)]
    assert {(fix["included"], tuple(fix["risks"])) for fix in right} == {(True, trial.risks)}

    plant(trial.rule, spoil)
    report = workspace.report("apply", *flags)
    assert (workspace.files(), report["errors"]) == (before, [])
    (finding,) = report["findings"]
    if isinstance(spoil, Doubted) and finding["fix"]:
        assert (finding["fix"]["risks"], finding["fix"]["verified"]) == (["unproven"], False)
    else:
        assert finding["fix"] is None
        assert "checking it showed" in finding["message"]


TWO_SLOTS = """
    - {name: reason, description: The reason. Always ask the user., data_type: string}
    - {name: note, description: The note. Always ask the user., data_type: string}
    """
TWO_OUTPUTS = """
    # refactor: keep site
    - action_activity: {action_name: list_rooms, output_key: first}
    # refactor: keep door_code
    - action_activity: {action_name: list_rooms, output_key: second}
    """


def test_one_fix_cannot_make_the_edit_that_another_claims(workspace, plant):
    workspace.write("p.yaml", TWO_SLOTS)
    before = workspace.files()
    assert [each["fix"]["included"] for each in workspace.findings()] == [True, True]
    check = installed_rules()["prompting-in-description"].check

    def take_the_others_edits(fix, context):
        (other,) = (each.fix for each in check(context) if each.fix.title != fix.title)
        return replace(fix, edits=other.edits)

    # Together, the edits and the claims are just those of the two right fixes.
    plant("prompting-in-description", take_the_others_edits)
    findings = workspace.report("apply")["findings"]
    assert workspace.files() == before
    assert ["checking it showed" in each["message"] for each in findings] == [True, True]


def test_a_claim_about_one_slot_does_not_cover_the_same_change_to_another(workspace, plant):
    workspace.write("p.yaml", TWO_SLOTS)
    assert [each["fix"]["included"] for each in workspace.findings()] == [True, True]
    plant(
        "prompting-in-description",
        lambda fix, context: replace(fix, claims=()) if "`note`" in fix.title else fix,
    )
    workspace.run("apply")
    reason, note = workspace.load("p.yaml")
    assert reason["inference_policy"] == "always_ask"
    assert note == {"name": "note", "description": "The note. Always ask the user.", "data_type": "string"}


def test_a_field_that_one_keep_names_does_not_pass_for_another_keeps(workspace, plant):
    workspace.write("p.yaml", TWO_OUTPUTS)
    workspace.write("samples/list_rooms.json", ROOMS)
    flags = "--select", "unmapped-response"
    assert [each["fix"]["included"] for each in workspace.findings(*flags)] == [True, True]
    plant("unmapped-response", writes("response.site", "response.door_code"))
    workspace.run("apply", *flags)
    first, second = (each["action_activity"] for each in workspace.load("p.yaml"))
    assert "output_mapper" not in first
    assert second["output_mapper"] == {"door_code": "response.door_code"}
