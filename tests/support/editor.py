"""An editor's side of the protocol: buffers, and edits applied as a client applies them."""

import re
from dataclasses import dataclass, field

from lsprotocol import types
from pygls.uris import to_fs_path

CODECS = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}


def capabilities(encoding="utf-16", creates_files=True):
    kinds = list(types.ResourceOperationKind) if creates_files else []
    edits = types.WorkspaceEditClientCapabilities(document_changes=True, resource_operations=kinds)
    return types.ClientCapabilities(
        workspace=types.WorkspaceClientCapabilities(workspace_edit=edits),
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
    )


@dataclass
class Editor:
    client: object
    workspace: object
    encoding: str = "utf-16"
    buffers: dict = field(default_factory=dict)
    version: int = 0

    def identifier(self, name):
        return types.TextDocumentIdentifier((self.workspace.root / name).as_uri())

    def send(self, name, text):
        uri, self.version = self.identifier(name).uri, self.version + 1
        if name in self.buffers:
            document = types.VersionedTextDocumentIdentifier(self.version, uri)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    document, [types.TextDocumentContentChangeWholeDocument(text)]
                )
            )
        else:
            self.client.text_document_did_open(
                types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "yaml", self.version, text))
            )
        self.buffers[name] = text

    async def published(self, name):
        while True:
            params = await self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
            if params.uri == self.identifier(name).uri:
                return params

    async def type(self, name, text):
        """Gives the diagnostics."""
        self.send(name, text)
        return list((await self.published(name)).diagnostics)

    def close_all(self):
        for name in self.buffers:
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier(name)))
        self.buffers.clear()

    def at(self, name, marked):
        """The document and the position of `|` in a piece of its text."""
        text = self.buffers[name]
        lines = re.split(r"\r\n|\r|\n", text[: text.index(marked.replace("|", "")) + marked.index("|")])
        codec, unit = CODECS[self.encoding]
        return {
            "text_document": self.identifier(name),
            "position": types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit),
        }

    def offset(self, text, position):
        codec, unit = CODECS[self.encoding]
        start = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text)), len(text)][position.line]
        return start + len(text[start:].encode(codec)[: position.character * unit].decode(codec))

    def text_in(self, name, span):
        text = self.buffers[name]
        return text[self.offset(text, span.start) : self.offset(text, span.end)]

    async def actions(self, name, span=None, only=None):
        span = span or types.Range(types.Position(0, 0), types.Position(9999, 0))
        params = types.CodeActionParams(self.identifier(name), span, types.CodeActionContext([], only))
        return await self.client.text_document_code_action_async(params) or []

    def name_of(self, uri):
        return to_fs_path(uri).removeprefix(f"{self.workspace.root}/")

    def after(self, edit):
        """The files as the edit would leave them."""
        files = {name: data.decode() for name, data in self.workspace.files().items()} | self.buffers
        for change in edit.document_changes:
            if isinstance(change, types.RenameFile):
                files[self.name_of(change.new_uri)] = files.pop(self.name_of(change.old_uri))
            elif isinstance(change, types.CreateFile):
                files[self.name_of(change.uri)] = ""
            else:
                old = files[name := self.name_of(change.text_document.uri)]
                for each in reversed(change.edits):
                    start, end = self.offset(old, each.range.start), self.offset(old, each.range.end)
                    files[name] = files[name][:start] + each.new_text + files[name][end:]
        return files
