"""Sorting fish, on any table: one threshold, the best clue, and a line on two."""

from collections.abc import Iterator
from functools import partial
from typing import Self

import numpy as np

from ...learners.base import class_indices, feature_sizes
from ...learners.thresholds import BranchModel, LineLearner
from ...methods.decision import leaders
from ...methods.lines import LineRule
from ...methods.threads import Progress, part_of
from ...methods.thresholds import ThresholdRule, rule_for
from ...working.chart import Chart, Line
from ...working.inline import Blank, Fraction, Spoiler, Swatch, say
from ...working.numbers import equals, number, relation
from ...working.steps import Block, Formula, LazyStep, Text, Working
from ..base import Lesson, Request
from ..errors import advice, count_errors, error_blocks
from ..opening import chosen_class, conclusion, data_and_question
from ..plane import ScatterPlane
from . import one_feature, two_features
from .one_feature import FeatureRanking
from .search import ThresholdSearch
from .state import ThresholdState
from .two_features import LinePlane


class ThresholdLesson(Lesson[ThresholdState]):
    """Tells of both a threshold and a line, whichever of them the model is."""

    state_type = ThresholdState
    model: BranchModel

    def prepare(self, progress: Progress, earlier: Self | None) -> None:
        model, dataset, record = self.model, self.dataset, self.model.record
        names = [var.name for var in dataset.features]
        feature, costly = self.fitted_for.feature, self.fitted_for.costly
        self.ranking = FeatureRanking(
            *model.learner.search(
                dataset.table, dataset.weights, range(len(names)), lambda _: progress(1)
            )
        )
        costs = record.branch_classes.costs
        if isinstance(record, ThresholdRule):
            self.rule = record
        else:
            j = names.index(feature) if feature in names else int(self.ranking.order[0])
            self.rule = rule_for(
                dataset.table.X,
                class_indices(dataset.table),
                dataset.weights,
                costs,
                j,
                self.ranking.thresholds[j],
                feature_sizes(model.domain)[j],
            )
        self.search: ThresholdSearch | None = None
        if (
            np.isfinite(self.ranking.thresholds[self.rule.feature] or 0)
            and self.rule.threshold is not None
        ):
            given = [
                k for k in dataset.classes if dataset.target.values[k] == costly or costs[k] != 1
            ]
            self.search = ThresholdSearch(dataset, self.rule, (given or dataset.classes)[-1])
        self.pair = self.fitted_for.pair_among(names) or [
            names[j] for j in np.sort(self.ranking.order[:2])
        ]
        self.line_plane = (
            LinePlane(dataset, record)
            if isinstance(record, LineRule) and len(record.columns) == 2
            else None
        )

    def evaluate(self, progress: Progress) -> None:
        if (
            self.line_plane is None
            and len(self.dataset.features) > 1
            and isinstance(self.model.record, ThresholdRule)
        ):
            line = LineLearner(self.pair, costs=self.model.learner.costs, keep_ids=True)(
                self.dataset.table, part_of(progress, 0, 0.3)
            )
            self.line_plane = LinePlane(self.dataset, line.record)
        self.errors = count_errors(self.dataset, self.evaluator, part_of(progress, 0.3, 1))

    @property
    def first_try(self) -> float:
        """A fixed threshold, or else a poor guess, which leaves the best to be found."""
        if self.search is None or getattr(self.model.learner, "threshold", None) is not None:
            return self.rule.threshold or 0
        options = self.search.thresholds
        guesses = len(options) // 4, 3 * len(options) // 4
        return float(options[next((i for i in guesses if i not in self.search.tied), 0)])

    @property
    def feature_name(self) -> str:
        """The feature that the steps cut."""
        return str(self.dataset.features[self.rule.feature].name)

    def tried(self, state: ThresholdState) -> float:
        """The threshold that the student is trying."""
        own = state.tried_along(self.feature_name)
        return self.first_try if own is None else own

    def informative_features(self) -> list[int]:
        record = self.model.record
        pair = [self.model.domain.index(name) for name in self.pair]
        first = (
            list(dict.fromkeys(record.encoding.feature.tolist()))
            if isinstance(record, LineRule)
            else pair
        )
        return list(dict.fromkeys([*first, *self.ranking.order.tolist()]))

    def working(self, request: Request[ThresholdState]) -> Working:
        dataset, search, line_plane, question = (
            self.dataset,
            self.search,
            self.line_plane,
            request.question,
        )
        chosen = self.question_features()
        pages = [
            LazyStep(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    dataset,
                    request,
                    ScatterPlane(dataset, *self.axes(request.state), question.values),
                    chosen,
                ),
            )
        ]
        if search is None:
            pages.append(
                LazyStep("try", "One rule", partial(one_feature.one_r, dataset, self.rule))
            )
        else:
            tried = self.tried(request.state)
            pages.append(
                LazyStep(
                    "try", "Try a threshold", partial(one_feature.try_threshold, search, tried)
                )
            )
            pages.append(
                LazyStep(
                    "search",
                    "Search for the best",
                    partial(one_feature.play_search, search, request.played),
                )
            )
        pages.append(
            LazyStep(
                "features",
                "Try another clue",
                partial(one_feature.other_features, dataset, self.ranking, self.rule),
            )
        )
        if len(dataset.features) > 1:
            waiting = (Text("Searching for the best line. This takes a moment…", "note"),)
            is_line = isinstance(self.model.record, LineRule)
            pages.append(
                LazyStep(
                    "own line",
                    "Try a line",
                    lambda: (
                        two_features.try_line(line_plane, request.state.line)
                        if line_plane
                        else waiting
                    ),
                )
            )
            pages.append(
                LazyStep(
                    "line",
                    "The best line",
                    lambda: two_features.best_line(line_plane, is_line) if line_plane else waiting,
                )
            )
        if search is not None and len(dataset.classes) > 1:
            pages.append(
                LazyStep("costs", "Unequal costs", partial(one_feature.unequal_costs, search))
            )
        pages.append(LazyStep("answer", "The answer", partial(self._answer, request)))
        pages.append(LazyStep("errors", "How good is it?", partial(self._ending, request)))
        return Working("One threshold, one line", pages, dataset.colours)

    def _answer(self, request: Request[ThresholdState]) -> Iterator[Block]:
        dataset, record, values = self.dataset, self.model.record, request.question.values
        branch, branch_classes = int(record.branches(values[None])[0]), record.branch_classes
        label = int(branch_classes.labels[branch])
        if isinstance(record, ThresholdRule):
            words = (
                one_feature.rule_words(dataset, record)
                if self.search
                else say("Each value of {} has its own class.", dataset.feature(record.feature))
            )
            yield Text(
                say(
                    "The model on the output uses one clue. {} The question has {}.",
                    words,
                    dataset.clue(record.feature, values[record.feature]),
                )
            )
        else:
            yield Text(
                "The model on the output is the best line. The question takes the class of the "
                "side that it is on."
            )
        decision = chosen_class(dataset, label)
        yield conclusion(dataset, request.question, (" = ", decision))
        costed = branch_classes.weights * branch_classes.costs[:, None]
        own = costed[:, branch] if costed[:, branch].any() else costed.sum(axis=1)
        share, fraction = (
            number(branch_classes.shares[label, branch]),
            Fraction(number(own[label]), number(own.sum())),
        )
        among = (
            "the rows that went the same way"
            if costed[:, branch].any()
            else "all the rows, since none went the same way"
        )
        yield Text(
            "Its probability is its share of "
            f"{among}{', each counted at its cost' * (len(set(branch_classes.costs)) > 1)}."
        )
        yield Formula(
            (
                "probability",
                relation(fraction),
                Blank(
                    f"posterior:{label}", "Its probability", share.value, (fraction, *equals(share))
                ),
            )
        )
        if leaders(branch_classes.shares[:, [branch]]).sum() > 1:
            yield Text(
                Spoiler(
                    ("decision",),
                    say("**A tie.** The commoner class is chosen, and then the one listed first."),
                ),
                "warning",
            )
        yield self._picture(request)

    def _picture(self, request: Request[ThresholdState]) -> Chart:
        record, values = self.model.record, request.question.values
        if isinstance(record, LineRule) and self.line_plane:
            return self.line_plane.chart(
                record.normal,
                record.offset,
                record.branch_classes,
                (),
                self.line_plane.star(values),
            )
        dataset, j = self.dataset, self.rule.feature
        plane = ScatterPlane(dataset, j, None, values)
        marks = list(plane.points(wrong=self.model(dataset.sample_x) != dataset.y[dataset.sample]))
        key = (Swatch("ink", "cross"), "wrong")
        if self.search and isinstance(record, ThresholdRule):
            marks.append(
                Line([record.threshold or 0] * 2, [plane.y_axis.low, plane.y_axis.high], "accent")
            )
            return plane.chart((Swatch("accent", "line"), "the threshold\u2003", key), *marks)
        return plane.chart(key, *marks)

    def _ending(self, request: Request[ThresholdState]) -> Iterator[Block]:
        yield from error_blocks(self.dataset, self.errors)
        fixed = getattr(self.model.learner, "threshold", None) is not None
        yield Text(
            "The threshold is fixed, so every fold keeps it."
            if fixed
            else "Each fold, here and in Test and Score, searches afresh.",
            "note",
        )
        yield from advice(
            "as a first baseline, and when a rule must be applied by hand. A fancier method has to "
            "beat it.",
            "with more than two classes, or when the answer depends on several clues at once.",
        )
        yield self._picture(request)
