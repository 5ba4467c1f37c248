"""Families of classifiers that run from too simple to too complex, on a feature or two."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from Orange.base import Learner, Model
from Orange.data import ContinuousVariable, Domain, Table

from ..methods.arrays import Floats, Matrix, dense, finite
from ..methods.bends import ONE_COLUMN, Bends
from ..methods.encoding import Encoding
from ..methods.threads import Progress, cancellably
from ..working.inline import Inline, say, sentences
from ..working.numbers import counted
from .base import ChalkboardLearner, ChalkboardModel, Preprocessors, feature_sizes
from .checks import Refusal, check_choice, feature_indices, targets
from .id3 import TreeLearner
from .informative import informative_order
from .margins import MAX_KERNEL_ROWS, MarginLearner
from .neighbours import NeighborsLearner
from .thresholds import ThresholdLearner

log = logging.getLogger(__name__)

#: The SVMs' C, at which a narrow kernel gets every row right, and a wide one cannot.
STRICTNESS = 10
#: The C of a straight line, and what each bend adds to it.
C_FOR_A_BEND = 0.3
#: Of a table too long for a kernel, it learns from so many rows, which are plenty for a plane.
KERNEL_SAMPLE = 5_000


class ComplexityModel(ChalkboardModel):
    """A wrapper that gives another model only the chosen features, standardised for a family."""

    #: How many rows it learnt from.
    rows: int | None = None
    bends: Bends | None = None

    def __init__(
        self, domain: Domain, features: list[int], encoding: Encoding | None, bends: Bends | None
    ) -> None:
        super().__init__(domain)
        self.features, self.encoding, self.bends = features, encoding, bends
        columns = [domain.attributes[j].copy(compute_value=None) for j in features]
        if encoding is not None:
            count = self._columns(np.zeros((1, len(features)))).shape[1]
            columns = [ContinuousVariable(f"z{c}") for c in range(count)]
        self.inner_domain = Domain(columns, domain.class_var)
        self.inner: Model

    def inner_table(self, x: Matrix, y: Floats, w: Floats | None = None) -> Table:
        """The chosen features as the table that the inner model takes."""
        return Table.from_numpy(self.inner_domain, self._columns(finite(dense(x))), y, W=w)

    def _columns(self, x: Floats) -> Floats:
        z = x if self.encoding is None else self.encoding(x)
        return z if self.bends is None else self.bends(z)

    def predict(self, x: Matrix) -> tuple[Floats, Floats]:
        return self.predict_chosen(x[:, self.features])

    def predict_chosen(self, x: Matrix) -> tuple[Floats, Floats]:
        """The classes and their probabilities, from the chosen features alone."""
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


def _bending(bends: float) -> Learner:
    """A boundary with more bends is held more strictly to the rows, too."""
    if bends == ONE_COLUMN:
        return ThresholdLearner()
    return MarginLearner("linear", C_FOR_A_BEND * (1 + bends), scale=False)


def _bend_weights(model: ComplexityModel, bends: int) -> Inline:
    if bends == ONE_COLUMN:
        return say("This boundary has **1 weight**: its threshold.")
    template = (
        "This boundary has **{weights}**: {own} for the straight line, and one for each bend."
        if bends > 0
        else "This boundary has **{weights}**: one for each column that it uses, and an offset."
    )
    count = len(model.inner_domain.attributes) + 1
    own = say(template, weights=counted(count, "weight"), own=str(count - bends))
    return sentences(
        own, "Each pair of classes has one." if len(model.inner.record.svms) > 1 else None
    )


def _polynomial_weights(model: ComplexityModel, degree: int) -> Inline:
    weights = counted(math.comb(degree + len(model.inner_domain.attributes), degree), "weight")
    pairs = len(model.inner.record.svms)
    template = (
        "This polynomial has **{weights}**: one for each product of up to {degree} clues, and a "
        "constant."
        if pairs < 2
        else "This polynomial has **{weights}**: one for each product of up to {degree} clues, and "
        "a constant, for each of {pairs} pairs of classes."
    )
    return say(template, weights=weights, degree=str(degree), pairs=str(pairs))


def _rbf_weights(model: ComplexityModel, _gamma: float) -> Inline:
    return say(
        "This one has a weight for each of its {}, at every setting. What limits it is "
        "**γ**. The larger that is, the shorter a row's reach, and the more the boundary "
        "can bend.",
        counted(model.rows or 0, "row"),
    )


def _tree_weights(model: ComplexityModel, _depth: int) -> Inline:
    leaves = model.inner.leaf_count()
    return say(
        "This tree has **{weights}**: {thresholds} and the classes of {leaves}.",
        weights=counted(2 * leaves - 1, "weight"),
        thresholds=counted(leaves - 1, "threshold"),
        leaves=counted(leaves, "leaf", "leaves"),
    )


def _neighbour_weights(model: ComplexityModel, k: int) -> Inline:
    rows = model.rows or k
    return say(
        "This one keeps all {rows} in place of weights. With {neighbours} voting, they act like "
        "about **{weights}**: the rows divided by k.",
        rows=counted(rows, "row"),
        neighbours=counted(min(k, rows), "neighbour"),
        weights=counted(max(round(rows / k), 1), "weight"),
    )


@dataclass(frozen=True)
class ComplexityFamily:
    """A kind of classifier whose complexity is set by one hyperparameter."""

    title: str
    parameter: str
    #: From the simplest to the most complex.
    values: tuple[float, ...]
    learner: Callable[[float], Learner]
    #: A sentence on how many weights a model has, at its value of the parameter.
    weights: Callable[[ComplexityModel, Any], Inline]
    is_kernel: bool = False
    #: Whether the learner is given columns that let it bend so many times.
    is_bent: bool = False
    #: The values that have a name of their own: in a sentence, and on an axis.
    names: Mapping[float, tuple[str, str]] = field(default_factory=dict)

    def setting(self, value: float) -> str:
        """The parameter at this value, as in “γ = 0.1”."""
        usual = counted(value, "bend") if self.is_bent else f"{self.parameter} = {value:g}"
        return self.names[value][0] if value in self.names else usual

    def tick(self, value: float) -> str:
        """The same for an axis that names the parameter."""
        return self.names[value][1] if value in self.names else f"{value:g}"


FAMILIES = {
    "bends": ComplexityFamily(
        "A line that bends",
        "bends",
        (ONE_COLUMN, 0, 1, 2, 4, 8, 12, 16, 24),
        _bending,
        _bend_weights,
        is_kernel=True,
        is_bent=True,
        names={ONE_COLUMN: ("one clue alone", "1\u00a0clue"), 0: ("a straight line", "line")},
    ),
    "poly": ComplexityFamily(
        "Polynomial",
        "degree",
        (1, 2, 3, 4, 5, 6, 7, 8),
        lambda degree: MarginLearner("poly", STRICTNESS, 0.5, int(degree), scale=False),
        _polynomial_weights,
        is_kernel=True,
    ),
    "rbf": ComplexityFamily(
        "RBF kernel",
        "γ",
        (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
        lambda gamma: MarginLearner("rbf", STRICTNESS, gamma, scale=False),
        _rbf_weights,
        is_kernel=True,
    ),
    "tree": ComplexityFamily(
        "Decision tree",
        "depth",
        (1, 2, 3, 4, 5, 6, 8, 10, 14),
        lambda depth: TreeLearner(max_depth=int(depth)),
        _tree_weights,
    ),
    "knn": ComplexityFamily(
        "Nearest neighbours",
        "k",
        (45, 31, 21, 15, 9, 7, 5, 3, 1),
        lambda k: NeighborsLearner(int(k), scale=False),
        _neighbour_weights,
    ),
}


class ComplexityLearner(ChalkboardLearner):
    """One of the `FAMILIES` with its parameter at `value`, or any Orange learner as a `guest`."""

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
        family = FAMILIES[self.family]
        if self.guest is None and family.is_kernel and np.count_nonzero(used) > MAX_KERNEL_ROWS:
            used[np.random.RandomState(0).permutation(np.flatnonzero(used))[KERNEL_SAMPLE:]] = False
        x, w, encoding, learner = data.X[used][:, features], weights[used], None, self.guest
        if learner is None:
            sizes, learner = feature_sizes(data.domain), family.learner(self.value)
            chosen = [sizes[j] for j in features]
            encoding = Encoding.fit(finite(dense(x)), w, chosen, range(len(features)), True)
        y, bends = targets(data)[used], None
        if encoding is not None and family.is_bent:
            bends = Bends.fit(encoding(finite(dense(x))), y, w, int(self.value))
        model = ComplexityModel(data.domain, features, encoding, bends)
        table = model.inner_table(x, y, w if data.has_weights() else None)
        model.rows = len(table)
        try:
            if isinstance(learner, ChalkboardLearner):
                model.inner = learner(table, progress)
            else:
                model.inner = cancellably(lambda: learner(table), progress)
        except Exception as failure:
            raise _failed(learner.name, failure) from None
        return model
