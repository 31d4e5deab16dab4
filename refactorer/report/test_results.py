"""The report of `refactor test`: as text, as JSON and as JUnit XML."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from refactorer.english.words import counted
from refactorer.model.tests import Suite
from refactorer.report.json_report import FORMAT_VERSION, error_as_data
from refactorer.report.paths import error_line, shown
from refactorer.report.terminal import Terminal, printable
from refactorer.testing.running import Line, Run
from refactorer.verify.expectations import Failure, Result


def status_of(result: Result) -> str:
    return "error" if result.error else "failed" if result.failures else "passed"


def _own_line(run: Run, suite: Suite, failure: Failure | None, result: Result) -> Line:
    line = run.line_of((suite.document.path, failure.node if failure else result.test.node), suite)
    assert line is not None
    return line


def _written(line: Line) -> str:
    return f"{shown(line.path)}:{line.line}: {line.text[:100]}"


def failure_lines(run: Run, suite: Suite, result: Result) -> Iterator[str]:
    yield from [error_line(result.error)] if result.error else ()
    for failure in result.failures:
        yield _written(_own_line(run, suite, failure, result))
        yield f"  expected: {failure.expected}"
        yield f"  happened: {failure.happened}"
        if cause := run.line_of(failure.cause, suite):
            yield f"  see:      {_written(cause)}"


def render_text(run: Run, terminal: Terminal) -> str:
    lines = []
    for suite, result in (each for each in run.results if not each[1].passed):
        heading = f"{status_of(result).upper()} {shown(suite.document.path)}: {result.test.name}"
        lines += [
            terminal.paint(heading, "red"),
            *(terminal.paint(f"  {each}") for each in failure_lines(run, suite, result)),
            "",
        ]
    if run.untested:
        names = ", ".join(map(shown, run.untested[:5])) + ", ..." * (len(run.untested) > 5)
        lines += terminal.paragraph(
            f"No tests for {counted(len(run.untested), 'plugin')}: {names}. `refactor test --record` writes the first ones.",
            "",
        )
    counts = Counter(status_of(result) for _, result in run.results)
    counts["error"] += len(run.errors)
    parts = [
        f"{counts['passed']} passed",
        *[f"{counts['failed']} failed"] * bool(counts["failed"]),
        *[counted(counts["error"], "error")] * bool(counts["error"]),
    ]
    return (
        "\n".join([*lines, terminal.paint(", ".join(parts) + ".", "red" if run.status else "green")]) + "\n"
    )


def as_data(run: Run) -> dict[str, Any]:
    def place(line: Line | None) -> dict[str, Any]:
        return {"path": shown(line.path), "line": line.line, "column": line.column} if line else {}

    tests = [
        {
            "name": result.test.name,
            **place(_own_line(run, suite, None, result)),
            "status": status_of(result),
            "failures": [
                {
                    "key": each.key,
                    "line": _own_line(run, suite, each, result).line,
                    "expected": each.expected,
                    "happened": each.happened,
                    "cause": place(run.line_of(each.cause, suite)) or None,
                }
                for each in result.failures
            ],
        }
        for suite, result in run.results
    ]
    return {
        "version": FORMAT_VERSION,
        "tests": tests,
        "untested": list(map(shown, run.untested)),
        "errors": list(map(error_as_data, run.all_errors)),
    }


def render_json(run: Run) -> str:
    return json.dumps(as_data(run), indent=2) + "\n"


def render_junit(run: Run) -> bytes:
    cases: dict[str, list[tuple[str, str, list[str]]]] = {}
    for suite, result in run.results:
        cases.setdefault(shown(suite.document.path), []).append(
            (result.test.name, status_of(result), list(failure_lines(run, suite, result)))
        )
    for error in run.errors:
        cases.setdefault(shown(error.path), []).append(("the file can be read", "error", [error_line(error)]))
    root = ElementTree.Element("testsuites", name="refactor")
    for path, own in cases.items():
        counts = Counter(status for _, status, _ in own)
        totals = {"tests": str(len(own)), "failures": str(counts["failed"]), "errors": str(counts["error"])}
        element = ElementTree.SubElement(root, "testsuite", totals, name=printable(path))
        for name, status, lines in own:
            case = ElementTree.SubElement(
                element, "testcase", name=printable(name), classname=printable(path), file=printable(path)
            )
            if status != "passed":
                detail = ElementTree.SubElement(
                    case,
                    "failure" if status == "failed" else "error",
                    message=printable(" ".join(map(str.strip, lines[1:3] or lines))),
                )
                detail.text = "\n".join(map(printable, lines))
    ElementTree.indent(root)
    text: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return text + b"\n"
