"""Probabilities from decision values: P = 1/(1 + e^(−slope × f)), which is ½ just where f = 0.

The slope is fitted to what f would be at each row had that row been left out. That needs no refit.
Leaving out a row that is no support vector changes nothing, and leaving out one that is lowers
its margin by α × S², where S is its distance from the flat through the rows on the margin
(the span estimate of Vapnik and Chapelle).
"""

import numpy as np
from scipy.linalg import LinAlgError, cholesky, solve_triangular
from scipy.optimize import brentq
from scipy.special import expit

from ..arrays import Floats, Ints
from .problem import Solution, SvmProblem

#: The slope is fitted to at most this many rows, spanned by at most this many on the margin.
MOST_ROWS, MOST_SPANNING = 2_500, 1_200
SLOPES = (1e-3, 1e3)
#: The estimate holds only while the same rows stay on the margin, so a row's fall is limited.
FARTHEST_FALL = 2.5


def left_out_margins(problem: SvmProblem, solution: Solution, rows: Ints) -> Floats:
    """An estimate of y × f at each of these rows, had it been left out."""
    margins, alphas = (problem.y * solution.f)[rows], np.abs(solution.coefficients)
    free = np.flatnonzero((alphas > 0) & (alphas < problem.costs * (1 - 1e-9)))
    free = free[:: len(free) // (MOST_SPANNING + 1) + 1]
    supports = alphas[rows] > 0
    z, kernel, own = problem.centred, problem.kernel, rows[supports]
    # Adding a constant to the kernel stands in for the free b.
    constant = float(kernel.diagonal(z[own]).mean()) if len(own) else 1.0
    spans = kernel.diagonal(z[own]) + constant * bool(len(free))
    if len(free):
        inner = kernel(z[free], z[free]) + constant
        inner[np.diag_indices(len(free))] += 1e-8 * constant or 1e-8
        try:
            factor = cholesky(inner, lower=True, check_finite=False)
        except LinAlgError:
            return margins - np.minimum(alphas[rows] * constant, FARTHEST_FALL)
        place = np.searchsorted(free, own).clip(max=len(free) - 1)
        spanning = free[place] == own
        columns = kernel(z[free], z[own]) + constant
        columns[:, spanning] = np.eye(len(free))[:, place[spanning]]
        projected = solve_triangular(factor, columns, lower=True, check_finite=False)
        lengths = np.square(projected).sum(axis=0)
        spans -= lengths
        spans[spanning] = 1 / lengths[spanning]
    margins[supports] -= np.minimum(alphas[own] * spans.clip(min=0), FARTHEST_FALL)
    return margins


def fit_slope(problem: SvmProblem, solution: Solution) -> float:
    """The likeliest slope for Platt's targets, which keep a few rows from certainty."""
    n = len(problem.y)
    rows = np.arange(n) if n <= MOST_ROWS else np.random.RandomState(0).permutation(n)[:MOST_ROWS]
    margins, w = left_out_margins(problem, solution, rows), problem.costs[rows]
    positives = np.count_nonzero(problem.y > 0)
    peers = np.where(problem.y[rows] > 0, positives, n - positives)
    targets = (peers + 1) / (peers + 2)

    def gradient(log_slope: float, margins: Floats) -> float:
        return float((w * margins) @ (expit(np.exp(log_slope) * margins) - targets))

    low, high = np.log(SLOPES)
    # On a handful of rows, left-out margins can be no better than chance. The rows' own then serve.
    for evidence in (margins, (problem.y * solution.f)[rows].clip(max=1)):
        if gradient(low, evidence) < 0:
            if gradient(high, evidence) <= 0:
                return SLOPES[1]
            return float(np.exp(brentq(gradient, low, high, (evidence,), xtol=1e-9)))
    return SLOPES[0]
