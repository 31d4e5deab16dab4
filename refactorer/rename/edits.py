"""The edits that carry out a renaming in one file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from refactorer.expr.mappers import Expression, Fields, Mapper, expression
from refactorer.expr.rewriting import Redirect, redirect_edits
from refactorer.expr.tree import DataPath, as_path, is_identifier, path_expr
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile, Unit
from refactorer.model.process import Process
from refactorer.rename.uses import calls, declarations, requirements, unreadable_uses, uses
from refactorer.source.edits import Edit, EditComment, Substitute
from refactorer.source.nodes import Mapping, Scalar


def respelled(node: Scalar, old: str, new: str) -> Edit:
    start = node.value.index(old)
    return Substitute(node, start, start + len(old), new)


def key_edits(file: PluginFile, unit: Unit, old: str, new: str) -> Iterator[Edit]:
    for node in (*declarations(unit, old), *requirements(unit, old)):
        yield respelled(node, old, new)
    yield from path_edits(file, unit, ("data", old), ("data", new))


def path_edits(file: PluginFile, unit: Unit, old: DataPath, new: DataPath) -> Iterator[Edit]:
    for node in unreadable_uses(file, unit, old):
        raise file.document.error(node.start, "this seems to use it, but does not parse; correct that first")
    redirects: dict[Mapper, list[Redirect]] = defaultdict(list)
    for use in uses(file, unit, old):
        path = use.reference.path
        target = new if path[: len(old)] == old else (*path[: use.steps - 1], new[-1])
        redirects[use.mapper].append(Redirect(use.reference, use.steps, expression(path_expr(target))))
    for mapper, each in redirects.items():
        yield from redirect_edits(mapper, each)
    for step in walk_steps(unit.steps) if isinstance(unit, CompoundAction) else ():
        yield from _script_edits(file, step, old, new)


def _script_edits(file: PluginFile, step: Step, old: DataPath, new: DataPath) -> Iterator[Edit]:
    """A script reaches a path through an input that is bound to the start of it, or by the root's own name."""
    code = step.body.get("code") if step.kind == "script" and step.body else None
    if not isinstance(code, Scalar) or str(old[-1]) not in code.value:
        return
    import libcst as cst

    from refactorer.flow.scripts import ScriptError, read_script

    try:
        script = read_script(code.value)
    except ScriptError as error:
        raise file.document.error(
            code.start, f"this script may use it, but {error.message}; correct that first"
        ) from error
    inputs = step.mappers.get("input_args")
    bound: dict[object, DataPath] = {old[0]: old[:1]}
    for name, mapper in inputs.fields.items() if isinstance(inputs, Fields) else ():
        found = as_path(mapper.tree) if isinstance(mapper, Expression) else None
        bound[name] = found[0] if found else ()
    for read in script.reads:
        lead = bound.get(read.path[0], ())
        if not lead or len(lead) >= len(old) or (*lead, *read.path[1:])[: len(old)] != old:
            continue
        if old[:-1] != new[:-1] or read.path[0] in script.assigned:
            raise file.document.error(
                code.start,
                "this script reads it in a way that cannot be rewritten; pass the whole path as an input",
            )
        node = read.nodes[len(old) - len(lead)]
        if isinstance(node, cst.Attribute) and not is_identifier(str(new[-1])):
            raise file.document.error(
                code.start, "this script reads it with a dot, which the new name cannot follow; use brackets"
            )
        start, end = script.span(node)
        start = code.value.rindex(str(old[-1]), start, end)
        yield Substitute(code, start, start + len(str(old[-1])), str(new[-1]))


def call_edits(file: PluginFile, old: str, new: str) -> Iterator[Edit]:
    yield from (respelled(node, old, new) for node in calls(file, old))


def header_edits(file: PluginFile, lead: str, old: str, new: str) -> Iterator[Edit]:
    """Our own header comment, which declares a compound action's name and inputs."""
    for comment in file.document.comments_between(0, file.document.roots[0].start):
        if match := re.match(rf"(#{lead}){re.escape(old)}(?![\w.-])", comment.text):
            yield EditComment(comment, match[1] + new + comment.text[match.end() :])


def argument_edits(file: PluginFile, callee_key: str, callee: str, old: str, new: str) -> Iterator[Edit]:
    """The key by which each call passes an input, or a button a slot."""
    for holder in (node for unit in file.units for node in unit.node.walk() if isinstance(node, Mapping)):
        named, passed = holder.get(callee_key), holder.get("input_args", "input_mapper")
        if (
            isinstance(named, Scalar)
            and named.value.strip() == callee
            and isinstance(passed, Mapping)
            and old in passed.entries
        ):
            if new in passed.entries:
                raise file.document.error(
                    passed.start, f"this call passes `{new}` already; choose another name"
                )
            if key := passed.entries[old].key:
                yield respelled(key, old, new)


def is_in_use(file: PluginFile, unit: Unit, name: str) -> bool:
    is_local = isinstance(unit, CompoundAction) and any(
        name in step.loop_names for step in walk_steps(unit.steps)
    )
    is_slot = isinstance(unit, Process) and bool(requirements(unit, name))
    return is_local or is_slot or bool(declarations(unit, name)) or any(uses(file, unit, ("data", name)))
