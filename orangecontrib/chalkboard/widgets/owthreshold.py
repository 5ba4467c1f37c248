"""Fish Threshold Search."""

from collections.abc import Callable
from functools import partial

import numpy as np
from AnyQt.QtCore import QSignalBlocker
from AnyQt.QtWidgets import QFormLayout
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output
from orangewidget.utils.signals import LazyValue

from ..learners.thresholds import CostedLearner, LineLearner, ThresholdLearner
from ..lessons.base import FIRST_LINE, Lesson, OwnLine, with_end
from ..lessons.errors import mistakes
from ..lessons.thresholds import ThresholdLesson, ThresholdView, outputs
from ..views.controls import Choice, NumberField, check_box, label
from ..working.inline import Command, Name
from .animation import StepAnimation
from .base import OWLesson

RULES = {"threshold": "Threshold", "line": "Line"}
MS_TO_SEARCH = 4000


class OWThreshold(OWLesson):
    name = "Fish Threshold Search"
    description = "Sort by one threshold, find the best one, and then a line on two features."
    icon = "icons/Threshold.svg"
    priority = 30
    keywords = (
        "fish threshold search, chalkboard, stump, one rule, 1r, line, decision boundary, cost"
    )

    lesson_type = ThresholdLesson
    lesson: ThresholdLesson | None

    class Outputs(OWLesson.Outputs):
        errors = Output("Errors", Table, explicit=True)
        ranking = Output("Ranking", Table, explicit=True)
        misclassified = Output("Misclassified", Table, explicit=True)

    rule: str = Setting("threshold", schema_only=True)
    #: None searches for the best.
    feature: str | None = Setting(None, schema_only=True)
    tried: float | None = Setting(None, schema_only=True)
    #: The feature that `tried` was dragged along.
    tried_on: str | None = Setting(None, schema_only=True)
    fixed: bool = Setting(False, schema_only=True)
    costly: str | None = Setting(None, schema_only=True)
    cost: float = Setting(1.0, schema_only=True)
    line: OwnLine = Setting(FIRST_LINE, schema_only=True)
    show_rows: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.animation = StepAnimation(self, "search", 1.0, MS_TO_SEARCH)

    def add_controls(self) -> None:
        form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Method", orientation=form)
        self.rule_choice = Choice(
            "What goes on the output", lambda i: self.setter("rule")(list(RULES)[i])
        )
        self.feature_choice = Choice("Feature to cut", self._choose_feature)
        self.fixed_box = check_box(
            "Fix my threshold", "Keep the threshold instead of searching", self._fix, self.fixed
        )
        self.promise = label(wrap=True)
        self.costly_choice = Choice(
            "The class that is costly to get wrong",
            lambda _: self._set_cost(self.cost_field.value()),
        )
        self.cost_field = NumberField("Its cost", 0.01, 1000, 1.0, self.cost, self._set_cost)
        self.cost_field.setPrefix("× ")
        form.addRow("Output", self.rule_choice)
        form.addRow("Clue", self.feature_choice)
        form.addRow(self.fixed_box)
        form.addRow(self.promise)
        form.addRow("Costly", self.costly_choice)
        form.addRow("Its cost", self.cost_field)

    @property
    def _is_fixed(self) -> bool:
        return (
            self.fixed
            and self.rule == "threshold"
            and self.tried is not None
            and self.feature is not None
        )

    def _clue(self) -> str | None:
        """The feature that the lesson cuts."""
        return self.lesson.sheet.features[self.lesson.rule.feature].name if self.lesson else None

    def _tried_here(self) -> float | None:
        return self.tried if self.tried_on in (None, self._clue()) else None

    def _tried_text(self) -> str:
        var = (
            self.data.domain[self.feature]
            if self.data and self.feature in self.data.domain
            else None
        )
        return var.str_val(self.tried) if var and var.is_time else f"{self.tried:.12g}"

    def _show_controls(self) -> None:
        sheet, search = self.lesson and self.lesson.sheet, self.lesson and self.lesson.search
        names = [var.name for var in sheet.features] if sheet else []
        self.rule_choice.offer(list(RULES.values()), list(RULES).index(self.rule))
        self.feature_choice.offer(
            ["(the best)", *(Name(name).shown for name in names)],
            names.index(self.feature) + 1 if self.feature in names else 0,
        )
        self.fixed_box.setEnabled(self.fixed or (bool(search) and self.rule == "threshold"))
        self.promise.setText(
            f"Test and Score keeps {self._tried_text()}."
            if self._is_fixed
            else "Test and Score searches afresh."
        )
        classes = list(sheet.target.values) if sheet else []
        shown = (
            classes.index(self.costly)
            if self.costly in classes
            else sheet.classes[-1]
            if sheet
            else -1
        )
        self.costly_choice.offer([Name(name).shown for name in classes], shown)
        with QSignalBlocker(self.cost_field):
            self.cost_field.setValue(self.cost if self.costly in classes or not sheet else 1)

    def _choose_feature(self, index: int) -> None:
        if self.lesson is not None:
            self.command(
                Command("feature", self.lesson.sheet.features[index - 1].name if index else None)
            )

    def _set_cost(self, cost: float) -> None:
        if self.lesson is not None:
            self.costly = self.lesson.sheet.target.values[self.costly_choice.currentIndex()]
        self.cost = cost
        self.settings_changed()

    def _fix(self, on: bool) -> None:
        if on and self.lesson is not None:
            tried = self._tried_here()
            self.tried = self.lesson.first_try if tried is None else tried
            self.feature = self.tried_on = self._clue()
        self.setter("fixed")(on)

    def unname(self, names: list[str]) -> None:
        super().unname(names)
        self.feature = None if self.feature in names else self.feature

    def _pair(self) -> list[str] | None:
        names = [self.picture_box.across, self.picture_box.up]
        known = self.feature_names()
        return (
            [name for name in names if name]
            if all(name in known for name in names) and len(set(names)) == 2
            else None
        )

    def make_learner(self) -> CostedLearner:
        """Choices that this table has no column or class for wait for one that has."""
        self._show_controls()
        target = None if self.data is None else self.data.domain.class_var
        priced = self.cost != 1 and (
            self.data is None or self.costly in getattr(target, "values", ())
        )
        costs = {self.costly: self.cost} if priced and self.costly is not None else None
        if self.rule == "line":
            return LineLearner(self._pair(), costs=costs, preprocessors=self.preprocessor)
        feature = self.feature if self.feature in self.feature_names() else None
        threshold = self.tried if self._is_fixed and feature else None
        return ThresholdLearner(feature, threshold, costs=costs, preprocessors=self.preprocessor)

    def default_name(self) -> str:
        return (
            "Best line"
            if self.rule == "line"
            else f"Threshold fixed at {self._tried_text()}"
            if self._is_fixed
            else "Best threshold"
        )

    def lesson_maker(self) -> Callable[..., Lesson]:
        return partial(ThresholdLesson, feature=self.feature, pair=self._pair(), costly=self.costly)

    def forget_table(self) -> None:
        super().forget_table()
        self.tried, self.line = None, FIRST_LINE
        self.fixed_box.setChecked(False)

    def view(self, lesson: Lesson) -> ThresholdView:
        return ThresholdView(
            **vars(super().view(lesson)),
            tried=self._tried_here(),
            line=self.line,
            searched=self.animation.at,
        )

    def command(self, command: Command) -> None:
        name, value = command.name, command.value
        if name == "threshold":
            self.tried, self.tried_on = value[1], self._clue()
            self.rebuild()
            if self._is_fixed:
                self.settings_changed()
        elif name == "feature":
            self.tried = None
            self.fixed_box.setChecked(False)
            self.setter("feature")(value)
        elif name == "line":
            self.line = with_end(self.line, *value)
            self.rebuild()
        elif name == "search":
            self.animation.play()
        elif name == "cost":
            self.feature = self._clue()  # the table of costs was for this one
            self.cost_field.setValue(value)
        elif name == "rule":
            self.setter("rule")(value)
        elif name in ("across", "up") and self.lesson is not None:
            self.train_on_axis(command)
        else:
            super().command(command)

    def send_tables(self) -> None:
        self._show_controls()
        errors = ranking = misclassified = None
        if (lesson := self.lesson) is not None:
            model, sheet = lesson.model, lesson.sheet
            ranking = outputs.ranking_table(sheet, lesson.ranking)
            if lesson.search is not None:
                errors = LazyValue[Table](
                    partial(outputs.error_table, lesson.search),
                    length=len(lesson.search.thresholds),
                    domain=outputs.ERRORS,
                )
            misclassified = LazyValue[Table](
                lambda: model.original_data[
                    model.original_rows(np.flatnonzero(mistakes(model, sheet)))
                ],
                domain=model.original_domain,
            )
        self.Outputs.errors.send(errors)
        self.Outputs.ranking.send(ranking)
        self.Outputs.misclassified.send(misclassified)

    def report_settings(self) -> list[tuple[str, str]]:
        cost = f"{self.cost:g} for {self.costly}" if self.learner.costs else ""
        return [
            ("Output", RULES[self.rule]),
            ("Clue", getattr(self.learner, "feature", None) or "the best"),
            ("Cost", cost),
            ("Testing", self.promise.text()),
        ]
