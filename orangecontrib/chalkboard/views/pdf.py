"""A handout as PDF, printed by Qt from the same rich text as the screen."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from AnyQt.QtCore import QBuffer, QByteArray, QCoreApplication, QMarginsF, QRectF, Qt
from AnyQt.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from AnyQt.QtSvg import QSvgRenderer
from AnyQt.QtWidgets import QApplication

from ..render.html import TEXT_PX, Html, stylesheet
from ..render.paper import WIDTH_PX, height_of
from ..render.svg import svg
from ..render.theme import Theme
from ..render.widths import TextMeasure
from ..working.blocks import Text
from ..working.chart import Chart
from ..working.handout import Handout, Section, runs_of

#: Pixels to the inch, which makes the text about 10.5 points.
RESOLUTION = 124
GAP, FOOTER, SHRUNK = 18, 30, 0.91


@cache
def _application() -> QApplication:
    """Qt aborts if it prints without one. On Linux there may be no display for it to use."""
    return QApplication(
        ["chalkboard", *(["-platform", "offscreen"] if sys.platform == "linux" else [])]
    )


@dataclass(frozen=True)
class _Piece:
    """Text, and any pictures side by side under it, which a page break never parts."""

    document: QTextDocument
    #: Each picture's caption, its SVG and its height.
    pictures: tuple[tuple[QTextDocument, bytes, float], ...] = ()

    @property
    def top(self) -> float:
        return 0 if self.document.isEmpty() else self.document.size().height()

    @property
    def height(self) -> float:
        return self.top + max(
            (text.size().height() + own for text, _, own in self.pictures), default=0
        )


class _Printer:
    def __init__(self, writer: QPdfWriter) -> None:
        self.writer, self.painter = writer, QPainter(writer)
        self.width, self.room = writer.width(), writer.height() - FOOTER
        self.y, self.page = 0.0, 1
        self.font = QFont(QGuiApplication.font())
        self.font.setPixelSize(TEXT_PX)
        metrics = QFontMetricsF(self.font)
        self.ruler = TextMeasure(
            self.width / TEXT_PX - 1, cache(lambda text: metrics.horizontalAdvance(text) / TEXT_PX)
        )
        self.context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette(self.context.palette)  # the application's may be dark
        palette.setColor(QPalette.Text, QColor(Theme().colour("ink")))
        self.context.palette = palette

    def text(self, body: str, share: float = 1) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(self.font)
        document.setDefaultStyleSheet(stylesheet(Theme()))
        document.setDocumentMargin(3)
        document.setTextWidth(self.width * share)
        document.setHtml(f'<body class="chalkboard" dir="ltr">{body}</body>')
        return document

    def pieces(self, section: Section, finely: bool) -> Iterator[_Piece]:
        """As few as the pictures allow or, `finely`, one for each block."""
        theme = Theme(classes=section.colours)
        html = Html(theme, self.ruler)
        size = (26, 21, 18)[section.level - 1]
        waiting = (
            f'<p style="font-size: {size}px; font-weight: bold">{html.inline(section.title)}</p>'
        )
        for run in runs_of(section.blocks):
            if charts := [block for block in run if isinstance(block, Chart)]:
                captions = (
                    f'<p style="font-size: 14px">{html.inline(c.caption)}</p>' for c in charts
                )
                pictures = tuple(
                    (
                        self.text(caption, 1 / len(charts)),
                        svg(chart, theme).encode(),
                        SHRUNK * height_of(chart),
                    )
                    for caption, chart in zip(captions, charts, strict=True)
                )
                yield _Piece(self.text(waiting), pictures)
                waiting = ""
                continue
            waiting += html.blocks(run)
            if finely and not (isinstance(run[0], Text) and run[0].tone == "heading"):
                yield _Piece(self.text(waiting))
                waiting = ""
        if waiting:
            yield _Piece(self.text(waiting))

    def add(self, section: Section, fresh: bool) -> None:
        """`fresh` says that the page holds no more than a title, which is not to be left alone."""
        pieces = list(self.pieces(section, False))
        height = sum(piece.height for piece in pieces)
        fits_a_page = height <= self.room - self.y * fresh
        if (
            self.y
            and not fresh
            and (section.level == 1 or (fits_a_page and self.y + height > self.room))
        ):
            self.turn()
        for piece in pieces if fits_a_page else self.pieces(section, True):
            if self.y and self.y + piece.height > self.room:
                self.turn()
            self.paint(piece)
        self.y += GAP

    def paint(self, piece: _Piece) -> None:
        shrink = min(1, self.room / piece.height, self.width / piece.document.size().width())
        self.painter.save()
        self.painter.translate(0, self.y)
        self.painter.scale(shrink, shrink)
        piece.document.documentLayout().draw(self.painter, self.context)
        self.painter.translate(0, piece.top)
        for caption, picture, height in piece.pictures:
            caption.documentLayout().draw(self.painter, self.context)
            place = QRectF(0, caption.size().height(), SHRUNK * WIDTH_PX, height)
            QSvgRenderer(QByteArray(picture)).render(self.painter, place)
            self.painter.translate(self.width / 2, 0)
        self.painter.restore()
        self.y += shrink * piece.height

    def number_page(self) -> None:
        font = QFont(self.font)
        font.setPixelSize(13)
        self.painter.setFont(font)
        self.painter.setPen(QColor(Theme().colour("muted")))
        self.painter.drawText(
            QRectF(0, self.room, self.width, FOOTER),
            Qt.AlignHCenter | Qt.AlignBottom,
            str(self.page),
        )

    def turn(self) -> None:
        self.number_page()
        self.writer.newPage()
        self.y, self.page = 0, self.page + 1


def pdf(handout: Handout) -> bytes:
    """The handout as a PDF, printed by Qt."""
    if QCoreApplication.instance() is None:
        _application()
    elif not isinstance(QCoreApplication.instance(), QGuiApplication):
        raise ValueError(
            "A PDF cannot be made beside a QCoreApplication. Start a QApplication instead."
        )
    file = QBuffer()
    file.open(QBuffer.WriteOnly)
    writer = QPdfWriter(file)
    writer.setTitle(handout.title)
    writer.setCreator("Chalkboard")
    writer.setResolution(RESOLUTION)
    writer.setPageLayout(
        QPageLayout(QPageSize(QPageSize.A4), QPageLayout.Portrait, QMarginsF(50, 45, 50, 35))
    )
    printer = _Printer(writer)
    try:
        fresh = bool(handout.heading)
        if fresh:
            printer.add(Section(handout.heading, (), level=1), False)
        for section in handout.sections:
            printer.add(section, fresh and section.level > 1)
            fresh = section.level == 1
        printer.number_page()
    finally:
        printer.painter.end()
    return bytes(file.data())
