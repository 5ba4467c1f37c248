"""Families of classifiers that run from too simple to too complex, on a feature or two."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.base import Learner, Model
from Orange.data import ContinuousVariable, Domain, Table

from ..methods.arrays import Floats, Matrix, dense, finite
from ..methods.encoding import Encoding
from ..methods.threads import Progress, cancellably
from .base import ChalkboardLearner, ChalkboardModel, Preprocessors, feature_sizes
from .checks import Refusal, check_choice, feature_indices, targets
from .id3 import TreeLearner
from .informative import informative_order
from .margins import MAX_KERNEL_ROWS, MarginLearner
from .neighbours import NeighborsLearner

log = logging.getLogger(__name__)

#: High enough that a narrow kernel gets every row right, and low enough that a wide one cannot.
STRICTNESS = 10
#: Of a table too long for a kernel, it learns from so many rows, which are plenty for a plane.
KERNEL_SAMPLE = 5_000


@dataclass(frozen=True)
class ComplexityFamily:
    title: str
    dial: str
    #: From the simplest to the most complex.
    values: tuple[float, ...]


FAMILIES = {
    "poly": ComplexityFamily("Polynomial", "degree", (1, 2, 3, 4, 5, 6, 7, 8)),
    "rbf": ComplexityFamily(
        "RBF kernel", "γ", (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
    ),
    "tree": ComplexityFamily("Decision tree", "depth", (1, 2, 3, 4, 5, 6, 8, 10, 14)),
    "knn": ComplexityFamily("Nearest neighbours", "k", (45, 31, 21, 15, 9, 7, 5, 3, 1)),
}


class ComplexityModel(ChalkboardModel):
    """Another model, given only the chosen features: standardised, or as they are for a guest."""

    #: How many rows it learnt from.
    rows: int | None = None

    def __init__(self, domain: Domain, features: list[int], encoding: Encoding | None) -> None:
        super().__init__(domain)
        self.features, self.encoding = features, encoding
        columns = [domain.attributes[j].copy(compute_value=None) for j in features]
        if encoding is not None:
            columns = [ContinuousVariable(f"z{c}") for c in range(len(encoding.feature))]
        self.inner_domain = Domain(columns, domain.class_var)
        self.inner: Model

    def inner_table(self, x: Matrix, y: Floats, w: Floats | None = None) -> Table:
        x = finite(dense(x))
        return Table.from_numpy(
            self.inner_domain, x if self.encoding is None else self.encoding(x), y, W=w
        )

    def predict(self, x: Matrix) -> tuple[Floats, Floats]:
        return self.predict_chosen(x[:, self.features])

    def predict_chosen(self, x: Matrix) -> tuple[Floats, Floats]:
        """From the chosen features alone."""
        if not x.shape[0]:
            return np.zeros(0), np.zeros((0, len(self.domain.class_var.values)))
        table = self.inner_table(x, np.full(x.shape[0], np.nan))
        try:
            return self.inner(table, Model.ValueProbs)
        except Exception as failure:
            raise _failed(self.inner.name, failure) from None


def _failed(name: str, failure: Exception) -> Refusal:
    if isinstance(failure, Refusal):
        return failure
    log.error("%s failed", name, exc_info=failure)
    return Refusal(
        f"“{name}” failed on these columns. Choose others under Picture, or connect another "
        "learner."
    )


class ComplexityLearner(ChalkboardLearner):
    """One of the `FAMILIES` with its dial at `value`, or any Orange learner as a `guest`."""

    name = "Overfitting Explorer"
    __returns__ = ComplexityModel

    def __init__(
        self,
        family: str = "rbf",
        value: float = 1,
        features: Sequence[str] | None = None,
        guest: Learner | None = None,
        preprocessors: Preprocessors = None,
        *,
        keep_ids: bool = False,
    ) -> None:
        super().__init__(preprocessors, keep_ids)
        self.family = family
        self.value = value
        self.features = features and tuple(features)
        self.guest = guest

    def named_features(self) -> Sequence[str]:
        return self.features or ()

    def train(self, data: Table, weights: Floats, progress: Progress) -> ComplexityModel:
        check_choice("family", self.family, FAMILIES)
        named, used = self.features and feature_indices(data.domain, self.features), weights > 0
        features = sorted((named or informative_order(data))[:2])
        kernel = self.guest is None and self.family in ("poly", "rbf")
        if kernel and np.count_nonzero(used) > MAX_KERNEL_ROWS:
            used[np.random.RandomState(0).permutation(np.flatnonzero(used))[KERNEL_SAMPLE:]] = False
        x, w, encoding = data.X[used], weights[used], None
        if self.guest is None:
            sizes = feature_sizes(data.domain)
            encoding = Encoding.fit(
                finite(dense(x[:, features])),
                w,
                [sizes[j] for j in features],
                range(len(features)),
                True,
            )
        model = ComplexityModel(data.domain, features, encoding)
        table = model.inner_table(
            x[:, features], targets(data)[used], w if data.has_weights() else None
        )
        learner = self._inner()
        model.rows = len(table)
        try:
            ours = isinstance(learner, ChalkboardLearner)
            model.inner = (
                learner(table, progress) if ours else cancellably(lambda: learner(table), progress)
            )
        except Exception as failure:
            raise _failed(learner.name, failure) from None
        return model

    def _inner(self) -> Learner:
        if self.guest is not None:
            return self.guest
        if self.family == "tree":
            return TreeLearner(max_depth=int(self.value))
        if self.family == "knn":
            return NeighborsLearner(int(self.value), scale=False)
        if self.family == "poly":
            return MarginLearner("poly", STRICTNESS, 0.5, int(self.value), scale=False)
        return MarginLearner("rbf", STRICTNESS, self.value, scale=False)
