"""What to tell a builder who has not said what to keep."""

from collections.abc import Iterator

from refactorer.engine.rules import Finding, Fix
from refactorer.english.words import listed
from refactorer.expr.projection import EACH, field_values, print_field_path, values_at
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.fields.sources import plain_path, shown_parts
from refactorer.model.record_keys import without_keyed_records
from refactorer.outputs.answers import choice_for
from refactorer.outputs.explaining import what_a_keep_would_save
from refactorer.outputs.sites import Site
from refactorer.tokens.counting import compact_json, full_size

from .parts import RawPart, raw_parts

_WORTH_A_WARNING = 200  # tokens
_HEAVIEST_SHOWN = 3
_RECORDS_WEIGHED = 200


def with_a_fix(site: Site, fix: Fix) -> Finding:
    parts = raw_parts(site, in_lists=True)
    values = [each for part in parts[:1] for each in site.sampled_at(part.source)[:1]]
    is_measured = (
        fix.saving.basis == "sampled" and len(parts) == 1 and bool(values) and EACH not in parts[0].keys
    )
    size = f": about {full_size(values[0]):,} tokens{_heaviest(values[0])}" if is_measured else ""
    what = _name(parts[0]) if len(parts) == 1 else f"More of `{site.name}` than the answer needs"
    is_large = fix.saving.basis == "sampled" and fix.saving.before.low >= _WORTH_A_WARNING
    return Finding(site.node, f"{what} reaches the model{size}.", "warning" if is_large else "info", fix)


def advice_on(site: Site, part: RawPart, is_chained: bool) -> Finding | None:
    """For a part that cannot be trimmed without the builder."""
    action, sample = part.reply.action, part.reply.sample
    node, values = part.mapper.node or site.node, site.sampled_at(part.source)
    if sample is None or not values:
        cure = f"Say what it needs with `# refactor: keep id, ...`, or save a successful reply as `{site.context.settings.samples_dir}/{action}.json`"
        return None if is_chained else Finding(node, f"{_name(part)} reaches the model. {cure}.", "info")
    size = full_size(values[0])
    if size < _WORTH_A_WARNING and not sample.is_from_schema:
        return None
    weight = "" if sample.is_from_schema else f": about {size:,} tokens{_heaviest(values[0])}"
    cure = f"`refactor fields {action}` lists its fields. Name those that the model needs in `# refactor: keep ...` above line {site.context.line_of(site.node)}"
    choice = choice_for(site.context, site.surroundings, action) if part.source == part.reply.root else None
    found = (
        what_a_keep_would_save(site.context, action, choice) if choice and not sample.is_from_schema else ()
    )
    return Finding(
        node,
        f"{_name(part)} reaches the model{weight}. {next((f'It stays whole, since {each}' for each in found), f'{cure}.')}",
        "info" if sample.is_from_schema else "warning",
    )


def advice_on_loops(site: Site) -> Iterator[Finding]:
    for reply in (each for each in site.looped_replies if each.sample and not site.keep):
        parts = (part for _, part in shown_parts(site.output_mapper) if plain_path(part) == reply.root[:2])
        settings, size = (
            site.context.settings.action(reply.action),
            full_size(reply.sample.value if reply.sample else None),
        )
        is_raw = not (
            settings.keep
            or settings.hide
            or site.context.catalog.compound_action(reply.action, site.context.file.path)
        )
        for part in parts if is_raw and size >= _WORTH_A_WARNING else ():
            yield Finding(
                part.node or site.node,
                f"The raw reply of `{reply.action}` reaches the model once for each turn of its loop: about {size:,} tokens a turn."
                f" List the fields that it needs as `keep` under `[actions.{reply.action}]`, and allow `hides-fields`; `refactor fields {reply.action}` shows them.",
            )


def _name(part: RawPart) -> str:
    if part.source == part.reply.root:
        return f"The raw reply of `{part.reply.action}`"
    return f"`{print_field_path(part.source)}`, a raw part of a reply,"


def _heaviest(value: Value) -> str:
    """The fields that hold the most, short of those that hold nearly everything."""
    whole, shape = len(compact_json(value)), without_keyed_records(value)
    weights: dict[DataPath, int] = {}
    pending: list[DataPath] = [()]
    while pending:
        holder = pending.pop()
        records = values_at(shape, holder)
        steps = (path for record in records[:_RECORDS_WEIGHED] for path in _first_steps(record))
        for step in dict.fromkeys(steps):
            path = (*holder, step)
            found = values_at(value, path)
            weight = len(compact_json(found))
            if (step == EACH or weight > 0.8 * whole) and field_values(values_at(shape, path)[:1]).keys() - {
                (EACH,)
            }:
                pending.append(path)
            else:
                weights[path] = weight
    top = sorted(weights, key=lambda path: -weights[path])[:_HEAVIEST_SHOWN]
    shares = [
        f"`{print_field_path(path)}` ({min(100, weights[path] * 100 // whole)}%)"
        for path in top
        if path != (EACH,)
    ]
    return f", mostly in {listed(shares)}" if shares else ""


def _first_steps(value: Value) -> list[str]:
    return list(value) if isinstance(value, dict) else [EACH] if isinstance(value, list) and value else []
