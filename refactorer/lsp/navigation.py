"""Go to definition, references and rename."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from refactorer.errors import InputError
from refactorer.lsp.cursor import Symbol, step_span, symbol_at, text_span
from refactorer.lsp.editor import Editor
from refactorer.model.files import PluginFile
from refactorer.rename.renaming import Kind, Refusal, plan_renaming
from refactorer.rename.uses import calls, declarations, requirements, uses


def _symbol(editor: Editor, position: types.Position) -> Symbol | None:
    return symbol_at(editor.file, editor.positions.offset(position)) if editor.file else None


def _location(editor: Editor, file: PluginFile, span: tuple[int, int]) -> types.Location:
    return types.Location(editor.uri_of(file.path), editor.positions_in(file.path).range(*span))


def definitions(editor: Editor, position: types.Position) -> list[types.Location]:
    symbol, catalog = _symbol(editor, position), editor.session.catalog
    if symbol is None or editor.file is None:
        return []
    if symbol.kind == "key":
        return [
            _location(editor, editor.file, text_span(editor.file.document, node))
            for node in declarations(symbol.unit, symbol.name)
        ]
    callee = catalog.compound_action(symbol.name, editor.path)
    file = catalog.file(callee.document.path) if callee else None
    return [_location(editor, file, (callee.node.start, callee.node.start))] if callee and file else []


def references(editor: Editor, position: types.Position, with_declarations: bool) -> list[types.Location]:
    symbol = _symbol(editor, position)
    found = [_location(editor, file, span) for file, span in _uses(editor, symbol)] if symbol else []
    return [*(definitions(editor, position) if with_declarations else ()), *found]


def _uses(editor: Editor, symbol: Symbol) -> Iterator[tuple[PluginFile, tuple[int, int]]]:
    file = editor.file
    assert file is not None
    if symbol.kind == "action":
        callers = {each.path: each for each in (*editor.session.catalog.callers(symbol.name), file)}
        yield from (
            (each, text_span(each.document, node))
            for each in callers.values()
            for node in calls(each, symbol.name)
        )
        return
    yield from ((file, text_span(file.document, node)) for node in requirements(symbol.unit, symbol.name))
    for use in uses(file, symbol.unit, ("data", symbol.name)):
        yield file, step_span(file.document, use.reference, use.steps - 1)


def renameable(editor: Editor, position: types.Position) -> types.Range | None:
    symbol = _symbol(editor, position)
    return editor.positions.range(*symbol.span) if symbol and not symbol.path else None


def rename(editor: Editor, position: types.Position, name: str) -> types.WorkspaceEdit | None:
    symbol, session = _symbol(editor, position), editor.session
    if symbol is None or editor.file is None or symbol.path:
        return None
    try:
        changes = plan_renaming(
            session.snapshot, [editor.file], symbol.name, name, Kind(symbol.kind)
        ).plan.changes
    except (Refusal, InputError) as error:
        raise _failure(getattr(error, "message", str(error))) from error
    if any(each.moved_from for each in changes) and not editor.can(types.ResourceOperationKind.Rename):
        raise _failure("this moves a file, which this editor cannot do; run `refactor rename`")
    return editor.edit_for(changes)


def _failure(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)
