"""The one search and the one grower: their rule for ties, and that every route gives one answer."""

from unittest import mock

import numpy as np
import pytest
from Orange.data import Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.methods import bagging, boosting, coding, hashing
from orangecontrib.chalkboard.methods.splits import histograms, search
from tests.tables import from_rows, random_table

LEARNERS = {
    "boosting": cb.BoostingLearner(12, 0.5, 4),
    "adaboost": cb.AdaBoostLearner(12),
    "tree": cb.TreeLearner(),
    "forest": cb.BaggingLearner(6, 3),
    "bagging": cb.BaggingLearner(4),
}


def tied_table(seed, classes, rows=60):
    """Few values and a repeated column, so that most nodes have ties."""
    data = random_table(seed, rows, (2, 3, 5), 3, classes, 0.1 * (seed % 2), seed % 3 == 2)
    x = np.round(data.X * 2) / np.array([2, 2, 2, 1, 1, 1])
    x[:, 5] = -x[:, 3]
    return Table.from_numpy(data.domain, x, np.round(data.Y), W=data.W * (0.7 if seed > 3 else 1))


def questions(model):
    trees = getattr(model.record, "trees", model.record)
    sides = getattr(trees, "unknown_yes", trees.feature)
    return trees.feature.tolist(), np.nan_to_num(trees.threshold).tolist(), sides.tolist()


@pytest.mark.parametrize("name", ["boosting", "adaboost", "tree"])
@pytest.mark.parametrize("seed", range(6))
def test_the_order_of_the_rows_changes_no_test(name, seed):
    for classes in (0, 2, 9)[name == "adaboost" :]:
        data = tied_table(seed, classes)
        shuffled = data[np.random.default_rng(seed).permutation(len(data))]
        assert questions(LEARNERS[name](data)) == questions(LEARNERS[name](shuffled))


@pytest.mark.parametrize(
    "learner", [cb.BoostingLearner(1, 1, 1), cb.AdaBoostLearner(1), cb.TreeLearner()], ids=str
)
def test_a_tie_goes_to_the_first_column_and_the_lowest_threshold(learner):
    rows = [[0.1 * x, -x, "ab"[x in (1, 2)]] for x in range(4)]
    features, thresholds, _ = questions(learner(from_rows(["x", "minus x", "y"], rows)))
    assert (features[0], thresholds[0]) == (0, 0.05)


def test_an_unknown_goes_where_it_fits_and_else_to_no_and_if_there_was_none_with_most_rows():
    def goes_with_yes(rows):
        return cb.BoostingLearner(1, 1, 1)(from_rows("xy", rows)).record.trees.unknown_yes[0]

    assert goes_with_yes([[1, 0], [2, 9], [3, 9], [None, 1]])
    assert not goes_with_yes([[1, 0], [2, 8], [None, 4]])
    assert goes_with_yes([[1, 0], [2, 0], [3, 9]])
    assert not goes_with_yes([[1, 0], [2, 9], [3, 9]])


ROUTES = {
    "sorted": [(histograms, "fits_a_table", lambda *_: False), (histograms, "MOST_KEYS_A_CELL", 0)],
    "numbered": [
        (histograms, "fits_a_table", lambda *_: False),
        (histograms, "MOST_KEYS_A_CELL", 10**6),
    ],
    "subtracted": [(histograms, "FEWEST_CELLS_TO_SUBTRACT", 0), (histograms, "CHUNK", 500)],
    "in batches": [(search, "BATCH", 300), (boosting, "TOGETHER", 1), (bagging, "BATCH_ROWS", 1)],
    "unpacked": [(boosting, "MOST_TO_PACK", 0)],
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("name", LEARNERS)
def test_every_route_to_the_sums_grows_the_same_trees(route, name, monkeypatch):
    kinds = (0, 2, 9)[name == "adaboost" :]
    tables = [tied_table(seed + 3 * (k == 9), k, 300) for seed, k in enumerate(kinds, 1)]
    usual = [questions(LEARNERS[name](data)) for data in tables]
    for change in ROUTES[route]:
        monkeypatch.setattr(*change)
    assert [questions(LEARNERS[name](data)) for data in tables] == usual


@pytest.mark.parametrize("learner", [cb.TreeLearner(), cb.BaggingLearner(1)], ids=str)
def test_a_far_outlier_does_not_blind_the_other_nodes(learner):
    rows = [[x, 1e30 if x < 4 else float(x > 20)] for x in range(40)]
    model = learner(from_rows("xy", rows))
    assert model(np.array([[10.0], [30.0]])).tolist() == [0, 1]


def test_residuals_that_are_only_rounding_are_not_split():
    model = cb.BoostingLearner(2, 1, 2)(from_rows("xy", [[1, 0.1], [2, 1000.7], [3, 0.3]]))
    assert model.record.trees[1].feature.tolist() == [-1]


@pytest.mark.parametrize("learner", [cb.BaggingLearner(20), cb.BoostingLearner(60, 1, 5)], ids=str)
def test_hundreds_of_rows_are_learnt_in_every_numpy(learner):
    data = random_table(0, 700, (), 4, 2, missing=0.05)
    assert np.mean(learner(data)(data) == data.Y) > 0.98


def test_a_forest_draws_every_column_alike_and_the_same_ones_everywhere():
    drawn = bagging.random_columns(np.arange(7_000, dtype=np.uint64), 7, 3)
    assert (np.diff(drawn) > 0).all()
    np.testing.assert_allclose(np.bincount(drawn.ravel()), 3_000, rtol=0.05)
    # The first output of SplitMix64 from the seed 0, as in its reference implementation.
    assert hashing.scrambled(np.zeros(1, np.uint64), np.zeros(1, int))[0] == 0xE220A8397B1DCDAF


def test_many_classes_are_binned_sooner():
    assert [coding.most_exact_rows(trees) for trees in (1, 3, 6, 20)] == [2000, 2000, 1000, 500]
    data = random_table(0, 501, (), 1, 20)
    assert cb.BoostingLearner(1)(data).record.bins
    assert not cb.BoostingLearner(1)(data[:500]).record.bins
    with mock.patch.object(coding, "BINS", 4):
        assert not cb.AdaBoostLearner(1)(data).record.bins
