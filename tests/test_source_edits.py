"""Every edit operation, against the damage that YAML fixers have done."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

from refactorer.source.document import Document
from refactorer.source.edits import EditError, Insert, Moved, Remove, Set, Substitute
from refactorer.source.rewrite import NewFile, prepare, rewrite
from refactorer.source.scalars import source_span

# Each has a list `items` whose first item has a `target` that holds the word "old".
HAZARDS = {
    "comments around": "items:\n  # above\n  - first: 1\n    # own\n    target: old  # beside\n    # next's\n    last: 2\n  - b\n",
    "a bare hash": "items:\n  - target: old #\n    #\n    last: 2\n  - b\n",
    "comments indented oddly": "items:\n  - first: 1\n# left\n    target: old\n         # right\n    last: 2\n  - b\n",
    "comments in a flow mapping": "items:\n  - {\n      first: 1, # one\n      target: old, # two\n      last: 2 # three\n    }\n  - b\n",
    "one-line flow": "items: [{first: 1, target: old}, b]  # end\n",
    "json": '{"items": [{"target": "old", "last": 2}, "b"]}',
    "indentation indicator": "items:\n  - target: |3\n         old\n       text\n    last: 2\n  - b\n",
    "stripped literal": "items:\n  - target: |-  # header\n      old # not a comment  \n      more\n\n    last: 2\n  - b\n",
    "kept folded": "items:\n  - first: 1\n    target: >+\n      old\n        deeper\n      back\n\n\n    last: 2\n  - b\n",
    "block scalar last": "items:\n  - first: 1\n    target: >\n      old\n\n  - b\n",
    "neighbour is a block scalar": "items:\n  - first: |\n      # text\n      kept  \n\n    target: old\n  - b\n",
    "quoted yes": 'items:\n  - first: "YES"\n    target: "old"\n  - b\n',
    "continued with a backslash": 'items:\n  - first: 1\n    target: "a\\\\b \\\n      old \\u00e9"\n  - b\n',
    "doubled quote": "items:\n  - first: 1\n    target: 'it''s\n      old'\n  - b\n",
    "dashes not indented": "items:\n- first: 1\n  target: old\n- b\nafter: 1\n",
    "indented as a whole": "   items:\n       -   first: 1\n           target: old\n       -   b\n",
    "no final newline": "items:\n  - first: 1\n    target: old\n  - b",
    "crlf": "items:\r\n  - first: 1\r\n    target: old # beside\r\n  - b\r\n",
    "lone cr": "items:\r  - first: 1\r    target: old # beside\r  - b\r",
    "several documents": "%YAML 1.2\n---\nitems:\n  - first: 1\n    target: old\n  - b\n...\n---\n# second\nother: 1\n",
    "tags": "items:\n  - first: !!str 1\n    target: !!str old\n  - b\n",
    "an anchor elsewhere": "base: &base {x: 1}\nitems:\n  - first: 1\n    target: old\n  - <<: *base\n",
    "emoji and accents": "name: 🎉 é\nitems:\n  - first: 🎉🎉\n    target: 🎉 old\n  - b\n",
    "line separator": 'name: "a\u2028b"\nitems:\n  - first: 1\n    target: old\n  - b\n',
}
each_hazard = pytest.mark.parametrize("text", HAZARDS.values(), ids=HAZARDS)


def load(text):
    return list(YAML(typ="safe", pure=True).load_all(text))


def opened(text):
    document = Document(Path("file.yaml"), text)
    item = document.roots[0].entries["items"].children[0]
    data = load(text)
    return document, item, item.entries["target"], data, data[0]["items"][0]


def edited(document, edits, expected, new_files=()):
    result = rewrite(document, [prepare(document, edits, new_files)])
    text = result.document.text
    assert load(text) == expected
    comments = [comment.text for each in (result.document, *result.created) for comment in each.comments]
    assert sorted(comments) == sorted(comment.text for comment in document.comments)
    assert text.endswith(("\n", "\r")) == document.text.endswith(("\n", "\r"))
    assert ("\r" in text, "\n" in text) == ("\r" in document.text, "\n" in document.text)
    assert text.startswith(document.text[: document.text.index("items")])
    return result


@each_hazard
@pytest.mark.parametrize(
    "value", ["new", "YES", "1.0", "a: b # c", "two\nlines\n", "'\"\\", {"k": ["v", "no"]}]
)
def test_set(text, value):
    document, _, target, data, item = opened(
        text.replace("!!str old", "old") if isinstance(value, dict) else text
    )
    item["target"] = value
    edited(document, [Set(target, value)], data)


@each_hazard
def test_rename_a_key(text):
    document, _, target, data, item = opened(text)
    item["renamed"] = item.pop("target")
    assert edited(document, [Set(target.key, "renamed")], data).document.text == text.replace(
        "target", "renamed"
    )


@each_hazard
def test_substitute_changes_only_its_characters(text):
    document, _, target, data, item = opened(text)
    start = target.value.index("old")
    assert text[slice(*source_span(document, target, start, start + 3))] == "old"
    item["target"] = item["target"].replace("old", "fresh")
    result = edited(document, [Substitute(target, start, start + 3, "fresh")], data)
    assert result.document.text == text.replace("old", "fresh")


@each_hazard
def test_substitute_text_that_needs_quoting(text):
    document, _, target, data, item = opened(text)
    start = target.value.index("old")
    item["target"] = item["target"].replace("old", 'a["it\'s"]: #')
    edited(document, [Substitute(target, start, start + 3, 'a["it\'s"]: #')], data)


@each_hazard
def test_insert_an_entry_and_an_item(text):
    document, node, target, data, item = opened(text)
    item["added"] = {"k": "on"}
    data[0]["items"].insert(1, "between")
    edited(document, [Insert(target, {"k": "on"}, "added"), Insert(node, "between")], data)


@each_hazard
def test_remove_an_entry(text):
    document, _, target, data, item = opened(text)
    del item["target"]
    edited(document, [Remove(target)], data)


@each_hazard
def test_move_an_item_to_another_file(text):
    document, node, _, data, item = opened(text)
    del data[0]["items"][0]
    new = NewFile(Path("new.yaml"), {"deeper": {"steps": [Moved(document, node)]}})
    result = edited(document, [Remove(node, moved=True)], data, [new])
    assert load(result.created[0].text) == [{"deeper": {"steps": [item]}}]


def test_a_trailing_comment_stays_on_its_line():
    document, _, target, data, item = opened(HAZARDS["comments around"])
    item.update(target="new", added="x")
    result = edited(document, [Set(target, "new"), Insert(target, "x", "added")], data)
    assert "    target: new  # beside\n    added: x\n    # next's\n    last: 2\n" in result.document.text


@pytest.mark.parametrize("other", ["*shared", "{<<: *shared}"])
def test_an_edit_that_would_reach_through_an_alias_is_refused(other):
    document, _, target, *_ = opened(f"items:\n  - &shared\n    target: old\n  - {other}\n")
    with pytest.raises(EditError, match="anchor"):
        rewrite(document, [prepare(document, [Set(target, "new")])])
