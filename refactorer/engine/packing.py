"""Keeps the bulk of a plan compressed, since only a report reads it, and one fix at a time.

Without it, 10,000 plugins do not fit in 1 GB.
"""

import pickle
import zlib
from functools import lru_cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Packed(Generic[T]):
    __slots__ = ("_data",)

    def __init__(self, value: T) -> None:
        self._data = zlib.compress(pickle.dumps(value))

    @property
    def value(self) -> T:
        value: T = _unpacked(self._data)
        return value


# A long file's fixes share a few versions of its text, and are shown in turn.
@lru_cache(maxsize=16)
def _unpacked(data: bytes) -> Any:
    return pickle.loads(zlib.decompress(data))
