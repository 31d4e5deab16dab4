"""The keys that an output is known to have, by what builds it. A sample never says that a key is absent."""

from refactorer.engine.rules import Context
from refactorer.expr.mappers import Fields, Mapper, is_only_instructions
from refactorer.expr.tree import DataPath
from refactorer.flow.script_steps import script_of
from refactorer.model.compound import Step
from refactorer.model.process import Activity
from refactorer.model.replies import return_mappers


def missing_key(
    context: Context, writer: Activity | Step, path: DataPath
) -> tuple[str, frozenset[str]] | None:
    """The first step of `path` that the output surely lacks, with the keys that it has there."""
    if not path:
        return None
    if isinstance(writer, Step) and (script := script_of(writer)):
        keys = script.result_keys
        return (str(path[0]), keys) if keys is not None and path[0] not in keys else None
    if isinstance(writer, Activity) and writer.output_mapper:
        return _missing_in([writer.output_mapper], path)
    return _missing_in(returns_of(context, writer.action_name or ""), path)


def returns_of(context: Context, action: str) -> list[Mapper]:
    """The mappers of its `return` steps, if it is a compound action of the workspace."""
    callee = context.catalog.compound_action(action, context.file.path)
    return return_mappers(callee) if callee else []


def _missing_in(mappers: list[Mapper], path: DataPath) -> tuple[str, frozenset[str]] | None:
    for step in path:
        records = [each for each in mappers if isinstance(each, Fields) and not is_only_instructions(each)]
        keys = frozenset(key for each in records for key in each.fields)
        if (
            not records
            or len(records) < len(mappers)
            or not isinstance(step, str)
            or any("." in key for key in keys)
        ):
            return None
        if step not in keys:
            return step, keys
        mappers = [each.fields[step] for each in records if step in each.fields]
    return None
