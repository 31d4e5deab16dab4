"""Which fields of a plugin's replies the model needs to answer: those that the user is told, or else all but noise."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from refactorer.english.clauses import Clause, Kind
from refactorer.english.instructions import read_instruction
from refactorer.english.purposes import read_purpose
from refactorer.english.sentences import quoted
from refactorer.english.synonyms import Words, stems
from refactorer.english.tokens import words_of, written
from refactorer.english.vocabulary import phrase_at, phrases
from refactorer.english.words import words
from refactorer.expr.projection import EACH, outermost
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Field, Fields
from refactorer.fields.mentions import Text, last_key
from refactorer.fields.noise import Noise, is_a_link_for_people
from refactorer.fields.records import id_of, is_about_the_outcome, label_of, own_fields
from refactorer.fields.told import (
    Hit,
    Phrase,
    hit_in,
    names_the_records,
    nearly_as_good,
    own_values,
    phrases_asked_for,
    phrases_of,
)

_FEWEST_UNDER_A_QUESTION = 3  # phrases
_MOST_COMPARED = 20
_LONGEST_SUBJECT = 7  # words
TELLS_THE_OUTCOME = "it shows whether the call worked, or whether there are more results"


@dataclass(eq=False)
class Call:
    """One call of an outside action that has a sample."""

    action: str
    fields: Fields
    writes: bool = False
    is_visible: Callable[[Field], bool] = lambda _: True
    questions: Sequence[Text] = ()  # that come later
    slot_reads: Collection[DataPath] = ()  # what expressions read of the objects that later questions collect
    is_chosen_from: bool = False  # a later question may pick one of its records
    needs_all: bool = False  # what the model needs of it is not all in the description


@dataclass(frozen=True)
class Kept:
    """What stays of one reply."""

    reasons: Mapping[DataPath, str]  # by path, why it stays
    noise: Mapping[DataPath, str] | None = None  # why the others go. None if they are only not asked for.
    fewest: Sequence[DataPath] = ()  # what would stay if the phrases that were found were all
    fewest_is_enough: bool = False  # there are such phrases, and no others

    def joined(self, others: Sequence["Kept"]) -> "Kept":
        reasons = {path: why for each in reversed([self, *others]) for path, why in each.reasons.items()}
        noises = [each.noise for each in (self, *others) if each.noise is not None]
        around = {path[:length] for path in reasons for length in range(len(path) + 1)}
        noise = {path: why for each in noises for path, why in each.items() if path not in around}
        return (
            Kept(
                {path: reasons[path] for path in outermost(reasons)},
                noise if noises else None,
                self.fewest,
                self.fewest_is_enough,
            )
            if others
            else self
        )

    def under(self, path: DataPath) -> list[DataPath]:
        """As seen from that part of the reply. The empty path is all of it."""
        general = tuple(EACH if isinstance(step, int) else step for step in path)
        return outermost(
            each[len(path) :] for each in self.reasons if each[: len(path)] == general[: len(each)]
        )


@dataclass
class Answer:
    descriptions: Sequence[str]
    calls: Sequence[Call]
    # Of these calls, those whose value a later one of them always replaces, with no question between.
    stale: Callable[[Collection[Call]], Collection[Call]] = lambda _: ()
    instructions: Sequence[str] = ()
    unmatched: list[str] = field(default_factory=list)
    left_over: list[str] = field(default_factory=list)
    _kept: dict[str, Kept] = field(default_factory=dict)

    @cached_property
    def _told(self) -> dict[Call, dict[Field, str]]:
        found: dict[Call, dict[Field, str]] = {each: {} for each in self.calls}
        asked_for = [each for text in self.instructions for each in phrases_asked_for(text)]
        for told in (*(phrases_of(read_purpose(each)) for each in self.descriptions), asked_for):
            for phrase in told:
                hits = self._hits(phrase) if phrase.tokens else {}
                for call in self.calls if phrase.is_a_heading and not hits else ():
                    found[call].update(
                        dict.fromkeys(
                            own_values(phrase, call.fields), f"the user is told {quoted(phrase.text)}"
                        )
                    )
                for call, hit in hits.items():
                    found[call].update(
                        (each, f"the user is told {quoted(phrase.text)}") for each in hit.fields
                    )
                    self.left_over += [quoted(phrase.text)] * bool(hit.left_over)
                if not (hits or self._is_only_a_heading(phrase, len(told))):
                    self.unmatched.append(quoted(phrase.text))
        return found

    @cached_property
    def is_told(self) -> bool:
        """Whether the descriptions say all that the user is told, and each phrase was found."""
        purposes = [read_purpose(each) for each in self.descriptions]
        says_it = bool(purposes) and all(map(_names_fields, purposes))
        is_open = any(each.is_guess or _is_loose(each) for clauses in purposes for each in clauses)
        return bool(self._told) and says_it and not (is_open or self.unmatched)

    def _is_only_a_heading(self, phrase: Phrase, count: int) -> bool:
        is_a_question = (
            bool(phrase_at("QUESTION", words_of(phrase.tokens))) and count > _FEWEST_UNDER_A_QUESTION
        )
        return phrase.is_a_heading and (
            is_a_question or any(names_the_records(phrase, each.fields) for each in self.calls)
        )

    @cached_property
    def _kinds(self) -> dict[Call, list[Call]]:
        """For each, those that give the same record."""
        groups: list[list[Call]] = []
        found: dict[Call, list[Call]] = {}
        for call in self.calls:
            recent = groups[-_MOST_COMPARED:]
            found[call] = next((each for each in recent if _give_one_record(each[0].fields, call.fields)), [])
            groups += [found[call]] * (not found[call])
            found[call].append(call)
        return found

    def _names(self, call: Call) -> Words:
        heads = (each.fields.head_noun for each in self._kinds[call][:10])
        return tuple(dict.fromkeys(filter(None, (call.fields.head_noun, *heads, *call.fields.record_keys))))

    def _hits(self, phrase: Phrase) -> dict[Call, Hit]:
        if any(names_the_records(phrase, each.fields) for each in self.calls) and (
            phrase.is_a_heading or self._is_the_whole(phrase)
        ):
            return {}
        hits = {
            call: hit
            for call in self.calls
            if (hit := hit_in(phrase, call.fields, self._names(call), call.is_visible))
        }
        best = min(hits.values(), key=lambda hit: hit.cost, default=None)
        good = {call: hit for call, hit in hits.items() if best and nearly_as_good(hit, best)}
        if phrase.may_follow_a_write and not any(call.writes for call in good):
            good |= {call: hit for call, hit in hits.items() if call.writes}
        kinds = {id(self._kinds[call]): [each for each in self._kinds[call] if each in good] for call in good}
        stale = {call for kind in kinds.values() if len(kind) > 1 for call in self.stale(kind)}
        return {call: hit for call, hit in good.items() if call not in stale}

    def _is_the_whole(self, phrase: Phrase) -> bool:
        """As in "lists the open tickets", which names no field."""
        return any(names_the_records(phrase, each.fields, only_the_main=True) for each in self.calls)

    @cached_property
    def by_action(self) -> dict[str, list[Call]]:
        found: dict[str, list[Call]] = {}
        for call in self.calls:
            found.setdefault(call.action, []).append(call)
        return found

    def of_action(self, action: str) -> Kept:
        """What any of its calls needs."""
        if action not in self._kept:
            first, *others = map(self.of, self.by_action[action])
            self._kept[action] = first.joined(others)
        return self._kept[action]

    @cached_property
    def _says_much(self) -> bool:
        """A long description in which no phrase was read may promise things all the same."""
        has_phrases = any(phrases_of(read_purpose(each)) for each in self.descriptions)
        return not has_phrases and any(len(each.split()) > 2 * _LONGEST_SUBJECT for each in self.descriptions)

    @cached_property
    def _only_names_its_subject(self) -> bool:
        """ "Shows recent payments" promises no more than "Gets recent payments"."""
        told = [each for text in self.descriptions for each in read_purpose(text)]
        return (
            len(told) == 1
            and not self.instructions
            and len(told[0].tokens) <= _LONGEST_SUBJECT
            and not phrase_at("QUESTION", told[0].words)
        )

    @cached_property
    def _remarks(self) -> list[Text]:
        """What the instructions say besides which fields to show."""
        clauses = (clause for text in self.instructions for clause in read_instruction(text).remaining)
        return [Text(written(each.tokens)) for each in clauses if each.kind is not Kind.tone]

    def of(self, call: Call) -> Kept:
        told = self._told[call]
        told = dict.fromkeys(_read_through_a_slot(call), "a later question may take it from here") | told
        if self.is_told and not call.needs_all:
            return Kept(_with_what_they_need(call, told, self._remarks))
        texts = [*map(Text, self.descriptions), *call.questions, *map(Text, self.instructions)]
        promises_more = (bool(self.unmatched) or self._says_much) and not self._only_names_its_subject
        may_want_details = promises_more or bool(self._remarks) or call.needs_all or not self.descriptions
        fewest = _with_what_they_need(replace(call, is_chosen_from=True), told, self._remarks)
        unread = (self.unmatched or self.descriptions) if promises_more else ()
        asked = {word for each in unread for word in words(each)}
        holds_the_answer = any(self._told.values()) and not self.unmatched
        return replace(
            _less_its_noise(call, told, texts, may_want_details, asked),
            fewest=list(fewest),
            fewest_is_enough=holds_the_answer,
        )


def _read_through_a_slot(call: Call) -> Iterator[Field]:
    """The model fills an object slot from a record that it has seen."""
    paths = set(call.slot_reads)
    return (
        each
        for each in call.fields.named
        if paths
        and any(
            each.path[-len(path) :] == path
            and each.path[: -len(path)][-1:] in ((EACH,), call.fields.record[-1:])
            for path in paths
        )
    )


def _give_one_record(one: Fields, other: Fields) -> bool:
    """An incident and a problem have like fields too. `add_assignees` is named for a field of what it gives."""
    keys = [{each.keys[-1] for each in own_fields(fields.record, fields)} for fields in (one, other)]
    is_alike = 3 * len(keys[0] & keys[1]) >= 2 * max(*map(len, keys), 1)
    ids = [[each.example for each in id_of(fields.record, fields)] for fields in (one, other)]
    return is_alike and (
        one.head_noun == other.head_noun or (other.head_noun,) in keys[0] or ids[0] == ids[1] != []
    )


def _with_what_they_need(
    call: Call, told: Mapping[Field, str], remarks: Sequence[Text]
) -> dict[DataPath, str]:
    fields = call.fields
    reasons = {each.path: why for each, why in told.items()}
    known = stems((*fields.record_words(fields.record), *(word for each in told for word in each.keys[-1])))
    spoken_of = [
        each
        for each in fields.named
        if not fields.weights[each.path] and _is_spoken_of(each, call, known, remarks)
    ]
    is_shown = told or call.writes or call.is_chosen_from
    for why, found in (
        ("another text of the plugin mentions it", spoken_of),
        ("it gives the unit of a value", _units_of(told, fields)),
        ("it may change the meaning of other fields", [] if call.writes else _states(told, fields)),
        ("it identifies the record", _identities(call, [*told, *spoken_of])),
        (
            TELLS_THE_OUTCOME,
            [each for each in fields.named if is_shown and is_about_the_outcome(each, fields)],
        ),
    ):
        reasons = {each.path: why for each in found} | reasons
    return {path: reasons[path] for path in sorted(outermost(reasons), key=_in_order(fields))}


def _is_spoken_of(field: Field, call: Call, known: Words, remarks: Sequence[Text]) -> bool:
    key = last_key(field.path)
    is_own = field.path[:-1] == call.fields.record or field.keys[-1][-1:] not in (
        ("id",),
        ("name",),
        ("type",),
    )
    return is_own and (
        any(each.names(key) for each in call.questions)
        or any(
            each.names(key)
            or (
                field.path[:-1] == call.fields.record
                and each.hints_at(key, known)
                and not each.names(key, known)
            )
            for each in remarks
        )
    )


def _is_loose(clause: Clause) -> bool:
    """To find "agents who are free", the model needs a field that the rest of the sentence may not name."""
    return clause.is_fused and any(
        one in ("who", "that", "which") and other in ("are", "have") for one, other in pairwise(clause.words)
    )


def _names_fields(purpose: Sequence[Clause]) -> bool:
    """One question alone, such as "why it failed", has a longer answer than the field that it matches."""
    told = [each for each in phrases_of(purpose) if not each.is_a_heading]
    return len(told) > 1 or any(not phrase_at("QUESTION", words_of(each.tokens)) for each in told)


def _less_its_noise(
    call: Call, told: Mapping[Field, str], texts: Sequence[Text], may_want_details: bool, asked: Set[str]
) -> Kept:
    fields = call.fields
    around = {each.path[:length] for each in told for length in range(len(each.path) + 1)}
    known = stems(tuple(fields.record_words(fields.record)))

    def is_wanted(field: Field) -> bool:
        key = last_key(field.path)
        is_plain = field.kind not in ("id", "object", "list") and not str(field.example).startswith("http")
        return (
            field.path in around
            or _may_answer(field, asked, fields)
            or any(
                text.names(key, known) or (may_want_details and is_plain and text.hints_at(key, known))
                for text in texts
            )
        )

    noise = Noise(fields, is_wanted, may_want_details).found
    cut = {path[:length] for path in noise for length in range(len(path))}
    staying = [
        each.path
        for path in cut
        for each in fields.children[path]
        if each.path not in cut and each.path not in noise
    ]
    reasons = {each.path: why for each, why in told.items()}
    return Kept(
        {
            path: reasons.get(path, "it may be part of the answer")
            for path in sorted(staying if noise else [()], key=_in_order(fields))
        },
        noise,
    )


def _may_answer(field: Field, asked: Set[str], fields: Fields) -> bool:
    """A question that matches no field still says what kind of value it wants: "who touched it last" is a person."""
    depth = len(field.keys) - len(fields.by_path[fields.record].keys)
    if not field.keys or field.path[-1] == EACH:
        return False
    if field.keys[-1][-1:] == ("by",):
        return not asked.isdisjoint(("who", "whom", "whose"))
    if field.kind == "number":
        return "how" in asked and depth <= 2
    if field.kind == "time":
        return not asked.isdisjoint(("when", "long")) and depth <= 1
    return field.kind == "url" and "where" in asked and depth <= 1 and "self" not in field.keys[-1]


def _in_order(fields: Fields) -> Callable[[DataPath], list[int]]:
    """As the reply has them."""
    places = {path: at for at, path in enumerate(fields.by_path)}
    return lambda path: [places[path[: length + 1]] for length in range(len(path))]


def _units_of(told: Iterable[Field], fields: Fields) -> Iterator[Field]:
    for each in (each for each in told if each.kind in ("number", "time", "empty", "object")):
        units = {"zone", "timezone", "tz"} if each.kind == "time" else {"currency", "ccy", "unit", "uom"}
        holders = dict.fromkeys((each.path[:-1], *[fields.record] * (each.kind != "time")))
        near = (
            one
            for path in holders
            for one in own_fields(path, fields)
            if one.kind in ("text", "empty", "object") and not units.isdisjoint(one.keys[-1])
        )
        if each.kind == "number":  # 4,200 a month is not 4,200 a year
            periods = (one for one in own_fields(each.path[:-1], fields) if one.kind == "text")
            yield from (
                one
                for one in periods
                if one.keys[-1][-1:] in (("period",), ("frequency",), ("interval",), ("basis",))
            )
        for unit in list(near)[:1]:
            yield from (
                label_of(unit.path, fields)
                or [child for child in fields.children[unit.path] if child.keys[-1] == ("code",)]
                or [unit]
            )


def _states(told: Collection[Field], fields: Fields) -> Iterator[Field]:
    """A flight's time and gate mislead if it is cancelled."""
    own = list(own_fields(fields.record, fields))
    if any(each in own and each.kind in ("time", "number") for each in told):
        yield from (
            each
            for each in own
            if each.kind in ("text", "flag")
            and " ".join(each.keys[-1]).removeprefix("is ") in phrases("OVERRULES")
        )


def _identities(call: Call, supplied: Sequence[Field]) -> Iterator[Field]:
    fields = call.fields
    rows = [
        each.path[: len(each.path) - each.path[::-1].index(EACH)] for each in supplied if EACH in each.path
    ]
    if supplied or call.writes or call.is_chosen_from:
        yield from id_of(fields.record, fields)
    if (supplied and not call.writes) or call.is_chosen_from:
        yield from label_of(fields.record, fields)
    for row in dict.fromkeys(rows):
        yield from label_of(row, fields)
    if not label_of(fields.record, fields) and not call.writes:  # its name may be in a part of it
        for holder in dict.fromkeys(
            each.path[:-1] for each in supplied if len(each.path) == len(fields.record) + 2
        ):
            yield from label_of(holder, fields)
    if call.is_chosen_from:
        for row in (path for path in fields.by_path if path[-1:] == (EACH,) and path.count(EACH) == 1):
            yield from (each for each in own_fields(row, fields) if each.keys[-1] == ("id",))
            yield from (*id_of(row, fields), *label_of(row, fields))
    if supplied and EACH not in fields.record:
        yield from [
            each
            for each in own_fields(fields.record, fields)
            if each.kind == "url" and is_a_link_for_people(each)
        ][:1]
