"""A chart's axes, and the area that they leave for its marks."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..working.chart import Axis, Chart
from ..working.inline import Inline, Name, plain
from .lettering import SIZES, Lettering, Words
from .scale import ticks
from .shapes import Box, PathShape, Shape, TextShape, parted
from .theme import Theme

#: The most of a chart's width that the names up its side may take.
WIDEST_NAMES = 0.42

Ticks = list[tuple[float, Words]]


def _spacing(places: list[float], length: float) -> float:
    return length * min((abs(b - a) for a, b in pairwise(places)), default=1)


def _text(axis: Axis, label: str) -> Inline:
    """Only the names of categories may be shortened, and never a figure."""
    return Name(label) if axis.ticks and any(char.isalpha() for char in label[-12:]) else label


class Axes:
    """The axes in this `room`. The marks' area starts no further left than `indent` into it."""

    def __init__(self, chart: Chart, room: Box, font: Lettering, indent: float = 0) -> None:
        self.chart, self.font, line = chart, font, font.line
        self.gap = gap = 0.35 * line
        has_ticks = chart.x.ticks != ()
        under = (line + gap) * has_ticks + line * bool(plain(chart.x.title)) + 2
        top = 0.5 * line if chart.y.ticks != () else 3
        height = max(room.height - top - under, 1)
        left, right = 3.0, 0.8 * line if has_ticks else 3
        for _ in range(1 + chart.square):  # a square that is narrow is also less high
            self.up = self._up(height, WIDEST_NAMES * room.width)
            widest = max((words.width + gap for _, words in self.up), default=0)
            left = max(widest + 1.1 * line * bool(plain(chart.y.title)) + 3, indent)
            width = max(room.width - left - right, 1)
            width, height = (min(width, height),) * 2 if chart.square else (width, height)
        self.indent = left
        spare = room.width - left - right - width
        self.area = Box(room.left + left + spare / 2, room.top + top, width, height)
        self.room, self.title_at = room, self.area.left - widest - 0.55 * line
        self.across = self._across()

    def _up(self, length: float, widest: float) -> Ticks:
        axis, line = self.chart.y, self.font.line
        found = self._thinned(ticks(axis, int(length / line / 2)), length, SIZES[-1] * line)
        high = min(_spacing([at for at, _ in found], length), 3 * line)
        return self._fitted(axis, found, widest, high)

    def _across(self) -> Ticks:
        axis, font, length = self.chart.x, self.font, self.area.width
        widest = max((font.width(text) for _, text in ticks(axis, 5)[:12]), default=0)
        found = ticks(axis, int(length / max(2.2 * font.line, widest + font.line)))
        widest = max((font.width(text) for _, text in found[:50]), default=0)
        named = any(isinstance(_text(axis, text), Name) for _, text in found[:50])
        least = min(widest, 4 * font.line) if named else widest
        least *= SIZES[-1] if named or axis.ticks else 1  # given ticks shrink before any is dropped
        found = self._thinned(found, length, least + self.gap)
        wide = _spacing([at for at, _ in found], length) - self.gap
        return self._fitted(axis, found, max(wide, least), font.line)

    def _fitted(self, axis: Axis, found: list[tuple[float, str]], *room: float) -> Ticks:
        texts = [_text(axis, text) for _, text in found]
        fitted = self.font.fit_all(texts, [(room[0], room[1])] * len(texts))
        return [(at, words) for (at, _), words in zip(found, fitted, strict=True)]

    @staticmethod
    def _thinned(
        found: list[tuple[float, str]], length: float, needed: float
    ) -> list[tuple[float, str]]:
        found = [(at, text) for at, text in found if -1e-6 <= at <= 1 + 1e-6]
        apart = max(_spacing([at for at, _ in found], length), 1e-3)
        return found[:: max(math.ceil(needed / apart - 1e-6), 1)]

    def shapes(self, theme: Theme, key: object) -> Iterator[Shape]:
        """Its lines, ticks and titles."""
        area, font, gap, ink = self.area, self.font, self.gap, theme.colour("ink")
        x_title, y_title = plain(self.chart.x.title), plain(self.chart.y.title)
        lines = []
        for at, words in self.across:
            x, half = area.left + at * area.width, words.width / 2
            lines.append([(x, area.bottom), (x, area.bottom + 0.7 * gap)])
            x = min(max(x, self.room.left + half), self.room.right - half)
            yield from words.shapes(x, area.bottom + gap, ink, key=("x", x_title, words.lines))
        for at, words in self.up:
            top = area.bottom - at * area.height - words.height / 2
            top = min(max(top, self.room.top), self.room.bottom - words.height)
            yield from words.shapes(area.left - gap, top, ink, 1, ("y", y_title, words.lines))
        if x_title:
            words = font.fit(self.chart.x.title, area.width, font.line)
            top = area.bottom + (font.line + gap) * bool(self.across)
            yield from words.shapes(area.left + area.width / 2, top, ink, key=(key, "x"))
        if y_title:
            words = font.fit(self.chart.y.title, area.height, font.line)
            middle, text = area.top + area.height / 2, " ".join(words.lines)
            yield TextShape(self.title_at, middle, text, ink, words.size, 0.5, True, key=(key, "y"))
        corner = area.left, area.bottom
        lines += [[corner, (area.right, area.bottom)]] * bool(self.across)
        lines += [[corner, (area.left, area.top)]] * bool(y_title)
        yield PathShape(parted(np.array(lines)), theme.colour("muted"), key=(key, "axes"))
