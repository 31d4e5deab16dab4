"""Turns edits into splices."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from refactorer.source.document import LINE_BREAK, Comment, Document
from refactorer.source.edits import Bare, Edit, EditComment, EditError, Moved, RemoveComment, Wrapped
from refactorer.source.emitter import Emitter, escape, is_plain_safe
from refactorer.source.intent import EditIndex, node_data
from refactorer.source.nodes import Collection, Mapping, Node, Scalar
from refactorer.source.scalars import source_span
from refactorer.source.splices import Splice, apply_splices, in_order
from refactorer.source.style import Style

_COMMENT_BESIDE = re.compile(r"[ \t]*(,?)[ \t]+#")


def to_splices(document: Document, style: Style, edits: Iterable[Edit]) -> list[Splice]:
    # A borrowed node has no text here. Its edit holds only if the original gets the same one,
    # which reading the result back will show.
    own = (edit for edit in edits if isinstance(edit, RemoveComment | EditComment) or not edit.node.borrowed)
    splices = _Splicer(document, style, EditIndex(own)).splices()
    if any(left.end > right.start for left, right in pairwise(splices)):
        raise EditError("two edits overlap")
    return splices


def emitter_for(style: Style) -> Emitter:
    return Emitter(style, lambda moved: _moved_lines(moved, style))


def travelling_comments(document: Document, node: Node) -> list[Comment]:
    """The comments that go with an item when it moves. Those between a flow list's items stay."""
    return [] if node.in_flow else document.comments_between(*document.extent(node))


def _moved_lines(moved: Moved, style: Style) -> list[str]:
    document, node = moved.document, moved.node
    if node.in_flow or any(part.is_alias or part.borrowed or part.anchored for part in node.walk()):
        # Its text would not stand alone, so it is written afresh.
        comments = EditIndex(moved.edits).surviving(travelling_comments(document, node))
        return [comment.text for comment in comments] + emitter_for(style).item(node_data(node, moved.edits))
    start, end = document.extent(node)
    start, end = document.line_start(start), document.next_line(end)
    splices = [splice for splice in to_splices(document, style, moved.edits) if splice.start >= start]
    lines = LINE_BREAK.split(apply_splices(document.text, splices, start, end))
    margin = document.column(node.lead)
    if lines[-1] == "":
        lines.pop()
    return [line[min(margin, len(line) - len(line.lstrip(" "))) :] for line in lines]


class _Splicer:
    def __init__(self, document: Document, style: Style, edits: EditIndex) -> None:
        self.document = document
        self.style = style
        self.edits = edits
        self.rewritten: set[Node] = set()  # block entries whose new value needs lines of its own

    def splices(self) -> list[Splice]:
        found = [*self._substitutions(), *self._sets()]
        touched = {node.parent for node in (*self.edits.inserts, *self.edits.removals, *self.rewritten)}
        if None in touched:
            raise EditError("a document's root cannot be moved or given siblings")
        collections = [collection for collection in touched if collection is not None]
        # Where two insertions meet, the inner one comes first.
        for collection in sorted(collections, key=lambda collection: -collection.start):
            found.extend(self._restructure(collection))
        for comment, left in self.edits.cut_comments.items():
            if not any(splice.start <= comment.start < splice.end for splice in found):
                cut = Splice(comment.start, comment.end, left)
                found.append(cut if left else self._comment_removal(comment, found))
        return in_order(self._clear_of_removals(each, found) for each in found)

    def _clear_of_removals(self, splice: Splice, others: list[Splice]) -> Splice:
        """What is added after a line that goes is added after the line before it."""
        while splice.start == splice.end and splice.text.startswith(self.style.newline):
            around = (each for each in others if not each.text and each.start < splice.start < each.end)
            removal = next(around, None) if self.edits.removals else None
            if removal is None or not removal.start or self.document.column(removal.start):
                break
            end = self.document.line_end(self.document.line_start(removal.start - 1))
            splice = Splice(end, end, splice.text)
        return splice

    def _emitter(self, node: Node) -> Emitter:
        mappings = (part for part in node.lineage() if isinstance(part, Mapping) and part.children)
        key = next((mapping.children[0].key for mapping in mappings), None)
        is_json = node.in_flow and key is not None and key.style == '"'
        return emitter_for(self.style if is_json == self.style.json else replace(self.style, json=is_json))

    def _substitutions(self) -> Iterator[Splice]:
        for scalar, substitutions in self.edits.substitutions.items():
            value = self.edits.substituted(scalar)
            if scalar.is_alias or not (scalar.style or is_plain_safe(value, scalar.in_flow)):
                self.edits.sets[scalar] = value
                continue
            for edit in substitutions:
                span = source_span(self.document, scalar, edit.start, edit.end)
                yield Splice(*span, escape(edit.text, scalar.style))

    def _sets(self) -> Iterator[Splice]:
        for node, value in self.edits.sets.items():
            emitter = self._emitter(node)
            style = node.style if isinstance(node, Scalar) else ""
            gap = " " if node.start == node.end else ""
            if node.in_flow:
                text = emitter.scalar(value, True, style) if isinstance(value, str) else emitter.flow(value)
                yield Splice(node.start, node.end, self._comments_in_flow(node.start, node.end) + gap + text)
                continue
            if isinstance(value, str) and self.document.extent(node)[1] > self.document.line_end(node.end):
                # A block scalar would swallow the deeper comment below.
                style = style if style in ("", "'") and "\n" not in value else '"'
            first, *rest = emitter.entry("", value, style)
            is_one_line = isinstance(value, str | Bare | Wrapped) and not rest
            if is_one_line and isinstance(node, Scalar) and not node.is_block:
                yield Splice(node.start, node.end, gap + first.removeprefix(": "))
            else:
                self.rewritten.add(node)

    def _restructure(self, collection: Collection) -> Iterator[Splice]:
        children = [child for child in collection.children if not child.borrowed]
        position = 0
        for leaves, group in groupby(
            children, lambda child: child in self.edits.removals or child in self.rewritten
        ):
            run = list(group)
            previous = children[position - 1] if position else None
            position += len(run)
            following = children[position] if position < len(children) else None
            if not leaves:
                yield from (
                    each for child in run if child in self.edits.inserts for each in self._insertion(child)
                )
            elif collection.flow:
                yield self._flow_replacement(run, previous, following)
            else:
                yield self._block_replacement(run, is_all=len(run) == len(collection.children))

    def _new_lines(self, child: Node) -> list[str]:
        """What stands where the child did, if it is rewritten, and what is inserted after it."""
        emitter = self._emitter(child)
        lines: list[str] = []
        if child in self.rewritten and child.key:
            written_key = self.document.text[child.lead : child.key.end]
            lines += emitter.entry(written_key, self.edits.sets[child], self._style_of(child))
        elif child in self.rewritten:
            lines += emitter.item(self.edits.sets[child])
        for edit in self.edits.inserts.get(child, ()):
            if child.in_flow:
                lines.append(emitter.flow_entry(edit.key, edit.value))
            elif edit.key is None:
                lines += emitter.item(edit.value)
            else:
                lines += emitter.entry(emitter.scalar(edit.key), edit.value)
        return lines

    def _style_of(self, node: Node) -> str:
        if not isinstance(node, Scalar):
            return ""
        return node.style + "+" * (node.is_block and "+" in self.document.text[node.start : node.start + 3])

    def _joined(self, lines: list[str], column: int) -> str:
        """The lines, all but the first indented to `column`."""
        rest = (" " * column + line if line else line for line in lines[1:])
        return self.style.newline.join([lines[0], *rest])

    def _flow_separator(self, child: Node) -> str:
        if not self.document.starts_line(child.lead):
            return ", "
        return (
            "," + self.style.newline + self.document.text[self.document.line_start(child.lead) : child.lead]
        )

    def _insertion(self, child: Node) -> Iterator[Splice]:
        lines = ["", *self._new_lines(child)]
        if not child.in_flow:
            _, end = self.document.extent(child)
            yield Splice(end, end, self._joined(lines, self.document.column(child.lead)))
            return
        added, end = self._flow_separator(child).join(lines), self.document.line_end(child.end)
        beside = _COMMENT_BESIDE.match(self.document.text, child.end, end)
        if not (beside and self.document.starts_line(child.lead)):
            yield Splice(child.end, child.end, added)
            return
        yield from [Splice(child.end, child.end, ",")] * (not beside[1])
        yield Splice(end, end, added[1:] + beside[1])

    def _kept_comments(self, start: int, end: int) -> list[Comment]:
        return self.edits.surviving(self.document.comments_between(start, end))

    def _comments_in_flow(self, start: int, end: int) -> str:
        comments = [comment.text for comment in self._kept_comments(start, end)]
        if not comments:
            return ""
        line_break = self.style.newline + " " * self.document.column(start)
        gap = "" if self.document.text[start - 1].isspace() else " "
        return gap + "".join(comment + line_break for comment in comments)

    def _flow_replacement(self, run: list[Node], previous: Node | None, following: Node | None) -> Splice:
        start, end = run[0].lead, run[-1].end
        entries = [line for child in run for line in self._new_lines(child)]
        if not entries:
            # A comma goes too.
            if following:
                end = following.lead
            elif previous:
                start = previous.end
            elif run[0].parent:
                end = run[0].parent.end - 1
        return Splice(
            start, end, self._comments_in_flow(start, end) + self._flow_separator(run[0]).join(entries)
        )

    def _block_replacement(self, run: list[Node], is_all: bool) -> Splice:
        document, first, last = self.document, run[0], run[-1]
        moved = [child for child in run if child in self.edits.removals and self.edits.removals[child].moved]
        start = document.extent(first)[0] if first in moved else first.lead
        end = document.extent(last)[1] if last in moved else document.line_end(last.end)
        gone = {comment.start for child in moved for comment in travelling_comments(document, child)}
        comments = [comment for comment in self._kept_comments(start, end) if comment.start not in gone]
        lines = [line for child in run for line in self._new_lines(child)]
        if is_all and not lines:
            lines = [" " * self.style.indent + ("{}" if isinstance(first.parent, Mapping) else "[]")]
        if lines and comments and comments[0].start < document.line_end(first.lead):
            beside = comments.pop(0)
            lines[0] += document.text[self._blank_start(beside.start) : beside.start] + beside.text
        lines = [comment.text for comment in comments] + lines
        if not lines:
            return self._line_removal(start, end)
        if start != first.lead:
            start = document.line_start(start)
            lines[0] = " " * document.column(first.lead) + lines[0]
        return Splice(start, end, self._joined(lines, document.column(first.lead)))

    def _line_removal(self, start: int, end: int) -> Splice:
        document = self.document
        if not document.starts_line(start):
            # The next entry moves up to the dash.
            while end < len(document.text) and document.text[end].isspace():
                end += 1
            return Splice(start, end, "")
        start = document.line_start(start)
        if end == len(document.text) and start:
            # The file has no final newline, and must not gain one.
            return Splice(start - (2 if document.text.endswith("\r\n", 0, start) else 1), end, "")
        return Splice(start, document.next_line(end), "")

    def _comment_removal(self, comment: Comment, others: list[Splice]) -> Splice:
        if not self.document.starts_line(comment.start):
            return Splice(self._blank_start(comment.start), comment.end, "")
        removal = self._line_removal(comment.start, comment.end)
        taken = (other.end for other in others if other.start <= removal.start < other.end)
        return replace(removal, start=max(taken, default=removal.start))

    def _blank_start(self, offset: int) -> int:
        """Where the blanks before `offset` begin."""
        while offset and self.document.text[offset - 1] in " \t":
            offset -= 1
        return offset
