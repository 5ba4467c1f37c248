"""Running work off the GUI thread: fits, previews, slow pictures and saves."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from AnyQt.QtCore import QObject, Qt
from AnyQt.QtCore import pyqtSignal as Signal

from ..learners.checks import Refusal
from ..methods.threads import Progress, short_turns

log = logging.getLogger(__name__)


class Cancelled(BaseException):
    """Ends a cancelled job. It is no Exception, so that nothing on the way out swallows it."""


def log_failure(failure: BaseException) -> None:
    """A library's own message goes to Orange's log, and never to a beginner."""
    if not isinstance(failure, Refusal | Cancelled):
        log.error("A job failed", exc_info=failure)


class JobRunner(QObject):
    """Runs jobs one at a time, in order. A job never waits for the GUI thread."""

    #: The share of the running job that is done.
    progressed = Signal(float)
    _called = Signal(object)

    def __init__(self, parent: QObject, reports_cancelled: bool = False) -> None:
        super().__init__(parent)
        self._worker, self._reports_cancelled = ThreadPoolExecutor(1), reports_cancelled
        self._unreported: list[Future[Any]] = []
        self._cancellations = 0
        self._called.connect(self._call, Qt.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether any job has yet to report."""
        return bool(self._unreported)

    def run(
        self,
        job: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[BaseException], object] = log_failure,
    ) -> None:
        """`done` or `failed` is called on the GUI thread, unless the job has been cancelled."""
        started_after, percent = self._cancellations, 0

        def is_wanted() -> bool:
            return started_after == self._cancellations

        def progress(share: float) -> None:
            nonlocal percent
            if not is_wanted():
                raise Cancelled
            if int(100 * share) > percent:
                percent = int(100 * share)
                self._post(lambda: is_wanted() and self.progressed.emit(share))

        def work() -> Any:
            progress(0)
            with short_turns():
                return job(progress)

        def report(future: Future[Any]) -> None:
            self._unreported.remove(future)
            if not future.cancelled() and (is_wanted() or self._reports_cancelled):
                failure = future.exception()
                done(future.result()) if failure is None else failed(failure)

        self._unreported.append(future := self._worker.submit(work))
        future.add_done_callback(lambda _: self._post(partial(report, future)))

    def skip_waiting(self) -> None:
        """Drops the jobs that have not started, and lets the running one finish."""
        for future in self._unreported:
            future.cancel()

    def cancel(self) -> None:
        """Stops every job at its next report of progress."""
        self._cancellations += 1

    def shutdown(self) -> None:
        """Cancels every job, and waits for the running one to notice."""
        self.cancel()
        self._worker.shutdown()

    def _post(self, call: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # Qt has gone, as when Python exits under a running job
            self._called.emit(call)

    def _call(self, call: Callable[[], object]) -> None:
        call()
