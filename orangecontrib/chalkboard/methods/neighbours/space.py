"""Rows as points, and the distance between two of them.

A number differs from another by their difference, after any standardising. A category differs from
another by 1, and from itself by 0. An unknown value is its column's mean or commonest value.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, finite, sum_by
from ..encoding import FARTHEST, Standardiser
from .metrics import METRICS, Metric

#: A category with more values than this is left out of the quick search, and checked afterwards.
MOST_EMBEDDED = 32


@dataclass(frozen=True)
class FeatureSpace:
    """The coordinates in which rows are compared, and the distance that compares them."""

    sizes: Ints  # each feature's number of values; −1 for a number
    scale: Standardiser
    fill: Floats
    standardised: bool
    power: int

    @classmethod
    def fit(
        cls, x: Floats, w: Floats, sizes: Sequence[int | None], standardised: bool, power: int
    ) -> "FeatureSpace":
        """The space of these rows. `sizes` has None for a numeric feature."""
        scale = Standardiser.measure(x, w)
        fill = scale.mean
        for j, size in enumerate(sizes):
            if size is not None:
                known = ~np.isnan(x[:, j])
                fill[j] = sum_by(x[known, j].astype(np.intp), w[known], max(size, 1)).argmax()
        counts = np.array([-1 if size is None else size for size in sizes])
        return cls(counts, scale, fill, standardised, power)

    @property
    def metric(self) -> Metric:
        """The distance that has this `power`."""
        return next(metric for metric in METRICS.values() if metric.power == self.power)

    @property
    def numeric(self) -> Bools:
        """Which features are numbers."""
        return self.sizes < 0

    @property
    def width(self) -> Floats:
        """How much of each feature's own units makes a difference of 1."""
        return np.where(self.numeric & self.standardised, self.scale.sd, 1)

    def filled(self, x: Floats) -> Floats:
        """The rows with their unknown values replaced."""
        x = finite(x)
        return np.where(unknown, self.fill, x) if (unknown := np.isnan(x)).any() else x

    def points(self, x: Floats) -> Floats:
        """The rows' coordinates in this space."""
        z = self.filled(x)
        if self.standardised and self.numeric.any():
            scaled = self.scale.standardise(z)
            z = scaled if self.numeric.all() else np.where(self.numeric, scaled, z)
        return z.clip(-FARTHEST, FARTHEST)

    def differences(self, a: Floats, b: Floats) -> Floats:
        """The absolute differences between points, feature by feature along the last axis."""
        apart = np.abs(a - b)
        if not self.numeric.all():
            np.minimum(apart, np.where(self.numeric, np.inf, 1), out=apart)
        return apart

    def distances(self, a: Floats, b: Floats) -> Floats:
        """The distances between points, whose features are along the last axis."""
        return self.metric.norm(self.differences(a, b))

    def feature_shares(self, x: Floats) -> Floats:
        """Each feature's mean share of the distance between the first rows: raw, and scaled."""
        z = self.points(x[: max(2, int((200_000 / x.shape[1]) ** 0.5))])
        apart = self.differences(z[:, None], z[None]).reshape(-1, z.shape[1])
        units = self.width, self.width / np.where(self.numeric, self.scale.sd, 1)
        parts = np.array([self.metric.terms(apart * (u / u.max())).mean(axis=0) for u in units])
        return parts / np.where(parts.any(axis=1), parts.sum(axis=1), 1)[:, None]

    def embedded(self, z: Floats) -> Floats:
        """Plain coordinates, in which no two points are farther apart than they really are."""
        plain = self.sizes <= 2
        if plain.all():
            return z
        spread = [
            (z[:, [j]] == np.arange(self.sizes[j])) * 0.5 ** (1 / self.power)
            for j in np.flatnonzero(~plain & (self.sizes <= MOST_EMBEDDED))
        ]
        parts = [z[:, plain], *spread]
        return np.hstack(parts) if plain.any() or spread else np.zeros((len(z), 1))
