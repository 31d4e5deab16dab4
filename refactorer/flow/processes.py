"""Follows a conversation process through its decision branches."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import networkx as nx

from refactorer.flow.graph import DataGraph, Reaching, Writer, merged
from refactorer.model.process import Activity, Block, Content, Decision, Exit, Process, walk_blocks
from refactorer.model.slots import Slot


@dataclass
class _State:
    reaching: dict[str, frozenset[Writer]]
    collected: frozenset[str]  # on every path
    previous: list[Block]  # the blocks that may have just run
    is_live: bool = True

    def fork(self) -> "_State":
        return _State(dict(self.reaching), self.collected, self.previous, self.is_live)


class ProcessFlow(DataGraph):
    def __init__(self, process: Process) -> None:
        super().__init__()
        self.process = process
        self.following: dict[Block, Block] = {}  # the next block in the same list
        self.new_slots: dict[Block, list[str]] = {}  # required there, and perhaps not collected yet
        self._collected: dict[Block, frozenset[str]] = {}
        self._slot_contexts: dict[str, list[Reaching]] = defaultdict(list)
        self._follow(process.blocks, _State({}, frozenset(), []))
        self._add_reads_outside_blocks()

    @cached_property
    def slot_names(self) -> set[str]:
        """Declared or only required, as in a fragment."""
        return {*self.process.slots, *self._slot_contexts}

    def chains(self) -> list[list[Activity]]:
        """Runs of two or more action activities with no slot collected between them."""
        links: nx.DiGraph[Activity] = nx.DiGraph()
        for block in walk_blocks(self.process.blocks):
            after = self.following.get(block)
            if isinstance(block, Activity) and isinstance(after, Activity) and not self.new_slots[after]:
                links.add_edge(block, after)
        heads = (activity for activity in links if not links.in_degree(activity))
        return [list(nx.dfs_preorder_nodes(links, head)) for head in heads]

    @cached_property
    def known_keys(self) -> set[str]:
        """All that `data` can hold."""
        return self.slot_names | {each.output_key for each in self.process.activities() if each.output_key}

    def blocks_before(self, block: Block) -> set[object]:
        """Those that may have run when it does."""
        order = nx.subgraph_view(self.graph, filter_edge=lambda *edge: edge[-1] == "next")
        return set(nx.ancestors(order, block))

    @cached_property
    def may_come_last(self) -> set[Block]:
        """The blocks after which the process may end with no other action or message."""
        found: set[Block] = set()
        _mark_last(self.process.blocks, True, found)
        return found

    def belongs_to(self, activity: Activity) -> bool:
        """Whether its output key is no other's, and is read nowhere that its output cannot reach."""
        key = activity.output_key or ""
        return self._key_uses[key] == 1 + len(self.readers(activity)) and key not in self.slot_names

    @cached_property
    def _key_uses(self) -> Counter[str]:
        return Counter(
            [
                *(each.output_key or "" for each in self.process.activities()),
                *(read.key for read in self.reads),
            ]
        )

    def is_collected_before(self, slot_name: str, block: Block) -> bool:
        return slot_name in self._collected[block]

    def slots_collected_after(self, block: Block) -> list[Slot]:
        """Those that a later block may collect, and those that none does."""
        slots = self.process.slots.values()
        return [
            slot for slot in slots if slot in self._slots_ahead[block] or slot.name not in self._slot_contexts
        ]

    @cached_property
    def _slots_ahead(self) -> dict[object, set[object]]:
        ahead: dict[object, set[object]] = {}
        for block in reversed(self.new_slots):
            successors = self.linked(block, "next")
            ahead[block] = set().union(
                *(ahead[after].union(self.linked(after, "collects")) for after in successors)
            )
        return ahead

    def _follow(self, blocks: list[Block], state: _State) -> _State:
        self.following.update(itertools.pairwise(blocks))
        for block in blocks:
            self._enter(block, state)
            if isinstance(block, Activity):
                self._run(block, state)
            elif isinstance(block, Content) and block.text:
                self.add_reads(block, block.text, state.reaching)
            elif isinstance(block, Decision):
                state = self._decide(block, state)
            elif isinstance(block, Exit):
                state.is_live, state.previous = False, []
        return state

    def _enter(self, block: Block, state: _State) -> None:
        self.graph.add_node(block)
        for previous in state.previous:
            self.graph.add_edge(previous, block, "next")
        state.previous = [block]
        self.new_slots[block] = [name for name in block.required_slots if name not in state.collected]
        for name in self.new_slots[block]:
            slot = self.process.slots.get(name)
            self._slot_contexts[name].append(dict(state.reaching) if slot and slot.mappers else {})
            if slot:
                self.graph.add_edge(block, slot, "collects")
        self._collected[block] = state.collected
        if self.new_slots[block]:
            state.collected = state.collected.union(block.required_slots)
        for key in block.unknown_keys:
            self.add_reads(block, key.content, state.reaching)

    def _run(self, activity: Activity, state: _State) -> None:
        for mapper in (activity.input_mapper, activity.output_mapper):
            if mapper:
                self.add_reads(activity, mapper, state.reaching)
        if activity.output_key:
            state.reaching[activity.output_key] = frozenset({activity})

    def _decide(self, decision: Decision, state: _State) -> _State:
        for case in decision.cases:
            if case.condition:
                self.add_reads(decision, case.condition, state.reaching)
        ends = [self._follow(case.blocks, state.fork()) for case in decision.cases]
        live = [end for end in ends if end.is_live]
        return _State(
            reaching=merged(end.reaching for end in live or ends),
            collected=frozenset.intersection(*(end.collected for end in live or ends)),
            previous=list(dict.fromkeys(block for end in live for block in end.previous)),
            is_live=bool(live),
        )

    def _add_reads_outside_blocks(self) -> None:
        written = merged(
            {each.output_key: frozenset({each})} for each in self.process.activities() if each.output_key
        )
        for slot in self.process.slots.values():
            # A slot's expressions run when it is collected. If nothing requires it, that could be any time.
            contexts = self._slot_contexts.get(slot.name)
            for mapper in slot.mappers:
                is_rule = slot.policy is not None and mapper is slot.policy.rule
                self.add_reads(
                    slot, mapper, merged(contexts) if contexts else written, ["value"] if is_rule else []
                )
        for key in self.process.unknown_keys:
            self.add_reads(self.process, key.content, written)


def _mark_last(blocks: list[Block], may_end: bool, found: set[Block]) -> bool:
    """`may_end` is whether it may end in silence after the blocks. Gives whether it may before them."""
    for block in reversed(blocks):
        if may_end:
            found.add(block)
        if isinstance(block, Decision):
            ends = [_mark_last(case.blocks, may_end, found) for case in block.cases]
            may_end = any(ends)
        else:
            may_end = isinstance(block, Exit)
    return may_end


# One version of a file is seen by each check of a fix, and then by each rule.
flow_of = lru_cache(maxsize=32)(ProcessFlow)
