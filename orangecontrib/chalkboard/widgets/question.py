"""The question that the lesson answers, and its controls."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial

import numpy as np
from AnyQt.QtCore import QSignalBlocker
from AnyQt.QtWidgets import QWidget
from Orange.data import Table, Variable
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import OWWidget

from ..lessons.base import Lesson, Question
from ..methods.arrays import Floats
from ..views.controls import Choice, MessageField, NumberField
from ..views.query_form import QueryForm
from ..working.inline import Command
from .edits import fingerprint

DATA, TEST_DATA = 0, 1


class QuestionBox(gui.OWComponent):
    """Keeps the query by name, so that it outlives changes to the table."""

    #: A category's name, a number, or None for unknown, by feature name.
    values: dict[str, str | float | None] = Setting({}, schema_only=True)
    #: (DATA or TEST_DATA, row), if the query is a row.
    row: tuple[int, int] | None = Setting(None, schema_only=True)
    #: What the numbers of preprocessed features meant. In other units they are not kept.
    units: dict[str, tuple[float, float]] = Setting({}, schema_only=True)
    #: Tells Test Data that is new from Test Data that is back with the workflow.
    test_data_seen: int | None = Setting(None, schema_only=True)

    def __init__(self, widget: OWWidget, switches: bool) -> None:
        super().__init__(widget)
        command = widget.command
        self.box: QWidget = gui.vBox(widget.controlArea, "The question")
        self.table = Choice("Take the question from", lambda _: self._ask_row(command, 1), 5)
        self.number = NumberField("Row to ask about", 0, 0, 1, 0, partial(self._ask_row, command))
        self.number.setPrefix("row ")
        line = gui.hBox(self.box).layout()
        line.addWidget(self.table)
        line.addWidget(self.number, 1)
        self.form = QueryForm(switches)
        self.form.edited.connect(lambda name, value: command(Command("query", (name, value))))
        self.form.switched.connect(lambda name, on: command(Command("switch", (name, on))))
        self.message = MessageField("The message", "Type a message")
        self.message.typed.connect(lambda text: command(Command("message", text)))
        self.message.finished.connect(widget.panel.setFocus)
        self.box.layout().addWidget(self.message)
        self.box.layout().addWidget(self.form)
        self.clear()

    def clear(self) -> None:
        self.form.show_query((), np.empty(0))
        self.table.offer(["Data"], 0)
        self.message.hide()
        self.box.setEnabled(False)

    def belongs_to(self, lesson: Lesson) -> bool:
        names = [*(var.name for var in lesson.sheet.features), lesson.text_name]
        return not self.values or any(name in self.values for name in names)

    def notice(self, test_table: Table | None) -> None:
        """New Test Data asks its first row."""
        if test_table is not None and (seen := fingerprint(test_table)) != self.test_data_seen:
            self.test_data_seen = seen
            self.ask_row(TEST_DATA, 0)

    def ask_row(self, table: int, row: int) -> None:
        self.values, self.row = {}, (table, row)

    def set_values(self, lesson: Lesson, values: Mapping[str, float]) -> bool:
        """Returns whether that changed the question."""
        changes = {
            v.name: _saved(v, values[v.name]) for v in lesson.sheet.features if v.name in values
        }
        if changes.items() <= self.values.items():
            return False
        self.values, self.row = {**self.values, **changes}, None
        return True

    def set_message(self, lesson: Lesson, text: str) -> None:
        self.values, self.row = {**self.values, lesson.text_name or "": text}, None

    def resolve(self, lesson: Lesson, off: Collection[str]) -> Question:
        """The question for this lesson, which the controls then show."""
        features, tables = lesson.sheet.features, [lesson.sheet.table]
        if lesson.test_table is not None:
            tables.append(lesson.test_table)
        source, row = self.row or (DATA, -1)
        if source >= len(tables) or not 0 <= row < len(tables[source]):
            source, row, self.row = DATA, int(lesson.sheet.used[0]), None
        question = lesson.ask_row(row, test=source == TEST_DATA)
        units = lesson.sheet.derived_units
        kept = {
            name: v for name, v in self.values.items() if units.get(name) == self.units.get(name)
        }
        if self.row is None and kept:
            message = kept.get(lesson.text_name or "")
            question = Question(
                _restored(features, kept, question.values),
                message=message if isinstance(message, str) else question.message,
            )
        else:
            self.row = source, row
        values, self.units = question.values, units
        self.values = {var.name: _saved(var, x) for var, x in zip(features, values, strict=True)}
        if lesson.text_name is not None:
            self.values[lesson.text_name] = question.message
        self.message.setVisible(lesson.text_name is not None)
        self.message.show_text(question.message)

        self.box.setEnabled(True)
        self.form.show_query(features, values, off)
        shown = source if self.row or len(tables) == 1 else self.table.currentIndex()
        self.table.offer(["Data", "Test Data"][: len(tables)], shown)
        with QSignalBlocker(self.number):
            self.number.setRange(int(self.row is not None), len(tables[shown]))
            self.number.setSpecialValueText("" if self.row else "no row")
            self.number.setValue(row + 1 if self.row else 0)
        return question

    def _ask_row(self, command: Callable[[Command], None], number: int) -> None:
        if number:
            command(Command("test row" if self.table.currentIndex() else "row", number - 1))


def _saved(var: Variable, x: float) -> str | float | None:
    return None if math.isnan(x) else var.values[int(x)] if var.is_discrete else float(x)


def _restored(
    features: Collection[Variable], saved: Mapping[str, object], otherwise: Floats
) -> Floats:
    """The saved values, and `otherwise` wherever one is absent or no longer fits its feature."""
    values = otherwise.copy()
    for j, var in enumerate(features):
        value = saved.get(var.name, otherwise)
        if value is None:
            values[j] = np.nan
        elif var.is_discrete and isinstance(value, str) and value in var.values:
            values[j] = var.values.index(value)
        elif var.is_continuous and isinstance(value, int | float):
            values[j] = value
    return values
