"""What was not read of a slot. Any of it may bear on the words that a fix moves."""

from collections.abc import Iterator, Sequence

from refactorer.english.descriptions.accounting import unaccounted
from refactorer.english.descriptions.constraints import OneOf, Pattern
from refactorer.english.descriptions.prompting import prompting_passages
from refactorer.english.descriptions.statements import read_description
from refactorer.english.sentences import masked, quoted, split_sentences
from refactorer.english.words import listed, nouns
from refactorer.expr.mappers import Mapper
from refactorer.model.process import Process
from refactorer.model.slots import Slot
from refactorer.policies.defaults import stated_default
from refactorer.policies.extraction import Extraction
from refactorer.policies.slots import topic_of
from refactorer.policies.witnesses import is_split
from refactorer.workspace.risks import Reason, Risk

_MOST_QUOTED = 2


def doubts_about(slot: Slot) -> Iterator[Reason]:
    topic, description = topic_of(slot), slot.description.value if slot.description else ""
    asks, infers = prompting_passages(description)
    default = stated_default(slot, description)
    understood = [
        each.span for each in (*asks, *infers, *([default.passage] if default and default.value else ()))
    ]
    if sentences := unaccounted(topic, read_description(topic), understood):
        quotes = listed([quoted(each) for each in sentences[:_MOST_QUOTED]])
        yield Reason(Risk.unread_text, f"{quotes} could not be read, and may make an exception")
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
                masked(said) != said or (position and not number)
            ):
                yield Reason(
                    Risk.unread_text, f"{quoted(said)} speaks of `{slot.name}` too, and may make an exception"
                )
