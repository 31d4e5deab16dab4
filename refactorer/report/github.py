"""`--format github`: annotations, as workflow commands."""

from refactorer.engine.plan import Plan
from refactorer.report.paths import shown
from refactorer.report.terminal import printable

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def render(plan: Plan) -> str:
    lines = [
        _command(
            _LEVELS[each.severity],
            each.message,
            file=shown(each.path),
            line=each.line,
            col=each.column,
            title=each.rule,
        )
        for each in plan.entries
    ]
    lines += [
        _command("error", each.message, file=shown(each.path), line=each.line, col=each.column)
        for each in plan.errors
    ]
    return "".join(lines)


def _command(level: str, message: str, **properties: object) -> str:
    written = (
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{level} {','.join(written)}::{_escaped(message)}\n"


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
