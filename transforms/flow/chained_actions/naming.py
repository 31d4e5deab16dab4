"""Names a compound action after its job, in the style of the actions that it calls."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, count, takewhile

from refactorer.english.words import singular, words
from refactorer.expr.tree import is_identifier
from refactorer.model.actions import read_name

from .groups import Group
from .members import Member

LONGEST_NAME = 40
_STARTS_A_PHRASE = frozenset(words("by for to from with in of on at into and or"))

Words = tuple[str, ...]


def fitted(name: str) -> str:
    """Without as many of its first words as it takes to fit."""
    while len(name) > LONGEST_NAME and "_" in name.strip("_"):
        name = name.strip("_").partition("_")[2]
    return (
        name[-LONGEST_NAME:]
        if is_identifier(name[-LONGEST_NAME:]) or not name
        else f"field_{name[6 - LONGEST_NAME :]}"
    )


def action_names(group: Group) -> list[str]:
    """The best first."""
    main = _main_members(group)
    actions = [each.activity.action_name for each in (*reversed(main), *group.members)]
    vendors = dict.fromkeys(
        vendor for each in group.members if (vendor := _vendor_of(each.activity.action_name))
    )
    vendor = next(iter(vendors)) if len(vendors) == 1 else ""
    process = group.flow.process
    own = process.name or group.context.file.path.stem
    jobs = [*_jobs(*main, detail=3), *_jobs(*main, detail=1)]
    names = [_styled(job, actions, prefix) for prefix in (vendor, "") for job in jobs]
    is_the_whole_job = len(group.members) == sum(1 for _ in process.activities())
    if is_the_whole_job and len(words(own)) > 1:
        is_involved = bool(group.switches) or sum(each.writes for each in group.members) > 2
        names.insert(
            0 if is_involved else len(names), own if is_identifier(own) else _styled(words(own), actions)
        )
    # Other plugins may call the same actions in another way, and so may other parts of this one.
    owners = [_head(words(own), 4), words(group.context.file.path.stem)[-3:], words(own)[-2:]]
    owners += [words(each.label) for each in reversed(group.members[-3:])]
    last = read_name(main[-1].activity.action_name)
    tails = [*jobs, (last.verb or "run", *_head(last.subject, 1))]
    names += (_styled((*job, "for", *owner), actions) for owner in owners for job in tails if owner)
    names += (_styled((*owner, *other, "steps"), actions) for owner in owners for other in ((), *owners[3:]))
    return [name for name in dict.fromkeys(names) if is_identifier(name) and len(name) <= LONGEST_NAME]


def output_key(
    group: Group, shown: Sequence[Member], returned: Collection[str], is_used: Callable[[str], bool]
) -> str:
    """A short one that does not repeat a key under it."""
    main = shown[-1] if shown else _main_members(group)[-1]
    subject = "_".join(_head(read_name(main.activity.action_name).subject, 1))
    outcome = "outcome" if any(each.writes for each in group.members) else "found"
    own = [each.activity.output_key or "" for each in (main, *reversed(group.members))]
    keys = [
        *own[:1] * (len(group.endings) == 1 and len(shown) < 2),
        outcome,
        *(f"{each}_{end}" for each in (subject, *own) if each for end in (outcome, "details", "summary")),
    ]
    free = (
        key for key in map(fitted, keys) if is_identifier(key) and key not in (*returned, "result", "results")
    )
    numbered = (f"{outcome}_{number}" for number in count(2))  # only in a process with dozens of like folds
    return next(key for key in chain(free, numbered) if not is_used(key))


def _main_members(group: Group) -> tuple[Member, Member]:
    """The two that say most about the job."""
    writers = [
        each
        for each in group.members
        if each.writes and not each.activity.action_name.startswith("mw.generate")
    ]
    if len(writers) > 1:
        return writers[0], writers[-1] if len(writers) == 2 else writers[1]
    last = writers[0] if writers else group.members[-1]
    return (group.members[0], last) if last is not group.members[0] else (last, group.members[-1])


def _jobs(one: Member, other: Member, detail: int) -> Iterator[Words]:
    first, last = read_name(one.activity.action_name), read_name(other.activity.action_name)
    early, late = _head(first.subject, detail), _head(last.subject, detail)
    if not (first.verb and last.verb):
        yield (*filter(None, [first.verb]), *early, "and", *filter(None, [last.verb]), *late)
    elif (
        first.verb != last.verb
        and early
        and singular(early[-1]) in map(singular, last.subject)
        and other.writes
    ):
        yield (first.verb, "and", last.verb, *early)
    elif first.verb != last.verb and (one.writes or other.writes):
        yield (first.verb, *early, "and", last.verb, *late)
    else:
        # One look-up serves the other, or the two stand side by side.
        if (
            not other.writes
            and early
            and any(read.owner is other.activity for read in one.readers)
            and early[-1:] != late[-1:]
        ):
            yield (last.verb, *late, "for", *early[:-1], singular(early[-1]))
        yield (first.verb, *early, "and", *(late if early != late else ("details",)))


def _head(subject: Words, most: int) -> Words:
    """Its first noun phrase: `user`, of `user by email`."""
    phrase = tuple(takewhile(lambda word: word not in _STARTS_A_PHRASE, subject))
    phrase = phrase[:-1] if phrase[1:] and phrase[-1] == "action" else phrase
    return (phrase or subject)[-most:]


def _vendor_of(action: str) -> str:
    """As it is spelled there."""
    vendor = read_name(action).vendor
    found = (
        re.match(r"[\W_]*".join(map(re.escape, vendor)), action.removeprefix("mw."), re.IGNORECASE)
        if vendor
        else None
    )
    return re.sub(r"\W+", "_", found[0]) if found else ""


def _styled(job: Words, actions: Sequence[str], vendor: str = "") -> str:
    model = next((each for each in actions if not each.startswith("mw.")), "")
    if model == model.lower():
        return "_".join(filter(None, (vendor, *job)))
    if model.isupper():
        return "_".join(filter(None, (vendor, *job))).upper()
    acronyms = {word.lower(): word for each in actions for word in re.findall(r"[A-Z]{2,}(?![a-z])", each)}
    spelled = [acronyms.get(word, word.capitalize()) for word in job]
    if "_" in model or " " in model:
        verb = read_name(model).verb
        return "_".join(filter(None, (vendor, *(job if verb and verb in model else spelled))))
    name = vendor + "".join(spelled)
    return name[:1].lower() + name[1:] if model[0].islower() else name
