"""Says a script as a mapper, if it does no more than one can."""

from collections.abc import Mapping

import libcst as cst

from refactorer.expr.mappers import Fields, Items, Mapper, Unparsed, expression, operator, walk_mapper
from refactorer.expr.references import references
from refactorer.expr.rewriting import CannotRewrite, select
from refactorer.expr.tree import Boolean, Expr, Name, Null, Number, Text
from refactorer.flow.scripts import Script, as_read, constant

_KEYWORDS: dict[str | int, Expr] = {"True": Boolean(True), "False": Boolean(False), "None": Null()}
_MOST_PARTS = 500


def as_mapper(script: Script, inputs: Mapping[str, Mapper]) -> Mapper | None:
    names = dict(inputs)
    lines = script.module.body
    statements = [each for line in lines if isinstance(line, cst.SimpleStatementLine) for each in line.body]
    if script.result is None or not all(isinstance(line, cst.SimpleStatementLine) for line in lines):
        return None
    try:
        for statement in statements[:-1]:
            match statement:
                case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name))], value=value):
                    names[name] = _translate(value, names)
                case _:
                    return None
            if sum(1 for _ in walk_mapper(names[name])) > _MOST_PARTS:
                return None
        mapper = _translate(script.result, names)
    except CannotRewrite:
        return None
    return None if any(isinstance(part, Unparsed) for part in walk_mapper(mapper)) else mapper


def _translate(node: cst.BaseExpression, names: Mapping[str, Mapper]) -> Mapper:
    if read := as_read(node):
        root, *steps = read.path
        if root in names:
            return select(names[str(root)], tuple(steps))
        if root in _KEYWORDS and not steps:
            return expression(_KEYWORDS[root])
    elif (value := constant(node)) is not None:
        return expression(Text(value) if isinstance(value, str) else Number(value))
    elif isinstance(node, cst.List) and all(isinstance(each, cst.Element) for each in node.elements):
        return Items(tuple(_translate(each.value, names) for each in node.elements))
    elif isinstance(node, cst.Dict):
        keys = [constant(each.key) if isinstance(each, cst.DictElement) else None for each in node.elements]
        if all(
            isinstance(key, str) and key.replace("-", "_").replace(" ", "_").isidentifier() for key in keys
        ):
            return Fields(
                {
                    str(key): _translate(each.value, names)
                    for key, each in zip(keys, node.elements, strict=True)
                }
            )
    elif isinstance(node, cst.ListComp):
        return _each(node, names)
    raise CannotRewrite("it computes")


def _each(node: cst.ListComp, names: Mapping[str, Mapper]) -> Mapper:
    loop = node.for_in
    if loop.ifs or loop.inner_for_in or not isinstance(loop.target, cst.Name):
        raise CannotRewrite("it filters")
    # `item` would hide an outer loop's element.
    visible = {
        name: each for name, each in names.items() if all(read.path[0] != "item" for read in references(each))
    }
    converter = _translate(node.elt, {**visible, loop.target.value: expression(Name("item"))})
    return operator("MAP", items=_translate(loop.iter, names), converter=converter)
