"""Reads a template as the data that it prints."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from refactorer.english.words import singular, words
from refactorer.expr.guards import guarded, map_over
from refactorer.expr.mappers import RESERVED_KEYS, Fields, Mapper, Operator, Template, expression, operator
from refactorer.expr.projection import EACH, name_for, unused
from refactorer.expr.references import PLATFORM_ROOTS
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.templates import Part, Section, Variable, parse_template
from refactorer.expr.tree import DataPath, Name, Text, path_expr
from refactorer.expr.values import Value
from refactorer.fields.sources import plain_path
from refactorer.outputs.sites import Site

from .links import Link, with_links
from .wording import Printed, informative_wording

_COMMON_FIELDS = frozenset(
    {"id", "name", "title", "status", "state", "type", "date", "url", "email", "description", "amount"}
)
_PLURAL_RECORDS = frozenset(
    {"details", "settings", "preferences", "stats", "totals", "attributes", "properties", "fields", "metrics"}
)
_LIST_OPERATORS = ("MAP", "FILTER", "SORT", "FLATTEN")


@dataclass
class _Level:
    """The template itself, or one loop in it."""

    source: DataPath | None = None  # of the element, where a sample can show it
    fields: dict[str, Mapper] = field(default_factory=dict)
    names: dict[object, str] = field(default_factory=dict)

    def add(self, identity: object, name: str, mapper: Mapper) -> str:
        if identity not in self.names:
            name = f"all_{name}" if name in RESERVED_KEYS else name or "value"
            self.names[identity] = unused(name, self.fields)
            self.fields[self.names[identity]] = mapper
        return self.names[identity]


class TemplateReader:
    def __init__(self, site: Site, render: Operator) -> None:
        self.site = site
        self.arguments = render.arguments
        self.is_understood = isinstance(render.get("args"), Fields | None)

    def has_loop(self, parts: Sequence[Part]) -> bool:
        sections = [part for part in parts if isinstance(part, Section)]
        return any(self._is_loop(each, [_Level()]) or self.has_loop(each.body) for each in sections)

    def structure(self, parts: Sequence[Part]) -> Mapper:
        if not self.is_understood:
            raise CannotRewrite("its `args` are not written out. Name each of them")
        top = _Level()
        self._read(parts, [top], "")
        return Fields(top.fields)

    def _read(self, parts: Sequence[Part], levels: list[_Level], list_name: str) -> None:
        if any(isinstance(part, Variable) and part.name == "else" for part in parts):
            raise CannotRewrite("it has an `{{else}}`, which no mapping can carry. Map it by hand")
        printed: list[str | Printed] = []
        for part in with_links(parts):
            if isinstance(part, str):
                printed.append(part)
            elif isinstance(part, Link):
                printed.append(Printed(self._link(part, levels)))
            elif isinstance(part, Variable):
                printed.append(
                    Printed(self._add(part.name, levels[: -1 if part.is_outer and levels[1:] else None]))
                )
            elif self._is_loop(part, levels):
                printed.append(Printed(self._loop(part, levels), is_list=True))
            else:
                printed += self._conditional(part, levels, [each for each in parts if each is not part])
        for name, text in informative_wording(printed, list_name):
            levels[0].add((name, text), name, expression(Text(text)))

    def _link(self, link: Link, levels: list[_Level]) -> str:
        text, arguments = "", {}
        for piece in link.pieces:
            if isinstance(piece, str):
                text += piece
                continue
            key = self._add(piece.name, levels[: -1 if piece.is_outer and levels[1:] else None])
            arguments[key] = self._look_up(
                piece.name, levels[: -1 if piece.is_outer and levels[1:] else None]
            )[2]
            text += "{{" + key + "}}" if piece.escaped else "{{{" + key + "}}}"
        built = operator("RENDER", template=Template(text, parse_template(text)), args=Fields(arguments))
        return levels[-1].add(text, "url", built)

    def _loop(self, section: Section, levels: list[_Level]) -> str:
        level, name, items = self._look_up(section.name, levels)
        if level is not levels[-1]:
            raise CannotRewrite(f"it loops over `{section.name}` inside another list. Map it by hand")
        source = self._source(items, level)
        inner = _Level(source and (*source, EACH))
        key = level.add((section.name, section.start), name, items)
        self._read(section.body, [*levels, inner], key)
        if not inner.fields:
            raise CannotRewrite(f"it prints no field of `{section.name}`. Map it by hand")
        if [plain_path(each) for each in inner.fields.values()] != [("item",)]:
            level.fields[key] = map_over(items, Fields(inner.fields))
        return key

    def _conditional(
        self, section: Section, levels: list[_Level], others: Sequence[Part]
    ) -> list[str | Printed]:
        """Text shown only if a value is set, or only if it is not."""
        is_inverted = section.kind in ("^", "unless")
        tags = [part for part in section.body if not isinstance(part, str)]
        is_own_value = all(isinstance(tag, Variable) and tag.name in (section.name, ".") for tag in tags)
        loops_over_it = len(tags) == 1 and isinstance(tags[0], Section) and tags[0].name == section.name
        if tags and not is_inverted and (is_own_value or loops_over_it):
            # It only keeps a label from standing beside nothing.
            self._read(
                [Variable(section.name, 0) if isinstance(p, Variable) else p for p in section.body],
                levels,
                "",
            )
            return []
        if tags:
            raise CannotRewrite(
                f"it shows some values only depending on `{section.name}`. Use `CONDITIONAL()`, by hand"
            )
        text = " ".join("".join(map(str, section.body)).split())
        if section.name.startswith("@") or not text.strip(",;| "):
            return []
        is_looped = any(
            isinstance(other, Section) and other.name == section.name and other.kind in ("#", "each")
            for other in others
        )
        name = self._look_up(section.name, levels)[1] if is_looped else self._add(section.name, levels)
        levels[0].add((section.kind, name, text), f"if_{'no_' * is_inverted}{name}", expression(Text(text)))
        return []

    def _add(self, tag: str, levels: list[_Level]) -> str:
        level, name, mapper = self._look_up(tag, levels)
        if len(levels) > 1 and self._may_be_either(tag, levels[-1]):
            outer, outer_name, outer_mapper = self._look_up(tag, levels[:1])
            outer.add(plain_path(outer_mapper) or tag, outer_name, outer_mapper)
            level, mapper = levels[-1], expression(path_expr(("item", *tag.split("."))))
        return level.add(plain_path(mapper) or tag, name, mapper)

    def _may_be_either(self, tag: str, inner: _Level) -> bool:
        """An argument is printed only for the elements that have no field of its name."""
        root = tag.partition(".")[0]
        if root not in self.arguments:
            return False
        elements = self.site.sampled_at(inner.source) if inner.source else []
        having = [isinstance(each, dict) and root in each for each in elements]
        return any(having) and not all(having) if having else root in _COMMON_FIELDS

    def _look_up(self, tag: str, levels: list[_Level]) -> tuple[_Level, str, Mapper]:
        """The level that the value belongs to, a name for it, and its mapper there."""
        steps: DataPath = tuple(int(step) if step.isdecimal() else step for step in tag.split(".") if step)
        inner = levels[-1]
        if len(levels) > 1:
            if tag.startswith("@"):
                if tag != "@index":
                    raise CannotRewrite(f"`{tag}` has no documented counterpart. Map it by hand")
                return inner, "index", expression(path_expr(("loop", "index0")))
            if steps[:1] in ((), ("this",)) or self._is_of_element(steps, levels):
                steps = steps[1:] if steps[:1] == ("this",) else steps
                return inner, name_for(steps), guarded(expression(Name("item")), steps)
        if steps and (argument := self.arguments.get(str(steps[0]))):
            return levels[0], name_for(steps), guarded(argument, steps[1:])
        if (len(steps) < 2 and steps[:1] != ("response",)) or steps[0] not in (
            *PLATFORM_ROOTS,
            "item",
            "loop",
        ):
            raise CannotRewrite(f"nothing gives `{tag}`. Add it to `args`")
        return (
            levels[0],
            name_for(steps[-2:] if len(steps) > 3 else steps[1:]) or "items",
            guarded(expression(path_expr(steps[:1])), steps[1:]),
        )

    def _is_of_element(self, steps: DataPath, levels: list[_Level]) -> bool:
        """Mustache looks in the element first, then further out."""
        has_it = [bool(each.source and self.site.sampled_at((*each.source, steps[0]))) for each in levels[1:]]
        if has_it[-1] or steps[0] in PLATFORM_ROOTS:
            return has_it[-1]
        if any(has_it):
            raise CannotRewrite(f"`{steps[0]}` belongs to an outer list. Bind it with `EVAL()`, by hand")
        inner = levels[-1].source
        if (
            len(levels) > 2
            and str(steps[0]) not in self.arguments
            and not (inner and self.site.sampled_at(inner))
        ):
            raise CannotRewrite(
                f"only a sample can show which of the nested lists has `{steps[0]}`. Save one"
            )
        return str(steps[0]) not in self.arguments

    def _source(self, mapper: Mapper, level: _Level) -> DataPath | None:
        path = plain_path(mapper)
        return (*level.source, *path[1:]) if path and path[0] == "item" and level.source else path

    def _is_loop(self, section: Section, levels: list[_Level]) -> bool:
        if section.kind != "#":
            return section.kind == "each"
        try:
            level, _, items = self._look_up(section.name, levels)
        except CannotRewrite:
            return False
        source = self._source(items, level)
        values: list[Value] = [
            each for each in (self.site.sampled_at(source) if source else ()) if each is not None
        ]
        if values or getattr(items, "name", "") in _LIST_OPERATORS:
            return not values or isinstance(values[0], list)
        # Without a sample, only the name tells a list from a record or a flag.
        names = ((words(str(name)) or ("",))[-1] for name in (section.name, *(source or ())[-1:]))
        prints_elements = any(
            not isinstance(part, str) and part.name != section.name for part in section.body
        )
        plurals = (name for name in names if name not in _PLURAL_RECORDS)
        return prints_elements and any(
            singular(name) != name or name in ("list", "people") for name in plurals
        )
