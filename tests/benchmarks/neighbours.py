"""Choosing k beside GridSearchCV, predicting beside Orange, and the widget."""

import numpy as np
from Orange.data import Table
from Orange.modelling import KNNLearner
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owneighbours import OWNeighbours
from orangecontrib.chalkboard.working.commands import SetClues
from tests.benchmarks.ensembles import table
from tests.benchmarks.timing import opened, peak_megabytes, race, time_moves, time_widget
from tests.tables import random_table


def numeric(rows, features):
    useful = max(2, features // 2 + 2 * (features > 4))
    return table(
        *make_classification(rows, features, n_informative=useful, n_redundant=0, random_state=0)
    )


def run():
    data = numeric(10_000, 8)
    grid = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 51)})
    race(
        "Every k to 50, 10,000 × 8",
        lambda: cb.NeighborsLearner()(data).error_by_k(50),
        {"GridSearchCV": lambda: grid.fit(data.X, data.Y)},
    )
    tables = {
        "200,000 × 2": numeric(200_000, 2),
        "20,000 × 8": numeric(20_000, 8),
        "40,000 × 20": numeric(40_000, 20),
        "6,000 × 500": numeric(6_000, 500),
        "20,000 mixed, 30 classes, 10% unknown": random_table(
            0, 20_000, (2, 3, 5, 8), 6, 30, missing=0.1
        ),
        "20,000 × 10 categorical": random_table(0, 20_000, (3,) * 10),
        "titanic": Table("titanic"),
        "heart_disease": Table("heart_disease"),
    }
    for name, data in tables.items():
        train, test = data[np.arange(0, len(data), 2)], data[np.arange(1, len(data), 2)]
        for metric in ("euclidean", "manhattan")[: 1 + (name == "20,000 × 8")]:

            def ours(train=train, test=test, metric=metric):
                return cb.NeighborsLearner(metric=metric)(train)(test, 1)

            def orange(train=train, test=test, metric=metric):
                return KNNLearner(metric=metric)(train)(test, 1)

            race(f"Fit on half, predict half, {name}, {metric}", ours, {"Orange": orange})
        if name == "40,000 × 20":
            print(f"    peak memory {peak_megabytes(ours):.0f} MB")
    for name in ("heart_disease", "200,000 × 2", "40,000 × 20"):
        time_widget(f"Neighbour Vote, {name}", OWNeighbours, tables[name])
        widget, _, _ = opened(OWNeighbours, tables[name], step="tally")
        feature = widget.lesson.dataset.features[0].name
        time_moves(
            "    dragging the question",
            widget,
            lambda at, w=widget, f=feature: w.do(SetClues({f: at})),
            tables[name].X[:30, 0],
        )
