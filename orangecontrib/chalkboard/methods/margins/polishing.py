"""From near the optimum to the optimum itself.

Once it is known which rows lie on an edge and which have α at 0 or at its limit, the rest is a set
of linear equations: f = level on the edges, and Σ α × sign = 0. Solving those leaves none of a
solver's noise. A row that then turns out to be misplaced is moved, and they are solved again.
"""

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from ..arrays import Floats, Ints
from ..threads import Progress
from .problem import EXACT, Solution, SvmProblem, checked

MOST_ITERATIONS = 12
#: With a kernel, the equations of more rows on an edge than this would take many seconds.
MOST_ON_EDGE = 6_000


def polished(
    problem: SvmProblem, start: Solution, progress: Progress, gram: Floats | None = None
) -> Solution:
    """The better of `start` and what it leads to. `gram` has the kernel of all the rows."""
    rows, signs, levels, costs = problem.constraints
    alphas = np.maximum(signs * start.coefficients[rows], 0)
    on_edge = (alphas > 0) & (alphas < costs * (1 - 1e-12))
    best, moved_before = start, len(rows)
    for _ in range(MOST_ITERATIONS):
        progress(0)
        edge = np.flatnonzero(on_edge)
        if len(edge) > MOST_ON_EDGE and not problem.linear:
            break
        coefficients = problem.coefficients(alphas)
        try:
            change, w, g = _onto_edges(problem, coefficients, rows[edge], levels[edge], gram)
        except LinAlgError:
            break
        alphas[edge] += signs[edge] * change
        noise = 1e-11 * np.minimum(costs, alphas.max())
        outside = on_edge & ((alphas < -noise) | (alphas > costs + noise))
        alphas = np.where(alphas < noise, 0, np.where(alphas > costs - noise, costs, alphas))
        found = checked(problem, problem.coefficients(alphas), w, g)
        if not outside.any() and found.miss <= max(best.miss, EXACT / 100):
            best = found
        b = np.median(levels[edge] - found.f[rows[edge]]) if len(edge) else 0
        surplus = signs * (found.f[rows] + b - levels) / problem.unit
        misplaced = ~on_edge & (np.where(alphas > 0, surplus, -surplus) > EXACT / 10)
        moved = int(np.count_nonzero(outside | misplaced))
        if not moved or moved > 2 * moved_before + 4:
            break
        on_edge, moved_before = (on_edge & ~outside) | misplaced, min(moved, moved_before)
    return best


def _onto_edges(
    problem: SvmProblem, coefficients: Floats, edge: Ints, levels: Floats, gram: Floats | None
) -> tuple[Floats, Floats | None, Floats | None]:
    """The least change to these rows' coefficients that puts them at their levels; w; or f − b."""
    count = max(len(edge), 1)
    change = np.full(len(edge), -coefficients.sum() / count)
    if problem.linear:
        z = problem.centred[edge]
        w = coefficients @ problem.centred + change @ z
        z -= z.sum(axis=0) / count
        inverse = np.linalg.pinv(z, 1e-11)
        for _ in range(2):  # the second pass removes the rounding of the first
            step = inverse @ (levels - levels.sum() / count - z @ w)
            w, change = w + step, change + step @ inverse
        return change, w, None

    def sums(coefficients: Floats, at: Ints | slice) -> Floats:
        used = np.flatnonzero(coefficients)
        if gram is not None:
            return (gram @ coefficients)[at]
        return problem.kernel.sums(problem.z[at], problem.z[used], coefficients[used])

    if len(edge) > 1:
        own = problem.kernel(problem.z[edge], problem.z[edge])
        missing = levels - sums(coefficients, edge)
        # Adding a constant to the kernel stands in for the free b.
        size = float(own.diagonal().mean())
        ridge = np.eye(count) * (1e-13 * size * count**0.5)
        factor = cho_factor(own + size + ridge, check_finite=False)
        ones = cho_solve(factor, np.ones(count), check_finite=False)
        for _ in range(3):
            step = cho_solve(factor, missing - own @ change, check_finite=False)
            change += step - ones * (step.sum() / ones.sum())
    coefficients = coefficients.copy()
    np.add.at(coefficients, edge, change)
    return change, None, sums(coefficients, slice(None))
