"""The state of the lessons on boosting and bagging."""

import copy
from typing import Self

from ...learners.base import ChalkboardLearner
from ..choices import Inputs
from ..state import Change
from .catalogue import METHODS
from .options import EnsembleOptions


class EnsembleState(EnsembleOptions):
    """The options, with the learner that the chosen method makes of them."""

    def consistent(self) -> Self:
        return self.replace(cut=None) if (self.cut or 0) >= self.rounds else self

    def choose_method(self, method: str) -> Change:
        """Another method has other steps in its rounds, and other rounds to stop at."""
        values = {"method": method, "cut": None, "step": "start" if ":" in self.step else self.step}
        return Change({} if method == self.method else values)

    def learner(self, inputs: Inputs) -> ChalkboardLearner:
        return METHODS[self.method].learner(self, preprocessors=inputs.preprocessor)

    def output_learner(self, learner: ChalkboardLearner) -> ChalkboardLearner:
        shorter = copy.copy(learner)
        shorter.rounds = self.rounds if self.cut is None else self.cut
        return shorter

    def default_name(self, inputs: Inputs) -> str:
        return METHODS[self.method].title
