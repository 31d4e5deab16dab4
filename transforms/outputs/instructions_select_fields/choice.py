"""Settles which fields of which reply an instruction, or the `keep` beside it, asks for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from refactorer.english.instructions import Instruction, Selection, is_narrowed
from refactorer.english.synonyms import content_words, terms
from refactorer.english.vocabulary import phrase_at, phrases
from refactorer.english.words import listed
from refactorer.errors import did_you_mean
from refactorer.expr.mappers import Mapper, is_only_instructions
from refactorer.expr.projection import print_field_path, values_at
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Fields
from refactorer.fields.mentions import last_key
from refactorer.fields.resolution import Match, resolve
from refactorer.fields.sources import keys_for, plain_path, shown_parts
from refactorer.model.failed_replies import failure_keys
from refactorer.model.privacy import described_field
from refactorer.model.record_keys import record_key_in, without_keyed_records
from refactorer.outputs.sites import Reply, Site
from refactorer.source.nodes import Node
from refactorer.workspace.risks import Reason

from .doubts import doubts_about, doubts_about_meaning, doubts_from_other_texts, is_a_loose_match
from .remaining_text import needed_elsewhere, needs_of_the_rest

_KEYED_RECORDS_READ = 50


class NotASelection(Exception):
    """What read like a list of fields names none."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.origin = selection.origin


class Unsettled(CannotRewrite):
    def __init__(self, message: str, questions: Sequence[Match]) -> None:
        super().__init__(message)
        self.questions = questions


@dataclass(frozen=True)
class Choice:
    reply: Reply
    record: DataPath  # within the reply
    paths: Sequence[DataPath]
    explanations: Sequence[str] = ()  # how each name was read
    needed: Sequence[DataPath] = ()  # by other text, or to tell of a failure
    doubts: Sequence[Reason] = ()


def choose(
    site: Site,
    node: Node,
    instruction: Instruction,
    siblings: Mapping[str, Mapper],
    picks: Mapping[str, DataPath],
) -> list[Choice]:
    """Raises `CannotRewrite` with what the builder can do, or `NotASelection`. `node` holds the instruction."""
    replies = _replies_in_view(site, siblings)
    sampled = {
        index: Fields(without_keyed_records(each.sample.merged, but_for=_KEYED_RECORDS_READ), each.action)
        for index, each in enumerate(replies)
        if each.sample
    }
    if not replies or 0 not in sampled:
        if guess := next((each for each in instruction.selections if each.is_guess), None):
            raise NotASelection(guess)
        raise CannotRewrite(_no_sample(site, replies))
    whole = [each for each in replies if each.root in map(plain_path, siblings.values())]
    if not site.keep and (unsampled := [each for each in whole if not each.sample]):
        raise CannotRewrite(_no_sample(site, unsampled))  # it may be about that one
    if site.keep:
        return _kept(site, replies, sampled)
    found: dict[int, list[Match]] = {index: [] for index in sampled}
    problems = []
    open_questions: list[Match] = []
    for selection in instruction.selections:
        answers = {index: resolve(selection, fields) for index, fields in sampled.items()}
        complete = [
            replies[index]
            for index, each in answers.items()
            if replies[index] in whole and all(m.field for m in each)
        ]
        if len(complete) > 1:
            raise CannotRewrite(
                f"it may be about {listed([f'`{each.action}`' for each in complete], 'or')}. Map the fields by hand"
            )
        nearest = list(_nearest_answers(answers, selection.excludes))
        is_mostly_missing = not nearest or 2 * sum(bool(match.candidates) for _, match in nearest) <= len(
            nearest
        )
        is_of_records = (
            len(selection.items) == 1
            and not selection.scope
            and _names_the_records(selection.items[0].text, sampled[0])
        )
        if is_of_records or (selection.is_guess and (is_mostly_missing or _opens_with_a_verb(nearest[0][1]))):
            raise NotASelection(selection)
        for index, match in nearest:
            is_scope = match.words == selection.scope
            if (
                not is_scope
                and content_words(match.words) in {terms(key) for key in siblings}
                and not _reads_plainly(match, siblings)
            ):
                continue  # the mapper gives it already, under that name
            if match.words in picks:
                match = replace(
                    match, candidates=[each for each in match.candidates if each.path == picks[match.words]]
                )
            visible = [each for each in match.candidates if _is_visible(site, replies[index], each.path)]
            if match.candidates and not visible:
                problems.append(
                    f"“{match.words}” seems to be `{print_field_path(match.candidates[0].path)}`, which the mapper leaves out"
                )
                continue
            match = replace(match, candidates=visible)
            if is_narrowed(match.words.split()) and any(each.kind == "flag" for each in visible):
                raise CannotRewrite(
                    f"“{match.words}” picks records, and not a field. Filter them with `FILTER():`, by hand"
                )
            if any(
                record_key_in(sampled[index].by_path[()].values[0], each.path) is not None for each in visible
            ):
                raise CannotRewrite(
                    f"the reply keeps “{match.words}” under a key that is one record's id, and the next reply has another. Map it by hand"
                )
            if match.field:
                found[index].append(match)
            else:
                problems.append(_problem(match))
                open_questions.append(match)
    if problems:
        raise Unsettled(
            f"{'; '.join(problems)}. Name the fields with `# refactor: keep ...` above it", open_questions
        )
    return [
        _choice(site, node, replies[index], sampled[index], matches, instruction)
        for index, matches in found.items()
        if matches
    ]


def _choice(
    site: Site,
    node: Node,
    reply: Reply,
    fields: Fields,
    matches: Sequence[Match],
    instruction: Instruction,
) -> Choice:
    chosen = [each.candidates[0] for each in matches]
    # With "everything except", a field that is not chosen is one that the model was told not to show.
    is_forbidden = all(selection.excludes for selection in instruction.selections)
    for_the_rest, doubts = needs_of_the_rest(instruction, fields, matches)
    elsewhere = () if is_forbidden else needed_elsewhere(site, node, fields, chosen)
    needed = [each.path for each in (*for_the_rest, *elsewhere) if _is_visible(site, reply, each.path)]
    if any(record_key_in(fields.by_path[()].values[0], path) is not None for path in needed):
        raise CannotRewrite(
            "other text needs a field under a key that is one record's id. Map the fields by hand"
        )
    paths = [each.path for each in chosen]
    kept = [*paths, *needed]
    return Choice(
        reply,
        fields.record,
        paths,
        [
            f"“{each.words}” is `{path}`"
            for each in matches
            if each.words and each.words != (path := print_field_path(each.candidates[0].path))
        ],
        [
            *needed,
            *((key,) for key in _keys_of_other_outcomes(reply, paths) if _is_visible(site, reply, (key,))),
        ],
        [
            *doubts,
            *doubts_about(instruction.selections, fields, matches),
            *doubts_from_other_texts(site, fields, kept),
            *doubts_about_meaning(fields, kept),
        ],
    )


def _keys_of_other_outcomes(reply: Reply, paths: Sequence[DataPath]) -> Iterator[str]:
    """A failure, or a reply with nothing of what is selected, must still say what happened."""
    sample = reply.sample
    for each in sample.failures if sample else ():
        yield from failure_keys(each) if isinstance(each, dict) else ()
    for each in (sample.value, *sample.others) if sample else ():
        if isinstance(each, dict) and not any(path[0] in each for path in paths if path):
            yield from each


def _is_visible(site: Site, reply: Reply, path: DataPath) -> bool:
    """A mapper that holds nothing but an instruction leaves nothing out."""
    mapper = site.output_mapper
    return is_only_instructions(mapper) or keys_for(mapper, (*reply.root, *path)) is not None


def _names_the_records(words: str, fields: Fields) -> bool:
    """As in "show only the open tickets"."""
    if " of " in words:
        return False
    return (
        not {*fields.record_words(fields.record), *phrases("ANY_RECORD")}.isdisjoint(
            content_words(words)[-1:]
        )
        and fields.vocabulary.isdisjoint(content_words(words)[-1:])
    ) or content_words(words)[-1:] == terms(last_key(fields.record[:-1]))[-1:]


def _opens_with_a_verb(first: Match) -> bool:
    """In "Mask account numbers and IBANs", the word that matches nothing says what to do with them."""
    is_known = any(
        phrase_at(each, first.words.lower().split()) for each in ("QUESTION", "SELECTS", "DETERMINER")
    )
    return is_a_loose_match(first) and first.words[:1].isupper() and not is_known


def _reads_plainly(match: Match, siblings: Mapping[str, Mapper]) -> bool:
    """Whether the sibling of that name is the very field, or a raw part around it."""
    paths = (plain_path(each) for key, each in siblings.items() if terms(key) == content_words(match.words))
    return match.field is not None and any(path and path[-1] in match.field.path for path in paths)


def _replies_in_view(site: Site, siblings: Mapping[str, Mapper]) -> list[Reply]:
    """Those that the mapper passes on come first, then the latest."""
    passed = [site.reply_at(path) for each in siblings.values() if (path := plain_path(each))]
    return sorted(site.replies, key=lambda reply: reply not in passed)


def _no_sample(site: Site, replies: Sequence[Reply]) -> str:
    if not replies:
        return "no single action's reply reaches it, so there is no sample to find them in. Map them by hand"
    return site.context.samples.advice(replies[0].action, site.context.file.path)


def _nearest_answers(answers: Mapping[int, list[Match]], excludes: bool) -> Iterator[tuple[int, Match]]:
    """From the first reply if it has them all. Otherwise each from the one reply that has it."""
    first = answers[0]
    whole = [index for index, each in answers.items() if all(match.candidates for match in each)]
    if len({len(each) for each in answers.values()}) > 1 and len(whole) == 1 and not excludes:
        yield from ((whole[0], match) for match in answers[whole[0]])  # the only one that has the scope
        return
    if excludes or 0 in whole or len({len(each) for each in answers.values()}) > 1:
        yield from ((0, match) for match in first)
        return
    for position, match in enumerate(first):
        having = sorted(
            ((index, each[position]) for index, each in answers.items() if each[position].candidates),
            key=lambda pair: pair[1].cost,
        )
        if len(having) > 1 and having[1][1].cost - having[0][1].cost < 0.3:
            yield 0, Match(match.words, [field for _, each in having for field in each.candidates])
        else:
            yield having[0] if having else (0, match)


def _problem(match: Match) -> str:
    if not match.candidates:
        return f"the sample has nothing for “{match.words}”"
    options = [described_field(field.path, field.example) for field in match.candidates]
    return f"“{match.words}” may be {listed(options, 'or')}"


def _kept(site: Site, replies: Sequence[Reply], sampled: Mapping[int, Fields]) -> list[Choice]:
    found: dict[int, list[DataPath]] = {}
    for path in site.keep:
        for index, fields in sampled.items():
            root = replies[index].root
            inner = [path[len(lead) :] for lead in (root, root[1:]) if lead and path[: len(lead)] == lead]
            # It may also start at a key of the mapper that passes the reply on.
            sources = ((keys, plain_path(part)) for keys, part in shown_parts(site.output_mapper))
            inner += [
                (*source[len(root) :], *path[len(keys) :])
                for keys, source in sources
                if source and source[: len(root)] == root and path[: len(keys)] == keys
            ]
            spellings = (path, *inner, (*fields.record, *path))
            if known := next(
                (each for each in spellings if values_at(fields.by_path[()].values[0], each)), None
            ):
                found.setdefault(index, []).append(known)
                break
        else:
            written = print_field_path(path)
            hint = did_you_mean(written, map(print_field_path, sampled[0].by_path))
            raise CannotRewrite(
                f"`keep` names `{written}`, which is not in the sample{hint}. Correct one of the two"
            )
    return [Choice(replies[index], sampled[index].record, paths) for index, paths in found.items()]
