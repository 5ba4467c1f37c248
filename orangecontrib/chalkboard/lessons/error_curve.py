"""The picture of errors against a setting: k, a depth, a round or a level of complexity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..methods.arrays import Floats
from ..working.chart import Axis, Chart, Line, Mark, Points
from ..working.inline import Inline, Role, Swatch, joined
from .plane import share_axis

#: A curve of up to so many values has a dot at each.
MOST_DOTS = 60


@dataclass(frozen=True)
class Series:
    """One curve, with its name in the legend. Unless `x` says otherwise, it starts at 0."""

    name: Inline
    values: Floats
    role: Role
    dashed: bool = False
    width: float = 1.0
    x: ArrayLike | None = None
    #: Whether it is drawn as dots alone.
    scattered: bool = False

    @classmethod
    def training(cls, values: Floats, x: ArrayLike | None = None) -> Self:
        """The error on the training rows, which looks the same in every lesson."""
        return cls("training rows", values, "ink", dashed=True, x=x)

    @classmethod
    def unseen(cls, name: Inline, values: Floats, x: ArrayLike | None = None) -> Self:
        """The error on rows that the model has not seen, likewise."""
        return cls(name, values, "unseen", width=1.3, x=x)

    def marks(self, spoils: tuple[str, ...]) -> list[Mark]:
        """Its line and its dots."""
        x = np.arange(len(self.values)) if self.x is None else np.asarray(self.x)
        known = np.isfinite(self.values)
        line = Line(x, self.values, self.role, self.dashed, self.width, spoils=spoils)
        dots = Points(x[known], self.values[known], self.role, size=0.45, spoils=spoils)
        return [dots] if self.scattered else [line, dots] if len(x) <= MOST_DOTS else [line]


def top_of(series: Sequence[Series], is_share: bool = True) -> float:
    """The top of the picture, with room for labels. A loss that has run away is cut off."""
    known = (values[np.isfinite(values)] for values in (s.values for s in series))
    peaks = (
        v.max() if is_share else min(v.max(), 3 * max(v[0], np.median(v)) or np.inf)
        for v in known
        if len(v)
    )
    return 1.35 * float(max(peaks, default=0)) or 0.05


def error_curve(
    series: Sequence[Series],
    x_axis: Axis,
    *marks: Mark,
    caption: Inline = (),
    loss: str | None = None,
    spoils: tuple[str, ...] = (),
) -> Chart:
    """The curves under some `marks`. They are shares of the rows, unless a `loss` is named."""
    top = top_of(series, loss is None)
    keys = (
        (Swatch(s.role, "class" if s.scattered else "dash" if s.dashed else "line"), s.name)
        for s in series
        if s.name
    )
    y_axis = share_axis("Error", top) if loss is None else Axis(loss, -0.04 * top, top)
    curves = (mark for s in series for mark in s.marks(spoils))
    return Chart(
        joined("\u2003", filter(None, [caption, *keys])),
        x_axis,
        y_axis,
        (*curves, *marks),
        aspect=1.5,
    )
