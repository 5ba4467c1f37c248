"""One question among the rows: who is near, and how they vote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...methods.arrays import Floats, Ints, row_of
from ...methods.neighbours.vote import Near, Neighbourhood
from ...working.chart import Chart, Line, Mark, Points
from ...working.inline import Inline, Swatch
from ...working.numbers import about, number
from ..base import View
from ..plane import Plane, query_line
from ..sheet import Sheet, value_of

#: The list goes on for this many rows past the k-th, so that a close-up has some around it.
BEYOND = 60
MOST_SPOKES, MOST_RINGS, CROWD = 60, 25, 100
#: A circle narrower than this share of the picture gets a close-up.
SMALL_CIRCLE = 0.07


@dataclass(frozen=True)
class NeighbourView(View):
    #: The row whose distance is written out.
    compared: int | None = None


@dataclass(frozen=True)
class Ranking:
    """Rows of the sheet, nearest first. `seat` is each one's share of a place among the k."""

    rows: Ints
    distance: Floats
    seat: Floats
    vote: Floats
    #: Its place in the list, from 1. Rows equally far away have the same.
    place: Ints

    @property
    def voters(self) -> int:
        return int(np.count_nonzero(self.seat))


class Roll:
    """Which rows each of the record's points stands for."""

    def __init__(self, record: Neighbourhood, sheet: Sheet) -> None:
        self._rows = sheet.used[np.argsort(record.point_of, kind="stable")]
        self._starts = np.cumsum(record.counts) - record.counts
        self._weights = sheet.weights

    def ranking(self, near: Near, k: int, by_distance: bool) -> Ranking:
        seat = near.seats(k)[0]
        room = np.where(seat > 0, near.count[0], (k + BEYOND - near.passed[0, :-1]).clip(min=0))
        counts = np.minimum(near.count[0], room)
        of = np.repeat(np.arange(len(counts)), counts)
        within = np.arange(len(of)) - (np.cumsum(counts) - counts)[of]
        rows = self._rows[self._starts[near.points[0, of]] + within]
        place = near.passed[0, near.ties[0][0, of]] + 1
        order = np.lexsort((rows, place))
        rows, of = rows[order], of[order]
        vote = seat[of] * near.pull(by_distance)[0, of] * self._weights[rows]
        return Ranking(rows, near.distance[0, of], seat[of], vote, place)


@dataclass(frozen=True)
class Scene:
    record: Neighbourhood
    sheet: Sheet
    roll: Roll
    view: NeighbourView
    across: int
    up: int | None

    @cached_property
    def query(self) -> Floats:
        """With any unknown values filled in."""
        return self.record.space.filled(self.view.question.values)

    @cached_property
    def z(self) -> Floats:
        return self.record.space.points(self.query[None])

    @cached_property
    def near(self) -> Near:
        return next(self.record.near(self.z, min(self.record.k + BEYOND, len(self.record.y))))[1]

    @cached_property
    def ranking(self) -> Ranking:
        return self.roll.ranking(self.near, self.record.k, self.record.by_distance)

    @cached_property
    def outcome(self) -> tuple[float, Floats]:
        """The answer, and the votes behind it."""
        said, votes = self.record.answers(self.near, np.array([self.record.k]))
        return float(said[0, 0]), votes[:, 0, 0]

    @property
    def compared(self) -> int:
        """The row chosen, or else the nearest that is not the question itself."""
        row = self.view.compared
        if row is not None and row < len(self.sheet) and self.sheet.weights[row]:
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
        return len(self.sheet.features) == len(self.drawn)

    def point(self, row: int) -> Floats:
        return self.record.space.points(row_of(self.sheet.table.X, row)[None])[0]

    def target_of(self, row: int) -> Inline:
        y = self.sheet.y[row]
        return self.sheet.klass(int(y)) if self.sheet.classes else value_of(self.sheet.target, y)

    def distance_at(self, i: int) -> Inline:
        return about(number(self.ranking.distance[i]))

    def plane(self, close_up: bool = False) -> Plane:
        """True to scale if both axes are numbers, so that the circle is round."""
        drawn, space = self.ranking.rows[: 5 * MOST_SPOKES], self.record.space
        wanted = np.append(drawn[: min(self.ranking.voters, MOST_SPOKES)], self.compared)
        sheet = self.sheet.including(wanted)
        plane = Plane(sheet, self.across, self.up, self.query)
        if self.up is not None and space.numeric[[self.across, self.up]].all():
            widths = space.width[self.across], space.width[self.up]
            plane.to_scale(widths)
            half = (plane.x_axis.high / 2 - plane.x_axis.low / 2) / widths[0]
            window = max(1.3 * self.radius, self.ranking.distance[len(drawn) - 1] / 1.5)
            if close_up and self.radius < SMALL_CIRCLE * half and 0 < window < half / 2:
                plane = Plane(self.sheet.including(drawn, True), self.across, self.up, self.query)
                plane.to_scale(widths, window)
        return plane

    def spokes(self, plane: Plane, rows: Ints) -> list[Mark]:
        """The points, with these rows ringed and joined to the question. A crowd is faded."""
        chosen = np.isin(plane.sheet.sample, rows)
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
            marks.append(query_line(self.sheet, self.across, self.query[self.across], plane.x_axis))
        return marks

    def circle(self, plane: Plane) -> list[Mark]:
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
            caption = caption, f": nearest in all {len(self.sheet.features):,} clues together"
        return plane.chart(caption, *marks, weight=2.4)
