"""Writing to the console."""

import codecs
import contextlib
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


class OutputError(Exception):
    """A stream takes no more. The message says whether files were changed."""

    def __init__(self, reason: str, written: str = "") -> None:
        super().__init__(
            f"refactor: the output cannot be written ({reason}); {written or 'no file was changed'}"
        )


def emit(stream: TextIO, output: str | bytes, written: str = "") -> None:
    """`written` says what has been changed on disk. Raises `OutputError`."""
    data, has_begun = encoded(stream, output), False
    try:
        for part in filter(None, (memoryview(data)[:1], memoryview(data)[1:])):
            stream.buffer.write(part)
            stream.buffer.flush()
            has_begun = True
    except OSError as error:
        discard(stream)
        # A reader that leaves after it has begun, such as `head`, has all that it wants.
        if not (has_begun and isinstance(error, BrokenPipeError)):
            raise OutputError(error.strerror or "it is closed", written) from error


def discard(stream: TextIO) -> None:
    """What it still holds would fail again when Python exits."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def error_text(errors: Iterable[InputError]) -> str:
    terminal = Terminal.of(sys.stderr)
    return "".join(terminal.paint(error_line(error), "red") + "\n" for error in errors)


def fail(error: InputError | OutputError) -> int:
    with contextlib.suppress(OutputError):
        emit(sys.stderr, error_text([error]) if isinstance(error, InputError) else f"{error}\n")
    return 2
