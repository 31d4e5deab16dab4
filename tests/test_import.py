"""`refactor import`, and text that is pasted into `apply -`."""

import base64
import json
import re

import pytest
from support.workspace import load_yaml

from refactorer.importers import sources
from refactorer.importers.scrubbing import Scrubber, what_was_replaced

TICKET = {"id": 9, "status": "open", "subject": "Broken screen"}
SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "integer", "example": 9},
        "status": {"enum": ["open", "closed"]},
        "subject": {
            "anyOf": [
                {"type": "null"},
                {"type": "string", "example": "Broken screen"},
                {"$ref": "#/definitions/Ticket"},
            ]
        },
        "parent": {"$ref": "#/definitions/Ticket"},
    },
}


def specification(version, response):
    operation = {"operationId": "getTicket", "responses": {"404": {}, "200": {"$ref": "#/responses/Found"}}}
    other = {"operationId": "getTicketComments", "responses": {"200": {}}}
    return {
        **version,
        "info": {"title": "Desk API"},
        "paths": {"/tickets/{id}": {"get": operation}, "/tickets/{id}/comments": {"get": other}},
        "responses": {"Found": response},
        "definitions": {"Ticket": SCHEMA},
    }


def recording(reply, url="https://desk.example.com/api/tickets/9?key=abc"):
    def entry(status, body):
        content = {
            "mimeType": "application/json",
            "encoding": "base64",
            "text": base64.b64encode(json.dumps(body).encode()).decode(),
        }
        return {
            "request": {"method": "GET", "url": url},
            "response": {
                "status": status,
                "headers": [{"name": "Set-Cookie", "value": "abc"}],
                "content": content,
            },
        }

    return {"log": {"entries": [entry(401, {"error": "no"}), entry(200, reply)]}}


REQUEST = {
    "name": "Get ticket",
    "request": {"method": "GET", "url": {"raw": "{{base}}/tickets/:id"}},
    "response": [{"code": 200, "body": json.dumps(TICKET)}],
}
SOURCES = {
    "version 3, an example": specification(
        {"openapi": "3.1.0"}, {"content": {"application/json": {"examples": {"a": {"value": TICKET}}}}}
    ),
    "version 3, a schema": specification(
        {"openapi": "3.0.0"}, {"content": {"application/json": {"schema": {"$ref": "#/definitions/Ticket"}}}}
    ),
    "version 2": specification({"swagger": "2.0"}, {"examples": {"application/json": TICKET}}),
    "Postman": {"info": {"name": "Desk"}, "item": [{"name": "Tickets", "item": [REQUEST]}]},
    "HAR": recording(TICKET),
}


@pytest.fixture
def desk(workspace):
    workspace.write("p.yaml", "- action_activity: {action_name: Desk_Get_Ticket}")
    return workspace


def imported(desk, source, *flags):
    desk.write("source.json", source)
    return desk.run("import", "source.json", *flags)


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
@pytest.mark.parametrize("flags", [[], ["--action", "Desk_Get_Ticket=GET /tickets/9"]])
def test_each_format_gives_the_reply(desk, source, flags):
    assert imported(desk, source, "--keep-values", *flags).exit_code == 0
    assert {key: value for key, value in desk.load("samples/Desk_Get_Ticket.json").items() if value} == TICKET
    assert desk.run("undo").exit_code == 0 and "samples/Desk_Get_Ticket.json" not in desk.files()


def test_another_vendors_operation_is_only_a_candidate(desk):
    desk.write("p.yaml", "- action_activity: {action_name: Other_Get_Ticket}")
    assert "--action 'Other_Get_Ticket=GET /tickets/{id}'" in imported(desk, SOURCES["version 2"]).stdout
    assert not (desk.root / "samples").exists()


def test_a_sample_is_replaced_only_if_asked(desk):
    desk.write("samples/Desk_Get_Ticket.json", "{}")
    assert imported(desk, SOURCES["HAR"]).exit_code == 0
    assert imported(desk, SOURCES["HAR"], "--action", "Desk_Get_Ticket=GET /tickets/9").exit_code == 2
    assert desk.text("samples/Desk_Get_Ticket.json") == "{}"
    imported(desk, SOURCES["HAR"], "--overwrite")
    assert list(desk.load("samples/Desk_Get_Ticket.json")) == list(TICKET)


def test_values_are_replaced_by_others_of_their_kind(desk):
    private = {
        "owner": {
            "name": "Qwerty Zxcvb",
            "email": "qwerty@corp.test",
            "id": "u-48151623",
            "born": "1984-02-29",
        },
        "creator_id": "u-48151623",
        "salary": 9137251,
        "marital_status": "qwertyish",
        "odd_key": "Qwerty lives at the mill",
        "access_token": "qwertysecret",
        "headers": {"X-Key": "qwertykey"},
        "file": "https://corp.test/api/qwerty/cv.pdf?sig=qwertysig",
        "raw": '{"who": "Qwerty"}',
    }
    result = imported(
        desk, recording({**private, "status": "open", "total": 12, "done": False, "note": None})
    )
    text, reply = desk.text("samples/Desk_Get_Ticket.json"), desk.load("samples/Desk_Get_Ticket.json")
    assert not re.search("(?i)qwerty|corp|48151623|9137251|1984-02-29|abc\\b", text + result.output)
    assert list(reply.items())[len(private) :] == [
        ("status", "open"),
        ("total", 12),
        ("done", False),
        ("note", None),
    ]
    assert reply["creator_id"] == reply["owner"]["id"] and len(str(reply["salary"])) == 7
    assert (
        re.fullmatch(r"https://www.example.com/api/\w+/\w+\.pdf", reply["file"])
        and reply["access_token"] == ""
    )
    assert "Emptied 2 secrets" in result.stdout and "Replaced 1 email address: owner.email" in result.stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{", "not valid JSON"),
        ({"some": "thing"}, "not an OpenAPI specification"),
        ({"log": {"entries": [3]}}, "not in the shape"),
        (
            specification({"swagger": "2.0"}, {"schema": {"$ref": "https://example.com/a.json"}}),
            "`$ref` leads",
        ),
    ],
)
def test_bad_input_gets_an_error(desk, source, message):
    result = imported(desk, source)
    assert result.exit_code == 2 and message in result.stderr


def test_a_file_over_the_limit_is_refused(desk, monkeypatch):
    monkeypatch.setattr(sources, "MAX_IMPORT_BYTES", 10)
    assert "over the limit" in imported(desk, SOURCES["HAR"]).stderr


def test_a_bare_mapper_comes_back_bare(workspace):
    workspace.write("reply.json", {**TICKET, "log": "word " * 50})
    pasted = "# stays\nsystem_instructions: Show only the subject.\n"
    result = workspace.run("apply", "-", "--sample", "reply.json", "--root", "response", stdin=pasted)
    assert result.stdout == "# stays\nsubject: response.subject\n"
    assert "stdin:2:1" in result.stderr
    assert workspace.run("apply", "-", stdin="response.record\n").stdout == "response.record\n"


@pytest.mark.parametrize("text", ["How many seats. At most 9.", "Seats: how many are needed. At most 9."])
def test_a_bare_description_gets_its_policy(workspace, text):
    slot = load_yaml(workspace.run("apply", "-", "--type", "integer", stdin=text).stdout)
    assert slot["validation_policy"]["rule"] == "value <= 9" and "9" not in slot["description"]


def test_a_description_is_of_a_string_unless_a_type_is_given(workspace):
    result = workspace.run("apply", "-", stdin="The reason. At most 90 characters.\n")
    assert load_yaml(result.stdout)["validation_policy"]["rule"] == "value.$LENGTH() <= 90"


def test_a_broken_plugin_is_not_taken_for_a_description(workspace):
    assert workspace.run("apply", "-", stdin="steps:\n  - action: [oops\n").exit_code == 2


def test_a_compound_action_from_the_api_stays_json(workspace):
    step = {"action": {"action_name": "get_a", "output_key": "a", "input_mapper": {"id": "data.id"}}}
    pasted = json.dumps({"signature": {"name": "find"}, "workflow_steps": {"steps": [step]}}, indent=2)
    assert workspace.run("apply", "-", stdin=pasted).stdout == pasted.replace("input_mapper", "input_args")


@pytest.mark.parametrize("command", ["apply", "check"])
def test_a_process_from_the_api_is_never_called_clean(workspace, command):
    result = workspace.run(command, "-", stdin=json.dumps({"slots": [], "conversation_flow": {"blocks": []}}))
    assert result.exit_code == 2 and "Configuration API" in result.stderr


@pytest.mark.parametrize(
    ("value", "stays"),
    [
        ("in_progress", True),
        ("ACTIVE", True),
        ("2 - On Hold", True),
        ("Kim is out sick", False),
        ("Okafor", False),
        ("out sick", False),
    ],
)
def test_a_status_stays_only_if_it_is_one_of_a_list(value, stays):
    scrubber = Scrubber()
    assert (scrubber.scrubbed({"status": value}) == {"status": value}) == stays
    assert next(what_was_replaced(scrubber, {})).startswith("Kept") == stays


def test_a_year_of_birth_is_replaced():
    assert Scrubber().scrubbed({"birthDate": "1990-06-01"})["birthDate"] < "1990"
