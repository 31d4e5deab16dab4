"""The protocol's handlers. Each hands over to the engine, so the editor and the command line agree."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from refactorer import __version__
from refactorer.errors import InputError
from refactorer.lsp import actions, completion, hover, navigation
from refactorer.lsp.diagnostics import diagnostics
from refactorer.lsp.editor import Editor, path_of
from refactorer.lsp.project import Project

_PAUSE_SECONDS = 0.02  # long enough for a burst of edits to arrive
_WATCHED = "**/{*.yaml,*.yml,*.json,refactor.toml,pyproject.toml,.gitignore}"
_T = TypeVar("_T")


class _Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts are synced, since pygls's own patching breaks lines at form feeds and U+2028.
        super().__init__("refactor", __version__, types.TextDocumentSyncKind.Full)
        self.project = Project()
        self._stale: dict[str, None] = {}
        self._publishing: asyncio.Future[None] | None = None

    def answer(self, uri: str, question: Callable[[Editor], _T]) -> _T | None:
        """Bad settings are reported as a diagnostic, so a request just gets no answer."""
        try:
            return question(Editor(self, self.project, uri))
        except InputError:
            return None
        finally:
            self.project.note_reads()

    def take_in(self, uri: str) -> None:
        self.project.buffers[path_of(uri)] = self.workspace.get_text_document(uri).source
        self.refresh(first=uri)

    def refresh(self, first: str | None = None) -> None:
        """Every open buffer is looked at again, since one may be a compound action that another calls."""
        opened = (each.uri for each in self.workspace.text_documents.values())
        self._stale = dict.fromkeys(filter(None, (first, *opened)))
        if self._publishing is None or self._publishing.done():
            self._publishing = asyncio.ensure_future(self._publish())

    async def _publish(self) -> None:
        while self._stale:
            # Only the newest text is analysed, and nothing can change it while that runs.
            await asyncio.sleep(_PAUSE_SECONDS)
            uri = next(iter(self._stale), None)
            if uri is not None:
                del self._stale[uri]
                found = self.answer(uri, diagnostics) or []
                version = self.workspace.get_text_document(uri).version
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))


def create_server() -> LanguageServer:
    server = _Server()
    _follow_documents(server)
    _answer_requests(server)
    return server


def _follow_documents(server: _Server) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        roots = [folder.uri for folder in server.workspace.folders.values()] or [server.workspace.root_uri]
        server.project.folders = [path_of(uri) for uri in roots if uri]
        workspace = server.client_capabilities.workspace
        if (
            workspace
            and workspace.did_change_watched_files
            and workspace.did_change_watched_files.dynamic_registration
        ):
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.take_in(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.take_in(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.refresh(first=params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.project.buffers.pop(path_of(params.text_document.uri), None)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
        server.refresh()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(_: types.DidChangeWatchedFilesParams) -> None:
        server.project.forget()
        server.refresh()


def _answer_requests(server: _Server) -> None:
    kinds = [types.CodeActionKind.QuickFix, types.CodeActionKind.SourceFixAll, actions.APPLY]

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(kinds))
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
        return server.answer(params.text_document.uri, lambda editor: actions.code_actions(editor, params))

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        return server.answer(params.text_document.uri, lambda editor: hover.inlay_hints(editor, params.range))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hovered(params: types.HoverParams) -> types.Hover | None:
        return server.answer(params.text_document.uri, lambda editor: hover.hover(editor, params.position))

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definitions(params: types.DefinitionParams) -> list[types.Location] | None:
        return server.answer(
            params.text_document.uri, lambda editor: navigation.definitions(editor, params.position)
        )

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[types.Location] | None:
        wanted = params.context.include_declaration
        return server.answer(
            params.text_document.uri, lambda editor: navigation.references(editor, params.position, wanted)
        )

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def renameable(params: types.PrepareRenameParams) -> types.Range | None:
        return server.answer(
            params.text_document.uri, lambda editor: navigation.renameable(editor, params.position)
        )

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        return server.answer(
            params.text_document.uri,
            lambda editor: navigation.rename(editor, params.position, params.new_name),
        )

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["."]))
    def completions(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        return server.answer(
            params.text_document.uri, lambda editor: completion.completions(editor, params.position)
        )
