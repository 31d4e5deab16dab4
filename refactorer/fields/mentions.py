"""The fields of an output that a text speaks of. The model may need them, whatever else reads them."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from refactorer.english.synonyms import content_words, stems, substitutes
from refactorer.english.words import stem
from refactorer.expr.projection import EACH, WRAPPERS
from refactorer.expr.tree import DataPath
from refactorer.fields.identity import IDENTIFYING_WORDS, IDENTITY_WORDS

# Alone, one of these does not point to a key that has other words too.
_GENERIC = frozenset(
    stems(tuple(IDENTIFYING_WORDS | WRAPPERS | {"type", "date", "time", "text", "user", "code"}))
)
_IDS = frozenset(stems(("id", "uuid", "guid", "sid")))
_OWN_IDS = frozenset(stems(tuple(IDENTITY_WORDS | {"code"})))


class Text:
    def __init__(self, text: str) -> None:
        # "The user" is whom the plugin talks to, and no record.
        parts = text.replace("data.", " ").split()
        is_the_user = (
            before.lower() in ("the", "to") and part.lower().strip(".,;:") in ("user", "users")
            for before, part in pairwise(["", *parts])
        )
        said = stems(
            content_words(" ".join(part for part, is_it in zip(parts, is_the_user, strict=True) if not is_it))
        )
        self._said = said
        names = [said[start : start + length] for length in (1, 2) for start in range(len(said))]
        others = (other for name in names for other in substitutes(False).get(name, ()) if len(other) == 1)
        self.words = frozenset(said)
        self.words_meant = self.words | {stem(word) for (word,) in others}

    def names(self, key: str, known: Collection[str] = ()) -> bool:
        """Whether it has every word of the key, but for those that are `known` to be of its record."""
        own = set(stems(content_words(key)))
        return bool(own) and (own - set(known) or own) <= self.words

    def is_word_for_word(self, key: str) -> bool:
        """Whether each of its words is the key's word in that place, or a listed synonym of it."""
        own = stems(content_words(key))
        return len(own) == len(self._said) and all(
            word == other or (other,) in map(stems, substitutes(False).get((word,), ()))
            for word, other in zip(self._said, own, strict=True)
        )

    def hints_at(self, key: str, known: Collection[str] = ()) -> bool:
        """Whether it has a telling word of the key, or another word for one. An id is only meant if it says so."""
        own = stems(content_words(key))
        if own[-1:] and own[-1] in _IDS:
            return self.names(key)
        telling = set(own) - _GENERIC if len(own) > 1 else set(own)
        return self.names(key) or not (telling - set(known)).isdisjoint(self.words_meant)


def hint_words(key: str) -> tuple[str, ...]:
    """A text hints at the key only if it has, or means, one of these."""
    return stems(content_words(key))


def last_key(path: DataPath) -> str:
    return (
        ""
        if not path or path[-1] == EACH or isinstance(path[-1], int) or path[-1] in WRAPPERS
        else str(path[-1])
    )


def own_ids(paths: Iterable[DataPath], record: DataPath, record_words: Collection[str]) -> list[DataPath]:
    """The fields by which a call would pick that record: `id`, `sys_id`, `ticket_number`."""
    found = []
    for path in (path for path in paths if path[:-1] == record):
        *owners, last = stems(content_words(last_key(path))) or ("",)
        if last in _OWN_IDS and set(owners) <= {"sy", "sys", "record", *record_words}:
            found.append(path)
    return found
