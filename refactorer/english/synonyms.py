"""The words of a key or a phrase, and the others that may stand for them."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from refactorer.english.vocabulary import entries, names_at, phrases
from refactorer.english.words import nouns, singular, stem
from refactorer.tokens.counting import count_text

Words = tuple[str, ...]

SPELLING_COST = 0.12
MEANING_COST = 0.4
_LONGEST_KEY = 40

_RUN_TOGETHER = re.compile(
    r"(?!(?:candi|vali|man|consoli|accommo|proto|sur|over|life|tele|head|sub|en)(?:date|type|name|time|phone|title))([a-z]{3,})(date|time|name|type|count|code|number|phone|email|title)(?<!account)(?<!discount)"
)


@lru_cache(maxsize=1024)
def terms(text: str) -> Words:
    """Singular words, with those that APIs run together (`duedate`) taken apart."""
    return tuple(part for word in nouns(text.replace("%", " percent ")) for part in _parts(word))


@lru_cache(maxsize=8192)
def _parts(word: str) -> Words:
    if 7 < len(word) <= _LONGEST_KEY and word.isalpha() and not (_is_a_word(word) or names_at([word], 0)):
        for cut in range(len(word) - 2, 1, -1):
            if _is_a_word(word[:cut]) and all(map(_is_a_word, rest := _parts(word[cut:]))):
                return singular(word[:cut]), *rest
    match = _RUN_TOGETHER.fullmatch(word)
    return (match[1], match[2]) if match else (word,)


def _is_a_word(text: str) -> bool:
    """The model's tokenizer serves as a dictionary. It also knows most runs of three letters."""
    return count_text(f" {text}") == 1 if len(text) > 3 else text in phrases("SHORT_WORD")


def is_akin(one: str, other: str) -> bool:
    """Forms of one word, also where the stemmer parts them: `settled` and `settlement`."""
    short, long = sorted((stem(one), stem(other)), key=len)
    return short == long or (
        len(short) > 4 and long.startswith(short) and long[len(short) :] in ("ement", "eri", "at", "ion")
    )


@lru_cache(maxsize=1024)
def stems(words: Words) -> Words:
    return tuple(map(stem, words))


@lru_cache(maxsize=1024)
def content_words(text: str) -> Words:
    return tuple(word for word in terms(text) if word not in phrases("EMPTY_WORD"))


def _names(text: str) -> list[Words]:
    return [terms(name) for name in text.split(",")]


@cache
def substitutes(for_people: bool) -> dict[Words, dict[Words, float]]:
    """For the stems of a name, the other names that it may stand for, each with its cost."""
    table: dict[Words, dict[Words, float]] = defaultdict(dict)
    for called, said in [*entries()["SAID_FOR"], *entries()["DONE_BY"] * for_people]:
        for name in map(terms, said):
            for rank, others in reversed(list(enumerate(called.split("|")))):
                known = table[stems(name)]
                known.update(
                    (other, min(known.get(other, 9.0), MEANING_COST + 0.35 * rank))
                    for other in _names(others)
                )
    for names in ([*map(terms, line)] for _, line in entries()["SPELLINGS"]):
        for name in names:
            table[stems(name)].update(dict.fromkeys(names, SPELLING_COST))
    return dict(table)


@lru_cache(maxsize=1024)
def other_names_for_record(words: frozenset[str]) -> frozenset[str]:
    groups = ({word for name in line for word in terms(name)} for _, line in entries()["RECORD_NAMES"])
    return frozenset(word for group in groups if group & words for word in group)
