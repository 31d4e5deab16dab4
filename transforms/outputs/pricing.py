"""What changing an output's mapper saves."""

from refactorer.expr.mappers import Fields, Mapper, Operator, Template, literal_text, walk_mapper
from refactorer.expr.references import references
from refactorer.tokens.counting import count_output, count_text
from refactorer.tokens.savings import ASSUMED_FIELD, ASSUMED_REPLY, Cost, Saving

from .sites import Site

_ASSUMED_RECORDS = 10


def replacement_saving(site: Site, old: Mapper, new: Mapper) -> Saving:
    """Both are read in the scope of the site's own mapper."""
    before, after = site.sampled(old), site.sampled(new)
    if before and after and site.has_real_samples(old):
        return Saving(Cost.exactly(count_output(before[0])), Cost.exactly(count_output(after[0])), "sampled")
    return Saving(ASSUMED_REPLY, assumed_cost(new).capped(), "assumed")


def assumed_cost(mapper: Mapper) -> Cost:
    if (text := literal_text(mapper)) is not None:
        return Cost.exactly(count_text(text))
    if isinstance(mapper, Fields):
        return sum(map(assumed_cost, mapper.fields.values()), Cost())
    if isinstance(mapper, Operator) and (converter := mapper.get("converter")):
        return sum([assumed_cost(converter)] * _ASSUMED_RECORDS, Cost())
    is_whole_reply = any(each.path == ("response",) for each in references(mapper))
    is_text = any(isinstance(part, Template) for part in walk_mapper(mapper))
    return ASSUMED_REPLY if is_whole_reply or is_text else ASSUMED_FIELD
