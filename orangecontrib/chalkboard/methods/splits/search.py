"""The gain of every cut in a histogram, and the best of them.

A cut falls after an occupied bin, so its threshold is halfway between two neighbouring values of
its own node. The cut after the last known bin asks only whether the value is known.

Ties follow one rule everywhere: the first column wins, then the lowest threshold, and then the cut
that sends unknown values to the upper side.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..coding import EVERY_VALUE, Coded, midpoints
from ..threads import Progress, in_parallel, no_progress
from .criteria import TIE, Target, first_best, n_log_n
from .histograms import Counter, Histogram, is_dense
from .levels import Level

#: Columns are searched in batches of about this many sums, which stay in the cache.
BATCH = 200_000


class Cut(NamedTuple):
    """Arrays with an item for each of some cuts. Gains are in the units of the `Target`."""

    #: −∞ where nothing parts the rows.
    gain: Floats
    tolerance: Floats
    #: The occupied bins on either side.
    below: Ints
    above: Ints
    #: Whether the node has unknown values in this column, and whether they join the lower side.
    saw_unknown: Bools
    unknown_below: Bools

    def take(self, which: Ints | Bools | tuple[Ints, Ints]) -> "Cut":
        return Cut(*[part[which] for part in self])

    def thresholds(self, coded: Coded) -> Floats:
        return midpoints(coded.high[self.below], coded.low.take(self.above, mode="clip"))


class Cuts:
    """Every cut. Unknown values are a branch `apart`, or else they join the side that suits."""

    def __init__(self, coded: Coded, histogram: Histogram, target: Target, apart: bool) -> None:
        self.histogram, self.target = histogram, target
        sums, bounds, purity = histogram.sums, histogram.bounds, target.purity
        starts, ends = bounds[:-1], bounds[1:] - 1
        lengths = bounds[1:] - starts
        self.below = below = sums.cumsum(axis=1)  # may wrap round, which subtracting undoes
        above = below.take(ends, axis=1).repeat(lengths, axis=1)
        above -= below
        self.totals = above.take(starts, axis=1) + sums.take(starts, axis=1)
        np.subtract(self.totals.repeat(lengths, axis=1), above, out=below)
        self._gappy = gappy = coded.is_unknown[histogram.keys[ends] - histogram.shifts]
        self.unknown = None
        if coded.has_unknown and gappy.any():
            self.unknown = sums.take(ends, axis=1) * gappy
        with np.errstate(all="ignore"):  # an empty side's 0/0 is overwritten
            self.purity = self._unknown_above = purity(below)
            if self.unknown is None:
                self.purity += purity(above)
            elif apart:
                self.purity += np.nan_to_num(purity(self.unknown)).repeat(lengths)
                rest = purity(above - self.unknown.repeat(lengths, axis=1))
                rest[ends[gappy] - 1] = 0
                self.purity += rest
            else:
                self.purity += purity(above)
                unknown = self.unknown.repeat(lengths, axis=1)
                self.purity = purity(below + unknown) + purity(above - unknown)
                self.purity[ends[gappy] - 1] = -np.inf
                np.maximum(self.purity, self._unknown_above, out=self.purity)
        self.purity[ends] = -np.inf

    def best(self, runs: int) -> tuple[Cut, Ints]:
        """The best cut in every so many runs, which are of one node, and where it is."""
        bounds, totals = self.histogram.bounds[::runs], self.totals[:, ::runs]
        own = self.target.purity(totals)
        top = np.maximum.reduceat(self.purity, bounds[:-1])
        tolerance = self.target.least_gain(totals, own) + TIE * np.maximum(top - own, 0)
        enough = top - tolerance
        good = (self.purity >= enough.repeat(bounds[1:] - bounds[:-1])).nonzero()[0]
        at = good[good.searchsorted(bounds[:-1])]
        return self._cut(at, top - own, tolerance, enough), at

    def every(self) -> Cut:
        """For a level of one node."""
        at = np.flatnonzero(np.isfinite(self.purity))
        best = self.best(self.histogram.width)[0]
        gain = self.purity[at] - self.target.purity(self.totals[:, :1])
        tolerance = best.tolerance.repeat(len(at))
        return self._cut(at, gain, tolerance, self.purity[at] - tolerance)

    def _cut(self, at: Ints, gain: Floats, tolerance: Floats, enough: Floats) -> Cut:
        keys, bounds = self.histogram.keys, self.histogram.bounds
        run = bounds[1:].searchsorted(at, side="right")
        shifts = self.histogram.shifts[run]
        sides = keys[at] - shifts, keys.take(at + 1, mode="clip") - shifts
        return Cut(gain, tolerance, *sides, self._gappy[run], self._unknown_above[at] < enough)

    def information(self, at: Ints) -> Floats:
        """For a cut in each run, with unknown values apart: the entropy of its branches' sizes."""
        total, below = (self.target.weight(s) for s in (self.totals, self.below[:, at]))
        unknown = 0 * total if self.unknown is None else self.target.weight(self.unknown)
        return -n_log_n(np.array([below, total - below - unknown, unknown]) / total).sum(axis=0)


def _by_value(histogram: Histogram, target: Target) -> tuple[Cut, Floats]:
    """For each run, the split with a branch for every bin, and the entropy of their sizes."""
    sums, starts, lengths = histogram.sums, histogram.bounds[:-1], np.diff(histogram.bounds)
    totals = np.add.reduceat(sums, starts, axis=1)
    own = target.purity(totals)
    gain = np.add.reduceat(target.purity(sums), starts) - own
    tolerance = target.least_gain(totals, own) + TIE * np.maximum(gain, 0)
    shares = target.weight(sums) / target.weight(totals).repeat(lengths)
    first = histogram.keys[starts] - histogram.shifts
    cut = Cut(np.where(lengths > 1, gain, -np.inf), tolerance, first, first, first < 0, first < 0)
    return cut, -np.add.reduceat(n_log_n(shares), starts)


def _batches(coded: Coded, level: Level, target: Target, columns: range) -> Iterator[range]:
    keys = len(level) * int(coded.starts[columns.stop] - coded.starts[columns.start])
    cells = len(columns) * len(level.rows)
    sums = target.lines * (min(keys, cells) if is_dense(keys, cells, target) else cells)
    step = max(1, -(-len(columns) // (sums // BATCH + 1)))
    return (columns[i : i + step] for i in range(0, len(columns), step))


def best_in_each_feature(
    coded: Coded, level: Level, target: Target, progress: Progress = no_progress
) -> tuple[Cut, Floats]:
    """Nodes by features: the best split with unknown values apart, and its sizes' entropy."""

    def search(columns: range) -> list[Floats | Ints | Bools]:
        histogram = Counter(coded).of_columns(level, target, columns)
        if coded.category[columns.start] == EVERY_VALUE:
            cut, information = _by_value(histogram, target)
        else:
            cuts = Cuts(coded, histogram, target, apart=True)
            cut, at = cuts.best(1)
            information = cuts.information(at)
        return [part.reshape(len(level), -1) for part in (*cut, information)]

    numeric = int(np.count_nonzero(coded.category != EVERY_VALUE))
    kinds = range(numeric), range(numeric, len(coded))
    batches = [batch for kind in kinds for batch in _batches(coded, level, target, kind)]
    found = in_parallel(search, batches, progress, len(batches) > 2)
    order = np.argsort(coded.feature)
    *parts, information = (np.hstack(part)[:, order] for part in zip(*found, strict=True))
    return Cut(*parts), information


def best_tests(counter: Counter, level: Level, target: Target, chosen: Ints | None = None) -> Cut:
    """Each node's best yes-or-no test, among all the columns or its own `chosen` ones."""
    coded = counter.coded
    if chosen is None:
        batches = _batches(coded, level, target, range(len(coded)))
        histograms = (counter.of_columns(level, target, batch) for batch in batches)
    else:
        step = max(1, 2 * BATCH // target.lines // len(level.rows))
        parts = (chosen[:, i : i + step] for i in range(0, chosen.shape[1], step))
        histograms = (counter.of_chosen(level, target, part) for part in parts)
    found = [Cuts(coded, h, target, apart=False).best(h.width)[0] for h in histograms]
    if len(found) == 1:
        return found[0]
    cut = Cut(*map(np.column_stack, zip(*found, strict=True)))
    best = first_best(cut.gain, cut.tolerance.max(axis=1, keepdims=True))
    return cut.take((np.arange(len(level)), best))


def every_cut(coded: Coded, target: Target, apart: bool) -> Cut:
    """Of a node that holds the whole table, by column and then by threshold."""
    level = Level.of_table(target)
    found = [
        Cuts(coded, Counter(coded).of_columns(level, target, batch), target, apart).every()
        for batch in _batches(coded, level, target, range(len(coded)))
    ]
    return Cut(*map(np.concatenate, zip(*found, strict=True)))
