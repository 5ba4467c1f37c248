"""Every learner and widget on the same awkward tables, beside Orange's own learner."""

from functools import partial

from Orange import classification as stock
from Orange.evaluation import CrossValidation

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owboosting import OWBoosting
from orangecontrib.chalkboard.widgets.owmargin import OWMargin
from orangecontrib.chalkboard.widgets.ownaivebayes import OWNaiveBayes
from orangecontrib.chalkboard.widgets.owneighbours import OWNeighbours
from orangecontrib.chalkboard.widgets.owoverfitting import OWOverfitting
from orangecontrib.chalkboard.widgets.owthreshold import OWThreshold
from orangecontrib.chalkboard.widgets.owtree import OWTree
from tests.benchmarks.timing import in_turn, peak_megabytes, seconds, time_widget
from tests.tables import random_table

#: All have both types of column, and 5% of their cells unknown.
SHAPES = {
    "class, 300 × 10": (300, 5, 3),
    "tenfold, 3,000 × 10": (3_000, 5, 3),
    "large, 30,000 × 20": (30_000, 10, 2),
    "wide, 300 × 600": (300, 300, 2),
    "20 classes, 2,000 × 10": (2_000, 5, 20),
}
#: Each widget's learner and its peer.
METHODS = {
    OWNaiveBayes: (cb.NaiveBayesLearner(), stock.NaiveBayesLearner()),
    OWThreshold: (cb.ThresholdLearner(), stock.TreeLearner(max_depth=1)),
    OWNeighbours: (cb.NeighborsLearner(), stock.KNNLearner()),
    OWTree: (cb.TreeLearner(), stock.TreeLearner(sufficient_majority=1)),
    OWMargin: (cb.MarginLearner(), stock.SVMLearner(kernel="linear", probability=True)),
    OWBoosting: (cb.BoostingLearner(), stock.GBClassifier()),
}
#: Orange's SVM would take many minutes.
SLOW = OWMargin, 30_000


def tables():
    for name, (rows, half, classes) in SHAPES.items():
        print(f"-- {name}")
        sizes = tuple(2 + j % 5 for j in range(half))
        yield random_table(rows + half, rows, sizes, half, classes, missing=0.05)


def learner_line(ours, peer, data):
    def use(learner):
        return learner(data)(data, 1)

    learners = [own for own in (ours, peer) if own]
    times = in_turn([partial(use, own) for own in learners], 4)
    line = f"{ours.name}: {1000 * times[0]:,.1f} ms, {peak_megabytes(lambda: use(ours)):.1f} MB"
    if peer:
        line += f", Orange {times[1] / times[0]:.1f}×"
    if len(data) <= 300:
        folds = in_turn([partial(CrossValidation(k=5), data, [own]) for own in learners], 2)
        line += f"; five folds {folds[1] / folds[0]:.1f}×"
    return f"{line}; explain and HTML {seconds(lambda: cb.explain(ours, data).to_html(), 1):.1f} s"


def run():
    for data in tables():
        for widget, (ours, peer) in METHODS.items():
            print(learner_line(ours, None if (widget, len(data)) == SLOW else peer, data))
            time_widget("    widget", widget, data)
        time_widget(OWOverfitting.name, OWOverfitting, data)
