"""Two versions of a plugin in one text, written as `«before¦after»`. A line `#: name` starts another file."""

import json
import re
import textwrap

from refactorer.model.catalog import Catalog
from refactorer.model.files import read_file
from refactorer.model.samples import Samples
from refactorer.source.document import Document
from refactorer.verify.changes import check_change
from refactorer.workspace.snapshot import Snapshot

BEFORE, AFTER = 1, 2


def version(text, side):
    return re.sub(r"«(.*?)¦(.*?)»", rf"\{side}", text, flags=re.DOTALL) + "\n"


def files_in(text):
    first, *others = re.split(r"(?m)^#: (.*)\n", text)
    named = zip(["plugin", *others[::2]], [first, *others[1::2]], strict=True)
    return {f"{name}.yaml": content for name, content in named if re.sub(r"(?m)^#.*", "", content).strip()}


class Change:
    """The first version is on disk. A test makes claims about its nodes, and has the second checked."""

    def __init__(self, root, text, samples=None):
        before, after = (files_in(version(textwrap.dedent(text), side)) for side in (BEFORE, AFTER))
        saved = {f"samples/{name}.json": json.dumps(reply) for name, reply in (samples or {}).items()}
        for name, content in {**before, **saved}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content, encoding="utf-8")
        self.root, self.catalog = root, Catalog(Snapshot(root))
        self.drafts = [
            read_file(Document.from_bytes(root / name, content.encode()), named=True)
            for name, content in after.items()
            if content != before.get(name)
        ]

    def unit(self, name="plugin"):
        return self.catalog.file(self.root / f"{name}.yaml").units[0]

    def breaches(self, *claims):
        """Each as its kind and message, with a question mark if it is only a doubt."""
        versions = [(old, new) for new in self.drafts if (old := self.catalog.file(new.path))]
        samples = Samples(self.catalog.snapshot, [])
        found = check_change(versions, claims, self.catalog, self.catalog.with_drafts(self.drafts), samples)
        return [f"{each.kind}{'?' * (not each.is_certain)}: {each.message}" for each in found]
