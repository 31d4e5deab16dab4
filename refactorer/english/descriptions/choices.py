"""Predicates that give a closed list of values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.constraints import OneOf, Pattern, Predicate, Unenforced
from refactorer.english.descriptions.list_doubts import (
    CLOSED_BY_NATURE,
    is_whole,
    may_end_in_one_name,
    names_the_values,
)
from refactorer.english.descriptions.lists import ValueList, read_list
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.words import last_noun, nouns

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
_BEFORE_A_LIST = rf"(?:[:(\[{{=]|\s[-–—]|be|is|are|from|among|out of|gives us|does|only|either|in|with|{cues.ADMITTING}|ha(?:s|ve)|use|order|book|get|do|writes|issues?|pick|choose|select|elect|enter)~$"
_GLOSSED = r"(?:^|\s)[-*•]\s+[`'\"]?([\w.-]+)[`'\"]?\s*(?:[:=(]|[-–—]\s|(?<=[A-Z]\s)\s*for\b|(?<=`)|(?<=`\s)|(?P<alone>(?=\n|$)))"
_CODED = r"`?(-?[0-9]{1,3})`?~(?:is|=|-|:|for|means)~[a-z][a-z -]{0,30}?(?=~(?:[,;)]|$))[,;]?"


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
    if (
        len(values) < 2
        or not all(items)
        or not names_the_values(topic, heading[0])
        or mentions(f"{cues.SUPPOSING}|for|some|common", opening)
    ):
        return None
    if all(each and each["alone"] is not None for each in items):
        return None  # without meanings, it is read as any other list is
    choice = _choice(topic, ValueList(values, 0, False, ",", True))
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
    if introduced is None and mentions("choose|pick|select|must come", before):
        introduced = after("out of|from(?: among)?|(?:only )?among|between", text, position)
    either = after("either(?: be)?|only|namely", text, position)
    is_placed = (
        bool(introduced or either) or not before.strip() or phrase(_BEFORE_A_LIST).search(before) is not None
    )
    follows_the_opening = before.rstrip().endswith(",") and text == topic.opening and before.count(",") == 1
    # Otherwise the words before the comma may well end in the first of the list.
    follows_the_opening &= len(before.split()) > 1 and (
        _is_closed_by_nature(topic) or topic.is_called(last_noun(before)) or topic.is_numeric
    )
    if not (is_placed or follows_the_opening):
        return
    is_demanded = phrase("(?:must|has to) be~$").search(before) and after(r"\w+/\w+/\w+", text, position)
    found = read_list(
        text,
        introduced or either or position,
        bool(introduced or is_demanded or after("only", text, position)),
    )
    choice = _choice(topic, found) if found else None
    if found is None or choice is None or not is_whole(topic, text, position, found, bool(introduced)):
        return
    is_in_words = not (found.is_quoted or topic.is_numeric)
    choice = replace(
        choice,
        is_bare=is_in_words and not introduced,
        is_guess=is_in_words and may_end_in_one_name(text, found),
    )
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
        or (found.joint == "|" and "--" not in topic.text)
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


def _separated_values(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    """One text that holds some of the values, with commas between. Those to sort by often take a sign."""
    start = after(rf"{_INTRODUCTION}|any of|{_VALID} values", text, position)
    found = read_list(text, start, is_introduced=True) if start else None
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


def _is_aside_on_a_kind(topic: Topic, text: str, position: int, found: ValueList) -> bool:
    """ "Type of change (normal, standard, emergency)", whose lower case shows values rather than examples."""
    is_bracketed = text[:position].rstrip().endswith("(") and after(r"\)", text, found.end) is not None
    return (
        is_bracketed
        and nouns(topic.name)[-1:] in (("type",), ("mode",), ("level",))
        and all(map(str.islower, found.values))
    )


def _is_whole_set_of_codes(topic: Topic, text: str, position: int, found: ValueList) -> bool:
    """ "Step type: trigger, send_email, delay, wait": nobody gives so many codes as examples."""
    is_all_that_follows = text[:position].rstrip().endswith(":") and not text[found.end :].strip()
    is_of_a_kind = topic.is_called(last_noun(text[:position])) and len(found.values) > 3
    return is_all_that_follows and is_of_a_kind and any("_" in each for each in found.values)


def _is_closed_by_nature(topic: Topic) -> bool:
    is_place = mentions("address|country|province|us|city", topic.text)
    return not CLOSED_BY_NATURE.isdisjoint(nouns(topic.name)[-1:]) and not is_place


def _choice(topic: Topic, found: ValueList) -> OneOf | None:
    values = tuple(dict.fromkeys(found.values))
    hint = "" if found.has_glosses or topic.is_list or found.is_quoted else f"One of: {', '.join(values)}"
    if topic.is_numeric:
        if not all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", value) for value in values):
            return None
        return OneOf(tuple(float(value) if "." in value else int(value) for value in values), hint=hint)
    # A placeholder or a layout stands for many values.
    if any(
        re.search(r"[<>{}*\[\]\\]|\.\.\.|yyyy|xx(?!x*[ls]\b)|hh:mm|^[0-9]+-[0-9]+$", value, re.IGNORECASE)
        for value in values
    ):
        return None
    is_exact = found.is_quoted and not mentions(r"case[-\s]insensitive|any case", topic.text)
    return OneOf(values, not is_exact and not mentions(r"case[-\s]sensitive", topic.text), hint)
