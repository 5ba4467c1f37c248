"""One threshold and one line, against the lecture, a published example and brute force."""

from unittest import mock

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.methods import lines
from tests.awkward_tables import TABLES
from tests.tables import published, random_table


def error(model, data):
    return np.mean(model(data) != data.Y)


def test_the_lectures_six_figures():
    fish, new = cb.load_dataset("fish"), cb.load_dataset("fish-new")
    at_five = cb.ThresholdLearner("length", 5)(fish)
    length, best = cb.ThresholdLearner("length")(fish), cb.ThresholdLearner()(fish)
    line, wiggly = cb.LineLearner()(fish), cb.MarginLearner("rbf", 1e6, 100)(fish)
    assert [error(model, fish) for model in (at_five, length, best, line, wiggly)] == [
        0.34,
        0.2,
        0.08,
        0.04,
        0,
    ]
    assert error(wiggly, new) == 0.25
    assert at_five.record.branch_classes.missed.tolist() == [16, 1]
    assert (length.threshold, best.feature, best.threshold) == (9, "lightness", 3.5)
    assert fish.domain.class_var.values == ("salmon", "sea bass")


def test_published_one_r():
    example, data = published("oner_witten_weather")
    expected, model = example["expected"], cb.ThresholdLearner()(data)
    for var in data.domain.attributes:
        assert (
            round(14 * error(cb.ThresholdLearner(var.name)(data), data))
            == expected[f"errors:{var.name}"]
        )
    assert (model.feature, model.threshold) == (expected["best"], None)
    labels = [data.domain.class_var.values[k] for k in model.record.branch_classes.labels]
    assert dict(zip(data.domain["outlook"].values, labels, strict=False)) == expected["rule"]


def on_a_grid(seed, missing=0.0):
    """Few distinct values, so that there are ties, duplicates and points in a row."""
    rng = np.random.default_rng(seed)
    n, classes = rng.integers(2, 16), rng.integers(2, 4)
    x = rng.integers(0, rng.integers(1, 6), (n, 2)) * rng.choice([1, 0.1, 7e5])
    x = np.where(rng.random(x.shape) < missing, np.nan, x)
    domain = Domain(
        [ContinuousVariable("a"), ContinuousVariable("b")], DiscreteVariable("y", "pqr")
    )
    data = Table.from_numpy(
        domain, x, rng.integers(0, classes, n), W=rng.choice([1, 2, 0.3], n) if seed % 2 else None
    )
    costs = {"p": rng.choice([1, 5, 0.4]).item()}
    return data, costs, (data.W if seed % 2 else np.ones(n)) * np.where(data.Y == 0, costs["p"], 1)


def loss_of_parts(parts, y, w):
    return w.sum() - sum(np.bincount(y.astype(int), w * part, 3).max() for part in parts)


@pytest.mark.parametrize("seed", range(80))
def test_the_threshold_is_the_first_of_the_best_in_any_row_order(seed):
    data, costs, w = on_a_grid(seed, missing=0.15)
    candidates = []
    for j, values in enumerate(data.X.T):
        known = np.unique(values[~np.isnan(values)])
        for t in (known[1:] + known[:-1]) / 2 if len(known) > 1 else [-np.inf]:
            candidates.append(
                (
                    round(loss_of_parts((values < t, values >= t, np.isnan(values)), data.Y, w), 9),
                    j,
                    t,
                )
            )
    loss, feature, threshold = min(candidates)
    for rows in (np.arange(len(data)), np.random.default_rng(0).permutation(len(data))):
        model = cb.ThresholdLearner(costs=costs)(data[rows])
        assert (model.feature, model.threshold) == ("ab"[feature], pytest.approx(threshold))
        assert w @ (model(data) != data.Y) == pytest.approx(loss)


@pytest.mark.parametrize("seed", range(120))
def test_no_line_makes_fewer_mistakes_in_any_row_order(seed):
    data, costs, w = on_a_grid(seed)
    points, least = data.X / (np.abs(data.X).max() or 1), np.inf
    # On a grid of five, no two directions between points are as close as these.
    for angle in np.linspace(0, np.pi, 400, endpoint=False) + 1e-3:
        along = points @ [np.cos(angle), np.sin(angle)]
        least = min(
            least, *(loss_of_parts((along < t, along >= t), data.Y, w) for t in np.unique(along))
        )
    model = cb.LineLearner(costs=costs)(data)
    assert model.record.exact
    assert w @ (model(data) != data.Y) == pytest.approx(least)
    shuffled = cb.LineLearner(costs=costs)(data[np.random.default_rng(0).permutation(len(data))])
    assert w @ (shuffled(data) != data.Y) == pytest.approx(least)


def test_past_its_size_the_line_is_marked_and_no_worse_than_a_threshold():
    data = random_table(0, 600, (), 2, 2)
    exact = cb.LineLearner()(data)
    with mock.patch.object(lines, "MOST_EXACT_POINTS", 150):
        rough = cb.LineLearner()(data)
    assert not rough.record.exact
    assert error(exact, data) <= error(rough, data) <= error(cb.ThresholdLearner()(data), data)


def test_a_costly_bass_lowers_the_threshold():
    fish = cb.load_dataset("fish")
    assert cb.ThresholdLearner("length", costs={"sea bass": 4})(fish).threshold == 6


def test_a_fixed_threshold_is_not_searched_for_again():
    fish = cb.load_dataset("fish")
    for half in (fish[:25], fish[25:]):
        assert cb.ThresholdLearner("lightness", 2.0)(half).threshold == 2


def test_a_threshold_on_dates_parts_adjacent_seconds():
    model = cb.ThresholdLearner()(TABLES["close_timestamps"]())
    assert model.threshold == 1.7e9 + 19.5


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (cb.ThresholdLearner("weight"), "no feature “weight”"),
        (cb.ThresholdLearner(threshold=5), "needs one numeric feature"),
        (cb.ThresholdLearner("length", "5"), "threshold must be a number, not"),
        (cb.ThresholdLearner(costs={"cod": 2}), "no such class"),
        (cb.LineLearner(costs={"salmon": -1}), "A cost"),
    ],
)
def test_bad_settings_are_named(learner, message):
    with pytest.raises(Refusal, match=message):
        learner(cb.load_dataset("fish"))
