"""A JSON Schema stands in for a sample."""

import pytest

PERSON = {"type": "object", "properties": {"name": {"type": "string"}, "pay": {"type": "integer"}}}
PLUGIN = "- action_activity: {action_name: get, output_mapper: {system_instructions: Show only the name.}}"


def with_schema(workspace, schema):
    workspace.write("p.yaml", PLUGIN)
    workspace.write("samples/get.schema.json", schema)
    workspace.write("samples/other one.json", {"$defs": {"a": {"$ref": "#/$defs/b"}, "b": PERSON}})
    workspace.write("outside.json", PERSON)
    return workspace.run("apply")


@pytest.mark.parametrize(
    "schema",
    [
        {"$ref": "#/$defs/a~1b", "$defs": {"a/b": PERSON}},
        {"$ref": "#p", "$defs": {"a": {"$anchor": "p", **PERSON}}},
        {"$ref": "#/x/1", "x": [{}, PERSON]},
        {"$ref": "./other%20one.json#/$defs/a"},
        {"$id": "https://example.com/get", "$ref": "other one.json#/$defs/b"},
        {
            "$id": "https://example.com/get",
            "allOf": [{"$ref": "https://example.com/get#/definitions/a"}],
            "definitions": {"a": PERSON},
        },
        {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "$ref": "#p",
            "$defs": {"a": {"$anchor": "p", **PERSON}},
        },
        {"properties": {"name": {"type": "string"}, "pay": {"$ref": "#"}}},
    ],
)
def test_a_reference_is_followed(workspace, schema):
    assert with_schema(workspace, schema).stderr == ""
    assert workspace.load("p.yaml")[0]["action_activity"]["output_mapper"] == {"name": "response.name"}


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ({"$ref": "../outside.json"}, "leads out of this folder"),
        ({"$ref": "..%2Foutside.json"}, "leads out of this folder"),
        ({"$ref": "https://example.com/a.json"}, "leads out of this folder"),
        ({"$ref": "missing.json"}, "no such file"),
        ({"$ref": "#/nothing"}, "names nothing"),
        ({"$ref": "#/x/a", "x": []}, "names nothing"),
        ({"$ref": "#p", "properties": 5}, "names nothing"),
        ({"$ref": "#/nothing", "$schema": 5}, "names nothing"),
    ],
)
def test_a_reference_that_cannot_be_followed_is_an_error(workspace, schema, said):
    result = with_schema(workspace, schema)
    assert (result.exit_code, said in result.stderr) == (2, True), result.stderr
