"""Reads a list of fields: "the ID, status (in bold) and who owns it"."""

import re
from dataclasses import dataclass, field

from refactorer.english.instructions.phrases import (
    ENOUGH,
    FORMAT_TAIL,
    LAYOUT_WORD,
    PREPOSED,
    QUESTION,
    SCOPE,
    SOURCE,
    opens_style,
)
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.sentences import masked

_JOINT = re.compile(
    r"\s*(?:[,;]\s*(?:(?:and|plus|&|along with|as well as|followed by|then)\s+(?:also\s+)?)?|\s(?:and(?: also)?|plus|&|\+|/|\||along with|together with|"
    r"as well as|but|followed by|alongside|next to|with(?=\s+(?:its|their|the)\b))\s|\s[-–—]+\s|—)\s*",
    re.IGNORECASE,
)
_ENDING = rf"{SOURCE}|(?:{SCOPE})(?! (?:unit|hour|day|month|year|page|seat|night))|to the user|only|please|fields$|{ENOUGH}"
# Words about wording, or about a kind of value rather than one field.
_NOT_A_FIELD = (
    rf"an? (?!link|url|count|description|list of).*|(?:.* )?(?:{LAYOUT_WORD}|emojis?|jargon|thanks|sorry|hello|empathy)(?<!^line)(?<!^the\sline)(?<!subject\sline)(?<!address\slines)"
    r"|it\b.*|them|this|that\b.*|these|those|yourself|things|everything|(?:all|any|no)\b.*|(?:the |your )?(?:results?|response|reply|answer|output|data|details|information|info)"
    r"|dates|times|timestamps|amounts|numbers|prices|links|urls|values|units|as\b.*|you\b.*"
)
_MOST_WORDS = 12


@dataclass(frozen=True)
class Item:
    text: str
    joint: str = ""  # what joins it to the one before: "," or "and"


@dataclass
class ItemList:
    end: int
    items: list[Item] = field(default_factory=list)
    styled: list[str] = field(default_factory=list)  # items that also say how they should look, in full


def read_items(text: str, position: int, excludes: bool = False) -> ItemList:
    outline = masked(text, brackets=True)
    if excludes:
        outline = outline.replace(" or ", " ,  ")
    found = ItemList(position)
    joint, separator = "", ""
    while position < len(text) and not (found.items and _ends_list(text, position)):
        position = skip(PREPOSED, text, position)
        following = _JOINT.search(outline, position)
        stop = following.start() if following else len(text)
        separator = separator or (following[0].strip()[:1] if following else "")
        if (
            following
            and following[0].strip()[:1] in (";", "-", "–", "—")
            and following[0].strip()[0] != separator
        ):
            following = None
        end = _end_of_name(outline, position, stop)
        words = " ".join(text[position:end].split())
        # A later item that is not understood is kept, to be missed, since stopping short would drop a field.
        if not words or (not found.items and not is_field_name(words)):
            break
        found.items.append(Item(words, joint))
        found.end = end
        goes_on = following is not None and not _ends_list(text, following.end())
        has_look = end < stop and not phrase(_ENDING).match(outline, end)
        look = phrase(FORMAT_TAIL).match(outline, end)
        if (
            has_look
            and goes_on
            and not (look and look.end() > stop)
            and not mentions(r"(?:in|as) an?(?: \w+)?$", text[end:stop])
        ):
            found.styled.append(text[position:stop])
        elif end < stop:
            following = None
        if (aside := re.search(r"\(([^()]*)\)", words)) and not re.fullmatch(
            r"`?[\w.\[\]]*[_.A-Z`][\w.\[\]]*`?", aside[1]
        ):
            found.styled.append(words)
        if following is None or following[0].strip().lower() == "but":
            break
        joint, position = "and" if following[0].strip().lower() in ("and", "&") else ",", following.end()
    return found


def is_field_name(words: str) -> bool:
    return len(words.split()) <= _MOST_WORDS and not phrase(_NOT_A_FIELD).fullmatch(words)


def _ends_list(text: str, position: int) -> bool:
    return opens_style(text, position) or after(rf"{SCOPE}|{FORMAT_TAIL}", text, position) is not None


def _end_of_name(outline: str, start: int, stop: int) -> int:
    is_question = after(QUESTION, outline, start) is not None
    for cut in phrase(rf"{_ENDING}|{FORMAT_TAIL}").finditer(outline, start + 1):
        if cut.start() >= stop:
            break
        # "Whether it is marked as spam" and "when it was ordered" are one question each.
        is_part_of_question = is_question and (
            outline[: cut.start()].endswith("once")
            or mentions(r"^(?:as|like|at|first|\w+ed|written|only)", cut[0].strip())
        )
        if not is_part_of_question and not (cut.end() >= stop and mentions("ordered", cut[0])):
            return cut.start()
    return stop
