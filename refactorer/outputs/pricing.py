"""What changing an output's mapper saves."""

from refactorer.expr.mappers import Mapper
from refactorer.outputs.sites import Site
from refactorer.tokens.assumed import assumed_cost
from refactorer.tokens.counting import count_output
from refactorer.tokens.savings import ASSUMED_REPLY, Cost, Saving


def replacement_saving(site: Site, old: Mapper, new: Mapper, is_reshaped: bool = False) -> Saving:
    """Both are read in the scope of the site's own mapper. `is_reshaped`: the new one holds the same values."""
    before, after = site.sampled(old), site.sampled(new)
    if before and after and site.has_real_samples(old):
        return Saving(Cost.exactly(count_output(before[0])), Cost.exactly(count_output(after[0])), "sampled")
    return Saving(
        assumed_cost(old).capped() if is_reshaped else ASSUMED_REPLY, assumed_cost(new).capped(), "assumed"
    )
