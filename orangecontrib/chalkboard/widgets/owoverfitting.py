"""Overfitting Explorer."""

from typing import Any

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtWidgets import QSlider
from Orange.base import Learner
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Input, Output

from ..learners.complexity import FAMILIES
from ..lessons.base import WorkingRequest
from ..lessons.overfitting.state import OverfittingState
from ..views.controls import Choice, label
from ..working.inline import Name
from .base import OWLesson


class OWOverfitting(OWLesson):
    """The widget of the lesson on overfitting."""

    name = "Overfitting Explorer"
    description = "Slide a classifier from too simple to too complex, and watch it on new rows."
    icon = "icons/Overfitting.svg"
    priority = 40
    keywords = (
        "overfitting explorer, chalkboard, underfitting, complexity, cross-validation, boundary"
    )

    state_type = OverfittingState
    state: OverfittingState

    class Inputs(OWLesson.Inputs):
        learner = Input("Learner", Learner)

    class Outputs(OWLesson.Outputs):
        errors = Output("Errors", Table, explicit=True)

    def add_controls(self) -> None:
        box = gui.vBox(self.controlArea, "Complexity").layout()
        self.family_choice = Choice(
            "Kind of classifier", lambda i: self.do(OverfittingState.family.to(list(FAMILIES)[i]))
        )
        self.slider = QSlider(
            Qt.Horizontal,
            accessibleName="Complexity",
            focusPolicy=Qt.TabFocus,
            pageStep=1,
            tickPosition=QSlider.TicksBelow,
        )
        self.slider.valueChanged.connect(lambda level: self.do(OverfittingState.level.to(level)))
        self.setting_label = label(wrap=True)
        for control in (self.family_choice, self.slider, self.setting_label):
            box.addWidget(control)

    @Inputs.learner
    def set_guest(self, learner: Learner | None) -> None:
        """Takes a connected learner, which stands in for the chosen family."""
        self._arrived["guest"] = learner

    def show_controls(self) -> None:
        state, guest = self.state, self.session.inputs.guest
        if guest is None:
            titles = [family.title for family in FAMILIES.values()]
            self.family_choice.offer(titles, list(FAMILIES).index(state.family))
        else:
            self.family_choice.offer([Name(guest.name).shown], 0)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(FAMILIES[state.family].values) - 1)
            self.slider.setValue(state.level)
        for control in (self.family_choice, self.slider):
            control.setEnabled(guest is None)
        self.setting_label.setText(state.setting if guest is None else "Set in its own widget.")

    def send_other_tables(self, request: WorkingRequest[Any] | None) -> None:
        if self.is_new("errors", lesson := self.lesson):
            ready = lesson is not None and lesson.study.is_complete
            self.Outputs.errors.send(lesson.study.error_table() if ready else None)

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            ("Classifier", self.state.default_name(self.session.inputs)),
            ("Trained on", ", ".join(self.session.learner.features or ())),
        ]
