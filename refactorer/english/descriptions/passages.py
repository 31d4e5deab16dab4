"""Finds a sentence or clause of a description that says one thing, and takes it out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorer.english.patterns import mentions, phrase, plain
from refactorer.english.sentences import Sentence, capitalised, masked, rejoin, split_sentences

_BREAK = re.compile(r"[,;]\s*(?:(?:and|so|just)\s+)?|\s*\(|\s+(?:and|[-–—])\s+")
_QUALIFIES = r"if|unless|when|except|but|otherwise|for \w+s"


@dataclass(frozen=True)
class Passage:
    sentence: Sentence
    start: int  # offsets are into the description
    end: int
    match: re.Match[str]

    @property
    def span(self) -> tuple[int, int]:
        """With the words that join it to its neighbours."""
        breaks = [each.span() for each in _BREAK.finditer(self.match.string)]
        start = next((first for first, last in breaks if last == self.match.start()), self.match.start())
        end = next((last for first, last in breaks if first == self.match.end()), self.match.end())
        return self.sentence.start + start if start else self.sentence.lead, self.sentence.start + end


def passages(pattern: str, description: str) -> Iterator[Passage]:
    """Each run of whole clauses that the pattern matches, in a sentence that sets it no condition."""
    text = plain(description)
    for sentence in split_sentences(text):
        words = text[sentence.start : sentence.end]
        if not phrase(pattern).search(words):
            continue
        breaks = list(_BREAK.finditer(masked(words)))
        ends = sorted(
            {len(words), *(each.start() for each in breaks), *(m.start() for m in re.finditer(r"\)", words))}
        )
        spans = ((start, end) for start in (0, *(each.end() for each in breaks)) for end in reversed(ends))
        for start, end in spans:
            match = phrase(pattern).fullmatch(words, start, end) if start < end else None
            if match and not mentions(_QUALIFIES, f"{words[:start]} {words[end:]}"):
                yield Passage(sentence, sentence.start + start, sentence.start + end, match)
                break


def without(description: str, cut: Sequence[Passage]) -> str:
    """The description is never left empty."""
    sentences = split_sentences(plain(description))
    changed: dict[Sentence, str] = {}
    for sentence in {passage.sentence for passage in cut}:
        text = description[sentence.start : sentence.end]
        for passage in sorted(
            (each for each in cut if each.sentence == sentence), key=lambda each: -each.start
        ):
            before, behind = text[: passage.start - sentence.start], text[passage.end - sentence.start :]
            if before.endswith("(") and behind.startswith(")"):
                text = before[:-1].rstrip() + behind[1:]
            elif before.endswith("(") or not before:
                text = before + re.sub(rf"^(?:{_BREAK.pattern})", "", behind)
            else:
                text = re.sub(rf"(?:{_BREAK.pattern})$", "", before) + behind
        changed[sentence] = capitalised(text) if text and description[sentence.start].isupper() else text
    rest = rejoin(
        description, sentences, changed, [each for each, text in changed.items() if not text.strip()]
    )
    return rest if rest.strip() else description
