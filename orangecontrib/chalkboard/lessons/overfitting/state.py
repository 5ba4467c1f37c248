"""What the user chooses in the lesson on overfitting."""

from typing import Self

from ...learners.complexity import FAMILIES, ComplexityLearner
from ..choices import Inputs, LessonState
from ..state import REBUILD, REDRAW, REFIT, Option


class OverfittingState(LessonState):
    """The kind of classifier, its complexity, and how many further fits have been asked for."""

    family = Option("bends", REFIT)
    #: The place of the slider. Every level is fitted already, so the steps follow at once.
    level = Option(1, REBUILD)
    samples = Option(0, REDRAW)
    #: How often the rows have been doubled.
    helpings = Option(0, REDRAW)

    @property
    def setting(self) -> str:
        """The hyperparameter at the slider's place, as in “γ = 0.1”."""
        return FAMILIES[self.family].setting(FAMILIES[self.family].values[self.level])

    def consistent(self) -> Self:
        return self.replace(level=min(self.level, len(FAMILIES[self.family].values) - 1))

    def learner(self, inputs: Inputs) -> ComplexityLearner:
        value, features = FAMILIES[self.family].values[self.level], self.shown_features(inputs)
        return ComplexityLearner(self.family, value, features, inputs.guest, inputs.preprocessor)

    def default_name(self, inputs: Inputs) -> str:
        if inputs.guest is not None:
            return f"{inputs.guest.name}, on two features"
        family = FAMILIES[self.family]
        return self.setting.capitalize() if family.is_bent else f"{family.title}, {self.setting}"
