"""What a call comes to, where it calls a compound action of the workspace."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from refactorer.errors import InputError
from refactorer.expr.mappers import Mapper, Prose, Unparsed, walk_mapper
from refactorer.expr.uses import ALL, Use, Uses, distinct, of_a_list, of_elements, of_field, uses_in, within
from refactorer.model.actions import writes
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.process import Activity
from refactorer.source.nodes import Scalar
from refactorer.workspace.settings import settings_for

_CHANGE_NOTHING = ("action", "script", "switch", "for", "parallel", "try_catch", "return")


def call_writes(action: str, caller: Path, catalog: Catalog) -> bool:
    """A compound action writes if any of its steps does, or may stop the plugin or tell someone."""
    pending, seen = [(action, caller)], set()
    while pending:
        name, path = call = pending.pop()
        if call in seen:
            continue
        seen.add(call)
        try:
            settings = settings_for(catalog.snapshot, path)
        except InputError:
            return True
        callee = catalog.compound_action(name, path) if settings.action(name).writes is None else None
        steps = list(walk_steps(callee.steps)) if callee else []
        if any(each.kind not in _CHANGE_NOTHING for each in steps) or (not callee and writes(name, settings)):
            return True
        pending += (
            (each.action_name or "", callee.document.path)
            for each in steps
            if callee and each.kind == "action"
        )
    return False


class CalleeNeeds:
    """What compound actions need of their input arguments."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._known: dict[tuple[CompoundAction, Uses], Uses] = {}

    def of_activity(self, activity: Activity, caller: Path) -> Uses:
        """Of its input. The model sees all of its output."""
        reply: Uses = ALL
        if activity.output_mapper and not activity.passes_reply_on and _is_readable(activity.output_mapper):
            found = uses_in(activity.output_mapper).items()
            reply = distinct(
                use
                for each, uses in found
                if each.path[0] == "response"
                for use in within(each.path[1:], uses)
            )
        return self.of_call(activity.action_name, caller, reply)

    def of_call(self, action: str, caller: Path, reply: Uses) -> Uses:
        callee = self.catalog.compound_action(action, caller)
        if callee is None:
            return ALL
        if (callee, reply) not in self._known:
            self._known[callee, reply] = ALL  # for one that calls itself
            names: dict[str, list[Use]] = defaultdict(list)
            if callee.steps and self._is_plain(callee):
                self._steps(callee, callee.steps, reply, names)
                is_followed = names.keys() <= {"data", "meta_info"}
                self._known[callee, reply] = distinct(reversed(names["data"])) if is_followed else ALL
        return self._known[callee, reply]

    def _is_plain(self, callee: CompoundAction) -> bool:
        """Without a last `return`, it is not documented what comes back."""
        steps = list(walk_steps(callee.steps))
        codes = (step.body.get("code") for step in steps if step.kind == "script" and step.body)
        return (
            always_returns(callee.steps)
            and not any(step.unknown_keys or not step.kind for step in steps)
            and all(_is_readable(each) for step in steps for each in step.mappers.values())
            and all(
                _is_readable(each.condition) for step in steps for each in step.branches if each.condition
            )
            and not any(isinstance(code, Scalar) and "data" in code.value for code in codes)
        )

    def _steps(
        self, callee: CompoundAction, steps: Sequence[Step], reply: Uses, names: dict[str, list[Use]]
    ) -> None:
        """From the last to the first, so that it is known what is needed of each one's output."""
        for step in reversed(steps):
            output = of_field(distinct(names["data"]), step.output_key or "")
            if step.is_loop:
                for key in filter(None, (each.output_key for each in walk_steps(step.branches[0].steps))):
                    names["data"] += within((key,), of_field(of_elements(output), key))
            for branch in step.branches:
                self._steps(callee, branch.steps, reply, names)
                _add(branch.condition, ALL, names)
            wanted = {"output_mapper": reply}
            if step.is_loop:
                own = [names.pop(name, []) for name in step.loop_names]
                wanted["in"] = of_a_list(own[0]) if step.names_its_item else ALL
            if step.action_name:
                wanted["input_args"] = self.of_call(step.action_name, callee.document.path, output)
            for field, mapper in step.mappers.items():
                _add(mapper, wanted.get(field, ALL), names)


def always_returns(steps: Sequence[Step]) -> bool:
    last = steps[-1] if steps else None
    return last is not None and (
        last.kind == "return"
        or (last.kind == "switch" and all(always_returns(each.steps) for each in last.branches))
    )


def _add(mapper: Mapper | None, wanted: Uses, names: dict[str, list[Use]]) -> None:
    for reference, uses in uses_in(mapper, wanted).items() if mapper else ():
        names[str(reference.path[0])] += within(reference.path[1:], uses)


def _is_readable(mapper: Mapper) -> bool:
    return not any(
        (isinstance(part, Unparsed) and part.text.strip())
        or (isinstance(part, Prose) and "data" in part.text)
        for part in walk_mapper(mapper)
    )
