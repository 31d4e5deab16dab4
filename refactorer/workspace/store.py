"""Where the caches keep their entries. Any failure to read or write one only costs time."""

import contextlib
import gzip
import hashlib
import io
import os
import pickle
import shutil
import sqlite3
import sysconfig
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import diskcache
from platformdirs import user_cache_path

import refactorer

MOST_BYTES = 256 << 20
_LONGEST_WAIT = 1  # seconds, for another run that is writing


class Store:
    """An entry is found only by the code, and the data files, that made it."""

    def __init__(self) -> None:
        self.folder = user_cache_path("refactor", appauthor=False) / "results"

    def get(self, key: object) -> Any:
        """None for a miss."""
        with self._opened() as entries:
            if data := entries.get(name := _name_of(key)):
                # gzip's checksum finds a damaged value, and the name finds one in the wrong place.
                stored_name, value = pickle.loads(gzip.decompress(data))
                return value if stored_name == name else None
        return None

    def set(self, key: object, value: object) -> None:
        with self._opened() as entries:
            name = _name_of(key)
            data = io.BytesIO()
            with gzip.GzipFile(fileobj=data, mode="wb", compresslevel=1) as file:
                pickle.dump((name, value), file)
            entries.set(name, data.getvalue())

    def close(self) -> None:
        """Before a fork, across which SQLite's connections must not be carried. It opens again by itself."""
        with self._opened() as entries:
            entries.close()

    @contextlib.contextmanager
    def _opened(self) -> Iterator[Any]:
        with contextlib.suppress(Exception):
            try:
                yield _entries_in(self.folder)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    _entries_in.cache_clear()
                    shutil.rmtree(self.folder)


@lru_cache(maxsize=1)
def _entries_in(folder: Path) -> Any:
    """None if the folder cannot be used."""
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in folder.parent.iterdir():
            if path != folder:
                path.unlink()  # commit 20c880a kept reports here, with values from samples
        # Loading an entry can run code, so a folder that came out of a repository or an archive is not read.
        if os.name == "posix" and os.path.lexists(folder) and folder.lstat().st_mode & 0o077:
            shutil.rmtree(folder)
        folder.mkdir(mode=0o700, exist_ok=True)
        return diskcache.Cache(str(folder), timeout=_LONGEST_WAIT, size_limit=MOST_BYTES)
    except sqlite3.DatabaseError:
        shutil.rmtree(folder, ignore_errors=True)
    except Exception:
        pass
    return None


def digest(value: object) -> bytes:
    """Of bytes, or of a value whose `repr` tells all about it."""
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).digest()


def _name_of(key: object) -> bytes:
    return digest((key, _code_stamp()))


@cache
def _code_stamp() -> bytes:
    """Changes with any file of ours or of an installed rule's, and when a library is installed."""
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    points = sorted((point.name, point.value) for point in entry_points(group="refactorer.rules"))
    paths = [sysconfig.get_path("purelib")]
    for package in sorted({"refactorer", *(value.split(":")[0].split(".")[0] for _, value in points)}):
        if spec := find_spec(package):
            paths += [spec.origin] if spec.origin else []
            for folder in spec.submodule_search_locations or ():
                paths += (
                    os.path.join(top, name)
                    for top, _, names in os.walk(folder)
                    for name in names
                    if not name.endswith(".pyc")
                )
    stamps = sorted(
        (path, os.stat(path).st_mtime_ns, os.stat(path).st_size) for path in paths if os.path.exists(path)
    )
    return digest((refactorer.__version__, points, stamps))
