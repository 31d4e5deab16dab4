"""Reads DSL text."""

import re
from functools import lru_cache

from refactorer.expr.errors import ExpressionError
from refactorer.expr.tree import KEYWORDS, Expr, Member, Name, children

MAX_DEPTH = 100

_PLAIN_PATH = re.compile(r"[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*){0,20}")


@lru_cache(maxsize=2048)
def parse_expression(text: str) -> Expr:
    """Raises `ExpressionError`. Any `$FUNCTION()` is accepted: the platform's full list is unpublished."""
    if _PLAIN_PATH.fullmatch(text):
        # Most expressions are such paths, which need no grammar.
        root, *members = text.split(".")
        if root.upper() not in KEYWORDS:
            expr: Expr = Name(root, end=len(root))
            for member in members:
                expr = Member(expr, member, end=expr.end + 1 + len(member))
            return expr
    from refactorer.expr.grammar import parse_with_grammar

    expr = parse_with_grammar(text)
    level = [expr]
    for _ in range(MAX_DEPTH):
        level = [child for parent in level for child in children(parent)]
        if not level:
            return expr
    raise ExpressionError(0, f"it is nested more than {MAX_DEPTH} levels deep")
