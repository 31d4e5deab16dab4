"""`script-limits`: what APIthon forbids, and a last line that has no value.

APIthon has no imports, classes, files or names that start with `_`, and takes 4,096 bytes of code. With
`script_runtime = "python"` in the settings, only imports for the network are reported, since no script has one.
In either runtime, code of several lines needs `code: |`: with `>` or with no sign, YAML joins its lines.

## Example

```yaml
- script:
    code: total = price * count
    output_key: total
```
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.flow.script_steps import has_joined_lines, script_steps
from refactorer.source.scalars import source_span

if TYPE_CHECKING:
    from libcst import CSTNode

_MOST_BYTES = 4096
_NETWORK_IMPORT = re.compile(
    r"^\s*(?:import|from)\s+(requests|httpx|aiohttp|socket|smtplib|ftplib|urllib3|urllib\.request|http\.client)\b",
    re.MULTILINE,
)
_UNLESS_PYTHON = 'If your tenant runs Python, set `script_runtime = "python"`.'


def check(context: Context) -> Iterator[Finding]:
    is_python = context.settings.script_runtime == "python"
    for _, _, code in script_steps(context.file):
        if has_joined_lines(context.file.document, code):
            how = "`>`" if code.style == ">" else "YAML"
            yield Finding(
                code,
                f"{how} joins the lines of this script into one, which changes the code. Write it as a literal block: `code: |`.",
            )
            continue
        for offset, problem in (_network_imports if is_python else _problems)(code.value):
            start, _ = source_span(context.file.document, code, offset, offset)
            yield Finding(code, problem, span=(start, context.file.document.line_end(start)))


def _network_imports(code: str) -> Iterator[tuple[int, str]]:
    for found in _NETWORK_IMPORT.finditer(code):
        yield (
            found.start(1),
            f"A script has no network, so `{found[1]}` cannot reach anything. Use an HTTP action.",
        )


def _problems(code: str) -> Iterator[tuple[int, str]]:
    import libcst as cst

    from refactorer.flow.scripts import ScriptError, read_script

    if (size := len(code.encode(errors="replace"))) > _MOST_BYTES:
        yield (
            0,
            f"This script is {size:,} bytes, and APIthon allows {_MOST_BYTES:,}. Split it. {_UNLESS_PYTHON}",
        )
    try:
        script = read_script(code)
    except ScriptError as error:
        advice = "Correct it" if "\n" in code.strip() else "Correct it; code of several lines needs `code: |`"
        yield error.offset, f"This script cannot be checked: {error.message}. {advice}."
        return
    seen = set()
    for node in script.nodes:
        if isinstance(node, cst.Import | cst.ImportFrom | cst.ClassDef):
            what = "classes" if isinstance(node, cst.ClassDef) else "imports"
            yield script.span(node)[0], f"APIthon forbids {what}. Remove it. {_UNLESS_PYTHON}"
        elif isinstance(node, cst.Call) and getattr(node.func, "value", "") == "open":
            yield (
                script.span(node)[0],
                f"APIthon cannot open files. Pass the content in as an input. {_UNLESS_PYTHON}",
            )
        elif isinstance(node, cst.Name) and node.value.startswith("_") and node.value not in seen:
            seen.add(node.value)
            yield (
                script.span(node)[0],
                f"APIthon forbids `{node.value}`, like any name that starts with `_`. Rename it. {_UNLESS_PYTHON}",
            )
    last = script.last_statement
    is_printed = isinstance(script.result, cst.Call) and getattr(script.result.func, "value", "") == "print"
    if last and (is_printed or _yields_nothing(last)):
        yield (
            script.span(last)[0],
            "A script's result is its last expression, and this has no value. End with the value on a line of its own.",
        )


def _yields_nothing(statement: "CSTNode") -> bool:
    """On any of its paths."""
    import libcst as cst

    match statement:
        case cst.If() | cst.Try():
            others = (statement.orelse, *getattr(statement, "handlers", ()))
            return all(_yields_nothing(each) for each in (statement.body, *others) if each)
        case cst.Else(body=body) | cst.ExceptHandler(body=body):
            return _yields_nothing(body)
        case cst.IndentedBlock() | cst.SimpleStatementLine() | cst.SimpleStatementSuite():
            return _yields_nothing(statement.body[-1])
    return isinstance(
        statement,
        cst.Assign | cst.AnnAssign | cst.AugAssign | cst.FunctionDef | cst.For | cst.While | cst.Pass,
    )


RULE = Rule("script-limits", check, can_fix=False, is_cured_by_fixes=True)
