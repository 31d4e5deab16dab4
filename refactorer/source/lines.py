"""Line diffs."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import AnyStr, Literal, TypeAlias

Sign: TypeAlias = Literal[" ", "-", "+"]


def diff_lines(old: Sequence[AnyStr], new: Sequence[AnyStr]) -> Iterator[tuple[Sign, AnyStr]]:
    """Every line of both, each marked as kept, removed or added."""
    # difflib is quadratic, so it only gets the part that differs.
    shortest = min(len(old), len(new))
    head = next((index for index in range(shortest) if old[index] != new[index]), shortest)
    tail = next((index for index in range(shortest - head) if old[~index] != new[~index]), shortest - head)
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    yield from ((" ", line) for line in old[:head])
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, removed, added).get_opcodes():
        yield from ((" " if tag == "equal" else "-", line) for line in removed[old_start:old_end])
        if tag != "equal":
            yield from (("+", line) for line in added[new_start:new_end])
    yield from ((" ", line) for line in old[len(old) - tail :])


def hunks(signs: Sequence[Sign], context: int) -> list[range]:
    """The runs of changed lines, each with its context. Runs that touch are joined."""
    found: list[range] = []
    for index, sign in enumerate(signs):
        if sign != " ":
            start = max(index - context, 0)
            if found and start <= found[-1].stop:
                start = found.pop().start
            found.append(range(start, min(index + context + 1, len(signs))))
    return found
