"""A reply's fields, as a tree and as JSON."""

import json
from collections.abc import Iterator

from refactorer.expr.projection import EACH, print_field_path
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal, printable
from refactorer.survey.replies import Row, Survey
from refactorer.tokens.counting import compact_json

_LONGEST_VALUE = 30  # characters
_WIDEST_NAME = 44


def label(row: Row) -> str:
    """Its key, indented under the field that holds it."""
    is_a_list = isinstance(row.example, list)
    lead = "[]." * (row.path[0] == EACH and not row.depth)
    return printable("  " * row.depth + lead + print_field_path(row.path[-1:]) + "[]" * is_a_list)


def value_of(row: Row) -> str:
    text = printable(compact_json(row.example)[: _LONGEST_VALUE + 1]) if row.is_leaf else ""
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 3] + "..."


def remark(row: Row) -> str:
    readers = ", ".join(f"{shown(path)}:{line}" for path, line in row.readers)
    return "; ".join(filter(None, (row.why, readers and f"read at {readers}")))


def render_text(survey: Survey, terminal: Terminal) -> str:
    return "".join(f"{line}\n" for line in _lines(survey, terminal))


def _lines(survey: Survey, terminal: Terminal) -> Iterator[str]:
    source = (
        f"{shown(survey.sample.path)}{', a schema, so the sizes are guesses' * survey.sample.is_from_schema}"
    )
    yield terminal.paint(f"{survey.action} ({source})", "bold")
    yield (
        f"The reply has about {survey.tokens_of([()]):,} tokens. The model gets {survey.tokens_of(survey.shown):,} of them today,"
        f" and would get {survey.tokens_of(survey.kept):,} after `refactor apply --unsafe`."
    )
    width = min(max((len(label(row)) for row in survey.rows), default=0), _WIDEST_NAME)
    values = max((len(value_of(row)) for row in survey.rows), default=0)
    if survey.rows:
        yield ""
        yield terminal.paint(f"      {'field':<{width}}  tokens  {'value':<{values}}  why", "dim")
    for row in survey.rows:
        mark = "drop" if not row.is_kept else "keep" if row.is_leaf else ""
        line = f"{mark:<4}  {label(row):<{width}}  {row.tokens:>6,}  {value_of(row):<{values}}  {remark(row)}"
        yield terminal.paint(line.rstrip(), "" if row.is_kept else "dim")
    if survey.rows:
        yield ""
        yield from terminal.paragraph(
            f"To choose for yourself, run `refactor apply --interactive`, or list the fields as `keep` under `[actions.{survey.action}]` in refactor.toml.",
            "",
        )


def render_json(survey: Survey) -> str:
    report = {
        "version": 1,
        "action": survey.action,
        "sample": shown(survey.sample.path),
        "basis": "assumed" if survey.sample.is_from_schema else "sampled",
        "tokens": {
            "reply": survey.tokens_of([()]),
            "before": survey.tokens_of(survey.shown),
            "after": survey.tokens_of(survey.kept),
        },
        "fields": [
            {
                "path": print_field_path(row.path),
                "tokens": row.tokens,
                **({"value": row.example} if row.is_leaf else {}),
                "readers": [{"path": shown(path), "line": line} for path, line in row.readers],
                "shown": row.is_shown,
                "keep": row.is_kept,
                "why": row.why,
            }
            for row in survey.rows
        ],
    }
    return json.dumps(report, indent=2) + "\n"
