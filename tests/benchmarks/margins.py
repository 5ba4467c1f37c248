"""Margin Viewer beside Orange's SVM, and beside Orange3-Educational if that is installed."""

import importlib.util

import numpy as np
from Orange.classification import LinearSVMLearner, SVMLearner
from Orange.data import Table
from Orange.evaluation import CrossValidation
from sklearn.datasets import make_classification, make_moons
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owmargin import OWMargin
from tests.benchmarks.dragging import dragging
from tests.benchmarks.ensembles import table
from tests.benchmarks.timing import APP, peak_megabytes, race, seconds, time_widget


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
            ours = dragging(OWMargin, moons, kernel=kernel, step="widest")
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
    mixed = table(*make_classification(5_000, 25, n_informative=10, flip_y=0.1, random_state=2))
    race(
        "Linear, 5,000 × 25 overlapping rows",
        lambda: cb.MarginLearner()(mixed)(mixed, 1),
        {
            "libsvm alone": lambda: SVC(kernel="linear").fit(scale(mixed.X), mixed.Y),
            "Orange's, converged": lambda: converged(kernel="linear")(mixed)(mixed, 1),
        },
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
