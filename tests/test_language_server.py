import sys
import textwrap

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from support.editor import Editor, capabilities
from support.goldens import CASES, open_case
from support.texts import AMBIGUOUS, CHAIN, ORDER, SLOT
from support.workspace import Workspace

from refactorer.tokens.counting import count_text

SERVER = pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-m", "refactorer", "lsp"])
APPLY = ["source.applyPlan"]
USER = {"name": "Agent One", "site": "north", "cost-centre": 7}


@pytest_lsp.fixture(config=SERVER)
async def client(lsp_client: pytest_lsp.LanguageClient):
    yield
    await lsp_client.shutdown_session()


async def start(client, workspace, encoding="utf-16", creates_files=True):
    await client.initialize_session(
        types.InitializeParams(capabilities(encoding, creates_files), root_uri=workspace.root.as_uri())
    )
    return Editor(client, workspace, encoding)


@pytest.fixture
async def editor(client, workspace):
    return await start(client, workspace)


def titled(actions, words):
    (action,) = (each for each in actions if words in each.title)
    return action


def applied(workspace, *arguments):
    workspace.run("apply", *arguments)
    return {name: data.decode() for name, data in workspace.files().items()}


async def test_diagnostics_follow_the_buffer_and_agree_with_check(editor, workspace):
    workspace.write("p.yaml", CHAIN)
    found = [
        (each.code, each.range.start.line + 1, each.message) for each in await editor.type("p.yaml", CHAIN)
    ]
    assert found == [(each["rule"], each["line"], each["message"]) for each in workspace.findings()]
    (problem,) = await editor.type("p.yaml", CHAIN.replace("[seats]", "[seats"))
    assert problem.severity == types.DiagnosticSeverity.Error
    assert await editor.type("p.yaml", "- {name: a, description: The name.}") == []


async def test_every_half_typed_state_gets_an_answer(editor):
    for end in range(60, len(CHAIN), 23):
        messages = [each.message for each in await editor.type("p.yaml", CHAIN[:end])]
        assert not any("bug" in message for message in messages)
        await editor.actions("p.yaml")


async def test_stale_text_is_not_analysed(editor):
    await editor.type("p.yaml", SLOT)
    for number in range(40):
        editor.send("p.yaml", CHAIN.replace("40", str(41 + number)))
    versions = []
    while editor.version not in versions:
        versions.append((await editor.published("p.yaml")).version)
    assert len(versions) < 20


async def test_samples_settings_and_neighbours_are_picked_up(editor, workspace):
    assert "samples/get_order.json" in (await editor.type("p.yaml", AMBIGUOUS))[0].message
    workspace.write("samples/get_order.json", ORDER)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))
    assert "`billing.city` (string)" in (await editor.published("p.yaml")).diagnostics[0].message
    workspace.write("refactor.toml", 'select = ["unknown-reference"]')
    assert await editor.type("p.yaml", CHAIN) == []
    workspace.write("get_user.yaml", "- return: {output_mapper: {name: data.name}}")
    assert "has no `site`" in (await editor.type("p.yaml", CHAIN))[0].message
    workspace.write("refactor.toml", "selct = []")
    assert "did you mean `select`" in (await editor.type("p.yaml", CHAIN))[0].message


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
async def test_positions_with_emoji_crlf_a_bom_and_a_line_separator(encoding, client, workspace):
    editor = await start(client, workspace, encoding)
    text = CHAIN.replace("How many seats.", '"🎉 How\u2028many seats.').replace("40.", '40."')
    text = "\ufeff" + text.replace("{{data.user.name}}", "🎉 é {{data.usr.name}}").replace("\n", "\r\n")
    workspace.write("p.yaml", text.encode())
    (typo,) = (each for each in await editor.type("p.yaml", text) if each.code == "unknown-reference")
    assert editor.text_in("p.yaml", typo.range) == "data.usr.name"
    (action,) = await editor.actions("p.yaml", only=APPLY)
    assert editor.after(action.edit) == applied(workspace)


async def test_fix_all_changes_no_other_file(editor, workspace):
    workspace.write("p.yaml", CHAIN)
    await editor.type("p.yaml", CHAIN)
    (action,) = await editor.actions("p.yaml", only=[types.CodeActionKind.SourceFixAll])
    assert editor.after(action.edit) == applied(workspace, "--ignore", "chained-actions")


async def test_a_fold_is_one_versioned_edit_that_creates_its_file(editor, workspace):
    workspace.write("p.yaml", CHAIN)
    fold = next(each for each in await editor.type("p.yaml", CHAIN) if each.code == "chained-actions")
    action = titled(await editor.actions("p.yaml", fold.range), "Fold 2 actions")
    assert ", saves about " in action.title
    assert action.is_preferred
    assert action.edit.document_changes[-1].text_document.version == editor.version
    assert editor.after(action.edit) == applied(workspace, "--select", "chained-actions")


async def test_a_client_that_cannot_create_files_is_told_why(client, workspace):
    editor = await start(client, workspace, creates_files=False)
    await editor.type("p.yaml", CHAIN)
    action = titled(await editor.actions("p.yaml"), "Fold 2 actions")
    assert action.edit is None
    assert "cannot create" in action.disabled.reason


async def test_an_unsafe_fix_is_labelled_and_not_preferred(editor):
    await editor.type("p.yaml", "- {name: copies, description: How many. Defaults to 1., data_type: integer}")
    assert not titled(await editor.actions("p.yaml"), "Unsafe (changes-dialogue): ").is_preferred
    assert await editor.actions("p.yaml", only=APPLY) == []


async def test_an_ambiguous_field_has_a_fix_for_each_candidate(editor, workspace):
    workspace.write("samples/get_order.json", ORDER)
    await editor.type("p.yaml", AMBIGUOUS)
    actions = await editor.actions("p.yaml")
    for path in ("billing.city", "shipping.city"):
        assert f"response.{path}" in editor.after(titled(actions, path).edit)["p.yaml"]
    assert not any(each.is_preferred for each in actions)


async def test_ignore_here(editor):
    for rule in [each.code for each in await editor.type("p.yaml", CHAIN)]:
        text = editor.after(titled(await editor.actions("p.yaml"), f"Ignore {rule} here").edit)["p.yaml"]
        assert {rule, "unused-ignore"}.isdisjoint(each.code for each in await editor.type("p.yaml", text))
        await editor.type("p.yaml", CHAIN)


async def test_the_source_action_equals_apply_on_every_golden_case(editor, workspace):
    fixed = 0
    for number, case in enumerate(CASES):
        for name in sorted(
            path.relative_to(case / "before").as_posix() for path in case.glob("before/**/*.yaml")
        ):
            editor.close_all()
            editor.workspace = own = Workspace(workspace.root / f"{number}-{name.replace('/', '-')}")
            open_case(case, own)
            (own.root / ".git").mkdir()
            editor.send(name, own.text(name))
            edits = [each.edit for each in await editor.actions(name, only=APPLY)]
            assert editor.after(*edits or [types.WorkspaceEdit(document_changes=[])]) == applied(own, name), (
                case
            )
            fixed += len(edits)
    assert fixed > len(CASES) / 3


async def test_inlay_hints(editor, workspace):
    workspace.write("samples/get_user.json", {"a": 1})
    await editor.type("p.yaml", CHAIN)
    whole = types.Range(types.Position(0, 0), types.Position(99, 0))
    hints = await editor.client.text_document_inlay_hint_async(
        types.InlayHintParams(editor.identifier("p.yaml"), whole)
    )
    description, reply = count_text("How many seats. Must be between 2 and 40."), count_text('{"a":1}')
    assert [(each.position.line, each.label) for each in hints] == [
        (2, f"{description} tokens"),
        (6, f"{reply} tokens"),
        (10, "500 to 1,250 tokens, assumed"),
    ]


async def test_hover(editor, workspace):
    workspace.write("samples/get_user.json", USER)
    await editor.type(
        "p.yaml", CHAIN.replace("data.seats", "data.seats.$TEXT()") + "# refactor: ignore[slot-type]\n"
    )
    for marked, words in [
        ("data.user.si|te", ["`get_user`, on line 6", "In the sample: string."]),
        ("data.se|ats", ["slot of type `integer`"]),
        ("$TE|XT", ["$TEXT("]),
        ("slot-t|ype", ["collected as `string`"]),
        ("Must b|e", ["`rules-in-description`"]),
    ]:
        hover = await editor.client.text_document_hover_async(
            types.HoverParams(**editor.at("p.yaml", marked))
        )
        assert all(each in hover.contents.value for each in words), hover


async def test_no_message_holds_a_value_or_a_records_id(editor, workspace):
    workspace.write("samples/get_user.json", {"site": "zqx", "UZQX042": {"site": "zqx"}})
    said = await editor.type("p.yaml", CHAIN + textwrap.indent(AMBIGUOUS.replace("order", "user"), "  "))
    for marked in ("data.us|er.site", "data.user.si|te"):
        said.append(
            await editor.client.text_document_hover_async(types.HoverParams(**editor.at("p.yaml", marked)))
        )
    said += await editor.client.text_document_completion_async(
        types.CompletionParams(**editor.at("p.yaml", "data.user.|site"))
    )
    said += await editor.actions("p.yaml")
    renamed = await editor.client.text_document_rename_async(
        types.RenameParams(**editor.at("p.yaml", "get_u|ser"), new_name="find_user")
    )
    assert "samples/find_user.json" in editor.after(renamed)
    assert "with `site` (string)." in repr(said)
    assert "zqx" not in repr([said, renamed]).lower()


async def test_definition_and_references(editor, workspace):
    callee = workspace.write("compound_actions/get_user.yaml", "- action: {action_name: a, output_key: b}")
    await editor.type("p.yaml", CHAIN)

    async def definition(marked):
        (found,) = await editor.client.text_document_definition_async(
            types.DefinitionParams(**editor.at("p.yaml", marked))
        )
        return found

    assert (await definition("data.se|ats")).range.start.line == 1
    assert (await definition("{{data.us|er")).range.start.line == 8
    assert (await definition("get_us|er")).uri == callee.as_uri()
    params = types.ReferenceParams(context=types.ReferenceContext(True), **editor.at("p.yaml", "key: us|er"))
    found = await editor.client.text_document_references_async(params)
    assert [(each.range.start.line, editor.text_in("p.yaml", each.range)) for each in found] == [
        (8, "user"),
        (12, "user"),
        (16, "user"),
    ]


async def test_rename(editor, workspace):
    workspace.write("p.yaml", CHAIN)
    workspace.write("compound_actions/get_user.yaml", "- action: {action_name: a, output_key: b}")
    await editor.type("p.yaml", CHAIN)

    async def renamed(marked, name):
        params = types.RenameParams(new_name=name, **editor.at("p.yaml", marked))
        return editor.after(await editor.client.text_document_rename_async(params))

    span = await editor.client.text_document_prepare_rename_async(
        types.PrepareRenameParams(**editor.at("p.yaml", "data.se|ats"))
    )
    assert editor.text_in("p.yaml", span) == "seats"
    assert (await renamed("data.se|ats", "size"))["p.yaml"].count("size") == 3
    assert (await renamed("data.us|er", "person"))["p.yaml"].count("person") == 3
    assert sorted(await renamed("get_us|er", "find_user")) == ["compound_actions/find_user.yaml", "p.yaml"]
    with pytest.raises(JsonRpcException, match="in use"):
        await renamed("data.us|er", "rooms")


async def test_completion(editor, workspace):
    workspace.write("samples/get_user.json", USER)
    for old, typed, expected in [
        ("data.user.site", "data.", {"user": "user", "seats": "seats"}),
        ("data.user.site", "data.user.", {"name": "name", "site": "site", "cost-centre": '["cost-centre"]'}),
        ('{{data.user.name}}"', "{{data.r", {"user": "user", "rooms": "rooms", "seats": "seats"}),
    ]:
        editor.send("p.yaml", CHAIN.replace(old, typed))
        items = await editor.client.text_document_completion_async(
            types.CompletionParams(**editor.at("p.yaml", f"{typed}|\n"))
        )
        assert {each.label: each.text_edit.new_text for each in items} == expected
