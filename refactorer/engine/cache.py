"""Keeps each file's outcome, with the questions that it asked of the workspace. It holds while the answers do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refactorer.engine.names import NameRegister
from refactorer.engine.outcome import Outcome
from refactorer.engine.rules import Options
from refactorer.errors import InputError
from refactorer.workspace.settings import settings_for
from refactorer.workspace.snapshot import Question
from refactorer.workspace.store import Store, digest

# One run may plan a file several times, as its callers or its callees change.
_MOST_FOR_A_TEXT = 4


@dataclass(frozen=True)
class _Entry:
    questions: Sequence[Question]
    answers: bytes  # a digest
    outcome: Outcome


class OutcomeCache:
    def __init__(self, register: NameRegister) -> None:
        self.register, self.catalog, self.store = register, register.catalog, Store()
        self._digests: dict[Path, bytes] = {}

    def key(self, path: Path, options: Options, *how: bool) -> object:
        # The order of a set differs from one run to the next.
        chosen = [sorted(each) if isinstance(each, frozenset) else each for each in vars(options).values()]
        return self.catalog.snapshot.root, path, self._answers([("read", path)]), chosen, how

    def recall(self, key: object) -> Outcome | None:
        entries: list[_Entry] = self.store.get(key) or []
        for entry in entries:
            if self._answers(entry.questions) == entry.answers and self._gets_the_same_names(entry.outcome):
                return entry.outcome
        return None

    def remember(self, key: object, questions: Iterable[Question], outcome: Outcome) -> None:
        asked = list(questions)
        # An error may come of something that is not asked, such as the memory that is free.
        if not outcome.errors and ("time", None) not in asked:
            entries = [_Entry(asked, self._answers(asked), outcome), *(self.store.get(key) or ())]
            self.store.set(key, entries[:_MOST_FOR_A_TEXT])

    def _gets_the_same_names(self, outcome: Outcome) -> bool:
        try:
            return self.register.replayed(outcome.name_requests) is not None
        except InputError:
            return False

    def _answers(self, questions: Iterable[Question]) -> bytes:
        answers = []
        for kind, subject in questions:
            try:
                answers.append(_ANSWERS[kind](self, subject))
            except InputError as error:
                answers.append(error.message)
        return digest(answers)

    def _settings(self, path: Path) -> object:
        source = settings_for(self.catalog.snapshot, path).source
        return source and (source.path, self._read(source.path))

    def _read(self, path: Path) -> bytes:
        if path not in self._digests:
            self._digests[path] = digest(self.catalog.snapshot.read(path))
        return self._digests[path]


_ANSWERS: dict[str, Callable[[OutcomeCache, Any], object]] = {
    "read": OutcomeCache._read,
    "settings": OutcomeCache._settings,
    "listing": lambda cache, folder: cache.catalog.snapshot.listing(folder),
    "holds": lambda cache, place: cache.catalog.snapshot.holds(*place),
    "files named": lambda cache, name: cache.catalog.index.with_stem(name),
    "files mentioning": lambda cache, mention: cache.catalog.index.mentioning(mention),
    "called names": lambda cache, _: sorted(cache.catalog.index.called_names()),
    "has a sample": lambda cache, name: cache.catalog.index.has_sample(name),
    "unread": lambda cache, _: cache.catalog.index.unread,
    "planned": lambda cache, stem: cache.catalog.planned(stem),
    "planned callers": lambda cache, name: cache.catalog.planned_callers(name),
    "callers around": lambda cache, name: list(cache.catalog.callers_around(name)),
}
