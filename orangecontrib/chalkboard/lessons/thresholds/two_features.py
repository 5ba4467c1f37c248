"""Two features together: a line to try, and the line with the fewest mistakes."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from ...methods.arrays import Floats
from ...methods.lines import MOST_EXACT_POINTS, LineRule, line_through, side_of
from ...methods.thresholds import BranchClasses, tally
from ...working.blocks import Block, Formula, Text
from ...working.chart import QUERY, Axis, Chart, Handle, Heatmap, Line, Mark, Points
from ...working.inline import Command, Inline, Link, Swatch, joined, say, sentences
from ...working.numbers import bracketed, number
from .. import plane as planes
from ..choices import OwnLine, with_end
from ..dataset import Dataset
from .counting import LINE, OWN_LINE, error_keys, mistakes
from .state import ThresholdState

#: Cells each way in the tint under a line, which the line itself covers the edge of.
TINT = 200


class LinePlane:
    """The plane of a line's two columns, with every row's place in it."""

    def __init__(self, dataset: Dataset, best: LineRule) -> None:
        self.dataset, self.best, used = dataset, best, dataset.used
        self.points = best.points(dataset.table.X)
        self.drawn, self.labels = self.points[dataset.sample], dataset.y[dataset.sample]
        spans = [planes.padded(column.min(), column.max(), 0.08) for column in self.drawn.T]
        self.low, self.high = np.array(spans).T
        self._counted = self.points[used], dataset.y[used].astype(np.intp), dataset.weights[used]

    @cached_property
    def _axes(self) -> list[Axis]:
        axis = partial(planes.column_axis_of, self.dataset, self.best.encoding)
        spans = self.best.decoded(np.array([self.low, self.high]))
        return [axis(c, *span) for c, span in zip(self.best.columns, spans, strict=True)]

    def branch_classes(self, normal: Floats, offset: float) -> BranchClasses:
        """The classes of a line's two sides."""
        (points, y, w), costs = self._counted, self.best.branch_classes.costs
        return BranchClasses(tally(side_of(points, normal, offset), y, w, len(costs), 2), costs)

    def chart(
        self,
        normal: Floats,
        offset: float,
        branches: BranchClasses,
        spoils: tuple[str, ...],
        *over: Mark,
    ) -> Chart:
        """The rows on both sides of a line. The crosses on its mistakes give away the `spoils`."""
        dataset, decoded, labels = self.dataset, self.best.decoded, branches.labels
        edges = np.linspace(self.low, self.high, TINT + 1)
        cells = np.dstack(np.meshgrid(*(edges[:-1] / 2 + edges[1:] / 2).T))
        tint = labels[side_of(cells, normal, offset)]
        marks: list[Mark] = [Heatmap(*decoded(edges), tint, bordered=False)]
        if np.isfinite(offset):
            reach = np.array([normal[1], -normal[0]]) * 2 * np.abs([self.low, self.high]).max()
            marks.append(
                Line(*decoded(normal * offset + np.array([-reach, reach])), "ink", width=1.2)
            )
        shared = self.best.encoding.category[list(self.best.columns)] >= 0
        x, y = decoded(self.drawn + planes.scatter_within(len(self.drawn)) * 0.13 * shared)
        size = planes.marker_size(len(x))
        for k in dataset.classes:
            of = self.labels == k
            marks.append(Points(x[of], y[of], k, size=size, rows=dataset.sample[of]))
        wrong = labels[side_of(self.drawn, normal, offset)] != self.labels
        marks.append(Points(x[wrong], y[wrong], "ink", "cross", size, spoils=spoils))
        keys = [(Swatch("ink", "cross"), "wrong"), planes.class_legend(dataset, dataset.classes)]
        if len(x) < len(dataset.used):
            keys.append(f"{len(x):,}\u00a0of\u00a0{len(dataset.used):,}\u00a0rows")
        return Chart(joined("\u2003", keys), self._axes[0], self._axes[1], (*marks, *over))

    def star(self, values: Floats) -> Points:
        """The question's marker."""
        x, y = self.best.decoded(self.best.points(values[None]).clip(self.low, self.high))
        return Points(x, y, "accent", "star", rows=[QUERY])


def try_line(plane: LinePlane, line: OwnLine) -> Iterator[Block]:
    """The step in which the student drags a line, whose ends are in shares of the picture."""
    dataset, best, ends = (
        plane.dataset,
        plane.best,
        plane.low + np.array(line) * (plane.high - plane.low),
    )
    normal, offset = line_through(*ends)
    branches = plane.branch_classes(normal, offset)
    across, up = (planes.encoded_name(dataset, best.encoding, c) for c in best.columns)
    text = (
        "Two clues can do better than either alone. Draw the rows by {across} and {up}, and part "
        "them with a straight line: a **decision boundary**."
    )
    yield Text(say(text, across=across, up=up))
    yield from mistakes(dataset, branches, lambda: side_of(plane.points, normal, offset), OWN_LINE)
    yield Text("Drag the two handles in the picture. Choose other clues under Picture.", "hint")

    def move_end(which: int, across: float, up: float) -> Command:
        return ThresholdState.line.to(with_end(line, which, across, up))

    x, y = best.decoded(ends)
    handles = (Handle(x[i], y[i], partial(move_end, i)) for i in (0, 1))
    yield plane.chart(normal, offset, branches, error_keys(OWN_LINE)[:1], *handles)


def best_line(plane: LinePlane, in_use: bool) -> Iterator[Block]:
    """The step that shows the best line, which is `in_use` if it is the model."""
    dataset, best, branches = plane.dataset, plane.best, plane.best.branch_classes
    if best.exact:
        claim = sentences(
            "The search tries every way in which a straight line can part the rows.",
            "So no line costs less than this one."
            if branches.unequal_costs
            else "So no line makes fewer mistakes than this one.",
        )
        yield Text(claim)
    else:
        yield Text(
            f"With more than {MOST_EXACT_POINTS:,} different points, lines are turned round a "
            "sample of them. This line is good, but a better one may exist.",
            "warning",
        )
    if np.isfinite(best.offset):
        w, t = best.coefficients()
        flip = bool(w[np.abs(w).argmax()] < 0)  # so that the larger weight reads as +1
        w, t, sign = (-w, -t, " > ") if flip else (w, t, " ≥ ")
        names = (planes.encoded_factor(dataset, best.encoding, c) for c in best.columns)
        terms: list[Inline] = [(bracketed(number(v)), "\u202f×\u202f", next(names)) for v in w]
        klass = dataset.klass(branches.labels[int(not flip)])
        yield Formula((*joined("+", terms), sign, number(t), " means ", klass))
    yield from mistakes(dataset, branches, lambda: best.branches(dataset.table.X), LINE)
    if dataset.has_unknown[best.encoding.feature].any():
        yield Text("An unknown value stands at its column's mean.", "note")
    if any(dataset.features[j].is_time for j in best.encoding.feature):
        yield Text("In the formula, a date counts in seconds since the start of 1970.", "note")
    if not in_use:
        link = Link("Put this line on the output", ThresholdState.rule.to("line"), button=True)
        yield Text(link, "hint")
    yield plane.chart(best.normal, best.offset, branches, error_keys(LINE)[:1])
