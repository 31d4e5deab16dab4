"""What is left of a description once some of its clauses are carried elsewhere."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from refactorer.english.clauses import Clause, Kind
from refactorer.english.sentences import Sentence, capitalised, rejoin

_STANDS_ALONE = (
    Kind.rule,
    Kind.requirement,
    Kind.default,
    Kind.behaviour,
    Kind.asks,
    Kind.infers,
    Kind.ask_again,
    Kind.optional,
)


def trimmed(
    text: str, clauses: Sequence[Clause], spent: Mapping[Clause, Sequence[str]], hint: str = ""
) -> str:
    """Each of `spent` goes where the sentence reads well without it. It has the hints that must take its place."""
    by_sentence = {
        sentence: list(group) for sentence, group in groupby(clauses, key=lambda each: each.sentence)
    }
    changed: dict[Sentence, str] = {}
    gone: set[Sentence] = set()
    for sentence, own in by_sentence.items():
        hints = ". ".join(dict.fromkeys(each for clause in own for each in spent.get(clause, ())))
        is_all_spent = any(each in spent for each in own) and all(
            each in spent or each.kind is Kind.filler for each in own
        )
        if is_all_spent and not hints:
            gone.add(sentence)
        elif is_all_spent and len(hints) < sentence.end - sentence.start:
            changed[sentence] = hints
        else:
            changed[sentence] = _cut(text, own, {each for each in own if each in spent and not spent[each]})
    sentences = list(by_sentence)
    for at in reversed(range(len(sentences) - 1)):  # a heading such as "Rules:" goes with its last bullet
        end = (
            next(
                (
                    end
                    for end in range(at + 1, len(sentences))
                    if not (sentences[end].is_bullet and sentences[end] in gone)
                ),
                len(sentences),
            )
            if sentences[at].tokens[-1].word == ":"
            else at
        )
        if (
            end > at + 1
            and not any(each.is_bullet for each in sentences[end : end + 1])
            and by_sentence[sentences[at]][0].kind is Kind.filler
        ):
            gone.add(sentences[at])
    result = rejoin(text, sentences, changed, gone)
    result = _without_lone_marks(result) if _without_lone_marks(text) == text else result
    body = result.rstrip()
    if body.endswith(":") and not text.rstrip().endswith(":"):
        body = body[:-1] + "."
    if hint:
        body += f"{'' if body.endswith(('.', '!', '?')) else '.'} {hint}."
    return body + result[len(result.rstrip()) :]


def with_joints(clauses: Sequence[Clause], spent: Collection[Clause]) -> list[tuple[int, int]]:
    """The spans of all but the words of the other clauses."""
    staying = [each.span for each in clauses if each not in spent and each.kind is not Kind.filler]
    edges = [0, *(edge for span in staying for edge in span), clauses[-1].sentence.stop]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _without_lone_marks(text: str) -> str:
    """Half of a pair that made text bold, whose other half went with a rule."""
    return re.sub(r"(?s)(\*\*(?=[^\s*]).{1,500}?(?<=\S)\*\*)|\*\*", lambda match: match[1] or "", text)


def _cut(text: str, clauses: Sequence[Clause], spent: Collection[Clause]) -> str:
    sentence, going = clauses[0].sentence, set(spent)
    for before, clause in zip([None, *clauses], clauses, strict=False):
        going |= {clause} if clause.kind is Kind.filler and before in going else set()
    runs = [
        list(run) for goes, run in groupby(range(len(clauses)), key=lambda at: clauses[at] in going) if goes
    ]
    result = text[sentence.start : sentence.end]
    for start, end in reversed(
        [span for run in runs if (span := _removable(text, clauses, run[0], run[-1] + 1))]
    ):
        rest = result[end - sentence.start :]
        result = result[: start - sentence.start] + (
            capitalised(rest) if start == sentence.start and not result[0].islower() else rest
        )
    return result


def _removable(text: str, clauses: Sequence[Clause], first: int, end: int) -> tuple[int, int] | None:
    """The span of these clauses and of one of their joints, if the sentence reads well without it."""
    sentence, following = clauses[0].sentence, clauses[end] if end < len(clauses) else None
    start, stop = clauses[first].span[0], clauses[end - 1].span[1]
    before_start = clauses[first - 1].span[1] if first else sentence.start
    before, behind = text[before_start:start], text[stop : following.span[0] if following else sentence.end]
    if any({"(", ")"} & set(each.joint) for each in clauses[first + 1 : end]):
        is_balanced = (before + text[start : sentence.end]).count("(") == text[start : sentence.end].count(
            ")"
        )
        return (before_start, sentence.end) if first and not following and is_balanced else None
    if "(" in before and ")" in behind:
        return before_start + len(before[: before.rindex("(")].rstrip()), stop + behind.index(")") + 1
    if following and ")" not in behind and not _stands_alone(following, is_first=not first):
        return None
    if first and "(" not in before:
        closing = re.match(r"\*+|\]\([^()\s]*\)|", text[before_start:])  # it belongs to the words before
        return before_start + max(before.rfind(")") + 1, closing.end() if closing else 0), stop + len(
            behind
        ) - len(behind.lstrip("*"))
    return (
        (start if first else sentence.start, following.span[0]) if following and ")" not in behind else None
    )


def _stands_alone(clause: Clause, is_first: bool) -> bool:
    """Whether it makes the same sense without the one before it."""
    if clause.inherits_verb or not {"or", "nor", "but", "else", "otherwise", "as", "so", "("}.isdisjoint(
        clause.joint
    ):
        return False
    is_a_reason = is_first and not {"because", "since"}.isdisjoint(clause.joint)
    return clause.kind in _STANDS_ALONE or ";" in clause.joint or is_a_reason
