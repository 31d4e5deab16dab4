"""The public API for a team's own rules. All that it names keeps working in every later release."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path

from refactorer.engine import rules
from refactorer.errors import InputError
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.source.edits import Set
from refactorer.source.nodes import Node, Scalar
from refactorer.tokens.counting import count_text
from refactorer.tokens.savings import Cost, Saving
from refactorer.verify.claims import Rewording

__all__ = ["Call", "Plugin", "Problem", "Slot", "rule"]


@dataclass(frozen=True, kw_only=True)
class Slot:
    name: str
    description: str
    data_type: str | None
    has_policy: bool
    _node: Node = field(repr=False)
    _description: Scalar | None = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Call:
    """An action activity, or an action step of a compound action."""

    action_name: str
    output_key: str | None
    confirmed: bool
    is_step: bool
    _node: Node = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Plugin:
    path: Path
    slots: tuple[Slot, ...]
    calls: tuple[Call, ...]


@dataclass(frozen=True)
class Problem:
    at: Slot | Call
    message: str
    severity: rules.Severity = field(default="warning", kw_only=True)
    new_description: str | None = field(
        default=None, kw_only=True
    )  # a fix, for a slot that has a description


def rule(name: str) -> Callable[[Callable[[Plugin], Iterable[Problem]]], object]:
    """Makes a rule of a function, for the entry point group `refactorer.rules`. Its module's docstring is its manual."""

    def register(check: Callable[[Plugin], Iterable[Problem]]) -> object:
        @wraps(check)
        def findings(context: rules.Context) -> Iterator[rules.Finding]:
            try:
                return iter([_finding(problem) for problem in check(_plugin(context))])
            except Exception as error:
                frames = [
                    each for each in traceback.extract_tb(error.__traceback__) if each.filename != __file__
                ]
                place = f" at {frames[0].filename}:{frames[0].lineno}" if frames else ""
                raise InputError(
                    context.file.path, f"the rule `{name}` failed{place} ({error!r}); fix it, or ignore it"
                ) from error

        return rules.Rule(name, findings)

    return register


def _plugin(context: rules.Context) -> Plugin:
    file = context.file
    slots = (
        Slot(
            name=each.name,
            description=each.description.value if each.description else "",
            data_type=each.data_type,
            has_policy=each.policy is not None,
            _node=each.node,
            _description=each.description,
        )
        for process in file.processes
        for each in process.slots.values()
    )
    calls = [
        Call(
            action_name=each.action_name,
            output_key=each.output_key,
            confirmed=each.confirmed,
            is_step=False,
            _node=each.node,
        )
        for process in file.processes
        for each in process.activities()
    ]
    steps = (
        step for unit in file.units if isinstance(unit, CompoundAction) for step in walk_steps(unit.steps)
    )
    calls += (
        Call(
            action_name=each.action_name,
            output_key=each.output_key,
            confirmed=False,
            is_step=True,
            _node=each.node,
        )
        for each in steps
        if each.action_name
    )
    return Plugin(path=file.path, slots=tuple(slots), calls=tuple(calls))


def _finding(problem: Problem) -> rules.Finding:
    if not isinstance(problem.at, Slot | Call) or problem.severity not in rules.SEVERITIES:
        raise ValueError("a Problem is at a Slot or a Call, and its severity is info, warning or error")
    slot, text, fix = problem.at, problem.new_description, None
    if isinstance(slot, Slot) and slot._description and text is not None and text != slot.description:
        saving = Saving(Cost.exactly(count_text(slot.description)), Cost.exactly(count_text(text)), "counted")
        fix = rules.Fix(
            f"Reword the description of `{slot.name}`",
            [Set(slot._description, text)],
            saving,
            claims=[Rewording(slot._node, [(0, len(slot.description))], [text])],
        )
    return rules.Finding(problem.at._node, problem.message, problem.severity, fix)
