"""A test case that operates a widget as a person would."""

import sys
import time
import traceback
from unittest import mock

from AnyQt.QtCore import QEvent, QPoint, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import (
    QApplication,
    QFileDialog,
)
from Orange.widgets.tests.base import WidgetTest
from orangecanvas.scheme import readwrite

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.state import FOR_CHECKING
from orangecontrib.chalkboard.widgets.jobs import JobRunner
from tests.reading import text_of


class Driver(WidgetTest):
    """Drives a widget with real clicks and keys. Any uncaught exception fails the test."""

    widget_class = None
    settings = {}

    def setUp(self):
        super().setUp()
        crashes = []
        self.enterContext(
            mock.patch.object(
                sys,
                "excepthook",
                lambda *info: crashes.append(traceback.format_exception(*info)[-3:]),
            )
        )
        self.addCleanup(lambda: self.assertEqual(crashes, []))
        self.widget = self.create_widget(
            self.widget_class, stored_settings={"stored_state": {**FOR_CHECKING, **self.settings}}
        )
        self.golf = cb.load_dataset("golf")

    def tearDown(self):
        self.widget.hide()
        super().tearDown()

    @property
    def panel(self):
        return self.widget.panel

    @property
    def busy(self):
        return any(runner.busy for runner in self.widget.findChildren(JobRunner))

    def settle(self):
        deadline = time.monotonic() + 60
        runners = self.widget.findChildren(JobRunner)
        while any(runner.busy for runner in runners) and time.monotonic() < deadline:
            time.sleep(0.002)
            QApplication.processEvents()
        self.assertFalse(self.busy)

    def feed(self, data, to="data"):
        self.send_signal(getattr(self.widget.Inputs, to), data, widget=self.widget)
        self.settle()

    def output(self, name):
        return self.get_output(getattr(self.widget.Outputs, name), widget=self.widget)

    def open(self):
        self.widget.resize(1280, 720)
        self.widget.show()
        self.widget.activateWindow()
        self.assertTrue(QTest.qWaitForWindowActive(self.widget))
        QTest.qWait(10)

    def save_as(self, path, control):
        """Clicks a button that asks for a file."""
        with mock.patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            control.click()
        self.settle()

    def reopen(self):
        """As if the workflow were saved and loaded. Settings must survive as literals."""
        saved = self.widget.settingsHandler.pack_data(self.widget)
        self.widget.hide()
        self.widget = self.create_widget(
            self.widget_class,
            stored_settings=readwrite.literal_loads(readwrite.literal_dumps(saved)),
        )

    def go(self, key):
        self.panel.stepper.go(self.panel.working.index(key))
        QApplication.processEvents()

    def text(self):
        return text_of(self.panel.shown)

    def press(self, key, modifier=Qt.NoModifier):
        QTest.keyClick(QApplication.focusWidget() or self.widget, key, modifier)

    def click(self, control):
        QTest.qWait(5)  # until it has been laid out
        QTest.mouseClick(control, Qt.LeftButton, pos=QPoint(8, control.height() // 2))

    def choose(self, choice, text):
        index = choice.findText(text)
        self.assertGreaterEqual(index, 0, text)
        choice.setCurrentIndex(index)
        choice.activated.emit(index)
        self.settle()

    def type_in(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return)
        self.settle()

    def click_link(self, wanted):
        """Clicks the first link in the text whose action `wanted` accepts."""
        view = self.panel.text
        href = f"action:{next(i for i, action in enumerate(view.links) if wanted(action))}"
        places = (
            QPoint(x, y) for y in range(0, view.height(), 5) for x in range(0, view.width(), 5)
        )
        place = next(place for place in places if view.anchorAt(place) == href)
        QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=place)
        self.settle()

    def spot(self, x, y, chart=0):
        """Where a point of the data is on the screen."""
        return QPointF(*self.panel.picture.drawings[chart].place(x, y)[0]).toPoint()

    def drag(self, start, end):
        view = self.panel.picture
        QTest.mousePress(view, Qt.LeftButton, pos=start)
        for at in ((start + end) / 2, end):
            move = QMouseEvent(
                QEvent.MouseMove,
                QPointF(at),
                QPointF(view.mapToGlobal(at)),
                Qt.NoButton,
                Qt.LeftButton,
                Qt.NoModifier,
            )
            QApplication.sendEvent(view, move)
        QTest.mouseRelease(view, Qt.LeftButton, pos=end)
        self.settle()
