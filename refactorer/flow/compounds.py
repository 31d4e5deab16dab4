"""Follows a compound action through every kind of step."""

from dataclasses import dataclass
from functools import lru_cache

from refactorer.expr.mappers import Expression, Mapper
from refactorer.expr.tree import Boolean
from refactorer.flow.graph import DataGraph, Reaching, merged
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.source.nodes import Scalar


@dataclass(frozen=True)
class StepScope:
    """What a step's expressions can see, besides the inputs and `meta_info`."""

    reaching: Reaching
    names: frozenset[str] = frozenset()  # written without `data.`: loop variables, and `error_data`


class CompoundFlow(DataGraph):
    def __init__(self, action: CompoundAction) -> None:
        super().__init__()
        self.scopes: dict[Step, StepScope] = {}
        self.runs_off_the_end = self._follow(action.steps, StepScope({})) is not None

    def _follow(self, steps: list[Step], scope: StepScope) -> Reaching | None:
        """What reaches the end of the steps, or None if they always return or raise."""
        is_live = True
        for position, step in enumerate(steps):
            self.scopes[step] = scope
            if position:
                self.graph.add_edge(steps[position - 1], step, "next")
            conditions = [branch.condition for branch in step.branches if branch.condition]
            for mapper in (*step.mappers.values(), *conditions, *(key.content for key in step.unknown_keys)):
                self.add_reads(step, mapper, scope.reaching, scope.names)
            if step.kind == "script" and step.body and isinstance(code := step.body.get("code"), Scalar):
                self.add_script(code, scope.reaching)
            after = self._run(step, scope)
            is_live = is_live and after is not None
            scope = StepScope(scope.reaching if after is None else after, scope.names)
        return scope.reaching if is_live else None

    def _run(self, step: Step, scope: StepScope) -> Reaching | None:
        if step.kind in ("return", "raise"):
            return None
        own: Reaching = {step.output_key: frozenset({step})} if step.output_key else {}
        for branch in step.branches:
            if branch.steps:
                self.graph.add_edge(step, branch.steps[0], "next")
        if step.is_loop:
            # Inner keys are gathered under the loop's own key, which earlier rounds have begun to fill.
            self._follow(
                step.branches[0].steps,
                StepScope({**scope.reaching, **own}, scope.names.union(step.loop_names)),
            )
        elif step.branches:
            ends = [
                self._follow(branch.steps, inner)
                for branch, inner in zip(step.branches, self._branch_scopes(step, scope), strict=True)
            ]
            # A case whose condition is plainly true leaves nothing to those after it.
            always = next(
                (index for index, branch in enumerate(step.branches) if _is_true(branch.condition)), len(ends)
            )
            live = [end for end in ends[: always + 1] if end is not None]
            return merged(live) if live else None
        return {**scope.reaching, **own}

    def _branch_scopes(self, step: Step, scope: StepScope) -> list[StepScope]:
        if step.kind != "try_catch":
            return [scope] * len(step.branches)
        # The `try` may have failed after any of its steps.
        tried = (
            {each.output_key: frozenset({each})}
            for each in walk_steps(step.branches[0].steps)
            if each.output_key
        )
        return [scope, StepScope(merged([scope.reaching, *tried]), scope.names | {"error_data"})]


def _is_true(condition: Mapper | None) -> bool:
    return isinstance(condition, Expression) and condition.tree == Boolean(True)


# One version of a file is seen by each check of a fix, and then by each rule.
flow_of = lru_cache(maxsize=32)(CompoundFlow)
