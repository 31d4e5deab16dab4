"""`refactor fields`, and the same tree with ticks in `apply --interactive`."""

import sys
import time

import pexpect
import pyte
import pytest
from test_folds import seen

API = "https://api.example.com/v2/bikes/1234567890"
BIKE = {
    "id": 5,
    "label": "Blue 12",
    "battery": 81,
    "dock": {"name": "North", "self": API},
    "note": "word " * 40,
}
DOWN, LEFT = "\x1b[B", "\x1b[D"


@pytest.fixture
def bike(workspace):
    workspace.write("samples/get_bike.json", BIKE)
    workspace.write(
        "p.yaml",
        """
        description: Finds a bike and tells the user its label and battery.
        activities:
          - action_activity:
              action_name: get_bike
              output_key: bike
        """,
    )
    return workspace


def by_path(workspace, action="get_bike"):
    return {each["path"]: each for each in workspace.report("fields", action)["fields"]}


def test_each_field_has_its_tokens_its_value_and_its_fate(bike):
    fields = by_path(bike)
    assert [path for path, each in fields.items() if each["keep"]] == ["id", "label", "battery"]
    assert (fields["battery"]["value"], fields["battery"]["why"]) == (81, "the user is told “battery”")
    assert fields["note"]["tokens"] > 40 > fields["dock"]["tokens"] > fields["dock.self"]["tokens"]
    lines = [line.split() for line in bike.run("fields", "get_bike").stdout.splitlines()]
    assert ["drop", "name", str(fields["dock.name"]["tokens"]), '"North"'] in [each[:4] for each in lines]


def test_readers_are_followed_through_a_compound_action(bike):
    bike.write(
        "compound_actions/find.yaml",
        """
        steps:
          - action: {action_name: get_bike, output_key: found}
          - action: {action_name: get_log, input_args: {bike: data.found.id}, output_key: log}
          - return:
              output_mapper: {place: data.found.dock, label: data.found.label}
        """,
    )
    bike.write(
        "p.yaml",
        """
        activities:
          - action_activity: {action_name: find, output_key: bike}
          - content_activity: {text: "At {{data.bike.place.name}}."}
        """,
    )
    fields = by_path(bike)
    assert {path: each["readers"] for path, each in fields.items() if each["readers"]} == {
        "id": [{"path": "compound_actions/find.yaml", "line": 3}],
        "dock.name": [{"path": "p.yaml", "line": 3}],
    }
    assert (fields["label"]["why"], fields["note"]["why"]) == ("a mapper names it", "a mapper leaves it out")


def test_a_value_stays_text(bike):
    bike.write("samples/get_bike.json", {"la\x1b[2Jbel": "\u202e\x9b31m"})
    assert not set(bike.run("fields", "get_bike").stdout) & set("\x1b\u202e\x9b")


@pytest.mark.parametrize(
    ("action", "advice"), [("get_bik", "`get_bike`"), ("get_bike", "samples/get_bike.json")]
)
def test_what_is_missing_is_named(bike, action, advice):
    (bike.root / "samples/get_bike.json").unlink()
    result = bike.run("fields", action)
    assert result.exit_code == 2 and advice in result.stderr


class Console:
    """`apply --interactive` on a pseudo-terminal."""

    def __init__(self, workspace):
        self.screen = pyte.Screen(140, 40)
        self.stream = pyte.Stream(self.screen)
        command = ["-m", "refactorer", "apply", "-i"]
        self.child = pexpect.spawn(
            sys.executable, command, cwd=workspace.root, dimensions=(40, 140), encoding="utf-8"
        )

    def shows(self, text):
        deadline = time.monotonic() + 60
        while not any(text in line for line in self.screen.display):
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            if self.child.expect([r"(?s).+", pexpect.TIMEOUT], timeout=1) == 0:
                self.stream.feed(self.child.after)
        return next(line.strip() for line in self.screen.display if text in line)

    def press(self, keys, then):
        self.child.send(keys)
        return self.shows(then)

    def finish(self, keys=""):
        self.child.send(keys)
        self.child.expect(pexpect.EOF, timeout=60)
        self.child.close()
        return self.child.exitstatus


@pytest.fixture(autouse=True)
def _a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


def test_ticks_start_from_the_choice_and_count_as_a_keep(bike):
    console = Console(bike)
    preset = bike.report("fields", "get_bike")["tokens"]["after"]
    assert f" {preset} tokens" in console.shows("Tick the fields")
    console.shows("[ ]   note")
    console.press(DOWN * 3 + " " + DOWN * 2 + " ", "[x]     name")
    console.shows("[-]   dock")
    assert f" {preset} tokens" not in console.shows("Tick the fields")
    console.press("\r", "Make this change?")
    assert console.finish("y\r") == 0
    assert seen(bike) == [{"id": 5, "label": "Blue 12", "dock_name": "North"}]


def test_a_tick_brings_a_field_back(bike):
    bike.run("apply", "--unsafe")
    console = Console(bike)
    console.shows("get_bike ...")
    console.press("\x1b[C", "[=]   battery")
    console.press(DOWN * 5 + " ", "[x]     name")
    console.press("\r", "Make this change?")
    assert console.finish("y\r") == 0
    assert seen(bike) == [{"id": 5, "label": "Blue 12", "battery": 81, "dock_name": "North"}]


@pytest.mark.parametrize(("key", "status"), [("s", 0), ("\x03", 130)])
def test_skipping_or_stopping_writes_nothing(bike, key, status):
    before, console = bike.files(), Console(bike)
    console.shows("Tick the fields")
    console.press(DOWN * 4 + LEFT, "dock ...")
    assert (console.finish(key), bike.files()) == (status, before)


def test_records_that_pass_a_filter_are_shown(bike):
    bike.write("samples/get_bike.json", {"rows": [BIKE], "total": 1})
    bike.write(
        "p.yaml",
        "- action_activity: {action_name: get_bike, output_mapper: {low: response.rows.$FILTER(b => b.battery < 9)}}",
    )
    fields = by_path(bike)
    assert fields["rows[].note"]["shown"] and not fields["total"]["shown"]
