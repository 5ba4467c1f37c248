"""k nearest neighbours as an Orange learner."""

import numpy as np
import scipy.sparse as sp
from Orange.base import Learner
from Orange.data import Domain, Table

from ..methods.arrays import Floats, Matrix, dense, finite
from ..methods.encoding import FARTHEST
from ..methods.neighbours.metrics import METRICS
from ..methods.neighbours.space import FeatureSpace
from ..methods.neighbours.vote import NearestNeighbours
from ..methods.neighbours.weighting import WEIGHTINGS
from ..methods.threads import Progress
from .base import ChalkboardLearner, ChalkboardModel, Preprocessors, feature_sizes
from .checks import (
    Refusal,
    check_cells,
    check_choice,
    check_target_size,
    check_whole,
    row_weights,
    targets,
)

MAX_K = 1_000


class NeighborsModel(ChalkboardModel):
    """A fitted k nearest neighbours, as an Orange model."""

    KEEPS_PLACES = True

    def __init__(self, domain: Domain, record: NearestNeighbours) -> None:
        super().__init__(domain)
        self.record = record

    def predict(self, x: Matrix) -> Floats | tuple[Floats, Floats]:
        predicted, shares = self.record.predict(x.tocsr() if sp.issparse(x) else x)
        return (predicted, shares) if self.record.classes else predicted

    def fits_places(self, table: Table) -> bool:
        return np.array_equal(targets(table)[row_weights(table) > 0], self.record.y)

    def error_by_k(self, max_k: int) -> Floats:
        """For k = 1 to `max_k`, the leave-one-out error, or mean squared error."""
        check_whole("max_k", max_k, 1, MAX_K)
        return self.record.error_by_k(max_k)


class NeighborsLearner(ChalkboardLearner):
    """The vote, or the average, of the k nearest rows."""

    name = "Nearest neighbours"
    predicts_numbers = True
    __returns__ = NeighborsModel

    def __init__(
        self,
        k: int = 5,
        metric: str = "euclidean",
        scale: bool = True,
        weights: str = "uniform",
        preprocessors: Preprocessors = None,
        *,
        keep_ids: bool = False,
    ) -> None:
        super().__init__(preprocessors, keep_ids)
        self.k, self.metric, self.scale, self.weights = k, metric, scale, weights

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        return [self.FittedParameter("k", "Neighbours", int, 1, MAX_K)]

    def train(self, data: Table, weights: Floats, progress: Progress) -> NeighborsModel:
        check_whole("k", self.k, 1, MAX_K)
        check_choice("metric", self.metric, METRICS)
        check_choice("weights", self.weights, WEIGHTINGS)
        check_cells(data)
        classes = len(getattr(data.domain.class_var, "values", ()))
        if not classes:
            check_target_size(data, weights)
        progress(0)
        used = slice(None) if weights.all() else weights > 0
        x, y, w = finite(dense(data.X[used])), targets(data)[used].copy(), weights[used]
        power, weighting = METRICS[self.metric].power, WEIGHTINGS[self.weights]
        space = FeatureSpace.fit(x, w, feature_sizes(data.domain), bool(self.scale), power)
        if not self.scale:
            _check_magnitudes(space)
        record = NearestNeighbours.fit(space, x, y, w, classes, int(self.k), weighting)
        return NeighborsModel(data.domain, record)


def _check_magnitudes(space: FeatureSpace) -> None:
    largest = 2 * np.where(space.numeric, space.scale.unit, 1).max()
    if not 1 / FARTHEST < largest < FARTHEST:
        raise Refusal(
            f"These numbers are too {'large' if largest > 1 else 'small'} to measure distances "
            "with. Tick Standardise, or pass scale=True."
        )
