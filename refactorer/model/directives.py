"""`# refactor:` comments."""

import re
from dataclasses import dataclass

from refactorer.errors import did_you_mean
from refactorer.expr.errors import ExpressionError
from refactorer.expr.projection import parse_field_paths
from refactorer.expr.tree import DataPath, is_identifier
from refactorer.source.document import Comment, Document
from refactorer.source.edits import RemoveComment
from refactorer.source.nodes import Node

_DIRECTIVE = re.compile(r"#[ \t]*refactor[ \t]*:[ \t]*(\w*):?((?:(?![ \t]#).)*)", re.IGNORECASE)
_RULE_LIST = re.compile(r"\[([^\]]*)\]")
_KINDS = ("ignore", "keep", "hide", "name")
_MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Directive:
    kind: str
    argument: str
    comment: Comment
    start: int  # within the comment
    rules: tuple[str, ...] = ()  # of an `ignore`; none means all
    paths: tuple[DataPath, ...] = ()  # of a `keep`
    problem: str = ""

    @property
    def offset(self) -> int:
        return self.comment.start + self.start

    @property
    def removal(self) -> RemoveComment:
        return RemoveComment(self.comment, self.start)


class Directives:
    def __init__(self, document: Document) -> None:
        self.document = document
        comments = document.comments if "refactor" in document.text.lower() else []
        self._by_comment = {
            comment: [_read(comment, match) for match in _DIRECTIVE.finditer(comment.text)]
            for comment in comments
        }
        self.all = self._among(comments)
        self.used: set[tuple[Directive, str]] = set()  # each `ignore` with a rule that it has silenced

    def within(self, node: Node) -> list[Directive]:
        """Those directly above the node, or anywhere in its lines."""
        if not self.all:
            return []
        end = self.document.line_end(node.end) if node.in_flow else self.document.extent(node)[1]
        return self._among(
            self.document.comments_above(node) + self.document.comments_between(node.lead, end)
        )

    def ignores(self, rule: str, node: Node) -> bool:
        """Whether an `ignore` is on the first line of the node or of one around it, or directly above."""
        found = [
            (directive, rule)
            for part in (node.lineage() if self.all else ())
            # A block root starts on its first child's line, where a directive is meant for that child.
            if part.parent is not None or part is node
            for directive in self._on(part)
            if directive.kind == "ignore" and not directive.problem and rule in (directive.rules or (rule,))
        ]
        self.used.update(found)
        return bool(found)

    def _on(self, node: Node) -> list[Directive]:
        beside = self.document.comments_between(node.lead, self.document.line_end(node.lead))
        return self._among(self.document.comments_above(node) + beside)

    def _among(self, comments: list[Comment]) -> list[Directive]:
        return [directive for comment in comments for directive in self._by_comment[comment]]


def _read(comment: Comment, match: re.Match[str]) -> Directive:
    kind, argument = match[1].lower(), match[2].strip()
    rules: tuple[str, ...] = ()
    paths: tuple[DataPath, ...] = ()
    problem = ""
    if kind == "ignore":
        if listed := _RULE_LIST.match(argument):
            rules = tuple(rule.strip() for rule in listed[1].split(","))
        elif argument:
            problem = "write the rule in brackets: `ignore[rule-name]`"
    elif kind == "keep":
        try:
            paths = tuple(parse_field_paths(argument))
        except ExpressionError as error:
            problem = f"{error.message}; write it like `keep id, owner.name, rows[].title`"
    elif kind == "hide":
        problem = "`hide` takes no fields; use `keep` to name those that stay" * bool(argument)
    elif kind == "name":
        problem = name_problem(argument)
    else:
        problem = f"`{kind}` is not a directive{did_you_mean(kind, _KINDS)}; use ignore, keep, hide or name"
    return Directive(kind, argument, comment, match.start(), rules, paths, problem)


def name_problem(name: str) -> str:
    """Why a new compound action cannot have it. Empty if it can."""
    is_valid = is_identifier(name) and len(name) <= _MAX_NAME_LENGTH
    return (
        "" if is_valid else f"a name is up to {_MAX_NAME_LENGTH} letters, digits and `_`, like `prepare_room`"
    )
