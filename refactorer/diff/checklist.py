"""The tasks that take a tenant from one version to another, in an order that never breaks a live plugin."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from refactorer.diff.interfaces import misfits
from refactorer.diff.process_tasks import ProcessTasks
from refactorer.diff.tasks import Task, replaced, text_of
from refactorer.english.words import listed
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.files import MapperFragment
from refactorer.model.inputs import declared_inputs
from refactorer.model.process import Process
from refactorer.source.intent import node_data
from refactorer.verify.world import Side
from refactorer.workspace.settings import Settings

_ACTIONS = ("Actions", "Compound Actions")


@dataclass(frozen=True)
class Versions:
    old: Side | None
    new: Side | None


@dataclass
class Section:
    title: str
    advice: str = ""
    tasks: list[Task] = field(default_factory=list)


Checklist = list[Section]


def checklist_for(
    units: Sequence[Versions], before: Catalog, after: Catalog, tests: Sequence[Task] = ()
) -> Checklist:
    """Empty if the editor has nothing to change."""
    checks = Section(
        "Confirm first",
        "Compare these points with the editor. If your files differ from it, the changes below are wrong.",
    )
    early = Section("Compound actions", "Nothing that is live breaks while you do these.")
    late = Section(
        "Compound actions that the old processes still needed",
        "Do these only once the processes are published.",
    )
    removals = Section("Remove what is no longer used")
    processes: list[Section] = []
    olds = {
        each.old.unit.name: each.old.unit
        for each in units
        if each.old and isinstance(each.old.unit, CompoundAction)
    }
    news = {
        each.new.unit.name: each.new.unit
        for each in units
        if each.new and isinstance(each.new.unit, CompoundAction)
    }
    for action in _callees_first(news.values()):
        _order(olds.get(action.name), action, before, after, early, late)
    for each in units:
        old, new = (side.unit if side else None for side in (each.old, each.new))
        if each.new and isinstance(new, Process):
            own = ProcessTasks(old if isinstance(old, Process) else None, new, each.new.document.path, after)
            checks.tasks += own.confirmations
            processes.append(
                Section(
                    f"The process `{own.name}`",
                    "It goes live when it is saved, so finish all of these before you save it.",
                    own.tasks,
                )
            )
        elif each.new and isinstance(new, MapperFragment):
            lead, mappers = (
                f"Where `{each.new.document.path.name}` came from, ",
                (
                    unit.node.get("output_mapper") if isinstance(unit, MapperFragment) else None
                    for unit in (old, new)
                ),
            )
            early.tasks += replaced((), lead, "output mapper", *mappers)
        elif each.old and isinstance(old, Process):
            name = old.name or each.old.document.path.stem
            removals.tasks.append(
                Task(
                    ("Conversational Processes", name),
                    f"Delete the process `{name}`, and the plugins that use it",
                )
            )
    gone = reversed(_callees_first(each for name, each in olds.items() if name not in news))
    removals.tasks += (
        Task((*_ACTIONS, each.name), f"Delete the compound action `{each.name}`", old=text_of(each.node))
        for each in gone
    )
    sections = [each for each in (checks, early, *processes, late, removals) if each.tasks]
    trial = Task(
        (), "Run each changed plugin from start to end, down each branch, and ask a follow-up question"
    )
    return [*sections, Section("Test", tasks=[trial, *tests])] if sections else []


def _callees_first(actions: Iterable[CompoundAction]) -> list[CompoundAction]:
    by_name = {each.name: each for each in actions}
    calls = {
        name: [
            step.action_name
            for step in walk_steps(each.steps)
            if step.action_name in by_name and step.action_name != name
        ]
        for name, each in by_name.items()
    }
    try:
        return [by_name[str(name)] for name in TopologicalSorter(calls).static_order()]
    except CycleError:
        return list(by_name.values())


def _order(
    old: CompoundAction | None,
    new: CompoundAction,
    before: Catalog,
    after: Catalog,
    early: Section,
    late: Section,
) -> None:
    """An action is changed while the callers that are live can use both of its versions."""
    if old is None:
        early.tasks += _creation(new, new.name)
    elif not (change := list(_change(old, new))):
        return
    elif misfits(new, before) <= misfits(old, before):
        early.tasks += change
    elif misfits(old, after) <= misfits(new, after):
        late.tasks[:0] = change
    else:
        spare = f"{new.name}_next"
        callers = listed([f"`{file.path.stem}`" for file in after.callers(new.name)])
        early.tasks += _creation(new, spare)
        early.tasks.append(
            Task(
                (),
                f"The old and the new `{new.name}` do not fit each other's callers. So as you edit {callers} below, also have each call `{spare}` in its place",
            )
        )
        late.tasks[:0] = [
            *change,
            Task((), f"Have {callers} call `{new.name}` again, and publish each"),
            Task((*_ACTIONS, spare), f"Delete the compound action `{spare}`"),
        ]


def _inputs(action: CompoundAction) -> list[str]:
    if (declared := declared_inputs(action, Settings())) is None:
        return []
    return [
        f"Input `{name}`: {kind.replace('unknown', 'the same type as the action input that the steps pass it to')}, {'required' if name in declared.required else 'optional'}"
        for name, kind in declared.types.items()
    ]


def _creation(action: CompoundAction, name: str) -> Iterator[Task]:
    inputs = _inputs(action)
    is_known = declared_inputs(action, Settings()) is not None
    settings = inputs or [
        "No input arguments" if is_known else "Input arguments: those that its steps read from `data`"
    ]
    yield Task(
        _ACTIONS,
        f"Create the compound action `{name}` with these steps, and publish it",
        settings,
        text_of(action.node),
    )


def _change(old: CompoundAction, new: CompoundAction) -> Iterator[Task]:
    was, now = _inputs(old), _inputs(new)
    settings = [
        *(each for each in now if each not in was),
        *(
            f"Remove: {each}"
            for each in was
            if each.partition(":")[0] not in (one.partition(":")[0] for one in now)
        ),
    ]
    where = (*_ACTIONS, new.name)
    if node_data(old.node) != node_data(new.node):
        yield Task(
            where,
            f"Set the steps of `{new.name}`, and publish it",
            settings,
            text_of(new.node),
            text_of(old.node),
        )
    elif settings:
        yield Task(where, f"Change the input arguments of `{new.name}`, and publish it", settings)
