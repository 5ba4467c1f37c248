"""One question among the rows: who is near, and how they vote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...methods.arrays import Floats, Ints, row_of
from ...methods.neighbours.vote import NearestNeighbours, NearestPoints
from ...working.chart import Chart, Line, Mark, Points
from ...working.inline import Inline, Swatch
from ...working.numbers import about, number
from ..base import StepContext
from ..dataset import Dataset, value_of
from ..plane import ScatterPlane, query_line
from .state import NeighbourState

#: The list goes on for this many rows past the k-th, so that a close-up has some around it.
BEYOND = 60
MOST_SPOKES, MOST_RINGS, CROWD = 60, 25, 100
#: A circle narrower than this share of the picture gets a close-up.
SMALL_CIRCLE = 0.07


@dataclass(frozen=True)
class NeighbourList:
    """Rows of the sheet, nearest first. `membership` is each one's share of a place among the k."""

    rows: Ints
    distance: Floats
    membership: Floats
    vote: Floats
    #: Its place in the list, from 1. Rows equally far away have the same.
    place: Ints

    @property
    def voters(self) -> int:
        return int(np.count_nonzero(self.membership))


class RowsOfPoints:
    """Which rows each of the record's points stands for."""

    def __init__(self, record: NearestNeighbours, dataset: Dataset) -> None:
        self._rows = dataset.used[np.argsort(record.point_of, kind="stable")]
        self._starts = np.cumsum(record.counts) - record.counts
        self._weights = dataset.weights

    def ranking(self, near: NearestPoints, k: int, by_distance: bool) -> NeighbourList:
        membership = near.memberships(k)[0]
        room = np.where(
            membership > 0, near.count[0], (k + BEYOND - near.passed[0, :-1]).clip(min=0)
        )
        counts = np.minimum(near.count[0], room)
        of = np.repeat(np.arange(len(counts)), counts)
        within = np.arange(len(of)) - (np.cumsum(counts) - counts)[of]
        rows = self._rows[self._starts[near.points[0, of]] + within]
        place = near.passed[0, near.ties[0][0, of]] + 1
        order = np.lexsort((rows, place))
        rows, of = rows[order], of[order]
        vote = membership[of] * near.pull(by_distance)[0, of] * self._weights[rows]
        return NeighbourList(rows, near.distance[0, of], membership[of], vote, place)


@dataclass(frozen=True)
class NeighbourContext(StepContext[NeighbourState]):
    """The question's nearest rows, and their vote."""

    record: NearestNeighbours
    rows_of_points: RowsOfPoints

    @cached_property
    def query(self) -> Floats:
        """With any unknown values filled in."""
        return self.record.space.filled(self.question.values)

    @cached_property
    def z(self) -> Floats:
        return self.record.space.points(self.query[None])

    @cached_property
    def near(self) -> NearestPoints:
        return next(self.record.near(self.z, min(self.record.k + BEYOND, len(self.record.y))))[1]

    @cached_property
    def ranking(self) -> NeighbourList:
        return self.rows_of_points.ranking(self.near, self.record.k, self.record.by_distance)

    @cached_property
    def outcome(self) -> tuple[float, Floats]:
        """The answer, and the votes behind it."""
        said, votes = self.record.answers(self.near, np.array([self.record.k]))
        return float(said[0, 0]), votes[:, 0, 0]

    @property
    def compared(self) -> int:
        """The row chosen, or else the nearest that is not the question itself."""
        row = self.state.compared
        if row is not None and row < len(self.dataset) and self.dataset.weights[row]:
            return row
        return int(self.ranking.rows[np.argmax(self.ranking.distance > 0)])

    @property
    def radius(self) -> float:
        return float(self.ranking.distance[self.ranking.voters - 1])

    @property
    def drawn(self) -> list[int]:
        return [self.across] if self.up is None else [self.across, self.up]

    @property
    def all_drawn(self) -> bool:
        return len(self.dataset.features) == len(self.drawn)

    def point(self, row: int) -> Floats:
        return self.record.space.points(row_of(self.dataset.table.X, row)[None])[0]

    def target_of(self, row: int) -> Inline:
        y = self.dataset.y[row]
        return (
            self.dataset.klass(int(y)) if self.dataset.classes else value_of(self.dataset.target, y)
        )

    def distance_at(self, i: int) -> Inline:
        return about(number(self.ranking.distance[i]))

    def plane(self, close_up: bool = False) -> ScatterPlane:
        """True to scale if both axes are numbers, so that the circle is round."""
        drawn, space = self.ranking.rows[: 5 * MOST_SPOKES], self.record.space
        wanted = np.append(drawn[: min(self.ranking.voters, MOST_SPOKES)], self.compared)
        dataset = self.dataset.including(wanted)
        plane = ScatterPlane(dataset, self.across, self.up, self.query)
        if self.up is not None and space.numeric[[self.across, self.up]].all():
            widths = space.width[self.across], space.width[self.up]
            plane.to_scale(widths)
            half = (plane.x_axis.high / 2 - plane.x_axis.low / 2) / widths[0]
            window = max(1.3 * self.radius, self.ranking.distance[len(drawn) - 1] / 1.5)
            if close_up and self.radius < SMALL_CIRCLE * half and 0 < window < half / 2:
                plane = ScatterPlane(
                    self.dataset.including(drawn, True), self.across, self.up, self.query
                )
                plane.to_scale(widths, window)
        return plane

    def spokes(self, plane: ScatterPlane, rows: Ints) -> list[Mark]:
        """The points, with these rows ringed and joined to the question. A crowd is faded."""
        chosen = np.isin(plane.dataset.sample, rows)
        x, y = plane.x[:-1][chosen & plane.drawn], plane.y[:-1][chosen & plane.drawn]
        marks = list(plane.points())
        if len(chosen) > CROWD:
            marks = [
                *plane.faded(np.ones(len(chosen), dtype=bool)),
                *plane.filled(chosen, 1),
            ]
        if len(x) <= MOST_RINGS:
            marks.append(Points(x, y, "ink", "ring", 0.9))
        if self.up is not None:
            xs, ys = (
                np.column_stack(np.broadcast_arrays(own[-1], ends, np.nan)).ravel()
                for own, ends in ((plane.x, x), (plane.y, y))
            )
            marks.insert(0, Line(xs, ys, "ink", width=0.6))
        elif plane.x_var.is_continuous:
            marks.append(
                query_line(self.dataset, self.across, self.query[self.across], plane.x_axis)
            )
        return marks

    def circle(self, plane: ScatterPlane) -> list[Mark]:
        """Everything as near as the k-th row: a circle, a diamond for Manhattan, or a band."""
        space, across = self.record.space, self.across
        reach = self.radius * space.width[across]
        if self.up is None and space.numeric[across]:
            x = np.repeat(self.query[across] + np.array([-reach, reach]), 3)
            y = np.tile([plane.y_axis.low, plane.y_axis.high, np.nan], 2)
        elif plane.square and self.up is not None:
            angles = np.linspace(0, 2 * np.pi, 121 if space.power == 2 else 5)
            x = self.query[across] + reach * np.cos(angles)
            y = self.query[self.up] + self.radius * space.width[self.up] * np.sin(angles)
        else:
            return []
        return [Line(x, y, "accent", dashed=not (self.all_drawn and plane.square))]

    def picture(self) -> Chart:
        """The question joined to its neighbours."""
        plane, ranking = self.plane(close_up=True), self.ranking
        marks = [
            *self.circle(plane),
            *self.spokes(plane, ranking.rows[: min(ranking.voters, MOST_SPOKES)]),
        ]
        caption: Inline = Swatch("ink", "ring" if ranking.voters <= MOST_RINGS else "line"), "votes"
        if not self.all_drawn:
            caption = caption, f": nearest in all {len(self.dataset.features):,} clues together"
        return plane.chart(caption, *marks, weight=2.4)
