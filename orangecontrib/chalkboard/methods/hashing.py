"""Numbers that stand for rows, to tell equal rows from others. Any computer gives the same."""

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from .arrays import Floats, Ints, Matrix, map_blocks

Keys = NDArray[np.uint64]


def scrambled(keys: Keys, step: Ints) -> Keys:
    """SplitMix64: the random number that lies `step` places after each key."""
    z = keys + (step + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        z = (z ^ (z >> np.uint64(shift))) * np.uint64(factor)
    return z


def cell_keys(values: Floats, columns: Ints) -> Keys:
    """All unknown values are alike. A 0 gets 0, so that sparse and dense tables agree."""
    bits = np.where(np.isfinite(values), values + 0.0, np.inf).view(np.uint64)
    return scrambled(bits, columns) * (values != 0)


def row_keys(x: Matrix, *more: Floats) -> Keys:
    """Of the rows of `x`, with some `more` columns."""
    if sp.issparse(x):
        x = x.tocsr()
        running = np.append(np.uint64(0), cell_keys(x.data.astype(float), x.indices).cumsum())
        keys = np.diff(running[x.indptr])
    else:
        places = np.arange(x.shape[1])
        blocks = map_blocks(lambda _, block: cell_keys(block, places).sum(axis=1), x)
        keys = np.concatenate([np.zeros(0, np.uint64), *blocks])
    for j, column in enumerate(more, x.shape[1]):
        keys += cell_keys(np.asarray(column, dtype=float), np.array([j]))
    return keys
