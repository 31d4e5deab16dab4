"""What the words that stay in an instruction, and the other texts of the plugin, need of the reply."""

from collections.abc import Callable, Iterator, Sequence

from refactorer.english.instructions.instruction import Instruction
from refactorer.english.instructions.phrases import opens_style
from refactorer.english.instructions.queries import content_words
from refactorer.english.instructions.tone import is_about_tone
from refactorer.english.instructions.vocabulary import stems, terms
from refactorer.english.patterns import mentions, phrase
from refactorer.english.sentences import split_sentences
from refactorer.english.words import stem
from refactorer.expr.projection import EACH, print_field_path
from refactorer.fields.index import Field, Fields
from refactorer.fields.mentions import last_key, own_ids
from refactorer.fields.resolution import Match, find_mention
from refactorer.outputs.sites import Site
from refactorer.source.nodes import Node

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


def unmet_needs(instruction: Instruction, fields: Fields, matches: Sequence[Match]) -> Iterator[str]:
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


def unread_sentences(
    instruction: Instruction, fields: Sequence[Fields], matches: Sequence[Match]
) -> list[str]:
    """Those that stay and are not plainly about tone or layout. Any of them may need a field that is hidden."""
    chosen = [match.candidates[0] for match in matches]
    selected = {
        word for match in matches for word in stems((*terms(match.words), *match.candidates[0].keys[-1]))
    }
    selected |= {
        word
        for each in fields
        for word in stems((*each.action_nouns, *sum(each.by_path[each.record].keys, ())))
    }
    others = (field for each in fields for field in each.named if not _is_selected(field, chosen))
    unselected = {stem(field.keys[-1][0]) for field in others if len(field.keys[-1]) == 1}
    sentences = (instruction.rest[each.start : each.end] for each in split_sentences(instruction.rest))
    return [
        each for each in sentences if not is_about_tone(each.removeprefix("Format:"), selected, unselected)
    ]


def needed_elsewhere(
    site: Site, node: Node | None, fields: Fields, chosen: Sequence[Field]
) -> tuple[list[Field], list[Field]]:
    """Unselected fields that the plugin's other texts name, and those at which they only hint."""
    around = site.surroundings
    record_words = set(stems((*fields.action_nouns, *sum(fields.by_path[fields.record].keys, ()))))
    known = record_words | {word for field in chosen for key in field.keys for word in stems(key)}
    left = [
        each
        for each in fields.named
        if not _is_selected(each, chosen) and not any(map(each.is_within, chosen))
    ]
    texts = around.texts(without=node)
    named = [each for each in left if any(text.names(last_key(each.path), record_words) for text in texts)]
    hinted = [
        each
        for each in left
        if each not in named and any(text.hints_at(last_key(each.path), known) for text in texts)
    ]
    # A later question may pick from a list, and its answer is then a record's id.
    if any(not slot.has_resolver for slot in around.later_slots):
        for record in dict.fromkeys(
            each.path[: each.path.index(EACH) + 1] for each in chosen if EACH in each.path
        ):
            ids = own_ids(
                (each.path for each in left), record, record_words | set(stems(terms(last_key(record[:-1]))))
            )
            named += (fields.by_path[path] for path in ids)
    return named, hinted
