"""Margin Viewer."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, Output
from orangewidget.utils.signals import LazyValue

from ..learners.margins import LATER, MAX_DEGREE, MarginLearner, lowered_price
from ..lessons.base import FIRST_LINE, Lesson, OwnLine, with_end
from ..lessons.margins import MarginLesson, outputs
from ..lessons.margins.answer import KERNEL_NAMES
from ..lessons.margins.own_line import Attempt
from ..lessons.margins.scene import MarginView
from ..views.controls import Choice, NumberField, PowerSlider, check_box, show_rows
from ..working.inline import Command, Name
from .animation import StepAnimation
from .base import OWLesson

MS_TO_LIFT = 4500


class OWMargin(OWLesson):
    name = "Margin Viewer"
    description = "A support vector machine, with its street, its support vectors and its kernel."
    icon = "icons/Margin.svg"
    priority = 70
    keywords = "margin viewer, chalkboard, svm, support vector machine, kernel, regression"

    lesson_type = MarginLesson
    lesson: MarginLesson | None

    class Outputs(OWLesson.Outputs):
        support_vectors = Output("Support Vectors", Table, explicit=True)
        decisions = Output("Decision Values", Table, explicit=True)
        coefficients = Output("Coefficients", Table, explicit=True)
        edited_data = Output("Edited Data", Table, explicit=True)

    class Warning(OWLesson.Warning):
        lowered = Msg("{}")

    kernel: str = Setting("linear", schema_only=True)
    c: float = Setting(1.0, schema_only=True)
    #: None leaves γ to the learner.
    gamma: float | None = Setting(None, schema_only=True)
    degree: int = Setting(2, schema_only=True)
    epsilon: float = Setting(0.1, schema_only=True)
    scale: bool = Setting(True, schema_only=True)
    two_shown: bool = Setting(False, schema_only=True)
    #: The name of the class with f > 0. None leaves it to the learner.
    positive: str | None = Setting(None, schema_only=True)
    pair: tuple[int, int] | None = Setting(None, schema_only=True)
    only_support: bool = Setting(False, schema_only=True)
    line: OwnLine = Setting(FIRST_LINE, schema_only=True)
    show_rows: bool = Setting(False, schema_only=True)

    FORMAT_1: ClassVar[dict[str, object]] = {**OWLesson.FORMAT_1, "positive": LATER}

    def __init__(self) -> None:
        self.best, self.turn = 0.0, MarginView.turn
        #: What `best` was measured on.
        self._contest: object = None
        super().__init__()
        self.animation = StepAnimation(self, "lift", MarginView.lift, MS_TO_LIFT)

    def add_controls(self) -> None:
        self.form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Method", orientation=self.form)
        self.kernel_choice = Choice(
            "Kernel", lambda i: self.setter("kernel")(list(KERNEL_NAMES)[i])
        )
        self.c_slider = PowerSlider("C, the price of slack", -3, 6, self.c, self.setter("c"))
        self.gamma_slider = PowerSlider(
            "γ, how narrow the kernel is", -3, 3, self.gamma, self.setter("gamma"), automatic=True
        )
        self.degree_field = NumberField(
            "Degree", 1, MAX_DEGREE, 1, self.degree, self.setter("degree")
        )
        self.epsilon_field = NumberField(
            "ε, half the tube's width", 0, 1e9, 0.1, self.epsilon, self.setter("epsilon")
        )
        self.scale_box = check_box(
            "Standardise", "Standardise the numbers", self.setter("scale"), self.scale
        )
        self.features_choice = Choice("Features to train on", lambda i: self._train_on_two(bool(i)))
        self.features_choice.offer(["all features", "the two shown"], int(self.two_shown))
        self.pair_choices = [
            Choice(f"{which} class of the pair", lambda _: self._choose_pair())
            for which in ("One", "The other")
        ]
        self.positive_choice = Choice("The class with f above 0", self._choose_positive)
        controls = {
            "Kernel": self.kernel_choice,
            "C": self.c_slider,
            "γ": self.gamma_slider,
            "Degree": self.degree_field,
            "ε": self.epsilon_field,
            "Train on": self.features_choice,
            "Show": self.pair_choices[0],
            "against": self.pair_choices[1],
            "Positive": self.positive_choice,
        }
        for title, control in controls.items():
            self.form.addRow(title, control)
        self.form.addRow(self.scale_box)

    def _show_controls(self) -> None:
        sheet = self.lesson and self.lesson.sheet
        classes = sheet.classes if sheet else []
        numeric = self.data is not None and self.data.domain.has_continuous_class
        wanted: dict[QWidget, bool] = {
            self.gamma_slider: self.kernel != "linear",
            self.degree_field: self.kernel == "poly",
            self.epsilon_field: numeric,
            self.positive_choice: len(classes) > 1,
        }
        show_rows(self.form, wanted | dict.fromkeys(self.pair_choices, len(classes) > 2))
        self.kernel_choice.offer(list(KERNEL_NAMES.values()), list(KERNEL_NAMES).index(self.kernel))
        if self.lesson and self.lesson.street and classes:
            names = [Name(self.lesson.sheet.target.values[k]).shown for k in classes]
            low, high = sorted(map(classes.index, self.lesson.street.pair))
            positive = classes.index(self.lesson.street.pair[1])
            self.positive_choice.offer([names[low], names[high]], int(positive == high))
            swapped = (
                self.pair_choices[0].currentIndex() == high
                or self.pair_choices[1].currentIndex() == low
            )
            for choice, i in zip(
                self.pair_choices, (high, low) if swapped else (low, high), strict=True
            ):
                choice.offer(names, i)
        if self.lesson:
            self.gamma_slider.suggest(self.lesson.model.record.kernel.gamma)

    def _choose_pair(self) -> None:
        if self.lesson and len(classes := self.lesson.sheet.classes) > 2:
            first, second = (choice.currentIndex() for choice in self.pair_choices)
            second = (second + 1) % len(classes) if second == first else second
            self.command(Command("pair", tuple(sorted((classes[first], classes[second])))))

    def _choose_positive(self, index: int) -> None:
        if self.lesson and self.lesson.street:
            chosen = sorted(self.lesson.street.pair)[index]
            self.setter("positive")(self.lesson.sheet.target.values[chosen])

    def _train_on_two(self, on: bool) -> None:
        if self.lesson is not None:
            self.picture_box.pin()
        self.setter("two_shown")(on)

    def make_learner(self) -> MarginLearner:
        self._show_controls()
        classes = getattr(self.data and self.data.domain.class_var, "values", ())
        return MarginLearner(
            self.kernel,
            self.c,
            self.gamma or "scale",
            self.degree,
            scale=self.scale,
            epsilon=self.epsilon,
            features=self.shown_features() if self.two_shown else None,
            positive=self.positive if self.positive in (LATER, *classes) else None,
            preprocessors=self.preprocessor,
        )

    def lesson_maker(self) -> Callable[..., Lesson]:
        return partial(MarginLesson, pair=self.pair, only_support=self.only_support)

    def forget_table(self) -> None:
        super().forget_table()
        self.line, self.best = FIRST_LINE, 0.0
        if self.only_support:
            self.command(Command("only support", False))

    def view(self, lesson: Lesson) -> MarginView:
        view = MarginView(
            **vars(super().view(lesson)), line=self.line, lift=self.animation.at, turn=self.turn
        )
        scene = self.lesson and self.lesson.scene(view)
        if scene and scene.sheet.classes and self.line != FIRST_LINE:
            contest = scene.two_columns.flat(scene.drawn.z).tobytes(), scene.drawn.goals.tobytes()
            self.best = max(self.best * (contest == self._contest), Attempt.of(scene).width)
            self._contest = contest
        return replace(view, best=self.best)

    def command(self, command: Command) -> None:
        name, value = command.name, command.value
        if name == "line":
            self.line = with_end(self.line, *value)
            self.rebuild(same_answers=True)
        elif name == "turn":
            self.animation.finish()
            self.turn = (
                self.turn[0] + 4 * value[0],
                min(max(self.turn[1] - 2 * value[1], 0), math.pi / 2),
            )
            self.rebuild(same_answers=True)
        elif name == "lift":
            self.animation.play()
        elif name == "kernel":
            self.setter("kernel")(value)
        elif name == "C":
            self.c_slider.set_value(value)
        elif name in ("pair", "only support"):
            setattr(self, name.replace(" ", "_"), value)
            self.refit()
        else:
            super().command(command)
            if name in ("across", "up") and self.two_shown:
                self.refit()

    def send_tables(self) -> None:
        self._show_controls()
        vectors = decisions = coefficients = data = None
        if (lesson := self.lesson) is not None:
            model, sheet, data = lesson.model, lesson.sheet, lesson.model.original_data
            self.Warning.lowered(
                lowered_price(self.c, model.record.c), shown=model.record.c < model.learner.C
            )
            coefficients = LazyValue[Table](
                partial(outputs.coefficient_table, model.record, sheet), domain=outputs.COEFFICIENTS
            )
            if len(model.support):
                vectors = LazyValue[Table](
                    lambda: model.original_data[model.support],
                    length=len(model.support),
                    domain=data.domain,
                )
            if lesson.street is not None:
                domain = outputs.decision_domain(sheet)
                decisions = LazyValue[Table](
                    partial(outputs.decision_table, model.record, lesson.street, sheet, domain),
                    length=len(sheet),
                    domain=domain,
                )
        self.Outputs.support_vectors.send(vectors)
        self.Outputs.decisions.send(decisions)
        self.Outputs.coefficients.send(coefficients)
        self.Outputs.edited_data.send(data)

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            (
                "Kernel",
                KERNEL_NAMES[self.kernel] + f", degree {self.degree}" * (self.kernel == "poly"),
            ),
            ("C", f"{self.c:g}"),
            ("γ", "" if self.kernel == "linear" else f"{self.gamma or 'automatic'}"),
            ("Standardised", "yes" if self.scale else "no"),
            ("Trained on", ", ".join(self.learner.features or ["all features"])),
        ]
