"""What stays of an action's reply, in the plugins that call it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refactorer.engine.rules import Context
from refactorer.english.words import listed
from refactorer.fields.answer import TELLS_THE_OUTCOME, Answer, Call, Kept
from refactorer.fields.index import answer_fields
from refactorer.model.failed_replies import failure_keys
from refactorer.model.files import PluginFile
from refactorer.model.process import Process
from refactorer.outputs.calls import Calls
from refactorer.outputs.surroundings import Surroundings, instructions_of
from refactorer.source.nodes import Scalar
from refactorer.workspace.risks import Reason, Risk

_LONGEST_INSTRUCTION = 5_000


@dataclass(frozen=True)
class Choice:
    kept: Kept
    unmatched: Sequence[str] = ()  # phrases for what the user is told, in quotes
    left_over: Sequence[str] = ()  # those that matched but for some words

    @property
    def is_told(self) -> bool:
        return self.kept.noise is None

    def doubts(self) -> Iterator[Reason]:
        if self.is_told and self.left_over:
            yield Reason(
                Risk.unread_text, f"only the first words of {listed(self.left_over)} were matched to a field"
            )


def choice_for(context: Context, around: Surroundings, action: str) -> Choice | None:
    """None if it has no sample, or is a compound action, whose own `return` decides."""
    path = context.file.path
    sample = None if context.catalog.compound_action(action, path) else context.samples.find(action, path)
    if sample is None or not isinstance(sample.merged, dict | list):
        return None
    answers = [context.once(_answer_of, process, file) for process, file in dict.fromkeys(around.plugins)]
    if not all(action in each.by_action for each in answers) or not answers:
        call = Call(action, answer_fields(sample, action), questions=around.texts(), needs_all=True)
        answers = [Answer(around.descriptions, [call])]
    first, *others = (each.of_action(action) for each in answers)
    tested = [Kept(dict.fromkeys(paths, "a test expects it"))] if (paths := around.tested.get(action)) else []
    kept = first.joined([*others, *tested])
    failures = (
        key
        for each in sample.failures
        if isinstance(each, dict) and kept.reasons
        for key in failure_keys(each)
    )
    if () not in kept.reasons and isinstance(sample.merged, dict):
        kept = replace(kept, reasons={**kept.reasons, **{(key,): TELLS_THE_OUTCOME for key in failures}})
    return Choice(
        kept,
        [one for each in answers for one in each.unmatched],
        [one for each in answers for one in each.left_over],
    )


def _answer_of(context: Context, process: Process, file: PluginFile) -> Answer:
    calls, halves = Calls(context, process, file), context.companions(process, file).found
    descriptions = [each.description for each in (process, *(half for _, half in halves)) if each.description]
    nodes = (node for each in context.once(instructions_of, process, file) for node in each.walk())
    instructions = [
        node.value.strip('"')[:_LONGEST_INSTRUCTION] for node in nodes if isinstance(node, Scalar)
    ]
    return Answer(descriptions, calls.found, calls.stale, instructions)
