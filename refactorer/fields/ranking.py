"""Scores how well each field answers a query. A cost of 0 is an exact name; None is no answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from refactorer.english.synonyms import SPELLING_COST, Words, is_akin, stems, substitutes
from refactorer.english.vocabulary import phrases
from refactorer.english.words import stem
from refactorer.errors import nearest, one_slip_from
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Field, Fields
from refactorer.fields.queries import Query

_MOST_WORDINGS = 200
_WORST = 1.05


@dataclass(frozen=True)
class Focus:
    """The record that the instruction is about."""

    fields: Fields
    record: DataPath
    is_stated: bool = False  # by "for each ..."
    alias: Words = ()

    @cached_property
    def words(self) -> frozenset[str]:
        return self.fields.record_words(self.record) | {"record", *self.alias}

    @cached_property
    def parts(self) -> frozenset[str]:
        """The objects in it, whose names are less likely to mean the record itself."""
        inside = (
            child for child in self.fields.children[self.record] if child.kind == "object" and child.keys
        )
        return frozenset(child.keys[-1][0] for child in inside if len(child.keys[-1]) == 1)


def rank(query: Query, focus: Focus) -> dict[Field, float]:
    costs: dict[Field, float] = {}
    if not focus.fields.vocabulary.isdisjoint(query.unless_known):
        return costs
    if query.counts is not None and not (
        EACH in focus.record and query.counts and set(query.counts) <= focus.words | phrases("ANY_RECORD")
    ):
        return costs
    for words, wording_cost in _wordings(query, focus.fields):
        wanted = {known for known in focus.fields.vocabulary for word in words if is_akin(known, word)}
        for field in focus.fields.named:
            if wanted.isdisjoint(field.keys[-1]) or (query.counts is not None and EACH in field.path):
                continue
            is_narrowed = (
                len(words) < len(query.words) and wording_cost >= 0.7 and field.kind in ("list", "object")
            )
            cost = None if is_narrowed else _cost(words, query, field, focus, wording_cost)
            if cost is not None:
                costs[field] = min(costs.get(field, 9.0), cost + query.cost)
    return costs


def _wordings(query: Query, fields: Fields) -> list[tuple[Words, float]]:
    """The words as they are, and with others that the sample uses in their place."""
    words, known = query.words, frozenset(stems(tuple(fields.vocabulary)))
    endings: list[dict[Words, float]] = [{} for _ in words] + [{(): 0.0}]
    for start in reversed(range(len(words))):
        for length, other, cost in _alternatives(words[start:], known, fields, query.wanted == "person"):
            for rest, rest_cost in endings[start + length].items():
                wording = (*other, *rest)
                endings[start][wording] = min(endings[start].get(wording, 9.0), cost + rest_cost)
        endings[start] = dict(sorted(endings[start].items(), key=lambda pair: pair[1])[:_MOST_WORDINGS])
    wordings = endings[0]
    for position, word in enumerate(words[:-1]):
        # "Failure reason" is `reason`, but "billing address" is not just any `address`.
        rest = words[:position] + words[position + 1 :]
        if (
            (stem(word) not in known or _only_prefixes_ids(word, fields))
            and word not in phrases("FILTER_WORD")
            and not query.is_owned
            and not phrases("NEEDS_ITS_MODIFIER").issuperset(rest)
        ):
            for wording, cost in _wordings(replace(query, words=rest, is_owned=True), fields):
                wordings.setdefault(wording, cost + 0.7)
    return list(wordings.items())


def _only_prefixes_ids(word: str, fields: Fields) -> bool:
    """Beside `commitId`, the commit's message is plain `message`."""
    having = [field for field in fields.named if word in field.keys[-1]]
    return bool(having) and all(field.kind == "id" and len(field.keys[-1]) == 2 for field in having)


def _alternatives(
    words: Words, known: frozenset[str], fields: Fields, for_people: bool
) -> Iterator[tuple[int, Words, float]]:
    yield 1, words[:1], 0.0
    for length in range(1, min(len(words), 3) + 1):
        for other, cost in {
            words[:length]: 0.0,
            **substitutes(for_people).get(stems(words[:length]), {}),
        }.items():
            if other != words[:length] and (
                known.issuperset(stems(other))
                or (cost == SPELLING_COST and fields.action_words.issuperset(other))
            ):
                yield length, other, cost
            if len(other) > 1 and stem("".join(other)) in known:
                yield length, ("".join(other),), cost  # `duedate`
    word, known_words = words[0], fields.vocabulary | fields.action_words
    if len(word) > 3 and word not in fields.vocabulary:
        yield from ((1, (noun,), 0.1) for noun in fields.action_nouns if noun.endswith(word))  # "hook"
    if (
        len(word) > 4
        and stem(word) not in known
        and (meant := one_slip_from(word, known_words) or (len(word) > 9 and nearest(word, known_words, 0.9)))
    ):
        yield 1, (meant,), 0.3
    if word.endswith("er") and word not in fields.vocabulary and word[:-2] in fields.action_words:
        yield from (
            (1, (each,), 0.4) for each in ("author", "user") if each in fields.vocabulary
        )  # "commenter"
    if for_people and word in ("wrote", "written", "posted", "left", "made"):
        yield from (
            (1, (f"{noun}er",), 0.4) for noun in fields.action_nouns if f"{noun}er" in fields.vocabulary
        )
    if word in phrases("SOFT_WORD") and word not in fields.vocabulary:
        yield 1, (), 0.45
    yield from ((1, (noun + word,), 0.1) for noun in fields.action_nouns if noun + word in fields.vocabulary)
    yield from ((1, spelled, 0.1) for spelled in fields.acronyms.get(word, ()))
    for cut in range(2, len(word) - 1):
        if word[:cut] in fields.vocabulary and word[cut:] in fields.vocabulary:
            yield 1, (word[:cut], word[cut:]), 0.0


def _cost(words: Words, query: Query, field: Field, focus: Focus, wording_cost: float) -> float | None:
    cost = _kind_cost(query, field, focus.fields)
    if cost is None:
        return None
    cost += wording_cost
    key = field.keys[-1]
    of_kind = _kind_words(field, focus.fields)
    is_inside = field.path[: len(focus.record)] == focus.record
    depth = sum(step != EACH for step in focus.record) if is_inside else 0
    owner_words = {word for owner in field.keys[depth:-1] for word in owner}
    unsaid, named_owners = list(key), set(query.hints)
    # The last word is the head, so it has first pick of the key's words.
    for position, word in reversed(list(enumerate(words))):
        is_head = position == len(words) - 1
        if match := _among(word, unsaid):
            unsaid.remove(match)
            cost += 0.0 if match == word else 0.15
        elif (
            word in focus.words
            and not is_head
            and (match := next((each for each in unsaid if each in focus.words), None))
        ):
            unsaid.remove(match)  # "employee ID" and `workerId`
            cost += 0.1
        elif word in of_kind and len(words) > 1 and (is_head or field.kind == "time"):
            if field.kind == "text" and any(
                phrases("WRAPPER").isdisjoint(each) and not set(each) & set(words)
                for each in field.keys[depth:-1]
            ):
                return None
            cost += 0.3 if field.kind in ("text", "flag") else 0.1
        elif is_head and not query.wanted and word in focus.words and field.kind == "flag":
            return None  # "available rooms" are some of the rooms
        elif is_head and not query.wanted and word not in focus.words:
            if not (len(key) == 1 and field.keys[-2:-1] == ((word,),)):
                return None
            named_owners.add(word)  # "the manager's note" and `notes.manager`
            cost += 0.2
        elif word in focus.words and is_inside and word not in focus.parts:
            cost += 0.1
        elif match := _among(word, owner_words):
            named_owners.add(match)
            cost += 0.0 if match == word else 0.15
        elif word in focus.words and is_inside:
            cost += 0.45
        elif word == "last" and {"updat", "modifi", "edit", "chang", "access", "seen", "sync"} & set(
            stems(key)
        ):
            cost += 0.05
        elif word == "total" and field.kind in ("number", "object"):
            cost += 0.3
        else:
            return None
    if set(words) <= focus.words and not set(words) <= set(key):
        return None
    if (
        words
        and set(key) - set(unsaid) <= focus.words
        and not set(words) <= set(key)
        and query.wanted != "person"
        and not (words == (*key, "name") and field.kind == "text")
    ):
        return None  # only the record's own name matched
    leftover = _leftover_cost(unsaid, key, query, field, focus)
    if leftover is None or cost + leftover > _WORST:
        return None
    distance = _distance(field, focus, named_owners)
    # A key with a word too many, in a holder that was not named, is too far from what was said.
    is_generic = (
        len(words) == 1
        and words[0] in ("description", "name", "title", "id", "type", "link")
        and not query.wanted
    )
    if is_generic and distance >= 0.45 and not named_owners and len(focus.fields.children[focus.record]) > 8:
        return None  # a record this full would have its own
    return None if leftover >= 0.7 and (distance >= 0.45 or query.is_pronoun) else cost + leftover + distance


def _kind_words(field: Field, fields: Fields) -> frozenset[str]:
    """Those that only say what kind of value it is."""
    kind = field.kind
    if kind == "object" and len(
        inner := [child.kind for child in fields.children[field.path]]
    ) <= 2 * inner.count("time"):
        kind = "time"
    return frozenset() if kind in ("id", "empty") else phrases(f"OF_KIND_{kind.upper()}")


def _among(word: str, others: "list[str] | set[str] | frozenset[str]") -> str | None:
    return word if word in others else min((each for each in others if is_akin(each, word)), default=None)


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
        case "thing":
            return None if kind in ("time", "flag") else 0.0
        case "count":
            if field.keys[-1][-1:] in (("number",), ("attempt",)):
                return None  # it says which, not how many
            return 0.0 if kind == "number" else 0.4 if kind == "empty" else None
        case "amount":
            return 0.0 if kind == "number" or (kind == "object" and "number" in inner) else None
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
            return None if "time" in _kind_words(field, fields) else costs.get(kind)
    return 0.25 if kind == "flag" else 0.1 if kind == "list" else 0.0


def _leftover_cost(unsaid: list[str], key: Words, query: Query, field: Field, focus: Focus) -> float | None:
    """For the words of the key that the instruction did not say."""
    cost = 0.0
    of_kind = _kind_words(field, focus.fields)
    for word in unsaid:
        if word == "to" and field.kind == "time" and "from" in focus.fields.vocabulary:
            return None  # the end of a span
        if (
            word in phrases("SILENT_IN_A_KEY")
            or (word.isdigit() and (int(word) > 9 or word == "1"))
            or _among(word, set(query.hints))
        ):
            cost += 0.02
        elif word in of_kind or (
            query.wanted == "person" and word in phrases("PERSON_KEY") | {"by", "id", "user"}
        ):
            cost += (
                0.45
                if word in ("code", "label", "id", "email")
                else 0.1
                if query.wanted or word == key[-1]
                else 0.35
            )
        elif word in focus.words or word in ("last", "display", "html", "web", "full", "primary", "current"):
            is_other_name = word == "last" and "name" in key
            cost += 0.9 if is_other_name else 0.15 if word in focus.words or word == "display" else 0.35
        elif word in ("id", "sid") and word == key[-1]:
            cost += 0.7  # "the customer", where only `customer_id` is given
        elif word in phrases("QUALITY") and word == key[-1]:
            cost += 0.45
        elif (
            word in phrases("CONTRAST")
            or (word == key[-1] and not query.wanted)
            or (
                key[-1] in phrases("VAGUE_HEAD")
                and not query.wanted
                and len(key) - len(unsaid) == 1
                and key[-1] not in unsaid
            )
        ):
            return None
        else:
            cost += 0.7 if cost < 0.7 else 0.1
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
            below += 0.1 if phrases("WRAPPER").issuperset(words) or words[-1:] == ("field",) else 0.5
    return cost + min(below, 0.5 + below / 3)


def _step_words(field: Field) -> list[Words]:
    keys = iter(field.keys)
    return [() if step == EACH else next(keys) for step in field.path]
