"""The controls for how a working is shown, which change none of its numbers."""

from collections.abc import Callable
from typing import ClassVar

from AnyQt.QtCore import QObject, QSignalBlocker
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QSizePolicy

from ..working.blocks import COMMAND_KEY
from .controls import Choice, button, check_box

ZOOMS = (0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5)
DIGITS = (2, 3, 4, 5, 6, 8)


class DisplayControls(QObject):
    """Essentials or In full, the digits, the zoom and the motion."""

    #: The working is to be told in another way.
    retold = Signal()
    #: It is to be drawn in another way. This gives the zoom from before.
    redrawn = Signal(float)
    #: The zoom and the motion as they were last set in any widget, which the next one takes up.
    carried: ClassVar[dict[str, float]] = {}

    def __init__(self, parent: QObject, present: Callable[[], object]) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.detail = Choice("How much is told", lambda _: self.retold.emit(), 7)
        self.detail.offer(["Essentials", "In full"], 0)
        self.digits = Choice("Significant digits", lambda _: self.retold.emit(), 5)
        self.digits.offer([f"{count} digits" for count in DIGITS], 1)
        for choice in (self.detail, self.digits):
            choice.setSizePolicy(QSizePolicy.Fixed, QSizePolicy.Fixed)
        self.motion = check_box("Motion", "Let the pictures move", self._switch_motion, True)
        self.smaller = button("A−", f"Smaller ({COMMAND_KEY}minus)", lambda: self.zoom_by(-1))
        self.larger = button("A+", f"Larger ({COMMAND_KEY}plus)", lambda: self.zoom_by(1))
        for control in (self.smaller, self.larger):
            control.setFixedWidth(38)
        self.present = button("Present (F5)", "Present on the full screen (F5)", present)

    @property
    def telling(self) -> tuple[bool, int]:
        """Whether in full, and to how many digits."""
        return bool(self.detail.currentIndex()), DIGITS[self.digits.currentIndex()]

    def show_telling(self, in_full: bool, digits: int) -> None:
        self.detail.setCurrentIndex(int(in_full))
        self.digits.setCurrentIndex(min(range(len(DIGITS)), key=lambda i: abs(DIGITS[i] - digits)))

    def zoom_by(self, steps: int) -> None:
        nearest = min(range(len(ZOOMS)), key=lambda i: abs(ZOOMS[i] - self.zoom))
        self.set_zoom(ZOOMS[min(max(nearest + steps, 0), len(ZOOMS) - 1)])

    def set_zoom(self, zoom: float) -> None:
        before, self.zoom, self.carried["zoom"] = self.zoom, zoom, zoom
        self.redrawn.emit(before)

    def _switch_motion(self, on: bool) -> None:
        self.carried["motion"] = on
        self.redrawn.emit(self.zoom)

    def take_up(self, zoom: float, motion: bool) -> None:
        """These settings, unless others have since been chosen in any widget."""
        before, self.zoom = self.zoom, self.carried.get("zoom", zoom)
        was_on = self.motion.isChecked()
        with QSignalBlocker(self.motion):
            self.motion.setChecked(bool(self.carried.get("motion", motion)))
        if (before, was_on) != (self.zoom, self.motion.isChecked()):
            self.redrawn.emit(before)
