"""What a support vector machine solves, and the check that a solution is the optimum.

Classes and numbers are one problem, a set of constraints. Each asks that
sign × (f(its row) − level) ≥ 0, and costs `cost` for each unit of slack. A row of a class has one,
at its own edge of the margin; a row with a number has two, ε above and below. Each constraint has a
multiplier α from 0 to its cost, and

    f(x) = Σ α × sign × K(row, x) + b.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, sum_by
from .kernels import Kernel

#: A solution that misses the conditions for an optimum by no more than this is exact.
EXACT = 1e-7


class Constraints(NamedTuple):
    """The constraints sign × (f(row) − level) ≥ 0, each with its cost of slack."""

    rows: Ints
    signs: Floats
    levels: Floats
    costs: Floats


@dataclass(frozen=True)
class SvmProblem:
    """Points to fit. `y` is ±1 or, given `epsilon`, any number. `costs` are C × row weights."""

    z: Floats
    y: Floats
    costs: Floats
    kernel: Kernel
    epsilon: float | None = None

    @cached_property
    def constraints(self) -> Constraints:
        """One constraint for a row of a class, and two for a row with a number."""
        rows = np.arange(len(self.y))
        if self.epsilon is None:
            return Constraints(rows, self.y, self.y, self.costs)
        signs = np.repeat([1.0, -1.0], len(rows))
        levels = np.tile(self.y, 2) - signs * self.epsilon
        return Constraints(np.tile(rows, 2), signs, levels, np.tile(self.costs, 2))

    @property
    def linear(self) -> bool:
        """Whether the kernel is linear."""
        return self.kernel.family.linear

    @cached_property
    def centre(self) -> Floats:
        """The origin from which it is solved."""
        return self.kernel.origin(self.z)

    @cached_property
    def centred(self) -> Floats:
        """The points, from that origin."""
        return self.z - self.centre

    @cached_property
    def spread(self) -> Floats:
        """Each column's typical distance from the centre."""
        return np.sqrt(np.einsum("ij,ij->j", self.centred, self.centred) / len(self.z)) + 1e-100

    @cached_property
    def unit(self) -> float:
        """The size of f, against which tolerances are set."""
        return 1.0 if self.epsilon is None else float(self.y.std()) or 1.0

    def slacks(self, f: Floats) -> Floats:
        """Each row's slack, given its f."""
        if self.epsilon is None:
            return np.maximum(1 - self.y * f, 0)
        return np.maximum(np.abs(self.y - f) - self.epsilon, 0)

    def coefficients(self, alphas: Floats) -> Floats:
        """α × sign, for each row."""
        rows, signs, _, _ = self.constraints
        return sum_by(rows, alphas * signs, len(self.y))


@dataclass(frozen=True)
class Solution:
    """A solver's answer, with how far it is from optimal."""

    coefficients: Floats
    b: float
    w: Floats | None  # for a linear kernel
    f: Floats  # at each row
    #: The optimal values of b. They are a range if no row is exactly on its edge.
    b_range: tuple[float, float]
    #: By how much it misses the Karush–Kuhn–Tucker conditions, in the problem's `unit`.
    miss: float


def checked(
    problem: SvmProblem, coefficients: Floats, w: Floats | None, g: Floats | None = None
) -> Solution:
    """These coefficients as a solution, with the best b. `g` is f − b at each row, if known."""
    rows, signs, levels, costs = problem.constraints
    offset, used = 0.0, np.flatnonzero(coefficients)
    total = np.abs(coefficients).sum() or 1
    imbalance = abs(coefficients.sum()) / total
    if w is not None:
        g, offset = problem.centred @ w, float(problem.centre @ w)
        # w must be the sum of its rows, to within a share of that sum's terms.
        apart = np.abs(w - coefficients @ problem.centred) / (total * problem.spread + np.abs(w))
        imbalance = max(imbalance, apart.max())
    elif g is None:
        g = problem.kernel.sums(problem.z, problem.z[used], coefficients[used])
    alphas = np.maximum(signs * coefficients[rows], 0)
    # A constraint with α below its cost must hold, and one with α above 0 must be reached.
    touching, holds, reached = levels - g[rows], alphas < costs * (1 - 1e-12), alphas > 0
    low = float(touching[np.where(signs > 0, holds, reached)].max(initial=-np.inf))
    high = float(touching[np.where(signs > 0, reached, holds)].min(initial=np.inf))
    low, high = (low if low > -np.inf else high), (high if high < np.inf else low)
    b = low / 2 + high / 2
    miss = max((low - high) / problem.unit, imbalance) if np.isfinite(g).all() else np.inf
    span = (low, high) if high - low > 10 * EXACT * problem.unit else (b, b)
    return Solution(coefficients, b - offset, w, g + b, (span[0] - offset, span[1] - offset), miss)
