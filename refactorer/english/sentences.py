"""Splits text into sentences and bullet points, by offset, so that the rest can stay word for word."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

_BULLET = r"(?:[-*•+]|[0-9]{1,2}[.)])[ \t]+"
_EMOJI = r"[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"
_BOUNDARY = re.compile(
    rf"(?P<stop>[.!?]+(?:[\"')]|</\w+>|<br ?/?>)*|{_EMOJI}+(?= [A-Z]))(?:\s+|$|(?=<li>|<p>)|(?<=[a-z]{{3}}\.)(?=(?:If|Must|The|Example|Default)[ :]))|\n[ \t\r]*(?P<layout>\n\s*|(?={_BULLET}))?"
    r"|(?P<unstopped>(?<=[a-z]{2}) +(?=(?:Must|Should|Cannot|Each|If|Defaults? (?:to|is)|(?:Valid|Allowed|Possible) values) [a-z0-9])"
    r"|(?<=[0-9]) +(?=(?:Max|Min)(?:imum)?: ))"
)
_LEADING_BULLET = re.compile(_BULLET)
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:e\.?g|i\.?e|ex|vs|approx|incl|excl|cf|mr|mrs|ms|dr|[a-z]\.[a-z])$", re.I
)
_MAYBE_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:etc|no|nr|max|min|num|dept|(?-i:[Ii]nc)|rs|\.\.)$", re.IGNORECASE
)
_AMOUNT_THEN_LIMIT = re.compile(r"[0-9]k? (?:\w+ ){0,3}(?:max|min)$", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:[,(/]|\b(?:a|an|the|of|to|in|on|for|and|or|by|with|is|are|be|as|from|at))\s*$")
_ENCLOSED = re.compile(r"`[^`\n]*`|\"[^\"\n]{0,200}\"|(?<!\w)'[^'\n]{0,200}'(?!\w)")
_BRACKETED = re.compile(r"\([^()]{0,300}\)|\[[^\[\]]{0,300}\]")
_SHORT_LINE = 50
_LONGEST_QUOTE = 90


@dataclass(frozen=True)
class Sentence:
    lead: int  # where its bullet starts, if it has one
    start: int
    end: int  # before its full stop
    stop: int  # after it

    @property
    def is_bullet(self) -> bool:
        return self.lead < self.start


def masked(text: str, brackets: bool = False) -> str:
    """The text with what is inside quotes blanked out, so that its punctuation splits nothing."""
    for pattern in (_ENCLOSED, _BRACKETED) if brackets else (_ENCLOSED,):
        text = pattern.sub(lambda match: match[0][0] + "x" * (len(match[0]) - 2) + match[0][-1], text)
    return text


def split_sentences(text: str) -> list[Sentence]:
    return [sentence for sentence in _sentences(text) if sentence.start < sentence.end]


def _sentences(text: str) -> Iterator[Sentence]:
    outline = masked(text, brackets=True)
    lead = 0
    for boundary in _BOUNDARY.finditer(outline):
        if _ends_sentence(outline, lead, boundary):
            yield _sentence(text, lead, boundary.start(), boundary.end("stop") if boundary["stop"] else None)
            lead = boundary.end()
    yield _sentence(text, lead, len(text), None)


def _sentence(text: str, lead: int, end: int, stop: int | None) -> Sentence:
    lead = end - len(text[lead:end].lstrip())
    end = lead + len(text[lead:end].rstrip())
    bullet = _LEADING_BULLET.match(text, lead, end)
    return Sentence(lead, bullet.end() if bullet else lead, end, stop or end)


def _ends_sentence(outline: str, lead: int, boundary: re.Match[str]) -> bool:
    before = outline[max(lead, boundary.start() - 2 * _SHORT_LINE) : boundary.start()]
    next_character = outline[boundary.end() : boundary.end() + 1]
    if boundary["stop"]:
        if _ABBREVIATION.search(before) or (before.strip().isdigit() and len(before.strip()) < 3):
            return not next_character
        is_doubtful = _MAYBE_ABBREVIATION.search(before) is not None
        is_doubtful &= not (_AMOUNT_THEN_LIMIT.search(before) and next_character not in "0123456789$€£")
        is_doubtful &= not (before.endswith("etc") and next_character.isdigit())
        return not is_doubtful or not next_character or next_character.isupper() or "\n" in boundary[0]
    if boundary["unstopped"]:
        return not _UNFINISHED.search(before)
    if boundary["layout"] is not None:
        return True
    # A line break alone is usually only wrapping, unless the line stopped well short of the margin.
    line = before.rsplit("\n", 1)[-1]
    leaves_a_list = _LEADING_BULLET.match(line) is not None and boundary[0] == "\n" and len(line.split()) < 4
    return (
        len(line) < _SHORT_LINE
        and (next_character.isupper() or leaves_a_list)
        and not _UNFINISHED.search(line)
        and line[-1:] != ":"
    )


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
            parts.append(max(reversed(gaps), key=lambda gap: gap.count("\n")))
        body = changed.get(sentence, text[sentence.start : sentence.end])
        parts.append(text[sentence.lead : sentence.start] + body + text[sentence.end : sentence.stop])
        gaps = []
    if parts:
        # Marks around the whole, as for bold text or a link, stay with the words that they are on.
        parts.insert(0, "" if sentences[0] in gone else text[: sentences[0].lead].lstrip())
        parts.append("" if sentences[-1] in gone else text[sentences[-1].stop :].rstrip())
    return "".join(parts) + ("\n" if text.endswith("\n") and parts else "")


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
