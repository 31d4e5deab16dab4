"""The tree of ticks with which `apply --interactive` starts."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.output import create_output

from refactorer.engine.rules import Options
from refactorer.expr.tree import DataPath
from refactorer.report.fields import label, remark, value_of
from refactorer.report.terminal import printable
from refactorer.survey.replies import Row, Survey, Surveyor, actions_in
from refactorer.workspace.snapshot import Snapshot

_KEYS = "Up, Down: move   Space: tick   Left, Right: close, open   Enter: use these ticks   S: skip   Ctrl-C: stop"
_PAGE = 10  # lines
_Line = tuple["Tree", Row | None]  # with no row, the heading of a reply


@dataclass(eq=False)
class Tree:
    survey: Survey
    ticked: set[DataPath] = field(init=False)
    closed: set[DataPath] = field(init=False)
    tokens: int = field(init=False)

    def __post_init__(self) -> None:
        self.ticked = set(self.survey.kept)
        self.closed = set() if self.is_changed else {()}
        self.tokens = self.survey.tokens_of(self.ticked)

    @property
    def is_changed(self) -> bool:
        return self.ticked != set(self.survey.shown)

    def leaves(self, path: DataPath) -> list[Row]:
        return [row for row in self.survey.rows if row.is_leaf and row.path[: len(path)] == path]

    def toggle(self, path: DataPath) -> None:
        free = {row.path for row in self.leaves(path) if not row.is_named}
        self.ticked = self.ticked - free if free <= self.ticked else self.ticked | free
        self.tokens = self.survey.tokens_of(self.ticked)

    def box(self, row: Row | None) -> str:
        if row and row.is_leaf:
            return "[=]" if row.is_named else "[x]" if row.path in self.ticked else "[ ]"
        states = {each.path in self.ticked for each in self.leaves(row.path if row else ())}
        return "[-]" if len(states) > 1 else "[x]" if True in states else "[ ]"

    def lines(self) -> Iterator[_Line]:
        yield self, None
        for row in self.survey.rows:
            if not any(row.path[:length] in self.closed for length in range(len(row.path))):
                yield self, row


def ticked_keeps(snapshot: Snapshot, files: Sequence[Path], options: Options) -> dict[str, tuple[str, ...]]:
    """By action, the fields that the model is to get, where that is not what it gets today."""
    surveyor = Surveyor(snapshot, files, options)
    session, trees = surveyor.today, list[Tree]()
    for action, path in actions_in(session, files).items():
        sample = None if session.catalog.compound_action(action, path) else session.samples.find(action, path)
        survey = surveyor.survey(action, sample) if sample else None
        # A comment in the file has the last word.
        trees += [Tree(survey)] if survey and survey.rows and not survey.has_a_directive else ()
    if not (trees and _Screen(trees).run()):
        return {}
    return {each.survey.action: each.survey.as_a_keep(each.ticked) for each in trees if each.is_changed}


class _Screen:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees, self.at = trees, 0
        self.today = {each: each.survey.tokens_of(each.survey.shown) for each in trees}

    def run(self) -> bool:
        """Whether the ticks are to be used. Raises `KeyboardInterrupt`."""
        tree = FormattedTextControl(self._text, focusable=True, get_cursor_position=lambda: Point(1, self.at))
        parts = [
            Window(FormattedTextControl(self._heading), height=2),
            Window(tree),
            Window(FormattedTextControl([("reverse", _KEYS)]), wrap_lines=True, dont_extend_height=True),
        ]
        application: Application[bool] = Application(
            Layout(HSplit(parts)),
            key_bindings=self._keys(),
            full_screen=True,
            output=create_output(sys.stderr),
        )
        return application.run()

    def _lines(self) -> list[_Line]:
        return [line for each in self.trees for line in each.lines()]

    def _heading(self) -> StyleAndTextTuples:
        total = f"{sum(each.tokens for each in self.trees):,} tokens (today {sum(self.today.values()):,})"
        return [("bold", f"Tick the fields that the model needs: {total}")]

    def _text(self) -> StyleAndTextTuples:
        lines = self._lines()
        width = max((len(label(row)) for _, row in lines if row), default=0) + 4
        found: StyleAndTextTuples = []
        for at, (tree, row) in enumerate(lines):
            more = " ..." * ((row.path if row else ()) in tree.closed)
            if row is None:
                text = f"{tree.survey.action}{more}  {tree.tokens:,} tokens (today {self.today[tree]:,})"
            else:
                text = f"  {label(row) + more:<{width}}{row.tokens:>6,}  {value_of(row):<30}  {remark(row)}"
            style = "reverse" * (at == self.at) + " bold" * (row is None)
            found.append((style, printable(f"{tree.box(row)} {text}".rstrip()) + "\n"))
        return found

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        def on(name: str, act: Callable[[Tree, DataPath], None]) -> None:
            @keys.add(name)
            def _(_: KeyPressEvent) -> None:
                tree, row = self._lines()[self.at]
                act(tree, row.path if row else ())

        def move(name: str, step: int) -> None:
            @keys.add(name)
            def _(_: KeyPressEvent) -> None:
                self.at = min(max(self.at + step, 0), len(self._lines()) - 1)

        for name, step in {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -_PAGE, "pagedown": _PAGE}.items():
            move(name, step)
        on(" ", Tree.toggle)
        on(
            "left",
            lambda tree, path: tree.closed.update(
                [path] * ([row.path for row in tree.leaves(path)] != [path])
            ),
        )
        on("right", lambda tree, path: tree.closed.discard(path))
        keys.add("enter")(lambda event: event.app.exit(result=True))
        for name in "sS":
            keys.add(name)(lambda event: event.app.exit(result=False))
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        return keys
