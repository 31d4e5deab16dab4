"""A workspace on disk, and the command line run in it."""

import contextlib
import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from typer.testing import CliRunner

from refactorer.cli.main import app


def load_yaml(data):
    """By ruamel.yaml's own loader, which shares nothing with the span tree."""
    return next(iter(YAML(typ="safe", pure=True).load_all(data)))


@dataclass
class Workspace:
    root: Path

    def write(self, name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        elif isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n")
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def text(self, name):
        return (self.root / name).read_bytes().decode()

    def load(self, name):
        return load_yaml((self.root / name).read_bytes())

    def files(self):
        names = (path.relative_to(self.root) for path in sorted(self.root.rglob("*")) if path.is_file())
        return {
            name.as_posix(): (self.root / name).read_bytes()
            for name in names
            if name.parts[0][0] != "." and ".refactor" not in name.parts
        }

    def run(self, *arguments, stdin=None):
        with contextlib.chdir(self.root):
            return CliRunner().invoke(app, list(arguments), input=stdin, catch_exceptions=False)

    def report(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json").stdout)

    def findings(self, *arguments):
        report = self.report("plan", *arguments)
        assert report["errors"] == []
        return report["findings"]
