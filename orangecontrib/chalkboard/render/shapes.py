"""A chart for paper, as outlines and words in pixels from the top left. SVG and TikZ write them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from ..working.borders import Floats, borders
from ..working.chart import Bars, Chart, Cursor, Heatmap, Label, Line, Mark, Points
from ..working.inline import plain
from .raster import REGION, STRONGEST
from .scale import LINE_PX, POINT_PX, SHAPE_SIZES, bar_corners, ticks, to_unit
from .theme import Theme, shape
from .widths import guess_ems

WIDTH_PX, HEIGHT_PX, FONT_PX = 460, 240, 14
#: A field is drawn on at most this many cells each way, and a strength in this many shades.
MOST_CELLS, SHADES = 200, 8


@dataclass(frozen=True)
class PathShape:
    """Polygons or, with no `fill`, lines."""

    parts: list[Floats]
    stroke: str | None = None
    fill: str | None = None
    width: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class TextShape:
    """One line, with the middle of its height at `y`. `side` is 0, ½ or 1 of the way along it."""

    x: float
    y: float
    text: str
    colour: str
    side: float = 0.5
    upright: bool = False
    #: Long words are set smaller, as a share of the usual size, and never shortened.
    size: float = 1


Shape = PathShape | TextShape


def height_of(chart: Chart) -> int:
    """A chart's height on paper, in pixels."""
    if chart.x.ticks == () and chart.y.low > chart.y.high and not chart.square:  # lines, as of bars
        return round(min(26 * (chart.y.low - chart.y.high) + 14, 2 * HEIGHT_PX))
    return round(HEIGHT_PX * min(max(chart.weight, 1.4 if chart.square else 0.6), 1.5))


def _ring(corners: int, start: float, inner: float = 1) -> Floats:
    angles = np.radians(start) + np.arange(corners) * 2 * np.pi / corners
    return (
        np.column_stack([np.cos(angles), np.sin(angles)]) * np.resize([1, inner], corners)[:, None]
    )


_MARKERS = {
    "o": 0.85 * _ring(12, 0),
    "s": 1.05 * _ring(4, 45),
    "d": 1.05 * _ring(4, 0),
    "t1": 1.1 * _ring(3, -90),
    "t": 1.1 * _ring(3, 90),
    "t2": 1.1 * _ring(3, 0),
    "t3": 1.1 * _ring(3, 180),
    "star": _ring(10, -90, 0.42),
    "ring": 0.85 * _ring(20, 0),
    "box": 1.05 * _ring(4, 45),
    "cross": 0.6 * np.array([[-1, -1], [1, 1], [0, 0], [-1, 1], [1, -1]]),
}


def _width(text: str) -> float:
    return 0.92 * FONT_PX * guess_ems(text)


def _size(texts: Iterable[str], room: float) -> float:
    return min(1, room / max([1, *map(_width, texts)]))


def _box(x0: float, x1: float, y0: float, y1: float) -> Floats:
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]])


def _inside(x: Floats, y: Floats) -> list[Floats]:
    """The runs of a broken line that lie within the unit square."""
    points = np.column_stack(np.broadcast_arrays(x, y))
    start, move = points[:-1], np.diff(points, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        near, far = (-1e-9 - start) / move, (1 + 1e-9 - start) / move
    enters, leaves = (
        np.minimum(near, far).max(axis=1).clip(min=0),
        np.maximum(near, far).min(axis=1).clip(max=1),
    )
    kept = np.flatnonzero(enters <= leaves)
    goes_on = (np.diff(kept) == 1) & (leaves[kept[:-1]] == 1)
    return [
        np.vstack(
            [
                start[run[0]] + enters[run[0]] * move[run[0]],
                start[run] + leaves[run, None] * move[run],
            ]
        )
        for run in np.split(kept, np.flatnonzero(~goes_on) + 1)
        if len(run)
    ]


class Drawing:
    """The outlines and words of one chart, in the order in which they are drawn."""

    def __init__(self, chart: Chart, theme: Theme) -> None:
        self.chart, self.theme, self.height = chart, theme, height_of(chart)
        self.x_ticks, self.y_ticks = (
            _thinned(ticks(chart.x, 7), 8),
            _thinned(ticks(chart.y, 6), self.height // 18),
        )
        self.x_title, self.y_title = plain(chart.x.title), plain(chart.y.title)
        widest = max((_width(text) + 10 for _, text in self.y_ticks), default=0)
        self.left = min(widest, 0.45 * WIDTH_PX) + 20 * bool(self.y_title) + 6
        self.bottom = self.height - 20 * bool(self.x_ticks) - 20 * bool(self.x_title) - 6
        self.across, self.up = WIDTH_PX - self.left - 14, self.bottom - 8.0
        if chart.square:
            self.across = self.up = min(self.across, self.up)

    def place(self, unit: Floats) -> Floats:
        return np.asarray(unit) * (self.across, -self.up) + (self.left, self.bottom)

    def __iter__(self) -> Iterator[Shape]:
        for mark in self.chart.marks:
            yield from self._mark(mark)
        yield from self._axes()

    def _axes(self) -> Iterator[Shape]:
        ink, lines = self.theme.colour("ink"), []
        along = _size((text for _, text in self.x_ticks), self.across / max(len(self.x_ticks), 1))
        beside = _size((text for _, text in self.y_ticks), self.left - 20 * bool(self.y_title) - 8)
        for at, text in self.x_ticks:
            x = self.left + at * self.across
            lines.append(np.array([[x, self.bottom], [x, self.bottom + 4]]))
            yield TextShape(
                x,
                self.bottom + 14,
                text,
                ink,
                size=along if self.chart.x.step and self.chart.x.ticks else 1,
            )
        yield from (
            TextShape(self.left - 6, self.bottom - at * self.up, text, ink, 1, size=beside)
            for at, text in self.y_ticks
        )
        if self.x_title:
            yield TextShape(
                self.left + self.across / 2,
                self.bottom + 14 + 19 * bool(self.x_ticks),
                self.x_title,
                ink,
                size=_size([self.x_title], self.across),
            )
        if self.y_title:
            size = _size([self.y_title], self.up + 12)
            yield TextShape(
                10, self.bottom - self.up / 2, self.y_title, ink, upright=True, size=size
            )
        ends = [(1, 0)] * bool(self.x_ticks) + [(0, 1)] * bool(self.y_title)
        lines += [self.place(np.array([(0, 0), end])) for end in ends]
        yield PathShape(lines, self.theme.colour("muted"))

    def _mark(self, mark: Mark) -> Iterator[Shape]:
        chart, theme = self.chart, self.theme
        if isinstance(mark, Heatmap):
            yield from self._field(mark)
        elif isinstance(mark, Bars) and mark.role != "paper":
            corners = zip(*np.clip(bar_corners(mark, chart), 0, 1), strict=True)
            boxes = [self.place(_box(*own)) for own in corners]
            fill = theme.mixed(mark.role, 0.18) if mark.faint else theme.colour(mark.role)
            yield PathShape(boxes, None if mark.faint else theme.stroke(mark.role), fill)
        elif isinstance(mark, Line):
            runs = _inside(to_unit(chart.x, mark.x), to_unit(chart.y, mark.y))
            width = max(0.8 * LINE_PX * mark.width, 0.6)
            yield PathShape(
                [*map(self.place, runs)], theme.stroke(mark.role), None, width, mark.dashed
            )
        elif isinstance(mark, Points):
            yield from self._points(mark)
        elif isinstance(mark, Cursor):
            at = float(to_unit(chart.x, mark.x)[0].clip(0, 1))
            yield PathShape(
                [self.place(np.array([[at, 0], [at, 1]]))], theme.colour("accent"), width=2
            )
            yield from self._label(
                Label(0, 0, mark.text, (float(at > 0.6), 1), "accent", True), at, 1
            )
        elif isinstance(mark, Label):
            yield from self._label(mark, to_unit(chart.x, mark.x)[0], to_unit(chart.y, mark.y)[0])

    def _points(self, mark: Points) -> Iterator[Shape]:
        x, y, size = np.broadcast_arrays(
            to_unit(self.chart.x, mark.x), to_unit(self.chart.y, mark.y), mark.size
        )
        seen = (np.abs(x - 0.5) <= 0.501) & (np.abs(y - 0.5) <= 0.501)
        centres = self.place(np.column_stack([x, y])[seen])
        marker = _MARKERS.get(mark.shape, _MARKERS[shape(mark.role)[1]])
        radii = size[seen] * 0.45 * POINT_PX * SHAPE_SIZES[mark.shape]
        if mark.shape in ("class", "star"):
            parts = centres[:, None] + radii[:, None, None] * marker
            yield PathShape([*parts], self.theme.colour("ink"), self.theme.colour(mark.role), 0.6)
        else:
            marker = marker if mark.shape == "cross" else np.vstack([marker, marker[:1]])
            parts = centres[:, None] + radii[:, None, None] * marker
            yield PathShape([*parts], self.theme.stroke(mark.role), width=1.2)

    def _label(self, mark: Label, x: float, y: float) -> Iterator[Shape]:
        lines, (side, level) = mark.text.split("\n"), mark.anchor
        size = _size(lines, WIDTH_PX - self.left - 10)
        width, height = size * max(map(_width, lines)) + 8, 1.3 * FONT_PX * len(lines) + 2
        x, y = self.place(np.array([x, y]))
        left = min(max(x - side * width, self.left), max(WIDTH_PX - width - 1, self.left))
        top = min(max(y - (1 - level) * height, 1), self.bottom - height)
        stroke = self.theme.stroke(mark.role)
        if mark.boxed:
            yield PathShape(
                [_box(left, left + width, top, top + height)], stroke, self.theme.colour("paper")
            )
        colour, at = (
            self.theme.colour("ink") if mark.boxed else stroke,
            left + 4 + side * (width - 8),
        )
        for i, line in enumerate(lines):
            yield TextShape(at, top + 1 + 1.3 * FONT_PX * (i + 0.5), line, colour, side, size=size)

    def _field(self, field: Heatmap) -> Iterator[Shape]:
        values = np.asarray(field.values)
        if field.role is not None:
            values = np.round(values.clip(0, 1) * SHADES).astype(int)
        edges = []
        for axis, own, along in (
            (self.chart.x, field.x_edges, 1),
            (self.chart.y, field.y_edges, 0),
        ):
            unit, stride = (
                to_unit(axis, own).clip(0, 1),
                (values.shape[along] - 1) // MOST_CELLS + 1,
            )
            edges.append(np.append(unit[:-1:stride], unit[-1]))
            values = values[::stride] if along == 0 else values[:, ::stride]
        xs, ys = edges
        boxes: dict[int, list[Floats]] = {}
        for _, same in groupby(range(len(values)), lambda i: values[i].tobytes()):
            rows = list(same)
            ends = np.flatnonzero(np.diff(values[rows[0]], prepend=-2, append=-2))
            for start, end in pairwise(ends):
                box = _box(xs[start], xs[end], ys[rows[0]], ys[rows[-1] + 1])
                boxes.setdefault(int(values[rows[0], start]), []).append(self.place(box))
        for value, parts in sorted(boxes.items()):
            if field.role is not None:
                yield PathShape(
                    parts, fill=self.theme.mixed(field.role, value / SHADES * STRONGEST / 255)
                )
            elif value >= 0:
                yield PathShape(parts, fill=self.theme.mixed(value, REGION / 255))
        if field.role is None and field.bordered:
            yield PathShape(
                [*map(self.place, _inside(*borders(values, xs, ys)))], self.theme.colour("ink")
            )


def _thinned(found: list[tuple[float, str]], most: int) -> list[tuple[float, str]]:
    found = [(at, text) for at, text in found if -1e-6 <= at <= 1 + 1e-6]
    return found[:: (len(found) - 1) // most + 1 or 1]
