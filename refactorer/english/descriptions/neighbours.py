"""Whether the clauses around a rule, or the sentence before it, might limit it to some cases or hedge it."""

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.clauses import Clause, Reading
from refactorer.english.descriptions.constraints import OneOf, Pattern, TimeBound
from refactorer.english.descriptions.leads import refuses, unknown_words
from refactorer.english.descriptions.openings import is_fit_opening
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.words import nouns, words

BARE_VERB = (
    rf"(?:it |is |are )?(?:be|{cues.LINKING}|{cues.ADMITTING})?(?:~(?:an?|any|anything|of|in|for|with|also))*"
)
_HARMLESS = (
    r"(?:if|when) (?:specified|set|provided|given|present|supplied|used|applicable|setting this(?: \w+)?)|ideally [a-z ]+|in (?!case)(?:the )?\w+(?: \w+s)?"
    r"|except -?[0-9]|or the word \S+|or (?:`?-?[0-9]+`?|\"[^\"]+\"|'[^']+'|`[^`]+`|N/A) (?:for|to|if|when|meaning|which means) [a-z' ]+"
    rf"|or (?:it is not|we can not) [a-z ]+|or (?:it|the(?: \w+){{1,3}}?) (?:will )?(?:{cues.REFUSED})(?: on)?(?: it)?|starting today|(?:without|no) (?:decimals|(?:the )?country code(?: or spaces)?|spaces(?: or \w+)?)|where -?[0-9]+ (?:is|means) [a-z ]+|not more,? not less"
    rf"|(?:under|per|pursuant to|according to|as per) (?:the |our )?[\w -]*(?:policy|document|rules|contract|law)(?: [0-9.]+)?|{cues.FILLER}"
)
_UNITS = "usd|eur|euros?|gbp|inr|chf|dollars|celsius|fahrenheit|utc|gmt|[kmgt]b|percent"
_VERB_FIRST = rf"which|that|must|shall|should|can|may|will|needs?|not|no|only|{cues.LINKING}"


def is_harmless(reading: Reading, clause: Clause) -> bool:
    return phrase(_HARMLESS).fullmatch(reading.words_of(clause)) is not None


def is_narrowed(topic: Topic, reading: Reading, index: int) -> bool:
    clauses, previous = reading.clauses, reading.previous
    while index and clauses[index - 1].kind == "rule" and not reading.is_opening(index - 1):
        if not phrase(BARE_VERB).fullmatch(reading.lead_of(clauses[index]).rstrip()):
            break
        index -= 1  # it stands or falls with the first of its series
    if previous and previous.previous and all(clause.kind == "other" for clause in previous.clauses):
        refers_to_it = after("it|this|they|then", reading.text, 0)
        is_no_case = after(
            "(?:if|when) (?:unspecified|unset|omitted|not (?:set|given|specified|provided))|for (?:each|example|more|details)",
            previous.text,
            0,
        )
        if after("for|if|when" if refers_to_it else "for", previous.text, 0) and not is_no_case:
            return True
    if (
        index
        and previous
        and phrase(r"in (?:the )?(?-i:[A-Z]\w+|US|UK|EU)").fullmatch(reading.words_of(clauses[0]))
        and not mentions(_UNITS, reading.words_of(clauses[0]))
    ):
        return True  # "In Japan, ..."
    return any(
        _narrows_what_follows(topic, reading, position, index)
        if position < index
        else _narrows_what_precedes(topic, reading, position)
        for position, other in enumerate(clauses)
        if other.kind == "other" and position != index and not is_harmless(reading, other)
    )


def _narrows_what_follows(topic: Topic, reading: Reading, position: int, index: int) -> bool:
    other, rule = reading.clauses[position], reading.clauses[index]
    said, joint = reading.words_of(other), reading.joint(position + 1)
    if joint == "/":
        return True  # it is one of the two
    if _is_a_bare_length(reading, rule) and joint != ":" and not mentions(cues.HEDGING, said):
        return after(f"{cues.SCOPING}|{cues.SUPPOSING}", said, 0) is not None and not after(
            "with(?:out)?", said, 0
        )
    if reading.is_opening(position):
        return not is_fit_opening(said)
    if position and after("as (?:that|this|it|they) (?:is|are)", said, 0):
        return False  # a reason
    if reading.depth_at(other.start) > reading.depth_at(rule.start):
        return False
    if (
        after("(?:the )?defaults?", said, 0)
        and joint == "and"
        and after(r"(?:the )?(?:max|min)\w*", reading.words_of(rule), 0)
    ):
        return False
    if joint == "(" and mentions("or", said) and not other.predicate:
        return True  # it is about one of the two
    is_cut_off = not set(";*").isdisjoint(reading.text[other.end : rule.start])
    is_firm = mentions("must|hard|absolute|not|never", reading.words_of(rule))
    is_part_of_the_opening = reading.previous is None and after("by|as|in|from|at|on|to", said, 0)
    if after(f"{cues.SCOPING}|{cues.SUPPOSING}|to", said, 0) and not is_part_of_the_opening:
        return not (is_cut_off and is_firm and reading.clauses[position + 1].kind == "other")
    if mentions(f"{cues.SUPPOSING}|{cues.HEDGING}", phrase("including").sub("", said)):
        return not (is_firm and (is_cut_off or reading.joint(index) == "but"))
    is_plain = not unknown_words(topic, reading.lead_of(other) if other.predicate else said)
    if is_cut_off or is_plain or (reading.previous is None and joint != ":"):
        return False
    if joint == ":":
        return len(words(said)) < 4 and not mentions(
            "only|strict", said
        )  # a label names a case: "UK: 8 digits"
    # Without a subject of its own, a rule is about whatever the words before it are about.
    has_subject = words(reading.lead_of(rule)) and not after(_VERB_FIRST, reading.lead_of(rule), 0)
    subject = phrase(rf"((?:it|this|the \w+|\w+s) )?(?:{cues.REQUIRING}|can|may)").match(said)
    is_of_the_slot = subject and not unknown_words(topic, subject[1] or "")
    is_its_twin = other.predicate and after(r"[0-9]|\w+ is", reading.words_of(rule), 0)
    is_an_adjective = joint == "," and (
        (len(words(said)) < 3 and mentions(r"case \w+|unique|optional|immutable", said))
        or (position and after("no", said, 0))
    )
    return not (is_an_adjective or has_subject or is_of_the_slot or is_its_twin or joint == "so")


def _is_a_bare_length(reading: Reading, clause: Clause) -> bool:
    """As in "..., 8-63 characters", which is hardly ever about anything but the value."""
    is_length = all(getattr(each, "measure", "") == "length" for each in clause.constraints)
    is_bare = (
        phrase("(?:with an? length of)?").fullmatch(reading.lead_of(clause).rstrip()) is not None
        and not reading.tail_of(clause).strip()
    )
    return bool(clause.constraints) and is_length and is_bare


def _narrows_what_precedes(topic: Topic, reading: Reading, position: int) -> bool:
    clause, earlier, joint = reading.clauses[position], reading.clauses[position - 1], reading.joint(position)
    said = reading.words_of(clause)
    if any(reading.joint(each) in ("because", "since", ";") for each in range(1, position)) or joint in (
        "because",
        "since",
    ):
        return False
    if (
        joint == ","
        and after("when", said, 0)
        and phrase("[0-9]{4}(?:-[0-9-]+)?$").search(reading.words_of(earlier))
    ):
        return not all(
            isinstance(each, TimeBound) for each in earlier.constraints
        )  # "by 1 May 2027, when it ends"
    if joint == "otherwise" and after(r"(?:it|we|the \w+) can not", said, 0):
        return False
    if after(cues.EXCEPTING, f"{joint} {said}".lstrip(",;()-–— "), 0) and not (
        joint == ";" and after("if|when", said, 0)
    ):
        is_more_of_the_rule = joint in ("but", "otherwise") and (clause.predicate or refuses(topic, said))
        return not is_more_of_the_rule or bool(unknown_words(topic, said))
    if (
        joint == "so"
        and mentions("those|them|that is why|if it", said)
        and not mentions(cues.REFUSED, reading.text[clause.start :])
    ):
        return True  # something else is done with a value that breaks it
    if earlier.kind != "rule" or joint == "*" or (joint == ")" and reading.previous is None):
        return False
    if after(f"(?:only |just )?(?:{cues.SCOPING})", said, 0) and (
        joint == "(" or not after("with|without|as|in", said, 0)
    ):
        return True
    if joint in (":", "->", "=>", "=") and not refuses(topic, said):
        return True  # a consequence
    if joint in (",", "and") and after(
        rf"[$€£]?[0-9][\w,.]*(?: (?!is\b)\w+)? (?:{cues.SCOPING}|{cues.SUPPOSING}|elsewhere)(?! the (?:most|least))",
        said,
        0,
    ):
        return not clause.predicate  # another limit, for other cases
    if mentions(cues.HEDGING, said) and len(nouns(said)) < 4 and joint != ";":
        return True
    is_one_more_value = any(isinstance(each, OneOf) for each in earlier.constraints) and len(words(said)) < 3
    return (joint == "," and is_one_more_value) or (
        joint in (",", "and")
        and _is_threshold(reading, earlier)
        and not (refuses(topic, said) or after("we (?:do|can) not", said, 0))
    )


def _is_threshold(reading: Reading, clause: Clause) -> bool:
    """As in "50 or more, call the manager"."""
    is_bare = skip("at|for|with|from|anything", reading.text, clause.start) >= clause.predicate_start - 1
    is_of_size = not any(isinstance(each, OneOf | Pattern) for each in clause.constraints)
    names_a_limit = mentions(
        r"max\w*|min\w*|most|least|limit\w*|tops|cap\w*|earliest|latest|up to|no|only|characters?|chars",
        reading.words_of(clause),
    )
    return reading.clauses[0].kind == "rule" and is_bare and is_of_size and not names_a_limit
