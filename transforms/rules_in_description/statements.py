"""Decides which predicates are rules that always hold.

statement := [subject] [verb] predicate [tail] {joint [verb] predicate [tail]}
           | ["if"] [subject] predicate {"or" predicate} refusal

A rule needs a sign of force, a subject that is the slot or whatever takes it, and no neighbour that narrows it.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

from refactorer.prose.patterns import after, mentions, phrase, skip
from refactorer.prose.words import nouns, words

from . import cues
from .clauses import Clause, Reading, split_description
from .constraints import Bound, Constraint, OneOf, Pattern, Predicate, TimeBound, Unenforced
from .leads import Lead, own_words_in, plain_tail, read_lead, refuses, strange, vouched_lead
from .openings import is_fit_opening, rule_in_opening
from .refusals import mark_refusals
from .topic import PRELIMINARY, Topic

_BARE_VERB = (
    rf"(?:it |is |are )?(?:be|{cues.LINKING}|{cues.ADMITTING})?(?:~(?:an?|any|anything|of|in|for|with|also))*"
)
_HARMLESS_NEIGHBOUR = (
    r"(?:if|when) (?:specified|set|provided|given|present|supplied|used|setting this(?: \w+)?)|ideally [a-z ]+|in (?!case)(?:the )?\w+(?: \w+s)?"
    r"|except -?[0-9]|or the word \S+|or (?:`?-?[0-9]+`?|\"[^\"]+\"|'[^']+'|`[^`]+`|N/A) (?:for|to|if|when|meaning|which means) [a-z' ]+"
    rf"|or (?:it|the(?: \w+){{1,3}}?) (?:will )?(?:{cues.REFUSED})(?: on)?(?: it)?"
    r"|(?:under|per|pursuant to|according to|as per) (?:the |our )?[\w -]*(?:policy|document|rules|contract|law)"
)
_VERB_FIRST = rf"which|that|must|shall|should|can|may|will|needs?|not|no|only|{cues.LINKING}"
_MOST_WORDS = 6  # before the predicate, in a clause that still says nothing but its rule


@lru_cache(maxsize=1024)
def read_description(topic: Topic) -> list[Reading]:
    readings = split_description(topic)
    mark_refusals(topic, readings)
    is_backed = any(clause.kind == "refusal" for reading in readings for clause in reading.clauses)
    is_under_heading = False
    for position, reading in enumerate(readings):
        starts_line = not topic.written[: reading.sentence.lead].rpartition("\n")[2].strip()
        is_under_heading = is_under_heading and (reading.sentence.is_bullet or not starts_line)
        if not is_under_heading:
            earlier = [each for each in readings[:position] if not phrase(PRELIMINARY).fullmatch(each.text)]
            later = [clause for each in readings[position + 1 : position + 2] for clause in each.clauses]
            is_closed_next = any(each.kind == "refusal" for each in later[:2])
            _Sentence(
                topic, reading, earlier[-1] if earlier else None, is_backed, is_closed_next
            ).mark_rules()
        if reading.text.endswith(":"):
            # The bullets under "For contractors:" or "Examples:" are not rules for everyone.
            is_under_heading = mentions(
                f"{cues.HEDGING}|{cues.SUPPOSING}|examples|options|values|one of", reading.text
            )
            is_under_heading |= bool(
                position and strange(topic, phrase("following|restrictions").sub("", reading.text))
            )
    return readings


@dataclass(frozen=True)
class _Sentence:
    topic: Topic
    reading: Reading
    previous: Reading | None
    is_backed: bool  # the description says somewhere that other values are refused
    is_closed_next: bool  # the next sentence says so

    def mark_rules(self) -> None:
        clauses = self.reading.clauses
        lead: Lead | None = None
        for index, clause in enumerate(clauses):
            if clause.predicate is None:
                continue
            lead = self._lead(index, lead)
            constraints = self._constraints(index, clause.predicate, lead) if lead else None
            if self._is_opening(index):
                clause.is_fused = clause.predicate_start > clause.start or not constraints
                constraints = rule_in_opening(self.topic, self.reading, clause, constraints)
                lead = lead or Lead("none")
            if constraints and not all(isinstance(each, Unenforced) for each in constraints):
                clause.kind, clause.constraints = "rule", constraints
                clause.is_fused |= self._says_more(clause)
            elif not (constraints or lead is None or self._joint(index + 1) != "or"):
                lead = None
        narrowed = [
            index for index, clause in enumerate(clauses) if clause.predicate and self._is_narrowed(index)
        ]
        for index in narrowed:
            clauses[index].kind, clauses[index].constraints = "other", ()

    def _says_more(self, clause: Clause) -> bool:
        """Than its rule. In the first sentence, a word of the slot's own may be all that gives its unit."""
        before = self._before(clause)
        if self.previous is None and own_words_in(before):
            return True
        return len(set(nouns(before)) - cues.FUNCTION_WORDS) > _MOST_WORDS

    def _is_opening(self, index: int) -> bool:
        """Whether the clause is still part of the first words, which say what the slot is."""
        clauses = self.reading.clauses
        return self.previous is None and all(
            each.kind == "aside" or (each.kind == "other" and self._joint(position + 1) in ("and", ""))
            for position, each in enumerate(clauses[:index])
        )

    def _joint(self, index: int) -> str:
        gap = self.reading.gap_before(index).lower() if index <= len(self.reading.clauses) else ""
        return next((word for word in words(gap) if len(word) > 1), gap.strip())

    def _before(self, clause: Clause) -> str:
        return self.reading.text[clause.start : clause.predicate_start]

    def _behind(self, clause: Clause) -> str:
        return self.reading.text[clause.predicate.end : clause.end] if clause.predicate else ""

    def _lead(self, index: int, earlier: Lead | None) -> Lead | None:
        clauses = self.reading.clauses
        clause, joint = clauses[index], self._joint(index)
        before = self._before(clause)
        assert clause.predicate
        if joint in ("nor", "as"):
            own = read_lead(self.topic, before, self.is_backed)
            is_refused = earlier is not None and (
                earlier.denials or refuses(self.topic, self._behind(clauses[index - 1]))
            )
            clause.leans = True
            return (
                replace(own, denials=1)
                if own and (joint == "nor" or is_refused) and not own.denials
                else None
            )
        depth = self.reading.depth_at(clause.start)
        peers = [each for each in clauses[:index] if self.reading.depth_at(each.start) <= depth]
        previous = peers[-1].predicate if peers and not set(joint) & set(";(*") else None
        if previous and earlier and not (joint or previous.holds):
            return replace(earlier, force="must")  # "an integer greater than 0"
        if (
            previous
            and phrase(_BARE_VERB).fullmatch(before.rstrip())
            and not (after("it", before, 0) and joint != "or")
        ):
            is_limit = clause.predicate.stands_alone and joint != "or"
            clause.leans = not is_limit or bool(before.strip())
            if earlier and earlier.denials and (is_limit or joint not in ("or", ",")):
                return replace(earlier, denials=0, force="none") if is_limit else None
            return earlier
        return None if joint == "or" else self._own_lead(index, clause.predicate)

    def _own_lead(self, index: int, predicate: Predicate) -> Lead | None:
        clauses = self.reading.clauses
        before = self._before(clauses[index]).removeprefix("except")
        if (
            index
            and self._joint(index) == ":"
            and not before
            and mentions("must|shall|has to", heading := self.reading.words_of(clauses[index - 1]))
        ):
            before, clauses[index].leans = heading, True
        is_limit = predicate.is_exhaustive and predicate.stands_alone and not predicate.is_list
        if lead := read_lead(self.topic, before, self.is_backed, is_limit):
            return lead
        if (
            _is_of_the_text(predicate)
            and predicate.stands_alone
            and phrase("(?:with|of)(?: an?)?~$").search(before)
            and not mentions("must|can|should|is|are", before.rpartition(" with")[0])
        ):
            return vouched_lead(before) and Lead("none", 0, False, False)
        is_closed = self.is_closed_next or any(
            each.kind == "refusal" for each in clauses[index + 1 : index + 3]
        )
        is_whole = predicate.is_list or (len(predicate.holds) == 2 and predicate.is_exhaustive)
        return vouched_lead(before) if is_closed and is_whole and not self._is_opening(index) else None

    def _is_refused(self, index: int, lead: Lead) -> bool:
        """In its own tail, that of the last of its alternatives, or the clause after those."""
        clauses = self.reading.clauses
        while (
            self._joint(index + 1) == "or"
            and not self._behind(clauses[index]).strip()
            and index + 1 < len(clauses)
        ):
            index += 1
        tail = self._behind(clauses[index])
        if refuses(self.topic, tail):
            return True
        is_open = lead.is_supposed or (lead.force == "none" and not lead.denials)
        following = clauses[index + 1] if index + 1 < len(clauses) else None
        is_described = self._joint(index + 1) == "and" and after(
            "(?:which )?is", tail, 0
        )  # "13 is reserved and must be refused"
        if not (
            is_open
            and following
            and following.predicate is None
            and (is_described or plain_tail(self.topic, tail) is not None)
        ):
            return False
        said = self.reading.words_of(following)
        is_of_the_rest = mentions(
            "otherwise|else|other|outside|anything|if", f"{self._joint(index + 1)} {said}"
        )
        return refuses(self.topic, said) and not is_of_the_rest

    def _constraints(self, index: int, predicate: Predicate, lead: Lead) -> tuple[Constraint, ...] | None:
        clause = self.reading.clauses[index]
        behind = self._behind(clause)
        is_refused = (
            lead.is_supposed or predicate.fails is not None or bool(behind.strip())
        ) and self._is_refused(index, lead)
        is_refused &= (
            lead.is_supposed
            or not predicate.stands_alone
            or refuses(self.topic, behind)
            or self._joint(index + 1) == "or"
        )
        tail = (
            ""
            if is_refused and (refuses(self.topic, behind) or after("(?:which )?is", behind, 0))
            else plain_tail(self.topic, behind)
        )
        if (
            tail is None
            and self.is_backed
            and (predicate.is_list or len(predicate.holds) == 2)
            and after("are|in (?-i:[A-Z])\\w+$", behind, 0)
        ):
            tail = None if mentions(f"{cues.HEDGING}|{cues.SUPPOSING}|{cues.DENYING}|for", behind) else ""
        if tail is None or (lead.is_supposed and not is_refused):
            return None
        denials = lead.denials + is_refused
        if denials:
            return (
                predicate.fails
                if denials == 1
                else predicate.holds
                if denials == 2 and lead.is_supposed
                else None
            )
        if "or" in (self._joint(index), self._joint(index + 1)) and not self._is_exception(index + 1):
            return None
        return predicate.holds if self._binds(index, predicate, lead, tail) else None

    def _is_exception(self, index: int) -> bool:
        following = self.reading.clauses[index : index + 1]
        return (
            bool(following)
            and phrase(_HARMLESS_NEIGHBOUR).fullmatch(self.reading.words_of(following[0])) is not None
        )

    def _binds(self, index: int, predicate: Predicate, lead: Lead, tail: str) -> bool:
        before = self._before(self.reading.clauses[index])
        is_list = predicate.is_list
        if mentions("include", before) and (is_list or not mentions("must|shall", before)):
            return False
        if is_list and mentions("required|specified|provided|set|given|must", tail):
            return False  # "`a` or `b` is required" names parameters
        if (
            any(isinstance(each, Bound) and each.side == "min" for each in predicate.holds)
            and mentions("takes?", before)
            and self.topic.time_units
        ):
            return len(predicate.holds) > 1  # "it takes at least 3 days" is a wait
        is_defined = (
            phrase("an? (?:valid )?(?:number|decimal|amount|value)(?: amount)?~$").search(before)
            and lead.has_own_subject
        )
        if lead.force == "must" or is_defined or mentions("only|required|needed", tail):
            return True
        if mentions("ok|okay|fine", tail) or (
            mentions("at|with|for|from", before)
            and lead.force == "none"
            and not (is_list or _is_of_the_text(predicate))
        ):
            return self.is_backed and predicate.is_exhaustive
        if lead.force == "may" or mentions(cues.PERMITTING, tail):
            is_only_a_floor = all(isinstance(each, Bound) and each.side == "min" for each in predicate.holds)
            return (
                predicate.is_exhaustive
                or (predicate.stands_alone and (is_only_a_floor or not is_list))
                or self.is_backed
            )
        if lead.force == "says":
            is_own = lead.has_own_subject and not lead.strange_words
            return (is_own and (predicate.is_exhaustive or (predicate.stands_alone and not is_list))) or (
                self.is_backed and (predicate.stands_alone or is_list)
            )
        is_alone = all(each.predicate or each.kind != "other" for each in self.reading.clauses[index:])
        is_relative = all(isinstance(each, TimeBound) for each in predicate.holds) or (
            len(predicate.holds) == 2 and not is_list
        )
        is_relative &= not mentions("past|future", self.reading.words_of(self.reading.clauses[index]))
        return (
            predicate.stands_alone
            or (is_list and self.is_backed)
            or (is_alone and is_relative and not words(before))
        )

    def _is_narrowed(self, index: int) -> bool:
        """Whether another clause of the sentence, or the sentence before, might limit or hedge this one."""
        clauses = self.reading.clauses
        while (
            index
            and clauses[index - 1].kind == "rule"
            and phrase(_BARE_VERB).fullmatch(self._before(clauses[index]).rstrip())
            and not self._is_opening(index - 1)
        ):
            index -= 1  # it stands or falls with the first of its series
        if self.previous and _sets_a_scope(
            self.previous, after("it|this|they|then", self.reading.text, 0) is not None
        ):
            return True
        return any(
            self._narrows_what_follows(position, index)
            if position < index
            else self._narrows_what_precedes(position)
            for position, other in enumerate(clauses)
            if other.kind == "other" and position != index and not self._is_harmless(other)
        )

    def _is_harmless(self, clause: Clause) -> bool:
        return (
            phrase(f"{_HARMLESS_NEIGHBOUR}|{cues.FILLER}").fullmatch(self.reading.words_of(clause))
            is not None
        )

    def _narrows_what_follows(self, position: int, index: int) -> bool:
        clauses = self.reading.clauses
        said = self.reading.words_of(clauses[position])
        if self._is_opening(position):
            return not is_fit_opening(said)
        if self.reading.depth_at(clauses[position].start) > self.reading.depth_at(clauses[index].start):
            return False
        is_cut_off = not set(";*").isdisjoint(self.reading.text[clauses[position].end : clauses[index].start])
        if after(f"{cues.SCOPING}|{cues.SUPPOSING}", said, 0):
            return not (
                is_cut_off
                and clauses[position + 1].kind == "other"
                and mentions("must|hard|absolute", self.reading.words_of(clauses[index]))
            )
        if mentions(f"{cues.SUPPOSING}|{cues.HEDGING}", said):
            is_contrasted = is_cut_off or self._joint(index) == "but"
            return not (
                is_contrasted
                and mentions("must|hard|absolute|not|never", self.reading.words_of(clauses[index]))
            )
        joint = self._joint(position + 1)
        if (
            is_cut_off
            or not strange(
                self.topic, self._before(clauses[position]) if clauses[position].predicate else said
            )
            or (self.previous is None and joint != ":")
        ):
            return False
        if joint == ":":
            return len(words(said)) < 4 and not mentions(
                "only|fussy|strict", said
            )  # a label names a case: "UK: 8 digits"
        # Without a subject of its own, it is about whatever the words before it are about.
        has_subject = words(self._before(clauses[index])) and not after(
            _VERB_FIRST, self._before(clauses[index]), 0
        )
        is_requirement = after(
            rf"(?:it |this |the \w+ )?(?:{cues.REQUIRING}|can (?:not|only))", said, 0
        ) and not strange(self.topic, " ".join(said.split()[:2]))
        is_a_limit = (
            clauses[position].predicate is not None
            and clauses[index].predicate
            and after(r"[0-9]|\w+ is", self.reading.words_of(clauses[index]), 0)
        )
        return not (has_subject or is_requirement or is_a_limit or joint == "so")

    def _narrows_what_precedes(self, position: int) -> bool:
        clause, joint = self.reading.clauses[position], self._joint(position)
        said = self.reading.words_of(clause)
        if joint in ("because", "since") or any(
            self._joint(each) in ("because", "since", ";") for each in range(1, position)
        ):
            return False
        is_next = self.reading.clauses[position - 1].kind == "rule"
        if after(cues.EXCEPTING, f"{joint} {said}".lstrip(",;(-–— "), 0) and not (
            joint == ";" and after("if|when", said, 0)
        ):
            return not (
                joint in ("but", "otherwise")
                and (clause.predicate or refuses(self.topic, said))
                and not strange(self.topic, said)
            )
        if not is_next or joint == "*":
            return False
        if after(f"(?:only |just )?(?:{cues.SCOPING})", said, 0) and not (
            after("with|without|as|in", said, 0) and joint != "("
        ):
            return True
        # A bare word after a list may be one more value, and what follows a colon is a consequence.
        is_list = any(isinstance(each, OneOf) for each in self.reading.clauses[position - 1].constraints)
        is_consequence = joint in (":", "->", "=>", "=") and not refuses(self.topic, said)
        is_hedge = mentions(cues.HEDGING, said) and len(nouns(said)) < 4 and joint != ";"
        is_action = (
            joint == ","
            and self.reading.clauses[0].kind == "rule"
            and _is_threshold(self.reading, position - 1)
        )
        return is_consequence or is_hedge or is_action or (is_list and joint == "," and len(words(said)) < 3)


def _is_of_the_text(predicate: Predicate) -> bool:
    """A length or a format can only be about a text, where a number may be about anything."""
    return all(
        isinstance(each, Pattern) or getattr(each, "measure", "") == "length" for each in predicate.holds
    )


def _is_threshold(reading: Reading, index: int) -> bool:
    """As in "50 or more, call the manager"."""
    clause = reading.clauses[index]
    is_bare = skip("at|for|with|from|anything", reading.text, clause.start) >= clause.predicate_start - 1
    return (
        is_bare
        and mentions("or", reading.words_of(clause))
        and not any(isinstance(each, OneOf | Pattern) for each in clause.constraints)
    )


def _sets_a_scope(previous: Reading, leans_on_it: bool) -> bool:
    if previous.sentence.start == 0 or any(clause.kind != "other" for clause in previous.clauses):
        return False
    return after("for|if|when" if leans_on_it else "for", previous.text, 0) is not None
