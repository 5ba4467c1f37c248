"""Columns that let a straight boundary bend a chosen number of times.

Let t be a row's place along the boundary, from 0 to 1. A linear classifier on the row's own columns
and on cos(2πt), cos(3πt), … cos((k + 1)πt) has one boundary, with up to k bends.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Floats

#: The number of bends that stands for a cut across the first column alone.
ONE_COLUMN = -1
#: The height of the waves, in standard deviations. Tall ones make bending cheap for the classifier.
HEIGHT = 6
#: The waves run on past the rows by this share of their span at each end.
OVERHANG = 0.1


@dataclass(frozen=True)
class Bends:
    """So many bends, along a `direction` and between two places on it."""

    count: int
    direction: Floats
    start: float
    end: float

    @classmethod
    def fit(cls, z: Floats, y: Floats, w: Floats, count: int) -> Self:
        """Along the widest spread of the rows that is square to the line between two classes."""
        classes, sizes = np.unique(y, return_counts=True)
        pair = classes[np.argsort(-sizes, kind="stable")[:2]]
        means = [np.average(z[y == k], axis=0, weights=w[y == k]) for k in pair]
        between, centred = means[0] - means[-1], z - z.mean(axis=0)
        if z.shape[1] > 1 and between.any():
            centred = centred - np.outer(centred @ between, between) / (between @ between)
        direction = np.linalg.eigh(centred.T @ centred)[1][:, -1]
        along = z @ direction
        room = OVERHANG * np.ptp(along) or 1
        return cls(count, direction, float(along.min() - room), float(along.max() + room))

    def __call__(self, z: Floats) -> Floats:
        """The columns for the linear classifier."""
        if self.count == ONE_COLUMN:
            return z[:, :1]
        t = np.clip((z @ self.direction - self.start) / (self.end - self.start), 0, 1)
        return np.hstack([z, HEIGHT * np.cos(np.pi * np.outer(t, np.arange(2, self.count + 2)))])
