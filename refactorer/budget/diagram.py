"""A plugin's data flow as rows and arrows, for any format to draw."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from refactorer.expr.projection import print_field_path
from refactorer.flow.compounds import CompoundFlow
from refactorer.flow.graph import DataGraph
from refactorer.flow.processes import ProcessFlow
from refactorer.model.compound import CompoundAction, Step
from refactorer.model.files import Unit
from refactorer.model.process import Activity, Block, Content, Decision, Process
from refactorer.window.scales import Scales, Weight


@dataclass(eq=False)
class Row:
    kind: Literal["slots", "action", "branch", "other"]
    label: str
    depth: int
    weight: Weight | None = None
    chain: int | None = None


@dataclass
class Diagram:
    rows: list[Row] = field(default_factory=list)
    order: list[tuple[Row, Row]] = field(default_factory=list)
    reads: dict[tuple[Row, Row], list[str]] = field(default_factory=lambda: defaultdict(list))


def diagram(unit: Unit, path: Path, scales: Scales) -> Diagram:
    drawing = _Drawing(path, scales)
    if isinstance(unit, Process):
        flow = ProcessFlow(unit)
        drawing.blocks(unit.blocks, flow, 0)
        if not unit.blocks and unit.slots:
            drawing.result.rows.append(Row("slots", ", ".join(unit.slots), 0))
        for number, chain in enumerate(flow.chains()):
            for activity in chain:
                drawing.rows[activity].chain = number
        drawing.connect(flow)
    elif isinstance(unit, CompoundAction):
        drawing.steps(unit.steps, 0)
        drawing.connect(CompoundFlow(unit))
    else:
        drawing.result.rows.append(Row("action", path.stem, 0, scales.output(path.stem, unit.mapper, path)))
    return drawing.result


class _Drawing:
    def __init__(self, path: Path, scales: Scales) -> None:
        self.path = path
        self.scales = scales
        self.result = Diagram()
        self.rows: dict[object, Row] = {}
        self.entrances: dict[object, Row] = {}  # the barrier before a block, if it has one

    def blocks(self, blocks: Sequence[Block], flow: ProcessFlow, depth: int) -> None:
        for block in blocks:
            if names := flow.new_slots[block]:
                self.entrances[block] = barrier = Row("slots", ", ".join(names), depth)
                self.result.rows.append(barrier)
                self.rows.update(
                    (flow.process.slots[name], barrier) for name in names if name in flow.process.slots
                )
            if isinstance(block, Activity):
                weight = (
                    self.scales.output(block.action_name, block.output_mapper, self.path)
                    if block.waits
                    else None
                )
                self._add(
                    block, Row("action", block.action_name + " (confirmed)" * block.confirmed, depth, weight)
                )
            elif isinstance(block, Decision):
                conditions = (
                    " ".join(getattr(case.condition, "text", "").split()) for case in block.cases[:-1]
                )
                self._add(block, Row("branch", "; ".join(conditions) or "decision", depth))
                for case in block.cases:
                    self.blocks(case.blocks, flow, depth + 1)
            else:
                self._add(
                    block,
                    Row(
                        "other",
                        "message" if isinstance(block, Content) else type(block).__name__.lower(),
                        depth,
                    ),
                )

    def steps(self, steps: Sequence[Step], depth: int) -> None:
        for step in steps:
            if step.action_name:
                self._add(
                    step,
                    Row(
                        "action",
                        step.action_name,
                        depth,
                        self.scales.output(step.action_name, None, self.path),
                    ),
                )
            else:
                self._add(
                    step, Row("branch" if step.branches else "other", step.kind or "unknown step", depth)
                )
            for branch in step.branches:
                self.steps(branch.steps, depth + 1)

    def _add(self, owner: object, row: Row) -> None:
        self.rows[owner] = row
        self.result.rows.append(row)
        if owner in self.entrances:
            self.result.order.append((self.entrances[owner], row))

    def connect(self, flow: DataGraph) -> None:
        for owner, row in self.rows.items():
            self.result.order += [
                (row, self.entrances.get(after, self.rows[after])) for after in flow.linked(owner, "next")
            ]
        for read in flow.reads:
            for writer in (
                sorted(read.writers, key=lambda each: each.node.start) if read.owner in self.rows else ()
            ):
                labels = self.result.reads[self.rows[writer], self.rows[read.owner]]
                if (label := print_field_path(read.path) or "all") not in labels:
                    labels.append(label)
