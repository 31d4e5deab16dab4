"""The examples above each rule of a grammar, and what a grammar may name."""

import re
from importlib.resources import files

import pytest

from refactorer.english.descriptions import rule_meanings
from refactorer.english.grammar import parse
from refactorer.english.tokens import tokenize
from refactorer.english.vocabulary import entries, meanings

GRAMMARS = {
    name: files("refactorer.english").joinpath(f"grammars/{name}.lark").read_text(encoding="utf-8")
    for name in ("common", "description", "instruction", "purpose")
}
EXAMPLES = [
    (grammar, rule, example)
    for grammar, text in GRAMMARS.items()
    for lines, rule in re.findall(r"(?m)((?:^// .*\n)+)([a-z_]+)[.:]", text)
    for example in re.findall("// (.*)", lines)
    if not example.endswith(".")  # that is a comment
]


def holds(part, rule):
    return part.name == rule or any(holds(each, rule) for each in part.parts)


def test_each_grammar_has_examples():
    assert {grammar for grammar, _, _ in EXAMPLES} == {"description", "instruction", "purpose"}


@pytest.mark.parametrize(("grammar", "rule", "example"), EXAMPLES)
def test_an_example_is_read_by_the_rule_under_it(grammar, rule, example):
    tokens = tokenize(example)
    if grammar == "purpose":
        assert parse(grammar, rule, tokens)
        return
    clause = parse(grammar, "clause", tokens, rule_meanings() if grammar == "description" else None)
    assert parse(grammar, rule, tokens) or (clause and holds(clause, rule))


@pytest.mark.parametrize("grammar", ["description", "instruction", "purpose"])
def test_every_name_is_a_rule_or_in_the_vocabulary(grammar):
    text = re.sub(r'(?m)^//.*|"[^"\n]+"|(?<= )/\S+/|-> \w+', "", GRAMMARS["common"] + GRAMMARS[grammar])
    defined = set(re.findall(r"(?m)^\??(\w+)", text))
    assert set(re.findall(r"[A-Za-z_]+", text)) - defined - set(entries()) == {"word_but"}


def test_no_phrase_has_two_meanings_under_one_name():
    for name in set(entries()) - {"SAID_FOR", "DONE_BY", "SPELLINGS", "RECORD_NAMES"}:
        stated = {(phrase, meaning) for meaning, phrases in entries()[name] for phrase in phrases}
        assert stated == set(meanings(name).items()), name
