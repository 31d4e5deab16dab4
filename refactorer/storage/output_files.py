"""A file that a flag names, such as a page or a baseline. It replaces only one of its own kind."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from refactorer.errors import InputError
from refactorer.storage.disk import failure_text, overwrite
from refactorer.storage.permissions import access_for_text_of


@dataclass(frozen=True)
class OutputFile:
    path: Path
    kind: str  # as in "a baseline"
    is_of_its_kind: Callable[[bytes], bool]

    def check(self) -> None:
        """Raises `InputError` if writing it would lose something."""
        try:
            data = self.path.read_bytes() if self.path.is_file() else b""
        except OSError as error:
            raise InputError(
                self.path, f"left as it is, since it cannot be read ({error.strerror}); name another file"
            ) from error
        if self.path.is_dir() or (data and not self.is_of_its_kind(data)):
            raise InputError(
                self.path,
                f"left as it is, since it is not {self.kind}; name another file, or delete this one",
            )

    def write(self, data: bytes, sources: Iterable[Path]) -> None:
        """`sources` are the files that its text came from."""
        self.check()
        try:
            if self.path.exists() and not self.path.is_file():
                self.path.write_bytes(data)  # a pipe or a device, which is not to be replaced
            else:
                overwrite(Path(os.path.realpath(self.path)), data, access_for_text_of([self.path, *sources]))
        except OSError as error:
            raise InputError(self.path, f"left as it was, since {failure_text(error)}") from error
