"""Words that single out some of a list's records."""

from collections.abc import Collection, Iterator
from itertools import pairwise

from refactorer.english.instructions.queries import content_words
from refactorer.english.instructions.vocabulary import stems
from refactorer.english.patterns import phrase
from refactorer.english.sentences import split_sentences

_OF_CHOOSING = frozenset(
    stems(
        content_words(
            "which choose chose chosen choice pick select selection want wants one user list shown above just id"
        )
    )
)
_WHO_OR_WHAT_FOR = r"to \w+|the \w+(?= (?:picks|chooses|chose|selects|wants)\b)"


def narrowed_nouns(text: str, nouns: Collection[str], known: Collection[str]) -> Iterator[str]:
    """Each of these nouns with an unknown word before it, as in "overdue tasks". Both are given as stems."""
    for sentence in split_sentences(text):
        # The first word is the verb, and a word in the possessive is an owner.
        for before, noun in pairwise(text[sentence.start : sentence.end].split()[1:]):
            said = stems(content_words(before)) if before.replace("-", "").isalpha() else ()
            if any(word not in known for word in said) and any(
                word in nouns for word in stems(content_words(noun))
            ):
                yield f"{before} {noun.strip('.,;:')}"


def is_a_plain_choice(description: str, known: Collection[str]) -> bool:
    """Whether it says no more than that the user picks a record, by the known stems."""
    choice = phrase(_WHO_OR_WHAT_FOR).sub(" ", description)
    return all(word in known or word in _OF_CHOOSING for word in stems(content_words(choice)))
