import pytest

from refactorer.english.sentences import split_sentences
from refactorer.english.tokens import tokenize, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("**Must** be __short__ or _brief_", "must be short or brief"),
        ("Can't, dont, it's", "can not , do not , it is"),
        ("Maximun lenght", "maximum length"),
        ("the lease", "the lease"),
        ("bigger then", "bigger than"),
        ("see [the guide](https://example.com/a)", "see the guide"),
        ("e.g `new` or INC-12", "eg <quote> or <code>"),
        ("YYYY-MM-DD from 2031-03-09", "<layout> from <date>"),
        ("&lt;= ≥", "<= >="),
        ("> quoted\n- listed", "quoted <newline> <bullet> listed"),
    ],
)
def test_words(text, words):
    assert words_of(tokenize(text)) == tuple(words.split())


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("two hundred and fifty dollars", 250, "dollars"),
        ("$2.5k", 2500, "dollars"),
        ("1.500.000 €", 1_500_000, "euros"),
        ("12,000", 12_000, ""),
        ("-3", -3, ""),
        ("15 %", 15, "percent"),
    ],
)
def test_numbers(text, value, unit):
    (token,) = tokenize(text)
    assert (token.value, token.unit, token.start, token.end) == (value, unit, 0, len(text))


def test_a_number_that_may_be_ten_or_ten_thousand_is_neither():
    assert words_of(tokenize("10.000")) == ("<code>",)


def test_a_token_keeps_its_place_beside_markdown():
    text = "__Max__ **40**"
    assert [text[each.start : each.end] for each in tokenize(text)] == ["Max", "40"]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("A code, e.g. X. Keep it.", ["A code, e.g. X", "Keep it"]),
        ("The day of\nthe visit\nMust be soon", ["The day of\nthe visit", "Must be soon"]),
        ("Sizes:\n- small\n- large", ["Sizes:", "small", "large"]),
        ("The cost (net. Or gross) in full.", ["The cost (net. Or gross) in full"]),
    ],
)
def test_sentences(text, sentences):
    assert [text[each.start : each.end] for each in split_sentences(text)] == sentences
