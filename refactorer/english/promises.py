"""What a plugin's description says that the user is told."""

import re

from refactorer.english.patterns import phrase
from refactorer.english.sentences import split_sentences
from refactorer.english.verbs import READING_VERBS

_TELLS = r"(?:tell|show|give|report|return|display|share|provide|inform|explain|say|answer|present)s?|lets? (?:\w+ ){1,2}know|whether|what|how|why|asks? (?:about|if|when|where|which|who)"
_JOINT = r"[,;:]|\band\b"
_OPENS_WITH_A_VERB = r"(?:(?:it|then|also|\w+ly) )*(?!(?:its|this|plus)\b)\w+[^\Ws]s \w+"


def promised_phrases(description: str) -> list[str]:
    """Of "Closes a case and tells the user its number and owner": "the user its number", "owner"."""
    sentences = (description[each.start : each.end] for each in split_sentences(description))
    told = (text[verb.end() :] for text in sentences if (verb := phrase(_TELLS).search(text)))
    return [each.strip() for text in told for each in re.split(r"[,;]|\band\b", text) if each.strip()]


def things_looked_up(description: str) -> list[str]:
    """Of "Checks your take-home pay and its date for June": "your take-home pay", "its date"."""
    opening = description[: next((each.end for each in split_sentences(description)), 0)]
    verb = phrase(rf"(?:{'|'.join(READING_VERBS)})(?:e?s)?(?: up)?").match(opening)
    things = re.split(_JOINT, opening[verb.end() :]) if verb and not phrase(_TELLS).search(opening) else ()
    return [phrase(r"of|for|in|at|on|by|from|with|to|that|who").split(each)[0].strip(" .") for each in things]


def other_claims(description: str) -> list[str]:
    """What else it says that the plugin does. Of "Books a flight and warns about delays": "warns about delays"."""
    sentences = (description[each.start : each.end] for each in split_sentences(description))
    untold = (text[: verb.start()] if (verb := phrase(_TELLS).search(text)) else text for text in sentences)
    clauses = [each.strip() for text in untold for each in re.split(_JOINT, text) if each.strip()]
    return [each for each in clauses[1:] if phrase(_OPENS_WITH_A_VERB).match(each)]


def says_an_order(description: str) -> bool:
    """Whether it may say that the user sees one thing before another is done."""
    return (
        phrase(
            r"first|before\w*|then|after (?:\w+ing|the user|they)|once|previews?|reviews?|up front"
        ).search(description)
        is not None
    )
