"""Finds, from left to right, the phrases of a sentence that say something of the value."""

import re
from collections.abc import Iterator
from dataclasses import replace

from refactorer.english.descriptions.bounds import bound_predicates
from refactorer.english.descriptions.characters import character_predicates
from refactorer.english.descriptions.choices import choice_predicates
from refactorer.english.descriptions.constraints import Predicate, Unenforced
from refactorer.english.descriptions.formats import format_predicates
from refactorer.english.descriptions.layouts import layout_predicates
from refactorer.english.descriptions.times import time_predicates
from refactorer.english.descriptions.topic import Topic
from refactorer.english.sentences import masked

_NUMBER = r"[0-9]|\b(?:zero|one|two|thr|thir|fou|fort|fi[fv]|six|seven|eigh|nine|ten|eleven|twe|dozen|hundred|thousand|million)"
# Most sentences state no rule. Each kind of predicate is tried only where one of its words occurs.
_READERS = [
    (re.compile(signs, re.IGNORECASE), read)
    for signs, read in (
        (rf"{_NUMBER}|positive|negative|\bnon|empty|blank|integer|whole", bound_predicates),
        (
            rf"(?:{_NUMBER}|\ban? |next|last).*(?:day|week|month|year|hour|minute)|today|now|past|future|tomorrow|yesterday|current|dat(?:ed|ing)|[0-9]{{4}}",
            time_predicates,
        ),
        (
            r"yy|mm|dd|iso|rfc|164|mail|ur[li]|uid|ipv4|hex|numeric|digit|letter|start|begin|\bend|prefix|\^|\w\.[a-z]{2}",
            format_predicates,
        ),
        (r"digit|letter|number|char|##|xx|nn|/[{<]", layout_predicates),
        (
            r"letter|case|cap|alpha|digit|numb|numer|hex|space|blank|hyphen|dash|underscore|period|\bdot|comma|colon|apostrophe|slash|ampersand|asterisk|a-z|0-9|sign|symbol|[`'\"]",
            character_predicates,
        ),
        (r"[,|/\n*•`\"]|\b(?:or|and|only|true|false)\b|\s-\s", choice_predicates),
    )
]
_WORD_START = re.compile(r"(?<![\w'.$€£`\"-])(?<![0-9],)[^\s,;:)]|(?<=\s)[-.`\"']")


def find_predicates(topic: Topic, text: str) -> Iterator[tuple[int, Predicate]]:
    """Each with its start. Of those that start together, the longest and best understood."""
    readers = [read for signs, read in _READERS if signs.search(text)]
    end = 0
    for word in _WORD_START.finditer(masked(text)) if readers else ():
        start = word.start()
        found = [each for read in readers for each in read(topic, text, start)] if start >= end else []
        if any(each.stands_alone and not each.is_list for each in found):
            found = [each for each in found if not each.is_list]  # "20 characters or fewer" is no list
        if found:
            best = max(found, key=lambda each: (each.end, Unenforced() not in each.holds, each.stands_alone))
            end = len(text[: best.end].rstrip())
            yield start, replace(best, end=end)
