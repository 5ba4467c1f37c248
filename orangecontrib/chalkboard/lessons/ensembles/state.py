"""What the user chooses in the lessons on boosting and bagging."""

import copy
from typing import Self

from ...learners.base import ChalkboardLearner
from ...learners.ensembles import AdaBoostLearner, BaggingLearner, BoostingLearner, EnsembleLearner
from ..choices import Inputs, LessonState
from ..state import REDRAW, REFIT, Change, Option

METHODS = {
    "gradient": "Gradient boosting",
    "adaboost": "AdaBoost",
    "bagging": "Bagging",
    "forest": "Random forest",
}


class EnsembleState(LessonState):
    """The method, its settings, and which of its trees and nodes the steps show."""

    method = Option("gradient", REFIT)
    rounds = Option(100, REFIT)
    learning_rate = Option(0.1, REFIT)
    depth = Option(3, REFIT)
    #: 0 stands for the square root of the number of columns.
    per_split = Option(0, REFIT)
    #: Whether bagging is run beside boosting, or boosting beside bagging.
    compare = Option(False, REFIT)
    #: The round at which the outputs stop, if not the last.
    cut = Option[int | None](None, REDRAW, per_table=True)
    #: With many classes, whose trees are shown.
    class_shown = Option[int | None](None, REDRAW, per_table=True)
    #: The answers that lead to the node whose rival tests are shown, and whether all are listed.
    rival_path = Option[tuple[bool, ...]]((), REDRAW, per_table=True)
    every_rival = Option(False, REDRAW)

    def consistent(self) -> Self:
        return self.replace(cut=None) if (self.cut or 0) >= self.rounds else self

    def choose_method(self, method: str) -> Change:
        """Another method has other steps in its rounds, and other rounds to stop at."""
        step = "start" if ":" in self.step else self.step
        return Change(
            {} if method == self.method else {"method": method, "cut": None, "step": step}
        )

    def learner(self, inputs: Inputs) -> EnsembleLearner:
        first = inputs.preprocessor
        if self.method == "gradient":
            return BoostingLearner(self.rounds, self.learning_rate, self.depth, preprocessors=first)
        if self.method == "adaboost":
            return AdaBoostLearner(self.rounds, preprocessors=first)
        per_split = (self.per_split or "sqrt") if self.method == "forest" else None
        return BaggingLearner(self.rounds, per_split, preprocessors=first)

    def output_learner(self, learner: ChalkboardLearner) -> ChalkboardLearner:
        shorter = copy.copy(learner)
        shorter.rounds = self.rounds if self.cut is None else self.cut
        return shorter

    def default_name(self, inputs: Inputs) -> str:
        return METHODS[self.method]


def stop_at(rounds: int, chosen: float) -> Change:
    """Stops the outputs at the `chosen` one of so many rounds."""
    return EnsembleState.cut.to(round(chosen) if round(chosen) < rounds else None)
