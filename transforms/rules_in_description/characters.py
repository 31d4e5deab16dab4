"""Predicates on which characters a text may hold."""

import re
from collections.abc import Iterator

from refactorer.prose.patterns import after, mentions, phrase, skip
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
    ("hex(?:adecimal)?(?: (?:digits|characters))?", "0-9A-Fa-f", "hexadecimal digits"),
    ("letters", f"A-Za-z{_OTHER_ALPHABETS}", "letters"),
    ("digits|numbers|numerals|numeric(?: characters)?|0-9", "0-9", "digits"),
    ("spaces?|white~space|blanks", " ", "spaces"),
    ("hyphens?|dash(?:es)?", "-", "hyphens"),
    ("underscores?", "_", "underscores"),
    ("periods?|dots?|full stops?", ".", "dots"),
    ("commas?", ",", "commas"),
    ("colons?", ":", "colons"),
    ("apostrophes?", "'", "apostrophes"),
    ("(?:an? )?(?:forward )?slash(?:es)?", "/", "slashes"),
    ("plus(?: signs?)?", "+", "plus signs"),
    ("(?:the |an )?@ (?:signs?|symbols?)", "@", "@ signs"),
    ("ampersands?", "&", "ampersands"),
    ("(?:an )?asterisks?", "*", "asterisks"),
)
_SYMBOL = r"[`'\"]([-_.,:/+@#*])[`'\"]|([-_+@#*])(?=[\s,]|$)"
_GLOSS = r"\([^()\s]{1,3}\)|\([`'\"].[`'\"]\)|\((?-i:[A-Za-z0-9-]{3,6})\)|`.`"
_NEXT_RULE = (
    r"must|can|cannot|can't|should|may|be|is|are|it|has|have|no|not|nothing|max\w*|min\w*|up to|at|between|starts?|starting|begins?|ends?|"
    r"so|because|please|e\.g|for example|such as|like|with|[0-9]+|one|two|three|four|five|six|eight|ten"
)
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
    yield from _counted_characters(text, position)
    if end := after(r"(?:all |in )?lower[-\s]?case(?=~(?:$|[,)]| only))", text, position):
        yield Predicate(
            end, (Pattern("[A-Z]", "be in lower case", "abc", "Abc", forbidden=True),), stands_alone=True
        )
    classes, end = _read_classes(text, opening.end())
    if not classes:
        return
    characters = "".join(dict.fromkeys(sorted((each for each, _ in classes), key=lambda each: each == "-")))
    names = list(dict.fromkeys(name for _, names in classes for name in names.split(", ")))
    goes_on = after(r",?~(?:and|or)|,", text, end)
    if goes_on and not after(_NEXT_RULE, text, goes_on):
        return  # the list goes on with characters that are not understood
    closing = after("only|and nothing else|(?:are |is )?allowed", text, end)
    is_closed = bool(opening["only"] or opening["intro"] or after("only|and nothing else", text, end))
    is_closed = (
        is_closed
        or re.search(r"(?i)\bonly\s+(?:\w+\s+)?$", f"{text[max(position - 20, 0) : position].rstrip()} ")
        is not None
    )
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
    elif re.match(r"\s*alpha", text[opening.end() :], re.IGNORECASE) and not mentions("names|words", text):
        yield Predicate(end, (only,), None, False, True)


def _counted_characters(text: str, position: int) -> Iterator[Predicate]:
    """As in "1-12 uppercase letters or digits"."""
    counts = phrase(
        r"(?:exactly |between )?([0-9]{1,3})(?:~(?:[-–]|to|and)~([0-9]{1,3}))?(?:-character)?"
    ).match(text, position)
    classes, end = _read_classes(text, counts.end()) if counts else ([], 0)
    if (
        counts
        and classes
        and [each for each, _ in classes] != ["0-9"]
        and 0 < int(counts[1]) <= int(counts[2] or counts[1])
    ):
        characters = "".join(
            dict.fromkeys(sorted((each for each, _ in classes), key=lambda each: each == "-"))
        )
        names = listed(list(dict.fromkeys(name for _, name in classes)), "or")
        repeat = ",".join(filter(None, counts.groups()))
        good = characters[0] * int(counts[1])
        pattern = Pattern(
            f"^[{characters}]{{{repeat}}}$", f"be {repeat.replace(',', ' to ')} {names}", good, f"{good}~"
        )
        yield Predicate(skip("string|characters", text, end), (pattern,), None, False, True)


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
    if written := phrase(
        r"(?:the )?(?:following )?(?:characters~:?)?~`?\[((?-i:a-z|A-Z|0-9|[-_.@*+\s]){2,30})\]`?"
    ).match(text, position):
        parts = re.findall(r"a-z|A-Z|0-9|\S", written[0][written[0].index("[") + 1 : written[0].rindex("]")])
        return "".join(sorted(parts, key=lambda part: part == "-")), ", ".join(parts), written.end()
    if symbol := phrase(_SYMBOL).match(text, position):
        mark = symbol[1] or symbol[2]
        return mark, mark, symbol.end()
    return None
