"""Independent pieces of work on several cores. BLAS keeps to one, so results never depend on their number."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from hicdelta.errors import WorkerCrash
from hicdelta.progress import hide_progress, with_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_job: Callable[[int], Any]  # set in each worker


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """Works in forked processes: threads would queue for the interpreter between small array operations.

    So only what `work` returns is sure to come back, and nothing that it changes.
    """
    pieces = list(items)
    workers = min(threads, len(pieces))
    if workers < 2:
        return list(with_progress(map(work, pieces), len(pieces)))
    if not _can_fork():
        with ThreadPoolExecutor(workers) as pool_of_threads:
            return list(with_progress(pool_of_threads.map(work, pieces), len(pieces)))
    fork = multiprocessing.get_context("fork")
    others = set(multiprocessing.active_children())
    try:
        with ProcessPoolExecutor(workers, fork, _start_worker, (lambda index: work(pieces[index]),)) as pool:
            processes = _started_workers(pool) - others
            return list(with_progress(pool.map(_run_job, range(len(pieces))), len(pieces)))
    except BrokenProcessPool as error:
        raise _cause_of_death([process.exitcode or 0 for process in processes]) from error


def _started_workers(pool: ProcessPoolExecutor) -> set[BaseProcess]:
    pool.submit(int)  # a pool that forks starts all of them with its first job
    return set(multiprocessing.active_children())


def _cause_of_death(statuses: list[int]) -> Exception:
    """A negative status is a signal. The pool itself ends the other workers with SIGTERM."""
    if -signal.SIGKILL in statuses:  # the kernel kills the largest process, which is a worker
        return MemoryError()
    status = next((each for each in statuses if each not in (0, -signal.SIGTERM)), -signal.SIGTERM)
    return WorkerCrash(signal.strsignal(-status) if status < 0 else f"exit status {status}")


def _can_fork() -> bool:
    """A fork can hang on a lock that another thread held. hictkpy 1.4 has such a thread, as has macOS."""
    return sys.platform == "linux" and threading.active_count() == 1 and "hictkpy" not in sys.modules


def _start_worker(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    hide_progress()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


def _run_job(index: int) -> Any:
    return _job(index)


def thread_stream(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """For results too large to send between processes. No more than `threads` of them exist at once."""
    pieces = list(items)
    return with_progress(_streamed(work, pieces, threads) if threads > 1 else map(work, pieces), len(pieces))


def _streamed(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) == threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
