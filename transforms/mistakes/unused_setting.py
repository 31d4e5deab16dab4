"""`unused-setting`: settings under `[actions.<name>]` for an action that nothing calls.

The name is usually mistyped, and its `keep`, `hide` or `writes` then has no effect.
"""

import re
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.errors import nearest
from refactorer.model.catalog import Catalog
from refactorer.workspace.settings import Settings


def check(context: Context) -> list[Finding]:
    return []


def check_settings(settings: Settings, catalog: Catalog) -> Iterator[tuple[str, str]]:
    for name in settings.actions:
        is_defined = any(path.stem == name for path in catalog.index.with_stem(name))
        if not (is_defined or catalog.callers(name) or catalog.unseen_callers(name)):
            yield (
                name,
                f"Nothing calls `{name}`{_hint(name, catalog)}, so these settings have no effect. Correct the name, or remove them.",
            )


def _hint(name: str, catalog: Catalog) -> str:
    """The index has no capitals, so the spelling is taken from a file."""
    near = nearest(name.casefold(), catalog.index.called_names(), cutoff=0.6) or ""
    files = filter(None, map(catalog.file, catalog.index.calling(near)[:1]))
    return next(
        (
            f" (did you mean `{found[0]}`?)"
            for file in files
            if (found := re.search(re.escape(near), file.document.text, re.IGNORECASE))
        ),
        "",
    )


RULE = Rule("unused-setting", check, can_fix=False, check_settings=check_settings)
