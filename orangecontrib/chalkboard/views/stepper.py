"""The one way to step: Back, Next, Play, Restart, and an outline to jump in."""

from collections.abc import Callable

from AnyQt.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, QTimer
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QSizePolicy

from ..render.theme import Theme
from .controls import Choice, button, label, literal, sized

SECONDS_A_STEP = 4.0


class _Outline(QAbstractListModel):
    """Titles are made only as they scroll into sight."""

    length = 0
    title: Callable[[int], str] = str

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else self.length

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> object:
        return self.title(index.row()) if role == Qt.DisplayRole else None


class Stepper(QObject):
    """Holds the index and its controls. The panel lays the controls out."""

    moved = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.index = 0
        self._outline = _Outline(self)
        self.place = label()
        self.outline = Choice("Outline: jump to a step", self.go, 10)
        self.outline.setModel(self._outline)
        self.restart_button = button("Restart", "Restart", lambda: self.go(0))
        self.play_button = button("Play", "Play or pause", self.toggle_play)
        self.back_button = button("‹ Back", "Back", self.back)
        self.next_button = button("Next", "Next", self.next)
        self.next_button.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        self.timer = QTimer(self, interval=round(1000 * SECONDS_A_STEP))
        self.timer.timeout.connect(self._play_on)
        self.set_steps(0, str, 0)

    def set_steps(self, length: int, title: Callable[[int], str], index: int) -> None:
        self._outline.beginResetModel()
        self._outline.length, self._outline.title = length, title
        self._outline.endResetModel()
        self.index = index
        self.refresh()

    def set_theme(self, theme: Theme) -> None:
        self.outline.setFont(sized(self.place, theme.px(17), bold=True))
        for control in (self.place, self.restart_button, self.play_button, self.back_button):
            control.setFont(sized(control, min(theme.px(14), 20)))
        self.next_button.setFont(sized(self.next_button, min(theme.px(14), 20), bold=True))

    def go(self, index: int) -> None:
        """A move by hand, which stops Play."""
        self.timer.stop()
        self._move(index)

    def next(self) -> None:
        self.go(self.index + 1)

    def back(self) -> None:
        self.go(self.index - 1)

    def toggle_play(self) -> None:
        if self.timer.isActive():
            self.stop()
        else:
            self.timer.start()
            self._move(0 if self.index == self._outline.length - 1 else self.index + 1)

    def stop(self) -> None:
        self.timer.stop()
        self.refresh()

    def _play_on(self) -> None:
        self._move(self.index + 1)

    def _move(self, index: int) -> None:
        if 0 <= index < self._outline.length and index != self.index:
            self.index = index
            self.moved.emit(index)
        self.refresh()

    def refresh(self) -> None:
        length, index = self._outline.length, self.index
        more = index + 1 < length
        if not more:
            self.timer.stop()
        self.place.setText(f"Step {index + 1:,} of {length:,}" if length else "")
        self.outline.setCurrentIndex(index if length else -1)
        self.outline.update()
        coming = (
            f"Next: {self._outline.title(index + 1)} ›" if more else "The end" if length else "Next"
        )
        self.next_button.setText(literal(coming))
        self.next_button.setAccessibleName(coming.removesuffix(" ›"))
        self.next_button.setEnabled(more)
        self.play_button.setText("Pause" if self.timer.isActive() else "Play")
        for control in (self.play_button, self.outline):
            control.setEnabled(length > 0)
        for control in (self.back_button, self.restart_button):
            control.setEnabled(index > 0 and length > 0)
