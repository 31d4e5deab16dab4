"""What a plugin's description says that the user is told."""

import re

from refactorer.english.patterns import phrase
from refactorer.english.sentences import split_sentences

_TELLS = r"(?:tell|show|give|report|return|display|share|provide|inform|explain|say|answer|present)s?|lets? (?:\w+ ){1,2}know"


def promised_phrases(description: str) -> list[str]:
    """Of "Closes a case and tells the user its number and owner": "the user its number", "owner"."""
    sentences = (description[each.start : each.end] for each in split_sentences(description))
    told = (text[verb.end() :] for text in sentences if (verb := phrase(_TELLS).search(text)))
    return [each.strip() for text in told for each in re.split(r"[,;]|\band\b", text) if each.strip()]
