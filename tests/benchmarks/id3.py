"""A full tree beside Orange's and scikit-learn's, and the widget."""

import numpy as np
from Orange.classification import TreeLearner
from Orange.data import Table
from Orange.regression import TreeLearner as RegressionTree
from sklearn.datasets import make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owtree import OWTree
from tests.benchmarks.ensembles import table
from tests.benchmarks.neighbours import numeric
from tests.benchmarks.timing import race, time_widget
from tests.tables import random_table


def run():
    tables = {
        "50,000 × 15 categorical": random_table(0, 50_000, (3, 4, 5) * 5, classes=2),
        "20,000 × 20 numeric": numeric(20_000, 20),
        "5,000 × 20, a number": table(*make_regression(5_000, 20, noise=20, random_state=0)),
        "20,000 mixed, 30 classes, 10% unknown": random_table(
            0, 20_000, (2, 3, 5, 8), 6, 30, missing=0.1
        ),
        "500 × 2,000": numeric(500, 2_000),
        "heart_disease": Table("heart_disease"),
    }
    for name, data in tables.items():
        classes = data.domain.has_discrete_class
        peers = {"Orange": lambda d=data, c=classes: (TreeLearner if c else RegressionTree)()(d)}
        if not data.domain.has_discrete_attributes() and np.isfinite(data.X).all():
            peer = (
                DecisionTreeClassifier(criterion="entropy") if classes else DecisionTreeRegressor()
            )
            peers["scikit-learn"] = lambda d=data, p=peer: p.fit(d.X, d.Y)
        race(f"A full tree, {name}", lambda d=data: cb.TreeLearner()(d), peers)
    tables["500,000 × 10"] = numeric(500_000, 10)
    for name in ("heart_disease", "50,000 × 15 categorical", "20,000 × 20 numeric", "500,000 × 10"):
        time_widget(f"Step-by-step Tree, {name}", OWTree, tables[name])
