"""Plans many files on all cores. The result is the same with any number of them."""

import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

from refactorer.engine.outcome import Outcome
from refactorer.engine.session import Session
from refactorer.tokens.counting import encoding
from refactorer.workspace.snapshot import DiskRecord
from refactorer.workspace.store import Store

Job = tuple[Path, bool]  # a file, and whether the user named it

_FILES_WORTH_A_WORKER = 20
_CHUNK = 10
_session: Session  # a worker's own copy


def plan_each(session: Session, jobs: Sequence[Job]) -> Iterator[Outcome]:
    """In the order of `jobs`."""
    known = deque(session.recall(*job, is_alone=True) for job in jobs)
    fresh = _plan_afresh(session, [job for job, outcome in zip(jobs, known, strict=True) if outcome is None])
    with closing(fresh):
        while known:
            yield known.popleft() or next(fresh)


def _plan_afresh(session: Session, jobs: Sequence[Job]) -> Generator[Outcome, None, None]:
    workers = min(_cores(), len(jobs) // _FILES_WORTH_A_WORKER)
    if workers < 2 or not session.options.uses_all_cores:
        yield from (session.plan(*job, is_alone=True) for job in jobs)
        return
    _ = session.catalog.index.contents  # once, rather than in each worker
    forks = sys.platform == "linux"
    if forks:
        encoding()  # 100 MB, which the workers then share
    if session.options.uses_the_cache:
        Store().close()
    context = multiprocessing.get_context("fork" if forks else "spawn")
    gc.freeze()  # or the collector would write to the pages that the workers share
    pool = ProcessPoolExecutor(workers, context, _start, (session,))
    try:
        for outcomes, seen in pool.map(
            _plan, [jobs[start : start + _CHUNK] for start in range(0, len(jobs), _CHUNK)]
        ):
            session.snapshot.record.take_in(seen)
            yield from outcomes
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _cores() -> int:
    wanted = os.environ.get("REFACTOR_WORKERS", "")
    if wanted.isdecimal():
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(session: Session) -> None:
    global _session
    _session = session
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()


def _plan(jobs: Sequence[Job]) -> tuple[list[Outcome], DiskRecord]:
    """Also gives what it was the first to read, on which the cache is keyed."""
    record = _session.snapshot.record
    reads, listings = len(record.reads), len(record.listings)
    outcomes = [_session.plan(*job, is_alone=True) for job in jobs]
    new_reads = islice(reversed(record.reads.items()), len(record.reads) - reads)
    new_listings = islice(reversed(record.listings.items()), len(record.listings) - listings)
    return outcomes, DiskRecord(dict(new_reads), dict(new_listings), record.is_repeatable)
