"""Tells a reply that reports a failure from one that holds an answer."""

from refactorer.english.words import nouns
from refactorer.expr.values import Value

_ERROR_WORDS = frozenset({"error", "err", "fault", "exception"})
_OUTCOME_KEYS = frozenset({"ok", "success", "succeeded", "successful"})
_STATUS_WORDS = frozenset({"status", "code", "result", "outcome", "state"})
_FAILED = frozenset({"error", "fail", "failed", "failure", "unauthorized", "forbidden", "denied", "fault"})
_WORDS_OF_A_REPORT = frozenset(
    {
        "message",
        "msg",
        "detail",
        "reason",
        "description",
        "documentation",
        "info",
        "request",
        "trace",
        "correlation",
    }
)


def failure_keys(reply: Value) -> list[str]:
    """The keys by which the reply says that it failed. None, if it does not."""
    if isinstance(reply, list) and len(reply) == 1:
        reply = reply[0]
    if not isinstance(reply, dict):
        return []
    # A record with an id of its own may well be about something that failed, such as a build.
    is_record = any(nouns(key) in (("id",), ("sys", "id"), ("key",), ("number",)) for key in reply)
    signs = [key for key, value in reply.items() if _is_a_sign(nouns(key), value, is_record)]
    notes = [key for key in reply if not _WORDS_OF_A_REPORT.isdisjoint(nouns(key))]
    is_only_a_message = len(notes) == len(reply) and any(
        nouns(key) in (("message",), ("detail",)) and not _holds_records(reply[key]) for key in notes
    )
    return list(dict.fromkeys([*signs, *notes])) if signs or is_only_a_message else []


def _holds_records(value: Value) -> bool:
    """As a mailbox's `messages` do. A list of problems holds little but words of a report."""
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and sum(_WORDS_OF_A_REPORT.isdisjoint(nouns(key)) for key in first) > 4


def _is_a_sign(key: tuple[str, ...], value: Value, is_record: bool) -> bool:
    if key[:1] and key[0] in _ERROR_WORDS:
        return bool(value) and value != "0" and key[-1] not in ("count", "rate")
    if key[-1:] and key[-1] in _OUTCOME_KEYS:
        return value in (False, "false")
    if is_record or _STATUS_WORDS.isdisjoint(key[-1:]):
        return False
    text = str(value).lower()
    return text in _FAILED or (len(text) == 3 and text.isdecimal() and text[0] in "45")
