"""The sums in every bin that a node's rows occupy, for all the nodes of a level at once.

Each (node, column, bin) has a key. Where there are few keys, rows are counted straight into a table
of them all. Where most would stay empty, as deep in a tree, the rows' keys are sorted instead.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..coding import Coded
from .criteria import Target
from .levels import Level

#: Rows are counted about this many cells at a time, which stay in the cache.
CHUNK = 60_000
#: From this many cells, it pays to count only the smaller of two siblings.
FEWEST_CELLS_TO_SUBTRACT = 25_000


@dataclass(slots=True)
class Histogram:
    """A run is the occupied bins of one node in one column. Runs lie end to end, node by node."""

    sums: Ints  # the target's lines by occupied bins
    keys: Ints
    #: Where each run begins, and where the last one ends.
    bounds: Ints
    #: For each run, a key less this is a bin of the coded table.
    shifts: Ints
    #: Runs for each node.
    width: int


def is_dense(keys: int, cells: int, target: Target) -> bool:
    """Whether counting into a table of so many keys is quicker than sorting so many cells."""
    return keys * (target.lines + 3) <= 30 * cells + 10_000


class Counter:
    """Makes the histograms of one level after another, and remembers the last to subtract from."""

    def __init__(self, coded: Coded) -> None:
        self.coded = coded
        self._last: tuple[Ints, Ints] | None = None
        self._layouts: dict[tuple[int, range], tuple[int, Ints, Ints, Ints]] = {}

    def of_columns(self, level: Level, target: Target, columns: range) -> Histogram:
        """Every node in the same columns."""
        bins = self.coded.bins[columns.start : columns.stop]
        size, shifts, run_shifts, firsts = self._layout(len(level), columns)
        last, self._last = self._last, None
        if is_dense(size, len(bins) * len(level.rows), target):
            whole = len(columns) == len(self.coded) and target is level.target
            sums, keys = _occupied(
                self._counted(level, target, bins, shifts, size, whole, last), target
            )
        else:
            sums, keys = _sorted(bins.take(level.rows, axis=1) + shifts[level.node], size, target)
        return Histogram(sums, keys, keys.searchsorted(firsts), run_shifts, len(columns))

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

    def of_chosen(self, level: Level, target: Target, columns: Ints) -> Histogram:
        """Each node in its own columns. `columns` is nodes by choices."""
        bins, starts = self.coded.bins, self.coded.starts
        sizes = starts[columns + 1] - starts[columns]
        firsts = sizes.cumsum().reshape(sizes.shape) - sizes
        shifts, size = firsts - starts[columns], int(sizes.sum())
        places = (columns.T * bins.shape[1]).take(level.node, axis=1)
        places += level.rows
        keys = shifts.T.take(level.node, axis=1)
        keys += bins.take(places)
        if is_dense(size, keys.size, target):
            table = np.zeros((target.lines, size), dtype=np.int64)
            target.add_up(table, keys)
            sums, keys = _occupied(table, target)
        else:
            sums, keys = _sorted(keys, size, target)
        bounds = keys.searchsorted(np.append(firsts, size))
        return Histogram(sums, keys, bounds, shifts.ravel(), columns.shape[1])

    def _counted(
        self,
        level: Level,
        target: Target,
        bins: Ints,
        shifts: Ints,
        size: int,
        whole: bool,
        last: tuple[Ints, Ints] | None,
    ) -> Ints:
        """The table of all keys. A `whole` one has all the columns, and the parents' own target."""
        table = np.zeros((target.lines, size), dtype=np.int64)
        rows, node = level.rows, level.node
        if whole and len(bins) * len(rows) >= max(FEWEST_CELLS_TO_SUBTRACT, size):
            self._last = level.ids, table.reshape(target.lines, len(level), -1)
        if last and self._last and level.depth:
            sizes, pairs = level.sizes, np.flatnonzero(level.parent[1:] == level.parent[:-1])
            second_larger = sizes[pairs + 1] > sizes[pairs]
            larger, smaller = pairs + second_larger, pairs + ~second_larger
            counted = np.ones(len(level), dtype=bool)
            counted[larger] = False
            own = np.flatnonzero(counted.take(node))
            _count(table, bins, rows.take(own), shifts.take(node.take(own)), target.take(own))
            by_node, parents = self._last[1], np.searchsorted(last[0], level.parent[larger])
            by_node[:, larger] = last[1].take(parents, axis=1) - by_node.take(smaller, axis=1)
        elif len(shifts) == 1 and not shifts[0] and len(rows) == bins.shape[1]:
            _count(table, bins, None, None, target)
        else:
            _count(table, bins, rows, shifts.take(node), target)
        return table


def _count(table: Ints, bins: Ints, rows: Ints | None, shifts: Ints | None, target: Target) -> None:
    """With no `rows`, every row counts and its bins are its keys."""
    step = CHUNK // max(len(target.y), 1) + 1
    for first in range(0, len(bins), step):
        keys = bins[first : first + step]
        target.add_up(table, keys if rows is None else keys.take(rows, axis=1) + shifts)


def _occupied(table: Ints, target: Target) -> tuple[Ints, Ints]:
    keys = (target.weight(table) != 0).nonzero()[0]
    return table.take(keys, axis=1), keys


def _sorted(keys: Ints, size: int, target: Target) -> tuple[Ints, Ints]:
    """`keys` is columns by rows, and is used up."""
    rows = keys.shape[1]
    bits = rows.bit_length()
    if size << bits < 2**63:  # each key carries its row along, which is thrice as quick as argsort
        keys <<= bits
        keys |= np.arange(rows)
        keys = keys.ravel()
        keys.sort()
        order = keys & ((1 << bits) - 1)
        keys >>= bits
    else:
        order = np.argsort(keys, axis=None)
        keys, order = keys.take(order), order % rows
    opens = np.empty(len(keys), dtype=bool)
    opens[0] = False
    np.not_equal(keys[1:], keys[:-1], out=opens[1:])
    groups = opens.astype(np.intp).cumsum()
    sums = np.zeros((target.lines, groups[-1] + 1), dtype=np.int64)
    target.add_up(sums, groups, order)
    opens[0] = True
    return sums, keys.take(opens.nonzero()[0])
