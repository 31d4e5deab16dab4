"""Predicates that give a closed list of values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refactorer.prose.patterns import after, mentions, phrase, skip
from refactorer.prose.words import nouns
from refactorer.prose.words import words as words_of

from . import cues
from .characters import character_set
from .constraints import OneOf, Pattern, Predicate, Unenforced
from .topic import Topic

_THESE = r"(?:values?|options?|choices?|picklist)"
_VALID = "(?:valid|allowed|allowable|accepted|acceptable|admitted|permitted|permissible|possible|supported|available|approved)"
HEADING = (
    rf"one among|one(?: of(?: (?:the (?:\w+ )?following|these))?(?: \w+)?~(?::|(?<=values),)| of(?: (?:the following|these))?(?: {_THESE})?|~:)|(?:choose|pick|select) from~:?"
    rf"|(?:{_VALID} (?:\w+ )?[\w-]+|{_THESE})(?:(?: (?:for|of|to) (?:this|these) \w+)? (?:are|is)~:?|~:| exist~:)|{_VALID} (?:values|options)(?= [`'\"])|{_VALID}(?: \([\w ]+\))?~:|enum~:"
)
_INTRODUCTION = (
    rf"(?:exactly |only |current(?:ly)? )*(?:two |three |four |five )?(?:{HEADING})(?:~(?:one of|only|limited to))?|{_VALID} (?:are|is)(?: only)?(?: the values)?|(?:limited|restricted) to"
    r"|only these (?:\w+ ){1,3}?\w+~:"
)
# What may stand right before a bare list. After any other word, that word may be part of the first value.
_BEFORE_A_LIST = rf"(?:[:(\[{{=]|\s[-–—]|be|is|are|from|among|out of|gives us|does|only|either|in|with|{cues.ADMITTING}|ha(?:s|ve)|use|order|book|do|writes|issues?|pick|choose|select|elect|enter)~$"
_GLOSSED = r"(?:^|\s)[-*•]\s+[`'\"]?([\w.-]+)[`'\"]?\s*(?:[:=(]|[-–—]\s|(?<=[A-Z]\s)\s*for\b|(?<=`)|(?<=`\s)|(?P<alone>(?=\n|$)))"
_QUOTED = r"`[\"']?([^`\"']{1,60})[\"']?`|\"([^\"]{1,60})\"|'([^']{1,60})'"
_WORD = r"(?!(?:or|and|nothing|that)\b)-?\w(?:[\w+&-]|[./](?=\w))*\+?"
_GLOSS = r"\((?:the )?default\)|\([^()]{1,80}\)"
_MEANING = (
    r"(?:for|means|=|--+|–|—)(?: (?!(?:or|and|only)\b)[a-z]+(?:-[a-z]+)?){1,4}(?=~(?:$|[,;)]|(?:or|and)\b))"
)
_BULLET = r"(?:[-*•]|(?<![^\n])[0-9][.)])(?=\s)"
_JOINT = rf"(?P<last>,?~(?:or|and))|[,|]|;(?= \w+(?:;|$))|{_BULLET}|/(?=\s)"
_CODED = r"`?(-?[0-9]{1,3})`?~(?:is|=|-|:|for|means)~[a-z][a-z -]{0,30}?(?=~(?:[,;)]|$))[,;]?"
# A bare value that holds one of these is a description of values, not a value.
_NOT_VALUES = frozenset(
    words_of(
        """a an the any anything something etc similar more so such like as if when unless but not no is are be
        must should can may will it its this that these their your my you they user for to from with by of
        on at than only also valid empty blank null omitted left custom id number string integer name email
        url date e g eg i ie ex example default optional required specific unique case exactly one either
        less fewer later earlier both which what see used set provided accept accepts supports allows choose pick use"""
    )
)
_CLOSED_BY_NATURE = frozenset(
    {"status", "state", "priority", "severity", "urgency", "direction", "visibility", "size"}
)
_OPEN_BY_NATURE = cues.vocabulary(
    "time date at timestamp id name url link email address city title description note comment text query summary"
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


@dataclass(frozen=True)
class GlossedList:
    start: int
    end: int
    choice: OneOf


def glossed_list(topic: Topic) -> GlossedList | None:
    """Under "Possible values:", bullets that each give a value and say what it means."""
    text = topic.written
    heading = phrase(rf"(?:{HEADING})(?=\s+[-*•]\s)").search(text)
    if heading is None or topic.kind not in ("text", "integer") or topic.holds_several_in_text:
        return None
    mark = text[heading.end() :].lstrip()[0]
    on_lines = rf"\n[ \t]*{re.escape(mark)}\s"
    is_on_lines = len(re.findall(on_lines, text[heading.end() :])) > 1
    bullet = on_lines if is_on_lines else rf"(?<![\w`])\s{re.escape(mark)}\s|{on_lines}|^\s+"
    starts = [each.start() + heading.end() for each in re.finditer(bullet, text[heading.end() :])]
    items = [re.compile(_GLOSSED).match(text, text.index(mark, start) - 1) for start in dict.fromkeys(starts)]
    values = tuple(dict.fromkeys(each[1] for each in items if each))
    opening = text[: heading.start()].rpartition(".")[2]
    if len(values) < 2 or not all(items) or mentions(f"{cues.SUPPOSING}|for|some|common", opening):
        return None
    if all(each and each["alone"] is not None for each in items):
        return None  # without meanings, it is read as any other list is
    choice = _choice(topic, _List(values, 0, False, ",", True))
    return GlossedList(heading.end() - 1, starts[-1] + 4, choice) if choice else None


def choice_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if topic.kind == "boolean":
        if match := phrase("(true)|false").match(text, position):
            is_only = mentions("must|has to|shall|only|not", text)
            yield Predicate(
                match.end(),
                (OneOf((bool(match[1]),)) if is_only else Unenforced(),),
                (OneOf((not match[1],)),),
            )
        return
    if topic.kind == "object":
        return
    if topic.holds_several_in_text:
        yield from _separated_values(topic, text, position)
        return
    yield from _coded_values(topic, text, position)
    lone = phrase(
        r"only (?:`([\w.-]+)`|\"([\w.-]+)\") is (?:currently )?(?:supported|allowed|accepted|valid)"
    ).match(text, position)
    lone = lone or phrase(r"(?<=must\sbe\s)(?:`([\w.-]+)`|\"([\w.-]+)\")$").match(text, position)
    lone = lone or phrase(
        r"only (?:\w+ )?(?:supported|allowed|valid|accepted) \w+ is (?:`([\w.-]+)`|\"([\w.-]+)\")$"
    ).match(text, position)
    if lone and topic.kind == "text":
        yield Predicate(lone.end(), (OneOf((lone[1] or lone[2],)),), None, True, True)
    before = text[:position]
    introduced = after(_INTRODUCTION, text, position)
    if introduced is None and topic.is_list and phrase("(?:[0-9]|one|two|three|more|any)~$").search(before):
        introduced = after("(?:of|from)(?: these| the following)?~:", text, position)
    if introduced is None and mentions("choose|pick|select", before):
        introduced = after("out of|from(?: among)?|(?:only )?among", text, position)
    either = after("either(?: be)?|only|namely", text, position)
    is_placed = (
        bool(introduced or either) or not before.strip() or phrase(_BEFORE_A_LIST).search(before) is not None
    )
    follows_the_opening = before.rstrip().endswith(",") and text == topic.opening and before.count(",") == 1
    follows_the_opening &= len(before.split()) > 1  # one word is the first of the list
    if not (is_placed or follows_the_opening):
        return
    found = _read_list(
        text,
        introduced or either or position,
        is_introduced=introduced is not None or after("only", text, position) is not None,
    )
    choice = _choice(topic, found) if found else None
    if found is None or choice is None or not _is_whole(topic, text, position, found, bool(introduced)):
        return
    is_counted = phrase(r"(?:only|exactly) (?:\w+ )?(?:two|three|four|five|[2-9]) \w+~:~$").search(before)
    closed = after(
        r"only|,?~(?:and )?nothing else(?: (?:flies|works|exists|counts|goes|will do))?", text, found.end
    )
    if closed and (found.joint == "or" or found.is_quoted or len(found.values) > 2):
        yield Predicate(closed, (choice,), None, True, True)
    elif (
        introduced
        or is_counted
        or (either and (found.joint == "or" or len(found.values) > 2))
        or found.joint == "|"
    ):
        yield Predicate(found.end, (choice,), None, True, True)
    else:
        # "Can be sick or tired" may be two adjectives; quotes, code or a third value show a list.
        is_code = (
            found.is_quoted
            or topic.is_numeric
            or any(re.search("[_A-Z]{2}|[_/]", each) for each in found.values)
        )
        is_closed = _is_closed_by_nature(topic)
        is_long = len(found.values) > 2
        if found.joint == "or" and (is_code or is_long or is_closed or found.values[0].lower() == "yes"):
            yield Predicate(found.end, (choice,), None, is_code or is_closed, True)
        elif found.joint == "or" and mentions("must|has to|shall", before):
            yield Predicate(found.end, (choice,))
        elif is_long:
            stands_alone = found.joint == "," and (
                is_closed
                or _is_aside_on_a_kind(topic, text, position, found)
                or _is_whole_set_of_codes(topic, text, position, found)
            )
            yield Predicate(
                found.end,
                (choice,),
                None,
                (is_code and mentions("supports|accepts", before)) or (found.is_quoted and found.has_glosses),
                stands_alone,
            )


def _is_whole(topic: Topic, text: str, position: int, found: _List, is_introduced: bool) -> bool:
    """Whether it is all of a list of values, and none of the words around has run into it."""
    is_a_remark = not is_introduced and not mentions(cues.REQUIRING, text[:position])
    if is_a_remark and not found.is_quoted and (found.values[-1] == "other" or _is_open_by_nature(topic)):
        return False
    if nouns(topic.name) in map(nouns, found.values) and ("_" in topic.name or found.is_quoted):
        return False  # it lists parameters, this one among them
    if after("(?:is|are) required|must|should", text, found.end) or not all(
        each in " ".join(topic.written.split()) for each in found.values
    ):
        return False
    if re.match(rf"\s*\n\s*{_BULLET}", text[found.end :]) or re.search(
        rf"\n\s*{_BULLET}\s*$", text[:position]
    ):
        return False  # more bullets are beside it
    if (
        not text[:position].strip()
        and after(f"{cues.SCOPING}|{cues.SUPPOSING}", text, 0)
        and not is_introduced
    ):
        return False  # "For London, Zurich or Paris, ..."
    if found.is_quoted:
        is_of_a_part = any(
            " /" in each or each[0] == "." for each in found.values
        )  # calls of an API, extensions
        return not (
            is_of_a_part
            or (
                after("fields|properties|keys|parameters", text, found.end)
                and not mentions("(?:sorted|ordered) by", text)
            )
            or re.search(r"[`'\"],\s*$", text[:position])
        )
    if (
        phrase(f"(?:{cues.ADMITTING}|{cues.GIVING}) \\S+").fullmatch(found.values[0])
        and " " not in found.values[1]
    ):
        return False
    starts = [each[0] for each in found.values]
    if starts[0].islower() and " " in found.values[0] and any(map(str.isupper, starts)):
        return False
    if (
        character_set(text, position)
        or sum(mentions("letters|digits|spaces?|underscores?|hyphens?|dash", each) for each in found.values)
        > 1
    ):
        return False
    if mentions("characters|chars|digits", found.values[-1]):
        return False
    sizes = [len(value.split()) for value in found.values]
    is_titled = (
        all(word[0].isupper() or not word[0].isalpha() for value in found.values for word in value.split())
        and not text.isupper()
    )
    if is_titled or (is_introduced and after(r"$|[(;)]", text, found.end) is not None):
        return True
    starts_the_description = not (
        text[:position].strip() or after("either", text, 0)
    ) and topic.text.startswith(text[:20])
    follows_a_comma = text[:position].rstrip().endswith(",")
    is_uneven = sizes[0] > max(sizes[1:]) or (
        sizes[-1] > max(sizes[:-1]) and not (len(sizes) > 2 and mentions("be", text[:position]))
    )
    return not (
        starts_the_description or is_uneven or (follows_a_comma and (max(sizes) > 1 or topic.is_numeric))
    )


def _separated_values(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    """One text that holds some of the values, with commas between. Those to sort by often take a sign."""
    start = after(rf"{_INTRODUCTION}|any of|{_VALID} values", text, position)
    found = _read_list(text, start, is_introduced=True) if start else None
    is_plain = found and all(re.fullmatch(r"[\w-]+", each) for each in found.values)
    if (
        found
        and is_plain
        and mentions("comma", topic.text)
        and not mentions(r"sort\w*|order\w*|prefix\w*|nested|dot", topic.text)
    ):
        option = f"({'|'.join(found.values)})"
        says = f"be one or more of {', '.join(found.values)}, with commas between"
        yield Predicate(
            found.end, (Pattern(f"^{option}(, ?{option})*$", says, found.values[0], "~"),), None, True, True
        )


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


def _is_whole_set_of_codes(topic: Topic, text: str, position: int, found: _List) -> bool:
    """ "Step type: trigger, send_email, delay, wait": nobody gives so many codes as examples."""
    is_all_that_follows = text[:position].rstrip().endswith(":") and not text[found.end :].strip()
    is_of_a_kind = topic.is_called("".join(nouns(text[:position])[-1:])) and len(found.values) > 3
    return is_all_that_follows and is_of_a_kind and any("_" in each for each in found.values)


def _is_open_by_nature(topic: Topic) -> bool:
    return not _OPEN_BY_NATURE.isdisjoint(nouns(topic.name)[-1:])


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
        re.search(r"[<>{}*\[\]]|\.\.\.|yyyy|xx(?!x*[ls]\b)|hh:mm|^[0-9]+-[0-9]+$", value, re.IGNORECASE)
        for value in values
    ):
        return None
    is_exact = found.is_quoted and not mentions(r"case[-\s]insensitive|any case", topic.text)
    return OneOf(values, not is_exact and not mentions(r"case[-\s]sensitive", topic.text), hint)


def _read_list(text: str, position: int, is_introduced: bool) -> _List | None:
    if slashed := phrase(r"\w+(?:/\w+){2,}(?=~(?:$|[,;)]| only))").match(text, position):
        return (
            _List(tuple(slashed[0].strip().split("/")), slashed.end(), False, ",", False)
            if is_introduced or after("only", text, slashed.end())
            else None
        )
    closer = after(r"[\[{]", text, position)
    has_bullets = after(_BULLET, text, position) is not None
    position = closer or skip(_BULLET, text, position)
    marks: set[str] = set()
    values: list[str] = []
    quoted: list[bool] = []
    joint, has_glosses, last_end = "", False, position
    while True:
        item = _read_value(text, position, is_introduced)
        # Among "de, fr", the words "it" and "no" are codes too.
        code = phrase(r"[a-z]{2}(?=~(?:$|[,;)]|(?:or|and|only)\b))").match(text, position)
        if item is None and code and values and all(len(each) == 2 for each in values):
            item = code[0].strip(), False, code.end()
        if (
            item is None
            and len(values) > 1
            and after(
                f"{cues.CLOSING}|any(?:thing)? (?:else|other)|others?|that|it|we|they|do not|no|so|if|which|otherwise|else",
                text,
                position,
            )
            and not after("others?~(?:$|[,)])", text, position)
        ):
            position = last_end
            break
        if item is None:
            return None  # the list goes on with something that is not a value
        value, is_quoted, position = item
        values.append(value)
        last_end = position
        quoted.append(is_quoted)
        is_code = is_quoted or (value.isupper() and not text.isupper()) or value.isdigit()
        gloss = phrase(_GLOSS).match(text, position) or (
            phrase(_MEANING).match(text, position) if is_code and is_introduced else None
        )
        following = phrase(_JOINT).match(text, gloss.end() if gloss else position)
        is_over = (
            following is None or joint == "and" or (joint == "or" and following[0].strip().lower() != joint)
        )
        if gloss and re.fullmatch(r"\s*\([A-Z]{2,3}\)", gloss[0]):
            return None  # the code in brackets may be the value
        if gloss and (has_glosses or not is_over):
            position, has_glosses = gloss.end(), True
        if following is None or is_over:
            break
        marks.add(following[0].strip())
        if "-" in marks and len(marks) > 1 and not has_bullets:
            return None  # "W - Win or P - Place": the dashes start meanings
        joint = following[0].strip(" \t\r\n,;-*•/.)0123456789").lower() or ","
        position = following.end()
    # Some quoted and some not: the bare ones are probably descriptions.
    if len(values) < 2 or len(set(quoted)) > 1:
        return None
    return _List(
        tuple(values), skip(r"[\]}]", text, position) if closer else position, quoted[0], joint, has_glosses
    )


def _read_value(text: str, position: int, is_introduced: bool) -> tuple[str, bool, int] | None:
    if match := phrase(_QUOTED).match(text, skip("an?(?= [`'\"])", text, position)):
        return next(group for group in match.groups() if group), True, match.end()
    match = phrase(
        rf"{_WORD}(?:[^\S\n]+(?!(?:(?<=(?-i:[A-Z]{{2}})\s)(?-i:for)|only|is|are|work|works|here|exists?|because|so|but|please)\b){_WORD})*"
    ).match(text, position)
    if match is None:
        return None
    words = match[0].lower().split()
    is_lone_word = (
        is_introduced
        and len(words) == 1
        and words[0] not in ("etc", "similar", "more", "e.g", "custom", "it", "we", "they", "the")
    )
    is_lone_word |= words == ["no"] and mentions("yes", text)
    is_lone_word |= (
        (is_introduced or len(words) > 1)
        and match[0].istitle()
        and words[0] not in ("any", "etc", "custom", "the", "a")
    )
    describes = (
        not _NOT_VALUES.isdisjoint(words)
        or words[0] in ("others", "e.g")
        or (len(words) > 1 and "other" in words)
    )
    if (
        len(words) > _MOST_WORDS
        or (describes and not is_lone_word)
        or (
            "/" in match[0]
            and len(match[0]) > 3
            and not match[0].istitle()
            and not _MEDIA_TYPE.fullmatch(match[0].strip())
        )
    ):
        return None
    return " ".join(match[0].split()), False, match.end()
