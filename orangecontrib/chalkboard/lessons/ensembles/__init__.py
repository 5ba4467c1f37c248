"""Gradient boosting, AdaBoost and bagging, round by round."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from Orange.data import Table

from ...learners.checks import Refusal
from ...learners.ensembles import BaggingLearner, BoostingLearner, EnsembleModel
from ...learners.evaluation import Examiner
from ...methods.adaboost import AdaBoost
from ...methods.bagging import Bagging
from ...methods.boosting import Boosting
from ...methods.threads import Progress, no_progress, part_of
from ...working.steps import Block, Loop, Page, Working
from ..base import Lesson, View
from ..errors import Errors, advice, error_blocks, mistakes
from ..opening import data_and_question
from . import adaptive, bagged, closing, gradient, gradient_round, pictures, rivals
from .contests import Contests
from .curves import ERROR, Curves, measure_curves
from .scene import RoundsView, Sample, Scene

#: The method that a lesson is compared with runs for at most this many rounds.
MOST_RIVAL_ROUNDS = 300


@dataclass(frozen=True)
class Telling:
    """What differs between the three lessons."""

    name: str
    start_title: str
    start: Callable[[Scene[Any]], Iterator[Block]]
    round_pages: Callable[[Scene[Any], int], list[Page]]
    #: The sum that leads to the answer.
    total: Callable[[Scene[Any]], Iterator[Block]]
    reach_for_it: str
    beware: str


TELLINGS: dict[type, Telling] = {
    Boosting: Telling(
        "Gradient boosting",
        "Round 0 · One guess for all",
        gradient.start,
        lambda scene, k: gradient_round.Round(scene, k).pages(),
        gradient.total,
        "for tables where accuracy comes first. It copes with unknown values and mixed clues, and "
        "tells you which clues mattered.",
        "when the data is noisy or the model must be explained. Its rate, depth and rounds need "
        "tuning, and its trees must be grown one after another.",
    ),
    AdaBoost: Telling(
        "AdaBoost",
        "Round 0 · Equal weights",
        adaptive.start,
        lambda scene, k: adaptive.Round(scene, k).pages(),
        adaptive.total,
        "for two classes with clean labels, when a sum of simple rules is wanted and there is "
        "little time to tune.",
        "with many classes, or when some labels are wrong: their weights grow round after round, "
        "until the stumps chase nothing else.",
    ),
    Bagging: Telling(
        "Bagging",
        "Round 0 · A panel of trees",
        bagged.start,
        lambda scene, k: bagged.Round(scene, k).pages(),
        bagged.total,
        "for stable results with little tuning, also on large, wide tables. Its trees can be grown "
        "in parallel.",
        "when the last bit of accuracy counts, since boosting is often a little better, or when "
        "people must read the model.",
    ),
}


class EnsembleLesson(Lesson):
    model: EnsembleModel[Any]
    curves: Curves | None = None
    #: The other method's curves, or why it refused the table.
    rival: Curves | str | None = None

    def __init__(
        self,
        model: EnsembleModel[Any],
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
        *,
        compare: bool = False,
    ) -> None:
        super().__init__(model, data, test_data)
        self.compare, self.telling = compare, TELLINGS[type(model.record)]
        self._importances = model.record.trees.importances(len(self.sheet.features))
        self.sample = Sample(model.record, self.sheet, progress)
        self.contests = Contests(model.record, self.sheet, self.sample.scores)

    def review(self, progress: Progress) -> None:
        middle = 0.5 if self.compare else 1
        self.curves = measure_curves(self.sheet, self.examiner, part_of(progress, 0, middle))
        if self.compare:
            kind = BoostingLearner if isinstance(self.model.record, Bagging) else BaggingLearner
            learner = kind(
                min(self.model.learner.rounds, MOST_RIVAL_ROUNDS),
                preprocessors=self.model.learner.preprocessors,
                keep_ids=self.model.learner.keep_ids,
            )
            try:
                model = learner(self.examiner.data, part_of(progress, middle, 0.6))
                self.rival = measure_curves(
                    self.sheet,
                    Examiner(model, self.examiner.data, self.examiner.test_data),
                    part_of(progress, 0.6, 1),
                )
            except Refusal as refusal:
                self.rival = str(refusal)

    def axes(self, view: View) -> tuple[int, int | None]:
        """A number to predict goes up, unless another column has been chosen."""
        across, up = super().axes(view)
        if view.across is None and not self.sheet.classes:  # it stands alone, so it is the better
            across = max({across, across if up is None else up}, key=self._importances.__getitem__)
        chosen = any(var.name == view.up for var in self.sheet.features)
        return across, up if chosen or self.sheet.classes else None

    def scene(self, view: View) -> Scene[Any]:
        view = view if isinstance(view, RoundsView) else RoundsView(**vars(view))
        parts = self.model.record, self.sheet, self.sample, view
        return Scene(*parts, *self.axes(view), self.curves, self.contests)

    def sketch(self, view: View) -> Callable[[Progress], object] | None:
        """On a long table, the search behind the step on rival tests."""
        scene = self.scene(view)
        step, _, k = scene.view.step.partition(":")
        if step != rivals.KEY or not (k.isdigit() and scene.record.rounds):
            return None
        place = rivals.place_of(scene, min(max(int(k), 1), scene.record.rounds))
        if place is None or self.contests.is_quick(place):
            return None
        return partial(self.contests.at, place)

    def working(self, view: View) -> Working:
        record, telling, rival, scene = (
            self.model.record,
            self.telling,
            self.rival,
            self.scene(view),
        )
        bagging = isinstance(record, Bagging)
        name = "Random forest" if bagging and bagged.is_forest(record) else telling.name
        chosen = self.question_features()
        opening = [
            Page(
                "question",
                "The data and the question",
                lambda: data_and_question(self.sheet, view.question, scene.plane, chosen),
            )
        ]
        if closing.needs_preparing(scene):
            opening.append(
                Page("questions", "What a tree may test", partial(closing.questions, scene))
            )
        opening.append(Page("start", telling.start_title, partial(telling.start, scene)))
        rival_name = "Gradient boosting" if bagging else "Bagging"
        ending = [
            Page("answer", "The answer", lambda: (*telling.total(scene), *closing.answer(scene))),
            Page(
                "rounds", "How many rounds?", partial(closing.how_many_rounds, scene, not bagging)
            ),
            Page(
                "compare",
                "Bagging or boosting?",
                partial(closing.comparison, scene, name, rival_name, rival, self.compare),
            ),
            Page("errors", "How good is it?", partial(self._ending, scene)),
        ]
        loop = Loop(record.rounds, scene.last, partial(telling.round_pages, scene))
        return Working(f"{name}, round by round", opening, self.sheet.colours, loop, ending)

    def _ending(self, scene: Scene[Any]) -> Iterator[Block]:
        sheet, curves, k = self.sheet, scene.curves, scene.last
        errors = None
        if curves is not None:
            rows = len(sheet) - sheet.unlabelled
            errors = Errors(
                curves.training[ERROR, k] * rows,
                len(sheet) - sheet.unlabelled,
                lambda: np.flatnonzero(mistakes(self.model.at_round(k), sheet)),
                curves.method,
                curves.unseen[ERROR, k] * curves.unseen_rows,
                curves.unseen_rows,
            )
        yield from error_blocks(sheet, errors)
        yield from advice(self.telling.reach_for_it, self.telling.beware)
        yield pictures.fit(scene, k)
