"""Promises of the plugin's description that a fold may break."""

from collections.abc import Collection, Iterator
from itertools import takewhile

from refactorer.english.clauses import Clause, Kind
from refactorer.english.purposes import read_purpose
from refactorer.english.sentences import quoted
from refactorer.english.tokens import written
from refactorer.english.vocabulary import phrases as known_phrases
from refactorer.english.words import words
from refactorer.model.actions import is_a_deed
from refactorer.outputs.surroundings import read_text
from refactorer.workspace.risks import Reason, Risk

from .members import Member


def unplaced_promises(last: Member, hidden: Collection[Member]) -> Iterator[Reason]:
    """What the description promises, if no output that stays has a name for it. It may be in a hidden one."""
    purposes = [read_purpose(text) for text in last.surroundings.descriptions]
    if not (hidden and purposes):
        return
    phrases = [written(each.tokens) for clauses in purposes for each in clauses if each.kind is Kind.told]
    actions = {word for each in last.flow.process.activities() for word in words(each.action_name)}
    # A verb that names no action may be a way of telling: "and warns about delays".
    claims = (
        written(each.tokens) for clauses in purposes for each in clauses[1:] if _opens_with_a_verb(each)
    )
    phrases += (
        each for each in claims if not is_a_deed(each) and not any(map(read_text(each).hints_at, actions))
    )
    only_reads = not any(
        Member(last.context, last.flow, each).writes for each in last.flow.process.activities()
    )
    things = [
        _head(each) for clauses in purposes if only_reads for each in clauses if each.kind is Kind.looked_up
    ]
    left_out = {member.activity for member in hidden}
    visible = [
        Member(last.context, last.flow, each)
        for each in last.flow.process.activities()
        if (phrases or things) and each not in left_out
    ]
    if all(each.has_known_fields for each in visible):
        names = {name for member in visible for name in member.names}
        # "Pay" is no `pay_date`: what is looked up must be what a name ends in.
        heads = {word for name in names for word in words(name)[-1:]}
        unplaced = [
            *(each for each in phrases if not _is_placed(each, names)),
            *(each for each in things if not _is_placed(" ".join(words(each)[-1:]), heads)),
        ]
        for each in unplaced:
            text = f"the description promises {quoted(each)}, which matches no field, and may be in an output that is now hidden"
            yield Reason(Risk.unread_text, text)


def _opens_with_a_verb(clause: Clause) -> bool:
    first, *rest = [
        word for word in clause.words if word not in ("it", "then", "also") and not word.endswith("ly")
    ] or [""]
    is_a_verb = first.endswith("s") and not first.endswith("ss") and first not in ("its", "this", "plus")
    return clause.kind is not Kind.told and is_a_verb and bool(rest)


def _head(clause: Clause) -> str:
    """Of "your pay for June": "your pay"."""
    return written(
        list(
            takewhile(
                lambda each: each.word not in known_phrases("FUNCTION_WORD") or each.word == "'s",
                clause.tokens,
            )
        )
    )


def _is_placed(phrase: str, names: Collection[str]) -> bool:
    text = read_text(phrase)
    return not text.words or any(map(text.hints_at, names))
