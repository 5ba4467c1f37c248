"""An explicit feature map, (u, v) → (u, v, u² + v²), to illustrate the kernel trick."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Floats
from ..threads import no_progress
from .kernels import Kernel
from .solvers import NotConverged, SvmProblem, solve

MOST_POINTS, C = 300, 30.0
#: Lifting is shown on the table's own rows if it leaves at most this share of them wrong.
GOOD_ENOUGH = 0.05


@dataclass(frozen=True)
class KernelLift:
    """Points within the unit circle, and the plane w · (u, v, height) + b = 0 that parts them."""

    points: Floats
    heights: Floats
    sides: Floats
    w: Floats
    b: float
    #: The share of the points on the wrong side of the plane.
    error: float
    #: Whether the points are the table's own rows.
    own: bool

    @classmethod
    def fit(cls, points: Floats, sides: Floats, own: bool) -> "KernelLift":
        """The lift of these points, whose `sides` are ±1."""
        points = points - points.mean(axis=0)
        points /= np.hypot(*points.T).max() or 1
        lifted = np.column_stack([points, np.square(points).sum(axis=1)])
        found = solve(SvmProblem(lifted, sides, np.full(len(sides), C), Kernel()), no_progress)
        assert found.w is not None
        error = float(np.mean(sides * found.f <= 0))
        return cls(points, lifted[:, 2], sides, found.w, found.b, error, own)

    def plane_height(self, points: Floats) -> Floats:
        """The height of the plane over these points."""
        return -(points @ self.w[:2] + self.b) / self.w[2]

    @property
    def circle(self) -> tuple[Floats, float]:
        """The centre and radius of the cut, by completing the square; radius 0 if none."""
        if not self.w[2]:
            return np.zeros(2), 0
        centre = -self.w[:2] / (2 * self.w[2])
        return centre, float(np.sqrt(max(centre @ centre - self.b / self.w[2], 0)))


@cache
def _two_rings() -> KernelLift:
    i = np.arange(70)
    turns, outer = i * 2.39996, i >= 28  # the golden angle spreads them evenly
    radii = np.where(outer, 0.75 + 0.25 * (i * 0.37 % 1), 0.42 * np.sqrt((i + 0.5) / 28))
    points = np.column_stack([np.cos(turns), np.sin(turns)]) * radii[:, None]
    return KernelLift.fit(points, np.where(outer, 1.0, -1.0), False)


def lift_for(z: Floats, sides: Floats) -> KernelLift:
    """The lift of two columns if one class encircles the other there, and else of two rings."""
    kept = np.random.RandomState(0).permutation(len(z))[:MOST_POINTS]
    if len(set(sides[kept])) == 2:
        with suppress(NotConverged):
            own = KernelLift.fit(z[kept], sides[kept], True)
            centre, radius = own.circle
            if own.error <= GOOD_ENOUGH and radius > 0 and np.hypot(*centre) + radius < 1:
                return own
    return _two_rings()
