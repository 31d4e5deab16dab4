"""A copy of a mapper with some of its parts exchanged, for pricing an edit before it is made."""

from collections.abc import Mapping
from dataclasses import replace

from refactorer.expr.mappers import Fields, Items, Mapper, Operator


def with_parts(mapper: Mapper, new: Mapping[Mapper, Mapper]) -> Mapper:
    if mapper in new:
        return new[mapper]
    if isinstance(mapper, Fields):
        return Fields({key: with_parts(field, new) for key, field in mapper.fields.items()})
    if isinstance(mapper, Items):
        return Items(tuple(with_parts(item, new) for item in mapper.items))
    return replace(mapper, body=with_parts(mapper.body, new)) if isinstance(mapper, Operator) else mapper
