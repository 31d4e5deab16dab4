"""What to tell a builder who has not said what to keep."""

from refactorer.engine.rules import Finding
from refactorer.english.words import listed
from refactorer.expr.printer import print_path
from refactorer.expr.projection import EACH, field_values, print_field_path, values_at
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.fields.suggestions import WORTH_SUGGESTING, suggested_keep
from refactorer.outputs.sites import Site
from refactorer.tokens.counting import compact_json, count_output

from .parts import RawPart

_WORTH_A_WARNING = 200  # tokens
_HEAVIEST_SHOWN = 3
_RECORDS_WEIGHED = 200


def advice_on(site: Site, part: RawPart, is_chained: bool) -> Finding | None:
    action, sample = part.reply.action, part.reply.sample
    is_whole = part.source == part.reply.root
    what = (
        f"The raw reply of `{action}`" if is_whole else f"`{print_path(part.source)}`, a raw part of a reply,"
    )
    node = part.mapper.node or site.node
    values = site.sampled_at(part.source)
    if sample is None or not values:
        if is_chained:
            return None
        cure = f"Say what it needs with `# refactor: keep id, ...`, or save a successful reply as `{site.context.settings.samples_dir}/{action}.json` for a suggestion"
        return Finding(node, f"{what} reaches the model. {cure}.", "info")
    paths, saved = suggested_keep(values[0], _read(site, part), site.surroundings.speaks_of)
    size = count_output(values[0])
    keep = ", ".join(print_field_path((*part.keys, *path)) for path in paths) or "id, ..."
    if sample.is_from_schema:
        return Finding(
            node, f"{what} reaches the model. Trim it with `# refactor: keep {keep}` above it.", "info"
        )
    if (saved if paths else size) < WORTH_SUGGESTING:
        return None
    saving = f"would save about {saved:,}" if paths else "would trim it"
    message = (
        f"{what} reaches the model: about {size:,} tokens{_heaviest(values[0])}. `# refactor: keep {keep}` "
        f"above line {site.context.line_of(site.node)} {saving}; add any other field that the model needs."
    )
    return Finding(node, message, "warning" if size >= _WORTH_A_WARNING else "info")


def _read(site: Site, part: RawPart) -> list[DataPath]:
    try:
        paths = [
            read.path[len(part.keys) :]
            for read in site.later_reads
            if read.path[: len(part.keys)] == part.keys
        ]
    except CannotRewrite:
        return []
    return [tuple(EACH if isinstance(step, int) else step for step in path) for path in paths if path]


def _heaviest(value: Value) -> str:
    """The fields that hold the most, short of those that hold nearly everything."""
    whole = len(compact_json(value))
    weights: dict[DataPath, int] = {}
    pending: list[DataPath] = [()]
    while pending:
        holder = pending.pop()
        records = values_at(value, holder)
        steps = (path for record in records[:_RECORDS_WEIGHED] for path in _first_steps(record))
        for step in dict.fromkeys(steps):
            path = (*holder, step)
            found = values_at(value, path)
            weight = len(compact_json(found))
            if (step == EACH or weight > 0.8 * whole) and field_values(found[:1]).keys() - {(EACH,)}:
                pending.append(path)
            else:
                weights[path] = weight
    top = sorted(weights, key=lambda path: -weights[path])[:_HEAVIEST_SHOWN]
    shares = [
        f"`{print_field_path(path)}` ({min(100, weights[path] * 100 // whole)}%)"
        for path in top
        if path != (EACH,)
    ]
    return f", most of all in {listed(shares)}" if shares else ""


def _first_steps(value: Value) -> list[str]:
    return list(value) if isinstance(value, dict) else [EACH] if isinstance(value, list) and value else []
