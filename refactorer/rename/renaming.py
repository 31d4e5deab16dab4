"""Plans a renaming across the workspace, and verifies it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from refactorer.engine.plan import FileChange, Plan
from refactorer.errors import InputError, did_you_mean
from refactorer.expr.errors import ExpressionError
from refactorer.expr.parser import parse_expression
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, as_path, is_identifier
from refactorer.model.catalog import Catalog
from refactorer.model.companions import companions_of
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.files import PluginFile, Unit, read_file
from refactorer.model.process import Process
from refactorer.model.samples import Samples
from refactorer.rename import edits
from refactorer.rename.uses import calls, declarations, requirements, uses
from refactorer.source.edits import Edit, EditError
from refactorer.source.nodes import Node
from refactorer.source.rewrite import prepare, rewrite
from refactorer.verify.differences import Difference
from refactorer.verify.spellings import Spellings
from refactorer.verify.workspaces import differences_between
from refactorer.verify.world import Side, World
from refactorer.workspace.settings import settings_for
from refactorer.workspace.snapshot import Snapshot


class Kind(StrEnum):
    key = "key"  # a slot, an output key or an input
    action = "action"
    path = "path"


class Refusal(Exception):
    """The renaming as a whole makes no sense."""


@dataclass(frozen=True)
class Mention:
    path: Path
    line: int
    column: int
    text: str


@dataclass
class Renaming:
    plan: Plan
    mentions: list[Mention] = field(default_factory=list)  # in prose, and left as they are
    is_verified: bool = True  # false where a script changed, which cannot be run
    kind: Kind = Kind.key


def plan_renaming(
    snapshot: Snapshot,
    files: Sequence[PluginFile],
    old: str,
    new: str,
    kind: Kind | None = None,
) -> Renaming:
    """Raises `Refusal`, or `InputError` for a place that stands in the way."""
    if old == new:
        raise Refusal("the two names are the same")
    if re.fullmatch(r"data\.\w+", old) and re.fullmatch(r"(data\.)?\w+", new):
        old, new, kind = old.removeprefix("data."), new.removeprefix("data."), Kind.key
    renamer = _Renamer(snapshot, files, old, new)
    kind = kind or renamer.kind()
    try:
        {Kind.key: renamer.key, Kind.action: renamer.action, Kind.path: renamer.path}[kind]()
    except CannotRewrite as reason:
        raise Refusal(str(reason)) from reason
    return replace(renamer.result(), kind=kind)


class _Renamer:
    def __init__(self, snapshot: Snapshot, files: Sequence[PluginFile], old: str, new: str) -> None:
        self.snapshot = snapshot
        self.files = {file.path: file for file in files}
        self.old, self.new = old, new
        self.catalog = Catalog(snapshot, list(self.files)).with_drafts(files)
        self.edits: dict[Path, list[Edit]] = defaultdict(list)
        self.moves: dict[Path, Path] = {}
        self.other_changes: list[FileChange] = []
        self.spellings = Spellings()
        self.passing: set[Path] = set()  # the files in which an argument is renamed

    def kind(self) -> Kind:
        files = self.files.values()
        is_action = any(calls(file, self.old) or self._is_definition(file) for file in files)
        is_key = any(edits.is_in_use(file, unit, self.old) for file in files for unit in file.units)
        if is_action and is_key:
            raise Refusal(
                f"`{self.old}` is both an action and a key; say which with `--kind action` or `--kind key`"
            )
        return Kind.action if is_action else Kind.path if re.search(r"[.\[]", self.old) else Kind.key

    def key(self) -> None:
        old, new = self.old, self.new
        if not is_identifier(new):
            raise Refusal(f"`{new}` cannot be a key; use letters, digits and `_`, and no DSL keyword")
        units = [(file, unit) for file in list(self.files.values()) for unit in file.units]
        owners = [(file, unit) for file, unit in units if declarations(unit, old) or requirements(unit, old)]
        owners += [
            each for file, unit in owners for each in self._other_halves(file, unit) if each not in owners
        ]
        # An input is only meant if nothing declares the name: a caller's slot may well be called the same.
        for file, unit in owners or [
            (file, unit) for file, unit in units if any(uses(file, unit, ("data", old)))
        ]:
            if edits.is_in_use(file, unit, new):
                place = next(iter(declarations(unit, new)), unit.node)
                raise file.document.error(place.start, f"`{new}` is in use here already; choose another name")
            self.edits[file.path] += edits.key_edits(file, unit, old, new)
            if isinstance(unit, CompoundAction) and not owners:
                self.edits[file.path] += edits.header_edits(file, r"\s+", old, new)
                for caller in self._with_callers(unit.name):
                    self._rename_arguments(caller, "action_name", unit.name)
            elif isinstance(unit, Process) and unit.name and old in unit.slots:
                for other in self.files.values():
                    self._rename_arguments(other, "conversation_process_name", unit.name)
        self.spellings = Spellings(slots={old: new})

    def _other_halves(self, file: PluginFile, unit: Unit) -> Iterator[tuple[PluginFile, Unit]]:
        """Slots and activities that are kept apart read each other's names."""
        if isinstance(unit, Process):
            companions = companions_of(file, unit, self.catalog)
            self._refuse_unseen(companions.unseen, f"hold a part of `{file.path.name}`")
            for other, half in companions.found:
                self.files.setdefault(other.path, other)
                yield other, half

    def _rename_arguments(self, file: PluginFile, callee_key: str, callee: str) -> None:
        if found := list(edits.argument_edits(file, callee_key, callee, self.old, self.new)):
            self.edits[file.path] += found
            self.passing.add(file.path)

    def action(self) -> None:
        old, new = self.old, self.new
        if not re.fullmatch(r"\w[\w.-]{0,100}", new):
            raise Refusal(f"`{new}` cannot be an action's name; use letters, digits and `_`")
        if self.catalog.is_taken(new) and new.casefold() != old.casefold():
            raise Refusal(f"an action is named `{new}` already; choose another name")
        definitions = [file for file in self.files.values() if self._is_definition(file)]
        samples = Samples(self.snapshot, [])
        for file in self._with_callers(old):
            self.edits[file.path] += edits.call_edits(file, old, new)
            if (callee := self.catalog.compound_action(old, file.path)) and (
                found := self.catalog.file(callee.document.path)
            ):
                definitions.append(self.files.setdefault(found.path, found))
            for path in (
                (*samples.files(old, file.path), *samples.schema_files(old, file.path))
                if calls(file, old)
                else ()
            ):
                is_further = (
                    path.parent.name == old
                    and path.parent.parent.name
                    == Path(settings_for(self.snapshot, file.path).samples_dir).name
                )
                self.moves[path] = (
                    path.parent.with_name(new) / path.name
                    if is_further
                    else path.with_name(new + path.name.removeprefix(old))
                )
        for file in {each.path: each for each in definitions}.values():
            self.edits[file.path] += edits.header_edits(file, r" Compound action: ", old, new)
            self.moves[file.path] = file.path.with_stem(new)
        self._rename_settings_tables()
        self.spellings = Spellings(actions={old: new})

    def path(self) -> None:
        old, new = _parsed(self.old), _parsed(self.new)
        for file in self.files.values():
            for unit in file.units:
                self.edits[file.path] += edits.path_edits(file, unit, old, new)
        self.spellings = Spellings(paths={old: new})

    def result(self) -> Renaming:
        after = {path: self._edited(self.files[path], each) for path, each in self.edits.items() if each}
        if not (after or self.moves):
            if any(each.name == self.old for file in self.files.values() for each in file.processes):
                raise Refusal(
                    f"`{self.old}` is a process. Other plugins may call it by that name, so change it by hand"
                )
            known = {
                name
                for file in self.files.values()
                for name in re.findall(r"\w+(?:\.\w+)*", file.document.text)
            }
            raise Refusal(f"nothing here is named `{self.old}`{did_you_mean(self.old, known - {self.old})}")
        written = {path: file.document.to_bytes() for path, file in after.items()}
        changes = list(self.other_changes)
        for path in sorted({*written, *self.moves}):
            before = self.snapshot.read(path)
            data, target = written.get(path, before), self.moves.get(path)
            if target and self.snapshot.read(target) is not None:
                raise InputError(target, "this file is in the way; move it, or choose another name")
            changes += (
                [FileChange(target, None, data, moved_from=path), FileChange(path, before, None)]
                if target
                else [FileChange(path, before, data)]
            )
        plan = Plan(
            self.snapshot.root,
            changes=sorted(changes, key=lambda each: each.path),
            files_read=len(self.files),
        )
        for file in {**self.files, **after}.values():
            if self._hands_on_its_holder(file) and self._unfollowed(file):
                raise self._cannot_follow(file)
        unfollowed = any(map(self._unfollowed, {**self.files, **after}.values()))
        is_verified = self._verify(after, changes, is_doubtful=unfollowed)
        return Renaming(plan, list(self._mentions(after)), is_verified and not unfollowed)

    def _unfollowed(self, file: PluginFile) -> list[Node]:
        """Expressions and scripts that may still reach it by a way round: `item.key`, an alias, a section."""
        is_nested = self.spellings.paths or any(
            step.is_loop
            and any(each.output_key == self.new for each in walk_steps([step]) if each is not step)
            for action in file.compound_actions
            for step in walk_steps(action.steps)
        )
        last = re.escape(self._last_step)
        if not is_nested or re.search(rf"(?<![\w-]){last}\W*$", self.new):
            return []
        member = re.compile(rf"""(?:\.|\[["']|\{{\{{\W*){last}(?![\w-])""")
        return [
            node
            for unit in file.units
            for node in unit.node.walk()
            if member.search(getattr(node, "value", ""))
        ]

    @property
    def _last_step(self) -> str:
        return str(re.findall(r"[\w-]+", self.old)[-1])

    def _is_definition(self, file: PluginFile) -> bool:
        return (
            file.path.stem == self.old
            and not file.document.is_markdown
            and isinstance(file.units[0], CompoundAction)
        )

    def _with_callers(self, action: str) -> list[PluginFile]:
        """A caller outside the paths that were given would break, so it is taken in."""
        self._refuse_unseen(self.catalog.unseen_callers(action), f"call `{action}`")
        for file in self.catalog.callers(action):
            self.files.setdefault(file.path, file)
        return list(self.files.values())

    def _rename_settings_tables(self) -> None:
        sources = (settings_for(self.snapshot, path).source for path in self.files)
        for path in sorted({each.path for each in sources if each}):
            before = self.snapshot.read(path) or b""
            table = rb"""(?m)^([ \t]*\[(?:tool\.refactor\.)?actions\.["']?)%s(?=["']?[ \t]*\])""" % re.escape(
                self.old.encode()
            )
            if (after := re.sub(table, lambda match: match[1] + self.new.encode(), before)) != before:
                self.other_changes.append(FileChange(path, before, after))

    def _edited(self, file: PluginFile, changes: list[Edit]) -> PluginFile:
        try:
            return read_file(
                rewrite(file.document, [prepare(file.document, list(dict.fromkeys(changes)))]).document,
                named=True,
            )
        except EditError as error:
            raise InputError(file.path, f"not renamed: {error}") from error

    def _verify(
        self, after: dict[Path, PluginFile], changes: Sequence[FileChange], is_doubtful: bool
    ) -> bool:
        changed = Catalog(self.snapshot)
        changed.take_in(
            {each.path: each.after or b"" for each in changes if each.path.suffix in (".yaml", ".yml")}
        )
        old_world, new_world = (
            World(self.catalog.compound_action, self.spellings),
            World(changed.compound_action),
        )
        is_verified = True
        for file in self._affected(after):
            edited = after.get(file.path, file)
            for old, new in zip(file.units, edited.units, strict=True):
                world = replace(old_world, spellings=self._spellings_for(old, edited, new))
                for difference in differences_between(
                    Side(file.document, old, world), Side(edited.document, new, new_world)
                ):
                    if (difference.changes_flow or is_doubtful) and difference.is_certain:
                        raise self._refusal(edited, difference)
                    is_verified &= difference.is_certain
        return is_verified

    def _affected(self, after: dict[Path, PluginFile]) -> list[PluginFile]:
        """The files that change, and all that call one of them, however indirectly."""
        files = [self.files[path] for path in after]
        seen = set(after)
        for file in files:
            for action in file.compound_actions:
                self._refuse_unseen(self.catalog.unseen_callers(action.name), f"call `{action.name}`")
                callers = [each for each in self.catalog.callers(action.name) if each.path not in seen]
                seen.update(each.path for each in callers)
                files += callers
        return files

    def _refuse_unseen(self, unseen: Sequence[Path], what: str) -> None:
        for path in unseen:
            raise InputError(
                path,
                f"not renamed: this might {what}, and could not be read or understood; correct that first",
            )

    def _spellings_for(self, old: Unit, file: PluginFile, new: Unit) -> Spellings:
        """An output key's name is nothing to the run, and an input's only where it is renamed."""
        has_slot = isinstance(old, Process) and (self.old in old.slots or bool(requirements(old, self.old)))
        is_renamed = has_slot or (
            file.path in self.edits
            and not any(uses(file, new, ("data", self.old)))
            and any(uses(file, new, ("data", self.new)))
        )
        return replace(
            self.spellings,
            slots=self.spellings.slots if is_renamed else {},
            arguments=self.spellings.slots if file.path in self.passing else {},
        )

    def _hands_on_its_holder(self, file: PluginFile) -> bool:
        """Whether a record that holds the old path is read whole, as by a section, a loop or a script."""
        holders = [old[:length] for old in self.spellings.paths for length in range(2, len(old))]
        found = (use for unit in file.units for holder in holders for use in uses(file, unit, holder))
        return any(len(use.reference.path) == use.steps for use in found)

    def _cannot_follow(self, file: PluginFile) -> InputError:
        message = "not renamed: this seems to reach it by a way that cannot be followed; rename this by hand"
        return file.document.error(self._unfollowed(file)[0].start, message)

    def _refusal(self, file: PluginFile, difference: Difference) -> InputError:
        if self._unfollowed(file):
            return self._cannot_follow(file)
        place = difference.before or difference.after
        message = f"not renamed, since the plugin would change: {difference.message}; rename this by hand"
        return InputError(place.path, message, *place.position) if place else InputError(file.path, message)

    def _mentions(self, after: dict[Path, PluginFile]) -> Iterator[Mention]:
        """What is left of the old name in text and comments."""
        word = re.compile(rf"(?<![\w-]){re.escape(self.old)}(?![\w-])")
        last_word = re.compile(rf"(?<![\w-]){re.escape(self._last_step)}(?![\w-])")
        for path, file in sorted({**self.files, **after}.items()):
            document = file.document
            texts = [(comment.start, comment.end) for comment in document.comments]
            nodes = (node for unit in file.units for node in unit.node.walk())
            texts += [
                (node.start, node.end)
                for node in nodes
                if re.search(r"\w+ \w+ ?\w", getattr(node, "value", ""))
            ]
            unfollowed = [(node.start, node.end) for node in self._unfollowed(file)]
            for start, end in sorted({*texts, *unfollowed}):
                if match := (last_word if (start, end) in unfollowed else word).search(
                    document.text, start, end
                ):
                    line = document.text[
                        document.line_start(match.start()) : document.line_end(match.start())
                    ]
                    yield Mention(self.moves.get(path, path), *document.position(match.start()), line.strip())


def _parsed(text: str) -> DataPath:
    try:
        found = as_path(parse_expression(text))
    except ExpressionError:
        found = None
    if found is None:
        raise Refusal(
            f'`{text}` is not a path; write it whole, like `meta_info.user.email_addr`, with `["odd-key"]` in brackets'
        )
    return found[0]
