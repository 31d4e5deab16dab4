"""Writes plain data as YAML in the many ways that people do."""

import codecs
import json
import re

_PLAIN = re.compile(r"[A-Za-z_][\w.$() -]*[\w).]|[a-z]")


def save(data, random):
    """The file's bytes. A `#keep` key becomes a directive."""
    if random.random() < 0.05:
        text = json.dumps(_without_directives(data), indent=random.choice((2, 4))) + "\n"
    else:
        margin = " " * random.choice((0, 0, 0, 2))
        lines = ["# A generated plugin ✓", *_Writer(random).block(data)]
        text = "".join(f"{margin}{line}\n" if line else "\n" for line in lines)
    if random.random() < 0.2:
        text = text.removesuffix("\n")
    if random.random() < 0.2:
        text = text.replace("\n", "\r\n")
    mark, codec = random.choice(
        [(b"", "utf-8")] * 8 + [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
    )
    return mark + text.encode(codec)


def _without_directives(data):
    if isinstance(data, dict):
        return {key: _without_directives(value) for key, value in data.items() if key != "#keep"}
    return list(map(_without_directives, data)) if isinstance(data, list) else data


class _Writer:
    def __init__(self, random):
        self.random = random
        self.indent = random.choice((2, 2, 3, 4))
        self.dash_indent = random.choice((0, self.indent))
        self.flow_share = random.choice((0, 0.1, 0.4))
        self.comment_share = random.choice((0, 0.1, 0.3))
        self.comments = 0

    def comment(self, lead):
        if self.random.random() >= self.comment_share:
            return ""
        self.comments += 1
        return f"{lead}# note {self.comments}: é"

    def scalar(self, value):
        if not isinstance(value, str):
            return json.dumps(value)
        if _PLAIN.fullmatch(value) and self.random.random() < 0.8:
            return value
        return json.dumps(value) if self.random.random() < 0.4 else "'" + value.replace("'", "''") + "'"

    def flow(self, value):
        if isinstance(value, dict):
            return (
                "{"
                + ", ".join(f"{key}: {self.flow(each)}" for key, each in value.items() if key != "#keep")
                + "}"
            )
        return f"[{', '.join(map(self.flow, value))}]" if isinstance(value, list) else self.scalar(value)

    def block(self, value):
        lines = []
        for key, each in value.items() if isinstance(value, dict) else ((None, each) for each in value):
            if key == "#keep":
                continue
            if key is None and self.random.random() < 0.2:
                lines.append("")
            if (key is None or lines) and (comment := self.comment("")):
                lines.append(comment)
            lines += self.item(each) if key is None else self.entry(key, each)
        return lines

    def item(self, value):
        keep = (
            value.get("action_activity", value.get("return", {})).get("#keep")
            if isinstance(value, dict)
            else None
        )
        above = [f"# refactor: keep {keep}"] if keep else []
        if not isinstance(value, dict) or self.random.random() < self.flow_share / 3:
            return [*above, f"- {self.flow(value)}{self.comment('  ')}"]
        first, *rest = self.block(value)
        return [*above, f"- {first}", *_indented(rest, 2)]

    def entry(self, key, value):
        if isinstance(value, str) and self.random.random() < 0.08:
            return [
                f"{key}: {self.random.choice(('>-', '|-'))}{self.comment(' ')}",
                " " * self.indent + value,
            ]
        if (
            not value
            or not isinstance(value, dict | list)
            or (key != "activities" and self.random.random() < self.flow_share)
        ):
            return [f"{key}: {self.flow(value)}{self.comment('  ')}"]
        step = self.indent if isinstance(value, dict) else self.dash_indent
        return [f"{key}:{self.comment(' ')}", *_indented(self.block(value), step)]


def _indented(lines, columns):
    return [" " * columns + line if line else line for line in lines]
