"""The one question that gets the least weight wrong, found by trying every cut of every column."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from .arrays import BLOCK_CELLS, Floats, Ints, sum_by
from .coding import Coded
from .growing import from_cuts
from .trees import Trees, leaf_only

#: Errors this close, as a share of all the weight, are tied.
TIE = 1e-11


@dataclass(frozen=True)
class _Batch:
    """Some columns, with each cell's place in a table of classes by codes."""

    first: int
    #: Where each column's codes begin. Its last place is for its unknown values.
    starts: Ints
    places: Ints


def weight_right(on_one_side: Iterable[Floats], totals: Floats) -> Floats:
    """What each cut gets right if both its sides take their heaviest class.

    `on_one_side` gives, a class at a time, its weight on the first side of every cut.
    """
    first = second = np.zeros(())
    for side, total in zip(on_one_side, totals, strict=True):
        first, second = np.maximum(first, side), np.maximum(second, total - side)
    return first + second


class StumpSearch:
    """Prepared once for a table, and then run for any weights."""

    def __init__(self, coded: Coded, y: Ints, classes: int) -> None:
        self.coded, self.y, self.classes = coded, y, classes
        sizes = np.diff(coded.starts)
        width = max(1, BLOCK_CELLS // max(len(y), classes * int(sizes.max(initial=0))))
        self.batches = []
        for first in range(0, len(sizes), width):
            own = sizes[first : first + width]
            starts = np.cumsum([0, *(own + 1)])
            places = (
                np.minimum(coded.codes[first : first + width], own[:, None]) + starts[:-1, None]
            )
            self.batches.append(_Batch(first, starts, (places + y * starts[-1]).astype(np.int32)))

    def best(self, w: Floats) -> Trees:
        """Each leaf's `output` is its heaviest class. Ties go to the first column, lowest cut."""
        totals = sum_by(self.y, w, self.classes)
        stump, most = replace(leaf_only(totals.sum()), output=_heaviest(totals[:, None])), -np.inf
        for batch in self.batches:
            yes = self._yes_weights(batch, w)
            right = weight_right(yes.swapaxes(0, 1), totals)
            # Past a column's last code nothing is left to say no, unless its unknown values do.
            column_ends = batch.starts[1:] - 2
            right[:, batch.starts[1:] - 1] = right[1, column_ends] = -np.inf
            right[
                0, column_ends[~self.coded.has_unknown[batch.first :][: len(column_ends)]]
            ] = -np.inf
            if right.max() > most + TIE * totals.sum():
                most = right.max()
                place, unknown_yes = divmod(int((most - TIE * totals.sum() <= right.T).argmax()), 2)
                stump = self._stump(
                    batch, place, bool(unknown_yes), yes[unknown_yes, :, place], totals
                )
        return stump

    def _yes_weights(self, batch: _Batch, w: Floats) -> Floats:
        """The weight that says yes at each cut: (unknown says no, yes) by classes by cuts."""
        size, lengths = batch.starts[-1], np.diff(batch.starts)
        weights = np.bincount(batch.places.ravel(), np.tile(w, len(lengths)), self.classes * size)
        weights = weights.reshape(self.classes, size)
        running = weights.cumsum(axis=1)
        before = (running - weights)[:, batch.starts[:-1]]
        known = running - np.repeat(before, lengths, axis=1)
        return np.stack(
            [known, known + np.repeat(weights[:, batch.starts[1:] - 1], lengths, axis=1)]
        )

    def _stump(
        self, batch: _Batch, place: int, unknown_yes: bool, yes: Floats, totals: Floats
    ) -> Trees:
        column = int(np.searchsorted(batch.starts, place, side="right")) - 1
        weights = np.column_stack([totals, totals - yes, yes])
        tree = from_cuts(
            self.coded,
            np.array([batch.first + column, -1, -1]),
            np.array([place - batch.starts[column], 0, 0], dtype=float),
            np.array([unknown_yes, False, False]),
            np.array([[1, 2], [0, 0], [0, 0]]),
            np.zeros(3),
            weights.sum(axis=0),
        )
        return replace(tree, output=_heaviest(weights))


def _heaviest(weights: Floats) -> Ints:
    """The first class, of those that share the most weight, for each column."""
    return (
        (weights >= weights.max(axis=0) - TIE * weights[:, 0].sum()).argmax(axis=0).astype(np.int16)
    )
