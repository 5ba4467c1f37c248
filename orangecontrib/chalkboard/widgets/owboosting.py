"""Boosting Rounds."""

from functools import partial
from typing import Any

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QFormLayout
from Orange.base import TreeModel
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Msg, Output
from orangewidget.utils.signals import LazyValue

from ..learners.ensembles import MAX_DEPTH, MAX_ROUNDS
from ..lessons.base import WorkingRequest
from ..lessons.ensembles import outputs
from ..lessons.ensembles.catalogue import METHODS
from ..lessons.ensembles.options import stop_at
from ..lessons.ensembles.state import EnsembleState
from ..views.controls import Choice, button, show_rows
from .base import OWLesson

#: The round's tables go out once the slider has rested this long.
MS_TO_SETTLE = 250


class OWBoosting(OWLesson):
    """The widget for the lessons on gradient boosting, AdaBoost, bagging and random forests."""

    name = "Boosting Rounds"
    description = "Gradient boosting, AdaBoost, bagging and random forests, a tree at a time."
    icon = "icons/Boosting.svg"
    priority = 80
    keywords = "boosting rounds, chalkboard, gradient, adaboost, bagging, random forest, ensemble"

    state_type = EnsembleState
    state: EnsembleState

    class Outputs(OWLesson.Outputs):
        predictions = Output("Predictions", Table, explicit=True)
        losses = Output("Losses", Table, explicit=True)
        importances = Output("Importances", Table, explicit=True)
        tree = Output("Tree", TreeModel)

    class Information(OWLesson.Information):
        cut = Msg("The Model and the Learner on the output stop at round {}.")

    def add_controls(self) -> None:
        self.form, make = QFormLayout(verticalSpacing=3), self.controls_for_options
        gui.widgetBox(self.controlArea, "Method", orientation=self.form)
        state = EnsembleState
        self.method_choice = Choice(
            "Method", lambda i: self.do(self.state.choose_method(list(METHODS)[i]))
        )
        self.rounds_field = make.number(state.rounds, "Rounds", 1, MAX_ROUNDS, 10)
        self.rate_field = make.number(state.learning_rate, "Learning rate", 0.001, 1, 0.1)
        self.depth_field = make.number(state.depth, "Depth of each tree", 1, MAX_DEPTH, 1)
        self.split_field = make.number(state.per_split, "Columns per split", 0, 9999, 1, "√ of all")
        self.fields = {
            state.learning_rate: self.rate_field,
            state.depth: self.depth_field,
            state.per_split: self.split_field,
        }
        self.compare_box = make.check(state.compare, "", "Compare bagging with boosting")
        self.use_button = button(
            "Use this round",
            "Output the model as it is at this round",
            lambda: self.do(stop_at(self.lesson.model.rounds, self.panel.stepper.round)),
        )
        self.use_all_button = button(
            "Use all rounds",
            "Output the model with all its rounds",
            lambda: self.do(state.cut.to(None)),
        )
        self.form.addRow(self.method_choice)
        self.form.addRow("Rounds", self.rounds_field)
        self.form.addRow("Learning rate", self.rate_field)
        self.form.addRow("Tree depth", self.depth_field)
        self.form.addRow("Columns per split", self.split_field)
        for control in (self.compare_box, self.use_button, self.use_all_button):
            self.form.addRow(control)
        self._settled = QTimer(self, singleShot=True, interval=MS_TO_SETTLE)
        self._settled.timeout.connect(self._send_round)

    def show_controls(self) -> None:
        method, cut = METHODS[self.state.method], self.lesson and self.lesson.last_round(self.state)
        titles = [each.title for each in METHODS.values()]
        self.method_choice.offer(titles, titles.index(method.title))
        show_rows(self.form, {field: it in method.options for it, field in self.fields.items()})
        self.compare_box.setText(f"Compare with {METHODS[method.compared_with].family}")
        self.use_all_button.setVisible(self.state.cut is not None)
        self.Information.cut(cut, shown=cut is not None)

    def send_other_tables(self, request: WorkingRequest[Any] | None) -> None:
        lesson, k = self.lesson, self.panel.stepper.round
        self.use_button.setEnabled(k > 0)
        if self.is_new("losses", lesson):
            self.Outputs.losses.send(lesson and lesson.loss_table())
        stepped = self.is_new("round", k)
        if self.is_new("trees", lesson and lesson.model, self.state.class_shown):
            self._send_round()
        elif stepped:
            self._settled.start()

    def _send_round(self) -> None:
        predictions = importances = tree = None
        if (lesson := self.lesson) is not None:
            record, dataset, k = lesson.model.record, lesson.dataset, self.panel.stepper.round
            columns = lesson.method.row_columns
            domain = outputs.prediction_domain(columns, dataset)
            table = partial(outputs.prediction_table, columns, record, dataset, k, domain)
            predictions = LazyValue[Table](table, length=len(dataset), domain=domain)
            importances = outputs.importance_table(record, dataset, k)
            if k:
                output = record.output_for(self.state.class_shown)
                tree = LazyValue[TreeModel](partial(outputs.tree_model, record, dataset, k, output))
        self.Outputs.predictions.send(predictions)
        self.Outputs.importances.send(importances)
        self.Outputs.tree.send(tree)

    def report_settings(self) -> list[tuple[str, str]]:
        state = self.state
        return [
            ("Method", METHODS[state.method].title),
            ("Rounds", f"{state.rounds:,}"),
            ("Rounds used", "" if state.cut is None else f"{state.cut:,}"),
            ("Settings", self.session.learner.summary),
        ]

    def onDeleteWidget(self) -> None:
        self._settled.stop()
        super().onDeleteWidget()
