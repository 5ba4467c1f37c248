"""Step-by-step Naïve Bayes."""

from AnyQt.QtWidgets import QFormLayout
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output
from orangewidget.utils.signals import LazyValue

from ..learners.naive_bayes import MAX_BARS, NaiveBayesLearner
from ..lessons.naive_bayes import NaiveBayesLesson, outputs
from ..views.controls import NumberField, choice_of
from ..working.inline import Command
from .base import OWLesson

NUMERIC = {"gaussian": "Bell curve", "histogram": "Histogram"}
#: The number of bars that leaves the choice to the learner.
AUTOMATIC = 1


class OWNaiveBayes(OWLesson):
    name = "Step-by-step Naïve Bayes"
    description = "Naïve Bayes as it is worked by hand, with every count and fraction in sight."
    icon = "icons/NaiveBayes.svg"
    priority = 20
    keywords = "naive bayes, chalkboard, prior, likelihood, posterior, probability, homework"

    lesson_type = NaiveBayesLesson
    lesson: NaiveBayesLesson | None

    class Outputs(OWLesson.Outputs):
        likelihoods = Output("Likelihoods", Table, explicit=True)
        contributions = Output("Contributions", Table, explicit=True)

    alpha: float = Setting(0.0, schema_only=True)
    numeric: str = Setting("gaussian", schema_only=True)
    bars: int = Setting(AUTOMATIC, schema_only=True)
    switched_off: list[str] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__(feature_switches=True)

    def add_controls(self) -> None:
        form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Method", orientation=form)
        self.alpha_field = NumberField(
            "Smoothing α", 0, 1000, 1, 3, self.alpha, self.setter("alpha")
        )
        self.alpha_field.setSpecialValueText("0 (raw counts)")
        self.numeric_choice = choice_of(
            "Numeric clues", NUMERIC, self.numeric, self.setter("numeric")
        )
        self.bars_field = NumberField(
            "Most bars in a histogram", AUTOMATIC, MAX_BARS, 1, 0, self.bars, self.setter("bars")
        )
        self.bars_field.setSpecialValueText("automatic")
        form.addRow("Smoothing α", self.alpha_field)
        form.addRow("Numeric clues", self.numeric_choice)
        form.addRow("Histogram bars", self.bars_field)

    def make_learner(self) -> NaiveBayesLearner:
        self.bars_field.setEnabled(self.numeric == "histogram")
        return NaiveBayesLearner(
            self.alpha,
            self.numeric,
            bars=None if self.bars == AUTOMATIC else self.bars,
            ignore=self.switched_off,
            preprocessors=self.preprocessor,
        )

    def features_off(self) -> list[str]:
        return self.switched_off

    def command(self, command: Command) -> None:
        if command.name == "alpha":
            self.alpha_field.setValue(command.value)
        elif command.name == "switch":
            name, on = command.value
            self.setter("switched_off")(
                sorted({*self.switched_off} - {name} | (set() if on else {name}))
            )
        else:
            super().command(command)

    def send_tables(self) -> None:
        likelihoods = contributions = None
        if self.lesson is not None:
            record, sheet = self.lesson.model.record, self.lesson.sheet
            likelihoods = LazyValue[Table](
                lambda: outputs.likelihood_table(record, sheet),
                domain=outputs.likelihood_domain(sheet),
            )
            domain = outputs.contribution_domain(sheet)
            contributions = LazyValue[Table](
                lambda: outputs.contribution_table(record, sheet, domain),
                length=len(sheet),
                domain=domain,
            )
        self.Outputs.likelihoods.send(likelihoods)
        self.Outputs.contributions.send(contributions)

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            ("Smoothing α", f"{self.alpha:g}"),
            ("Numeric clues", NUMERIC[self.numeric]),
            ("Switched off", ", ".join(self.switched_off)),
        ]
