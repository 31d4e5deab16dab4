"""The functions that the vendor attests, other than `$TIME()`, which needs a clock."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime

from refactorer.expr.values import CannotDetermine, Value, expect, expect_number

_REGEX_SECONDS = 1.0
_Test = Callable[[Value], Value]


def _parse_time(text: Value) -> float:
    moment = datetime.fromisoformat(expect(text, str, "$PARSE_TIME"))
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _format_time(seconds: Value, layout: Value = "%Y-%m-%dT%H:%M:%SZ") -> str:
    return datetime.fromtimestamp(expect_number(seconds, "$FORMAT_TIME"), UTC).strftime(layout)


def _match(text: Value, pattern: Value, flag: Value) -> list[str]:
    if flag is not True:
        raise CannotDetermine("$MATCH is only documented with `true` as its last argument")
    return [text[start:end] for start, end in _matches(pattern, text)]


def _replace(text: Value, pattern: Value, new: Value) -> str:
    pieces, position = [], 0
    for start, end in _matches(pattern, text):
        pieces += [text[position:start], expect(new, str, "$REPLACE")]
        position = end
    return "".join([*pieces, text[position:]])


def _matches(pattern: Value, text: Value) -> list[tuple[int, int]]:
    import regex  # unlike `re`, it can be stopped

    try:
        return [match.span() for match in regex.finditer(pattern, text, timeout=_REGEX_SECONDS)]
    except (regex.error, TimeoutError) as error:
        raise CannotDetermine(f"the pattern is invalid or too slow ({error})") from error


def _concat(items: Value, separator: Value = "") -> str:
    return expect(separator, str, "$CONCAT").join(expect(items, list, "$CONCAT"))


def _length(value: Value) -> int:
    return len(value if isinstance(value, str) else expect(value, list, "$LENGTH"))


def _integer(value: Value) -> int:
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]+", value):
        return int(value)
    if expect_number(value, "$INTEGER") != int(value):
        raise CannotDetermine("$INTEGER might round or truncate")
    return int(value)


def _text(value: Value) -> str:
    return value if isinstance(value, str) else str(expect(value, int, "$TEXT"))


def _filter(items: Value, test: _Test) -> Value:
    if isinstance(items, dict):
        return {key: value for key, value in items.items() if test(value)}
    return [item for item in expect(items, list, "$FILTER") if test(item)]


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "PARSE_TIME": _parse_time,
    "FORMAT_TIME": _format_time,
    "MATCH": _match,
    "REPLACE": _replace,
    "SPLIT": lambda text, separator: str.split(text, expect(separator, str, "$SPLIT")),
    "CONCAT": _concat,
    "TRIM": lambda text: str.strip(text),
    "LOWERCASE": str.lower,
    "UPPERCASE": str.upper,
    "TITLECASE": str.title,
    "STARTS_WITH": lambda text, prefix: str.startswith(text, prefix),
    "LENGTH": _length,
    "INTEGER": _integer,
    "TEXT": _text,
    "PARSE_JSON": lambda text: json.loads(text),
    "STRINGIFY_JSON": lambda value: json.dumps(value, ensure_ascii=False),
    "FILTER": _filter,
    "MAP": lambda items, convert: [convert(item) for item in expect(items, list, "$MAP")],
    "ANY": lambda items, test: any(map(test, expect(items, list, "$ANY"))),
    "ALL": lambda items, test: all(map(test, expect(items, list, "$ALL"))),
}


def call(name: str, arguments: list[Value]) -> Value:
    if name not in FUNCTIONS:
        raise CannotDetermine(f"${name}() is not a documented function")
    try:
        return FUNCTIONS[name](*arguments)
    except (TypeError, ValueError, OverflowError, OSError, RecursionError) as error:
        raise CannotDetermine(f"${name}() is not documented for these arguments") from error
