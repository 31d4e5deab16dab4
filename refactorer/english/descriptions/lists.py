"""Reads a run of values, with commas, bullets or "or" between them."""

import re
from dataclasses import dataclass

from refactorer.english.descriptions import cues
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.words import words as words_of

_QUOTED = r"`[\"']?([^`\"']{1,60})[\"']?`|\"([^\"]{1,60})\"|'([^']{1,60})'"
_WORD = r"(?!(?:or|and|nothing|that)\b)-?\w(?:[\w+&-]|[./](?=\w))*\+?"
_GLOSS = r"\((?:the )?default\)|\([^()]{1,80}\)"
_MEANING = (
    r"(?:for|means|=|--+|–|—)(?: (?!(?:or|and|only)\b)[a-z]+(?:-[a-z]+)?){1,4}(?=~(?:$|[,;)]|(?:or|and)\b))"
)
BULLET = r"(?:[-*•]|(?<![^\n])[0-9][.)])(?=\s)"
_JOINT = rf"(?P<last>,?~(?:or|and))|[,|]|;(?= \w+(?:;|$))|{BULLET}|/(?=\s)"
# A bare value that holds one of these is a description of values, not a value.
_NOT_VALUES = frozenset(
    words_of(
        """a an the any anything something etc similar more so such like as if when unless but not no is are be
        must should can may will it its this that these their your my you they user for to from with by of
        on at than only also valid empty blank null omitted left custom id number string integer name email
        url date e g eg i ie ex example default optional required specific unique case exactly one either
        between include including constant less fewer later earlier both which what see used set provided accept accepts supports allows choose pick use"""
    )
)
_MEDIA_TYPE = re.compile(r"(?:image|application|text|audio|video)/[\w.+-]+")
_MOST_WORDS = 3


@dataclass(frozen=True)
class ValueList:
    values: tuple[str, ...]
    end: int
    is_quoted: bool
    joint: str  # the last: `or`, `and`, `|` or `,`
    has_glosses: bool


def read_list(text: str, position: int, is_introduced: bool) -> ValueList | None:
    if slashed := phrase(r"\w+(?:/\w+){2,}(?=~(?:$|[,;)]| only))").match(text, position):
        return (
            ValueList(tuple(slashed[0].strip().split("/")), slashed.end(), False, ",", False)
            if is_introduced or after("only", text, slashed.end())
            else None
        )
    closer = after(r"[\[{]", text, position)
    has_bullets = after(BULLET, text, position) is not None
    position = closer or skip(BULLET, text, position)
    marks: set[str] = set()
    values: list[str] = []
    quoted: list[bool] = []
    joint, has_glosses, last_end = "", False, position
    while True:
        item = _read_value(text, position, is_introduced)
        # Among "de, fr", the words "it" and "no" are codes too.
        code = phrase(r"[a-z]{2}(?=~(?:$|[,;)]|(?:or|and|only)\b))").match(text, position)
        if item is None and code and values and all(len(each) == 2 for each in values):
            item = code[0].strip(), False, code.end()
        if (
            item is None
            and len(values) > 1
            and after(
                f"{cues.CLOSING}|any(?:thing)? (?:else|other)|others?|that|it|we|they|do not|no|so|if|which|otherwise|else",
                text,
                position,
            )
            and not after("others?~(?:$|[,)])", text, position)
        ):
            position = last_end
            break
        if item is None:
            return None  # the list goes on with something that is not a value
        value, is_quoted, position = item
        values.append(value)
        last_end = position
        quoted.append(is_quoted)
        is_code = is_quoted or (value.isupper() and not text.isupper()) or value.isdigit()
        gloss = phrase(_GLOSS).match(text, position) or (
            phrase(_MEANING).match(text, position) if is_code and is_introduced else None
        )
        following = phrase(_JOINT).match(text, gloss.end() if gloss else position)
        is_over = (
            following is None or joint == "and" or (joint == "or" and following[0].strip().lower() != joint)
        )
        if gloss and re.fullmatch(r"\s*\((?:[A-Z]{2,3}|[A-Za-z]|[a-z]+[0-9]\w*)\)", gloss[0]):
            return None  # the code in brackets may be the value
        if gloss and (has_glosses or not is_over):
            position, has_glosses = gloss.end(), True
        if following is None or is_over:
            break
        marks.add(following[0].strip())
        if "-" in marks and len(marks) > 1 and not has_bullets:
            return None  # "W - Win or P - Place": the dashes start meanings
        joint = following[0].strip(" \t\r\n,;-*•/.)0123456789").lower() or ","
        position = following.end()
    # Some quoted and some not: the bare ones are probably descriptions.
    if len(values) < 2 or len(set(quoted)) > 1:
        return None
    return ValueList(
        tuple(values), skip(r"[\]}]", text, position) if closer else position, quoted[0], joint, has_glosses
    )


def _read_value(text: str, position: int, is_introduced: bool) -> tuple[str, bool, int] | None:
    if match := phrase(_QUOTED).match(text, skip("an?(?= [`'\"])", text, position)):
        return next(group for group in match.groups() if group), True, match.end()
    match = phrase(
        rf"{_WORD}(?:[^\S\n]+(?!(?:(?<=(?-i:[A-Z]{{2}})\s)(?-i:for)|only|is|are|work|works|here|exists?|because|so|but|please)\b){_WORD})*"
    ).match(text, position)
    if match is None:
        return None
    words = match[0].lower().split()
    is_lone_word = (
        is_introduced
        and len(words) == 1
        and words[0] not in ("etc", "similar", "more", "e.g", "custom", "it", "we", "they", "the")
    )
    is_lone_word |= words == ["no"] and mentions("yes", text)
    is_lone_word |= (
        (is_introduced or len(words) > 1)
        and match[0].istitle()
        and words[0] not in ("any", "etc", "custom", "the", "a")
    )
    describes = (
        not _NOT_VALUES.isdisjoint(words)
        or words[0] in ("others", "e.g")
        or (len(words) > 1 and "other" in words)
    )
    if (
        len(words) > _MOST_WORDS
        or (describes and not is_lone_word)
        or (
            "/" in match[0]
            and len(match[0]) > 3
            and not match[0].istitle()
            and not _MEDIA_TYPE.fullmatch(match[0].strip())
        )
    ):
        return None
    return " ".join(match[0].split()), False, match.end()
