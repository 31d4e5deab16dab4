"""The graph of blocks, steps, slots and data paths, and the questions that rules ask of it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import networkx as nx

from refactorer.expr.mappers import Mapper, Prose, Unparsed, walk_mapper
from refactorer.expr.references import Reference, references
from refactorer.expr.tree import DataPath
from refactorer.model.compound import Step
from refactorer.model.process import Activity, Block, Process
from refactorer.model.slots import Slot
from refactorer.source.nodes import Node, Scalar

Writer: TypeAlias = Activity | Step
Owner: TypeAlias = Block | Step | Slot | Process
# For each output key, the writers whose value it might hold.
Reaching: TypeAlias = Mapping[str, frozenset[Writer]]

_WORD = re.compile(r"[\w-]+")
_PATH_WORD = re.compile(
    r"""data\s*[.\[]\s*["']?([\w-]+)|\{\{\W*(?:data\.)?([\w-]+)|(?<![\w.-])([\w-]+)(?=\.\w|\[)"""
)
_WHOLE_DATA = re.compile(r"(?<![\w.])data\s*(?:\[\s*[^\s\"']|\.\s*\$|\)|\}\})|^data$", re.MULTILINE)


class Datum(NamedTuple):
    """A path within one writer's output."""

    writer: Writer
    path: DataPath


@dataclass(frozen=True, eq=False)
class Read:
    """A reference to `data.<key>...`, with the outputs that can reach it."""

    owner: Owner
    mapper: Mapper  # the whole mapper that holds the reference
    reference: Reference
    writers: frozenset[Writer]

    @property
    def key(self) -> str:
        return str(self.reference.path[1])

    @property
    def path(self) -> DataPath:
        return self.reference.path[2:]


@dataclass(frozen=True)
class BlindRead:
    """A place that might read an output, in a way that cannot be followed."""

    node: Node | None
    what: str


def merged(states: Iterable[Reaching]) -> dict[str, frozenset[Writer]]:
    result: dict[str, frozenset[Writer]] = {}
    for state in states:
        for key, writers in state.items():
            known = result.get(key)
            result[key] = writers if known is None or known is writers else known | writers
    return result


class DataGraph:
    """Edges are keyed `next` (control), `collects`, `yields`, `reads` and `might_read`."""

    def __init__(self) -> None:
        self.graph: nx.MultiDiGraph[object] = nx.MultiDiGraph()
        self._reads: dict[tuple[Mapper, int], Read] = {}  # by where the reference stands
        self.reads: list[Read] = []  # of any key, in the order that they run
        self.keys_read: set[str] = set()

    def readers(self, writer: Writer) -> list[Read]:
        """Each reference that might get the writer's output."""
        owners = (self.graph.succ[datum].values() for datum in self.linked(writer, "yields"))
        return [read for edges in owners for edge in edges for read in edge["reads"]["reads"]]

    def blind_readers(self, writer: Writer) -> list[BlindRead]:
        return [node for node in self.linked(writer, "might_read") if isinstance(node, BlindRead)]

    def read_at(self, reference: Reference) -> Read | None:
        return self._reads.get((reference.leaf, reference.start))

    def linked(self, node: object, kind: str) -> list[object]:
        return [other for other, edges in self.graph.succ.get(node, {}).items() if kind in edges]

    def add_reads(self, owner: Owner, mapper: Mapper, reaching: Reaching, bound: Iterable[str] = ()) -> None:
        for reference in references(mapper, frozenset(bound)):
            root, *steps = reference.path
            if root == "data" and steps:
                self.keys_read.add(str(steps[0]))
                self._add_read(Read(owner, mapper, reference, reaching.get(str(steps[0]), frozenset())))
            elif root == "data":
                self._add_blind(BlindRead(reference.leaf.node, "reads `data` whole"), reaching, reaching)
            elif root not in ("response", "meta_info"):
                blind = BlindRead(reference.leaf.node, f"reads `{root}` without `data.`")
                self._add_blind(blind, [str(root)], reaching)
        for part in walk_mapper(mapper):
            if isinstance(part, Unparsed | Prose):
                is_broken = isinstance(part, Unparsed) and bool(part.problem)
                what = "does not parse" if is_broken else "is not a place that refactor can rewrite"
                keys = reaching if _WHOLE_DATA.search(part.text) else _mentioned(part)
                self._add_blind(BlindRead(part.node, f"might read its output, but {what}"), keys, reaching)

    def add_script(self, code: Scalar, reaching: Reaching) -> None:
        """Whether a script can see `data` is not documented."""
        keys = re.findall(r"""\bdata\s*(?:\.get\(|[.\[])\s*["']?([\w-]+)""", code.value)
        self._add_blind(BlindRead(code, "might read its output from within a script"), keys, reaching)

    def _add_read(self, read: Read) -> None:
        self.reads.append(read)
        if read.writers:
            self._reads[read.reference.leaf, read.reference.start] = read
        for writer in read.writers:
            datum = Datum(writer, read.path)
            self.graph.add_edge(writer, datum, "yields")
            self.graph.add_edge(datum, read.owner, "reads")
            self.graph.edges[datum, read.owner, "reads"].setdefault("reads", []).append(read)

    def _add_blind(self, blind: BlindRead, keys: Iterable[str], reaching: Reaching) -> None:
        for key in keys:
            for writer in reaching.get(key, ()):
                self.graph.add_edge(writer, blind, "might_read")


def _mentioned(part: Unparsed | Prose) -> Iterator[str]:
    """The keys that the text might name: in a broken expression any word, elsewhere what looks like a path."""
    if isinstance(part, Unparsed) and part.problem:
        yield from _WORD.findall(part.text)
        yield from re.findall(r"\w+", part.text)
    yield from (word for groups in _PATH_WORD.findall(part.text) for word in groups)
    yield from part.text.split("\n")
