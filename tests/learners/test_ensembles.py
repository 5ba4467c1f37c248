"""Boosting, AdaBoost and bagging, against published examples, scikit-learn and brute force."""

import itertools
import pickle
from unittest import mock

import numpy as np
import pytest
from Orange.classification import GBClassifier, RandomForestLearner
from Orange.data import Table
from Orange.evaluation import CA, R2, CrossValidation
from Orange.regression import GBRegressor
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.methods import trees
from orangecontrib.chalkboard.methods.bagging import resample
from orangecontrib.chalkboard.methods.coding import BINS, EXACT_ROWS
from orangecontrib.chalkboard.methods.slices import LeafRegions, axis_cells
from orangecontrib.chalkboard.methods.trees import as_columns
from tests.awkward_tables import LEARNABLE, TABLES
from tests.tables import from_rows, one_row, published, random_table


def agree(example, found):
    for key, expected in example["expected"].items():
        if isinstance(expected, str):
            assert found[key] == expected
        else:
            np.testing.assert_allclose(
                found[key], expected, rtol=0, atol=example["tolerance"][key], err_msg=key
            )


@pytest.mark.parametrize(
    "name", ["gb_parr_rent", "gb_statquest_regression", "gb_statquest_classification"]
)
def test_published_boosting(name):
    example, data = published(name)
    settings = example["settings"]
    model = cb.BoostingLearner(
        settings["n_trees"], settings["learning_rate"], settings["max_depth"]
    )(data)
    record = model.record
    scores = [s[0].copy() for s in record.staged(as_columns(data.X))]
    found = {"mse": model.losses, "thresholds": record.trees.threshold[record.trees.starts[:-1]]}
    for k, score in enumerate(scores):
        found[f"F:{k}"], found[f"residual:{k}"] = score, data.Y - score
        found[f"step:{k}"] = (score - scores[k - 1]) / settings["learning_rate"]
    if example["query"]:
        query = one_row(data.domain, example["query"])
        found["query_F"] = record.history(query.X[0])[0]
    if data.domain.has_discrete_class:
        found["probability:1"] = model.at_round(1)(data, 1)[:, 1]
        found["query_probability"] = model(query, 1)[0, 1]
        found["prediction"] = data.domain.class_var.values[int(model(query)[0])]
    agree(example, found)


def test_published_adaboost():
    example, data = published("ada_lihang")
    model = cb.AdaBoostLearner(3)(data)
    record = model.record
    found = {
        "thresholds": record.trees.threshold[record.trees.starts[:-1]],
        "errors": model.errors,
        "alphas": model.alphas,
        "training_mistakes": [np.sum(model.at_round(k)(data) != data.Y) for k in (1, 2, 3)],
    }
    for k, scores in enumerate(record.staged(as_columns(data.X))):
        found[f"weights:{k}"] = record.weights(np.full(10, 0.1), scores, data.Y.astype(int), k)
    agree(example, found)


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(classes, seed):
    data = random_table(seed, 120, sizes=(), numeric=3, classes=classes)
    # Uneven weights leave no ties among the first round's residuals.
    w = np.random.default_rng(seed).uniform(0.5, 2, 120)
    data = Table.from_numpy(data.domain, data.X.astype(np.float32), data.Y, W=w)
    model = cb.BoostingLearner(15, 0.3, 2)(data)
    kind = GradientBoostingClassifier if classes else GradientBoostingRegressor
    reference = kind(n_estimators=15, learning_rate=0.3, max_depth=2, random_state=0).fit(
        data.X, data.Y, w
    )
    staged = reference.staged_predict_proba(data.X) if classes else reference.staged_predict(data.X)
    for k, expected in enumerate(staged, 1):
        np.testing.assert_allclose(model.at_round(k)(data, int(classes > 0)), expected, atol=1e-9)
        losses = (
            -np.log(expected[np.arange(120), data.Y.astype(int)])
            if classes
            else (data.Y - expected) ** 2
        )
        assert model.losses[k] == pytest.approx(np.average(losses, weights=w))


def node_rows(tree, x):
    rows = {node: [] for node in range(len(tree.feature))}
    for i, values in enumerate(x):
        for node in tree.path(values):
            rows[node].append(i)
    return rows


def every_question(x, sizes):
    """Each way in which one question can part these rows, as the rows that say yes."""
    for values, size in zip(x.T, sizes, strict=True):
        unknown = np.isnan(values)
        yield ~unknown
        for v, unknown_yes in itertools.product(np.unique(values[~unknown]), (False, True)):
            yield ((values == v) if size else (values < v)) | (unknown & unknown_yes)


@pytest.mark.parametrize("seed", range(8))
def test_every_split_is_the_best_and_at_its_nodes_own_midpoint(seed):
    data = random_table(seed, 50, sizes=(2, 4), numeric=2, classes=0, missing=0.2 * (seed % 2))
    tree = cb.BoostingLearner(1, 1, 3)(data).record.trees
    rows = node_rows(tree, data.X)

    def squares(y):
        return np.sum((y - y.mean()) ** 2) if len(y) else 0

    for node in np.flatnonzero(tree.feature >= 0):
        x, y = data.X[rows[node]], data.Y[rows[node]]
        best = min(
            squares(y[yes]) + squares(y[~yes]) for yes in every_question(x, (2, 4, None, None))
        )
        assert sum(squares(data.Y[rows[child]]) for child in tree.children[node]) == pytest.approx(
            best
        )
        assert tree.gain[node] == pytest.approx(squares(y) - best, rel=1e-4)
        values, t = x[:, tree.feature[node]], tree.threshold[node]
        if not tree.is_category[node] and (values < t).any() and (values >= t).any():
            assert t == pytest.approx((values[values < t].max() + values[values >= t].min()) / 2)


def test_a_value_on_the_threshold_says_no_as_on_paper():
    model = cb.BoostingLearner(1, 1, 1)(from_rows("xy", [[0.1, 1], [0.2, 5]]))
    assert model(np.array([[0.1499], [0.15]])).tolist() == [1, 5]


@pytest.mark.parametrize("name", sorted(LEARNABLE - {"wide", "thirty_classes"}))
def test_twenty_rounds_learn_the_awkward_tables(name):
    data = TABLES[name]()
    labels = cb.BoostingLearner(20)(data)(data)
    assert np.mean((labels == data.Y)[np.isfinite(data.Y)]) >= 0.9


def test_a_long_table_is_binned_and_its_thresholds_send_rows_as_they_were_learnt():
    data = random_table(0, EXACT_ROWS + 500, numeric=3, classes=0, missing=0.05)
    model = cb.BoostingLearner(8)(data)
    assert {j: len(cuts) for j, cuts in model.record.bins.items()} == dict.fromkeys(
        (3, 4, 5), BINS - 1
    )
    assert model.losses[-1] == pytest.approx(np.mean((model(data) - data.Y) ** 2))


@pytest.mark.parametrize("scale", [1e-90, 1e-9, 1e90])
def test_the_targets_units_do_not_matter(scale):
    data = random_table(0, numeric=2, classes=0)
    scaled = Table.from_numpy(data.domain, data.X, data.Y * scale)
    np.testing.assert_allclose(
        cb.BoostingLearner(5, 0.5, 1)(scaled)(data) / scale,
        cb.BoostingLearner(5, 0.5, 1)(data)(data),
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_a_thousand_rounds_at_full_speed_stay_finite(classes):
    data = random_table(1, 30, numeric=1, classes=classes)
    model = cb.BoostingLearner(1000, 1, 1)(data)
    assert np.isfinite(model.losses).all()
    np.testing.assert_allclose(model(data, 1).sum(axis=1), 1)


@pytest.mark.parametrize("seed", range(12))
def test_each_stump_has_the_least_weighted_error(seed):
    classes = 2 + seed % 3
    data = random_table(
        seed,
        30,
        sizes=(2, 4),
        numeric=2,
        classes=classes,
        missing=0.2 * (seed % 2),
        weights=seed > 7,
    )
    model = cb.AdaBoostLearner(6)(data)
    w, y = data.W.copy() if seed > 7 else np.ones(30), data.Y.astype(int)
    for k in range(6):
        w /= w.sum()
        questions = every_question(data.X, (2, 4, None, None))
        least = 1 - max(
            sum(np.bincount(y, w * side, classes).max() for side in (yes, ~yes))
            for yes in questions
        )
        alpha = 0.5 * np.log((1 - least) / least) + 0.5 * np.log(classes - 1)
        assert (model.errors[k], model.alphas[k]) == pytest.approx((least, alpha))
        stump = model.record.trees[k]
        w *= np.exp(np.where(stump.output[stump.leaves(as_columns(data.X))[0]] == y, -alpha, alpha))


def test_adaboost_ends_cleanly():
    perfect = cb.AdaBoostLearner()(TABLES["only_numeric"]())
    assert (perfect.record.ending, perfect.errors.tolist()) == ("perfect", [0])
    assert np.isfinite(perfect.alphas).all()
    xor = TABLES["xor"]()
    chance = cb.AdaBoostLearner()(xor)
    assert (chance.record.ending, chance.rounds) == ("chance", 0)
    np.testing.assert_array_equal(chance(xor, 1), 0.5)


@pytest.mark.parametrize("classes", [0, 3])
def test_out_of_bag_errors_by_hand(classes):
    data = random_table(0, 40, numeric=2, classes=classes)
    model = cb.BaggingLearner(12, 2, seed=5)(data)
    record, columns = model.record, as_columns(data.X)
    said = (record.trees.output if classes else record.trees.value)[record.trees.leaves(columns)]
    out = np.array([resample(5, k, 40) == 0 for k in range(1, 13)])
    np.testing.assert_allclose(said[~out], np.tile(data.Y, (12, 1))[~out])
    if classes:
        votes = np.array([((said == k) & out).sum(axis=0) for k in range(3)])
        missed = (votes + 1e-3 * record.class_weights[:, None]).argmax(axis=0) != data.Y
        assert record.member_errors[3] == pytest.approx(np.mean((said[3] != data.Y)[out[3]]))
        np.testing.assert_allclose(model(data, 1)[:, 1], np.mean(said == 1, axis=0))
    else:
        missed = ((said * out).sum(axis=0) / out.sum(axis=0).clip(min=1) - data.Y) ** 2
        np.testing.assert_allclose(model(data), said.mean(axis=0))
    assert model.out_of_bag_errors[-1] == pytest.approx(missed[out.any(axis=0)].mean())


def test_the_forest_beats_its_trees():
    record = cb.BaggingLearner(60, "sqrt")(Table("heart_disease")).record
    assert record.out_of_bag_errors[-1] < 0.8 * record.member_errors.mean()


@pytest.mark.parametrize("learner", [cb.BoostingLearner, cb.AdaBoostLearner, cb.BaggingLearner])
def test_a_cut_model_is_the_model_of_fewer_rounds(learner):
    data = Table("heart_disease")
    whole = learner(12)(data)
    for k in (0, 5):
        cut = pickle.loads(pickle.dumps(whole.at_round(k)))
        np.testing.assert_allclose(cut(data, 1), learner(k)(data)(data, 1))
        assert (cut.rounds, cut.learner.rounds, whole.learner.rounds) == (k, k, 12)
    totals = whole.record.totals_by_round(data.X, data.Y)
    assert totals[1, 5] == np.sum(whole.at_round(5)(data) != data.Y)
    with pytest.raises(Refusal, match="from 0 to 12"):
        whole.at_round(13)


def test_every_way_down_a_tree_agrees():
    data = random_table(0, 400, numeric=2, missing=0.2)
    grown, columns = cb.BoostingLearner(5, max_depth=5)(data).record.trees, as_columns(data.X)
    by_node = grown.leaves(columns)
    with mock.patch.object(trees, "FEW_NODES", 0):
        np.testing.assert_array_equal(by_node, grown.leaves(columns))
    assert [grown[0].path(values)[-1] for values in data.X] == by_node[0].tolist()


@pytest.mark.parametrize(
    "learner", [cb.BoostingLearner(10), cb.AdaBoostLearner(10), cb.BaggingLearner(10)], ids=str
)
@pytest.mark.parametrize("most", [12, 1000])
def test_a_slice_is_the_models_own_scores(learner, most):
    data = random_table(0, 80, numeric=2, missing=0.1)
    record = learner(data).record
    across, up = (
        axis_cells(record.trees.threshold[record.trees.feature == 3], 3, -3, 3, None, most),
        axis_cells([], 2, 0, 0, 5, most),
    )
    points = np.tile(data.X[4], (5, len(across.values), 1))
    points[..., 3], points[..., 2] = across.values, up.values[:, None]
    found = (
        LeafRegions(record.trees, data.X[4], across, up).scores(3, 0, 7 * record.per_round)
        + record.start[:, None, None]
    )
    np.testing.assert_allclose(
        found.reshape(3, -1),
        record.scores(as_columns(points.reshape(-1, 5)), 7),
        atol=1e-12,
    )


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [
        ("heart_disease", cb.BoostingLearner(), GBClassifier(random_state=0)),
        ("housing", cb.BoostingLearner(), GBRegressor(random_state=0)),
        ("heart_disease", cb.BaggingLearner(100, "sqrt"), RandomForestLearner(100, random_state=0)),
    ],
)
def test_held_out_accuracy_matches_oranges(name, ours, theirs):
    data = Table(name)
    results = CrossValidation(k=5)(data, [ours, theirs], suppresses_exceptions=False)
    mine, stock = (CA if data.domain.has_discrete_class else R2)(results)
    assert mine > stock - 0.02


@pytest.mark.parametrize(
    ("learner", "word"),
    [
        (cb.BoostingLearner(rounds=2.5), "rounds"),
        (cb.BoostingLearner(learning_rate=-1), "learning_rate"),
        (cb.BoostingLearner(max_depth=0), "max_depth"),
        (cb.BaggingLearner(features_per_split="half"), "features_per_split"),
        (cb.AdaBoostLearner(10**6), "5,000"),
    ],
)
def test_bad_settings_are_named(learner, word):
    with pytest.raises(Refusal, match=word):
        learner(cb.load_dataset("golf"))


def test_too_much_work_is_refused_before_it_starts():
    with pytest.raises(Refusal, match="rows × rounds"):
        cb.BaggingLearner(5000)(random_table(0, 7000))
    with pytest.raises(Refusal, match="Use fewer rounds"):
        cb.BoostingLearner(5000)(TABLES["thirty_classes"]())
