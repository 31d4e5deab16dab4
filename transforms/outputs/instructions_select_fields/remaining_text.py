"""What the words that stay in an instruction, and the other texts of the plugin, need of the reply."""

from collections.abc import Sequence
from itertools import takewhile

from refactorer.english.clauses import Clause, Kind
from refactorer.english.instructions import Instruction, words_beyond_tone
from refactorer.english.sentences import quoted
from refactorer.english.synonyms import content_words, stems, terms
from refactorer.english.tokens import words_of, written
from refactorer.english.vocabulary import first_phrase, meanings, phrase_at, phrases
from refactorer.expr.projection import EACH
from refactorer.expr.rewriting import CannotRewrite
from refactorer.fields.index import Field, Fields
from refactorer.fields.mentions import Text, last_key, own_ids
from refactorer.fields.resolution import Match
from refactorer.outputs.sites import Site
from refactorer.source.nodes import Node
from refactorer.workspace.risks import Reason, Risk

_MOST_QUOTED = _MOST_TESTED = 2


def needs_of_the_rest(
    instruction: Instruction, fields: Fields, matches: Sequence[Match]
) -> tuple[list[Field], list[Reason]]:
    """The unselected fields that the words that stay speak of, and doubts about words that may need others."""
    chosen = [match.candidates[0] for match in matches]
    left = _unselected(fields, chosen)
    known = {
        word for match in matches for word in stems((*terms(match.words), *match.candidates[0].keys[-1]))
    }
    scopes = (terms(each.scope or each.alias)[-1:] for each in instruction.selections)
    record_words = set(stems((*fields.record_words(fields.record), *sum(scopes, ()))))
    needed: list[Field] = []
    unread: dict[str, None] = {}
    is_speech = False  # what follows a comma is more of the same
    for clause in instruction.remaining:
        sentence = written(clause.sentence.tokens)
        if first_phrase("LEAVES_ROOM", words_of(clause.sentence.tokens)):
            raise CannotRewrite(
                f"{quoted(sentence)} may ask for any other field. Name those that may be needed with `# refactor: keep`"
            )
        if clause.kind is Kind.template:
            continue
        if clause.kind is Kind.if_empty:
            needed += _spoken_of(
                clause,
                [each for each in left if not each.is_within(fields.by_path[fields.record])],
                known | record_words,
            )
            continue
        beyond = set(words_beyond_tone(clause.tokens)) - known
        is_a_filter = (
            bool(beyond & record_words)
            or "ones" in clause.words
            or not phrases("RELATIVE", "CONDITION").isdisjoint(clause.words)
        )
        named: set[str] = set()
        if clause.kind is Kind.ban and not is_a_filter:
            beyond -= {*stems(tuple(fields.vocabulary)), *stems(tuple(phrases("UNWANTED")))}
        else:
            spoken, tested = _spoken_of(clause, left, known | record_words), _tested_by(clause, left, chosen)
            needed += (*spoken, *(field for each in tested.values() for field in each if field in left))
            text = Text(written(clause.tokens))
            named = {
                word
                for each in spoken
                if text.is_word_for_word(last_key(each.path))
                for word in stems(each.keys[-1])
            }
            beyond -= {*stems(terms(" ".join(filter(str.islower, tested)))), *named}
        if clause.kind is Kind.saying:
            continue
        is_speech = (is_speech and clause.joint == (",",)) or bool(phrase_at("SPEECH", clause.words))
        if is_speech or _tests_a_kept_field(clause, known | named):
            beyond &= _pointed_at(clause)
        if beyond - record_words:
            unread[sentence] = None
    doubts = [
        Reason(Risk.unread_text, f"{quoted(each)} stays, and may need a field that is now hidden")
        for each in unread
    ]
    return list(dict.fromkeys(needed)), doubts[:_MOST_QUOTED]


def _pointed_at(clause: Clause) -> set[str]:
    """The stems of the two words after each "the", "their", "whether" and the like."""
    places = (at for at, word in enumerate(clause.words) if word in phrases("POINTS_AT"))
    nouns = (
        takewhile(lambda word: word not in phrases("IS", "FUNCTION_WORD"), clause.words[at + 1 : at + 3])
        for at in places
    )
    return {each for words in nouns for each in stems(terms(" ".join(words)))}


def _tests_a_kept_field(clause: Clause, known: set[str]) -> bool:
    """In "if the risk is high", what follows "is" is a value."""
    return (
        clause.words[0] in ("if", "when")
        and "is" in clause.words[2:4]
        and not _pointed_at(clause).isdisjoint(known)
    )


def _unselected(fields: Fields, chosen: Sequence[Field]) -> list[Field]:
    return [
        each for each in fields.named if not any(each.is_within(one) or one.is_within(each) for one in chosen)
    ]


def _spoken_of(clause: Clause, left: Sequence[Field], known: set[str]) -> list[Field]:
    """A word for layout, such as "line" or "summary", names a field only after "the" or "by"."""
    text = Text(written(clause.tokens))
    pointed_at = (
        word
        for before, word in zip(clause.words, clause.words[1:], strict=False)
        if before in ("the", "its", "their", "by")
    )
    telling = {*words_beyond_tone(clause.tokens), *stems(terms(" ".join(pointed_at)))} - known
    keys = {each: set(stems(content_words(last_key(each.path)))) for each in left}
    named = [
        each
        for each, key in keys.items()
        if text.names(last_key(each.path), known) and (key & telling or (len(key) > 1 and key <= text.words))
    ]
    unplaced = Text(" ".join(telling.difference(*(keys[each] for each in named))))
    hinted = [each for each in left if unplaced.hints_at(last_key(each.path), known)]
    nearest = min((len(each.path) for each in hinted), default=0)
    return [*named, *(each for each in hinted if len(each.path) == nearest)]


def _tested_by(clause: Clause, left: Sequence[Field], chosen: Sequence[Field]) -> dict[str, list[Field]]:
    """The fields that tell which records "closed ones" means: by its phrase if they surely do, else by its kind."""
    tested = {}
    for name, tells in (
        ("BY_TIME", lambda field: field.kind == "time"),
        ("BY_PRICE", lambda field: not phrases("PRICE_KEY").isdisjoint(field.keys[-1])),
        ("BY_STATE", lambda field: field.keys[-1][-1:] in (("status",), ("state",))),
    ):
        found = list(filter(tells, chosen)) or list(filter(tells, left))
        if found and (phrase := first_phrase(name, clause.words)):
            likeliest = (
                each for word in meanings("TIME_TO_SORT_BY") for each in found if word in each.keys[-1]
            )
            is_sure = len(found) <= _MOST_TESTED and found[0] in left
            tested[phrase if is_sure else name] = list(dict.fromkeys([*likeliest, *found]))[:_MOST_TESTED]
    for word in sorted(set(clause.words) - phrases("MANNER_WORD", "LAYOUT_TALK")):
        having = [
            each for each in (*chosen, *left) if any(str(value).lower() == word for value in each.values)
        ]
        if having and having[0].kind == "text":
            tested[word] = having[:1]
    return tested


def needed_elsewhere(site: Site, node: Node | None, fields: Fields, chosen: Sequence[Field]) -> list[Field]:
    """Unselected fields that the plugin's other texts name or hint at."""
    around = site.surroundings
    record_words = set(stems((*fields.action_nouns, *fields.record_words(fields.record))))
    known = record_words | {word for field in chosen for key in field.keys for word in stems(key)}
    left = _unselected(fields, chosen)
    texts = around.texts(without=node)
    named = [each for each in left if any(text.names(last_key(each.path), record_words) for text in texts)]
    hinted = [
        each
        for each in left
        if each not in named and any(text.hints_at(last_key(each.path), known) for text in texts)
    ]
    # A later question may pick from a list, and its answer is then a record's id.
    if any(not slot.has_resolver for slot in around.later_slots):
        for record in dict.fromkeys(
            each.path[: each.path.index(EACH) + 1] for each in chosen if EACH in each.path
        ):
            ids = own_ids(
                (each.path for each in left), record, record_words | set(stems(terms(last_key(record[:-1]))))
            )
            named += (fields.by_path[path] for path in ids)
    return [*named, *hinted]
