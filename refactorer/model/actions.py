"""What an action's name says of it."""

from dataclasses import dataclass
from functools import lru_cache

from refactorer.english.vocabulary import phrases
from refactorer.english.words import nouns, words
from refactorer.workspace.settings import Settings


@dataclass(frozen=True)
class ActionName:
    """`Google_Calendar_Get_Next_Event` is `google calendar`, `get` and `next event`."""

    vendor: tuple[str, ...]
    verb: str  # empty if it has none that we know
    subject: tuple[str, ...]


@lru_cache(maxsize=1024)
def read_name(action: str) -> ActionName:
    name = words(action.removeprefix("mw."))
    # A verb does not end a longer name: `start_check`, `health_check`.
    candidates = name[:-1] or name
    at = next(
        (
            at
            for at, word in enumerate(candidates)
            if word in phrases("READING_VERB", "WRITING_VERB", "DOING_VERB")
        ),
        None,
    )
    return ActionName((), "", name) if at is None else ActionName(name[:at], name[at], name[at + 1 :])


def writes(action: str, settings: Settings) -> bool:
    if (setting := settings.action(action).writes) is not None:
        return setting
    name = read_name(action)
    is_check_in = name.verb == "check" and name.subject[:1] in (("in",), ("out",))
    does_more = not (phrases("WRITING_VERB") | {"and", "or"}).isdisjoint(name.subject)
    return is_check_in or does_more or name.verb not in phrases("READING_VERB")


def plainly_writes(action: str, settings: Settings) -> bool:
    """`writes` holds for any action that may. This holds only if its name or the settings say so."""
    if (setting := settings.action(action).writes) is not None:
        return setting
    name = read_name(action)
    is_only_a_message = action.startswith("mw.") or (
        name.verb == "post" and not phrases("READING_VERB").isdisjoint(name.subject)
    )
    return name.verb in phrases("WRITING_VERB", "CHANGING_VERB") and not is_only_a_message


def is_a_deed(clause: str) -> bool:
    """Whether it has a verb by which actions that write are named."""
    return not phrases("WRITING_VERB").isdisjoint(nouns(clause)[:2])


def subject_of(action: str) -> str:
    """Its words after the verb: `latest parcel`, of `ups_get_latest_parcel`."""
    name = read_name(action)
    return " ".join(name.subject or (name.verb,))
