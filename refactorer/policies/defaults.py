"""Reads the default that a description states."""

from collections.abc import Sequence
from dataclasses import dataclass

from refactorer.english.clauses import Clause, Kind
from refactorer.english.tokens import Token, words_of, written
from refactorer.english.topic import Topic
from refactorer.english.vocabulary import meanings, phrase_at, phrases
from refactorer.english.words import nouns
from refactorer.expr.parser import parse_expression
from refactorer.expr.tree import Boolean, Expr, Null, Number, ObjectOf, Text, path_expr
from refactorer.flow.processes import ProcessFlow
from refactorer.model.process import walk_blocks
from refactorer.model.slots import OPTION_LABELS, Slot
from refactorer.policies.extraction import existing_rule
from refactorer.policies.slots import slot_named, topic_of
from refactorer.policies.writer import lets_in
from refactorer.source.intent import node_data
from refactorer.workspace.risks import Reason, Risk

REMOVES_A_QUESTION = Reason(
    Risk.changes_dialogue, "a slot with a fallback is optional, so the user may no longer be asked for it"
)

_NOT_DOCUMENTED = Reason(
    Risk.unproven, "the vendor documents only a constant, `NULL` or a `data` path as a fallback"
)


@dataclass(frozen=True)
class Default:
    clause: Clause
    value: Expr | None  # None if there is a problem
    problem: str = ""
    risks: Sequence[Reason] = ()


def stated_default(slot: Slot, flow: ProcessFlow) -> Default | None:
    """A slot that is only called optional defaults to null."""
    topic = topic_of(slot)
    found = [each for each in topic.clauses if each.kind is Kind.default]
    if not found:
        optional = next((each for each in topic.clauses if each.kind is Kind.optional), None)
        says_more = any("default" in nouns(written(each.tokens)) for each in topic.clauses[1:])
        return (
            Default(optional, Null(), risks=_risks_of_null(slot, flow))
            if optional and not says_more
            else None
        )
    clause, tokens = found[0], found[0].values[0]
    if len(found) > 1 or any(
        each.kind is Kind.unread and "default" in nouns(written(each.tokens)) for each in topic.clauses
    ):
        return Default(clause, None, "the description gives more than one default")
    if any(each.kind is Kind.unread and each.sentence == clause.sentence for each in topic.clauses):
        return Default(
            clause,
            None,
            "its sentence has other words, which may say when it holds. Give it a sentence of its own",
        )
    if worked_out := None if slot.has_options else _worked_out(slot, topic, clause, flow):
        return worked_out
    value, rule = (
        _option(slot, written(tokens)) if slot.has_options else _constant(topic, tokens),
        existing_rule(slot),
    )
    if value is None:
        return Default(
            clause,
            None,
            f"“{written(tokens)}” is not a constant of the slot's type. Write it as an expression under `fallback`",
        )
    if rule and not slot.has_options and lets_in(rule, getattr(value, "value", None)) is False:
        return Default(clause, None, "the slot's own policy would refuse it. Decide which is right")
    return Default(clause, value)


def _worked_out(slot: Slot, topic: Topic, clause: Clause, flow: ProcessFlow) -> Default | None:
    """Of a default that is empty, today, the user's own email or another slot."""
    tokens = [each for each in clause.values[0] if each.word not in (*phrases("DETERMINER"), "'s")]
    said, is_a_text = " ".join(words_of(tokens)), topic.kind == "text" and not topic.is_list
    if empty := meanings("EMPTY_DEFAULT").get(said):
        empty = "[]" if topic.is_list and empty != "NULL" else empty
        fits = empty == "NULL" or (topic.is_list if empty == "[]" else is_a_text)
        return (
            Default(clause, parse_expression(empty), risks=_risks_of_null(slot, flow) * (empty == "NULL"))
            if fits
            else None
        )
    if is_a_text and said in phrases("OWN_EMAIL"):
        return Default(clause, path_expr(("meta_info", "user", "email_addr")), risks=[_NOT_DOCUMENTED])
    days = meanings("DAY").get(" ".join(words_of(clause.values[0])), "now")
    if is_a_text and days != "now" and not topic.has_time_of_day:
        layouts = {
            each.text.upper() for clause in topic.clauses for each in clause.tokens if each.word == "<layout>"
        }
        shift = {"0": "", "1": " + 86400", "-1": " - 86400"}[days]
        in_utc = Reason(Risk.unproven, "the day is calculated in UTC, which may not be the user's day")
        value = parse_expression(f'$FORMAT_TIME($TIME(){shift}, "%Y-%m-%d")')
        return Default(clause, value, risks=[_NOT_DOCUMENTED, in_utc]) if layouts <= {"YYYY-MM-DD"} else None
    other = slot_named(
        written(tokens[len(phrase_at("SAME_AS", words_of(tokens)).split()) :] or tokens), slot, flow.process
    )
    if other is None or (other.data_type, other.has_resolver) != (slot.data_type, slot.has_resolver):
        return None
    for block in (each for each in walk_blocks(flow.process.blocks) if slot.name in flow.new_slots[each]):
        asked = flow.new_slots[block]
        if not (flow.is_collected_before(other.name, block) or other.name in asked[: asked.index(slot.name)]):
            return Default(
                clause, None, f"`{other.name}` may not be collected yet. Require it before `{slot.name}`"
            )
    return Default(clause, path_expr(("data", other.name)))


def _risks_of_null(slot: Slot, flow: ProcessFlow) -> list[Reason]:
    is_read = any(read.key == slot.name for read in flow.reads)
    return [Reason(Risk.unproven, f"what reads or checks `{slot.name}` may now get null")] * (
        is_read or slot.policy is not None
    )


def whole_option(label_key: str, display_value: str, value: str | int | float) -> Expr:
    """What a slot with a static resolver holds."""
    constant = Text(value) if isinstance(value, str) else Number(value)
    return ObjectOf(((Text(label_key), Text(display_value)), (Text("value"), constant)))


def _option(slot: Slot, words: str) -> Expr | None:
    resolver = node_data(slot.node)
    for key in ("resolver", "options"):
        resolver = resolver.get(key, []) if isinstance(resolver, dict) else []
    for option in resolver if isinstance(resolver, list) else ():
        for key in OPTION_LABELS:
            shown, value = (
                (option.get(key), option.get("value")) if isinstance(option, dict) else (None, None)
            )
            if isinstance(shown, str) and isinstance(value, str) and words in (shown, value):
                return whole_option(key, shown, value)
    return None


def _constant(topic: Topic, tokens: Sequence[Token]) -> Expr | None:
    text, words = written(tokens), words_of(tokens)
    if topic.is_list or topic.kind == "object":
        return None
    if topic.kind == "boolean":
        truth = {**meanings("TRUTH"), "no": "false"}.get(text.lower())
        return None if truth is None else Boolean(truth == "true")
    if topic.is_numeric:
        number = tokens[0]
        is_whole = number.word in ("<number>", "one") and (
            topic.kind == "number" or isinstance(number.value, int)
        )
        is_own_unit = topic.is_called([*words[1:], *["percent"] * (number.unit == "percent")], anywhere=True)
        return (
            Number(number.value)
            if is_whole and is_own_unit and phrases("SCALED_UNIT").isdisjoint(nouns(topic.text))
            else None
        )
    # A plain word, such as "manager" or "local", may stand for a value, unless it is listed as one too.
    is_a_name = len(text.split()) == 1 or (len(words) <= 3 and text.istitle())
    is_a_name &= not (text.isalpha() and text.islower()) or nouns(topic.text).count(*nouns(text)[:1]) > 1
    is_plain = is_a_name and phrases("NOT_CONSTANT", "DETERMINER", "FUNCTION_WORD").isdisjoint(
        set(words) - {"<name>"}
    )
    return (
        Text(text)
        if (is_plain or (len(tokens) == 1 and tokens[0].is_quoted)) and text.lower() not in phrases("DAY")
        else None
    )
