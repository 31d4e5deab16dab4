"""What was not read of a slot. Any of it may bear on the words that a fix moves."""

from collections.abc import Iterator, Sequence

from refactorer.english.constraints import OneOf, Pattern
from refactorer.english.sentences import quoted, split_sentences
from refactorer.english.words import listed, nouns
from refactorer.expr.mappers import Mapper
from refactorer.model.process import Process
from refactorer.model.slots import Slot
from refactorer.policies.extraction import Extraction
from refactorer.policies.witnesses import is_split
from refactorer.workspace.risks import Reason, Risk

_MOST_QUOTED = 2


def doubts_about(extraction: Extraction) -> Iterator[Reason]:
    slot, text = extraction.slot, extraction.topic.text
    if sentences := list(dict.fromkeys(each.sentence for each in extraction.unaccounted())):
        quotes = listed([quoted(text[each.start : each.end]) for each in sentences[:_MOST_QUOTED]])
        yield Reason(Risk.unread_text, f"{quotes} was not understood, and may state an exception")
    for clause, statement in extraction.statements.items():
        if statement.guess:
            yield Reason(Risk.unread_text, f"in {quoted(text[slice(*clause.span)])}, {statement.guess}")
    for key in slot.unknown_keys:
        yield Reason(Risk.unproven, f"the slot's key `{key.node.name}` is not known, and may say otherwise")


def doubts_from_readers(extraction: Extraction, mappers: Sequence[Mapper]) -> Iterator[Reason]:
    slot = extraction.slot
    is_of_one_item = any(isinstance(each, OneOf | Pattern) for each in extraction.new)
    if is_of_one_item and not extraction.topic.holds_several_in_text and is_split(slot, mappers):
        yield Reason(
            Risk.unread_text,
            f"an expression splits `{slot.name}`, so the rule may be about each of its parts",
        )


def doubts_from_other_texts(slot: Slot, process: Process) -> Iterator[Reason]:
    """The plugin's description, past the sentence that says what it does, or a value in quotes may speak of the slot."""
    others = (
        each.description.value for each in process.slots.values() if each is not slot and each.description
    )
    for number, text in enumerate((process.description or "", *others)):
        is_about_it = set(nouns(slot.name)) <= set(nouns(text))
        for position, sentence in enumerate(split_sentences(text) if is_about_it else ()):
            said = text[sentence.start : sentence.end]
            if set(nouns(slot.name)) <= set(nouns(said)) and (
                any(each.is_quoted for each in sentence.tokens) or (position and not number)
            ):
                yield Reason(
                    Risk.unread_text,
                    f"{quoted(said)} speaks of `{slot.name}` too, and may state an exception",
                )
