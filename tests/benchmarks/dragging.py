"""A point dragged with the mouse."""

import time

import numpy as np
from AnyQt.QtCore import QEvent, QEventLoop, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest

from orangecontrib.chalkboard.render.scale import to_unit
from tests.benchmarks.timing import APP, opened


def dragging(widget_class, data, **settings):
    """The median seconds from a move of the mouse to the refitted model on the screen."""
    widget, _, _ = opened(widget_class, data, **settings)
    picture = widget.panel.picture
    plot, view = picture.plots[0], picture.viewport()
    x, y = plot.to_screen(to_unit(plot.chart.x, data.X[5, 0]), to_unit(plot.chart.y, data.X[5, 1]))
    start = QPointF(x[0], y[0])
    QTest.mousePress(view, Qt.LeftButton, pos=start.toPoint())
    times, refitted = [], QEventLoop()
    show = widget.panel.preview
    widget.panel.preview = lambda step: (show(step), refitted.quit())
    for i in range(30):
        at = start + QPointF(8 + 2 * i, 0)
        began = time.perf_counter()
        APP.sendEvent(
            view,
            QMouseEvent(
                QEvent.MouseMove,
                at,
                QPointF(view.mapToGlobal(at.toPoint())),
                Qt.NoButton,
                Qt.LeftButton,
                Qt.NoModifier,
            ),
        )
        assert widget.previewer.busy
        refitted.exec()
        APP.processEvents()
        times.append(time.perf_counter() - began)
    widget.onDeleteWidget()
    widget.close()
    return float(np.median(times))
