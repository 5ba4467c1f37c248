"""What the mouse does to a step's charts."""

from dataclasses import dataclass, replace

import numpy as np
from AnyQt.QtCore import QPoint, QPointF, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QContextMenuEvent, QMouseEvent
from AnyQt.QtWidgets import QApplication, QMenu
from numpy.typing import NDArray

from ..render.drawing import Drawing
from ..render.scale import from_unit
from ..render.shapes import MarkerShape
from ..render.theme import Theme
from ..working.chart import QUERY, Chart, Cursor, Handle, Pile
from ..working.commands import AddPoint, AskRow, DeletePoint, MovePoint, RelabelPoint, SetClues
from ..working.inline import Action, Command
from .chart_canvas import ChartCanvas
from .controls import literal

MOST_CLASSES_IN_A_MENU = 30


@dataclass(frozen=True)
class PointerTarget:
    """What is under the mouse. `drawing` is kept, so a drag keeps the scale that it began with."""

    drawing: Drawing
    which: int
    place: QPointF
    row: int | None = None
    cursor: Cursor | None = None
    handle: Handle | None = None
    action: Action | None = None

    @property
    def chart(self) -> Chart:
        return self.drawing.chart

    def to_unit(self, place: QPointF) -> tuple[float, float]:
        return self.drawing.area.to_unit(place.x(), place.y())

    def values(self, place: QPointF) -> dict[str, float]:
        """The table's values at `place`, by column."""
        axes = zip((self.chart.x, self.chart.y), self.to_unit(place), strict=True)
        return {axis.column: from_unit(axis, unit) for axis, unit in axes if axis.column}


class ChartView(ChartCanvas):
    """Turns clicks and drags on the charts into commands."""

    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        #: The classes that a point can be given.
        self.class_names: list[str] = []
        self._held: PointerTarget | None = None
        self._dragging = False
        self._at = QPointF()

    @property
    def is_held(self) -> bool:
        return self._held is not None

    def show_charts(
        self, charts: tuple[Chart, ...], theme: Theme, lit: NDArray[np.bool_] | None, arrives: bool
    ) -> None:
        if not self.follow_drag(charts):
            super().show_charts(charts, theme, lit, arrives)
        if self._dragging and self.is_held:
            self.come_to_rest()

    def hit(self, place: QPointF) -> PointerTarget | None:
        for i, drawing in enumerate(self.drawings):
            if drawing.area.holds(place.x(), place.y()):
                return self._hit_in(PointerTarget(drawing, i, place))
        return None

    def _hit_in(self, nothing: PointerTarget) -> PointerTarget:
        drawing, chart, reach = nothing.drawing, nothing.chart, nothing.drawing.marker
        x, y = nothing.place.x(), nothing.place.y()
        for mark in chart.marks:
            if isinstance(mark, Handle) and (
                np.hypot(*(drawing.place(mark.x, mark.y)[0] - (x, y))) <= 1.3 * reach
            ):
                return replace(nothing, handle=mark)
        row, distance = _nearest_row(nothing)
        cursor = next((mark for mark in chart.marks if isinstance(mark, Cursor)), None)
        if cursor is not None:
            away = abs(drawing.place(cursor.x, chart.y.low)[0, 0] - x)
            on_handle = y < drawing.area.top + 2 * reach and away < 6 * reach
            if on_handle or away < min(reach, distance - 4):
                return replace(nothing, cursor=cursor)
        action = next((own for box, own in reversed(drawing.targets) if box.holds(x, y)), None)
        if action is not None and (distance > reach or row == QUERY or _is_piled(chart)):
            return replace(nothing, action=action)
        if distance <= reach:
            return replace(nothing, row=row)
        # A click on nothing brings the line there, unless it may be adding a point.
        return nothing if chart.editable else replace(nothing, cursor=cursor)

    def _place(self, event: QMouseEvent | QContextMenuEvent) -> QPointF:
        return QPointF(self.mapFromGlobal(_global(event)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.LeftButton:
            self._held, self._dragging = self.hit(self._place(event)), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place, held = self._place(event), self._held
        if held is None:
            self.setCursor(_pointer(self.hit(place)))
            return
        moved = (place - held.place).manhattanLength()
        self._dragging |= moved >= QApplication.startDragDistance() / 2
        if self._dragging and held.cursor:
            self._send_cursor(held, held.cursor, place)
        elif self._dragging and held.handle:
            shares = (min(max(share, 0.02), 0.98) for share in held.to_unit(place))
            self.acted.emit(held.handle.moved(*shares))
        elif self._dragging and held.row is not None and held.chart.editable:
            self._at = place
            self._carry(held)
            self.acted.emit(_move(held.row, held.values(place), dropped=False))
        elif self._dragging and held.chart.turns:
            moved = np.subtract(held.to_unit(place), held.to_unit(held.place))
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
        value = from_unit(held.chart.x, held.to_unit(place)[0])
        self.acted.emit(cursor.moved(value))

    def follow_drag(self, charts: tuple[Chart, ...]) -> bool:
        """Redraws the chart in which a point is being dragged, on the axes that it began with."""
        held = self._held
        if not (held and self._dragging and held.row is not None and held.chart.editable):
            return False
        which, was = held.which, held.drawing
        chart = charts[which] if which < len(charts) else held.chart
        moved = replace(held.chart, marks=chart.marks)
        self.charts = (*self.charts[:which], moved, *self.charts[which + 1 :])
        self.drawings[which] = Drawing(
            moved, self.theme, was.axes.room, was.font, was.marker, self.lit, was.axes.indent
        )
        self._carry(held)
        return True

    def _carry(self, held: PointerTarget) -> None:
        """Puts the dragged point under the mouse, without waiting for the model to follow."""
        drawing = self.drawings[held.which]
        at = drawing.area.place(*np.clip(held.to_unit(self._at), 0, 1))
        drawing.shapes = [
            replace(shape, centres=np.where((shape.rows == held.row)[:, None], at, shape.centres))
            if isinstance(shape, MarkerShape) and shape.rows is not None
            else shape
            for shape in drawing.shapes
        ]
        self.come_to_rest()


def _is_piled(chart: Chart) -> bool:
    """A pile is full of markers, and a click on one of those is meant for the pile."""
    return any(isinstance(mark, Pile) for mark in chart.marks)


def _move(row: int, values: dict[str, float], dropped: bool) -> Command:
    return SetClues(values) if row == QUERY else MovePoint(row, values, dropped)


def _global(event: QMouseEvent | QContextMenuEvent) -> QPoint:
    return (
        event.globalPosition().toPoint() if hasattr(event, "globalPosition") else event.globalPos()
    )


def _nearest_row(hit: PointerTarget, of_table: bool = False) -> tuple[int | None, float]:
    """The row whose point is nearest on the screen, and how many pixels away it is."""
    best: tuple[int | None, float] = None, np.inf
    for shape in hit.drawing.shapes:
        if isinstance(shape, MarkerShape) and shape.rows is not None and len(shape.rows):
            distance = np.hypot(*(shape.centres - (hit.place.x(), hit.place.y())).T)
            i = int(distance.argmin())
            if distance[i] <= best[1] and not (of_table and shape.rows[i] == QUERY):
                best = int(shape.rows[i]), float(distance[i])
    return best


def _pointer(hit: PointerTarget | None) -> object:
    if hit is None:
        return Qt.ArrowCursor
    if hit.cursor:
        return Qt.SizeHorCursor
    if hit.handle or hit.chart.turns:
        return Qt.OpenHandCursor
    return Qt.ArrowCursor if hit.row is None and hit.action is None else Qt.PointingHandCursor
