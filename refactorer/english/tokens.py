"""The tokenizer. It passes over Markdown and HTML, spells out contractions, and corrects typos."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from html import unescape

from refactorer.english.vocabulary import meanings, phrases
from refactorer.errors import one_slip_from
from refactorer.tokens.counting import count_text

EMOJI = "[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"
_LAYOUT_PART = "(?:yyyy|yy|mmm|mm|dd|hh|ss)"
_TOKEN = re.compile(
    rf"""(?P<bullet>^[ \t]*(?:[-*•+]|[0-9]{{1,2}}[.)])[ \t]+(?:\[[ x]\][ ])?|^\[[ x]\][ ]|<li>)
    |(?P<newline>\n|<br[ ]?/?>|</?p>)
    |(?P<markup>\*\*|__|^>[ ](?![0-9$€£])|(?<!\S)\*(?=\w)|(?<=\w)\*(?!\w)|^\#+[ ]|</?(?:[biu]|ul|ol|li|em|strong|code)>
        |\[(?=[^\[\]]{{1,200}}\]\()|\]\([^()\s]{{0,500}}\)|{EMOJI})
    |(?P<quote>``[^`]{{1,200}}``|`[^`\n]{{0,200}}`|["“][^"“”\n]{{0,200}}["”]|(?<!\w)['‘][^'’\n]{{0,200}}['’](?!\w))
    |(?P<placeholder>[{{]{{1,2}}[\w .'\[\]-]{{1,60}}[}}]{{1,2}}|<[a-z][\w .'-]{{1,60}}>|(?<![\w\]])\[[a-z][a-z_ ]{{1,40}}\](?!\())
    |(?P<regex>\^\S{{1,200}}\$)
    |(?P<layout>{_LAYOUT_PART}(?:[-/.:T ]?{_LAYOUT_PART})+Z?(?![\w']|[-:/.+]\w))
    |(?P<date>[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?![\w:]))
    |(?P<abbreviation>(?:e\.g|i\.e)\b\.?|(?:eg|ex|approx|incl|excl|vs)\.|(?-i:(?:etc|[Nn]o)\.(?=[ ]?[a-z0-9,)]))|(?:max|min)\.(?=[ ]?[$€£0-9])|(?-i:(?:Max|Min|[Ee]st)\.(?=[ ][a-z]))|e\.164|w/o?(?=[ ]))
    |(?P<number>(?<!\w)(?<!(?<!\.)\.)(?:(?P<sign>[-−])|(?<=to[ ])\+)?(?P<currency>[$€£₹])?(?P<digits>[0-9]{{1,15}}(?:[.,'][0-9]{{1,9}}){{0,5}})
        (?P<scale>k|(?-i:M))?(?![\w@]|[.,:][0-9]|/[0-9]+/|-[0-9]+-)(?:[ ]?(?P<symbol>[%$€£]))?)
    |(?P<code>https?://(?:[^\s,;)]*[^\s,;).])?|[\w.+-]{{0,64}}@[\w.-]*\w|(?<!\w)\.[a-z]{{2,5}}\b|(?-i:[A-Za-z]-[A-Za-z])(?!\w)
        |(?-i:[A-Z][A-Z0-9]{{0,30}}(?:[-_][A-Z0-9\#]+|[-_]x+)+(?![a-z])|[A-Z][A-Z0-9]{{0,30}}\#+)|[a-z]{{1,30}}[-_](?=[\s,.)]|$)
        |(?-i:\w{{1,60}}(?:(?:\[\])?\.[a-z_]\w+)+)(?!\w)|[+\#]?(?=[a-z]{{0,30}}[0-9])[a-z0-9]+(?:[-:/.][0-9]\w*)*(?!\w))
    |(?P<name>[^\W_]+_\w*)
    |(?P<word>[^\W\d_]+(?:['’][a-z]{{1,2}}\b)?|\w+)
    |(?P<joining>(?<=\w)-(?=[^\W\d]))
    |(?P<mark>&\w{{2,4}};=?|[<>]=|[-=]>|\.\.+|\S)""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_EMPHASIS = re.compile(r"(?<!\w)(_{1,2})([^\W_][^_\n]{0,200})\1(?!\w)")
_ODD_SPACE = re.compile(r"[^\S \t\r\n]")  # such as the no-break space of pasted text
_MARKS = {"–": "-", "—": "-", "≤": "<=", "≥": ">=", "&": "and", "…": "...", "’": "'"}
_SHORTEST_TYPO = 5


@dataclass(frozen=True)
class Token:
    word: str  # as the grammars see it: lower case, a mark, or a kind such as `<number>`
    start: int
    end: int
    text: str  # as it is written, without its quotes
    value: int | float = 0
    unit: str = ""  # "percent", or a currency such as "dollars"
    is_quoted: bool = False
    gap: str = ""  # between it and the token before: nothing, a blank or a hyphen


def tokenize(text: str) -> list[Token]:
    text = _ODD_SPACE.sub(" ", text)
    tokens = _with_numbers_joined(
        [token for match in _TOKEN.finditer(_EMPHASIS.sub(_unmarked, text)) for token in _tokens(match)]
    )
    before = f" {text}"
    return [
        replace(
            each,
            gap=before[each.start] if before[each.start] == "-" else " " * (before[each.start] in " \t\n*["),
        )
        for each in tokens
    ]


def _unmarked(emphasis: re.Match[str]) -> str:
    return emphasis[2].center(len(emphasis[0]))


def written(tokens: Sequence[Token]) -> str:
    """On one line, and without Markdown or quotes."""
    own = [each for at, each in enumerate(tokens) if not at or each.start != tokens[at - 1].start]
    gaps = ("" if not at or own[at - 1].word == "-" == each.gap else each.gap for at, each in enumerate(own))
    return "".join(gap + each.text for gap, each in zip(gaps, own, strict=True))


def words_of(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.word for token in tokens)


def _tokens(match: re.Match[str]) -> Iterator[Token]:
    kind, text = match.lastgroup, match[0]
    token = Token(f"<{kind}>", match.start(), match.end(), text)
    if kind == "quote":
        inner = text.strip("`") if text[0] == "`" else text[1:-1]
        inner = inner[1:-1] if inner[1:] and inner[0] == inner[-1] in "\"'" else inner
        if re.fullmatch(r"[<>]=? ?[0-9]+", inner):
            start = token.start + text.index(inner)
            yield from (
                replace(each, start=start + each.start, end=start + each.end) for each in tokenize(inner)
            )
            return
        whole = _TOKEN.fullmatch(inner)
        if whole and whole.lastgroup in ("number", "layout", "regex", "name"):
            token = replace(next(_tokens(whole)), start=token.start, end=token.end)
        yield replace(token, text=inner, is_quoted=True)
    elif kind == "number" and re.fullmatch(r"[0-9]+(,[0-9]{1,2}){2,}", text):  # "2,4,8"
        for each in re.finditer("[0-9]+|,", text):
            place = Token(",", token.start + each.start(), token.start + each.end(), each[0])
            yield place if each[0] == "," else replace(place, word="<number>", value=int(each[0]))
    elif kind == "number":
        yield _number(token, match)
    elif kind == "code" and text.lower() in phrases("CODE_WORD"):
        yield replace(token, word=text.lower())
    elif kind in ("word", "abbreviation"):
        yield from (replace(token, word=word) for word in _spelled_out(text.lower().replace("’", "'")))
    elif kind == "mark":
        yield replace(token, word=_MARKS.get(unescape(text), unescape(text)))
    elif kind == "placeholder":
        yield replace(token, text=text[1:-1].strip("{} "))
    elif kind not in ("markup", "joining"):
        yield token


@lru_cache(maxsize=8192)
def _spelled_out(word: str) -> tuple[str, ...]:
    word = word.replace(".", "")
    if word in phrases("SHORT_FORM"):
        return tuple(meanings("SHORT_FORM")[word].split())
    body, _, ending = word.partition("'")
    if ending == "t":
        return body.removesuffix("n"), "not"
    if ending:
        return body, meanings("ENDING").get(ending, f"'{ending}")
    meant = one_slip_from(word, _key_words()) if len(word) >= _SHORTEST_TYPO else None
    meant = meanings("SHORT_FORM").get(meant or "", meant)
    # The model's tokenizer serves as a dictionary: "lease" is one token, and so no slip for "least".
    is_a_typo = meant and (word in phrases("COMMON_TYPO") or count_text(f" {word}") > 1)
    return tuple(meant.split()) if meant and is_a_typo else (word,)


@cache
def _key_words() -> list[str]:
    return sorted(phrases("OFTEN_MISSPELLED"))


def _number(token: Token, match: re.Match[str]) -> Token:
    symbol, digits = match["currency"] or match["symbol"], match["digits"].replace("'", ",")
    if re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+", digits):
        # `10.000` is ten, or ten thousand. Money has no third decimal, and nothing has two points.
        digits = digits.replace(".", "") if symbol not in (None, "%") or digits.count(".") > 1 else ""
    if not re.fullmatch(r"([1-9][0-9]{0,2}(,[0-9]{2})*(,[0-9]{3})+|[0-9]+)(\.[0-9]+)?", digits):
        return replace(token, word="<code>")
    amount = Decimal(digits.replace(",", "")) * {"k": 1000, "m": 10**6}.get((match["scale"] or "").lower(), 1)
    unit = meanings("CURRENCY")[symbol] if symbol else ""
    return replace(token, value=_plain(-amount if match["sign"] else amount), unit=unit)


def _plain(amount: Decimal) -> int | float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)


@cache
def _number_words() -> dict[str, int]:
    tens = {word: 10 * count for count, word in enumerate(meanings("TENS"), start=2)}
    return {word: value for value, word in enumerate(meanings("SMALL_NUMBER"))} | tens


def _with_numbers_joined(tokens: Sequence[Token]) -> Iterator[Token]:
    """Makes one token of "two hundred and fifty dollars"."""
    at = 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        following = words_of(tokens[at : at + 1])
        if token.word in _number_words():
            # "One" is also a pronoun, so the grammars must see it.
            word = "one" if token.word == "one" else "<number>"
            token = replace(token, word=word, value=_number_words()[token.word])
        elif token.word == "then" and tokens[at - 2].word in phrases("COMPARATIVE"):
            token = replace(token, word="than")
        elif token.word == "a" and phrases("SCALE").intersection(following):
            token = replace(token, word="<number>", value=1)
        elif token.word in phrases("CURRENCY") and token.text.isupper() and following == ("<number>",):
            unit = meanings("CURRENCY")[token.word]
            token, at = replace(tokens[at], start=token.start, unit=unit), at + 1
        while token.word in ("<number>", "one") and (longer := _with_next(token, tokens[at : at + 3])):
            token, at = (
                replace(
                    longer[0],
                    word="<number>",
                    end=tokens[at + longer[1] - 1].end,
                    text=" ".join(each.text for each in (token, *tokens[at : at + longer[1]])),
                ),
                at + longer[1],
            )
        yield token


def _with_next(number: Token, rest: Sequence[Token]) -> tuple[Token, int] | None:
    """With how many of the tokens it takes in."""
    first, second, third = (*words_of(rest), "", "", "")[:3]
    if first in phrases("SCALE"):
        amount = Decimal(str(number.value)) * int(meanings("SCALE")[first])
        return replace(number, value=_plain(amount)), 1
    if first in phrases("CURRENCY") and first.isalpha() and number.unit in ("", meanings("CURRENCY")[first]):
        return replace(number, unit=meanings("CURRENCY")[first]), 1
    word, count = (second, 2) if first == "and" and number.value >= 100 else (first, 1)
    small = _number_words().get(word, 0)
    is_round = (
        number.text[0].isalpha() and number.value % (10 if small < 10 else 100) == 0 and number.value >= 20
    )
    is_another_number = (third if count == 2 else second) in phrases("SCALE")
    return (
        (replace(number, value=number.value + small), count)
        if small and is_round and not is_another_number
        else None
    )
