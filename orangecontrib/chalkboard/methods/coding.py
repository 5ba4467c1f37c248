"""A table as small whole numbers, which is all that a search for splits needs to see.

Tree libraries work in float32, where close timestamps collapse and 1e300 overflows. Ranks do not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints
from .threads import Progress, in_parallel

#: Up to this many rows every midpoint is tried. Past it, numbers are put into `BINS` bins.
EXACT_ROWS = 2_000
BINS = 128
#: Of a categorical feature's values, the commonest this many can be asked about.
MOST_CATEGORIES = 64
UNKNOWN = np.iinfo(np.uint16).max


@dataclass(frozen=True)
class Coded:
    """Each column is a numeric feature's ranks or bins, or one category against the rest.

    The codes of column c are numbered from `starts[c]` in `low` and `high`, which hold the
    least and greatest value that has each code.
    """

    codes: NDArray[np.uint16]  # columns by rows
    feature: Ints
    category: Ints  # −1 for a numeric column
    starts: Ints
    low: Floats
    high: Floats
    has_unknown: Bools
    #: For each feature put into bins, the thresholds between them.
    bins: dict[int, Floats]
    exact: bool

    def as_float32(self, order: str) -> NDArray[np.float32]:
        """Rows by columns, with NaN for unknown."""
        x = np.array(self.codes.T, dtype=np.float32, order="F" if order == "F" else "C")
        if self.has_unknown.any():
            x[x == UNKNOWN] = np.nan
        return x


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
    return sum(1 if size is None or size <= 2 else min(size, MOST_CATEGORIES) for size in sizes)


def code(columns: Floats, sizes: Sequence[int | None], progress: Progress) -> Coded:
    """`columns` is features by rows. `sizes` has each one's number of values, None if numeric."""
    exact = columns.shape[1] <= EXACT_ROWS

    def code_feature(j: int) -> list[_Column]:
        size = sizes[j]
        return _numeric(j, columns[j], exact) if size is None else _categories(j, columns[j], size)

    parts = in_parallel(code_feature, range(len(sizes)), progress, threads=not exact)
    found = [column for part in parts for column in part]
    return Coded(
        np.array([c.codes for c in found], dtype=np.uint16).reshape(len(found), columns.shape[1]),
        np.array([c.feature for c in found], dtype=np.intp),
        np.array([c.category for c in found], dtype=np.intp),
        np.cumsum([0, *(len(c.low) for c in found)]),
        np.concatenate([[], *(c.low for c in found)]),
        np.concatenate([[], *(c.high for c in found)]),
        np.array([(c.codes == UNKNOWN).any() for c in found], dtype=bool),
        {c.feature: midpoints(c.high[:-1], c.low[1:]) for c in found if (c.low < c.high).any()},
        exact,
    )


@dataclass(frozen=True)
class _Column:
    feature: int
    category: int
    codes: NDArray[np.uint16]
    low: Floats
    high: Floats


def _numeric(j: int, values: Floats, exact: bool) -> list[_Column]:
    known = np.flatnonzero(~np.isnan(values))
    order = known[np.argsort(values[known])]
    ranked = values[order]
    firsts = np.flatnonzero(ranked[1:] > ranked[:-1]) + 1
    if not len(firsts) and len(known) in (0, len(values)):
        return []  # nothing to ask
    if not exact and len(firsts) >= BINS:  # bins of about as many rows, that never part equals
        wanted = np.arange(1, BINS) * len(ranked) / BINS
        firsts = np.unique(firsts[np.searchsorted(firsts, wanted).clip(max=len(firsts) - 1)])
    bounds = np.concatenate([[0], firsts, [len(ranked)]])
    codes = np.full(len(values), UNKNOWN, dtype=np.uint16)
    codes[order] = np.repeat(np.arange(len(bounds) - 1, dtype=np.uint16), np.diff(bounds))
    return [_Column(j, -1, codes, ranked[bounds[:-1]], ranked[bounds[1:] - 1])]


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


def _categories(j: int, values: Floats, size: int) -> list[_Column]:
    unknown, asked = np.isnan(values), askable_values(values, size)
    both = np.array([0.0, 1.0])
    # Code 0 means "is this value", so that, as with numbers, the lower codes answer yes.
    return [
        _Column(j, int(v), np.where(unknown, UNKNOWN, values != v).astype(np.uint16), both, both)
        for v in asked
    ]
