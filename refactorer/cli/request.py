"""What the user asked for."""

import shlex
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

STANDARD_INPUT = "-"


class Format(StrEnum):
    text = "text"
    diff = "diff"
    json = "json"
    sarif = "sarif"
    github = "github"
    markdown = "markdown"
    steps = "steps"


class ReportFormat(StrEnum):
    text = "text"
    json = "json"


class TestFormat(StrEnum):
    text = "text"
    json = "json"
    junit = "junit"


class DiffFormat(StrEnum):
    text = "text"
    markdown = "markdown"
    steps = "steps"
    json = "json"


class RenameFormat(StrEnum):
    text = "text"
    diff = "diff"
    json = "json"


class GraphFormat(StrEnum):
    mermaid = "mermaid"
    svg = "svg"


class TextKind(StrEnum):
    description = "description"
    instruction = "instruction"
    plugin = "plugin"


class NameKind(StrEnum):
    key = "key"
    action = "action"
    path = "path"


class FailOn(StrEnum):
    info = "info"
    warning = "warning"
    error = "error"


@dataclass(frozen=True)
class Request:
    command: Literal["plan", "apply", "check", "budget"]
    paths: list[str]
    select: list[str]
    ignore: list[str]
    unsafe: bool
    allow: list[str]
    format: Format = Format.text
    root: str | None = None
    fail_on: FailOn = FailOn.warning
    interactive: bool = False
    baseline: str | None = None
    write_baseline: bool = False
    no_cache: bool = False
    sample: str | None = None
    slot_type: str | None = None

    @property
    def uses_the_cache(self) -> bool:
        """What is written is always worked out afresh."""
        return not (
            self.no_cache or self.command == "apply" or self.write_baseline or self.reads_standard_input
        )

    @property
    def reads_standard_input(self) -> bool:
        return STANDARD_INPUT in self.paths

    def apply_command(self) -> str:
        """The command that writes what this request plans."""
        words = ["refactor", "apply", *self.paths]
        for flag, value in (
            ("--select", ",".join(self.select)),
            ("--ignore", ",".join(self.ignore)),
            ("--allow", ",".join(self.allow)),
            ("--root", self.root),
            ("--sample", self.sample),
            ("--type", self.slot_type),
        ):
            if value:
                words += [flag, value]
        return shlex.join(words + ["--unsafe"] * self.unsafe)
