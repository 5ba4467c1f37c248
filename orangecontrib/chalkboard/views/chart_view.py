"""A step's charts, one above another, and what the mouse does to them."""

from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QContextMenuEvent, QMouseEvent, QResizeEvent, QWheelEvent
from AnyQt.QtWidgets import QApplication, QMenu
from numpy.typing import NDArray

from ..render.scale import LABEL_PX, POINT_PX, bar_corners, from_unit, to_unit
from ..render.theme import Theme
from ..working.chart import QUERY, Bars, Chart, Cursor, Handle, Points
from ..working.commands import AddPoint, AskRow, DeletePoint, MovePoint, RelabelPoint, SetClues
from ..working.inline import Action, Command
from .controls import literal, sized
from .plot import Plot

MOST_CLASSES_IN_A_MENU = 30
#: Long enough for 100 rounds of boosting on 200 rows, which drawing meanwhile would slow.
MS_TO_WAIT_FOR_THE_MODEL = 50


@dataclass(frozen=True)
class PointerTarget:
    """What is under the mouse. `chart` is kept, so a drag keeps the scale that it began with."""

    plot: Plot
    chart: Chart
    place: QPointF
    row: int | None = None
    cursor: Cursor | None = None
    handle: Handle | None = None
    action: Action | None = None

    def values(self, place: QPointF) -> dict[str, float]:
        """The table's values at `place`, by column."""
        axes = zip((self.chart.x, self.chart.y), self.plot.to_unit(place), strict=True)
        return {axis.column: from_unit(axis, unit) for axis, unit in axes if axis.column}


class ChartView(pg.GraphicsView):
    """Draws charts, and turns clicks and drags on them into commands."""

    acted = Signal(object)

    def __init__(self) -> None:
        self.charts: tuple[Chart, ...] = ()
        super().__init__()
        self.setAccessibleName("The picture")
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.NoFocus)
        self.plots: list[Plot] = []
        self.theme = Theme()
        self.lit: NDArray[np.bool_] | None = None
        #: The classes that a point can be given.
        self.class_names: list[str] = []
        self._held: PointerTarget | None = None
        self._dragging = False
        self._at = QPointF()
        # A dragged point is drawn with the model's answer to it, or alone if that is slow to come.
        self._catch_up = QTimer(self, singleShot=True, interval=MS_TO_WAIT_FOR_THE_MODEL)
        self._catch_up.timeout.connect(lambda: self.follow_drag(self.charts))

    def sizeHint(self) -> QSize:
        return QSize(320, 240)

    def show_charts(
        self, charts: tuple[Chart, ...], theme: Theme, lit: NDArray[np.bool_] | None
    ) -> None:
        self.charts, self.theme, self.lit = charts, theme, lit
        self.setBackground(theme.colour("paper"))
        if not self.follow_drag(charts):
            self._draw()

    def _draw(self) -> None:
        while len(self.plots) < len(self.charts):
            self.plots.append(Plot(self.scene()))
        for i, plot in enumerate(self.plots):
            plot.set_visible(i < len(self.charts))
        font, top = sized(self, self.theme.px(LABEL_PX)), 4.0
        rows: list[list[tuple[Plot, Chart]]] = []
        for plot, chart in zip(self.plots, self.charts, strict=False):
            if not (chart.beside and rows):
                rows.append([])
            rows[-1].append((plot, chart))
        whole = sum(row[0][1].weight for row in rows)
        for row in rows:
            width, height = (
                (self.width() - 8) / len(row),
                (self.height() - 8) * row[0][1].weight / whole,
            )
            for i, (plot, chart) in enumerate(row):
                plot.draw(
                    chart, QRectF(4 + i * width, top, width, height), self.theme, font, self.lit
                )
            top += height

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.charts:
            self._draw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def hit(self, place: QPointF) -> PointerTarget | None:
        for plot, chart in zip(self.plots, self.charts, strict=False):
            if plot.area.contains(place):
                return self._hit_in(PointerTarget(plot, chart, place))
        return None

    def _hit_in(self, nothing: PointerTarget) -> PointerTarget:
        plot, chart, place = nothing.plot, nothing.chart, nothing.place
        reach = self.theme.px(POINT_PX)
        for mark in chart.marks:
            if isinstance(mark, Handle):
                at = plot.to_screen(to_unit(chart.x, mark.x), to_unit(chart.y, mark.y))
                if np.hypot(at[0] - place.x(), at[1] - place.y())[0] <= 1.3 * reach:
                    return replace(nothing, handle=mark)
        row, distance = _nearest_row(nothing)
        cursor = next((mark for mark in chart.marks if isinstance(mark, Cursor)), None)
        if cursor is not None:
            x = plot.to_screen(to_unit(chart.x, cursor.x), np.zeros(1))[0][0]
            on_handle = place.y() < plot.area.top() + 2 * reach and abs(x - place.x()) < 6 * reach
            if on_handle or abs(x - place.x()) < min(reach, distance - 4):
                return replace(nothing, cursor=cursor)
        if distance <= reach:
            return replace(nothing, row=row)
        x, y = plot.to_unit(place)
        for mark in chart.marks:
            if isinstance(mark, Bars) and mark.actions:
                x0, x1, y0, y1 = bar_corners(mark, chart)
                inside = ((x - x0) * (x - x1) <= 0) & ((y - y0) * (y - y1) <= 0)
                if inside.any():
                    return replace(nothing, action=mark.actions[int(inside.argmax())])
        # A click on nothing brings the line there, unless it may be adding a point.
        return nothing if chart.editable else replace(nothing, cursor=cursor)

    def _place(self, event: QMouseEvent | QContextMenuEvent) -> QPointF:
        return self.mapToScene(self.viewport().mapFromGlobal(_global(event)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.LeftButton:
            self._held, self._dragging = self.hit(self._place(event)), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place, held = self._place(event), self._held
        if held is None:
            self.viewport().setCursor(_pointer(self.hit(place)))
            return
        moved = (place - held.place).manhattanLength()
        self._dragging |= moved >= QApplication.startDragDistance() / 2
        if self._dragging and held.cursor:
            self._send_cursor(held, held.cursor, place)
        elif self._dragging and held.handle:
            shares = (min(max(share, 0.02), 0.98) for share in held.plot.to_unit(place))
            self.acted.emit(held.handle.moved(*shares))
        elif self._dragging and held.row is not None and held.chart.editable:
            self._at = place
            if not self._catch_up.isActive():
                self._catch_up.start()
            self.acted.emit(_move(held.row, held.values(place), dropped=False))
        elif self._dragging and held.chart.turns:
            moved = np.subtract(held.plot.to_unit(place), held.plot.to_unit(held.place))
            self.acted.emit(held.chart.turns(*moved.tolist()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place, held, self._held = self._place(event), self._held, None
        if held is None:
            return
        if held.cursor:
            self._send_cursor(held, held.cursor, place)
        elif self._dragging and held.row is not None and held.chart.editable:
            self.acted.emit(_move(held.row, held.values(place), dropped=True))
        elif held.row is not None and held.row != QUERY:
            self.acted.emit(AskRow(held.row))
        elif held.action:
            self.acted.emit(held.action)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        hit = self.hit(self._place(event))
        if hit and hit.chart.editable and hit.row is None and event.button() == Qt.LeftButton:
            self.acted.emit(AddPoint(hit.values(hit.place), _nearest_row(hit, of_table=True)[0]))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if menu := self.menu_at(self._place(event)):
            menu.setAttribute(Qt.WA_DeleteOnClose)
            menu.popup(_global(event))

    def menu_at(self, place: QPointF) -> QMenu | None:
        hit = self.hit(place)
        if hit is None or not hit.chart.editable or hit.row == QUERY:
            return None
        classes = list(enumerate(self.class_names[:MOST_CLASSES_IN_A_MENU]))
        entries: list[tuple[str, Command]]
        if hit.row is not None:
            entries = [(f"Delete row {hit.row + 1:,}", DeletePoint(hit.row))]
            entries += [(f"Make it {name}", RelabelPoint(hit.row, k)) for k, name in classes]
        else:
            spot = hit.values(place), _nearest_row(hit, of_table=True)[0]
            entries = [(f"Add {name} here", AddPoint(*spot, k)) for k, name in classes]
            entries = entries or [("Add a point here", AddPoint(*spot))]
        menu = QMenu(self)
        for text, command in entries:
            menu.addAction(literal(text)).triggered.connect(lambda _, c=command: self.acted.emit(c))
        return menu

    def _send_cursor(self, held: PointerTarget, cursor: Cursor, place: QPointF) -> None:
        value = from_unit(held.chart.x, held.plot.to_unit(place)[0])
        self.acted.emit(cursor.moved(value))

    def follow_drag(self, charts: tuple[Chart, ...]) -> bool:
        """Redraws the chart in which a point is being dragged, on the axes that it began with."""
        held = self._held
        if not (held and self._dragging and held.row is not None and held.chart.editable):
            return False
        self._catch_up.stop()
        which = self.plots.index(held.plot)
        chart = charts[which] if which < len(charts) else held.chart
        axes = zip(
            (held.chart.x, held.chart.y), np.clip(held.plot.to_unit(self._at), 0, 1), strict=True
        )
        x, y = (axis.low * (1 - share) + axis.high * share for axis, share in axes)
        marks = [
            replace(mark, x=np.where(it, x, mark.x), y=np.where(it, y, mark.y))
            if isinstance(mark, Points) and (it := np.asarray(mark.rows) == held.row).any()
            else mark
            for mark in chart.marks
        ]
        moved = replace(held.chart, marks=tuple(marks))
        self.charts = (*self.charts[:which], moved, *self.charts[which + 1 :])
        held.plot.draw_marks(moved, self.theme, sized(self, self.theme.px(LABEL_PX)), self.lit)
        return True


def _move(row: int, values: dict[str, float], dropped: bool) -> Command:
    return SetClues(values) if row == QUERY else MovePoint(row, values, dropped)


def _global(event: QMouseEvent | QContextMenuEvent) -> object:
    return (
        event.globalPosition().toPoint() if hasattr(event, "globalPosition") else event.globalPos()
    )


def _nearest_row(hit: PointerTarget, of_table: bool = False) -> tuple[int | None, float]:
    """The row whose point is nearest on the screen, and how many pixels away it is."""
    best: tuple[int | None, float] = None, np.inf
    for mark in hit.chart.marks:
        if (
            isinstance(mark, Points)
            and mark.rows is not None
            and len(rows := np.asarray(mark.rows))
        ):
            x, y = hit.plot.to_screen(to_unit(hit.chart.x, mark.x), to_unit(hit.chart.y, mark.y))
            distance = np.hypot(x - hit.place.x(), y - hit.place.y())
            i = int(distance.argmin())
            if distance[i] <= best[1] and not (of_table and rows[i] == QUERY):
                best = int(rows[i]), float(distance[i])
    return best


def _pointer(hit: PointerTarget | None) -> object:
    if hit is None:
        return Qt.ArrowCursor
    if hit.cursor:
        return Qt.SizeHorCursor
    if hit.handle or hit.chart.turns:
        return Qt.OpenHandCursor
    return Qt.ArrowCursor if hit.row is None and hit.action is None else Qt.PointingHandCursor
