"""Named formats and date layouts as patterns. Patterns use only classes, anchors, counts and alternation."""

import re
from dataclasses import replace

from refactorer.english.constraints import Pattern
from refactorer.english.grammar import Unreadable

_MONTH, _DAY = "(0[1-9]|1[0-2])", "(0[1-9]|[12][0-9]|3[01])"
_DATE = f"[0-9]{{4}}-{_MONTH}-{_DAY}"
_CLOCK = "[0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?(Z|[+-][0-9]{2}(:?[0-9]{2})?)?"
_MOMENT, _NO_DATE = "2031-03-09T14:30:00Z", "03/09/2031"
ISO_DATE = Pattern(
    f"^{_DATE}$",
    "be a date written as YYYY-MM-DD",
    "2031-03-09",
    _NO_DATE,
    "Format: YYYY-MM-DD",
    time_kind="day",
)
ISO_DATE_OR_TIME = replace(
    ISO_DATE,
    regex=f"^{_DATE}([T ]{_CLOCK})?$",
    says=f"be in ISO 8601 form, such as 2031-03-09 or {_MOMENT}",
    good=_MOMENT,
    hint="Format: ISO 8601",
    time_kind="either",
)
_TIMESTAMP = Pattern(
    f"^{_DATE}[T ]{_CLOCK}$",
    f"be a date and time such as {_MOMENT}",
    _MOMENT,
    "03/09/2031 14:30",
    time_kind="moment",
)
_OCTET = "(25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"
_SITE, _UUID = "https://example.com", "123e4567-e89b-42d3-a456-426614174000"
FORMATS = {
    "iso": ISO_DATE_OR_TIME,
    "rfc": replace(ISO_DATE_OR_TIME, hint=""),
    "timestamp": _TIMESTAMP,
    "email": Pattern(
        "^[^@ ]+@[^@ ]+[.][^@ ]+$",
        "be an email address",
        "name@example.com",
        "name.example.com",
        "Format: email address",
    ),
    "url": Pattern(
        "^[A-Za-z][A-Za-z0-9+.-]*://[^ ]+$", "be a full web address", _SITE, "not a link", "Format: full URL"
    ),
    "https": Pattern(
        "^https://[^ ]+$", "be a web address that starts with https://", _SITE, "http://example.com"
    ),
    "uri": Pattern("^[A-Za-z][A-Za-z0-9+.-]*:[^ ]+$", "be a URI", _SITE, "not a link"),
    "phone": Pattern(
        "^[+][1-9][0-9]{1,14}$", "be a phone number such as +14155550100", "+14155550100", "415 555"
    ),
    "uuid": Pattern("^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$", "be a UUID", _UUID, "123"),
    "ipv4": Pattern(f"^({_OCTET}[.]){{3}}{_OCTET}$", "be an IPv4 address", "192.0.2.1", "192.0.2"),
    "colour": Pattern(
        "^#?([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$", "be a hex colour", "#1A73E8", "blue"
    ),
}


def escaped(literal: str) -> str:
    return re.sub(r"[.*+?(){}|$]", r"[\g<0>]", re.sub(r"[\\\[\]^]", r"\\\g<0>", literal))


def shaped(regex: str, says: str, good: str) -> Pattern:
    """With a bad example that is close to the good one."""
    bad = next((each for each in (good[:-1], good[1:], "other") if each and not re.search(regex, each)), "~")
    return Pattern(regex, says, good, bad)


def layout_pattern(layout: str) -> Pattern:
    """Of a layout such as `DD/MM/YYYY`."""
    lower = layout.lower()
    if lower == "yyyy-mm-dd":
        return ISO_DATE
    if re.fullmatch("yyyy-mm-ddthh:mm(:ss)?z", lower):
        return _TIMESTAMP
    if "z" in lower or "mmm" in lower:
        raise Unreadable
    regex, good, is_clock = "", "", lower == "mm:ss"
    sixty = ("[0-5][0-9]", "30")
    fields = {"yyyy": ("[0-9]{4}", "2031"), "yy": ("[0-9]{2}", "31"), "dd": (_DAY, "09"), "ss": sixty}
    for part in re.findall("yyyy|yy|mm|dd|hh|ss|.", lower):
        is_clock |= part == "hh"
        fields |= {"hh": ("([01][0-9]|2[0-4])", "14"), "mm": sixty if is_clock else (_MONTH, "03")}
        piece, example = fields.get(part, (escaped(part.upper()), part.upper()))
        regex, good = regex + piece, good + example
    pattern = Pattern(f"^{regex}$", f"be written as {layout}", good, "9 March", f"Format: {layout}")
    return replace(pattern, time_kind="moment" if lower.startswith("yyyy-mm-ddthh") else "other")


def given_pattern(regex: str) -> Pattern:
    try:
        re.compile(regex)
    except (re.error, OverflowError):
        raise Unreadable from None
    # Look-around, back-references and flags depend on the platform's dialect, which is unknown.
    if re.search(r"\(\?|\\[^dws\W]|\[:", regex):
        raise Unreadable
    return Pattern(regex, f"match the pattern {regex}", "", "~ ~", f"Format: {regex}")
