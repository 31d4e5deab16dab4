"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable

from refactorer.report.terminal import printable

_ACTIVE = re.compile(r"[\\`*_\[\]<>|&#~!$]")
# A mention, an address or an issue's number would become a link.
_LINKING = re.compile(r"@(?=\w)|(?<=\w):(?=//)|(?<=www)\.")


def code(text: str) -> str:
    fence = "`" * (_longest_run(text) + 1)
    gap = " " * (text.startswith("`") or text.endswith("`"))
    return f"{fence}{gap}{printable(text)}{gap}{fence}"


def prose(text: str) -> str:
    """What stands between backticks is shown as code, and all else as it is written."""
    parts = re.split(r"`([^`]+)`", printable(text))
    return "".join(code(part) if index % 2 else _plain(part) for index, part in enumerate(parts))


def block(lines: Iterable[str], language: str = "", indent: str = "") -> list[str]:
    body = [printable(line) for line in lines]
    fence = "`" * max(3, _longest_run("\n".join(body)) + 1)
    return [
        f"{indent}{line}".rstrip() if not line.strip() else indent + line
        for line in (fence + language, *body, fence)
    ]


def _plain(text: str) -> str:
    return _LINKING.sub(lambda match: match[0] + "\u2060", _ACTIVE.sub(r"\\\g<0>", text))


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
