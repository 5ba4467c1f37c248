"""Boosting Rounds."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QFormLayout
from Orange.base import TreeModel
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, Output
from orangewidget.utils.signals import LazyValue

from ..learners.ensembles import (
    MAX_DEPTH,
    MAX_ROUNDS,
    AdaBoostLearner,
    BaggingLearner,
    BoostingLearner,
    EnsembleLearner,
)
from ..lessons.base import Lesson
from ..lessons.ensembles import EnsembleLesson, outputs, rivals
from ..lessons.ensembles.curves import Curves
from ..lessons.ensembles.scene import RoundsView
from ..views.controls import Choice, NumberField, button, check_box, show_rows
from ..working.inline import Command
from ..working.steps import Working
from .base import OWLesson
from .picture_box import HISTORY_COMMANDS, POINT_COMMANDS

METHODS = {
    "gradient": "Gradient boosting",
    "adaboost": "AdaBoost",
    "bagging": "Bagging",
    "forest": "Random forest",
}
#: The round's tables go out once the slider has rested this long.
MS_TO_SETTLE = 250


class OWBoosting(OWLesson):
    name = "Boosting Rounds"
    description = "Gradient boosting, AdaBoost, bagging and random forests, a tree at a time."
    icon = "icons/Boosting.svg"
    priority = 80
    keywords = "boosting rounds, chalkboard, gradient, adaboost, bagging, random forest, ensemble"

    lesson_type = EnsembleLesson
    lesson: EnsembleLesson | None

    class Outputs(OWLesson.Outputs):
        predictions = Output("Predictions", Table, explicit=True)
        losses = Output("Losses", Table, explicit=True)
        importances = Output("Importances", Table, explicit=True)
        tree = Output("Tree", TreeModel)

    class Information(OWLesson.Information):
        cut = Msg("The Model and the Learner on the output stop at round {}.")

    method: str = Setting("gradient", schema_only=True)
    rounds: int = Setting(100, schema_only=True)
    learning_rate: float = Setting(0.1, schema_only=True)
    depth: int = Setting(3, schema_only=True)
    #: 0 stands for the square root of the number of columns.
    per_split: int = Setting(0, schema_only=True)
    compare: bool = Setting(False, schema_only=True)
    #: The round in use on the outputs, if not the last.
    cut: int | None = Setting(None, schema_only=True)
    class_shown: int | None = Setting(None, schema_only=True)
    #: The answers that lead to the node whose rival tests are shown.
    answers: tuple[bool, ...] = Setting((), schema_only=True)
    every_rival: bool = Setting(False, schema_only=True)
    show_rows: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        self.ghost: Curves | None = None
        self._sent_round: int | None = None
        super().__init__()
        self._settled = QTimer(self, singleShot=True, interval=MS_TO_SETTLE)
        self._settled.timeout.connect(self._send_round)
        self.panel.changed.connect(self._stepped)

    def add_controls(self) -> None:
        self.form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Method", orientation=self.form)
        self.method_choice = Choice("Method", lambda i: self._choose_method(list(METHODS)[i]))
        self.method_choice.offer(list(METHODS.values()), list(METHODS).index(self.method))
        self.rounds_field = NumberField(
            "Rounds", 1, MAX_ROUNDS, 10, self.rounds, self.setter("rounds")
        )
        self.rate_field = NumberField(
            "Learning rate", 0.001, 1, 0.1, self.learning_rate, self._tuner("learning_rate")
        )
        self.depth_field = NumberField(
            "Depth of each tree", 1, MAX_DEPTH, 1, self.depth, self._tuner("depth")
        )
        self.split_field = NumberField(
            "Columns per split", 0, 9999, 1, self.per_split, self._tuner("per_split")
        )
        self.split_field.setSpecialValueText("√ of all")
        self.compare_box = check_box(
            "", "Compare bagging with boosting", self._switch_comparison, self.compare
        )
        self.use_button = button(
            "Use this round",
            "Output the model as it is at this round",
            lambda: self._use(self.panel.stepper.round),
        )
        self.use_button.setEnabled(False)
        self.use_all_button = button(
            "Use all rounds", "Output the model with all its rounds", lambda: self._use(None)
        )
        self.form.addRow(self.method_choice)
        self.form.addRow("Rounds", self.rounds_field)
        self.form.addRow("Learning rate", self.rate_field)
        self.form.addRow("Tree depth", self.depth_field)
        self.form.addRow("Columns per split", self.split_field)
        for control in (self.compare_box, self.use_button, self.use_all_button):
            self.form.addRow(control)

    def _show_controls(self) -> None:
        gradient, forest = self.method == "gradient", self.method == "forest"
        show_rows(
            self.form,
            {self.rate_field: gradient, self.depth_field: gradient, self.split_field: forest},
        )
        self.compare_box.setText(
            f"Compare with {'bagging' if self.method in ('gradient', 'adaboost') else 'boosting'}"
        )
        self.use_all_button.setVisible(self.cut is not None)
        self.Information.cut(self.cut, shown=self.cut is not None)

    def _choose_method(self, method: str) -> None:
        if method != self.method:
            self.cut, self.ghost, self.step_key = (
                None,
                None,
                "start" if ":" in self.step_key else self.step_key,
            )
            self.setter("method")(method)

    def _tuner(self, name: str) -> Callable[[object], None]:
        """A change after which the curve on show stays as a ghost."""

        def change(value: object) -> None:
            if (
                self.lesson
                and self.lesson.curves
                and self.lesson.model.learner.name == self.learner.name
            ):
                self.ghost = self.lesson.curves
            self.setter(name)(value)

        return change

    def _switch_comparison(self, on: bool) -> None:
        if on != self.compare:
            self.compare = on
            self.refit()

    def _use(self, cut: int | None) -> None:
        if self.lesson is None or cut is None or cut >= self.lesson.model.rounds:
            cut = None
        if cut == self.cut:
            return
        self.cut = cut
        self.send_learner()
        self.send_model()
        self.rebuild(same_answers=True)
        self._stepped()

    def default_name(self) -> str:
        return METHODS[self.method]

    def make_learner(self) -> EnsembleLearner:
        if self.cut is not None and self.cut >= self.rounds:
            self.cut = None
        if self.method == "gradient":
            return BoostingLearner(
                self.rounds, self.learning_rate, self.depth, preprocessors=self.preprocessor
            )
        if self.method == "adaboost":
            return AdaBoostLearner(self.rounds, preprocessors=self.preprocessor)
        per_split = (self.per_split or "sqrt") if self.method == "forest" else None
        return BaggingLearner(self.rounds, per_split, preprocessors=self.preprocessor)

    def lesson_maker(self) -> Callable[..., Lesson]:
        return partial(EnsembleLesson, compare=self.compare)

    def handleNewSignals(self) -> None:
        self.ghost = None  # it was measured on other rows
        super().handleNewSignals()

    def forget_table(self) -> None:
        super().forget_table()
        self.class_shown, self.answers = None, ()
        if self.cut is not None:
            self.cut = None
            self.send_learner()

    def view(self, lesson: Lesson) -> RoundsView:
        return RoundsView(
            **vars(super().view(lesson)),
            klass=self.class_shown,
            cut=self.cut,
            ghost=self.ghost,
            answers=self.answers,
            every_rival=self.every_rival,
            waits=False,
            step=self.step_key,
        )

    def working_for_paper(self) -> Working | None:
        lesson = self.lesson
        return None if lesson is None else lesson.working(replace(self.view(lesson), waits=True))

    def command(self, command: Command) -> None:
        if command.name == "use round":
            self._use(round(command.value[1]))
        elif command.name == "compare":
            self.compare_box.setChecked(True)
        elif command.name in ("answers", "every rival"):
            setattr(self, command.name.replace(" ", "_"), command.value)
            self.rebuild(same_answers=True)
        elif command.name == "class":
            self.class_shown = command.value
            self.rebuild(same_answers=True)
            self._send_round()
        else:
            if command.name in POINT_COMMANDS + HISTORY_COMMANDS:
                self.ghost = None
            super().command(command)

    def send_learner(self) -> None:
        learner = copy.copy(self.learner)
        learner.rounds = self.rounds if self.cut is None else self.cut
        self._show_controls()
        self.Outputs.learner.send(learner)

    def send_model(self) -> None:
        model = self.lesson and self.lesson.model
        if model and self.cut is not None and self.cut >= model.rounds:  # AdaBoost stopped sooner
            self.cut = None
            self.send_learner()
        self._show_controls()
        self.Outputs.model.send(
            model if not model or self.cut is None else model.at_round(self.cut)
        )

    def send_tables(self) -> None:
        self.Outputs.losses.send(None)
        self._send_round()

    def on_done(self, lesson: Lesson) -> None:
        super().on_done(lesson)
        if self.lesson and self.lesson.curves:
            self.Outputs.losses.send(
                outputs.loss_table(self.lesson.model.record, self.lesson.curves)
            )

    def _stepped(self) -> None:
        self.use_button.setEnabled(self.panel.stepper.round > 0)
        on_rivals = self.step_key.startswith(rivals.KEY)
        if self.lesson and on_rivals and (search := self.lesson.sketch(self.view(self.lesson))):
            self.sketcher.stop()
            self.sketcher.ask(search)
        if self.panel.stepper.round != self._sent_round:
            self._settled.start()

    def _send_round(self) -> None:
        predictions = importances = tree = None
        k = self._sent_round = self.panel.stepper.round
        self.use_button.setEnabled(k > 0)
        if self.lesson is not None:
            record, sheet = self.lesson.model.record, self.lesson.sheet
            domain = outputs.prediction_domain(record, sheet)
            predictions = LazyValue[Table](
                partial(outputs.prediction_table, record, sheet, k, domain),
                length=len(sheet),
                domain=domain,
            )
            importances = outputs.importance_table(record, sheet, k)
            if k:
                output = record.output_for(self.class_shown)
                tree = LazyValue[TreeModel](partial(outputs.tree_model, record, sheet, k, output))
        self.Outputs.predictions.send(predictions)
        self.Outputs.importances.send(importances)
        self.Outputs.tree.send(tree)

    def report_settings(self) -> list[tuple[str, str]]:
        cut = "" if self.cut is None else f", of which {self.cut:,} are used"
        return [
            ("Method", METHODS[self.method]),
            ("Rounds", f"{self.rounds:,}{cut}"),
            ("Settings", self.learner.summary),
        ]

    def onDeleteWidget(self) -> None:
        self._settled.stop()
        super().onDeleteWidget()
