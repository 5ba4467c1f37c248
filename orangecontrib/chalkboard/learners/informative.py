"""Which two features tell most about the target, and so make the best picture."""

from itertools import combinations

import numpy as np
from Orange.data import Table
from scipy.special import gammaln

from ..methods.arrays import Floats, Ints, dense, finite, sum_by
from .checks import targets
from .identifiers import counts_the_rows, id_columns

#: A categorical feature with more values than this makes a poor axis.
MOST_VALUES = 12
#: The sample that is looked at, and how many of the best single features are tried in pairs.
FEWEST_ROWS, MOST_ROWS, MOST_CELLS, CANDIDATES = 100, 1_000, 400_000, 12
MOST_CLASSES = 20
#: An axis with only a few places stacks its points, so it has to tell more to be chosen.
FEW_PLACES, STACKED = 4, 0.6
#: A cell starts with this many rows' worth of the whole table's shares.
PRIOR_ROWS = 2


def informative_order(data: Table) -> list[int]:
    """The most telling pair, and then the other features, with IDs and constants last."""
    features = data.domain.attributes
    if len(features) <= 2 or not len(data) or len(data.domain.class_vars) != 1:
        return sorted(range(len(features)), key=lambda j: features[j].is_discrete)
    size = int(np.clip(MOST_CELLS // len(features), FEWEST_ROWS, MOST_ROWS))
    rows = np.sort(np.random.default_rng(0).choice(len(data), min(size, len(data)), replace=False))
    seen = features[: MOST_CELLS // len(rows)]
    x, y = finite(dense(data.X[rows][:, : len(seen)])), finite(targets(data)[rows])
    sizes = np.array([len(getattr(var, "values", ())) for var in seen])
    places = 1 + (np.diff(np.sort(x, axis=0), axis=0) > 0).sum(axis=0)
    ids, start = id_columns(data[rows]), dense(data.X[:MOST_ROWS, : len(seen)])
    useless = [var in ids or counts_the_rows(own) for var, own in zip(seen, start.T, strict=True)]
    handicap = np.select([places < 2, useless, sizes > MOST_VALUES], [3, 2, 1], 0)

    known = np.isfinite(y)
    bins = int(np.clip(round((known.sum() / 3) ** (1 / 3)), 2, 6))
    codes = np.where(sizes > 0, x.clip(max=MOST_VALUES - 1), _binned(x, bins))[known]
    classes = _classes(y[known], data.domain.has_discrete_class)
    worth = np.where((sizes > 0) | (places <= FEW_PLACES), STACKED, 1)
    order = np.lexsort((-_gains(codes, classes) * worth, handicap))
    fit = order[:CANDIDATES][handicap[order[:CANDIDATES]] <= handicap[order[1]]]
    # If only one feature is free of a handicap, it is in every pair.
    pairs = np.array([p for p in combinations(fit, 2) if handicap[p[0]] == handicap[fit[0]]])
    gains = _gains(codes[:, pairs[:, 0]] * MOST_VALUES + codes[:, pairs[:, 1]], classes)
    both = worth[pairs].prod(axis=1)
    best = pairs[np.where(gains > 0, gains * both, gains / both).round(6).argmax()].tolist()
    best.sort(key=lambda j: (handicap[j], features[j].is_discrete, j))
    return list(dict.fromkeys([*best, *order.tolist(), *range(len(features))]))


def _binned(x: Floats, bins: int) -> Floats:
    """Each column cut into parts of about as many rows. Unknown values stay so."""
    ranked, known, columns = np.sort(x, axis=0), np.isfinite(x).sum(axis=0), np.arange(x.shape[1])
    codes, top = x * 0, ranked[known - 1, columns]
    for part in range(1, bins):
        edge = ranked[(known - 1) * part // bins, columns]
        codes += (x > edge) | (x == top)
    return codes


def _classes(y: Floats, categorical: bool) -> Ints:
    """A number's quartile, or the class, with the rarest taken for one."""
    if not categorical and len(y):
        y = _binned(y[:, None], 4)[:, 0]
    _, back, counts = np.unique(y, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-counts, kind="stable"))[back].clip(max=MOST_CLASSES - 1)


def _gains(cells: Floats, classes: Ints) -> Floats:
    """For each column, the log of how much likelier the classes are if its cells differ in them.

    This is the Bayes factor under a Dirichlet prior, so cutting finer is no gain in itself.
    """
    shares = np.bincount(classes) / max(len(classes), 1)
    rows, columns = np.nonzero(np.isfinite(cells))
    cell = columns * MOST_VALUES**2 + cells[rows, columns].astype(np.intp)
    keys, counts = np.unique(cell * MOST_CLASSES + classes[rows], return_counts=True)
    used, totals = np.unique(cell, return_counts=True)
    share = shares[keys % MOST_CLASSES]
    tops = gammaln(PRIOR_ROWS * share + counts) - gammaln(PRIOR_ROWS * share)
    bottoms = gammaln(PRIOR_ROWS + totals) - gammaln(PRIOR_ROWS)
    width = cells.shape[1]
    gains = sum_by(keys // (MOST_CLASSES * MOST_VALUES**2), tops - counts * np.log(share), width)
    return gains - sum_by(used // MOST_VALUES**2, bottoms, width)
