"""A field as pixels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..working.chart import Axis, Chart, Heatmap
from .scale import to_unit
from .theme import Theme

#: Opacity out of 255: of a class's region, of its border, and of a role at full strength.
REGION, BORDER, STRONGEST = 60, 230, 170


def raster(
    field: Heatmap, chart: Chart, theme: Theme, width: int, height: int
) -> NDArray[np.uint8]:
    """RGBA, rows from the bottom up. Each pixel takes the one cell that its centre is in."""
    values = np.asarray(field.values)
    if field.role is None:
        colours = [_rgba(theme.colour(k), REGION) for k in range(int(values.max(initial=0)) + 1)]
        colours.append([0, 0, 0, 0])
        shades = np.where(values < 0, len(colours) - 1, values).astype(np.int16)
    else:
        colours = [_rgba(theme.colour(field.role), alpha) for alpha in range(STRONGEST + 1)]
        shades = np.round(values.clip(0, 1) * STRONGEST).astype(np.int16)
    rows, columns = _cells(chart.y, field.y_edges, height), _cells(chart.x, field.x_edges, width)
    shades = shades[rows][:, columns]
    if field.role is None and field.bordered:  # regions differ by a border as well as by colour
        border = np.zeros(shades.shape, dtype=bool)
        border[1:] = shades[1:] != shades[:-1]
        border[:, 1:] |= shades[:, 1:] != shades[:, :-1]
        shades[border] = len(colours)
        colours.append(_rgba(theme.colour("ink"), BORDER))
    pixels = np.array(colours, dtype=np.uint8).view(np.uint32).ravel().take(shades)
    return pixels.view(np.uint8).reshape(height, width, 4)


def _cells(axis: Axis, edges: ArrayLike, pixels: int) -> NDArray[np.intp]:
    return np.searchsorted(
        to_unit(axis, edges)[1:-1], (np.arange(pixels) + 0.5) / pixels, side="right"
    )


def _rgba(colour: str, alpha: int) -> list[int]:
    return [*bytes.fromhex(colour[1:]), alpha]
