"""Scores how well each field answers a query. A cost of 0 is an exact name; None is no answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath

from .fields import ENVELOPES, Field, Fields
from .queries import Query
from .vocabulary import Words, stem, stems, substitutes

_MOST_WORDINGS = 200
_WRAPPERS = ENVELOPES | {"field", "attribute", "property", "profile", "detail", "info", "metadata", "setting"}
# Words of a key that say nothing of which field it is.
_SILENT = frozenset({"is", "has", "at", "on", "of", "the", "to", "in", "utc", "sys", "u", "c", "was", "be"})
_OF_KIND = {
    "time": frozenset({"date", "time", "timestamp", "datetime", "day", "when"}),
    "number": frozenset({"number", "num", "count", "total", "amount", "value", "money", "level"}),
    "url": frozenset({"url", "link", "address"}),
    "email": frozenset({"address", "email"}),
    "flag": frozenset({"flag", "status", "enabled", "marked", "set", "turned"}),
    "text": frozenset({"name", "text", "code", "value", "number", "label", "level", "message"}),
    "object": frozenset({"money", "amount", "info", "detail"}),
    "list": frozenset({"list"}),
}
# A key with one of these is another field than the key without it.
_CONTRASTS = frozenset(
    {
        "previous",
        "prev",
        "old",
        "original",
        "parent",
        "next",
        "max",
        "min",
        "default",
        "external",
        "secondary",
        "alt",
    }
    | {
        "non",
        "un",
        "not",
        "id",
        "sid",
        "url",
        "uri",
        "type",
        "count",
        "by",
        "first",
        "middle",
        "hash",
        "version",
    }
)
_PEOPLE_KEYS = frozenset({"name", "login", "email", "username"})


@dataclass(frozen=True)
class Focus:
    """The record that the instruction is about."""

    fields: Fields
    record: DataPath
    is_stated: bool = False  # by "for each ..."
    neighbour: DataPath | None = None  # the holder of the field named just before

    @cached_property
    def words(self) -> frozenset[str]:
        return self.fields.record_words(self.record) | {"record"}


def rank(query: Query, focus: Focus) -> dict[Field, float]:
    costs: dict[Field, float] = {}
    for words, wording_cost in _wordings(query.words, focus.fields):
        wanted = frozenset(stems(words))
        for field in focus.fields.named:
            if wanted.isdisjoint(stems(field.keys[-1])) and words:
                continue
            cost = _cost(words, query, field, focus)
            if cost is not None:
                costs[field] = min(costs.get(field, 9.0), cost + wording_cost + query.cost)
    return costs


def _wordings(words: Words, fields: Fields) -> list[tuple[Words, float]]:
    """The words as they are, and with others that the sample uses in their place."""
    known = frozenset(stems(tuple(fields.vocabulary)))
    endings: list[dict[Words, float]] = [{} for _ in words] + [{(): 0.0}]
    for start in reversed(range(len(words))):
        for length, other, cost in _alternatives(words[start:], known, fields):
            for rest, rest_cost in endings[start + length].items():
                wording = (*other, *rest)
                endings[start][wording] = min(endings[start].get(wording, 9.0), cost + rest_cost)
        endings[start] = dict(sorted(endings[start].items(), key=lambda pair: pair[1])[:_MOST_WORDINGS])
    return list(endings[0].items())


def _alternatives(words: Words, known: frozenset[str], fields: Fields) -> Iterator[tuple[int, Words, float]]:
    yield 1, words[:1], 0.0
    for length in range(1, min(len(words), 3) + 1):
        for other, cost in {words[:length]: 0.0, **substitutes().get(stems(words[:length]), {})}.items():
            if other != words[:length] and known.issuperset(stems(other)):
                yield length, other, cost
            if len(other) > 1 and stem("".join(other)) in known:
                yield length, ("".join(other),), cost  # `duedate`
    word = words[0]
    for cut in range(2, len(word) - 1):
        if word[:cut] in fields.vocabulary and word[cut:] in fields.vocabulary:
            yield 1, (word[:cut], word[cut:]), 0.0


def _cost(words: Words, query: Query, field: Field, focus: Focus) -> float | None:
    fit = _kind_cost(query, field, focus.fields)
    if fit is None:
        return None
    *owners, key = field.keys
    of_kind = _OF_KIND.get(field.kind, frozenset[str]())
    owner_words = {word for owner in owners for word in owner}
    cost, unsaid, named_owners = fit, list(key), set[str]()
    # The last word is the head, so it has first pick of the key's words.
    for position, word in reversed(list(enumerate(words))):
        is_head = position == len(words) - 1
        if match := _among(word, unsaid):
            unsaid.remove(match)
            cost += 0.0 if match == word else 0.15
        elif is_head and word in of_kind and len(words) > 1:
            cost += 0.3 if field.kind in ("text", "flag") else 0.1
        elif is_head and not query.wanted and word not in focus.words:
            return None
        elif match := _among(word, owner_words):
            named_owners.add(match)
            cost += 0.0 if match == word else 0.15
        elif _among(word, focus.words) and field.path[: len(focus.record)] == focus.record:
            cost += 0.1
        elif word == "last" and {"updat", "modifi", "edit", "chang"} & set(stems(key)):
            cost += 0.05
        elif word == "total" and field.kind == "number":
            cost += 0.3
        else:
            return None
    said = set(key) - set(unsaid)
    if words and said <= focus.words and not set(words) <= set(key) and query.wanted != "person":
        return None  # only the record's own name matched
    leftover = _leftover_cost(unsaid, key, query, field, focus)
    if leftover is None:
        return None
    return cost + leftover + _distance(field, focus, named_owners | set(query.hints))


def _among(word: str, others: "list[str] | set[str] | frozenset[str]") -> str | None:
    return (
        word if word in others else min((each for each in others if stem(each) == stem(word)), default=None)
    )


def _kind_cost(query: Query, field: Field, fields: Fields) -> float | None:
    kind = field.kind
    inner = [child.kind for child in fields.children[field.path]]
    match query.wanted:
        case "time":
            return (
                0.0
                if kind == "time"
                else 0.2
                if kind == "empty" or (kind == "object" and "time" in inner)
                else None
            )
        case "flag":
            return (
                0.0
                if kind == "flag"
                else 0.5
                if kind == "empty"
                else 0.9
                if kind in ("time", "number")
                else None
            )
        case "count":
            return 0.0 if kind == "number" else 0.4 if kind == "empty" else None
        case "person":
            costs = {
                "object": 0.0,
                "text": 0.0,
                "email": 0.1,
                "list": 0.2,
                "empty": 0.3,
                "id": 0.4,
                "number": 0.5,
            }
            return costs.get(kind)
    return 0.25 if kind == "flag" else 0.0


def _leftover_cost(unsaid: list[str], key: Words, query: Query, field: Field, focus: Focus) -> float | None:
    """For the words of the key that the instruction did not say."""
    cost = 0.0
    of_kind = _OF_KIND.get(field.kind, frozenset[str]())
    for word in unsaid:
        if word in _SILENT or _among(word, set(query.hints)):
            cost += 0.02
        elif word in of_kind or (query.wanted == "person" and word in _PEOPLE_KEYS | {"by", "id", "user"}):
            cost += 0.1 if query.wanted or word == key[-1] else 0.35
        elif word in focus.words or word in ("last", "display", "html", "web", "full", "primary", "current"):
            is_other_name = word == "last" and "name" in key
            cost += 0.9 if is_other_name else 0.15 if word in focus.words else 0.35
        elif word in ("id", "sid") and word == key[-1]:
            cost += 0.7  # "the customer", where only `customer_id` is given
        elif word in _CONTRASTS:
            return None
        else:
            cost += 0.9 if word == key[-1] else 0.7
    return cost


def _distance(field: Field, focus: Focus, named: set[str]) -> float:
    """For each holder of the field, below the record, that the instruction did not name."""
    holder = field.path[:-1]
    shared = next(
        (index for index, pair in enumerate(zip(holder, focus.record, strict=False)) if pair[0] != pair[1]),
        min(len(holder), len(focus.record)),
    )
    cost = 0.0 if shared == len(focus.record) else 1.0 if focus.is_stated else 0.5
    below = 0.0
    named_stems = set(stems(tuple(named)))
    for step, words in zip(holder[shared:], _step_words(field)[shared:], strict=False):
        if step == EACH:
            below += 0.05
        elif named_stems.intersection(stems(words)):
            below += 0.1 * sum(stem(word) not in named_stems for word in words) - 0.05
        else:
            below += 0.1 if _WRAPPERS.issuperset(words) else 0.5
    return cost + (min(below, 0.35) if holder == focus.neighbour else min(below, 0.5 + below / 3))


def _step_words(field: Field) -> list[Words]:
    keys = iter(field.keys)
    return [() if step == EACH else next(keys) for step in field.path]
