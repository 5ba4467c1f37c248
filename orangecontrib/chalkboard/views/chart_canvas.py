"""A step's charts, painted, with their captions and the motion from the picture before."""

import time
from collections.abc import Sequence

import numpy as np
from AnyQt.QtCore import QPoint, QPointF, Qt, QTimer
from AnyQt.QtGui import QColor, QPainter, QPaintEvent, QTextDocument
from AnyQt.QtWidgets import QWidget
from numpy.typing import NDArray

from ..render.axes import Axes
from ..render.drawing import Drawing
from ..render.html import Html
from ..render.layout import rooms, share_an_axis
from ..render.lettering import Lettering
from ..render.motion import Motion
from ..render.shapes import Box, Shape
from ..render.theme import Theme
from ..working.chart import Chart
from .controls import sized
from .painting import ShapePainter, measure_of

#: How long a motion takes, and a frame of it. Pictures that follow one another faster just change.
SECONDS, MS_A_FRAME, QUICK_SECONDS = 0.33, 16, 0.12
#: The size of a label and of a marker, before any zoom, in a room of about this many pixels.
LABEL_PX, MARKER_PX, USUAL_ROOM = 17, 15, 480
#: A caption takes no more than this share of its chart's height, if it can be set smaller.
MOST_CAPTION = 0.2


class ChartCanvas(QWidget):
    """Paints charts. Its `drawings` are where things end up, even while they are on their way."""

    def __init__(self) -> None:
        super().__init__(accessibleName="The picture")
        self.setAttribute(Qt.WA_OpaquePaintEvent)
        self.charts: tuple[Chart, ...] = ()
        self.drawings: list[Drawing] = []
        self.captions: list[tuple[QPointF, QTextDocument]] = []
        self.theme = Theme()
        self.lit: NDArray[np.bool_] | None = None
        self.moves = True
        self.motion: Motion | None = None
        self._painter = ShapePainter(self.theme, "")
        self._drawn_for, self._origin = self.geometry(), (list[Shape](), QPoint())
        self._began = self._last_shown = 0.0
        self._frames = QTimer(self, interval=MS_A_FRAME, timerType=Qt.PreciseTimer)
        self._frames.timeout.connect(self._tick)
        self._documents: dict[tuple[str, int, int], QTextDocument] = {}

    @property
    def shapes(self) -> list[Shape]:
        return [shape for drawing in self.drawings for shape in drawing.shapes]

    def show_charts(
        self, charts: tuple[Chart, ...], theme: Theme, lit: NDArray[np.bool_] | None, arrives: bool
    ) -> None:
        """A picture that `arrives` is another step's. Otherwise a motion goes on to its new end."""
        now, looks_change = time.monotonic(), theme.dark != self.theme.dark
        if arrives or (self.motion is None and now - self._last_shown > QUICK_SECONDS):
            on_show = [s for s, _ in self.motion.at(self._share, False)] if self.motion else None
            self._origin, self._began = (on_show or self.shapes, self._drawn_for.topLeft()), now
        elif self.motion is None:
            self._origin = [], QPoint()
        self.charts, self.theme, self.lit, self._last_shown = charts, theme, lit, now
        self.lay_out()
        old, corner = self._origin
        if self.moves and old and charts and self.isVisible() and not looks_change:
            shift = corner - self.pos()
            self.motion = Motion(old, self.shapes, (shift.x(), shift.y()))
            self._began = time.monotonic() if self._began == now else self._began
            self._frames.start()
        else:
            self.come_to_rest()

    @property
    def _share(self) -> float:
        return min((time.monotonic() - self._began) / SECONDS, 1)

    def _tick(self) -> None:
        if self._share == 1:
            self.come_to_rest()
        self.update()

    def come_to_rest(self) -> None:
        self._frames.stop()
        self.motion, self._origin = None, ([], QPoint())
        self._painter.keep_only(self.shapes)
        self.update()

    def lay_out(self) -> None:
        theme, family, charts = self.theme, self.font().family(), self.charts
        if (theme, family) != (self._painter.theme, self._painter.family):
            self._painter = ShapePainter(theme, family)
        self._drawn_for, font = (
            self.geometry(),
            Lettering(theme.px(LABEL_PX), measure_of(family), True),
        )
        whole = Box(6, 4, max(self.width() - 12, 20), max(self.height() - 8, 20))
        boxes = rooms(charts, whole, font.line) if charts else []
        documents = self._captions(charts, boxes)
        under = []
        for box, document in zip(boxes, documents, strict=True):
            level = (d for b, d in zip(boxes, documents, strict=True) if b.top == box.top)
            high = max(d.size().height() for d in level) * (not document.isEmpty())
            under.append(
                Box(box.left, box.top + high, box.width - 6, max(box.height - high - 4, 20))
            )
        aligned = len(charts) > 1 and share_an_axis(charts)
        indent = (
            max(Axes(*own, font).indent for own in zip(charts, under, strict=True))
            if aligned
            else 0
        )
        self.captions = [(QPointF(b.left, b.top), d) for b, d in zip(boxes, documents, strict=True)]
        self.drawings = [
            Drawing(chart, theme, box, font, self._marker(box), self.lit, indent)
            for chart, box in zip(charts, under, strict=True)
        ]

    def _marker(self, room: Box) -> float:
        share = (room.width * room.height) ** 0.5 / USUAL_ROOM
        return MARKER_PX * self.theme.zoom**0.75 * min(max(share, 0.75), 1.25)

    def _captions(self, charts: Sequence[Chart], boxes: Sequence[Box]) -> list[QTextDocument]:
        known, self._documents, documents = self._documents, {}, []
        for chart, box in zip(charts, boxes, strict=True):
            coming = "&nbsp;&nbsp; <i>It fills in as you answer.</i>" * bool(chart.missing)
            words = Html(self.theme).inline(chart.caption) + coming
            html = f'<div dir="ltr" style="color: {self.theme.colour("ink")}">{words}</div>'
            key = html, self.theme.px(LABEL_PX), int(box.width)
            if (document := known.get(key)) is None:
                document = QTextDocument()
                document.setDocumentMargin(2)
                document.setHtml(html)
                document.setTextWidth(box.width - 6 - key[1] * (len(charts) > 1))
                for share in (1, 0.88, 0.76):
                    document.setDefaultFont(sized(self, self.theme.px(share * LABEL_PX)))
                    if document.size().height() <= max(MOST_CAPTION * box.height, 2.6 * key[1]):
                        break
            self._documents[key] = document
            documents.append(document)
        return documents

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(self.theme.colour("paper")))
        painter.setRenderHint(QPainter.Antialiasing)
        frame = self.motion.at(self._share) if self.motion else ((s, 1.0) for s in self.shapes)
        for shape, opacity in frame:
            self._painter.paint(painter, shape, opacity)
        painter.setOpacity(1)
        for corner, document in self.captions:
            painter.translate(corner)
            document.drawContents(painter)
            painter.translate(-corner)
        painter.end()
