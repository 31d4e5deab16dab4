"""Replaces the values of a reply with made-up ones of the same kind. A value stays only if it is plainly no one's."""

import json
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from random import Random, SystemRandom
from urllib.parse import urlsplit

from faker import Faker

from refactorer.english.vocabulary import phrases
from refactorer.english.words import counted, nouns
from refactorer.expr.projection import EACH, print_field_path
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value, is_number
from refactorer.model.record_keys import record_keys_within

# As programs spell their constants, and people do not spell their names.
_A_CONSTANT = re.compile(r"[a-z]{1,20}(?:_[a-z]{1,20}){0,3}|[A-Z]{1,20}(?:_[A-Z]{1,20}){0,3}|[0-9]{1,3}")
_DAY = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})(?=$|[T ][0-9:.+Z -]*$)")
_ADDRESS = re.compile(r"https?://\S+")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_ROUTE_WORD = re.compile(r"apis?|rest|odata|v[0-9][0-9.]*|[0-9]")
_EXTENSION = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|json|pdf|html)$")
_VERBS = {"secret": "Emptied", "short text": "Kept", "count": "Kept"}
_MOST_NAMED = 4
_SECONDS = (6e8, 5e9)  # between which a number may be a time


class Scrubber:
    """One value always gets the same replacement, so that ids still match from one reply to the next."""

    def __init__(self) -> None:
        self._random = Random(SystemRandom().getrandbits(64))
        self._faker = Faker("en_US")
        self._faker.seed_instance(self._random.getrandbits(64))
        self._shift = timedelta(days=self._random.randint(20, 200))
        self._known: dict[object, Value] = {}
        self._keys: set[str] = set()  # the words of the reply's keys, which a link may repeat
        self.replaced: dict[str, dict[DataPath, None]] = defaultdict(dict)  # by kind, in the last reply

    def scrubbed(self, reply: Value) -> Value:
        self.replaced = defaultdict(dict)
        return self._within(reply, ())

    def _within(self, value: Value, path: DataPath) -> Value:
        if isinstance(value, dict):
            self._keys.update(word for key in value for word in nouns(key))
            return {key: self._within(each, (*path, key)) for key, each in value.items()}
        if isinstance(value, list):
            return [self._within(each, (*path, EACH)) for each in value]
        keys = [nouns(str(step)) for step in path if step != EACH]
        if value is None or isinstance(value, bool) or value == "":
            return value
        if _is_no_ones(value, keys):
            self.replaced["short text" if isinstance(value, str) else "count"][path] = None
            return value
        kind, new = (
            ("secret", "") if _is_a_secret(keys) else self._replacement(value, keys[-1] if keys else (), path)
        )
        self.replaced[kind][path] = None
        return new

    def _replacement(self, value: Value, key: tuple[str, ...], path: DataPath) -> tuple[str, Value]:
        if is_number(value):
            return self._number(value)
        if value.lstrip().startswith(("{", "[")):
            with suppress(ValueError):
                return "text", json.dumps(self._within(json.loads(value), path))
        if day := _DAY.match(value):
            with suppress(ValueError, OverflowError):
                shift = self._shift * (-20 if phrases("OF_A_BIRTH").intersection(key) else 1)
                return "date", (date(*map(int, day.groups())) + shift).isoformat() + value[day.end() :]
        if _ADDRESS.fullmatch(value):
            with suppress(ValueError):
                return "link", self._link(value)
        kind = (
            "email address"
            if _EMAIL.fullmatch(value)
            else "id"
            if re.search(r"[0-9]", value) and value.count(" ") < 4
            else "name"
            if "name" in key
            else "text"
        )
        if value not in self._known:
            self._known[value] = self._made_up(kind, value)
        return kind, self._known[value]

    def _number(self, value: float) -> tuple[str, Value]:
        for scale in (1, 1000):
            if _SECONDS[0] < value / scale < _SECONDS[1] and isinstance(value, int):
                return "number", value + scale * int(self._shift.total_seconds())
        text = self._known.setdefault(repr(value), self._alike(repr(value), only_digits=True))
        return "number", float(text) if isinstance(value, float) else int(text)

    def _made_up(self, kind: str, value: str) -> str:
        if kind == "email address":
            return f"{self._faker.user_name()}@example.com"
        if kind == "id":
            return self._alike(value)
        if kind == "name" and value.istitle() and value.count(" ") < 3:
            return self._faker.name() if " " in value else self._faker.first_name()
        text = " ".join(self._faker.words(len(value) // 4 + 1))[: max(len(value), 3)].strip()
        return text.capitalize() if value[:1].isupper() else text if " " in value else text.replace(" ", "-")

    def _alike(self, text: str, only_digits: bool = False) -> str:
        """Other letters and digits, in the same places."""
        is_hex = re.fullmatch(r"[0-9a-fA-F-]+", text) is not None
        mantissa, mark, exponent = text.partition("e") if only_digits else (text, "", "")

        def other(match: re.Match[str]) -> str:
            if match[0].isdigit():
                is_first = not text[: match.start()].strip("-")
                return self._random.choice(string.digits[is_first:])
            letter = self._random.choice("abcdef" if is_hex else string.ascii_lowercase)
            return letter.upper() if match[0].isupper() else letter

        return re.sub(r"[0-9]" if only_digits else r"[^\W_]", other, mantissa) + mark + exponent

    def _link(self, address: str) -> str:
        """It still shows whether it leads into an API. Its query goes, since that may sign it."""
        parts = urlsplit(address)
        host = (
            "api.example.com"
            if re.search(r"(?:^|[.-])api[.-]|googleapis|^graph\.", parts.hostname or "")
            else "www.example.com"
        )
        extension = _EXTENSION.search(parts.path)
        steps = parts.path[: extension.start() if extension else None].split("/")
        kept = (
            each
            if not each or _ROUTE_WORD.fullmatch(each) or set(nouns(each) or "?") <= self._keys
            else self._known.setdefault(each, self._alike(each))
            for each in steps
        )
        return f"{parts.scheme}://{host}{'/'.join(map(str, kept))}{extension[0] if extension else ''}"


def _is_a_secret(keys: list[tuple[str, ...]]) -> bool:
    """What holds it may say so too, as `headers` does."""
    return any(
        not phrases("SECRET").isdisjoint(each[-1:]) or " ".join(each[-2:]) in phrases("SECRET")
        for each in keys
    )


def _is_no_ones(value: Value, keys: list[tuple[str, ...]]) -> bool:
    """A count, or one of a list of words such as a status."""
    key = keys[-1] if keys else ()
    if _is_a_secret(keys) or not all(phrases("PERSONAL").isdisjoint(each) for each in keys[-2:]):
        return False
    if is_number(value):
        return value in (0, 1) or (
            isinstance(value, int) and value < 10_000 and not phrases("COUNTS", "FROM_A_LIST").isdisjoint(key)
        )
    return value in ("true", "false") or (
        not phrases("FROM_A_LIST").isdisjoint(key[-1:])
        and (_A_CONSTANT.fullmatch(value) is not None or _has_only_status_words(value))
    )


def _has_only_status_words(value: str) -> bool:
    return all(
        each in phrases("STATUS_WORD") or (each.isdecimal() and len(each) < 3)
        for each in re.findall(r"\w+", value.lower())
    )


def what_was_replaced(scrubber: Scrubber, reply: Value) -> Iterator[str]:
    """In the reply that it scrubbed last."""
    private = set(record_keys_within(reply))
    for kind, paths in scrubber.replaced.items():
        names = list(
            dict.fromkeys(
                print_field_path(tuple("id" if step in private else step for step in path)) for path in paths
            )
        )
        more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        yield f"{_VERBS.get(kind, 'Replaced')} {counted(len(names), kind, 'email addresses' * kind.endswith('ss'))}: {', '.join(names[:_MOST_NAMED])}{more}"
    if private:
        yield f"Not replaced: {counted(len(private), 'key')} that may be ids or addresses. Change them by hand."
