"""Colour and wrapping. Users' text passes through here, and stays text."""

import os
import re
import shutil
import textwrap
from dataclasses import dataclass
from typing import TextIO

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_SPAN = re.compile(r"`[^`]*`")
_WIDEST = 110


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


@dataclass(frozen=True)
class Terminal:
    has_colour: bool = False
    width: int | None = None  # None leaves lines whole, for grep

    @classmethod
    def of(cls, stream: TextIO) -> "Terminal":
        is_screen = stream.isatty() and os.environ.get("TERM") != "dumb"
        has_colour = not os.environ.get("NO_COLOR") and (is_screen or bool(os.environ.get("FORCE_COLOR")))
        return cls(has_colour, min(shutil.get_terminal_size().columns, _WIDEST) if is_screen else None)

    def paint(self, text: str, colour: str = "") -> str:
        text = printable(text)
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if self.has_colour and colour else text

    def paragraph(self, text: str, lead: str = "  ", colour: str = "") -> list[str]:
        if self.width is None:
            return [self.paint(lead + text, colour)]
        # Code is there to be copied, so it is not broken across lines.
        joined = _CODE_SPAN.sub(lambda match: match[0].replace(" ", "\0"), printable(text))
        lines = textwrap.wrap(
            joined,
            max(self.width, 40),
            initial_indent=lead,
            subsequent_indent=" " * len(lead),
            break_long_words=False,
            break_on_hyphens=False,
        )
        return [self.paint(line.replace("\0", " "), colour) for line in lines]
