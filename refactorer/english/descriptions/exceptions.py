"""Words elsewhere in a description that make an exception to a rule."""

from collections.abc import Iterator, Sequence

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.clauses import Reading
from refactorer.english.descriptions.constraints import Bound, Constraint, OneOf, Pattern, TimeBound
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.quantities import read_quantity

_OF_ANY_RULE = (
    r"excepted|exceptions? (?:can|may|are|is|for|need|require|exist)\w*|the exception|exempt\w*|carve-?out|(?:can|may) (?:be )?(?:overrid|waive|bypass)\w*|waive[dr]|unless (?:\w+ )?(?:approv|authori)\w+"
    r"|no longer (?:appl|enforced|limit|requir|matter|hold|exist|in force)\w*|not (?:a hard|strict|binding)|(?:it|this|that|limit|rule|cap)(?: \w+)? (?:is|does) not (?:enforced|apply|valid for)|^not enforced|not applicable (?:to|for)"
    r"|(?:does|do) not (?:apply|reject|refuse|block|count against)|(?:is|are) not (?:rejected|refused|blocked)|no (?:cap|limit|max\w*)(?! on)|soft (?:limit|cap|max\w*)|rule of thumb|n/a (?:for|to)|can still|no (?:\w+ )?(?:cut-?off|cap|limit|ceiling) for"
    r"|(?:can|may) (?:go (?:over|above|beyond|higher|up)|exceed)|still (?:accept|take|allow|submit|file|record|log)\w*|not (?:exhaustive|complete|limited)|open enum|```"
    r"|(?:only|just) (?:an? )?(?:advice|suggestion|recommendation|preference|target|guide|guideline|hint|warning)|(?:that|this) is (?:only|just) for|(?:it|this|that|limit|rule|cap) (?:only )?applies (?:only )?(?:to|for|when|if)"
)
# These are often about something else, so they count only where nothing says that other values are refused.
_OF_THE_RULE_BEFORE = (
    r"anyway|except(?! -?[0-9]\b)|overrid(?:e|es|den|able)|used to be|not enforced|guidelines?|regardless|however|apart from|aside|barring|alternatively"
    r"|(?:can|may) also (?:be(?! (?:read|seen|found|used|changed))|use|enter|pass|specify|accept|type|give|take|set)|also (?:accept|allow|valid|fine|ok|support|work|possible)\w*|(?:is|are) (?:fine|ok|okay)"
    r"|withdrawn|lifted|scrapped|abolished|(?:was|been) (?:removed|dropped|true)|is gone|removed in|whatever|their own(?: (?:figure|value|ones?|amount))?$|their call|(?:record|log|accept|take|submit|enter|file|save)\w* [\w ]*in (?:every|any) case"
    r"|not bother|the actual(?: value| figure| reading|$)|old (?:policy|rule|limit|portal|system|form)|by itself"
)
_HARMLESS = (
    r"(?:today|same[-\s]day|[0-9]+|decimals?|zero|both ends|half \w+|halves|fractions|cents|nicknames|scans|(?:none(?: at all)?)|empty(?: list)?|either case|any case)(?: itself)? (?:is|are) (?:fine|ok|okay)"
    r"|no exceptions?|-?[0-9]+ (?:for|means) no \w+|(?:can|may) (?:also be|be also) empty|(?:for )?more (?:info\w*|details?|time|about|clear|useful|per \w+)|(?:once|learn|read|no|not|never|not any|not one|euros?|dollars?) more|(?:see|described|listed|shown) (?:above|below)"
    r"|(?:do not|never) (?:make up|invent|guess|offer|suggest) (?:any )?(?:other|new|additional) \w+|any other [\w ]+ returns (?:an? )?(?:error|4[0-9]{2})|with longer text [a-z ]*shorten|(?:lower|higher) (?:values to|\w+s (?:mean|give|make))\b[^;]*|the (?:higher|lower) the\b[^;]*|not less|no (?:top|upper) limit|each other|one another|lower[-\s]?case|no longer be|(?-i:REST)|\w+ than (?!that|this|it|the (?:limit|cap|max|min)|[$€£]?[0-9])\w+"
)
_AN_ORDER = (
    r"(?:do not|never) (?:add|mention|include|translate|suggest|offer|share|send|show|edit|change|round)"
)
_NOT_A_NUMBER = r"(?!(?: than| of)?~(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b|(?: than| of)?~[$€£]?[0-9]|-)"
_MENDED = r"coerc\w+|clamp\w+|snaps? to|(?:treated|interpreted) as"
_BEYOND = {
    "max": rf"(?<![0-9]\s)(?<!or\s)(?<!and\s)(?:more|(?<!no\s)longer|larger|higher|bigger|heavier|greater|excess|exceed\w*|(?:above|over|beyond|past)(?= (?:that|this|it|the (?:limit|cap|max\w*))|$)){_NOT_A_NUMBER}"
    rf"|the (?:rest|difference|remainder)|extras|overflow|truncated|cut (?:off|it)|trimmed|capped|rounded down|reduced|lowered|{_MENDED}",
    "min": rf"(?<!or\s)(?:less|fewer|smaller|shorter|lower|(?:below|under)(?= (?:that|this|it|the min\w*)|$)){_NOT_A_NUMBER}|rounded up|raised to|increased to|padded|clamp\w+",
}
_BEYOND_IN_TIME = {
    "max": r"(?:anything|any|if|for|dates?) (?:\w+ ){0,2}(?:later|further|beyond)|(?:later|future) (?:dates?|ones|requests)|further out",
    "min": r"sooner|older|earlier|short(?:er)? notice|(?<!no\s)(?<!the\s)same[-\s]day|backdat\w+|past (?:dates?|ones)|late (?:claims|ones|requests|submissions)|urgent\w*|rush|emergenc\w+|expedit\w+",
}
_WORKING_DAYS = r"(?<!next\s)(?:business|working|trading|school|biz) days?|work~days|(?:sunday|weekends?|holidays)(?: \w+)? not count\w*|weekdays|(?:excluding|not counting|skip\w*) weekends|mon(?:day)?~(?:to|-)~fri(?:day)?|not calendar|weekends (?:and holidays )?(?:do not count|excluded)"
_OPEN_LIST = (
    r"(?:any(?:thing|one)?|something|some|for) (?:else|others?)|others|other (?:\w+s|value)|custom|free[-\s]?(?:text|form)|the rest|etc|and so on|on the fly"
    r"|not (?:listed|(?:on|in) the list)|none of|unlisted|have any|most common|closest|choice is free|(?:additional|more|new) (?:values|options|\w+s (?:may|can|will) be added)|unknown values"
)
_OPEN_FORM = r"convert\w*|strip(?:s|ped)|we (?:strip|swap|replace)|normali[sz]\w+|reformat\w*|other formats?|any format|as (?:written|printed|typed|given)|(?:old|older|legacy) (?:ones|\w+s)|elsewhere|does for you|(?:may|can) use an? \w+ (?:here|instead)|we (?:add|fix|lowercase)|the (?:string|word|literal|keyword) [`'\"]\S+|automatically (?:add|prefix|lower)\w*|pass what"
_SEVERAL_KINDS = r"(?:(?!(?:of|for|to|that|which|in|on)\b)[\w-]+,? ){1,12}?(?:or \w+|\w+, \w+ \w+,)"
_CHARACTERS = (
    r"spaces?|hyphens?|dash(?:es)?|underscores?|periods?|dots?|symbols|punctuation|special characters"
)
_OUTSIDE = r"(?:if|when)(?: (?:it|they|there|that|this) (?:is|are|does|do))?(?: not| so)?|(?:[a-z ]+ )?(?:outside|out of)(?: of)? (?:that|this|those|(?:the )?range)[a-z -]*"
_OBSERVED = r"readings?|reads|measured|observed|right now|as found|recorded on|sensor|thermo\w+|gauge|is seeing|shown in|left on (?:the|their)|current(?:ly)?|speed test|trace|monitoring|actually|how late|overdue"


def unread(readings: Sequence[Reading]) -> Iterator[str]:
    """Each sentence with its rules and refusals blanked out."""
    for reading in readings:
        text = reading.text
        for clause in reading.clauses:
            if clause.kind in ("rule", "refusal"):
                text = text[: clause.start] + ";" * (clause.end - clause.start) + text[clause.end :]
        yield text


def _remarks(readings: Sequence[Reading]) -> Iterator[tuple[int, str]]:
    """The clauses that are not understood, but for those that say what the slot is. Each with its sentence."""
    is_opening = True
    for position, reading in enumerate(readings):
        is_refusing = mentions(cues.REFUSED, reading.text) and not mentions(
            r"not (?:reject|refus|block)\w*", reading.text
        )
        for clause in reading.clauses:
            said = reading.words_of(clause)
            is_opening = is_opening and not position and clause.kind != "rule"
            if (
                clause.kind == "other"
                and not is_opening
                and not (
                    is_refusing
                    and mentions(f"{cues.REFUSED}|if", said)
                    and not mentions("not (?:valid|applicable) (?:for|to)", said)
                )
            ):
                yield position, phrase(_HARMLESS).sub(" ", said)


def exception_to(topic: Topic, readings: Sequence[Reading], constraint: Constraint) -> str | None:
    """The words, if there are any."""
    is_backed = any(clause.kind == "refusal" for reading in readings for clause in reading.clauses)
    stated = next(
        (at for at, each in enumerate(readings) if any(constraint in c.constraints for c in each.clauses)), 0
    )
    signs = []
    if isinstance(constraint, Bound):
        is_sign = constraint.side == "min" and constraint.limit == 0
        if (
            constraint.measure == "value"
            and not (is_sign or is_backed)
            and (seen := phrase(_OBSERVED).search(topic.opening))
        ):
            return seen[0].strip()  # what was measured may well be outside what it ought to be
        if words := _threshold_beyond(topic, readings, constraint):
            return words
        if (constraint.measure == "value" and not is_sign) or constraint.limit > 1:
            signs.append(_BEYOND[constraint.side])
    elif isinstance(constraint, TimeBound):
        signs += [_BEYOND_IN_TIME[constraint.side], *[_WORKING_DAYS] * (abs(constraint.amount) > 1)]
    elif isinstance(constraint, OneOf):
        signs += [_OPEN_LIST] * (not is_backed)
    elif isinstance(constraint, Pattern):
        if stated and (kinds := phrase(_SEVERAL_KINDS).match(topic.opening)):
            return kinds[0].strip()
        signs.append(_OPEN_FORM)
        if constraint.regex.startswith("^[") and constraint.regex.endswith("*$"):
            signs.append(rf"^(?!.*\b(?:no|not|without)\b).*\b(?:{_CHARACTERS})")
    for position, said in _remarks(readings):
        is_near = not is_backed and stated <= position <= stated + 2
        # An order about something else has its own exceptions: "Do not add a date unless they gave one".
        is_an_order = position > stated and after(_AN_ORDER, readings[position].text, 0) is not None
        near = [_OF_THE_RULE_BEFORE, *["^unless"] * (not is_an_order)] * is_near
        for sign in (_OF_ANY_RULE, *signs, *near):
            if match := phrase(sign).search(said):
                return match[0].strip()
    return None


def _threshold_beyond(topic: Topic, readings: Sequence[Reading], bound: Bound) -> str | None:
    """Something is said to happen to values that the bound would refuse: "Executives can bring up to 8"."""
    for position, reading in enumerate(readings):
        is_refusing = any(mentions(cues.REFUSED, each.text) for each in readings[position : position + 2])
        for clause in reading.clauses:
            said = reading.words_of(clause)
            if clause.kind != "other" or mentions(cues.REFUSED, said):
                continue
            for other in (
                clause.predicate.holds
                if clause.predicate
                and not reading.tail_of(clause).strip().endswith("character")
                and not mentions(f"{cues.DENYING}|the negative|(?:when|if) the \\w+ has", said)
                else ()
            ):
                if (
                    isinstance(other, Bound)
                    and other.measure == bound.measure
                    and _reaches_beyond(other, bound)
                ):
                    return said
            if position and not is_refusing and phrase(_OUTSIDE).fullmatch(said):
                return said
            cue = (
                phrase(r"(?:can|may|gets?|allowed) (?:\w+ ){0,2}?(?=[$€£]?[0-9])").search(said)
                if topic.is_numeric
                else None
            )
            amount = read_quantity(said, cue.end()) if cue else None
            if (
                amount
                and bound.side == "max"
                and amount.value > bound.limit
                and not said[amount.end :].strip()
            ):
                return said
    return None


def _reaches_beyond(other: Bound, bound: Bound) -> bool:
    further = (other.limit - bound.limit) * (1 if bound.side == "max" else -1)
    return further > 0 or (further == 0 and other.side != bound.side and (other.strict or bound.strict))
