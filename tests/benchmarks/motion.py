"""Frames a second, while pictures glide between steps and while something is dragged."""

import time

import numpy as np
from AnyQt.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from AnyQt.QtTest import QTest
from Orange.data import Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owboosting import OWBoosting
from orangecontrib.chalkboard.widgets.owmargin import OWMargin
from orangecontrib.chalkboard.widgets.ownaivebayes import OWNaiveBayes
from orangecontrib.chalkboard.widgets.owneighbours import OWNeighbours
from orangecontrib.chalkboard.widgets.owoverfitting import OWOverfitting
from orangecontrib.chalkboard.widgets.owthreshold import OWThreshold
from orangecontrib.chalkboard.widgets.owtree import OWTree
from orangecontrib.chalkboard.working.chart import QUERY, Cursor
from tests import tutorial_steps
from tests.benchmarks.dragging import move_mouse
from tests.benchmarks.timing import APP, opened

WIDGETS = OWNaiveBayes, OWThreshold, OWOverfitting, OWNeighbours, OWTree, OWMargin, OWBoosting
#: A mouse reports about this often.
MS_A_MOVE = 16


class Frames(QObject):
    """When a widget was painted."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, _widget, event):
        if event.type() == QEvent.Paint:
            self.times.append(time.perf_counter())
        return False

    def rate(self):
        times, self.times = self.times, []
        return (len(times) - 1) / (times[-1] - times[0]) if len(times) > 2 else np.nan


def wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def table(rows):
    """Two classes with a gap, so that Margin Viewer draws every row."""
    y = np.arange(rows) % 2
    x = np.random.default_rng(0).normal(size=(rows, 2)) + 3 * y[:, None]
    return Table.from_numpy(cb.load_dataset("noisy").domain, x.round(3), y)


def gliding(kind, rows, presented):
    widget, _, _ = opened(kind, table(rows))
    if presented:
        tutorial_steps.present(widget)
    frames, rates, waits = Frames(widget.panel.picture), [], []
    for index in widget.panel.working.with_rounds([1])[1:]:
        began, frames.times = time.perf_counter(), []
        widget.panel.stepper.go(index)
        APP.processEvents()
        waits.append(1000 * (time.perf_counter() - began))
        wait(330)
        rates.append(frames.rate())
        wait(30)
    tutorial_steps.close(widget)
    return (
        f"{np.nanmedian(rates):.0f} frames a second, at worst {np.nanmin(rates):.0f}; "
        f"a step takes {np.median(waits):.0f} ms, at worst {max(waits):.0f}"
    )


def dragged(kind, rows, key, what):
    widget, _, _ = opened(kind, table(rows), step=key)
    tutorial_steps.settle(widget)
    picture = widget.panel.picture
    drawing, frames = picture.drawings[0], Frames(picture)
    if what == "line":
        cursor = next(mark for mark in drawing.chart.marks if isinstance(mark, Cursor))
        start = drawing.place(cursor.x, drawing.chart.y.high)[0] + np.array([0, 8])
    else:
        marked = [shape for shape in drawing.shapes if getattr(shape, "rows", None) is not None]
        start = next(s.centres[0] for s in marked if (s.rows[0] == QUERY) == (what == "star"))
    QTest.mousePress(picture, Qt.LeftButton, pos=QPointF(*start).toPoint())
    places = (QPointF(*start) + QPointF(10 * abs(i % 20 - 10), i / 3) for i in range(1000))
    mouse = QTimer(interval=MS_A_MOVE, timerType=Qt.PreciseTimer)
    mouse.timeout.connect(lambda: move_mouse(picture, next(places)))
    mouse.start()
    frames.times = []
    wait(1000)
    mouse.stop()
    tutorial_steps.close(widget)
    return f"{frames.rate():.0f} frames a second"


def run():
    for rows in (200, 2_000):
        for kind in WIDGETS:
            print(f"{kind.name}, {rows:,} rows: {gliding(kind, rows, False)}")
            print(f"    presented: {gliding(kind, rows, True)}")
        for kind, key, what in (
            (OWThreshold, "try", "line"),
            (OWNeighbours, "nearest", "star"),
            (OWMargin, "widest", "point"),
            (OWBoosting, "errors", "point"),
        ):
            rate = dragged(kind, rows, key, what)
            print(f"Dragging the {what} in {kind.name}, {rows:,} rows: {rate}")
