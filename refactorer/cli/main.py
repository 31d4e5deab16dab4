"""The commands and their options. The engine is imported only once a command runs, so `--help` is quick."""

from typing import Annotated

import typer

from refactorer import __version__
from refactorer.cli.request import FailOn, Format, ReportFormat, Request

app = typer.Typer(
    help="Free the context window of Moveworks Agent Studio plugins.\n\nStart with `refactor plan`.",
    no_args_is_help=True,
    add_completion=False,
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
Unsafe = Annotated[bool, typer.Option("--unsafe", help="Include fixes that may change how a plugin behaves.")]
OutputFormat = Annotated[Format, typer.Option("--format", help="A report, a patch for `git apply`, or JSON.")]
Root = Annotated[
    str | None,
    typer.Option(
        "--root", metavar="PATH", help="Where a bare output_mapper finds its reply, such as `response`."
    ),
]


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
    output_format: OutputFormat = Format.text,
    root: Root = None,
) -> None:
    """Show each change, why, and what it saves. Writes nothing."""
    _run(Request("plan", paths or [], select or [], ignore or [], unsafe, output_format, root))


@app.command()
def apply(
    paths: Paths = None,
    select: Select = None,
    ignore: Ignore = None,
    unsafe: Unsafe = False,
    output_format: OutputFormat = Format.text,
    root: Root = None,
) -> None:
    """Write exactly what `plan` shows."""
    _run(Request("apply", paths or [], select or [], ignore or [], unsafe, output_format, root))


@app.command()
def check(
    paths: Paths = None,
    select: Select = None,
    ignore: Ignore = None,
    unsafe: Unsafe = False,
    output_format: OutputFormat = Format.text,
    root: Root = None,
    fail_on: Annotated[FailOn, typer.Option(help="The lowest severity that exits with 1.")] = FailOn.warning,
) -> None:
    """List findings, for CI. Writes nothing."""
    _run(Request("check", paths or [], select or [], ignore or [], unsafe, output_format, root, fail_on))


@app.command()
def verify(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="A folder, a file, or a git revision.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="A folder or a file.")] = ".",
    output_format: Annotated[ReportFormat, typer.Option("--format")] = ReportFormat.text,
) -> None:
    """Say whether two versions of a workspace behave the same."""
    from refactorer.cli.verify import verify

    raise typer.Exit(verify(before, after, output_format == ReportFormat.json))


def _run(request: Request) -> None:
    from refactorer.cli.run import run

    raise typer.Exit(run(request))


def main() -> None:
    app(prog_name="refactor")
