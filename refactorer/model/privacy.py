"""What may be said of a sample: a field's path and its type. Never a value, nor a key that is one record's id."""

import re
from collections.abc import Callable, Iterator

from refactorer.expr.errors import ExpressionError
from refactorer.expr.projection import parse_field_paths, print_field_path
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value, type_name
from refactorer.model.record_keys import record_keys_of

MASK = "<id>"
_QUOTED_STEP = r"""\[(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\]"""
_CODE = re.compile(rf"`((?:{_QUOTED_STEP}|[^`])*+)`")
_STEP = re.compile(rf"{_QUOTED_STEP}|\w+")


def described_field(path: DataPath, value: Value) -> str:
    return f"`{print_field_path(path)}` ({type_name(value)})"


def public_fields(record: Value, path: DataPath) -> Iterator[tuple[str, str]]:
    """Of the record at that path: each key with its type, which is empty if the value does not tell."""
    if isinstance(record, dict):
        private = record_keys_of(record, str(path[-1]) if path else "")
        for key in (key for key in record if key not in private):
            yield key, "" if record[key] is None else type_name(record[key])


def masked(text: str, is_private: Callable[[str], bool]) -> str:
    """A message names a field between backticks, alone or in a path."""

    def step(match: re.Match[str]) -> str:
        is_quoted = match[0].startswith("[")
        if not is_private(_key_in(match[0]) if is_quoted else match[0]):
            return match[0]
        return f"[{MASK}]" if is_quoted else MASK

    return _CODE.sub(lambda code: f"`{MASK if is_private(code[1]) else _STEP.sub(step, code[1])}`", text)


def _key_in(quoted_step: str) -> str:
    try:
        return str(parse_field_paths("_" + quoted_step)[0][-1])
    except (ExpressionError, ValueError):
        return quoted_step[2:-2]
