"""A sample's fields: their words, the kind of value in each, and the record that the reply is about."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Literal

from refactorer.english.synonyms import Words, other_names_for_record, terms
from refactorer.english.vocabulary import phrases
from refactorer.expr.projection import EACH, field_values
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value, is_number
from refactorer.model.record_keys import without_keyed_records
from refactorer.model.samples import Sample

Kind = Literal["time", "flag", "number", "url", "email", "id", "text", "empty", "object", "list"]

_TIME = re.compile(
    r"\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2}/\d{2,4}|/Date\(|\w{3}, \d{1,2} \w{3} \d{4}|\d\d:\d\d(?!:\w\w:)|1\d{9}\.\d+$"
)
_XML_PREFIX = re.compile(r"^@?\w{1,12}:(?=[A-Za-z])")
_VALUES_LOOKED_AT = 20


@dataclass(frozen=True, eq=False)
class Field:
    path: DataPath
    values: list[Value]

    def is_within(self, other: "Field") -> bool:
        """A field is within itself, too."""
        return self.path[: len(other.path)] == other.path

    @cached_property
    def keys(self) -> tuple[Words, ...]:
        return tuple(terms(_XML_PREFIX.sub("", str(step))) for step in self.path if step != EACH)

    @cached_property
    def example(self) -> Value:
        return next((each for each in self.values if each not in (None, "", [], {})), self.values[0])

    @cached_property
    def kind(self) -> Kind:
        value, key = self.example, self.keys[-1] if self.keys else ()
        if isinstance(value, dict | list | bool):
            return "object" if isinstance(value, dict) else "list" if isinstance(value, list) else "flag"
        if key[-1:] and key[-1] in phrases("ID_KEY"):
            return "id"
        if is_number(value):
            is_epoch = 6e8 < value < 5e9 or 6e11 < value < 5e12
            return (
                "time"
                if is_epoch and not {"size", "amount", "byte", "version", "number"} & set(key)
                else "number"
            )
        if not value:
            return "time" if phrases("TIME_KEY").intersection(key[-1:] + key[:1]) else "empty"
        if value in ("true", "false"):
            return "flag"
        if _TIME.match(value) or (key[-1:] in (("at",), ("date",)) and not value.isalpha()):
            return "time"
        if re.fullmatch(r"-?\d+(\.\d+)?", value):
            return "number"
        return (
            "url"
            if re.match(r"https?://|/\w", value)
            else "email"
            if re.fullmatch(r"\S+@\S+", value)
            else "text"
        )


class Fields:
    def __init__(self, sample: Value, action: str) -> None:
        self.action = action
        found = {(): [sample], **field_values(sample)}
        self.by_path = {
            path: Field(path, values[:_VALUES_LOOKED_AT] + _one_filled(values))
            for path, values in found.items()
        }
        self.children: dict[DataPath, list[Field]] = {path: [] for path in found}
        self.weights = dict.fromkeys(found, 0)  # how many distinct fields each holds
        for path, field in reversed(self.by_path.items()):
            if path:
                self.children[path[:-1]].insert(0, field)
                self.weights[path[:-1]] += self.weights[path] or 1
        self.named = [field for path, field in self.by_path.items() if path and path[-1] != EACH]
        self.vocabulary = frozenset(word for field in self.named for word in field.keys[-1])
        self.action_nouns = tuple(
            word
            for at, word in enumerate(terms(action))
            if word not in phrases("ACTION_VERB") or (word == "list" and at > 1)
        )
        self.action_words = frozenset(self.action_nouns)
        self.record = self._main_record()

    @cached_property
    def acronyms(self) -> dict[str, set[Words]]:
        """`upn` for `userPrincipalName`."""
        found: dict[str, set[Words]] = defaultdict(set)
        for words in {self.action_nouns, *(field.keys[-1] for field in self.named)}:
            if len(words) > 2 or (len(words) == 2 and words == self.action_nouns):
                found["".join(word[0] for word in words)].add(words)
        return found

    @cached_property
    def head_noun(self) -> str:
        """What the action is about: "user", of `get_user_by_email`."""
        words = takewhile(
            lambda word: word not in ("by", "for", "to", "from", "in", "of", "with", "on"), terms(self.action)
        )
        return "".join(
            [
                word
                for word in words
                if word not in phrases("ACTION_VERB") | {"detail", "info", "v"} and word.isalpha()
            ][-1:]
        )

    @cached_property
    def record_keys(self) -> Words:
        """The last word of each key that leads to the record."""
        return tuple(
            key[-1] for key in self.by_path[self.record].keys if key and key[-1] not in phrases("ENVELOPE")
        )

    def record_words(self, record: DataPath) -> frozenset[str]:
        """The words by which an instruction may call the record itself."""
        keys = self.by_path[record].keys
        words = (
            {word for key in keys for word in key} if record == self.record else set(keys[-1] if keys else ())
        )
        if record == self.record:
            words |= self.action_words | (
                {"".join(each[0] for each in self.action_nouns)} if self.action_nouns[1:] else set()
            )
        for child in self.children[record]:
            if child.path[-1] in ("object", "type", "kind") and isinstance(child.example, str):
                words.update(terms(child.example[:40]))
        return frozenset(words) | other_names_for_record(frozenset(words - phrases("ENVELOPE")))

    def beside_the_record(self) -> list[Field]:
        """What its envelopes hold that is data too, and not about the reply."""
        return [
            child
            for depth in range(len(self.record))
            for child in self.children[self.record[:depth]]
            if child.path != self.record[: depth + 1]
            and phrases("ABOUT_THE_REPLY").isdisjoint(child.keys[-1])
        ]

    def _main_record(self) -> DataPath:
        """Goes in through envelopes, such as `{"ok": true, "user": {...}}`."""
        path: DataPath = ()
        while children := self.children[path]:
            largest = max(children, key=lambda child: self.weights[child.path])
            if not self.weights[largest.path]:
                break
            key = set(() if largest.path[-1] == EACH else largest.keys[-1])
            others = [child for child in children if child is not largest]
            is_alone = all(
                phrases("ABOUT_THE_REPLY").intersection(child.keys[-1]) for child in others if child.keys
            )
            is_named = bool(key) and key <= self.action_words | phrases("ENVELOPE")
            own_fields = sum(
                not phrases("ABOUT_THE_REPLY").intersection(child.keys[-1]) for child in others if child.keys
            )
            is_mostly_it = self.weights[largest.path] >= own_fields and EACH not in path and own_fields <= 4
            if not (is_alone or (is_named and is_mostly_it and not (path and key <= phrases("ENVELOPE")))):
                break
            path = largest.path
        return path


def answer_fields(sample: Sample, action: str) -> Fields:
    """Those that a mapper can name. They are kept with the sample, since each pass of the fixes asks again."""
    if action not in sample.indexes:
        sample.indexes[action] = Fields(without_keyed_records(sample.merged), action)
    found: Fields = sample.indexes[action]
    return found


def _one_filled(values: list[Value]) -> list[Value]:
    """A field may be empty in all but a late record."""
    return (
        [next((each for each in values if each not in (None, "", [], {})), None)]
        if len(values) > _VALUES_LOOKED_AT
        else []
    )
