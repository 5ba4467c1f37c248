"""A step's words, formulas and grids, as rich text."""

from dataclasses import replace
from functools import cache

from AnyQt.QtCore import QSize, Qt, QTimer, QUrl
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QFontMetricsF, QPalette, QResizeEvent, QTextOption, QWheelEvent
from AnyQt.QtWidgets import QFrame, QTextBrowser

from ..render.html import TEXT_PX, Html, stylesheet
from ..render.theme import Theme
from ..render.widths import TextMeasure
from ..working.inline import Action
from ..working.steps import Block
from .controls import sized

#: Text up to this many screens long is shrunk to fit, to no less than this share of its size.
MOST_EXCESS, SMALLEST = 1.4, 0.82


class StepView(QTextBrowser):
    """The pane with a step's text."""

    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__(openLinks=False, accessibleName="The working", frameShape=QFrame.NoFrame)
        self.setWordWrapMode(QTextOption.WordWrap)
        self.anchorClicked.connect(self._follow)
        self._laid_out_for = QSize()
        self._looks: object = None
        self.links: list[Action] = []
        self._shown: tuple[tuple[Block, ...], Theme, str | None] = ((), Theme(), None)
        self._reflow = QTimer(self, singleShot=True, interval=0)
        self._reflow.timeout.connect(lambda: self.show_blocks(*self._shown, keep_place=True))

    def show_blocks(
        self, blocks: tuple[Block, ...], theme: Theme, gap: str | None, keep_place: bool = False
    ) -> None:
        self._shown = blocks, theme, gap
        # Dragging and animating often change only the picture.
        html = Html(theme, self._ruler(theme), live=True, current_gap=gap)
        looks = html.blocks(blocks), theme, self.size(), self.isVisible()
        if looks == self._looks and keep_place:
            self.links = html.actions
            return
        self._looks = looks
        palette = QPalette(self.palette())
        palette.setColor(QPalette.Base, QColor(theme.colour("paper")))
        palette.setColor(QPalette.Text, QColor(theme.colour("ink")))
        self.setPalette(palette)
        place = self.verticalScrollBar().value() if keep_place else 0
        self._laid_out_for = self.size()
        self._lay_out(looks[0], theme)
        self.links = html.actions
        # A step that nearly fits is set a little smaller, unless the reader asked for large text.
        excess = self.document().size().height() / max(self.viewport().height(), 1)
        if self.isVisible() and theme.zoom <= 1 and 1 < excess < MOST_EXCESS:
            smaller = replace(theme, zoom=theme.zoom * max(0.97 / excess**0.85, SMALLEST))
            self._lay_out(
                Html(smaller, self._ruler(smaller), live=True, current_gap=gap).blocks(blocks),
                smaller,
            )
        self.verticalScrollBar().setValue(place)

    def _lay_out(self, body: str, theme: Theme) -> None:
        document = self.document()
        document.clear()  # or each setting below would lay the old text out again
        document.setDefaultFont(sized(self, theme.px(TEXT_PX)))
        document.setDefaultStyleSheet(stylesheet(theme))
        document.setDocumentMargin(theme.px(10))
        self.setHtml(f'<body class="chalkboard" dir="ltr">{body}</body>')

    def turn_page(self, direction: int) -> bool:
        """Scrolls a screen down (1) or up (−1), and returns whether there was anything there."""
        bar = self.verticalScrollBar()
        left = bar.maximum() - bar.value() if direction > 0 else bar.value()
        if not self.isVisible() or left <= self.document().documentMargin() * 2:
            return False
        bar.setValue(bar.value() + direction * round(0.85 * bar.pageStep()))
        return True

    def _ruler(self, theme: Theme) -> TextMeasure:
        em = theme.px(TEXT_PX)
        metrics = QFontMetricsF(sized(self, em))
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * theme.px(10)
        return TextMeasure(
            max(12, room / em), cache(lambda text: metrics.horizontalAdvance(text) / em)
        )

    def _follow(self, url: QUrl) -> None:
        self.acted.emit(self.links[int(url.path())])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.size() != self._laid_out_for:
            self._reflow.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.ControlModifier:
            event.ignore()  # the panel zooms everything together
        else:
            super().wheelEvent(event)
