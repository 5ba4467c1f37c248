"""One chart, live: its caption, its axes and its marks."""

from dataclasses import replace
from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, QSizeF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsTextItem
from numpy.typing import NDArray

from ..render.html import Html
from ..render.names import fitted
from ..render.scale import ticks, to_unit
from ..render.theme import Theme
from ..working.chart import Axis, Chart, Label, Mark, Points
from ..working.inline import plain
from .chart_items import items

#: A label this short may hold little but figures, so it is never shortened.
ALWAYS_WHOLE = 34


class Plot:
    """Made once and redrawn, since a pyqtgraph plot is slow to make."""

    chart: Chart

    def __init__(self, scene: QGraphicsScene) -> None:
        self.scene = scene
        self.caption = QGraphicsTextItem()
        self.item = pg.PlotItem(enableMenu=False)
        self.box = self.item.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self.item.hideButtons()
        self.drawn: list[QGraphicsItem] = []
        scene.addItem(self.caption)
        scene.addItem(self.item)

    def set_visible(self, visible: bool) -> None:
        self.caption.setVisible(visible)
        self.item.setVisible(visible)

    def draw(
        self, chart: Chart, room: QRectF, theme: Theme, font: QFont, lit: NDArray[np.bool_] | None
    ) -> None:
        self.chart = chart
        coming = "<br/><i>It fills in as you answer.</i>" * bool(chart.missing)
        self.caption.setFont(font)
        self.caption.setDefaultTextColor(QColor(theme.colour("ink")))
        self.caption.setHtml(f'<div dir="ltr">{Html(theme).inline(chart.caption)}{coming}</div>')
        self.caption.setTextWidth(room.width())
        self.caption.setPos(room.topLeft())
        room = room.adjusted(2, self.caption.boundingRect().height(), -theme.px(10), -2)
        taken = self._axis("left", chart.y, room, theme, font)
        under = self._axis("bottom", chart.x, room.adjusted(taken, 0, 0, 0), theme, font)
        if chart.square:
            side = max(min(room.width() - taken, room.height() - under), 1)
            room.setSize(QSizeF(side + taken, side + under))
            self._axis("left", chart.y, room, theme, font, taken)
            self._axis("bottom", chart.x, room.adjusted(taken, 0, 0, 0), theme, font, under)
        self.item.setGeometry(room)
        self.item.layout.activate()
        self.draw_marks(chart, theme, font, lit)

    def draw_marks(
        self, chart: Chart, theme: Theme, font: QFont, lit: NDArray[np.bool_] | None
    ) -> None:
        self.chart = chart
        for item in self.drawn:
            self.scene.removeItem(item)
        pixels = self.area.size().toSize()
        marks = [*self._halos(lit), *self._fitted(chart, QFontMetricsF(font))]
        self.drawn = [item for mark in marks for item in items(mark, chart, theme, font, pixels)]
        for order, item in enumerate(self.drawn):
            item.setZValue(order)
            item.setParentItem(self.box.childGroup)
            if isinstance(item, pg.TextItem):
                self._keep_inside(item, theme)

    def _fitted(self, chart: Chart, metrics: QFontMetricsF) -> list[Mark]:
        """The marks, with any line of a label shortened if the plot is too narrow for it."""
        labels = [mark for mark in chart.marks if isinstance(mark, Label)]
        lines = [(label, line) for label in labels for line in label.text.split("\n")]

        def fits(i: int, text: str) -> bool:
            if len(text) <= ALWAYS_WHOLE:
                return True
            label = lines[i][0]
            share = 1 - to_unit(chart.x, label.x)[0] if label.anchor[0] == 0 else 1
            return bool(metrics.horizontalAdvance(text) <= max(share, 0.5) * self.area.width())

        short = iter(fitted([line for _, line in lines], fits))
        return [
            replace(mark, text="\n".join(next(short) for _ in mark.text.split("\n")))
            if isinstance(mark, Label)
            else mark
            for mark in chart.marks
        ]

    def _keep_inside(self, label: pg.TextItem, theme: Theme) -> None:
        """A label that would be cut off slides in, over whatever is there."""
        size, area = label.textItem.boundingRect(), self.area
        width, height = size.width() / max(area.width(), 1), size.height() / max(area.height(), 1)
        left = label.x() - width * label.anchor.x()
        top = label.y() + height * label.anchor.y()
        dx, dy = max(0, min(left, 1 - width)) - left, min(1, max(top, height)) - top
        label.moveBy(dx, dy)
        if abs(dx) > width / 10:
            label.fill = pg.mkBrush(theme.colour("paper"))

    def _halos(self, lit: NDArray[np.bool_] | None) -> list[Mark]:
        """Rings around the selected rows."""
        halos: list[Mark] = []
        for mark in self.chart.marks if lit is not None else ():
            if isinstance(mark, Points) and mark.rows is not None and lit is not None:
                rows = np.asarray(mark.rows)
                of = (rows >= 0) & lit[rows]
                x, y, size = (
                    np.broadcast_to(v, rows.shape)[of] for v in (mark.x, mark.y, mark.size)
                )
                halos.append(Points(x, y, "accent", "ring", size))
        return halos

    def _axis(
        self,
        side: str,
        axis: Axis,
        room: QRectF,
        theme: Theme,
        font: QFont,
        thick: float | None = None,
    ) -> float:
        """Fits the axis's labels to the room, and returns how thick it is."""
        metrics, upright = QFontMetricsF(font), side == "left"
        line = metrics.height()
        length = (
            max(room.height() - (2.5 * line if self.chart.x.ticks != () else 0), line)
            if upright
            else room.width()
        )
        widest_end = max(
            (metrics.horizontalAdvance(text) for _, text in ticks(axis, 5)[:9]), default=0
        )
        chosen = ticks(
            axis,
            int(length / line / 1.5)
            if upright
            else int(length / line / max(2, widest_end / line + 0.6)),
        )
        widest = max((metrics.horizontalAdvance(text) for _, text in chosen), default=0)
        named = axis.ticks is not None and axis.step is not None
        needed = line * 0.95 if upright else min(widest + line / 2, 3.5 * line if named else np.inf)
        chosen = chosen[:: int(np.ceil(len(chosen) * needed / max(length, 1))) or 1]
        limit = (
            0.45 * room.width()
            if upright
            else length / max(len(chosen), 1) - 4
            if named
            else length
        )
        texts = fitted(
            [text for _, text in chosen],
            lambda _, text: metrics.horizontalAdvance(text) <= limit + 1,
        )
        labels = [(at, text) for (at, _), text in zip(chosen, texts, strict=True)]
        title = metrics.elidedText(plain(axis.title), Qt.ElideMiddle, length)

        drawn = self.item.getAxis(side)
        drawn.setTicks([[(at, f"\u200e{text}") for at, text in labels], []])
        drawn.setStyle(
            tickFont=font,
            tickLength=0 if axis.ticks is not None and upright else theme.px(4),
            hideOverlappingLabels=False,
            textFillLimits=[(0, 100)],
        )
        drawn.setPen(pg.mkPen(theme.colour("muted") if title or (chosen and not upright) else None))
        drawn.setTextPen(pg.mkPen(theme.colour("ink")))
        drawn.label.setFont(font)
        drawn.setLabel(escape(title) or None, color=theme.colour("ink"))
        thickness = (min(widest, limit) if upright else line) + theme.px(10) if chosen else 0
        thickness = thickness + line * bool(title) if thick is None else thick
        (drawn.setWidth if upright else drawn.setHeight)(thickness)
        return thickness

    @property
    def area(self) -> QRectF:
        """Where the unit square is on the screen."""
        return self.box.mapRectToScene(self.box.rect())

    def to_unit(self, place: QPointF) -> tuple[float, float]:
        area = self.area
        return (place.x() - area.left()) / area.width(), (area.bottom() - place.y()) / area.height()

    def to_screen(
        self, x: NDArray[np.float64], y: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        area = self.area
        return area.left() + x * area.width(), area.bottom() - y * area.height()
