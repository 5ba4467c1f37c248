"""The exact linear margin of a long table, from the few rows near its edges.

A smoothed problem, which is quick, shows roughly where the edges lie. The rows well past an edge
are then merged into their weighted mean, one for each side, and those well clear of it are left
out. If the optimum of this small problem leaves every row where it was assumed to be, it is the
optimum of the whole. If not, more rows are set free. (The idea is Portnoy and Koenker's.)
"""

import numpy as np
from scipy.optimize import minimize

from ..arrays import Floats
from ..threads import Progress
from . import interior
from .problem import EXACT, Solution, SvmProblem, checked

#: Up to this many constraints, and three more for each column, all are given to the solver.
FEW = 300
#: If the small problem would still take longer than this, the smoothed one's answer has to do.
MOST_SECONDS = 10
#: Over these widths, in turn, the corner of the hinge is rounded off.
WIDTHS = (1, 0.15, 0.02)
MOST_COLUMNS_TO_WHITEN = 400


def solve_linear(problem: SvmProblem, progress: Progress) -> Solution:
    """The solution for a linear kernel: exact, unless that would take too long."""
    rows, signs, levels, costs = problem.constraints
    z, levels, costs = problem.centred, levels / problem.unit, costs / problem.unit
    wanted = FEW + 3 * z.shape[1] + len(rows) // 200
    free, surplus, rough = np.ones(len(rows), dtype=bool), np.zeros(len(rows)), None
    if len(rows) > 1.5 * wanted:
        w, b = _smoothed(problem, progress)
        surplus, free = signs * ((z @ w + b)[rows] - levels), ~free
        alphas = costs * (-surplus / WIDTHS[-1]).clip(0, 1)
        rough = checked(problem, problem.coefficients(alphas * problem.unit), w * problem.unit)
    while True:
        progress(0)
        free[np.argpartition(np.abs(surplus), min(wanted, len(surplus) - 1))[:wanted]] = True
        own, past = np.flatnonzero(free), ~free & (surplus < 0)
        if rough and interior.primal_seconds(len(own), z.shape[1]) > MOST_SECONDS:
            return rough
        merged = [side for sign in (1, -1) if (side := past & (signs == sign)).any()]
        shares = np.array([costs * side / (costs @ side) for side in merged]).reshape(-1, len(rows))
        means = shares.reshape(len(merged), len(rows) // len(z), len(z)).sum(axis=1) @ z
        found, w, b = interior.primal(
            np.vstack([z[rows[own]], means]),
            np.append(signs[own], np.sign(shares @ signs)),
            np.append(levels[own], shares @ levels),
            np.append(costs[own], [costs @ side for side in merged]),
            progress,
        )
        now = signs * ((z @ w + b)[rows] - levels)
        # A merged row must be clearly past its edge, or its α need not be at its limit.
        strayed = ~free & np.where(past, now > -100 * EXACT, now < 100 * EXACT)
        if not strayed.any():
            alphas = costs * past
            alphas[own] = found[: len(own)]
            return checked(problem, problem.coefficients(alphas * problem.unit), w * problem.unit)
        if np.count_nonzero(strayed) > len(own):  # the line swung far, and tells little
            wanted = 2 * max(wanted, len(own))
        else:
            free, surplus = free | strayed, np.where(free | strayed, now, surplus)


def _smoothed(problem: SvmProblem, progress: Progress) -> tuple[Floats, float]:
    """w and b, in the problem's unit and from its centre, with the hinge's corner rounded off."""
    rows, signs, levels, costs = problem.constraints
    z, levels, costs = problem.centred, levels / problem.unit, costs / problem.unit
    total, columns = float(costs.sum()), z.shape[1]
    # In these coordinates the problem curves about equally in every direction.
    if columns <= MOST_COLUMNS_TO_WHITEN:
        sizes, axes = np.linalg.eigh(z.T @ z / len(z))
    else:
        sizes, axes = problem.spread**2, None
    stretch = (sizes.clip(min=1e-14 * sizes.max()) + 10 / total) ** -0.5

    def weights(x: Floats) -> Floats:
        return x[:-1] * stretch if axes is None else axes @ (x[:-1] * stretch)

    def objective(x: Floats, width: float) -> tuple[float, Floats]:
        progress(0)
        w = weights(x)
        slacks = signs * (levels - (z @ w + x[-1])[rows])
        shares = (slacks / width).clip(0, 1)
        coefficients = problem.coefficients(costs * shares)
        slope = w - coefficients @ z
        slope = (slope if axes is None else slope @ axes) * stretch
        value = w @ w / 2 + (costs * shares) @ (slacks - shares * (width / 2))
        return value / total, np.append(slope, -coefficients.sum()) / total

    x = np.append(np.zeros(columns), np.median(levels))
    for width in WIDTHS:
        options = {"maxiter": 60, "ftol": 1e-7 * width, "gtol": 1e-9}
        x = minimize(objective, x, (width,), "L-BFGS-B", True, options=options).x
    return weights(x), float(x[-1])
