"""One query's neighbours, row by row."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .vote import NearestNeighbours, NearestPoints


@dataclass(frozen=True)
class NeighbourList:
    """Rows of the table, nearest first. `membership` is each one's share of a place among the k."""

    rows: Ints
    distance: Floats
    membership: Floats
    vote: Floats
    #: Its place in the list, from 1. Rows equally far away have the same.
    place: Ints

    @property
    def voters(self) -> int:
        """How many rows have a place among the k, or a share of one."""
        return int(np.count_nonzero(self.membership))

    @property
    def radius(self) -> float:
        """The distance of the k-th row."""
        return float(self.distance[self.voters - 1])

    def last_tie(self, k: int) -> tuple[int, int]:
        """How many rows are as far away as the k-th, and how many places are left for them."""
        nearer = int(self.place[self.voters - 1]) - 1
        return self.voters - nearer, k - nearer


class RowsOfPoints:
    """The rows that each of a model's points stands for. `used` are their places in the table."""

    def __init__(self, record: NearestNeighbours, used: Ints) -> None:
        order = np.argsort(record.point_of, kind="stable")
        self._record, self._rows, self._weights = record, used[order], record.w[order]
        self._starts = np.cumsum(record.counts) - record.counts

    def ranking(self, near: NearestPoints, length: int) -> NeighbourList:
        """The first query's nearest rows: all that vote, and others up to this `length`."""
        membership = near.memberships(self._record.k)[0]
        counts = np.where(membership > 0, near.count[0], length - near.passed[0, :-1])
        counts = counts.clip(0, near.count[0])
        of = np.repeat(np.arange(len(counts)), counts)
        within = np.arange(len(of)) - (np.cumsum(counts) - counts)[of]
        at = self._starts[near.points[0, of]] + within
        place = near.passed[0, near.ties[0][0, of]] + 1
        order = np.lexsort((self._rows[at], place))
        at, of = at[order], of[order]
        weighted = self._record.weighting.apply(membership[None], near.distance, near.count)
        vote = weighted[0, of] * self._weights[at]
        return NeighbourList(self._rows[at], near.distance[0, of], membership[of], vote, place)
