"""Reads an instruction: which of its words select fields, and which are about tone or format.

clause := [scope] [lead-in] (verb [audience] | label | style "with") [announcement ":"] items [scope] [style]
"""

import re
from collections.abc import Container
from dataclasses import dataclass, field, replace

from refactorer.english.instructions import phrases
from refactorer.english.instructions.items import Item, read_items
from refactorer.english.instructions.phrases import (
    FORMAT_TAIL,
    HOLDER_WORD,
    NOTHING_ELSE,
    SCOPE,
    SOURCE,
    opens_style,
)
from refactorer.english.patterns import after, mentions, phrase, plain, skip
from refactorer.english.sentences import Sentence, capitalised, masked, rejoin, split_sentences

_CLAUSE_BREAK = re.compile(r"[,;:]\s+(?:(?:and|but|then)\s+)*|\s(?:and|but|then|[-–—])\s+", re.IGNORECASE)
_CONDITIONAL = r"if|unless|when|whenever|otherwise|not|don't|never"
_SETTING = r"(?:when|once|after) (?:you )?(?:\w+ing|respond|reply|answer)\b[^,]*,~|for (?:the|this|our) (?:\w+ ){1,3}?(?=(?:i|we|they) )"
_ADDS_ONLY = r"also|always|make sure|be sure|remember"
_EXCLUSIVE = (
    r"only|just|nothing (?:else|but|more)|limit|restrict|stick|(?:is|are) (?:all|enough)|all (?:we|i|they)"
)
_AFTER_A_VERB = rf"the|only|just|its|their|each|every|all|me|them|back|everything|these|{phrases.QUESTION}|~:"
_STYLE_THEN_LIST = (
    rf"(?P<style>(?:[\w',-]+ ){{0,6}}?(?:{HOLDER_WORD}|intro|per \w+)),? (?:with|of|using|from|containing|showing|listing|giving|that (?:has|shows|lists|includes))(?: (?:columns for|columns|only|just))?"
    r"|(?P<clause>(?:[\w'-]+ ){1,9}?[\w'-]+),? (?:by )?(?:giving|showing|covering|including|listing|stating|mentioning)"
)


@dataclass
class Selection:
    items: list[Item] = field(default_factory=list)
    scope: str = ""  # "line item", in "for every line item"
    alias: str = ""  # another word for the record, which the reply may not use
    excludes: bool = False  # the items are what to leave out, of `scope` if there is one
    adds_only: bool = False  # "always include the link" does not hide the rest
    shows_scope: bool = False  # "each number with its status" asks for the number too
    is_guess: bool = False  # nothing but the items themselves shows that it selects
    origin: int = 0  # which sentence it starts in


@dataclass
class Instruction:
    selections: list[Selection]
    rest: str  # tone and format
    doubts: list[str] = field(default_factory=list)  # the parts of `rest` that followed a list of fields
    selecting: list[str] = field(default_factory=list)  # the sentences that are not in `rest` as they were


def read_instruction(original: str, wrong_guesses: Container[int] = ()) -> Instruction:
    """In the sentences at `wrong_guesses`, only a plain selection is read as one."""
    text = plain(original)
    sentences = split_sentences(text)
    result = Instruction([], "")
    changed: dict[Sentence, str] = {}
    gone: set[Sentence] = set()
    open_list: Selection | None = None
    for position, sentence in enumerate(sentences):
        words = text[sentence.start : sentence.end]
        with_guesses = position not in wrong_guesses
        if sentence.is_bullet and not position and with_guesses and not _SentenceReader(words, False).read():
            result.selections.append(open_list := Selection(is_guess=True))
        reader = _SentenceReader(words, with_guesses, " ".join(text[sentence.stop :].split()))
        is_listed = open_list is not None and (
            sentence.is_bullet
            or not open_list.items
            or "\n" in text[sentences[position - 1].stop : sentence.start]
        )
        if is_listed and open_list and not opens_style(words, 0) and reader.continue_list(open_list):
            pass
        elif result.selections and phrase(rf"{NOTHING_ELSE}|{phrases.THE_REST}").fullmatch(words):
            gone.add(sentence)
            continue
        elif reader.read():
            result.selections += [replace(each, origin=position) for each in reader.selections]
            open_list = None if result.selections[-1].items else result.selections[-1]
        else:
            open_list = open_list if sentence.is_bullet else None
            continue
        result.doubts += reader.doubts
        if reader.rest:
            changed[sentence] = ". ".join(map(capitalised, reader.rest)) + "." * (
                sentence.stop == sentence.end
            )
        else:
            gone.add(sentence)
    result.selections = [each for each in result.selections if each.items]
    if all(each.adds_only for each in result.selections):
        return Instruction([], original)
    result.selecting = [
        original[each.start : each.end] for each in sentences if each in gone or each in changed
    ]
    result.rest = rejoin(original, sentences, changed, gone).strip()
    return result


class _SentenceReader:
    def __init__(self, text: str, with_guesses: bool, following: str = "") -> None:
        self.text = text
        self.with_guesses = with_guesses
        self.following = following
        self.selections: list[Selection] = []
        self.rest: list[str] = []
        self.doubts: list[str] = []

    def continue_list(self, selection: Selection) -> bool:
        found = read_items(self.text, 0)
        selection.items += found.items
        if found.items:
            look = self.text[found.end :].strip()
            self.rest += [f"Format: {each}" for each in ([self.text] if look else found.styled)]
        return bool(found.items)

    def read(self) -> bool:
        text = self.text
        if after("format~:", text, 0):
            return False
        start = skip(rf"{_SETTING}|{SOURCE},", text, 0)
        breaks = [each.end() for each in _CLAUSE_BREAK.finditer(masked(text, brackets=True), start)]
        # A verb anywhere beats a bare list from the start.
        for position, is_bare in [(each, False) for each in (start, *breaks)] + [(start, True)]:
            opening = re.sub(r"(?i)(?:[,;:\s–—-]|\b(?:and|but|then)\b)*$", "", text[start:position])
            if (
                mentions(_CONDITIONAL, opening.rpartition(";")[2])
                and ";" not in text[start + len(opening) : position]
            ):
                continue
            scope = phrase(rf"(?:{SCOPE}|for the|from the|in the|on the|about the) ([\w' -]+)").fullmatch(
                opening
            )
            if scope and mentions("i|we|need|want|show|list|give", scope[1]):
                continue
            if (scope and "'s " in scope[1]) or (not scope and after("for|under", opening, 0)):
                continue  # it holds only for some, or names a field of its own
            is_style = bool(opening) and (not scope or phrase(FORMAT_TAIL).match(opening) is not None)
            may_be_bare = (
                is_bare or bool(scope and not is_style) or (is_style and text[start + len(opening)] == ":")
            )
            if self._clause(position, "" if is_style or not scope else scope[1], may_be_bare):
                if is_style:
                    self.rest.insert(0, _as_advice(opening))
                    self.doubts.append(opening)
                return True
        return False

    def _clause(self, start: int, scope: str, may_be_bare: bool) -> bool:
        text, selection = self.text, Selection(scope=scope)
        opening = self._opening(start, selection, may_be_bare)
        if opening is None or (selection.is_guess and not self.with_guesses):
            return False
        position, style = opening
        position, layout = _past_preamble(text, position, selection)
        if not text[position:].strip():
            if not text.rstrip().endswith(":"):
                return False
            self.selections.append(selection)
            self.rest += filter(None, (style, layout))
            return True
        found = read_items(text, position, selection.excludes)
        selection.items = found.items
        _take_scope_from_owner(selection)
        end = _past_scope(text, found.end, selection)
        is_exclusive = (
            mentions(_EXCLUSIVE, text[start:]) or phrase(NOTHING_ELSE).match(self.following) is not None
        )
        selection.adds_only &= not is_exclusive
        has_layout = bool(style or layout)
        if not found.items or not (
            selection.excludes or _selects(text, end, selection, is_exclusive or has_layout, found.styled)
        ):
            return False
        self.selections.append(selection)
        self.rest += [*filter(None, (style, layout)), *(f"Format: {each}" for each in found.styled)]
        self._remainder(end)
        return True

    def _opening(self, position: int, selection: Selection, may_be_bare: bool) -> tuple[int, str] | None:
        """Where the fields start, and any words on style before them."""
        text = self.text
        starters = rf"{phrases.LEAD_IN}(?:{phrases.SELECTING})|(?:its|their|the|just|only)"
        if scope := phrase(
            rf"(?:{SCOPE}) ((?:[\w'-]+ ){{0,4}}?[\w'-]+)(?=~[,:]| (?<!\s(?:in|on|of)\s)(?:{starters})\b)[,:]?"
        ).match(text, position):
            selection.scope, position, may_be_bare = scope[1], scope.end(), True
        if passive := phrase(
            r"(?!you\b)([\w ]{1,30}?) (?:should|must|are to) (?:be (?:shown|listed|displayed) with|show|list)(?: only| just)?"
        ).match(text, position):
            selection.scope = passive[1] if mentions("each|every|with", passive[0]) else ""
            return passive.end(), ""
        if manner := phrase(rf"(?!only|simply)(\w{{3,}}ly) (?=(?:{phrases.SELECTING})\b)").match(
            text, position
        ):
            position = manner.end()
        style = f"Answer {manner[1].lower()}" if manner else ""
        lead_in = skip(phrases.LEAD_IN, text, position)
        selection.adds_only = mentions(_ADDS_ONLY, text[position:lead_in])
        holder = phrase(_STYLE_THEN_LIST).match(text, lead_in)
        if (
            holder
            and not mentions(_CONDITIONAL, holder[0])
            and holder[0].count(",") < 2
            and not self._starts_a_list(holder)
        ):
            if per := re.search(r"(?i)\bper (\w+)$", holder["style"] or ""):
                selection.scope = per[1]
            selection.is_guess = not mentions("only|just|showing|listing|giving|containing", holder[0])
            return holder.end(), holder["style"] or holder["clause"]
        if (hiding := after(phrases.HIDING, text, lead_in)) and phrase(phrases.THE_REST).search(
            f"{text[hiding:]}. {self.following}"
        ):
            selection.excludes = True
            return hiding, style
        for verbs, is_guess in ((phrases.SELECTING, False), (phrases.MAYBE_SELECTING, True)):
            verb = phrase(verbs).match(text, lead_in)
            is_noun = (
                verb is not None
                and after(r"[,:]|and|of", text, verb.end()) is not None
                and not text[verb.end() :].startswith(":")
            )
            if (
                verb
                and not is_noun
                and not (
                    mentions("report|call|state|post|get|pass|have|cover|map", verb[0])
                    and lead_in == position
                    and not after(_AFTER_A_VERB, text, verb.end())
                )
            ):
                selection.is_guess = is_guess
                return skip(
                    rf"(?:only )?(?:{phrases.AUDIENCE})?~(?:only|just|about|nothing but|exactly(?! these))?",
                    text,
                    verb.end(),
                ), style
        if label := after(phrases.LABEL, text, position):
            selection.is_guess = not mentions(r"fields?|columns?|needed", text[position:label])
            return label, style
        selection.is_guess = not selection.scope
        return (position, style) if may_be_bare and not opens_style(text, position) else None

    def _starts_a_list(self, holder: re.Match[str]) -> bool:
        """In "Show the subject line with its date", what looks like a layout is the first field."""
        style = phrase(r"^(?:put|lay|arrange) the \w+(?= (?:out )?(?:in|as) an?)").sub(
            "", holder["style"] or ""
        )
        return mentions(r"the|its|their|each \w+'s", style) or mentions(
            rf"^(?:{phrases.SELECTING}) (?:only|just|everything|all)", holder[0].strip()
        )

    def _remainder(self, position: int) -> None:
        text = self.text
        position = skip(
            rf"[\s,;:–—-]*(?:{NOTHING_ELSE}|{phrases.ENOUGH}|{phrases.THE_REST})(?=~(?:$|[,;]))",
            text,
            position,
        )
        position = skip(
            r"[\s,;:–—-]*(?:(?:and|but|then|plus|(?:along |together )?with(?= its| their)) )*", text, position
        )
        if not (behind := text[position:].strip()) or phrase(NOTHING_ELSE).fullmatch(behind):
            return
        count = len(self.selections)
        if (
            after(f"the|its|their|{phrases.QUESTION}", text, position)
            and not opens_style(text, position)
            and self.selections[-1].scope
        ):
            found = read_items(text, position)  # the list goes on after its scope
            other = Selection(found.items)
            if found.items and _past_scope(text, found.end, other) == len(text) and other.scope:
                self.selections.append(other)
                return
            if found.items and found.end == len(text):
                self.selections[-1].items += found.items
                return
        if self._clause(position, "", may_be_bare=False):
            self.selections[count].adds_only = False
            return
        self.rest.append(_as_advice(behind))
        self.doubts.append(behind)


def _take_scope_from_owner(selection: Selection) -> None:
    """In "each entry's type" and "the bank's name and its website", the owner is the record."""
    owner = (
        phrase(r"(each|every|the) ([\w -]+?)'s (?=\S)").match(selection.items[0].text)
        if selection.items
        else None
    )
    if owner and not selection.scope:
        is_taken_up = any(after("its|when it", item.text, 0) for item in selection.items[1:])
        selection.alias = owner[2] if owner[1].lower() != "the" or is_taken_up else ""


def _as_advice(words: str) -> str:
    """A phrase that leant on the selection gets a verb of its own."""
    lacks_verb = phrase(rf"{FORMAT_TAIL}|with|in|using|keeping|each").match(words) is not None
    return f"Format: {words[0].lower()}{words[1:]}" if lacks_verb else words


def _selects(text: str, end: int, selection: Selection, is_exclusive: bool, styled: list[str]) -> bool:
    """Without an "only", "show the price in bold" is about the price's look, and hides nothing."""
    tail = phrase(FORMAT_TAIL).match(text, end)
    count = len(selection.items)
    if selection.is_guess:
        return count > 1 or (not tail and (is_exclusive or bool(selection.scope)))
    if not is_exclusive and count - len(styled) <= 1 and styled and mentions("as", styled[0]):
        return False
    if is_exclusive and not (tail and count == 1 and not tail["layout"]):
        return True
    if tail and not (tail["layout"] and (count > 1 or selection.scope)):
        is_about_all = mentions(r"sorted|grouped|ordered|without|so|\w+ly|order", tail[0])
        return count - len(styled) > (1 if is_about_all else 2)
    selection.adds_only |= count == 1 and not selection.scope and mentions("include", text[:end])
    return True


def _past_preamble(text: str, position: int, selection: Selection) -> tuple[int, str]:
    """Past "the following fields for each order:" and "everything except". Also gives any words on layout."""
    if everything := phrase(phrases.EVERYTHING).match(text, position):
        subject = phrase(
            r"fields?|details?|data|information|info|about|in|on|from|for|of|each|the|record|we|have|you|get"
        ).sub(" ", everything["what"])
        selection.excludes, selection.is_guess = True, False
        selection.scope = subject.strip() or selection.scope
        return everything.end(), ""
    if without := phrase(
        r"the (\w+(?: \w+)?) (?:without|minus|except(?: for)?)(?= (?:the |its |\w+_))"
    ).match(text, position):
        selection.excludes, selection.scope = True, without[1]
        return without.end(), ""
    colon = masked(text, brackets=True).find(":", position)
    announced = after(phrases.ANNOUNCEMENT, text, position)
    if colon < 0 or (not announced and "," in text[position:colon]):
        if each := phrase(
            r"(?:each|every|all(?: the)?) ((?:\w+ )?\w+) (?:with|by|showing) (?:only |just )?(?=its|their)"
        ).match(text, position):
            selection.scope, selection.shows_scope = each[1], True
            return each.end(), ""
        return announced or position, ""
    preamble, layout = text[announced or position : colon], ""
    if tail := phrase(FORMAT_TAIL).search(preamble):
        layout, preamble = _as_advice(preamble[tail.start() :].strip()), preamble[: tail.start()]
    preamble = phrase(rf"{SOURCE}|{phrases.AUDIENCE}|only|just|{NOTHING_ELSE}|fields|details").sub(
        "", preamble
    )
    selection.scope = (
        phrase(rf"^(?:{SCOPE}|each|every|for|of|about|from)").sub("", preamble.strip(" ,")).strip()
        or selection.scope
    )
    return colon + 1, layout


def _past_scope(text: str, position: int, selection: Selection) -> int:
    while True:
        scope = phrase(rf"(?:{SCOPE})((?: (?!(?:in|as|and|with|using|only|please)\b)[\w'-]+){{0,4}})").match(
            text, position
        )
        if scope:
            selection.scope, position = scope[1].strip() or "each", scope.end()
        elif end := after(rf"{SOURCE}|to (?:the user|them)|only|fields", text, position):
            position = end
        else:
            return position
