"""Motion between two pictures, for every chart: what is in both glides, and the rest fades."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..working.borders import Floats
from .shapes import MarkerShape, PathShape, Shape, TextShape

#: A shape at a share of the way, with its opacity.
Tween: TypeAlias = Callable[[float], tuple[Shape, float]]
#: Two lines with different numbers of points are both taken at this many, at least.
SAMPLES = 120


def eased(share: float) -> float:
    """Starting and ending gently."""
    return share * share * (3 - 2 * share)


def _along(points: Floats, shares: Floats, up: float = 1) -> Floats:
    """The points at these shares of a line's length, in which a rise counts `up` times."""
    lengths = np.append(0, np.cumsum(np.hypot(*(np.diff(points, axis=0) * (1, up)).T) + 1e-9))
    return np.column_stack([np.interp(shares * lengths[-1], lengths, own) for own in points.T])


def _paired(old: Floats, new: Floats) -> tuple[Floats, Floats] | None:
    """The same number of points of each, if one can turn into the other."""
    if old.shape == new.shape and np.array_equal(np.isnan(old), np.isnan(new)):
        return old, new
    if min(len(old), len(new)) < 2 or np.isnan(old).any() or np.isnan(new).any():
        return None
    shares = np.linspace(0, 1, min(max(SAMPLES, len(new)), 4 * SAMPLES))
    return _along(old, shares, 0.05), _along(new, shares, 0.05)


class Motion:
    """From the `old` shapes, which lay `shift` pixels further on, to the `new` ones.

    A marker starts where its row was: in the same pile if it was there, and otherwise wherever
    it was drawn last. So rows fall from a node into its branches.
    """

    def __init__(
        self, old: Sequence[Shape], new: Sequence[Shape], shift: tuple[float, float] = (0, 0)
    ) -> None:
        self.shift = np.array(shift)
        self._by_key: dict[Hashable, Shape] = {s.key: s for s in old if s.key is not None}
        self._rows: dict[Hashable, Floats] = {}
        for shape in old:
            if isinstance(shape, MarkerShape) and shape.rows is not None:
                rows, places = shape.rows.tolist(), np.column_stack([shape.centres, shape.radii])
                self._rows.update(zip(rows, places, strict=True))
                self._rows.update(zip(((shape.key, row) for row in rows), places, strict=True))
        self._kept: set[int] = set()
        self._tweens = [tween for shape in new for tween in self._arriving(shape)]
        rows = (s.rows for s in new if isinstance(s, MarkerShape) and s.rows is not None)
        staying = np.concatenate([[], *rows])
        self._leaving = [
            _without(shape, staying)
            for shape in old
            if id(shape) not in self._kept and not any(shift)
        ]

    def at(self, share: float, leaving: bool = True) -> Iterator[tuple[Shape, float]]:
        """Every shape with its opacity, at this share of the time."""
        t = eased(share)
        yield from ((shape, 1 - t) for shape in self._leaving if leaving)
        yield from (tween(t) for tween in self._tweens)

    def _arriving(self, new: Shape) -> Iterator[Tween]:
        old = self._by_key.get(new.key)
        if isinstance(new, MarkerShape) and new.route is not None and not _is_at(old, new):
            route = new.route
            yield lambda t: (replace(new, centres=_along(route, np.array([t]))), 1)
        elif isinstance(new, MarkerShape) and new.rows is not None:
            yield from self._rows_arriving(new)
        elif (
            isinstance(new, MarkerShape)
            and isinstance(old, MarkerShape)
            and (old.centres.shape == new.centres.shape)
        ):
            self._kept.add(id(old))
            yield _gliding(new, old.centres + self.shift, old.radii)
        elif isinstance(new, TextShape) and isinstance(old, TextShape):
            self._kept.add(id(old))
            x, y = np.add((old.x, old.y), self.shift)
            yield lambda t: (replace(new, x=x + (new.x - x) * t, y=y + (new.y - y) * t), 1)
        elif isinstance(new, PathShape) and (pair := self._ends(old, new)):
            start, move = pair[0], pair[1] - pair[0]
            yield lambda t: (replace(new, points=start + move * t), 1)
        else:
            yield lambda t: (new, t)

    def _ends(self, old: Shape | None, new: PathShape) -> tuple[Floats, Floats] | None:
        if isinstance(old, PathShape) and (pair := _paired(old.points + self.shift, new.points)):
            self._kept.add(id(old))
            return pair
        return (0 * new.points + new.points[:1], new.points) if new.grows else None

    def _rows_arriving(self, new: MarkerShape) -> Iterator[Tween]:
        rows, known = [] if new.rows is None else new.rows.tolist(), self._rows
        starts = [known.get((new.key, row), known.get(row)) for row in rows]
        was = np.array([start is not None for start in starts], dtype=bool)
        if was.any():
            start = np.array([start for start in starts if start is not None])
            yield _gliding(_only(new, was), start[:, :2] + self.shift, start[:, 2])
        if not was.all():
            fresh = _only(new, ~was)
            yield lambda t: (fresh, t)


def _is_at(old: Shape | None, new: MarkerShape) -> bool:
    return isinstance(old, MarkerShape) and np.array_equal(old.centres, new.centres)


def _only(shape: MarkerShape, which: NDArray[np.bool_]) -> MarkerShape:
    rows = None if shape.rows is None else shape.rows[which]
    return replace(shape, centres=shape.centres[which], radii=shape.radii[which], rows=rows)


def _without(shape: Shape, rows: Floats) -> Shape:
    has_rows = isinstance(shape, MarkerShape) and shape.rows is not None
    return _only(shape, ~np.isin(shape.rows, rows)) if has_rows else shape  # type: ignore[arg-type,union-attr]


def _gliding(new: MarkerShape, centres: Floats, radii: Floats) -> Tween:
    move, growth = new.centres - centres, new.radii - radii
    return lambda t: (replace(new, centres=centres + move * t, radii=radii + growth * t), 1)
