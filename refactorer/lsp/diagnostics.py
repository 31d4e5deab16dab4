"""The findings and errors of `refactor check`, for one buffer."""

from lsprotocol import types

from refactorer.engine.plan import Entry
from refactorer.errors import InputError
from refactorer.lsp.editor import Editor

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


def diagnostics(editor: Editor) -> list[types.Diagnostic]:
    try:
        outcome = editor.session.plan(editor.path)
    except InputError as error:
        return [_of_error(editor, error)]
    errors = {(each.path, each.message): each for each in outcome.errors}
    entries = sorted(
        (each for each in outcome.entries if each.path == editor.path),
        key=lambda each: (each.line, each.column, each.rule),
    )
    return [
        *(_of_error(editor, each) for each in errors.values()),
        *(of_entry(editor, each) for each in entries),
    ]


def span_of(editor: Editor, entry: Entry) -> tuple[int, int]:
    positions = editor.positions
    start, end = (
        positions.offset_at(entry.line, entry.column),
        positions.offset_at(entry.end_line, entry.end_column),
    )
    return start, end if end > start else positions.line_end(start)


def of_entry(editor: Editor, entry: Entry) -> types.Diagnostic:
    span = editor.positions.range(*span_of(editor, entry))
    return types.Diagnostic(span, entry.message, _SEVERITIES[entry.severity], entry.rule, source="refactor")


def _of_error(editor: Editor, error: InputError) -> types.Diagnostic:
    is_here = error.path == editor.path
    start = editor.positions.offset_at(error.line, error.column) if is_here else 0
    message = error.message if is_here else f"{error.path.name}:{error.line}:{error.column}: {error.message}"
    span = editor.positions.range(start, editor.positions.line_end(start))
    return types.Diagnostic(span, message, types.DiagnosticSeverity.Error, source="refactor")
