"""Reads a `script` step through libcst. Nothing is ever run."""

import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from refactorer.expr.tree import DataPath

# libcst crashes the interpreter on deep nesting, of brackets or of operators.
_MOST_NESTING = 40
_MOST_TOKENS_IN_A_LINE = 2_000
_LONGEST_CODE = 100_000
_METHODS = frozenset({"get", "items", "keys", "values"})


class ScriptError(Exception):
    def __init__(self, offset: int, message: str) -> None:
        super().__init__(message)
        self.offset = offset
        self.message = message


@dataclass(frozen=True)
class ScriptRead:
    """A name with the constant steps after it, such as `user["manager"].id`."""

    path: DataPath
    nodes: tuple[cst.BaseExpression, ...]  # the expression up to each step


class Script:
    def __init__(self, code: str, module: cst.Module) -> None:
        self.code = code
        self.module = module

    @cached_property
    def nodes(self) -> list[cst.CSTNode]:
        return list(_walk(self.module))

    @cached_property
    def reads(self) -> list[ScriptRead]:
        """Of every name, whether or not the script also assigns it."""
        return list(_reads(self.module))

    @cached_property
    def assigned(self) -> frozenset[str]:
        targets = (
            getattr(node, "target", None) or getattr(node, "name", None)
            for node in self.nodes
            if isinstance(
                node,
                cst.AssignTarget
                | cst.AnnAssign
                | cst.AugAssign
                | cst.For
                | cst.CompFor
                | cst.NamedExpr
                | cst.Param,
            )
        )
        return frozenset(name for target in targets for name in _bound_names(target))

    @property
    def has_comments(self) -> bool:
        return any(isinstance(node, cst.Comment) for node in self.nodes)

    @property
    def last_statement(self) -> cst.CSTNode | None:
        last = self.module.body[-1] if self.module.body else None
        return last.body[-1] if isinstance(last, cst.SimpleStatementLine) else last

    @property
    def result(self) -> cst.BaseExpression | None:
        last = self.last_statement
        return last.value if isinstance(last, cst.Expr | cst.Return) else None

    @cached_property
    def result_keys(self) -> frozenset[str] | None:
        """None unless the result is surely a dictionary with these keys and no others."""
        result = self.result
        if isinstance(result, cst.Name):
            values = [
                node.value
                for node in self.nodes
                if isinstance(node, cst.Assign) and result.value in _targets(node)
            ]
            is_untouched = sum(read.path[0] == result.value for read in self.reads) == 2
            result = values[0] if len(values) == 1 and is_untouched else None
        has_other_returns = any(
            isinstance(node, cst.Return) and node is not self.last_statement for node in self.nodes
        )
        if not isinstance(result, cst.Dict) or has_other_returns:
            return None
        keys = [constant(each.key) if isinstance(each, cst.DictElement) else None for each in result.elements]
        return frozenset(map(str, keys)) if all(isinstance(key, str) for key in keys) else None

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        found, starts = self._positions[node], self._line_starts
        return starts[found.start.line - 1] + found.start.column, starts[
            found.end.line - 1
        ] + found.end.column

    @cached_property
    def _positions(self) -> "dict[cst.CSTNode, cst.metadata.CodeRange]":
        return dict(MetadataWrapper(self.module, unsafe_skip_copy=True).resolve(PositionProvider))

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.code)


def line_starts(code: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", code)), len(code)]


@lru_cache(maxsize=256)
def read_script(code: str) -> Script:
    """Raises `ScriptError`."""
    _check_size(code)
    try:
        script = Script(code, cst.parse_module(code))
        _ = script.nodes, script.reads
    except cst.ParserSyntaxError as error:
        starts = line_starts(code)
        raise ScriptError(starts[min(error.raw_line, len(starts)) - 1], "it is not valid Python") from error
    except (cst.CSTValidationError, RecursionError, ValueError) as error:
        raise ScriptError(0, "it is not valid Python, or is nested too deeply") from error
    return script


def _check_size(code: str) -> None:
    depth = indents = tokens = 0
    is_too_much = len(code) > _LONGEST_CODE
    try:
        for token in () if is_too_much else tokenize.generate_tokens(io.StringIO(code).readline):
            depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
            indents += (token.type == tokenize.INDENT) - (token.type == tokenize.DEDENT)
            tokens = 0 if token.type == tokenize.NEWLINE else tokens + 1
            hidden = (
                len(re.findall(r"[(\[{]", token.string))
                if token.string[:2].lower().strip("r")[:1] == "f"
                else 0
            )
            is_too_much |= max(depth, indents, hidden // 4) > _MOST_NESTING or tokens > _MOST_TOKENS_IN_A_LINE
    except (tokenize.TokenError, SyntaxError) as error:
        if not is_too_much:
            raise ScriptError(
                0, "it is not valid Python: a bracket, a quote or an indent is not closed"
            ) from error
    if is_too_much:
        raise ScriptError(0, "it is too long or nested too deeply to be read")


def constant(node: cst.BaseExpression) -> str | int | None:
    if isinstance(node, cst.UnaryOperation) and isinstance(node.operator, cst.Minus):
        inner = constant(node.expression)
        return -inner if isinstance(inner, int) else None
    try:
        value = node.evaluated_value if isinstance(node, cst.SimpleString | cst.Integer) else None
    except (SyntaxError, ValueError):
        return None
    return value if isinstance(value, str | int) else None


def as_read(node: cst.CSTNode) -> ScriptRead | None:
    if isinstance(node, cst.Name):
        return ScriptRead((node.value,), (node,))
    target, step = _last_step(node)
    if target is None or step is None or not isinstance(node, cst.BaseExpression):
        return None
    inner = as_read(target)
    return ScriptRead((*inner.path, step), (*inner.nodes, node)) if inner else None


def _last_step(node: cst.CSTNode) -> tuple[cst.BaseExpression | None, str | int | None]:
    match node:
        case cst.Attribute(value=target, attr=cst.Name(value=name)) if name not in _METHODS:
            return target, name
        case cst.Subscript(value=target, slice=[cst.SubscriptElement(slice=cst.Index(value=key))]):
            return target, constant(key)
        case cst.Call(
            func=cst.Attribute(value=target, attr=cst.Name(value="get")), args=[cst.Arg(value=key)]
        ):
            return target, constant(key)
    return None, None


def _reads(node: cst.CSTNode) -> Iterator[ScriptRead]:
    if read := as_read(node):
        yield read
        return
    children: Sequence[cst.CSTNode] = node.children
    if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
        children = [node.func.value, *node.args]  # a method's name is no field
    elif isinstance(node, cst.Attribute | cst.Arg):
        children = [node.value]
    for child in children:
        yield from _reads(child)


def _walk(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending.extend(reversed(current.children))


def _targets(assignment: cst.Assign) -> list[str]:
    return [name for each in assignment.targets for name in _bound_names(each.target)]


def _bound_names(target: object) -> list[str]:
    if isinstance(target, cst.Tuple | cst.List):
        return [name for each in target.elements for name in _bound_names(each.value)]
    return [target.value] if isinstance(target, cst.Name) else []
