"""The meaning of the grammar's formats, prefixes, character sets and closed lists."""

import re
from dataclasses import replace

from refactorer.english.constraints import OneOf, Pattern, Predicate
from refactorer.english.formats import FORMATS, escaped, given_pattern, layout_pattern, shaped
from refactorer.english.grammar import Part, Unreadable
from refactorer.english.vocabulary import phrases
from refactorer.english.words import listed

# Latin with accents to Greek, with the scripts of Asia between, and kana to Hangul.
LETTERS = "A-Za-zÀ-ῼぁ-힣"
_STANDARDS = {"iso": 8601, "rfc": 3339, "timestamp": 3339}
_MOST_IN_A_BARE_VALUE = 3  # words


def format_(part: Part) -> Predicate:
    if found := part.get("LAYOUT"):
        return Predicate((layout_pattern(found.tokens[0].text),), is_exhaustive=True)
    if found := part.get("REGEX"):
        return Predicate((given_pattern(found.tokens[0].text),))
    name = part["FORMAT"].meaning
    if any(token.value not in (0, _STANDARDS.get(name)) for token in part["FORMAT"].tokens):
        raise Unreadable
    # "Email" alone says what the slot is, and "a valid email" what it must be.
    is_demanded = name not in ("email", "url", "uri", "uuid") or not {"valid", "format"}.isdisjoint(
        part.words
    )
    return Predicate((FORMATS[name],), stands_alone=is_demanded and part.words != ("iso",))


def template(part: Part) -> Predicate:
    """Of `PO-XXXXXX` or `LM-##-###`."""
    written = part.all("CODE", "QUOTE")[0].tokens[0].text
    pieces = re.split(r"(#+|(?<![A-Za-z])[XxN]{2,}(?![A-Za-z])|X{4,}$)", written)
    is_all_blanks = not any(map(str.isalnum, "".join(pieces[::2])))
    if (
        len(pieces) == 1
        or (is_all_blanks and len(part.parts) == 1)
        or re.search("[0-9]|YY|MM", "".join(pieces[::2]))
    ):
        raise Unreadable
    regex = ""
    for literal, blanks in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        is_digits = blanks[:1] in "#N" or part.get("DIGIT_LEGEND")
        regex += escaped(literal) + f"[{'0-9' if is_digits else 'A-Za-z0-9'}]{{{len(blanks)}}}" * bool(blanks)
    good = "".join("1" * len(each) if at % 2 else each for at, each in enumerate(pieces))
    return Predicate((shaped(f"^{regex}$", f"be written as {written}", good),))


def affix(part: Part) -> Predicate:
    texts = [_literal(each) for each in part.all("literal")]
    verb = part["AFFIX"].meaning if part.get("AFFIX") else "start"
    options = escaped(texts[0]) if len(texts) == 1 else f"({'|'.join(map(escaped, texts))})"
    regex, good = (f"^{options}", f"{texts[0]}1") if verb == "start" else (f"{options}$", f"a{texts[0]}")
    return _with_denial(shaped(regex, f"{verb} with {listed(texts, 'or')}", good))


def edge(part: Part) -> Predicate:
    characters, names = _character_set(part)
    verb, first = part["AFFIX"].meaning, characters[0]
    regex, good = (f"^[{characters}]", f"{first}~") if verb == "start" else (f"[{characters}]$", f"~{first}")
    return _with_denial(shaped(regex, f"{verb} with a {' or '.join(names)}", good))


def shape(part: Part) -> Predicate:
    regex, good, names = "", "", []
    for piece in part.all("literal", "counted", "character"):
        if piece.name == "literal":
            text = _literal(piece)
            regex, good = regex + escaped(text), good + text
            names.append(text)
            continue
        characters = character_class(piece.get("character") or piece).replace(LETTERS, "A-Za-z")
        counts = [int(each.tokens[0].value) or 1 for each in piece.all("number")]
        if max(counts, default=0) > 200 or counts != sorted(counts):
            raise Unreadable
        repeat = f"{{{','.join(map(str, counts))}}}" if counts else "+" * (piece.name == "counted")
        regex, good = (
            f"{regex}[{characters}]{repeat}",
            good + characters[0].replace("0", "1") * (counts or [1])[0],
        )
        names.append(piece.written)
    joints = [each.words for each in part.all("THEN")]
    # "Letters and digits" is a set, and no order.
    if all(each["character"].get("SYMBOL") for each in part.all("counted")) or (
        joints in ([("and",)], [("+",)], [("plus",)])
        and not (
            ((part.get("literal") and not names[0].islower()) or len(names) > 2)
            and all(each.get("number") for each in part.all("counted"))
        )
    ):
        raise Unreadable
    return Predicate((shaped(f"^{regex}$", f"be {' followed by '.join(names)}", good),))


def groups(part: Part) -> Predicate:
    """Of "three numbers separated by dots", and of "six pairs of hex digits with colons between"."""
    count, *size = (int(each.tokens[0].value) for each in part.all("number"))
    characters, separator = map(character_class, part.all("character"))
    size = [2] if part.get("GROUP") and part["GROUP"].meaning == "pair" else size
    is_of_several = bool(part.get("GROUP")) or "numbers" in part.words
    if not (1 < count < 20 and is_of_several and len(separator) == 1 and max(size, default=0) < 200):
        raise Unreadable
    group = f"[{characters}]" + (f"{{{size[0]}}}" if size else "+")
    regex = f"^{group}({escaped(separator)}{group}){{{count - 1}}}$"
    good = separator.join([characters[0] * (size or [1])[0]] * count)
    return Predicate((shaped(regex, f"be {part.written.lower()}", good),))


def only(part: Part) -> Predicate:
    characters, names = _character_set(part["characters"])
    if part["characters"].words[-2:-1] == (",",) and part["characters"].parts[-1].get("SYMBOL"):
        raise Unreadable  # the full stop after it may be one of the list
    first = characters[0]
    pattern = Pattern(f"^[{characters}]*$", f"have only {listed(names)}", first * 3, f"{first}~{first}")
    if part.get("MADE_OF") or "only" in part.words:
        return replace(_with_denial(pattern), is_exhaustive=True)
    is_an_adjective = len(names) == 1 and not names[0].endswith("s")
    absent = _absent(characters, names) if names[0].endswith(("s", "space")) else None
    is_several = len(characters) > 2 and characters[1] == "-"  # "must be a hyphen" is no set
    return Predicate((pattern,) if is_several else None, absent, is_an_adjective)


def contains(part: Part) -> Predicate:
    characters, names = _character_set(part["characters"])
    needed = Pattern(f"[{characters}]", f"have at least one {names[0]}", characters[0], "~")
    is_needed = len(names) == 1 and part.get("ONE_OR_MORE") and "any" not in part.words
    return Predicate((needed,) if is_needed else None, _absent(characters, names))


def case(part: Part) -> Predicate:
    name = part["CASE"].meaning
    if part["CASE"].words in (("small",), ("capital",), (name,)):
        raise Unreadable
    wrong, good = ("[A-Z]", "abc") if name == "lower" else ("[a-z]", "ABC")
    return Predicate((Pattern(wrong, f"be in {name} case", good, "Abc", forbidden=True),))


def domain(part: Part) -> Predicate:
    names = [each.tokens[0].text.removeprefix("@").lower() for each in part.all("CODE")]
    if not all(re.fullmatch(r"[a-z0-9-]+(\.[a-z]{2,})+", each) for each in names):
        raise Unreadable
    regex = f"@({'|'.join(map(escaped, names))})$"
    return _with_denial(Pattern(regex, f"be at {listed(names, 'or')}", f"a@{names[0]}", "a@other.example"))


def truth(part: Part) -> Predicate:
    value = part["TRUTH"].meaning == "true"
    return Predicate((OneOf((value,)),), (OneOf((not value,)),), stands_alone=False)


def choice(part: Part) -> Predicate:
    values = part["values"].get("slashed") or part["values"]
    is_announced = part.name == "choice" or not {"either", "only", "these"}.isdisjoint(part.words)
    entries, lead = values.all("value"), part.get("list_lead")
    is_quoted = all(each.tokens[0].is_quoted for each in entries)
    is_bare = lead is None and not is_quoted and "|" not in values.words
    if "|" in values.words and len(entries) < 3 and not is_announced:
        raise Unreadable
    words = [each["words"] for each in entries if each.get("words")]
    if (len(words) == 1 and phrases("VAGUE").intersection(entries[-1].words)) or (
        is_bare
        and entries[-1].words[0] in ("above", "below")
        and entries[0].words[0] not in ("above", "below")
    ):
        raise Unreadable  # "14 or higher", "medium or above"
    if is_bare and set(values.words) != {"above", "below", "or"} and not all(map(_may_be_a_value, words)):
        raise Unreadable
    if words and any(each.tokens[0].is_quoted for each in entries):
        raise Unreadable
    _check_alike(values, is_bare)
    found = listed_values(entries)
    is_finished = not {"or", "and", "]", ")", "only"}.isdisjoint(
        each.words[0] for each in (*part.parts[1:], *values.parts)
    )
    subject = lead["subject"].words if lead and lead.get("subject") else ()
    is_glossed = any(len(each.parts) > 1 for each in entries)
    holds = (replace(found, is_bare=is_bare, is_finished=is_finished),)
    return Predicate(holds, None, is_announced or "|" in values.words, True, subject, is_glossed)


def _check_alike(values: Part, is_bare: bool) -> None:
    """The values of a list are written alike. Prose that has commas is not."""
    entries = values.all("value")
    glosses = [each.parts[1] for each in entries if each.parts[1:]]
    has_a_lone_remark = len(glosses) < len(entries) - 1 + (len(entries) == 2) and any(
        each.name != "gloss" or len(each.tokens) > 4 for each in glosses
    )
    texts = [each.parts[0].written for each in entries]
    has_prose = any(" " in each and not each[0].isupper() for each in texts)
    is_mixed = len({(each[:1].isupper(), each.replace(" ", "").isalpha()) for each in texts}) > 1
    if has_a_lone_remark or (has_prose and (values.name == "slashed" or (is_bare and is_mixed))):
        raise Unreadable


def check_value(value: Part) -> None:
    """In "UP for rising" the last words explain the value, and in "Waiting for Parts" they belong to it."""
    words = value.get("words")
    is_a_code = words is None or value.tokens[0].text.isupper()
    if words and (
        (is_a_code and not phrases("GLOSSING").isdisjoint(words.words)) or "not" in words.words[1:]
    ):
        raise Unreadable
    if (
        words and words.words[1:] and value.tokens[0].text in phrases("FUNCTION_WORD", "DETERMINER")
    ):  # but "In review"
        raise Unreadable
    if words and words.get("NUMBER") and not value.tokens[0].text[0].isupper():  # "below 3", but "Net 30"
        raise Unreadable
    if not is_a_code and any(each.get("GLOSSING") for each in value.all("long_gloss")):
        raise Unreadable


def listed_values(entries: list[Part]) -> OneOf:
    texts = tuple(each.parts[0].written for each in entries)
    if len(set(texts)) < max(len(texts), 2) or "" in texts:
        raise Unreadable
    is_quoted = all(each.tokens[0].is_quoted for each in entries)
    return OneOf(texts, not is_quoted, f"One of: {', '.join(texts)}")


def character_class(part: Part) -> str:
    first = part.parts[bool(part.get("CASE"))]
    if first.name == "CHARACTER":
        found = {"letters": LETTERS, "space": " "}.get(first.meaning, first.meaning)
    else:
        found = (
            "0-9"
            if first.name == "NUMBER" and [each.value for each in part.tokens[:3]] == [0, 0, 9]
            else first.tokens[0].text
        )
        if re.fullmatch(r"\[(A-Z|a-z|0-9|[_. ])+-?\]", found):
            return found[1:-1]
        if found not in ("A-Z", "a-z", "0-9", "A-F", "a-f") and (
            len(found) != 1 or found.isalnum() or found in "\\[]^"
        ):
            raise Unreadable
    if part.get("CASE"):
        letters = "a-z" if part["CASE"].meaning == "lower" else "A-Z"
        return re.sub(f"{LETTERS}|A-Za-z", letters, found)
    return found


def _character_set(part: Part) -> tuple[str, list[str]]:
    classes = dict.fromkeys(map(character_class, part.all("character")))
    # A hyphen stands for itself only at the end of a class.
    return "".join(sorted(classes, key=lambda each: (each == "-", len(each) < 3))), [
        each.written.lower() if each.get("CHARACTER") else each.written for each in part.all("character")
    ]


def _absent(characters: str, names: list[str]) -> tuple[Pattern]:
    says = f"have no {listed(names, 'or')}"
    return (Pattern(f"[{characters}]", says, "~", f"~{characters[0]}~", forbidden=True),)


def _with_denial(pattern: Pattern) -> Predicate:
    denied = replace(pattern, says=f"not {pattern.says}", good=pattern.bad, bad=pattern.good, forbidden=True)
    return Predicate((pattern,), (denied,))


def _literal(part: Part) -> str:
    own = [token for each in part.parts if not each.name.startswith("LITERAL") for token in each.tokens]
    text = "".join(token.text for token in own)
    if not text or own[0].text == "one" or own[-1].end - own[0].start > len(text) + 4:
        raise Unreadable
    return text


def _may_be_a_value(words: Part) -> bool:
    is_plain = (
        phrases("FUNCTION_WORD").isdisjoint(words.words) or words.written.isupper() or words.written.istitle()
    )
    return is_plain and len(words.words) <= _MOST_IN_A_BARE_VALUE
