"""Bytes to text and back. A file is UTF-8, unless a byte order mark says that it is UTF-16."""

from dataclasses import dataclass
from pathlib import Path

import webencodings

from refactorer.errors import InputError
from refactorer.workspace.snapshot import MAX_FILE_BYTES

_MARK = "\ufeff"


@dataclass(frozen=True)
class Encoding:
    codec: str = "utf-8"
    has_mark: bool = False

    def encode(self, text: str) -> bytes:
        return (_MARK * self.has_mark + text).encode(self.codec)


def decode(path: Path, data: bytes, limit: int = MAX_FILE_BYTES) -> tuple[str, Encoding]:
    if len(data) > limit:
        raise InputError(path, f"the file is over the limit of {limit >> 20} MB; split or trim it")
    try:
        text, found = webencodings.decode(data, "utf-8", "strict")
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].decode(error.encoding, "replace").split("\n")
        message = f"this is not valid {error.encoding.upper()}; save the file as UTF-8"
        raise InputError(path, message, len(lines), len(lines[-1]) + 1) from error
    if "\0" in text:
        raise InputError(path, "this has NUL characters, as UTF-16 and UTF-32 do; save the file as UTF-8")
    return text, Encoding(found.name, data.startswith(_MARK.encode(found.name)))


def decode_loosely(data: bytes) -> str:
    """For searching a file that may be broken."""
    text: str = webencodings.decode(data, "utf-8", "replace")[0]
    return text.replace("\0", "")
