"""The kinds of step, with their fields, as the platform's reference gives them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple


class StepField(NamedTuple):
    shape: Literal["text", "mapping", "list", "any"]
    is_required: bool = False
    other_name: str = ""  # a field that does in its place
    keys: tuple[str, ...] = ()  # of a mapping, if it takes only these


_TEXT, _ANY, _NEEDED_TEXT = StepField("text"), StepField("any"), StepField("text", True)
_ARGUMENTS = {"input_args": StepField("mapping"), "input_mapper": StepField("mapping")}

STEP_FIELDS: Mapping[str, Mapping[str, StepField]] = {
    "action": {
        "action_name": StepField("text", True, "action_id"),
        "action_id": _TEXT,
        "output_key": _NEEDED_TEXT,
        **_ARGUMENTS,
        "delay_config": StepField("mapping", keys=("milliseconds", "seconds", "minutes", "hours", "days")),
        "progress_updates": StepField("mapping", keys=("on_pending", "on_complete")),
    },
    "script": {"code": _NEEDED_TEXT, "output_key": _NEEDED_TEXT, **_ARGUMENTS},
    "switch": {"cases": StepField("list", True), "default": _ANY},
    "for": {
        "each": _NEEDED_TEXT,
        "index": StepField("text", True, "index_key"),
        "index_key": _TEXT,
        "in": StepField("any", True),
        "output_key": _NEEDED_TEXT,
        "steps": _ANY,
    },
    "parallel": {"branches": StepField("list", True, "for"), "for": StepField("mapping")},
    "try_catch": {"try": StepField("any", True), "catch": StepField("any", True)},
    "raise": {"output_key": _NEEDED_TEXT, "message": _TEXT},
    "return": {"output_mapper": _ANY},
    "notify": {
        "output_key": _NEEDED_TEXT,
        "recipient_id": StepField("any", True),
        "message": StepField("any", True),
        "actions": StepField("list"),
        "resources": _ANY,
    },
}
# The loop inside a `parallel` may leave out its names.
PARALLEL_LOOP = {**STEP_FIELDS["for"], "each": _TEXT, "index": _TEXT}
