"""What the user chooses in the lesson on nearest neighbours."""

from collections.abc import Callable
from typing import Self

from ...learners.neighbours import NeighborsLearner
from ..choices import Inputs, LessonState
from ..state import REBUILD, REFIT, Option


class NeighbourState(LessonState):
    """The settings of k nearest neighbours."""

    k = Option(5, REFIT)
    distance = Option("euclidean", REFIT)
    weights = Option("uniform", REFIT)
    scale = Option(True, REFIT)
    #: The row whose distance is written out.
    compared = Option[int | None](None, REBUILD, per_table=True)

    def learner(self, inputs: Inputs) -> NeighborsLearner:
        return NeighborsLearner(
            self.k, self.distance, self.scale, self.weights, inputs.preprocessor
        )

    def default_name(self, inputs: Inputs) -> str:
        return "Neighbour Vote"

    def renumbered(self, new_row: Callable[[int], int | None]) -> Self:
        compared = None if self.compared is None else new_row(self.compared)
        return super().renumbered(new_row).replace(compared=compared)
