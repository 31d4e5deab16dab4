"""The DSL's grammar, and the tree that each of its rules builds."""

import re
from functools import cache

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from refactorer.expr import tree
from refactorer.expr.errors import ExpressionError
from refactorer.expr.tree import Expr

_LONGEST_RUN = 30
# `==` binds tighter than `<`, as the vendor's precedence table says.
_GRAMMAR = r"""
?expr: IF expr _THEN expr _ELSE expr -> conditional
     | either
?either: either OR both -> binary
     | both
?both: both AND negation -> binary
     | negation
?negation: NOT negation -> negate
     | ordering
?ordering: ordering ORDER equality -> binary
     | equality
?equality: equality (EQUAL | IN) sum -> binary
     | equality NOT IN sum -> not_in
     | sum
?sum: sum (PLUS | MINUS) product -> binary
     | product
?product: product TIMES postfix -> binary
     | postfix
?postfix: postfix MEMBER -> member
     | postfix "." call -> method
     | postfix LSQB expr RSQB -> index
     | postfix LSQB [expr] ":" [expr] RSQB -> slice
     | primary
?primary: [MINUS] NUMBER -> number
     | TEXT -> text
     | (TRUE | FALSE) -> boolean
     | NULL -> null
     | NAME -> name
     | call
     | LPAR expr RPAR -> group
     | LSQB (expr ("," expr)*)? RSQB -> list_of
     | LBRACE (expr ":" expr ("," expr ":" expr)*)? RBRACE -> object_of
call: FUNCTION LPAR (argument ("," argument)*)? RPAR
?argument: NAME "=>" expr -> function
     | expr

IF: "if"i
_THEN: "then"i
_ELSE: "else"i
OR: "or"i
AND: "and"i
NOT: "not"i
IN: "in"i
TRUE: "true"i
FALSE: "false"i
NULL: "null"i
ORDER: /[<>]=?/
EQUAL: /[=!]=/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/]/
LPAR: "("
RPAR: ")"
LSQB: "["
RSQB: "]"
LBRACE: "{"
RBRACE: "}"
NAME: /[A-Za-z_][A-Za-z0-9_]*/
MEMBER: /\.\s*[A-Za-z_][A-Za-z0-9_]*/
FUNCTION: /\$[A-Za-z_][A-Za-z0-9_]*/
NUMBER: /[0-9]{1,300}(\.[0-9]+)?/
TEXT: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/s
%ignore /\s+/
"""

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPES = {'"': '"', "'": "'", "\\": "\\", "n": "\n"}


def _span(first: Expr | Token, last: Expr | Token) -> dict[str, int]:
    start = first.start if isinstance(first, Expr) else first.start_pos
    end = last.end if isinstance(last, Expr) else last.end_pos
    return {"start": start or 0, "end": end or 0}


def _expressions(parts: tuple[Expr | Token, ...]) -> tuple[Expr, ...]:
    return tuple(part for part in parts if isinstance(part, Expr))


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, Expr]):
    def conditional(self, keyword: Token, condition: Expr, then: Expr, otherwise: Expr) -> Expr:
        return tree.If(condition, then, otherwise, **_span(keyword, otherwise))

    def binary(self, left: Expr, operator: Token, right: Expr) -> Expr:
        name = operator.upper()
        return (
            _joined(name, left, right)
            if name in ("AND", "OR")
            else tree.Binary(name, left, right, **_span(left, right))
        )

    def not_in(self, left: Expr, _not: Token, _in: Token, right: Expr) -> Expr:
        return tree.Binary("NOT IN", left, right, **_span(left, right))

    def negate(self, keyword: Token, operand: Expr) -> Expr:
        return tree.Not(operand, **_span(keyword, operand))

    def member(self, target: Expr, member: Token) -> Expr:
        return tree.Member(target, member[1:].strip(), **_span(target, member))

    def method(self, target: Expr, call: tree.Call) -> Expr:
        return tree.Call(call.function, (target, *call.arguments), True, **_span(target, call))

    def index(self, target: Expr, _open: Token, index: Expr, close: Token) -> Expr:
        return tree.Index(target, index, **_span(target, close))

    def slice(self, target: Expr, _open: Token, low: Expr | None, high: Expr | None, close: Token) -> Expr:
        return tree.Slice(target, low, high, **_span(target, close))

    def number(self, minus: Token | None, digits: Token) -> Expr:
        value = float(digits) if "." in digits else int(digits)
        return tree.Number(-value if minus else value, **_span(minus or digits, digits))

    def text(self, token: Token) -> Expr:
        value = _ESCAPE.sub(lambda match: _ESCAPES.get(match[1], match[0]), token[1:-1])
        return tree.Text(value, str(token), **_span(token, token))

    def boolean(self, token: Token) -> Expr:
        return tree.Boolean(token.upper() == "TRUE", **_span(token, token))

    def null(self, token: Token) -> Expr:
        return tree.Null(**_span(token, token))

    def name(self, token: Token) -> Expr:
        return tree.Name(str(token), **_span(token, token))

    def group(self, opening: Token, inner: Expr, close: Token) -> Expr:
        return tree.Group(inner, **_span(opening, close))

    def list_of(self, *parts: Expr | Token) -> Expr:
        return tree.ListOf(_expressions(parts), **_span(parts[0], parts[-1]))

    def object_of(self, *parts: Expr | Token) -> Expr:
        flat = _expressions(parts)
        return tree.ObjectOf(tuple(zip(flat[::2], flat[1::2], strict=True)), **_span(parts[0], parts[-1]))

    def call(self, function: Token, *parts: Expr | Token) -> Expr:
        return tree.Call(function[1:], _expressions(parts), False, **_span(function, parts[-1]))

    def function(self, parameter: Token, body: Expr) -> Expr:
        return tree.Lambda(str(parameter), body, **_span(parameter, body))


def _joined(operator: str, left: Expr, right: Expr) -> Expr:
    """A long run of one operator is grouped as a counter carries, so that its tree stays shallow. The order is kept."""
    while (
        isinstance(left, tree.Binary)
        and left.operator == operator
        and _depth(left, operator) > _LONGEST_RUN
        and _depth(left.right, operator) <= _depth(right, operator)
    ):
        right = tree.Binary(operator, left.right, right, **_span(left.right, right))
        left = left.left
    return tree.Binary(operator, left, right, **_span(left, right))


def _depth(expr: Expr, operator: str) -> int:
    """Down its left side."""
    depth = 0
    while isinstance(expr, tree.Binary) and expr.operator == operator:
        expr, depth = expr.left, depth + 1
    return depth


@cache
def _parser() -> Lark:
    # The default lexer would read `Ticket information` as `Ticket IN formation`.
    return Lark(_GRAMMAR, start="expr", parser="lalr", lexer="basic", transformer=_TreeBuilder())


def parse_with_grammar(text: str) -> Expr:
    try:
        result: object = _parser().parse(text)
    except UnexpectedInput as error:
        offset = error.pos_in_stream or 0
        if not isinstance(error, UnexpectedToken):
            found = text[offset]
            problem = "a quote is never closed" if found in "\"'" else f"`{found}` is not part of the DSL"
            raise ExpressionError(offset, problem) from error
        if error.token.type == "$END":
            raise ExpressionError(offset, "it ends too soon") from error
        raise ExpressionError(offset, f"`{error.token}` cannot follow what is before it") from error
    assert isinstance(result, Expr)
    return result
