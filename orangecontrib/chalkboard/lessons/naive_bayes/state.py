"""What the user chooses in the lessons on naïve Bayes."""

from ...learners.bags import text_columns
from ...learners.naive_bayes import NaiveBayesLearner
from ..choices import Inputs, LessonState
from ..state import REFIT, Option

#: The number of bars that leaves the choice to the learner.
AUTOMATIC = 1


class NaiveBayesState(LessonState):
    """The settings of naïve Bayes, for a table's features and for words."""

    alpha = Option(0.0, REFIT)
    numeric = Option("gaussian", REFIT)
    bars = Option(AUTOMATIC, REFIT)
    switched_off = Option[tuple[str, ...]]((), REFIT)
    #: A text column's name, or "" for none. None takes one only if the table has nothing else.
    text = Option[str | None](None, REFIT)
    text_model = Option("multinomial", REFIT)
    word_alpha = Option(1.0, REFIT)
    #: Whether the numeric features are word counts. None leaves that to the learner.
    word_columns = Option[bool | None](None, REFIT, per_table=True)

    def text_column(self, inputs: Inputs) -> str | None:
        """The column whose words are features."""
        if inputs.data is None or self.text in text_columns(inputs.data.domain):
            return self.text or None
        return None if self.keep_ids and inputs.data.domain.attributes else inputs.only_text

    def learner(self, inputs: Inputs) -> NaiveBayesLearner:
        return NaiveBayesLearner(
            self.alpha,
            self.numeric,
            self.text_column(inputs),
            self.text_model,
            self.word_alpha,
            word_columns=self.word_columns,
            bars=None if self.bars == AUTOMATIC else self.bars,
            ignore=self.switched_off,
            preprocessors=inputs.preprocessor,
        )
