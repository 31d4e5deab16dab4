"""Rules and behaviour that no policy carries: why, and where they belong."""

from collections.abc import Iterator

from refactorer.english.clauses import Clause, Kind
from refactorer.english.constraints import OneOf
from refactorer.english.sentences import quoted
from refactorer.english.vocabulary import first_phrase, phrases
from refactorer.policies.extraction import Extraction


def leftovers(extraction: Extraction) -> Iterator[tuple[Clause, str]]:
    """At most one for each sentence."""
    topic, reported = extraction.topic, None
    for clause in topic.clauses:
        if clause.sentence != reported and (advice := _advice(extraction, clause)):
            reported = clause.sentence
            span = (reported.start, reported.end) if clause.kind is Kind.unread else clause.span
            yield (
                clause,
                f"Nothing enforces {quoted(topic.text[slice(*span)])} in the description of `{topic.name}`. {advice}.",
            )


def _advice(extraction: Extraction, clause: Clause) -> str:
    if statement := extraction.statements.get(clause):
        if reason := next(filter(None, map(extraction.refused.get, statement.constraints)), None):
            return f"It is not made a policy, since {reason}. If it should be one, write it by hand"
        is_offered = extraction.slot.has_options and any(
            isinstance(each, OneOf) for each in clause.constraints
        )
        return "" if is_offered else statement.refusal
    if clause.kind not in (Kind.unread, Kind.requirement, Kind.behaviour):
        return ""
    words = tuple(each.word for each in clause.sentence.tokens[:80])
    is_a_demand = (
        clause.kind is Kind.requirement
        or bool(first_phrase("MUST", clause.words))
        or "can not" in " ".join(clause.words)
    )
    if is_a_demand and extraction.topic.kind == "object" and not extraction.slot.has_options:
        return "The value is an object, so this belongs in the slot's resolver"
    if is_a_demand and not phrases("WEEKDAY").isdisjoint(words):
        return "The platform documents no way for a policy to tell the day of the week: check it in an action"
    if first_phrase("NEEDS_A_RESOLVER", clause.words):
        return "Looking up or calculating a value belongs in a resolver"
    if "if" in words and first_phrase("ASKS_FOR_MORE", words):
        return "A further question belongs in another slot, behind a decision policy"
    if (is_a_demand or "if" in words) and first_phrase("ROUTES", words):
        return "Routing belongs in a decision policy"
    if clause.kind is Kind.requirement:
        return "It names no limit, format or list that a policy could test. If it needs other data, check it in an action"
    if is_a_demand:
        return "This wording is not known. Put it as “Must be ...” with a limit, a format or a list, or write the policy by hand; `refactor read` shows how a text is read"
    return ""
