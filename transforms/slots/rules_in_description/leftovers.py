"""Behaviour that no policy can carry, and where it belongs."""

from collections.abc import Collection, Iterator

from refactorer.english.descriptions.clauses import Reading
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.sentences import quoted
from refactorer.policies.extraction import Extraction

_LOOK_UP = r"look (?:\w+ )?up|lookup|search for|calculate|convert|resolve|compare against|check (?:against|whether|that)"
_ROUTING = r"approv\w+|escalat\w+|rout(?:e|ed|es)|notify|page the|go(?:es)? to|sen[dt] (?:it |them )?to|warn|tell the\w*"


def leftovers(extraction: Extraction, slot_names: Collection[str]) -> Iterator[tuple[Reading, str]]:
    """Each sentence that stays although it asks for behaviour, with a message about it."""
    unread = list(extraction.unread_rules())
    others = [name for name in slot_names if name != extraction.slot.name]
    for reading in extraction.readings:
        refusals = (extraction.refused.get(each) for clause in reading.clauses for each in clause.constraints)
        if reason := next(filter(None, refusals), None):
            advice = f"It is not made a policy, since {reason}. If it should be one, write it by hand"
        else:
            advice = _advice(extraction, reading, others, reading in unread)
        if advice:
            yield (
                reading,
                f"Nothing enforces {quoted(_unenforced_words(extraction, reading))} in the description of `{extraction.slot.name}`. {advice}.",
            )


def _unenforced_words(extraction: Extraction, reading: Reading) -> str:
    """The sentence as it is written, from the first clause that the policy does not carry to the last."""
    left = [
        each for each in reading.clauses if not each.constraints or not extraction.is_carried(each)
    ] or reading.clauses
    start, end = (
        reading.sentence.start + reading.offsets.before(each) for each in (left[0].start, left[-1].end)
    )
    return extraction.topic.written[start:end]


def _advice(
    extraction: Extraction, reading: Reading, other_slots: list[str], sounds_like_a_rule: bool
) -> str:
    words = " ".join(reading.words_of(clause) for clause in reading.clauses if clause.kind == "other")
    is_opening = reading is extraction.readings[0]
    is_conditional = not is_opening and (
        after("if|when|unless", words, 0) is not None or mentions("if|unless", words)
    )
    if sounds_like_a_rule:
        # In "3 business days", `days` is a unit and no slot.
        spelled = phrase(r"[0-9]+ (?:\w+ )?\w+s").sub(" ", words).lower().replace("_", " ")
        if other := next(
            (name for name in other_slots if f" {name.lower().replace('_', ' ')} " in f" {spelled} "), None
        ):
            return f"A policy cannot see `{other}`, so it belongs in a decision policy"
        if extraction.topic.kind == "object" and not extraction.slot.has_options:
            return "The value is an object, so it belongs in the slot's resolver"
        if extraction.slot.has_options and mentions("one of", words):
            return ""
        if mentions("(?:business|working) days?", words):
            return "A policy does not know which days are business days: work the date out in an action"
    if not is_opening and mentions(_LOOK_UP, words):
        return "Looking up or working out a value belongs in a resolver"
    if is_conditional and mentions(
        "also (?:ask|collect)|ask (?:them |the user )?(?:for|which|what|why)", words
    ):
        return "A further question belongs in another slot, behind a decision policy"
    if not is_opening and (is_conditional or sounds_like_a_rule) and mentions(_ROUTING, words):
        return "Routing belongs in a decision policy"
    if sounds_like_a_rule:
        return (
            "It is only partly understood, so it is left alone: write it as a validation or decision policy"
        )
    return ""
