"""What the settings keep of an action's output, followed through compound actions."""

from contextlib import suppress

from refactorer.engine.rules import Context
from refactorer.expr.errors import ExpressionError
from refactorer.expr.projection import parse_field_paths
from refactorer.expr.tree import DataPath
from refactorer.fields.sources import keys_for
from refactorer.outputs.sites import Site, sites

_DEEPEST_CALL = 5


def returns_in(context: Context, action: str) -> list[Site]:
    """Empty unless it is a compound action of the workspace."""
    callee = context.catalog.compound_action(action, context.file.path)
    file = context.catalog.file(callee.document.path) if callee else None
    return list(sites(context if file is context.file else context.about(file))) if file else []


def kept_by_settings(context: Context, action: str, depth: int = 0) -> list[DataPath]:
    """An action's own `keep` or `hide` wins over those of its steps."""
    settings = context.settings.action(action)
    if settings.keep or settings.hide:
        with suppress(ExpressionError):
            return [path for text in settings.keep or () for path in parse_field_paths(text)]
        return []
    if depth > _DEEPEST_CALL or not any(each.keep for each in context.settings.actions.values()):
        return []
    found = (
        keys_for(site.output_mapper, (*reply.root, *path))
        for site in returns_in(context, action)
        for reply in site.replies
        for path in kept_by_settings(context, reply.action, depth + 1)
    )
    return list(dict.fromkeys(filter(None, found)))
