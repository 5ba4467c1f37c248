"""The borders between the cells of a field."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def borders(cells: NDArray[Any], x_edges: Floats, y_edges: Floats) -> tuple[Floats, Floats]:
    """A broken line along every edge between two cells that differ."""

    def runs(differ: NDArray[Any], across: Floats, lengthwise: Floats) -> tuple[Floats, Floats]:
        line, place = np.nonzero(np.diff(differ, axis=1, prepend=False, append=False))
        at, gaps = across[line[::2] + 1], np.full(len(line) // 2, np.nan)
        ends = lengthwise[place[::2]], lengthwise[place[1::2]], gaps
        return np.column_stack([at, at, gaps]).ravel(), np.column_stack(ends).ravel()

    upright = runs((cells[:, 1:] != cells[:, :-1]).T, x_edges, y_edges)
    level = runs(cells[1:] != cells[:-1], y_edges, x_edges)
    return np.append(upright[0], level[1]), np.append(upright[1], level[0])
