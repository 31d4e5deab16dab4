"""Rules that are fused into the words which say what the slot is. Those words cannot vouch for themselves."""

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.clauses import Clause, Reading
from refactorer.english.descriptions.constraints import Bound, Constraint, OneOf, Pattern, TimeBound
from refactorer.english.descriptions.leads import plain_tail, read_lead
from refactorer.english.descriptions.topic import END_OF_HEAD, Topic
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.words import nouns, words

_HEDGE = r"if|unless|except|usually|typically|normally|ideally|preferably|recommended|e\.g|such as|(?<!'d\s)(?<!would\s)like|including"
_ALTERNATIVES = r"(?:id|name|email|key|date|url|address|number|timestamp|code|path|username)s? or|either"
# After a rule, these go on to say what the slot is.
_DESCRIBING = r"(?!per\b)(?:\w+ing|used|to(?= [a-z])|that|which|when|with the|of|for|on which|at which)"
_FORM_NOUNS = cues.vocabulary(
    "string code number id identifier value pin timestamp date uuid color colour time integer text name"
)
_DETERMINER = r"(?:(?:this (?:\w+ ){1,2})?specifies )?(?:(?:an?|the) )?(?:(?:client-generated|iso|unique|optional|required|last|full) )*"


def is_fit_opening(text: str) -> bool:
    """In "A name or an ID (6 digits)", the rule is about one of the two."""
    return not mentions(
        f"{_HEDGE}|{_ALTERNATIVES}", text.replace(" if ", " ") if after("whether", text, 0) else text
    )


def rule_in_opening(
    topic: Topic, reading: Reading, clause: Clause, read: tuple[Constraint, ...] | None
) -> tuple[Constraint, ...] | None:
    """`read` is what the clause would state if it stood anywhere else."""
    predicate = clause.predicate
    assert predicate
    before, said = (
        reading.text[clause.start : clause.predicate_start],
        reading.text[clause.predicate_start : predicate.end],
    )
    behind = reading.text[predicate.end : clause.end]
    if (
        not is_fit_opening(before)
        or mentions("or", behind.partition(" that ")[0])
        or mentions(f"{cues.SUPPOSING}", phrase("(?:^|ing|for|of) when|(?<=ing)~when").sub("", behind))
    ):
        return None
    is_bare = phrase(_DETERMINER).fullmatch(f"{before} ") is not None or not before.strip()
    head = END_OF_HEAD.split(before, maxsplit=1)[0]
    link = before[len(head) :]
    if after("alpha\\w*", said, 0) and behind.strip():
        return None  # it may be part of a name, as in "Alphanumeric Sender ID"
    is_a_choice = phrase(r"(?:sorted|ordered) (?:in|by)~$|^whether (?:\w+ ){1,3}is~$").search(before)
    if predicate.is_list and said[0] in "`'\"" and is_a_choice:
        return predicate.holds
    if (
        read
        and (is_bare or mentions("must|shall|should|has to|can|may|one of", link + said))
        and not mentions(cues.SCOPING + "|of", link)
    ) or (read and after("accepts|must|can|(?:text|string|value) not", before, 0)):
        return read
    holds = predicate.holds
    goes_on = plain_tail(topic, behind) is not None or after(_DESCRIBING, behind, 0) is not None
    if (
        mentions(cues.DENYING, before)
        or not holds
        or (any(isinstance(each, OneOf) for each in holds) and not mentions("one of", said))
    ):
        return None
    if (
        all(isinstance(each, Pattern) for each in holds)
        and (
            after("in|as|using|formatted|given|with format", said, 0)
            or phrase("as~$").search(before)
            or (after("format", said, 0) and phrase("with~$").search(before))
        )
        and predicate.stands_alone
    ):
        return (
            holds if goes_on and not mentions("returns?|returned|shown?|displayed|output", before) else None
        )
    if is_bare:
        # "A 6-digit code", "A positive integer that ..."
        named = nouns(END_OF_HEAD.split(behind, maxsplit=1)[0])[-1:]
        names_the_slot = (
            not named
            or named[0] in _FORM_NOUNS
            or named == nouns(topic.name)[-1:]
            or (topic.is_list and topic.is_called(named[0]))
        )
        is_adjective = mentions(
            r"digits?|characters?|letter|future|past|uuid|guid|numeric|hex\w*|integer|number|iso|rfc|e\.164|valid",
            said,
        )
        is_size = predicate.stands_alone and all(
            isinstance(each, Bound) and each.measure == "count" for each in holds
        )
        return holds if names_the_slot and (is_adjective or is_size) else None
    # Whatever follows "a list of up to 20" names its elements.
    goes_on |= phrase("(?:list|array) of~$").search(before) is not None and not mentions(
        f"{cues.SCOPING}|each|or", behind
    )
    if any(isinstance(each, TimeBound) for each in holds) or not goes_on:
        return None
    if after("on a scale|in the range", said, 0) or (
        mentions("uuid|guid", said)
        and not words(link)
        and mentions(r"\w*ids?|token|key", " ".join(nouns(topic.name)))
    ):
        return holds
    # "A list of up to 8 ...", "An integer between ...", "Heading level 0-6"
    is_size = all(
        isinstance(each, Pattern) or (isinstance(each, Bound) and each.measure != "value") for each in holds
    )
    is_range = len(holds) == 2 and predicate.is_exhaustive
    is_named = not _FORM_NOUNS.isdisjoint(nouns(head)[-1:]) or nouns(head)[-1:] == nouns(topic.name)[-1:]
    if phrase("of|with(?: a)?(?: length(?: of)?)?|that contains|containing").fullmatch(link.rstrip()):
        return holds if is_size and predicate.stands_alone else None
    is_number = mentions("integer|number|value", head) and len(words(head)) < 4
    # Hardly anything but a scale runs from 0 to 1 or to 100.
    limits = [each.limit for each in holds if isinstance(each, Bound) and each.measure == "value"]
    if is_range and limits in ([0, 1], [0, 100]) and (not behind.strip() or after("that|which", behind, 0)):
        return holds
    return (
        holds
        if not words(link) and is_named and (is_range or is_number) and read_lead(topic, head, False)
        else None
    )
