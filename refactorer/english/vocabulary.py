"""The vocabulary: named lists of words and phrases, read from the files in `vocabularies/`.

A line is `NAME: phrase, phrase`, or `NAME = meaning: phrase, phrase` where the phrases of one name differ in
meaning. An indented line continues the one above.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate

_ENTRY = re.compile(r"(?m)^([A-Z_]+)(?: = (.+?))?: (.*(?:\n +.*)*)")


@cache
def entries() -> Mapping[str, list[tuple[str, list[str]]]]:
    """By name, each line's meaning and phrases."""
    found = defaultdict(list)
    for file in sorted(files(__package__).joinpath("vocabularies").iterdir(), key=lambda each: each.name):
        for name, meaning, listed in _ENTRY.findall(file.read_text(encoding="utf-8")):
            found[name].append((meaning, [" ".join(each.split()) for each in listed.split(",")]))
    return dict(found)


@cache
def meanings(name: str) -> Mapping[str, str]:
    """By phrase."""
    return {phrase: meaning for meaning, phrases in entries()[name] for phrase in phrases}


@cache
def phrases(*names: str) -> frozenset[str]:
    return frozenset(phrase for name in names for phrase in meanings(name))


def names_at(words: Sequence[str], start: int) -> Mapping[str, list[int]]:
    """For each name that has phrases with which the words go on, where those end, the farthest first."""
    found: dict[str, list[int]] = defaultdict(list)
    for end in range(start + 1, len(words) + 1):
        names = _beginnings().get(" ".join(words[start:end]))
        if names is None:
            break
        for name in names:
            found[name].insert(0, end)
    return found


def phrase_at(name: str, words: Sequence[str], start: int = 0) -> str:
    """The longest phrase of that name with which the words go on. Empty if there is none."""
    return " ".join(words[start : next(iter(names_at(words, start).get(name, ())), start)])


def first_phrase(name: str, words: Sequence[str]) -> str:
    return next(filter(None, (phrase_at(name, words, start) for start in range(len(words)))), "")


@cache
def _beginnings() -> Mapping[str, list[str]]:
    """Each phrase with its names, and each beginning of one."""
    found: dict[str, list[str]] = {}
    for name in entries():
        for phrase in meanings(name):
            for beginning in accumulate(phrase.split(), "{} {}".format):
                found.setdefault(beginning, [])
            found[phrase].append(name)
    return found
