"""Finds the tests under some paths, and plays them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.engine.planner import find_files
from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.model.files import PluginFile
from refactorer.model.samples import Samples
from refactorer.model.tests import Suite, load_suite
from refactorer.source.nodes import Node
from refactorer.verify.expectations import Result, run_test
from refactorer.verify.staging import Stage
from refactorer.workspace.discovery import YAML_SUFFIXES, is_a_test_file
from refactorer.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Line:
    path: Path
    line: int
    column: int
    text: str


@dataclass
class Run:
    catalog: Catalog
    results: list[tuple[Suite, Result]] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)  # that are no one test's
    untested: list[Path] = field(default_factory=list)

    @property
    def all_errors(self) -> list[InputError]:
        return [*self.errors, *(each.error for _, each in self.results if each.error)]

    @property
    def status(self) -> int:
        return 2 if self.all_errors else int(any(each.failures for _, each in self.results))

    def line_of(self, place: tuple[Path, Node] | None, suite: Suite) -> Line | None:
        if place is None:
            return None
        file = self.catalog.file(place[0])
        document, start = file.document if file else suite.document, place[1].lead
        return Line(
            place[0],
            *document.position(start),
            document.text[document.line_start(start) : document.line_end(start)].strip(),
        )


def run_tests(snapshot: Snapshot, paths: Sequence[Path]) -> Run:
    run = Run(Catalog(snapshot))
    samples = Samples(snapshot, run.errors)
    for file in plugins_under(run.catalog, paths, run.errors):
        try:
            suite = load_suite(snapshot, file.path)
        except InputError as error:
            run.errors.append(error)
            continue
        stage = Stage(file, run.catalog, samples)
        run.results += ((suite, run_test(stage, suite, test)) for test in suite.tests) if suite else ()
        run.untested += [file.path] * (not (suite and suite.tests))
    return run


def plugins_under(catalog: Catalog, paths: Sequence[Path], errors: list[InputError]) -> Iterator[PluginFile]:
    """Those with activities. A file of tests stands for its process, and a compound action for those that call it."""
    found: dict[Path, bool] = {}
    tested: dict[Path, Path] = {}
    for path, named in find_files(catalog.snapshot, paths, errors):
        if is_a_test_file(path.name) and catalog.snapshot.read(path) is not None:
            beside = [path.with_name(Path(path.stem).stem + each) for each in YAML_SUFFIXES]
            process_file = next(
                (each for each in beside if catalog.snapshot.read(each) is not None), beside[0]
            )
            tested[process_file], path, named = path, process_file, False
        found[path] = named or found.get(path, False)
    queue = list(found)
    for path in queue:
        try:
            file = catalog.load(path, found.get(path, False))
        except InputError as error:
            errors.append(error)
            continue
        processes = [each for each in file.processes if each.blocks] if file else []
        if path in tested and len(processes) != 1:
            errors.append(
                InputError(
                    tested[path],
                    f"these tests need one process with activities in `{path.name}` beside them; rename or move them",
                )
            )
        elif len(processes) == 1:
            yield from filter(None, [catalog.file(path)])
        for action in file.compound_actions if file and found.get(path, True) else ():
            queue += (each.path for each in catalog.callers(action.name) if each.path not in queue)
