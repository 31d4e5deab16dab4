"""Each field of a reply: what it costs, who needs it, and whether the plan would keep it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from refactorer.engine.planner import make_plan
from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.expr.projection import EACH, cut_down, outermost, print_field_path, values_at
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.fields.answer import Kept
from refactorer.fields.index import Field, answer_fields
from refactorer.model.catalog import calls_in
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.directives import Directive
from refactorer.model.files import PluginFile
from refactorer.model.process import Process
from refactorer.model.samples import Sample
from refactorer.outputs.answers import choice_for
from refactorer.outputs.sites import sites
from refactorer.survey.needs import Need, Place, files_with, needs_of, overlaps
from refactorer.tokens.counting import compact_json, count_output, count_text
from refactorer.workspace.risks import ALL_RISKS
from refactorer.workspace.snapshot import Snapshot

_MOST_COUNTED = 20_000  # characters of one field; the rest is taken to be like them


@dataclass(frozen=True)
class Row:
    path: DataPath
    tokens: int  # of all its values, with their keys
    example: Value
    is_leaf: bool
    readers: Sequence[Place]
    is_shown: bool  # today, in whole or in part
    is_kept: bool  # the same, once every fix is made
    is_named: bool  # by a mapper, so that no `keep` takes it away
    why: str

    @property
    def depth(self) -> int:
        return sum(step != EACH for step in self.path) - 1


@dataclass(frozen=True)
class Survey:
    action: str
    sample: Sample
    rows: Sequence[Row]  # each before those inside it
    has_a_directive: bool = False

    def tokens_of(self, paths: Collection[DataPath]) -> int:
        return count_output(cut_down(self.sample.value, paths)) if paths else 0

    @property
    def shown(self) -> list[DataPath]:
        return [row.path for row in self.rows if row.is_leaf and row.is_shown]

    @property
    def kept(self) -> list[DataPath]:
        return [row.path for row in self.rows if row.is_leaf and row.is_kept]

    def as_a_keep(self, leaves: Collection[DataPath]) -> tuple[str, ...]:
        """An object or a list all of whose fields are among these is named whole."""
        cut = {
            row.path[:length]
            for row in self.rows
            if row.is_leaf and row.path not in leaves
            for length in range(len(row.path) + 1)
        }
        return tuple(map(print_field_path, outermost(row.path for row in self.rows if row.path not in cut)))


class Surveyor:
    """Compares a workspace with what every fix, whatever its risks, would make of these files."""

    def __init__(self, snapshot: Snapshot, paths: Sequence[Path], options: Options) -> None:
        self.today = Session(snapshot, options)
        plan = make_plan(snapshot, paths, replace(options, allowed=ALL_RISKS, has_outlines=False))
        self.errors = plan.errors
        self.planned = Session(snapshot, options)
        self.planned.catalog.take_in({each.path: each.after for each in plan.changes if each.after})

    def survey(self, action: str, sample: Sample) -> Survey:
        files = files_with(self.today, action)
        today, planned = needs_of(self.today, action), needs_of(self.planned, action)
        has_a_directive = any(
            each.kind in ("keep", "hide") for file in files for each in _directives(file, action)
        )
        settings = [self.today.context(file).settings.action(action) for file in files]
        is_told = has_a_directive or any(each.keep or each.hide for each in settings)
        choices = [] if is_told else list(self._choices(action, files))
        fields = answer_fields(sample, action)
        rows = []
        for field in _in_order(fields.by_path[()], fields.children):
            is_leaf = not any(
                each.path[-1] != EACH or fields.children[each.path] for each in fields.children[field.path]
            )
            row = Row(
                field.path,
                _tokens(sample.value, field.path),
                next(iter(values_at(sample.merged, field.path))) if field.example == {} else field.example,
                is_leaf,
                sorted(
                    {
                        each.reader
                        for each in today
                        if each.reader
                        and overlaps(each.path, field.path)
                        and len(each.path) <= len(field.path) + is_leaf
                    }
                ),
                _is_shown(today, field.path),
                _is_shown(planned, field.path),
                is_leaf and Need(field.path) in today,
                "",
            )
            rows.append(replace(row, why=_why(row, choices, is_told)))
        return Survey(action, sample, rows, has_a_directive)

    def _choices(self, action: str, files: Sequence[PluginFile]) -> Iterator[Kept]:
        for file in files:
            for site in sites(self.today.context(file)):
                if any(each.action == action for each in site.replies):
                    choice = choice_for(site.context, site.surroundings, action)
                    yield from [choice.kept] if choice else ()


def actions_in(session: Session, paths: Iterable[Path]) -> dict[str, Path]:
    """Each action that these files call, with the first that does."""
    found: dict[str, Path] = {}
    for file in filter(None, map(session.catalog.file, paths)):
        for unit in file.units:
            calls = (
                unit.activities()
                if isinstance(unit, Process)
                else walk_steps(unit.steps)
                if isinstance(unit, CompoundAction)
                else ()
            )
            found |= {
                each.action_name: file.path
                for each in calls
                if each.action_name and each.action_name not in found
            }
    return found


def files_around(session: Session, action: str) -> list[Path]:
    """Those that call it, however indirectly."""
    found: dict[Path, None] = {}
    names = [action]
    for name in names:
        for file in (file for file in files_with(session, name) if file.path not in found):
            found[file.path] = None
            names += (unit.name for unit in file.units if isinstance(unit, CompoundAction))
    return list(found)


def _directives(file: PluginFile, action: str) -> list[Directive]:
    return [each for _, call in calls_in(file, action) for each in file.directives.within(call.node)]


def _in_order(holder: Field, children: Mapping[DataPath, list[Field]]) -> Iterator[Field]:
    for child in children[holder.path]:
        yield from [child] * (child.path[-1] != EACH)
        yield from _in_order(child, children)


def _tokens(reply: Value, path: DataPath) -> int:
    key = compact_json(path[-1])
    text = "".join(f"{key}:{compact_json(each)}," for each in values_at(reply, path))
    return count_text(text[:_MOST_COUNTED]) * max(len(text), _MOST_COUNTED) // _MOST_COUNTED


def _is_shown(needs: Sequence[Need], path: DataPath) -> bool:
    return any(each.reader is None and overlaps(each.path, path) for each in needs)


def _why(row: Row, choices: Sequence[Kept], is_told: bool) -> str:
    def first(reasons: Iterable[Mapping[DataPath, str] | None]) -> str:
        starts = [row.path[: length + 1] for length in range(len(row.path))]
        return next((each[path] for each in reasons if each for path in starts if path in each), "")

    if not row.is_kept:
        if not row.is_shown:
            return "a mapper leaves it out"
        if is_told:
            return "no `keep` names it"
        return first(each.noise for each in choices) or (
            "only expressions need it" if row.readers else "the answer does not need it"
        )
    if not row.is_leaf:
        return ""
    if row.is_named:
        return "a mapper names it"
    return first(each.reasons for each in choices) or (
        "an expression reads it"
        if row.readers
        else "a `keep` names it"
        if is_told
        else "it may be part of the answer"
    )
