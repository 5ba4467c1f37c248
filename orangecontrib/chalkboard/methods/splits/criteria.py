"""What makes one split better than another.

    gain = Σ purity(branch) − purity(node)

That is the textbook's fall in impurity, times the node's weight. For a group of weight n, with
class weights c or with targets y, the purity is

    entropy   Σ c·log₂c − n·log₂n        error           the largest c
    Gini      Σ c²/n                     squared error   (Σ w·y)²/n

Weights and targets are first turned into large whole numbers. Their sums are then exact, whatever
the order of the rows, and numpy's running sums of whole numbers are ten times as quick.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints, sum_by

#: Gains are tied if they differ by this share of the node's weight or, for numbers, of themselves.
TIE = 1e-10
#: What the whole numbers of one tree add up to, at most.
TOTAL = 2.0**60
#: With more classes than this, each node numbers only its own.
FEW_CLASSES = 6

#: From sums, which are classes by groups or (Σ w, Σ w·y) by groups, to each group's purity.
Purity: TypeAlias = Callable[[Ints], Floats]


def n_log_n(n: Floats) -> Floats:
    return n * np.log2(np.maximum(n, 1e-300))


def entropy(weights: Floats) -> Floats:
    """−Σ p·log₂p along the last axis."""
    return 0 - n_log_n(weights / weights.sum(axis=-1, keepdims=True)).sum(axis=-1)


def gini(weights: Floats) -> Floats:
    """1 − Σ p²."""
    return 1 - np.square(weights / weights.sum(axis=-1, keepdims=True)).sum(axis=-1)


def by_entropy(sums: Ints) -> Floats:
    c = sums.astype(float)
    return n_log_n(c).sum(axis=0) - n_log_n(c.sum(axis=0))


def by_gini(sums: Ints) -> Floats:
    c = sums.astype(float)
    n = c.sum(axis=0)
    return np.square(c, out=c).sum(axis=0) / n


def by_error(sums: NDArray[Any]) -> Floats:
    return sums.max(axis=0).astype(float)


def by_squared_error(sums: Ints) -> Floats:
    n, total = sums.astype(float)
    total *= total
    total /= n
    return total


def first_best(gains: Floats, tolerance: Floats | float) -> Ints:
    """The rule for ties: of those that share the highest gain along the last axis, the first."""
    return (gains >= gains.max(axis=-1, keepdims=True) - tolerance).argmax(axis=-1)


def whole_weights(w: Floats, total: float) -> tuple[Ints, float]:
    """Positive weights as multiples of a unit, and that unit. No tree has more than `total`."""
    if total < 2**53 and (w == np.rint(w)).all():
        return w.astype(np.int64), 1.0
    unit = max(float(np.ldexp(1 / TOTAL, np.frexp(total)[1])), 5e-324)
    return np.maximum(np.rint(w / unit), 1).astype(np.int64), unit


def whole_shares(amounts: Floats, totals: Floats) -> Ints:
    """Each amount as a share of its group's total size, in units of 1/TOTAL."""
    shares = amounts / totals
    shares *= TOTAL
    return shares.astype(np.int64)


@dataclass(slots=True)
class Target:
    """What the rows of a level add to the sums of a histogram."""

    purity: Purity
    #: 0 for numbers.
    classes: int
    y: NDArray[Any]
    #: For classes one line, the weights. For numbers two: w, and w·y as `whole_shares`.
    amounts: Ints
    #: Numbers that differ by no more than this count as equal.
    noise: float = 0

    @classmethod
    def of(cls, purity: Purity, classes: int, y: Floats | Ints, weights: Ints) -> "Target":
        """Numbers have yet to be `localised`."""
        if classes:
            return cls(purity, classes, y.astype(np.intp), weights[None])
        return cls(by_squared_error, 0, y, weights[None])

    @property
    def lines(self) -> int:
        """How many sums a group has."""
        return self.classes or 2

    def take(self, which: Ints) -> "Target":
        y, amounts = self.y.take(which), self.amounts.take(which, axis=1)
        return Target(self.purity, self.classes, y, amounts, self.noise)

    def add_up(self, sums: Ints, groups: Ints, order: Ints | None = None) -> None:
        """Adds each row to a group in every line of `groups`, or the rows in `order` to theirs."""
        if order is None:
            amounts = self.amounts[:, None].repeat(len(groups), axis=1)
        else:
            amounts = self.amounts.take(order, axis=1)
        if self.classes:
            places = groups + (self.y if order is None else self.y.take(order)) * sums.shape[1]
            np.add.at(sums.reshape(-1), places.ravel(), amounts.ravel())
        else:
            np.add.at(sums[0], groups.ravel(), amounts[0].ravel())
            np.add.at(sums[1], groups.ravel(), amounts[1].ravel())

    def weight(self, sums: Ints) -> Ints:
        return sums.sum(axis=0) if self.classes else sums[0]

    def least_gain(self, sums: Ints, purity: Floats) -> Floats:
        """For nodes with these sums and this purity, the gain that rounding could account for."""
        if self.classes:
            return TIE * sums.sum(axis=0)
        return 1e-14 * purity + (1e-11 * TOTAL) ** 2 / sums[0]

    def is_mixed(self, node: Ints, count: int) -> Bools:
        """Whether the rows of each node differ in their target."""
        one = np.empty(count, self.y.dtype)
        one[node] = self.y
        differs = np.abs(self.y - one.take(node)) > self.noise
        return np.bincount(node, differs, count) > 0

    def localised(self, node: Ints, count: int) -> tuple["Target", Floats | float]:
        """The same target as each node sees it, and what turns its gains into those of the weights.

        Numbers are measured from the node's own mean, so that a far outlier costs the other nodes
        no digits. Many classes are numbered afresh, so that absent ones cost no time.
        """
        if self.classes > FEW_CLASSES:
            present = np.zeros((count, self.classes), dtype=np.int16)
            present[node, self.y] = 1
            present = present.cumsum(axis=1, dtype=np.int16)
            y = present[node, self.y].astype(np.intp) - 1
            return Target(self.purity, int(present[:, -1].max()), y, self.amounts), 1.0
        if self.classes:
            return self, 1.0
        w, one = self.amounts[0].astype(float), np.empty(count)
        one[node] = self.y
        apart = self.y - one.take(node)
        apart -= (sum_by(node, w * apart, count) / sum_by(node, w, count)).take(node)
        apart *= w
        totals = np.maximum(sum_by(node, np.abs(apart), count), 5e-324)
        amounts = np.stack([self.amounts[0], whole_shares(apart, totals.take(node))])
        return Target(self.purity, 0, self.y, amounts), np.square(totals / TOTAL)
