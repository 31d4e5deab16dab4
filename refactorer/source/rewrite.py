"""Makes edits, then reads the result again to see that it holds what was meant and no comment is lost."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from refactorer.errors import InputError
from refactorer.source.document import Comment, Document
from refactorer.source.edits import Draft, Edit, EditError
from refactorer.source.intent import Data, EditIndex, draft_data, node_data, same_data
from refactorer.source.splicer import emitter_for, to_splices
from refactorer.source.splices import Splice, apply_splices, in_order
from refactorer.source.style import Style, infer_style


@dataclass(frozen=True)
class NewFile:
    path: Path
    content: Draft
    header: Sequence[str] = ()  # comment lines, without their `#`


@dataclass(frozen=True)
class Patch:
    """Edits and new files, with the text that carries them out. Not yet checked."""

    edits: Sequence[Edit]
    splices: Sequence[Splice]
    new_files: Sequence[NewFile]
    new_texts: Mapping[Path, str]


@dataclass(frozen=True)
class Rewrite:
    splices: Sequence[Splice]
    document: Document
    created: Sequence[Document]


def prepare(document: Document, edits: Sequence[Edit], new_files: Sequence[NewFile] = ()) -> Patch:
    style = infer_style(document)
    texts = {file.path: _file_text(file, style) for file in new_files}
    return Patch(edits, to_splices(document, style, edits), new_files, texts)


def rewrite(document: Document, patches: Sequence[Patch]) -> Rewrite:
    """Raises `EditError` rather than give text that differs from what the edits mean."""
    splices = in_order(splice for patch in patches for splice in patch.splices)
    intent = EditIndex(edit for patch in patches for edit in patch.edits)
    text = apply_splices(document.text, splices)
    result = _read_back(document, document.path, text, [intent.data(root) for root in document.roots])
    result.encoding = document.encoding
    created = [
        _read_back(document, file.path, patch.new_texts[file.path], [draft_data(file.content)])
        for patch in patches
        for file in patch.new_files
    ]
    written = _tally(comment for each in (result, *created) for comment in each.comments)
    if _tally(intent.surviving(document.comments)) - written:
        raise EditError("a comment would be lost; move it out of the lines that change")
    return Rewrite(splices, result, created)


def _file_text(file: NewFile, style: Style) -> str:
    header = [f"# {line}".rstrip() for line in file.header]
    return style.newline.join([*header, *emitter_for(style).block(file.content), ""])


def _tally(comments: Iterable[Comment]) -> Counter[str]:
    return Counter(comment.text.rstrip() for comment in comments)


def _read_back(original: Document, path: Path, text: str, expected: list[Data]) -> Document:
    try:
        result = Document(path, text)
    except InputError:
        pass
    else:
        if same_data([node_data(root) for root in result.roots], expected):
            return result
    if any(node.anchored for root in original.roots for node in root.walk()):
        raise EditError(
            "the text is shared through a YAML anchor, so another place would change; write it out"
        )
    raise EditError("this YAML layout cannot be edited safely; write the place in plain block style")
