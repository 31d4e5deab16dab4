"""Symbolic values. Equal terms are one object, so comparing costs nothing however large they grow."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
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
        elif target.kind in ("choice", "if"):
            if (target, key) not in self._members:
                self._members[target, key] = self._member_of_either(target, key)
            return self._members[target, key]
        return self.make("member", key, target)

    def _member_of_either(self, target: Term, key: str) -> Term:
        if target.kind == "choice":
            return self.choice(target.label, [self.member(part, key) for part in target.parts])
        condition, then, otherwise = target.parts
        return self.conditional(condition, self.member(then, key), self.member(otherwise, key))

    def index(self, target: Term, position: Term) -> Term:
        if position.kind == "constant" and isinstance(position.label[0], str):
            return self.member(target, position.label[0])
        if target is self.null:
            return target
        if target.kind == "each":
            return self.apply(target.parts[1], self.index(target.parts[0], position))
        if target.kind == "first" and position is self.constant(0):
            return target.parts[1]
        return self.make("index", None, unguarded(target), position)

    def element(self, target: Term) -> Term:
        """Stands for every element of the list."""
        target = unguarded(target)
        if target.kind == "each":
            return self.apply(target.parts[1], self.element(target.parts[0]))
        return self.make("element", None, target)

    def each(self, items: Term, function: Term) -> Term:
        """Mapping a list twice is mapping it once."""
        if items.kind != "each":
            return self.make("each", None, items, function)
        item = self.variable()
        composed = self.function(item, self.apply(function, self.apply(items.parts[1], item)))
        return self.make("each", None, items.parts[0], composed)

    def conditional(self, condition: Term, then: Term, otherwise: Term) -> Term:
        """A guard that only keeps a value from failing gives that value."""
        if then is otherwise:
            return then
        if (condition.kind, condition.label) == ("binary", "==") and condition.parts[1] is self.null:
            tested = condition.parts[0]
            if tested.kind == "record":
                return otherwise
            if tested in (otherwise, self.nullable(otherwise)) and then is self.make("list"):
                return self.make("or empty", None, otherwise)
            if then is self.null and otherwise.kind == "each" and unguarded(otherwise.parts[0]) is tested:
                return self.each(tested, otherwise.parts[1])
            if then is self.null and self._is_null_with(otherwise, tested):
                return otherwise
        if then.kind == "list" and len(then.parts) == 1:
            items = underlying(otherwise)
            if conjuncts(condition) == {self.is_set(items), self.has_position(items, self.constant(0))}:
                return self.make("first", None, items, then.parts[0])
        if otherwise is self.null and conjuncts(condition) <= self._guards(then):
            return then
        return self.make("if", None, condition, then, otherwise)

    def _is_null_with(self, value: Term, tested: Term) -> bool:
        while value is not tested:
            if value.kind in ("member", "first", "each"):
                value = value.parts[0]
            elif (inner := self.nullable(value)) is not value:
                value = inner
            else:
                return False
        return True

    def nullable(self, value: Term) -> Term:
        """The value that is null just when this one is."""
        if value.kind == "record":
            return self.record({})  # none is
        if value.kind in ("each", "first") and unmapped(value).kind != "or empty":
            return self.nullable(underlying(value))
        if value.kind == "if" and value.parts[1] is self.null and value.parts[2].kind in ("record", "list"):
            test = value.parts[0]
            if (test.kind, test.label) == ("binary", "==") and test.parts[1] is self.null:
                return test.parts[0]
        return value

    def comparison(self, symbol: str, left: Term, right: Term) -> Term:
        """A test for null, or for an empty list, is the same of a value and of one that was cut down from it."""
        if symbol in ("==", "!=") and right is self.null:
            left = self.nullable(left)
        zero, one = self.constant(0), self.constant(1)
        if (symbol, right) in (("==", zero), ("!=", zero), ("<=", zero), ("<", one)):
            left = self._length_of_the_original(left)
        elif (symbol, left) in (("<", zero), ("<=", one)):
            right = self._length_of_the_original(right)
        return self.make("binary", symbol, left, right)

    def _length_of_the_original(self, term: Term) -> Term:
        is_a_length = (term.kind, term.label, len(term.parts)) == ("call", "LENGTH", 1)
        return self.length(underlying(term.parts[0])) if is_a_length else term

    def assuming(self, term: Term, taken: Mapping[Hashable, int], done: dict[Term, Term]) -> Term:
        """The term where these branches, each known by its decision, are taken."""
        if term not in done:
            if term.kind == "choice" and term.label in taken and len(term.parts) > taken[term.label]:
                done[term] = self.assuming(term.parts[taken[term.label]], taken, done)
            else:
                parts = tuple(self.assuming(part, taken, done) for part in term.parts)
                done[term] = term if parts == term.parts else self.rebuilt(term, parts)
        return done[term]

    def _guards(self, term: Term) -> set[Term]:
        """The tests that pass whenever the indexes on this path do not fail."""
        guards = set()
        while term.kind in ("member", "index", "each", "or empty"):
            if term.kind == "index":
                guards |= {self.is_set(term.parts[0]), self.has_position(*term.parts)}
            term = term.parts[0]
        return guards

    def is_set(self, value: Term) -> Term:
        return self.comparison("!=", value, self.null)

    def has_position(self, items: Term, position: Term) -> Term:
        number = position.label[0] if position.kind == "constant" else None
        least = self.constant(-number - 1) if isinstance(number, int) and number < 0 else position
        return self.comparison("<", least, self.length(items))

    def length(self, target: Term) -> Term:
        return self.make("call", "LENGTH", unmapped(target))

    def variable(self) -> Term:
        return self.make("variable", next(self._variables))

    def function(self, variable: Term, body: Term) -> Term:
        """Its parameter is named by its height, so that it is one term wherever it is written."""
        height = body.height + 1
        return self.make("function", height, self._replace(body, variable, self.make("variable", height), {}))

    def apply(self, function: Term, value: Term) -> Term:
        return self._replace(function.parts[0], self.make("variable", function.label), value, {})

    def made(self, kind: str) -> list[Term]:
        return [term for term in self._made.values() if term.kind == kind]

    def rebuilt(self, term: Term, parts: Sequence[Term]) -> Term:
        """The same kind of term over other parts, in normal form again."""
        match term.kind:
            case "member":
                return self.member(parts[0], term.label)
            case "index":
                return self.index(*parts)
            case "each":
                return self.each(*parts)
            case "if":
                return self.conditional(*parts)
            case "binary" if len(parts) == 2:
                return self.comparison(term.label, *parts)
            case "call" if term.label == "LENGTH" and len(parts) == 1:
                return self.length(parts[0])
        return self.make(term.kind, term.label, *parts)

    def _replace(self, term: Term, variable: Term, value: Term, done: dict[Term, Term]) -> Term:
        if variable not in term.free:
            return term
        if term is variable:
            return value
        if term not in done and term.kind == "function":
            # Its height may change, and with it the name of its parameter.
            item = self.variable()
            done[term] = self.function(item, self._replace(self.apply(term, item), variable, value, done))
        elif term not in done:
            done[term] = self.rebuilt(
                term, [self._replace(part, variable, value, done) for part in term.parts]
            )
        return done[term]


def unmapped(items: Term) -> Term:
    """The list that a mapped list was made from, which has the same length."""
    while items.kind == "each":
        items = items.parts[0]
    return items


def underlying(items: Term) -> Term:
    """The list that a mapped or shortened list was made from. Both are null, or empty, together."""
    while items.kind in ("each", "first"):
        items = items.parts[0]
    return items


def unguarded(items: Term) -> Term:
    return items.parts[0] if items.kind == "or empty" else items


def conjuncts(test: Term) -> set[Term]:
    return set(test.parts) if (test.kind, test.label) == ("binary", "AND") else {test}
