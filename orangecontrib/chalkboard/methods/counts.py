"""Frequency tables: how often each value, or each histogram bar, occurs in each class."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from .arrays import BLOCK_CELLS, RUN, Bools, Floats, Ints, Matrix, map_blocks, take_columns
from .threads import Progress


def histogram_edges(values: Floats, bars: int) -> Floats:
    """The edges of about `bars` equal bars of a round width: 1, 2 or 5 times a power of ten.

    Whole numbers close enough to get a bar each sit in the middle of it.
    """
    values = values[np.isfinite(values)]
    if not len(values):
        return np.array([-0.5, 0.5])
    low, high = float(values.min()), float(values.max())
    if low == high:
        return np.array([low, low]) + np.array([-0.5, 0.5]) * max(1, abs(low) / 1e6)
    if high - low <= bars and abs(low) < 1e15 and (values == np.round(values)).all():
        return np.arange(low - 0.5, high + 1, dtype=np.float64)
    # Exact fractions make the edge at 0.3 the very float that a typed 0.3 is.
    start, end = Fraction(repr(low)), Fraction(repr(high))
    least = (end - start) / bars
    power = Fraction(10) ** math.floor(math.log10(least.numerator) - math.log10(least.denominator))
    width = next(step * power for step in (1, 2, 5, 10, 20) if step * power >= least)
    first, last = start // width, end // width + 1
    inner = np.unique([float(k * width) for k in range(first + 1, last)])
    largest = Fraction(np.finfo(float).max)
    outer = float(max(first * width, -largest)), float(min(last * width, largest))
    return np.concatenate([outer[:1], inner[(inner > low) & (inner <= high)], outer[1:]])


@dataclass(frozen=True)
class CategoryIndex:
    """Numbers every value of every counted feature, so that one table holds all the counts.

    Feature f owns `sizes[f]` slots from `starts[f]`, and one more for "unknown". A numeric
    feature has `edges`; its first and last bars also take whatever lies beyond them.
    """

    columns: Ints
    sizes: Ints
    edges: dict[int, Floats]

    @cached_property
    def starts(self) -> Ints:
        """Each feature's first slot, and then the number of slots."""
        return np.concatenate([[0], np.cumsum(self.sizes + 1)]).astype(np.intp)

    def of_feature(self, f: int) -> slice:
        """The slots of one feature's known values."""
        return slice(self.starts[f], self.starts[f] + self.sizes[f])

    def codes(self, f: int, values: Floats) -> Ints:
        """The index of each of one feature's values, or of its bar; `sizes[f]` if unknown."""
        edges = {0: self.edges[f]} if f in self.edges else {}
        return CategoryIndex(np.array([0]), self.sizes[[f]], edges).find(values[:, None]).ravel()

    def find(self, block: Floats) -> Ints:
        """The slot of every cell: rows by counted features."""
        values = take_columns(block, self.columns)
        # Rows laid end to end in long runs spare numpy a short inner loop for each row.
        run = math.gcd(len(values), RUN)
        runs = values.reshape(len(values) // run, run * len(self.columns))
        if self.edges:
            runs = self._into_bars(runs, run)
        sizes = np.tile(self.sizes.astype(float), run)
        runs = np.fmin(runs, sizes)  # fmin sends NaN to the unknown slot
        if runs.size and runs.min() < 0:
            runs = np.where(runs < 0, sizes, runs)
        slots = runs.astype(np.int32)
        slots += np.tile(self.starts[:-1].astype(np.int32), run)
        return slots.reshape(values.shape)

    def _into_bars(self, runs: Floats, run: int) -> Floats:
        """A number's bar is the count of inner edges that it has reached."""
        numeric, inner_edges = self._edge_table
        bars = np.zeros(runs.shape, dtype=np.uint8)
        for edge in inner_edges:
            bars += (runs >= np.tile(edge, run)).view(np.uint8)
        return np.where(np.tile(numeric, run) & np.isfinite(runs), bars, runs)

    @cached_property
    def _edge_table(self) -> tuple[Bools, Floats]:
        numeric = list(self.edges)
        table = np.full((self.sizes[numeric].max() - 1, len(self.columns)), np.nan)
        for f, edges in self.edges.items():
            table[: len(edges) - 2, f] = edges[1:-1]
        return np.isin(np.arange(len(self.columns)), numeric), table

    def add_up(self, block: Floats, tables: Floats) -> Floats:
        """Look each row's slots up in every table, and add: tables by rows."""
        slots = self.find(block)
        row_starts = np.arange(len(block) + 1, dtype=np.int32) * len(self.columns)
        has_value = sp.csr_matrix(
            (np.ones(slots.size), slots.ravel(), row_starts), shape=(len(block), self.starts[-1])
        )
        if len(tables) > 6:  # scipy is quicker one vector at a time, unless there are many
            return np.ascontiguousarray((has_value @ tables.T).T)
        return np.array([has_value @ table for table in tables])


def count(
    x: Matrix, y: Ints, w: Floats, classes: int, slots: CategoryIndex, progress: Progress
) -> Floats:
    """count(x, c), the weight of the rows of class c that have value x: slots by classes."""
    size, width = int(slots.starts[-1]), len(slots.columns)
    weighted = not (w == 1).all()

    def count_block(rows: slice, block: Floats) -> Floats | Ints:
        cells = slots.find(block).ravel()
        cells += np.repeat((y[rows] * size).astype(np.int32), width)
        return np.bincount(cells, np.repeat(w[rows], width) if weighted else None, classes * size)

    counts = np.zeros(classes * size)
    if size:  # A block at least as large as the table of counts keeps the work linear.
        counts += sum(map_blocks(count_block, x, progress, max(BLOCK_CELLS, len(counts))))
    return np.ascontiguousarray(counts.reshape(classes, size).T)
