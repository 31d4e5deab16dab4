"""Checks the claims of a change on the text that would be written."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from refactorer.model.callees import call_writes
from refactorer.model.catalog import Catalog, calls_in
from refactorer.model.compound import CompoundAction
from refactorer.model.files import PluginFile, Unit
from refactorer.model.process import Activity, Process
from refactorer.model.replies import reply_of
from refactorer.model.samples import Samples
from refactorer.source.nodes import Node
from refactorer.verify.added_checks import without_checks
from refactorer.verify.claims import (
    AddedCheck,
    Breach,
    Claim,
    ClaimKind,
    Policy,
    Projection,
    Respelling,
    Rewording,
    ScriptAsMapper,
    Setting,
)
from refactorer.verify.compare import Comparison, compare
from refactorer.verify.flow import check_rewording, check_setting, undeclared
from refactorer.verify.outputs import compare_outputs
from refactorer.verify.policy import check_policy
from refactorer.verify.projection import check_projection
from refactorer.verify.spellings import Spellings
from refactorer.verify.switches import on_each_branch
from refactorer.verify.trace import VisibleOutput
from refactorer.verify.visibility import Visible
from refactorer.verify.world import Side, World


def kinds_of(claims: Sequence[Claim]) -> list[ClaimKind]:
    """Every fix makes the flow claim."""
    kinds: list[ClaimKind] = ["flow"]
    if any(isinstance(each, Policy) for each in claims):
        kinds.append("policy")
    if any(isinstance(each, Projection) for each in claims):
        kinds.append("projection")
    return kinds


def check_change(
    versions: Sequence[tuple[PluginFile, PluginFile]],
    claims: Sequence[Claim],
    before: Catalog,
    after: Catalog,
    samples: Samples,
) -> list[Breach]:
    """`versions` holds each edited file, before and after. The catalog `after` has the new files too."""
    change = _Change(claims, before, after, samples, {old.path for old, _ in versions})
    breaches: list[Breach] = []
    for old, new in versions:
        if [type(unit) for unit in old.units] != [type(unit) for unit in new.units]:
            return [Breach("flow", "the result would not be the same kind of plugin file")]
        for units in zip(old.units, new.units, strict=True):
            breaches += change.unit(old, new, *units)
    return breaches


class _Change:
    def __init__(
        self, claims: Sequence[Claim], before: Catalog, after: Catalog, samples: Samples, edited: set[Path]
    ) -> None:
        self.catalog, self.samples, self.edited = before, samples, edited
        self.claims: dict[Node, list[Claim]] = defaultdict(list)
        for claim in claims:
            self.claims[claim.node].append(claim)
        self.projections = {each.node: each for each in claims if isinstance(each, Projection)}
        self.only_adds = bool(self.projections) and all(
            each == Projection(each.node, keeps=each.keeps) for each in self.projections.values()
        )
        self.checks = {each.node: each for each in claims if isinstance(each, AddedCheck)}
        spellings = Spellings(
            at={each.node: each.spellings for each in claims if isinstance(each, Respelling)}
        )
        scripts = {each.node: each.mapper for each in claims if isinstance(each, ScriptAsMapper)}
        self.old_world, self.new_world = (
            World(before.compound_action, spellings, scripts),
            World(after.compound_action),
        )
        self.reshaped = {
            unit.name
            for path in edited
            if (file := before.file(path))
            for unit in file.compound_actions
            if any(unit.node in node.lineage() for node in self.projections)
        }

    def unit(self, old_file: PluginFile, new_file: PluginFile, old: Unit, new: Unit) -> Iterator[Breach]:
        if self.checks and isinstance(old, Process) and isinstance(new, Process):
            breaches: list[Breach] = []
            new = replace(new, blocks=without_checks(old.blocks, new.blocks, self.checks, breaches))
            yield from breaches
        result = compare(
            Side(old_file.document, old, self.old_world), Side(new_file.document, new, self.new_world)
        )
        yield from self._differences(result, old_file, old_file.document.text == new_file.document.text)
        if isinstance(old, Process) and isinstance(new, Process):
            if (old.name, old.description) != (new.name, new.description):
                yield Breach("flow", "the plugin's name or description changes")
            yield from self._slots(old, new, result)
        if isinstance(old, CompoundAction) and old.name in self.reshaped:
            yield from self._callers(old)

    def _differences(self, result: Comparison, file: PluginFile, is_unedited: bool) -> Iterator[Breach]:
        writes = partial(call_writes, caller=file.path, catalog=self.catalog)
        for difference in result.differences:
            claims = self.claims.get(difference.before.node, ()) if difference.before else ()
            yield from undeclared(difference, claims, writes)
        passed_on = self._passed_on(file)
        for before, after in result.outputs:
            nodes = [each.place.node for each in before]
            if len(after) == 1 and nodes and all(node in self.projections for node in nodes):
                sample_of = partial(reply_of, caller=file.path, catalog=self.catalog, samples=self.samples)
                for group in on_each_branch((before, after), result.switches, result.terms):
                    yield from check_projection(
                        group, self.projections, result.terms, sample_of, len(before) > 1
                    )
            elif not (
                len(nodes) == len(after) == 1
                and (nodes[0] in passed_on or (is_unedited and self._gains_only(before[0], after[0], result)))
            ):
                for difference in compare_outputs((before, after), result.terms):
                    yield from undeclared(difference, (), writes)

    def _gains_only(self, before: VisibleOutput, after: VisibleOutput, result: Comparison) -> bool:
        """What is new in a caller that was not edited comes from the callee's `return`, and is checked there."""
        return self.only_adds and Visible(result.terms, [after.value]).holds(before.value)

    def _passed_on(self, file: PluginFile) -> set[Node]:
        """Activities that show the model just what a reshaped `return` gives. That is checked at the `return`."""
        calls = (call for name in self.reshaped for _, call in calls_in(file, name))
        return {call.node for call in calls if isinstance(call, Activity) and call.passes_reply_on}

    def _slots(self, old: Process, new: Process, result: Comparison) -> Iterator[Breach]:
        for name in (name for name in old.slots if name in new.slots):
            before, after = old.slots[name], new.slots[name]
            for claim in self.claims.get(before.node, ()):
                if isinstance(claim, Policy):
                    yield from check_policy(claim, before, after, result.terms)
                elif isinstance(claim, Rewording):
                    yield from check_rewording(claim, before, after)
                elif isinstance(claim, Setting):
                    yield from check_setting(claim, after)

    def _callers(self, action: CompoundAction) -> Iterator[Breach]:
        """What a compound action returns must still serve all that call it."""
        names = [action.name]
        for name in names:
            for file in self.catalog.callers(name):
                for unit in file.units if file.path not in self.edited else ():
                    result = compare(
                        Side(file.document, unit, self.old_world), Side(file.document, unit, self.new_world)
                    )
                    yield from self._differences(result, file, is_unedited=True)
                # A new field may be passed further on.
                names += (
                    each.name for each in file.compound_actions if self.only_adds and each.name not in names
                )
            for path in self.catalog.unseen_callers(name)[:1]:
                yield Breach(
                    "flow",
                    f"`{os.path.relpath(path, self.catalog.snapshot.root)}` might call `{name}`, and could not be read or understood",
                    is_certain=False,
                )
