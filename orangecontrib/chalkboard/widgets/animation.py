"""A step whose picture plays when it is reached."""

from AnyQt.QtCore import QVariantAnimation

from .base import OWLesson


class StepAnimation(QVariantAnimation):
    """`at` runs from 0 to `end` on the step called `key`, and otherwise rests at `end`."""

    def __init__(self, widget: OWLesson, key: str, end: float, milliseconds: int) -> None:
        super().__init__(widget, startValue=0.0, endValue=float(end), duration=milliseconds)
        self.widget, self.key, self.at = widget, key, float(end)
        self.valueChanged.connect(self._show)
        widget.panel.stepper.moved.connect(self._stepped)

    def play(self) -> None:
        self.stop()
        self.start()
        self._show(0.0)

    def finish(self) -> None:
        self.stop()
        if self.at != self.endValue():
            self._show(self.endValue())

    def _stepped(self) -> None:
        if self.widget.panel.step.key == self.key and self.widget.isVisible():
            self.play()
        else:
            self.finish()

    def _show(self, at: float) -> None:
        self.at = at
        self.widget.rebuild(same_answers=True)
