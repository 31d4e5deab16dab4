"""Predicates on a date or time, relative to now."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from refactorer.prose.patterns import after, phrase, skip
from refactorer.prose.quantities import read_quantity

from .constraints import Predicate, Side, TimeBound, Unenforced, opposite
from .topic import Topic

_DATE = "(?:date|day|time|timestamp)s?"
_TODAY = "(?:today(?:'s date)?|now|the current (?:date and time|date|day|time|timestamp))"
_NOW = "(?:now|the current (?:date and time|time|timestamp))"
_PAST = rf"(?:an? {_DATE} )?in (?:the )?past|(?:an? )?past {_DATE}|{_DATE} in (?:the )?past|backdated"
_FUTURE = rf"(?:an? {_DATE} )?in (?:the )?future|(?:an? )?future {_DATE}(?: \([\w ]+\)(?= (?:is|are)))?|{_DATE} in (?:the )?future"
_NOT_PAST, _NOT_FUTURE = TimeBound("min", 0), TimeBound("max", 0)
# Words, what they require, what their denial requires, and whether they stand alone.
# "In the future" lets today in: people often mean it so, and a rule must not lock them out.
_AROUND_TODAY: tuple[tuple[str, TimeBound, TimeBound | None, bool], ...] = (
    (
        rf"{_TODAY} (?:or (?:later|after|{_FUTURE})|onwards?|at the earliest)|on or after {_TODAY}",
        _NOT_PAST,
        None,
        True,
    ),
    (rf"from {_TODAY} on(?:wards?)?|not? (?:earlier than|before) {_TODAY}", _NOT_PAST, None, True),
    (
        rf"{_TODAY} (?:or (?:earlier|before|{_PAST})|at the latest)|on or before {_TODAY}",
        _NOT_FUTURE,
        None,
        True,
    ),
    (rf"not? (?:later than|after) {_TODAY}", _NOT_FUTURE, None, True),
    (
        r"tomorrow (?:or later|onwards?|at the earliest)|the earliest (?:\w+ ){0,3}?is tomorrow|tomorrow is the (?:earliest|soonest)(?: (?:possible|we can \w+))?",
        TimeBound("min", 1),
        None,
        True,
    ),
    (rf"(?:after|later than|greater than) {_NOW}", _NOT_PAST, _NOT_FUTURE, False),
    (rf"(?:before|earlier than|prior to) {_NOW}", _NOT_FUTURE, _NOT_PAST, False),
    (rf"(?:after|later than|greater than) {_TODAY}", TimeBound("min", 1), _NOT_FUTURE, False),
    (rf"(?:before|earlier than|prior to) {_TODAY}", TimeBound("max", -1), _NOT_PAST, False),
    ("yesterday (?:or earlier|at the latest|is the latest(?: possible)?)", TimeBound("max", -1), None, True),
    (_PAST, _NOT_FUTURE, _NOT_PAST, False),
    (_FUTURE, _NOT_PAST, _NOT_FUTURE, False),
)
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_FIXED_DATE = (
    r"(?:(?P<min>on or after|not? (?:earlier than|before))|on or before|not? (?:later than|after)) "
    r"`?(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2})`?"
)
_AHEAD = rf"(?:from|after) {_TODAY}|ahead|out|away|'?~notice|in advance|in(?:to)? (?:the )?future"
_BACK = rf"ago|old|back|in(?:to)? the past|before {_TODAY}"
_AT_MOST = r"at most|up to|(?:a )?max(?:imum)?(?: of)?|not? (?:more|further|later|earlier) than|within"
# The fewest and the most days in each.
_DAYS_IN = {"day": (1, 1), "week": (7, 7), "month": (28, 31), "year": (365, 366)}


@dataclass(frozen=True)
class _Span:
    count: int
    unit: str
    end: int

    def limit(self, direction: int, is_outer: bool, is_open: bool = False) -> TimeBound:
        """The furthest (`is_outer`) or nearest time allowed. `is_open` leaves out the limit's own day."""
        side: Side = "max" if direction > 0 else "min"
        side = side if is_outer else opposite(side)
        if self.unit in ("hour", "minute"):
            return TimeBound(side, direction * self.count, "hour" if self.unit == "hour" else "minute")
        fewest, most = _DAYS_IN[self.unit]
        days = self.count * most - is_open if is_outer else self.count * fewest + is_open
        says = "" if fewest == most else f"{self.count} {self.unit}{'s' * (self.count != 1)}"
        return TimeBound(side, direction * days, says=says)


def time_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if not (topic.is_unix_time or (topic.kind == "text" and topic.is_about_time)):
        return
    for words, holds, fails, stands_alone in _AROUND_TODAY:
        if end := after(words, text, position):
            yield Predicate(end, (holds,), (fails,) if fails else None, False, stands_alone)
            break
    if end := after(rf"(?:an? )?(?:valid |real )?{_DATE}", text, position):
        yield Predicate(end, (), None, True, True)
    if (
        (fixed := phrase(_FIXED_DATE).match(text, position))
        and not topic.is_unix_time
        and _is_a_date(fixed["date"])
    ):
        yield Predicate(
            fixed.end(),
            (TimeBound("min" if fixed["min"] else "max", 0, date=fixed["date"]),),
            None,
            False,
            True,
        )
    span = phrase(rf"(?:between|from) ({_DAY}) (?:and|to) ({_DAY})").match(text, position)
    if span and not topic.is_unix_time and all(map(_is_a_date, span.groups())):
        yield Predicate(
            span.end(),
            (TimeBound("min", 0, date=span[1]), TimeBound("max", 0, date=span[2])),
            None,
            True,
            True,
        )
    yield from _windows(text, position)
    yield from _distances(text, position)
    yield from _stretches(text, position)


def _is_a_date(text: str) -> bool:
    try:
        return 1000 < date.fromisoformat(text).year < 9000
    except ValueError:
        return False


def _windows(text: str, position: int) -> Iterator[Predicate]:
    opening = phrase("(?:(?P<within>within)|in) the (?:(?P<ahead>next|coming)|last|past|previous)").match(
        text, position
    )
    # "In the next month" may mean the calendar month after this one.
    if opening and (span := _span(text, opening.end(), may_omit_count=bool(opening["within"]))):
        direction = 1 if opening["ahead"] else -1
        bounds = (_NOT_PAST if direction > 0 else _NOT_FUTURE), span.limit(direction, is_outer=True)
        yield Predicate(span.end, bounds, None, True, True)


def _distances(text: str, position: int) -> Iterator[Predicate]:
    opening = phrase(
        rf"(?P<most>{_AT_MOST})|(?P<least>at least|not? less than|(?:a )?minimum(?: of)?)"
        r"|(?P<over>more than|over|exceed|further than|beyond|later than)|(?P<older>older than)"
        r"|(?P<newer>not? older than)|(?P<under>less than|fewer than)|"
    ).match(text, position)
    span = _span(text, opening.end()) if opening else None
    if opening is None or span is None:
        return
    if opening["older"] or opening["newer"]:
        oldest = (span.limit(-1, is_outer=True),)
        yield (
            Predicate(skip(f"from {_TODAY}", text, span.end), oldest, None, True, True)
            if opening["newer"]
            else Predicate(skip(rf"(?:in the past )?from {_TODAY}", text, span.end), (Unenforced(),), oldest)
        )
        return
    for direction, words in ((1, _AHEAD), (-1, _BACK)):
        end = after(words, text, span.end)
        if end is None:
            continue
        if opening["most"]:
            yield Predicate(end, (span.limit(direction, is_outer=True),), None, True, True)
        elif opening["least"]:
            yield Predicate(end, (span.limit(direction, is_outer=False),), None, False, True)
        elif opening["over"]:
            yield Predicate(
                end, (span.limit(direction, False, is_open=True),), (span.limit(direction, True),)
            )
        elif opening["under"]:
            yield Predicate(
                end, (span.limit(direction, True, is_open=True),), (span.limit(direction, False),)
            )
        elif edge := phrase("at the (?:(latest)|earliest)").match(text, end):
            is_outer = bool(edge[1]) == (direction > 0)
            yield Predicate(edge.end(), (span.limit(direction, is_outer),), None, True, True)


def _stretches(text: str, position: int) -> Iterator[Predicate]:
    """As in "between 3 and 15 days from now"."""
    near = read_quantity(text, skip("between|from", text, position))
    middle = after("and|to|[-–]", text, near.end) if near else None
    far = _span(text, middle) if middle else None
    if near and far and isinstance(near.value, int) and 0 <= near.value < far.count:
        for direction, words in ((1, _AHEAD), (-1, _BACK)):
            if end := after(words, text, far.end):
                bounds = _Span(near.value, far.unit, end).limit(direction, False), far.limit(direction, True)
                yield Predicate(end, bounds, None, True, True)


def _span(text: str, position: int, may_omit_count: bool = False) -> _Span | None:
    """Business days are not read: which days those are is not known."""
    quantity = read_quantity(text, position)
    start = quantity.end if quantity else after("an?", text, position)
    unit = phrase("(?:calendar |full )?(day|week|month|year|hour|minute)s?").match(text, start or position)
    count = quantity.value if quantity else 1
    is_counted = start is not None or may_omit_count
    if unit is None or not is_counted or not isinstance(count, int) or not 0 < count < 10_000:
        return None
    return _Span(count, unit[1].lower(), unit.end())
