"""Finds the fields that a selection names, or says which are missing or ambiguous."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from refactorer.english.instructions import Item, Selection
from refactorer.english.synonyms import Words, content_words, other_names_for_record, stems, terms
from refactorer.english.tokens import Token, written
from refactorer.english.vocabulary import meanings, phrase_at, phrases
from refactorer.expr.errors import ExpressionError
from refactorer.expr.projection import EACH, parse_field_paths
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Field, Fields
from refactorer.fields.queries import Query, readings
from refactorer.fields.ranking import Focus, rank

_WORST = 1.9
_MARGIN = 0.28
_EXACT = 0.16  # a field this good needs only a third of the margin
_MOST_CANDIDATES = 5
_MOST_IN_A_LABEL = 4  # fields, in a list's record that is little more than its name


@dataclass(frozen=True)
class Match:
    words: str
    candidates: Sequence[Field]  # none: missing; several: ambiguous
    cost: float = 0.0

    @property
    def field(self) -> Field | None:
        return self.candidates[0] if len(self.candidates) == 1 else None


def resolve(selection: Selection, fields: Fields) -> list[Match]:
    focus = _focus(selection.scope, fields)
    if focus is None:
        return [Match(selection.scope, ())]
    if focus.is_stated and not focus.alias:
        focus = replace(focus, alias=content_words(selection.scope)[-1:])
    if selection.alias and fields.vocabulary.isdisjoint(alias := content_words(selection.alias)):
        focus = replace(focus, alias=alias)
    matches: list[Match] = []
    for position, item in enumerate(selection.items):
        names_the_record = 0 < len(said := content_words(item.text)) <= 2 and set(said) <= focus.words
        if (
            names_the_record
            and not position
            and selection.items[1:]
            and selection.items[1].joint in ("its", "their")
        ):
            continue  # "the orders with their totals"
        match = (
            _exact(item, focus)
            or (not _has_an_owner(selection) and (_own_key(item, focus) or _spelled_out(item, focus)))
            or (names_the_record and _label(item, focus))
            or _best(item.text, readings(selection.items, position), focus, selection.excludes)
        )
        # In "the shipping city and zip", "zip" has no article of its own.
        previous = matches[-1].field if matches and item.words[0] != "the" else None
        beside = [
            each
            for each in match.candidates
            if previous and each.path[:-1] == previous.path[:-1] != focus.record
        ]
        matches.append(replace(match, candidates=beside) if len(beside) == 1 else match)
    if selection.shows_scope and (own := _own_value(selection.scope, focus)):
        matches.insert(0, own)
    matches = [_without_the_taken(match, matches) for match in matches]
    matches = [_beside_its_parts(_unless_repeated(match, matches), matches, fields) for match in matches]
    if selection.excludes and all(match.field for match in matches):
        left_out = [match.candidates[0].path for match in matches]
        kept = _all_but(fields, focus.record, left_out)
        if doubts := [doubt for match in matches if (doubt := _found_again(match, kept, fields))]:
            return doubts
        beside = [] if selection.scope else fields.beside_the_record()
        return [
            Match("", (field,)) for field in (*kept, *(each for each in beside if each.path not in left_out))
        ]
    return matches


def best_match(item: Item, focus: Focus) -> Match:
    """For one phrase alone."""
    return (
        _exact(item, focus)
        or _own_key(item, focus)
        or _best(item.text, readings([item], 0), focus, is_left_out=False)
    )


def _found_again(match: Match, kept: Sequence[Field], fields: Fields) -> Match | None:
    """What is to be left out, such as a salary, is also inside something that stays."""
    key = match.candidates[0].path[-1]
    again = [each for each in fields.named if each.path[-1] == key and any(map(each.is_within, kept))]
    return (
        Match(match.words, [*match.candidates, *again]) if again and key not in phrases("VAGUE_KEY") else None
    )


def _own_value(scope: str, focus: Focus) -> Match | None:
    """The field that the record is named after."""
    children = focus.fields.children[focus.record]
    found = [each for each in children if each.keys and each.keys[-1] in (terms(scope), terms(scope)[-1:])]
    return Match(scope, found[:1]) if found and found[0].kind not in ("object", "list") else None


def _has_an_owner(selection: Selection) -> bool:
    owned = (each.words for each in selection.items if not {"'s", "'", "of"}.isdisjoint(each.words))
    return any(words[0] not in phrases("EACH") and not phrase_at("QUESTION", words) for words in owned)


def _without_article(item: Item) -> Sequence[Token]:
    return item.tokens[item.words[0] in ("the", "their", "its") :] or item.tokens


def _without_the_taken(match: Match, matches: Sequence[Match]) -> Match:
    """In "the review ID and the product ID", the first is not `productId`."""
    taken = [other.field for other in matches if other is not match]
    left = [each for each in match.candidates if each not in taken]
    return replace(match, candidates=left) if left and left[0] is match.candidates[0] else match


def _unless_repeated(match: Match, matches: Sequence[Match]) -> Match:
    """Two items are not one field, so the looser of the two has found the wrong one."""
    is_taken = any(
        other.field is match.field and other.words != match.words and other.cost <= match.cost != 0
        for other in matches
    )
    return Match(match.words, ()) if match.field and is_taken else match


def _beside_its_parts(match: Match, matches: Sequence[Match], fields: Fields) -> Match:
    """In "the amount and the currency", the amount is the number alone."""
    whole = match.field
    if whole and any(other.field and other.field.path[:-1] == whole.path for other in matches):
        value = [each for each in fields.children[whole.path] if each.keys[-1] in (("value",), ("amount",))]
        return replace(match, candidates=value[:1] or match.candidates)
    return match


def _own_key(item: Item, focus: Focus) -> Match | None:
    """A plain field of the record, under the very word that was used."""
    text, word = item.text, written(_without_article(item)).lower()
    children = focus.fields.children
    for child in children[focus.record]:
        is_plain = child.kind not in ("object", "empty") and focus.fields.weights[child.path] <= (
            child.kind == "list"
        )
        if str(child.path[-1]).lower() == word and is_plain and word not in phrases("VAGUE_KEY"):
            return Match(text, [child])
    return None


def _label(item: Item, focus: Focus) -> Match | None:
    """A column headed "Report" holds each report's name, and "the envelope status" is the record's `status`."""
    children = {" ".join(each.keys[-1]): each for each in focus.fields.children[focus.record] if each.keys}
    said = content_words(item.text)
    keys = said[-1:] if said[1:] else ("name", "title") * focus.fields.vocabulary.isdisjoint(said)
    return next(
        (Match(item.text, [children[key]], _WORST / 2 * (len(said) == 1)) for key in keys if key in children),
        None,
    )


def _spelled_out(item: Item, focus: Focus) -> Match | None:
    """The only key that has these very words, two or more, unless it is inside some other thing."""
    text, said = item.text, terms(written(_without_article(item)))
    found = [each for each in focus.fields.named if len(said) > 1 and each.keys[-1] == said]
    if len(found) != 1 or found[0].kind in ("object", "list") or "'" in text:
        return None
    holder = found[0].path[:-1]
    is_near = holder == focus.record or (not focus.is_stated and holder in ((), ("meta",), ("summary",)))
    return Match(text, found) if is_near else None


def _focus(scope: str, fields: Fields) -> Focus | None:
    spoken = scope.lower().split()
    at = next((at for at, word in enumerate(spoken) if word in phrases("ENDS_A_SCOPE")), len(spoken))
    words, rest = content_words(" ".join(spoken[:at])), content_words(" ".join(spoken[at + 1 :]))
    if set(words) <= phrases("ANY_RECORD") and not set(rest) <= phrases("ANY_RECORD"):
        words = rest  # "every entry in the history"
    record = Focus(fields, fields.record, is_stated=bool(words))
    if not words:
        return record
    lists = [
        field for field in fields.named if fields.weights[field.path] and field.kind in ("list", "object")
    ]
    said = set(stems(words))
    for names in (said, set(stems(tuple(other_names_for_record(frozenset(words[-1:])))))):
        found = [field for field in lists if not names.isdisjoint(stems(field.keys[-1])[-1:])]
        found = (
            found
            or [
                field  # `ReimbursementLines`, `partsUsed`
                for field in lists
                if field.kind == "list"
                and (
                    field.keys[-1][1:] in (("line",), ("item",), ("list",))
                    or field.keys[-1][-1].endswith("ed")
                )
                and stems(field.keys[-1])[0] in names
            ]
        )
        if (
            names is not said
            and (words[-1] in record.words | phrases("ANY_RECORD"))
            and EACH in fields.record
        ):
            return record
        if found:
            best = min(
                found, key=lambda f: (-len(said & set(stems(sum(f.keys, ())))), f.kind != "list", len(f.path))
            )
            is_part_of_record = best.kind == "object" and EACH in fields.record and words[-1] in record.words
            return (
                record
                if is_part_of_record
                else Focus(fields, (*best.path, EACH) if best.kind == "list" else best.path, True)
            )
    rows = [
        child
        for child in fields.children[fields.record]
        if child in lists
        and child.kind == "list"
        and not (phrases("ENVELOPE") | {"array"}).isdisjoint(child.keys[-1])
        and (set(child.keys[-1]) & {"data", "result", "array"} or words[-1] in child.keys[-1])
    ]
    if len(rows) == 1 and EACH not in fields.record:
        return Focus(fields, (*rows[0].path, EACH), True, words)
    if EACH in fields.record or words[-1] in record.words:
        return record
    only = [field for field in lists if field.kind == "list" and EACH not in field.path]
    return Focus(fields, (*only[0].path, EACH), True) if len(only) == 1 else None


def _exact(item: Item, focus: Focus) -> Match | None:
    """A key or a path, written as the reply has it."""
    token, *others = _without_article(item)
    text, key = item.text, token.text
    if (
        [each.word for each in others] not in ([], ["field"])
        or not key
        or (key.isalpha() and key[1:].islower() and not token.is_quoted)
    ):
        return None
    try:
        steps = tuple(step for step in parse_field_paths(key)[0] if step != EACH)
    except ExpressionError:
        steps = (key,)
    steps = steps[1:] if steps[0] == "response" and len(steps) > 1 else steps
    fields = focus.fields
    found = [
        f
        for f in fields.named
        if f.path[-1] == key or tuple(s for s in f.path if s != EACH)[-len(steps) :] == steps
    ]
    record = tuple(step for step in focus.record if step != EACH)
    for whole in ((*record, *steps), steps):
        if direct := [f for f in found if tuple(step for step in f.path if step != EACH) == whole]:
            return Match(text, direct)
    return Match(text, found) if len(found) == 1 else None


def _best(text: str, tiers: list[list[Query]], focus: Focus, is_left_out: bool) -> Match:
    for queries in tiers:
        costs: dict[Field, float] = {}
        ranks = [rank(query, focus) for query in queries]
        least = {field: min(each.get(field, 9.0) for each in ranks) for found in ranks for field in found}
        least_inside = {each.path[:-1]: least[each] for each in sorted(least, key=lambda each: -least[each])}
        for query, found in zip(queries, ranks, strict=True):
            for field, cost in found.items():
                if least_inside.get(field.path, math.inf) < cost + _MARGIN:
                    continue  # "room" is `location.room` rather than `location`
                shown = field if is_left_out else _representative(field, query, focus.fields)
                is_vague = (
                    query.wanted == "person"
                    and shown.kind in ("object", "list")
                    and focus.fields.weights[shown.path] > 1
                )
                if cost <= _WORST and not is_vague and field.path != focus.record[: len(field.path)]:
                    costs[shown] = min(costs.get(shown, cost), cost)
        if costs:
            ranked = sorted(costs, key=lambda field: (costs[field], len(field.path)))
            best = ranked[0]
            margin = (
                _MARGIN / 3
                if costs[best] < _EXACT and best.path[: len(focus.record)] == focus.record
                else _MARGIN
            )
            rivals = [f for f in ranked[1:] if costs[f] - costs[best] < margin and not _is_same(best, f)]
            is_of_a_row = EACH in best.path[len(focus.record) :] and "total" not in best.keys[-1]
            if content_words(text)[:1] == ("total",) and is_of_a_row:
                break  # one row's amount is not the total
            if "overall" in terms(text) and EACH in best.path[len(focus.record) * focus.is_stated :]:
                break
            if costs[best] >= 0.3 and len(queries[0].words) == 1 and not queries[0].wanted:
                # It is far off, and the record has kinds of its own: `caller_name`, `callee_name`.
                kinds = [
                    each
                    for each in focus.fields.children[focus.record]
                    if each.keys[-1][1:][-1:] == queries[0].words
                ]
                rivals += [each for each in kinds if each is not best and each not in rivals] * (
                    len(kinds) - (best in kinds) > 1
                )
            if costs[best] >= 0.3 and EACH in best.path[len(focus.record) :]:
                # "The event name" is as likely the record's `name` as `event_members[].user_name`.
                own = focus.fields.children[focus.record]
                rivals += [
                    each
                    for each in own
                    if each.keys[-1:] == (queries[0].words[-1:],) and not best.is_within(each)
                ]
            literal = [each for each in (best, *rivals) if each.keys[-1] == queries[0].words]
            if len(literal) == 1 and all(
                set(each.keys[-1]).isdisjoint(queries[0].words)
                for each in (best, *rivals)
                if each not in literal
            ):
                return Match(text, literal, costs[literal[0]])  # the others are only other words for it
            return Match(text, [best, *rivals][:_MOST_CANDIDATES], costs[best])
    return _contained(text, focus)


def _contained(text: str, focus: Focus) -> Match:
    """The record's one key of several words that the item spells out, with no more than a vague word beside it."""
    said = content_words(text)
    found = [
        child
        for child in focus.fields.children[focus.record]
        if len(key := content_words(" ".join(child.keys[-1]))) > 1
        and any(said[start : start + len(key)] == key for start in range(len(said)))
        and all(
            word in ("amount", "code", "number", "total", *focus.words) for word in said if word not in key
        )
        and child.kind not in ("object", "list")
    ]
    return Match(text, found or _ending_in(said, focus), _WORST / 2)


def _ending_in(said: Words, focus: Focus) -> list[Field]:
    """The record's keys that say the same with a word more before it, as `original_filename` does."""
    return [
        child
        for child in focus.fields.children[focus.record]
        if len(said) > 1
        and child.keys
        and child.keys[-1][1:] == said
        and child.keys[-1][0] not in phrases("OTHER_THING")
    ]


def _is_same(best: Field, other: Field) -> bool:
    """One lies within the other, or the reply gives the same thing twice."""
    if other.is_within(best) or best.is_within(other):
        return True
    is_telling = best.kind in ("text", "email", "url") and len(str(best.example)) > 3
    if (
        is_telling
        and best.values == other.values
        and best.keys[-1][-1] == other.keys[-1][-1]
        and best.keys[-1][0] == other.keys[-2:][0][0]
    ):
        return True  # `org_name` and `org.name`
    is_one_name = (
        set(best.keys[-1]) <= set(other.keys[-1]) and other.path[: len(best.path) - 1] == best.path[:-1]
    )
    return (
        is_telling
        and is_one_name
        and best.values == other.values
        and len(other.path) - len(best.path) <= 1
        and (
            other.path[:-1] == best.path[:-1] or other.keys[-2][-1:] in (("profile",), ("detail",), ("info",))
        )
    )


def _representative(field: Field, query: Query, fields: Fields) -> Field:
    """An assignee is shown by name. An amount keeps its currency, and an address all its lines."""
    own = field.keys[-1]
    holder = (*field.path, EACH) if field.kind == "list" else field.path
    children = {" ".join(child.keys[-1]): child for child in fields.children.get(holder, ())}
    if "amount" in children and len(children) > 3 and query.wanted == "amount":
        return children["amount"]
    if any("currency" in key for key in children) or (own[-1:] == ("address",) and "name" not in children):
        return field
    is_person = query.wanted == "person" or (field.kind == "list" and query.words[-1:] == ("name",))
    if field.kind == "list" and not (
        is_person
        or ("name" in children and len(children) <= _MOST_IN_A_LABEL)
        or phrases("NAMED_LIST").intersection(own[-1:])
    ):
        return field
    keys = (
        *(tuple(meanings("MOMENT_KEY")) if query.wanted == "time" else ()),
        *meanings("LABEL_KEY"),
        own[-1],
        *query.words[-1:],
        *meanings("CONTENT_KEY"),
        *tuple(meanings("CONTACT_KEY")) * is_person,
    )
    child = next((children[key] for key in keys if key in children), None)
    child = child or next((each for key, each in children.items() if key in ("public name", "code")), None)
    inner = [each for each in children.values() if each.kind == "object"]
    if child is None and len(inner) == 1 and (is_person or len(children) == 1):
        child = inner[0]
    if child is None or "address line 1" in children:
        return field
    return _representative(child, query, fields) if child.kind in ("object", "list") else child


def _all_but(fields: Fields, holder: DataPath, left_out: Sequence[DataPath]) -> list[Field]:
    kept = []
    for child in fields.children[holder]:
        if any(path[: len(child.path)] == child.path for path in left_out):
            kept += [] if child.path in left_out else _all_but(fields, child.path, left_out)
        else:
            kept.append(child)
    return kept
