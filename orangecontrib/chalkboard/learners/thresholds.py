"""One threshold, and one straight line, as Orange learners."""

from collections.abc import Mapping, Sequence

import numpy as np
from Orange.data import Domain, Table

from ..methods.arrays import Floats, Matrix
from ..methods.encoding import Encoding
from ..methods.lines import LineRule, fit_line
from ..methods.threads import Progress, part_of
from ..methods.thresholds import ThresholdRule, ranking, rule_for, search_features
from .base import ChalkboardLearner, ChalkboardModel, Preprocessors, class_indices, feature_sizes
from .checks import Refusal, check_number, check_size, feature_indices

MAX_SCORES = 50_000_000


class BranchModel(ChalkboardModel):
    record: ThresholdRule | LineRule

    def __init__(self, domain: Domain, record: ThresholdRule | LineRule) -> None:
        super().__init__(domain)
        self.record = record

    def predict(self, x: Matrix) -> tuple[Floats, Floats]:
        branches, branch_classes = self.record.branches(x), self.record.branch_classes
        return branch_classes.labels.astype(float)[branches], branch_classes.shares.T[branches]


class ThresholdModel(BranchModel):
    record: ThresholdRule

    @property
    def feature(self) -> str:
        return str(self.domain.attributes[self.record.feature].name)

    @property
    def threshold(self) -> float | None:
        """None for a categorical feature, whose every value has its own class."""
        return self.record.threshold


class LineModel(BranchModel):
    record: LineRule

    @property
    def features(self) -> list[str]:
        return [
            self.domain.attributes[j].name
            for j in self.record.encoding.feature[list(self.record.columns)]
        ]


class CostedLearner(ChalkboardLearner):
    """`costs` maps a class's name to the cost of getting one of its rows wrong; others cost 1."""

    costs: Mapping[str, float] | None

    def class_costs(self, data: Table) -> Floats:
        names, costs = data.domain.class_var.values, dict(self.costs or {})
        check_size(
            len(data) * len(names),
            MAX_SCORES,
            "rows × classes",
            "Take fewer rows with Data Sampler.",
        )
        for name, cost in costs.items():
            check_number("A cost", cost, 1e-6, 1e6)
            if name not in names:
                raise Refusal(
                    f"There is a cost for “{name}”, but no such class. Choose another, or make the "
                    "costs equal."
                )
        return np.array([float(costs.get(name, 1)) for name in names])

    def search(
        self, data: Table, weights: Floats, features: Sequence[int], progress: Progress
    ) -> tuple[list[float | None], Floats]:
        """Each feature's best threshold and its loss, as a share of all the costed weight."""
        costs, y = self.class_costs(data), class_indices(data)
        costed = weights * costs[y]
        thresholds, losses = search_features(
            data.X, y, costed, len(costs), feature_sizes(data.domain), features, progress
        )
        return thresholds, losses / costed.sum()


class ThresholdLearner(CostedLearner):
    """The feature and the threshold with the fewest mistakes. Either can be fixed instead."""

    name = "One threshold"
    __returns__ = ThresholdModel

    def __init__(
        self,
        feature: str | None = None,
        threshold: float | None = None,
        *,
        costs: Mapping[str, float] | None = None,
        preprocessors: Preprocessors = None,
        keep_ids: bool = False,
    ) -> None:
        super().__init__(preprocessors, keep_ids)
        self.feature = feature
        self.threshold = threshold
        self.costs = costs

    def named_features(self) -> Sequence[str]:
        return () if self.feature is None else (self.feature,)

    def train(self, data: Table, weights: Floats, progress: Progress) -> ThresholdModel:
        sizes = feature_sizes(data.domain)
        features = feature_indices(data.domain, None if self.feature is None else [self.feature])
        if self.threshold is None:
            thresholds, losses = self.search(data, weights, features, progress)
            best = int(ranking(losses, 1)[0])
            feature, threshold = features[best], thresholds[best]
        else:
            check_number("threshold", self.threshold, -np.inf)
            if len(features) > 1 or sizes[features[0]] is not None:
                raise Refusal(
                    "A fixed threshold needs one numeric feature to apply to. Choose it, or let "
                    "the threshold be searched for."
                )
            feature, threshold = features[0], float(self.threshold)
        rule = rule_for(
            data.X,
            class_indices(data),
            weights,
            self.class_costs(data),
            feature,
            threshold,
            sizes[feature],
        )
        return ThresholdModel(data.domain, rule)


class LineLearner(CostedLearner):
    """The line with the fewest mistakes on two features: by default, the two that do best alone."""

    name = "One line"
    __returns__ = LineModel

    def __init__(
        self,
        features: Sequence[str] | None = None,
        *,
        costs: Mapping[str, float] | None = None,
        preprocessors: Preprocessors = None,
        keep_ids: bool = False,
    ) -> None:
        super().__init__(preprocessors, keep_ids)
        self.features = (features,) if isinstance(features, str) else features and tuple(features)
        self.costs = costs

    def named_features(self) -> Sequence[str]:
        return self.features or ()

    def train(self, data: Table, weights: Floats, progress: Progress) -> LineModel:
        features = feature_indices(data.domain, self.features)
        if len(features) > 2:
            if self.features:
                raise Refusal(f"A line is drawn on two features, not {len(features)}. Name two.")
            features = sorted(
                ranking(self.search(data, weights, features, part_of(progress, 0, 0.3))[1], 1)[
                    :2
                ].tolist()
            )
        used = weights > 0
        encoding = Encoding.fit(
            data.X[used], weights[used], feature_sizes(data.domain), features, True
        )
        divide = fit_line(
            data.X,
            class_indices(data),
            weights,
            self.class_costs(data),
            encoding,
            part_of(progress, 0.3, 1),
        )
        return LineModel(data.domain, divide)
