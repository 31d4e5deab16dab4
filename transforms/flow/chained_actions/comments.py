"""Carries the comments of an activity's output mapper to the `return` that takes over its fields."""

from collections import abc
from collections.abc import Iterator

from refactorer.expr.mappers import walk_mapper
from refactorer.source.edits import Commented, Draft, RemoveComment

from .groups import Group


def carry_comments(group: Group, returns: abc.Iterable[Draft]) -> Iterator[RemoveComment]:
    """Changes the drafts, and gives the edits that take those comments from their old place.

    A field is known by its key. A comment whose key is not there, or not there once, stays with its step.
    """
    document = group.context.file.document
    if not document.comments:
        return
    holders = [each for draft in returns for each in _mappings(draft)]
    mappers = filter(None, (member.activity.output_mapper for member in group.members))
    for node in (part.node for mapper in mappers for part in walk_mapper(mapper) if part is not mapper):
        found = [each for each in holders if node and node.name in each]
        if node is None or node.in_flow or node.borrowed or len(found) != 1:
            continue
        above = document.comments_above(node)
        beside = document.comments_between(node.lead, document.line_end(node.lead))
        comments = [*above, *beside]
        has_a_directive = any(each.comment in comments for each in group.context.file.directives.all)
        if comments and not has_a_directive and not isinstance(found[0][node.name], Commented):
            texts = tuple(each.text for each in above), "".join(each.text for each in beside)
            found[0][node.name] = Commented(found[0][node.name], *texts)
            yield from map(RemoveComment, comments)


def _mappings(draft: Draft) -> Iterator[dict[str, Draft]]:
    if isinstance(draft, dict):
        yield draft
        yield from (each for value in draft.values() for each in _mappings(value))
