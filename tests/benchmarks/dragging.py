"""A point dragged with the mouse."""

import time

import numpy as np
from AnyQt.QtCore import QEvent, QEventLoop, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest

from tests.benchmarks.timing import APP, opened


def move_mouse(view, at):
    """With the left button down."""
    place = QPointF(view.mapToGlobal(at.toPoint()))
    event = QMouseEvent(QEvent.MouseMove, at, place, Qt.NoButton, Qt.LeftButton, Qt.NoModifier)
    APP.sendEvent(view, event)


def dragging(widget_class, data, **settings):
    """The median seconds from a move of the mouse to the refitted model on the screen."""
    widget, _, _ = opened(widget_class, data, **settings)
    picture = widget.panel.picture
    view, start = picture, QPointF(*picture.drawings[0].place(*data.X[5, :2])[0])
    QTest.mousePress(view, Qt.LeftButton, pos=start.toPoint())
    times, refitted = [], QEventLoop()
    show = widget.panel.preview
    widget.panel.preview = lambda step: (show(step), refitted.quit())
    for i in range(30):
        at = start + QPointF(8 + 2 * i, 0)
        began = time.perf_counter()
        move_mouse(view, at)
        assert widget.previewer.busy
        refitted.exec()
        APP.processEvents()
        times.append(time.perf_counter() - began)
    widget.onDeleteWidget()
    widget.close()
    return float(np.median(times))
