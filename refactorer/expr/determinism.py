"""Whether a mapper gives the same value whenever it runs."""

from refactorer.expr.functions import FUNCTIONS
from refactorer.expr.mappers import Expression, Mapper, walk_mapper
from refactorer.expr.tree import Call, walk


def nondeterministic_function(mapper: Mapper) -> str | None:
    """The first call to `$TIME()`, or to a function that is not known."""
    trees = (part.tree for part in walk_mapper(mapper) if isinstance(part, Expression))
    calls = (expr for tree in trees for expr in walk(tree) if isinstance(expr, Call))
    return next((call.function for call in calls if call.function not in FUNCTIONS), None)
