"""A table as small whole numbers, which is all that a search for splits needs to see.

Every distinct value of every column gets a number, its bin. A long column of numbers can share a
few bins among its values.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import BLOCK_CELLS, Bools, Floats, Ints, keep_freed_memory
from .threads import Progress, in_parallel, no_progress

#: Up to this many rows an ensemble tries every midpoint. Past it, numbers share `BINS` bins.
EXACT_ROWS = 2_000
#: With many trees in a round the limit is on rows × trees, though never below so many rows.
EXACT_PAIRS, ALWAYS_EXACT = 6_000, 500
BINS = 128
#: Of a categorical feature's values, the commonest this many can be asked about.
MOST_CATEGORIES = 64
#: In `BinnedColumns.category`: a number, and a category that gets a branch for each value.
NUMERIC, EVERY_VALUE = -1, -2


@dataclass(frozen=True)
class BinnedColumns:
    """A table with each value replaced by the number of its bin.

    Column c owns the bins from `starts[c]`, in ascending order, and its last is for unknown values.
    `low` and `high` are the least and the greatest value in each bin, and ∞ for the unknown.
    """

    bins: Ints  # columns by rows
    feature: Ints
    #: The value that a column sets against the rest, or else NUMERIC or EVERY_VALUE.
    category: Ints
    starts: Ints
    low: Floats
    high: Floats
    has_unknown: bool

    def __len__(self) -> int:
        return len(self.feature)

    @cached_property
    def is_unknown(self) -> Bools:
        """Whether each bin is one for unknown values."""
        return np.isinf(self.low)

    @cached_property
    def column_of(self) -> Ints:
        """The column that owns each bin."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @property
    def edges(self) -> dict[int, Floats]:
        """For each feature whose values share bins, the thresholds between those."""
        shared = np.unique(self.column_of[self.low < self.high])
        return {
            int(self.feature[c]): midpoints(self.high[own][:-1], self.low[own][1:])
            for c in shared
            for own in [slice(self.starts[c], self.starts[c + 1] - 1)]
        }


def midpoints(below: Floats, above: Floats) -> Floats:
    """Thresholds t with below < t ≤ above: halfway, and 0.15 rather than 0.15000000000000002."""
    half = below / 2 + above / 2
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(
            14 - np.floor(np.log10(np.fmax(np.abs(below), np.abs(above)))), 0, 22
        )
        tidy = np.round(half * scale) / scale
    half = np.where((tidy > below) & (tidy < above), tidy, half)
    return np.where(half > below, half, above)


def columns_needed(sizes: Sequence[int | None]) -> int:
    """How many columns `code_tests` makes at most, for features of these sizes."""
    return sum(1 if size is None or size <= 2 else min(size, MOST_CATEGORIES) for size in sizes)


def askable_values(values: Floats, size: int) -> Ints:
    """The values of a categorical feature that get a column each."""
    known = values[np.isfinite(values)]
    counts = np.bincount(known.astype(np.intp), minlength=size)
    asked = np.sort(
        np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_CATEGORIES)]
    )
    if len(asked) == 2 or (len(asked) == 1 and len(known) == len(values)):
        return asked[1:]  # of two values, asking about one tells the other
    return asked


def code_features(
    columns: Floats, sizes: Sequence[int | None], progress: Progress = no_progress
) -> BinnedColumns:
    """A column for each feature, the numeric ones first, and a bin for each value.

    `columns` is features by rows. `sizes` has each one's number of values, or None if numeric.
    """
    feature = np.argsort([size is not None for size in sizes], kind="stable")
    category = np.array([NUMERIC if sizes[j] is None else EVERY_VALUE for j in feature], np.intp)
    counts = np.array([sizes[j] or 0 for j in feature], np.intp)
    return _coded(columns, feature, category, counts, False, progress)


def most_exact_rows(trees: int) -> int:
    """The longest table that is not binned, for so many trees in a round."""
    return min(max(EXACT_PAIRS // trees, ALWAYS_EXACT), EXACT_ROWS)


def code_tests(
    columns: Floats, sizes: Sequence[int | None], binned: bool, progress: Progress = no_progress
) -> BinnedColumns:
    """A column for each kind of yes-or-no test: a number, or one category against the rest."""
    varies = np.fmax.reduce(columns, axis=1) > np.fmin.reduce(columns, axis=1)
    unknown = np.count_nonzero(np.isnan(columns), axis=1)
    useful = varies | ((unknown > 0) & (unknown < columns.shape[1]))
    tests = [
        (j, value)
        for j in np.flatnonzero(useful).tolist()
        for size in [sizes[j]]
        for value in ([NUMERIC] if size is None else askable_values(columns[j], size))
    ]
    feature, category = np.array(tests, np.intp).reshape(-1, 2).T
    return _coded(columns, feature, category, np.full(len(tests), 2), binned, progress)


def _coded(
    columns: Floats, feature: Ints, category: Ints, counts: Ints, binned: bool, progress: Progress
) -> BinnedColumns:
    """`counts` has the number of values of each categorical column."""
    keep_freed_memory()
    rows = columns.shape[1]
    # Narrower numbers have to be widened at each use, so only a large table gets them.
    bins = np.empty((len(feature), rows), np.intp if len(feature) * rows < 2**24 else np.int32)
    width, counts = max(1, BLOCK_CELLS // 4 // rows), counts.copy()

    def blocks(which: Bools) -> list[Ints]:
        found = np.flatnonzero(which)
        return [found[i : i + width] for i in range(0, len(found), width)]

    def rank(own: Ints) -> tuple[Floats, Floats]:
        bins[own], counts[own], low, high = _ranked(columns[feature[own]], binned)
        return low, high

    numeric = category == NUMERIC
    ranges = list(in_parallel(rank, blocks(numeric), progress))
    for own in blocks(~numeric):
        values, asked = columns[feature[own]], category[own, None]
        # Bin 0 means "is this value", so that, as with numbers, the lower bins answer yes.
        values = np.where(asked < 0, values, np.sign(np.abs(values - asked)))
        bins[own] = np.fmin(values, counts[own, None])
    starts = np.append(0, np.cumsum(counts + 1))
    bins += starts[:-1, None].astype(bins.dtype)
    low = np.arange(starts[-1], dtype=float) - np.repeat(starts[:-1], counts + 1)
    low[starts[1:] - 1] = np.inf
    high, ranked = low.copy(), np.repeat(numeric, counts + 1) & np.isfinite(low)
    for side, ends in enumerate((low, high)):
        ends[ranked] = np.concatenate([[], *(part[side] for part in ranges)])
    has_unknown = bool((bins.max(axis=1, initial=0) == starts[1:] - 1).any())
    return BinnedColumns(bins, feature, category, starts, low, high, has_unknown)


def _ranked(values: Floats, binned: bool) -> tuple[Ints, Ints, Floats, Floats]:
    """For lines of numbers: each one's bin, each line's count of known bins, and their ranges."""
    lines, rows = values.shape
    values = np.fmin(values, np.inf)  # sorting is several times slower with NaN
    order = np.argsort(values, axis=1) + np.arange(lines)[:, None] * rows
    ranked = values.take(order)
    known, opens = np.isfinite(ranked), np.ones(values.shape, dtype=bool)
    np.greater(ranked[:, 1:], ranked[:, :-1], out=opens[:, 1:])
    for line, count in zip(opens, known.sum(axis=1), strict=True) if binned else ():
        firsts = np.flatnonzero(line[1:count]) + 1
        if len(firsts) >= BINS:  # bins of about as many rows, that never part equals
            wanted = np.searchsorted(firsts, np.arange(1, BINS) * count / BINS)
            line[firsts] = False
            line[firsts[wanted.clip(max=len(firsts) - 1)]] = True
    bins = np.empty(values.size, dtype=np.intp)
    bins[order] = opens.astype(np.intp).cumsum(axis=1) - 1
    closes = np.roll(opens, -1, axis=1) & known
    opens &= known
    return bins.reshape(lines, rows), opens.sum(axis=1), ranked[opens], ranked[closes]
