"""The planes in which a margin is drawn. Each shows the model itself, never a stand-in."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from contourpy import contour_generator
from scipy.spatial import KDTree

from ...methods.arrays import Floats
from ...methods.margins.machine import BinarySvm, SupportVectorMachine
from ...working.chart import Axis, Field, Line, Mark
from ...working.inline import Inline, Name
from ..dataset import Dataset
from ..plane import column_axis_of, numeric_axis, padded

#: Cells each way in the grid on which a curved street is traced.
GRID = 220
#: Seen end on, the picture stops at this f, so that the street stays wide enough to read.
FARTHEST = 6


def edge_lines(lines: dict[int, tuple[Floats, Floats]], spoils: tuple[str, ...]) -> Iterator[Mark]:
    """The middle of the street, at level 0, and its two edges."""
    for level, (x, y) in lines.items():
        yield Line(x, y, "ink", dashed=level != 0, width=0.7 if level else 1.2, spoils=spoils)


class Projection:
    """`z` are the drawn rows, as the model sees them."""

    x_axis: Axis
    y_axis: Axis
    square = False
    caption: Inline = ()

    def place(self, z: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def margin_marks(self, svm: BinarySvm, spoils: tuple[str, ...] = ()) -> Iterator[Mark]:
        raise NotImplementedError

    def foot(self, z: Floats, levels: Floats) -> tuple[Floats, Floats]:
        """For each point, the nearest place at which f has this level: −1, 0 or 1."""
        raise NotImplementedError


@dataclass
class FeatureProjection(Projection):
    """Two of the model's columns in their own units, to the scale on which it measures distance.

    The street can be drawn here only if they are all its columns.
    """

    dataset: Dataset
    machine: SupportVectorMachine
    own: BinarySvm
    z: Floats
    columns: tuple[int, int | None]

    square = True

    def __post_init__(self) -> None:
        encoding = self.machine.encoding
        self.centre, self.width = (
            np.array([blank if c is None else part[c] for c in self.columns])
            for part, blank in ((encoding.centre, 0.0), (encoding.width, 1.0))
        )
        flat = self.flat(self.z)
        middle, reach = (
            flat.min(axis=0) / 2 + flat.max(axis=0) / 2,
            np.ptp(flat, axis=0).max() * 0.6 or 1,
        )
        self.low, self.high = middle - reach, middle + reach
        self.x_axis, self.y_axis = (self._axis(side) for side in (0, 1))

    def _axis(self, side: int) -> Axis:
        low, high = (
            float(self.centre[side] + self.width[side] * end[side]) for end in (self.low, self.high)
        )
        if (c := self.columns[side]) is None:
            return Axis("", low, high, ticks=())
        return column_axis_of(self.dataset, self.machine.encoding, c, low, high)

    def flat(self, z: Floats) -> Floats:
        """The two columns of `z`."""
        return np.column_stack([np.zeros(len(z)) if c is None else z[:, c] for c in self.columns])

    def from_flat(self, flat: Floats) -> tuple[Floats, Floats]:
        x, y = (self.centre + self.width * flat).T
        return x, y

    def place(self, z: Floats) -> tuple[Floats, Floats]:
        return self.from_flat(self.flat(z))

    def _grid(self, svm: BinarySvm) -> tuple[Floats, Floats, Floats]:
        xs, ys = np.linspace(self.low, self.high, GRID).T
        if svm.w is not None:
            w = self.flat(svm.w[None])[0]
            return xs, ys, w[0] * xs + w[1] * ys[:, None] + svm.b
        up = ys * (self.columns[1] is not None)
        vectors = self.flat(self.machine.vectors_of(svm))
        return (
            xs,
            ys,
            self.machine.kernel.sums_on_grid(xs, up, vectors, svm.coefficients) + svm.b,
        )

    def _contours(self, xs: Floats, ys: Floats, f: Floats) -> dict[int, Floats]:
        tracer = contour_generator(xs, ys, f, line_type="Separate")
        gap = np.full((1, 2), np.nan)
        ends: list[int] | slice = (
            [0, -1] if self.own.w is not None else slice(None)
        )  # a straight line needs two
        return {
            level: np.vstack(
                [
                    gap,
                    *(
                        part
                        for line in tracer.lines(level)
                        for part in (np.asarray(line)[ends], gap)
                    ),
                ]
            )
            for level in (-1, 1, 0)
        }

    @cached_property
    def _own(self) -> tuple[tuple[Floats, Floats, Floats], dict[int, Floats]]:
        grid = self._grid(self.own)
        return grid, self._contours(*grid)

    def margin_marks(self, svm: BinarySvm, spoils: tuple[str, ...] = ()) -> Iterator[Mark]:
        (xs, _, f), contours = (
            self._own if svm is self.own else (grid := self._grid(svm), self._contours(*grid))
        )
        half = (xs[1] - xs[0]) / 2
        edges = self.from_flat(np.linspace(self.low - half, self.high + half, GRID + 1))
        sides = np.select([f < -1 - 1e-9, f > 1 + 1e-9], svm.pair, -1)
        yield Field(edges[0], edges[1], sides, bordered=False, spoils=spoils)
        if svm.norm:
            yield from edge_lines(
                {level: self.from_flat(line) for level, line in contours.items()}, spoils
            )

    def foot(self, z: Floats, levels: Floats) -> tuple[Floats, Floats]:
        svm, feet = self.own, self.flat(z)
        if svm.w is not None:
            return self.place(
                z + np.outer((levels - z @ svm.w - svm.b) / (svm.norm**2 or np.inf), svm.w)
            )
        for level, line in self._own[1].items():
            line = line[~np.isnan(line[:, 0])]
            if len(line):
                feet[levels == level] = line[KDTree(line).query(feet[levels == level])[1]]
        return self.from_flat(feet)


def main_direction(z: Floats, w: Floats | None) -> Floats:
    """The direction in which the points spread most, at right angles to `w`."""
    apart = z - z.mean(axis=0)
    if w is not None and w.any():
        apart -= np.outer(apart @ w, w) / (w @ w)
    direction = np.cos(np.arange(z.shape[1]))  # a fixed start, so that the picture never flips
    for _ in range(30):
        direction = (apart @ direction) @ apart
        direction /= np.abs(direction).max() or 1
    return direction / (np.linalg.norm(direction) or 1)


@dataclass
class ScoreProjection(Projection):
    """f itself goes up the page, so the street is level and true in any number of dimensions."""

    machine: SupportVectorMachine
    own: BinarySvm
    z: Floats
    f: Floats

    def __post_init__(self) -> None:
        self.direction = main_direction(self.z, self.own.w)
        along = self.z @ self.direction
        self.x_axis = Axis(
            "The rows' main other direction", *padded(along.min(), along.max()), ticks=()
        )
        low, high = np.clip([self.f.min(), self.f.max()], [-FARTHEST, 1.3], [-1.3, FARTHEST])
        self.y_axis = Axis("f(x)", *padded(low, high))
        beyond = int(np.sum((self.f < self.y_axis.low) | (self.f > self.y_axis.high)))
        self.caption = (
            f"The street, end on{f'; {beyond:,} rows lie farther out' * (beyond > 0)}.\u2003"
        )

    def place(self, z: Floats) -> tuple[Floats, Floats]:
        return z @ self.direction, self.f if z is self.z else self.machine.f(self.own, z)

    def margin_marks(self, svm: BinarySvm, spoils: tuple[str, ...] = ()) -> Iterator[Mark]:
        across, (low, high) = np.array([self.x_axis.low, self.x_axis.high]), svm.pair
        heights = [self.y_axis.low, -1, 1, self.y_axis.high]
        yield Field(across, heights, [[low], [-1], [high]], bordered=False, spoils=spoils)
        yield from edge_lines(
            {level: (across, np.full(2, float(level))) for level in (-1, 1, 0)}, spoils
        )

    def foot(self, z: Floats, levels: Floats) -> tuple[Floats, Floats]:
        return z @ self.direction, levels


@dataclass
class TubeProjection(Projection):
    """A number goes up the page: over its one numeric feature, or else over its prediction."""

    dataset: Dataset
    machine: SupportVectorMachine
    own: BinarySvm
    z: Floats
    y: Floats

    def __post_init__(self) -> None:
        encoding, dataset = self.machine.encoding, self.dataset
        self.single = len(encoding.feature) == 1 and encoding.category[0] < 0
        self.half_width = (self.machine.epsilon or 0) * self.machine.target_width
        x, guesses = self.place(self.z)
        self.x_axis = Axis("Prediction", *padded(x.min(), x.max()))
        if self.single:
            var = dataset.features[encoding.feature[0]]
            self.x_axis = numeric_axis(
                var,
                self.x_axis.low,
                self.x_axis.high,
                column=var.name if var.name in dataset.editable else None,
            )
        ends = padded(
            min(self.y.min(), guesses.min() - self.half_width),
            max(self.y.max(), guesses.max() + self.half_width),
        )
        self.y_axis = Axis(
            Name(dataset.target.name),
            *ends,
            column=dataset.target.name if dataset.target.name in dataset.editable else None,
        )

    def place(self, z: Floats) -> tuple[Floats, Floats]:
        """On the middle of the tube. The rows themselves stand at their true values."""
        guesses, encoding = self.machine.numbers(self.machine.f(self.own, z)), self.machine.encoding
        return encoding.centre[0] + encoding.width[0] * z[:, 0] if self.single else guesses, guesses

    def margin_marks(self, svm: BinarySvm, spoils: tuple[str, ...] = ()) -> Iterator[Mark]:
        x = y = np.linspace(self.x_axis.low, self.x_axis.high, GRID)
        if self.single:
            encoding = self.machine.encoding
            y = self.machine.numbers(
                self.machine.f(svm, ((x - encoding.centre[0]) / encoding.width[0])[:, None])
            )
        yield from edge_lines(
            {level: (x, y + level * self.half_width) for level in (-1, 1, 0)}, spoils
        )

    def foot(self, z: Floats, levels: Floats) -> tuple[Floats, Floats]:
        x, guesses = self.place(z)
        return x, guesses + levels * self.half_width
