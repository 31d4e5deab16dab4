"""What the workbench refuses, and that saving a form keeps every other byte."""

import copy

import pytest
from support.goldens import PROJECT

from refactorer.ui.bench import Bench
from refactorer.ui.server import create_app

OWN = {"Host": "127.0.0.1:9", "Origin": "http://127.0.0.1:9"}
PLUGIN = """\
# Kept.
name: 'p'
slots:
    - {name: site, type: string, description: "Which."}  # the office
    - name: size
      description: >
        The size.
      resolver:
        options:
          - {display_name: Big, value: 1}
activities:
    # first
    - action:
        action_name: get_a
        required_slots: [site]
        input_mapper:
          id: data.site  # as given
        owner: me

    - decision_policy:
        cases:
          - condition: data.site == "N"
            activities: [exit]
    - action_activity: {action_name: delete_b}  # last
"""


@pytest.fixture
def client(workspace):
    return create_app(Bench(workspace.root), "secret", 9).test_client()


def ask(client, command, **body):
    return client.post(f"/secret/api/{command}", json=body, headers=OWN)


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/api/start", OWN),
        ("/wrong/api/start", OWN),
        ("/secret/api/start", {"Host": "other.example:9", "Origin": "http://other.example:9"}),
        ("/secret/api/start", {**OWN, "Origin": "http://other.example"}),
        ("/secret/api/start", {"Host": OWN["Host"]}),
    ],
)
def test_a_request_needs_the_token_the_host_and_the_origin(client, path, headers):
    assert ask(client, "start").status_code == 200
    assert client.post(path, json={}, headers=headers).status_code == 403


def test_the_page_needs_the_token_too(client):
    assert [
        client.get(path, headers=OWN).status_code for path in ("/", "/secret/", "/secret/../server.py")
    ] == [403, 200, 404]


@pytest.mark.parametrize(
    "name", ["../outside.yaml", "link.yaml", "linked/outside.yaml", "refactor.toml", ".git/x.yaml"]
)
def test_no_file_outside_the_workspace_is_opened(client, workspace, name):
    outside = workspace.root.with_name("outside.yaml")
    outside.write_text(PLUGIN)
    (workspace.root / "link.yaml").symlink_to(outside)
    (workspace.root / "linked").symlink_to(outside.parent)
    assert ask(client, "load", file=name).status_code == 403
    assert ask(client, "start").json["plugins"] == []


def test_no_sample_outside_the_workspace_is_shown_or_written(client, workspace):
    workspace.write("p.yaml", PLUGIN)
    outside = workspace.write("../elsewhere/get_a.json", {"pin": "far away"})
    (workspace.root / "samples").symlink_to(outside.parent)
    draft = ask(client, "load", file="p.yaml").json["saved"]
    assert b"far away" not in ask(client, "check", file="p.yaml", draft=draft).data
    draft["replies"]["get_a"] = {"text": "{}", "seen": ""}
    assert ask(client, "save", file="p.yaml", draft=draft, overwrites=True).status_code == 403
    assert "far away" in outside.read_text()


def saved(client, workspace, change, text=PLUGIN):
    workspace.write("p.yaml", text.encode())
    draft = ask(client, "load", file="p.yaml").json["saved"]
    change(draft["form"])
    result = ask(client, "save", file="p.yaml", draft=draft)
    assert result.status_code == 200, result.json
    assert without_ids(result.json["form"]) == without_ids(draft["form"])
    return workspace.text("p.yaml")


def without_ids(item):
    if isinstance(item, dict):
        return {key: without_ids(each) for key, each in item.items() if key != "id" and each not in ("", [])}
    return list(map(without_ids, item)) if isinstance(item, list) else item


EXIT = {"id": None, "kind": "exit", "required_slots": []}


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (lambda form: None, "", ""),
        (lambda form: form["slots"][0].update(data_type="integer"), "type: string", "type: integer"),
        (lambda form: form["slots"][1]["options"][0].update(label="Large"), "Big", "Large"),
        (
            lambda form: form["blocks"][0].update(input_mapper="key: data.site  # new"),
            "id: data.site  # as given",
            "key: data.site  # new",
        ),
        (lambda form: form["blocks"][0].update(required_slots=[]), "        required_slots: [site]\n", ""),
        (
            lambda form: form["blocks"][2].update(confirmation="yes"),
            "delete_b}",
            "delete_b, confirmation_policy: true}",
        ),
        (
            lambda form: form["blocks"][1]["default"].append(EXIT),
            "[exit]\n",
            "[exit]\n        default:\n          activities:\n              - exit: {}\n",
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_changed_field_is_written(client, workspace, change, old, new, line_end):
    assert saved(client, workspace, change, PLUGIN.replace("\n", line_end)) == PLUGIN.replace(
        old, new
    ).replace("\n", line_end)


def test_an_activity_that_moves_takes_its_comments_and_unknown_keys_along(client, workspace):
    text = saved(client, workspace, lambda form: form["blocks"].reverse())
    assert (
        text.index("# last") < text.index("decision_policy") < text.index("# first") < text.index("owner: me")
    )


@pytest.mark.parametrize(
    "path", sorted(PROJECT.glob("benchmarks/plugins/*/*/before/*.yaml")), ids=lambda path: path.parts[-3]
)
def test_any_list_of_a_real_plugin_can_be_rearranged(client, workspace, path):
    def rearrange(form):
        form["blocks"] = [
            EXIT,
            *reversed(form["blocks"][1:]),
            {**copy.deepcopy(form["blocks"][0]), "id": None},
        ]
        form["blocks"][-1]["confirmation"] = "yes"
        form["slots"][0]["description"] = "New words."
        form["slots"].append(
            {
                "id": None,
                "name": "extra",
                "rule": "value > 1",
                "options": [{"id": None, "label": "One", "value": "1"}],
            }
        )

    text = path.read_text(encoding="utf-8")
    if "activities" in text:
        assert saved(client, workspace, lambda form: None, text) == text
        assert saved(client, workspace, rearrange, text) != text


def test_an_activity_that_is_deleted_leaves_no_comment_for_the_next(client, workspace):
    text = saved(client, workspace, lambda form: form["blocks"].pop(0))
    assert "# first" not in text and "# as given" not in text and "# last" in text


def test_what_is_pasted_is_saved_in_the_file_that_the_form_showed(workspace, client):
    steps = "steps:\n  - action: {action_name: %s, output_key: found}\n"
    workspace.write("p.yaml", "activities:\n  - action_activity: {action_name: outer}\n")
    workspace.write("lib/outer.yaml", steps % "inner")
    workspace.write("lib/inner.yaml", steps % "get_desk")
    workspace.write("another/inner.yaml", steps % "get_map")
    workspace.write("lib/samples/get_desk.json", '{"floor": 1}\n')
    draft = ask(client, "load", file="p.yaml").json["saved"]
    shown = {each["name"]: each for each in ask(client, "check", file="p.yaml", draft=draft).json["actions"]}
    draft["steps"]["inner"] = {**shown["inner"]["steps"], "text": "# Edited.\n" + steps % "get_desk"}
    draft["replies"]["get_desk"] = {**shown["get_desk"]["replies"], "text": '{"floor": 2}'}
    assert ask(client, "save", file="p.yaml", draft=draft).status_code == 200
    assert (workspace.root / "lib/samples/get_desk.json").read_text() == '{"floor": 2}\n'
    assert (workspace.root / "lib/inner.yaml").read_text().startswith("# Edited.\n")
    assert (workspace.root / "another/inner.yaml").read_text() == steps % "get_map"
