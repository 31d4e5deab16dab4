"""Paths and errors as every report shows them."""

import os
from pathlib import Path

from refactorer.errors import InputError


def shown(path: Path) -> str:
    """Relative to the working directory, with forward slashes."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def error_line(error: InputError) -> str:
    return f"{shown(error.path)}:{error.line}:{error.column}: {error.message}"
