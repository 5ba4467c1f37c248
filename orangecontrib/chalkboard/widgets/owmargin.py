"""Margin Viewer."""

from functools import partial

from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import Msg, Output
from orangewidget.utils.signals import LazyValue

from ..learners.margins import MAX_DEGREE, lowered_price
from ..lessons.margins import outputs
from ..lessons.margins.answer import KERNEL_NAMES
from ..lessons.margins.state import MarginState
from ..lessons.state import Change
from ..views.controls import Choice, show_rows
from ..working.inline import Command
from .animation import StepAnimation
from .base import OWLesson

MS_TO_LIFT = 4500


class OWMargin(OWLesson):
    name = "Margin Viewer"
    description = "A support vector machine, with its street, its support vectors and its kernel."
    icon = "icons/Margin.svg"
    priority = 70
    keywords = "margin viewer, chalkboard, svm, support vector machine, kernel, regression"

    state_type = MarginState
    state: MarginState

    class Outputs(OWLesson.Outputs):
        support_vectors = Output("Support Vectors", Table, explicit=True)
        decisions = Output("Decision Values", Table, explicit=True)
        coefficients = Output("Coefficients", Table, explicit=True)
        edited_data = Output("Edited Data", Table, explicit=True)

    class Warning(OWLesson.Warning):
        lowered = Msg("{}")

    def __init__(self) -> None:
        super().__init__()
        self.animation = StepAnimation(self.panel, "lift", MS_TO_LIFT, self.redraw)

    def add_controls(self) -> None:
        self.form, make = QFormLayout(verticalSpacing=3), self.controls_for_options
        gui.widgetBox(self.controlArea, "Method", orientation=self.form)
        state = MarginState
        self.kernel_choice = make.choice(state.kernel, "Kernel", KERNEL_NAMES)
        self.c_slider = make.powers(state.c, "C, the price of slack", -3, 6)
        self.gamma_slider = make.powers(state.gamma, "γ, how narrow the kernel is", -3, 3)
        self.degree_field = make.number(state.degree, "Degree", 1, MAX_DEGREE, 1)
        self.epsilon_field = make.number(state.epsilon, "ε, half the tube's width", 0, 1e9, 0.1)
        self.scale_box = make.check(state.scale, "Standardise", "Standardise the numbers")
        self.features_choice = Choice("Features to train on", self._choose_features)
        self.pair_choices = [
            Choice(f"{which} class of the pair", self._choose_pair)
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

    def show_controls(self) -> None:
        state, lesson, data = self.state, self.lesson, self.session.inputs.data
        classes = lesson.dataset.classes if lesson else []
        wanted: dict[QWidget, bool] = {
            self.gamma_slider: state.kernel != "linear",
            self.degree_field: state.kernel == "poly",
            self.epsilon_field: data is not None and data.domain.has_continuous_class,
            self.positive_choice: len(classes) > 1,
        }
        show_rows(self.form, wanted | dict.fromkeys(self.pair_choices, len(classes) > 2))
        self.features_choice.offer(["all features", "the two shown"], int(state.two_shown))
        if lesson and lesson.svm and classes:
            names, pair = [lesson.dataset.class_name(k).shown for k in classes], lesson.svm.pair
            low, high = sorted(map(classes.index, pair))
            self.positive_choice.offer([names[low], names[high]], int(pair[1] > pair[0]))
            shown = state.pair if {*(state.pair or ())} == {*pair} else sorted(pair)
            for choice, k in zip(self.pair_choices, shown or pair, strict=True):
                choice.offer(names, classes.index(k))
        if lesson:
            self.gamma_slider.suggest(lesson.model.record.kernel.gamma)

    def _choose_pair(self, _index: int) -> None:
        if self.lesson and len(classes := self.lesson.dataset.classes) > 2:
            first, second = (choice.currentIndex() for choice in self.pair_choices)
            second = (second + 1) % len(classes) if second == first else second
            self.do(MarginState.pair.to((classes[first], classes[second])))

    def _choose_positive(self, index: int) -> None:
        if self.lesson and self.lesson.svm:
            chosen = sorted(self.lesson.svm.pair)[index]
            self.do(MarginState.positive.to(self.lesson.dataset.target.values[chosen]))

    def _choose_features(self, index: int) -> None:
        self.do(MarginState.two_shown.to(bool(index)) + self.session.pinned_axes())

    def do(self, command: Command) -> None:
        if self.animation and isinstance(command, Change) and "turn" in command.values:
            self.animation.finish()
        super().do(command)

    def send_tables(self) -> None:
        vectors = decisions = coefficients = data = None
        if (lesson := self.lesson) is not None:
            model, dataset, data = lesson.model, lesson.dataset, lesson.model.original_data
            self.Warning.lowered(
                lowered_price(model.learner.C, model.record.c),
                shown=model.record.c < model.learner.C,
            )
            coefficients = LazyValue[Table](
                partial(outputs.coefficient_table, model.record, dataset),
                domain=outputs.COEFFICIENTS,
            )
            if len(model.support):
                vectors = LazyValue[Table](
                    lambda: model.original_data[model.support],
                    length=len(model.support),
                    domain=data.domain,
                )
            if lesson.svm is not None:
                domain = outputs.decision_domain(dataset)
                decisions = LazyValue[Table](
                    partial(outputs.decision_table, model.record, lesson.svm, dataset, domain),
                    length=len(dataset),
                    domain=domain,
                )
        self.Outputs.support_vectors.send(vectors)
        self.Outputs.decisions.send(decisions)
        self.Outputs.coefficients.send(coefficients)
        self.Outputs.edited_data.send(data)

    def report_settings(self) -> list[tuple[str, str]]:
        state = self.state
        return [
            ("Kernel", self.kernel_choice.currentText()),
            ("Degree", str(state.degree) if state.kernel == "poly" else ""),
            ("C", f"{state.c:g}"),
            ("γ", "" if state.kernel == "linear" else f"{state.gamma or 'automatic'}"),
            ("Standardised", "yes" if state.scale else "no"),
            ("Trained on", ", ".join(self.session.learner.features or ["all features"])),
        ]
