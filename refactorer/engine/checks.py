"""Runs the rules that only report. They speak of files as the builder has them, before any fix."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from refactorer.engine.fixer import Fixer
from refactorer.engine.plan import Entry
from refactorer.engine.rules import Context, Rule
from refactorer.model.catalog import Catalog
from refactorer.workspace.settings import Settings

_CURED = "Another rule's fix removes this error."


def checked(saved: Context, fixer: Fixer, rules: Sequence[Rule]) -> Iterator[Entry]:
    """`fixer` has made its fixes to the file that `saved` has as it was."""
    directives = saved.file.directives
    directives.used.update(
        (each, name)
        for each in directives.all
        for offset, name in fixer.ignores_used
        if offset == each.offset
    )
    reporter = Fixer(saved, saved.file.document)
    is_changed = fixer.context.file.document.text != saved.file.document.text
    for rule in (rule for rule in rules if not rule.can_fix):
        found = reporter.report(rule)
        may_be_cured = (
            is_changed and rule.is_cured_by_fixes and any(each.severity != "error" for each in found)
        )
        found = list(_uncured(found, fixer.report(rule))) if may_be_cured else found
        if (
            is_changed
            and any(each.severity == "error" for each in found)
            and not _has_errors_left(fixer, rule)
        ):
            found = [
                replace(each, message=f"{each.message} {_CURED}") if each.severity == "error" else each
                for each in found
            ]
        yield from found


def _has_errors_left(fixer: Fixer, rule: Rule) -> bool:
    contexts = (fixer.context, *(fixer.context.about(each) for each in fixer.created.values()))
    return any(each.severity == "error" for context in contexts for each in rule.check(context))


def _uncured(before: Sequence[Entry], after: Sequence[Entry]) -> Iterable[Entry]:
    """If a finding turns up at a new place, it cannot be told which one has moved there."""
    lines = {each.line for each in after}
    has_moved = bool(lines - {each.line for each in before})
    return (each for each in before if each.severity == "error" or has_moved or each.line in lines)


def checked_settings(settings: Settings, catalog: Catalog, rules: Sequence[Rule]) -> Iterator[Entry]:
    for rule in rules:
        for key, message in rule.check_settings(settings, catalog) if rule.check_settings else ():
            assert settings.source is not None
            line, column = settings.source.position(key)
            yield Entry(
                rule.name,
                settings.source.path,
                line,
                column,
                "warning",
                message,
                None,
                line,
                column + len(key),
                key,
            )
