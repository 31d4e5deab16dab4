"""Settles which fields of which reply an instruction, or the `keep` beside it, asks for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from refactorer.english.instructions.instruction import Instruction, Selection
from refactorer.english.instructions.phrases import QUESTION, SELECTING, opens_style
from refactorer.english.instructions.queries import content_words
from refactorer.english.instructions.vocabulary import terms
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.sentences import split_sentences
from refactorer.english.words import listed
from refactorer.errors import did_you_mean
from refactorer.expr.mappers import Mapper
from refactorer.expr.projection import print_field_path
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Field, Fields
from refactorer.fields.resolution import Match, find_mention, resolve, shown_value
from refactorer.outputs.sites import Reply, Site, plain_path, shown_parts

# Wording that stays with one of these may need a field that it does not ask to show.
_USES_DATA = (
    r"if|unless|when|whenever|sort\w*|order(?:ed)? (?:\w+ )?by|group\w*|link\w*|filter\w*|flag|highlight|warn|calculate|"
    r"whether|based on|depending|mention|include|add|address|greet|show|display|tell|(?:start|begin|end|lead) with"
)
_FILTERS = r"(?:skip|omit|hide|ignore|exclude|leave out|drop|only|not (?:show|list|include)) (?:\w+ ){1,3}(?:that|which|whose|with|where|who)|(?:skip|ignore|exclude|leave out) \w+ \w+s"
_EXCEPTION = r"(?:unless|except (?:if|when)|but if|if) (?:the user|they|asked)\b.*\b(?:more|others?|details?|rest|everything|all|full|otherwise)|unless"
# Words that order the records, each with a test of the field by which they do.
_ORDERS: tuple[tuple[str, Callable[[Field], bool]], ...] = (
    (
        "cheapest|dearest|(?:most|least) expensive",
        lambda field: not {"price", "cost", "amount", "total", "rate"}.isdisjoint(field.keys[-1]),
    ),
    (
        "(?:newest|oldest|latest|earliest|soonest|most recent)(?: \\w+)? (?:first|last|at the top)",
        lambda field: field.kind == "time",
    ),
)
_THE_ANSWER = r"user|reply|response|answer|message|tone|output|list|table|summary|text|results?|language|format|style|time|date|end|top|order|first|last"
_SINGLES_OUT = r"(?:skip|ignore|exclude|omit|hide|leave out|highlight|flag|bold|mark|call out)(?: any| the| all)? (\w+(?:ed|due|ive|ing)|open|late|old|stale) (?:ones|\w+s)"
_FORBIDS = r"^(?:do not|don't|never|no|avoid|omit|hide|skip|leave out)"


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


def choose(
    site: Site, instruction: Instruction, siblings: Mapping[str, Mapper], picks: Mapping[str, DataPath]
) -> list[Choice]:
    """Raises `CannotRewrite` with what the builder can do, or `NotASelection`."""
    replies = _replies_in_view(site, siblings)
    sampled = {
        index: Fields(each.sample.value, each.action) for index, each in enumerate(replies) if each.sample
    }
    if not replies or 0 not in sampled:
        if guess := next((each for each in instruction.selections if each.is_guess), None):
            raise NotASelection(guess)
        raise CannotRewrite(_no_sample(replies, site.context.settings.samples_dir))
    whole = [each for each in replies if each.root in map(plain_path, siblings.values())]
    if not site.keep and (unsampled := [each for each in whole if not each.sample]):
        raise CannotRewrite(
            _no_sample(unsampled, site.context.settings.samples_dir)
        )  # it may be about that one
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
        is_mostly_missing = 2 * sum(bool(match.candidates) for _, match in nearest) <= len(nearest)
        if selection.is_guess and (is_mostly_missing or _opens_with_a_verb(nearest[0][1])):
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
            if match.field:
                found[index].append(match)
            else:
                problems.append(_problem(match))
                open_questions.append(match)
    for index, fields in sampled.items():
        if found[index] and not problems:
            problems += _needs_of_the_rest(instruction, fields, found[index])
    if problems:
        raise Unsettled(
            f"{'; '.join(problems)}. Name the fields with `# refactor: keep ...` above it", open_questions
        )
    return [
        Choice(
            replies[index],
            sampled[index].record,
            [each.candidates[0].path for each in matches],
            [
                f"“{each.words}” is `{path}`"
                for each in matches
                if each.words and each.words != (path := print_field_path(each.candidates[0].path))
            ],
        )
        for index, matches in found.items()
        if matches
    ]


def _opens_with_a_verb(first: Match) -> bool:
    """In "Mask account numbers and IBANs", the word that matches nothing says what to do with them."""
    is_known = after(f"{QUESTION}|{SELECTING}", first.words, 0) is not None
    return first.cost >= 0.7 and first.words[:1].isupper() and not is_known


def _reads_plainly(match: Match, siblings: Mapping[str, Mapper]) -> bool:
    """Whether the sibling of that name is the very field, or a raw part around it."""
    paths = (plain_path(each) for key, each in siblings.items() if terms(key) == content_words(match.words))
    return match.field is not None and any(path and path[-1] in match.field.path for path in paths)


def _replies_in_view(site: Site, siblings: Mapping[str, Mapper]) -> list[Reply]:
    """Those that the mapper passes on come first, then the latest."""
    passed = [site.reply_at(path) for each in siblings.values() if (path := plain_path(each))]
    return sorted(site.replies, key=lambda reply: reply not in passed)


def _no_sample(replies: Sequence[Reply], folder: str) -> str:
    if not replies:
        return "no single action's reply reaches it, so there is no sample to find them in. Map them by hand"
    return f"there is no sample to find them in. Save a reply from the Test button as `{folder}/{replies[0].action}.json`"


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
    options = [f"`{print_field_path(field.path)}` ({shown_value(field)})" for field in match.candidates]
    return f"“{match.words}” may be {listed(options, 'or')}"


def _needs_of_the_rest(instruction: Instruction, fields: Fields, matches: Sequence[Match]) -> Iterator[str]:
    rest = instruction.rest
    chosen = [match.candidates[0] for match in matches]
    said = {
        word
        for match, field in zip(matches, chosen, strict=True)
        for word in (*terms(match.words), *field.keys[-1])
    }
    for sentence in split_sentences(rest):
        text = rest[sentence.start : sentence.end]
        is_doubtful = any(
            each[1:] in text and mentions("and the|, the|plus|each \\w+'s", each)
            for each in instruction.doubts
        )
        # A fragment such as "Start time." may be one more field.
        is_doubtful |= len(text.split()) <= 4 and not opens_style(text, 0)
        if phrase(_EXCEPTION).match(text):
            yield f"“{' '.join(text.split())}” leaves room for other fields"
        for words_of_order, is_key in _ORDERS:
            if (
                mentions(words_of_order, text)
                and not any(map(is_key, chosen))
                and (key := next(filter(is_key, fields.named), None))
            ):
                yield _may_need(text, key)
        is_a_ban = phrase(_FORBIDS).match(text) is not None
        spelled = _tested_by(text, fields, chosen, said) or (
            None if is_a_ban else _spelled_in(text, fields, chosen) or _pointed_at(text, fields, chosen, said)
        )
        if spelled:
            yield _may_need(text, spelled)
            continue
        if not mentions(_FILTERS, text) and (not (is_doubtful or mentions(_USES_DATA, text)) or is_a_ban):
            continue
        words = content_words(
            phrase(f"{_USES_DATA}|the user|time~zone|(?:as|in) an? \\w+(?: \\w+)?").sub(" ", text)
        )
        spans = [
            words[start : start + length] for length in (2, 1) for start in range(len(words) - length + 1)
        ]
        for span in spans:
            field = None if said.intersection(span) else find_mention(span, fields)
            is_about_record = field is not None and field.path == fields.record[: len(field.path)]
            if field and not is_about_record and not _is_selected(field, chosen):
                yield _may_need(text, field)
                break


def _may_need(sentence: str, field: Field) -> str:
    return f"“{' '.join(sentence.split())}” may need `{print_field_path(field.path)}`, which is not selected"


def _is_selected(field: Field, chosen: Sequence[Field]) -> bool:
    """It, or a part of it."""
    return any(each.is_within(field) for each in chosen)


def _spelled_in(text: str, fields: Fields, chosen: Sequence[Field]) -> Field | None:
    """A field of the record that is not selected, and whose key of several words the text gives."""
    said = f" {' '.join(terms(phrase('time~zone').sub('', text)))} "
    named = (each for each in fields.children[fields.record] if each.keys and len(each.keys[-1]) > 1)
    left = (each for each in named if not _is_selected(each, chosen))
    return next((each for each in left if f" {' '.join(each.keys[-1])} " in said), None)


def _pointed_at(text: str, fields: Fields, chosen: Sequence[Field], said: set[str]) -> Field | None:
    """In "Summarize the description", a field that is not selected."""
    for named in phrase(rf"the (?!(?:{_THE_ANSWER})\b)([a-z]+)").finditer(text):
        words = content_words(named[1])
        if words and said.isdisjoint(words) and fields.record_words(fields.record).isdisjoint(words):
            field = find_mention(words, fields, is_loose=True)
            if field and not _is_selected(field, chosen):
                return field
    return None


def _tested_by(text: str, fields: Fields, chosen: Sequence[Field], said: set[str]) -> Field | None:
    """What would tell the records that "Skip closed ones" means, if nothing selected does."""
    test = phrase(_SINGLES_OUT).search(text)
    if test is None or not said.isdisjoint(terms(test[1])):
        return None
    is_of_time = mentions("overdue|late|expired|expiring|upcoming|old|stale|past", test[1])
    telling = [
        field
        for field in fields.named
        if (field.kind == "time" if is_of_time else field.keys[-1][-1:] in (("status",), ("state",)))
        or any(str(value).lower() == test[1].lower() for value in field.values)
    ]
    is_told = any(_is_selected(field, chosen) for field in telling)
    return None if is_told else next(iter(telling), None)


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
            if known := next((each for each in spellings if each in fields.by_path), None):
                found.setdefault(index, []).append(known)
                break
        else:
            written = print_field_path(path)
            hint = did_you_mean(written, map(print_field_path, sampled[0].by_path))
            raise CannotRewrite(
                f"`keep` names `{written}`, which is not in the sample{hint}. Correct one of the two"
            )
    return [Choice(replies[index], sampled[index].record, paths) for index, paths in found.items()]
