"""Counts tokens with tiktoken's `o200k_base`, from the shipped table: tiktoken would download it."""

import gzip
import json
from binascii import a2b_base64
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from refactorer.expr.values import Value

if TYPE_CHECKING:
    from tiktoken import Encoding

# Above this a reply reaches the model only as a preview.
PREVIEW_THRESHOLD = 7000

# tiktoken panics on a very long run of one kind of character.
_CHUNK = 20_000
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PIECES = (
    rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}*{_LOWER}+{_CONTRACTION}",
    rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}+{_LOWER}*{_CONTRACTION}",
    r"\p{N}{1,3}",
    r" ?[^\s\p{L}\p{N}]+[\r\n/]*",
    r"\s*[\r\n]+",
    r"\s+(?!\S)",
    r"\s+",
)


@cache
def _encoding() -> "Encoding":
    from tiktoken import Encoding

    words = gzip.decompress(files(__package__).joinpath("o200k_base.tiktoken.gz").read_bytes()).split()
    ranks = dict(zip(map(a2b_base64, words[::2]), map(int, words[1::2]), strict=True))
    return Encoding("o200k_base", pat_str="|".join(_PIECES), mergeable_ranks=ranks, special_tokens={})


def count_text(text: str, limit: int | None = None) -> int:
    total = 0
    for start in range(0, len(text), _CHUNK):
        total += len(_encoding().encode_ordinary(text[start : start + _CHUNK]))
        if limit is not None and total >= limit:
            return limit
    return total


def count_output(value: Value) -> int:
    """What an activity's output costs in the context window."""
    return count_text(compact_json(value), PREVIEW_THRESHOLD)


def compact_json(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
