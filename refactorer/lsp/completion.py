"""Completes paths from what is in scope, and from the samples."""

import re
from collections.abc import Iterator

from lsprotocol import types

from refactorer.engine.rules import Context
from refactorer.errors import InputError
from refactorer.expr.errors import ExpressionError
from refactorer.expr.printer import print_path
from refactorer.expr.projection import parse_field_paths, values_at
from refactorer.expr.tree import DataPath, is_identifier
from refactorer.expr.values import Value
from refactorer.lsp.cursor import unit_at
from refactorer.lsp.editor import Editor
from refactorer.lsp.values import sampled_output, writers
from refactorer.model.compound import CompoundAction, Step
from refactorer.model.files import Unit, load_file
from refactorer.model.inputs import inputs_of
from refactorer.model.privacy import public_fields
from refactorer.model.process import Activity, Process, walk_blocks
from refactorer.model.user import USER_ATTRIBUTES

_TYPED = re.compile(r"""(?<![\w.])((?:data|response|meta_info)(?:\.\w+|\[[0-9]+\]|\["[^"\n]*"\])*)\.(\w*)$""")


def completions(editor: Editor, position: types.Position) -> list[types.CompletionItem]:
    positions = editor.positions
    offset = positions.offset(position)
    typed = _TYPED.search(positions.text, max(offset - 300, 0), offset)
    context = _context(editor, typed.start(), offset) if typed else None
    unit = unit_at(context.file, typed.start()) if context and typed else None
    if typed is None or context is None or unit is None:
        return []
    try:
        (path,) = parse_field_paths(typed[1])
    except (ExpressionError, ValueError):
        return []
    items = []
    for key, detail in dict(_keys(context, unit, typed.start(), path)).items():
        # A key that cannot follow a dot takes the dot's place, in brackets.
        start, text = (
            (typed.start(2), key) if is_identifier(key) else (typed.end(1), print_path(("_", key))[1:])
        )
        edit = types.TextEdit(positions.range(start, offset), text)
        items.append(
            types.CompletionItem(
                key,
                kind=types.CompletionItemKind.Field,
                detail=detail,
                text_edit=edit,
                filter_text="." * (start < typed.start(2)) + key,
            )
        )
    return items


def _context(editor: Editor, start: int, offset: int) -> Context | None:
    """The line being typed may have an open quote or bracket, so it is closed in each likely way."""
    text = editor.positions.text
    for closing in ("", '"', "'", "}", '}}"', "}}'", "]"):
        end = editor.positions.line_end(start)
        session = editor.project.session(
            editor.path, f"{text[:offset]}x{text[offset:end]}{closing}{text[end:]}"
        )
        try:
            file = load_file(session.snapshot, editor.path)
        except InputError:
            continue
        return session.context(file) if file else None
    return None


def _keys(context: Context, unit: Unit, offset: int, path: DataPath) -> Iterator[tuple[str, str]]:
    root, *steps = path
    owner = next(
        (each for each in reversed(list(writers(unit))) if each.node.start <= offset <= each.node.end), None
    )
    if root == "meta_info":
        yield from _members({"user": dict.fromkeys(sorted(USER_ATTRIBUTES))}, tuple(steps))
    elif root == "response":
        sample = (
            context.sample(owner.action_name)
            if isinstance(owner, Activity)
            else context.sample(context.file.path.stem)
        )
        yield from _members(sample.value if sample else None, tuple(steps))
    elif not steps:
        yield from (
            (each.output_key or "", f"output of {each.action_name or 'a step'}")
            for each in _in_scope(context, unit, offset, owner)
        )
        if isinstance(unit, Process):
            yield from ((name, "slot") for name in sorted(context.flow(unit).slot_names))
        elif isinstance(unit, CompoundAction) and (
            inputs := inputs_of(unit, context.catalog, context.settings)
        ):
            yield from ((name, "input") for name in sorted(inputs.names))
    else:
        for writer in (
            each for each in _in_scope(context, unit, offset, owner) if each.output_key == steps[0]
        ):
            yield from _members(sampled_output(context, writer), tuple(steps[1:]))


def _in_scope(
    context: Context, unit: Unit, offset: int, owner: Activity | Step | None
) -> list[Activity | Step]:
    keyed = [each for each in writers(unit) if each.output_key]
    if isinstance(unit, CompoundAction) and isinstance(owner, Step):
        reaching = context.steps_flow(unit).scopes[owner].reaching
        return [each for each in keyed if each in reaching.get(each.output_key or "", ())]
    if isinstance(unit, Process):
        blocks = [each for each in walk_blocks(unit.blocks) if each.node.start <= offset <= each.node.end]
        return [each for each in keyed if not blocks or each in context.flow(unit).blocks_before(blocks[-1])]
    return keyed


def _members(value: Value, path: DataPath) -> Iterator[tuple[str, str]]:
    for found in values_at(value, path):
        yield from public_fields(found, path)
