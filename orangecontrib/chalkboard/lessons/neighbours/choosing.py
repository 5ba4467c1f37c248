"""Choosing k by the leave-one-out error."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...methods.arrays import Floats
from ...methods.neighbours.vote import NearestNeighbours
from ...methods.threads import Progress
from ...working.chart import Axis, Chart, Cursor, Label, Line, Mark, Points
from ...working.inline import Fraction, Inline, Link, say
from ...working.numbers import about, equals, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..errors import PENDING, TOO_FEW, baseline_row
from ..plane import share_axis
from .context import NeighbourContext
from .state import NeighbourState

#: The curve goes to this k, or a little past √n, but no further than the second.
USUAL_K, FARTHEST_K = 50, 120
MOST_JUDGED = 5_000


@dataclass(frozen=True)
class LeaveOneOutErrors:
    """The error at k = 1, 2, …, measured on so many rows."""

    errors: Floats
    judged: int

    @classmethod
    def of(cls, record: NearestNeighbours, progress: Progress) -> "LeaveOneOutErrors":
        n = len(record.y)
        rows = np.sort(np.random.default_rng(0).permutation(n)[:MOST_JUDGED])
        last = min(n - 1, max(USUAL_K, math.isqrt(n) + 10), FARTHEST_K)
        return cls(record.error_by_k(last, rows, progress), len(rows))

    @property
    def best(self) -> int:
        """Of equally good ones, the smallest."""
        return int(np.argmax(self.errors <= self.errors.min() * (1 + 1e-9))) + 1


def choosing(context: NeighbourContext, curve: LeaveOneOutErrors | None) -> Iterator[Block]:
    n, k, classes = len(context.record.y), context.record.k, context.dataset.classes
    yield Text(
        say(
            "Hide one row, and let the others predict it. Do that for every row and every k. This "
            "is **leave-one-out** cross-validation."
        )
    )
    root = number(math.sqrt(n))
    yield Formula(("A rule of thumb: k ≈ √n", "=", f"√{n:,}", *equals(root)))
    if curve is None or not len(curve.errors):
        yield PENDING if curve is None else TOO_FEW
        yield context.picture()
        return
    thumb, last = round(math.sqrt(n)), len(curve.errors)

    def error(at: int) -> Inline:
        share = curve.errors[at - 1]
        if not classes:
            return about(number(share))
        wrong = Fraction(number(round(share * curve.judged)), number(curve.judged))
        return wrong, f"\u2002({percent(share)})"

    named = {"Yours": k, "The rule of thumb": thumb, "The best": curve.best}
    measure = "Error" if classes else "Mean squared error"
    rows = (
        (
            name,
            Link(f"{at:,}", NeighbourState.k.to(at)),
            error(min(at, last)) if min(at, n - 1) <= last else "past the curve",
        )
        for name, at in named.items()
    )
    guess, baseline = baseline_row(context.dataset, context.dataset.baseline)
    yield Grid(("", "k", measure), (*rows, (guess, "", baseline)), lit=(2,))
    helps = context.dataset.baseline.is_beaten_by(curve.errors.min())
    yield Text(
        "The best k was picked on these very rows, so its error is a little too hopeful. "
        + (
            "Any k along the floor of the curve will do."
            if helps
            else "No k clearly beats the baseline."
        )
        + f" A sample of {curve.judged:,} rows was hidden in turn." * (curve.judged < n)
    )
    yield Text("Drag the line in the picture to change k.", "hint")
    ks, top = np.arange(1, last + 1), float(curve.errors.max()) * 1.35 or 0.05
    marks: list[Mark] = [
        Line(ks, curve.errors, "ink"),
        Points(ks, curve.errors, "ink", size=0.4),
        Points(curve.best, curve.errors.min(), "good", "ring"),
        Cursor(
            min(k, last), f"k = {k:,}" + " →" * (k > last), lambda x: NeighbourState.k.to(round(x))
        ),
        Label(curve.best, curve.errors.min() + top * 0.06, "best", (0.5, 0), "good", boxed=True),
    ]
    if thumb <= last:
        marks.insert(0, Line([math.sqrt(n)] * 2, [0, 0.8 * top], "muted", True, 0.7))
        marks.append(Label(math.sqrt(n), 0.8 * top, "√n", (0.5, 0), "muted"))
    y_axis = share_axis(measure, top) if classes else Axis(measure, -0.04 * top, top)
    x_axis = Axis("k", 0.5, last + 0.5, step=1)
    yield Chart("Leave-one-out error at every k", x_axis, y_axis, tuple(marks))
