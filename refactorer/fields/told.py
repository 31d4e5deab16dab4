"""Matches the phrases for what the user is told to the fields of a plugin's replies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from refactorer.english.clauses import Clause, Kind
from refactorer.english.instructions import Item, read_instruction
from refactorer.english.synonyms import Words, content_words, other_names_for_record, stems, terms
from refactorer.english.tokens import Token, words_of, written
from refactorer.english.vocabulary import phrase_at, phrases
from refactorer.english.words import singular
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Field, Fields
from refactorer.fields.mentions import Text
from refactorer.fields.noise import is_a_link_for_people
from refactorer.fields.ranking import Focus
from refactorer.fields.records import label_of, own_fields
from refactorer.fields.resolution import best_match

_WORST = 0.95
_MARGIN = 0.25  # a field that fits this nearly as well stays too
_AKIN, _OF_ANOTHER_RECORD = 0.3, 0.6
_MOST_HOLDERS = 5
_GENERATED = ("choices", EACH, "message", "content")


@dataclass(frozen=True)
class Phrase:
    text: str
    tokens: Sequence[Token]  # without its owner
    owner: Words = ()  # "order", in "the order's number"
    is_owner_stated: bool = False  # and not taken from a phrase beside it
    is_a_heading: bool = False

    @property
    def may_follow_a_write(self) -> bool:
        """As "its new status" does, whatever record the phrases before it spoke of."""
        return not (self.is_owner_stated or phrases("CHANGES_WITH_A_WRITE").isdisjoint(words_of(self.tokens)))


@dataclass(frozen=True)
class Hit:
    fields: Sequence[Field]
    cost: float
    left_over: str = ""  # words of the phrase that matched nothing


def phrases_of(clauses: Sequence[Clause]) -> list[Phrase]:
    found = [_with_its_owner(each) for each in clauses if each.kind is Kind.told or each.is_fused]
    for at, phrase in enumerate(found):
        if not phrase.owner:
            # "The job's name and status", and "the status and stage of the job".
            following = next(
                (
                    each
                    for each in found[at + 1 : at + 2]
                    if " of " in each.text and words_of(each.tokens[:1])[0] not in phrases("DETERMINER")
                ),
                None,
            )
            before = found[at - 1] if at else None
            owner = (
                following.owner
                if following
                else (
                    before.owner or content_words(written(_noun_of(before.tokens)))[-1:] * before.is_a_heading
                )
                if before
                else ()
            )
            found[at] = replace(phrase, owner=owner)
    return found


def phrases_asked_for(instruction: str) -> Iterator[Phrase]:
    for selection in (each for each in read_instruction(instruction).selections if not each.is_guess):
        owner = content_words(selection.scope or selection.alias)[-1:]
        for item in selection.items:
            # What is to be left out matches nothing, so that only noise goes.
            yield (
                Phrase("everything else", ()) if selection.excludes else Phrase(item.text, item.tokens, owner)
            )


def _with_its_owner(clause: Clause) -> Phrase:
    tokens, words = clause.tokens, clause.words
    phrase = Phrase(written(tokens), tokens, is_a_heading=clause.is_fused)
    is_its_number = "number of the" in " ".join(words) and singular(words[-1]) == words[-1]
    if (phrase_at("QUESTION", words) and not is_its_number) or clause.is_fused:
        return phrase
    noun = words_of(_noun_of(tokens))
    if "'s" in noun[:-1]:
        at = len(noun) - 1 - noun[::-1].index("'s")
        return replace(phrase, tokens=tokens[at + 1 :], owner=_plain(tokens[:at]), is_owner_stated=True)
    if "of" in noun[1:-1] and noun[noun.index("of") + 1] in phrases("DETERMINER", "EACH"):
        at = noun.index("of")
        return replace(
            phrase, tokens=tokens[:at], owner=_plain(tokens[at + 1 : len(noun)]), is_owner_stated=True
        )
    return phrase


def _noun_of(tokens: Sequence[Token]) -> Sequence[Token]:
    """Of "the username to sign in with": "the username"."""
    starts = (
        at
        for at, each in enumerate(tokens)
        if each.word in phrases("ENDS_ITS_NOUN") and content_words(written(tokens[:at]))
    )
    return tokens[: next(starts, None)]


def _plain(tokens: Sequence[Token]) -> Words:
    return tuple(word for word in content_words(written(tokens)) if word not in phrases("SAYS_NOTHING"))


def names_the_records(phrase: Phrase, fields: Fields, only_the_main: bool = False) -> bool:
    """Whether it is another word for the reply's records, or for a list in it."""
    head = stems(_plain(_noun_of(phrase.tokens))[-1:])
    holders = (
        each.keys[-1][-1:] for each in fields.named if each.kind in ("list", "object") and not only_the_main
    )
    own = {fields.head_noun, *fields.record_keys}
    if only_the_main and head in (stems(each.keys[-1]) for each in own_fields(fields.record, fields)):
        return False
    return bool(head) and head[0] in stems(
        (*own, *other_names_for_record(frozenset(own)), *(word for key in holders for word in key))
    )


def own_values(heading: Phrase, fields: Fields) -> Iterator[Field]:
    """Of "the numbers, by city": the `number` of each of the `numbers`."""
    head = stems(_plain(_noun_of(heading.tokens))[-1:])
    return (
        each
        for each in fields.named
        if each.path[-2:-1] == (EACH,)
        and not fields.weights[each.path]
        and head
        and stems(each.keys[-1]) == head
        and each.keys[-2:-1]
        and stems(each.keys[-2][-1:]) == head
    )


def hit_in(phrase: Phrase, fields: Fields, names: Words, is_visible: Callable[[Field], bool]) -> Hit | None:
    """`names` are what the reply's record is called, by its own action or by one that gives the same record."""
    hits = (
        replace(hit, fields=seen)
        for hit in _hits(phrase, fields, names)
        if (seen := list(filter(is_visible, hit.fields)))
    )
    return min(hits, key=lambda hit: hit.cost, default=None)


def nearly_as_good(hit: Hit, best: Hit) -> bool:
    return hit.cost <= best.cost + _MARGIN


def _hits(phrase: Phrase, fields: Fields, names: Words) -> Iterator[Hit]:
    owner = stems(phrase.owner[-1:])
    others = (*other_names_for_record(frozenset(names)), *terms(fields.action))
    distance = (
        0.0
        if not owner or owner[0] in stems(names)
        else _AKIN
        if owner[0] in stems(others)
        else _OF_ANOTHER_RECORD
    )
    holders = [
        each
        for each in fields.named
        if fields.weights[each.path] and owner and each.keys[-1][-1:] == phrase.owner[-1:]
    ]
    records = [(*each.path, *[EACH] * (each.kind == "list")) for each in holders[:_MOST_HOLDERS]]
    places = [
        (record, 0.1 * record.count(EACH) + _AKIN * (len(record) > len(fields.record) + 2))
        for record in records
        if record != fields.record
    ]
    places += [(fields.record, distance)] * (distance < _OF_ANOTHER_RECORD or not phrase.is_owner_stated)
    for tokens, left_over in _wordings(phrase.tokens):
        for record, cost in places:
            found = _matched(tokens, record, fields, phrase.owner)
            if found and not (left_over and _is_only_of_its_kind(found.fields[0], tokens)):
                # The words that were left over may be what tells one `reason` from another.
                alike = (
                    each
                    for each in fields.named
                    if left_over
                    and not fields.weights[each.path]
                    and each.keys[-1][-1:] == _plain(tokens)[-1:] != ()
                    and each.path.count(EACH) <= found.fields[0].path.count(EACH)
                )
                yield Hit(
                    list(dict.fromkeys([*found.fields, *alike])),
                    found.cost + cost + 0.05 * bool(left_over),
                    left_over,
                )
        if not phrases("GENERATED_TEXT").isdisjoint(_plain(tokens)[-1:]):
            yield from (Hit([each], 0.0) for each in fields.named if each.path[-4:] == _GENERATED)


def _is_only_of_its_kind(field: Field, tokens: Sequence[Token]) -> bool:
    """ "A number to ring them on" is not just any id, nor "the times that were booked" any time."""
    return field.kind in ("id", "time") and set(stems(_plain(tokens))).isdisjoint(stems(field.keys[-1]))


def _wordings(tokens: Sequence[Token]) -> Iterator[tuple[Sequence[Token], str]]:
    """As it is, and then cut down to its noun, each with the words that were cut."""
    if phrase_at("QUESTION", words_of(tokens)):
        yield tokens, ""
        return
    plain = [each for each in tokens if each.word not in phrases("SAYS_NOTHING")] or tokens
    noun = _noun_of(plain)
    rest = written(plain[len(noun) :])
    yield from [(plain, "")] * bool(content_words(rest))
    yield noun, rest * bool(content_words(rest))


def _matched(tokens: Sequence[Token], record: DataPath, fields: Fields, alias: Words) -> Hit | None:
    said = _plain(tokens)
    if said in (("link",), ("url",)):
        links = [
            each for each in own_fields(record, fields) if each.kind == "url" and is_a_link_for_people(each)
        ]
        plain = [each for each in links if phrases("PLAIN_LINK").issuperset(each.keys[-1])]
        return Hit(plain or links, 0.0) if links else None
    match = best_match(Item(tokens), Focus(fields, record, record != fields.record, alias))
    found = [
        each for each in match.candidates if each.path[: len(record)] == record or record == fields.record
    ]
    if said in (("name",), ("title",), ("label",)) and not any(
        each.keys[-1] == said and each.path[:-1] == record for each in found
    ):
        return Hit(label, 0.1) if (label := label_of(record, fields)) else None
    opening = phrase_at("QUESTION", words_of(tokens))
    found = [
        each
        for each in found
        if opening
        or each.kind != "flag"
        or set(stems(content_words(" ".join(each.keys[-1])))) <= set(stems(said))
    ]
    literal = [each for each in found if not set(stems(said[-1:])).isdisjoint(stems(sum(each.keys[-2:], ())))]
    if not found or match.cost > _WORST:
        return None
    known = (
        *sum(found[0].keys, ()),
        *fields.record_words(fields.record),
        *alias,
        *content_words(opening),
        "last",
    )
    unplaced = set(stems(said)) - set(stems(known))
    if opening and unplaced:
        return None  # "how long it waited" is not just any duration
    # "The net votes" may be `vote_sum` as well as `vote_count`.
    telling = set(stems(said)).intersection(stems(found[0].keys[-1])) - set(
        stems(tuple(phrases("VAGUE_HEAD", "VAGUE_KEY")))
    )
    beside = (
        each
        for each in fields.children[found[0].path[:-1]]
        if unplaced and not telling.isdisjoint(stems(each.keys[-1]))
    )
    # "The status" may be the record's own `state` as well as its `merge_status`.
    same = (
        each
        for each in own_fields(record, fields)
        if len(each.keys[-1]) == len(said) and Text(" ".join(said)).is_word_for_word(str(each.path[-1]))
    )
    return Hit(list(dict.fromkeys([*(literal or found), *beside, *same])), match.cost + _AKIN * (not literal))
