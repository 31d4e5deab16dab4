"""What is assumed of the platform where its docs are silent, each with a way to settle it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Assumption:
    statement: str
    trial: str  # for the vendor's DSL and mapper playground, unless it starts with a capital
    expected: str
    sign: str  # a pattern for new text that rests on it


ASSUMPTIONS = (
    Assumption(
        "`$LENGTH` counts a text's characters.",
        '`"añb".$LENGTH()`',
        "`3`",
        r"value\.\$LENGTH\(\)|each\.\$LENGTH",
    ),
    Assumption(
        "Anchors, counts, classes and alternation work in a regular expression.",
        '`["ab".$MATCH("^(a|x)[a-z]{1}$", TRUE).$LENGTH() > 0, "abc".$MATCH("^[a-z]{2}$", TRUE).$LENGTH() > 0]`',
        "`[true, false]`",
        r"\$MATCH\(",
    ),
    Assumption(
        "The last argument of `$MATCH` may mean that case is ignored. A rule may then accept more values, but never fewer.",
        '`"A".$MATCH("a", TRUE).$LENGTH()`',
        "`0`. If it is `1`, case is ignored, so a rule for capital letters also accepts small ones",
        r"\$MATCH\(.*[A-Za-z]",
    ),
    Assumption(
        "`$PARSE_TIME` reads ISO 8601, and times are Unix seconds in UTC.",
        '`[$PARSE_TIME("1970-01-02"), $PARSE_TIME("1970-01-01T01:00:00Z"), $FORMAT_TIME(86399, "%Y-%m-%d")]`',
        '`[86400, 3600, "1970-01-01"]`',
        r"\$PARSE_TIME|\$TIME\(",
    ),
    Assumption(
        "`AND`, `OR` and `IF` stop as soon as they know the answer.",
        '`FALSE AND $PARSE_TIME("soon") > 0`',
        "`false`, with no error",
        r"AND \(?(?:IF |\$PARSE_TIME)|value == \S+ OR",
    ),
    Assumption(
        "Reading a field that does not exist gives null, and so does reading a field of null.",
        '`{"a": 1}.b.c == NULL`',
        "`true`",
        r"output_mapper|response\.|item\.",
    ),
    Assumption(
        "An output mapper may be an empty object, which hides the whole reply.",
        "Give an activity the output mapping `'{}'`, and ask about a field of its reply",
        "the plugin goes on, and the assistant does not know the field",
        r"\{\}",
    ),
    Assumption(
        "A template still sees `data` when it has `args`.",
        "`RENDER(): {template: '{{a}}{{data.b}}', args: {a: '1'}}` on `{\"data\": {\"b\": 2}}`",
        '`"12"`',
        r"RENDER\(\)",
    ),
    Assumption(
        "A list slot's `value` is the whole list.",
        "Give a list slot the rule `value.$LENGTH() <= 1`, and answer with two items",
        "it is rejected, and one item is accepted",
        r"value\.\$FILTER|entr(?:y|ies)\b",
    ),
    Assumption(
        "A policy may also run on a fallback, so it accepts null where the fallback may be null.",
        "Leave the slot out of a conversation",
        "the plugin goes on",
        r"value == NULL",
    ),
    Assumption(
        "A compound action that is waited for hands back its `return`, in time, with the user's OAuth consent.",
        "Run the plugin as a user who has not yet consented, on your slowest real request",
        "the consent prompt, then the answer",
        r"wait_execution",
    ),
    Assumption(
        "An optional input argument takes null.",
        "Run the plugin with a reply that lacks a field which is passed in",
        "the same call as before",
        r", optional",
    ),
    Assumption(
        "A mapper that holds only an instruction lets the reply through to the model.",
        "Before changing it, ask about a field that the instruction does not name",
        "the assistant knows it",
        r"(?!)",
    ),
)
