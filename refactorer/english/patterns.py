"""The terminals of the prose grammars."""

import re
from functools import cache

_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{0,500}\)")
_DOUBLE_TICKS = re.compile(r"``([^`]{1,200})``")
_EMPHASIS = re.compile(r"(?<![\w*])\*(\w[\w ]{0,60}\w)\*(?![\w*])")
_PLAIN = str.maketrans("‘’“”\u00a0−", "''\"\" -")


@cache
def phrase(pattern: str) -> re.Pattern[str]:
    """Matches in any case, across line breaks, and never part of a word. `~` is an optional blank."""
    spaced = pattern.replace(" ", r"\s+").replace("~", r"\s*")
    return re.compile(rf"\s*(?:(?<!\w)|(?!\w))(?:{spaced})(?:(?<!\w)|(?!\w))", re.IGNORECASE)


def after(pattern: str, text: str, position: int) -> int | None:
    """Where the phrase ends, if it is next."""
    match = phrase(pattern).match(text, position)
    return match.end() if match else None


def skip(pattern: str, text: str, position: int) -> int:
    end = after(pattern, text, position)
    return position if end is None else end


def mentions(pattern: str, text: str) -> bool:
    return phrase(pattern).search(text) is not None


def plain(text: str) -> str:
    """Straight quotes and no Markdown links or bold, with every offset as it was."""
    text = _LINK.sub(lambda link: f" {link[1]}".ljust(len(link[0])), text.translate(_PLAIN))
    return _DOUBLE_TICKS.sub(r" `\1` ", _EMPHASIS.sub(r" \1 ", text.replace("**", "  ")))
