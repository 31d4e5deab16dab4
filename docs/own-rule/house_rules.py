"""`unnamed-output`: our team gives every action's output a key."""

from collections.abc import Iterator

from refactorer.authoring import Plugin, Problem, rule


@rule("unnamed-output")
def unnamed_output(plugin: Plugin) -> Iterator[Problem]:
    for call in plugin.calls:
        if call.output_key is None:
            yield Problem(call, f"`{call.action_name}` has no `output_key`; give it one.")
