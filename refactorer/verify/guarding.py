"""The builder's tests as a claim: a change breaks none that passed before it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from refactorer.model.catalog import Catalog
from refactorer.model.files import PluginFile
from refactorer.model.samples import Samples
from refactorer.model.tests import Suite, load_suite
from refactorer.verify.expectations import run_test
from refactorer.verify.staging import Stage


class BrokenTest(Exception):
    """Its message holds no value, since a test's values come from samples."""


def passing_tests(files: Iterable[PluginFile], before: Catalog, after: Catalog, samples: Samples) -> int:
    """How many tests of these files, and of all that call them, pass afterwards.

    Raises `BrokenTest`, or `InputError` for tests that cannot be read.
    """
    count = 0
    for path, suite in _suites(files, before):
        old, new = before.file(path), after.file(path)
        assert old is not None and new is not None
        stages = Stage(old, before, samples), Stage(new, after, samples)
        for test in suite.tests:
            result = run_test(stages[1], suite, test)
            count += result.passed
            if not result.passed and run_test(stages[0], suite, test).passed:
                failure = next(iter(result.failures), None)
                line = suite.document.position((failure.node if failure else test.node).lead)[0]
                what = f"the `{failure.key}` of " if failure and failure.key != "name" else ""
                raise BrokenTest(
                    f"it would break {what}the test “{test.name}” ({suite.document.path.name}:{line})"
                )
    return count


def _suites(files: Iterable[PluginFile], catalog: Catalog) -> Iterator[tuple[Path, Suite]]:
    pending = {file.path: file for file in files}
    queue = list(pending.values())
    for file in queue:
        for caller in (caller for each in file.compound_actions for caller in catalog.callers(each.name)):
            queue += [caller] * (caller.path not in pending)
            pending[caller.path] = caller
        if any(each.blocks for each in file.processes) and (suite := load_suite(catalog.snapshot, file.path)):
            yield file.path, suite
