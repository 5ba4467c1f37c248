"""A step whose picture plays when it is reached."""

from collections.abc import Callable

from AnyQt.QtCore import QVariantAnimation

from ..views.panel import Panel


class StepAnimation(QVariantAnimation):
    """`played` runs from 0 to 1 on the step called `key`, and otherwise rests at 1."""

    def __init__(
        self, panel: Panel, key: str, milliseconds: int, redraw: Callable[[], None]
    ) -> None:
        super().__init__(panel, startValue=0.0, endValue=1.0, duration=milliseconds)
        self.panel, self.key, self.played, self._redraw = panel, key, 1.0, redraw
        self.valueChanged.connect(self._show)
        panel.stepper.moved.connect(self._stepped)

    def play(self) -> None:
        self.stop()
        self.start()
        self._show(0.0)

    def finish(self) -> None:
        self.stop()
        if self.played < 1:
            self._show(1.0)

    def _stepped(self) -> None:
        if self.panel.step.key == self.key and self.panel.isVisible() and self.panel.picture.moves:
            self.play()
        else:
            self.finish()

    def _show(self, played: float) -> None:
        self.played = played
        self._redraw()
