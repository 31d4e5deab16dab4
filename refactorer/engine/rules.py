"""What a rule is given, and what it gives back."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from refactorer.engine.names import NameAllotter
from refactorer.errors import InputError
from refactorer.expr.mappers import Mapper
from refactorer.expr.references import Reference
from refactorer.expr.tree import DataPath
from refactorer.expr.uses import Uses
from refactorer.model.catalog import Catalog
from refactorer.model.companions import Companions, companions_of
from refactorer.model.compound import CompoundAction
from refactorer.model.files import PluginFile
from refactorer.model.process import Process
from refactorer.model.replies import reply_of
from refactorer.model.samples import Sample, Samples
from refactorer.source.edits import Edit
from refactorer.source.nodes import Node
from refactorer.source.rewrite import NewFile
from refactorer.tokens.savings import Saving
from refactorer.verify.claims import Claim
from refactorer.window.scales import Scales
from refactorer.workspace.risks import Reason, Risk
from refactorer.workspace.settings import Settings

if TYPE_CHECKING:
    from refactorer.fields.answer import Answer
    from refactorer.flow.compounds import CompoundFlow
    from refactorer.flow.processes import ProcessFlow

Severity = Literal["info", "warning", "error"]
SEVERITIES: tuple[Severity, ...] = ("info", "warning", "error")


@dataclass(frozen=True)
class Fix:
    title: str
    edits: Sequence[Edit]  # to the finding's own file
    saving: Saving
    edits_elsewhere: Mapping[PluginFile, Sequence[Edit]] = field(default_factory=dict)
    new_files: Sequence[NewFile] = ()
    calls: Sequence[Path] = ()  # files, new or not, without which the edited text is broken
    risks: Sequence[Reason] = ()
    notes: Sequence[str] = ()  # what the builder should know before pasting it
    claims: Sequence[Claim] = ()  # with any other difference, the fix is withheld


@dataclass(frozen=True)
class Finding:
    node: Node
    message: str  # without a fix it also says why not, and what the builder can do
    severity: Severity = "warning"
    fix: Fix | None = None
    span: tuple[int, int] | None = None  # a more exact place than the first line of `node`
    alternatives: Callable[[], Sequence[Fix]] = tuple  # fixes between which only a person can choose


@dataclass(frozen=True)
class Options:
    """What the command line asks for, over and above each file's settings."""

    allowed: frozenset[Risk] = frozenset()
    fragment_root: DataPath | None = None  # where a bare `output_mapper` finds its sample
    has_one_file: bool = False  # standard input: no other file can be written
    is_only_safe: bool = False  # whatever the settings allow
    uses_all_cores: bool = True
    uses_the_cache: bool = False
    has_outlines: bool = False
    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    keeps: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by action, what a person has ticked
    # A fix is known by its rule, its file and the name of its node.
    declined: frozenset[tuple[str, Path, str]] = frozenset()
    # By a fold's file and line, the name for its compound action.
    names: Mapping[tuple[Path, int], str] = field(default_factory=dict)


@dataclass(frozen=True)
class Context:
    """One version of one file, and the workspace around it."""

    file: PluginFile
    settings: Settings
    options: Options
    samples: Samples
    catalog: Catalog
    names: NameAllotter
    line_of: Callable[[Node], int]  # in the file as the builder has it, before any fix
    rules_run: frozenset[str]
    refused: set[Risk]  # those that would have made a difference, had they been allowed
    _flows: dict[Process, "ProcessFlow"] = field(default_factory=dict, init=False)
    instructions: dict[Process, list[Node]] = field(
        default_factory=dict, init=False
    )  # once they are looked for
    uses: dict[Mapper, dict[Reference, Uses]] = field(default_factory=dict, init=False)  # the same
    answers: dict[Process, "Answer"] = field(default_factory=dict, init=False)  # the same
    tested: dict[PluginFile, dict[str, list[DataPath]]] = field(default_factory=dict, init=False)  # the same
    _companions: dict[Process, Companions] = field(default_factory=dict, init=False)
    _steps_flows: dict[CompoundAction, "CompoundFlow"] = field(default_factory=dict, init=False)

    @property
    def allowed(self) -> frozenset[Risk]:
        return frozenset() if self.options.is_only_safe else self.options.allowed | self.settings.allow

    def allows(self, *risks: Risk) -> bool:
        """Also notes that those which are not allowed would have made a difference."""
        missing = set(risks) - self.allowed
        self.refused.update(missing)
        return not missing

    def flow(self, process: Process) -> "ProcessFlow":
        from refactorer.flow.processes import ProcessFlow  # networkx is slow to import

        if process not in self._flows:
            self._flows[process] = ProcessFlow(process)
        return self._flows[process]

    def steps_flow(self, action: CompoundAction) -> "CompoundFlow":
        from refactorer.flow.compounds import CompoundFlow

        if action not in self._steps_flows:
            self._steps_flows[action] = CompoundFlow(action)
        return self._steps_flows[action]

    def companions(self, process: Process) -> Companions:
        if process not in self._companions:
            self._companions[process] = companions_of(self.file, process, self.catalog)
        return self._companions[process]

    @property
    def scales(self) -> Scales:
        return Scales(self.catalog, self.samples)

    def sample(self, action_name: str) -> Sample | None:
        return reply_of(action_name, self.file.path, self.catalog, self.samples)


@dataclass(frozen=True)
class Rule:
    name: str
    check: Callable[[Context], Iterable[Finding]]
    reports_on_new_files: bool = True  # beyond the fixes that it makes in them
    can_fix: bool = True  # one that cannot runs once, on the file as the builder has it
    is_cured_by_fixes: bool = (
        False  # its warnings and advice are listed only if the other rules' fixes leave them
    )
    finds_errors: bool = False  # no fix may add to its errors
    finds_only_errors: bool = False
    # A process in a few lines, for `plan`; and whether to say why it is not folded further.
    outline: Callable[[Context, Process, bool], Sequence[str]] | None = None
    # What is wrong with the settings: each a key of theirs, with a message.
    check_settings: Callable[[Settings, Catalog], Iterable[tuple[str, str]]] | None = None

    @property
    def page(self) -> str:
        """Its manual: the docstring of the module that defines it."""
        return inspect.cleandoc(
            sys.modules[self.check.__module__].__doc__ or f"`{self.name}`: a rule with no manual."
        )

    @property
    def summary(self) -> str:
        sentence = " ".join(self.page.split("\n\n")[0].removeprefix(f"`{self.name}`:").split())
        return sentence[:1].upper() + sentence[1:]


def _load(point: EntryPoint) -> tuple[Rule, ...]:
    try:
        loaded = point.load()
    except Exception as error:
        problem = f"cannot be loaded ({error!r})"
    else:
        rules = loaded if isinstance(loaded, tuple) else (loaded,)
        if all(isinstance(each, Rule) for each in rules):
            return rules
        problem = "is not made with `refactorer.authoring.rule`"
    raise InputError(
        Path(point.module), f"the installed rule `{point.name}` {problem}; fix or uninstall its package"
    )


@cache
def installed_rules() -> dict[str, Rule]:
    """The built-in rules in their order, then those of other packages by name."""
    points = sorted(
        entry_points(group="refactorer.rules"), key=lambda each: (each.name != "built-in", each.name)
    )
    return {rule.name: rule for point in points for rule in _load(point)}
