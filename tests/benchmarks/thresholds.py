"""The threshold search beside a scikit-learn stump, and the two widgets' drags."""

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.thresholds.state import try_threshold_at
from orangecontrib.chalkboard.widgets.owoverfitting import OWOverfitting
from orangecontrib.chalkboard.widgets.owthreshold import OWThreshold
from tests.benchmarks.ensembles import table
from tests.benchmarks.timing import opened, race, time_moves, time_widget


def run():
    fish = cb.load_dataset("fish")
    long = table(*make_classification(200_000, 20, n_informative=10, random_state=0))
    x, y = make_classification(50_000, 20, n_informative=10, n_classes=8, random_state=1)
    classes = Table.from_numpy(
        Domain(long.domain.attributes, DiscreteVariable("Class", tuple("ABCDEFGH"))), x, y
    )
    for name, data in (("200,000 × 20", long), ("50,000 × 20, 8 classes", classes), ("fish", fish)):
        race(
            f"Search, {name}",
            lambda d=data: cb.ThresholdLearner()(d),
            {
                "scikit-learn's stump": lambda d=data: DecisionTreeClassifier(max_depth=1).fit(
                    d.X, d.Y
                )
            },
        )
    for data in (fish, long[:2_000], long):
        widget, _, _ = opened(OWThreshold, data, step="try")
        values = data.X[:, widget.lesson.rule.feature]
        time_moves(
            f"Dragging the threshold, {len(data):,} rows",
            widget,
            lambda at, w=widget: w.do(try_threshold_at(w.lesson.feature_name, at)),
            np.linspace(values.min(), values.max(), 30),
        )
    widget, _, _ = opened(OWOverfitting, fish, step="dial")
    time_moves("The complexity slider, fish", widget, widget.slider.setValue, [*range(11)] * 2)
    time_widget("Fish Threshold Search, 200,000 × 20", OWThreshold, long)
    time_widget("Overfitting Explorer, fish", OWOverfitting, fish)
