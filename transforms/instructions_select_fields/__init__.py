"""`instructions-select-fields`: fields that an instruction asks the model to pick are mapped directly."""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields, literal_text
from refactorer.expr.projection import EACH
from refactorer.expr.rewriting import CannotRewrite

from ..outputs.sites import Site, shown_parts, sites
from .choice import NotASelection, choose
from .fix import selection_fix
from .instruction import read_instruction

_MESSAGE = "This instruction has the model pick the fields, so it reads the whole reply and may pick differently each time."
_LONGEST_INSTRUCTION = 5_000


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        # One fix may cut down what another's instruction is about, so they go one to a pass.
        for finding in _check_site(site):
            yield finding
            if finding.fix:
                break


def _check_site(site: Site) -> Iterator[Finding]:
    for keys, holder in shown_parts(site.output_mapper):
        if not isinstance(holder, Fields) or EACH in keys:
            continue
        for key, field in holder.fields.items():
            text = literal_text(field) if key in INSTRUCTION_KEYS else None
            if not text or len(text) > _LONGEST_INSTRUCTION or field.node is None:
                continue
            instruction = read_instruction(text)
            if not instruction.selections:
                continue
            siblings = {name: each for name, each in holder.fields.items() if name not in INSTRUCTION_KEYS}
            try:
                choices = choose(site, instruction, siblings)
                yield Finding(
                    field.node, _MESSAGE, fix=selection_fix(site, (*keys, key), holder, instruction, choices)
                )
            except NotASelection:
                continue
            except CannotRewrite as reason:
                yield Finding(field.node, f"{_MESSAGE} Not mapped: {reason}.")


RULE = Rule("instructions-select-fields", check, order=40)
