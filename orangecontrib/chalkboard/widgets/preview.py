"""Pictures worked out off the GUI thread, such as what dropping a dragged point would give."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from AnyQt.QtCore import QObject, Qt
from AnyQt.QtCore import pyqtSignal as Signal

from ..learners.checks import Refusal
from ..methods.threads import Progress, giving_way
from .fitting import Cancelled

log = logging.getLogger(__name__)


class Previewer(QObject):
    """Runs one job at a time. Of those asked for meanwhile, only the latest runs next."""

    ready = Signal(object)
    _finished = Signal(object, int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = ThreadPoolExecutor(1)
        self._waiting: Callable[[Progress], object] | None = None
        self._drag = 0
        self.busy = False
        self._finished.connect(self._collect, Qt.QueuedConnection)

    def ask(self, job: Callable[[Progress], object]) -> None:
        self._waiting = job
        if not self.busy:
            self._start(job)

    def stop(self) -> None:
        self._waiting, self._drag = None, self._drag + 1

    def shutdown(self) -> None:
        self.stop()
        self._worker.shutdown()

    def _start(self, job: Callable[[Progress], object]) -> None:
        drag, self._waiting, self.busy = self._drag, None, True

        def progress(_share: float) -> None:
            if drag != self._drag:
                raise Cancelled

        self._worker.submit(giving_way()(job), progress).add_done_callback(
            lambda done: self._finished.emit(done, drag)
        )

    def _collect(self, done: Future[object], drag: int) -> None:
        self.busy = False
        if self._waiting is not None:
            self._start(self._waiting)
        if (failure := done.exception()) is None:
            if drag == self._drag:
                self.ready.emit(done.result())
        elif not isinstance(failure, Cancelled | Refusal):  # the drop's own fit will explain
            log.error("A preview failed", exc_info=failure)
