"""The support vector machine, against published examples, a converged SVC and the duality gap."""

import subprocess
import time
import warnings
from unittest import mock

import numpy as np
import pytest
from Orange.data import Domain, Table
from Orange.evaluation import CA, CrossValidation
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.methods.margins import interior, screening, solvers
from orangecontrib.chalkboard.methods.margins.kernels import KERNELS, Kernel
from orangecontrib.chalkboard.methods.margins.polishing import polished
from orangecontrib.chalkboard.methods.margins.problem import SvmProblem, checked
from orangecontrib.chalkboard.methods.threads import cancellably, no_progress
from tests.reading import step_named, text_of
from tests.tables import DropIncompleteRows, from_rows, published, random_table


def test_published_straight_margin():
    example, data = published("svm_iir_15_1")
    model = cb.MarginLearner(C=1e6, scale=False)(data)
    svm, expected = model.record.svms[0], example["expected"]
    assert [*svm.w, svm.b, svm.width] == pytest.approx(
        [*expected["w"], expected["b"], expected["margin_width"]], abs=1e-6
    )
    assert model.support.tolist() == expected["on_margin"]


def test_published_xor():
    example, data = published("svm_xor_poly")
    model = cb.MarginLearner("poly", 1e6, gamma=1, scale=False)(data)
    svm, expected = model.record.svms[0], example["expected"]
    alphas = np.abs(svm.coefficients)
    assert [*alphas, svm.b, alphas.sum() - svm.norm**2 / 2] == pytest.approx(
        [*expected["alpha"], expected["b"], expected["dual_objective"]], abs=1e-6
    )
    assert model.decision_function(data) == pytest.approx(expected["decision"], abs=1e-6)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_decision_values_equal_a_converged_svcs(kernel, classes, seed):
    data, c, scale = random_table(seed, 70, (), 3, classes), (0.3, 1, 4)[seed], seed != 1
    z = StandardScaler().fit_transform(data.X) if scale else data.X
    settings = {"kernel": kernel, "C": c, "degree": 2, "coef0": 1, "tol": 1e-10}
    model = cb.MarginLearner(kernel, c, scale=scale)(data)
    if classes:
        reference = SVC(decision_function_shape="ovo", **settings).fit(z, data.Y)
        expected = reference.decision_function(z) * (1 if classes == 2 else -1)
    else:
        centre, width = (data.Y.mean(), data.Y.std()) if scale else (0, 1)
        reference = SVR(**settings).fit(z, (data.Y - centre) / width)
        expected = centre + width * reference.predict(z)
    np.testing.assert_allclose(model.decision_function(data), expected, atol=1e-4)
    assert model.support.tolist() == sorted(reference.support_)


def relative_gap(model, data):
    """The primal objective over the dual, less 1, worked out afresh: 0 only at the optimum."""
    record, svm = model.record, model.record.svms[0]
    z = record.encoding(data.X)[svm.rows]
    z = z - z.mean(axis=0) * (svm.w is not None)
    dual_norm = svm.coefficients @ record.kernel(z, z) @ svm.coefficients
    slacks = np.maximum(1 - (2 * data.Y - 1) * model.decision_function(data), 0)
    primal = (dual_norm if svm.w is None else svm.w @ svm.w) / 2 + record.c * slacks.sum()
    assert abs(svm.coefficients.sum()) < 1e-7 * record.c
    return primal / (np.abs(svm.coefficients).sum() - dual_norm / 2) - 1


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("c", [1e-3, 1, 1e4, 1e6])
@pytest.mark.parametrize("seed", range(2))
def test_overlapping_points_reach_the_optimum_at_any_c(kernel, c, seed):
    data = random_table(seed, 200, (), 2, 2)
    assert abs(relative_gap(cb.MarginLearner(kernel, c)(data), data)) < 1e-5


@pytest.mark.parametrize("name", ["breast-cancer", "attrition"])
def test_unscaled_tables_reach_the_optimum(name):
    data = cb.load_dataset(name)
    assert abs(relative_gap(cb.MarginLearner(scale=False)(data), data)) < 1e-3


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_answer_is_that_of_the_dual_solved_on_its_own(kernel):
    for seed in range(10):
        data = random_table(seed, 40, (), 2, 2)
        model, y, costs = cb.MarginLearner(kernel, 10)(data), 2 * data.Y - 1, np.full(40, 10.0)
        z, kernel_of = model.record.encoding(data.X), model.record.kernel
        alphas = interior.dual(kernel_of(z, z), y, y, costs, no_progress)
        problem = SvmProblem(z, y, costs, kernel_of)
        exact = polished(problem, checked(problem, alphas * y, None), no_progress)
        assert exact.miss < 1e-6
        np.testing.assert_allclose(model.decision_function(data), exact.f, atol=1e-5)


def test_a_result_that_has_not_converged_is_refused():
    with (
        mock.patch.object(solvers, "_attempts", return_value=()),
        pytest.raises(Refusal, match=r"did not settle.*lower C"),
    ):
        cb.MarginLearner(C=1e6)(random_table(0, 200, (), 2, 2))


def one_clue_and_noise():
    """900 rows. One yes/no column gives the class 80% of the time, and five are noise."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(900, 6))
    x[:, 0] = rng.random(900) < 0.5
    y = np.where(rng.random(900) < 0.8, x[:, 0], 1 - x[:, 0])
    return Table.from_numpy(Domain.from_numpy(x, y), x, y)


def test_a_long_tables_useless_columns_weigh_exactly_nothing():
    data = one_clue_and_noise()
    svm = cb.MarginLearner(scale=False)(data).record.svms[0]
    assert [svm.w[0], svm.b] == pytest.approx([2, -1], abs=1e-12)
    assert not svm.w[1:].any()
    inside = svm.rows[svm.slacks > 0]
    assert inside.tolist() == np.flatnonzero(data.X[:, 0] != data.Y).tolist()
    np.testing.assert_allclose(svm.slacks[svm.slacks > 0], 2)


def test_a_point_on_the_edge_that_holds_nothing_costs_no_digits():
    rows = [[0, 0, "a"], [0, 1, "a"], [2, 0, "b"], [3, 3, "b"]]
    model = cb.MarginLearner(C=1000, scale=False)(from_rows("xyc", rows))
    svm = model.record.svms[0]
    assert [*svm.w, svm.b] == pytest.approx([1, 0, -1], abs=1e-12)
    assert model.support.tolist() == [0, 2]


@pytest.mark.parametrize(("kernel", "rows"), [("linear", 12_000), ("rbf", 900), ("poly", 900)])
def test_long_tables_are_solved_exactly(kernel, rows):
    x, y = make_classification(rows, 6, flip_y=0.1, random_state=1)
    data = Table.from_numpy(Domain.from_numpy(x, y), x, y)
    model = cb.MarginLearner(kernel)(data)
    assert model.record.svms[0].tolerance <= 1e-7
    assert abs(relative_gap(model, data)) < 1e-9


@pytest.mark.parametrize("classes", [0, 2])
@pytest.mark.parametrize("c", [1e-3, 1, 1e5])
@pytest.mark.parametrize("poor_start", [False, True])
def test_screening_changes_nothing(classes, c, poor_start, monkeypatch):
    data = random_table(3, 1_200, (2, 3), 3, classes, missing=0.05, weights=True)
    if poor_start:
        monkeypatch.setattr(screening, "_smoothed", lambda p, _: (np.ones(p.z.shape[1]), 0.0))
    screened = cb.MarginLearner(C=c)(data).decision_function(data)
    monkeypatch.setattr(screening, "FEW", 10**6)
    monkeypatch.setattr(interior, "MOST_SECONDS_HERE", 10)
    np.testing.assert_allclose(
        screened, cb.MarginLearner(C=c)(data).decision_function(data), atol=1e-6
    )


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_top_of_the_slider_is_never_refused_or_lowered(kernel):
    for seed in range(12):
        data = random_table(seed, 60 + 20 * seed, (3,) * (seed % 2), 2, 2 * (seed % 4 > 0))
        record = cb.MarginLearner(kernel, 1e6)(data).record
        assert record.c == 1e6
        assert record.svms[0].tolerance < 1e-5


def test_a_c_that_no_double_can_hold_is_lowered_and_that_is_said():
    data = random_table(1, 200, (), 2, 2)
    with pytest.warns(UserWarning, match=r"C = 1e\+06 needs more digits.*C = 1e-32 was used"):
        model = cb.MarginLearner("poly", 1e6, 1000, 10)(data)
    assert "This is the street for C = 1×10⁻³²" in text_of(
        step_named(cb.explain(model, data), "widest")
    )


def test_libsvm_running_out_of_steps_warns_nobody_and_changes_no_filter():
    data = random_table(1, 200, (), 2, 2)
    with (
        warnings.catch_warnings(action="error"),
        mock.patch.object(warnings, "catch_warnings", wraps=warnings.catch_warnings) as caught,
    ):
        before = list(warnings.filters)
        cb.MarginLearner("poly", 1e6)(data)
        assert warnings.filters == before
    assert not any(call.kwargs.get("action") for call in caught.call_args_list)


def test_a_large_hard_problem_is_solved_in_a_process_that_a_cancel_stops():
    data, learner = random_table(0, 600, (), 2, 2), cb.MarginLearner("rbf", 1e6, 3)
    started, popen = [], subprocess.Popen

    def watched(*arguments, **options):
        started.append(popen(*arguments, **options))
        return started[-1]

    def cancel(_share):
        if started:
            raise KeyboardInterrupt

    with mock.patch.object(subprocess, "Popen", watched):
        with pytest.raises(KeyboardInterrupt):
            learner(data, cancel)
        assert started[0].returncode not in (None, 0)
        assert abs(relative_gap(learner(data), data)) < 1e-5


def test_work_that_cannot_be_interrupted_does_not_hold_up_a_cancel():
    finished = []

    def cancel(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cancellably(lambda: finished.append(time.sleep(3)), cancel)
    assert not finished


def test_removing_the_others_leaves_every_line_where_it_was():
    moved_by_a_plain_refit = 0
    for seed in range(100):
        data = random_table(seed, 12, (), 2, 2)
        record = cb.MarginLearner("linear" if seed % 3 else "rbf")(data).record
        svm, z = record.svms[0], record.encoding(data.X)
        again, own_b = record.refit_on_support(svm, data.X, data.Y, no_progress)
        np.testing.assert_allclose(record.f(again, z), record.f(svm, z), atol=1e-5)
        moved_by_a_plain_refit += abs(own_b - svm.b) > 1e-3
    assert moved_by_a_plain_refit


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("classes", [2, 5])
def test_the_label_is_the_vote_and_has_the_highest_probability(kernel, classes):
    model = cb.MarginLearner(kernel)(random_table(0, 60, (), 2, classes))
    x = np.random.default_rng(0).normal(0, 4, (3000, 2))
    labels, shares = model(x, model.ValueProbs)
    np.testing.assert_array_equal(labels, shares.argmax(axis=1))
    votes = model.record.votes(model.record.decisions(x))
    np.testing.assert_array_equal(votes[labels.astype(int), np.arange(3000)], votes.max(axis=0))


def test_six_rows_give_probabilities_that_are_neither_flat_nor_certain():
    data = from_rows(
        "xyc", [[1, 1, "a"], [2, 1, "a"], [1, 2, "a"], [4, 4, "b"], [5, 4, "b"], [4, 5, "b"]]
    )
    for kernel in KERNELS:
        shares = cb.MarginLearner(kernel)(data)(data, 1).max(axis=1)
        assert 0.6 < shares.min() <= shares.max() < 0.99


@pytest.mark.parametrize(("kernel", "c"), [("rbf", 1), ("rbf", 30), ("linear", 1)])
def test_the_slope_is_nearly_the_best_for_unseen_rows(kernel, c):
    x, y = make_classification(4000, 12, n_informative=6, flip_y=0.05, random_state=0)
    data = Table.from_numpy(Domain.from_numpy(x, y), x, y)
    model = cb.MarginLearner(kernel, c)(data[:800])
    f = model.decision_function(data[800:])
    best = min(
        log_loss(y[800:], 1 / (1 + np.exp(-slope * f))) for slope in np.geomspace(0.2, 8, 60)
    )
    assert log_loss(y[800:], model(data[800:], 1)) < 1.04 * best


def test_heart_disease_is_as_accurate_as_it_should_be():
    assert CA(CrossValidation(k=10)(Table("heart_disease"), [cb.MarginLearner()]))[0] > 0.82


def test_a_whole_weight_is_that_many_rows():
    data = random_table(0, 40, numeric=2, classes=2, missing=0.1, weights=True)
    rows = np.repeat(np.arange(40), data.W.astype(int))
    repeated = Table.from_numpy(data.domain, data.X[rows], data.Y[rows])
    for kernel in KERNELS:
        learner = cb.MarginLearner(kernel)
        np.testing.assert_allclose(
            learner(data).decision_function(data),
            learner(repeated).decision_function(data),
            atol=1e-5,
        )


def test_support_counts_rows_of_the_table_passed_in():
    data = Table("heart_disease").copy()
    with data.unlocked():
        data.Y[::7] = np.nan
    model = cb.MarginLearner(preprocessors=DropIncompleteRows())(data)
    margins = (2 * data.Y - 1) * model.decision_function(data)
    counted = np.isfinite(data.Y) & np.isfinite(data.X).all(axis=1)
    assert model.support.tolist() == np.flatnonzero(counted & (margins < 1 + 1e-5)).tolist()


def test_training_on_two_features_ignores_the_rest():
    iris, names = Table("iris"), ["petal width", "sepal length"]
    alone = iris.transform(Domain([iris.domain[name] for name in names], iris.domain.class_var))
    np.testing.assert_allclose(
        cb.MarginLearner(features=names)(iris).decision_function(iris),
        cb.MarginLearner()(alone).decision_function(alone),
        atol=1e-5,
    )
    with pytest.raises(Refusal, match="no feature “petal width”"):
        cb.MarginLearner(features=names)(cb.load_dataset("golf"))


@pytest.mark.parametrize("classes", [0, 2])
def test_where_the_exact_line_would_take_too_long_a_near_one_is_marked(classes):
    data = random_table(0, 1500, (), 3, classes)
    exact = cb.MarginLearner()(data)
    with (
        mock.patch.multiple(solvers, MOST_ROWS_FOR_GRAM=0, polished=lambda _, start, *__: start),
        mock.patch.object(screening, "MOST_SECONDS", 0),
    ):
        rough = cb.MarginLearner()(data)
    assert 1e-4 < rough.record.svms[0].tolerance < 0.05
    np.testing.assert_allclose(
        rough.decision_function(data), exact.decision_function(data), atol=0.1
    )


@pytest.mark.parametrize(
    "kernel", [Kernel(), Kernel("poly", 0.7, 5, 1), Kernel("rbf", 2)], ids=lambda k: k.name
)
def test_the_grid_equals_the_sum_point_by_point(kernel):
    rng = np.random.default_rng(0)
    vectors, coefficients, xs, ys = (
        rng.normal(size=(9, 2)),
        rng.normal(size=9),
        np.linspace(-3, 2, 11),
        np.linspace(-1, 4, 7),
    )
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    np.testing.assert_allclose(
        kernel.sums_on_grid(xs, ys, vectors, coefficients).ravel(),
        kernel.sums(points, vectors, coefficients),
        atol=1e-9,
    )


def test_limits_and_bad_settings_are_named():
    with pytest.raises(Refusal, match=r"limit is 20,000.*linear kernel"):
        cb.MarginLearner("rbf")(random_table(0, 20_001))
    for settings in (
        {"kernel": "sigmoid"},
        {"C": 0},
        {"gamma": "auto"},
        {"degree": 1.5},
        {"epsilon": -1},
    ):
        with pytest.raises(Refusal, match=next(iter(settings))):
            cb.MarginLearner(**settings)(cb.load_dataset("golf"))


def test_a_point_on_the_line_is_a_tie_and_not_the_solvers_noise():
    model = cb.MarginLearner(C=1000, scale=False)(cb.load_dataset("patients"))
    on_the_line = np.array([[5.0, 5.0], [7.0, 3.0], [1.0, 9.0]])
    assert not model.record.decisions(on_the_line).any()
    assert len(set(model(on_the_line))) == 1
