"""The names with which expressions start: each must be bound where it stands."""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding
from refactorer.english.words import listed
from refactorer.errors import one_slip_from
from refactorer.expr.mappers import Template, is_a_bare_word
from refactorer.expr.references import PLATFORM_ROOTS, Reference, references
from refactorer.model.compound import walk_steps
from refactorer.model.user import USER_ATTRIBUTES
from refactorer.outputs.places import Place, places
from refactorer.source.nodes import Scalar
from refactorer.source.scalars import source_span

_ELSEWHERE = {
    "response": "Only an activity's output mapper has a `response`. Read an earlier reply as `data.<output_key>`.",
    "item": "`item` is only known inside `MAP()` and the like. Use the name that this loop or lambda gives its element.",
    "error_data": "`error_data` is only known inside a `catch`. Remove it here.",
    **{
        root: f"The reference has no `{root}.`, so this may be null. Write `data.` in its place."
        for root in ("steps", "input", "inputs")
    },
}
_USER_ALIASES = {"email": "email_addr", "email_address": "email_addr", "name": "full_name"}


def unbound_names(context: Context) -> Iterator[Finding]:
    steps = (step for action in context.file.compound_actions for step in walk_steps(action.steps))
    loop_names = {name for step in steps for name in step.loop_names}
    for place in places(context):
        told = set()
        for each in references(place.mapper):
            node = each.leaf.node
            message = "" if each.maybe_local else _problem(each, place, loop_names)
            if message and isinstance(node, Scalar) and (node, message) not in told:
                told.add((node, message))
                yield Finding(
                    node, message, span=source_span(context.file.document, node, each.start, each.ends[-1])
                )


def _problem(reference: Reference, place: Place, loop_names: set[str]) -> str:
    root, leaf = str(reference.path[0]), reference.leaf
    if root in place.roots:
        return _of_the_user(reference) if root == "meta_info" else ""
    if root == place.slot:
        return f"A validation rule reads the slot as `value`, not as `{root}`. Write that."
    is_a_tag = isinstance(leaf, Template)
    is_rendered = is_a_tag and leaf is not place.mapper
    if not is_a_tag and root not in PLATFORM_ROOTS and (root in place.data_keys() or is_a_bare_word(leaf)):
        return ""  # `legacy-syntax` has a fix for it
    known = (each for each in place.roots | reference.shadowed if len(each) > 2)
    if (
        root not in PLATFORM_ROOTS
        and root not in place.data_keys()
        and (meant := one_slip_from(root.lower(), known))
    ):
        return f"Nothing is named `{root}` (did you mean `{meant}`?), so this is null. Correct it."
    if is_a_tag:
        # What else the tags of a message can read is not documented.
        return (
            f"`{root}` is not among this template's `args`, so it prints nothing. Add it there." * is_rendered
        )
    if root in loop_names:
        return f"`{root}` is only known inside its loop. Read the loop's output under `data` instead."
    cure = f"Write `data.{root}` if it is a slot or an input" + ", or put it in DSL quotes if it is text" * (
        len(reference.path) == 1
    )
    if bound := sorted((reference.shadowed | place.names) - {"loop", "response"}):
        cure += f". Besides `data`, this place knows {listed([f'`{each}`' for each in bound])}"
    return _ELSEWHERE.get(root, f"Nothing is named `{root}` here, so this is null. {cure}.")


def _of_the_user(reference: Reference) -> str:
    """The list of attributes may be incomplete, so only one that is nearly in it is reported."""
    first, second = (*map(str, reference.path[1:3]), "", "")[:2]
    if first != "user":
        is_a_slip = one_slip_from(first.lower(), ["user"])
        return f"`meta_info` has no `{first}`, so this is null. Write `meta_info.user`." if is_a_slip else ""
    meant = second not in USER_ATTRIBUTES and (
        _USER_ALIASES.get(second) or one_slip_from(second, USER_ATTRIBUTES)
    )
    return (
        f"The reference gives the user no `{second}`, so this may be null. Write `meta_info.user.{meant}`."
        if meant
        else ""
    )
