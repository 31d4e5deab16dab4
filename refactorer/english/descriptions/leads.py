"""Reads the words before and after a predicate: whom it is about, with what force, and whether it is denied."""

from dataclasses import dataclass
from typing import Literal

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.words import last_noun, nouns, singular, words
from refactorer.tokens.counting import count_text

Force = Literal["none", "says", "may", "must"]

_VERBS = "|".join(
    (cues.REQUIRING, cues.PERMITTING, cues.DENYING, cues.REFUSING, cues.LINKING, cues.GIVING, cues.ADMITTING)
)
_FINITE = rf"must|shall|should|can|may|will|do|does|is|are|has|have|not|never|only|just|needs?|requires?|demands|wants|expects|sets|{cues.ADMITTING}|{cues.REFUSING}|goes|go|runs?"
_IF_GIVEN = r"(?:if|when) (?:it is |this is )?(?:specified|defined|set|provided|given|present|supplied|used|setting this(?: \w+)?)"
_REASON = r"by (?:the )?law|be informed that|(?:as )?per (?:\w+ )?policy|for \w+ reasons|these days|i'?m afraid|^\s*\w+ (?:says|insists)(?: that)?|^because of [\w -]+?(?= it\b)|^defaults to \S+ with|^as an? (?:score|number|rating)~$"
_HARMLESS_TAIL = (
    rf"{_IF_GIVEN}|(?:per|in|for) (?:a |an |the |each |any )?(?:single |one )?(?:request|order|call|batch|booking|submission|transaction|claim|run|go|job|item|event|message)"
    r"|(?:can|may|must|shall|should) be (?:\w+(?:ed|en)|sent|set)|to (?:\w+ )?(?:it|submit|save|proceed|continue)$|under (?:the|our) [\w -]+ policy|relative to the (?:time of the request|current \w+)"
    r"|(?:in|for) this (?:\w+)$|(?:are|is) (?:available|recogni[sz]ed)$|per (?:employee|person|user)$|in~case [a-z ]+$|under any circumstances?|no matter [a-z' ]+$|lol|i'?m afraid|anywhere|in it|after that|(?:that|which) exists?$"
    r"|with(?:out)? (?:an? )?(?:explicit )?time~zone|for now|at once|in all|of course|obviously|nos\.|compliant|(?:incl(?:\.|uding)|counting) the (?:prefix|[#@+])|signs$"
)
_OR_ELSE = rf"or (?:else )?(?:it|they|the \w+|(?-i:[A-Z]\w+)) (?:\w+ ){{0,2}}?(?:{cues.REFUSED}|not \w+|looks|wrong|blows up|breaks|crashes)(?: \w+){{0,3}}$|or \w+ (?:will )?(?:{cues.REFUSING}) it$|or the \w+ (?:falls over|dies|complains|crashes|breaks)$|or (?:people|we|they) (?!can (?:also|use))\w+(?: \w+){{1,4}}$"
_ROLES = cues.vocabulary(
    "manager admin contractor director intern staff member lead executive guest vp exec anyone everyone most some many few other"
)
_RULE_MAKERS = cues.vocabulary(
    "security compliance legal finance payroll procurement audit hr it facilities policy law team desk shop bank system tool app service"
    " platform portal form api directory database site office department company kitchen reception mailroom support accounting"
)
_AGENTS = frozenset({"we", "they", "you", "user", "i", "nobody", "requester"})


@dataclass(frozen=True)
class Lead:
    force: Force
    denials: int = 0
    is_supposed: bool = False  # after "if"
    has_own_subject: bool = True  # not something else, which takes or refuses the value
    unknown_word_count: int = 0


def unknown_words(topic: Topic, text: str) -> list[str]:
    """The words that are neither the grammar's nor the slot's own."""
    return [word for word in own_words_in(text) if not topic.is_called(word, anywhere=True)]


def own_words_in(text: str) -> list[str]:
    """The words that are not the grammar's."""
    # The country, and not the pronoun.
    text = phrase("(?:in|for|outside) (?:the )?(?-i:US)").sub(" in America", text)
    found = nouns(phrase(_VERBS).sub(" ", text))
    return [
        word
        for word in found
        if not (
            word in cues.FUNCTION_WORDS
            or word in cues.RULE_WORDS
            or word.endswith(("ably", "arily", "orily", "ively"))
        )
    ]


def read_lead(topic: Topic, text: str, is_backed: bool, is_limit: bool = False) -> Lead | None:
    """None if the words might be about something else.

    `is_backed`: the description refuses other values. `is_limit`: the predicate is a rule in itself.
    """
    text = phrase(f"{_IF_GIVEN}|{_REASON}|^with(?= (?:a )?length)").sub(" ", text)
    supposed = after("if|when|in case", text, 0)
    text = text[supposed or 0 :]
    if mentions(f"{cues.HEDGING}|{cues.SUPPOSING}|without|than|or|together|combined|sum|add up|^say", text):
        return None
    if not topic.is_list and mentions("each|every(?! one of them)", text):
        return None  # "each line" is a part of the value
    verb = phrase(_FINITE).search(text)
    subject, rest = (text[: verb.start()], text[verb.start() :]) if verb else (text, "")
    denials = len(phrase(cues.DENYING).findall(text)) + mentions(cues.REFUSING, text)
    others, unknown = unknown_words(topic, subject), unknown_words(topic, rest)
    if '"' in subject or (after(cues.SCOPING, subject, 0) and words(subject)[1:]):
        return None
    if topic.is_list and after("each|every|all", subject, 0) and len(words(subject)) == 2:
        others = others if mentions("ha(?:s|ve)(?! to)", rest) else []  # another word for an element
    if not verb and mentions("returns?|shows?|displays?", text):
        return None
    if topic.is_list and not verb and after("send", text, 0):
        return Lead("must")
    if after("you|they|(?:the )?users?", subject, 0):
        rest = phrase("send").sub(" give", rest)
        unknown = unknown_words(topic, rest)
    if others and not verb:
        # "The plan's maximum is", "Payroll caps it at"
        is_owner = (
            is_limit
            and len(others) == 1
            and not (others[0].endswith("ed") or after("only", subject, 0))
            and _is_gatekeeper(subject)
            and not mentions(cues.HANDLING, subject)
        )
        return Lead("none", denials, bool(supposed), False, 1) if is_owner else None
    if unknown and after(r"only \w+~$", text, 0):
        return None  # "only accurate up to"
    if unknown or others:
        is_linked = mentions(r"be|is|are|contain\w*|ha(?:s|ve)(?! to)|stay|include", rest) and not mentions(
            cues.ADMITTING, rest
        )
        is_limited = (
            is_limit and rest.strip().lower() == "is" and after("the|our", subject, 0)
        )  # "the form is limited to"
        takes_it = is_limited or (
            mentions(f"{cues.ADMITTING}|needs|requires|demands|wants|sets|{cues.GIVING}", rest)
            and not unknown
        )
        is_firm = (
            denials
            or is_backed
            or mentions("only", rest)
            or (is_limit and after("can" if others else "can|must|shall", rest, 0))
        )
        if (
            (is_linked and not is_limited)
            or len(unknown) > 1
            or mentions(cues.HANDLING, phrase("needs? to").sub("", rest))
            or not (is_firm or takes_it)
        ):
            return None
        is_agent = not others and (
            not subject.strip() or not _AGENTS.isdisjoint(nouns(subject)) or after("the", subject, 0)
        )
        is_one_team = len(words(subject)) == 1 and after(
            "only (?:carries|stocks|offers|takes|accepts|does)", rest, 0
        )
        if not (
            is_agent or is_one_team or (_is_gatekeeper(subject) and not mentions("should|must|shall", rest))
        ):
            return None
        if others and mentions("needs|requires", rest) and not (is_backed or _makes_rules(subject)):
            return None  # "free shipping requires $50" is no limit on an order
    elif mentions(cues.HANDLING, phrase("needs? to").sub("", rest)) and not mentions("be|is|are", rest):
        return None  # the verb may be one of the slot's own words: "we only reimburse"
    return Lead(_force(text), denials, bool(supposed), not others, len(others) + len(unknown))


def vouched_lead(text: str) -> Lead | None:
    """For a list or a range that is followed by "and nothing else": any plain words will do."""
    is_plain = not mentions(f"{cues.HEDGING}|{cues.SUPPOSING}|{cues.DENYING}|{cues.HANDLING}|for", text)
    return (
        Lead("says", 0, False, False, len(words(text)))
        if is_plain and _ROLES.isdisjoint(nouns(text))
        else None
    )


def _force(text: str) -> Force:
    if mentions(f"{cues.REQUIRING}|only", text):
        return "must"
    if after(r"(?:please |kindly )?(?:enter|provide|give|pick|choose|select|specify|supply|accept)", text, 0):
        return "must"
    if mentions(f"{cues.PERMITTING}|{cues.ADMITTING}", text):
        return "may"
    return (
        "says"
        if mentions(f"{cues.LINKING}|{cues.GIVING}", text) or after(r"(?:we|they|you) \w+", text, 0)
        else "none"
    )


def _is_gatekeeper(subject: str) -> bool:
    """One thing, such as a system or a team. A plural or a role is a class of cases."""
    named = [word for word in words(subject) if word not in ("the", "our", "their", "this")]
    is_one = (
        bool(named)
        and len(named) <= 3
        and (singular(named[-1]) == named[-1] or after("the|our", subject, 0) is not None)
    )
    return (
        is_one
        and named[0] not in ("a", "an")
        and _ROLES.isdisjoint(named)
        and not mentions(cues.SCOPING, subject)
    )


def _makes_rules(subject: str) -> bool:
    """A team, a system or someone who does the work."""
    head = last_noun(subject)
    is_a_name = subject.split()[-1].isupper() or count_text(f" {head}") > 1
    return head in _RULE_MAKERS or head.endswith(("er", "or")) or is_a_name


def refuses(topic: Topic, text: str) -> bool:
    """Whether the words turn the value down, and leave no way round."""
    verdict = phrase(cues.REFUSED).search(text)
    if (
        verdict is None
        or mentions(f"^or|{cues.NOTICE_OF_REFUSAL}", text.lstrip())
        or len(unknown_words(topic, text[: verdict.start()])) > 1
    ):
        return False
    rest = phrase(
        r"with an? [\w ]+|for (?:this|it|another|a \w+)|at all|in (?:our|the|this) \w+|by the (?:system|api|form)"
    ).sub("", text[verdict.end() :])
    return not mentions(
        f"{cues.SUPPOSING}|without|for|by|on|in|automatically|instant\\w*", rest
    ) and not mentions(f"{cues.HEDGING}|may be|can be|could|risk\\w*", text[: verdict.start()])


def plain_tail(topic: Topic, text: str) -> str | None:
    """The words after a predicate without those that are harmless. None if any might narrow it."""
    text = phrase(_HARMLESS_TAIL + "|per page" * topic.is_numeric).sub(
        " ", phrase(_OR_ELSE).sub(" only", text)
    )
    text = phrase(r"(?:per|a|an|each) (\w+)").sub(
        lambda match: " " if topic.is_called(singular(match[1].lower()), anywhere=True) else match[0], text
    )
    is_narrowed = mentions(
        f"{cues.SUPPOSING}|{cues.DENYING}|for|on|with|from|of (?:it|th)\\w*", text
    ) and not phrase(r"(?:for|of|on) (?:the|this) \w+").fullmatch(text.rstrip())
    is_of_parts = not topic.is_list and mentions("each|every", text)
    return None if unknown_words(topic, text) or is_narrowed or is_of_parts or text.startswith("-") else text
