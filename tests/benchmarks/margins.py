"""Margin Viewer beside Orange's SVM, and beside Orange3-Educational if that is installed."""

import importlib.util
import time

import numpy as np
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest
from Orange.classification import LinearSVMLearner, SVMLearner
from Orange.data import Table
from Orange.evaluation import CrossValidation
from sklearn.datasets import make_classification, make_moons
from sklearn.metrics import log_loss

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.render.scale import to_unit
from orangecontrib.chalkboard.widgets.owmargin import OWMargin
from tests.benchmarks.ensembles import table
from tests.benchmarks.timing import APP, opened, peak_megabytes, race, seconds, time_widget


def dragging(data, kernel):
    """The median seconds from a move of the mouse to the refitted street on the screen."""
    widget, _, _ = opened(OWMargin, data, kernel=kernel, step_key="widest")
    picture = widget.panel.picture
    plot, view = picture.plots[0], picture.viewport()
    x, y = plot.to_screen(to_unit(plot.chart.x, data.X[0, 0]), to_unit(plot.chart.y, data.X[0, 1]))
    start = QPointF(x[0], y[0])
    QTest.mousePress(view, Qt.LeftButton, pos=start.toPoint())
    times = []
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
        while widget.previewer.busy:
            time.sleep(0.0003)
            APP.processEvents()
        APP.processEvents()
        times.append(time.perf_counter() - began)
    widget.onDeleteWidget()
    widget.close()
    return float(np.median(times))


def educational(data):
    from orangecontrib.educational.widgets.owpolynomialclassification import (
        OWPolynomialClassification,
    )

    widget = OWPolynomialClassification()
    widget.resize(1280, 720)
    widget.show()

    def move():
        moved = data.copy()
        with moved.unlocked():
            moved.X[0, 0] += 0.1
        widget.set_data(moved)
        widget.handleNewSignals()
        APP.processEvents()

    best = seconds(move, 5)
    widget.close()
    return best


def converged(**settings):
    return SVMLearner(max_iter=-1, probability=True, **settings)


def run():
    for rows in (200, 2_000):
        moons = table(*make_moons(rows, noise=0.3, random_state=0))
        theirs = (
            educational(moons) if importlib.util.find_spec("orangecontrib.educational") else np.nan
        )
        for kernel in ("linear", "rbf"):
            ours = dragging(moons, kernel)
            print(
                f"Moving one of {rows:,} points, {kernel}: {1000 * ours:.1f} ms; Polynomial "
                f"Classification {1000 * theirs:.0f} ms, {theirs / ours:.1f}× ours"
            )
    both = table(*make_classification(10_000, 20, n_informative=10, flip_y=0.05, random_state=0))
    train, test = both[:5_000], both[5_000:]
    race(
        "RBF, 5,000 × 20, fit and probabilities",
        lambda: cb.MarginLearner("rbf")(train)(test, 1),
        {"Orange's, converged": lambda: converged()(train)(test, 1)},
    )
    ours, theirs = (
        log_loss(test.Y, learner(train)(test, 1))
        for learner in (cb.MarginLearner("rbf"), converged())
    )
    print(
        f"    held-out log loss {ours:.4f}, Orange's {theirs:.4f}; peak "
        f"{peak_megabytes(lambda: cb.MarginLearner('rbf')(train)):.0f} MB"
    )
    race(
        "Linear, 5,000 × 20",
        lambda: cb.MarginLearner()(train)(test, 1),
        {"Orange's, converged": lambda: converged(kernel="linear")(train)(test, 1)},
    )
    long = table(*make_classification(100_000, 20, n_informative=10, flip_y=0.05, random_state=0))
    race(
        "Linear, 100,000 × 20",
        lambda: cb.MarginLearner()(long)(long, 1),
        {"Orange's LinearSVMLearner": lambda: LinearSVMLearner()(long)(long, 1)},
    )
    for name, data in (
        ("heart_disease", Table("heart_disease")),
        ("breast-cancer", cb.load_dataset("breast-cancer")),
        ("zoo", Table("zoo")),
    ):
        race(
            f"5-fold cross-validation, RBF, {name}",
            lambda d=data: CrossValidation(k=5)(d, [cb.MarginLearner("rbf")]),
            {"Orange's, converged": lambda d=data: CrossValidation(k=5)(d, [converged()])},
        )
    time_widget("Widget, RBF, 5,000 × 20", OWMargin, train, kernel="rbf")
    time_widget("Widget, linear, 100,000 × 20", OWMargin, long)
