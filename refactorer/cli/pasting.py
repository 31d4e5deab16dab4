"""Text from standard input that is less than a fragment: a bare output mapper, or a slot's description."""

import os
import re
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path

from refactorer.cli.request import Request
from refactorer.engine.plan import Plan
from refactorer.errors import InputError
from refactorer.expr.mappers import INSTRUCTION_KEYS, Operator, read_mapper, walk_mapper
from refactorer.expr.references import references
from refactorer.model.files import read_file
from refactorer.model.samples import parse_reply
from refactorer.source.document import Document
from refactorer.source.nodes import Collection, Scalar
from refactorer.source.splicer import emitter_for
from refactorer.source.style import Style
from refactorer.workspace.encoding import decode
from refactorer.workspace.settings import settings_for
from refactorer.workspace.snapshot import Snapshot

_MAPPER_KEY = "output_mapper:"
_SLOT_NAME = "value"
# Text that has such a line was meant as a plugin, and its mistakes must be reported.
_OF_A_PLUGIN = re.compile(
    r"""(?m)^[\s{"'-]*(?:slots|activities|steps|action|action_name|action_activity|output_mapper|data_type|name)["']?:"""
)


@dataclass(frozen=True)
class Pasted:
    """Such text inside the smallest fragment that can hold it."""

    fragment: bytes
    original: bytes
    is_a_mapper: bool

    def unwrapped(self, result: bytes) -> bytes:
        if result == self.fragment:
            return self.original
        text = result.decode().partition("\n")[2]
        if not self.is_a_mapper:
            return textwrap.dedent(text).encode()  # its description, type and policy
        margin = len(text) - len(text.lstrip(" ")) if not result.startswith(f"{_MAPPER_KEY} ".encode()) else 0
        return (
            re.sub(rf"(?m)^ {{1,{margin}}}", "", text).encode()
            if margin
            else result.removeprefix(f"{_MAPPER_KEY} ".encode())
        )

    def placed(self, plan: Plan) -> Plan:
        """With lines and columns of the text as it was given."""

        def place(line: int, column: int) -> tuple[int, int]:
            return (max(line - 1, 1), max(column - 2, 1)) if self.is_a_mapper else (1, 1)

        for at, each in enumerate(plan.entries):
            (line, column), (end_line, end_column) = (
                place(each.line, each.column),
                place(each.end_line, each.end_column),
            )
            plan.entries[at] = replace(
                each,
                message=each.message.replace(
                    "as `samples/stdin.json`", "as a file, and give it with `--sample`"
                ),
                line=line,
                column=column,
                end_line=end_line,
                end_column=end_column,
            )
        return plan


def with_what_was_pasted(request: Request, snapshot: Snapshot, path: Path) -> tuple[Snapshot, Pasted | None]:
    """`path` stands for standard input. Raises `InputError`."""
    pasted = _as_pasted(path, snapshot.read(path) or b"", bool(request.sample), request.slot_type)
    overlays = {path: pasted.fragment} if pasted else {}
    if request.sample:
        source = Path(os.path.abspath(request.sample))
        if (reply := snapshot.read(source)) is None:
            raise InputError(source, "no such file; give the reply as the Test button shows it")
        parse_reply(source, decode(source, reply)[0])
        overlays[path.parent / settings_for(snapshot, path).samples_dir / f"{path.stem}.json"] = reply
    return snapshot.overlaid(overlays), pasted


def _as_pasted(path: Path, data: bytes, has_a_sample: bool, slot_type: str | None) -> Pasted | None:
    """None if it is a plugin or a fragment, or cannot be read."""
    try:
        text, _ = decode(path, data)
    except InputError:
        return None
    if slot_type:
        return _description(text, data, slot_type)
    try:
        document = Document(path, text)
        if read_file(document, named=True).units:
            return None
    except InputError:
        is_code = (
            has_a_sample
            or _OF_A_PLUGIN.search(text)
            or re.search(r"\b(?:response|data|item)\.\w|^\s*[{\[]", text)
        )
        return None if is_code else _description(text, data, "string")
    root = next(iter(document.roots), None)
    if root is None or root.is_null:
        return None
    mapper = read_mapper(root)
    is_a_mapper = (
        any(each.path[0] in ("response", "data", "requestor", "meta_info") for each in references(mapper))
        or any(isinstance(each, Operator) for each in walk_mapper(mapper))
        or any(node.name in INSTRUCTION_KEYS for node in root.walk())
    )
    if is_a_mapper or has_a_sample:
        line_end = "\r\n" if "\r\n" in text else "\n"
        return Pasted(
            f"{_MAPPER_KEY}{line_end}{textwrap.indent(text, '  ')}".encode(), data, is_a_mapper=True
        )
    # "Seats: at most 9." is a description too, though YAML reads it as a mapping.
    is_prose = (
        all(isinstance(each, Scalar) and " " in each.value for each in root.children)
        if isinstance(root, Collection)
        else True
    )
    return _description(text, data, "string") if is_prose and not _OF_A_PLUGIN.search(text) else None


def _description(text: str, data: bytes, slot_type: str) -> Pasted:
    slot = {"name": _SLOT_NAME, "description": text.strip().replace("\r\n", "\n"), "data_type": slot_type}
    return Pasted("\n".join([*emitter_for(Style()).block([slot]), ""]).encode(), data, is_a_mapper=False)
