"""Gradient boosting, AdaBoost and bagging, round by round."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ...learners.checks import Refusal
from ...learners.ensembles import BaggingLearner, BoostingLearner, EnsembleModel
from ...learners.evaluation import Evaluator
from ...methods.adaboost import AdaBoost
from ...methods.bagging import Bagging
from ...methods.boosting import Boosting
from ...methods.threads import Progress, part_of
from ...working.steps import Block, LazyStep, RepeatedSteps, Working
from ..base import Deferred, Lesson, Request
from ..choices import LessonState
from ..errors import ErrorCounts, advice, error_blocks, mistakes
from ..opening import data_and_question
from . import adaptive, bagged, closing, gradient, gradient_round, pictures, rivals
from .context import EnsembleContext, SampleScores
from .curves import ERROR, LossCurves, measure_curves
from .rival_search import RivalSearch
from .state import EnsembleState

#: The method that a lesson is compared with runs for at most this many rounds.
MOST_RIVAL_ROUNDS = 300


@dataclass(frozen=True)
class EnsembleNarrative:
    """What differs between the three lessons."""

    name: str
    start_title: str
    start: Callable[[EnsembleContext[Any]], Iterator[Block]]
    round_pages: Callable[[EnsembleContext[Any], int], list[LazyStep]]
    #: The sum that leads to the answer.
    total: Callable[[EnsembleContext[Any]], Iterator[Block]]
    reach_for_it: str
    beware: str


NARRATIVES: dict[type, EnsembleNarrative] = {
    Boosting: EnsembleNarrative(
        "Gradient boosting",
        "Round 0 · One guess for all",
        gradient.start,
        lambda context, k: gradient_round.GradientRound(context, k).pages(),
        gradient.total,
        "for tables where accuracy comes first. It copes with unknown values and mixed clues, and "
        "tells you which clues mattered.",
        "when the data is noisy or the model must be explained. Its rate, depth and rounds need "
        "tuning, and its trees must be grown one after another.",
    ),
    AdaBoost: EnsembleNarrative(
        "AdaBoost",
        "Round 0 · Equal weights",
        adaptive.start,
        lambda context, k: adaptive.AdaBoostRound(context, k).pages(),
        adaptive.total,
        "for two classes with clean labels, when a sum of simple rules is wanted and there is "
        "little time to tune.",
        "with many classes, or when some labels are wrong: their weights grow round after round, "
        "until the stumps chase nothing else.",
    ),
    Bagging: EnsembleNarrative(
        "Bagging",
        "Round 0 · A panel of trees",
        bagged.start,
        lambda context, k: bagged.BaggingRound(context, k).pages(),
        bagged.total,
        "for stable results with little tuning, also on large, wide tables. Its trees can be grown "
        "in parallel.",
        "when the last bit of accuracy counts, since boosting is often a little better, or when "
        "people must read the model.",
    ),
}


class EnsembleLesson(Lesson[EnsembleState]):
    """The steps of gradient boosting, AdaBoost or bagging."""

    state_type = EnsembleState
    model: EnsembleModel[Any]
    curves: LossCurves | None = None
    #: The curves from before the last change of the rate, the depth or the columns per split.
    previous: LossCurves | None = None
    #: The other method's curves, or why it refused the table.
    rival: LossCurves | str | None = None

    def prepare(self, progress: Progress, earlier: Self | None) -> None:
        model, self.compare = self.model, self.fitted_for.compare
        self.narrative = NARRATIVES[type(model.record)]
        if earlier and earlier.fitted_for.method == self.fitted_for.method:
            tuned = not self.differs_only_in(earlier, "rounds")
            self.previous = (earlier.curves if tuned else None) or earlier.previous
        self._importances = model.record.trees.importances(len(self.dataset.features))
        self.sample = SampleScores(model.record, self.dataset, progress)
        self.rival_search = RivalSearch(model.record, self.dataset, self.sample.scores)

    def evaluate(self, progress: Progress) -> None:
        middle = 0.5 if self.compare else 1
        self.curves = measure_curves(self.dataset, self.evaluator, part_of(progress, 0, middle))
        if self.compare:
            kind = BoostingLearner if isinstance(self.model.record, Bagging) else BaggingLearner
            learner = kind(
                min(self.model.learner.rounds, MOST_RIVAL_ROUNDS),
                preprocessors=self.model.learner.preprocessors,
                keep_ids=self.model.learner.keep_ids,
            )
            try:
                model = learner(self.evaluator.data, part_of(progress, middle, 0.6))
                self.rival = measure_curves(
                    self.dataset,
                    Evaluator(model, self.evaluator.data, self.evaluator.test_data),
                    part_of(progress, 0.6, 1),
                )
            except Refusal as refusal:
                self.rival = str(refusal)

    def axes(self, state: LessonState) -> tuple[int, int | None]:
        """A number to predict goes up, unless another column has been chosen."""
        across, up = super().axes(state)
        if (
            state.across is None and not self.dataset.classes
        ):  # it stands alone, so it is the better
            across = max({across, across if up is None else up}, key=self._importances.__getitem__)
        chosen = any(var.name == state.up for var in self.dataset.features)
        return across, up if chosen or self.dataset.classes else None

    def context(self, request: Request[EnsembleState]) -> EnsembleContext[Any]:
        return EnsembleContext(
            self.dataset,
            request,
            *self.axes(request.state),
            self.model.record,
            self.sample,
            self.rival_search,
            self.curves,
            self.previous,
        )

    def deferred(self, request: Request[EnsembleState]) -> Deferred | None:
        """On a long table, the search behind the step on rival tests."""
        step, _, k = request.state.step.partition(":")
        if step != rivals.KEY or not (k.isdigit() and self.model.rounds):
            return None
        place = rivals.place_of(self.context(request), min(max(int(k), 1), self.model.rounds))
        if place is None or self.rival_search.is_quick(place):
            return None
        return place, partial(self.rival_search.at, place)

    def last_round(self, state: EnsembleState) -> int | None:
        """The round at which the outputs stop, unless that is the model's last."""
        return state.cut if state.cut is not None and state.cut < self.model.rounds else None

    def output_model(self, state: EnsembleState) -> EnsembleModel[Any]:
        cut = self.last_round(state)
        return self.model if cut is None else self.model.at_round(cut)

    def working(self, request: Request[EnsembleState]) -> Working:
        record, narrative, rival, context = (
            self.model.record,
            self.narrative,
            self.rival,
            self.context(request),
        )
        bagging = isinstance(record, Bagging)
        name = "Random forest" if bagging and bagged.is_forest(record) else narrative.name
        chosen = self.question_features()
        opening = [
            LazyStep(
                "question",
                "The data and the question",
                lambda: data_and_question(self.dataset, request, context.plane, chosen),
            )
        ]
        if closing.needs_preparing(context):
            opening.append(
                LazyStep("questions", "What a tree may test", partial(closing.questions, context))
            )
        opening.append(LazyStep("start", narrative.start_title, partial(narrative.start, context)))
        rival_name = "Gradient boosting" if bagging else "Bagging"
        ending = [
            LazyStep(
                "answer",
                "The answer",
                lambda: (*narrative.total(context), *closing.answer(context)),
            ),
            LazyStep(
                "rounds", "How many rounds?", partial(closing.how_many_rounds, context, not bagging)
            ),
            LazyStep(
                "compare",
                "Bagging or boosting?",
                partial(closing.comparison, context, name, rival_name, rival, self.compare),
            ),
            LazyStep("errors", "How good is it?", partial(self._ending, context)),
        ]
        loop = RepeatedSteps(record.rounds, context.last, partial(narrative.round_pages, context))
        return Working(f"{name}, round by round", opening, self.dataset.colours, loop, ending)

    def _ending(self, context: EnsembleContext[Any]) -> Iterator[Block]:
        dataset, curves, k = self.dataset, context.curves, context.last
        errors = None
        if curves is not None:
            rows = len(dataset) - dataset.unlabelled
            errors = ErrorCounts(
                curves.training[ERROR, k] * rows,
                len(dataset) - dataset.unlabelled,
                lambda: np.flatnonzero(mistakes(self.model.at_round(k), dataset)),
                curves.method,
                curves.unseen[ERROR, k] * curves.unseen_rows,
                curves.unseen_rows,
            )
        yield from error_blocks(dataset, errors)
        yield from advice(self.narrative.reach_for_it, self.narrative.beware)
        yield pictures.fit(context, k)
