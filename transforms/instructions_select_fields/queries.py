"""Turns the words for a field into what to look for: "who it's assigned to" is a person, by `assigned`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from refactorer.prose.patterns import phrase
from refactorer.prose.words import nouns

from .instruction import Item
from .vocabulary import Words

Wanted = Literal["", "time", "flag", "person", "count"]

_FILLERS = frozenset(
    nouns(
        "the a an its their his her our my your this that each every it they them he she we you i is are was were be been "
        "being has have had does do did will would got get gets currently current still already now s re ve of for to on "
        "in at by with from there field just also actual exact associated corresponding respective overall or not yet so far"
    )
)
_QUESTIONS: tuple[tuple[str, Wanted, tuple[str, ...]], ...] = (
    (r"whether(?: or not)?|if", "flag", ("",)),
    (r"when|what (?:time|day|date)|the (?:date|time|day)(?= (?:it|they|the \w+ was))", "time", ("",)),
    (r"who(?:m|'s)?", "person", ("",)),
    (r"how many|(?:the |an? )?(?:total )?(?:number|count) of", "count", ("",)),
    (r"how much", "", ("", "amount")),
    (r"how (?:long|big|large)", "", ()),
    (r"where", "", ("location", "")),
    (r"why", "", ("reason",)),
    (r"what(?='s| .*\b(?:for|about)$)", "", ("description", "reason", "purpose", "title")),
    (r"what(?= .*\b(?:called|named)$)", "", ("name",)),
    (r"what(?= .*\b(?:says?|said|wrote)$)", "", ("text",)),
    (r"which|what", "", ("",)),
)
_RELATIVE_CLAUSE = r"(?<=\w)\s+(?:(?:that|which|where) )?(?:we|they|it|you|he|she)(?:'\w+)?\s.*"
_DETERMINED = r"the|its|their|an?|his|her|whether|when|who|what|how|where|why|if|which"
_SHARED_HEADS = frozenset({"date", "time", "name", "address", "number", "id", "amount", "count", "url"})


@dataclass(frozen=True)
class Query:
    words: Words
    wanted: Wanted = ""
    hints: Words = ()  # may name where it is, but need not
    cost: float = 0.0


def readings(items: Sequence[Item], position: int) -> list[list[Query]]:
    """Ways to take one item, in tiers: a later tier is tried only if the earlier ones find nothing."""
    own = list(_queries(items[position].text))
    shared = [*_with_owner(items, position), *_with_head(items, position)]
    return [[replace(q, words=(*before, *q.words, *behind)) for q in own] for before, behind in shared] + [
        own
    ]


def content_words(text: str) -> Words:
    return tuple(word for word in nouns(text) if word not in _FILLERS)


def _queries(text: str) -> Iterator[Query]:
    if aside := re.search(r"\s*\(([^()]*)\)", text):
        # "the due date (due_on)" gives the field's own name.
        if re.fullmatch(r"`?[\w.\[\]]+`?", aside[1]):
            yield Query(nouns(aside[1]))
        text = text.replace(aside[0], " ")
    for opening, wanted, heads in _QUESTIONS:
        if match := phrase(opening).match(text):
            rest = text[match.end() :]
            yield from _question(content_words(rest), rest, wanted, heads or (match[0].split()[-1],))
            return
    hints: Words = ()
    if clause := re.search(_RELATIVE_CLAUSE, text, re.IGNORECASE):
        text, hints = text[: clause.start()], content_words(clause[0])
    if owned := re.fullmatch(r"(?i)(.+?) (?:of|for|to|on) ((?:the|its|their|this|each) .+|it|them)", text):
        text = f"{owned[2]} {owned[1]}"
    words = content_words(text)
    yield Query(words, hints=hints)
    # A small word may be the field's own, as in "the to number".
    literal = tuple(word for word in nouns(text) if word not in ("the", "its", "it", "their", "a"))
    if literal != words:
        yield Query(literal, hints=hints, cost=-0.1)


def _question(words: Words, rest: str, wanted: Wanted, heads: tuple[str, ...]) -> Iterator[Query]:
    if wanted == "person":
        last = rest.split()[-1:] == ["to"] and "assigned" not in words
        words = ("recipient",) if last else ("sender",) if rest.strip().endswith("from") else words
    for rank, head in enumerate(heads):
        if head:
            yield Query((head,), wanted, words, 0.1 * rank)
        else:
            yield Query(words, wanted)
    if wanted == "count" and len(words) > 1:
        # "How many minutes it lasts": the verb only hints.
        yield Query(words[:1], wanted, words[1:], 0.3)


def _with_owner(items: Sequence[Item], position: int) -> Iterator[tuple[Words, Words]]:
    """ "The caller's name and email"; "the ID and engine of the published version"."""
    index = position
    while index and not phrase(_DETERMINED).match(items[index].text) and "'s " not in items[index].text:
        index -= 1
        if owner := re.match(r"(.+)'s? ", items[index].text):
            yield content_words(owner[1]), ()
    following = items[position + 1 :]
    for item in following if " of " not in items[position].text else ():
        if phrase(_DETERMINED).match(item.text):
            break
        if owner := re.search(r" of (the .+)", item.text):
            yield content_words(owner[1]), ()
            break


def _with_head(items: Sequence[Item], position: int) -> Iterator[tuple[Words, Words]]:
    """ "First and last name"; "start and end dates"."""
    following = items[position + 1] if position + 1 < len(items) else None
    own = content_words(items[position].text)
    if following and following.joint == "and" and not phrase(_DETERMINED).match(following.text) and own:
        words = content_words(following.text)
        if len(words) == 2 and words[-1] in _SHARED_HEADS and own[-1] not in _SHARED_HEADS:
            yield (), words[-1:]
