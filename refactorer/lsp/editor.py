"""One request's view of the editor: a buffer, its workspace, and what the client can do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from refactorer.engine.plan import FileChange
from refactorer.engine.session import Session
from refactorer.errors import InputError
from refactorer.lsp.positions import Positions
from refactorer.lsp.project import Project
from refactorer.model.files import PluginFile, load_file
from refactorer.source.splices import Splice, splices_between
from refactorer.workspace.encoding import decode_loosely


def path_of(uri: str) -> Path:
    """A buffer that was never saved is taken to lie in the working directory."""
    found = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(found) if found else Path.cwd() / uri.rpartition(":")[2].rpartition("/")[2]


@dataclass
class Editor:
    server: LanguageServer
    project: Project
    uri: str

    @cached_property
    def path(self) -> Path:
        return path_of(self.uri)

    @cached_property
    def session(self) -> Session:
        return self.project.session(self.path)

    @cached_property
    def positions(self) -> Positions:
        return self.positions_in(self.path)

    @cached_property
    def file(self) -> PluginFile | None:
        try:
            return load_file(self.session.snapshot, self.path)
        except InputError:
            return None

    def positions_in(self, path: Path) -> Positions:
        text = self.project.buffers.get(path)
        text = decode_loosely(self.session.snapshot.read(path) or b"") if text is None else text
        encoding = self.server.workspace.position_encoding
        return Positions(text, str(getattr(encoding, "value", encoding or "utf-16")))

    def uri_of(self, path: Path) -> str:
        opened = (
            each.uri for each in self.server.workspace.text_documents.values() if path_of(each.uri) == path
        )
        return next(opened, None) or from_fs_path(str(path)) or self.uri

    @property
    def _edit_support(self) -> types.WorkspaceEditClientCapabilities:
        workspace = self.server.client_capabilities.workspace
        return (workspace.workspace_edit if workspace else None) or types.WorkspaceEditClientCapabilities()

    def can(self, operation: types.ResourceOperationKind) -> bool:
        return operation in (self._edit_support.resource_operations or ()) and self.uri.startswith("file:")

    def edit(
        self,
        splices: Mapping[Path, Sequence[Splice]],
        new: Mapping[Path, str],
        moves: Sequence[tuple[Path, Path]] = (),
    ) -> types.WorkspaceEdit:
        """New files come first, so that a client which stops halfway leaves no call to a missing one."""
        edits = {path: self._text_edits(path, each) for path, each in splices.items()}
        if not (new or moves or self._edit_support.document_changes):
            return types.WorkspaceEdit(changes={self.uri_of(path): each for path, each in edits.items()})
        # An empty buffer of Neovim's has a line already, which this range replaces.
        whole = types.Range(types.Position(0, 0), types.Position(1, 0))
        operations: list[types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile] = []
        for path, text in new.items():
            operations += [
                types.CreateFile(self.uri_of(path)),
                self._versioned(path, [types.TextEdit(whole, text)]),
            ]
        operations += [self._versioned(path, each) for path, each in edits.items()]
        return types.WorkspaceEdit(
            document_changes=[
                *operations,
                *(types.RenameFile(self.uri_of(source), self.uri_of(target)) for source, target in moves),
            ]
        )

    def edit_for(self, changes: Sequence[FileChange]) -> types.WorkspaceEdit:
        """A file that moves is edited where it is, and then moved by the editor, which keeps its permissions."""
        moves = [(each.moved_from, each.path) for each in changes if each.moved_from]
        after = {each.moved_from or each.path: each.after for each in changes if each.after is not None}
        changed = {
            each.path: splices_between(decode_loosely(each.before), decode_loosely(after[each.path]))
            for each in changes
            if each.before is not None and each.before != after[each.path]
        }
        created = (each for each in changes if each.before is None and not each.moved_from)
        return self.edit(changed, {each.path: decode_loosely(each.after or b"") for each in created}, moves)

    def _text_edits(self, path: Path, splices: Sequence[Splice]) -> list[types.TextEdit]:
        positions = self.positions_in(path)
        return [types.TextEdit(positions.range(each.start, each.end), each.text) for each in splices]

    def _versioned(self, path: Path, edits: list[types.TextEdit]) -> types.TextDocumentEdit:
        uri = self.uri_of(path)
        version = (
            self.server.workspace.get_text_document(uri).version if path in self.project.buffers else None
        )
        return types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, version), edits)
