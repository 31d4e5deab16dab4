"""Quick fixes, "ignore here", and fix-all."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsprotocol import types

from refactorer.engine.outcome import Outcome
from refactorer.engine.plan import Entry, FileChange, PlannedFix
from refactorer.english.words import counted
from refactorer.lsp.diagnostics import of_entry, span_of
from refactorer.lsp.editor import Editor
from refactorer.source.nodes import Node
from refactorer.source.splices import Splice
from refactorer.source.style import infer_style

_QUICK_FIX, _FIX_ALL = types.CodeActionKind.QuickFix, types.CodeActionKind.SourceFixAll
APPLY = "source.applyPlan"
_CANNOT_CREATE = "this needs a new file, which this editor cannot create; run `refactor apply`"


def code_actions(editor: Editor, params: types.CodeActionParams) -> list[types.CodeAction]:
    def is_wanted(kind: str) -> bool:
        only = [str(getattr(each, "value", each)) for each in params.context.only or ()]
        return not only or any(
            f"{getattr(kind, 'value', kind)}.refactor.".startswith(f"{each}.") for each in only
        )

    outcome = editor.session.plan(editor.path)
    actions = list(_quick_fixes(editor, outcome, params.range)) if is_wanted(_QUICK_FIX) else []
    if outcome.changes and is_wanted(_FIX_ALL) and (changes := _safe_changes(editor)):
        actions.append(
            types.CodeAction("Make the safe fixes in this file", _FIX_ALL, edit=editor.edit_for(changes))
        )
    if outcome.changes and is_wanted(APPLY):
        action = types.CodeAction("Make every change, as `refactor apply` would", APPLY)
        needs_a_file = any(each.before is None for each in outcome.changes)
        actions.append(_with_edit(editor, action, needs_a_file, editor.edit_for(outcome.changes)))
    return actions


def _safe_changes(editor: Editor) -> list[FileChange]:
    """An editor makes these on save, unasked, so they take no risk and touch no other file."""
    session = copy.copy(editor.session)
    session.options = replace(session.options, has_one_file=True, is_only_safe=True)
    return session.plan(editor.path).changes


def _quick_fixes(editor: Editor, outcome: Outcome, selection: types.Range) -> Iterator[types.CodeAction]:
    own = (each for each in outcome.entries if each.path == editor.path)
    entries = [
        each
        for each in own
        if each.line - 1 <= selection.end.line and selection.start.line <= each.end_line - 1
    ]
    offers = editor.session.fixes_alone(editor.path, {entry.rule for entry in entries})
    for entry in entries:
        fixes = [each.fix for each in offers if each.fix and each.place == entry.place]
        yield from (_quick_fix(editor, entry, fix, is_the_only_one=len(fixes) == 1) for fix in fixes)
        if entry.fix and entry.fix.included and not fixes:
            title = f"{entry.fix.title}, with the other fixes that it follows from"
            action = types.CodeAction(title, _QUICK_FIX, [of_entry(editor, entry)])
            yield _with_edit(
                editor,
                action,
                any(each.before is None for each in outcome.changes),
                editor.edit_for(outcome.changes),
            )
    yield from _ignores(editor, entries)


def _quick_fix(editor: Editor, entry: Entry, fix: PlannedFix, is_the_only_one: bool) -> types.CodeAction:
    saved = fix.saving.saved
    # Two significant digits are as many as an estimate has.
    rounded = int(float(f"{abs(saved):.2g}"))
    effect = f", {'saves' if saved > 0 else 'costs'} about {counted(rounded, 'token')}" if saved else ""
    title = (
        f"Unsafe ({', '.join(fix.risks)}): {fix.title}{effect} ({fix.unsafe_because})"
        if fix.risks
        else fix.title + effect
    )
    is_preferred = is_the_only_one and not fix.risks and entry.fix is not None
    action = types.CodeAction(title, _QUICK_FIX, [of_entry(editor, entry)], is_preferred)
    splices = {editor.path: fix.splices, **{each.path: each.splices for each in fix.elsewhere}}
    return _with_edit(editor, action, bool(fix.new_texts), editor.edit(splices, fix.new_texts))


def _with_edit(
    editor: Editor, action: types.CodeAction, needs_a_file: bool, edit: types.WorkspaceEdit
) -> types.CodeAction:
    if not needs_a_file or editor.can(types.ResourceOperationKind.Create):
        action.edit = edit
        return action
    # Not every client shows the reason of a disabled action, so the title gives it too.
    return types.CodeAction(
        f"{action.title}: {_CANNOT_CREATE}",
        action.kind,
        action.diagnostics,
        False,
        types.CodeActionDisabled(_CANNOT_CREATE),
    )


def _ignores(editor: Editor, entries: Sequence[Entry]) -> Iterator[types.CodeAction]:
    if editor.file is None:
        return
    document = editor.file.document
    seen = set()
    for entry in (each for each in entries if each.rule not in ("unused-ignore", "invalid-directive")):
        start = span_of(editor, entry)[0]
        nodes = (node for root in document.roots for node in root.walk() if not node.borrowed)
        around: list[Node] = [
            node for node in nodes if node.lead <= start <= node.end and document.starts_line(node.lead)
        ]
        line = document.line_start(around[-1].lead) if around else 0
        if (entry.rule, line) not in seen:
            seen.add((entry.rule, line))
            margin = document.text[line : around[-1].lead] if around else ""
            comment = Splice(
                line, line, f"{margin}# refactor: ignore[{entry.rule}]{infer_style(document).newline}"
            )
            edit = editor.edit({editor.path: [comment]}, {})
            yield types.CodeAction(
                f"Ignore {entry.rule} here", _QUICK_FIX, [of_entry(editor, entry)], False, edit=edit
            )
