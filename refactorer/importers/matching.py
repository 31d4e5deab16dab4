"""Finds the operation that is meant: by the words that name it, or by an action's name."""

import re
from collections.abc import Callable, Sequence

from refactorer.english.vocabulary import phrases
from refactorer.english.words import singular, words
from refactorer.importers.sources import Operation
from refactorer.model.actions import read_name

_VARIABLE = re.compile(r"\{+[^}]*\}+|:\w+")
_MOST_CANDIDATES = 5
_VERBS = {"get": "get", "post": "create", "put": "update", "patch": "update", "delete": "delete"}
_LEFT_OUT = frozenset({"a", "an", "the", "api", "rest", "by", "for", "of", "to", "id"})


def named(text: str, operations: Sequence[Operation]) -> list[Operation]:
    """By an id, a name, or a method and a path. `GET /tickets/9` finds `GET /tickets/{id}`, and the other way round."""
    method, _, path = text.strip().partition(" ")
    tests: tuple[Callable[[Operation], bool], ...] = (
        lambda each: text.casefold() in map(str.casefold, each.names),
        lambda each: each.method == method.lower() and each.path == path,
        lambda each: each.method == method.lower() and _fits(path, each.path, is_whole=True),
        lambda each: each.method == method.lower() and _fits(path, each.path, is_whole=False),
    )
    for test in tests:
        if found := _distinct([each for each in operations if test(each)]):
            return found
    return []


def _fits(given: str, own: str, is_whole: bool) -> bool:
    """If not `is_whole`, either may have a base such as `/api/v2` before it."""
    one, other = (each.partition("?")[0].strip("/").split("/") for each in (given, own))
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    are_alike = all(
        left == right or _VARIABLE.fullmatch(left) or _VARIABLE.fullmatch(right) for left, right in pairs
    )
    return (
        given.startswith("/")
        and are_alike
        and any(left == right for left, right in pairs)
        and (len(one) == len(other) or not is_whole)
    )


def _distinct(operations: Sequence[Operation]) -> list[Operation]:
    """A recording may have one request several times."""
    return list({(each.route, each.names): each for each in reversed(operations)}.values())[::-1]


def guessed(action: str, operations: Sequence[Operation]) -> tuple[Operation | None, list[Operation]]:
    """The one whose name has just the action's words, if there is one. Otherwise the nearest."""
    name = read_name(action)
    wanted = _meaning((name.verb, *name.subject))
    spelled = [(each, _spellings(each)) for each in _distinct(operations)]
    exact = [
        each for each, spellings in spelled if wanted in spellings or _meaning(words(action)) in spellings
    ]
    # Every API has a `get_user`.
    if len(exact) == 1 and "".join(name.vendor[:1]) in "".join(words(exact[0].service)):
        return exact[0], []
    stems = set(map(singular, wanted))

    def likeness(spellings: list[frozenset[str]]) -> float:
        owns = (set(map(singular, each)) for each in spellings)
        return max(
            len(stems & own) / len(stems | own) * bool(stems & own - set(_VERBS.values())) for own in owns
        )

    ranked = sorted(((likeness(spellings), each) for each, spellings in spelled), key=lambda pair: -pair[0])
    return None, (exact or [each for score, each in ranked if score])[:_MOST_CANDIDATES]


def _spellings(operation: Operation) -> list[frozenset[str]]:
    steps = operation.path.strip("/").split("/")
    nouns = [each for each in steps if not (_VARIABLE.fullmatch(each) or re.search(r"[0-9]", each))]
    is_one = steps[-1:] != nouns[-1:] or operation.method != "get"
    route = (
        _VERBS.get(operation.method, ""),
        *(singular(word) if is_one else word for word in words(" ".join(nouns[-1:]))),
    )
    # Many paths end in the same word, so a path only counts where there is no better name.
    return [_meaning(words(each)) for each in operation.names if each] or [_meaning(route)]


def _meaning(said: Sequence[str]) -> frozenset[str]:
    return frozenset(
        "get" if each in phrases("READING_VERB") and each != "search" else each
        for each in said
        if each and each not in _LEFT_OUT
    )
