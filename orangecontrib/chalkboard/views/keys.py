"""Keys that step from anywhere in the window, whatever was clicked last."""

from collections.abc import Callable

from AnyQt.QtCore import QEvent, QObject, Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QAction,
    QApplication,
    QLineEdit,
    QWidget,
)

_SIDEWAYS = (Qt.Key_Left, Qt.Key_Right, Qt.Key_Space)


def shortcut(owner: QWidget, name: str, keys: list[object], act: Callable[[], object]) -> QAction:
    """Makes these keys act anywhere in the owner's window."""
    action = QAction(name, owner)
    sequences = [
        sequence
        for key in keys
        for sequence in (
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        )
    ]
    # A sequence that is listed twice is ambiguous to Qt, and then does nothing.
    action.setShortcuts(list({sequence.toString(): sequence for sequence in sequences}.values()))
    action.triggered.connect(lambda: act())
    owner.addAction(action)
    return action


def press_or(act: Callable[[], object]) -> None:
    """For Space: press the button that Tab has reached, if any. Clicks give buttons no focus."""
    focus = QApplication.focusWidget()
    if isinstance(focus, QAbstractButton) and focus.focusPolicy() == Qt.TabFocus:
        focus.click()
    else:
        act()


class KeyFilter(QObject):
    """Lets a text field keep the arrows and Space only while something is being typed in it."""

    def __init__(self, home: QWidget) -> None:
        super().__init__(home)
        self.home = home
        #: Whether the last button found something typed that could not be taken.
        self.was_refused = False

    def watch(self, root: QWidget) -> None:
        for widget in root.findChildren(QWidget):
            if isinstance(widget, QAbstractButton) and not widget.property("watched"):
                widget.setProperty("watched", True)
                widget.setFocusPolicy(Qt.TabFocus)
                widget.pressed.connect(self.enter)
            elif isinstance(widget, QLineEdit | QAbstractSpinBox):
                widget.installEventFilter(self)

    def enter(self) -> None:
        """Takes what is being typed. Buttons and keys leave the focus in the field."""
        field = self.home.window().focusWidget()
        self.was_refused = isinstance(field, QAbstractSpinBox) and not field.hasAcceptableInput()
        if isinstance(field, QAbstractSpinBox):
            field.interpretText()
        elif isinstance(field, QLineEdit) and field.isModified():
            field.editingFinished.emit()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.ShortcutOverride and event.key() in _SIDEWAYS and not field.text():
            event.ignore()
            return True
        finished = kind == QEvent.KeyRelease and event.key() in (Qt.Key_Return, Qt.Key_Enter)
        # A click reaches a spin box itself only on its arrows.
        nudged = kind == QEvent.MouseButtonRelease and isinstance(field, QAbstractSpinBox)
        if (finished and not field.property("keepsFocus")) or nudged:
            self.home.setFocus()
        return False
