"""Choosing the rows to hold out from training."""

import numpy as np

from .arrays import Bools, Floats, Ints
from .hashing import Keys


def stratified_third(y: Floats, random: np.random.RandomState, rows: Ints | None = None) -> Ints:
    """Of the `rows`, a third of each class, or from all along the range of a numeric target."""
    order = random.permutation(np.arange(len(y)) if rows is None else rows)
    return order[np.argsort(y[order], kind="stable")][2::3]


def validation_rows(y: Floats, keys: Keys | None) -> Bools:
    """A fixed `stratified_third`. With the rows' `keys`, it is the same in any order of rows."""
    order = None if keys is None else np.argsort(keys, kind="stable")
    return np.isin(np.arange(len(y)), stratified_third(y, np.random.RandomState(0), order))
