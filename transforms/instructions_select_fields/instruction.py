"""Reads an instruction: which of its words select fields, and which are about tone or format."""

import re
from dataclasses import dataclass, field

from refactorer.prose.patterns import after, mentions, phrase, plain, skip
from refactorer.prose.sentences import Sentence, capitalised, masked, rejoin, split_sentences

_AUDIENCE = r"(?:to )?(?:the (?:user|employee|requester|customer)|them|me|us|users)(?!'s)"
_VERB = (
    r"(?:show|display|list|include|return|present|give|provide|report|output|surface|share|mention|state|say|tell|"
    r"print|extract|pull|pick|select|keep|confirm|need|want|grab|use|summari[sz]e|relay|read|reveal|expose|note|send)"
    r"(?: (?:out|back))?|(?:respond|reply|answer) (?:only )?with|let (?:them|the user) know|stick to|focus (?:only )?on"
    r"|(?:limit|restrict) (?:it|the \w+|your \w+) to|(?:wants?|needs?) to (?:see|know)|cares? about|needs|wants"
)
_LEAD_IN = (
    r"(?:(?:please|just|only|simply|then|also|always|and|briefly|kindly|now|first|all|we|i|they|the user|users|you|should|must|"
    r"make sure (?:to|you)|be sure to|remember to|(?:the|your) (?:\w+ )?(?:response|reply|answer|summary|output))\b,?~)*"
)
_LABEL = (
    r"(?:(?:the )?(?:only )?(?:\w+ )?(?:fields?|columns?|details|attributes)(?: (?:to|i|we|they) \w+)?(?: (?:are|is)~:?|~:)"
    r"|(?:needed|required|wanted|only|just)~:|only|just|nothing but)"
)
_ANNOUNCEMENT = (
    r"(?:(?:these|the following|those)(?: \w+)?(?: (?:fields?|details|items|columns|values|things|information|info))?"
    r"|(?:the )?(?:fields?|keys?|columns?)(?= [\w`]+,)|(?:the )?(?:fields?|keys?|columns?)(?=~:))"
)
_SOURCE = r"(?:from|in|of) (?:the|this) (?:api )?(?:response|reply|results?|output|payload|data|json)"
_SCOPE = r"(?:for|of|on|from|about) (?:each|every|all)(?: of)?(?: the)?|per"
_EVERYTHING = (
    r"(?:everything|all(?: of)?(?: the)?|every)(?: else)?(?P<what>(?: [\w']+){0,7}?),?~"
    r"(?:except(?: for)?|but(?: not)?|apart from|other than|besides|excluding|minus|aside from|(?:but )?(?:leave out|omit|hide|skip|drop))~:?"
)
_NOTHING_ELSE = (
    r"(?:and )?(?:(?:show|include) )?(?:nothing (?:else|more)|no other (?:fields|details|data|information)|that's (?:it|all)|only"
    r"|(?:(?:do not|don't|never) (?:show|include|display|mention|return|add)|omit|hide|ignore|skip|drop|leave out|exclude) "
    r"(?:(?:any|every)thing else|the rest|(?:any|all)(?: the)? other (?:fields?|details|data|information))"
    r"|leave (?:everything else|the rest) out)(?: (?:is|are) needed)?"
)
_STYLE_VERB = (
    r"use|keep|be|format|put|write|make|avoid|do not|don't|never|no|wish|thank|end|start|begin|add|sort|order|group|bold|"
    r"round|convert|prefix|apologi[sz]e|remind|offer|ask|congratulate|sound|speak|stay|render|highlight|flag|warn|close|"
    r"finish|suggest|explain|wrap|mask|invite|reassure|always|then|formatted|written|sorted|grouped|ordered|rounded|"
    r"using|keeping|without|but|if|unless|so|each on|one (?:\w+ )?per|greet|sign|refer|skip|omit|leave|hide|translate|link|"
    r"present|show|display|tell|say|let|encourage|mention|spell|capitali[sz]e|truncate|separate|separated|point"
)
# These verbs are also nouns that name fields: "start date", "order number", "format".
_NOUN_LIKE = (
    r"(?:end|start|order|group|format|close|link|flag|offer|display|sort|prefix|mask|point|sign|use|leave|no)"
)
_OBJECT_FOLLOWS = r" (?:the|an?|it|them|with|by|each|every|all|any|as|out|off|to)"
_LAYOUT_WORD = (
    r"table|list|bullets?|bullet points?|sentences?|paragraphs?|lines?|tone|voice|manner|way|style|summary|card|"
    r"english|language|markdown|plain text|words|message|checklist|rows?"
)
_FORMAT_TAIL = (
    rf"(?:in|as|using|with|on) (?:[\w,'-]+ ){{0,5}}?(?P<layout>{_LAYOUT_WORD})(?! (?:id|items?|name|count))"
    r"|in (?:bold|italics?|caps|capitals|(?:upper|lower|title)~case|backticks|brackets|parentheses|quotes|a code|code|full|local|their|"
    r"the user's|the format|(?:\w+ )?format|utc|dollars|euros|usd|hours|minutes|days|seconds|[kmg]b)|as|like|formatted|rounded|sorted|grouped|ordered"
    r"|(?:with|to) (?:\w+ )?decimals?|with an? |without|first(?! (?:name|\w))|at the (?:top|end|bottom)|prominently|clearly|briefly|politely|verbatim|exactly as"
)
_JOINT = re.compile(
    r"\s*(?:[,;]\s*(?:(?:and|plus|&|along with|as well as)\s+)?|\s(?:and|plus|&|\+|along with|together with|as well as|followed by|alongside|"
    r"with(?=\s+(?:its|their)\b))\s|\s[-–—]+\s|—)\s*",
    re.IGNORECASE,
)
_ADDS_ONLY = r"also|always|make sure|be sure|remember"
_QUESTION = r"whether|if|who|whom|when|what|where|why|how|which"
# Words that show a phrase to be about wording, or about a kind of value rather than a field.
_NOT_A_FIELD = (
    rf"(?:an? .*|.*\b(?:{_LAYOUT_WORD.replace('|summary', '').replace('|message', '').replace('|language', '')}|emojis?|jargon|thanks|sorry|hello|empathy)"
    r"|it\b.*|them|this|that\b.*|these|those|yourself|things|everything|all(?: the)? \w+|(?:the |your )?(?:results?|response|reply|answer|output|data|details|information|info)"
    r"|dates|times|timestamps|amounts|numbers|prices|links|urls|values|[\"'].* .*[\"'])"
)
_MOST_WORDS = 10


@dataclass(frozen=True)
class Item:
    """The words for one field."""

    text: str
    joint: str = ""  # what joins it to the one before: "," or "and"


@dataclass
class Selection:
    items: list[Item]
    scope: str = ""  # "line item", in "for every line item"
    excludes: bool = False  # the items are what to leave out, of `scope` if there is one
    adds_only: bool = False  # "always include the link" does not hide the rest
    is_guess: bool = False  # a bare list, with no verb to show that it selects


@dataclass
class Instruction:
    selections: list[Selection] = field(default_factory=list)
    rest: str = ""  # tone and format, word for word


def read_instruction(original: str) -> Instruction:
    text = plain(original)
    sentences = split_sentences(text)
    selections: list[Selection] = []
    changed: dict[Sentence, str] = {}
    gone: set[Sentence] = set()
    open_list: Selection | None = None
    for sentence in sentences:
        words = text[sentence.start : sentence.end]
        written = original[sentence.start : sentence.end]
        if (
            open_list is not None
            and (sentence.is_bullet or not open_list.items)
            and not _opens_style(words, 0)
        ):
            items, end = _items(words, 0)
            if items and not words[end:].strip():
                open_list.items += items
                gone.add(sentence)
                continue
        open_list = open_list if sentence.is_bullet else None
        if phrase(_NOTHING_ELSE).fullmatch(words):
            gone.add(sentence)
        elif found := _read_sentence(words, written):
            selection, rest = found
            selections.append(selection)
            open_list = None if selection.items else selection
            if rest:
                changed[sentence] = rest + "." * (sentence.stop == sentence.end)
            else:
                gone.add(sentence)
    selections = [each for each in selections if each.items]
    if all(each.adds_only for each in selections):
        return Instruction([], original)
    return Instruction(selections, rejoin(original, sentences, changed, gone).strip())


def _read_sentence(text: str, written: str) -> tuple[Selection, str] | None:
    """The selection, and what else the sentence says."""
    outline = masked(text, brackets=True)
    for start in (
        0,
        *(joint.end() for joint in re.finditer(r"[,;:]\s+(?:(?:and|but)\s+)?|\s(?:and|but)\s+", outline)),
    ):
        opening = text[:start]
        if mentions("if|unless|when|whenever|otherwise|not|don't|never", opening) and ";" not in opening:
            if not phrase(r"when (?:you )?(?:\w+ing|respond|reply|answer)\b.*").match(opening):
                return None
            opening = ""
        scope = phrase(rf"(?:{_SCOPE}|for the|from the) ([^,:]+)[,:]\s*").fullmatch(opening)
        is_filler = scope or phrase(rf"{_SOURCE},\s*").fullmatch(opening)
        if found := _read_clause(text, start, is_sentence=not start or bool(scope)):
            selection, end, layout = found
            selection.scope = selection.scope or (scope[1] if scope else "")
            before = (
                "" if is_filler else re.sub(r"(?i)[,;:]?\s*(?:(?:and|but)\s+)?$", "", written[: len(opening)])
            )
            return selection, _rest(before, layout, written[end:])
    return None


def _rest(before: str, layout: str, behind: str) -> str:
    behind = re.sub(rf"(?i)^[\s,;:–—-]*(?:{_NOTHING_ELSE})(?=\s*(?:$|[,;]))", "", behind)
    behind = re.sub(r"(?i)^[\s,;:–—-]*(?:(?:and|but|then)\s+)*", "", behind).strip()
    if behind and (
        phrase(_FORMAT_TAIL).match(behind) or after(r"with|\w+(?:ed|ing)|written|each|one", behind, 0)
    ):
        layout, behind = f"{layout} {behind}".strip(), ""
    if before and phrase(_FORMAT_TAIL).match(before):
        layout, before = f"{before[0].lower()}{before[1:]} {layout}".strip(), ""
    return ". ".join(
        capitalised(part) for part in (before, layout and f"Present this {layout}", behind) if part
    )


def _read_clause(text: str, start: int, is_sentence: bool) -> tuple[Selection, int, str] | None:
    """The selection, where it ends, and any words on layout from inside it."""
    selection = Selection([])
    position = start
    if scope := phrase(rf"(?:{_SCOPE}) ((?:[\w'-]+ ){{1,5}}?)(?={_LEAD_IN}(?:{_VERB})\b)").match(
        text, position
    ):
        selection.scope, position = scope[1].strip(), scope.end()
    lead_in = skip(_LEAD_IN, text, position)
    verb = phrase(_VERB).match(text, lead_in)
    label = after(_LABEL, text, position)
    is_verb = verb is not None and (
        after(r"name\b(?! of)|id|date|number", text, verb.end()) is None
        or verb[0].strip().lower()
        in ("show", "list", "include", "return", "give", "need", "provide", "present")
        or not is_sentence
        or _has_verb_shape(text, verb.end())
    )
    if verb and is_verb:
        position = skip(rf"(?:only )?(?:{_AUDIENCE})?~(?:only|just|about|nothing but)?", text, verb.end())
    elif label:
        position = label
    elif is_sentence:
        selection.is_guess = not (selection.scope or start)
    else:
        return None
    is_exclusive = mentions("only|just|nothing (?:else|but|more)|limit|restrict|stick", text[start:])
    selection.adds_only = mentions(_ADDS_ONLY, text[start:lead_in]) and not is_exclusive
    position, layout = _past_preamble(text, position, selection)
    if everything := phrase(_EVERYTHING).match(text, position):
        subject = re.sub(
            r"(?i)\b(?:fields?|details?|data|information|about|in|on|from|for|of|each)\b",
            " ",
            everything["what"],
        )
        selection.excludes, selection.scope = True, subject.strip() or selection.scope
        position = everything.end()
    if not text[position:].strip():
        return (
            (selection, len(text), layout) if text.rstrip().endswith(":") and not selection.is_guess else None
        )
    selection.items, end = _items(text, position)
    if not selection.items:
        return None
    end = _past_scope(text, end, selection)
    is_weak_verb = verb is not None and mentions("use|keep|say|note|read|send|summari[sz]e|mention", verb[0])
    if not is_exclusive and not selection.excludes and not _selects(text, end, selection, is_weak_verb):
        return None
    return selection, end, layout


def _has_verb_shape(text: str, position: int) -> bool:
    """In "Display name, email and team" the first word is a verb if nothing else can be."""
    return "," in text[position:] or mentions("and", text[position:])


def _selects(text: str, end: int, selection: Selection, is_weak_verb: bool) -> bool:
    """Without an "only", "show the price in bold" is about the price's look, and hides nothing."""
    tail = phrase(_FORMAT_TAIL).match(text, end)
    count = len(selection.items)
    if selection.is_guess:
        return count > 1 and not _opens_style(text, 0)
    if tail and not (tail["layout"] and (count > 1 or selection.scope)):
        return count > 2 and mentions("sorted|grouped|ordered", tail[0])
    if is_weak_verb:
        selection.is_guess = True
        return count > 1
    selection.adds_only |= count == 1 and not selection.scope and mentions("include|add", text[:end])
    return True


def _past_preamble(text: str, position: int, selection: Selection) -> tuple[int, str]:
    """Past "the following fields for each order:" and "a table with"."""
    layout = ""
    if holder := phrase(
        rf"(an? (?:[\w,-]+ ){{0,3}}?(?:{_LAYOUT_WORD})) (?:with|of|containing|showing|listing)(?: (?:only|just))?"
    ).match(text, position):
        layout, position = f"as {holder[1]}", holder.end()
    colon = masked(text, brackets=True).find(":", position)
    announced = after(_ANNOUNCEMENT, text, position)
    if colon < 0 or (not announced and "," in text[position:colon]):
        return announced or position, layout
    preamble = text[announced or position : colon]
    if phrase(_EVERYTHING).match(text, position):
        return position, layout
    if tail := phrase(_FORMAT_TAIL).search(preamble):
        layout, preamble = preamble[tail.start() :].strip(), preamble[: tail.start()]
    preamble = phrase(rf"{_SOURCE}|{_AUDIENCE}|only|just").sub("", preamble)
    selection.scope = (
        phrase(rf"^(?:{_SCOPE}|each|every|for|of|about|from)").sub("", preamble).strip() or selection.scope
    )
    return colon + 1, layout


def _past_scope(text: str, position: int, selection: Selection) -> int:
    while True:
        if scope := phrase(rf",?~(?:{_SCOPE})((?: (?!(?:in|as|and|with|using|only)\b)[\w'-]+){{0,4}})").match(
            text, position
        ):
            selection.scope, position = scope[1].strip() or "each", scope.end()
        elif end := after(rf"{_SOURCE}|to (?:the user|them)|only|fields", text, position):
            position = end
        else:
            return position


def _opens_style(text: str, position: int) -> bool:
    if after(_NOTHING_ELSE, text, position) is not None:
        return True
    if after(
        r"if (?:it|they|the \w+)(?:'s|'re| is| are| has| was)[^,;]*(?=$|,~(?:and |whether |if |when |who |the |its ))",
        text,
        position,
    ):
        return False  # "and if it is private" asks for a field
    if after(_NOUN_LIKE, text, position):
        return after(rf"{_NOUN_LIKE}{_OBJECT_FOLLOWS}|use|no(?! of)", text, position) is not None
    return after(rf"(?:please )?(?:{_STYLE_VERB})|with|in|as", text, position) is not None


def _items(text: str, position: int) -> tuple[list[Item], int]:
    """The list that starts here, and where it ends."""
    outline = masked(text, brackets=True)
    items: list[Item] = []
    end, joint = position, ""
    while position < len(text):
        following = _JOINT.search(outline, position)
        stop = following.start() if following else len(text)
        is_question = after(_QUESTION, text, position) is not None
        cut = phrase(rf"{_FORMAT_TAIL}|{_SOURCE}|{_SCOPE}|to the user|only|fields$").search(
            outline, position + 1, len(outline)
        )
        if (
            cut
            and cut.start() < stop
            and not (is_question and mentions("as|like|first", cut[0]) and cut.end() == stop)
        ):
            stop, following = cut.start(), None
        words = " ".join(text[position:stop].split())
        is_field = words and len(words.split()) <= _MOST_WORDS and not phrase(_NOT_A_FIELD).fullmatch(words)
        if items and _opens_style(text, position) and words.lower() not in ("start", "end", "display name"):
            break
        if not is_field and not (items and after("an? (?:link|url|count|description|summary)", words, 0)):
            # Stopping short here would drop a field, so one that is not understood is kept, to be missed.
            if not items or not words:
                break
        items.append(Item(words, joint))
        end = stop
        if following is None:
            break
        joint, position = (
            "," if following[0].strip() in (",", ";") or "," in following[0] else "and",
            following.end(),
        )
    return items, end
