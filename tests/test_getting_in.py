import json

import jsonschema
import pytest
from support.goldens import PROJECT
from support.workspace import load_yaml

SCHEMA = json.loads((PROJECT / "refactorer/cli/templates/process.schema.json").read_text(encoding="utf-8"))


def test_the_starter_is_a_valid_plugin_with_the_given_actions(workspace):
    workspace.run("init", "--actions", "get_user,mw.list_rooms,get_user")
    plugin = workspace.load("plugin.yaml")
    jsonschema.validate(plugin, json.loads(workspace.text("process.schema.json")))
    assert [each["action_activity"]["action_name"] for each in plugin["activities"]] == [
        "get_user",
        "mw.list_rooms",
        "get_user",
    ]
    assert "error" not in {each["severity"] for each in workspace.findings()}


def test_init_overwrites_nothing(workspace):
    workspace.write("plugin.yaml", "mine")
    assert workspace.run("init").exit_code == 2
    assert workspace.files() == {"plugin.yaml": b"mine"}


def test_the_schema_takes_every_golden_process_that_is_meant_to_be_right():
    paths = [
        *PROJECT.glob("examples/*/*.yaml"),
        *PROJECT.glob("golden/*-description/*/after/*.yaml"),
        *PROJECT.glob("golden/chained-actions/*/after/*.yaml"),
    ]
    processes = [data for path in paths if isinstance(data := load_yaml(path.read_bytes()), dict)]
    assert len(processes) > 25
    for process in processes:
        jsonschema.validate(process, SCHEMA)


def test_the_schema_refuses_an_activity_with_no_action():
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"activities": [{"action_activity": {"output_key": "a"}}]}, SCHEMA)
