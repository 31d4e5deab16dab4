"""Tells a sentence about tone or layout from one that may need data."""

from collections.abc import Collection

from refactorer.english.instructions.vocabulary import stems, terms
from refactorer.english.sentences import masked

# Words about how to speak, which suit any output.
_MANNER = frozenset(
    stems(
        terms(
            """
            a an the you your we our us user users reader to of in on as at and or with by be is are always please one very like
            keep use write make reply respond answer response format stay sound speak
            brief short concise simple plain clear friendly polite warm professional formal informal casual neutral calm cheerful upbeat
            positive empathetic kind helpful direct factual natural conversational reassuring encouraging light human readable easy
            briefly politely clearly plainly warmly concisely neatly tidy compact tone voice style manner language english
            """
        )
    )
)
# A sentence of only these words, and of the selected fields' names, asks for no data.
_TONE_AND_LAYOUT = _MANNER.union(
    stems(
        terms(
            """
            this that these those it its they them their without for do don t not no never each every per up out so then but too s own
            put show present display list give say tell lay render avoid jargon
            start begin open end finish close sign greet thank offer ask wrap round spell separate add
            word wording sentence paragraph line bullet point table column row heading header numbered markdown text json raw
            bold italic code backtick bracket parenthesis quote capital uppercase lowercase emoji exclamation mark comma
            decimal place digit single two three four five ten under within most maximum max greeting intro preamble fluff
            """
        )
    )
)


def is_about_manner(text: str) -> bool:
    return _MANNER.issuperset(stems(terms(text)))


def is_about_tone(sentence: str, selected: Collection[str], unselected: Collection[str]) -> bool:
    """The collections hold the stems of fields' names. What is in quotes is said as it stands."""
    outline = masked(sentence)
    bare = "".join(
        written if written == seen else " " for written, seen in zip(sentence, outline, strict=True)
    )
    said = {word for word in stems(terms(sentence if "`" in sentence else bare)) if not word.isdecimal()}
    return all(word in selected or (word in _TONE_AND_LAYOUT and word not in unselected) for word in said)
