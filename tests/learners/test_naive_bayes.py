"""The numbers, against the course, exact fractions and scikit-learn."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner as StockLearner
from Orange.data import Table
from scipy.special import softmax
from scipy.stats import norm
from sklearn.naive_bayes import CategoricalNB

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.learners.stock_bayes import fit_stock_bayes
from orangecontrib.chalkboard.methods.threads import no_progress
from tests.awkward_tables import TABLES
from tests.tables import from_rows, one_row, random_table


def posterior(learner, data, query, klass):
    shares = learner(data)(one_row(data.domain, query), 1)[0]
    return shares[data.domain.class_var.values.index(klass)]


@pytest.mark.parametrize(
    ("day", "klass", "raw", "add_one", "orange"),
    [
        ("Sunny Hot Normal False", "Yes", 0.8224, 0.7791, 0.7017),
        ("Rainy Hot High False", "No", 0.7954, 0.6880, 0.7678),
        ("Overcast Hot High True", "Yes", 1, 0.5644, 0.4635),
    ],
)
def test_golf(day, klass, raw, add_one, orange):
    golf = cb.load_dataset("golf")
    query = dict(zip(("Outlook", "Temperature", "Humidity", "Windy"), day.split(), strict=True))
    learners = cb.NaiveBayesLearner(), cb.NaiveBayesLearner(alpha=1), StockLearner()
    found = [posterior(learner, golf, query, klass) for learner in learners]
    assert found == pytest.approx([raw, add_one, orange], abs=5e-5)


def test_orange_gives_the_opposite_answer_on_three_of_the_36_days():
    golf = cb.load_dataset("golf")
    days = np.array(list(itertools.product(range(3), range(3), range(2), range(2))), dtype=float)
    assert np.sum(cb.NaiveBayesLearner()(golf)(days) != StockLearner()(golf)(days)) == 3


def test_officer_drew():
    drew, rest = cb.load_dataset("drew"), {"Over 170 cm": "Yes", "Eye": "Blue", "Hair": "Long"}
    queries = {"Name": "Drew"}, rest, {"Name": "Drew", **rest}
    found = [posterior(cb.NaiveBayesLearner(), drew, query, "Female") for query in queries]
    assert found == pytest.approx([2 / 3, 0.6835, 0.7216], abs=5e-5)
    switched_off = cb.NaiveBayesLearner(ignore=list(rest))
    assert posterior(switched_off, drew, queries[2], "Female") == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("length", "share"), [(3, 10 / 12), (5, 0.5), (7, 0.25), (3.4, 10 / 12), (99, 0)]
)
def test_insects(length, share):
    learner, insects = cb.NaiveBayesLearner(numeric="histogram"), cb.load_dataset("insects")
    assert posterior(learner, insects, {"Antenna length": length}, "Grasshopper") == pytest.approx(
        share
    )


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_categorical_nb(seed):
    rng = np.random.default_rng(seed)
    sizes, alpha = rng.integers(2, 7, rng.integers(1, 8)), rng.choice([0.01, 0.5, 1, 3])
    data = random_table(seed, 80, sizes, classes=int(rng.integers(2, 9)), weights=seed % 2)
    reference = CategoricalNB(alpha=alpha, min_categories=sizes)
    reference.fit(data.X, data.Y, data.W if seed % 2 else None)
    np.testing.assert_allclose(
        cb.NaiveBayesLearner(alpha)(data)(data, 1), reference.predict_proba(data.X)
    )


def by_fractions(data, x, alpha):
    scores = []
    for k in range(len(data.domain.class_var.values)):
        own = data.X[k == data.Y]
        score = Fraction(len(own), len(data))
        for j, var in enumerate(data.domain.attributes):
            if not np.isnan(x[j]):
                count, total = int(np.sum(own[:, j] == x[j])), int(np.isfinite(own[:, j]).sum())
                score *= (count + alpha) / (total + alpha * len(var.values))
        scores.append(score)
    return [float(score / sum(scores)) for score in scores]


@pytest.mark.parametrize("seed", range(20))
def test_raw_counts_are_the_limit_of_smoothing_with_zeros_and_unknowns(seed):
    data, queries = (random_table(s, 9, (3, 4, 5), missing=0.25) for s in (seed, seed + 100))
    expected = [by_fractions(data, x, Fraction(1, 10**30)) for x in queries.X]
    np.testing.assert_allclose(cb.NaiveBayesLearner()(data)(queries.X, 1), expected, atol=1e-12)


@pytest.mark.parametrize(("seed", "rows"), [(0, 30), (1, 30), (2, 300), (3, 150_001)])
def test_bells_use_the_sample_variance(seed, rows):
    data = random_table(seed, rows, sizes=(), numeric=4, missing=0.1)
    logs = []
    for k in range(3):
        own = data.X[k == data.Y]
        heights = norm.logpdf(data.X, np.nanmean(own, axis=0), np.nanstd(own, axis=0, ddof=1))
        logs.append(np.log(len(own)) + np.nansum(heights, axis=1))
    np.testing.assert_allclose(
        cb.NaiveBayesLearner()(data)(data, 1), softmax(logs, axis=0).T, atol=1e-10
    )


def test_counts_add_up_across_blocks():
    data = random_table(0, 200_003)
    expected = CategoricalNB(alpha=1).fit(data.X, data.Y).predict_proba(data.X)
    np.testing.assert_allclose(cb.NaiveBayesLearner(1)(data)(data, 1), expected)


@pytest.mark.parametrize("numeric", ["gaussian", "histogram"])
@pytest.mark.parametrize("seed", range(5))
def test_a_whole_weight_is_that_many_rows(seed, numeric):
    data = random_table(seed, numeric=2, missing=0.1, weights=True)
    rows = np.repeat(np.arange(len(data)), data.W.astype(int))
    repeated = Table.from_numpy(data.domain, data.X[rows], data.Y[rows])
    learner = cb.NaiveBayesLearner(numeric=numeric)
    np.testing.assert_allclose(learner(data)(data, 1), learner(repeated)(data, 1), atol=1e-12)


def test_weights_that_add_up_to_one_still_give_bells():
    data = Table("iris")
    shrunk = Table.from_numpy(data.domain, data.X, data.Y, W=np.full(150, 1 / 150))
    np.testing.assert_allclose(
        cb.NaiveBayesLearner()(shrunk)(data, 1), cb.NaiveBayesLearner()(data)(data, 1)
    )


@pytest.mark.parametrize(("scale", "shift"), [(1e300, 0), (1e-300, 0), (1e-9, 0), (1, 1.7e9)])
def test_units_do_not_matter(scale, shift):
    data = random_table(0, sizes=(), numeric=3)
    moved = Table.from_numpy(data.domain, data.X * scale + shift, data.Y)
    np.testing.assert_allclose(
        cb.NaiveBayesLearner()(moved)(moved, 1), cb.NaiveBayesLearner()(data)(data, 1), atol=1e-5
    )


def test_zero_variance_takes_a_tenth_of_the_columns_spread():
    data = from_rows("xy", [[0.1, "a"], [0.1, "a"], [0.1, "a"], [3, "b"], [5, "b"]])
    sd = cb.NaiveBayesLearner()(data).record.gaussians.sd[:, 0]
    assert sd == pytest.approx([0.1 * data.X.std(ddof=1), np.sqrt(2)])


def test_a_far_query_is_never_nan():
    model = cb.NaiveBayesLearner()(Table("iris"))
    shares = model(np.array([[1e308, -1e308, 0, 0], [np.inf, np.nan, -np.inf, np.nan]]), 1)
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_allclose(shares[1], 1 / 3)


def test_thousands_of_features_do_not_underflow():
    data = random_table(0, 40, sizes=[4] * 3000, classes=2)
    expected = CategoricalNB(alpha=1, min_categories=4).fit(data.X, data.Y).predict_proba(data.X)
    np.testing.assert_allclose(cb.NaiveBayesLearner(1)(data)(data, 1), expected, atol=1e-9)


def test_a_tie_goes_to_the_commoner_class_and_is_exact():
    data = from_rows("xy", [["p", "a"], ["p", "b"], ["q", "b"], ["q", "b"]])
    label, shares = cb.NaiveBayesLearner()(data)([0], 2)
    assert (label, *shares) == (1, 0.5, 0.5)


def test_decimal_values_fall_in_the_bar_that_starts_with_them():
    data = from_rows("xy", [[round(0.1 * i, 1), "ab"[i == 3]] for i in range(10)])
    model = cb.NaiveBayesLearner(numeric="histogram")(data)
    assert model(np.array([[0.29], [0.3], [0.39], [0.4]])).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    "settings", [{"alpha": -1}, {"alpha": "1"}, {"alpha": np.nan}, {"numeric": "kde"}, {"bars": 1}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(Refusal, match=next(iter(settings))):
        cb.NaiveBayesLearner(**settings)(cb.load_dataset("golf"))


@pytest.mark.parametrize(
    "name",
    ["heart_disease", "iris", "zoo", "middle_class_absent", "constant_column", "instance_weights"],
)
def test_what_we_report_of_orange_is_what_orange_predicts(name):
    data = TABLES[name]() if name in TABLES else Table(name)
    stock = fit_stock_bayes(data, no_progress)
    np.testing.assert_allclose([stock.posterior(x) for x in data.X], StockLearner()(data)(data, 1))
