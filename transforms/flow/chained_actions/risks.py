"""The risks that a fold takes."""

from collections.abc import Iterator, Sequence

from refactorer.english.words import listed
from refactorer.expr.mappers import CITATION_KEYS
from refactorer.tokens.savings import Saving
from refactorer.workspace.risks import Reason, Risk

from .descriptions import unplaced_promises
from .groups import Element, Group, members_in
from .instructions import widened_instructions
from .pricing import crowded_out
from .returns import Return

_MOST_NAMED = 4


def risks_of(result: Return, saving: Saving) -> Iterator[Reason]:
    group, members = result.group, result.group.members
    yield from _of_moves(group)
    if losses := [each.loses for each in result.shown.values() if each.loses]:
        yield Reason(Risk.hides_fields, f"the model {'; it '.join(losses)}. It may need more to answer")
    yield from dict.fromkeys(
        doubt for each in result.shown.values() for one in each.choices for doubt in one.doubts()
    )
    yield from widened_instructions(result)
    hidden = [
        each
        for each in members
        if not (each in result.whole or each.keep or each.is_hidden or result.shown[each].choices)
    ]
    yield from unplaced_promises(members[-1], hidden)
    if len(result.whole) < len(members):
        yield from members[-1].surroundings.risks_of_hiding()
    for member in (each for each in members if each.reply is None and not each.shapes):
        for key in sorted(
            {path[0] for path in member.keep}.intersection(CITATION_KEYS) - member.top_keys.keys()
        ):
            text = f"with no sample, it is not known whether `{key}` holds citations, which would be lost"
            yield Reason(Risk.unproven, text)
    yield from crowded_out(result, saving)
    yield from group.context.companions(group.flow.process).doubts


def _of_moves(group: Group) -> Iterator[Reason]:
    by_place: dict[int, list[str]] = {}
    for name, passed in group.moved_questions.items():
        by_place.setdefault(passed, []).append(f"`{name}`")
    for passed, names in by_place.items():
        text = f"the user is asked for {listed(names)} before {_actions(group.elements[:passed])}, and no longer after"
        yield Reason(Risk.asks_earlier, text)
    if group.confirmed:
        text = f"one confirmation covers all {len(group.members)} actions, in place of that of {_actions(group.confirmed)}"
        yield Reason(Risk.confirms_earlier, text)


def _actions(elements: Sequence[Element]) -> str:
    names = [f"`{each.activity.action_name}`" for each in members_in(elements[:_MOST_NAMED])]
    return listed([*names, *[f"{len(elements) - _MOST_NAMED} more"] * (len(elements) > _MOST_NAMED)])
