"""From data coordinates to the unit square, in which both chart back ends draw.

Plotting libraries break down on axes that span 1e300, 1e-300 or one part in 1e16 of their
position. Scaled here, every table draws alike.
"""

import math
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..working.chart import Axis, Bars, Chart
from ..working.inline import plain
from ..working.numbers import WIDE, number


def to_unit(axis: Axis, values: ArrayLike) -> NDArray[np.float64]:
    """Values as shares of the axis's length."""
    halves = np.atleast_1d(np.asarray(values, dtype=float)) / 2  # halved, spans cannot overflow
    with np.errstate(over="ignore"):
        unit = (halves - axis.low / 2) / (axis.high / 2 - axis.low / 2 or 1)
    return np.clip(unit, -100, 100)


def bar_corners(bars: Bars, chart: Chart) -> tuple[NDArray[np.float64], ...]:
    """x0, x1, y0 and y1, one of each for every bar."""
    xs = (to_unit(chart.x, x) for x in (bars.x0, bars.x1))
    return tuple(np.broadcast_arrays(*xs, *(to_unit(chart.y, y) for y in (bars.y0, bars.y1))))


def from_unit(axis: Axis, unit: float) -> float:
    """The value at a place on the axis, rounded as a person would have typed it."""
    unit = min(max(unit, 0), 1)
    value = Decimal(repr(float(axis.low * (1 - unit) + axis.high * unit)))
    step = Decimal(repr(float(axis.step))) if axis.step else _round_step(axis, 200, (1,))
    low, high = sorted(
        WIDE.divide(Decimal(repr(float(end))), step) for end in (axis.low, axis.high)
    )
    nearest = round(WIDE.divide(value, step))
    if axis.step:  # the ends of an axis of categories lie half a step outside them
        nearest = min(max(nearest, math.ceil(low)), math.floor(high))
    return float(nearest * step)


def ticks(axis: Axis, most: int) -> list[tuple[float, str]]:
    """Places in the unit square and their labels: the axis's own, or up to `most` round ones."""
    chosen = axis.ticks
    if chosen is None:
        step = _round_step(axis, max(most, 2), (1, 2, 5, 10))
        if axis.step:
            step = max(step, Decimal(repr(float(axis.step))))
        low, high = sorted(Decimal(repr(float(end))) / step for end in (axis.low, axis.high))
        values = [k * step for k in range(math.ceil(low), math.floor(high) + 1)]
        labels = (plain(number(value, scale=float(step))) for value in values)
        chosen = tuple(zip(map(float, values), labels, strict=True))
    return [(float(to_unit(axis, value)[0]), label) for value, label in chosen]


def _round_step(axis: Axis, most: int, multiples: tuple[int, ...]) -> Decimal:
    least = abs(Decimal(float(axis.high)) - Decimal(float(axis.low))) / most or Decimal(1)
    power = Decimal(1).scaleb(least.adjusted())
    return next((m * power for m in multiples if m * power >= least), power * 10)


def clipped(
    x: NDArray[np.float64], y: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """What lies within the unit square of a line that is broken at NaN."""
    points = np.column_stack(np.broadcast_arrays(x, y))
    points[np.isnan(points).any(axis=1)] = np.nan
    if not (np.abs(points - 0.5) > 0.5 + 1e-9).any():
        return points[:, 0], points[:, 1]
    start, move = points[:-1], np.diff(points, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        near, far = (-1e-9 - start) / move, (1 + 1e-9 - start) / move
        enters = np.minimum(near, far).max(axis=1).clip(min=0)
        leaves = np.maximum(near, far).min(axis=1).clip(max=1)
    kept = np.flatnonzero(enters <= leaves)
    starts_run = np.ones(len(kept), dtype=bool)
    starts_run[1:] = (np.diff(kept) > 1) | (leaves[kept[:-1]] < 1)
    ends = (
        start[kept] + share[kept, None] * move[kept] for share in (enters * np.nan, enters, leaves)
    )
    wanted = np.column_stack([starts_run, starts_run, np.ones_like(starts_run)])
    inside = np.stack([*ends], axis=1)[wanted][1:]
    return inside[:, 0], inside[:, 1]
