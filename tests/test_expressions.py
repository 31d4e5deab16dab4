import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refactorer.expr.errors import ExpressionError
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import read_mapper
from refactorer.expr.operators import run_mapper
from refactorer.expr.parser import parse_expression
from refactorer.expr.printer import print_expression
from refactorer.expr.references import references
from refactorer.expr.templates import parse_template
from refactorer.expr.values import CannotDetermine
from refactorer.source.document import Document

FACTS = json.loads((Path(__file__).parent / "data" / "expression-facts.json").read_text(encoding="utf-8"))
TOKENS = [
    "data",
    ".",
    "a",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    ":",
    ",",
    "0",
    "-1",
    "2.5",
    "1e999",
    '"x"',
    "'y'",
    '"\\"',
    "+",
    "-",
    "*",
    "/",
    "==",
    "!=",
    "<",
    ">=",
    "AND",
    "OR",
    "NOT",
    "IN",
    "IF",
    "THEN",
    "ELSE",
    "TRUE",
    "NULL",
    "=>",
    "x",
    "$LENGTH",
    "$MAP",
    "$FILTER",
    "$CONCAT",
    "$MATCH",
    "$TEXT",
    "$INTEGER",
    "$SPLIT",
    "$PARSE_TIME",
    "$FORMAT_TIME",
    "$NEW",
    "é",
]


def mapper_of(text):
    return read_mapper(Document(Path("mapper.yaml"), text).roots[0])


def test_no_fact_is_missing():
    assert len(FACTS) == 196


@pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact["id"])
def test_fact(fact):
    scope = Scope(fact["input"], now=1_900_000_000)
    if "mapper" in fact:
        result = run_mapper(mapper_of(fact["mapper"]), scope)
    else:
        tree = parse_expression(fact["expr"])
        result = evaluate(tree, scope)
        assert evaluate(parse_expression(print_expression(tree)), scope) == result
    assert result == fact["expected"]
    assert isinstance(result, bool) == isinstance(fact["expected"], bool)


def test_an_unknown_function_is_kept_and_cannot_be_determined():
    tree = parse_expression("data.a.$SHUFFLE(2)")
    assert print_expression(tree) == "data.a.$SHUFFLE(2)"
    with pytest.raises(CannotDetermine):
        evaluate(tree, Scope({"data": {"a": [1]}}))


@pytest.mark.parametrize("text", ["Ticket information", "a >> b", '"open', "", "(" * 5000 + "1" + ")" * 5000])
def test_what_does_not_parse(text):
    with pytest.raises(ExpressionError):
        parse_expression(text)


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("""k: data.a["x-y"].b""", [("data", "a", "x-y", "b")]),
        ("""k: '"data.a is text"'""", []),
        ("k: data.rows.$MAP(data => data.id)", [("data", "rows")]),
        ("MAP(): {items: data.rows, converter: item.id}", [("data", "rows")]),
        ("RENDER(): {template: 'Hi {{data.user.name}}'}", [("data", "user", "name")]),
    ],
)
def test_what_is_read_from_outside(text, paths):
    assert [each.path for each in references(mapper_of(text)) if each.path[0] == "data"] == paths


def test_a_users_pattern_cannot_hang_a_run():
    tree = parse_expression('value.$MATCH("^(a|aa)+$", TRUE)')
    try:
        assert evaluate(tree, Scope({"value": "a" * 200 + "!"})) == []
    except CannotDetermine as error:
        assert "pattern" in str(error) or "expression" in str(error)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(TOKENS), max_size=9), st.sampled_from(["", " "]))
def test_any_text_is_refused_or_prints_back_to_the_same(tokens, gap):
    try:
        tree = parse_expression(gap.join(tokens))
    except ExpressionError:
        return
    printed = print_expression(tree)
    assert print_expression(parse_expression(printed)) == printed


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(["{{", "}}", "{", "}", "#", "/", "^", "!", "each ", "a", ".", "\n", " ", "="]))
)
def test_any_template_is_read_or_refused_at_a_place_in_it(pieces):
    text = "".join(pieces)
    try:
        assert isinstance(parse_template(text), tuple)
    except ExpressionError as error:
        assert 0 <= error.offset <= len(text)
