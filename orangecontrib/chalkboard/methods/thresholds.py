"""The best rule on one feature: a threshold on a number, or a class for each value (1R).

Each branch of a rule takes its heaviest class, so what it gets right is that class's weight.
Rows whose value is unknown have a branch of their own. Costs come in as weights.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import BLOCK_CELLS, Floats, Ints, Matrix, column, sum_by
from .coding import midpoints
from .decision import choose, leaders
from .stumps import TIE, weight_right
from .threads import Progress, in_parallel


@dataclass(frozen=True)
class Sweep:
    """One numeric feature, sorted once, so that any threshold is a look-up."""

    values: Floats  # distinct, ascending
    #: Column i is each class's weight among the first i values: classes by values + 1.
    below: Floats
    unknown: Floats

    @classmethod
    def of(cls, values: Floats, y: Ints, w: Floats, classes: int) -> "Sweep":
        order, ends = _runs(values)
        below = np.zeros((classes, len(ends) + 1))
        for k, running in enumerate(_running(y[order], w[order], ends, classes)):
            below[k, 1:] = running
        unknown = np.isnan(values)
        return cls(values[order[ends]], below, sum_by(y[unknown], w[unknown], classes))

    @property
    def thresholds(self) -> Floats:
        return midpoints(self.values[:-1], self.values[1:])

    def branches(self, threshold: float) -> Floats:
        """Classes by (below, from the threshold up, unknown)."""
        below = self.below[:, np.searchsorted(self.values, threshold)]
        return np.column_stack([below, self.below[:, -1] - below, self.unknown])

    def losses(self, costs: Floats) -> Floats:
        """At each of the `thresholds`, the weight wrong, each class's times its cost."""
        totals, unknown = self.below[:, -1] * costs, self.unknown * costs
        below = (row * cost for row, cost in zip(self.below[:, 1:-1], costs, strict=True))
        return totals.sum() + unknown.sum() - unknown.max() - weight_right(below, totals)


def _runs(values: Floats) -> tuple[Ints, Ints]:
    """The known rows in ascending order, and the place at which each run of equal values ends."""
    known = ~np.isnan(values)
    order = np.argsort(values) if known.all() else np.flatnonzero(known)[np.argsort(values[known])]
    ranked = values[order]
    return order, np.flatnonzero(np.append(ranked[1:] > ranked[:-1], True)[: len(ranked)])


def _running(y: Ints, w: Floats, ends: Ints, classes: int) -> Iterable[Floats]:
    for k in range(classes):
        running = np.cumsum(w * (y == k))
        yield running if len(ends) == len(y) else running[ends]


def first_best(losses: Floats, total: float) -> int:
    """Of those tied for the least loss, the first."""
    return int(np.argmax(losses <= losses.min() + TIE * total))


def best_threshold(values: Floats, y: Ints, w: Floats, classes: int) -> tuple[float, float]:
    """The lowest of the best thresholds, and its loss. With nothing to cut, the threshold is −∞."""
    order, ends = _runs(values)
    ranked_y, ranked_w, unknown = y[order], w[order], np.isnan(values)
    totals = sum_by(ranked_y, ranked_w, classes)
    settled = w.sum() - sum_by(y[unknown], w[unknown], classes).max()
    if len(ends) < 2:
        return -np.inf, float(settled - totals.max())
    losses = settled - weight_right(_running(ranked_y, ranked_w, ends, classes), totals)[:-1]
    best = first_best(losses, w.sum())
    neighbours = values[order[ends[best : best + 2]]]
    return float(midpoints(neighbours[:1], neighbours[1:])[0]), float(losses[best])


def branch_of(values: Floats, threshold: float | None, size: int) -> Ints:
    """0 below the threshold and 1 from it up or, with none, the value. Unknown comes last."""
    if threshold is None:
        return np.where((values >= 0) & (values < size), values, size).astype(np.intp)
    return np.where(np.isfinite(values), values >= threshold, 2).astype(np.intp)


def tally(branches: Ints, y: Ints, w: Floats, classes: int, count: int) -> Floats:
    """Classes by branches."""
    return sum_by(y * count + branches, w, classes * count).reshape(classes, count)


@dataclass(frozen=True)
class Verdicts:
    """The class that each branch gives. `weights` is classes by branches, before any costs."""

    weights: Floats
    costs: Floats

    @property
    def shares(self) -> Floats:
        """Of the costed weight. A branch that no row took goes by all the rows."""
        costed = self.weights * self.costs[:, None]
        costed = np.where(costed.any(axis=0), costed, costed.sum(axis=1)[:, None])
        return costed / costed.sum(axis=0)

    @property
    def labels(self) -> Ints:
        return choose(leaders(self.shares), self.weights.sum(axis=1))

    @property
    def confusion(self) -> Floats:
        """True classes by predicted classes."""
        labels = self.labels
        return np.array([sum_by(labels, row, len(self.weights)) for row in self.weights])

    @property
    def missed(self) -> Floats:
        """Each class's weight in the branches that give another."""
        return np.where(np.arange(len(self.weights))[:, None] == self.labels, 0, self.weights).sum(
            axis=1
        )


@dataclass(frozen=True)
class Rule:
    feature: int
    threshold: float | None  # None for a categorical feature
    verdicts: Verdicts

    def branches(self, x: Matrix) -> Ints:
        return branch_of(
            column(x, self.feature), self.threshold, self.verdicts.weights.shape[1] - 1
        )


def search_features(
    x: Matrix,
    y: Ints,
    w: Floats,
    classes: int,
    sizes: Sequence[int | None],
    features: Sequence[int],
    progress: Progress,
) -> tuple[list[float | None], Floats]:
    """Each feature's best threshold, or None if it is categorical, and its loss."""
    x, used = x.tocsc() if hasattr(x, "tocsc") else x, slice(None) if w.all() else w > 0
    y, w = y[used], w[used]

    def search(j: int) -> tuple[float | None, float]:
        values, size = np.ascontiguousarray(column(x, j)[used]), sizes[j]
        if size is None:
            return best_threshold(values, y, w, classes)
        return None, w.sum() - tally(branch_of(values, None, size), y, w, classes, size + 1).max(
            axis=0
        ).sum()

    found = list(in_parallel(search, features, progress, len(y) > BLOCK_CELLS // 16))
    return [threshold for threshold, _ in found], np.array([loss for _, loss in found]).clip(min=0)


def ranking(losses: Floats, total: float) -> Ints:
    """From the least loss up. Tied features keep their order."""
    return np.argsort(np.round(losses / total / TIE / 100), kind="stable")


def rule_for(
    x: Matrix,
    y: Ints,
    w: Floats,
    costs: Floats,
    feature: int,
    threshold: float | None,
    size: int | None,
) -> Rule:
    count = 3 if size is None else size + 1
    weights = tally(branch_of(column(x, feature), threshold, count - 1), y, w, len(costs), count)
    return Rule(feature, threshold, Verdicts(weights, costs))
