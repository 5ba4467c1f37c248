"""What a model says all over a picture."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..methods.arrays import Bools, Floats, Ints
from ..working.chart import Axis

#: A region is found on this many cells each way, and then twice refined along its borders.
COARSE, REFINEMENTS = 96, 2


def _doubled(cells: NDArray[Any]) -> NDArray[Any]:
    return cells.repeat(2, axis=1).repeat(2, axis=0)


def _near_a_border(regions: Ints) -> Bools:
    """Whether any of a cell's eight neighbours has another class."""
    padded, size = np.pad(regions, 1, mode="edge"), len(regions)
    shifted = (padded[i : i + size, j : j + size] for i in range(3) for j in range(3))
    return reduce(np.logical_or, (other != regions for other in shifted))


def sharp_regions(classify: Callable[[Floats, Floats], Floats], size: int = COARSE) -> Ints:
    """The class of every cell of the unit square, bottom row first, asking only near borders."""
    regions, unsure = np.zeros((size, size), dtype=np.int16), np.ones((size, size), dtype=bool)
    for step in range(REFINEMENTS + 1):
        if step:
            regions, unsure = _doubled(regions), _doubled(_near_a_border(regions))
            size *= 2
        up, across = np.divmod(np.flatnonzero(unsure), size)
        regions[up, across] = classify((across + 0.5) / size, (up + 0.5) / size)
    return regions


def along(axis: Axis, shares: Floats) -> Floats:
    """The values at these shares of an axis's length."""
    return axis.low * (1 - shares) + axis.high * shares


def even_edges(axis: Axis, cells: int) -> Floats:
    """The edges of so many equal cells along an axis."""
    return along(axis, np.linspace(0, 1, cells + 1))


def staircase(edges: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """A line that is level across each cell."""
    return np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)


def held_still(features: int, up: int | None) -> str:
    """A picture of a model with more features than axes is a slice through the question."""
    others = features - (1 if up is None else 2)
    if others <= 0:
        return ""
    return (
        " (other clue as in the question)" if others == 1 else " (other clues as in the question)"
    )
