"""One spelling for each thing that the grammar looks for: contractions, variants, markup and slips."""

import re
from functools import lru_cache

from refactorer.english.sentences import masked
from refactorer.source.splices import OffsetMap, Splice, apply_splices
from refactorer.tokens.counting import count_text

_VARIANTS = {
    r"can'?t|cannot": "can not",
    r"won'?t": "will not",
    r"shan't": "shall not",
    **{f"{verb}n'?t": f"{verb} not" for verb in ("do", "does", "is", "are", "must", "should", "has", "have")},
    r"(?:'s|'ve| has| have) got to| gotta": " must",
    r"gotta": "must",
    r"it's(?! got to)|its(?= (?:not|an?|too|over|under)\b)": "it is",
    r"that'?s": "that is",
    r"there'?s": "there is",
    r"no[ -]one": "nobody",
    r" ?\([a-c]\)(?= )": "",
    r"(?<=[0-9])\.\.(?=-?[0-9])": " to ",
    r"'re": " are",
    r"'ll": " will",
    r"in no (?:case|event)|under no circumstances|on no account": "not",
    r"solely|exclusively": "only",
    r"at-?least": "at least",
    r"at-?most|maximally|at (?:a |the )?max(?:imum)?(?= [$€£]?[0-9])": "at most",
    r"upto": "up to",
    r"esle": "else",
    r"failing which": "otherwise",
    r"(?<=we)'ve got(?! to)": " have",
    r"could(?= be one of)": "can",
    r"(?:english|latin) (?=letters)": "",
    r"formatted according to": "formatted as",
    r"(?<=limited) on(?= [0-9])": " to",
    r"(?:(?<=less)|(?<=greater)|(?<=smaller)|(?<=larger)) or equals?(?: to| than)?": " than or equal to",
    r"(?:(?<=lower )|(?<=upper ))cased": "case",
    r"tomm?orr?ow(?<!tomorrow)": "tomorrow",
    r"therefore|hence|thus": "so",
    r"&gt;=": ">=",
    r"&lt;=": "<=",
    r"&gt;": ">",
    r"&lt;": "<",
    r"(?<=[0-9] )(?:utf-?8|unicode)(?= char)": "",
    r"(?:(?<=more)|(?<=less)|(?<=[ghwltd]er)) then(?= [$€£]?[0-9]| (?:one|two|thr|f|s|t|z))": " than",
    r"(?:(?<=higher)|(?<=bigger)|(?<=smaller)|(?<=lower)) as": " than",
    r"superior to|in excess of": "more than",
    r"inferior to": "less than",
    r"nought|(?<=more than )nothing": "zero",
    r"alphabets": "letters",
    r"req'd": "required",
    r"pls|plz": "please",
    r"bc|cos|cuz": "because",
    r"len": "length",
    r"w/(?= )": "with",
    r"(?<=than )nil": "zero",
    r"uniquely(?= among)": "only",
    r"(?:(?<=24)|(?<=48)|(?<=72))h": " hours",
}
_STARTS_A_WORD = r"(?<![\w-])"
_VARIANT = re.compile(
    "(?:(?<![a-z])|(?![a-z]))(?:"  # nothing starts within a word, and to know so is three times as fast
    + "|".join(
        f"({_STARTS_A_WORD * pattern[0].isalpha()}(?:{pattern})(?:(?<![a-z])|(?![\\w-])))"
        for pattern in _VARIANTS
    )
    + r"|(</?code>)|(</?(?:p|b|i|br|em|strong|ul|li|a|span)(?:\s[^<>]{0,300})?/?>)|((?<=[a-z]) \([0-9,]+\)(?= [a-z]))|(\b[a-z]{5,}\b(?!['_])))",
    re.IGNORECASE,
)
_REPLACEMENTS = [*_VARIANTS.values(), "`", " "]
_NUMBER_WORD = re.compile(
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|lve|een|ty|hundred|thousand)$", re.I
)
_KEYWORDS = [
    "accept",
    "acceptable",
    "accepted",
    "address",
    "again",
    "allowed",
    "alphanumeric",
    "another",
    "anything",
    "available",
    "before",
    "between",
    "bigger",
    "characters",
    "character",
    "contain",
    "digits",
    "email",
    "exactly",
    "exceed",
    "exceptions",
    "fewer",
    "followed",
    "format",
    "future",
    "greater",
    "higher",
    "hyphens",
    "inclusive",
    "invalid",
    "length",
    "letters",
    "limit",
    "longer",
    "lowercase",
    "maximum",
    "minimum",
    "negative",
    "numbers",
    "options",
    "otherwise",
    "permitted",
    "positive",
    "reject",
    "rejected",
    "required",
    "shorter",
    "should",
    "smaller",
    "something",
    "spaces",
    "supported",
    "today",
    "tomorrow",
    "underscores",
    "uppercase",
    "usually",
    "valid",
    "values",
    "within",
    "written",
    "yesterday",
    "recommended",
    "suggested",
    "unless",
    "override",
    "whatever",
]


def respelled(text: str) -> tuple[str, OffsetMap]:
    """What is in quotes stays. The map leads back to the text as it was."""
    splices = []
    for match in _VARIANT.finditer(masked(text)):
        kind = (match.lastindex or 1) - 1
        if kind < len(_REPLACEMENTS):
            splices.append(Splice(*match.span(), _REPLACEMENTS[kind]))
        elif match[0][0] == " ":
            if _NUMBER_WORD.search(text[: match.start()]):  # "ten (10) days"
                splices.append(Splice(*match.span(), ""))
        elif meant := _meant(match[0].lower()):
            splices.append(Splice(*match.span(), meant))
    return apply_splices(text, splices), OffsetMap(splices)


def _shortenings(word: str) -> set[str]:
    return {word, *(word[:index] + word[index + 1 :] for index in range(1, len(word)))}


_SHORTENED = [(keyword, _shortenings(keyword)) for keyword in sorted(_KEYWORDS)]


@lru_cache(maxsize=8192)
def _meant(word: str) -> str | None:
    """The keyword of which this is a slip by one letter."""
    own = _shortenings(word)
    near = [keyword for keyword, shortenings in _SHORTENED if not own.isdisjoint(shortenings)]
    # Two letters that differ are a slip only if they have changed places.
    near = [
        each
        for each in near
        if len(each) != len(word) or sorted(each) == sorted(word) or sum(map(str.__ne__, each, word)) == 1
    ]
    if not near or not {word, word.removesuffix("s"), f"{word}s"}.isdisjoint(_KEYWORDS):
        return None
    # The tokenizer's vocabulary serves as a dictionary: a real word is one token.
    return near[0] if count_text(f" {word}") > 1 else None
