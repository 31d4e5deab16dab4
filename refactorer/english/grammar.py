"""Runs a grammar from `grammars/` on tokens.

Lark reads the grammar. Its Earley parser takes about 70 ms a clause and cannot give a text's beginnings, so the
rules are matched here, each once at each place. A name in capitals that the grammar does not define is the
vocabulary's, and `word_but{A, B}` is any one word with which no phrase of `A` or `B` starts.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate
from operator import or_
from typing import Any

from refactorer.english.lookahead import Lookahead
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
    def __init__(self, grammar: "_Grammar", tokens: Sequence[Token], meanings: Meanings) -> None:
        self.meanings, self.tokens = meanings, tokens
        words = words_of(tokens)
        self.names = [names_at(words, at) for at in range(len(words))]
        # By place, the terminals that match there, and those that match there or later.
        self.here = [*map(grammar.terminals_at, words, map(tuple, self.names)), 0]
        self.ahead = list(accumulate(reversed(self.here), or_))[::-1]
        self.matches: dict[tuple[str, int], _Matches] = {}


_Matcher = Callable[[_Run, int], _Matches]


def parses(
    grammar: str, rule: str, tokens: Sequence[Token], meanings: Meanings | None = None
) -> Iterator[Part]:
    """Each beginning of the tokens that fits the rule, the longest first."""
    rules = _grammar(grammar)
    found = rules.rules[rule][0](_Run(rules, tokens[:LONGEST_CLAUSE], meanings or {}), 0)
    return (found[end][1][0] for end in sorted(found, reverse=True) if end)


def parse(grammar: str, rule: str, tokens: Sequence[Token], meanings: Meanings | None = None) -> Part | None:
    """None unless all of the tokens fit."""
    longest = next(parses(grammar, rule, tokens, meanings), None)
    return longest if longest and len(longest.tokens) == len(tokens) else None


@cache
def _grammar(name: str) -> "_Grammar":
    folder = files(__package__).joinpath("grammars")
    text = "".join(folder.joinpath(f"{each}.lark").read_text(encoding="utf-8") for each in ("common", name))
    return _Grammar(_reader().parse(text).children)


@cache
def _reader() -> Any:
    from lark import Lark

    return Lark.open_from_package("lark", "grammars/lark.lark", parser="lalr", maybe_placeholders=False)


class _Grammar:
    def __init__(self, definitions: Sequence[Any]) -> None:
        self._definitions = {str(each.children[0]).lstrip("?"): each for each in definitions}
        self._terminals: dict[Callable[[str, Sequence[str]], object], int] = {}  # each test with its bit
        self._known: dict[object, tuple[_Matcher, Lookahead]] = {}
        self.rules: dict[str, tuple[_Matcher, Lookahead]] = {}
        self.terminals_at = lru_cache(maxsize=8192)(self._terminals_at)
        for name in self._definitions:
            self._named(name)

    def _terminals_at(self, word: str, names: Sequence[str]) -> int:
        return sum(bit for test, bit in self._terminals.items() if test(word, names))

    def _named(self, name: str) -> tuple[_Matcher, Lookahead]:
        if name not in self._definitions:
            return self._terminal(name, lambda _, names: name in names, name)
        if name not in self.rules:
            # A rule may hold itself.
            self.rules[name] = (lambda run, at: self.rules[name][0](run, at)), Lookahead()
            self.rules[name] = self._rule(self._definitions[name])
        return self.rules[name]

    def _terminal(
        self, key: object, test: Callable[[str, Sequence[str]], object], phrase: str = ""
    ) -> tuple[_Matcher, Lookahead]:
        """It matches one word, or else the vocabulary's phrases of that name."""
        if key not in self._known:
            bit = self._terminals[test] = 1 << len(self._terminals)

            def match(run: _Run, at: int) -> _Matches:
                ends = () if not run.here[at] & bit else run.names[at][phrase] if phrase else (at + 1,)
                return {end: (0, (Part(phrase, run.tokens[at:end]),)) for end in ends} if ends else {}

            self._known[key] = match, Lookahead.of_a_terminal(bit)
        return self._known[key]

    def _rule(self, definition: Any) -> tuple[_Matcher, Lookahead]:
        """As in Lark, `_name` and `?name` give their parts in their own place, and `-> name` renames an alternative."""
        name, body = str(definition.children[0]), definition.children[-1]
        priority = sum(int(each.children[0]) for each in definition.find_data("priority"))
        options = [
            (str(each.children[1]), *self._compiled(each.children[0]))
            if each.data == "alias"
            else (name, *self._compiled(each))
            for each in (body.children if body.data == "expansions" else [body])
        ]
        whole = Lookahead.of_a_choice([each for _, _, each in options])

        def match(run: _Run, at: int) -> _Matches:
            if not whole.allows(run.here[at], run.ahead[at]):
                return {}
            if (name, at) not in run.matches:
                found = run.matches[name, at] = {}
                for label, option, _ in options:
                    for end, (score, parts) in option(run, at).items():
                        own = parts if label[0] in "_?" else (Part(label, run.tokens[at:end], parts),)
                        if label not in run.meanings or _makes_sense(run.meanings[label], own[0]):
                            _offer(found, end, score + priority, own)
            return run.matches[name, at]

        return match, whole

    def _compiled(self, node: Any) -> tuple[_Matcher, Lookahead]:
        first = node.children[0]
        if node.data == "name":
            return self._named(str(first))
        if node.data == "literal":
            test = re.compile(re.escape(first[1:-1]) if first[0] == '"' else first[1:-1]).fullmatch
            return self._terminal(str(first), lambda word, _: test(word))
        if node.data == "template_usage":
            barred = frozenset(str(each.children[0]) for each in node.children[1:])
            return self._terminal(
                barred, lambda word, names: _WORD.fullmatch(word) and barred.isdisjoint(names)
            )
        if node.data == "expr":
            counts = {"?": (0, 1), "*": (0, LONGEST_CLAUSE), "+": (1, LONGEST_CLAUSE)}.get(node.children[1])
            least, most = counts or (int(node.children[1]), int(node.children[-1]))
            inner, lookahead = self._compiled(first)
            return _repeated(inner, least, most), lookahead if least else lookahead.or_nothing()
        matchers, lookaheads = zip(*map(self._compiled, node.children), strict=True)
        if node.data == "expansion":
            whole = Lookahead.of_a_sequence(lookaheads)
            return _in_turn(matchers, whole), whole
        return (lambda run, at: _best([each(run, at) for each in matchers])), Lookahead.of_a_choice(
            lookaheads
        )


def _makes_sense(meaning_of: Callable[[Part], object], part: Part) -> bool:
    try:
        meaning_of(part)
    except Unreadable:
        return False
    return True


def _in_turn(matchers: Sequence[_Matcher], lookahead: Lookahead) -> _Matcher:
    first, *rest = matchers

    def match(run: _Run, at: int) -> _Matches:
        found = first(run, at) if lookahead.allows(run.here[at], run.ahead[at]) else {}
        for each in rest:
            if not found:
                break
            found = _then(run, found, each)
        return found

    return match


def _repeated(inner: _Matcher, least: int, most: int) -> _Matcher:
    def match(run: _Run, at: int) -> _Matches:
        rounds: list[_Matches] = [{at: (0, ())}, inner(run, at)]
        if not rounds[1]:
            return rounds[bool(least)]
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
