"""Words of a selection, or of the texts around it, that the mapped fields may not carry."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from refactorer.english.instructions import Selection, is_narrowed
from refactorer.english.sentences import split_sentences
from refactorer.english.synonyms import content_words, stems, terms
from refactorer.english.tokens import tokenize, words_of
from refactorer.english.vocabulary import phrases
from refactorer.english.words import singular
from refactorer.expr.projection import EACH, print_field_path
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Fields
from refactorer.fields.mentions import Text, last_key, own_ids
from refactorer.fields.qualifiers import lost_qualifiers
from refactorer.fields.resolution import Match
from refactorer.model.process import Activity
from refactorer.outputs.sites import Site
from refactorer.source.nodes import Scalar
from refactorer.workspace.risks import Reason, Risk

_GUESS = 0.7  # from this cost on, a field is matched by more than a spelling or a plain synonym


def is_a_loose_match(match: Match) -> bool:
    return match.cost >= _GUESS


def doubts_about(
    selections: Sequence[Selection], fields: Fields, matches: Sequence[Match]
) -> Iterator[Reason]:
    for match in (each for each in matches if _is_a_guess(each, fields)):
        yield Reason(Risk.unread_text, f"“{match.words}” was matched by a guess")
    if any(selection.excludes for selection in selections):
        yield Reason(
            Risk.unread_text, "“everything” is taken as the sample's fields, and other replies may have more"
        )
    if any(selection.is_of_some for selection in selections):
        yield Reason(
            Risk.unread_text, "the fields are asked for only of some records, and others may need more"
        )
    yield from _split_between_depths(fields, matches)
    holders = (key for match in matches for key in match.candidates[0].keys[:-1])
    known = set(
        stems((*fields.record_words(fields.record), *phrases("ANY_RECORD", "SORT_OF"), *sum(holders, ())))
    )
    for scope in dict.fromkeys(
        each for selection in selections for each in (selection.scope, selection.alias)
    ):
        # One word is a name for the record. Any more may say which records, or when to show them.
        words = stems(tuple(each for each in content_words(scope) if each not in ("found", "returned")))
        if len(words) > 1 and not known.issuperset(words):
            yield Reason(Risk.unread_text, f"“{scope}” may mean only some records, and the mapper gives all")


def _split_between_depths(fields: Fields, matches: Sequence[Match]) -> Iterator[Reason]:
    """In "the name and the email", if the email is each member's, so may the name be."""
    records = {each.candidates[0].path[:-1] for each in matches if EACH in each.candidates[0].path}
    for match in (each for each in matches if EACH not in each.candidates[0].path):
        said = set(content_words(match.words))
        for field in (each for record in sorted(records) for each in fields.children[record]):
            if (
                said
                and said <= set(field.keys[-1])
                and all(field is not each.candidates[0] for each in matches)
            ):
                yield Reason(
                    Risk.unread_text, f"“{match.words}” may also be `{print_field_path(field.path)}`"
                )


def doubts_about_meaning(fields: Fields, kept: Sequence[DataPath]) -> Iterator[Reason]:
    lost = {other: field for field, other in reversed(list(lost_qualifiers(fields, kept)))}
    for other, field in list(lost.items())[-2:]:
        paths = [print_field_path(each.path) for each in (field, other)]
        yield Reason(
            Risk.unread_text,
            f"the model may misread `{paths[0]}` without `{paths[1]}`, which is not selected",
        )


def doubts_from_other_texts(site: Site, fields: Fields, kept: Sequence[DataPath]) -> Iterator[Reason]:
    """The model may pick among a list's records by a field that it is not to show."""
    for record in dict.fromkeys(path[: path.index(EACH) + 1] for path in kept if EACH in path):
        names = set(stems((*fields.action_nouns[-1:], *terms(last_key(record[:-1]))))) - set(
            stems(tuple(phrases("ANY_RECORD")))
        )
        known = {
            *names,
            *stems(terms(" ".join([*fields.action_nouns, *(str(step) for path in kept for step in path)]))),
        }
        arguments = site.owner.input_mapper if isinstance(site.owner, Activity) else None
        passed = (
            node.value
            for node in (arguments.node.walk() if arguments and arguments.node else ())
            if isinstance(node, Scalar)
        )
        filtered = known | set(stems(terms(" ".join(passed))))
        for words in (
            each for text in site.surroundings.descriptions for each in _narrowed_nouns(text, names, filtered)
        ):
            yield Reason(
                Risk.unread_text,
                f"the description mentions “{words}”, and a hidden field may be needed to find those records",
            )
        has_an_id = bool(own_ids(kept, record, known))
        for slot in (each for each in site.surroundings.later_slots if not each.has_resolver):
            text = slot.description.value if slot.description else ""
            if not names.isdisjoint(Text(f"{slot.name} {text}").words) and not (
                has_an_id and _is_a_plain_choice(text, known)
            ):
                yield Reason(
                    Risk.unread_text,
                    f"`{slot.name}` may be chosen from this list, by a field that is now hidden",
                )


def _narrowed_nouns(text: str, nouns: Collection[str], known: Collection[str]) -> Iterator[str]:
    """Each of these nouns with an unknown word before it, as in "overdue tasks". Both are given as stems."""
    for sentence in split_sentences(text):
        for before, noun in pairwise(words_of(sentence.tokens[1:])):  # the first word is the verb
            is_unknown = before.isalpha() and any(word not in known for word in stems(content_words(before)))
            if is_unknown and any(word in nouns for word in stems(content_words(noun))):
                yield f"{before} {noun}"


def _is_a_plain_choice(description: str, known: Collection[str]) -> bool:
    """Whether it says no more than that the user picks a record, and what for."""
    words = [each.text.lower() for each in tokenize(description)]
    choosing = stems(tuple(phrases("OF_CHOOSING")))
    own = (
        word
        for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False)
        if before != "to" and stems((after,))[0] not in ("pick", "choos", "chose", "select", "want")
    )
    return all(word in known or word in choosing for word in stems(content_words(" ".join(own))))


def _is_a_guess(match: Match, fields: Fields) -> bool:
    path = match.candidates[0].path
    own = set(stems(sum(match.candidates[0].keys, ())))
    left_over = (
        set(stems(content_words(match.words)))
        - own
        - set(stems((*fields.record_words(fields.record), "last", "number")))
    )
    is_spelled_out = not left_over and not own.isdisjoint(stems(content_words(match.words)[-1:]))
    is_literal = is_spelled_out or Text(match.words).is_word_for_word(last_key(path))
    words = words_of(tokenize(match.words))
    # "The number of invoices" and "the total of the lines" ask for one thing of several.
    whole = next((before for before, word in pairwise(words) if word in ("of", "for", "across")), "s")
    may_be_a_total = EACH in path and singular(whole) == whole != "s" and singular(words[-1]) != words[-1]
    # "Where to stream it" need not be a place.
    is_elsewhere = words[:1] == ("where",) and bool(
        left_over - set(stems(("where", *phrases("IS_SOMEWHERE"))))
    )
    return (
        (is_a_loose_match(match) and not is_literal) or is_elsewhere or is_narrowed(words) or may_be_a_total
    )
