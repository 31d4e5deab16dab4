"""What a rule is given, and what it gives back."""

import inspect
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from refactorer.engine.names import NameAllotter
from refactorer.errors import InputError
from refactorer.expr.tree import DataPath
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
    from refactorer.flow.compounds import CompoundFlow
    from refactorer.flow.processes import ProcessFlow

T = TypeVar("T")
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
    # What has been worked out under this catalog, by the function and its arguments.
    _known: dict[tuple[object, ...], Any] = field(default_factory=dict, init=False)

    def about(self, file: PluginFile, line_of: Callable[[Node], int] | None = None) -> "Context":
        """Of another file in the same workspace. What is known stays known."""
        other = replace(self, file=file, line_of=line_of or self.line_of)
        object.__setattr__(other, "_known", self._known)
        return other

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(self, *arguments)`, which must not depend on `self.file` unless that is among the arguments."""
        key = (work, *arguments)
        if key not in self._known:
            self._known[key] = work(self, *arguments)
        result: T = self._known[key]
        return result

    @property
    def allowed(self) -> frozenset[Risk]:
        return frozenset() if self.options.is_only_safe else self.options.allowed | self.settings.allow

    def allows(self, *risks: Risk) -> bool:
        """Also notes that those which are not allowed would have made a difference."""
        missing = set(risks) - self.allowed
        self.refused.update(missing)
        return not missing

    def flow(self, process: Process) -> "ProcessFlow":
        return self.once(_flow, process)

    def steps_flow(self, action: CompoundAction) -> "CompoundFlow":
        return self.once(_steps_flow, action)

    def companions(self, process: Process, file: PluginFile | None = None) -> Companions:
        """`file` holds the process, if that is not the context's own."""
        return self.once(_companions, process, file or self.file)

    @property
    def scales(self) -> Scales:
        return Scales(self.catalog, self.samples)

    def sample(self, action_name: str) -> Sample | None:
        return self.once(_sample, action_name, self.file)


def _flow(_: Context, process: Process) -> "ProcessFlow":
    from refactorer.flow.processes import flow_of  # networkx is slow to import

    return flow_of(process)


def _steps_flow(_: Context, action: CompoundAction) -> "CompoundFlow":
    from refactorer.flow.compounds import flow_of

    return flow_of(action)


def _companions(context: Context, process: Process, file: PluginFile) -> Companions:
    return companions_of(file, process, context.catalog)


def _sample(context: Context, action_name: str, caller: PluginFile) -> Sample | None:
    return reply_of(action_name, caller.path, context.catalog, context.samples)


@dataclass(frozen=True)
class Rule:
    name: str
    check: Callable[[Context], Iterable[Finding]]
    phase: str = ""  # rules of one phase have their fixes made and checked together; with none, it runs alone
    reports_on_new_files: bool = True  # beyond the fixes that it makes in them
    can_fix: bool = True  # one that cannot runs once, on the file as the builder has it
    # Its warnings and advice are listed only if the other rules' fixes leave them.
    is_cured_by_fixes: bool = False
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
