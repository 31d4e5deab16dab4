"""Predicates on which characters a text may hold."""

import re
from collections.abc import Iterator

from refactorer.prose.patterns import after, phrase, skip
from refactorer.prose.words import listed

from .constraints import Pattern, Predicate, Unenforced
from .topic import Topic

# Plain "letters" lets in any that is not ASCII, so that no name in another alphabet is refused.
_OTHER_ALPHABETS = "À-ɏͰ-ϿЀ-ӿ"
_UPPER, _LOWER = r"(?:upper[-\s]?case|capital)", r"lower[-\s]?case"
# Words for a class of characters, the class, and its name for the user.
_CLASSES = (
    (
        rf"(?:{_UPPER}|upper) (?:and|or) {_LOWER} letters|(?:{_LOWER}|lower) (?:and|or) {_UPPER} letters",
        "A-Za-z",
        "letters",
    ),
    (rf"{_LOWER} alphanumerics?(?: characters)?", "a-z0-9", "lowercase letters, digits"),
    (rf"{_UPPER} alphanumerics?(?: characters)?", "A-Z0-9", "capital letters, digits"),
    (rf"{_UPPER} (?:letters|A-Z)|capitals|(?-i:A-Z)", "A-Z", "capital letters"),
    (rf"{_LOWER} (?:letters|a-z)|(?-i:a-z)", "a-z", "lowercase letters"),
    (r"alpha-?numerics?(?: characters)?", "A-Za-z0-9", "letters, digits"),
    ("letters", f"A-Za-z{_OTHER_ALPHABETS}", "letters"),
    ("digits|numbers|numerals|numeric(?: characters)?|0-9", "0-9", "digits"),
    ("spaces?|whitespace|blanks", " ", "spaces"),
    ("hyphens?|dash(?:es)?", "-", "hyphens"),
    ("underscores?", "_", "underscores"),
    ("periods?|dots?|full stops?", ".", "dots"),
    ("commas?", ",", "commas"),
    ("colons?", ":", "colons"),
    ("apostrophes?", "'", "apostrophes"),
    ("(?:forward )?slash(?:es)?", "/", "slashes"),
    ("plus(?: signs?)?", "+", "plus signs"),
    ("ampersands?", "&", "ampersands"),
)
_SYMBOL = r"[`'\"]([-_.,:/+@#*])[`'\"]|([-_+@#*])(?=[\s,]|$)"
_GLOSS = r"\([^()\s]{1,3}\)|\([`'\"].[`'\"]\)|\((?-i:[A-Za-z0-9-]{3,6})\)|`.`"
_CONTAIN = (
    "contains?|containing|include|have|use|using|consists? of|consisting of|made(?: up)? of|composed of|with"
)


def character_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if topic.kind != "text" or topic.holds_several_in_text:
        return
    opening = phrase(
        rf"(?P<verb>(?:only )?(?:{_CONTAIN}))?~(?P<only>only|nothing but|all)?~(?P<none>no|without|any)?"
        r"(?P<intro>(?:the )?(?:valid|allowed|permitted) characters(?: are|~:))?"
    ).match(text, position)
    if opening is None:
        return
    classes, end = _read_classes(text, opening.end())
    if not classes:
        return
    characters = "".join(dict.fromkeys(sorted((each for each, _ in classes), key=lambda each: each == "-")))
    names = list(dict.fromkeys(name for _, names in classes for name in names.split(", ")))
    closing = after("only|and nothing else|(?:are |is )?allowed", text, end)
    is_closed = bool(opening["only"] or opening["intro"] or after("only|and nothing else", text, end))
    is_closed = is_closed or bool(
        re.match(r"only|consist|made|composed", opening["verb"] or "", re.IGNORECASE)
    )
    first = characters[0]
    absent = Pattern(f"[{characters}]", f"have no {listed(names, 'or')}", "~", f"~{first}~", forbidden=True)
    only = Pattern(f"^[{characters}]*$", f"have only {listed(names)}", first * 3, f"{first}~{first}")
    if (opening["none"] or "").lower() in ("no", "without"):
        yield Predicate(closing or end, (absent,), None, False, True)
    elif not re.search("[A-Za-z0-9]", characters):
        yield Predicate(end, (Unenforced(),), (absent,))
    elif is_closed:
        yield Predicate(closing or end, (only,), None, True, True)
    elif opening["verb"]:
        yield Predicate(end, (Unenforced(),), (absent,))
    elif re.match(r"\s*alpha", text[opening.end() :], re.IGNORECASE):
        yield Predicate(end, (only,), None, False, True)


def _read_classes(text: str, position: int) -> tuple[list[tuple[str, str]], int]:
    classes: list[tuple[str, str]] = []
    end = position
    while found := _read_class(text, position):
        classes.append(found[:2])
        end = skip(_GLOSS, text, found[2])
        separator = after(r",~(?:and|or)?|and/or|and|or|&|/", text, end)
        if separator is None:
            break
        position = separator
    return classes, end


def _read_class(text: str, position: int) -> tuple[str, str, int] | None:
    for words, characters, name in _CLASSES:
        if end := after(words, text, position):
            return characters, name, end
    if symbol := phrase(_SYMBOL).match(text, position):
        mark = symbol[1] or symbol[2]
        return mark, mark, symbol.end()
    return None
