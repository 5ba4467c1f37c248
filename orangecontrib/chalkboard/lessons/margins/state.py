"""What the user chooses in the lesson on support vector machines."""

from typing import Self

from ...learners.margins import LATER, MarginLearner
from ..choices import FIRST_LINE, Inputs, LessonState, OwnLine
from ..state import REDRAW, REFIT, Change, Option, RefreshScope


class MarginState(LessonState):
    """The settings of the support vector machine, and what the student has tried in its steps."""

    kernel = Option("linear", REFIT)
    c = Option(1.0, REFIT)
    #: None leaves γ to the learner.
    gamma = Option[float | None](None, REFIT)
    degree = Option(2, REFIT)
    epsilon = Option(0.1, REFIT)
    scale = Option(True, REFIT)
    #: Whether it is trained on just the two features that are drawn.
    two_shown = Option(False, REFIT)
    #: The name of the class with f > 0. None leaves it to the learner.
    positive = Option[str | None](None, REFIT)
    #: The two classes that the steps follow; by default the first two.
    pair = Option[tuple[int, int] | None](None, REFIT)
    #: Whether it is trained again on its support vectors alone.
    only_support = Option(False, REFIT, per_table=True)
    line = Option[OwnLine](FIRST_LINE, REDRAW, per_table=True)
    #: A checksum of the drawn points, and the widest margin that the student has found among them.
    best = Option[tuple[int, float]]((0, 0.0), REDRAW, per_table=True)
    #: The view of the lifted points: round the upright, and down from level, in radians.
    turn = Option[tuple[float, float]]((0.5, 0.3), REDRAW)

    def after(self, change: Change) -> tuple[Self, RefreshScope]:
        """A narrower margin among the same points does not replace the best."""
        new, effect = super().after(change)
        narrower = new.best[0] == self.best[0] and new.best[1] < self.best[1]
        return new.replace(best=self.best) if narrower else new, effect

    def learner(self, inputs: Inputs) -> MarginLearner:
        return MarginLearner(
            self.kernel,
            self.c,
            self.gamma or "scale",
            self.degree,
            scale=self.scale,
            epsilon=self.epsilon,
            features=self.shown_features(inputs) if self.two_shown else None,
            positive=self.positive if self.positive in (LATER, *inputs.class_names) else None,
            preprocessors=inputs.preprocessor,
        )
