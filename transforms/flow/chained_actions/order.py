"""What must come first: the graph of a list's blocks, questions and confirmations.

An edge leads to a question or a confirmation from the latest block that it cannot move ahead of.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import networkx as nx

from refactorer.engine.rules import Context
from refactorer.english.purposes import says_an_order
from refactorer.english.words import listed
from refactorer.expr.mappers import INSTRUCTION_KEYS
from refactorer.expr.references import references
from refactorer.fields.mentions import Text, hint_words
from refactorer.flow.processes import ProcessFlow
from refactorer.model.callees import call_writes
from refactorer.model.slots import Slot
from refactorer.outputs.relevance import CHOOSES, POINTS_TO_A_LIST, names_of
from refactorer.outputs.surroundings import read_text

from .groups import Element, Switch, block_of, members_in
from .members import Member
from .shown import has_a_list_to_choose_from, what_stays


@dataclass(frozen=True)
class Question:
    slot: str
    element: Element


@dataclass(frozen=True)
class Confirmation:
    element: Element


class Order:
    def __init__(self, context: Context, flow: ProcessFlow, elements: Sequence[Element]) -> None:
        self.context = context
        self.flow = flow
        self.graph: nx.DiGraph[object] = nx.DiGraph()
        self._position: dict[object, int] = {block_of(each): at for at, each in enumerate(elements)}
        self._elements = elements
        self._barrier: tuple[int, str] = (-1, "")  # the latest that no question passes
        self._shown_first = -1  # the latest that the user may have to see before confirming
        self._latest_list = self._latest_output = -1
        self._by_word: dict[str, dict[str, int]] = defaultdict(dict)  # names of visible outputs
        self._slots_read: dict[object, int] = {}
        self._taken_in = 0
        for at, element in enumerate(elements):
            for name in flow.new_slots[block_of(element)] if at else ():
                self._catch_up(at)
                self._add(Question(name, element), *max(self._before_a_question(name)))
            if at and any(each.activity.confirmed for each in members_in([element])):
                self._catch_up(at)
                reason = "the plugin's description may say that {} is shown before the user confirms"
                self._add(Confirmation(element), self._shown_first, reason)

    def what_comes_first(self, prompt: Question | Confirmation) -> Iterator[tuple[Element, str]]:
        """With the reason."""
        for earlier in self.graph.predecessors(prompt) if prompt in self.graph else ():
            yield self._elements[self._position[earlier]], self.graph.edges[earlier, prompt]["reason"]

    def _add(self, prompt: Question | Confirmation, position: int, reason: str) -> None:
        if position >= 0:
            names = [f"`{each.activity.action_name}`" for each in members_in([self._elements[position]])]
            self.graph.add_edge(
                block_of(self._elements[position]), prompt, reason=reason.replace("{}", listed(names) or "it")
            )

    def _catch_up(self, end: int) -> None:
        """Outputs are only read for their words where a question or a confirmation follows them."""
        for at in range(self._taken_in, end):
            element = self._elements[at]
            if not isinstance(element, Member):
                what = "a decision" if isinstance(element, Switch) else "a message"
                self._barrier = at, f"comes after {what}"
            elif element.writes or element.activity.confirmed:
                self._barrier = (
                    at,
                    "comes after {}, which " + ("may write" if element.writes else "the user confirms"),
                )
            for member in members_in([element]):
                self._take_in(member, at)
        self._taken_in = end

    def _take_in(self, member: Member, at: int) -> None:
        activity = member.activity
        for mapper in filter(None, (activity.input_mapper, activity.output_mapper)):
            self._slots_read.update((each.path[1], at) for each in references(mapper) if each.path[1:])
        self._latest_output = at
        if not (shown := what_stays(member, is_last=False).paths):
            return
        names = (
            member.names
            if () in shown
            else list(names_of(activity.output_key or "", activity.action_name, shown))
        )
        for name in names:
            for word in hint_words(name):
                self._by_word[word][name] = at
        description = "\n".join(member.surroundings.descriptions)
        if not member.top_keys.keys().isdisjoint(INSTRUCTION_KEYS):
            self._barrier = max(
                self._barrier, (at, "comes after {}, whose instruction may have the model show it first")
            )
        if any(map(read_text(description).hints_at, names)) and not says_an_order(description):
            self._barrier = max(
                self._barrier, (at, "must come after {}, which the plugin's description mentions")
            )
        if says_an_order(description):
            self._barrier = max(
                self._barrier,
                (at, "must come after {}, which the plugin's description may say is shown first"),
            )
            self._shown_first = at
        self._latest_list = at if has_a_list_to_choose_from(member) else self._latest_list

    def _before_a_question(self, name: str) -> Iterator[tuple[int, str]]:
        question = f"the question `{name}`"
        yield self._barrier[0], f"{question} {self._barrier[1]}"
        yield self._slots_read.get(name, -1), f"{{}} reads `{name}` before it is asked for"
        slot = self.flow.process.slots.get(name)
        if slot is None or slot.unknown_keys or slot.always_infers or self._resolver_writes(slot):
            yield self._latest_output, f"{question} may need what {{}} gives"
            return
        reads = (self.flow.read_at(each) for mapper in slot.mappers for each in references(mapper))
        for writer in (writer for read in reads if read for writer in read.writers):
            yield self._position.get(writer, -1), f"{question} reads the output of {{}}"
        text = read_text(f"{name} {slot.description.value if slot.description else ''}")
        yield self._latest_mention(text), f"{question} mentions what {{}} gives"
        if any(map(text.hints_at, POINTS_TO_A_LIST)):
            yield self._latest_output, f"{question} points to something that was shown, perhaps by {{}}"
        if not slot.has_resolver or any(map(text.hints_at, CHOOSES)):
            yield self._latest_list, f"{question} may be answered from the list that {{}} gives"

    def _latest_mention(self, text: Text) -> int:
        found = (each for word in text.words_meant for each in self._by_word.get(word, {}).items())
        return max((at for name, at in found if text.hints_at(name)), default=-1)

    def _resolver_writes(self, slot: Slot) -> bool:
        return any(
            call_writes(each.action_name, self.context.file.path, self.context.catalog)
            for each in slot.methods
        )
