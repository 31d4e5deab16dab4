"""Words of a selection that the mapped fields may not carry. They go with the rest of its sentence."""

from collections.abc import Iterator, Sequence

from refactorer.english.instructions.instruction import Selection
from refactorer.english.instructions.phrases import is_about_all_records, is_narrowed
from refactorer.english.instructions.queries import content_words
from refactorer.english.instructions.vocabulary import stems
from refactorer.expr.projection import EACH
from refactorer.fields.index import Fields
from refactorer.fields.mentions import Text, last_key
from refactorer.fields.resolution import ANY_RECORD, Match
from refactorer.workspace.risks import Reason, Risk

_GUESS = 0.7  # from this cost on, a field is matched by more than a spelling or a plain synonym


def is_a_loose_match(match: Match) -> bool:
    return match.cost >= _GUESS


def doubts_about(
    selections: Sequence[Selection], fields: Fields, matches: Sequence[Match]
) -> Iterator[Reason]:
    for match in filter(_is_a_guess, matches):
        yield Reason(Risk.unread_text, f"“{match.words}” was matched by a guess")
    holders = (key for match in matches for key in match.candidates[0].keys[:-1])
    known = set(stems((*fields.record_words(fields.record), *ANY_RECORD, *sum(holders, ()))))
    for scope in dict.fromkeys(
        each for selection in selections for each in (selection.scope, selection.alias)
    ):
        # One word is a name for the record. Any more may say which records, or when to show them.
        words = stems(content_words(scope))
        if len(words) > 1 and not known.issuperset(words):
            yield Reason(Risk.unread_text, f"“{scope}” may mean only some records, and the mapper gives all")


def _is_a_guess(match: Match) -> bool:
    path = match.candidates[0].path
    is_literal = Text(match.words).is_word_for_word(last_key(path))
    may_be_a_total = EACH in path and is_about_all_records(match.words)
    return (is_a_loose_match(match) and not is_literal) or is_narrowed(match.words) or may_be_a_total
