"""`unconfirmed-write`: our team has the user confirm whatever is submitted or deleted."""

from collections.abc import Iterator

from refactorer.authoring import Plugin, Problem, rule


@rule("unconfirmed-write")
def unconfirmed_write(plugin: Plugin) -> Iterator[Problem]:
    for call in plugin.calls:
        if call.action_name.startswith(("submit_", "delete_")) and not (call.confirmed or call.is_step):
            yield Problem(call, f"`{call.action_name}` runs without a confirmation; turn one on.")
