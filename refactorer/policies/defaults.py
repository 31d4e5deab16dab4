"""Reads the default that a description states."""

import re
from dataclasses import dataclass

from refactorer.english.descriptions.passages import Passage, passages
from refactorer.english.descriptions.topic import SHORT_UNITS, Topic
from refactorer.english.patterns import mentions, phrase, plain
from refactorer.english.quantities import read_quantity
from refactorer.english.words import nouns
from refactorer.expr.tree import Boolean, Expr, Number, ObjectOf, Text
from refactorer.model.slots import Slot
from refactorer.policies.extraction import existing_rule
from refactorer.policies.slots import topic_of
from refactorer.policies.writer import lets_in
from refactorer.source.intent import node_data
from refactorer.workspace.risks import Reason, Risk

REMOVES_A_QUESTION = Reason(
    Risk.changes_dialogue, "a slot with a fallback is optional, so the user may no longer be asked for it"
)

_UNSAID = (
    r"(?:if|when) (?:omitted|unspecified|unsure|blank|left (?:blank|empty|out)|(?:not|none(?: is)?|nothing is|it is not|it's not|it isn't) (?:\w+ed|set|given)"
    r"|(?:the user|they|user) (?:does not|doesn't|do not|don't) (?:say|specify|provide|mention|give|pick|choose)(?: (?:one|it|an? \w+|otherwise))?)"
    r"|unless (?:the user says|they say|told|specified|stated) otherwise"
)
_DEFAULTING = r"(?:(?:the|it|this) )?(?:will |should )?defaults?(?: value)?(?: (?:is|to|of)|~[:=])?"
_VALUE = r"`[^`]*`|\"[^\"]*\"|'[^']*'|[^,;()]+?(?:,[0-9]{3})*"
_STATEMENT = (
    rf"(?:(?:{_UNSAID}),? (?:just )?(?:{_DEFAULTING}|use|assume|go with|set (?:it|this) to)|{_DEFAULTING})~(?P<value>{_VALUE})(?:,? (?:{_UNSAID}))?"
    rf"|(?:use|assume) (?P<early>{_VALUE}) (?:by default|as the default|{_UNSAID})"
)
# Words for a value that is only known when the plugin runs.
_NOT_CONSTANT = (
    r"the|an?|their|its|your|my|user\S*|today|tomorrow|yesterday|now|current|next|last|this|that|same|whatever|all|any|none|"
    r"null|empty|blank|nothing|depends|based|or|and|if|when|for|from|to|in|of|is|are|was|be"
)


@dataclass(frozen=True)
class Default:
    passage: Passage
    words: str
    value: Expr | None  # None if it is no constant of the slot's type
    problem: str = ""


def stated_default(slot: Slot, description: str) -> Default | None:
    found = list(passages(_STATEMENT, description))
    # "Default printer for the floor" says what the slot is.
    found = [each for each in found if each.start or re.search(r"(?i)\b(?:is|to)\b|[:=]", each.match[0])]
    if not found:
        return None
    passage = found[0]
    words = (passage.match["value"] or passage.match["early"]).strip()
    value = _option(slot, words) if slot.has_options else _constant(topic_of(slot), words)
    rule = existing_rule(slot)
    problem = ""
    if len(found) > 1 or len(re.findall(r"(?i)\bdefault", plain(description))) > 1 + mentions(
        "default", slot.name.replace("_", " ")
    ):
        problem = "the description gives more than one default"
    elif value is None:
        problem = (
            f"“{words}” is not a constant of the slot's type. Write it as an expression under `fallback`"
        )
    elif rule and not slot.has_options and lets_in(rule, getattr(value, "value", None)) is False:
        problem = "the slot's own policy would refuse it. Settle which is right"
    return Default(passage, words, None if problem else value, problem)


def whole_option(display_value: str, value: str | int | float) -> Expr:
    """What a slot with a static resolver holds."""
    constant = Text(value) if isinstance(value, str) else Number(value)
    return ObjectOf(((Text("display_value"), Text(display_value)), (Text("value"), constant)))


def _option(slot: Slot, words: str) -> Expr | None:
    resolver = node_data(slot.node)
    for key in ("resolver", "options"):
        resolver = resolver.get(key, []) if isinstance(resolver, dict) else []
    for option in resolver if isinstance(resolver, list) else ():
        shown, value = (
            (option.get("display_value"), option.get("value")) if isinstance(option, dict) else (None, None)
        )
        if isinstance(shown, str) and isinstance(value, str) and words.strip("`'\"") in (shown, value):
            return whole_option(shown, value)
    return None


def _constant(topic: Topic, words: str) -> Expr | None:
    quoted = re.fullmatch(r"`[\"']?(.*?)[\"']?`|\"(.*)\"|'(.*)'", words)
    text = next(group for group in quoted.groups() if group is not None) if quoted else words
    if topic.is_list or topic.kind == "object":
        return None
    if topic.kind == "boolean":
        truth = {"true": True, "yes": True, "false": False, "no": False}.get(text.lower())
        return None if truth is None else Boolean(truth)
    if topic.is_numeric:
        quantity = read_quantity(text, 0)
        unit = {SHORT_UNITS.get(word, word) for word in nouns(text[quantity.end :])} if quantity else set()
        is_whole = quantity is not None and (topic.kind == "number" or isinstance(quantity.value, int))
        is_own_unit = unit <= topic.meaning_words | topic.time_units and not (
            quantity
            and quantity.symbol == "percent"
            and not topic.meaning_words & {"percent", "percentage", "pct"}
        )
        return (
            Number(quantity.value)
            if quantity and is_whole and is_own_unit and not mentions("cents?", topic.text)
            else None
        )
    is_name = len(text.split()) == 1 or (len(text.split()) <= 3 and text.istitle())
    # A plain word, such as "manager" or "local", may stand for a value, unless it is listed as one too.
    is_name &= (
        not (text.isalpha() and text.islower()) or len(phrase(re.escape(text)).findall(topic.written)) > 1
    )
    is_changing = mentions("today|tomorrow|yesterday|now", text)
    return (
        Text(text)
        if not is_changing and (quoted or (is_name and not mentions(_NOT_CONSTANT, text)))
        else None
    )
