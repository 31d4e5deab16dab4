"""`instructions-select-fields`: fields that an instruction asks the model to pick are mapped directly."""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields, literal_text
from refactorer.expr.projection import EACH
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath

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
            try:
                if fix := _fix(site, (*keys, key), holder, text):
                    yield Finding(field.node, _MESSAGE, fix=fix)
            except CannotRewrite as reason:
                yield Finding(field.node, f"{_MESSAGE} Not mapped: {reason}.")


def _fix(site: Site, keys: DataPath, holder: Fields, text: str) -> Fix | None:
    siblings = {name: each for name, each in holder.fields.items() if name not in INSTRUCTION_KEYS}
    wrong_guesses: set[int] = set()
    while (instruction := read_instruction(text, wrong_guesses)).selections:
        try:
            choices = choose(site, instruction, siblings)
        except NotASelection as guess:
            wrong_guesses.add(guess.origin)
            continue
        if read_instruction(instruction.rest, wrong_guesses=range(len(text))).selections:
            raise CannotRewrite(
                "its wording on style is tangled with the fields. Give each a sentence of its own"
            )
        return selection_fix(site, keys, holder, instruction, choices)
    return None


RULE = Rule("instructions-select-fields", check, order=40)
