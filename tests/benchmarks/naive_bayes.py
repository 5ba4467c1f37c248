"""Naïve Bayes beside Orange's and scikit-learn's."""

from Orange.classification import NaiveBayesLearner as Stock
from Orange.data import Table
from Orange.evaluation import CrossValidation
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.ownaivebayes import OWNaiveBayes
from tests.benchmarks.timing import peak_megabytes, race, seconds, time_widget
from tests.tables import random_table


def fit_and_predict(title, data, reference=None, **settings):
    def ours():
        return cb.NaiveBayesLearner(**settings)(data)(data, 1)

    peers = {"Orange": lambda: Stock()(data)(data, 1)}
    if reference:
        peers["scikit-learn"] = lambda: reference().fit(data.X, data.Y).predict_proba(data.X)
    race(title, ours, peers)
    print(f"    extra memory {peak_megabytes(ours):.1f} MB, input {data.X.nbytes / 1e6:.1f} MB")


def run():
    golf, heart = cb.load_dataset("golf"), Table("heart_disease")
    large = random_table(0, 1_000_000, [2, 3, 4, 5, 8] * 4)
    numeric = random_table(0, 1_000_000, (), numeric=20)
    fit_and_predict("1,000,000 × 20 categorical", large, CategoricalNB)
    fit_and_predict("1,000,000 × 20 numeric", numeric, GaussianNB)
    fit_and_predict("1,000,000 × 20 numeric, histograms", numeric, numeric="histogram")
    mixed = random_table(1, 100_000, [3, 40] * 5, 10, classes=30, missing=0.1)
    fit_and_predict("100,000 × 20 mixed, 30 classes, 10% missing", mixed)
    fit_and_predict("2,000 × 3,000 categorical", random_table(2, 2_000, [3] * 3_000), CategoricalNB)
    fit_and_predict("golf", golf, CategoricalNB)
    race(
        "5-fold cross-validation, as in Test and Score, on heart_disease",
        lambda: CrossValidation(k=5)(heart, [cb.NaiveBayesLearner()]),
        {"Orange": lambda: CrossValidation(k=5)(heart, [Stock()])},
    )
    for title, data in (
        ("golf", golf),
        ("1,000,000 × 20 categorical", large),
        ("1,000,000 × 20 numeric", numeric),
    ):
        model = cb.NaiveBayesLearner()(data)
        page = seconds(lambda m=model, d=data: cb.explain(m, d).to_html(), 2)
        print(f"explain and to_html, {title}: {page:.2f} s")
        time_widget(f"Widget, {title}", OWNaiveBayes, data)
    time_widget("Widget, 14 × 20 categorical", OWNaiveBayes, large[:14])
