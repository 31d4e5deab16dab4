"""Offsets in a file's text, as the protocol's positions and back. Only CR and LF end a line."""

from bisect import bisect_right

from lsprotocol import types

from refactorer.source.document import LINE_BREAK

_BOM = "\ufeff"
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, text: str, encoding: str) -> None:
        """`text` is as the editor has it. Offsets, like the engine's, do not count a byte order mark."""
        self.codec, self.unit = _UNITS[encoding]
        self.mark = self._width(_BOM) if text.startswith(_BOM) else 0
        self.text = text.removeprefix(_BOM)
        self.starts = [0, *(match.end() for match in LINE_BREAK.finditer(self.text))]

    def _width(self, text: str) -> int:
        return len(text.encode(self.codec, "surrogatepass")) // self.unit

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self.starts, offset) - 1
        return types.Position(
            line, self._width(self.text[self.starts[line] : offset]) + self.mark * (line == 0)
        )

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offset_at(self, line: int, column: int) -> int:
        """From a line and a column that count characters from 1."""
        return min(self.starts[min(line, len(self.starts)) - 1] + column - 1, len(self.text))

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self.starts):
            return len(self.text)
        offset = self.starts[position.line]
        end, left = self.line_end(offset), position.character - self.mark * (position.line == 0)
        while offset < end and left > 0:
            left -= self._width(self.text[offset])
            offset += 1
        return offset

    def line_end(self, offset: int) -> int:
        match = LINE_BREAK.search(self.text, offset)
        return match.start() if match else len(self.text)
