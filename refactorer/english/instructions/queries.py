"""Turns the words for a field into what to look for: "who it's assigned to" is a person, by `assigned`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from refactorer.english.instructions.items import Item
from refactorer.english.instructions.vocabulary import Words, terms
from refactorer.english.patterns import phrase

Wanted = Literal["", "time", "flag", "person", "count", "amount", "thing"]

_FILLERS = frozenset(
    terms(
        "the a an its their his her our my your this that each every it they them he she we you i is are was were be been "
        "being has have had does do did will would got get gets currently current still already now s m re ve should everyone originally exactly of for to on "
        "in at by with from there field just also actual exact associated corresponding respective overall or not yet so far ever affected related linked relevant main please one any up can there's"
    )
)
_QUESTIONS: tuple[tuple[str, Wanted, tuple[str, ...]], ...] = (
    (r"whether(?: or not)?|if|(?:is|does|can|has|was|are|do|did)(?= (?:it|they|the)\b)", "flag", ("",)),
    (r"when|what (?:time|day|date)|the (?:date|time|day)(?= (?:it|they|the \w+ was))", "time", ("",)),
    (r"who(?:m|'s)?", "person", ("",)),
    (r"how many times|how often|how many|(?:the |an? )?(?:total )?(?:number|count) of", "count", ("",)),
    (r"how much", "amount", ("", "amount")),
    (r"how (?:long|big|large)", "", ()),
    (r"how far(?: away)?", "", ("distance",)),
    (r"how old", "", ("age",)),
    (r"how heavy", "", ("weight",)),
    (r"where(?= .*\bworks?$)", "", ("company", "location")),
    (r"where", "", ("location",)),
    (r"why", "", ("reason",)),
    (r"what(?='s| .*\b(?:for|about)$)", "", ("description", "reason", "purpose", "title")),
    (r"what(?= .*\b(?:called|named)$)", "", ("name",)),
    (r"what(?= .*\b(?:says?|said|wrote)$)", "", ("text",)),
    (r"which|what", "", ("",)),
)
_RELATIVE_CLAUSE = r"(?<=\w)\s+(?:(?:that|which|where) )?(?:we|they|it|you|he|she)(?:'\w+)?\s.*|\s+of who\s.*|(?<=deadline)\s+to\s.*"
_SMALL_NAMES = frozenset({"to", "from", "by", "be", "for", "on", "in", "current"})
_WHO_ENDINGS = (
    (r"\breports? to$", "manager"),
    (r"(?:\b(?:sent|went|addressed|going|is|was)|'s) to$", "recipient"),
    (r"(?:\b(?:is|was)|'s) for$", "beneficiary"),
    (r"\bfrom$", "sender"),
)
_DETERMINED = r"the|its|their|an?|his|her|whether|when|who|what|how|where|why|if|which"


@dataclass(frozen=True)
class Query:
    words: Words
    wanted: Wanted = ""
    hints: Words = ()  # may name where it is, but need not
    cost: float = 0.0
    is_pronoun: bool = False  # "their versions" may belong to the item before
    is_owned: bool = False  # its first words say whose it is
    counts: Words | None = None  # it only applies if these name the records of the reply
    unless_known: Words = ()  # left out of `words`, which is wrong if the sample has them


def readings(items: Sequence[Item], position: int) -> list[list[Query]]:
    """Ways to take one item, in tiers: a later tier is tried only if the earlier ones find nothing."""
    # "The city and zip we're shipping to": what follows the last item may be about them all.
    hints = next(_queries(items[-1].text)).hints if re.search(_RELATIVE_CLAUSE, items[-1].text) else ()
    own = [replace(query, hints=(*query.hints, *hints)) for query in _queries(items[position].text)]
    owned = [
        [replace(q, words=(*owner, *q.words), is_owned=True) for q in own]
        for owner in _owners(items, position)
    ]
    headed = [[replace(q, words=(*q.words, *head)) for q in own] for head in _heads(items, position)]
    return [*owned, own, *headed]


def refers_to_neighbour(item: Item) -> bool:
    """In "the shipping city and zip", "zip" has no article of its own."""
    return phrase("the").match(item.text) is None


def content_words(text: str) -> Words:
    return tuple(word for word in terms(text) if word not in _FILLERS)


def _queries(text: str) -> Iterator[Query]:
    if aside := re.search(r"\s*\(([^()]*)\)", text):
        # "the due date (due_on)" gives the field's own name.
        if re.fullmatch(r"`?[\w.\[\]]+`?", aside[1]):
            yield Query(terms(aside[1]))
        text = text.replace(aside[0], " ")
    for opening, wanted, heads in _QUESTIONS:
        if match := phrase(opening).match(text):
            rest = text[match.end() :]
            yield from _question(
                content_words(rest),
                rest,
                wanted,
                heads or (match[0].split()[-1],),
                match[0].lower(),
            )
            return
    hints: Words = ()
    if clause := re.search(_RELATIVE_CLAUSE, text, re.IGNORECASE):
        text, hints = text[: clause.start()], content_words(clause[0])
        hints += tuple(word for word in terms(clause[0])[-1:] if word in ("from", "to"))
    text = re.sub(r"(?i)(?<=link) to (?:open|view|see) (?:it|them)$", "", text)
    if named := re.fullmatch(r"(?i)(.+?) (?:(?:in|due to|owed to) the|at) (\w+)", text):
        yield Query(content_words(text), hints=hints)
        text = f"{named[2]} {named[1]}"
    if owned := re.fullmatch(
        r"(?i)(.+?) (?:of|for|to|on) ((?:the|its|their|this|that|each) .+|it|them)", text
    ):
        text = f"{owned[2]} {owned[1]}"
    words = content_words(text)
    if words[-1:] in (("before",), ("after",)):
        words = (words[-1], *words[:-1])
    yield Query(
        words,
        hints=hints,
        is_pronoun=bool(re.match("their |its ", text)),
        is_owned="'s " in text or bool(owned),
    )
    # A small word may be the field's own, as in "the to number".
    literal = tuple(word for word in terms(text) if word not in _FILLERS or word in _SMALL_NAMES)
    if literal != words:
        yield Query(literal, hints=hints, cost=-0.1)


def _question(
    words: Words, rest: str, wanted: Wanted, heads: tuple[str, ...], opening: str
) -> Iterator[Query]:
    if wanted == "person":
        words = next(((role,) for ending, role in _WHO_ENDINGS if re.search(ending, rest.strip())), words)
    if wanted == "time" and not words:
        heads = ("date", "start", "time")
    if wanted == "count" and not words:
        heads = ("quantity", "count")
    if wanted == "count":
        words = tuple(word for word in words if word != "total")
        yield Query(("total",), wanted, counts=words)
        if words and "how" not in opening:
            yield Query(("number", *words), cost=0.1)  # `no_of_employees`
    if wanted == "" and heads == ("",):
        wanted = "thing"
    if wanted == "flag" and words[-1:] == ("used",) and len(words) > 1:
        yield Query(words[:-1], wanted, cost=0.3)
    if heads == ("name",):
        words = ()  # the verb is not a field's word
    for rank, head in enumerate(heads):
        if head:
            yield Query((head,), wanted, words, 0.45 if wanted == "amount" and words else 0.1 * rank)
        else:
            yield Query(words, wanted)
    if heads != ("name",) and (subject := re.search(r"(?i)\b(?:the|this) (\w+)", rest)):
        # The subject may be another name for the record, as "deal" is for an opportunity.
        yield Query(
            tuple(word for word in words if (word,) != terms(subject[1])),
            wanted,
            cost=0.45,
            unless_known=terms(subject[1]),
        )
    if wanted == "thing" and len(words) > 1 and "which" in opening:
        yield Query(words[:1], wanted, words[1:], 0.4)  # "which channel it came through"
    if wanted == "amount" and len(words) > 2:
        yield Query((words[0], words[-1]), wanted, words[1:-1], 0.3)  # "how much disk space is used"
    if wanted == "count" and len(words) > 1:
        yield Query(words[:2], wanted, words[2:], 0.05)
        yield Query(words[1:], wanted, words[:1], 0.5)  # "how many episodes have aired"
        # "How many minutes it lasts": the verb only hints.
        yield Query(words[:1], wanted, words[1:], 0.3)


def _owners(items: Sequence[Item], position: int) -> Iterator[Words]:
    """ "The caller's name and email"; "the ID and engine of the published version"."""
    index = position
    while index and not phrase(_DETERMINED).match(items[index].text) and "'s " not in items[index].text:
        index -= 1
        if owner := re.match(r"(.+)'s? ", items[index].text):
            yield content_words(owner[1])
    following = items[position + 1 :]
    for item in following if " of " not in items[position].text else ():
        if phrase(_DETERMINED).match(item.text):
            break
        if owner := re.search(r" of (the .+)", item.text):
            yield content_words(owner[1])
            break


def _heads(items: Sequence[Item], position: int) -> Iterator[Words]:
    """ "First and last name"; "start and end dates"."""
    following = items[position + 1] if position + 1 < len(items) else None
    own = content_words(items[position].text)
    if following and following.joint == "and" and not phrase(_DETERMINED).match(following.text) and own:
        words = content_words(following.text)
        if len(words) == 2 and len(own) == 1:
            yield words[-1:]
