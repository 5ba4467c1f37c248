"""A control for each feature, with which to set the question."""

import math
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from AnyQt.QtCore import QSignalBlocker
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QVBoxLayout, QWidget
from numpy.typing import NDArray
from Orange.data import Variable

from ..render.names import fitted
from ..working.inline import Name
from ..working.typed import read_number
from .controls import Choice, TextField, check_box, label

#: With more features than this, a search field reaches the rest.
MOST_CONTROLS = 20
UNKNOWN = "unknown"


def parse_value(var: Variable, text: str) -> float:
    """A typed number or date; nothing at all is unknown. Raises ValueError with what to type."""
    text = text.strip()
    if text.lower() in ("", "?", UNKNOWN):
        return math.nan
    if not var.is_time:
        return read_number(text)
    try:
        return float(var.parse(text))
    except ValueError:
        raise ValueError("Type a date such as 2024-03-31.") from None


def _written(var: Variable, value: float) -> str:
    if math.isnan(value):
        return ""
    return var.str_val(value) if var.is_time else repr(float(value)).removesuffix(".0")


class QueryForm(QWidget):
    """A field for each feature, with a switch beside it if any can be `off`."""

    edited = Signal(str, float)
    switched = Signal(str, bool)
    #: There are new controls.
    rebuilt = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.features: Sequence[Variable] = ()
        self.values: NDArray[np.float64] = np.empty(0)
        self.off: Collection[str] | None = None
        self.fields: dict[int, Choice | QLineEdit] = {}
        self.switches: dict[int, QCheckBox] = {}
        self.search = TextField("Find a feature")
        self.search.textChanged.connect(self._build)
        self.problem = label(wrap=True)
        self.body = QWidget()
        self.column = QVBoxLayout(self, spacing=3)
        self.column.setContentsMargins(0, 0, 0, 0)
        for part in (self.search, self.problem, self.body):
            self.column.addWidget(part)
        self._build()

    def show_query(
        self,
        features: Sequence[Variable],
        values: NDArray[np.float64],
        off: Collection[str] | None = None,
    ) -> None:
        def looks(variables: Sequence[Variable]) -> list[object]:
            return [(var.name, type(var), getattr(var, "values", ())) for var in variables]

        same = features is self.features or looks(features) == looks(self.features)
        self.features, self.values, self.off = features, values, off
        if same:
            self._fill()
        else:
            self.search.clear()
            self._build()

    def _build(self) -> None:
        wanted = self.search.text().casefold()
        found = [j for j, var in enumerate(self.features) if wanted in var.name.casefold()]
        self.search.setVisible(len(self.features) > MOST_CONTROLS)
        self.search.setPlaceholderText(f"Find among {len(self.features):,} features")
        self.fields, self.switches = {}, {}
        body, metrics = QWidget(), self.fontMetrics()
        grid = QGridLayout(body, spacing=3)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        names = fitted(
            [Name(self.features[j].name).shown for j in found[:MOST_CONTROLS]],
            lambda _, text: metrics.horizontalAdvance(text) <= 6.3 * metrics.height(),
        )
        for place, (j, name) in enumerate(zip(found, names, strict=False)):
            var = self.features[j]
            if self.off is not None:
                title = self.switches[j] = check_box(
                    name, f"Use {var.name}", partial(self.switched.emit, var.name)
                )
            else:
                title = label(name)
            grid.addWidget(title, place, 0)
            grid.addWidget(self.fields.setdefault(j, self._field(j)), place, 1)
        self.column.replaceWidget(self.body, body)
        self.body.hide()
        self.body.deleteLater()
        self.body = body
        self._fill()
        self.rebuilt.emit()

    def _field(self, j: int) -> Choice | QLineEdit:
        var = self.features[j]
        if var.is_discrete:
            choice = Choice(
                var.name, lambda i: self.edited.emit(var.name, i - 1 if i else math.nan), 3
            )
            choice.offer([f"({UNKNOWN})", *(Name(value).shown for value in var.values)], 0)
            return choice
        field = TextField(var.name, UNKNOWN)
        field.setSizePolicy(self.problem.sizePolicy())
        field.setMinimumWidth(60)
        field.editingFinished.connect(partial(self._typed, var, field))
        return field

    def _fill(self) -> None:
        self.problem.hide()
        for j, field in self.fields.items():
            var, value = self.features[j], self.values[j]
            if var.is_discrete:
                field.setCurrentIndex(0 if math.isnan(value) else int(value) + 1)
            else:
                field.setText(_written(var, value))
                field.setCursorPosition(0)
            is_on = var.name not in (self.off or ())
            field.setEnabled(is_on)
            if j in self.switches:
                with QSignalBlocker(self.switches[j]):
                    self.switches[j].setChecked(is_on)

    def _typed(self, var: Variable, field: QLineEdit) -> None:
        if not field.isModified():
            return
        try:
            value = parse_value(var, field.text())
        except ValueError as problem:
            self.problem.setText(f"⚠ {Name(var.name).shown}: {problem}")
            self.problem.show()
        else:
            field.setModified(False)
            self.edited.emit(var.name, value)
