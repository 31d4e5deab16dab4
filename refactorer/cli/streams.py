"""Writing to the console."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

from refactorer.errors import InputError
from refactorer.report.paths import error_line
from refactorer.report.terminal import Terminal


def encoded(stream: TextIO, output: bytes | str | Iterator[str]) -> bytes:
    """Line ends are kept, and no character stops a narrow console."""
    if isinstance(output, bytes):
        return output
    pieces = [output] if isinstance(output, str) else output
    buffer = io.BytesIO()
    buffer.writelines(codecs.iterencode(pieces, stream.encoding, "backslashreplace"))
    return buffer.getvalue()


def emit(stream: TextIO, output: str | bytes) -> None:
    try:
        stream.buffer.write(encoded(stream, output))
        stream.buffer.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def error_text(errors: Iterable[InputError]) -> str:
    terminal = Terminal.of(sys.stderr)
    return "".join(terminal.paint(error_line(error), "red") + "\n" for error in errors)


def fail(error: InputError) -> int:
    emit(sys.stderr, error_text([error]))
    return 2
