"""The main area of every widget: it shows a Working, a step at a time."""

from collections.abc import Collection

import numpy as np
from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QKeySequence, QPalette, QWheelEvent
from AnyQt.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget
from numpy.typing import NDArray
from Orange.data import Table

from ..render.theme import Theme
from ..working.blanks import awaited, blanks, gaps, hide
from ..working.chart import Chart
from ..working.commands import ClearSelection, GoToRound, GoToStep, OpenAnswerField, Reveal
from ..working.inline import Action, Inline, Name, Select, plain
from ..working.numbers import counted
from ..working.steps import COMMAND_KEY, Grid, Step, Text, Working
from .answer_bar import AnswerBar
from .chart_view import ChartView
from .controls import button, check_box
from .keys import KeyFilter, press_or, shortcut
from .rows_view import RowsView
from .step_view import StepView
from .stepper import NO_STEPS, Stepper

ZOOMS = (0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5)


class Panel(QWidget):
    """Stepping, revealing and zooming end here. What needs the model goes out as `commanded`."""

    commanded = Signal(object)
    selected = Signal(object)  # row numbers, or None
    #: The step, the zoom, a switch or what is revealed has changed.
    changed = Signal()
    #: Whether there is a working on show, rather than a message.
    filled = Signal(bool)

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.ClickFocus)
        self.working: Working | None = None
        self.step = Step("", "", ())
        self.revealed: set[str] = set()
        self.zoom = 1.0
        self.lit: NDArray[np.bool_] | None = None
        self._gap: str | None = None
        self._theme: Theme | None = None

        self.stepper = Stepper(self, self.title)
        self.text, self.picture, self.rows = StepView(), ChartView(), RowsView()
        self.answers = AnswerBar()
        self.try_first = check_box(
            "Try first", "Try first: hide the answers", self._switch_try_first
        )
        self.show_rows = check_box("Rows", "Show the rows", self._switch_rows)
        steady = self.show_rows.sizePolicy()
        steady.setRetainSizeWhenHidden(True)
        self.show_rows.setSizePolicy(steady)
        self._lay_out()

        self.stepper.moved.connect(self._turn_to)
        for view in (self.text, self.picture, self.rows):
            view.acted.connect(self.act)
        self.answers.solved.connect(lambda key: self.reveal({key}))
        self.answers.gave_up.connect(lambda: self.reveal(awaited(self.step)))
        self.keys = KeyFilter(self)
        self.stepper.leaving.connect(self.keys.enter)
        shortcut(self, "Next", ["Right"], self.stepper.next)
        # A clicker has no other way to scroll, so its keys finish a long step first.
        shortcut(self, "Next", ["PgDown"], lambda: self._page(1))
        shortcut(self, "Back", ["PgUp"], lambda: self._page(-1))
        shortcut(self, "Next", ["Space"], lambda: press_or(self.stepper.next))
        shortcut(self, "Back", ["Left", "Shift+Space"], self.stepper.back)
        shortcut(self, "Larger", [QKeySequence.ZoomIn, "Ctrl+="], lambda: self.zoom_by(1))
        shortcut(self, "Smaller", [QKeySequence.ZoomOut], lambda: self.zoom_by(-1))
        shortcut(self, "Usual size", ["Ctrl+0"], lambda: self.set_zoom(1))

    def _lay_out(self) -> None:
        stepper = self.stepper
        smaller = button("A−", f"Smaller ({COMMAND_KEY}minus)", lambda: self.zoom_by(-1))
        larger = button("A+", f"Larger ({COMMAND_KEY}plus)", lambda: self.zoom_by(1))
        header, footer = QHBoxLayout(), QHBoxLayout()
        header.addWidget(stepper.place)
        header.addWidget(stepper.outline, 1)
        for control in (self.try_first, self.show_rows, smaller, larger):
            header.addWidget(control)
        for control in (smaller, larger):
            control.setFixedWidth(38)
        for control in (stepper.restart_button, stepper.play_button, stepper.back_button):
            footer.addWidget(control)
        footer.addWidget(stepper.next_button, 4)
        footer.addWidget(stepper.scrubber, 4)

        words = QWidget()
        column = QVBoxLayout(words, spacing=2)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.text, 1)
        column.addWidget(self.answers)
        self.side = QSplitter(Qt.Vertical, childrenCollapsible=False)
        self.side.addWidget(self.picture)
        self.side.addWidget(self.rows)
        self.side.setSizes([4950, 5050])
        self.body = body = QSplitter(Qt.Horizontal, childrenCollapsible=False)
        body.addWidget(words)
        body.addWidget(self.side)
        body.setSizes([5650, 4350])
        layout = QVBoxLayout(self, spacing=4)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(header)
        layout.addWidget(body, 1)
        layout.addLayout(footer)
        self.answers.hide()
        self.rows.hide()

    def show_working(self, working: Working, key: str, revealed: Collection[str] = ()) -> None:
        """Opens at the step called `key`, with these answers out."""
        if self.revealed != set(revealed):
            self.answers.reply.clear()
        self.revealed, index = set(revealed), working.resume(key)
        self.working, stays = working, working.page(index).key == self.step.key
        self.stepper.set_working(working, index)
        self.step = working.step(index)
        self._render(keep_place=stays)

    def show_message(self, message: Inline) -> None:
        """In place of a working."""
        self.working, self.step = None, Step("", "", (Text(message, "note"),))
        self.stepper.set_working(NO_STEPS, 0)
        self._render()

    def set_tables(self, table: Table | None, test_table: Table | None) -> None:
        """The tables that the working is about. This clears the selection."""
        target = None if table is None else table.domain.class_var
        self.picture.class_names = [Name(value).shown for value in getattr(target, "values", ())]
        self.rows.set_tables(table, test_table)
        self.select(None)

    def act(self, action: Action) -> None:
        match action:
            case Select():
                self.select(action)
            case ClearSelection():
                self.select(None)
            case OpenAnswerField(key):
                self._gap = key
                self.answers.reply.clear()
                self._render(keep_place=True)
                self.answers.field.setFocus()
            case Reveal(keys):
                self.reveal(set(keys))
            case GoToRound(number):
                self.stepper.go_to_round(number)
            case GoToStep(key) if self.working is not None:
                self.stepper.go(self.working.index(key))
            case _:
                self.commanded.emit(action)

    def preview(self, step: Step) -> None:
        """The pictures of this step as it would be if the dragged point were dropped."""
        shown = hide(step) if self.try_first.isChecked() else step
        self.picture.follow_drag(tuple(block for block in shown.blocks if isinstance(block, Chart)))

    def select(self, selection: Select | None) -> None:
        was_lit, rows, description, self.lit = self.lit is not None, None, "", None
        if selection is not None and (table := self.rows.tables[0]) is not None:
            rows, self.lit = selection.rows(), np.zeros(len(table), dtype=bool)
            self.lit[rows] = True
            description = f"{counted(len(rows), 'row')}: {plain(selection.description)}"
            self.show_rows.setChecked(True)
        if was_lit or rows is not None:
            self.rows.set_lit(self.lit, description)
            self._render_charts()
        self.selected.emit(rows)

    def reveal(self, keys: set[str]) -> None:
        self.revealed |= keys
        self.stepper.refresh()
        self._render(keep_place=True)
        self.changed.emit()

    def zoom_by(self, steps: int) -> None:
        nearest = min(range(len(ZOOMS)), key=lambda i: abs(ZOOMS[i] - self.zoom))
        self.set_zoom(ZOOMS[min(max(nearest + steps, 0), len(ZOOMS) - 1)])

    def set_zoom(self, zoom: float) -> None:
        self.zoom = zoom
        self._render(keep_place=True)
        self.changed.emit()

    @property
    def theme(self) -> Theme:
        dark = self.palette().color(QPalette.Base).lightness() < 128
        return Theme(dark, self.working.colours if self.working else (), self.zoom)

    @property
    def shown(self) -> Step:
        """The step as it is on the screen."""
        return hide(self.step, self.revealed) if self.try_first.isChecked() else self.step

    def title(self, title: Inline) -> str:
        return plain(hide(title, self.revealed) if self.try_first.isChecked() else title)

    def _page(self, direction: int) -> None:
        if not self.text.turn_page(direction):
            self.stepper.go(self.stepper.index + direction)

    def _turn_to(self, index: int) -> None:
        if self.working is not None:
            self.step, self._gap = self.working.step(index), None
            self.answers.reply.clear()
            self._render()
            self.changed.emit()

    def _switch_try_first(self, _on: bool) -> None:
        self.revealed = set()
        self.reveal(set())

    def _switch_rows(self, _on: bool) -> None:
        self._render_charts()
        self.changed.emit()

    def _render(self, keep_place: bool = False) -> None:
        theme, shown = self.theme, self.shown
        if theme != self._theme:
            self._theme = theme
            self.stepper.set_theme(theme)
            self.rows.set_theme(theme)
        asking = self.try_first.isChecked() and self.working is not None
        hidden = gaps(shown) if asking else []
        if self._gap not in hidden:
            self._gap = next(iter(hidden), None)
        self.answers.setVisible(asking)
        self.filled.emit(self.working is not None)
        if asking:
            blank = None if self._gap is None else blanks(self.step)[self._gap]
            self.answers.ask(blank, len(hidden), not awaited(self.step) <= self.revealed, theme)
        self.text.show_blocks(shown.blocks, theme, self._gap, keep_place)
        self._render_charts()

    def _render_charts(self) -> None:
        charts = tuple(block for block in self.shown.blocks if isinstance(block, Chart))
        about_rows = any(isinstance(block, Grid) and block.paper_only for block in self.step.blocks)
        has_rows = self.working is not None and self.rows.tables[0] is not None
        self.show_rows.setEnabled(has_rows)
        self.show_rows.setVisible(not about_rows)
        self.rows.setVisible(has_rows and (about_rows or self.show_rows.isChecked()))
        self.picture.setVisible(bool(charts))
        self.side.setVisible(bool(charts) or not self.rows.isHidden())
        self.picture.show_charts(charts, self.theme, self.lit)
        self.picture.setAccessibleDescription(" ".join(plain(chart.caption) for chart in charts))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and self._theme not in (None, self.theme):
            self._render(keep_place=True)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.ControlModifier and event.angleDelta().y():
            self.zoom_by(1 if event.angleDelta().y() > 0 else -1)
