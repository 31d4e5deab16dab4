"""Builds the span tree from ruamel.yaml's parse events."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from refactorer.source.nodes import GLUED_KEY, Collection, Mapping, Node, Scalar, Sequence

MAX_DEPTH = 100
MAX_ALIASED_NODES = 100_000
NO_TEMPLATES_HERE = "A mapper has no `{{name}}`: write `data.name` for a value, or `RENDER():` with a quoted `template` for text"

_GAP = r"(?:\s|#[^\r\n]*)*+"
_SKIP_GAP = re.compile(_GAP)
_SKIP_PROPERTIES = re.compile(rf"(?:(?:!<[^>]*>|[&!][^\s,\[\]{{}}]*){_GAP})*")
_SKIP_COLON = re.compile(r"[ \t]*:?")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_BLANK_LINE = re.compile(r"^[ \t]+(?=#|\r?$)", re.MULTILINE)
_BLOCK_HEADER = re.compile(r"[:-] +[|>][-+0-9]*[ \t\r]*$")
_KEEPS_BLANK_LINES = re.compile(r"[|>][0-9]?\+")

_ADVICE = (
    ("'\\t'", "indent with spaces, not tabs"),
    ("mapping values are not allowed", "quote a value that holds `: `, or correct the indentation"),
    ("end of stream", "close the quote or bracket that opens here"),
    ("expected ',' or", "close the bracket, or put the whole value in quotes"),
    ("escape", "inside double quotes write `\\\\` for a backslash, or use single quotes"),
    ("could not find expected ':'", "write `key: value`, with a space after the colon"),
    ("cannot start any token", "put the value in quotes"),
    ("expected <block end>", "line this up with its siblings, or quote the whole value"),
)


class YamlError(Exception):
    def __init__(self, offset: int, message: str) -> None:
        super().__init__(message)
        self.offset = offset
        self.message = message


def parse(text: str, start: int = 0) -> list[Node]:
    """The root of each document in `text`, which begins at the offset `start` of its file."""
    try:
        roots = _parse(text)
    except YamlError as error:
        raise YamlError(start + error.offset, error.message) from error
    nodes = (part for root in roots if start for node in root.walk() for part in (node, node.key) if part)
    for node in nodes:
        node.start, node.end, node.lead = node.start + start, node.end + start, node.lead + start
    return roots


def _parse(text: str) -> list[Node]:
    try:
        from ruamel.yaml.cyaml import CBaseLoader

        return _Builder(text).build(iter(CBaseLoader(text).get_event, None))
    except (YAMLError, ImportError):
        pass  # The C parser is 20 times as fast, but refuses some valid YAML, such as `[http://x/y]`.
    try:
        return _Builder(text).build(YAML(typ="base", pure=True).parse(text))
    except MarkedYAMLError as error:
        # YAML allows tabs on a line with no content, and both parsers refuse them.
        spaced = _BLANK_LINE.sub(lambda line: " " * len(line[0]), text)
        if "'\\t'" in str(error.problem) and spaced != text:
            return _parse(spaced)
        raise _missing_space(text, error) or _explain(text, error) from error
    except ReaderError as error:
        message = f"YAML does not allow the control character U+{error.character:04X}; delete it"
        raise YamlError(error.position, message) from error
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        raise YamlError(0, f"not valid YAML ({error}); correct it") from error


def _missing_space(text: str, error: MarkedYAMLError) -> YamlError | None:
    """The parser notices `key:value` only on the line after it."""
    end = text.find("\n", error.problem_mark.index if error.problem_mark else 0)
    before = text[: end if end >= 0 else None]
    lines = list(re.finditer(r"(?m)^[ \t]*(?:- +)?([^\s#].*)", before))[-3:]
    for line in lines:
        if key := GLUED_KEY.match(line[1]):
            return YamlError(line.start(1), f"`{key[1]}:` has no space after it; write `{key[1]}: ...`")
    return None


def _explain(text: str, error: MarkedYAMLError) -> YamlError:
    problem = str(error.problem)
    opened_earlier = "end of stream" in problem or "could not find expected" in problem
    mark = (opened_earlier and error.context_mark) or error.problem_mark
    advice = next((advice for sign, advice in _ADVICE if sign in problem), "check the indentation and quotes")
    if mark and _follows_a_block_scalar(text, mark.index):
        advice = "if this line belongs to the text above it, indent it as deep as that text, and deeper than its key"
    start = mark.index if mark else 0
    if text.startswith("```", start):
        advice = "delete the ``` lines, or save it as a Markdown file"
    elif blank := re.search("[:-](\u00a0)", text[: text.find("\n", start) % (len(text) + 1)]):
        start, advice = blank.start(1), "this is a no-break space; type a plain one"
    return YamlError(start, f"not valid YAML ({problem}); {advice}")


def _follows_a_block_scalar(text: str, offset: int) -> bool:
    *earlier, _ = text[:offset].split("\n")
    least = len(text)  # the indentation of the lines between
    for line in (line for line in reversed(earlier) if line.strip()):
        depth = len(line) - len(line.lstrip(" -"))
        if _BLOCK_HEADER.search(line):
            return depth < least
        least = min(least, depth)
    return False


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset


class _Builder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.roots: list[Node] = []
        self.open: list[Collection] = []
        self.pending_key: Scalar | None = None
        self.anchors: dict[str, Node] = {}
        self.aliased_nodes = 0

    def build(self, stream: Iterable[Any]) -> list[Node]:
        for event in stream:
            kind = type(event)
            if kind is events.ScalarEvent:
                self._attach(self._scalar(event), event)
            elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                self._open(event, Mapping if kind is events.MappingStartEvent else Sequence)
            elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
                self._close(event)
            elif kind is events.AliasEvent:
                self._attach(self._alias(event), event)
        return self.roots

    def _content_start(self, event: Any) -> int:
        start: int = event.start_mark.index
        if event.anchor and self.text.startswith(f"&{event.anchor}:", start):
            raise YAMLError  # The C parser ends an anchor at a colon, as YAML 1.1 does.
        return _skip(_SKIP_PROPERTIES, self.text, start) if event.anchor or event.tag else start

    def _scalar(self, event: Any) -> Scalar:
        end = event.end_mark.index
        start = min(self._content_start(event), end)
        style = event.style or ""
        value = event.value
        if style == "|" or style == ">":
            end = self._block_scalar_end(start, end, value)
            value = value.replace("\a", "")  # the pure parser's marks for folds
        elif style == '"' and not value.isascii():
            # JSON writes an emoji as two escapes.
            value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        elif start == end and self.pending_key is not None:
            start = end = _skip(_SKIP_COLON, self.text, self.pending_key.end)
        return Scalar(start, end, value=value, style=style)

    def _block_scalar_end(self, start: int, end: int, value: str) -> int:
        """The parser's end takes in the line break and any blank lines after the body."""
        body = self.text[start:end]
        if _KEEPS_BLANK_LINES.match(body):
            return start + len(body.rstrip(" ").removesuffix("\n").removesuffix("\r"))
        end = _skip(_REST_OF_LINE, self.text, start + len(body.rstrip(" \t\r\n")))
        # A last line of nothing but spaces is content, if they go deeper than the text.
        for _ in range(value.rstrip("\n")[len(value.rstrip()) :].count("\n")):
            end = _skip(_REST_OF_LINE, self.text, self.text.find("\n", end) + 1 or len(self.text))
        return end

    def _open(self, event: Any, kind: type[Collection]) -> None:
        start = self._content_start(event)
        if len(self.open) >= MAX_DEPTH:
            raise YamlError(start, f"nested more than {MAX_DEPTH} levels deep; flatten it")
        node = kind(start, start, flow=bool(event.flow_style))
        self._attach(node, event)
        self.open.append(node)

    def _close(self, event: Any) -> None:
        node = self.open.pop()
        bracketed = node.flow and event.end_mark.index > event.start_mark.index
        node.end = event.end_mark.index if bracketed else node.children[-1].end
        if isinstance(node, Mapping) and "<<" in node.entries:
            self._merge(node)

    def _alias(self, event: Any) -> Node:
        start = event.start_mark.index
        target = self.anchors.get(event.anchor)
        if target is None or target in self.open:
            raise YamlError(start, f"the alias `*{event.anchor}` names nothing before it; define it first")
        node = self._borrow(target, start, len(self.open))
        node.start, node.end = start, event.end_mark.index
        node.is_alias, node.borrowed = True, False
        return node

    def _borrow(self, original: Node, offset: int, depth: int) -> Node:
        self.aliased_nodes += 1
        if self.aliased_nodes > MAX_ALIASED_NODES or depth > MAX_DEPTH:
            limits = f"{MAX_ALIASED_NODES:,} nodes or {MAX_DEPTH} levels"
            raise YamlError(offset, f"aliases expand to more than {limits}; use fewer")
        copy = replace(original, borrowed=True, anchored=False)
        if copy.key is not None:
            copy.key = replace(copy.key, borrowed=True)
        if isinstance(copy, Collection):
            copy.children = [self._borrow(child, offset, depth + 1) for child in copy.children]
            for child in copy.children:
                child.parent = copy
        if isinstance(copy, Mapping):
            copy.entries = {child.name: child for child in copy.children}
        return copy

    def _merge(self, node: Mapping) -> None:
        merge = node.entries.pop("<<")
        inherited = []
        for source in merge.children if isinstance(merge, Sequence) else [merge]:
            if not isinstance(source, Mapping):
                raise YamlError(merge.start, "`<<` takes a mapping or a list of mappings; correct it")
            for child in source.children:
                if child.name not in node.entries:
                    child.parent, child.borrowed = node, True
                    node.entries[child.name] = child
                    inherited.append(child)
        position = node.children.index(merge)
        node.children[position : position + 1] = inherited

    def _attach(self, node: Node, event: Any) -> None:
        if event.anchor and not node.is_alias:
            node.anchored = True
            self.anchors[event.anchor] = node
        node.lead, node.key = event.start_mark.index, None
        parent = node.parent = self.open[-1] if self.open else None
        if parent is None:
            self.roots.append(node)
        elif not isinstance(parent, Mapping):
            if not parent.flow:
                previous_end = parent.children[-1].end if parent.children else parent.start
                node.lead = _skip(_SKIP_GAP, self.text, previous_end)
            parent.children.append(node)
        elif self.pending_key is None:
            self.pending_key = self._as_key(node, parent)
        else:
            node.key, node.lead = self.pending_key, self.pending_key.lead
            parent.children.append(node)
            parent.entries[node.name] = node
            self.pending_key = None

    def _as_key(self, node: Node, parent: Mapping) -> Scalar:
        if not isinstance(node, Scalar):
            raise YamlError(node.start, f"a key must be text. {NO_TEMPLATES_HERE}")
        if node.value in parent.entries:
            raise YamlError(node.start, f"duplicate key `{node.value}`; remove or rename one of the two")
        return node
