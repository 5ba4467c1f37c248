"""Each kind of mark as pyqtgraph items in the unit square."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QRectF, QSize, Qt
from AnyQt.QtGui import QColor, QFont, QPainterPath, QPen
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsPathItem

from ..render.raster import raster
from ..render.scale import LINE_PX, POINT_PX, SHAPE_SIZES, bar_corners, to_unit
from ..render.theme import Theme, shape
from ..working.chart import Bars, Chart, Cursor, Handle, Heatmap, Label, Line, Mark, Points

#: Fewer points than this are drawn as shapes, which stay sharp in a saved image.
MOST_UNCACHED_POINTS = 80


def _cross() -> QPainterPath:
    path = QPainterPath()
    for y in (-0.4, 0.4):
        path.moveTo(-0.4, y)
        path.lineTo(0.4, -y)
    return path


_SYMBOLS = {"cross": _cross(), "star": "star", "ring": "o", "box": "s"}


def _pen(colour: str, width: float, theme: Theme, dashed: bool = False) -> QPen:
    style = Qt.DashLine if dashed else Qt.SolidLine
    return pg.mkPen(colour, width=max(1, width * theme.zoom), style=style)


def items(
    mark: Mark, chart: Chart, theme: Theme, font: QFont, pixels: QSize
) -> Iterator[QGraphicsItem]:
    """The scene's items for one mark."""
    if isinstance(mark, Heatmap):
        image = raster(mark, chart, theme, max(pixels.width(), 1), max(pixels.height(), 1))
        yield pg.ImageItem(image, axisOrder="row-major", levels=(0, 255), rect=QRectF(0, 0, 1, 1))
    elif isinstance(mark, Bars):
        yield _bars(mark, chart, theme)
    elif isinstance(mark, Points):
        yield _points(mark, chart, theme)
    elif isinstance(mark, Line):
        pen = _pen(theme.stroke(mark.role), LINE_PX * mark.width, theme, mark.dashed)
        x, y = to_unit(chart.x, mark.x), to_unit(chart.y, mark.y)
        yield pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True)
    elif isinstance(mark, Label):
        yield _label(mark, to_unit(chart.x, mark.x)[0], to_unit(chart.y, mark.y)[0], theme, font)
    elif isinstance(mark, Handle):
        yield _points(Points(mark.x, mark.y, "accent", "ring"), chart, theme)
        yield _points(Points(mark.x, mark.y, "accent"), chart, theme)
    elif isinstance(mark, Cursor):
        at = to_unit(chart.x, mark.x)[0]
        yield pg.PlotCurveItem([at, at], [0, 1], pen=_pen(theme.colour("accent"), 3, theme))
        handle = Label(0, 0, f"↔ {mark.text}", (float(at > 0.6), 1), "accent", boxed=True)
        yield _label(handle, at, 0.995, theme, font)


def _bars(mark: Bars, chart: Chart, theme: Theme) -> QGraphicsItem:
    path = QPainterPath()
    for x0, x1, y0, y1 in zip(*bar_corners(mark, chart), strict=True):
        path.addRect(QRectF(x0, y0, x1 - x0, y1 - y0))
    item = QGraphicsPathItem(path)
    fill = QColor(theme.colour(mark.role))
    fill.setAlpha(45 if mark.faint else 255)
    item.setBrush(fill)
    item.setPen(pg.mkPen(None) if mark.faint else _pen(theme.stroke(mark.role), 1, theme))
    return item


def _points(mark: Points, chart: Chart, theme: Theme) -> QGraphicsItem:
    x, y = np.broadcast_arrays(to_unit(chart.x, mark.x), to_unit(chart.y, mark.y))
    sizes = np.round(np.asarray(mark.size) * POINT_PX * SHAPE_SIZES[mark.shape] * theme.zoom)
    outlined = mark.shape in ("cross", "ring", "hollow", "box")
    width = 1.8 * float(np.asarray(mark.size).mean()) if outlined and len(x) else 0.8
    edge = theme.stroke(mark.role) if outlined else theme.colour("paper" if theme.dark else "ink")
    return pg.ScatterPlotItem(
        x=x,
        y=y,
        size=sizes if sizes.ndim else float(sizes),
        symbol=_SYMBOLS.get(mark.shape, shape(mark.role)[1]),
        pen=_pen(edge, width, theme),
        brush=None if outlined else pg.mkBrush(theme.colour(mark.role)),
        antialias=True,
        useCache=len(x) > MOST_UNCACHED_POINTS,
    )


def _label(mark: Label, x: float, y: float, theme: Theme, font: QFont) -> QGraphicsItem:
    item = pg.TextItem(
        mark.text,
        color=theme.colour("ink") if mark.boxed else theme.stroke(mark.role),
        anchor=(mark.anchor[0], 1 - mark.anchor[1]),
        border=_pen(theme.stroke(mark.role), 1.5, theme) if mark.boxed else None,
        fill=theme.colour("paper") if mark.boxed else None,
    )
    item.textItem.document().setDocumentMargin(theme.px(2 if mark.boxed else 4))
    item.setFont(font)
    item.setPos(x, y)
    return item
