"""A step on the screen: its text, its pictures and the rows, each laid out for what it holds."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import accumulate

import numpy as np
from AnyQt.QtCore import QRectF, QSize
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from AnyQt.QtWidgets import QWidget
from numpy.typing import NDArray

from ..render.heights import TextHeights, flow, spans, units
from ..render.layout import TEXT_ALONE, Fitting, subject
from ..render.lettering import LINE
from ..render.shapes import Box
from ..render.theme import Theme
from ..working.blanks import walk
from ..working.blocks import Block, Grid, Text
from ..working.chart import Chart
from ..working.inline import Link, plain
from ..working.steps import Step
from .chart_canvas import LABEL_PX
from .chart_view import ChartView
from .rows_view import ROW_PX, RowsView
from .step_view import StepView, Typesetting

#: The sizes of text in a window and when presented, in a body that is this high.
SIZES, PRESENTED_SIZES, USUAL_HEIGHT = (16, 17, 18, 19, 20, 22), (24, 26, 28, 31, 34), 680
#: Nothing is smaller in a window, not even a grid or a hint.
LEAST = 15


class Arrival(Enum):
    """How much of a presented step is on show when it is drawn."""

    STAYS = auto()
    FIRST_LINE = auto()
    FIRST_PAGE = auto()
    LAST_PAGE = auto()


@dataclass(frozen=True)
class Showing:
    """What is to be on the screen. The `whole` step sets the layout, so that no reveal moves it."""

    whole: Step
    shown: Step
    theme: Theme
    gap: str | None = None
    lit: NDArray[np.bool_] | None = None
    rows: bool = False


def charts_of(step: Step) -> tuple[Chart, ...]:
    """A step's pictures."""
    return tuple(block for block in step.blocks if isinstance(block, Chart))


def is_about_rows(step: Step) -> bool:
    """Whether the table's rows are the step's subject."""
    return any(isinstance(block, Grid) and block.paper_only for block in step.blocks)


class Body(QWidget):
    """When `presenting`, text that does not fit takes pages, and can come a line at a time."""

    #: Another part of the text has come on show.
    turned = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text, self.picture, self.rows = StepView(), ChartView(), RowsView()
        for view in (self.text, self.picture, self.rows):
            view.setParent(self)
        self.rows.hide()
        self.presenting = False
        self.showing = Showing(Step("", "", ()), Step("", "", ()), Theme())
        self.arrangement = TEXT_ALONE
        #: The blocks of each column, and how many of them all have come on show.
        self.columns: list[list[Block]] = [[]]
        self.upto = 0
        self._subject: Hashable = None
        self._planned_for: Hashable = None
        self._setting = Typesetting(Theme(), SIZES[0], self.text.ruler)

    def minimumSizeHint(self) -> QSize:
        return QSize(360, 240)

    def _written(self, step: Step) -> list[Block]:
        """The step's text. An audience needs no hints, and a zoomed picture needs its room."""

        def is_wanted(block: Block) -> bool:
            if isinstance(block, Text):
                for_a_hand = block.tone == "hint" and self.presenting
                return (
                    any(isinstance(n, Link) for n in walk(block))
                    if for_a_hand
                    else bool(plain(block.content))
                )
            return not (
                isinstance(block, Chart)
                or getattr(block, "paper_only", False)
                or not getattr(block, "parts", True)
            )

        caption = (
            [Text(charts_of(step)[0].caption, "footnote")] if self._lends_caption(step) else []
        )
        return [*filter(is_wanted, step.blocks), *caption]

    def _lends_caption(self, step: Step) -> bool:
        return self.showing.theme.zoom > 1 and len(charts_of(step)) == 1

    def show_step(self, showing: Showing, arrival: Arrival) -> None:
        was_whole = self.upto >= sum(map(len, self.columns))
        self.showing, charts = showing, charts_of(showing.shown)
        blocks, stays = self._written(showing.shown), arrival is Arrival.STAYS
        needs = self.size(), self.presenting, showing.theme, showing.rows, len(blocks), len(charts)
        if not stays or needs != self._planned_for:
            self._planned_for = needs
            self._plan(blocks, stays)
        else:
            ends = [0, *accumulate(map(len, self.columns))]
            self.columns = [blocks[own] for own in spans(ends[:-1], len(blocks))]
            self._setting = replace(self._setting, ruler=replace(self._setting.ruler, _known={}))
        first_page = sum(map(len, self.columns[: self.arrangement.columns]))
        self.upto = {
            Arrival.STAYS: len(blocks) if was_whole else self.upto,
            Arrival.FIRST_LINE: self._end_of_line(0),
            Arrival.FIRST_PAGE: first_page,
            Arrival.LAST_PAGE: len(blocks),
        }[arrival if self.presenting else Arrival.LAST_PAGE]
        self._show_text(stays)
        if self._lends_caption(showing.shown):
            charts = (replace(charts[0], caption=()),)
        self.picture.show_charts(charts, self._scaled(LABEL_PX), showing.lit, not stays)
        self.update()

    @property
    def _scale(self) -> float:
        return max(self.height() / USUAL_HEIGHT, 1) ** (1 if self.presenting else 0.6)

    def _scaled(self, usual: int) -> Theme:
        """The theme for a pane whose text is usually of this size."""
        theme, larger = self.showing.theme, PRESENTED_SIZES[0] / usual if self.presenting else 1
        return replace(theme, zoom=theme.zoom * larger * self._scale)

    def _plan(self, blocks: list[Block], stays: bool) -> None:
        showing, text, zoom = self.showing, self.text, self.showing.theme.zoom
        charts, body = charts_of(showing.shown), Box(0, 0, self.width(), self.height())
        step = showing.whole if charts or not charts_of(showing.whole) else showing.shown
        sizes = [round(s * self._scale) for s in (PRESENTED_SIZES if self.presenting else SIZES)]
        least, has_rows = (
            sizes[0] if self.presenting else LEAST,
            showing.rows and not (charts and not is_about_rows(step)),
        )
        heights = TextHeights(self._written(step), text.ruler, text.line)
        line = LINE * LABEL_PX * self._scaled(LABEL_PX).zoom / zoom
        fitting = Fitting(
            heights, charts_of(step), has_rows, body, sizes, least, self.presenting, line
        )
        on_show = subject(fitting.charts), has_rows, body, self.presenting
        before = self.arrangement if on_show == self._subject and not has_rows else None
        if not (stays and before and self.picture.is_held):
            self.arrangement = fitting.best(before)
        self._subject, layout = on_show, self.arrangement
        if zoom > 1 and charts:  # the picture grows, and the text scrolls or takes more pages
            layout = replace(layout, share=max(layout.share / zoom**0.25, min(layout.share, 0.3)))
        boxes = layout.boxes(body, showing.rows, bool(charts))
        wanted = True, bool(charts), showing.rows
        views: tuple[QWidget, ...] = text, self.picture, self.rows
        for view, box, shown in zip(views, boxes, wanted, strict=True):
            view.setGeometry(QRectF(*box).toRect())
            view.setVisible(shown)
        if showing.rows:
            self.rows.set_theme(self._scaled(ROW_PX))
        self._typeset(blocks, fitting, round(fitting.size(self.arrangement) * zoom), boxes[0])

    def _typeset(self, blocks: list[Block], fitting: Fitting, size: int, box: Box) -> None:
        """Deals the blocks into columns. In a window, text that overflows is set smaller."""
        layout, theme = self.arrangement, self.showing.theme
        while True:
            width, height = layout.column(box, size)
            ruler = replace(
                self.text.ruler, width=max(width, 9), smallest=fitting.smallest(size / theme.zoom)
            )
            self._setting = setting = Typesetting(theme, size, ruler)
            runs, starts = list(units(blocks, ruler)), [0]
            if self.presenting or layout.columns > 1:
                guessed = (
                    None
                    if self.presenting
                    else TextHeights(blocks, ruler, self.text.line).at(int(width), ruler.smallest)
                )
                heights = (
                    guessed
                    if guessed and len(guessed) == len(runs)
                    else [self.text.height_of(run, setting) for run in runs]
                )
                starts = flow(heights, height if self.presenting else np.inf, layout.columns)
            self.columns = [
                [b for run in runs[own] for b in run] for own in spans(starts, len(runs))
            ]
            if self.presenting or theme.zoom > 1 or not self.isVisible():
                return
            self.upto = len(blocks)
            self._show_text(stays=True)
            if self.text.fits or size <= fitting.sizes[0] * theme.zoom - 1:
                return
            size -= 1

    def _show_text(self, stays: bool) -> None:
        across, start = self.arrangement.columns, 0
        page, _ = self.page
        start = sum(map(len, self.columns[: (page - 1) * across]))
        columns = []
        for column in self.columns[(page - 1) * across : page * across]:
            columns.append(column[: max(self.upto - start, 0)])
            start += len(column)
        self.on_show = [block for column in columns for block in column]
        self.text.show_columns(columns, self._setting, self.showing.gap, stays)

    @property
    def _page_ends(self) -> list[int]:
        ends, across = list(accumulate(map(len, self.columns))), self.arrangement.columns
        return sorted({*ends[across - 1 :: across], ends[-1]})

    @property
    def page(self) -> tuple[int, int]:
        """Which page of the text is on show, from 1, and how many there are."""
        ends = self._page_ends
        return min(sum(end < self.upto for end in ends) + 1, len(ends)), len(ends)

    def _end_of_line(self, start: int) -> int:
        """A heading comes with what follows it, and a footnote with what it is about."""
        tones = [getattr(block, "tone", "") for column in self.columns for block in column]
        end = start + 1 + (tones[start : start + 1] == ["heading"])
        return min(end + (tones[end : end + 1] == ["footnote"]), len(tones))

    def _show_upto(self, upto: int) -> bool:
        if upto == self.upto:
            return False
        self.upto = upto
        self._show_text(stays=False)
        self.turned.emit()
        return True

    def show_next_line(self) -> bool:
        """Returns whether there was one."""
        return self.text.turn_page(1) or self._show_upto(
            max(self._end_of_line(self.upto), self.upto)
        )

    def turn_page(self, direction: int) -> bool:
        """Finishes this page or shows the next (1), or the one before (−1), if there is one."""
        ends, page = self._page_ends, self.page[0]
        if direction < 0:
            return page > 1 and self._show_upto(ends[page - 2])
        return self._show_upto(next((end for end in ends if end > self.upto), self.upto))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_step(self.showing, Arrival.STAYS)
        self.picture.come_to_rest()

    def paintEvent(self, _event: QPaintEvent) -> None:
        QPainter(self).fillRect(self.rect(), QColor(self.showing.theme.colour("paper")))
