"""Whether test rows are copies of training rows, by their contents."""

import zlib
from collections.abc import Sequence

import numpy as np
from Orange.data import Table
from scipy.special import bdtrc

from ..methods.arrays import dense
from ..methods.hashing import Keys, row_keys
from .bags import messages
from .checks import targets

#: Equal rows are put down to chance unless it would give so many less often than this.
UNLIKELY = 0.01
#: The chance is itself an estimate, so the training table is taken to be this many times as long.
CAUTION = 1.5
MOST_CELLS = 200_000


def keys_of(table: Table, texts: Sequence[str] = ()) -> Keys:
    """Of each row's features, its target, and these text columns."""
    words = (
        np.array(
            [zlib.crc32(text.encode(errors="replace")) for text in messages(table, name)], float
        )
        for name in texts
    )
    return row_keys(table.X, targets(table), *words)


def rows_in_common(train: Table, test: Table, texts: Sequence[str]) -> int:
    """Both are in the same columns. In a table of a few categories, equal rows are no surprise."""
    if shared := int(np.isin(test.ids, train.ids).sum()):  # rows from one source keep their ids
        return shared
    ours, theirs = keys_of(train, texts), keys_of(test, texts)
    equal = int(np.isin(theirs, ours).sum())
    if not equal or np.array_equal(np.sort(ours), np.sort(theirs)):
        return equal
    # A fresh row meets its equal about as often as one training row meets another.
    counts = np.unique(ours, return_counts=True)[1]
    chance = (counts[counts > 1].sum() + 1) / (len(ours) + 2)
    if not texts:
        chance = max(chance, _chance_if_independent(train))
    return equal if bdtrc(equal - 1, len(theirs), 1 - (1 - chance) ** CAUTION) < UNLIKELY else 0


def _chance_if_independent(train: Table) -> float:
    """For tables that were written to have no row twice, as textbooks' are.

    Within a class, the columns are taken to be independent.
    """
    rows = max(2, MOST_CELLS // (train.X.shape[1] + 1))
    some = train if len(train) <= rows else train[:: len(train) // rows + 1]
    _, classes, sizes = np.unique(targets(some), return_inverse=True, return_counts=True)
    alike = (sizes[classes] - 1) / max(len(some) - 1, 1)
    within = classes * train.domain.has_discrete_class
    others = np.maximum(np.bincount(within)[within] - 1, 1)
    for column in dense(some.X).T:
        values = np.unique(column, return_inverse=True)[1] * len(some) + within
        _, back, counts = np.unique(values, return_inverse=True, return_counts=True)
        alike *= (counts[back] - 1) / others
        if not alike.any():
            break
    return float(np.mean(1 - (1 - alike) ** len(train)))
