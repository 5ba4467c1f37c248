"""What a split gains, for every node of a level at once.

gain = impurity(node) − Σ share of the weight × impurity(branch)

Times the node's weight, that is Σ purity(branch) − purity(node), where the purity of a group with
weight n and class weights c is Σ c·log₂c − n·log₂n for entropy, and Σ c²/n for Gini. For a numeric
target it is (Σ w·y)²/n. These forms can be kept up as rows cross a threshold one by one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints, sum_by
from ..coding import midpoints
from .tree import VARIANCE

CRITERIA = ("gain", "gain_ratio", "gini")
#: Gains this close are tied. A numeric target's are measured as shares of the node's variance.
TIE = 1e-10
_TINY = 1e-300


def n_log_n(n: Floats) -> Floats:
    return n * np.log2(np.maximum(n, _TINY))


def entropy(weights: Floats) -> Floats:
    """−Σ p·log₂p along the last axis."""
    return 0 - n_log_n(weights / weights.sum(axis=-1, keepdims=True)).sum(axis=-1)


def gini(weights: Floats) -> Floats:
    """1 − Σ p²."""
    return 1 - np.square(weights / weights.sum(axis=-1, keepdims=True)).sum(axis=-1)


def impurity(summary: Floats, classes: int, criterion: str) -> Floats:
    if not classes:
        return summary[..., VARIANCE]
    return gini(summary) if criterion == "gini" else entropy(summary)


@dataclass(frozen=True)
class Level:
    """Some nodes, whose `rows` lie end to end. `y` and `w` cover the whole table.

    A numeric `y` has been centred and scaled within each node. `w` is None if all weigh 1.
    """

    rows: Ints
    sizes: Ints
    y: NDArray[Any]
    w: Floats | None
    classes: int
    logarithmic: bool

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def node(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def weight(self) -> Floats:
        return self.sizes.astype(float) if self.w is None else sum_by(self.node, self.w[self.rows])

    def _term(self, c: Floats) -> Floats:
        return n_log_n(c) if self.logarithmic else np.square(c)

    def _purity(self, terms: Floats, n: Floats) -> Floats:
        return terms - n_log_n(n) if self.logarithmic else _ratio(terms, n)

    @cached_property
    def _own_purity(self) -> Floats:
        return self._grouped(np.zeros((1, len(self.rows)), dtype=np.uint8), 1)[0]

    def by_value(self, codes: Ints, size: int) -> tuple[Floats, Floats, Bools]:
        """Features by nodes: the gain, the split's own entropy, and whether it parts any rows."""
        purity, spread, used = self._grouped(codes, size)
        info = (n_log_n(self.weight) - spread) / self.weight
        return (purity - self._own_purity) / self.weight, info, used > 1

    def _grouped(self, codes: Ints, size: int) -> tuple[Floats, Floats, Floats]:
        shape = len(codes), len(self.sizes)
        pairs = shape[0] * shape[1]
        keys = (np.arange(shape[0]) * shape[1] * size)[:, None] + self.node * size + codes
        groups, key_of = _numbered(keys, pairs * size)
        w = None if self.w is None else np.tile(self.w[self.rows], len(codes))
        y = self.y[self.rows]
        if self.classes:
            cells, cell_key = _numbered(groups * self.classes + y, len(key_of) * self.classes)
            counts = np.bincount(cells.ravel(), w, len(cell_key))
            filled = np.flatnonzero(counts > 0)
            c, group = counts[filled].astype(float), cell_key[filled] // self.classes
            n, terms = (sum_by(group, part, len(key_of)) for part in (c, self._term(c)))
        else:
            n = np.bincount(groups.ravel(), w, len(key_of)).astype(float)
            y = np.tile(y, len(codes))
            terms = self._term(sum_by(groups.ravel(), y if w is None else w * y, len(key_of)))
        filled = np.flatnonzero(n > 0)
        n, pair = n[filled], key_of[filled] // size
        purity, spread, used = (
            sum_by(pair, part, pairs).reshape(shape)
            for part in (self._purity(terms[filled], n), n_log_n(n), np.ones(len(n)))
        )
        return purity, spread, used

    def at_every_cut(self, orders: Ints, values: Floats) -> tuple[Floats, Floats, Floats]:
        """For a cut after each place: what it adds to the purity, and the weight on each side.

        Each line of `orders` has every node's rows sorted by one feature, whose `values` they
        are, with ∞ for unknown. Unknown rows count on neither side. Where no cut fits it adds −∞.
        """
        ends = self.starts + self.sizes - 1
        w = self._ones if self.w is None else self.w.take(orders)
        if gappy := np.isinf(values[:, ends]).any():
            w = w * np.isfinite(values)
        even = w is self._ones
        below, above = self._unit_sides if even else _either_side(w, self.starts, self.sizes)
        y = self.y.take(orders)
        if self.logarithmic:
            places, gained, lost = self._class_changes(y, w)
            purity = _running(_placed(gained - lost, places), self.starts, self.sizes)
            purity -= n_log_n(below) + n_log_n(above) - n_log_n(below + above)
        elif self.classes:
            places, gained, lost = self._class_changes(y, w)
            purity = self._purity(_running(_placed(gained, places), self.starts, self.sizes), below)
            upper = _either_side(_placed(lost, places), self.starts, self.sizes)[1]
            purity += self._purity(upper, above) - np.repeat(purity[:, ends], self.sizes, axis=1)
        else:  # the same, as (left's sum − its share of the whole sum)² × n/(left's n × right's n)
            purity = _running(y if even else w * y, self.starts, self.sizes)
            whole = below + above
            if gappy:  # otherwise the whole sum is 0
                purity -= np.repeat(purity[:, ends], self.sizes, axis=1) * _ratio(below, whole)
            purity *= purity
            purity *= _ratio(whole, below * above)
        if (equal := values[:, :-1] == values[:, 1:]).any():
            np.copyto(purity[:, :-1], -np.inf, where=equal)
        purity[:, ends] = -np.inf
        return purity, below, above

    def _class_changes(self, y: Ints, w: Floats) -> tuple[Ints, Floats, Floats]:
        """A row that crosses the cut changes the term of its own class alone, on both sides.

        Gives the rows' places, class by class, with what one side gains and the other loses.
        """
        places = np.argsort(y, axis=1, kind="stable")
        places += (np.arange(len(y)) * y.shape[1])[:, None]
        if w is self._ones:
            return places, *self._unit_changes
        return places, *self._changes(w.ravel().take(places))

    @cached_property
    def _ones(self) -> Floats:
        return np.ones((1, len(self.rows)))

    @cached_property
    def _unit_sides(self) -> tuple[Floats, Floats]:
        return _either_side(self._ones, self.starts, self.sizes)

    @cached_property
    def _unit_changes(self) -> tuple[Floats, Floats]:
        return self._changes(self._ones)

    def _changes(self, w: Floats) -> tuple[Floats, Floats]:
        y = self.y[self.rows]
        order = np.argsort(y, kind="stable")
        starts = np.flatnonzero(
            np.diff(y[order].astype(np.intp) * len(self.sizes) + self.node[order], prepend=-1)
        )
        below, above = _either_side(w, starts, np.diff(starts, append=len(y)))
        return self._term(below) - self._term(below - w), self._term(above + w) - self._term(above)

    def by_threshold(self, orders: Ints, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Features by nodes: the best cut's gain, its own entropy, and its threshold.

        Of equal cuts the lowest wins. A feature that cannot be cut gains −∞.
        """
        purity, below, above = self.at_every_cut(orders, values)
        best = np.maximum.reduceat(purity, self.starts, axis=1)
        good = np.flatnonzero(purity >= np.repeat(best - TIE * self.weight, self.sizes, axis=1))
        lines = np.arange(len(orders))[:, None]
        at = good[np.searchsorted(good, self.starts + lines * purity.shape[1])] % purity.shape[1]
        low, high = (np.broadcast_to(side, purity.shape)[lines, at] for side in (below, above))
        gain = best / self.weight
        info = (n_log_n(low + high) - n_log_n(low) - n_log_n(high)) / self.weight
        if np.isinf(values[:, self.starts + self.sizes - 1]).any():
            parted = self._parting_unknown(orders, values)
            gain, info = gain + parted[0], info + parted[1]
        return gain, info, midpoints(values[lines, at], values[lines, at + 1])

    def _parting_unknown(self, orders: Ints, values: Floats) -> tuple[Floats, Floats, Bools]:
        unknown = np.zeros((len(orders), len(self.y)), dtype=np.uint8)
        np.put_along_axis(unknown, orders, np.isinf(values), axis=1)
        return self.by_value(unknown[:, self.rows], 2)

    def curve(self, values: Floats) -> tuple[Floats, Floats]:
        """For a level of one node, with these values: every threshold and its gain."""
        order = np.argsort(values := np.where(np.isnan(values), np.inf, values))
        orders, values = self.rows[order][None], values[order][None]
        gains = self.at_every_cut(orders, values)[0][0] / self.weight
        at = np.flatnonzero(np.isfinite(gains))
        unknown = self._parting_unknown(orders, values)[0][0, 0]
        return midpoints(values[0, at], values[0, at + 1]), gains[at] + unknown


def _numbered(keys: Ints, size: int) -> tuple[Ints, Ints]:
    """Small numbers for the keys, and the key of each. A table of all `size` may be too large."""
    if size <= 8 * keys.size + 4096:
        return keys, np.arange(size)
    distinct, numbers = np.unique(keys, return_inverse=True)
    return numbers.reshape(keys.shape), distinct


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.inf)


def _placed(values: Floats, places: Ints) -> Floats:
    placed = np.empty(places.size)
    placed[places] = values
    return placed.reshape(places.shape)


def _running(values: Floats, starts: Ints, sizes: Ints) -> Floats:
    """Running sums that begin afresh at each start, where a long run costs the next no digits."""
    sums = values.copy()
    sums[:, starts[1:]] -= np.add.reduceat(values, starts, axis=1)[:, :-1]
    np.cumsum(sums, axis=1, out=sums)
    if len(starts) > 1:
        sums -= np.repeat(sums[:, starts] - values[:, starts], sizes, axis=1)
    return sums


def _either_side(values: Floats, starts: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """Within each run, the sum up to and including each place, and the sum after it."""
    below = _running(values, starts, sizes)
    above = np.repeat(below[:, starts + sizes - 1], sizes, axis=1)
    above -= below
    return below, above
