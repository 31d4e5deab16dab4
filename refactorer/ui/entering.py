"""The first screen: loading a plugin into the form, checking what is typed, and saving it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.engine.plan import Entry, FileChange
from refactorer.engine.rules import Options, installed_rules
from refactorer.engine.session import Session
from refactorer.errors import InputError
from refactorer.importers.scrubbing import Scrubber, what_was_replaced
from refactorer.model.callees import call_writes
from refactorer.model.files import PluginFile, load_file
from refactorer.model.process import Activity, Block, Process
from refactorer.model.samples import is_a_file_name, parse_reply
from refactorer.source.document import LINE_BREAK
from refactorer.source.edits import EditError
from refactorer.survey.replies import actions_in
from refactorer.ui.bench import Bench, Refused, fingerprint
from refactorer.ui.forms import Form, form_of, places_in
from refactorer.ui.saving import FormWriter
from refactorer.workspace.encoding import decode, decode_loosely
from refactorer.workspace.settings import settings_for
from refactorer.workspace.snapshot import Snapshot

# The form asks about these in its own way, or they are about size and belong to the review.
_NOT_SHOWN = ("open-question", "missing-confirmation", "large-response", "long-description", "prose-result")


def load(bench: Bench, path: Path) -> Form:
    """A draft holds the form, the text of the file that it was made from, and what was pasted for each action."""
    data = bench.snapshot().read(path)
    file = _only_process(bench.snapshot(), path) if data else None
    form = (
        form_of(file.document, file.processes[0])
        if file
        else {"name": path.stem, "description": "", "slots": [], "blocks": []}
    )
    return {"form": form, "base": data and data.hex(), "steps": {}, "replies": {}}


def _only_process(snapshot: Snapshot, path: Path) -> PluginFile:
    file = load_file(snapshot, path, named=True)
    if file is None or len(file.units) != 1 or not file.processes:
        raise Refused("The form opens a file that holds one process. Edit this one as text.")
    return file


@dataclass
class Entered:
    """A draft, as the files that it would write."""

    bench: Bench
    path: Path
    draft: Form
    problems: dict[str, str] = field(default_factory=dict)  # that stop it from being saved, by place
    texts: dict[Path, bytes] = field(default_factory=dict)
    seen: dict[Path, str] = field(default_factory=dict)  # the fingerprint of each file when the form read it

    def __post_init__(self) -> None:
        self.disk = self.bench.snapshot()
        self.settings = settings_for(self.disk, self.path)
        base = bytes.fromhex(self.draft["base"]) if self.draft["base"] else None
        writer = FormWriter(self.settings)
        self.texts[self.path], self.seen[self.path] = writer.new_file(self.draft["form"]), fingerprint(base)
        if base and not writer.problems:
            file = _only_process(self.disk.overlaid({self.path: base}), self.path)
            try:
                self.texts[self.path] = writer.edited(file.document, file.processes[0], self.draft["form"])
            except EditError as error:
                self.problems["name"] = f"This change cannot be saved: {error}."
        self.problems |= writer.problems
        self.session = self._new_session()
        for action, pasted in self.draft["steps"].items():
            self._take_in("steps", action, pasted)
            self.session = self._new_session()  # these steps may call the next ones
        for action, pasted in self.draft["replies"].items():
            self._take_in("replies", action, pasted)
        self.session = self._new_session()

    def _new_session(self) -> Session:
        return Session(self.disk.overlaid(self.texts), self._options)

    @property
    def _options(self) -> Options:
        return Options(
            select=[
                name
                for name, rule in installed_rules().items()
                if not rule.can_fix and name not in _NOT_SHOWN
            ]
        )

    def _actions(self) -> dict[str, Path]:
        """All that it calls, however indirectly."""
        catalog, found = self.session.catalog, actions_in(self.session, [self.path])
        for name in (names := list(found)):
            if callee := catalog.compound_action(name, found[name]):
                inner = actions_in(self.session, [callee.document.path])
                names += (each for each in inner if each not in found)
                found = {**inner, **found}
        return {
            name: found[name] for name in names if is_a_file_name(name) and not name.startswith("unnamed_")
        }

    def _file_for(self, kind: str, action: str, caller: Path) -> Path:
        if kind == "steps":
            callee = self.session.catalog.compound_action(action, caller)
            return (
                callee.document.path
                if callee
                else self.path.parent / self.settings.compound_actions_dir / f"{action}.yaml"
            )
        saved = (each for each in self.session.samples.files(action, caller) if each.name == f"{action}.json")
        return next(saved, self.path.parent / self.settings.samples_dir / f"{action}.json")

    def _take_in(self, kind: str, action: str, pasted: Form) -> None:
        if not (is_a_file_name(action) and pasted["text"].strip()):
            return
        path = self.bench.inside(self._file_for(kind, action, self._actions().get(action, self.path)))
        old = self.disk.read(path)
        line_break = LINE_BREAK.search(decode_loosely(old or b""))
        text = LINE_BREAK.sub(line_break[0] if line_break else "\n", pasted["text"].rstrip() + "\n")
        data = text.encode(errors="replace")
        try:
            if kind == "replies":
                parse_reply(path, decode(path, data)[0])
            elif (
                not (file := load_file(Snapshot(path.parent, {path: data}), path, named=True))
                or not file.compound_actions
            ):
                raise InputError(
                    path,
                    "these are not the steps of a compound action; paste the YAML that starts with `steps:`",
                )
        except InputError as error:
            self.problems[f"{kind}.{action}"] = f"Line {error.line}, column {error.column}: {error.message}."
            return
        self.texts[path], self.seen[path] = data, pasted["seen"]

    def checked(self) -> Form:
        notes = [{"at": at, "severity": "error", "message": message} for at, message in self.problems.items()]
        outcome = self.session.plan(self.path, named=True)
        file = self.session.catalog.file(self.path)
        notes += (
            {"at": "name", "severity": "error", "message": each.message}
            for each in outcome.errors
            if each.path == self.path and not self.problems
        )
        actions, proposals, questions = list(self._described(notes)), list[Form](), list[str]()
        if file and file.processes:
            places = list(places_in(file.processes[0]))
            for entry in outcome.entries:
                inside = (
                    at
                    for at, node, _ in reversed(places)
                    if file.document.position(node.lead)
                    <= (entry.line, entry.column)
                    <= file.document.position(node.end)
                )
                notes.append(_note(next(inside, "name"), entry))
            blocks = {owner: at for at, _, owner in places if isinstance(owner, Block)}
            proposals = list(self._proposals(file, file.processes[0], blocks))
            questions = [
                at
                for each, at in blocks.items()
                if isinstance(each, Activity) and self._may_write(each.action_name)
            ]
        # A proposal says the same, and can be carried out.
        proposed = {f"`{each['slot']}`" for each in proposals}
        notes = [
            each
            for each in notes
            if "unnamed_" not in each["message"]
            and not (
                each.get("rule") == "unknown-reference" and any(name in each["message"] for name in proposed)
            )
        ]
        return {
            "notes": notes,
            "proposals": proposals,
            "questions": questions,
            "actions": actions,
            "can_save": not self.problems,
        }

    def _may_write(self, action: str) -> bool:
        return not action.startswith("unnamed_") and call_writes(action, self.path, self.session.catalog)

    def _described(self, notes: list[Form]) -> Iterator[Form]:
        for action, caller in self._actions().items():
            steps, reply = (self._file_for(kind, action, caller) for kind in ("steps", "replies"))
            saved = {kind: self.disk.read(path) for kind, path in (("steps", steps), ("replies", reply))}
            is_compound = self.session.catalog.compound_action(action, caller) is not None
            if is_compound:
                notes += (
                    _note(f"steps.{action}", each, f"Line {each.line}: ")
                    for each in self.session.plan(steps).entries
                )
            yield {
                "name": action,
                "is_compound": is_compound,
                **{
                    kind: {"text": decode_loosely(data or b""), "seen": fingerprint(data)}
                    for kind, data in saved.items()
                },
            }

    def _proposals(self, file: PluginFile, process: Process, blocks: dict[Block, str]) -> Iterator[Form]:
        """Each slot that a block reads and that is not collected by then."""
        flow = self.session.context(file).flow(process)
        outputs = {each.output_key for each in process.activities()}
        for block, key in dict.fromkeys(
            (read.owner, read.key) for read in flow.reads if read.key not in outputs
        ):
            if isinstance(block, Block) and not (
                flow.is_collected_before(key, block) or key in block.required_slots
            ):
                yield {"at": blocks[block], "slot": key, "is_new": key not in process.slots}

    def save(self, overwrites: bool) -> None:
        if self.problems:
            raise Refused("Correct the fields that are marked, and then save. What you typed is kept.", 422)
        needed = {
            self.path,
            *(
                self._file_for(kind, action, caller)
                for action, caller in self._actions().items()
                for kind in ("steps", "replies")
            ),
        }
        # A file that was not edited here keeps whatever another program has made of it.
        edited = {
            path: data
            for path, data in self.texts.items()
            if path in needed and fingerprint(data) != self.seen[path]
        }
        changes = [
            FileChange(path, self.disk.read(path), data)
            for path, data in edited.items()
            if data != self.disk.read(path)
        ]
        theirs = [
            f"`{self.bench.name_of(each.path)}`"
            for each in changes
            if fingerprint(each.before) != self.seen[each.path]
        ]
        if theirs and not overwrites:
            raise Refused(
                f"Another program has changed {', '.join(theirs)} since you opened it. Nothing was saved.",
                409,
            )
        self.bench.write(sorted(changes, key=lambda each: each.path == self.path))


def _note(at: str, entry: Entry, lead: str = "") -> Form:
    return {"at": at, "severity": entry.severity, "message": lead + entry.message, "rule": entry.rule}


def scrubbed(text: str, scrubber: Scrubber) -> Form:
    reply = parse_reply(Path("reply.json"), text)
    new = scrubber.scrubbed(reply)
    return {
        "text": json.dumps(new, indent=2, ensure_ascii=False),
        "said": list(what_was_replaced(scrubber, reply)),
    }
