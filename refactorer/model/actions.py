"""What an action's name says of it."""

from refactorer.english.words import nouns, words
from refactorer.workspace.settings import Settings

_READING_VERBS = frozenset(
    {"get", "find", "fetch", "list", "lookup", "look", "search", "check", "query", "retrieve"}
)
_WRITING_VERBS = frozenset(
    {"add", "approve", "assign", "book", "cancel", "close", "create", "delete", "grant", "insert", "post"}
    | {"remove", "reserve", "reset", "revoke", "send", "set", "submit", "update", "upsert"}
)


def writes(action: str, settings: Settings) -> bool:
    if (setting := settings.action(action).writes) is not None:
        return setting
    name = words(action.removeprefix("mw."))
    # The verb may follow a system's name (`jira_get_issue`), but not end the name (`start_check`).
    verbs = name[:2] if len(name) > 2 else name[:1]
    is_check_in = name[:2] in (("check", "in"), ("check", "out"))
    does_more = not _WRITING_VERBS.isdisjoint(name) or "and" in name or "or" in name
    return is_check_in or does_more or _READING_VERBS.isdisjoint(verbs)


def is_a_deed(clause: str) -> bool:
    """Whether it has a verb by which actions that write are named."""
    return not _WRITING_VERBS.isdisjoint(nouns(clause)[:2])


def subject_of(action: str) -> str:
    """Its words after the verb: `latest parcel`, of `ups_get_latest_parcel`."""
    name = words(action.removeprefix("mw."))
    verb = next((at for at, word in enumerate(name[:-1]) if word in _READING_VERBS | _WRITING_VERBS), -1)
    return " ".join(name[verb + 1 :])
