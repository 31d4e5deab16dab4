"""Which rules a run uses."""

from collections.abc import Sequence

from refactorer.engine.rules import Rule, installed_rules
from refactorer.errors import did_you_mean
from refactorer.workspace.settings import Settings


class UnknownRule(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"no rule is named `{name}`{did_you_mean(name, installed_rules())}; `refactor explain` lists them"
        )
        self.name = name


def chosen_rules(
    settings: Settings, select: Sequence[str] | None = None, ignore: Sequence[str] = ()
) -> list[Rule]:
    """`select` takes the place of both settings, and `ignore` adds to them."""
    known = installed_rules()
    for key, names in (("select", settings.select or ()), ("ignore", settings.ignore)):
        for name in (name for name in names if name not in known):
            assert settings.source is not None
            raise settings.source.error(key, str(UnknownRule(name)))
    for name in (name for name in (*(select or ()), *ignore) if name not in known):
        raise UnknownRule(name)
    if select is None:
        select = [
            name
            for name in (known if settings.select is None else settings.select)
            if name not in settings.ignore
        ]
    return [rule for name, rule in known.items() if name in select and name not in ignore]
