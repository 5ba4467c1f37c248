"""The optimum, from libraries, checked before it is believed.

Both problems are a set of walls. Wall j asks that sign × (f(its row) − level) ≥ 0, and costs
`cost` for each unit of slack. A row of a class has one wall, at its own edge of the street; a row
with a number has two, ε above and below. Each wall has a multiplier α from 0 to its cost, and

    f(x) = Σ α × sign × K(row, x) + b.

libsvm goes first, for a limited number of steps. It can need millions where C is large, so piqp,
an interior-point solver whose time hardly depends on C, takes over on tables that it can hold.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

from ..arrays import Floats, Ints, sum_by
from ..threads import Progress, patiently
from .kernels import Kernel
from .quadratic import solve_apart, solve_here

#: Up to this many rows the optimum is found to within `TIGHT`, and past it to within `LOOSE`.
SMALL_ROWS, TIGHT, LOOSE = 600, 1e-6, 2e-3
#: Up to this many rows the kernel is worked out in advance, which is quicker than libsvm's way.
MOST_ROWS_FOR_GRAM = 6_000
#: The most that piqp is given, as walls with a kernel or as cells for a straight street.
MOST_DENSE_WALLS, MOST_SPARSE_CELLS = 2_200, 600_000
#: Up to these it takes under about 0.1 s, and needs no process of its own.
MOST_WALLS_HERE, MOST_CELLS_HERE = 400, 20_000
#: Past this many rows a straight street is found by liblinear, which solves a related problem.
MOST_ROWS_FOR_EXACT_LINE = 10_000


class Unsettled(ArithmeticError):
    """No solver reached the optimum in its time."""


@dataclass(frozen=True)
class Problem:
    """`y` is ±1 or, given `epsilon`, any number. `costs` are C times each row's weight."""

    z: Floats
    y: Floats
    costs: Floats
    kernel: Kernel
    epsilon: float | None = None

    @cached_property
    def walls(self) -> tuple[Ints, Floats, Floats, Floats]:
        """Each wall's row, sign, level and cost."""
        rows = np.arange(len(self.y))
        if self.epsilon is None:
            return rows, self.y, self.y, self.costs
        signs = np.repeat([1.0, -1.0], len(rows))
        return (
            np.tile(rows, 2),
            signs,
            np.tile(self.y, 2) - signs * self.epsilon,
            np.tile(self.costs, 2),
        )

    @property
    def linear(self) -> bool:
        return self.kernel.name == "linear"

    @cached_property
    def unit(self) -> float:
        """The size of f, against which tolerances are set."""
        return 1.0 if self.epsilon is None else float(self.y.std()) or 1.0

    def slacks(self, f: Floats) -> Floats:
        if self.epsilon is None:
            return np.maximum(1 - self.y * f, 0)
        return np.maximum(np.abs(self.y - f) - self.epsilon, 0)


@dataclass(frozen=True)
class Solution:
    coefficients: Floats  # α × sign, for each row
    b: float
    w: Floats | None  # for a linear kernel
    f: Floats  # at each row
    #: The optimal values of b. They are a range if no row is exactly on its wall.
    b_range: tuple[float, float]
    #: Found by liblinear, which squares the slacks and counts b as part of w.
    approximate: bool = False


def solve(problem: Problem, progress: Progress) -> Solution:
    rows, columns = problem.z.shape
    if problem.linear and rows > MOST_ROWS_FOR_EXACT_LINE:
        return _liblinear(problem, progress)
    walls = len(problem.walls[0])
    primal = problem.linear and columns < walls and walls * columns <= MOST_SPARSE_CELLS
    rescue = primal or walls <= MOST_DENSE_WALLS
    tolerance = TIGHT if rows <= SMALL_ROWS else LOOSE
    steps = max(30 * walls, 20_000) if primal or rows <= SMALL_ROWS else max(100 * walls, 500_000)
    solution, miss = _checked(problem, *_libsvm(problem, tolerance, steps, progress))
    if miss > tolerance and rescue:
        progress(0)
        if (found := (_primal if primal else _dual)(problem, progress)) is not None:
            solution, miss = min(
                (solution, miss), _checked(problem, *found), key=lambda pair: pair[1]
            )
    if not miss <= (LOOSE if rows > SMALL_ROWS else 100 * TIGHT):
        raise Unsettled
    return solution


def _checked(
    problem: Problem, coefficients: Floats, b: float, w: Floats | None, g: Floats | None = None
) -> tuple[Solution, float]:
    """The solution, and by how much it misses the Karush–Kuhn–Tucker conditions of an optimum."""
    z, (rows, signs, levels, costs) = problem.z, problem.walls
    used = np.flatnonzero(coefficients)
    if g is None:
        g = z @ w if w is not None else problem.kernel.sums(z, z[used], coefficients[used])
    alphas = np.maximum(signs * coefficients[rows], 0)
    # A wall with α below its cost must be respected, and one with α above 0 must be reached.
    touching, respected, reached = levels - g[rows], alphas < costs * (1 - 1e-12), alphas > 0
    low = touching[np.where(signs > 0, respected, reached)].max(initial=-np.inf)
    high = touching[np.where(signs > 0, reached, respected)].min(initial=np.inf)
    if np.isfinite(low) and np.isfinite(high) and (len(z) <= SMALL_ROWS or low < high):
        b = (low + high) / 2
    span = (low, high) if high - low > TIGHT * problem.unit else (b, b)
    return Solution(coefficients, float(b), w, g + b, (float(span[0]), float(span[1]))), float(
        low - high
    ) / problem.unit


def _libsvm(
    problem: Problem, tolerance: float, steps: int, progress: Progress
) -> tuple[Floats, float, Floats | None, Floats | None]:
    """The coefficients, b, w if there is one, and f − b at each row if that comes for free."""
    z, kernel = problem.z, problem.kernel
    centre = z.mean(axis=0) * (kernel.name != "poly")  # libsvm keeps the kernel in single precision
    tol = (tolerance / 2 if tolerance == LOOSE else tolerance / 20) * problem.unit
    settings = {
        "kernel": kernel.name,
        "gamma": kernel.gamma,
        "degree": kernel.degree,
        "coef0": kernel.coef0,
    }
    x = z - centre
    if not problem.linear and SMALL_ROWS < len(z) <= MOST_ROWS_FOR_GRAM:
        x, settings = kernel.gram(z, progress), {"kernel": "precomputed"}
    machine = SVC() if problem.epsilon is None else SVR(epsilon=problem.epsilon)
    machine.set_params(C=1.0, tol=tol, max_iter=steps, cache_size=500, **settings)

    def fit() -> None:
        try:
            machine.fit(x, problem.y, problem.costs)
        except ValueError as overflow:
            raise Unsettled from overflow

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fit() if len(z) <= SMALL_ROWS else patiently(fit, progress)
    coefficients = np.zeros(len(z))
    coefficients[machine.support_] = machine.dual_coef_.ravel()
    b = float(machine.intercept_[0])
    if not problem.linear:
        return (
            coefficients,
            b,
            None,
            x @ coefficients if settings["kernel"] == "precomputed" else None,
        )
    w = coefficients @ x
    return coefficients, b - float(w @ centre), w, None


def _quadratic(large: bool, progress: Progress, **problem: object) -> dict[str, Floats]:
    return solve_apart(problem, progress) if large else solve_here(problem)


def _settled(problem: Problem, alphas: Floats, clearances: Floats, slacks: Floats) -> Floats:
    """Each row's coefficient. An interior point only nears the bounds, so it is put on them."""
    rows, signs, _, costs = problem.walls
    size = alphas.max(initial=0) or 1
    alphas = np.where(
        slacks / problem.unit > (costs - alphas) / costs, costs, alphas.clip(0, costs)
    )
    alphas[clearances / problem.unit > alphas / np.minimum(size, costs)] = 0
    return sum_by(rows, alphas * signs, len(problem.y))


def _dual(problem: Problem, progress: Progress) -> tuple[Floats, float, Floats | None] | None:
    """Minimise ½ Σ Σ α α sign sign K − Σ α sign level, with Σ α sign = 0."""
    rows, signs, levels, costs = problem.walls
    z = problem.z - problem.z.mean(axis=0) * problem.linear
    hessian = problem.kernel.gram(z[rows], progress) * np.outer(signs, signs)
    found = _quadratic(
        len(rows) > MOST_WALLS_HERE,
        progress,
        P=np.asfortranarray(hessian),
        c=-signs * levels,
        A=np.asfortranarray(signs[None]),
        b=np.zeros(1),
        x_l=np.zeros(len(rows)),
        x_u=costs,
    )
    if not np.isfinite(found["x"]).all():
        return None
    coefficients = _settled(problem, found["x"], found["z_bl"], found["z_bu"])
    return coefficients, 0.0, coefficients @ z if problem.linear else None


def _primal(problem: Problem, progress: Progress) -> tuple[Floats, float, Floats | None] | None:
    """Minimise ½ ‖w‖² + Σ cost × slack over (w, b, slacks). The walls' multipliers are the α."""
    rows, signs, levels, costs = problem.walls
    centre, columns = problem.z.mean(axis=0), problem.z.shape[1]
    z = np.column_stack([problem.z - centre, np.ones(len(problem.z))])[rows] * signs[:, None]
    found = _quadratic(
        z.size > MOST_CELLS_HERE,
        progress,
        P=sp.diags(np.repeat([1.0, 0.0], [columns, 1 + len(rows)]), format="csc"),
        c=np.concatenate([np.zeros(columns + 1), costs]),
        G=sp.hstack([sp.csc_matrix(z), sp.identity(len(rows))], format="csc"),
        h_l=signs * levels,
        x_l=np.repeat([-np.inf, 0.0], [columns + 1, len(rows)]),
    )
    if not np.isfinite(found["x"]).all():
        return None
    w, b = found["x"][:columns], found["x"][columns]
    room = z @ found["x"][: columns + 1] - signs * levels
    return _settled(problem, found["z_l"], room, -room), float(b - w @ centre), w


def _liblinear(problem: Problem, progress: Progress) -> Solution:
    """With squared slacks, a row's α comes to 2 × its cost × its slack."""
    centre = problem.z.mean(axis=0)
    machine = (
        LinearSVC()
        if problem.epsilon is None
        else LinearSVR(epsilon=problem.epsilon, loss="squared_epsilon_insensitive")
    )
    machine.set_params(C=1.0, dual=False)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        patiently(lambda: machine.fit(problem.z - centre, problem.y, problem.costs), progress)
    if machine.n_iter_ >= machine.max_iter:
        raise Unsettled
    w = machine.coef_.ravel()
    b = float(machine.intercept_[0] - w @ centre)
    f = problem.z @ w + b
    return Solution(
        2 * problem.costs * problem.slacks(f) * np.sign(problem.y - f),
        b,
        w,
        f,
        (b, b),
        approximate=True,
    )
