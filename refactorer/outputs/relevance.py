"""Whether the plugin's texts speak of an output, which may then hold the answer."""

from collections.abc import Iterable, Iterator, Sequence

from refactorer.english.words import singular, words
from refactorer.expr.projection import EACH, cut_down, field_values
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.fields.identity import id_fields, identifying_fields
from refactorer.fields.mentions import last_key
from refactorer.model.actions import subject_of
from refactorer.model.failed_replies import failure_keys
from refactorer.model.samples import Sample
from refactorer.outputs.surroundings import Surroundings
from refactorer.tokens.counting import count_output

WORTH_A_RISK = 20  # tokens
_LEAST_SHARE = 0.1
POINTS_TO_A_LIST = ("list", "option", "result", "above", "shown")
CHOOSES = ("which", "choice", "choose", "chosen", "pick", "select", "selection")


def names_of(key: str, action: str, paths: Iterable[DataPath]) -> Iterator[str]:
    """Its key, its action's subject, and each key on the way to its fields."""
    yield from (key, subject_of(action))
    yield from (last_key(path[:length]) for path in paths for length in range(1, len(path) + 1))


def is_mentioned(around: Surroundings, names: Iterable[str]) -> bool:
    texts = around.all_texts
    return bool(texts) and any(text.hints_at(name) for name in dict.fromkeys(names) for text in texts)


def may_be_chosen_from(around: Surroundings, action: str, is_indexed: bool) -> bool:
    """Of an output that may have a list: whether the answer to a later question may come from it."""
    if not around.later_slots:
        return False
    if is_mentioned(around, POINTS_TO_A_LIST):
        return True
    free = [slot for slot in around.later_slots if not slot.has_resolver]
    asks_to_choose = any(
        text.hints_at(word) for text in Surroundings(later_slots=free).texts() for word in CHOOSES
    )
    return bool(free) and not is_indexed and (fetches_several(action) or asks_to_choose)


def fetches_several(action: str) -> bool:
    return any(singular(word) != word for word in words(subject_of(action)))


def may_hold_the_answer(
    around: Surroundings, key: str, action: str, sample: Sample | None, reads: Sequence[DataPath]
) -> bool:
    """Of a raw reply that expressions read at these paths."""
    paths = list(field_values(sample.merged)) if sample else reads
    is_indexed = any(isinstance(step, int) for path in reads for step in path)
    has_a_list = sample is None or any(EACH in path for path in paths)
    return (
        action in around.tested
        or is_mentioned(around, names_of(key, action, paths))
        or (has_a_list and may_be_chosen_from(around, action, is_indexed))
    )


def is_worth_trimming(output: Value, paths: Sequence[DataPath]) -> bool:
    """Little is not worth a mapper, since a failure may bring fields that the sample lacks."""
    before = count_output(output)
    return () not in paths and before - count_output(cut_down(output, paths)) >= max(
        WORTH_A_RISK, before * _LEAST_SHARE
    )


def receipt_of(sample: Sample | None, only_the_id: bool) -> list[DataPath]:
    """What stays of a write: the user wants the new ticket's number. Empty if that cannot be told."""
    paths = (id_fields if only_the_id else identifying_fields)(sample.merged) if sample else []
    failures = (each for each in (sample.failures if sample and paths else ()) if isinstance(each, dict))
    return [*paths, *((key,) for each in failures for key in failure_keys(each))]
