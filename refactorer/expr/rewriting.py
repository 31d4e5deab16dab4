"""Points references somewhere else, and reads through a mapper."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from refactorer.expr.errors import ExpressionError
from refactorer.expr.mappers import (
    Expression,
    Fields,
    Items,
    Mapper,
    Operator,
    Template,
    expression,
    literal_text,
    operator,
    submappers,
    to_draft,
)
from refactorer.expr.parser import parse_expression
from refactorer.expr.printer import print_expression, print_operand
from refactorer.expr.references import Reference, references
from refactorer.expr.templates import parse_template
from refactorer.expr.tree import DataPath, Name, Null, as_path, descend, is_identifier
from refactorer.source.edits import Edit, Set, Substitute
from refactorer.source.nodes import Scalar
from refactorer.source.splices import Splice, apply_splices, in_order


class CannotRewrite(Exception):
    """No documented syntax says the same. The message says why."""


@dataclass(frozen=True)
class Redirect:
    """The reference's first `steps` steps are to be read from `target` instead."""

    reference: Reference
    steps: int
    target: Mapper
    with_count: bool = False  # `target` stands for the `$LENGTH()` call too

    @property
    def span(self) -> tuple[int, int]:
        if self.with_count and self.reference.count_span:
            return self.reference.count_span
        return self.reference.start, self.reference.ends[self.steps - 1]


def narrow(mapper: Mapper, path: DataPath) -> tuple[Mapper, int]:
    """Follows `path` into a mapper's fields as far as they go: the mapper there, and the steps taken.

    A field that the mapper leaves out is null, whatever follows it.
    """
    for taken, step in enumerate(path):
        if not isinstance(mapper, Fields) or not isinstance(step, str):
            return mapper, taken
        if any(
            key.startswith((f"{step}.", f"{step}[")) or (key == step and "." in key) for key in mapper.fields
        ):
            raise CannotRewrite(
                "its output mapper has a key with a dot, which the platform may read as a path"
            )
        if step not in mapper.fields:
            return expression(Null()), len(path)
        mapper = mapper.fields[step]
    return mapper, len(path)


def select(mapper: Mapper, path: DataPath) -> Mapper:
    """A mapper for what is at `path` in `mapper`'s value."""
    inner, taken = narrow(mapper, path)
    rest = path[taken:]
    if not rest:
        return inner
    if isinstance(inner, Expression):
        return expression(descend(inner.tree, rest))
    return operator(
        "EVAL", expression=expression(descend(Name("mapped"), rest)), args=Fields({"mapped": inner})
    )


def redirected(mapper: Mapper, redirects: Iterable[Redirect]) -> Mapper:
    """A copy of the mapper with the redirects made."""
    return _Rewriter(redirects).rebuild(mapper)


def redirect_edits(mapper: Mapper, redirects: Iterable[Redirect]) -> list[Edit]:
    """The smallest edits that make the redirects where the mapper is written."""
    return list(_Rewriter(redirects).edits(mapper))


def _tag_name(target: Mapper) -> str | None:
    """How a template's tag would spell the target, if it can."""
    found = as_path(target.tree) if isinstance(target, Expression) else None
    if found and all(is_identifier(step) if isinstance(step, str) else step >= 0 for step in found[0]):
        return ".".join(map(str, found[0]))
    return None


class _Rewriter:
    def __init__(self, redirects: Iterable[Redirect]) -> None:
        self.by_leaf: dict[Mapper, list[Redirect]] = defaultdict(list)
        for redirect in redirects:
            self.by_leaf[redirect.reference.leaf].append(redirect)

    def edits(self, mapper: Mapper) -> Iterator[Edit]:
        leaf = _leaf_of(mapper)
        if leaf is None:
            for part in submappers(mapper):
                yield from self.edits(part)
            return
        splices, bindings = self._plan(leaf, mapper)
        if bindings:
            assert mapper.node is not None
            yield Set(mapper.node, to_draft(self.rebuild(mapper)))
            return
        for splice in splices:
            assert isinstance(leaf.node, Scalar)
            if splice.text != leaf.text[splice.start : splice.end]:
                yield Substitute(leaf.node, splice.start, splice.end, splice.text)
        if isinstance(mapper, Operator) and (arguments := mapper.get("args")):
            yield from self.edits(arguments)

    def rebuild(self, mapper: Mapper) -> Mapper:
        leaf = _leaf_of(mapper)
        if leaf is not None:
            return self._rebuild_leaf(leaf, mapper)
        match mapper:
            case Fields(fields):
                return Fields({key: self.rebuild(value) for key, value in fields.items()})
            case Items(items):
                return Items(tuple(map(self.rebuild, items)))
            case Operator(_, body):
                return replace(mapper, body=self.rebuild(body), node=None)
        return mapper

    def _rebuild_leaf(self, leaf: Expression | Template, holder: Mapper) -> Mapper:
        splices, bindings = self._plan(leaf, holder)
        text = apply_splices(leaf.text, splices)
        try:
            new = Template(text, parse_template(text)) if isinstance(leaf, Template) else _parsed(text)
        except ExpressionError as error:
            raise CannotRewrite(f"the rewritten expression would not parse: {error.message}") from error
        if isinstance(holder, Operator):
            old = holder.get("args")
            arguments = self.rebuild(old) if old else None
            if bindings:
                if not isinstance(arguments, Fields | None):
                    raise CannotRewrite(f"`{holder.name}()` has `args` that cannot be added to")
                arguments = Fields({**(arguments.fields if arguments else {}), **bindings})
            fields = {_LEAF_FIELD[holder.name]: new, **({"args": arguments} if arguments else {})}
            return operator(holder.name, **fields)
        if not bindings:
            return new
        if isinstance(new, Template):
            raise CannotRewrite("a message can only name a field, not compute one")
        return bindings.get(text.strip()) or operator("EVAL", expression=new, args=Fields(bindings))

    def _plan(
        self, leaf: Expression | Template, holder: Mapper
    ) -> tuple[Sequence[Splice], dict[str, Mapper]]:
        """The splices to the leaf's text, and the names to bind for what its text cannot say."""
        splices = []
        bindings: dict[str, Mapper] = {}
        names: dict[DataPath, str] = {}
        redirects = self.by_leaf.get(leaf, ())
        reads = Counter(each.reference.path[: each.steps] for each in redirects)
        for redirect in redirects:
            start, end = redirect.span
            target = redirect.target
            if hidden := redirect.reference.shadowed & {read.path[0] for read in references(target)}:
                raise CannotRewrite(f"a local name hides `{min(hidden)}` where it is needed")
            if isinstance(leaf, Template):
                text = _tag_name(target)
            elif reads[redirect.reference.path[: redirect.steps]] > 1 and _is_worked_out(target):
                text = None  # it is bound once, or the text would double with each mapper that reads the last
            elif isinstance(target, Expression):
                is_whole = leaf.text.strip() == leaf.text[start:end]
                text = (print_expression if is_whole else print_operand)(target.tree)
            else:
                words = literal_text(target)
                text = None if words is None else str(to_draft(target))
            if text is None:
                path = redirect.reference.path[: redirect.steps]
                text = names.setdefault(path, _unused_name(path, leaf.text, holder, bindings))
                bindings[text] = target
            splices.append(Splice(start, end, text))
        return in_order(splices), bindings


_LEAF_FIELD = {"EVAL": "expression", "RENDER": "template"}


def _leaf_of(mapper: Mapper) -> Expression | Template | None:
    """The text that the mapper is, or binds names for."""
    if isinstance(mapper, Operator) and mapper.name in _LEAF_FIELD:
        mapper = mapper.get(_LEAF_FIELD[mapper.name]) or mapper
    return mapper if isinstance(mapper, Expression | Template) else None


def _is_worked_out(target: Mapper) -> bool:
    return bool(references(target)) and not (isinstance(target, Expression) and as_path(target.tree))


def _parsed(text: str) -> Expression:
    return Expression(text, parse_expression(text))


def _unused_name(path: DataPath, text: str, holder: Mapper, bindings: dict[str, Mapper]) -> str:
    last = str(path[-1])
    name = f"mapped_{last}" if is_identifier(last) else "mapped"
    while name in text or name in bindings or (isinstance(holder, Operator) and name in holder.arguments):
        name += "_"
    return name
