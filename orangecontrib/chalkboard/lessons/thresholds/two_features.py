"""Two features together: a line to try, and the line with the fewest mistakes."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from ...methods.arrays import Floats
from ...methods.lines import MOST_EXACT_POINTS, LineRule, side_of
from ...methods.thresholds import BranchClasses, tally
from ...working.chart import QUERY, Axis, Chart, Field, Handle, Line, Mark, Points
from ...working.inline import Command, Inline, Link, Swatch, say
from ...working.numbers import bracketed, number
from ...working.steps import Block, Formula, Text
from ..choices import OwnLine, with_end
from ..dataset import Dataset
from ..plane import (
    class_legend,
    column_axis_of,
    encoded_factor,
    encoded_name,
    marker_size,
    padded,
    scatter_within,
)
from .counting import mistakes, priced
from .state import ThresholdState

#: Cells each way in the tint under a line, which the line itself covers the edge of.
TINT = 200


class LinePlane:
    """The plane of a line's two columns, with every row's place in it."""

    def __init__(self, dataset: Dataset, best: LineRule) -> None:
        self.dataset, self.best = dataset, best
        self.points = best.points(dataset.table.X)
        self.drawn, self.labels = self.points[dataset.sample], dataset.y[dataset.sample]
        self.low, self.high = np.array(
            [padded(column.min(), column.max(), 0.08) for column in self.drawn.T]
        ).T
        self.centre, self.width = (
            part[list(best.columns)] for part in (best.encoding.centre, best.encoding.width)
        )
        self._counted = (
            self.points[dataset.used],
            dataset.y[dataset.used].astype(np.intp),
            dataset.weights[dataset.used],
        )

    def shown(self, points: Floats) -> tuple[Floats, Floats]:
        x, y = (self.centre + self.width * points).T
        return x, y

    @cached_property
    def axes(self) -> list[Axis]:
        spans = self.shown(np.array([self.low, self.high]))
        return [
            column_axis_of(self.dataset, self.best.encoding, c, *span)
            for c, span in zip(self.best.columns, spans, strict=True)
        ]

    def through(self, line: OwnLine) -> tuple[Floats, float, Floats]:
        """The normal, offset and two ends of a line given in shares of the picture."""
        ends = self.low + np.array(line) * (self.high - self.low)
        dx, dy = ends[1] - ends[0]
        normal = np.array([-dy, dx]) / np.hypot(dx, dy) if dx or dy else np.array([0.0, 1.0])
        return normal, float(normal @ ends[0]), ends

    def branch_classes(self, normal: Floats, offset: float) -> BranchClasses:
        points, y, w = self._counted
        costs = self.best.branch_classes.costs
        return BranchClasses(tally(side_of(points, normal, offset), y, w, len(costs), 2), costs)

    def chart(
        self,
        normal: Floats,
        offset: float,
        branch_classes: BranchClasses,
        spoils: tuple[str, ...],
        *over: Mark,
    ) -> Chart:
        edges = np.linspace(self.low, self.high, TINT + 1)
        middles = edges[:-1] / 2 + edges[1:] / 2
        sides = (normal[0] * middles[:, 0] + normal[1] * middles[:, 1, None] >= offset).astype(int)
        marks: list[Mark] = [
            Field(*self.shown(edges), branch_classes.labels[sides], bordered=False)
        ]
        if np.isfinite(offset):
            reach = np.array([normal[1], -normal[0]]) * 2 * np.abs([self.low, self.high]).max()
            marks.append(
                Line(*self.shown(normal * offset + np.array([-reach, reach])), "ink", width=1.2)
            )
        shared = self.best.encoding.category[list(self.best.columns)] >= 0
        x, y = self.shown(self.drawn + scatter_within(len(self.drawn)) * 0.13 * shared)
        size = marker_size(len(x))
        for k in self.dataset.classes:
            of = self.labels == k
            marks.append(Points(x[of], y[of], k, size=size, rows=self.dataset.sample[of]))
        wrong = branch_classes.labels[side_of(self.drawn, normal, offset)] != self.labels
        marks.append(Points(x[wrong], y[wrong], "ink", "cross", size, spoils=spoils))
        some = f"\u2003{len(x):,}\u00a0of\u00a0{len(self.dataset.used):,}\u00a0rows" * (
            len(x) < len(self.dataset.used)
        )
        caption = (
            Swatch("ink", "cross"),
            "wrong\u2003",
            class_legend(self.dataset, self.dataset.classes),
            some,
        )
        return Chart(caption, self.axes[0], self.axes[1], (*marks, *over))

    def name(self, side: int) -> Inline:
        return encoded_name(self.dataset, self.best.encoding, self.best.columns[side])

    def star(self, values: Floats) -> Points:
        x, y = self.shown(self.best.points(values[None]).clip(self.low, self.high))
        return Points(x, y, "accent", "star", rows=[QUERY])

    def in_own_units(self) -> tuple[Floats, float]:
        """w and t, such that the second side is where w · x ≥ t."""
        varies = self.best.encoding.scale.spread[list(self.best.columns)] > 0
        w = self.best.normal / self.width * varies
        size = np.abs(w).max() or 1
        return w / size, float((self.best.offset + w @ self.centre) / size)


def try_line(line_plane: LinePlane, line: OwnLine) -> Iterator[Block]:
    normal, offset, ends = line_plane.through(line)
    branch_classes = line_plane.branch_classes(normal, offset)
    yield Text(
        say(
            "Two clues can do better than either alone. Draw the rows by {} and {}, and part them "
            "with a straight line: a **decision boundary**.",
            line_plane.name(0),
            line_plane.name(1),
        )
    )
    yield from mistakes(
        line_plane.dataset,
        branch_classes,
        lambda: side_of(line_plane.points, normal, offset),
        "own line",
    )
    yield Text("Drag the two handles in the picture. Choose other clues under Picture.", "hint")

    def move_end(which: int, across: float, up: float) -> Command:
        return ThresholdState.line.to(with_end(line, which, across, up))

    handles = (
        Handle(x, y, partial(move_end, i))
        for i, (x, y) in enumerate(zip(*line_plane.shown(ends), strict=True))
    )
    yield line_plane.chart(normal, offset, branch_classes, ("own line mistakes",), *handles)


def best_line(line_plane: LinePlane, in_use: bool) -> Iterator[Block]:
    best, dataset = line_plane.best, line_plane.dataset
    if best.exact:
        yield Text(
            "The search tries every way in which a straight line can part the rows. So no line "
            f"{'costs less' if priced(dataset, best.branch_classes) else 'makes fewer mistakes'}"
            " than this one."
        )
    else:
        yield Text(
            f"With more than {MOST_EXACT_POINTS:,} different points, lines are turned round a "
            "sample of them. This line is good, but a better one may exist.",
            "warning",
        )
    if np.isfinite(best.offset):
        w, t = line_plane.in_own_units()
        flip = bool(w[np.abs(w).argmax()] < 0)  # so that the larger weight reads as +1
        w, t = (-w, -t) if flip else (w, t)
        terms = [
            (bracketed(number(weight)), "\u202f×\u202f", encoded_factor(dataset, best.encoding, c))
            for weight, c in zip(w, best.columns, strict=True)
        ]
        yield Formula(
            (
                terms[0],
                "+",
                terms[1],
                " > " if flip else " ≥ ",
                number(t),
                " means ",
                dataset.klass(best.branch_classes.labels[int(not flip)]),
            )
        )
    yield from mistakes(
        dataset,
        best.branch_classes,
        lambda: side_of(line_plane.points, best.normal, best.offset),
        "line",
    )
    if dataset.has_unknown[best.encoding.feature].any():
        yield Text("An unknown value stands at its column's mean.", "note")
    if any(dataset.features[j].is_time for j in best.encoding.feature):
        yield Text("In the formula, a date counts in seconds since the start of 1970.", "note")
    if not in_use:
        yield Text(
            Link("Put this line on the output", ThresholdState.rule.to("line"), button=True), "hint"
        )
    yield line_plane.chart(best.normal, best.offset, best.branch_classes, ("line mistakes",))
