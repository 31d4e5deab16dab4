"""Whether one version of a compound action serves one version of its callers."""

from collections.abc import Iterator

from refactorer.expr.mappers import Fields
from refactorer.expr.references import references
from refactorer.expr.tree import DataPath
from refactorer.fields.sources import left_out
from refactorer.model.catalog import Catalog, calls_in
from refactorer.model.compound import CompoundAction, Step
from refactorer.model.files import Unit
from refactorer.model.inputs import arguments_of, declared_inputs
from refactorer.model.process import Activity, Process
from refactorer.model.replies import return_mappers
from refactorer.workspace.settings import Settings


def misfits(callee: CompoundAction, callers: Catalog) -> set[tuple[str, DataPath]]:
    """Inputs that it lacks or does not take, and parts of its output that are read and that it does not give."""
    from refactorer.flow.compounds import CompoundFlow  # networkx is slow to import

    declared = declared_inputs(callee, Settings())
    needed = (
        declared.required
        if declared
        else {read.key for read in CompoundFlow(callee).reads if not read.writers}
    )
    returns = return_mappers(callee)
    found: set[tuple[str, DataPath]] = set()
    for unit, call in (each for file in callers.callers(callee.name) for each in calls_in(file, callee.name)):
        arguments = arguments_of(call)
        passed = arguments.fields.keys() if isinstance(arguments, Fields) else set[str]()
        found.update(
            ("input", (name,))
            for name in (*(needed - passed), *(passed - declared.names if declared else ()))
        )
        found.update(
            ("output", path) for path in _reads(unit, call) if all(left_out(each, path) for each in returns)
        )
    return found


def _reads(unit: Unit, call: Activity | Step) -> Iterator[DataPath]:
    from refactorer.flow.compounds import CompoundFlow
    from refactorer.flow.processes import ProcessFlow

    if isinstance(call, Activity) and call.output_mapper and not call.passes_reply_on:
        yield from (each.path[1:] for each in references(call.output_mapper) if each.path[0] == "response")
    elif isinstance(unit, Process | CompoundAction):
        flow = ProcessFlow(unit) if isinstance(unit, Process) else CompoundFlow(unit)
        yield from (each.path for each in flow.readers(call))
