"""What an expression can see, and a record of what in it might fail."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace

from refactorer.verify.spellings import Spellings
from refactorer.verify.terms import Term, Terms, conjuncts, underlying, unguarded, unmapped

_GIVE_A_TRUTH = frozenset({"==", "!=", "<", "<=", "IN", "AND", "OR"})


@dataclass(frozen=True)
class Frame:
    terms: Terms
    data: Mapping[str, Term]
    missing: Callable[[str], Term]  # for a key that `data` lacks
    moment: Hashable  # changes with every call, as `$TIME()` does
    spellings: Spellings
    failures: list[Term]  # gathers what is evaluated and might fail
    names: Mapping[str, Term] = field(default_factory=dict)
    facts: frozenset[Term] = frozenset()  # tests that have passed wherever this is evaluated

    def binding(self, names: Mapping[str, Term]) -> "Frame":
        return replace(self, names={**self.names, **names})

    def apart(self) -> "Frame":
        """Its failures are not this frame's."""
        return replace(self, failures=[])

    def only_if(self, condition: Term, truth: bool, evaluate: Callable[["Frame"], Term]) -> Term:
        """Evaluates what is reached only if the condition has that truth."""
        facts = conjuncts(condition) if truth else set()
        if not truth and (condition.kind, condition.label) == ("binary", "=="):
            facts = {self.terms.make("binary", "!=", *condition.parts)}
        inner = replace(self, failures=[], facts=self.facts | facts)
        value = evaluate(inner)
        self.failures.extend(self.terms.make("when", truth, condition, each) for each in inner.failures)
        return value

    def per_item(self, items: Term, evaluate: Callable[["Frame", Term, Term], Term]) -> tuple[Term, Term]:
        """The list before it was mapped, and the function that is run on each of its items.

        `evaluate` gets an item of `items`, and a term that stands for its place.
        """
        source, place, inner = unmapped(items), self.terms.variable(), self.apart()
        item = self.terms.apply(items.parts[1], place) if items.kind == "each" else place
        function = self.terms.function(place, evaluate(inner, item, place))
        for failure in inner.failures:
            self.failures.append(
                self.terms.make("for each", None, unguarded(source), self.terms.function(place, failure))
            )
        return source, function

    def some_of(self, items: Term, selection: Term) -> Term:
        """Filtering a mapped list is mapping the filtered one."""
        self.may_fail(selection)
        return self.terms.each(selection, items.parts[1]) if items.kind == "each" else selection

    def may_fail(self, term: Term) -> Term:
        self.failures.append(term)
        return term

    def needs_a_list(self, items: Term) -> None:
        source = underlying(items)
        if source.kind not in ("or empty", "list") and self.terms.is_set(source) not in self.facts:
            self.may_fail(self.terms.make("no list", None, source))

    def needs_a_position(self, items: Term, position: Term) -> None:
        source = unguarded(underlying(items) if position is self.terms.constant(0) else unmapped(items))
        if self.terms.has_position(source, position) not in self.facts:
            self.may_fail(self.terms.make("index", None, source, position))

    def needs_a_truth(self, test: Term) -> Term:
        if not (test.kind in ("not", "constant") or (test.kind == "binary" and test.label in _GIVE_A_TRUTH)):
            self.may_fail(self.terms.make("no truth", None, test))
        return test

    def datum(self, key: str) -> Term:
        return self.data.get(key) or self.missing(key)

    def root(self, name: str) -> Term:
        if name in self.names:
            return self.names[name]
        if name == "data":
            return self.terms.make("data", None, self.terms.record(self.data))
        # The vendor's docs disagree on whether a bare name is looked up in `data`.
        return self.terms.make(
            "root", self.spellings.slots.get(name, name), *([self.data[name]] if name in self.data else [])
        )
