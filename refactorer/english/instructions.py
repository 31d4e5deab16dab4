"""Reads an instruction to the model: which of its words select fields, and which stay."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby

from refactorer.english.clauses import Clause, Kind
from refactorer.english.grammar import Part, Unreadable, parse, parses
from refactorer.english.sentences import Sentence, capitalised, rejoin, split_sentences
from refactorer.english.synonyms import stems, terms
from refactorer.english.tokens import Token, tokenize, words_of, written
from refactorer.english.vocabulary import first_phrase, phrase_at, phrases
from refactorer.english.words import singular

_MARKS = frozenset([",", ";", ":", "-", "(", ")", "|", "?", "...", "->"])
_JOINTS = _MARKS - {"("} | {"and", "but", "then"}
_KINDS = {"nothing_else": Kind.filler, "if_empty": Kind.if_empty, "ban": Kind.ban, "saying": Kind.saying}


@dataclass(frozen=True)
class Item:
    """The words for one field."""

    tokens: Sequence[Token]
    joint: str = ""  # the word before it in its list
    aside: Sequence[Token] = ()  # in brackets after it

    @property
    def text(self) -> str:
        return written(self.tokens)

    @property
    def words(self) -> tuple[str, ...]:
        return words_of(self.tokens)


@dataclass
class Selection:
    items: list[Item] = field(default_factory=list)
    scope: str = ""  # "line item", in "for every line item"
    alias: str = ""  # another word for the record, which the reply may not use
    excludes: bool = False  # the items are what to leave out, of `scope` if there is one
    adds_only: bool = False  # "also include the link" does not hide the rest
    is_exclusive: bool = True  # it says, or implies, that the rest is not shown
    shows_scope: bool = False  # "each number with its status" asks for the number too
    is_guess: bool = False  # nothing but the items themselves shows that it selects
    is_of_some: bool = False  # words before it say of which records
    origin: int = 0  # where it starts in the text


@dataclass
class Instruction:
    selections: list[Selection]
    clauses: list[Clause]
    rest: str  # what stays once the fields are mapped
    selecting: list[str] = field(default_factory=list)  # the sentences that are not in `rest` as they were

    @property
    def remaining(self) -> list[Clause]:
        """Those that select nothing. Any of them may need a field."""
        return [each for each in self.clauses if each.kind not in (Kind.selection, Kind.filler)]


def read_instruction(text: str, wrong_guesses: Container[int] = ()) -> Instruction:
    """What starts at one of `wrong_guesses` is not taken for a selection."""
    reader = _Reader(wrong_guesses)
    for sentence in split_sentences(text):
        reader.read(sentence)
    reader.close_heading()
    if not _hide_the_rest([each for each in reader.selections if not each.adds_only]):
        return Instruction(
            [], [_unread(each) if each.kind is Kind.selection else each for each in reader.clauses], text
        )
    changed: dict[Sentence, str] = {}
    by_sentence = {key: list(group) for key, group in groupby(reader.clauses, key=lambda each: each.sentence)}
    for sentence, own in by_sentence.items():
        staying = [at for at, each in enumerate(own) if each.kind not in (Kind.selection, Kind.filler)]
        if not any(each.is_fused for each in own) and len(staying) < len(own):
            runs = (
                [at for _, at in run]
                for _, run in groupby(enumerate(staying), key=lambda pair: pair[1] - pair[0])
            )
            parts = (text[own[run[0]].span[0] : own[run[-1]].span[1]] for run in runs)
            changed[sentence] = ". ".join(map(capitalised, parts)) + "." * bool(
                staying and sentence.stop == sentence.end
            )
    rest = rejoin(text, list(by_sentence), changed, [each for each, words in changed.items() if not words])
    return Instruction(
        reader.selections, reader.clauses, rest.strip(), [text[each.start : each.end] for each in changed]
    )


def _hide_the_rest(selections: Sequence[Selection]) -> bool:
    """Alone, "say whether it fits" or "give the status" asks for one thing, and forbids nothing."""
    items = [item for each in selections for item in each.items]
    is_of_records = any("of" in each.words and not phrase_at("QUESTION", each.words) for each in items)
    return len(items) > 1 or is_of_records or any(each.is_exclusive for each in selections)


def words_beyond_tone(tokens: Sequence[Token], *names: str) -> list[str]:
    """The stems that are in none of these lists, which default to those on manner and layout. Quotes are said as they stand."""
    known = _stems_of(*names or ("MANNER_WORD", "LAYOUT_TALK"))
    said = (
        each
        for each in tokens
        if each.word not in ("<number>", "<layout>", "<quote>", "'s")
        or (each.text.isidentifier() and each.is_quoted)
    )
    texts = (
        each.word if each.word.isalpha() and each.word != each.text.lower() else each.text for each in said
    )
    return [word for text in texts for word in stems(terms(text)) if word not in known]


def is_about_manner(text: str) -> bool:
    return not words_beyond_tone(tokenize(text), "MANNER_WORD")


@cache
def _stems_of(*names: str) -> frozenset[str]:
    return frozenset(stems(terms(" ".join(sorted(each for each in phrases(*names) if " " not in each)))))


def _unread(clause: Clause) -> Clause:
    return replace(clause, kind=Kind.unread if words_beyond_tone(clause.tokens) else Kind.tone)


class _Reader:
    def __init__(self, wrong_guesses: Container[int]) -> None:
        self.wrong_guesses = wrong_guesses
        self.selections: list[Selection] = []
        self.clauses: list[Clause] = []
        self.heading: tuple[Selection, int] | None = (
            None  # whose items are the lines below, and its clause's place
        )

    def read(self, sentence: Sentence) -> None:
        tokens = sentence.tokens
        whole = Clause(Kind.selection, sentence, tokens)
        unquoted = (inner for each in tokens for inner in (tokenize(each.text) if each.is_quoted else [each]))
        if blanks := [each for each in unquoted if each.word == "<placeholder>"]:
            self._add_to_template(whole, [Item(tokenize(each.text)) for each in blanks])
        elif tokens[0].word == "|" and tokens[-1].word == "|":
            cells = [
                list(run)
                for is_bar, run in groupby(tokens, key=lambda each: each.word in ("|", "-", ":"))
                if not is_bar
            ]
            is_the_header = not self.clauses or self.clauses[-1].tokens[0].word != "|"
            self._add_to_template(whole, list(map(Item, cells * is_the_header)))
        elif self.heading and sentence.starts_a_line and (line := self._listed(sentence)):
            self.heading[0].items += _items(line)
            is_fused = self.clauses[self.heading[1]].is_fused or _has_a_look(line)
            self.clauses.append(replace(whole, is_fused=is_fused))
        elif self._opens_a_list(sentence) and (line := parse("instruction", "items", tokens)):
            self.selections.append(Selection(list(_items(line)), is_guess=True, origin=whole.span[0]))
            self.heading = self.selections[-1], len(self.clauses)
            self.clauses.append(replace(whole, is_fused=bool(self.clauses)))
        else:
            self.close_heading()
            self._read_clauses(sentence)

    def _opens_a_list(self, sentence: Sentence) -> bool:
        """With no heading that says so, bullets may still be fields."""
        above = self.clauses[-1].sentence if self.clauses else None
        is_first = (
            above is None or above.tokens[-1].word == ":" or (above.stop == above.end and not above.is_bullet)
        )
        return (
            sentence.is_bullet
            and is_first
            and not self.selections
            and sentence.tokens[0].word not in ("display", "list", "return")
            and sentence.tokens[0].start not in self.wrong_guesses
        )

    def close_heading(self) -> None:
        if self.heading and not self.heading[0].items:
            self.selections.remove(self.heading[0])
            self.clauses[self.heading[1]] = _unread(self.clauses[self.heading[1]])
        self.heading = None

    def _listed(self, sentence: Sentence) -> Part | None:
        assert self.heading is not None
        if self.clauses[-1].kind is Kind.template:
            return None
        is_bulleted = self.clauses[-1].sentence.is_bullet
        return (
            parse("instruction", "items", sentence.tokens) if sentence.is_bullet or not is_bulleted else None
        )

    def _add_to_template(self, line: Clause, items: list[Item]) -> None:
        """Its lines stay, since they are the layout."""
        if self.heading is None:
            self.selections.append(Selection(origin=line.span[0]))
            self.heading = self.selections[-1], len(self.clauses)
        selection, at = self.heading
        selection.items += (
            each for each in items if each.tokens and each.text not in [one.text for one in selection.items]
        )
        self.clauses.append(replace(line, kind=Kind.template))
        self.clauses[at] = replace(self.clauses[at], is_fused=True)

    def _read_clauses(self, sentence: Sentence) -> None:
        tokens, words = sentence.tokens, words_of(sentence.tokens)
        at, is_conditional = 0, False
        while at < len(tokens):
            start = at
            while at < len(tokens) and words[at] in _JOINTS:
                at += 1
            if at == len(tokens):
                return
            clause = self._clause(
                Clause(Kind.unread, sentence, tokens[at : at + 200], words[start:at]),
                is_conditional,
                is_first=not start,
            )
            is_of_manner = clause.words[-1] in ("tone", "voice", "style", "manner")
            is_conditional |= (
                clause.kind in (Kind.unread, Kind.tone)
                and bool(phrase_at("GOVERNS", clause.words))
                and not is_of_manner
            )
            self.clauses.append(clause)
            at += len(clause.tokens)

    def _clause(self, blank: Clause, is_conditional: bool, is_first: bool) -> Clause:
        words = blank.words
        for part in parses("instruction", "clause", blank.tokens, {"item": _check_item}):
            end = len(part.tokens)
            clause = replace(blank, tokens=blank.tokens[:end])
            has_a_tail = end < len(words) and words[end] not in _JOINTS and words[end - 1] != ":"
            if has_a_tail and not any(phrase_at(each, words, end) for each in ("LOOK", "WITH", "FILTERS")):
                continue
            if part.name in _KINDS:
                return replace(clause, kind=_KINDS[part.name])
            is_bare_again = part.name == "bare_selection" and not (
                is_first or blank.joint[-1:] == (":",) or part.parts[0].name == "scope"
            )
            following = words[end:][
                next((at for at, word in enumerate(words[end:]) if word not in _JOINTS), 0) :
            ]
            has_a_look = has_a_tail or bool(
                phrase_at("LOOK", following)
                or phrase_at("WITH", following)
                or following[:1] in (("one",), ("each",))
            )
            selection = (
                None
                if is_bare_again or clause.span[0] in self.wrong_guesses
                else _selection(part, has_a_tail and words[end:])
            )
            is_an_afterthought = (
                selection
                and selection.is_guess
                and not part.get("SELECTS")
                and any(not each.is_guess for each in self.selections)
            )
            if selection is None or is_an_afterthought:
                break
            # "For bills on hold, give ..." says which records. "If it is late, give ..." adds to what is shown.
            selection.is_of_some = (
                is_conditional and blank.sentence.tokens[0].word == "for" and len(selection.items) > 1
            )
            selection.origin = clause.span[0]
            selection.adds_only |= is_conditional and not selection.is_of_some
            self.selections.append(selection)
            self.heading = None if selection.items else (selection, len(self.clauses))
            # "Each unpaid invoice" also says which records.
            is_narrow = (
                any(
                    word not in phrases("SORT_OF", "ANY_RECORD", "EMPTY_WORD")
                    for word in terms(selection.scope)[1:]
                )
                and not selection.excludes
            )
            is_fused = (
                has_a_look or is_conditional or is_narrow or _has_a_look(part) or blank.joint[-1:] == (":",)
            )
            return replace(clause, kind=Kind.selection, is_fused=is_fused)
        end = next((at for at, word in enumerate(words) if at and word in _JOINTS), len(words))
        return _unread(replace(blank, tokens=blank.tokens[:end]))


def _check_item(item: Part) -> None:
    if item.words[1:][-1:] == ("first",) and phrase_at("BY_TIME", item.words):
        raise Unreadable  # "newest date first"


def _has_a_look(part: Part) -> bool:
    """Whether it also says how or when the fields are shown, so that its words must stay."""
    is_a_purpose = bool(part.get("record"))
    return is_a_purpose or any(
        each.name in ("layout", "item_look", "MANNER")
        or (each.name == "aside" and len(each.tokens) > 3)
        or _has_a_look(each)
        for each in part.parts
    )


def _items(listed: Part, is_addressed: bool = False) -> Iterator[Item]:
    for before, part in zip([None, *listed.parts], listed.parts, strict=False):
        if part.name == "item":
            own = [
                token
                for each in part.parts
                if each.name not in ("aside", "item_look")
                for token in each.tokens
            ]
            audience = len(phrase_at("AUDIENCE", words_of(own)).split()) * (before is None)
            is_told = any(
                phrase_at(each, words_of(own), audience) for each in ("DETERMINER", "QUESTION", "ONLY")
            )
            own = own[audience * is_told :]
            own = own[_length_of_the_audience(words_of(own)) * (is_addressed and before is None) :]
            yield Item(
                own[own[0].word in phrases("ONLY") :] or own,
                before.words[-1] if before else "",
                part["aside"].tokens[1:-1] if part.get("aside") else (),
            )


def _length_of_the_audience(words: Sequence[str]) -> int:
    """Of "the new hire", in "give the new hire the number"."""
    starts = (
        at for at in range(1, min(len(words), 4)) if words[at] == "the" or phrase_at("QUESTION", words, at)
    )
    length = next(starts, 0)
    is_a_noun = phrases("FUNCTION_WORD", "NAMES_A_CLAUSE", "IS").isdisjoint(words[:length]) and words[
        :length
    ] != ("the",)
    return length * (is_a_noun and not phrase_at("QUESTION", words))


def _selection(part: Part, tail: Sequence[str] | bool) -> Selection | None:
    """None if the words say how to show something, or which records. `tail` holds the words that run on after it."""
    is_addressed = any(
        each.words[0] in ("tell", "give", "show") for each in part.all("SELECTS")
    ) and not part.get("AUDIENCE")
    items = [item for each in part.all("items") for item in _items(each, is_addressed)]
    scopes = [written(each.tokens[len(each["SCOPE"].tokens) :]) or "each" for each in part.all("scope")]
    selection = Selection(items, scopes[-1] if scopes else "", excludes=part.name == "exclusion")
    if selection.excludes:
        said = [
            each.written
            for each in part.all("PLAIN_WORD")
            if each.words[0] not in phrases("FIELDS", "EMPTY_WORD", "ABOUT_A_RECORD")
        ]
        return replace(selection, scope=" ".join(said) or selection.scope)
    if record := part.get("record", "each_record"):
        name = " ".join(each.written for each in record.all("NOUN"))
        is_a_list = record.get("EACH") is not None or singular(name) != name
        selection = replace(
            selection,
            scope=selection.scope or name * is_a_list,
            alias=name,
            shows_scope=record.name == "each_record",
        )
    elif items and "'s" in items[0].words and not scopes:
        first = items[0]
        at = first.words.index("'s")
        if first.words[0] in phrases("EACH") and first.tokens[at + 1 :]:
            items[0], selection.scope = (
                replace(first, tokens=first.tokens[at + 1 :]),
                " ".join(first.words[1:at]),
            )
        elif any(each.words[0] == "its" for each in items[1:]):
            selection.alias = " ".join(first.words[1:at])
    is_exclusive = not {"only", "just"}.isdisjoint(part.words) or bool(part.get("ENOUGH", "label"))
    is_a_heading = (
        not items
        and (part.words[-1] == ":" or (part.parts[0].name == "scope" and not tail))
        and part.name == "selection"
    )
    is_filtered = isinstance(tail, Sequence) and bool(phrase_at("FILTERS", tail))
    is_an_order = bool(items and part.get("AUDIENCE")) and items[0].words[0] == "to"  # "tell them to call"
    if (
        not (items or is_a_heading)
        or is_an_order
        or (len(items) == 1 and (is_filtered or _picks_records(items[0])))
    ):
        return None
    is_a_layout = is_filtered or (
        isinstance(tail, Sequence) and not phrases("LAYOUT_WORD").isdisjoint(tail[:6])
    )
    if (
        tail
        and not is_exclusive
        and len(items) < (2 if is_a_layout or scopes else 3)
        and (len(items) < 2 or part.get("MAYBE_SELECTS"))
    ):
        return None  # "Show the price in bold" hides nothing
    is_vague = part.name == "bare_selection" or bool(part.get("MAYBE_SELECTS") and not part.get("layout"))
    selection.is_guess = is_vague or (len(items) == 1 and not is_exclusive)
    selection.is_exclusive = is_exclusive or bool(scopes or selection.alias or is_a_heading)
    is_an_addition = (
        part.get("ADDS") or part.words[-1] == "first" or ("always" in part.words[:2] and len(items) < 3)
    )
    selection.adds_only = not is_exclusive and bool(is_an_addition)
    return selection


def _picks_records(item: Item) -> bool:
    is_all = item.words[0] in ("all", "every", "everything") or item.words[-1] == "ones"
    return is_all or bool(first_phrase("PICKS_BY_RANK", item.words)) or is_narrowed(item.words)


def is_narrowed(words: Sequence[str]) -> bool:
    """Whether a noun has a clause that says which ones are meant, as in "tasks that are open"."""
    return not phrases("RELATIVE").isdisjoint(words[1:]) and not phrase_at("QUESTION", words)
