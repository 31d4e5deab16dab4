"""Splits text into sentences and bullet points, by offset, so that the rest can stay word for word."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from refactorer.english.tokens import EMOJI, Token, tokenize
from refactorer.english.vocabulary import phrases

_MARKS_BEFORE = re.compile(f"(?:[*\\[]|{EMOJI} ?)+$")
_LONGEST_QUOTE = 90
_SHORTEST_WRAPPED_LINE = 40


@dataclass(frozen=True)
class Sentence:
    lead: int  # where its bullet starts, if it has one
    start: int
    end: int  # before its full stop
    stop: int  # after it
    tokens: tuple[Token, ...] = field(compare=False)
    is_bullet: bool = False
    starts_a_line: bool = False


def split_sentences(text: str) -> list[Sentence]:
    return list(_sentences(text, tokenize(text)))


def _sentences(text: str, tokens: Sequence[Token]) -> Iterator[Sentence]:
    own: list[Token] = []
    bullet, starts_a_line, depth, line_start = None, True, 0, 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_a_stop = (
            token.word in (".", "!", "?") or (token.text == ".." and not (following and following.value))
        ) and not depth
        is_a_break = token.word == "<newline>" and (
            not own or _ends_the_line(own[-1], following, bool(bullet), token.start - line_start)
        )
        line_start = token.end if token.word == "<newline>" else line_start
        is_unstopped = (
            bool(own)
            and token.text in phrases("STARTS_A_SENTENCE")
            and _may_end(own[-1])
            and own[-1].end < token.start
            and not depth
        )
        if not (is_a_stop or is_a_break or is_unstopped or token.word == "<bullet>"):
            own += [token] * (token.word != "<newline>")
            depth = max(0, depth + (token.word == "(") - (token.word == ")"))
            continue
        if own:
            yield _sentence(text, own, bullet, token if is_a_stop else None, starts_a_line)
        starts_a_line = not (is_a_stop or is_unstopped)
        own, bullet, depth = [token] * is_unstopped, token if token.word == "<bullet>" else None, 0
    if own:
        yield _sentence(text, own, bullet, None, starts_a_line)


def _ends_the_line(last: Token, following: Token | None, is_a_bullet: bool, length: int) -> bool:
    """A line break alone may be only wrapping."""
    if following is None or following.word in ("<newline>", "<bullet>", "|") or last.word == "|":
        return True
    is_new = (following.text[:1].isupper() and not following.is_quoted) or length < _SHORTEST_WRAPPED_LINE
    return last.word == ":" or (
        _may_end(last) and (is_new or (is_a_bullet and following.start == last.end + 1))
    )


def _may_end(token: Token) -> bool:
    return token.word not in (",", "(", "/", ":", "-") and token.word not in phrases("UNFINISHED")


def _sentence(
    text: str, tokens: Sequence[Token], bullet: Token | None, stop: Token | None, starts_a_line: bool
) -> Sentence:
    """Emoji, and marks for bold text and links, belong to the words that they are on."""
    start, end = tokens[0].start, stop.start if stop else tokens[-1].end
    start -= len(match[0]) if (match := _MARKS_BEFORE.search(text, max(0, start - 12), start)) else 0
    after = stop.end if stop else end
    while after < len(text) and text[after] in "*.!?":
        after += 1
    if not stop and text.startswith("](", after):
        after = text.find(")", after) + 1 or after
    lead = bullet.end - len(bullet.text.lstrip()) if bullet else start
    return Sentence(lead, start, end if stop else after, after, tuple(tokens), bool(bullet), starts_a_line)


def rejoin(
    text: str, sentences: Sequence[Sentence], changed: Mapping[Sentence, str], gone: Collection[Sentence]
) -> str:
    """The text with some sentences reworded (full stop aside) and some gone. The rest keep their layout."""
    parts: list[str] = []
    gaps: list[str] = []
    previous_stop = sentences[0].lead if sentences else 0
    for sentence in sentences:
        gaps.append(text[previous_stop : sentence.lead])
        previous_stop = sentence.stop
        if sentence in gone:
            continue
        if parts:
            # Of the gaps around what has gone, the widest parts its neighbours.
            gap = max(reversed(gaps), key=lambda gap: gap.count("\n"))
            has_breaks = "\n" in gap and "\n" in gaps[0] and gap.isspace() and gaps[0].isspace()
            parts.append(gaps[0].partition("\n")[0] + gap[gap.index("\n") :] if has_breaks else gap)
        body = changed.get(sentence, text[sentence.start : sentence.end])
        parts.append(text[sentence.lead : sentence.start] + body + text[sentence.end : sentence.stop])
        gaps = []
    if parts:
        # Marks around the whole, as for bold text or a link, stay with the words that they are on.
        parts.insert(0, "" if sentences[0] in gone else text[: sentences[0].lead].lstrip())
        parts.append("" if sentences[-1] in gone else text[sentences[-1].stop :].rstrip())
    ending = text[len(text.rstrip()) :] if text.endswith("\n") and parts else ""
    return "".join(parts) + (ending.lstrip(" \t") if sentences and sentences[-1] in gone else ending)


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word is code."""
    first_word = text.split(" ", 1)[0].rstrip(",:")
    return (
        text[0].upper() + text[1:] if first_word.replace("'", "").isalpha() and first_word.islower() else text
    )


def quoted(text: str) -> str:
    """For a message: on one line, and cut short if it is long."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + '...'}”"
