"""The optimum, from libraries, checked before it is believed.

A linear margin is solved in the primal, by piqp. With a kernel, or with very many columns, libsvm
goes first, for a limited number of steps. It can need millions where C is large, and piqp then
takes over: in the primal if the kernel lifts to few dimensions, and else in the dual. Each answer
is polished, and the first exact one is taken.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.linalg.lapack import dpstrf
from sklearn.svm import SVC, SVR

from ..arrays import Floats
from ..threads import Progress, cancellably
from . import interior
from .kernels import Kernel
from .polishing import polished
from .problem import EXACT, Solution, SvmProblem, checked
from .screening import solve_linear

#: Up to this many rows libsvm is asked for `EXACT`, and past it for `LOOSE`.
SMALL_ROWS, LOOSE = 600, 2e-3
#: An answer that misses by more than this is not used.
MOST_MISS = 0.05
#: Up to this many rows the kernel is worked out in advance, which is quicker than libsvm's way.
MOST_ROWS_FOR_GRAM = 6_000
#: The most constraints that piqp is given with a kernel.
MOST_DENSE_CONSTRAINTS = 3_200
#: With more columns than this and a fifth of its rows, a linear margin is solved as a kernel.
MOST_PRIMAL_COLUMNS = 120


class NotConverged(ArithmeticError):
    """No solver came near the optimum."""


def solve(problem: SvmProblem, progress: Progress) -> Solution:
    """The best solution that any solver finds. It raises `NotConverged` if that is poor."""
    progress(0)
    best = None
    with np.errstate(over="ignore", invalid="ignore"):  # such an attempt fails the check
        for found in _attempts(problem, progress):
            best = found if best is None or found.miss < best.miss else best
            if best.miss <= 10 * EXACT:
                break
    if best is None or not best.miss <= MOST_MISS:
        raise NotConverged
    return best


def _attempts(problem: SvmProblem, progress: Progress) -> Iterator[Solution]:
    (rows, columns), count = problem.z.shape, len(problem.constraints.rows)
    fits = rows <= MOST_ROWS_FOR_GRAM
    narrow = columns <= min(max(MOST_PRIMAL_COLUMNS, count // 5), count) or not fits
    if problem.linear and narrow:
        yield polished(problem, solve_linear(problem, progress), progress)
        if not fits:
            return
    gram = problem.kernel.gram(problem.centred, progress) if fits else None
    if found := _libsvm(problem, gram, progress):
        yield polished(problem, found, progress, gram)
    if problem.linear and not narrow:
        yield polished(problem, solve_linear(problem, progress), progress)
    if gram is not None and not problem.linear and (lifted := _lifted(gram)) is not None:
        flat = replace(problem, z=lifted, kernel=Kernel())
        found = polished(flat, solve_linear(flat, progress), progress)
        found = _from_coefficients(problem, found.coefficients, gram)
        yield polished(problem, found, progress, gram)
    if gram is not None and count <= MOST_DENSE_CONSTRAINTS:
        own, signs, levels, costs = problem.constraints
        unit = problem.unit
        alphas = interior.dual(gram[np.ix_(own, own)], signs, levels / unit, costs / unit, progress)
        found = _from_coefficients(problem, problem.coefficients(alphas * unit), gram)
        yield polished(problem, found, progress, gram)


def _lifted(gram: Floats) -> Floats | None:
    """Points whose products are the kernel, if a few dimensions are enough."""
    if not np.isfinite(gram).all():
        return None
    factor, order, rank, _ = dpstrf(gram, 1e-15 * gram.diagonal().max(), lower=True)
    if not 0 < rank <= min(2 * MOST_PRIMAL_COLUMNS, len(gram) // 2):
        return None
    return np.tril(factor[:, :rank])[np.argsort(order)]


def _from_coefficients(problem: SvmProblem, coefficients: Floats, gram: Floats | None) -> Solution:
    if problem.linear:
        return checked(problem, coefficients, coefficients @ problem.centred)
    return checked(problem, coefficients, None, None if gram is None else gram @ coefficients)


class _QuietLibsvm:
    """A libsvm estimator that does not warn at its limit of steps, since we check the result.

    scikit-learn warns if `fit_status_` is 1. A filter would hold in all of Orange's threads.
    """

    fit_status_ = property(lambda _: 0, lambda *_: None)


class _Classifier(_QuietLibsvm, SVC):
    """libsvm's classifier, without the warning."""


class _Regressor(_QuietLibsvm, SVR):
    """libsvm's regression, without the warning."""


def _libsvm(problem: SvmProblem, gram: Floats | None, progress: Progress) -> Solution | None:
    kernel, count = problem.kernel, len(problem.constraints.rows)
    small = len(problem.z) <= SMALL_ROWS
    machine = _Classifier() if problem.epsilon is None else _Regressor(epsilon=problem.epsilon)
    machine.set_params(
        C=1.0,
        tol=(EXACT if small else LOOSE) / 2 * problem.unit,
        max_iter=max(30 * count, 20_000) if small else max(100 * count, 500_000),
        cache_size=500,
        kernel=kernel.name if gram is None else "precomputed",
        gamma=kernel.gamma,
        degree=kernel.degree,
        coef0=kernel.coef0,
    )

    def fit() -> object:
        return machine.fit(problem.centred if gram is None else gram, problem.y, problem.costs)

    try:
        fit() if small else cancellably(fit, progress)
    except ValueError:  # it keeps the kernel in single precision, which can overflow
        return None
    coefficients = np.zeros(len(problem.z))
    coefficients[machine.support_] = machine.dual_coef_.ravel()
    return _from_coefficients(problem, coefficients, gram)
