"""Predicates that give a closed list of values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refactorer.prose.patterns import after, mentions, phrase, skip
from refactorer.prose.words import nouns
from refactorer.prose.words import words as words_of

from .constraints import OneOf, Predicate
from .topic import Topic

_THESE = "(?:values?|options?|choices?|picklist)"
_VALID = "(?:valid|allowed|allowable|accepted|accept[ai]ble|permitted|possible|supported|available)"
_INTRODUCTION = (
    rf"(?:(?:choose|pick|select|use) )?(?:exactly )?one(?: of(?: (?:the following|these))?(?: {_THESE})?~:?|~:)|(?:choose|pick|select) from~:?|(?<=choose\s)from"
    rf"|(?:the )?(?:only |two |three |four )?(?:{_VALID} )?{_THESE}(?: (?:are|is)~:?|~:)(?:~(?:one of|only))?|{_VALID} are(?: only)?(?: the values)?|{_VALID}~:|enum~:|limited to|restricted to"
)
_CLOSES_A_LIST = r"nothing else|no others?(?: \w+)?|that'?s it|the whole list|anything else|other \w+ are invalid|any other \w+|somewhere else"
_QUOTED = r"`[\"']?([^`\"']{1,60})[\"']?`|\"([^\"]{1,60})\"|'([^']{1,60})'"
_WORD = r"(?!(?:or|and|nothing|thats|that)\b)-?\w(?:[\w+&-]|[./](?=\w))*\+?"
_GLOSS = r"\((?:the )?default\)|\([^()]{1,80}\)"
_BULLET = r"(?:[-*•]|(?<![^\n])[0-9][.)])(?=\s)"
_JOINT = rf"(?P<last>,?~(?:or|and))|[,|]|{_BULLET}|/(?=\s)"
_CODED = r"`?(-?[0-9]{1,3})`?~(?:is|=|-|:|for|means)~[a-z][a-z -]{0,30}?(?=~(?:[,;)]|$))[,;]?"
# A bare value that holds one of these is a description of values, not a value.
_NOT_VALUES = frozenset(
    words_of(
        """a an the any anything something etc similar more so such like as if when unless but not no is are be
        must should can may will it its this that these their your my you they user for to from with by of
        on at than only also valid empty blank null omitted left custom id number string integer name email
        url date e g eg i ie ex example default optional required specific unique case exactly one either
        both which what see used set provided accept accepts supports allows choose pick use"""
    )
)
_CLOSED_BY_NATURE = frozenset(
    {"status", "state", "priority", "severity", "urgency", "direction", "visibility", "size"}
)
_MEDIA_TYPE = re.compile(r"(?:image|application|text|audio|video)/[\w.+-]+")
_MOST_WORDS = 3


@dataclass(frozen=True)
class _List:
    values: tuple[str, ...]
    end: int
    is_quoted: bool
    joint: str  # the last: `or`, `and`, `|` or `,`
    has_glosses: bool


def choice_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if topic.kind == "boolean":
        if end := after("only true is (?:accepted|allowed|valid)", text, position):
            yield Predicate(end, (OneOf((True,)),), None, True, True)
        if match := phrase("(true)|false").match(text, position):
            yield Predicate(match.end(), (OneOf((bool(match[1]),)),), (OneOf((not match[1],)),))
        return
    if topic.kind == "object" or topic.holds_several_in_text:
        return
    yield from _coded_values(topic, text, position)
    if topic.kind == "text" and (
        lone := phrase(
            r"only (?:`([\w.-]+)`|\"([\w.-]+)\") is (?:currently )?(?:supported|allowed|accepted|valid)"
        ).match(text, position)
    ):
        yield Predicate(lone.end(), (OneOf((lone[1] or lone[2],)),), None, True, True)
    introduced = after(_INTRODUCTION, text, position)
    if introduced is None and re.search(r"(?i)\b(?:be|is)$", text[:position].rstrip()):
        introduced = after(":", text, position)
    either = after("either(?: be)?|only", text, position)
    found = _read_list(text, introduced or either or position, is_introduced=introduced is not None)
    choice = _choice(topic, found) if found else None
    if found is None or choice is None:
        return
    starts_midway = re.search(r"[`'\"]\s*(?:\([^()]*\))?,\s*$", text[:position]) is not None
    if starts_midway or (nouns(topic.name) in map(nouns, found.values) and "_" in topic.name):
        return  # or it lists parameters, this one among them
    is_bare = not (introduced or found.is_quoted)
    sizes = [len(value.split()) for value in found.values]
    follows_a_comma = text[:position].rstrip().endswith(",")
    if is_bare and (
        sizes[0] > max(sizes[1:])
        or (follows_a_comma and (max(sizes) > 1 or text != topic.opening))
        or (not text[:position].strip() and topic.text.startswith(text[:20]))
    ):
        return  # the words before the list have run into its first value
    if after("(?:is|are) required|must|should", text, found.end) or (
        re.search(r"[\w`'\"],\s*$", text[:position]) and is_bare and topic.is_numeric
    ):
        return
    is_counted = (
        phrase(r"(?:only|exactly) (?:\w+ )?(?:two|three|four|five|[2-9]) \w+~:~$").search(text[:position])
        is not None
    )
    if is_counted or (mentions(_CLOSES_A_LIST, topic.text) and (found.joint != "," or len(found.values) > 2)):
        yield Predicate(found.end, (choice,), None, True, True)
    elif closed := after(r"only|,?~(?:and )?nothing else", text, found.end):
        yield Predicate(closed, (choice,), None, True, True)
    elif (
        not introduced
        and found.joint == "and"
        and len(found.values) > 2
        and all(re.fullmatch(r"[A-Z0-9_]+", each) for each in found.values)
    ):
        yield Predicate(found.end, (choice,), None, mentions("supports|accepts", text[:position]), False)
    elif introduced or (either and found.joint == "or") or found.joint == "|":
        yield Predicate(found.end, (choice,), None, True, True)
    elif found.joint == "or":
        # "Can be sick or tired" may be two adjectives; quotes, code or a third value show a list.
        is_code = (
            found.is_quoted
            or topic.is_numeric
            or any(re.search("[_A-Z]{2}|[_/]", each) for each in found.values)
        )
        is_plain_list = (
            len(found.values) > 2 or found.values[0].lower() == "yes" or _is_closed_by_nature(topic)
        )
        if is_code or is_plain_list:
            yield Predicate(found.end, (choice,), None, is_code or _is_closed_by_nature(topic), True)
    elif (
        found.joint == ","
        and len(found.values) > 2
        and (_is_closed_by_nature(topic) or _is_aside_on_a_kind(topic, text, position, found))
    ):
        yield Predicate(found.end, (choice,), None, False, True)


def _coded_values(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    """As in "1 is Critical, 2 is High, 3 is Low"."""
    codes = []
    while match := phrase(_CODED).match(text, position):
        codes.append(match[1])
        position = match.end()
    if len(codes) > 2 and after(r"\)|$", text, position) is not None:
        yield Predicate(
            position, (OneOf(tuple(map(int, codes) if topic.is_numeric else codes)),), None, True, True
        )


def _is_aside_on_a_kind(topic: Topic, text: str, position: int, found: _List) -> bool:
    """ "Type of change (normal, standard, emergency)", whose lower case shows values rather than examples."""
    is_bracketed = text[:position].rstrip().endswith("(") and after(r"\)", text, found.end) is not None
    return (
        is_bracketed
        and nouns(topic.name)[-1:] in (("type",), ("mode",), ("level",))
        and all(map(str.islower, found.values))
    )


def _is_closed_by_nature(topic: Topic) -> bool:
    is_place = mentions("address|country|province|us|city", topic.text)
    return not _CLOSED_BY_NATURE.isdisjoint(nouns(topic.name)[-1:]) and not is_place


def _choice(topic: Topic, found: _List) -> OneOf | None:
    values = tuple(dict.fromkeys(found.values))
    hint = "" if found.has_glosses or topic.is_list or found.is_quoted else f"One of: {', '.join(values)}"
    if topic.is_numeric:
        if not all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", value) for value in values):
            return None
        return OneOf(tuple(float(value) if "." in value else int(value) for value in values), hint=hint)
    # A placeholder or a layout stands for many values.
    if any(
        re.search(r"[<>{}*\[\]]|\.\.\.|yyyy|xx|hh:mm|^[0-9]+-[0-9]+$", value, re.IGNORECASE)
        for value in values
    ):
        return None
    is_exact = found.is_quoted and not mentions(r"case[-\s]insensitive|any case", topic.text)
    return OneOf(values, not is_exact and not mentions(r"case[-\s]sensitive", topic.text), hint)


def _read_list(text: str, position: int, is_introduced: bool) -> _List | None:
    closer = after(r"\[", text, position)
    position = closer or skip(_BULLET, text, position)
    values: list[str] = []
    quoted: list[bool] = []
    joint, has_glosses, last_end = "", False, position
    while True:
        item = _read_value(text, position, is_introduced)
        if item is None and len(values) > 1 and after(_CLOSES_A_LIST + "|that is|don't|so", text, position):
            position = last_end
            break
        if item is None:
            return None  # the list goes on with something that is not a value
        value, is_quoted, position = item
        values.append(value)
        last_end = position
        quoted.append(is_quoted)
        gloss = phrase(_GLOSS).match(text, position)
        following = phrase(_JOINT).match(text, gloss.end() if gloss else position)
        is_over = following is None or (joint in ("or", "and") and following[0].strip().lower() != joint)
        if gloss and (has_glosses or not is_over):
            position, has_glosses = gloss.end(), True
        if following is None or is_over:
            break
        joint = following[0].strip(" \t\r\n,-*•/.)0123456789").lower() or ","
        position = following.end()
    # Some quoted and some not: the bare ones are probably descriptions.
    if len(values) < 2 or len(set(quoted)) > 1:
        return None
    return _List(
        tuple(values), skip(r"\]", text, position) if closer else position, quoted[0], joint, has_glosses
    )


def _read_value(text: str, position: int, is_introduced: bool) -> tuple[str, bool, int] | None:
    if match := phrase(_QUOTED).match(text, position):
        return next(group for group in match.groups() if group), True, match.end()
    match = phrase(rf"{_WORD}(?:[^\S\n]+(?!only\b){_WORD})*").match(text, position)
    if match is None:
        return None
    words = match[0].lower().split()
    is_lone_word = (
        is_introduced and len(words) == 1 and words[0] not in ("etc", "similar", "more", "e.g", "custom")
    )
    is_lone_word |= words == ["no"] and mentions("yes", text)
    is_lone_word |= (
        is_introduced and match[0].istitle() and words[0] not in ("any", "etc", "custom", "the", "a")
    )
    describes = (
        not _NOT_VALUES.isdisjoint(words)
        or words[0] in ("others", "e.g")
        or (len(words) > 1 and "other" in words)
    )
    if (
        len(words) > _MOST_WORDS
        or (describes and not is_lone_word)
        or ("/" in match[0] and len(match[0]) > 3 and not _MEDIA_TYPE.fullmatch(match[0].strip()))
    ):
        return None
    return " ".join(match[0].split()), False, match.end()
