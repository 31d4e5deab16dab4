"""What is known of the value under a key: where it comes from, and what its sample holds."""

from collections.abc import Iterator

from refactorer.engine.rules import Context
from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Fields
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import Unit
from refactorer.model.process import Activity, Process
from refactorer.model.replies import PRICING_TIME, only_return


def writers(unit: Unit) -> Iterator[Activity | Step]:
    if isinstance(unit, Process):
        yield from unit.activities()
    elif isinstance(unit, CompoundAction):
        yield from walk_steps(unit.steps)


def sampled_output(context: Context, writer: Activity | Step) -> Value:
    """Without a sample, the keys that a mapper gives, with null for each."""
    sample = context.sample(writer.action_name) if writer.action_name else None
    mapper = writer.output_mapper if isinstance(writer, Activity) else None
    if sample:
        try:
            return (
                run_mapper(mapper, Scope({"response": sample.value}, PRICING_TIME))
                if mapper
                else sample.value
            )
        except CannotDetermine:
            pass
    callee = context.catalog.compound_action(writer.action_name or "", context.file.path)
    shape = mapper or (only_return(callee) if callee else None)
    return _keys(shape) if isinstance(shape, Fields) else None


def _keys(mapper: Fields) -> Value:
    return {key: _keys(field) if isinstance(field, Fields) else None for key, field in mapper.fields.items()}
