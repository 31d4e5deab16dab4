"""The fields of a reply that no answer is likely to need. They are judged by their place, their values and their names."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from refactorer.english.synonyms import terms
from refactorer.english.vocabulary import phrases
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Field, Fields
from refactorer.fields.mentions import last_key
from refactorer.fields.records import is_a_label, is_about_the_outcome, is_own_id, label_of
from refactorer.model.record_keys import record_keys_of

_OF_AN_API = re.compile(
    r"(?i)^api[.-]|[.-]api\.|\.googleapis\.|^graph\.|/(?:apis?|rest|odata|services/data|ccx|v[0-9][0-9.]*|20\d\d-\d\d-\d\d)(?:/|$)|\.json$|[{$]"
)
_OF_A_PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|ico)$|avatar")
_OPAQUE = re.compile(
    r"(?=(?:.*[0-9]){3})(?:[a-z]{2,4}_[A-Za-z0-9]{12,}|[A-Za-z0-9=+/]{20,})|[0-9a-fA-F-]{32,36}|[A-Z]{2}[0-9a-f]{32}"
)
_KNOWN_TO_PEOPLE = re.compile(r"[A-Za-z]{1,6}[-_]?[0-9]{1,8}|[A-Za-z._-]{1,15}|.*[ @].*")
_MANY_FLAGS = 3
_MOST_IN_A_SMALL_PART = 6  # fields
_SHORTEST_COPY = 6  # characters
_MOST_IN_A_VALUE = 3  # fields, as in an amount with its currency


def is_a_link_for_people(field: Field) -> bool:
    """A page that the user can open, and no address in an API or of a picture."""
    links = [
        each for each in field.values if isinstance(each, str) and each.startswith(("http://", "https://"))
    ]
    words = {word for key in field.keys[-2:] for word in key}
    if not links or not phrases("PICTURE").isdisjoint(words):
        return False
    if not phrases("LINKS_FOR_PEOPLE").isdisjoint(words):
        return True
    return "self" not in words and not all(map(_is_for_machines, links))


def _is_for_machines(link: str) -> bool:
    try:
        parts = urlsplit(link)
    except ValueError:
        return False
    return any(_OF_AN_API.search(each) or _OF_A_PICTURE.search(each) for each in (parts.netloc, parts.path))


def _counts_failures(field: Field) -> bool:
    return field.kind == "number" and field.keys[-1:] in ((("failed",),), (("error",),), (("failure",),))


class Noise:
    def __init__(self, fields: Fields, is_wanted: Callable[[Field], bool], may_want_details: bool) -> None:
        """Nothing that `is_wanted` is noise. A plugin that promises things that were not found `may_want_details`."""
        self.fields, self.is_wanted, self.may_want_details = fields, is_wanted, may_want_details
        self._alike: dict[object, Field] = {}
        self._flags: dict[DataPath, int] = {}
        self.found: dict[DataPath, str] = dict(self._within(fields.by_path[()], None))  # each with why

    def _within(self, holder: Field, reference: Field | None) -> Iterator[tuple[DataPath, str]]:
        """`reference` is the record around it, if that is only one that the main record refers to."""
        found = dict(self._of_its_fields(holder, reference))
        keys = (
            record_keys_of(holder.example, last_key(holder.path)) if isinstance(holder.example, dict) else ()
        )
        # No mapper can name a key that is one record's id, so the object around it stays whole.
        yield from found.items() if all((*holder.path, each) in found for each in keys) else ()

    def _of_its_fields(self, holder: Field, reference: Field | None) -> Iterator[tuple[DataPath, str]]:
        children = self.fields.children[holder.path]
        for child in children:
            if self.is_wanted(child) and child.kind not in ("object", "list"):
                continue
            if child.path[-1] != EACH and (
                is_about_the_outcome(child, self.fields) or _counts_failures(child)
            ):
                continue
            reason = "" if child.path[-1] == EACH else self._reason(child, children, reference)
            inside = self.fields.children[child.path]
            if reason and not (inside and self._holds_something_wanted(child, reference is None)):
                yield child.path, reason
            elif inside:
                yield from self._less_its_noise(child, child if self._is_a_reference(child) else reference)

    def _less_its_noise(self, holder: Field, reference: Field | None) -> Iterator[tuple[DataPath, str]]:
        found = dict(self._within(holder, reference))
        inside = self.fields.children[holder.path]
        reasons = [found[each.path] for each in inside if each.path in found]
        # The type of a link is of no use without the link.
        is_all = bool(reasons) and all(
            each.path in found or (each.path[-1] in ("type", "rel", "method") and not self.is_wanted(each))
            for each in inside
        )
        yield from [(holder.path, reasons[0])] if is_all else found.items()

    def _holds_something_wanted(self, field: Field, wants_pages: bool) -> bool:
        is_a_page = wants_pages and field.kind == "url" and is_a_link_for_people(field)
        inside = self.fields.children[field.path]
        return (
            self.is_wanted(field)
            or _counts_failures(field)
            or is_a_page
            or any(self._holds_something_wanted(each, wants_pages) for each in inside)
        )

    def _is_a_reference(self, field: Field) -> bool:
        """An object with an id and a name of its own, such as an issue's assignee."""
        if field.kind != "object" or self.fields.record[: len(field.path)] == field.path:
            return False
        children, weights = self.fields.children[field.path], self.fields.weights
        if (
            2 * weights[field.path] > weights[()]
            or field.path[-1] == "profile"
            or self._is_the_subject(field)
        ):
            return False
        is_a_row = field.path[-1] == EACH and phrases("NAMED_LIST", "PERSON_ROLE").isdisjoint(
            field.keys[-1][-1:] if field.keys else ()
        )
        has_an_id = any(each.kind in ("id", "url") for each in children)
        return has_an_id and not is_a_row and any(is_a_label(each) and each.example for each in children)

    def _reason(self, field: Field, siblings: list[Field], reference: Field | None) -> str:
        key = field.keys[-1]
        words, is_of_the_record = set(key), self._is_of_the_record(field)
        if not phrases("PICTURE").isdisjoint(words) or (
            field.kind == "url" and any("image" in each for each in field.keys[-2:])
        ):
            return "a picture"
        if field.kind == "url" and not is_a_link_for_people(field):
            return "a link into the API"
        if not field.example and key[-1:] in (("self",), ("href",), ("uri",)):
            return "a link into the API"
        if not phrases("MACHINERY").isdisjoint(words) or (
            " ".join(key) in phrases("MACHINE_KEY") and self._is_machinery(field)
        ):
            return "for the API's own use"
        if field.kind in ("object", "list") and " ".join(key) in phrases("HOLDS_LINKS") and field.example:
            return "links into the API"
        if self._repeats_its_key(field):
            return "for the API's own use"
        if self._is_a_right(field):
            return "what the caller may do"
        if self._is_an_audit_stamp(field, siblings, is_of_the_record):
            return "an audit stamp"
        if self._is_a_foreign_id(field, siblings, is_of_the_record):
            return "another record's id"
        if twin := self._twin_of(field, siblings):
            return f"a copy of `{twin.path[-1]}`"
        if reference and not self._describes_a_reference(field):
            return "a detail of a record that is only referred to"
        return "" if self.may_want_details else self._detail(field)

    def _is_an_audit_stamp(self, field: Field, siblings: list[Field], is_of_the_record: bool) -> bool:
        """When a record was made is often part of the answer, and so is when a lone one last changed."""
        key = field.keys[-1]
        if "created" in key and "by" in key:
            return not (is_of_the_record or field.path[-2:-1] == (EACH,)) or any(
                each.keys[-1][-1:] == ("by",)
                and "created" not in each.keys[-1]
                and phrases("AUDIT_WORD").isdisjoint(each.keys[-1])
                for each in siblings
            )
        if phrases("AUDIT_WORD").isdisjoint(key) or field.kind in ("flag", "list"):
            return False
        return not (
            is_of_the_record and field.kind == "time" and (self.may_want_details or EACH not in field.path)
        )

    def _describes_a_reference(self, field: Field) -> bool:
        key = field.keys[-1]
        if self.may_want_details and not phrases("PERSON_ROLE").isdisjoint(key) and field.kind == "object":
            return True
        if is_a_label(field):
            return field in label_of(field.path[:-1], self.fields) or key[0] not in phrases("PART_OF_A_NAME")
        if field.kind == "object" and not self._is_a_reference(field):
            return True  # its own fields are judged
        return field.kind not in ("flag", "list") and not phrases("DESCRIBES_A_REFERENCE").isdisjoint(
            key[-1:] + key[:1]
        )

    def _detail(self, field: Field) -> str:
        key = field.keys[-1]
        if (
            field.kind == "object"
            and key[-1:]
            and key[-1] in phrases("HOLDS_SETTINGS")
            and len(key) == 1
            and field.example
        ):
            return "settings"
        is_a_main_field = len(key) == 1 and field.kind == "text" and self._is_of_the_record(field)
        if (
            not is_a_main_field
            and not phrases("TECHNICAL").isdisjoint(key)
            and phrases("STATE_FLAG", "DESCRIBES_A_REFERENCE").isdisjoint(key[-1:])
        ):
            return "a technical detail"
        if (
            field.kind == "time"
            and "created" in key
            and not self._is_of_the_record(field)
            and EACH not in field.path
        ):
            return "an audit stamp"
        if (
            field.kind == "flag"
            and phrases("STATE_FLAG").isdisjoint(key)
            and self._flags_beside(field) >= _MANY_FLAGS
        ):
            return "one of many true-or-false settings"
        depth = sum(
            not phrases("WRAPPER").issuperset(each)
            for each in field.keys[len(self.fields.by_path[self.fields.record].keys) :]
        )
        is_nested = field.kind in ("list", "object") and self.fields.weights[field.path] > _MOST_IN_A_VALUE
        if (
            is_nested
            and depth > 1
            and EACH in field.path[len(self.fields.record) :]
            and phrases("WRAPPER", "PERSON_ROLE", "NAMES_A_PERSON").isdisjoint(key)
        ):
            return "a detail of a part of the record"
        return "a detail of a part of the record" if depth > 1 and self._is_small_print(field) else ""

    def _is_the_subject(self, field: Field) -> bool:
        """As `matched_address` is, in the reply of `validate_address`."""
        return (
            len(field.keys[-1]) > 1
            and field.keys[-1][-1] == self.fields.head_noun
            and field.path[:-1] == self.fields.record
        )

    def _is_small_print(self, field: Field) -> bool:
        """Of a large part, a plugin that promises nothing shows what it is, how much, and in what state."""
        holder = self.fields.by_path[field.path[:-1]]
        record, weights, key = self.fields.record, self.fields.weights, field.keys[-1]
        if (
            field.kind in ("object", "list")
            or field.path[: len(record)] != record
            or len(self.fields.children[holder.path]) <= _MOST_IN_A_SMALL_PART
            or phrases("WRAPPER").issuperset(holder.keys[-1])
            or self._is_the_subject(holder)
            or (EACH not in record and 3 * weights[holder.path] > 2 * weights[record])
        ):
            return False
        if EACH in record and holder.path[-1] != EACH:  # a list gives an overview
            return not (is_a_label(field) or (len(key) <= 2 and self._describes_a_part(field)))
        return not (is_a_label(field) or self._describes_a_part(field))

    def _describes_a_part(self, field: Field) -> bool:
        key = field.keys[-1]
        if field.kind in ("url", "email") or (field.kind == "time" and "created" not in key):
            return True
        return not phrases("DESCRIBES_A_REFERENCE", "DESCRIBES_A_PART", "STATE_FLAG").isdisjoint(key)

    def _flags_beside(self, field: Field) -> int:
        if field.path[:-1] not in self._flags:
            self._flags[field.path[:-1]] = sum(
                each.kind == "flag" for each in self.fields.children[field.path[:-1]]
            )
        return self._flags[field.path[:-1]]

    def _is_of_the_record(self, field: Field) -> bool:
        record = self.fields.record
        between = field.keys[sum(step != EACH for step in record) : -1]
        return field.path[: len(record)] == record and all(
            phrases("WRAPPER").issuperset(each) for each in between
        )

    def _is_machinery(self, field: Field) -> bool:
        """`version` may be a program's, and `kind` a meeting's."""
        if field.keys[-1] == ("version",):
            return field.kind == "number" and "." not in str(field.example)
        if field.keys[-1] in (("kind",), ("object",)):
            return field.kind == "text" and ("#" in str(field.example) or field.keys[-1] == ("object",))
        return True

    def _repeats_its_key(self, field: Field) -> bool:
        """As `"type": "file_version"` does under `file_version`."""
        own = {*(field.keys[-2] if len(field.keys) > 1 else ()), self.fields.head_noun, "list"}
        return (
            field.keys[-1] in (("type",), ("resource",))
            and field.kind == "text"
            and all(own.issuperset(terms(str(each))) for each in field.values)
        )

    def _is_a_right(self, field: Field) -> bool:
        key, inside = field.keys[-1], self.fields.children[field.path]
        if field.kind == "flag":
            return key[0] == "can" or "can" in key[1:-1] or key[-1] in ("editable", "deletable", "updatable")
        return (
            field.kind == "object"
            and key[-1] in phrases("ABOUT_RIGHTS")
            and len(inside) > 2
            and 3 * sum(each.kind == "flag" for each in inside) >= 2 * len(inside)
        )

    def _is_a_foreign_id(self, field: Field, siblings: list[Field], is_of_the_record: bool) -> bool:
        key = field.keys[-1]
        is_an_id = key[-1:] != () and key[-1] in phrases("ID_KEY") | {"uid"} and field.kind != "object"
        is_an_id |= (
            len(key) > 1 and key[0] == "id" and key[1] not in phrases("KNOWN_BY") | {"short"}
        )  # `idBoard`
        is_an_id |= (
            field.kind == "text"
            and all(_OPAQUE.fullmatch(str(each)) for each in field.values)
            and phrases("KNOWN_BY").isdisjoint(key)
        )
        if not is_an_id or (is_of_the_record and is_own_id(field, self.fields)):
            return False
        if isinstance(field.example, str) and _KNOWN_TO_PEOPLE.fullmatch(field.example):
            return False  # it may be one that people know, such as `EMP-1042`
        if is_of_the_record and not phrases("PERSON_ROLE").isdisjoint(key):
            # Nothing else may say who it is.
            return any(
                each is not field and each.keys[-1][:1] == key[:1] and each.kind != "id" for each in siblings
            )
        return len(key) > 1 or any(each.kind not in ("id", "url") for each in siblings)

    def _twin_of(self, field: Field, siblings: list[Field]) -> Field | None:
        """One that says the same in another form."""
        key = field.keys[-1]
        for other in (
            siblings
            if key[-1:] in (("html",), ("normalized",), ("raw",), ("set",), ("formatted",))
            or key[:1] in (("raw",), ("html",), ("rendered",))
            else ()
        ):
            if other.keys[-1] in (key[:-1], key[1:]) and field.kind != "url" and other.example:
                return other
        is_in_ticks = field.kind == "time" and (
            isinstance(field.example, int) or str(field.example).startswith("/Date(")
        )
        plain = (
            each for each in siblings if is_in_ticks and each.keys[-1][:-1] == key and each.kind == "time"
        )
        return next(plain, None) or self._first_alike(field)

    def _first_alike(self, field: Field) -> Field | None:
        """An earlier one with the same values under a key that has the same last word, as `state` and `incident_state`."""
        if field.kind not in ("text", "email", "object") or len(str(field.example)) < _SHORTEST_COPY:
            return None
        first = self._alike.setdefault((field.path[:-1], field.keys[-1][-1:], repr(field.values)), field)
        words = set(first.keys[-1]), set(field.keys[-1])
        return first if first is not field and words[0] < words[1] else None
