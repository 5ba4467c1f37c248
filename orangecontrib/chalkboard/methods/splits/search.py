"""The gain of every cut in a histogram, and the best of them.

A cut falls after an occupied bin, so its threshold is halfway between two neighbouring values of
its own node. The cut after the last known bin asks only whether the value is known.

Ties follow one rule everywhere: the first column wins, then the lowest threshold, and then the cut
that sends unknown values to the upper side.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..coding import EVERY_VALUE, BinnedColumns, midpoints
from ..threads import Progress, in_parallel, no_progress
from .criteria import SplitStatistics, n_log_n
from .histograms import Histogram, HistogramBuilder, fits_a_table
from .levels import TreeLevel

#: Columns are searched in batches of about this many sums, which stay in the cache.
BATCH = 200_000


class Cut(NamedTuple):
    """Arrays with an item for each of some cuts. Gains are in the units of `SplitStatistics`."""

    #: −∞ where nothing parts the rows.
    gain: Floats
    #: The least gain that ties with it. If that is not above 0, the cut gains nothing.
    least: Floats
    #: The occupied bins on either side.
    below: Ints
    above: Ints
    #: Whether the node has unknown values in this column, and whether they join the lower side.
    saw_unknown: Bools
    unknown_below: Bools

    def take(self, which: Ints | Bools | tuple[Ints, Ints]) -> "Cut":
        """Only these cuts."""
        return Cut._make(part[which] for part in self)

    def thresholds(self, coded: BinnedColumns) -> Floats:
        """The midpoint between the two sides of each cut."""
        return midpoints(coded.high[self.below], coded.low.take(self.above, mode="clip"))


class CutSearch:
    """The purity of every cut. Unknown values are a branch `apart`, or join the better side."""

    def __init__(
        self, coded: BinnedColumns, histogram: Histogram, target: SplitStatistics, apart: bool
    ) -> None:
        self.histogram, self.target = histogram, target
        sums, bounds = histogram.sums, histogram.bounds
        starts, ends = bounds[:-1], bounds[1:] - 1
        lengths = bounds[1:] - starts
        self._gappy = gappy = coded.is_unknown[histogram.keys[ends] - histogram.shifts]
        either_side = (unknowns := bool(np.count_nonzero(gappy))) and not apart
        # Below and above each cut, and then the same with the unknown values moved below.
        sides = np.empty((len(sums), 2 + 2 * either_side, sums.shape[1]), dtype=sums.dtype)
        self.below, above = sums.cumsum(1, sums.dtype, sides[:, 0]), sides[:, 1]
        after = self.below.take(ends, axis=1)  # it may have wrapped round, which subtracting undoes
        np.subtract(after.repeat(lengths, axis=1), self.below, out=above)
        self.totals = above.take(starts, axis=1) + sums.take(starts, axis=1)
        self.below -= (after - self.totals).repeat(lengths, axis=1)
        self.unknown = sums.take(ends, axis=1) * gappy if unknowns else 0 * after
        if unknowns:
            unknown, last_known = self.unknown.repeat(lengths, axis=1), ends[gappy] - 1
            np.subtract(above, unknown, out=sides[:, -1])
        if either_side:
            np.add(self.below, unknown, out=sides[:, 2])
        with np.errstate(all="ignore"):  # an empty side's 0/0 is overwritten
            purities = target.purity(sides)
            self.own = purities[0].take(ends)
            if unknowns and apart:
                purities[1, last_known] = 0
                purities[1] += np.where(gappy, target.purity(self.unknown), 0).repeat(lengths)
            self.purity = self._unknown_above = purities[0] + purities[1]
            if either_side:
                self.purity = purities[2] + purities[3]
                self.purity[last_known] = -np.inf
                np.maximum(self.purity, self._unknown_above, out=self.purity)
        self.purity[ends] = -np.inf

    def best(self, runs: int) -> tuple[Cut, Ints]:
        """The best cut in every so many runs, which are of one node, and where it is."""
        bounds, own = self.histogram.bounds[::runs], self.own[::runs]
        starts = bounds[:-1]
        top = np.maximum.reduceat(self.purity, starts)
        least = self.target.least_tied(top, own, self.totals[:, ::runs])
        tied = (self.purity >= least.repeat(bounds[1:] - starts)).nonzero()[0]
        at = tied[tied.searchsorted(starts)]
        return self._cut(at, top, least, own), at

    def every(self) -> Cut:
        """Every cut that parts the rows, for a level of one node."""
        at, own = np.flatnonzero(np.isfinite(self.purity)), self.own[:1]
        least = self.target.least_tied(self.purity[at], own, self.totals[:, :1])
        return self._cut(at, self.purity[at], least, own)

    def _cut(self, at: Ints, purity: Floats, least: Floats, own: Floats) -> Cut:
        keys, bounds = self.histogram.keys, self.histogram.bounds
        run = bounds[1:].searchsorted(at, side="right")
        shifts = self.histogram.shifts[run]
        sides = keys[at] - shifts, keys.take(at + 1, mode="clip") - shifts
        unknown_below = self._unknown_above[at] < least
        return Cut(purity - own, least - own, *sides, self._gappy[run], unknown_below)

    def information(self, at: Ints) -> Floats:
        """For a cut in each run, with unknown values apart: the entropy of its branches' sizes."""
        parts = self.totals, self.below[:, at], self.unknown
        total, below, unknown = map(self.target.weight, parts)
        return -n_log_n(np.array([below, total - below - unknown, unknown]) / total).sum(axis=0)


def _by_value(histogram: Histogram, target: SplitStatistics) -> tuple[Cut, Floats]:
    """For each run, the split with a branch for every bin, and the entropy of their sizes."""
    sums, starts, lengths = histogram.sums, histogram.bounds[:-1], np.diff(histogram.bounds)
    totals = np.add.reduceat(sums, starts, axis=1)
    own = target.purity(totals)
    purity = np.where(lengths > 1, np.add.reduceat(target.purity(sums), starts), -np.inf)
    least = target.least_tied(purity, own, totals)
    shares = target.weight(sums) / target.weight(totals).repeat(lengths)
    first = histogram.keys[starts] - histogram.shifts
    cut = Cut(purity - own, least - own, first, first, first < 0, first < 0)
    return cut, -np.add.reduceat(n_log_n(shares), starts)


def _batches(
    coded: BinnedColumns, level: TreeLevel, target: SplitStatistics, columns: range
) -> list[range]:
    cells = len(columns) * len(level.rows)
    if cells * target.lines > BATCH:
        keys = len(level) * int(coded.starts[columns.stop] - coded.starts[columns.start])
        cells = min(keys, cells) if fits_a_table(keys, cells, target) else cells
    step = max(1, -(-len(columns) // (cells * target.lines // BATCH + 1)))
    return [columns[i : i + step] for i in range(0, len(columns), step)]


def best_in_each_feature(
    coded: BinnedColumns,
    level: TreeLevel,
    target: SplitStatistics,
    progress: Progress = no_progress,
) -> tuple[Cut, Floats]:
    """Nodes by features: the best split with unknown values apart, and its sizes' entropy."""

    def search(columns: range) -> list[Floats | Ints | Bools]:
        histogram = HistogramBuilder(coded).of_columns(level, target, columns)
        if coded.category[columns.start] == EVERY_VALUE:
            cut, information = _by_value(histogram, target)
        else:
            cuts = CutSearch(coded, histogram, target, apart=True)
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


def best_tests(
    counter: HistogramBuilder, level: TreeLevel, target: SplitStatistics, chosen: Ints | None = None
) -> Cut:
    """Each node's best yes-or-no test, among all the columns or its own `chosen` ones."""
    coded = counter.coded
    if chosen is None:
        batches = _batches(coded, level, target, range(len(coded)))
        histograms = (counter.of_columns(level, target, batch) for batch in batches)
    else:
        step = max(1, 2 * BATCH // target.lines // len(level.rows))
        parts = (chosen[:, i : i + step] for i in range(0, chosen.shape[1], step))
        histograms = (counter.of_chosen(level, target, part) for part in parts)
    found = [CutSearch(coded, h, target, apart=False).best(h.width)[0] for h in histograms]
    if len(found) == 1:
        return found[0]
    cut = Cut(*map(np.column_stack, zip(*found, strict=True)))
    best = (cut.gain >= cut.least.max(axis=1, keepdims=True)).argmax(axis=1)
    return cut.take((np.arange(len(level)), best))


def every_cut(coded: BinnedColumns, level: TreeLevel, apart: bool) -> Cut:
    """Every cut of a level of one node, by column and then by threshold."""
    target = level.target
    found = [
        CutSearch(
            coded, HistogramBuilder(coded).of_columns(level, target, batch), target, apart
        ).every()
        for batch in _batches(coded, level, target, range(len(coded)))
    ]
    return Cut(*map(np.concatenate, zip(*found, strict=True)))
