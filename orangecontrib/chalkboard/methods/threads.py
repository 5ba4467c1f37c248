"""Sharing work between threads, and waiting for it in a way that can be cancelled."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from threading import Lock, Thread
from typing import TypeAlias, TypeVar

from threadpoolctl import ThreadpoolController

#: Told the share of a job that is done. It cancels the job by raising.
Progress: TypeAlias = Callable[[float], object]

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_THREADS = 4
#: Windows waits in whole milliseconds, so there a shorter turn would make waiting threads spin.
TURN_SECONDS = 0.001 if sys.platform == "win32" else 0.0002


def no_progress(_share: float) -> None:
    """The progress callback of a job that nobody watches."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a part of a job that runs from `start` to `end`."""
    return lambda share: progress(start + share * (end - start))


def in_parallel(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    progress: Progress = no_progress,
    threads: bool = True,
) -> Iterator[Result]:
    """`work` on each job, in order. numpy releases the interpreter, so threads share the load."""
    if len(jobs) < 2 or not threads:
        for done, job in enumerate(jobs):
            progress(done / len(jobs))
            yield work(job)
        return
    workers = min(MAX_THREADS, os.cpu_count() or 1)
    with ThreadPoolExecutor(workers) as pool:
        # Only a few jobs are ever queued, which bounds both memory and the wait to cancel.
        waiting = deque(pool.submit(work, job) for job in jobs[:workers])
        for done in range(len(jobs)):
            progress(done / len(jobs))
            if done + workers < len(jobs):
                waiting.append(pool.submit(work, jobs[done + workers]))
            yield waiting.popleft().result()


def cancellably(work: Callable[[], Result], progress: Progress) -> Result:
    """For library work that cannot be interrupted but will end: cancelling leaves it to finish."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as failure:
            outcome.set_exception(failure)

    Thread(target=run).start()  # not a daemon: Python would free its arrays under it on exit
    while not wait([outcome], timeout=0.02).done:
        progress(0)
    return outcome.result()


class _ProcessSetting:
    """A setting of the whole process: made by the first to enter, and undone by the last."""

    def __init__(self, setting: Callable[[], AbstractContextManager[object]]) -> None:
        self._setting, self._lock, self._undo, self._users = setting, Lock(), ExitStack(), 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._undo.enter_context(self._setting())
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._undo.close()


@contextmanager
def _short_turns() -> Iterator[None]:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(TURN_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


_blas = cache(ThreadpoolController)
#: For many small products of matrices, which BLAS's own threads slow down several times.
one_blas_thread = _ProcessSetting(lambda: _blas().limit(limits=1, user_api="blas"))
#: For work behind a window. Drawing lets go of the interpreter hundreds of times, and would
#: otherwise wait 5 ms each time to get it back.
short_turns = _ProcessSetting(_short_turns)
