"""Runs a grammar from `grammars/` on tokens.

Lark reads the grammar. Its Earley parser takes about 70 ms a clause and cannot give a text's beginnings, so the
rules are matched here, each once at each place. A name in capitals that the grammar does not define is the
vocabulary's, and `word_but{A, B}` is any one word with which no phrase of `A` or `B` starts.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, reduce
from importlib.resources import files
from typing import Any

from refactorer.english.tokens import Token, words_of, written
from refactorer.english.vocabulary import meanings, names_at

LONGEST_CLAUSE = 150  # tokens, which keeps the time linear in the length of a text
_WORD = re.compile(r"\w+|<\w+>|'s")


class Unreadable(Exception):
    """The words fit the grammar, and yet make no sense."""


@dataclass(frozen=True)
class Part:
    """A rule or a terminal of the grammar, with the tokens that it matched."""

    name: str
    tokens: Sequence[Token]
    parts: Sequence["Part"] = ()

    @property
    def words(self) -> tuple[str, ...]:
        return words_of(self.tokens)

    @property
    def meaning(self) -> str:
        return meanings(self.name)[" ".join(self.words)]

    def all(self, *names: str) -> list["Part"]:
        return [each for each in self.parts if each.name in names]

    def get(self, *names: str) -> "Part | None":
        return next(iter(self.all(*names)), None)

    def __getitem__(self, name: str) -> "Part":
        return self.all(name)[0]

    @property
    def written(self) -> str:
        return written(self.tokens)


# By where a match ends, its priority and its parts. Of two that end alike, the higher or else the first is kept.
_Matches = dict[int, tuple[int, tuple[Part, ...]]]


# By a rule's name, what works out its meaning. Where that raises `Unreadable`, the rule does not match.
Meanings = Mapping[str, Callable[[Part], object]]


class _Run:
    def __init__(self, grammar: str, tokens: Sequence[Token], meanings: Meanings) -> None:
        self.meanings = meanings
        self.rules, self.tokens, self.words = _rules(grammar), tokens, words_of(tokens)
        self.names = cache(lambda at: names_at(self.words, at))
        self.matches: dict[tuple[str, int], _Matches] = {}


_Matcher = Callable[[_Run, int], _Matches]


def parses(
    grammar: str, rule: str, tokens: Sequence[Token], meanings: Meanings | None = None
) -> Iterator[Part]:
    """Each beginning of the tokens that fits the rule, the longest first."""
    found = _rules(grammar)[rule](_Run(grammar, tokens[:LONGEST_CLAUSE], meanings or {}), 0)
    return (found[end][1][0] for end in sorted(found, reverse=True) if end)


def parse(grammar: str, rule: str, tokens: Sequence[Token], meanings: Meanings | None = None) -> Part | None:
    """None unless all of the tokens fit."""
    longest = next(parses(grammar, rule, tokens, meanings), None)
    return longest if longest and len(longest.tokens) == len(tokens) else None


@cache
def _rules(grammar: str) -> dict[str, _Matcher]:
    from lark import Lark

    folder = files(__package__).joinpath("grammars")
    text = "".join(
        folder.joinpath(f"{each}.lark").read_text(encoding="utf-8") for each in ("common", grammar)
    )
    reader = Lark.open_from_package("lark", "grammars/lark.lark", parser="lalr", maybe_placeholders=False)
    definitions: list[Any] = reader.parse(text).children
    return {str(each.children[0]).lstrip("?"): _rule(each) for each in definitions}


def _rule(definition: Any) -> _Matcher:
    """As in Lark, `_name` and `?name` give their parts in their own place, and `-> name` renames an alternative."""
    name, body = str(definition.children[0]), definition.children[-1]
    priority = sum(int(each.children[0]) for each in definition.find_data("priority"))
    options = [
        (str(each.children[1]), _compiled(each.children[0]))
        if each.data == "alias"
        else (name, _compiled(each))
        for each in (body.children if body.data == "expansions" else [body])
    ]

    def match(run: _Run, at: int) -> _Matches:
        if (name, at) not in run.matches:
            found = run.matches[name, at] = {}
            for label, option in options:
                for end, (score, parts) in option(run, at).items():
                    own = parts if label[0] in "_?" else (Part(label, run.tokens[at:end], parts),)
                    with suppress(Unreadable):
                        if label in run.meanings:
                            run.meanings[label](own[0])
                        _offer(found, end, score + priority, own)
        return run.matches[name, at]

    return match


def _compiled(node: Any) -> _Matcher:
    first = node.children[0]
    if node.data == "name":
        return lambda run, at: (
            run.rules[first](run, at) if first in run.rules else _phrases(run, at, str(first))
        )
    if node.data == "literal":
        test = re.compile(re.escape(first[1:-1]) if first[0] == '"' else first[1:-1]).fullmatch
        return lambda run, at: _word(run, at) if at < len(run.words) and test(run.words[at]) else {}
    if node.data == "template_usage":
        barred = {str(each.children[0]) for each in node.children[1:]}
        return lambda run, at: (
            _word(run, at)
            if at < len(run.words) and _WORD.fullmatch(run.words[at]) and barred.isdisjoint(run.names(at))
            else {}
        )
    if node.data == "expr":
        counts = {"?": (0, 1), "*": (0, LONGEST_CLAUSE), "+": (1, LONGEST_CLAUSE)}.get(node.children[1])
        least, most = counts or (int(node.children[1]), int(node.children[-1]))
        return _repeated(_compiled(first), least, most)
    inner = [_compiled(each) for each in node.children]
    if node.data == "expansion":
        return lambda run, at: reduce(
            lambda found, each: found and _then(run, found, each), inner[1:], inner[0](run, at)
        )
    return lambda run, at: _best([each(run, at) for each in inner])


def _repeated(inner: _Matcher, least: int, most: int) -> _Matcher:
    def match(run: _Run, at: int) -> _Matches:
        rounds: list[_Matches] = [{at: (0, ())}]
        while rounds[-1] and len(rounds) <= most:
            rounds.append(_then(run, rounds[-1], inner))
        return _best(rounds[least:])

    return match


def _then(run: _Run, before: _Matches, following: _Matcher) -> _Matches:
    found: _Matches = {}
    for at, (score, parts) in before.items():
        for end, (more, others) in following(run, at).items():
            _offer(found, end, score + more, parts + others)
    return found


def _best(options: Sequence[_Matches]) -> _Matches:
    found: _Matches = {}
    for option in options:
        for end, (score, parts) in option.items():
            _offer(found, end, score, parts)
    return found


def _offer(found: _Matches, end: int, score: int, parts: tuple[Part, ...]) -> None:
    if end not in found or found[end][0] < score:
        found[end] = score, parts


def _word(run: _Run, at: int) -> _Matches:
    return {at + 1: (0, (Part("", run.tokens[at : at + 1]),))}


def _phrases(run: _Run, at: int, name: str) -> _Matches:
    return {end: (0, (Part(name, run.tokens[at:end]),)) for end in run.names(at).get(name, ())}
