"""The student's own line, and how wide a street it has."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...methods.arrays import Bools, Floats
from ...working.chart import Handle, Line, Mark
from ...working.inline import (
    Swatch,
    say,
)
from ...working.numbers import about, equals, number, relation
from ...working.steps import Block, Formula, Text
from .boards import Columns
from .scene import Scene


@dataclass(frozen=True)
class Attempt:
    """The student's line, in the coordinates in which distances are measured."""

    ends: Floats
    normal: Floats
    distances: Floats  # positive on a row's own side

    @classmethod
    def of(cls, scene: Scene) -> "Attempt":
        board = scene.two_columns
        ends = board.low + np.array(scene.view.line) * (board.high - board.low)
        along = ends[1] - ends[0]
        normal = (
            np.array([-along[1], along[0]]) / np.hypot(*along)
            if along.any()
            else np.array([0.0, 1.0])
        )
        distances = scene.drawn.goals * ((board.flat(scene.drawn.z) - ends[0]) @ normal)
        side = 1 if np.count_nonzero(distances > 0) >= np.count_nonzero(distances < 0) else -1
        return cls(ends, side * normal, side * distances)

    @property
    def wrong(self) -> Bools:
        return self.distances <= 0

    @property
    def width(self) -> float:
        """0 unless it separates the classes."""
        return max(2 * float(self.distances.min()), 0)

    def line(self, board: Columns, offset: float = 0) -> tuple[Floats, Floats]:
        along = np.array([self.normal[1], -self.normal[0]]) * 2 * (board.high - board.low)[0]
        return board.from_flat(self.ends[0] + offset * self.normal + np.array([-along, along]))


def own_line(scene: Scene) -> Iterator[Block]:
    attempt, board, drawn = Attempt.of(scene), scene.two_columns, scene.drawn
    yield Text(
        say(
            "Many lines may separate {} from {}. Think of a line as the middle of a street, as "
            "wide as it can be without touching a point. That width is its **margin**.",
            *map(scene.sheet.klass, scene.street.pair),
        )
    )
    yield Text("Drag the two handles in the picture. How wide a street can you find?", "hint")
    yield Formula(("width", "=", "2", "×", "distance to the nearest point"))
    marks: list[Mark] = [Line(*attempt.line(board), "accent", width=1.2), *scene.points(board)]
    if attempt.wrong.any():
        wrong = scene.rows_link(drawn.rows[attempt.wrong], "on the wrong side of your line")
        yield Text(
            say(
                "Points on the wrong side of this line: {}. It has no margin until there are none, "
                "and on some tables no line gets there.",
                wrong,
            ),
            "warning",
        )
        marks.append(scene.circled(board, attempt.wrong, "cross"))
    else:
        nearest = attempt.distances == attempt.distances.min()
        distance = scene.sheet.link(
            number(attempt.width / 2),
            "nearest to your line",
            lambda: np.isin(np.arange(len(scene.sheet)), drawn.rows[nearest]),
        )
        yield Formula(
            ("width", relation(distance), "2", "×", distance, *equals(number(attempt.width)))
        )
        edges = [
            Line(*attempt.line(board, side * attempt.width / 2), "accent", True, 0.7)
            for side in (-1, 1)
        ]
        marks = [*edges, *marks, scene.circled(board, nearest)]
    if scene.view.best:
        yield Text(say("Your best so far: {}.", about(number(scene.view.best))), "result")
    yield Text("A wide street leaves the most room for new points that differ a little from these.")
    if scene.symbol == "z":
        yield Text(
            "Distances are in standard deviations. The axes keep the table's own units.", "note"
        )
    if scene.columns > 2:
        yield Text(
            f"Your line uses the two columns drawn. The model may use all {scene.columns:,}.",
            "note",
        )
    handles = (
        Handle(x, y, "line", i)
        for i, (x, y) in enumerate(zip(*board.from_flat(attempt.ends), strict=True))
    )
    yield scene.chart(board, (Swatch("accent", "line"), "your line"), *marks, *handles)
