"""Symbolic values. Equal terms are one object, so comparing costs nothing however large they grow."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import count
from typing import Any


class Term:
    __slots__ = ("free", "height", "is_opaque", "kind", "label", "parts")

    def __init__(self, kind: str, label: Any, parts: tuple["Term", ...]) -> None:
        self.kind = kind
        self.label = label
        self.parts = parts
        self.free: frozenset[Term] = frozenset({self} if kind == "variable" else ())
        self.height: int = label if kind == "function" else 0  # of the functions nested in it
        self.is_opaque: bool = kind == "opaque"  # it holds something that could not be read
        for part in parts:
            if part.free:
                self.free |= part.free
            if part.height > self.height:
                self.height = part.height
            if part.is_opaque:
                self.is_opaque = True
        if kind == "function":
            self.free = frozenset(each for each in self.free if each.label != label)

    @property
    def fields(self) -> dict[str, "Term"]:
        """Of a record."""
        return dict(zip(self.label, self.parts, strict=True))


class Terms:
    """Makes terms in a normal form: reading a field of a record gives the field itself."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, Hashable, tuple[Term, ...]], Term] = {}
        self._members: dict[tuple[Term, str], Term] = {}
        self._variables = count(-1, -1)
        self.null = self.constant(None)

    def make(self, kind: str, label: Hashable = None, *parts: Term) -> Term:
        key = kind, label, parts
        term = self._made.get(key)
        if term is None:
            term = self._made[key] = Term(kind, label, parts)
        return term

    def constant(self, value: str | float | None) -> Term:
        # Python holds True equal to 1.
        return self.make("constant", (value, isinstance(value, bool)))

    def record(self, fields: Mapping[str, Term]) -> Term:
        keys = tuple(sorted(fields))
        return self.make("record", keys, *(fields[key] for key in keys))

    def choice(self, where: Hashable, options: Iterable[Term]) -> Term:
        """The value that depends on which branch was taken."""
        parts = tuple(options)
        return parts[0] if len(set(parts)) == 1 else self.make("choice", where, *parts)

    def member(self, target: Term, key: str) -> Term:
        if target is self.null:
            return target
        if target.kind == "record":
            if not any(name.startswith((f"{key}.", f"{key}[")) for name in target.label):
                return target.parts[target.label.index(key)] if key in target.label else self.null
        elif target.kind == "overlay":
            top, base = target.parts
            return self.member(top if key in top.label else base, key)
        elif target.kind == "choice":
            if (target, key) not in self._members:
                options = [self.member(part, key) for part in target.parts]
                self._members[target, key] = self.choice(target.label, options)
            return self._members[target, key]
        return self.make("member", key, target)

    def index(self, target: Term, position: Term) -> Term:
        if position.kind == "constant" and isinstance(position.label[0], str):
            return self.member(target, position.label[0])
        if target is self.null:
            return target
        if target.kind == "each":
            items, function = target.parts
            return self._replace(
                function.parts[0], self.make("variable", function.label), self.index(items, position), {}
            )
        return self.make("index", None, target, position)

    def length(self, target: Term) -> Term:
        return self.make("call", "LENGTH", unmapped(target))

    def variable(self) -> Term:
        return self.make("variable", next(self._variables))

    def function(self, variable: Term, body: Term) -> Term:
        """Its parameter is named by its height, so that it is one term wherever it is written."""
        height = body.height + 1
        return self.make("function", height, self._replace(body, variable, self.make("variable", height), {}))

    def _replace(self, term: Term, variable: Term, value: Term, done: dict[Term, Term]) -> Term:
        if variable not in term.free:
            return term
        if term is variable:
            return value
        if term not in done:
            parts = [self._replace(part, variable, value, done) for part in term.parts]
            if term.kind == "member":
                done[term] = self.member(parts[0], term.label)
            elif term.kind == "index":
                done[term] = self.index(*parts)
            else:
                done[term] = self.make(term.kind, term.label, *parts)
        return done[term]


def unmapped(items: Term) -> Term:
    """The list that a mapped list was made from, which has the same length."""
    while items.kind == "each":
        items = items.parts[0]
    return items
