"""Turns the words for a field into what to look for: "who it's assigned to" is a person, by `assigned`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refactorer.english.instructions import Item
from refactorer.english.synonyms import Words, content_words, terms
from refactorer.english.vocabulary import meanings, phrase_at, phrases
from refactorer.english.words import singular


@dataclass(frozen=True)
class Query:
    words: Words
    wanted: str = ""  # "time", "flag", "person", "count", "amount" or "thing"
    hints: Words = ()  # may name where it is, but need not
    cost: float = 0.0
    is_pronoun: bool = False  # "their versions" may belong to the item before
    is_owned: bool = False  # its first words say whose it is
    counts: Words | None = None  # it only applies if these name the records of the reply
    unless_known: Words = ()  # left out of `words`, which is wrong if the sample has them


def readings(items: Sequence[Item], position: int) -> list[list[Query]]:
    """Ways to take one item, in tiers: a later tier is tried only if the earlier ones find nothing."""
    # "The city and zip we're shipping to": what follows the last item may be about them all.
    hints = () if phrase_at("QUESTION", items[-1].words) else _split_at_a_clause(_said(items[-1]))[1]
    own = [replace(query, hints=(*query.hints, *hints)) for query in _queries(items[position])]
    owned = [
        [replace(each, words=(*owner, *each.words), is_owned=True) for each in own]
        for owner in _owners(items, position)
    ]
    headed = [[replace(each, words=(*each.words, *head)) for each in own] for head in _heads(items, position)]
    return [*owned, own, *headed]


def _said(item: Item) -> Words:
    """Its words, with keys as they are written."""
    return tuple(
        each.text
        if each.word in (each.text.lower(), "<name>", "<code>", "<quote>", "<number>")
        and not each.text.istitle()
        else each.word
        for each in item.tokens
    )


def _content(words: Sequence[str]) -> Words:
    return content_words(" ".join(words))


def _split_at_a_clause(said: Words) -> tuple[Words, Words]:
    """The noun phrase, and the hints in a clause after it."""
    at = next((at for at in range(1, len(said) - 1) if phrase_at("OPENS_A_CLAUSE", said, at)), len(said))
    return said[:at], (*_content(said[at:]), *(word for word in said[at:][-1:] if word in ("from", "to")))


def _queries(item: Item) -> Iterator[Query]:
    said = _said(item)
    if opening := phrase_at("QUESTION", item.words):
        yield from _question(opening, said[len(opening.split()) :])
        return
    if len(item.aside) == 1:  # "the due date (due_on)" gives the field's own name
        yield Query(terms(item.aside[0].text))
    said, hints = _split_at_a_clause(said)
    said = said[: said.index("link") + 1] if "link" in said[:-2] and said[-1] == "it" else said
    if said[-3:-1] == ("in", "the") or said[-2:-1] == ("at",):
        yield Query(_content(said), hints=hints)
        said = (said[-1], *said[:-2])
    owners = (
        at
        for at in range(1, len(said) - 1)
        if said[at] in ("of", "for", "to", "on") and said[at + 1] in phrases("DETERMINER", "EACH", "PRONOUN")
    )
    if (
        said[-2:-1] in (("for",), ("of",)) and said[2:] and singular(said[-1]) != said[-1]
    ):  # "the status of orders"
        yield Query(_content((said[-1], *said[:-2])), hints=hints, cost=0.1)
    if owner := next(owners, 0):
        said = (*said[owner + 1 :], *said[:owner])
    words = _content(said) or terms(said[-1])
    words = (words[-1], *words[:-1]) if words[-1:] in (("before",), ("after",)) else words
    yield Query(
        words, hints=hints, is_pronoun=said[0] in ("their", "its"), is_owned="'s" in said or bool(owner)
    )
    # A small word may be the field's own, as in "the to number".
    literal = tuple(
        word
        for word in terms(" ".join(said))
        if word not in phrases("EMPTY_WORD") or word in phrases("SMALL_NAME")
    )
    if literal != words:
        yield Query(literal, hints=hints, cost=-0.1)


def _ending(name: str, rest: Words) -> list[str]:
    return next(
        (
            meanings(name)[key].split()
            for count in (2, 1)
            if (key := " ".join(rest[-count:])) in phrases(name)
        ),
        [],
    )


def _question(opening: str, rest: Words) -> Iterator[Query]:
    wanted, *heads = meanings("QUESTION")[opening].split()
    words, heads = _content(rest), heads or ["-"]
    if (
        opening in ("what", "where")
        and (keys := _ending("ASKS_FOR", rest))
        and (opening == "where") == ("location" in keys)
    ):
        wanted, heads, words = "any", keys, () if keys == ["name"] else words
    if opening == "where" and rest[-1:] == ("from",):
        heads = ["source", "origin"]
    wanted = wanted.removeprefix("any")
    if wanted == "person":
        if words and rest[-1] in ("for", "from") and not _ending("WHO_IS", rest):
            # Who it was requested for is not who requested it.
            words = (*words, rest[-1])
        words = tuple(_ending("WHO_IS", rest)) or words
    heads = (
        heads
        if words
        else {"time": ["date", "start", "time"], "count": ["quantity", "count"]}.get(wanted, heads)
    )
    if wanted == "count":
        words = tuple(word for word in words if word != "total")
        yield Query(("total",), wanted, counts=words)
        if words and "how" not in opening:
            yield Query(("number", *words), cost=0.1)  # `no_of_employees`
    for rank, head in enumerate(heads):
        yield (
            Query(words, wanted)
            if head == "-"
            else Query((head,), wanted, words, 0.45 if wanted == "amount" and words else 0.1 * rank)
        )
    if heads != ["name"] and "the" in rest[:-1]:
        # The subject may be another name for the record, as "deal" is for an opportunity.
        subject = terms(rest[rest.index("the") + 1])
        yield Query(
            tuple(word for word in words if (word,) != subject), wanted, cost=0.45, unless_known=subject
        )
    if wanted == "thing" and len(words) > 1:
        yield Query(words[:1], wanted, words[1:], 0.4)  # "which channel it came through"
    if wanted == "amount" and len(words) > 2:
        yield Query((words[0], words[-1]), wanted, words[1:-1], 0.3)  # "how much disk space is used"
    if wanted == "count" and len(words) > 1:
        yield Query(words[:2], wanted, words[2:], 0.05)
        yield Query(words[1:], wanted, words[:1], 0.5)  # "how many episodes have aired"
        yield Query(words[:1], wanted, words[1:], 0.3)  # "how many minutes it lasts"


def _is_determined(item: Item) -> bool:
    return item.words[0] in phrases("DETERMINER") or bool(phrase_at("QUESTION", item.words))


def _owners(items: Sequence[Item], position: int) -> Iterator[Words]:
    """Of "the caller's name and email", and of "the ID and engine of the published version"."""
    at = position
    while at and not _is_determined(items[at]) and "'s" not in items[at].words:
        at -= 1
        if "'s" in (said := _said(items[at])):
            yield _content(said[: said.index("'s")])
    for item in items[position + 1 :] if "of" not in items[position].words else ():
        if _is_determined(item):
            break
        if "of" in (said := _said(item))[:-2] and said[said.index("of") + 1] == "the":
            yield _content(said[said.index("of") :])
            break


def _heads(items: Sequence[Item], position: int) -> Iterator[Words]:
    """Of "first and last name", and of "start and end dates"."""
    for following in items[position + 1 : position + 2]:
        words = _content(_said(following))
        if (
            following.joint == "and"
            and not _is_determined(following)
            and (len(_content(_said(items[position]))), len(words)) == (1, 2)
        ):
            yield words[-1:]
