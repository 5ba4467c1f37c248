"""The student's own line, and how wide a street it has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...methods.arrays import Bools, Floats
from ...working.chart import Handle, Line, Mark
from ...working.inline import (
    Command,
    Swatch,
    say,
)
from ...working.numbers import about, equals, number, relation
from ...working.steps import Block, Formula, Text
from ..choices import OwnLine, with_end
from .context import MarginContext
from .projections import FeatureProjection
from .state import MarginState


@dataclass(frozen=True)
class StudentLine:
    """The student's line, in the coordinates in which distances are measured."""

    ends: Floats
    normal: Floats
    distances: Floats  # positive on a row's own side

    @classmethod
    def of(cls, context: MarginContext, line: OwnLine | None = None) -> "StudentLine":
        projection = context.two_columns
        ends = projection.low + np.array(line or context.state.line) * (
            projection.high - projection.low
        )
        along = ends[1] - ends[0]
        normal = (
            np.array([-along[1], along[0]]) / np.hypot(*along)
            if along.any()
            else np.array([0.0, 1.0])
        )
        distances = context.drawn.goals * ((projection.flat(context.drawn.z) - ends[0]) @ normal)
        side = 1 if np.count_nonzero(distances > 0) >= np.count_nonzero(distances < 0) else -1
        return cls(ends, side * normal, side * distances)

    @property
    def wrong(self) -> Bools:
        return self.distances <= 0

    @property
    def width(self) -> float:
        """0 unless it separates the classes."""
        return max(2 * float(self.distances.min()), 0)

    def line(self, projection: FeatureProjection, offset: float = 0) -> tuple[Floats, Floats]:
        along = (
            np.array([self.normal[1], -self.normal[0]]) * 2 * (projection.high - projection.low)[0]
        )
        return projection.from_flat(self.ends[0] + offset * self.normal + np.array([-along, along]))


def _move_end(context: MarginContext, which: int, across: float, up: float) -> Command:
    """Moves one end of the student's line, and offers its margin as the widest so far."""
    line = with_end(context.state.line, which, across, up)
    return MarginState.line.to(line) + MarginState.best.to(
        (context.points_checksum, StudentLine.of(context, line).width)
    )


def own_line(context: MarginContext) -> Iterator[Block]:
    attempt, projection, drawn = StudentLine.of(context), context.two_columns, context.drawn
    yield Text(
        say(
            "Many lines may separate {} from {}. Think of a line as the middle of a street, as "
            "wide as it can be without touching a point. That width is its **margin**.",
            *map(context.dataset.klass, context.svm.pair),
        )
    )
    yield Text("Drag the two handles in the picture. How wide a street can you find?", "hint")
    yield Formula(("width", "=", "2", "×", "distance to the nearest point"))
    marks: list[Mark] = [
        Line(*attempt.line(projection), "accent", width=1.2),
        *context.points(projection),
    ]
    if attempt.wrong.any():
        wrong = context.rows_link(drawn.rows[attempt.wrong], "on the wrong side of your line")
        yield Text(
            say(
                "Points on the wrong side of this line: {}. It has no margin until there are none, "
                "and on some tables no line gets there.",
                wrong,
            ),
            "warning",
        )
        marks.append(context.circled(projection, attempt.wrong, "cross"))
    else:
        nearest = attempt.distances == attempt.distances.min()
        distance = context.dataset.link(
            number(attempt.width / 2),
            "nearest to your line",
            lambda: np.isin(np.arange(len(context.dataset)), drawn.rows[nearest]),
        )
        yield Formula(
            ("width", relation(distance), "2", "×", distance, *equals(number(attempt.width)))
        )
        edges = [
            Line(*attempt.line(projection, side * attempt.width / 2), "accent", True, 0.7)
            for side in (-1, 1)
        ]
        marks = [*edges, *marks, context.circled(projection, nearest)]
    if context.best_width:
        yield Text(say("Your best so far: {}.", about(number(context.best_width))), "result")
    yield Text("A wide street leaves the most room for new points that differ a little from these.")
    if context.symbol == "z":
        yield Text(
            "Distances are in standard deviations. The axes keep the table's own units.", "note"
        )
    if context.columns > 2:
        yield Text(
            f"Your line uses the two columns drawn. The model may use all {context.columns:,}.",
            "note",
        )
    handles = (
        Handle(x, y, partial(_move_end, context, i))
        for i, (x, y) in enumerate(zip(*projection.from_flat(attempt.ends), strict=True))
    )
    yield context.chart(projection, (Swatch("accent", "line"), "your line"), *marks, *handles)
