"""The projection claim: the model gets just the values that the fix names, and none that was hidden."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from refactorer.english.sentences import split_sentences
from refactorer.expr.mappers import CITATION_KEYS, INSTRUCTION_KEYS
from refactorer.expr.projection import EACH, WRAPPERS, print_field_path, values_at
from refactorer.expr.tree import DataPath
from refactorer.fields.citations import cited_keys
from refactorer.model.record_keys import record_key_in
from refactorer.model.samples import Sample
from refactorer.source.nodes import Node, Scalar
from refactorer.verify.alignment import OutputGroup
from refactorer.verify.claims import Breach, Projection
from refactorer.verify.describe import describe
from refactorer.verify.flow import words_in
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import VisibleOutput
from refactorer.verify.visibility import Leaf, Visible, leaves, path_of, printed

SampleOf = Callable[[str], Sample | None]


def check_projection(
    group: OutputGroup, claims: Mapping[Node, Projection], terms: Terms, sample_of: SampleOf, is_a_fold: bool
) -> Iterator[Breach]:
    """The group has one new output, and each of its old ones has a claim."""
    before, (after,) = group
    olds = [_OldOutput(each, claims[each.place.node], terms, sample_of) for each in before]
    view = Visible(terms, [after.value, *after.passes])
    new = list(leaves(terms, after.value))
    problems = [*_unwanted(olds, new, terms)]
    for old in olds:
        problems += (
            *old.lost(view, new, may_move=is_a_fold),
            *old.misfits(),
            *old.citations(after, view),
        )
        problems += old.instruction(new)
    return (Breach("projection", problem) for problem in problems)


def _unwanted(olds: Sequence["_OldOutput"], new: Sequence[Leaf], terms: Terms) -> Iterator[str]:
    was_visible = Visible.of(terms, [old.output for old in olds])
    allowed = Visible(terms, [value for old in olds for value in old.allowed])
    named = Visible(terms, [value for old in olds for value in old.named_beyond_the_output])
    operands = [old.value_at(path) for old in olds for path in old.claim.operands]
    worked_out = _known_to_a_computation(operands, terms)
    may_add_text = any(old.claim.restructures for old in olds)
    for leaf in new:
        if operands and worked_out.gives(leaf.value):
            continue
        if leaf.value.kind == "constant":
            if not (
                may_add_text
                or allowed.holds(leaf.value)
                or any(old.claim.instruction == leaf.keys for old in olds)
            ):
                yield f"the model now gets {describe(leaf.value)} under {leaf.label}"
        elif leaf.is_condition:
            if not any(leaf.value is other.value for old in olds for other in old.leaves):
                yield f"{leaf.label} now depends on {describe(leaf.value)}"
        elif not (was_visible.gives(leaf.value) or named.holds(leaf.value)):
            yield f"the model now sees {describe(leaf.value)}, which was hidden"
        elif not allowed.gives(leaf.value):
            yield f"the model still gets {describe(leaf.value)}, which the fix does not name"
        elif not _is_named_for(leaf, olds) and (not may_add_text or _has_anothers_name(leaf, new)):
            yield f"{describe(leaf.value)} stands under {leaf.label}, which does not name it"


def _known_to_a_computation(operands: Sequence[Term], terms: Terms) -> Visible:
    """These, what they depend on, and what the user said or is."""
    conditions = (leaf.value for each in operands for leaf in leaves(terms, each) if leaf.is_condition)
    user = (*terms.made("input"), *terms.made("option"), terms.make("root", "meta_info")) if operands else ()
    return Visible(terms, [*operands, *conditions, *user])


def _is_named_for(leaf: Leaf, olds: Sequence["_OldOutput"]) -> bool:
    """By the last key of its path, or by the key that it had. A whole output had none."""
    steps = [
        each
        for each in path_of(leaf.value)[1]
        if isinstance(each, str) and each != EACH and each not in WRAPPERS
    ]
    had = (other.keys for old in olds for other in old.leaves if other.value is leaf.value)
    names = [steps[-1] if steps else "", *(_last_key(keys) for keys in had)]
    return any(_letters(name) in _letters("".join(map(str, leaf.keys))) for name in names)


def _has_anothers_name(leaf: Leaf, new: Sequence[Leaf]) -> bool:
    """A template may call a value anything, but not by the name of one beside it."""
    beside = (other for other in new if other.keys[:-1] == leaf.keys[:-1])
    return any(path_of(other.value)[1][-1:] == leaf.keys[-1:] for other in beside)


def _last_key(keys: DataPath) -> str:
    return next(
        (each for each in reversed(keys) if isinstance(each, str) and each != EACH and each not in WRAPPERS),
        "",
    )


def _letters(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", text)


def _is_under(keys: DataPath, heads: Sequence[DataPath]) -> bool:
    general = tuple(EACH if isinstance(step, int) else step for step in keys)
    return any(general[: len(head)] == head for head in heads)


class _OldOutput:
    def __init__(self, output: VisibleOutput, claim: Projection, terms: Terms, sample_of: SampleOf) -> None:
        self.output, self.claim, self.terms, self.sample_of = output, claim, terms, sample_of
        self.leaves = list(leaves(terms, output.value))
        self.untouched = [leaf for leaf in self.leaves if self._is_untouched(leaf)]
        self.wanted = [self.value_at(path) for path in (*claim.selects, *claim.keeps, *claim.needs)]
        self.wanted += (terms.length(self.value_at(path)) for path in claim.counts)
        self.restructured = [leaf.value for leaf in self.leaves if _is_under(leaf.keys, claim.restructures)]
        # A text that the API sends is parsed whole.
        self.spelled = [
            meanings
            for value in self.restructured
            for meanings in list(printed(terms, value)) or [[value, terms.make("call", "PARSE_JSON", value)]]
        ]

    def _is_untouched(self, leaf: Leaf) -> bool:
        if not set(leaf.keys[-1:]).isdisjoint(INSTRUCTION_KEYS):
            return leaf.keys != self.claim.instruction
        return not _is_under(leaf.keys, [*self.claim.trims, *self.claim.restructures])

    @property
    def allowed(self) -> list[Term]:
        untouched = (leaf.value for leaf in self.untouched if not leaf.is_condition)
        return [
            *untouched,
            *self.wanted,
            *(each for meanings in self.spelled for each in meanings),
            *self._shadowing,
        ]

    @property
    def named_beyond_the_output(self) -> list[Term]:
        return [*map(self.value_at, self.claim.keeps), *self._shadowing]

    @property
    def _shadowing(self) -> list[Term]:
        """In a template's section, an element's own field is printed in place of an argument of that name."""
        arguments = {
            node.name for node in self.claim.node.walk() if node.parent and node.parent.name == "args"
        }
        text = " ".join(
            node.value
            for node in self.claim.node.walk()
            if isinstance(node, Scalar) and node.name == "template"
        )
        names = arguments.intersection(re.findall(r"\{\{[{& ]*(\w+)", text))
        lists = (
            part.parts[0] for value in self.restructured for part in value.parts if part.kind == "section"
        )
        return [
            self.terms.member(self.terms.element(items), name) for items in lists for name in sorted(names)
        ]

    def value_at(self, path: DataPath) -> Term:
        root, *steps = path
        if root == "output":
            value = self.output.value
        else:
            value = (
                self.output.scope(str(root), str(steps.pop(0)) if root == "data" else "") or self.terms.null
            )
        for step in steps:
            value = (
                self.terms.element(value)
                if step == EACH
                else self.terms.index(value, self.terms.constant(step))
            )
        return value

    def lost(self, view: Visible, new: Sequence[Leaf], may_move: bool) -> Iterator[str]:
        """In a fold, what stays may move under a new key."""
        keys_of: dict[Term, list[DataPath]] = {}
        for leaf in new:
            keys_of.setdefault(leaf.value, []).append(leaf.keys)
        for leaf in self.untouched:
            depth = len(leaf.keys) if may_move and set(leaf.keys).isdisjoint(INSTRUCTION_KEYS) else None
            tails = (
                keys if depth is None else keys[len(keys) - depth :] for keys in keys_of.get(leaf.value, ())
            )
            if leaf.keys not in tails:
                yield f"the model no longer gets {describe(leaf.value)} as {leaf.label} of `{self.output.action}`"
        for meanings in (*([value] for value in self.wanted), *self.spelled):
            if not any(map(view.holds, meanings)):
                yield f"the model no longer gets {describe(meanings[0])}"

    def misfits(self) -> Iterator[str]:
        for path in (*self.claim.selects, *self.claim.keeps):
            sample, steps = self._in_sample(path)
            written = print_field_path(steps)
            if sample is None:
                continue
            if path in self.claim.selects and not values_at(sample.merged, steps):
                yield f"`{written}` is not in the sample"
            if path in self.claim.selects and record_key_in(sample.merged, steps) is not None:
                yield "a path goes through a key that is one record's id"
            for reply in (sample.value, *sample.others, *sample.failures):
                lists = (
                    values_at(reply, steps[:at])
                    for at, step in enumerate(steps)
                    if not isinstance(step, str) or step == EACH
                )
                if not all(isinstance(each, list | None) for found in lists for each in found):
                    yield f"`{written}` would fail on a saved reply, which has no list there"

    def _in_sample(self, path: DataPath) -> tuple[Sample | None, DataPath]:
        if root := self.claim.fragment_root:
            return self.sample_of(self.output.action), path[len(root) :]
        reply, steps = path_of(self.value_at(path))
        plain = tuple(step for step in steps if isinstance(step, str | int))
        return self.sample_of(reply.label[0]) if reply.kind == "reply" and plain == steps else None, plain

    def citations(self, after: VisibleOutput, view: Visible) -> Iterator[str]:
        for key in CITATION_KEYS:
            sample, steps = self._in_sample(("output", key)) if not self.claim.fragment_root else (None, ())
            found = values_at(sample.merged, steps) if sample else []
            is_mapped = any(leaf.keys[:1] == (key,) and leaf.keys[-1] == "id" for leaf in self.leaves)
            if not (is_mapped or (found and cited_keys({key: found[0]}))):
                continue
            old, new = (self.terms.member(each.value, key) for each in (self.output, after))
            ids = [
                [self.terms.member(record, "id") for record in (value, self.terms.element(value))]
                for value in (old, new)
            ]
            if view.holds_part_of(old) and not any(
                one is other is not self.terms.null for one, other in zip(*ids, strict=True)
            ):
                yield f"the records under `{key}` would no longer be citations"

    def instruction(self, new: Sequence[Leaf]) -> Iterator[str]:
        """Sentences that select nothing stay word for word."""
        if not self.claim.instruction:
            return
        old, rest = (_text_at(each, self.claim.instruction) for each in (self.leaves, new))
        selecting, remaining = [words_in(each) for each in self.claim.selecting], " ".join(words_in(rest))
        for sentence in (old[each.start : each.end] for each in split_sentences(old)):
            if words_in(sentence) not in selecting and " ".join(words_in(sentence)) not in remaining:
                yield f"the instruction loses “{sentence}”"


def _text_at(found: Sequence[Leaf], keys: DataPath) -> str:
    texts = (leaf.value.label[0] for leaf in found if leaf.keys == keys and leaf.value.kind == "constant")
    return "\n\n".join(each for each in texts if isinstance(each, str))
