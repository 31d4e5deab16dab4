"""The values that an output shows the model, each under its keys."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from refactorer.expr.projection import EACH, print_field_path
from refactorer.expr.tree import DataPath
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import VisibleOutput

_STEPS = ("member", "index", "element")
_OWN_KNOWLEDGE = ("constant", "variable", "loop", "local")


@dataclass(frozen=True)
class Leaf:
    keys: DataPath
    value: Term
    cases: tuple[Hashable, ...] = ()  # on which side of each condition it stands
    is_condition: bool = False  # it decides what stands under the keys

    @property
    def label(self) -> str:
        return f"`{print_field_path(self.keys)}`" if self.keys else "the output"


def leaves(
    terms: Terms, value: Term, keys: DataPath = (), cases: tuple[Hashable, ...] = ()
) -> Iterator[Leaf]:
    match value.kind:
        case "record":
            for key, part in value.fields.items():
                yield from leaves(terms, part, (*keys, key), cases)
        case "list":
            for position, part in enumerate(value.parts):
                yield from leaves(terms, part, (*keys, position), cases)
        case "each":
            yield from leaves(terms, terms.element(value), (*keys, EACH), cases)
        case "first":
            yield from leaves(terms, value.parts[1], (*keys, 0), cases)
        case "overlay" | "or empty":
            for part in value.parts:
                yield from leaves(terms, part, keys, cases)
        case "if" if terms.nullable(value) is not value:
            yield from leaves(terms, value.parts[2], keys, cases)
        case "if" | "choice":
            for position, part in enumerate(value.parts):
                if value.kind == "if" and not position:
                    yield Leaf(keys, part, (*cases, position), is_condition=True)
                else:
                    yield from leaves(terms, part, keys, (*cases, position))
        case _:
            yield Leaf(keys, value, cases)


def path_of(value: Term) -> tuple[Term, tuple[str | int | Term, ...]]:
    """What the value is a part of, and the steps that lead to it."""
    steps: list[str | int | Term] = []
    while value.kind in _STEPS:
        if value.kind == "index":
            position = value.parts[1]
            steps.append(position.label[0] if position.kind == "constant" else position)
        else:
            steps.append(EACH if value.kind == "element" else value.label)
        value = value.parts[0]
    return value, tuple(reversed(steps))


def printed(terms: Terms, value: Term, sections: tuple[Term, ...] = ()) -> Iterator[list[Term]]:
    """The values that a text spells out. In a template's section a name may mean any of several."""
    if value.kind == "call" and value.label in ("STRINGIFY_JSON", "TEXT") and len(value.parts) == 1:
        yield [value.parts[0]]
        yield from printed(terms, value.parts[0])
    elif value.kind == "text":
        for part in value.parts:
            yield from printed(terms, part, sections)
    elif value.kind == "tag":
        yield (meanings := _meanings(terms, value.parts[0], sections))
        yield from printed(terms, meanings[0])
    elif value.kind == "section":
        meanings = _meanings(terms, value.parts[0], sections)
        if any(part.kind != "constant" for part in value.parts[1].parts):
            yield from printed(terms, value.parts[1], (*sections, *meanings))
        else:  # its words show whether the value is set
            yield [*meanings, terms.null]


def _meanings(terms: Terms, tag: Term, sections: tuple[Term, ...]) -> list[Term]:
    if tag.kind != "local":
        return [tag]
    if tag.label.startswith("@"):
        return [terms.null]
    meanings = []
    for value in (each for section in sections for each in (terms.element(section), section)):
        for step in (each for each in tag.label.split(".") if each not in ("", "this")):
            value = terms.index(value, terms.constant(int(step) if step.isdecimal() else step))
        meanings.append(value)
    return meanings


class Visible:
    """A set of values. Whoever sees a value sees all of its parts."""

    def __init__(self, terms: Terms, values: Iterable[Term]) -> None:
        self.terms = terms
        self._paths: dict[Term, set[tuple[object, ...]]] = defaultdict(set)
        self._generic: dict[Term, Term] = {}
        for leaf in (leaf for value in values for leaf in leaves(terms, value) if not leaf.is_condition):
            root, steps = path_of(leaf.value)
            self._paths[root].add(steps)

    @classmethod
    def of(cls, terms: Terms, outputs: Iterable[VisibleOutput]) -> "Visible":
        values = [value for output in outputs for value in (output.value, *output.passes)]
        found = (leaf.value for value in values for leaf in leaves(terms, value) if not leaf.is_condition)
        return cls(
            terms,
            [*values, *(each for value in found for meanings in printed(terms, value) for each in meanings)],
        )

    def holds(self, value: Term) -> bool:
        """Whether all of the value is seen, as it is."""
        parts = (leaf for leaf in leaves(self.terms, value) if not leaf.is_condition)
        return all(leaf.value is self.terms.null or self._holds(leaf.value) for leaf in parts)

    def holds_part_of(self, value: Term) -> bool:
        for leaf in leaves(self.terms, value):
            root, steps = path_of(leaf.value)
            if any(each[: len(steps)] == steps for each in self._paths.get(root, ())):
                return True
        return False

    def gives(self, value: Term) -> bool:
        """Whether the value could be worked out from what is seen."""
        if value.kind in _OWN_KNOWLEDGE or self._holds(value):
            return True
        if (value.kind, value.label) == ("call", "LENGTH") and self.holds_part_of(value.parts[0]):
            return True
        if value.kind == "binary" and value.parts[0].kind == "record" and value.parts[-1] is self.terms.null:
            return True  # an object that a mapper builds is never null
        return bool(value.parts) and value.kind != "root" and all(map(self.gives, value.parts))

    def _holds(self, value: Term) -> bool:
        if self.terms.make("everything") in self._paths:
            return True
        root, steps = path_of(value)
        return any(
            len(seen) <= len(steps)
            and all(
                one == other or (one == EACH and not isinstance(other, str))
                for one, other in zip(seen, steps, strict=False)
            )
            for each in (root, self._for_any_element(root))
            for seen in self._paths.get(each, ())
        )

    def _for_any_element(self, value: Term) -> Term:
        """What is worked out for every element of a list is worked out for its first."""
        if value not in self._generic:
            parts = [self._for_any_element(part) for part in value.parts]
            is_index = value.kind == "index"
            self._generic[value] = (
                self.terms.element(parts[0]) if is_index else self.terms.make(value.kind, value.label, *parts)
            )
        return self._generic[value]
