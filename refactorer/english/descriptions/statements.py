"""Decides which predicates are rules that always hold.

statement := [subject] [verb] predicate [tail] {joint [verb] predicate [tail]}
           | ["if"] [subject] predicate {"or" predicate} refusal

A rule needs a sign of force, a subject that is the slot or whatever takes it, and no neighbour that narrows it.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.clauses import Clause, Reading, split_description
from refactorer.english.descriptions.constraints import Bound, Constraint, Predicate, TimeBound, Unenforced
from refactorer.english.descriptions.leads import (
    Lead,
    own_words_in,
    plain_tail,
    read_lead,
    refuses,
    unknown_words,
    vouched_lead,
)
from refactorer.english.descriptions.neighbours import BARE_VERB, is_harmless, is_narrowed
from refactorer.english.descriptions.openings import rule_in_opening
from refactorer.english.descriptions.refusals import mark_refusals
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.words import nouns, words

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
            later = [clause for each in readings[position + 1 : position + 2] for clause in each.clauses]
            _Sentence(
                topic, reading, is_backed, any(each.kind == "refusal" for each in later[:2])
            ).mark_rules()
        if reading.text.endswith(":"):
            # The bullets under "For contractors:" or "Examples:" are not rules for everyone.
            is_under_heading = mentions(
                f"{cues.HEDGING}|{cues.SUPPOSING}|examples|options|values|one of", reading.text
            )
            is_under_heading |= bool(
                position and unknown_words(topic, phrase("restrictions|apply").sub("", reading.text))
            )
    return readings


@dataclass(frozen=True)
class _Sentence:
    topic: Topic
    reading: Reading
    is_backed: bool  # the description says somewhere that other values are refused
    is_closed_next: bool  # the next sentence says so

    def mark_rules(self) -> None:
        reading, clauses = self.reading, self.reading.clauses
        lead: Lead | None = None
        for index, clause in enumerate(clauses):
            if clause.predicate is None:
                continue
            lead = self._lead(index, clause.predicate, lead)
            constraints = self._constraints(index, clause.predicate, lead) if lead else None
            if reading.is_opening(index):
                clause.is_fused |= clause.predicate_start > clause.start or not constraints
                constraints = rule_in_opening(self.topic, reading, clause, constraints)
                lead = lead or Lead("none")
            if constraints and not all(isinstance(each, Unenforced) for each in constraints):
                clause.kind, clause.constraints = "rule", constraints
                clause.is_fused |= self._says_more(clause)
            elif not constraints and reading.joint(index + 1) == "or":
                lead = None
        for clause in [
            each for at, each in enumerate(clauses) if each.predicate and is_narrowed(self.topic, reading, at)
        ]:
            clause.kind, clause.constraints = "other", ()

    def _says_more(self, clause: Clause) -> bool:
        """Than its rule. In the first sentence, a word of the slot's own may be all that gives its unit."""
        before = self.reading.lead_of(clause)
        if self.reading.previous is None and own_words_in(before):
            return True
        if any(isinstance(each, Bound) for each in clause.constraints) and mentions(
            r"\((?!inclusive)[a-z ]+\)", self.reading.words_of(clause)
        ):
            return True  # "0 (never) to 60"
        return len(set(nouns(before)) - cues.FUNCTION_WORDS) > _MOST_WORDS

    def _lead(self, index: int, predicate: Predicate, earlier: Lead | None) -> Lead | None:
        """Its own, or that of the predicate before it, which is `earlier`."""
        reading = self.reading
        clause, joint = reading.clauses[index], reading.joint(index)
        before = reading.lead_of(clause)
        if joint in ("nor", "as"):
            own, clause.inherits_verb = read_lead(self.topic, before, self.is_backed), True
            follows_a_denial = earlier and (
                earlier.denials or refuses(self.topic, reading.tail_of(reading.clauses[index - 1]))
            )
            return (
                replace(own, denials=1)
                if own and (joint == "nor" or follows_a_denial) and not own.denials
                else None
            )
        peers = [
            each
            for each in reading.clauses[:index]
            if reading.depth_at(each.start) <= reading.depth_at(clause.start)
        ]
        is_own_statement = not set(";(*").isdisjoint(joint) or (
            joint != "or" and refuses(self.topic, reading.tail_of(clause))
        )
        previous = peers[-1].predicate if peers and not is_own_statement else None
        if previous and earlier and not (joint or previous.holds):
            return replace(earlier, force="must")  # "an integer greater than 0"
        if (
            previous
            and phrase(BARE_VERB).fullmatch(before.rstrip())
            and (joint == "or" or not after("it", before, 0))
        ):
            is_limit = predicate.stands_alone and joint != "or"
            clause.inherits_verb = not is_limit or bool(before.strip())
            if earlier and earlier.denials and (is_limit or joint not in ("or", ",")):
                return replace(earlier, denials=0, force="none") if is_limit else None
            return earlier
        return None if joint == "or" else self._own_lead(index, predicate)

    def _own_lead(self, index: int, predicate: Predicate) -> Lead | None:
        reading, clauses = self.reading, self.reading.clauses
        before = reading.lead_of(clauses[index]).removeprefix("except")
        heading = reading.words_of(clauses[index - 1]) if index and reading.joint(index) == ":" else ""
        if not before and mentions("must|shall|has to", heading):
            before, clauses[index].inherits_verb = heading, True
        is_limit = predicate.is_exhaustive and predicate.stands_alone and not predicate.is_list
        if lead := read_lead(self.topic, before, self.is_backed, is_limit):
            return lead
        # "A label with at most 40 characters"
        if (
            predicate.is_of_a_text
            and predicate.stands_alone
            and phrase("(?:with|of)(?: an?)?~$").search(before)
        ):
            has_a_verb = mentions("must|can|should|is|are", before.rpartition(" with")[0])
            return Lead("none", has_own_subject=False) if vouched_lead(before) and not has_a_verb else None
        is_closed = self.is_closed_next or any(
            each.kind == "refusal" for each in clauses[index + 1 : index + 3]
        )
        is_whole = predicate.is_list or (len(predicate.holds) == 2 and predicate.is_exhaustive)
        is_vouched = (is_closed and is_whole) or self._is_beyond_refused(index, predicate)
        return vouched_lead(before) if is_vouched and not reading.is_opening(index) else None

    def _is_beyond_refused(self, index: int, predicate: Predicate) -> bool:
        """As in "the movers need two weeks' notice, so decline anything earlier"."""
        reading = self.reading
        later = reading.clauses[index + 1 :]
        refusal = " ".join(reading.words_of(each) for each in later if each.kind == "refusal")
        if len(predicate.holds) != 1 or any(each.predicate for each in later) or not refusal:
            return False
        (limit,) = predicate.holds
        beyond = {"min": "sooner|earlier|closer|fewer|less|shorter", "max": "later|further|more|longer"}
        is_a_limit = predicate.stands_alone or mentions(
            "notice|lead time", reading.words_of(reading.clauses[index])
        )
        return isinstance(limit, Bound | TimeBound) and is_a_limit and mentions(beyond[limit.side], refusal)

    def _is_refused(self, index: int, predicate: Predicate, lead: Lead) -> bool:
        """In its own tail, that of the last of its alternatives, or the clause after those."""
        reading, clauses = self.reading, self.reading.clauses
        has_alternatives = reading.joint(index + 1) == "or"
        while (
            reading.joint(index + 1) == "or"
            and not reading.tail_of(clauses[index]).strip()
            and index + 1 < len(clauses)
        ):
            index += 1
        tail = reading.tail_of(clauses[index])
        if refuses(self.topic, tail):
            return True
        is_a_case = predicate.fails is not None and (has_alternatives or not predicate.stands_alone)
        is_open = lead.is_supposed or (is_a_case and lead.force == "none" and not lead.denials)
        following = clauses[index + 1] if index + 1 < len(clauses) else None
        if not is_open or following is None or following.predicate:
            return False
        said, joint = reading.words_of(following), reading.joint(index + 1)
        is_described = joint == "and" and after(
            "(?:which )?is", tail, 0
        )  # "13 is reserved and must be refused"
        is_of_the_rest = mentions("otherwise|else|other|outside|anything|if", f"{joint} {said}")
        return (
            bool(is_described or plain_tail(self.topic, tail) is not None)
            and refuses(self.topic, said)
            and not is_of_the_rest
        )

    def _constraints(self, index: int, predicate: Predicate, lead: Lead) -> tuple[Constraint, ...] | None:
        reading = self.reading
        is_refused = self._is_refused(index, predicate, lead)
        tail = self._tail(reading.clauses[index], predicate, is_refused)
        is_vouched = self._is_beyond_refused(index, predicate) and not (lead.denials or lead.is_supposed)
        if is_vouched and (
            tail is not None or after("to [a-z]+", reading.tail_of(reading.clauses[index]), 0)
        ):
            return predicate.holds
        if tail is None or (lead.is_supposed and not is_refused):
            return None
        if denials := lead.denials + is_refused:
            # "If it is not between 1 and 5, ask again"
            return (
                predicate.fails
                if denials == 1
                else predicate.holds
                if denials == 2 and lead.is_supposed
                else None
            )
        is_excepted = any(is_harmless(reading, each) for each in reading.clauses[index + 1 : index + 2])
        if "or" in (reading.joint(index), reading.joint(index + 1)) and not is_excepted:
            return None
        return predicate.holds if self._binds(index, predicate, lead, tail) else None

    def _tail(self, clause: Clause, predicate: Predicate, is_refused: bool) -> str | None:
        behind = self.reading.tail_of(clause)
        if self.reading.previous is None and after(
            "describing|explaining|indicating|representing", behind, 0
        ):
            clause.is_fused = True
            return ""
        if is_refused and (refuses(self.topic, behind) or after("(?:which )?is", behind, 0)):
            return ""
        tail = plain_tail(self.topic, behind)
        is_vouched = (
            self.is_backed
            and (predicate.is_list or len(predicate.holds) == 2)
            and after(r"are|in (?-i:[A-Z])\w+$", behind, 0)
        )
        if (
            tail is None
            and is_vouched
            and not mentions(f"{cues.HEDGING}|{cues.SUPPOSING}|{cues.DENYING}|for", behind)
        ):
            return ""
        return tail

    def _binds(self, index: int, predicate: Predicate, lead: Lead, tail: str) -> bool:
        clauses = self.reading.clauses
        before, said, is_list = (
            self.reading.lead_of(clauses[index]),
            self.reading.words_of(clauses[index]),
            predicate.is_list,
        )
        has_a_floor = any(isinstance(each, Bound) and each.side == "min" for each in predicate.holds)
        if mentions("either", before) and not is_list:
            return False  # it is one of several
        if mentions("include", before) and (is_list or not mentions("must|shall|only", said)):
            return False
        if is_list and mentions("required|specified|provided|set|given|must", tail):
            return False  # "`a` or `b` is required" names parameters
        if has_a_floor and mentions("takes?", before) and self.topic.time_units:
            return len(predicate.holds) > 1  # "it takes at least 3 days" is a wait
        is_defined = lead.has_own_subject and phrase(
            "an? (?:valid )?(?:number|decimal|amount|value)(?: amount)?~$"
        ).search(before)
        if lead.force == "must" or is_defined or mentions("only|required|needed", tail):
            return True
        is_circumstance = (
            lead.force == "none"
            and mentions("at|with|for|from", before)
            and not (is_list or predicate.is_of_a_text)
        )
        if is_circumstance or mentions("ok|okay|fine", tail):
            return self.is_backed and predicate.is_exhaustive
        is_complete = predicate.is_exhaustive or (predicate.stands_alone and not is_list)
        is_complete |= is_list and said[0] in "`'\"" and mentions("are (?:accepted|supported|allowed)", tail)
        if lead.force == "may" or mentions(cues.PERMITTING, tail):
            return is_complete or self.is_backed
        if lead.force == "says":
            is_own = lead.has_own_subject and not lead.unknown_word_count
            return (is_own and is_complete) or (self.is_backed and (predicate.stands_alone or is_list))
        # A fragment such as "After today", with nothing said of it.
        is_alone = not words(before) and all(
            each.predicate or each.kind != "other" for each in clauses[index:]
        )
        sides = {
            getattr(bound, "side", "") for each in clauses if each.predicate for bound in each.predicate.holds
        }
        is_a_limit = sum(bool(each.predicate) for each in clauses) > 1 and "min" in sides
        is_a_limit |= all(isinstance(each, TimeBound) for each in predicate.holds) or (
            len(predicate.holds) == 2 and not is_list
        )
        return (
            predicate.stands_alone
            or (is_list and self.is_backed)
            or (is_alone and is_a_limit and not mentions("past|future", said))
        )
