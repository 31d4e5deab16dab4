"""Predicates on a date or time: a comparison with a point in time, or a distance from now."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from refactorer.english.descriptions.constraints import Predicate, Side, TimeBound, Unenforced, opposite
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.quantities import read_quantity

_DATE = "(?:date|day|time|timestamp|one)s?"
_NOW = "now|the current (?:date and time|time|timestamp)"
_TODAY = (
    rf"(?:today(?:'s date)?|{_NOW}|(?:the )?(?:current|present) (?:date|day)|the (?:request|submission) date)"
)
_PAST = rf"in (?:the )?past|past {_DATE}|back-?dat(?:ed|ing)|already (?:have )?(?:passed|past|gone|happened)"
_FUTURE = rf"in (?:the )?future|future {_DATE}(?: \([\w ]+\)(?= (?:is|are)))?|(?:future|post)-?dat(?:ed|ing)"
_NOT_PAST, _NOT_FUTURE = TimeBound("min", 0), TimeBound("max", 0)
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)})\.?"
_DAY_OF_MONTH = "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_CALENDAR = (
    r"`?(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})`?(?!T)",
    rf"{_DAY_OF_MONTH} (?:of )?{_MONTH},? (?P<year>[0-9]{{4}})",
    rf"{_MONTH} {_DAY_OF_MONTH},? (?P<year>[0-9]{{4}})",
)
_WHAT = r"(?: (?:allowed|possible|permitted|available|accepted|date|day|start|time|value|(?:that )?(?:we|they|you) (?:can )?\w+))*"
# The words before a point in time, the side that it limits, whether it is itself out, and whether that alone is a rule.
_BEFORE_A_POINT: tuple[tuple[str, Side, bool, bool], ...] = (
    (
        rf"on or after|no (?:earlier|sooner) than|>=|≥|(?:at )?(?:the )?(?:earliest|soonest|lowest|minimum(?= (?:allowed|accepted|date))){_WHAT}(?: is| in| on|~:)?",
        "min",
        False,
        True,
    ),
    (
        rf"on or before|no later than|<=|≤|(?:at )?(?:the )?latest{_WHAT}(?: is| in| on|~:)?",
        "max",
        False,
        True,
    ),
    ("after|later than|posterior to|(?:greater|higher) than|>|beyond|past|exceeds?", "min", True, False),
    ("before|earlier than|sooner than|prior to|precedes?|predates?|<", "max", True, False),
)
_AFTER_A_POINT: tuple[tuple[str, Side], ...] = (
    (
        rf"or (?:any(?:thing| day| date| time) )?(?:(?:a |any )?(?:future|later) {_DATE}|(?:an? |any )?{_DATE} after (?:today|that)|later|greater|after(?: that)?|beyond|{_FUTURE})|onwards?|on$|,?~at the (?:earliest|soonest)|(?:is )?the (?:earliest|soonest){_WHAT}",
        "min",
    ),
    (
        rf"or (?:any(?:thing| day| date| time) )?(?:(?:an? |any )?(?:past|earlier|previous|prior) {_DATE}|(?:an? |any )?{_DATE} before (?:today|that)|earlier|before(?: that)?|prior|{_PAST})|,?~at the latest|(?:is )?the latest{_WHAT}",
        "max",
    ),
)
_NOTICE = r"'?~(?:of )?(?:advance )?(?:notice|warning|lead time)"
_AHEAD = rf"(?:from|after) {_TODAY}|(?:ahead|out|away|in(?:to)? (?:the )?future)(?: (?:of|from) {_TODAY})?|{_NOTICE}|in advance"
_BACK = rf"ago|old|(?:back|in(?:to)? (?:the )?past)(?: from {_TODAY})?|(?:before|prior to) {_TODAY}"
_AT_MOST = r"at most|up to|(?:a )?max(?:imum)?\.?(?: value)?(?: of|~:)?|no (?:more|further) than|within|limited to|only(?: \w+s)?(?= [0-9a-z])"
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


@dataclass(frozen=True)
class _Point:
    end: int
    days: int = 0  # from today
    day: date | None = None
    span: _Span | None = None  # with `days` as its direction
    is_now: bool = False

    def limit(self, side: Side, is_open: bool = False) -> TimeBound:
        step = (is_open and not self.is_now) * (1 if side == "min" else -1)
        if self.span:
            return self.span.limit(self.days, (side == "max") == (self.days > 0), is_open)
        if self.day:
            return TimeBound(side, 0, date=(self.day + timedelta(step)).isoformat())
        return TimeBound(side, self.days + step)


def time_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if not (topic.is_unix_time or (topic.kind == "text" and topic.is_about_time)):
        return
    for read in (_tenses, _comparisons, _windows, _distances):
        for each in read(text, position):
            if not (
                topic.is_unix_time
                and any(getattr(bound, "date", "") for bound in (*each.holds, *(each.fails or ())))
            ):
                yield each


def _tenses(text: str, position: int) -> Iterator[Predicate]:
    """ "In the future" lets today in: people often mean it so, and a rule must not lock them out."""
    for words, step in ((_PAST, -1), (_FUTURE, 1)):
        if end := after(f"(?:strictly )?(?:{words})(?: or (?:be |is )?today)?", text, position):
            excludes_today = mentions(
                "not today|today (?:does not count|is not included|will not do)|strictly in", text
            )
            limit = TimeBound("max" if step < 0 else "min", step * excludes_today)
            is_whole = mentions("strictly|or", text[position:end])
            yield Predicate(
                end, (limit,), None if is_whole else (TimeBound(opposite(limit.side), 0),), False, is_whole
            )


def _comparisons(text: str, position: int) -> Iterator[Predicate]:
    for words, side, is_open, stands_alone in _BEFORE_A_POINT:
        if (start := after(words, text, position)) and (point := _point(text, start)):
            fails = (point.limit(opposite(side)),) if is_open else None
            yield Predicate(point.end, (point.limit(side, is_open),), fails, stands_alone, stands_alone)
    start = skip("between|from", text, position)
    # In "five business days from today at the latest", today is no limit.
    first = (
        None
        if phrase(r"(?:day|week|month|hour)s?(?: from)?~$").search(text[:position])
        else _point(text, start)
    )
    for words, side in _AFTER_A_POINT if first else ():
        if first and (end := after(words, text, first.end)):
            yield Predicate(end, (first.limit(side),), (first.limit(opposite(side), True),), True, True)
    middle = (
        after("and|to|through|until|up to|[-–]" if start > position else "through|to", text, first.end)
        if first
        else None
    )
    if first and middle and (last := _point(text, middle)):
        low, high = sorted((first, last), key=lambda each: each.limit("min").amount)
        yield Predicate(last.end, (low.limit("min"), high.limit("max")), None, True, True)


def _point(text: str, position: int) -> _Point | None:
    plus = phrase(rf"{_TODAY}~([-+]|plus|minus)").match(text, position)
    if plus and (span := _span(text, plus.end())):
        return _Point(span.end, 1 if plus[1].lower() in ("+", "plus") else -1, span=span)
    if named := phrase(rf"(?P<now>{_NOW})|{_TODAY}|(?P<next>tomorrow)|(?P<last>yesterday)").match(
        text, position
    ):
        return _Point(named.end(), bool(named["next"]) - bool(named["last"]), is_now=bool(named["now"]))
    for layout in _CALENDAR:
        if (match := phrase(layout).match(text, position)) and (day := _day(match)):
            return _Point(match.end(), day=day)
    if span := _span(text, skip("in", text, position)):
        for direction, words in ((1, _AHEAD), (-1, _BACK)):
            if end := after(words, text, span.end):
                return _Point(end, direction, span=span)
        if phrase("in~$").search(text[: skip("in", text, position)]):
            return _Point(span.end, 1, span=span)
    return None


def _day(match: re.Match[str]) -> date | None:
    month = match["month"].lower()
    number = int(month) if month.isdigit() else [name[:3] for name in _MONTHS].index(month[:3]) + 1
    try:
        day = date(int(match["year"]), number, int(match["day"]))
    except ValueError:
        return None
    return day if 1000 < day.year < 9000 else None


def _windows(text: str, position: int) -> Iterator[Predicate]:
    opening = phrase(
        "(?:(?P<within>within|inside(?: of)?)|in|from) the (?:(?P<ahead>next|coming|upcoming)|last|past|previous)"
    ).match(text, position)
    # "In the next month" may mean the calendar month after this one.
    if opening and (span := _span(text, opening.end(), may_omit_count=bool(opening["within"]))):
        direction = 1 if opening["ahead"] else -1
        bounds = (_NOT_PAST if direction > 0 else _NOT_FUTURE), span.limit(direction, is_outer=True)
        yield Predicate(span.end, bounds, None, True, True)
    start = after("within", text, position)
    if start and (span := _span(text, start)) and (end := after(f"of {_TODAY}", text, span.end)):
        yield Predicate(end, (span.limit(-1, True), span.limit(1, True)), None, True, True)
    near = read_quantity(text, skip("between|from", text, position))
    middle = after("and|to|[-–]", text, near.end) if near else None
    far = _point(text, middle) if middle else None
    if near and far and far.span and isinstance(near.value, int) and 0 <= near.value < far.span.count:
        bounds = replace(far.span, count=near.value).limit(far.days, False), far.span.limit(far.days, True)
        yield Predicate(far.end, bounds, None, True, True)


def _distances(text: str, position: int) -> Iterator[Predicate]:
    count = read_quantity(text, position)
    if (
        count
        and (start := after("or more", text, count.end))
        and (unit := _span(text, start, may_omit_count=True))
        and (end := after(_AHEAD, text, unit.end))
    ):
        yield Predicate(end, (replace(unit, count=int(count.value)).limit(1, False),), None, False, True)
    opening = phrase(
        rf"(?P<older>older than|further back than|(?:go )?back (?:more|further) than)|(?P<newer>no older than|only go(?:es)? back|(?:the )?max(?:imum)? look-?~back(?: period)? is)"
        rf"|(?P<out>no further (?:out|ahead) than)|(?P<most>{_AT_MOST})|(?P<least>at least|no (?:less|fewer) than|(?:a )?min(?:imum)?\.?(?: of|~:)?)"
        r"|(?P<over>more than|over|further(?: out)? than)|(?P<under>less than|fewer than|under)|"
    ).match(text, position)
    span = _span(text, opening.end()) if opening else None
    if opening is None or span is None:
        return
    if opening["older"] or opening["newer"]:
        end, oldest = (
            skip(rf"(?:in the past )?from {_TODAY}", text, span.end),
            (span.limit(-1, is_outer=True),),
        )
        yield (
            Predicate(end, oldest, None, True, True)
            if opening["newer"]
            else Predicate(end, (Unenforced(),), oldest)
        )
        return
    if opening["out"]:
        yield Predicate(
            skip(f"from {_TODAY}", text, span.end), (span.limit(1, is_outer=True),), None, True, True
        )
    point = _point(text, opening.end())
    if point is None or point.span is None:
        return
    edge = phrase(
        r",?~(?:(?P<most>max(?:imum)?|at (?:the )?most|tops)|(?:at (?:a )?)?min(?:imum)?|at least|or more)"
    ).match(text, point.end)
    far, near, end = (
        span.limit(point.days, True),
        span.limit(point.days, False),
        edge.end() if edge else point.end,
    )
    if opening["most"] or (edge and edge["most"]):
        yield Predicate(end, (far,), None, True, True)
    elif opening["least"] or edge:
        yield Predicate(end, (near,), None, False, True)
    elif opening["over"]:
        yield Predicate(end, (span.limit(point.days, False, is_open=True),), (far,))
    elif opening["under"]:
        yield Predicate(end, (span.limit(point.days, True, is_open=True),), (near,))
    elif mentions("notice|lead time", text[span.end : end]):
        yield Predicate(end, (near,))


def _span(text: str, position: int, may_omit_count: bool = False) -> _Span | None:
    """Business days are not read: which days those are is not known."""
    quantity = read_quantity(text, position)
    start = quantity.end if quantity else after("an?", text, position)
    unit = phrase("[+]?~(?:calendar |full |clear )?(day|week|month|year|hour|minute)s?").match(
        text, start or position
    )
    count = quantity.value if quantity else 1
    is_counted = start is not None or may_omit_count
    if unit is None or not is_counted or not isinstance(count, int) or not 0 < count < 10_000:
        return None
    return _Span(count, unit[1].lower(), unit.end())
