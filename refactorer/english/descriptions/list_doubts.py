"""Tells all of a slot's values from a part of them, a list of something else, or prose that has commas."""

import re

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.characters import character_set
from refactorer.english.descriptions.constraints import OneOf
from refactorer.english.descriptions.lists import BULLET, ValueList
from refactorer.english.descriptions.topic import END_OF_HEAD, Topic
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.words import last_noun, nouns

_OPEN_BY_NATURE = cues.vocabulary(
    "time date at timestamp id name url link email address city title description note comment text query summary ip number"
)
CLOSED_BY_NATURE = cues.vocabulary("status state priority severity urgency direction visibility size")
_TYPE_NAMES = frozenset({"string", "number", "integer", "boolean", "object", "array", "null"})
_FILES = cues.vocabulary("file attachment image photo document upload receipt audio video url link")
_WORDS_FOR_VALUES = cues.vocabulary(
    "value option choice picklist entry input answer response setting type kind state status mode level category method code string one"
    " selection name label unit size tier version parameter currency language region field key"
)
_PARTS_OF_A_RECORD = cues.vocabulary("name label key code string")
_DIRECTIONS = f"{cues.COMPARATIVES}|greater|newer|younger|better|beyond"


def holds_a_choice(topic: Topic, choice: OneOf) -> bool:
    """Whether the list is surely of the slot's own values. "The ticket. Must be open or closed" is of a ticket."""
    heads = {last_noun(each) for each in (topic.name, END_OF_HEAD.split(topic.opening, maxsplit=1)[0])}
    if choice.is_bare:
        kinds = (_WORDS_FOR_VALUES | CLOSED_BY_NATURE) - _PARTS_OF_A_RECORD
        is_yes_or_no = {str(each).lower() for each in choice.values} == {"yes", "no"}
        return is_yes_or_no or (not kinds.isdisjoint(heads) and not _is_open(topic))
    return not (_is_open(topic) and heads <= _OPEN_BY_NATURE | _FILES)


def may_end_in_one_name(text: str, found: ValueList) -> bool:
    """In "Sales, Legal, Research and Development", the last two may be one value."""
    joined = " and ".join(found.values[-2:])
    return (
        joined[0].isupper() and not joined.replace(" and ", "").isupper() and joined in " ".join(text.split())
    )


def names_the_values(topic: Topic, heading: str) -> bool:
    """Under "Accepted protocols" or "Possible suffixes" stand parts of a value."""
    if _FILES.intersection(nouns(topic.name)[-1:]) and mentions("types?|formats?|extensions?", heading):
        return False
    named = phrase(
        r"(?!(?:are|is|exist|only|of)\b)[\w-]+ (?!of\b|only\b)([\w-]+)(?= (?:are|is)\b|~:)"
    ).search(heading)
    noun = last_noun(named[1]) if named and not mentions("one|these|from|following", heading) else "value"
    return noun in _WORDS_FOR_VALUES or topic.is_called(noun, anywhere=True)


def is_whole(topic: Topic, text: str, position: int, found: ValueList, is_introduced: bool) -> bool:
    before, behind = text[:position], text[found.end :]
    if is_introduced and not names_the_values(topic, text[position : found.end]):
        return False
    if _is_a_part(topic, text, position, found) or _is_of_something_else(topic, before, behind, found):
        return False
    if not found.is_quoted and found.joint == "or" and _ends_with_a_direction(found):
        return False
    if not is_introduced and _is_a_remark(topic, before, behind, found):
        return False
    return found.is_quoted or not _reads_as_prose(topic, text, position, found, is_introduced)


def _ends_with_a_direction(found: ValueList) -> bool:
    """ "L5 or above" is a limit, where "above or below" is a choice."""
    return [phrase(_DIRECTIONS).fullmatch(each) is not None for each in found.values[-2:]] == [False, True]


def _is_a_part(topic: Topic, text: str, position: int, found: ValueList) -> bool:
    """Of a longer list, or of what one value means."""
    before, behind = text[:position], text[found.end :]
    all_before = topic.written[: topic.written.find(text[position:][:20]) + 1]
    return bool(
        re.match(rf"\s*\n\s*{BULLET}", behind)
        or re.search(rf"\n\s*{BULLET}\s*$|[`'\"],\s*$|:[^:(]*,[^:(]*[^\w\s:(]\s*$", before)
        or re.search(r"(?m)^\s*[-*•] \S+ [-–:] [^\n]*\Z", all_before)
        or phrase("includes?~:~$").search(before)
    )


def _is_of_something_else(topic: Topic, before: str, behind: str, found: ValueList) -> bool:
    """Parameters, types, calls of an API, or extensions."""
    values = found.values
    has_its_own_name = nouns(topic.name) in map(nouns, values) and ("_" in topic.name or found.is_quoted)
    is_of_fields = after("fields|properties|keys|parameters", behind, 0) and not mentions(
        "(?:sorted|ordered) by", before
    )
    return bool(
        has_its_own_name
        or after("(?:is|are) required|must|should", behind, 0)
        or (_TYPE_NAMES.issuperset(values) and "null" in values)
        or (found.is_quoted and (is_of_fields or any(" /" in each or each[0] == "." for each in values)))
    )


def _is_a_remark(topic: Topic, before: str, behind: str, found: ValueList) -> bool:
    """Nothing says that the value is one of these, and something suggests that it is not."""
    if not before.strip() and after(f"{cues.SCOPING}|{cues.SUPPOSING}", found.values[0], 0):
        return not found.is_quoted  # "For London, Zurich or Paris, ..."
    if mentions(f"{cues.REQUIRING}|only|can", before):
        return False
    # In mid-sentence, brackets are about the word before them.
    is_in_passing = before.rstrip().endswith("(") and re.match(r"\s*\)\s*\w", behind) is not None
    is_of_the_slot = last_noun(before) == last_noun(topic.name) or topic.is_called(last_noun(before))
    has_phrases = any(" " in value for value in found.values)
    return (
        (_is_open(topic) and (not found.is_quoted or bool(behind.strip(" )"))))
        or (is_in_passing and (not is_of_the_slot or mentions("followed|then", behind)))
        or (not found.is_quoted and (found.values[-1] == "other" or (found.has_glosses and has_phrases)))
    )


def _is_open(topic: Topic) -> bool:
    return not _OPEN_BY_NATURE.isdisjoint(nouns(topic.name)[-1:]) and not topic.is_numeric


def _reads_as_prose(topic: Topic, text: str, position: int, found: ValueList, is_introduced: bool) -> bool:
    """Bare values have no edges, so words around them may have run in."""
    values, before = found.values, text[:position]
    if not all(each in " ".join(topic.written.split()) and "- " not in each for each in values):
        return True
    phrases = sum(" " in value and value[0].islower() for value in values)
    is_firm = mentions(cues.REQUIRING, before) and not _is_open(topic)
    if not is_introduced and (phrases == len(values) or (phrases and len(values) == 2 and not is_firm)):
        return True
    has_a_verb = (
        phrase(f"(?:{cues.ADMITTING}|{cues.GIVING}) \\S+").fullmatch(values[0]) and " " not in values[1]
    )
    has_a_lead = values[0][0].islower() and " " in values[0] and any(each[0].isupper() for each in values)
    is_of_characters = (
        character_set(text, position)
        or sum(mentions("letters|digits|spaces?|underscores?|hyphens?|dash", each) for each in values) > 1
        or mentions("characters|chars|digits", values[-1])
    )
    if has_a_verb or has_a_lead or is_of_characters:
        return True
    sizes = [len(value.split()) for value in values]
    is_titled = not text.isupper() and all(
        word[0].isupper() or not word[0].isalpha() for value in values for word in value.split()
    )
    starts_the_description = not (before.strip() or after("either", text, 0)) and topic.text.startswith(
        text[:20]
    )
    if starts_the_description and not is_introduced and len(values) == 2 and max(sizes) > 1:
        return True  # "Service or API Type"
    if is_titled or (is_introduced and after(r"$|[(;)]", text, found.end) is not None):
        return False
    is_uneven = sizes[0] > max(sizes[1:]) or (
        sizes[-1] > max(sizes[:-1]) and not (len(sizes) > 2 and mentions("be", before))
    )
    follows_a_comma = before.rstrip().endswith(",")
    return starts_the_description or is_uneven or (follows_a_comma and (max(sizes) > 1 or topic.is_numeric))
