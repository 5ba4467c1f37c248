"""One street, the rows that are drawn with it, and the question: what all its steps draw on."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...methods.arrays import Bools, Floats, Ints
from ...methods.margins.machine import BinarySvm, SupportVectorMachine
from ...working.chart import QUERY, Chart, Line, Mark, Points, Shape
from ...working.inline import Inline, Link, Number, Role, Select, Swatch, joined
from ..base import StepContext
from ..dataset import Dataset
from ..plane import class_legend, encoded_name, marker_size
from .precision import SolverPrecision
from .projections import FeatureProjection, Projection, ScoreProjection, TubeProjection
from .state import MarginState


class DrawnRows:
    """The sample's rows that belong to one street, as the model sees them."""

    def __init__(self, machine: SupportVectorMachine, svm: BinarySvm, dataset: Dataset) -> None:
        labels = dataset.y[dataset.sample]
        own = np.isin(labels, svm.pair) if dataset.classes else np.ones(len(labels), dtype=bool)
        self.rows, self.y = dataset.sample[own], labels[own]
        self.x = dataset.sample_x[own]
        self.z = machine.encoding(self.x)
        self.f, self.goals = machine.f(svm, self.z), machine.goals(svm, self.y)
        self.count = (
            int(np.isin(dataset.y[dataset.used], svm.pair).sum())
            if dataset.classes
            else len(dataset.used)
        )
        self.supports: Bools = np.isin(self.rows, svm.rows)
        self.slacks = np.zeros(len(self.rows))
        self.slacks[self.supports] = svm.slacks[np.searchsorted(svm.rows, self.rows[self.supports])]
        #: The board of the model itself, once it has been made. It does not depend on the view.
        self.projections: dict[tuple[int, int | None], Projection] = {}


@dataclass(frozen=True)
class MarginContext(StepContext[MarginState]):
    """One pair of classes' machine, and the rows that are drawn with it."""

    machine: SupportVectorMachine
    svm: BinarySvm
    drawn: DrawnRows
    #: The machine's own C is lower if this one could not be solved for.
    asked_c: float

    @cached_property
    def points_checksum(self) -> int:
        """Of the points among which the student draws a line."""
        flat = self.two_columns.flat(self.drawn.z)
        return zlib.crc32(flat.tobytes() + self.drawn.goals.tobytes())

    @property
    def best_width(self) -> float:
        """The widest margin that the student has found among these points, or 0."""
        checksum, width = self.state.best
        return width if width and checksum == self.points_checksum else 0

    @property
    def precision(self) -> SolverPrecision:
        return SolverPrecision(self.svm.tolerance)

    def solved(self, value: float, size: float = 1) -> Number:
        return self.precision.solved(value, size)

    @property
    def linear(self) -> bool:
        return self.svm.w is not None

    @property
    def columns(self) -> int:
        return len(self.machine.encoding.feature)

    @property
    def symbol(self) -> str:
        """What the coordinates that the model sees are called."""
        return "z" if self.machine.encoding.scaled.any() else "x"

    def name(self, c: int | np.integer) -> Inline:
        return encoded_name(self.dataset, self.machine.encoding, int(c))

    @cached_property
    def query(self) -> Floats:
        return self.machine.encoding(self.question.values[None])

    @cached_property
    def two_columns(self) -> FeatureProjection:
        """Of the features drawn across and up, or failing those any others."""
        feature = self.machine.encoding.feature
        wanted = [int(c) for j in (self.across, self.up) for c in np.flatnonzero(feature == j)[:1]]
        first, *rest = dict.fromkeys([*wanted, *range(min(2, len(feature)))])
        return FeatureProjection(
            self.dataset, self.machine, self.svm, self.drawn.z, (first, rest[0] if rest else None)
        )

    @property
    def projection(self) -> Projection:
        drawn, key = self.drawn, (self.across, self.up) if self.columns <= 2 else (0, 0)
        if key not in drawn.projections:
            if not self.dataset.classes:
                drawn.projections[key] = TubeProjection(
                    self.dataset, self.machine, self.svm, drawn.z, drawn.y
                )
            elif self.columns <= 2:
                drawn.projections[key] = self.two_columns
            else:
                drawn.projections[key] = ScoreProjection(self.machine, self.svm, drawn.z, drawn.f)
        return drawn.projections[key]

    def spots(self, projection: Projection) -> tuple[Floats, Floats]:
        x, y = projection.place(self.drawn.z)
        return x, y if self.dataset.classes else self.drawn.y

    def points(self, projection: Projection, only: Bools | None = None) -> Iterator[Mark]:
        drawn, (x, y) = self.drawn, self.spots(projection)
        shown, size = np.ones(len(x), dtype=bool) if only is None else only, marker_size(len(x))
        for k in self.svm.pair if self.dataset.classes else (None,):
            of = shown if k is None else shown & (drawn.y == k)
            yield Points(x[of], y[of], "muted" if k is None else k, size=size, rows=drawn.rows[of])

    def circled(
        self,
        projection: Projection,
        which: Bools,
        shape: Shape = "ring",
        spoils: tuple[str, ...] = (),
    ) -> Mark:
        x, y = self.spots(projection)
        size = marker_size(len(x)) * (1 if self.drawn.supports.sum() <= 25 else 0.75)
        return Points(x[which], y[which], "ink", shape, size, spoils=spoils)

    def crosses(self, projection: Projection, spoils: tuple[str, ...] = ()) -> Mark:
        wrong = (self.drawn.goals * self.drawn.f <= 0) & bool(self.dataset.classes)
        return self.circled(projection, wrong, "cross", spoils)

    def star(self, projection: Projection, spoils: tuple[str, ...] = ()) -> Mark:
        x, y = projection.place(self.query)
        # A question beyond the picture waits at its edge.
        x, y = (
            np.clip(at, axis.low, axis.high)
            for at, axis in ((x, projection.x_axis), (y, projection.y_axis))
        )
        movable = isinstance(projection, FeatureProjection)
        return Points(
            x,
            y,
            "accent",
            "star",
            rows=[QUERY] if movable else None,
            spoils=() if movable else spoils,
        )

    def segments(
        self,
        start: tuple[Floats, Floats],
        end: tuple[Floats, Floats],
        role: Role,
        width: float,
        spoils: tuple[str, ...] = (),
    ) -> Line:
        x, y = (
            np.column_stack([a, b, np.full(len(a), np.nan)]).ravel()
            for a, b in zip(start, end, strict=True)
        )
        return Line(x, y, role, width=width, spoils=spoils)

    def chart(self, projection: Projection, caption: Inline, *marks: Mark) -> Chart:
        keys: list[Inline] = [(projection.caption, caption)]
        if self.dataset.classes:
            keys.append(class_legend(self.dataset, self.svm.pair))
        if len(self.drawn.rows) < self.drawn.count:
            keys.append(f"{len(self.drawn.rows):,}\u00a0of\u00a0{self.drawn.count:,}\u00a0rows")
        return Chart(
            joined("\u2003", keys),
            projection.x_axis,
            projection.y_axis,
            marks,
            square=projection.square,
        )

    def picture(self, caption: Inline = (), *over: Mark, spoils: tuple[str, ...] = ()) -> Chart:
        """The model's street, under the rows."""
        projection = self.projection
        key = (
            Swatch("ink", "line"),
            "f\u00a0=\u00a00\u2003",
            Swatch("ink", "dash"),
            "f\u00a0=\u00a0±1",
        )
        if not self.dataset.classes:
            key = (Swatch("ink", "line"), "prediction\u2003", Swatch("ink", "dash"), "±ε")
        return self.chart(
            projection,
            caption or key,
            *projection.margin_marks(self.svm, spoils),
            *self.points(projection),
            self.crosses(projection, spoils),
            *over,
        )

    def rows_link(self, rows: Ints, description: str) -> Link:
        return Link(self.precision.count(len(rows)), Select(description, lambda: rows))
