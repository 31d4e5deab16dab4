"""The error that users are meant to read."""

from collections.abc import Iterable
from pathlib import Path


class InputError(Exception):
    """A file cannot be handled. The message says what is wrong and what to do."""

    def __init__(self, path: Path, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(path, message, line, column)
        self.path = path
        self.message = message
        self.line = line
        self.column = column


def nearest(word: str, known: Iterable[str], cutoff: float = 0.8) -> str | None:
    """The known word that `word` is most likely a slip for."""
    from rapidfuzz import fuzz, process

    match = process.extractOne(word, sorted(known), scorer=fuzz.ratio, score_cutoff=100 * cutoff)
    return match[0] if match else None


def one_slip_from(word: str, known: Iterable[str]) -> str | None:
    """The known word from which `word` differs by one letter, or by the order of two."""
    from rapidfuzz import distance, process

    match = process.extractOne(word, sorted(known), scorer=distance.OSA.distance, score_cutoff=1)
    return match[0] if match else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    match = nearest(word, known, cutoff=0.6)
    return f" (did you mean `{match}`?)" if match else ""
