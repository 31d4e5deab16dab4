"""The fields that the builder's tests expect the model to see. They are part of the answer."""

from contextlib import suppress

from refactorer.engine.rules import Context
from refactorer.errors import InputError
from refactorer.expr.tree import DataPath
from refactorer.model.files import PluginFile
from refactorer.model.tests import load_suite
from refactorer.verify.expectations import paths_with, run_test, showing
from refactorer.verify.staging import Stage


def tested_fields(context: Context, file: PluginFile) -> dict[str, list[DataPath]]:
    """By outside action, the paths in its reply."""
    found: dict[str, list[DataPath]] = {}
    # Tests that cannot be read stop every fix, and say so there.
    with suppress(InputError):
        _find(context, file, found)
    return found


def _find(context: Context, file: PluginFile, found: dict[str, list[DataPath]]) -> None:
    suite = (
        load_suite(context.catalog.snapshot, file.path)
        if any(each.blocks for each in file.processes)
        else None
    )
    if suite is None:
        return
    stage = Stage(file, context.catalog, context.samples)
    for test in (test for test in suite.tests if test.sees):
        log = run_test(stage, suite, test).log
        for node in test.sees:
            output = showing(node, log)
            if output is None or output.kind != "shows":
                continue
            end = next(at for at, each in enumerate(log) if each is output)
            start = max((at for at in range(end) if log[at].kind == "shows"), default=0)
            for call in (each for each in log[start:end] if each.kind == "calls"):
                paths = [
                    each for each in paths_with(node, call.reply) if each not in found.get(call.subject, ())
                ]
                if paths:
                    found.setdefault(call.subject, []).extend(paths)
