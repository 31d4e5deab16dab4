"""The commands and their options. The engine is imported only once a command runs, so `--help` is quick."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from refactorer import __version__
from refactorer.cli.request import (
    DiffFormat,
    FailOn,
    Format,
    GraphFormat,
    NameKind,
    RenameFormat,
    ReportFormat,
    Request,
    TestFormat,
    TextKind,
)
from refactorer.cli.streams import OutputError, discard, fail
from refactorer.errors import InputError
from refactorer.workspace.risks import Risk

app = typer.Typer(
    help="Free the context window of Moveworks Agent Studio plugins.\n\nStart with `refactor ui`, or with `refactor plan` if your plugins are in files.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATHS]...", help="Files or folders, or - for standard input. Default: this folder."
    ),
]
Select = Annotated[
    list[str] | None,
    typer.Option("--select", metavar="RULES", help="Run only these rules (comma-separated)."),
]
Ignore = Annotated[
    list[str] | None, typer.Option("--ignore", metavar="RULES", help="Skip these rules (comma-separated).")
]
Unsafe = Annotated[bool, typer.Option("--unsafe", help="Allow every risk.")]
Allow = Annotated[
    list[str] | None,
    typer.Option(
        "--allow",
        metavar="RISKS",
        help=f"Include the fixes that take only these risks (comma-separated): {', '.join(Risk)}.",
    ),
]
OutputFormat = Annotated[
    Format,
    typer.Option(
        "--format", help="A report, a patch for `git apply`, data for CI, or a checklist for the editor."
    ),
]
Root = Annotated[
    str | None,
    typer.Option(
        "--root",
        metavar="PATH",
        help="The name that a pasted output mapper uses for the reply, such as `response`.",
    ),
]


SampleFile = Annotated[
    str | None,
    typer.Option(
        "--sample",
        metavar="FILE",
        help="A sample reply for an output mapper that is read from standard input.",
    ),
]
SlotType = Annotated[
    str | None,
    typer.Option(
        "--type",
        metavar="TYPE",
        help="The data type of a slot description that is read from standard input. Default: string.",
    ),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Do not use the cache.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"refactor {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


@app.command()
def plan(
    paths: Paths = None,
    select: Select = None,
    ignore: Ignore = None,
    unsafe: Unsafe = False,
    allow: Allow = None,
    output_format: OutputFormat = Format.text,
    root: Root = None,
    sample: SampleFile = None,
    slot_type: SlotType = None,
    no_cache: NoCache = False,
) -> None:
    """Show each change, why, and what it saves. Writes nothing."""
    _run(
        Request(
            "plan",
            paths or [],
            select or [],
            ignore or [],
            unsafe,
            allow or [],
            output_format,
            root,
            sample=sample,
            slot_type=slot_type,
            no_cache=no_cache,
        )
    )


@app.command()
def apply(
    paths: Paths = None,
    select: Select = None,
    ignore: Ignore = None,
    unsafe: Unsafe = False,
    allow: Allow = None,
    output_format: OutputFormat = Format.text,
    root: Root = None,
    sample: SampleFile = None,
    slot_type: SlotType = None,
    interactive: Annotated[
        bool,
        typer.Option(
            "--interactive", "-i", help="Tick the fields that the model needs, then decide on each change."
        ),
    ] = False,
) -> None:
    """Write exactly what `plan` shows."""
    _run(
        Request(
            "apply",
            paths or [],
            select or [],
            ignore or [],
            unsafe,
            allow or [],
            output_format,
            root,
            sample=sample,
            slot_type=slot_type,
            interactive=interactive,
        )
    )


@app.command()
def check(
    paths: Paths = None,
    select: Select = None,
    ignore: Ignore = None,
    unsafe: Unsafe = False,
    allow: Allow = None,
    output_format: OutputFormat = Format.text,
    root: Root = None,
    sample: SampleFile = None,
    slot_type: SlotType = None,
    fail_on: Annotated[FailOn, typer.Option(help="The lowest severity that exits with 1.")] = FailOn.warning,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Findings to ignore. Default: refactor-baseline.json, if it is at the root.",
        ),
    ] = None,
    write_baseline: Annotated[
        bool, typer.Option("--write-baseline", help="Record today's findings in the baseline.")
    ] = False,
    no_cache: NoCache = False,
) -> None:
    """List findings, for CI."""
    request = Request(
        "check", paths or [], select or [], ignore or [], unsafe, allow or [], output_format, root, fail_on
    )
    _run(
        replace(
            request,
            baseline=baseline,
            write_baseline=write_baseline,
            no_cache=no_cache,
            sample=sample,
            slot_type=slot_type,
        )
    )


@app.command()
def test(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATHS]...", help="Plugins, their tests, or folders. Default: this folder."),
    ] = None,
    record: Annotated[
        bool, typer.Option("--record", help="Write a test for each branch that has none.")
    ] = False,
    output_format: Annotated[TestFormat, typer.Option("--format")] = TestFormat.text,
) -> None:
    """Run each plugin's tests, with its samples as replies."""
    from refactorer.cli import testing

    _finish(lambda: (testing.record_tests if record else testing.test)(paths or [], output_format))


@app.command()
def undo(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATHS]...", help="The paths that you gave to `apply`.")
    ] = None,
) -> None:
    """Undo the last command that wrote files. That is `apply`, `rename`, `import` or `test --record`. Run it again to go further back, up to ten."""
    from refactorer.cli.housekeeping import undo

    _finish(lambda: undo(paths or []))


@app.command()
def verify(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="A folder, a file, or a git revision.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The same.")] = ".",
    output_format: Annotated[ReportFormat, typer.Option("--format")] = ReportFormat.text,
) -> None:
    """Say whether two versions of a workspace behave the same."""
    from refactorer.cli.verify import verify

    _finish(lambda: verify(before, after, output_format == ReportFormat.json))


@app.command()
def diff(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="A folder, a file, or a git revision.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The same.")] = ".",
    output_format: Annotated[
        DiffFormat,
        typer.Option(
            "--format", help="A report, a comment for a pull request, a checklist for the editor, or data."
        ),
    ] = DiffFormat.text,
) -> None:
    """Show what changed for users, back ends and the model."""
    from refactorer.cli.verify import diff

    _finish(lambda: diff(before, after, output_format))


@app.command()
def budget(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATHS]...", help="Files or folders. Default: this folder.")
    ] = None,
    turns: Annotated[
        int, typer.Option(min=1, max=1000, help="The number of turns in the conversation.")
    ] = 20,
    max_tokens: Annotated[
        int | None,
        typer.Option(min=0, help="Exit with 1 if a plugin puts more than this in the window today."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page to send to a colleague.")
    ] = None,
    output_format: Annotated[ReportFormat, typer.Option("--format")] = ReportFormat.text,
    select: Select = None,
    ignore: Ignore = None,
    unsafe: Unsafe = False,
    allow: Allow = None,
) -> None:
    """Show what fills the context window, today and after the plan."""
    from refactorer.cli.budget import budget

    request = Request(
        "budget", paths or [], select or [], ignore or [], unsafe, allow or [], Format(output_format.value)
    )
    _finish(lambda: budget(request, turns, max_tokens, html))


@app.command()
def fields(
    action: Annotated[str, typer.Argument(metavar="ACTION", help="An action that has a sample.")],
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATHS]...", help="Where it is called. Default: this folder."),
    ] = None,
    output_format: Annotated[ReportFormat, typer.Option("--format")] = ReportFormat.text,
) -> None:
    """List the fields of a reply. Each has its tokens, what reads it, and whether it would stay."""
    from refactorer.cli.fields import fields

    _finish(lambda: fields(action, paths or [], output_format == ReportFormat.json))


@app.command()
def graph(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A process or a compound action.")],
    output_format: Annotated[GraphFormat, typer.Option("--format")] = GraphFormat.mermaid,
) -> None:
    """Draw the data flow, with slots, chains and token counts."""
    from refactorer.cli.budget import graph

    _finish(lambda: graph(file, output_format == GraphFormat.svg))


@app.command()
def rename(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="A slot, an output key, an input, an action, or a path.")
    ],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATHS]...", help="Where to rename. Default: this folder.")
    ] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Write the change, rather than only show it.")
    ] = False,
    kind: Annotated[NameKind | None, typer.Option(help="What OLD is, if it is more than one thing.")] = None,
    output_format: Annotated[RenameFormat, typer.Option("--format")] = RenameFormat.text,
) -> None:
    """Rename a slot, an output key or an action. Every expression, template, script and caller is updated."""
    from refactorer.cli.rename import rename

    _finish(lambda: rename(old, new, paths or [], kind, write, output_format))


@app.command()
def explain(
    rule: Annotated[str | None, typer.Argument(metavar="[RULE]", help="Default: list them all.")] = None,
) -> None:
    """Say what a rule does, why, and how safe its fix is."""
    from refactorer.cli.housekeeping import explain

    _finish(lambda: explain(rule))


@app.command()
def read(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The text, in quotes.")],
    kind: Annotated[TextKind, typer.Option("--as", help="What the text is.")] = TextKind.description,
) -> None:
    """Show which words of a text are understood. It may be a slot's description, an instruction or a plugin's description."""
    from refactorer.cli.reading import show_reading

    _finish(lambda: show_reading(text, kind))


@app.command()
def init(
    folder: Annotated[
        Path, typer.Argument(metavar="[FOLDER]", help="Default: this folder.", show_default=False)
    ] = Path(),
    actions: Annotated[
        str, typer.Option(metavar="A,B,C", help="The plugin's actions, in order.")
    ] = "find_record,update_record",
) -> None:
    """Write a starter plugin, its schema and a samples folder."""
    from refactorer.cli.housekeeping import init

    _finish(lambda: init(folder, actions))


@app.command("import")
def import_samples(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="An OpenAPI specification, a Postman collection or a HAR recording."
        ),
    ],
    action: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=OPERATION",
            help="An action, with an operation's id, a request's name, or a method and path. Default: match by name.",
        ),
    ] = None,
    keep_values: Annotated[
        bool, typer.Option("--keep-values", help="Do not replace personal values and secrets.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace samples that exist.")] = False,
) -> None:
    """Make samples from files that you already have."""
    from refactorer.cli.importing import import_samples

    _finish(lambda: import_samples(file, action or [], keep_values, overwrite))


@app.command()
def ui(
    folder: Annotated[
        Path, typer.Argument(metavar="[FOLDER]", help="Default: this folder.", show_default=False)
    ] = Path(),
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: the same port each time for a folder.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the workbench in your browser. There you enter a plugin, review the changes, and copy them back."""
    from refactorer.cli.workbench import serve

    _finish(lambda: serve(folder, port, not no_browser))


@app.command()
def lsp(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Run the language server, for an editor."""
    from refactorer.lsp.server import create_server

    create_server().start_io()


def _run(request: Request) -> None:
    from refactorer.cli.run import run

    _finish(lambda: run(request))


def _finish(command: Callable[[], int]) -> None:
    try:
        raise typer.Exit(command())
    except (InputError, OutputError) as error:
        raise typer.Exit(fail(error)) from error


def collect_less_often() -> None:
    """The usual thresholds spend a fifth of a run on walking modules and span trees."""
    gc.set_threshold(40_000, 2, 2)


def main() -> None:
    collect_less_often()
    atexit.register(gc.freeze)
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        sys.exit(fail(OutputError("it is closed")))
    try:
        app(prog_name="refactor")
    except OSError as error:  # from typer's own output, or a scratch file
        discard(sys.stdout)
        sys.exit(fail(OutputError(error.strerror or str(error))))
