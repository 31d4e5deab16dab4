"""Each paragraph in `pairs/` is two versions of a plugin, written as `«before¦after»`.

Its `#>` lines are what the verifier says, with the lines that it points to.
"""

import re
import textwrap
from pathlib import Path

import pytest
from support.changes import AFTER, BEFORE, files_in, version

from refactorer.verify.workspaces import compare_workspaces

FOLDER = Path(__file__).with_name("pairs")
FIRST = "activities:\n- action_activity:\n    action_name: get_user\n    output_key: user\n"
# Some files hold only a mapper, which is put in these.
FRAMES = {
    "arguments": FIRST + "- action_activity:\n    action_name: send\n    input_mapper:\n      to:\n%s",
    "failures": FIRST + "    output_mapper:\n      it:\n%s- action_activity: {action_name: send}\n",
    "outputs": FIRST + "    output_mapper:\n%s",
}
PAIRS = [
    (path, number, text)
    for path in sorted(FOLDER.glob("*.txt"))
    for number, text in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n"))
]


def written(text, frame, side, root):
    text = version(text, side)
    root.mkdir()
    for name, content in files_in(frame % textwrap.indent(text, " " * 8) if frame else text).items():
        (root / name).write_text(content, encoding="utf-8")
    return root


def line_for(difference):
    weight = ("different" if difference.changes_flow else "listed") + "?" * (not difference.is_certain)
    places = (
        f"{each.path.stem}:{each.position[0]}".removeprefix("plugin:") if each else "-"
        for each in (difference.before, difference.after)
    )
    return f"#> {weight} ({difference.aspect}, {', '.join(places)}): {difference.message}"


@pytest.mark.parametrize(
    ("path", "number", "text"), PAIRS, ids=[f"{each[0].stem}-{each[1]}" for each in PAIRS]
)
def test_what_differs(path, number, text, tmp_path, request):
    source, *expected = re.split(r"\n(?=#>)", text)
    outcome = compare_workspaces(
        *(written(source, FRAMES.get(path.stem), side, tmp_path / str(side)) for side in (BEFORE, AFTER))
    )
    said = [*map(line_for, outcome.differences), *(f"#> error: {each.message}" for each in outcome.errors)]
    if path.stem == "failures":
        said = [each for each in said if "(output" not in each]
    said = said or ["#> same"]
    if request.config.getoption("--update-goldens"):
        paragraphs = path.read_text(encoding="utf-8").strip().split("\n\n")
        paragraphs[number], expected = "\n".join([source, *said]), said
        path.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
    assert said == expected
