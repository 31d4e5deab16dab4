"""Words of prose and of identifiers, in one comparable form."""

import re
from collections.abc import Sequence
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

_WORD = re.compile(
    r"[0-9]+[A-Za-z]{0,2}(?![a-z])|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|[0-9]+"
)
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")


@lru_cache(maxsize=1024)
def words(text: str) -> tuple[str, ...]:
    """Lower-case words. `slaBreachAt`, `sla_breach_at` and `SLA breach at` give the same."""
    return tuple(word.lower() for word in _WORD.findall(_POSSESSIVE.sub("", text)))


def singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "tuses")):
        return word[:-2]
    if word.endswith("s") and len(word) > 2 and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return word


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))


@lru_cache(maxsize=1024)
def nouns(text: str) -> tuple[str, ...]:
    return tuple(map(singular, words(text)))


def last_noun(text: str) -> str:
    """Empty if the text has no word."""
    return "".join(nouns(text)[-1:])


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """`a, b and c`"""
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
