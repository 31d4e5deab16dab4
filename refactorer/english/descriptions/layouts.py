"""Predicates that spell a text out: "the letter M, then 8 digits", `LM-####`, `chains/{id}`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.characters import character_set
from refactorer.english.descriptions.constraints import Pattern, Predicate
from refactorer.english.descriptions.formats import FORMAT_OPENING, escaped
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.quantities import read_quantity

_MARKS = {
    "hyphen": "-",
    "dash": "-",
    "underscore": "_",
    "dot": ".",
    "period": ".",
    "colon": ":",
    "slash": "/",
    "plus": "+",
    "hash": "#",
}
_MARK = rf"(?:an? )?({'|'.join(_MARKS)})(?:e?s)?(?: sign)?"
_LITERAL = (
    r"(?:(?:the |an? )?(?:capital |upper-?case )?(?:letters?|prefix|characters?)~:? |an? )?"
    r"(?:`([^`\s]+)`|\"([^\"\s]+)\"|'([^'\s]+)'|((?-i:[A-Z]+[-_]?|[a-z]+[-_])|[#+])(?=[\s,]))"
)
_THEN = (
    r",?~(?:(?:and )?(?:then|followed by|after (?:this|that))(?: (?:is|are|comes?|has|have))?|plus|and|\+)|,"
)
_OPENING = r"(?:(?:start|begin)(?:s|n?ing)? with|(?:composed|made(?: up)?|consists?) (?:of|from)|format~:)"
_MASK = r"[`'\"]?((?-i:[A-Z]*[-_]?(?:#{2,}|X{3,}|N{3,}|n{3,})(?:[-_./](?:#+|X+|N+|n+))*))[`'\"]?(?: where (?:each )?\w?#? is a digit)?"
_PATH = r"[`'\"]?((?:[A-Za-z]+/)+\{[\w.]+\}(?:/(?:[A-Za-z]+|\{[\w.]+\}))*)[`'\"]?(?![/\w])"
_LONGEST = 200


@dataclass(frozen=True)
class _Part:
    regex: str
    says: str
    example: str
    end: int
    is_literal: bool = False


def layout_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    if topic.kind == "text" and not topic.holds_several_in_text:
        for read in (_sequence, _pairs, _mask):
            yield from read(text, position)


def _sequence(text: str, position: int) -> Iterator[Predicate]:
    parts: list[_Part] = []
    start: int | None = skip(_OPENING, text, position)
    while start is not None and (part := _run(text, start, bool(parts)) or _literal(text, start)):
        parts.append(part)
        start = after(_THEN, text, part.end)
    is_ordered = mentions("then|followed|after|plus", text[position : parts[-1].end]) if parts else False
    if len(parts) < 2 or parts[-1].is_literal or not (is_ordered or any(each.is_literal for each in parts)):
        return
    if mentions(cues.COMPARING, text[:position][-12:]) or (
        not is_ordered and mentions("at least|contains?|include", text[:position])
    ):
        return  # they are what it must hold, in any order
    if start is not None and mentions(r"then|followed|plus|optional\w*", text[parts[-1].end : start + 12]):
        return  # it goes on with a part that is not understood
    says = "be " + " followed by ".join(each.says for each in parts)
    regex, good = "".join(each.regex for each in parts), "".join(each.example for each in parts)
    yield Predicate(parts[-1].end, (Pattern(f"^{regex}$", says, good, parts[0].example),), None, True, True)


def _literal(text: str, position: int) -> _Part | None:
    if mark := phrase(_MARK).match(text, position):
        return _Part(
            escaped(_MARKS[mark[1].lower()]),
            f"a {mark[1].lower()}",
            _MARKS[mark[1].lower()],
            mark.end(),
            True,
        )
    match = phrase(_LITERAL).match(text, position)
    literal = next(filter(None, match.groups())) if match else ""
    # Among capitals, only a mark shows which word is meant literally.
    if match is None or (
        match[4]
        and literal.isalpha()
        and text.isupper()
        and not mentions("letters?|prefix", match[0])
        and not after("followed by", text, match.end())
    ):
        return None
    return _Part(escaped(literal), literal, literal, match.end(), True)


def _run(text: str, position: int, may_be_uncounted: bool) -> _Part | None:
    """As in "exactly six digits" or "2 to 4 capital letters"."""
    start = skip("(?:(?:be|have|has|contains?|comes?) )?only|exactly|an?", text, position)
    low = read_quantity(text, start)
    joint = after("to|-|–", text, low.end) if low else None
    high = (read_quantity(text, joint) if joint else None) or low
    found = character_set(text, skip("-", text, high.end) if high else start, is_one=True)
    counts = [each.value for each in (low, high) if each] or [1] * mentions("an?", text[position:start])
    if (
        found is None
        or not (counts or may_be_uncounted)
        or not all(each in range(1, _LONGEST) for each in counts)
    ):
        return None
    if counts != sorted(counts) or not re.search("[A-Za-z0-9]", found.characters):
        return None
    repeat = ",".join(map(str, dict.fromkeys(counts)))
    says = f"{repeat.replace(',', ' to ')} {' or '.join(found.names)}".strip()
    example = found.characters[0].replace("0", "1") * int(counts[0] if counts else 4)
    end = skip("after (?:that|this|it)", text, skip("numbers?|code", text, found.end))
    return _Part(f"[{found.characters}]" + (f"{{{repeat}}}" if counts else "+"), says, example, end)


def _pairs(text: str, position: int) -> Iterator[Predicate]:
    count = read_quantity(text, position)
    start = after("pairs of", text, count.end) if count else None
    found = character_set(text, start, is_one=True) if start else None
    mark = (
        phrase(rf",?~(?:separated by|joined by|with) {_MARK}(?: (?:in )?between(?: them)?)?").match(
            text, found.end
        )
        if found
        else None
    )
    if count and found and mark and count.value in range(2, _LONGEST):
        pair, joint = f"[{found.characters}]{{2}}", _MARKS[mark[1].lower()]
        good = joint.join([found.characters[0] * 2] * int(count.value))
        regex = f"^{pair}({escaped(joint)}{pair}){{{count.value - 1}}}$"
        yield Predicate(
            mark.end(),
            (Pattern(regex, f"look like {good}", good, good.replace(joint, "")),),
            None,
            True,
            True,
        )


def _mask(text: str, position: int) -> Iterator[Predicate]:
    start = skip(FORMAT_OPENING, text, position)
    if not mentions("format|form|pattern", text[position:start]):
        return
    if match := phrase(_MASK).match(text, start):
        runs = re.compile(r"#+|(?<![A-Z])(?:X+|N+|n+)(?![A-Z])|X{3,}|N{3,}")
        regex = runs.sub(
            lambda run: f"[{'A-Za-z' * (run[0][0] == 'X')}0-9]{{{len(run[0])}}}", escaped(match[1])
        )
        good = runs.sub(lambda run: "1" * len(run[0]), match[1])
    elif match := phrase(_PATH).match(text, start):
        regex, good = (re.sub(r"\{[\w.]+\}", each, match[1]) for each in (".+", "1"))
    else:
        return
    pattern = Pattern(f"^{regex}$", f"be in the form {match[1]}", good, "1")
    yield Predicate(match.end(), (pattern,), None, True, True)
