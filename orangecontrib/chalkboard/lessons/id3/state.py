"""What the user chooses in the lesson on decision trees."""

from typing import Self

from ...learners.id3 import TreeLearner
from ..choices import Inputs, LessonState
from ..state import REBUILD, REDRAW, REFIT, Change, Option

#: The depth that stands for no limit.
ANY_DEPTH = -1


class TreeState(LessonState):
    """The settings of the tree, and what the student has tried in its steps."""

    criterion = Option("gain", REFIT)
    max_depth = Option(ANY_DEPTH, REFIT)
    min_rows = Option(2, REFIT)
    significance = Option[float | None](None, REFIT)
    prune = Option(False, REFIT)
    #: Only a stored tree that was already pruned goes on drawing its third by place.
    by_place = Option(False, REFIT)
    #: The heights of the bars in the step on entropy, if they have been changed.
    bars = Option[tuple[float, ...] | None](None, REBUILD, per_table=True)
    #: With many features, the one that is written out.
    focus_on = Option[str | None](None, REDRAW, per_table=True)
    #: The student's own split: its node, its feature's name, and any threshold.
    own_split = Option[tuple[int, str, float | None] | None](None, REDRAW, per_table=True)
    #: Whether the picture of pruning has lost the branches that go.
    cut_off = Option(False, REDRAW, per_table=True)

    def consistent(self) -> Self:
        return self if self.prune else self.replace(by_place=False)

    def learner(self, inputs: Inputs) -> TreeLearner:
        depth = None if self.max_depth == ANY_DEPTH else self.max_depth
        settings = self.criterion, depth, self.min_rows, self.significance, self.prune
        return TreeLearner(*settings, inputs.preprocessor, by_place=self.by_place and self.prune)

    def default_name(self, inputs: Inputs) -> str:
        return "Step-by-step Tree"


def set_limit(name: str, value: float | None) -> Change:
    """The command that sets `max_depth`, `min_rows` or `significance`. None lifts the limit."""
    return Change({name: TreeState.options()[name].default if value is None else value})
