"""Runs mappers on saved samples, beside the symbolic run, as a second opinion."""

from collections.abc import Mapping
from typing import NoReturn

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Fields, Mapper
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine, Value


class _Unknown(dict[str, Value]):
    """A value without a sample. Any use of it cannot be determined."""

    def _refuse(self, *_: object) -> NoReturn:
        raise CannotDetermine("there is no sample")

    get = items = __bool__ = __contains__ = __eq__ = __iter__ = __len__ = _refuse


UNKNOWN: Value = _Unknown()


class Bank(dict[str, Value]):
    """A `data` in which what was never written is unknown, as a slot's value is."""

    def get(self, key: str, default: Value = None) -> Value:
        return super().get(key, UNKNOWN)


def sampled(mapper: Mapper | None, names: Mapping[str, Value]) -> Value:
    if isinstance(mapper, Fields):
        return {key: sampled(value, names) for key, value in mapper.fields.items()}
    try:
        return run_mapper(mapper, Scope(names)) if mapper else None
    except CannotDetermine:
        return UNKNOWN


def is_known(value: Value) -> bool:
    if value is UNKNOWN or isinstance(value, Bank):
        return False
    if isinstance(value, dict | list):
        return all(map(is_known, value.values() if isinstance(value, dict) else value))
    return True


def disagree(left: Value, right: Value) -> bool:
    """Whether the parts that are known on both sides differ."""
    if left is right or left is UNKNOWN or right is UNKNOWN:
        return False
    if type(left) is dict and type(right) is dict:
        return any(disagree(left.get(key), right.get(key)) for key in {*left, *right})
    if isinstance(left, str) and isinstance(right, str):
        return left.removesuffix("\n") != right.removesuffix("\n")
    return is_known(left) and is_known(right) and bool(left != right)
