"""Finds a rule in a clause that the grammar cannot parse, by the words on each side of its predicate.

Word order is free here, but every word must still be one that leaves the rule about this slot and unconditional.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from refactorer.prose.patterns import after, mentions, phrase
from refactorer.prose.sentences import masked
from refactorer.prose.words import nouns

from .constraints import Bound, Constraint, Measure, OneOf, Pattern, Predicate, Unenforced
from .statements import Grammar, Statement


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(nouns(text))


_PLAIN = _vocabulary(
    """a an the this that these those it its they their them we us our you your user s re t of to in at on for as from with
    and be is are being been has have there here also just please kindly note same so always strictly currently now simply
    really actually absolutely hard absolute single one each every any anything something anywhere all whole actual total
    must shall should need needed require required obligatory mandatory expected expect want ensure make sure only can may
    will would do does go keep stay fall lie come get valid allowed allowable acceptable accepted permitted possible
    supported configurable value range limit length size long number count amount inclusive inclusively included both end
    specify specified provide provided give given enter entered set pass passed choose chosen pick select selected
    use used supply supplied submit submitted send sent list listed add added include contain hold ask request requested
    order book sell take accept allow support permit let optional property parameter field type ok fine time once per
    call batch process taking allowing made composed exist run numbered know stock reply response got subject accepting name write type answer something work carry over utf 8 encoded occur event which exactly character scheduling written formatted format expressed measured relative current"""
)
_DENYING = _vocabulary(
    "not no never cannot won wont don dont doesn doesnt isn mustn shouldn shouldnt cant arent isnt nothing"
)
_REQUIRING = (
    r"must|shall|should|needs?|requires?|required|obligatory|mandatory|is to be|ha(?:s|ve) to|got to|subject to|only|always|ensure|make sure|expected"
    r"|specify|provide|enter"
)
_PERMITTING = (
    r"can|may|knows|stocks|has|valid|allowed|allowable|acceptable|accepted|permitted|possible|supported|range|is|are|'s|accepts?|allows?|"
    r"works|holds|numbered|run|accepting|allowing|supports?|takes?|permits?|lets?|pick|choose|select|keep"
)
# Whoever or whatever does these, it is this slot's value that they do it to.
_GATEKEEPER = (
    r"(?:the |our )?(?!\w*(?:manager|admin|contractor|employee|director|intern|staff|member|lead|plan|tier|room|page|"
    r"account|approv|finance|some|most|many))(?:[\w-]+ ){1,2}?(?=(?:currently |only |just )*(?:has(?= [0-9\"A-Z])|accepts|is (?:not )?(?:accepting|allowing|taking)|books|knows|stocks|holds|can fit|allows|supports|takes|permits|lets|requires|"
    r"won't (?:let|accept|take|allow|process)|(?:does not|doesn't|cannot|can't) (?:accept|take|allow|support)|rejects|refuses)\b)"
)
_REFUSED = (
    r"(?:is|are|will be|must be|should be|has to be|gets?|=) (?:rejected|refused|declined|invalid|forbidden|prohibited|a no|an error|"
    r"not (?:allowed|accepted|permitted|valid|possible|supported))|(?:isn't|aren't|won't be) (?:allowed|accepted|permitted|valid|possible)"
    r"|(?:will )?(?:fails?|(?:returns?|results? in|causes?) an error)|won't (?:work|fit)"
)
_REFUSING = (
    r"turn down|reject\w*|refuse\w*|declin\w+|invalid|re-?(?:ask|prompt)|(?:ask|prompt|demand)\w* (?:\w+ ){0,3}?(?:again|newly|one more time|once more|"
    r"for (?:another|more|a (?:new|different|valid|shorter|longer|later|earlier|smaller|correct))|to (?:try again|correct|fix|re-?enter|shorten|trim))"
    r"|(?:do not|don'?t|never) (?:accept|allow|support|even try)|not (?:accepted|allowed|valid|permitted|supported)|for correction|say no|tell them no"
)
_ABOUT_REFUSING = (
    _PLAIN
    | _DENYING
    | _vocabulary(
        """if when otherwise else other another outside out wrong invalid incorrect reject rejected refuse refused decline declined
    prompt again newly more new different correct correction fix try even then or what something answer input giving fit work
    meet match follow rule beyond sooner later earlier longer shorter less fewer higher lower than politely revert demand
    name say tell version shorten trim too revert look run over count somewhere case pick looks revised figure employee turn down explain why detail rep employee requester"""
    )
)
_WHAT_THE_ACTION_DOES = _vocabulary("return returned show display match default when if or")
_HARMLESS_IF = r"(?:if|when) (?:it is |it's )?(?:specified|set|provided|given|present|supplied|used|setting this(?: \w+)?)"
# After a rule in the opening words, these go on to say what the slot is.
_DESCRIBES = r"(?!per\b)(?:\w+ing|used|to(?= [a-z])|that|which|with the|of the|for the|for this|on which|at which|(?:\w+ ){0,3}?(?:identifier|code|id|number))"
# "A list of up to 8 ...", "An integer between ..."
_NAMES_THE_VALUE = r"(?:an? |the )?(?:(?:\w+ ){1,2}?(?:of|with|that contains|containing)|integer|number|whole number|string)~$"
_OR_ELSE = r"or (?:else )?(?:it|the \w+) (?:won'?t \w+|will (?:not \w+|fail|reject it)|(?:bounces|rejects|refuses) it|fails|is rejected)$"
_HEDGING = r"if|when|unless|for|about|around|roughly|ideally|prefer\w*|usually|aim|try|probably|followed|or|without|avoid|between|than|from|match|same|your|last|first|ends?|starts?"
_BEFORE_A_LIST = (
    r"(?:is|are|be|'s|supports?|accepts?|allows?|takes?|only|from|have|has|knows|stocks|run in)~$"
)
_WORD_START = re.compile(r"(?<![\w'’.$€£`\"-])\S|(?<=\s)[-.`\"']")
_LONGEST_LEAD = 90


@dataclass(frozen=True)
class Found:
    statement: Statement
    is_only_a_rule: bool  # it says nothing else, so its words can go


def loose_rule(grammar: Grammar, start: int, ends: list[int], is_opening: bool) -> Found | None:
    """`ends` are the places where this clause and the later ones might end."""
    text = grammar.text
    found = []
    for word in _WORD_START.finditer(masked(text), start, min(ends[0], start + _LONGEST_LEAD)):
        lead = text[start : word.start()]
        if sum(map(lead.count, '"`')) % 2:
            continue
        measure: Measure | None = (
            "length"
            if mentions("length|characters?", lead)
            else "value"
            if mentions("each|every", lead)
            else None
        )
        for predicate in grammar.predicates(word.start(), measure):
            # "Below 8 or above 150" is denied as a whole.
            last, fails = max(
                grammar.denials(word.start(), measure), key=lambda each: each[0], default=(0, ())
            )
            for each in [predicate] + [Predicate(last, (), fails)] * (last > predicate.end):
                if reading := _read(
                    grammar, lead, each, next(end for end in ends if end >= each.end), is_opening
                ):
                    found.append((each.end, -word.start(), reading))
    return max(found, key=lambda each: each[:2])[2] if found else None


def is_refusal(grammar: Grammar, words: str) -> bool:
    """Whether they only say to turn down what the rules elsewhere do not allow."""
    is_vague = mentions(
        "otherwise|else|other|earlier|over|different|false|outside|wrong|invalid|incorrect|not|n't|doesn't|less|sooner|later|longer|shorter|more",
        words,
    )
    return is_vague and _is_plain_refusal(grammar, words)


def _is_plain_refusal(grammar: Grammar, words: str) -> bool:
    return mentions(_REFUSING, words) and set(
        nouns(words)
    ) <= _ABOUT_REFUSING | grammar.topic.subject_words | {"link", "option"}


def _read(grammar: Grammar, lead: str, predicate: Predicate, end: int, is_opening: bool) -> Found | None:
    topic, text = grammar.topic, grammar.text
    tail = phrase(_HARMLESS_IF).sub("", text[predicate.end : end])
    consequence = phrase(_OR_ELSE).search(tail)
    tail = tail[: consequence.start()] if consequence else tail
    if gatekeeper := phrase(_GATEKEEPER).match(lead):
        lead = lead[gatekeeper.end() :]
    is_about_a_part = mentions("each|every", lead) and not topic.is_list
    if (
        tail.startswith("-")
        or is_about_a_part
        or (
            isinstance(predicate.holds[0] if predicate.holds else None, OneOf)
            and not set(nouns(tail)) <= _PLAIN
        )
    ):
        return None
    if (
        mentions("used to|was|were|had", lead)
        or mentions("each|every", tail)
        or _is_stray_sign(text[: predicate.end], lead)
    ):
        return None
    refused = phrase(_REFUSED).match(tail)
    is_supposed = after("if", lead, 0) is not None
    if is_supposed:
        outcome = text[end:]
        if tail.strip() or not _is_plain_refusal(grammar, outcome):
            return None
        lead, end = lead[after("if", lead, 0) :], len(text)
    before, behind = _respelled(set(nouns(lead))), set() if refused else _respelled(set(nouns(tail)))
    known = _PLAIN | topic.subject_words
    # The first sentence cannot vouch for its own words.
    wider = known if text == topic.opening else known | topic.meaning_words - _WHAT_THE_ACTION_DOES
    if is_opening and not mentions(_REQUIRING, lead):
        wider = _PLAIN
    describes = (
        is_opening
        and not before - {"a", "an", "the", "optional", "required"}
        and after(_DESCRIBES, tail, 0) is not None
    )
    if (
        is_opening
        and phrase(_NAMES_THE_VALUE).match(lead)
        and all(isinstance(each, Bound) for each in predicate.holds)
    ):
        is_size = all(isinstance(each, Bound) and each.measure != "value" for each in predicate.holds)
        if (is_size or not mentions("of|with|contain\\w+", lead)) and not mentions(
            "if|when|unless|per|or", tail
        ):
            describes, before, lead = True, set(), "is" if predicate.is_exhaustive else ""
    if describes and mentions("alpha\\w*", text[: predicate.end]):
        return None  # it may be part of a name, as in "Alphanumeric Sender ID"
    if text != topic.opening and _is_unmistakable(predicate):
        before -= _filler(lead, wider)
    if not before - _DENYING - {"reject", "refuse"} <= wider or not (
        describes or behind <= wider | _participles(tail)
    ):
        return None
    if mentions(r"per (?!request|order|call|batch|item|event|message)|or", tail) and not describes:
        return None
    denials = bool(before & _DENYING or mentions("can't|rejects?|refuses?", lead)) + bool(
        refused or is_supposed
    )
    if denials == 2 and is_supposed:
        denials, lead = 0, "must be"  # "if it is not one of these, ask again"
    constraints = predicate.fails if denials == 1 else _affirmed(lead, tail, predicate, denials)
    if not constraints or all(isinstance(each, Unenforced) for each in constraints):
        return None
    is_only_a_rule = not describes and not is_opening and not (refused and tail[refused.end() :].strip())
    return Found(Statement(end, constraints, has_link=bool(before)), is_only_a_rule)


def _affirmed(lead: str, tail: str, predicate: Predicate, denials: int) -> tuple[Constraint, ...] | None:
    if denials or mentions(r"includes?|such|like", lead):
        return None
    is_list = any(isinstance(each, OneOf) for each in predicate.holds)
    lead = (
        f"{lead} {'can' * mentions('holds|knows|stocks|books|has', lead)}".rstrip() if not is_list else lead
    )
    if is_list and (
        mentions(r"required|specified|provided|set|given", tail) or not phrase(_BEFORE_A_LIST).search(lead)
    ):
        return None  # "`a` or `b` is required" names parameters
    if mentions(_REQUIRING, lead) or mentions("only", tail):
        return predicate.holds
    if mentions(_PERMITTING, lead) or mentions(_PERMITTING, tail):
        return predicate.holds if predicate.is_exhaustive else None
    is_circumstance = mentions("with|at|for|from", lead) and any(
        getattr(each, "measure", "") == "value" for each in predicate.holds
    )
    return (
        predicate.holds
        if predicate.stands_alone and not is_list and not (is_circumstance and tail.strip())
        else None
    )


def _is_stray_sign(text: str, lead: str) -> bool:
    """In "should cache negative replies", the word is about something else."""
    return phrase("(?:positive|negative)$").search(text) is not None and not phrase(
        "(?:^|be|is|an?|not)~$"
    ).search(lead)


def _respelled(words: set[str]) -> set[str]:
    """With slips such as `vaild` mended."""
    return {word if word in _PLAIN or len(word) < 5 else _mended(word) for word in words}


@lru_cache(maxsize=4096)
def _mended(word: str) -> str:
    return next(
        (known for known in sorted(_PLAIN) if known[0] == word[0] and sorted(known) == sorted(word)), word
    )


def _is_unmistakable(predicate: Predicate) -> bool:
    """A length or a format can only be about the text itself, where a number may be about anything."""
    constraints = (*predicate.holds, *(predicate.fails or ()))
    return all(
        isinstance(each, Pattern | Unenforced) or getattr(each, "measure", "") == "length"
        for each in constraints
    )


def _filler(lead: str, known: frozenset[str]) -> set[str]:
    """A word or two after the verb, as in "must be a properly formatted". The subject gets no such leeway."""
    verb = phrase(r"must|needs?|ha(?:s|ve) to|got to|should|shall|can't|cannot").search(lead)
    unknown = set(nouns(lead[verb.end() :])) - known - _DENYING if verb else set()
    return unknown if len(unknown) <= 2 and not mentions(_HEDGING, lead) else set()


def _participles(tail: str) -> set[str]:
    """In "up to 10 can be deleted", what is done with them does not matter."""
    passive = phrase(r"(?:can|may) be (\w+ed)").search(tail)
    return {passive[1].lower()} if passive else set()
