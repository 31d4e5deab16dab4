"""Writes the policy and the shorter description."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from refactorer.engine.rules import Fix
from refactorer.english.constraints import TimeBound
from refactorer.expr.printer import print_conjunct, print_expression
from refactorer.expr.tree import Binary, Expr, Number, Text
from refactorer.model.slots import Slot
from refactorer.policies.claims import policy_claim, rewording_claim
from refactorer.policies.doubts import doubts_about
from refactorer.policies.extraction import Extraction, existing_rule
from refactorer.policies.messages import error_message, time_hint
from refactorer.policies.residue import trimmed
from refactorer.policies.witnesses import constant_of
from refactorer.policies.writer import IS_NULL, all_of, conjuncts, tidied
from refactorer.source.edits import Draft, Edit, Insert, Set, Wrapped
from refactorer.source.nodes import Mapping
from refactorer.tokens.counting import count_text
from refactorer.tokens.savings import Cost, Saving
from refactorer.workspace.risks import Reason, Risk

from .trials import trial_note

_MIGHT_REFUSE_THE_FALLBACK = Reason(
    Risk.unproven, "the slot's fallback is only known at run time, and the rule might refuse it"
)


def policy_fix(extraction: Extraction, doubts: Sequence[Reason]) -> Fix | None:
    slot = extraction.slot
    if not extraction.enforced or slot.description is None:
        return None
    before = slot.description.value
    after, hint = _shorter_description(extraction, before)
    edits: list[Edit] = [Set(slot.description, after)] if after.split() != before.split() else []
    saving = Saving(
        Cost.exactly(count_text(before)), Cost.exactly(count_text(after if edits else before)), "counted"
    )
    claims = [policy_claim(extraction), rewording_claim(extraction, [hint])]
    risks = [*doubts_about(extraction), *doubts]
    if not extraction.new:
        title = f"Drop the rules that the policy of `{slot.name}` already enforces"
        return Fix(title, edits, saving, risks=risks, claims=claims) if edits else None

    tests = tidied([extraction.writer.test(constraint) for constraint in extraction.new])
    fallback = constant_of(slot.fallback) if slot.fallback else None
    is_unknown_fallback = slot.fallback is not None and fallback is None
    # Whether a policy also runs on a fallback is not documented.
    exceptions: list[Expr] = [IS_NULL] if fallback == (None,) or is_unknown_fallback else []
    exceptions += (
        replace(IS_NULL, right=Text(each) if isinstance(each, str) else Number(each))
        for each in extraction.exceptions
    )
    if exceptions:
        tests = [reduce(lambda left, right: Binary("OR", left, right), [*exceptions, all_of(tests)])]
    existing = existing_rule(slot)
    tests = [*(conjuncts(existing) if existing else ()), *tests]
    edits += _policy_edits(
        slot, tests, error_message(extraction.topic, extraction.new, extraction.exceptions)
    )
    return Fix(
        title=f"Enforce the rules of `{slot.name}` with a validation policy",
        edits=edits,
        saving=saving,
        risks=[*risks, *[_MIGHT_REFUSE_THE_FALLBACK] * is_unknown_fallback],
        notes=list(_notes(extraction, all_of(tests))),
        claims=claims,
    )


def _shorter_description(extraction: Extraction, description: str) -> tuple[str, str]:
    """With the hint that is added to it. A limit that the rule only comes close to stays, in the fewest words."""
    hints = [extraction.assumed_format.hint] if extraction.assumed_format else []
    clauses = extraction.topic.clauses
    options = [
        (trimmed(description, clauses, extraction.spent(is_exact=True), "".join(hints)), "".join(hints))
    ]
    loose = [
        each
        for each in extraction.enforced
        if isinstance(each, TimeBound) and extraction.writer.is_loose(each)
    ]
    if loose and set(loose) <= set(extraction.new) and len({each.side for each in loose}) == len(loose):
        hint = ". ".join([*hints, time_hint(loose, extraction.topic.has_time_of_day)])
        options.append((trimmed(description, clauses, extraction.spent(), hint), hint))
    return min(options, key=lambda option: len(option[0]))


def _policy_edits(slot: Slot, tests: list[Expr], message: str) -> Iterator[Edit]:
    assert isinstance(slot.node, Mapping)
    first, *rest = map(print_conjunct if len(tests) > 1 else print_expression, tests)
    policy: dict[str, Draft] = {
        "rule": Wrapped((first, *(f"AND {test}" for test in rest))),
        "error_message": message,
    }
    if slot.policy is None or not slot.policy.node.children:
        written = slot.node.entries.get("validation_policy")
        anchor = slot.node.get("data_type", "type")
        if anchor is None or anchor.borrowed or (slot.description and anchor.start < slot.description.start):
            anchor = slot.description
        assert anchor is not None
        yield Set(written, policy) if written else Insert(anchor, policy, "validation_policy")
        return
    if slot.policy.error_message and (old := slot.policy.error_message.value.strip()):
        policy["error_message"] = f"{old}{'' if old[-1] in '.!?' else '.'} {message}"
    for key, value in policy.items():
        written = slot.policy.node.entries.get(key)
        yield Set(written, value) if written else Insert(slot.policy.node.children[-1], value, key)


def _notes(extraction: Extraction, rule: Expr) -> Iterator[str]:
    if note := trial_note(extraction, rule):
        yield note
    if extraction.assumed_format:
        yield "The description gave no date format. Dates can only be compared in ISO form, so that is now asked for."
