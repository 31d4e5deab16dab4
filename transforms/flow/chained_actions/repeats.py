"""Advice on a look-up that is made twice."""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding
from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.mappers import Mapper, to_draft
from refactorer.expr.references import references
from refactorer.flow.processes import ProcessFlow
from refactorer.model.process import Activity, Block, Decision, walk_blocks

from .members import Member


def repeated_look_ups(context: Context, flow: ProcessFlow) -> Iterator[Finding]:
    names = [activity.action_name for activity in flow.process.activities()]
    if len(set(names)) < len(names):
        yield from _repeats(context, flow, flow.process.blocks, {})


def _repeats(
    context: Context, flow: ProcessFlow, blocks: list[Block], made: dict[object, Activity]
) -> Iterator[Finding]:
    """`made` holds the look-ups that have surely run, with no write since."""
    for block in blocks:
        if isinstance(block, Decision):
            for case in block.cases:
                yield from _repeats(context, flow, case.blocks, dict(made))
        if any(
            isinstance(each, Activity) and Member(context, flow, each).writes for each in walk_blocks([block])
        ):
            made.clear()
        elif isinstance(block, Activity) and not (
            block.input_mapper and nondeterministic_function(block.input_mapper)
        ):
            first = made.setdefault((block.action_name, _inputs(flow, block.input_mapper)), block)
            if first is not block:
                yield Finding(
                    block.node,
                    f"`{block.action_name}` was already called with these inputs on line {context.line_of(first.node)}, "
                    "and its output is still in the context window. Read that one, unless it may have changed since.",
                    "info",
                )


def _inputs(flow: ProcessFlow, mapper: Mapper | None) -> object:
    if mapper is None:
        return None
    writers = tuple(read.writers for each in references(mapper) if (read := flow.read_at(each)))
    return repr(to_draft(mapper)), writers
