"""Writing to the console."""

from typing import TextIO


def emit(stream: TextIO, output: str | bytes) -> None:
    """As bytes, so that line ends are kept and no character stops a narrow console."""
    data = output if isinstance(output, bytes) else output.encode(stream.encoding, "backslashreplace")
    stream.buffer.write(data)
    stream.buffer.flush()
