"""Step-by-step Naïve Bayes."""

from collections.abc import Callable
from typing import Any

from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output
from orangewidget.utils.signals import LazyValue

from ..learners.bags import text_columns, wordiest_column
from ..learners.base import ChalkboardModel
from ..learners.identifiers import id_columns
from ..learners.naive_bayes import MAX_BARS, NaiveBayesLearner, WordsModel
from ..lessons.base import Lesson
from ..lessons.naive_bayes import NaiveBayesLesson, outputs
from ..lessons.words import WordsLesson
from ..lessons.words.outputs import word_table
from ..views.controls import Choice, NumberField, choice_of, show_rows
from ..working.inline import Command, Name
from .base import OWLesson

NUMERIC = {"gaussian": "Bell curve", "histogram": "Histogram"}
COUNTS = "Word counts"
TEXT_MODELS = {"multinomial": "Multinomial", "bernoulli": "Bernoulli"}
#: The number of bars that leaves the choice to the learner.
AUTOMATIC = 1


class OWNaiveBayes(OWLesson):
    name = "Step-by-step Naïve Bayes"
    description = "Naïve Bayes as it is worked by hand, with every count and fraction in sight."
    icon = "icons/NaiveBayes.svg"
    priority = 20
    keywords = (
        "naive bayes, chalkboard, prior, likelihood, posterior, probability, homework, spam, text"
    )

    lesson_type = NaiveBayesLesson
    lesson: NaiveBayesLesson | WordsLesson | None

    class Outputs(OWLesson.Outputs):
        likelihoods = Output("Likelihoods", Table, explicit=True)
        contributions = Output("Contributions", Table, explicit=True)

    alpha: float = Setting(0.0, schema_only=True)
    numeric: str = Setting("gaussian", schema_only=True)
    bars: int = Setting(AUTOMATIC, schema_only=True)
    switched_off: list[str] = Setting([], schema_only=True)
    #: A text column's name, or "" for none. None takes one only if the table has nothing else.
    text: str | None = Setting(None, schema_only=True)
    text_model: str = Setting("multinomial", schema_only=True)
    word_alpha: float = Setting(1.0, schema_only=True)
    #: Whether the numeric features are word counts. None leaves that to the learner.
    word_columns: bool | None = Setting(None, schema_only=True)

    def __init__(self) -> None:
        self._overruled_for: Table | None = None
        super().__init__(feature_switches=True)

    def add_controls(self) -> None:
        self.form = form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Method", orientation=form)
        self.alpha_field = NumberField(
            "Smoothing α", 0, 1000, 1.0, self.alpha, self.setter("alpha")
        )
        self.alpha_field.setSpecialValueText("0 (raw)")
        self.numeric_choice = Choice("Numeric clues", self._choose_numeric)
        self.bars_field = NumberField(
            "Most bars in a histogram", AUTOMATIC, MAX_BARS, 1, self.bars, self.setter("bars")
        )
        self.bars_field.setSpecialValueText("automatic")
        form.addRow("Smoothing", self.alpha_field)
        form.addRow("Numbers", self.numeric_choice)
        form.addRow("Most bars", self.bars_field)
        self.text_choice = Choice(
            "Text column", lambda i: self.setter("text")(["", *self._texts()][i])
        )
        self.model_choice = choice_of(
            "Model of the words", TEXT_MODELS, self.text_model, self.setter("text_model")
        )
        self.word_alpha_field = NumberField(
            "Smoothing of words", 0.001, 1000, 1.0, self.word_alpha, self.setter("word_alpha")
        )
        form.addRow("Text", self.text_choice)
        form.addRow("Words", self.model_choice)
        form.addRow("α for words", self.word_alpha_field)

    def _texts(self) -> list[str]:
        return [] if self.data is None else text_columns(self.data.domain)

    def _text(self) -> str | None:
        if self.data is None or self.text in self._texts():
            return self.text or None
        features = self.data.domain.attributes
        only_ids = (
            not self.keep_ids and len(features) < 3 and len(id_columns(self.data)) == len(features)
        )
        return wordiest_column(self.data) if only_ids or not features else None

    def _choose_numeric(self, index: int) -> None:
        self.word_columns, self._overruled_for = index == len(NUMERIC), self.data
        self.numeric = self.numeric if self.word_columns else list(NUMERIC)[index]
        self.settings_changed()

    def _show_controls(self) -> None:
        model, text = self.lesson and self.lesson.model, self._text()
        bag = bool(model.bag) if isinstance(model, WordsModel) else bool(self.word_columns)
        plain = not isinstance(model, WordsModel) or bool(
            self.lesson and self.lesson.sheet.features
        )
        numeric = len(NUMERIC) if bag else list(NUMERIC).index(self.numeric)
        self.numeric_choice.offer([*NUMERIC.values(), COUNTS], numeric)
        texts = [
            "(none)" if plain or bag else "(the longest)",
            *(Name(name).shown for name in self._texts()),
        ]
        self.text_choice.offer(texts, self._texts().index(text) + 1 if text in self._texts() else 0)
        wanted: dict[QWidget, bool] = {
            self.alpha_field: plain,
            self.numeric_choice: plain or bag,
            self.bars_field: plain and self.numeric == "histogram",
            self.text_choice: len(texts) > 1,
        }
        show_rows(
            self.form,
            wanted | dict.fromkeys((self.model_choice, self.word_alpha_field), bag or bool(text)),
        )

    def lesson_maker(self) -> Callable[..., Lesson]:
        def make(model: ChalkboardModel, *rest: Any) -> Lesson:
            if isinstance(model, WordsModel):
                return WordsLesson(model, *rest)
            return NaiveBayesLesson(model, *rest)

        return make

    def forget_table(self) -> None:
        super().forget_table()
        if self.data is not self._overruled_for:
            self.setter("word_columns")(None)

    def make_learner(self) -> NaiveBayesLearner:
        self._show_controls()
        return NaiveBayesLearner(
            self.alpha,
            self.numeric,
            self._text(),
            self.text_model,
            self.word_alpha,
            word_columns=self.word_columns,
            bars=None if self.bars == AUTOMATIC else self.bars,
            ignore=self.switched_off,
            preprocessors=self.preprocessor,
        )

    def features_off(self) -> list[str]:
        return self.switched_off

    def command(self, command: Command) -> None:
        if command.name == "alpha":
            self.alpha_field.setValue(command.value)
        elif command.name == "measurements":
            self._choose_numeric(list(NUMERIC).index(self.numeric))
        elif command.name == "switch":
            name, on = command.value
            self.setter("switched_off")(
                sorted({*self.switched_off} - {name} | (set() if on else {name}))
            )
        else:
            super().command(command)

    def send_tables(self) -> None:
        self._show_controls()
        likelihoods = contributions = None
        if (lesson := self.lesson) is not None:
            record, sheet = lesson.model.record, lesson.sheet
            domain = outputs.contribution_domain(sheet, isinstance(lesson, WordsLesson))

            def likelihood_table() -> Table:
                if isinstance(lesson, WordsLesson):
                    return word_table(
                        record, lesson.model.words, sheet, lesson.model.text or COUNTS
                    )
                return outputs.likelihood_table(record, sheet)

            def contribution_table() -> Table:
                words = None
                if isinstance(lesson, WordsLesson):
                    words = lesson.model.words.log_likelihood(lesson.counts)
                return outputs.contribution_table(record, sheet, domain, words)

            likelihoods = LazyValue[Table](
                likelihood_table, domain=outputs.likelihood_domain(sheet)
            )
            contributions = LazyValue[Table](contribution_table, length=len(sheet), domain=domain)
        self.Outputs.likelihoods.send(likelihoods)
        self.Outputs.contributions.send(contributions)

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            ("Smoothing α", f"{self.alpha:g}"),
            ("Numbers", self.numeric_choice.currentText()),
            ("Text", self.learner.text or ""),
            (
                "Words",
                f"{TEXT_MODELS[self.text_model]}, α = {self.word_alpha:g}"
                * isinstance(self.lesson, WordsLesson),
            ),
            ("Switched off", ", ".join(self.switched_off)),
        ]
