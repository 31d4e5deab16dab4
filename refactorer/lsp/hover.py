"""Hovers and inlay hints."""

import re
from collections.abc import Iterator

from lsprotocol import types

from refactorer.engine.rules import installed_rules
from refactorer.english.words import listed
from refactorer.expr.printer import print_path
from refactorer.expr.projection import values_at
from refactorer.expr.signatures import SIGNATURES
from refactorer.expr.tree import DataPath
from refactorer.expr.values import type_name
from refactorer.lsp.cursor import Symbol, references_at, symbol_at, unit_at
from refactorer.lsp.diagnostics import span_of
from refactorer.lsp.editor import Editor
from refactorer.lsp.values import sampled_output, writers
from refactorer.model.privacy import public_fields
from refactorer.model.process import Activity, Process
from refactorer.report.markup import code, prose
from refactorer.report.wording import amount
from refactorer.source.nodes import Node
from refactorer.tokens.counting import count_text
from refactorer.window.scales import Scales

_MOST_FIELDS = 20


def hover(editor: Editor, position: types.Position) -> types.Hover | None:
    offset = editor.positions.offset(position)
    text = (
        _on_a_word(editor.positions.text, offset) or _on_data(editor, offset) or _on_a_finding(editor, offset)
    )
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None


def _on_a_word(text: str, offset: int) -> str:
    start = max(offset - 40, 0)
    words = (
        match[0]
        for match in re.finditer(r"\$?[\w-]+", text[start : offset + 40])
        if match.start() <= offset - start <= match.end()
    )
    word = next(words, "")
    if word in installed_rules():
        return installed_rules()[word].page
    if word.startswith("$") and word[1:] in SIGNATURES:
        signature, meaning = SIGNATURES[word[1:]]
        return f"{code(signature)}\n\n{meaning}"
    return ""


def _on_data(editor: Editor, offset: int) -> str:
    file = editor.file
    symbol = symbol_at(file, offset) if file else None
    if file and symbol and symbol.kind == "key":
        return "\n\n".join([code(print_path(("data", symbol.name, *symbol.path))), *_origins(editor, symbol)])
    unit = unit_at(file, offset) if file else None
    for reference, step in references_at(file, unit, offset) if file and unit else ():
        owners = (
            (
                each
                for each in writers(unit)
                if isinstance(each, Activity) and each.node.start <= offset <= each.node.end
            )
            if unit
            else ()
        )
        if reference.path[0] == "response" and file and (owner := next(iter(owners), None)):
            sample = editor.session.context(file).sample(owner.action_name)
            found = values_at(sample.value, reference.path[1 : step + 1]) if sample else []
            return "\n\n".join(
                [
                    f"From the reply of {code(owner.action_name)}.",
                    *_sample(found, reference.path[1 : step + 1]),
                ]
            )
    return ""


def _origins(editor: Editor, symbol: Symbol) -> Iterator[str]:
    assert editor.file is not None
    context, unit = editor.session.context(editor.file), symbol.unit
    if isinstance(unit, Process) and (slot := unit.slots.get(symbol.name)):
        yield f"A slot of type {code(slot.data_type or 'string')}. {prose(' '.join(slot.description.value.split()) if slot.description else '')}"
        return
    candidates = [each for each in writers(unit) if each.output_key == symbol.name]
    earlier = [each for each in candidates if each.node.start <= symbol.span[0]]
    for writer in earlier or candidates:
        source = code(writer.action_name) if writer.action_name else "the step"
        yield f"From the output of {source}, on line {context.line_of(writer.node)}."
        yield from _sample(
            [each for each in values_at(sampled_output(context, writer), symbol.path) if each is not None],
            symbol.path,
        )
    if not candidates:
        yield "Nothing in this file writes it, so it must be an input or a slot."


def _sample(values: list[object], path: DataPath) -> Iterator[str]:
    for value in values[:1]:
        fields = [f"{code(key)} ({kind})" if kind else code(key) for key, kind in public_fields(value, path)]
        more = [f"{len(fields) - _MOST_FIELDS} more"] * (len(fields) > _MOST_FIELDS)
        yield f"In the sample: {type_name(value)}{', with ' * bool(fields)}{listed([*fields[:_MOST_FIELDS], *more])}."


def _on_a_finding(editor: Editor, offset: int) -> str:
    for entry in editor.session.plan(editor.path).entries:
        start, end = span_of(editor, entry)
        if entry.path == editor.path and start <= offset <= end:
            return installed_rules()[entry.rule].page
    return ""


def inlay_hints(editor: Editor, visible: types.Range) -> list[types.InlayHint]:
    scales = Scales(editor.session.catalog, editor.session.samples)
    labels: list[tuple[Node, str, str]] = []
    for process in editor.file.processes if editor.file else ():
        descriptions = (slot.description for slot in process.slots.values() if slot.description)
        labels += [
            (each, f"{count_text(each.value):,} tokens", "Read on every turn.") for each in descriptions
        ]
        for activity in (each for each in process.activities() if each.waits):
            weight = scales.output(activity.action_name, activity.output_mapper, editor.path)
            label = f"{amount(weight.cost)} tokens" + ", assumed" * (weight.basis == "assumed")
            labels.append(
                (activity.body.entries["action_name"], label, "Its output, read on every later turn.")
            )
    hints = (
        types.InlayHint(
            editor.positions.position(min(node.end, editor.positions.line_end(node.start))),
            label,
            tooltip=tip,
            padding_left=True,
        )
        for node, label, tip in labels
        if not node.borrowed
    )
    return [hint for hint in hints if visible.start.line <= hint.position.line <= visible.end.line]
