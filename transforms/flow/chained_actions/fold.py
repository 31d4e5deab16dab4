"""Builds the fix: a new compound action, one activity in place of the group, and every reader rewired."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from refactorer.engine.names import Allotment
from refactorer.engine.rules import Fix
from refactorer.expr.mappers import Mapper, expression, to_draft
from refactorer.expr.printer import print_path
from refactorer.expr.rewriting import CannotRewrite, Redirect, redirect_edits
from refactorer.expr.tree import path_expr
from refactorer.model.process import Case
from refactorer.source.edits import Bare, Draft, Edit, Inline, Insert, Remove, RemoveComment, Set
from refactorer.source.rewrite import NewFile
from refactorer.tokens.savings import Saving
from refactorer.workspace.risks import Reason

from .claims import claims_of
from .comments import carry_comments
from .groups import Element, Group, block_of, members_in
from .later import COUNT
from .naming import action_names, output_key
from .notes import is_kept_in_vain, notes_on
from .pricing import price
from .returns import Return
from .risks import risks_of

_SAVES_NOTHING = (
    "This saves no tokens until the replies are trimmed. So far it only turns several activities into one."
)


class Fold:
    def __init__(self, group: Group) -> None:
        """Raises `CannotRewrite`."""
        self.group = group
        self.result = result = Return(group)
        returns: dict[Case | None, Draft] = {
            each.case: {"return": {"output_mapper": to_draft(result.mapper(each))}} for each in group.endings
        }
        self._carried = list(carry_comments(group, returns.values()))
        steps = [
            result.steps.moved(each, returns, [*self._removals(each), *self._carried_from(each)])
            for each in group.elements
        ]
        self.content: Draft = {"steps": [*steps, *([returns[None]] if None in returns else [])]}

    @cached_property
    def saving(self) -> Saving:
        return price(self.result)

    @cached_property
    def risks(self) -> list[Reason]:
        return list(risks_of(self.result, self.saving))

    def fix(self, used_keys: set[str]) -> Fix:
        """Raises `CannotRewrite`. Adds the new activity's output key to `used_keys`."""
        group, result = self.group, self.result
        declarations = self._declarations()
        target = self._allot(declarations)
        # A key of the group is free again, unless something else writes or reads it.
        own = {each.label for each in group.members if group.flow.belongs_to(each.activity)}
        key = output_key(
            group,
            [each for each in group.members if result.shown[each].paths],
            {*(each.name for each in result.fields), *result.computed_names},
            lambda key: key in used_keys and key not in own,
        )
        used_keys.add(key)

        # Where the compound action exists already, the comments have nowhere to move to, and stay.
        edits: list[Edit] = [Remove(block_of(each).node, moved=not target.exists) for each in group.elements]
        edits += (removal for each in group.elements for removal in self._removals(each))
        edits.append(Insert(block_of(group.elements[-1]).node, self._activity(target.name, key)))
        edits += self._reader_edits(key)
        header = [f"Compound action: {target.name}", *declarations]
        return Fix(
            title=f"Fold {len(group.members)} actions into the {'existing ' * target.exists}compound action `{target.name}`",
            edits=edits,
            saving=self.saving,
            new_files=[] if target.exists else [NewFile(target.path, self.content, header)],
            calls=[target.path],
            risks=self.risks,
            notes=[*[_SAVES_NOTHING] * (self.saving.saved <= 0), *notes_on(result)],
            claims=list(claims_of(result)),
        )

    def _carried_from(self, element: Element) -> list[RemoveComment]:
        start, end = self.group.context.file.document.extent(block_of(element).node)
        return [each for each in self._carried if start <= each.comment.start <= end]

    def _removals(self, element: Element) -> list[Edit]:
        """Of the directives that the fold carries out."""
        return [
            directive.removal
            for member in members_in([element])
            for directive in member.directives
            if directive.kind in ("hide", "name")
            or (directive.kind == "keep" and not is_kept_in_vain(self.result, member))
        ]

    def _declarations(self) -> list[str]:
        arguments = self.result.steps.inputs.arguments
        if not arguments:
            return ["Input arguments: none"]
        lines = (
            f"  {a.name}: {a.data_type}, {'required' if a.is_required else 'optional'}" for a in arguments
        )
        return ["Input arguments, to enter in the editor's form:", *lines]

    def _allot(self, declarations: list[str]) -> Allotment:
        context = self.group.context
        directives = (each for member in self.group.members for each in member.directives)
        place = context.file.path, context.line_of(block_of(self.group.elements[0]).node)
        given = context.options.names.get(place)
        chosen = [given] if given else [each.argument for each in directives if each.kind == "name"][:1]
        names = chosen or action_names(self.group)
        if target := context.names.allot(context.file.path, names, self.content, declarations, bool(chosen)):
            return target
        if chosen:
            raise CannotRewrite(f"the name `{chosen[0]}` is in use in this workspace. Choose another")
        raise CannotRewrite("every name that fits its job is in use. Give it one with `# refactor: name ...`")

    def _activity(self, action_name: str, key: str) -> Draft:
        group = self.group
        body: dict[str, Draft] = {"action_name": action_name}
        if group.required_slots:
            body["required_slots"] = Inline(tuple(group.required_slots))
        if arguments := self.result.steps.inputs.arguments:
            body["input_mapper"] = {each.name: to_draft(each.value) for each in arguments}
        body["output_key"] = key
        if group.confirmed:
            body["confirmation_policy"] = Bare("true")
        elif {
            "confirmation_policy" in each.activity.body.entries for each in group.members if each.writes
        } == {True}:
            body["confirmation_policy"] = Bare("false")  # the builder has decided that for each write
        body["wait_execution"] = Bare("true")
        return {group.members[0].activity.body.name: body}

    def _reader_edits(self, key: str) -> Iterator[Edit]:
        result = self.result
        redirects: dict[Mapper, list[Redirect]] = defaultdict(list)
        for read, source in result.carriers.items():
            target = expression(path_expr(("data", key, source.name)))
            is_count = source.path[-1:] == (COUNT,)
            redirects[read.mapper].append(Redirect(read.reference, 2 + len(source.path), target, is_count))
        for mapper, each in redirects.items():
            yield from redirect_edits(mapper, each)
        for name, computed in zip(result.computed_names, result.later.computed, strict=True):
            assert computed.leaf.node is not None
            yield Set(computed.leaf.node, print_path(("data", key, name)))
