"""Writing a file off the GUI thread, with progress and a way to cancel."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from AnyQt.QtCore import Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from ..methods.threads import Progress, giving_way
from ..views.controls import button, label
from .fitting import Cancelled

log = logging.getLogger(__name__)


class Saver(QWidget):
    """Shows how the latest save is going. Saves run one after another, in the order asked for."""

    _progressed = Signal(int)
    _finished = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.waiting, self._era, self._worker = 0, 0, ThreadPoolExecutor(1)
        self.folder = Path.home()
        self.bar, self.outcome = QProgressBar(accessibleName="Saving"), label(wrap=True)
        self.cancel_button = button("Cancel", "Cancel saving", self.cancel)
        self.running = QWidget()
        row, column = QHBoxLayout(self.running), QVBoxLayout(self)
        for layout, parts in (
            (row, (self.bar, self.cancel_button)),
            (column, (self.running, self.outcome)),
        ):
            layout.setContentsMargins(0, 0, 0, 0)
            for part in parts:
                layout.addWidget(part)
        self.running.hide()
        self.outcome.hide()
        self._progressed.connect(self.bar.setValue, Qt.QueuedConnection)
        self._finished.connect(self._report, Qt.QueuedConnection)

    def start(self, path: Path, write: Callable[[Progress], None]) -> None:
        era = self._era

        def progress(share: float) -> None:
            if era != self._era:
                raise Cancelled
            self._progressed.emit(round(100 * share))

        self.waiting, self.folder = self.waiting + 1, path.parent
        self.bar.setValue(0)
        self.running.show()
        self._worker.submit(giving_way()(write), progress).add_done_callback(
            lambda done: self._finished.emit(done, path)
        )

    def cancel(self) -> None:
        self._era += 1

    def shutdown(self) -> None:
        self.cancel()
        self._worker.shutdown()

    def _report(self, done: Future[None], path: Path) -> None:
        self.waiting -= 1
        self.running.setVisible(self.waiting > 0)
        failure = done.exception()
        if failure is None:
            story = f"✓ Saved {path.name}."
        elif isinstance(failure, Cancelled):
            story = "Cancelled. No file was changed."
        elif isinstance(failure, OSError | ValueError):
            story = f"⚠ {failure}"
        else:
            log.error("Saving failed", exc_info=failure)
            story = "⚠ It could not be saved. Any earlier file is unchanged."
        self.outcome.setText(story.replace("/", "/\u200b"))
        self.outcome.show()
