"""Predicates on which characters a text may hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.constraints import Pattern, Predicate, Unenforced
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.words import listed

# Plain "letters" lets in any that is not ASCII, so that no name in another alphabet is refused.
_OTHER_ALPHABETS = "À-ῼぁ-힣"  # Latin with accents to Greek, with the scripts of Asia between; kana to Hangul
_UPPER, _LOWER = r"(?:upper[-\s]?case|capital)", r"(?:lower[-\s]?case|small)"
# Words for a class of characters, the class, and its name for the user.
_CLASSES = (
    (
        rf"(?:{_UPPER}|upper) (?:and|or) {_LOWER} letters|(?:{_LOWER}|lower) (?:and|or) {_UPPER} letters",
        "A-Za-z",
        "letters",
    ),
    (rf"{_LOWER} alphanumerics?", "a-z0-9", "lowercase letters, digits"),
    (rf"{_UPPER} alphanumerics?", "A-Z0-9", "capital letters, digits"),
    (rf"{_UPPER} (?:letters?|A-Z)|capitals|(?-i:A-Z)", "A-Z", "capital letters"),
    (rf"{_LOWER} (?:letters?|a-z)|(?-i:a-z)", "a-z", "lowercase letters"),
    (r"alpha-?numerics?", "A-Za-z0-9", "letters, digits"),
    ("hex(?:adecimal)?(?: digits)?", "0-9A-Fa-f", "hexadecimal digits"),
    ("letters?|alphabetic", f"A-Za-z{_OTHER_ALPHABETS}", "letters"),
    ("digits?|numbers|numerals|numeric|0-9", "0-9", "digits"),
    ("(?:a )?spaces?|white~spaces?|blanks", " ", "spaces"),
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
    ("asterisks?", "*", "asterisks"),
)
_PROPER_NAMES = frozenset({"name", "surname", "city", "town", "country"})
_SYMBOL = r"[`'\"]([-_.,:/+@#*<>&;=%!?$|])[`'\"]|([-_+@#*])(?=[\s,]|$)"
_GLOSS = r"\([^()\s]{1,3}\)|\([`'\"].[`'\"]\)|\((?-i:[A-Za-z0-9-]{3,6})\)|`.`"
_NEXT_RULE = (
    r"must|can|cannot|can't|should|may|be|is|are|it|has|have|no|not|nothing|max\w*|min\w*|up to|at|between|starts?|starting|begins?|ends?|"
    r"so|because|please|e\.g|for example|such as|like|with|[0-9]+|one|two|three|four|five|six|eight|ten"
)


@dataclass(frozen=True)
class CharacterSet:
    characters: str  # to put between brackets
    names: list[str]
    end: int


def character_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if topic.kind != "text" or topic.holds_several_in_text:
        return
    yield from _counted_characters(text, position)
    yield from _first_character(text, position)
    yield from _needed_character(text, position)
    case = phrase(
        rf"(?:in )?(?:all )?(?:(?P<lower>{_LOWER})|upper[-\s]?case|caps)(?=~(?:$|[,)]| only| and (?:be|must|can|contain|have)\b))"
    ).match(text, position)
    # "It will be uppercase" may mean that it is made so, whatever is given.
    if case and not mentions("will be|gets?|made|stored|saved", text[:position]):
        wrong, name, good = ("[A-Z]", "lower", "abc") if case["lower"] else ("[a-z]", "upper", "ABC")
        yield Predicate(
            case.end(),
            (Pattern(wrong, f"be in {name} case", good, "Abc", forbidden=True),),
            stands_alone=True,
        )
    intro = after(
        r"(?:valid|allowed|permitted) characters(?: are|~:)|charset~:|nothing but|(?:consists?|consisting|made(?: up)?|composed) of",
        text,
        position,
    )
    found = character_set(text, intro or position)
    goes_on = after(r",?~(?:and|or)|,", text, found.end) if found else None
    has_a_lone_stop = re.search(
        r"\s\.\s+(?:[^\w\s]|_)", topic.written
    )  # one more character, and no sentence's end
    if found is None or has_a_lone_stop or (goes_on and not after(_NEXT_RULE, text, goes_on)):
        return  # the list goes on with characters that are not understood
    if after(
        "(?:only )?(?:after|thereafter|afterwards|before|for the rest|in between|between)", text, found.end
    ) and not after("(?:only )?between [0-9]+", text, found.end):
        return  # they are one part of it
    characters, first = found.characters, found.characters[0]
    if (
        found.names == ["letters"]
        and topic.own_words & _PROPER_NAMES
        and not mentions("spaces?|one word", topic.text)
    ):
        # "Letters only" keeps digits out of a name, and not Ann Lee or O'Neil.
        characters = f"{characters} '.-"
    absent = Pattern(
        f"[{characters}]", f"have no {listed(found.names, 'or')}", "~", f"~{first}~", forbidden=True
    )
    only = Pattern(f"^[{characters}]*$", f"have only {listed(found.names)}", first * 3, f"{first}~{first}")
    closing = after(
        "only|,?~(?:and )?nothing else|are the only (?:\\w+ ){0,3}?(?:allow|accept)\\w+", text, found.end
    )
    is_closed = (
        intro
        or closing
        or phrase(r"(?:only|just)(?: (?:contains?|be|use|have|include|accepts?|allows?|of))?~$").search(
            text[:position]
        )
    )
    if "0-9" in characters and re.search("[Aa]", characters):
        is_closed = is_closed or phrase(r"[0-9] char\w+(?: long)?[,:]~$").search(text[:position])
        is_closed = is_closed or (
            len(found.names) > 2
            and phrase("(?:can|may) contain~$").search(text[:position])
            and not text[found.end :].strip()
        )
    starts_midway = (
        phrase(r"(?:[,/]|and|or)~$").search(text[:position])
        and not phrase(r"char\w+(?: long)?,~$").search(text[:position])
        and mentions(r"contains?|include|allowed", text[:position].rpartition(" and ")[2] or text[:position])
    )
    is_word_for_all = (
        after("alpha\\w*", text, position)
        and not mentions("names|words|an|one", text[: found.end])
        and not (
            mentions(r"special|alphanumeric~\([0-9]+\)", text)
            or topic.own_words & {"url", "href", "email", "city"}
        )
    )
    if re.search("[A-Za-z0-9]", characters) and (is_closed or is_word_for_all) and not starts_midway:
        yield Predicate(closing or found.end, (only,), None, True, True)
    elif phrase(r"(?:no|(?:not|never) (?:\w+ )?(?:contain|include|have|use|allow)(?: any| an?)?)~$").search(
        text[:position]
    ) or (
        after("(?:anywhere )?(?:are|is) not (?:allowed|permitted)", text, found.end)
        and _starts_a_clause(text[:position])
    ):
        yield Predicate(found.end, (Unenforced(),), (absent,))


def _starts_a_clause(before: str) -> bool:
    """Not the end of a longer list: "brackets, quotes, and slashes"."""
    return not before.strip() or (phrase("(?:characters|long), and~$").search(before) is not None)


def _counted_characters(text: str, position: int) -> Iterator[Predicate]:
    """As in "1-12 uppercase letters or digits"."""
    counts = phrase(
        r"(?:exactly |between )?([0-9]{1,3})(?:~(?:[-–]|to|and)~([0-9]{1,3}))?(?:-character)?"
    ).match(text, position)
    found = character_set(text, counts.end()) if counts else None
    if (
        counts
        and found
        and not phrase(f"(?:{cues.COMPARING})~$").search(text[:position])
        and found.characters != "0-9"
        and re.search("[Aa]", found.characters)
        and 0 < int(counts[1]) <= int(counts[2] or counts[1])
    ):
        repeat = ",".join(filter(None, counts.groups()))
        good = found.characters[0] * int(counts[1])
        says = f"be {repeat.replace(',', ' to ')} {listed(found.names, 'or')}"
        pattern = Pattern(f"^[{found.characters}]{{{repeat}}}$", says, good, f"{good}~")
        yield Predicate(skip("string|characters", text, found.end), (pattern,), None, False, True)


def _first_character(text: str, position: int) -> Iterator[Predicate]:
    start = after(r"(?:start|begin)s? with an?", text, position)
    found = character_set(text, start) if start else None
    if found and not after(r",?~(?:or|followed|then)", text, found.end):
        says = f"start with one of: {', '.join(found.names)}"
        pattern = Pattern(f"^[{found.characters}]", says, found.characters[0], "~")
        denied = replace(pattern, says=f"not {says}", good=pattern.bad, bad=pattern.good, forbidden=True)
        yield Predicate(found.end, (pattern,), (denied,))


def _needed_character(text: str, position: int) -> Iterator[Predicate]:
    """As in "at least one digit"."""
    start = after("at least (?:one|1)", text, position)
    found = character_set(text, start, is_one=True) if start else None
    if (
        found
        and mentions("contains?|include|have|needs?|with", text[:position])
        and not after(",?~or", text, found.end)
    ):
        says = f"have at least one of: {', '.join(found.names)}"
        yield Predicate(
            found.end, (Pattern(f"[{found.characters}]", says, found.characters[0], "~"),), stands_alone=True
        )


def character_set(text: str, position: int, is_one: bool = False) -> CharacterSet | None:
    """A list of classes of characters. `is_one` takes only those joined by "or"."""
    classes: list[tuple[str, str]] = []
    start: int | None = position
    while start is not None and (found := _read_class(text, start)):
        classes.append(found[:2])
        position = skip("characters?|chars", text, skip(_GLOSS, text, found[2]))
        start = after(
            "or" if is_one else r",~(?:and|or)?|and/or|and|or|&|/|(?=digits|numbers)", text, position
        )
    characters = "".join(dict.fromkeys(sorted((each for each, _ in classes), key=lambda each: each == "-")))
    names = list(
        dict.fromkeys(
            name for _, names in classes for name in (names.split(", ") if len(names) > 1 else names)
        )
    )
    return CharacterSet(characters, names, position) if classes else None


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
