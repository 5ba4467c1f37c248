"""Overfitting Explorer."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtCore import QSignalBlocker, Qt, QTimer
from AnyQt.QtWidgets import QSlider
from Orange.base import Learner
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Output

from ..learners.complexity import FAMILIES, ComplexityLearner
from ..lessons.base import Lesson
from ..lessons.overfitting import OverfittingLesson
from ..lessons.overfitting.steps import DialView
from ..lessons.overfitting.study import Study
from ..views.controls import Choice, label
from ..working.inline import Command, Name
from .base import OWLesson

#: The model on the output is refitted once the slider has rested this long.
MS_TO_SETTLE = 150


class OWOverfitting(OWLesson):
    name = "Overfitting Explorer"
    description = "Slide a classifier from too simple to too complex, and watch it on new rows."
    icon = "icons/Overfitting.svg"
    priority = 40
    keywords = (
        "overfitting explorer, chalkboard, underfitting, complexity, cross-validation, boundary"
    )

    lesson_type = OverfittingLesson
    lesson: OverfittingLesson | None

    class Inputs(OWLesson.Inputs):
        learner = Input("Learner", Learner)

    class Outputs(OWLesson.Outputs):
        errors = Output("Errors", Table, explicit=True)

    family: str = Setting("rbf", schema_only=True)
    level: int = Setting(4, schema_only=True)
    samples: int = Setting(0, schema_only=True)
    helpings: int = Setting(0, schema_only=True)
    show_rows: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        self.guest: Learner | None = None
        #: Kept while only the slider moves.
        self._study: Study | None = None
        super().__init__()
        self.panel.body.setSizes([3700, 6300])
        self._settled = QTimer(self, singleShot=True, interval=MS_TO_SETTLE)
        self._settled.timeout.connect(self._refit_at_level)

    def add_controls(self) -> None:
        box = gui.vBox(self.controlArea, "Complexity").layout()
        self.family_choice = Choice("Kind of classifier", self._choose_family)
        self.slider = QSlider(
            Qt.Horizontal,
            accessibleName="Complexity",
            focusPolicy=Qt.TabFocus,
            pageStep=1,
            tickPosition=QSlider.TicksBelow,
        )
        self.slider.valueChanged.connect(self._slide)
        self.reading = label(wrap=True)
        for control in (self.family_choice, self.slider, self.reading):
            box.addWidget(control)

    @Inputs.learner
    def set_guest(self, learner: Learner | None) -> None:
        self.guest = learner
        self.renew_learner()

    def _show_controls(self) -> None:
        family, own = FAMILIES[self.family], self.guest is None
        titles = (
            [family.title for family in FAMILIES.values()]
            if self.guest is None
            else [Name(self.guest.name).shown]
        )
        self.family_choice.offer(titles, list(FAMILIES).index(self.family) * own)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(family.values) - 1)
            self.slider.setValue(self.level)
        for control in (self.family_choice, self.slider):
            control.setEnabled(own)
        self.reading.setText(
            f"{family.dial} = {family.values[self.level]:g}" if own else "Set in its own widget."
        )

    def _choose_family(self, index: int) -> None:
        family = list(FAMILIES)[index]
        self.level = min(self.level, len(FAMILIES[family].values) - 1)
        self.setter("family")(family)

    def _slide(self, level: int) -> None:
        self.level = level
        self._show_controls()
        self.rebuild()
        self._settled.start()

    def _refit_at_level(self) -> None:
        self.renew_learner()
        super().refit()

    def refit(self) -> None:
        self._study = None
        super().refit()

    def make_learner(self) -> ComplexityLearner:
        self._show_controls()
        return ComplexityLearner(
            self.family,
            FAMILIES[self.family].values[self.level],
            self.shown_features(),
            self.guest,
            self.preprocessor,
        )

    def default_name(self) -> str:
        return (
            f"{FAMILIES[self.family].title}, {self.reading.text()}"
            if self.guest is None
            else f"{self.guest.name}, on two features"
        )

    def lesson_maker(self) -> Callable[..., Lesson]:
        return partial(OverfittingLesson, study=self._study, across=self.picture_box.across)

    def view(self, lesson: Lesson) -> DialView:
        return DialView(
            **vars(super().view(lesson)),
            level=self.level,
            samples=self.samples,
            helpings=self.helpings,
        )

    def command(self, command: Command) -> None:
        if command.name == "level":
            self.slider.setValue(round(command.value[1]))
        elif command.name in ("sample", "more"):
            self.samples += command.name == "sample"
            self.helpings += command.name == "more"
            self.rebuild(same_answers=True)
        elif command.name in ("across", "up") and self.lesson is not None:
            self.train_on_axis(command)
        else:
            super().command(command)

    def send_tables(self) -> None:
        self._study = self.lesson.study if self.lesson else None
        self.Outputs.errors.send(None)

    def on_done(self, lesson: Lesson) -> None:
        super().on_done(lesson)
        if self.lesson is not None:
            self.Outputs.errors.send(self.lesson.study.error_table())

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            ("Classifier", self.default_name()),
            ("Trained on", ", ".join(self.learner.features or ())),
        ]

    def onDeleteWidget(self) -> None:
        self._settled.stop()
        super().onDeleteWidget()
