"""Array types, and reading a large table a cache-sized block at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from .threads import Progress, Result, in_parallel, no_progress

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
#: Rows by features: a numpy array or a scipy sparse matrix.
Matrix: TypeAlias = Any

BLOCK_CELLS = 262_144
#: Every block but the last has a multiple of this many rows.
RUN = 32


def dense(x: Matrix) -> Floats:
    """A dense or sparse matrix as an array of floats."""
    return np.asarray(x.toarray() if sp.issparse(x) else x, dtype=float)


def finite(x: Floats) -> Floats:
    """`x` with infinities counted as unknown. It is copied only if it has any."""
    infinite = np.isinf(x)
    return np.where(infinite, np.nan, x) if infinite.any() else x


def column(x: Matrix, j: int) -> Floats:
    """One column of a dense or sparse matrix."""
    return finite(dense(x[:, [j]] if sp.issparse(x) else x[:, j]).ravel())


def row_of(x: Matrix, i: int) -> Floats:
    """One row of a dense or sparse matrix."""
    return finite(dense(x[[i]]))[0]


def sum_by(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """The sum of the values in each group."""
    return np.asarray(np.bincount(groups, values, count), dtype=float)


def take_columns(block: Floats, columns: Ints) -> Floats:
    """The given columns, which are in ascending order, without a copy if that is all of them."""
    return block if len(columns) == block.shape[1] else block[:, columns]


def map_blocks(
    work: Callable[[slice, Floats], Result],
    x: Matrix,
    progress: Progress = no_progress,
    cells: int = BLOCK_CELLS,
) -> Iterator[Result]:
    """`work` on runs of rows, each a dense array of about `cells` numbers; nothing copies `x`."""
    if sp.issparse(x):
        x = x.tocsr()
    size = RUN * max(1, cells // max(x.shape[1], 1) // RUN)
    runs = [slice(start, start + size) for start in range(0, x.shape[0], size)]
    return in_parallel(lambda rows: work(rows, dense(x[rows])), runs, progress)


def fill_blocks(work: Callable[[slice, Floats], None], x: Matrix, cells: int = BLOCK_CELLS) -> None:
    """`map_blocks` for work that writes its own results."""
    deque(map_blocks(work, x, cells=cells), maxlen=0)


@cache
def keep_freed_memory() -> None:
    """Lets glibc reuse the memory of short-lived arrays, which can halve the time of a fit.

    It gives memory back to the system, and faults it in again, until a larger block has been freed
    (M_MMAP_THRESHOLD in mallopt(3)). This frees one, whose pages are never touched.
    """
    np.empty(30_000_000, dtype=np.uint8)
