"""What a fix says that it changes. Each claim is about one node of the file as it was, and excuses nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from refactorer.expr.mappers import Mapper
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.source.edits import Draft
from refactorer.source.nodes import Node
from refactorer.verify.spellings import Spellings

ClaimKind: TypeAlias = Literal["flow", "policy", "projection", "tests"]
Span: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Claim:
    node: Node


@dataclass(frozen=True)
class Rewording(Claim):
    """A slot's description loses words only within these spans, and gains only these texts."""

    removes: Sequence[Span]
    adds: Sequence[str] = ()


@dataclass(frozen=True)
class Setting(Claim):
    """A slot gets this value under this key. With None, the key goes."""

    key: Literal["fallback", "inference_policy", "resolver", "validation_policy"]
    value: "Draft | None"


@dataclass(frozen=True)
class ExtendedConfirmation(Claim):
    """An activity's confirmation now comes before these activities, and covers them all."""

    covers: Sequence[Node]


@dataclass(frozen=True)
class MovedQuestion(Claim):
    """A slot is now asked for before these activities, which only look things up."""

    passes: Sequence[Node]


@dataclass(frozen=True)
class AddedCheck(Claim):
    """Just before this block, a new decision asks for its slots, and on some values says why and stops."""

    stops: Sequence[Mapping[str, Value]]
    passes: Sequence[Mapping[str, Value]]


@dataclass(frozen=True)
class Respelling(Claim):
    """One value is taken to have meant this."""

    spellings: Spellings


@dataclass(frozen=True)
class ScriptAsMapper(Claim):
    """A script step is taken to have given what this mapper gives."""

    mapper: Mapper


@dataclass(frozen=True)
class Statement:
    """Words of a description that state a rule, with values on each side of it."""

    span: Span
    lets_in: Sequence[Value] = ()
    keeps_out: Sequence[Value] = ()
    is_about_time: bool = False


@dataclass(frozen=True)
class Policy(Claim):
    """A slot's validation rule enforces these statements, and nothing else that it did not before."""

    statements: Sequence[Statement]
    framing: Sequence[Span]  # words that only introduce the statements, or say to ask again
    examples: Sequence[Sequence[Value]]  # of each group, the rule lets one in
    now: float


@dataclass(frozen=True)
class Projection(Claim):
    """What the model gets of an activity, a `return` or a fragment.

    A path starts at `output`, for the value that it got before, or at `response` or `data`, as in the mapper.
    """

    trims: Sequence[DataPath] = ()  # keys of the output under which only the paths below stay
    selects: Sequence[DataPath] = ()  # found in the sample
    keeps: Sequence[
        DataPath
    ] = ()  # named by a `keep`, so they may have been hidden or be missing from the sample
    needs: Sequence[DataPath] = ()  # for later expressions, or for text
    counts: Sequence[DataPath] = ()  # lists of which later expressions need only the length
    operands: Sequence[DataPath] = ()  # of later expressions that are worked out here, and are not shown
    restructures: Sequence[DataPath] = ()  # keys of texts that become the data that they spelled out
    instruction: DataPath = ()  # the keys of an instruction that is reworded
    selecting: Sequence[str] = ()  # the sentences of it that may change
    fragment_root: DataPath = ()  # where a fragment's sample is taken to be


@dataclass(frozen=True)
class Breach:
    """A claim that does not hold, or of which that cannot be told."""

    kind: ClaimKind
    message: str
    is_certain: bool = True
