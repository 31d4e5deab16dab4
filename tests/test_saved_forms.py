"""A file as people really save it gives the same result, in its own style."""

import codecs
import json
import textwrap

import pytest
from support.promises import apply_and_check
from support.texts import CHAIN
from support.workspace import Workspace, load_yaml

from refactorer.workspace.encoding import decode_loosely

FORMS = {
    "crlf": CHAIN.replace("\n", "\r\n").encode(),
    "bom": codecs.BOM_UTF8 + CHAIN.encode(),
    "utf-16": CHAIN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CHAIN.encode("utf-16-be"),
    "no final newline": CHAIN.rstrip().encode(),
    "json": json.dumps(load_yaml(CHAIN), indent=2).encode(),
    "one line of flow": json.dumps(load_yaml(CHAIN)).encode(),
    "indented": textwrap.indent(CHAIN, "    ").encode(),
    "dashes at the margin": CHAIN.replace("\n  ", "\n").encode(),
    "an anchor": CHAIN.replace("data_type: integer", "data_type: &kind integer").encode(),
    "several documents": f"---\n{CHAIN}---\nother: 1\n".encode(),
    "trailing spaces": CHAIN.replace("\n", "  \n").encode(),
}


def as_data(files):
    return {name: load_yaml(decode_loosely(data)) for name, data in files.items()}


@pytest.mark.parametrize("data", FORMS.values(), ids=FORMS)
def test_same_result(data, workspace, tmp_path):
    clean = Workspace(tmp_path / "clean")
    clean.write("plugin.yaml", CHAIN)
    clean.run("apply")
    workspace.write("plugin.yaml", data)
    _, after, report = apply_and_check(workspace)
    assert len(report["files"]) == 2
    assert as_data(after) == as_data(clean.files())


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_samples(codec, workspace):
    workspace.write(
        "p.yaml",
        "- action_activity: {action_name: get, output_mapper: {system_instructions: Show only the name.}}",
    )
    workspace.write(
        "samples/get.json", json.dumps({"name": "é", "x": 1}, indent="\t", ensure_ascii=False).encode(codec)
    )
    workspace.run("apply")
    assert workspace.load("p.yaml")[0]["action_activity"]["output_mapper"] == {"name": "response.name"}


def test_fenced_blocks_of_a_named_markdown_file(workspace):
    step = "- action:\n    action_name: get_user\n    input_mapper: {id: data.id}\n    output_key: user\n"
    fence = f"```yaml\n{step}```"
    text = f"# Guide é\n\n{fence}\n\n1. Then:\n\n{textwrap.indent(fence, '   ')}\n\n```python\ninput_mapper: 1\n```\n"
    workspace.write("guide.md", text)
    assert workspace.findings() == []
    assert [each["line"] for each in workspace.findings("guide.md", "--select", "legacy-syntax")] == [6, 15]
    workspace.run("apply", "guide.md")
    assert workspace.text("guide.md") == text.replace("input_mapper: {", "input_args: {")


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_no_other_encoding_is_guessed(codec, workspace):
    data = f"# café\n{CHAIN}".encode(codec)
    workspace.write("p.yaml", data)
    result = workspace.run("apply")
    assert (result.exit_code, workspace.files()) == (2, {"p.yaml": data})
    assert result.stderr.endswith("save the file as UTF-8\n")
