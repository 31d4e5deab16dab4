"""Words that say whether to ask for the value."""

from refactorer.english.descriptions.passages import Passage, passages

_ASK = r"(?:explicitly )?(?:ask|prompt)(?: (?:the user|them|users|the employee))?(?: (?:for|about|to provide) (?:this|it|a value)(?: (?:slot|value|field))?)?(?: (?:explicitly|directly))?"
_INFER = r"(?:infer|assume|guess)(?: or (?:infer|assume|guess))?(?: (?:this|it|a value)(?: (?:slot|value|field))?)?(?: from (?:the )?(?:context|conversation))?"
_LEAD = r"(?:(?:important|note)~:~)?(?:please |you (?:must|should) |must )?"
_NEVER = r"(?:never|do not|don't|(?:should|must) (?:never|not))"
_JOINT = r"(?:[,;]| and| [-–—]) "
_ALWAYS_ASK = (
    rf"{_LEAD}(?:always {_ASK}(?:{_JOINT}{_NEVER} {_INFER})?|{_NEVER} {_INFER}{_JOINT}(?:always )?{_ASK})"
)
_ALWAYS_INFER = rf"{_LEAD}(?:{_NEVER} {_ASK}(?:{_JOINT}(?:always |just )?{_INFER})?|always {_INFER}(?:{_JOINT}{_NEVER} {_ASK})?)"
_NEVER_INFER = rf"{_LEAD}{_NEVER} {_INFER}"


def prompting_passages(description: str) -> tuple[list[Passage], list[Passage]]:
    """Those that say to ask, and those that say not to."""
    asks = list(passages(_ALWAYS_ASK, description))
    # Alone, "do not guess" forbids inventing a value, not taking one that the user already gave.
    asks += [
        each
        for each in passages(_NEVER_INFER, description)
        if asks and all(each.sentence != a.sentence for a in asks)
    ]
    return asks, list(passages(_ALWAYS_INFER, description))
