"""A heatmap as pixels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..working.chart import Axis, Chart, Heatmap
from .scale import to_unit
from .theme import Theme

#: Opacity out of 255: of a class's region, of its border, and of a role at full strength.
REGION, BORDER, STRONGEST = 60, 230, 170


def raster(
    field: Heatmap, chart: Chart, theme: Theme, width: int, height: int
) -> NDArray[np.uint32]:
    """Premultiplied ARGB, from the top. Each pixel takes the one cell that its centre is in."""
    values = np.asarray(field.values)
    if field.role is None:
        colours = [_argb(theme.colour(k), REGION) for k in range(int(values.max(initial=0)) + 1)]
        cells = np.array([*colours, 0], dtype=np.uint32)[values.astype(np.intp)]
    else:
        colours = [_argb(theme.colour(field.role), alpha) for alpha in range(STRONGEST + 1)]
        shades = np.round(np.nan_to_num(values).clip(0, 1) * STRONGEST).astype(np.intp)
        cells = np.array(colours, dtype=np.uint32)[shades]
    rows = _cells(chart.y, field.y_edges, height)[::-1]
    columns = _cells(chart.x, field.x_edges, width)
    wide = cells.take(columns, axis=1)
    if field.role is not None or not field.bordered:
        return wide.take(rows, axis=0)
    # Regions differ by a border as well as by colour.
    ink, marked = _argb(theme.colour("ink"), BORDER), wide.copy()
    upright = wide[:, 1:] != wide[:, :-1]
    marked[:, 1:][upright] = marked[:, :-1][upright] = ink
    pixels, changes = marked.take(rows, axis=0), np.flatnonzero(np.diff(rows))
    where, across = np.nonzero(wide[rows[changes]] != wide[rows[changes + 1]])
    pixels[changes[where], across] = pixels[changes[where] + 1, across] = ink
    return pixels


def _cells(axis: Axis, edges: ArrayLike, pixels: int) -> NDArray[np.intp]:
    return np.searchsorted(
        to_unit(axis, edges)[1:-1], (np.arange(pixels) + 0.5) / pixels, side="right"
    )


def _argb(colour: str, alpha: int) -> int:
    return int.from_bytes(bytes([alpha, *(c * alpha // 255 for c in bytes.fromhex(colour[1:]))]))
