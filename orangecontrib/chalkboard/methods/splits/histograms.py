"""The sums in every bin that a node's rows occupy, for all the nodes of a level at once.

Each (node, column, bin) has a key. Where there are few keys, rows are counted straight into a table
of them all. Where most would stay empty, as deep in a tree, the occupied ones are found first.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..coding import BinnedColumns
from .criteria import SplitStatistics
from .levels import TreeLevel

#: Rows are counted about this many cells at a time, which stay in the cache.
CHUNK = 60_000
#: From this many cells, it pays to count only the smaller of two siblings.
FEWEST_CELLS_TO_SUBTRACT = 25_000
#: Past this many keys for each cell, sorting the cells is quicker than a pass over the keys.
MOST_KEYS_A_CELL = 8


@dataclass(slots=True)
class Histogram:
    """The sums in occupied bins. A run is those of one node in one column; runs go node by node."""

    sums: Ints  # the target's lines by occupied bins
    keys: Ints
    #: Where each run begins, and where the last one ends.
    bounds: Ints
    #: For each run, a key less this is a bin of the coded table.
    shifts: Ints
    #: Runs for each node.
    width: int


def fits_a_table(keys: int, cells: int, target: SplitStatistics) -> bool:
    """Whether there are few enough keys to count straight into a table of them all."""
    return keys * target.lines <= 4 * cells + 5_000


def numbered(keys: Ints, size: int) -> tuple[Ints, Ints]:
    """The distinct keys, all below `size`, and the place of each key among them."""
    if size > MOST_KEYS_A_CELL * keys.size:
        return np.unique(keys, return_inverse=True)
    seen, places = np.zeros(size, dtype=bool), np.empty(size, dtype=np.intp)
    seen[keys] = True
    distinct = seen.nonzero()[0]
    places[distinct] = np.arange(len(distinct))
    return distinct, places.take(keys)


class HistogramBuilder:
    """Makes the histograms of one level after another, and keeps the last to subtract from."""

    def __init__(self, coded: BinnedColumns) -> None:
        self.coded = coded
        self._last: tuple[Ints, Ints] | None = None
        self._layouts: dict[tuple[int, range], tuple[int, Ints, Ints, Ints]] = {}

    def of_columns(self, level: TreeLevel, target: SplitStatistics, columns: range) -> Histogram:
        """The histogram of every node in the same columns."""
        bins, nodes = self.coded.bins[columns.start : columns.stop], len(level.ids)
        size, shifts, run_shifts, firsts = self._layout(nodes, columns)
        cells, last, self._last = len(bins) * len(level.rows), self._last, None
        if fits_a_table(size, cells, target):
            table = target.blank(size)
            # Sums can be subtracted only if the parents' were of the same columns and target.
            whole = len(columns) == len(self.coded) and target is level.target
            if whole and cells >= max(FEWEST_CELLS_TO_SUBTRACT, 2 * table.size):
                self._last = level.ids, table.reshape(target.lines, nodes, -1)
            if last and self._last and level.depth:
                _count_by_subtracting(self._last[1], bins, level, shifts, *last)
            else:
                rows = None if level.whole_table else level.rows
                moved = shifts.take(level.node) if nodes > 1 or columns.start else None
                _count(table, bins, rows, moved, target)
            sums, keys = _occupied(table, target)
        else:
            keys = bins.take(level.rows, axis=1) + shifts.take(level.node)
            sums, keys = _sums_by_key(keys, size, target)
        return Histogram(sums, keys, keys.searchsorted(firsts), run_shifts, len(columns))

    def of_chosen(self, level: TreeLevel, target: SplitStatistics, columns: Ints) -> Histogram:
        """The histogram of each node in its own columns. `columns` is nodes by choices."""
        bins, starts = self.coded.bins, self.coded.starts
        firsts = np.append(0, (starts[columns + 1] - starts[columns]).cumsum())
        shifts = firsts[:-1].reshape(columns.shape) - starts[columns]
        places = (columns.T * bins.shape[1]).take(level.node, axis=1)
        places += level.rows
        keys = shifts.T.take(level.node, axis=1)
        keys += bins.take(places)
        sums, keys = _sums_by_key(keys, int(firsts[-1]), target)
        return Histogram(sums, keys, keys.searchsorted(firsts), shifts.ravel(), columns.shape[1])

    def _layout(self, nodes: int, columns: range) -> tuple[int, Ints, Ints, Ints]:
        """The number of keys, each node's and each run's shift, and the runs' bounds as keys."""
        if (layout := self._layouts.get((nodes, columns))) is None:
            starts = self.coded.starts[columns.start : columns.stop + 1]
            size = nodes * int(starts[-1] - starts[0])
            shifts = np.arange(0, size, size // nodes) - starts[0]
            firsts = np.append(shifts[:, None] + starts[:-1], size)
            layout = size, shifts, shifts.repeat(len(columns)), firsts
            if len(firsts) < 1_000:
                self._layouts[nodes, columns] = layout
        return layout


def _count(
    table: Ints, bins: Ints, rows: Ints | None, shifts: Ints | None, target: SplitStatistics
) -> None:
    """None stands for all the rows, and for no shift."""
    step = CHUNK // (len(target.y) + 1) + 1
    for first in range(0, len(bins), step):
        keys = bins[first : first + step]
        keys = keys if rows is None else keys.take(rows, axis=1)
        target.add_up(table, keys if shifts is None else keys + shifts)


def _count_by_subtracting(
    table: Ints, bins: Ints, level: TreeLevel, shifts: Ints, parents: Ints, parents_table: Ints
) -> None:
    """Of two siblings, the larger is its parent less the smaller. Tables are by node."""
    sizes, pairs = level.sizes, (level.parent[1:] == level.parent[:-1]).nonzero()[0]
    second = sizes[pairs + 1] > sizes[pairs]
    larger, smaller = pairs + second, pairs + ~second
    counted = np.ones(len(level), dtype=bool)
    counted[larger] = False
    own = counted.take(level.node).nonzero()[0]
    rows, moved = level.rows.take(own), shifts.take(level.node.take(own))
    _count(table.reshape(len(table), -1), bins, rows, moved, level.target.take(own))
    above = parents_table.take(parents.searchsorted(level.parent[larger]), axis=1)
    table[:, larger] = above - table.take(smaller, axis=1)


def _occupied(table: Ints, target: SplitStatistics) -> tuple[Ints, Ints]:
    keys = (target.weight(table) != 0).nonzero()[0]
    return table.take(keys, axis=1), keys


def _sums_by_key(keys: Ints, size: int, target: SplitStatistics) -> tuple[Ints, Ints]:
    """The sums for each distinct key, and those keys. `keys` is columns by rows, and is used up."""
    rows, order = keys.shape[1], None
    bits = rows.bit_length()
    if size * target.lines <= keys.size:
        table = target.blank(size)
        target.add_up(table, keys)
        return _occupied(table, target)
    if size <= MOST_KEYS_A_CELL * keys.size or size << bits >= 2**63:
        distinct, groups = numbered(keys, size)
        groups = groups.reshape(keys.shape)
    else:  # each key carries its row through the sort, which is thrice as quick as argsort
        keys <<= bits
        keys |= np.arange(rows)
        keys = keys.ravel()
        keys.sort()
        order = keys & ((1 << bits) - 1)
        keys >>= bits
        opens = np.append(True, keys[1:] != keys[:-1])
        distinct, groups = keys.take(opens.nonzero()[0]), opens.astype(np.intp)
        groups[0] = 0
        groups.cumsum(out=groups)
    sums = target.blank(len(distinct))
    target.add_up(sums, groups, order)
    return sums, distinct
