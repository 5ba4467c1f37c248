"""Small controls, each with an accessible name, that leave the keys to the stepper."""

import math
from collections.abc import Callable, Mapping
from typing import TypeVar

from AnyQt.QtCore import QEvent, QLocale, QSignalBlocker, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QFont, QKeyEvent, QPalette, QWheelEvent
from AnyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QWidget,
)

Key = TypeVar("Key")
#: A form drops the labels of rows whose fields refuse to shrink.
NARROWEST = 56


def literal(text: str) -> str:
    """For a button or a menu, where & would underline the next letter."""
    return text.replace("&", "&&")


def sized(widget: QWidget, pixels: int, bold: bool = False) -> QFont:
    font = QFont(widget.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


def button(text: str, name: str, clicked: Callable[[], object]) -> QPushButton:
    made = QPushButton(text, autoDefault=False, accessibleName=name, focusPolicy=Qt.TabFocus)
    made.clicked.connect(lambda: clicked())
    return made


def check_box(
    text: str, name: str, toggled: Callable[[bool], object], on: bool = False
) -> QCheckBox:
    made = QCheckBox(literal(text), checked=on, accessibleName=name, focusPolicy=Qt.TabFocus)
    made.toggled.connect(toggled)
    return made


def show_rows(form: QFormLayout, wanted: dict[QWidget, bool]) -> None:
    """Shows or hides fields along with their labels."""
    for field, shown in wanted.items():
        for part in (field, form.labelForField(field)):
            part.setHidden(not shown)


def label(text: str = "", wrap: bool = False) -> QLabel:
    """Shows any text as it is. One that wraps never widens the window."""
    made = QLabel(text, textFormat=Qt.PlainText, wordWrap=wrap)
    if wrap:
        made.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
    return made


class TextField(QLineEdit):
    """Orange's dark palettes leave placeholder text black, so this one sets its own."""

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(accessibleName=name, placeholderText=placeholder)
        self._match_palette()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self._match_palette()

    def _match_palette(self) -> None:
        faint = QColor(self.palette().color(QPalette.Text))
        faint.setAlpha(160)
        if self.palette().color(QPalette.PlaceholderText) != faint:
            own = QPalette()
            own.setColor(QPalette.PlaceholderText, faint)
            self.setPalette(own)


class MessageField(QPlainTextEdit):
    """A few lines to type in. Enter is `finished`, and gives the keys back."""

    typed = Signal(str)
    finished = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(accessibleName=name, placeholderText=placeholder, tabChangesFocus=True)
        self.setFixedHeight(6 * self.fontMetrics().height())
        self._text = ""
        self.textChanged.connect(self._changed)

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            with QSignalBlocker(self):
                self.setPlainText(text)

    def _changed(self) -> None:
        self._text = self.toPlainText()
        self.typed.emit(self._text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key_Return, Qt.Key_Enter):
            self.finished.emit()
        else:
            super().keyPressEvent(event)


class Choice(QComboBox):
    """A list whose width does not follow its longest entry, and that scrolling past leaves be."""

    def __init__(self, name: str, chosen: Callable[[int], object], characters: int = 8) -> None:
        super().__init__(accessibleName=name, focusPolicy=Qt.StrongFocus, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Fixed)
        self.view().setUniformItemSizes(True)
        self.setMinimumWidth(NARROWEST)
        self.activated.connect(chosen)

    def offer(self, entries: list[str], current: int) -> None:
        if entries != getattr(self, "_entries", None):
            self._entries = entries
            self.clear()
            self.addItems(entries)
        self.setCurrentIndex(current)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def choice_of(
    name: str, titles: Mapping[Key, str], current: Key, chosen: Callable[[Key], object]
) -> Choice:
    """A choice among fixed keys, each shown by its title."""
    made = Choice(name, lambda i: chosen(list(titles)[i]))
    made.offer(list(titles.values()), list(titles).index(current))
    return made


def pick(choice: Choice, index: int) -> None:
    """As if the user had."""
    choice.setCurrentIndex(index)
    choice.activated.emit(index)


class NumberField(QDoubleSpinBox):
    """Writes 0.5 rather than 0.500, takes a point or a comma, and gives whole numbers as ints."""

    def __init__(
        self,
        name: str,
        low: float,
        high: float,
        step: float,
        decimals: int,
        value: float,
        changed: Callable[[float], object],
    ) -> None:
        super().__init__(accessibleName=name, keyboardTracking=False, focusPolicy=Qt.StrongFocus)
        self.setLocale(QLocale.c())
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setMinimumWidth(NARROWEST)
        self.setValue(value)
        self.valueChanged.connect(lambda new: changed(new if decimals else round(new)))

    def textFromValue(self, value: float) -> str:
        return (
            f"{value:.{self.decimals()}f}".rstrip("0").rstrip(".")
            if self.decimals()
            else f"{value:.0f}"
        )

    def validate(self, text: str, position: int) -> tuple[object, str, int]:
        return super().validate(text.replace(",", "." if self.decimals() else ""), position)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class PowerSlider(QWidget):
    """A slider over powers of ten, and a field for exact values. `automatic` puts None first."""

    STOPS = (1, 1.5, 2, 3, 5, 7)

    def __init__(
        self,
        name: str,
        low: int,
        high: int,
        value: float | None,
        changed: Callable[[float | None], object],
        automatic: bool = False,
    ) -> None:
        super().__init__()
        self.stops = (
            [0.0] * automatic
            + [float(f"{stop}e{power}") for power in range(low, high) for stop in self.STOPS]
            + [10.0**high]
        )
        self._changed = changed
        self.slider = QSlider(
            Qt.Horizontal,
            accessibleName=name,
            focusPolicy=Qt.TabFocus,
            maximum=len(self.stops) - 1,
            pageStep=3,
        )
        self.field = NumberField(
            name, self.stops[0], self.stops[-1], 1, 2 - low, value or 0, self.set_value
        )
        self.field.setButtonSymbols(NumberField.NoButtons)
        self.field.setSpecialValueText("auto" * automatic)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("1000000") + 10)
        self._place_slider(value or 0)
        self.slider.valueChanged.connect(lambda stop: self.set_value(self.stops[stop]))
        row = QHBoxLayout(self, spacing=3)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.slider, 1)
        row.addWidget(self.field)

    def set_value(self, value: float) -> None:
        with QSignalBlocker(self.field):
            self.field.setValue(value)
        self._place_slider(value)
        self._changed(value or None)

    def suggest(self, value: float) -> None:
        """While automatic, the handle stands at the value in use, so that a drag starts there."""
        if not self.field.value() and not self.slider.isSliderDown():
            self._place_slider(value)

    def _place_slider(self, value: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(
                min(
                    range(len(self.stops)),
                    key=lambda i: abs(math.log((self.stops[i] or 1e-99) / (value or 1e-99))),
                )
            )
