"""Predicates on the shape of a text. Patterns use only classes, anchors, counts and alternation."""

import re
from collections.abc import Iterator
from dataclasses import replace

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.constraints import Pattern, Predicate, Unenforced
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.quantities import read_quantity
from refactorer.english.words import listed

_MONTH, _DAY = "(0[1-9]|1[0-2])", "(0[1-9]|[12][0-9]|3[01])"
_DATE = f"[0-9]{{4}}-{_MONTH}-{_DAY}"
_CLOCK = "[0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?(Z|[+-][0-9]{2}(:?[0-9]{2})?)?"
ISO_DATE = Pattern(
    f"^{_DATE}$",
    "be a date written as YYYY-MM-DD",
    "2031-03-09",
    "03/09/2031",
    "Format: YYYY-MM-DD",
    time_kind="day",
)
ISO_DATE_OR_TIME = Pattern(
    f"^{_DATE}([T ]{_CLOCK})?$",
    "be in ISO 8601 form, such as 2031-03-09 or 2031-03-09T14:30:00Z",
    "2031-03-09T14:30:00Z",
    "03/09/2031",
    "Format: ISO 8601",
    time_kind="either",
)
_TIMESTAMP = Pattern(
    f"^{_DATE}[T ]{_CLOCK}$",
    "be a date and time such as 2031-03-09T14:30:00Z",
    "2031-03-09T14:30:00Z",
    "03/09/2031 14:30",
    time_kind="moment",
)
_TO_THE_SECOND = replace(_TIMESTAMP, regex=_TIMESTAMP.regex.replace("([.][0-9]+)?)?", "([.][0-9]+)?)"))
_EMAIL = Pattern(
    "^[^@ ]+@[^@ ]+[.][^@ ]+$",
    "be an email address",
    "name@example.com",
    "name.example.com",
    "Format: email address",
)
_URL = Pattern(
    "^[A-Za-z][A-Za-z0-9+.-]*://[^ ]+$",
    "be a full web address",
    "https://example.com",
    "not a link",
    "Format: full URL",
)
_SECURE_URL = Pattern(
    "^https://[^ ]+$",
    "be a web address that starts with https://",
    "https://example.com",
    "http://example.com",
    "Format: https URL",
)
_URI = Pattern("^[A-Za-z][A-Za-z0-9+.-]*:[^ ]+$", "be a URI", "https://example.com", "not a link")
_PHONE = Pattern(
    "^[+][1-9][0-9]{1,14}$", "be a phone number such as +14155550100", "+14155550100", "415 555 0100"
)
_UUID = Pattern(
    "^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$",
    "be a UUID",
    "123e4567-e89b-42d3-a456-426614174000",
    "123",
    "Format: UUID",
)

_IPV4 = Pattern(
    "^([0-9]{1,3}[.]){3}[0-9]{1,3}$", "be an IPv4 address", "192.0.2.1", "192.0.2", "Format: IPv4"
)
_HEX_COLOUR = Pattern(
    "^#?([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$",
    "be a hex colour such as #1A73E8",
    "#1A73E8",
    "blue",
)
FORMAT_OPENING = (
    r"(?:(?:given|entered|written|stated|provided|specified|expressed|represented|formatted|format(?= as)|supplied) )?(?:(?:in|as|using|follows?|match|takes?|of) )?"
    r"(?:(?:the|an?) )?(?:(?:expected|required|following|date|time|valid|24-?~h(?:our|r)?) )*(?:(?:format|form|pattern)(?: (?:is|of|must be|should be|defined by)|~:)?)?"
)
_FORMAT_CLOSING = r"(?:-?~format(?:ted)?)?(?: (?:date(?:[-\s]?time| and time)?|date/time|timestamp|time|string|phone number))*(?: standard)?(?: for phone numbers?)?(?: format)?"
_OF_PARTS = "then|followed|plus|underscore|hyphen|dash|prefix|suffix"
_LAYOUT = (
    r"[`'\"]?((?:yyyy|yy|mm|dd|hh|ss)(?:[-/.:T\s]?(?:yyyy|yy|mm|dd|hh|ss))+)(Z?)(?!'?T)(?![-:/]\w)[`'\"]?"
)
_LITERAL = r"`([^`]+)`|\"([^\"]+)\"|'([^']+)'|((?-i:[A-Z][A-Z0-9]*[-_]?|[0-9]{2,}(?=~(?:$|[,;)]))|0[0-9]+|[a-z0-9]+[-_/]|[-_]+[a-z0-9]+|https?://\S*[a-z/]|https?://|[+#@/]|[@.][a-z0-9.]*[a-z]))(?=\s|$|[,;)])"


def format_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if topic.kind == "text" and not topic.holds_several_in_text:
        for read in (_named_formats, _kinds_of_text, _affixes, _domains, _given_regex):
            yield from read(topic, text, position)


def escaped(literal: str) -> str:
    return re.sub(r"[.*+?(){}|$]", r"[\g<0>]", re.sub(r"[\\\[\]^]", r"\\\g<0>", literal))


def _named_formats(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    start = skip(FORMAT_OPENING, text, position)
    pattern = None
    if match := phrase(_LAYOUT).match(text, start):
        is_the_end_of_one = re.search(r"(?i)(?:hh|dd|mm)[-:/.']+$", text[: match.start(1)])
        pattern = None if is_the_end_of_one else _layout_pattern(match[1], has_zone=bool(match[2]))
    elif match := phrase(r"iso(?:~-?~8601)?").match(text, start):
        is_named = "8601" in match[0] or mentions("format|date", text[position : match.end() + 8])
        is_instant = topic.is_about_time and not mentions(
            r"durations?|8601 (?:period|interval|week)s?|time of day|P[T0-9]\w+|yyyy-mm(?!-)|month only|ranges? of dates|^the hour",
            topic.text,
        )
        has_date = (
            topic.meaning_words & {"date", "day", "timestamp", "datetime", "when", "period", "since", "until"}
            or topic.has_time_of_day
        )
        pattern = ISO_DATE_OR_TIME if is_named and is_instant and has_date else None
    elif match := phrase(r"rfc~-?~3339").match(text, start):
        pattern = (
            _TO_THE_SECOND
            if mentions("timestamp|date-?~time|^date and time", topic.text)
            or ("time" in topic.own_words and "date" not in topic.meaning_words)
            else replace(ISO_DATE_OR_TIME, hint="")
        )
    elif match := phrase(r"e\.?164").match(text, start):
        pattern = None if mentions("portion|in-country|national|short code", topic.opening) else _PHONE
    if match and pattern and not mentions("or (?:an? )?range|partial", topic.opening):
        end = skip(_FORMAT_CLOSING, text, match.end())
        yield Predicate(end, (pattern,), None, False, True)


def _layout_pattern(layout: str, has_zone: bool) -> Pattern | None:
    if layout.upper() == "YYYY-MM-DD" and not has_zone:
        return ISO_DATE
    if re.fullmatch(r"yyyy-mm-ddThh:mm(:ss)?", layout, re.IGNORECASE):
        has_seconds = layout.lower().endswith("ss")
        if has_zone:
            return _TO_THE_SECOND if has_seconds else _TIMESTAMP
        good = "2031-03-09T14:30" + ":00" * has_seconds
        regex = f"^{_DATE}T[0-9]{{2}}:[0-9]{{2}}{':[0-9]{2}' * has_seconds}$"
        return replace(_TIMESTAMP, regex=regex, says=f"be a date and time such as {good}", good=good)
    if has_zone:
        return None
    regex, good, is_clock = "", "", False
    for part in re.findall(r"yyyy|yy|mm|dd|hh|ss|.", layout.lower(), re.DOTALL):
        is_clock = is_clock or part == "hh" or layout.lower() == "mm:ss"
        sixty = ("[0-5][0-9]", "30")
        fields = {"yyyy": ("[0-9]{4}", "2031"), "yy": ("[0-9]{2}", "31"), "dd": (_DAY, "09"), "ss": sixty}
        fields |= {"hh": ("([01][0-9]|2[0-4])", "14"), "mm": sixty if is_clock else (_MONTH, "03")}
        mark = " " if part.isspace() else part.upper()
        piece, example = fields.get(part, (escaped(mark), mark))
        regex, good = regex + piece, good + example
    written = " ".join(layout.split())
    return Pattern(
        f"^{regex}$", f"be written as {written}", good, "9 March", f"Format: {written}", time_kind="other"
    )


def _kinds_of_text(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    kinds = (
        ("e-?mails?(?: add?ress?(?:es)?| ids?)?", _EMAIL),
        ("urls?", _URL),
        ("https (?:urls?|address|link|endpoint)", _SECURE_URL),
        ("uris?", _URI),
        ("uuids?|guids?", _UUID),
        ("ipv4(?: address)?", _IPV4),
    )
    opening = phrase(
        r"(?:in )?(?:an? )?(?P<valid>(?:valid|proper|real(?: looking)?|correct|working|well-formed|properly formatted|full|absolute|fully[-\s]qualified) )?"
    ).match(text, position)
    is_said_of_it = bool(opening and opening[0].strip()) or phrase("(?:be|is|are|only)~$").search(
        text[:position]
    )
    for words, pattern in kinds:
        if (
            opening
            and (is_said_of_it or pattern is _UUID)
            and (
                end := after(
                    rf"(?:{words})(?![-\s](?:encoded|safe|friendly))(?: format)?", text, opening.end()
                )
            )
        ):
            yield Predicate(
                end, (pattern,), stands_alone=bool(opening["valid"]) or mentions("format", text[position:end])
            )
    if mentions("colou?r", topic.text) and (
        end := after(
            r"(?:in |as an? |html-supported |an? css )?hex(?:adecimal)?(?: (?:format|(?:\w+ )?colou?r|code|string|notation|value))+",
            text,
            position,
        )
    ):
        yield Predicate(end, (_HEX_COLOUR,), stands_alone=True)
    standard = phrase(
        r"(?:formatted )?(?:in |as )?(?:an? |the )?(?:iso(?:[-\s]?3166(?:-1)?)?[-\s]\(?alpha-?(?P<letters>[23])\)?|iso[-\s]?4217)(?: (?:country|currency|codes?|format|standard))*"
    ).match(text, position)
    if standard and not mentions("numeric|639(?:-[0-9])?", topic.text) and not mentions(_OF_PARTS, text):
        size = int(standard["letters"] or 3)
        yield Predicate(
            standard.end(),
            (Pattern(f"^[A-Za-z]{{{size}}}$", f"be {size} letters", "ABC"[:size], "ABCDE"),),
            stands_alone=True,
        )
    is_code = not topic.own_words.isdisjoint({"id", "code", "pin", "password", "identifier"})
    if is_code and (
        end := after(
            r"(?:an? )?numeric(?: (?:value|string))?(?=~(?:$|[,)])| id\b)|all digits", text, position
        )
    ):
        yield Predicate(end, (Pattern("^[0-9]+$", "have only digits", "123", "12a"),), stands_alone=True)
    if (
        (count := read_quantity(text, skip("an?", text, position)))
        and count.value in (2, 3, 4)
        and (end := after("-?(?:(?:upper-?~case|capital) )?letters?", text, count.end))
        and not mentions(f"{_OF_PARTS}|{cues.COMPARING}|carrier|airline", text)  # whose codes have digits too
    ):
        capitals = after(r"upper-?~case|capital", text, end) or (
            end if mentions("upper\\w*|capital", text[count.end : end]) else None
        )
        end = skip(
            r"(?:(?-i:[A-Z]{3,4})(?:-?~[0-9]{3,4}(?:-[0-9])?)? )?(?:(?:country|currency|state|airport|language) )?code",
            text,
            capitals or end,
        )
        capitals = capitals or after("in (?:capitals|caps|upper-?~case)", text, end)
        end = max(end, capitals or 0)
        letters = Pattern(
            f"^[A-Z{'a-z' * (not capitals)}]{{{count.value}}}$",
            f"be {count.value} letters",
            "ABCD"[: int(count.value)],
            "ABCDE",
        )
        yield Predicate(end, (letters,), stands_alone=True)


def _affixes(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    opening = phrase(
        r"(?:(?P<start>(?:start|begin)(?:s|n?ing)? with|prefixed(?: with| by)?|(?:carry|have|has|with) the prefix)|end(?:s|ing)? (?:with|in))(?: (?:the prefix|the letters?|an?))?"
    ).match(text, position)
    literal = phrase(_LITERAL).match(text, opening.end()) if opening else None
    if (
        opening is None
        or literal is None
        or mentions(r"transition\w*|moves|becomes|changes to", text)  # a state that it starts in
        or (
            topic.written.isupper()
            and literal[0].strip().isalpha()
            and not mentions(r"with [A-Z]{2,5}$", text)
        )
    ):
        return
    affix = next(group for group in literal.groups() if group).strip('"')
    if literal[2] and not text[literal.end() :].strip():
        affix = affix.removesuffix(".") or affix  # the sentence's full stop, inside the quotes
    affixes, end = [affix], literal.end()
    while (joint := after(",?~or|,", text, end)) and (literal := phrase(_LITERAL).match(text, joint)):
        affixes.append(next(group for group in literal.groups() if group).strip('"'))
        end = literal.end()
    end = skip("sign|symbol", text, end)
    options = escaped(affix) if len(affixes) == 1 else f"({'|'.join(map(escaped, affixes))})"
    regex = f"^{options}" if opening["start"] else f"{options}$"
    verb = "start" if opening["start"] else "end"
    pattern = Pattern(
        regex,
        f"{verb} with {listed(affixes, 'or')}",
        f"{affix}1" if opening["start"] else f"a{affix}",
        "~1~",
    )
    denied = replace(pattern, says=f"not {pattern.says}", good=pattern.bad, bad=pattern.good, forbidden=True)
    yield Predicate(end, (pattern,), (denied,), False, True)


def _domains(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    """For "if they give a gmail.com address, refuse it"."""
    domain = r"@?[a-z0-9-]+(?:\.[a-z]{2,})+"
    match = phrase(
        rf"(?:an? |one (?:at|from) )({domain}(?:,? (?:or )?{domain})*)(?: (?:one|address|e-?mail))?(?=~(?:$|[,;]))"
    ).match(text, position)
    if match and mentions("e-?mail", f"{topic.text} {topic.name.replace('_', ' ')}"):
        names = [each.lstrip("@").lower() for each in re.findall(f"(?i){domain}", match[1])]
        regex = f"@({'|'.join(map(escaped, names))})$"
        denied = Pattern(
            regex, f"not be at {listed(names, 'or')}", "a@example.org", f"a@{names[0]}", forbidden=True
        )
        yield Predicate(match.end(), (Unenforced(),), (denied,))


def _given_regex(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    opening = r"(?:match(?:es|ing)? )?(?:the )?(?:(?:regexp?|regular expression|pattern)~)*:?"
    match = phrase(rf"{opening}~[`'\"/]?(\^\S{{1,200}}\$)[`'\"/]?").match(text, position)
    # Look-around, back-references and flags depend on the platform's dialect, which is unknown.
    if match and not re.search(r"\(\?|\\[^dws\W]|\[:", match[1]):
        try:
            re.compile(match[1])
        except (re.error, OverflowError):
            return
        yield Predicate(
            match.end(),
            (Pattern(match[1], f"match the pattern {match[1]}", "", "~ ~", f"Format: {match[1]}"),),
            None,
            False,
            True,
        )
