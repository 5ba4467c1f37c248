"""Boosting and bagging beside Orange's and scikit-learn's, and their held-out accuracy."""

import contextlib
import subprocess
import sys

import numpy as np
from Orange.classification import GBClassifier, RandomForestLearner, XGBClassifier
from Orange.data import Domain, Table
from Orange.ensembles import SklAdaBoostClassificationLearner
from Orange.evaluation import AUC, CA, R2, CrossValidation
from Orange.regression import GBRegressor, XGBRegressor
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owboosting import OWBoosting
from tests.benchmarks.dragging import dragging
from tests.benchmarks.timing import peak_megabytes, race, seconds, time_widget
from tests.tables import random_table


def table(x, y):
    return Table.from_numpy(Domain.from_numpy(x, y), x, y)


def xgboost_with_curve(data, running):
    """With `running`, each round's margin is added to the last: the quickest way to a curve."""
    classify = data.domain.has_discrete_class
    kind = XGBClassifier if classify else XGBRegressor
    fitted = kind(n_estimators=100, learning_rate=0.1, max_depth=3)(data).skl_model
    losses, margin = [], None
    for k in range(100):
        margin = fitted.predict(
            data.X,
            output_margin=True,
            iteration_range=(k * running, k + 1),
            base_margin=margin if running else None,
        )
        losses.append(
            np.mean(
                np.logaddexp(0, (1 - 2 * data.Y) * margin) if classify else (data.Y - margin) ** 2
            )
        )
    return losses


def boosting(title, data, default=True):
    classify = data.domain.has_discrete_class
    hist = HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor
    peers = {
        "Orange's XGBoost, predicting at each round": lambda: xgboost_with_curve(data, False),
        "Orange's XGBoost, adding each round's margin": lambda: xgboost_with_curve(data, True),
        "HistGradientBoosting, no curve": lambda: hist(max_depth=3, early_stopping=False).fit(
            data.X, data.Y
        ),
    }
    if default:
        peers["Orange's default"] = lambda: (GBClassifier if classify else GBRegressor)()(data)
    race(title, lambda: cb.BoostingLearner()(data).losses, peers, repeats=5)


@contextlib.contextmanager
def one_core_busy():
    with subprocess.Popen(
        [sys.executable, "-c", "import time\nt = time.time()\nwhile time.time() < t + 300: pass"]
    ) as hog:
        try:
            yield
        finally:
            hog.kill()


def accuracy(name, data):
    classify = data.domain.has_discrete_class
    learners = [cb.BoostingLearner(), (GBClassifier if classify else GBRegressor)(random_state=0)]
    results = CrossValidation(k=5)(data, learners)
    scores = {"accuracy": CA, "AUC": AUC} if classify else {"R²": R2}
    print(
        name,
        *(
            f"{what} {score(results)[0]:.3f} (Orange {score(results)[1]:.3f})"
            for what, score in scores.items()
        ),
    )


def mixed_table(rows, columns, classes):
    sizes = [2 + j % 5 for j in range(columns // 2)]
    return random_table(rows, rows, sizes, columns // 2, classes, missing=0.05)


def class_sized():
    yield from ((name, Table(name)) for name in ("iris", "heart_disease"))
    yield "attrition", cb.load_dataset("attrition")
    yield "300 × 10 numeric", table(*make_classification(300, 10, random_state=0))
    for rows, columns, classes in (
        (150, 8, 2),
        (300, 10, 2),
        (300, 10, 5),
        (1_500, 30, 2),
        (1_500, 10, 3),
        (1_500, 10, 20),
    ):
        yield f"{rows:,} × {columns} mixed, {classes} classes", mixed_table(rows, columns, classes)


def hist_with_predictions(data):
    fitted = HistGradientBoostingClassifier(max_depth=3, early_stopping=False).fit(data.X, data.Y)
    return fitted.predict_proba(data.X)


def run():
    classes = table(*make_classification(20_000, 20, n_informative=10, random_state=0))
    numbers = table(*make_friedman1(20_000, 20, noise=1, random_state=0))
    heart, attrition = Table("heart_disease"), cb.load_dataset("attrition")
    boosting("20,000 × 20, two classes", classes)
    boosting("20,000 × 20, a number", numbers)
    with one_core_busy():
        boosting("20,000 × 20, two classes, one core busy", classes)
    boosting(
        "300,000 × 20, two classes",
        table(*make_classification(300_000, 20, random_state=1)),
        default=False,
    )
    for title, data in class_sized():
        race(
            f"{title}, fit and predict",
            lambda d=data: cb.BoostingLearner()(d)(d, 1),
            {
                "Orange's default": lambda d=data: GBClassifier()(d)(d, 1),
                "HistGradientBoosting": lambda d=data: hist_with_predictions(d),
            },
            repeats=7,
        )
    many = mixed_table(2_000, 10, 20)
    explaining = seconds(lambda: cb.explain(cb.BoostingLearner(), many), 2)
    print(f"explain, 2,000 rows of 20 classes: {explaining:.1f} s")
    move = dragging(OWBoosting, cb.load_dataset("noisy"), step="update:100")
    print(f"Moving one of 200 points, with 100 rounds refitted: {1000 * move:.0f} ms")
    for title, data in (
        ("20,000 × 20", classes),
        ("attrition", attrition),
        ("heart_disease", heart),
        ("2,000 × 10 mixed, 20 classes", many),
    ):
        race(
            f"Random forest, {title}",
            lambda d=data: cb.BaggingLearner(100, "sqrt")(d)(d, 1),
            {"Orange's": lambda d=data: RandomForestLearner(100)(d)(d, 1)},
        )
    race(
        "Bagging, 20,000 × 20, 20 trees",
        lambda: cb.BaggingLearner(20)(classes),
        {
            "Orange's forest, all features": lambda: RandomForestLearner(20, max_features=None)(
                classes
            )
        },
    )
    race(
        "AdaBoost, 20,000 × 20",
        lambda: cb.AdaBoostLearner()(classes),
        {"Orange's, with stumps": lambda: SklAdaBoostClassificationLearner()(classes)},
    )
    print(
        "1,000 rounds on 20,000 rows: "
        f"{peak_megabytes(lambda: cb.BoostingLearner(1000)(classes)):.0f} MB; rounds × rows would "
        "be 160 MB"
    )
    page = seconds(lambda: cb.explain(cb.BoostingLearner()(attrition), attrition).to_html(), 1)
    print(f"explain and to_html, attrition: {page:.1f} s")
    jumps = np.random.default_rng(0).integers(0, 4_000, 40).tolist()
    time_widget("Widget, 20,000 × 20, 1,000 rounds", OWBoosting, classes, jumps, rounds=1000)
    time_widget("Widget, random forest on attrition", OWBoosting, attrition, method="forest")
    for name, data in (
        ("heart_disease", heart),
        ("attrition", attrition),
        ("iris", Table("iris")),
        ("titanic", Table("titanic")),
        ("housing", Table("housing")),
        ("20,000 × 20, binned", classes),
    ):
        accuracy(name, data)
