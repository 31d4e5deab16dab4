"""Bytes to text and back, keeping the encoding and the byte order mark."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from refactorer.errors import InputError
from refactorer.workspace.snapshot import MAX_FILE_BYTES

# UTF-32 LE comes before UTF-16 LE, whose mark it starts with.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class Encoding:
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


def detect(data: bytes) -> Encoding:
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return Encoding(codec, mark)
    if len(data) >= 2 and data[:2].count(0) == 1:
        return Encoding("utf-16-be" if data[0] == 0 else "utf-16-le")
    return Encoding()


def decode(path: Path, data: bytes) -> tuple[str, Encoding]:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(path, f"the file is over the limit of {MAX_FILE_BYTES >> 20} MB; split or trim it")
    encoding = detect(data)
    body = data[len(encoding.mark) :]
    try:
        return body.decode(encoding.codec), encoding
    except UnicodeDecodeError as error:
        lines = body[: error.start].decode(encoding.codec, "replace").split("\n")
        message = (
            f"byte 0x{body[error.start]:02X} is not valid {encoding.codec.upper()}; save the file as UTF-8"
        )
        raise InputError(path, message, len(lines), len(lines[-1]) + 1) from error


def decode_loosely(data: bytes) -> str:
    """For searching a file that may be broken."""
    encoding = detect(data)
    return data[len(encoding.mark) :].decode(encoding.codec, "replace")
