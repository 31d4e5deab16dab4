"""Reads a plugin's description: what it does, what it looks up, and what the user is told."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from refactorer.english.clauses import Clause, Kind
from refactorer.english.sentences import Sentence, split_sentences
from refactorer.english.tokens import words_of
from refactorer.english.vocabulary import first_phrase, phrase_at, phrases
from refactorer.english.words import singular

_JOINTS = (",", ";", ":", "and")


@lru_cache(maxsize=1024)
def read_purpose(text: str) -> tuple[Clause, ...]:
    """Of "Closes a case and tells the user its number and owner": one `meaning` and two `told`."""
    return tuple(
        each for at, sentence in enumerate(split_sentences(text)) for each in _clauses(sentence, not at)
    )


def says_an_order(text: str) -> bool:
    """Whether it may say that the user sees one thing before another is done."""
    return any(first_phrase("SAYS_AN_ORDER", words_of(each.tokens)) for each in split_sentences(text))


def _clauses(sentence: Sentence, is_first: bool) -> Iterator[Clause]:
    words = words_of(sentence.tokens)
    verb = next((at for at in range(len(words)) if phrase_at("TELLS", words, at)), len(words))
    told = verb + len(phrase_at("TELLS", words, verb).split())
    looks_up = is_first and verb == len(words) and singular(words[0]) in phrases("READING_VERB")
    start = looks_up * (1 + (words[1:2] == ("up",)))
    for kind, tokens in (
        (Kind.looked_up if looks_up else Kind.meaning, sentence.tokens[start:verb]),
        (Kind.told, sentence.tokens[told:]),
    ):
        runs = (
            tuple(run)
            for is_a_joint, run in groupby(tokens, key=lambda each: each.word in _JOINTS)
            if not is_a_joint
        )
        yield from (Clause(kind, sentence, run) for run in runs)
