"""The problem as a quadratic program for piqp, an interior-point solver.

Its time hardly depends on C. Every function takes constraints on the points `z`, one for each.
"""

import numpy as np
import scipy.sparse as sp

from ..arrays import Floats
from ..threads import Progress
from .quadratic import solve_apart, solve_here

#: piqp holds the interpreter, so past about this many seconds it gets a process of its own.
MOST_SECONDS_HERE = 0.1


def primal_seconds(constraints: int, columns: int) -> float:
    """A rough forecast of the time that `primal` takes."""
    return 2e-8 * constraints * (columns + 12) ** 2


def _dual_seconds(constraints: int) -> float:
    return 4e-10 * constraints**2 * (constraints + 300)


def _solved(seconds: float, progress: Progress, **program: object) -> dict[str, Floats]:
    return solve_apart(program, progress) if seconds > MOST_SECONDS_HERE else solve_here(program)


def _settled(alphas: Floats, costs: Floats, surplus: Floats) -> Floats:
    """An interior point only nears the bounds, so it is put on them."""
    size = np.minimum(alphas.max(initial=0) or 1, costs)
    alphas = np.where(-surplus > (costs - alphas) / costs, costs, alphas.clip(0, costs))
    return np.where(surplus > alphas / size, 0, alphas)


def primal(
    z: Floats, signs: Floats, levels: Floats, costs: Floats, progress: Progress
) -> tuple[Floats, Floats, float]:
    """α, w and b, from minimising ½ ‖w‖² + Σ cost × slack over w, b and the slacks."""
    count, columns = z.shape
    spread = np.abs(z).max(axis=0)
    spread = np.maximum(spread, min(max(spread.max(), 1e-50), 1) if spread.any() else 1)
    # The costs are brought towards 1, since the solver's tolerances are partly absolute.
    cost_unit = float(np.sqrt(np.median(costs) / spread.min() ** 2))
    signed = np.column_stack([z / spread, np.ones(count)]) * signs[:, None]
    size = columns + 1
    by_column = (
        np.append(signed.T, np.ones(count)),
        np.tile(np.arange(count), size + 1),
        np.append(np.arange(size) * count, size * count + np.arange(count + 1)),
    )
    starts = np.arange(size + count + 1).clip(0, columns)
    diagonal = 1 / spread**2 / cost_unit, np.arange(columns), starts
    found = _solved(
        primal_seconds(count, columns),
        progress,
        P=sp.csc_matrix(diagonal, (size + count,) * 2),
        c=np.append(np.zeros(size), costs / cost_unit),
        G=sp.csc_matrix(by_column, (count, size + count)),
        h_l=signs * levels,
        x_l=np.repeat([-np.inf, 0.0], [size, count]),
    )
    x = np.nan_to_num(found["x"][:size])
    alphas = _settled(np.nan_to_num(found["z_l"]) * cost_unit, costs, signed @ x - signs * levels)
    return alphas, x[:-1] / spread, float(x[-1])


def dual(gram: Floats, signs: Floats, levels: Floats, costs: Floats, progress: Progress) -> Floats:
    """α, from minimising ½ Σ Σ α α sign sign K − Σ α sign level, with Σ α sign = 0."""
    # With Σ α sign = 0 a constant in the kernel changes nothing, and only costs digits.
    means = gram.mean(axis=0)
    hessian = (gram - means - means[:, None] + means.mean()) * np.outer(signs, signs)
    size = float(hessian.diagonal().mean())
    unit = float(np.sqrt(np.median(costs) / size)) if size > 0 else 1.0
    unit = min(unit, float(np.median(costs)))
    found = _solved(
        _dual_seconds(len(gram)),
        progress,
        P=np.asfortranarray(hessian * unit),
        c=-signs * levels,
        A=np.asfortranarray(signs[None]),
        b=np.zeros(1),
        x_l=np.zeros(len(gram)),
        x_u=costs / unit,
    )
    alphas, surplus = np.nan_to_num(found["x"]) * unit, np.nan_to_num(found["z_bl"] - found["z_bu"])
    return _settled(alphas, costs, surplus)
