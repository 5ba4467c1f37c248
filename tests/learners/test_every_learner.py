"""What every learner owes to Orange, and to the tables that people really bring."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from Orange.classification import CalibratedLearner
from Orange.data import DiscreteVariable, Domain, Table
from Orange.data.table import DomainTransformationError
from Orange.ensembles.stack import StackedClassificationLearner
from Orange.evaluation import CrossValidation, LeaveOneOut
from Orange.preprocess import Discretize, Normalize

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal
from tests.awkward_tables import LEARNABLE, TABLES
from tests.catalogue import CLASSIFIERS
from tests.tables import random_table, reordered

REFUSED = {
    "no_rows": "no rows",
    "no_features": "no features",
    "numbers_only_in_metas": "no features",
    "no_class": "no target",
    "several_targets": "2 targets",
    "class_all_missing": "No row has a value",
}
#: A threshold or a line names two classes, and AdaBoost's best stumps keep to the same pairs.
TWO_SIDED = ("One threshold", "One line", "AdaBoost")


@pytest.fixture(params=CLASSIFIERS)
def make(request):
    return CLASSIFIERS[request.param]


@pytest.mark.parametrize("name", TABLES)
def test_awkward_table_is_learnt_or_refused_in_a_sentence(make, name):
    data, learner = TABLES[name](), make()
    numeric = data.domain.has_continuous_class
    if name in REFUSED or (numeric and not learner.predicts_numbers):
        with pytest.raises(Refusal, match=REFUSED.get(name, "is numeric")):
            learner(data)
        return
    model = learner(data)
    if numeric:
        assert np.mean((model(data) - data.Y) ** 2) < 0.2 * data.Y.var()
        return
    labels, shares = model(data, model.ValueProbs)
    assert shares.shape == (len(data), len(data.domain.class_var.values))
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_allclose(shares[np.arange(len(data)), labels.astype(int)], shares.max(axis=1))
    known = np.isfinite(data.Y)
    assert set(labels) <= set(data.Y[known])
    if name in LEARNABLE and not (name == "thirty_classes" and learner.name in TWO_SIDED):
        assert np.mean(labels[known] == data.Y[known]) >= 0.8


@pytest.mark.parametrize("name", ["weights_decide", "class_with_zero_weight"])
def test_weights_decide(make, name):
    data = TABLES[name]()
    assert np.mean(make()(data)(data) == 1) >= 0.9


@pytest.mark.parametrize("name", ["no_class", "several_targets"])
def test_the_domain_alone_gives_the_reason(make, name):
    assert REFUSED[name] in make().incompatibility_reason(TABLES[name]().domain)


@pytest.mark.parametrize("bad", [-1, np.nan])
def test_bad_weights_are_refused(make, bad):
    data = random_table(0, weights=True)
    with data.unlocked():
        data.W[3] = bad
    with pytest.raises(Refusal, match="weights"):
        make()(data)


def test_a_class_absent_from_a_fold_keeps_the_labels_right(make):
    data = TABLES["class_with_one_row"]()
    results = LeaveOneOut()(data, [make()], suppresses_exceptions=False)
    assert results.probabilities[0, 0, 0] == 0
    assert np.mean(results.predicted[0] == results.actual) >= 0.9


def test_values_and_columns_in_another_order_give_the_same_answers(make):
    data = random_table(1, numeric=1)
    model = make()(data)
    same_columns, turned_columns = reordered(data)
    np.testing.assert_allclose(model(same_columns, 1)[:, ::-1], model(data, 1))
    np.testing.assert_array_equal(model(same_columns), 2 - model(data))
    np.testing.assert_allclose(model(turned_columns, 1), model(data, 1))


def test_an_absent_column_is_unknown_and_a_foreign_table_is_refused(make):
    data = random_table(2, numeric=1)
    model, blanked = make()(data), data.copy()
    with blanked.unlocked():
        blanked.X[:, 0] = np.nan
    without = data.transform(Domain(data.domain.attributes[1:], data.domain.class_var))
    np.testing.assert_allclose(model(without, 1), model(blanked, 1))
    with pytest.raises(DomainTransformationError, match="none of the features"):
        model(Table("iris").transform(Domain(Table("iris").domain.attributes)))


@pytest.mark.parametrize("preprocessor", [None, Normalize(), Discretize()])
def test_a_pickled_model_is_plain_and_takes_raw_rows(make, preprocessor):
    data = Table("heart_disease")
    model = make(preprocessors=preprocessor)(data)
    saved = pickle.dumps(model)
    assert b"sklearn" not in saved
    assert b"xgboost" not in saved
    assert b"Orange.data.table" not in saved
    np.testing.assert_allclose(pickle.loads(saved)(data, 1), model(data, 1), rtol=1e-14)
    assert np.mean(model(data) == data.Y) > (0.75 if model.name.startswith("One ") else 0.8)


def test_sparse_and_dense_agree(make):
    data = random_table(3, numeric=2)
    sparse = Table.from_numpy(data.domain, sp.csr_matrix(data.X), data.Y)
    np.testing.assert_allclose(make()(sparse)(sparse, 1), make()(data)(data, 1))


def test_it_works_inside_other_learners(make):
    data, learner = Table("heart_disease"), copy.deepcopy(make())
    results = CrossValidation(k=3)(data, [CalibratedLearner(learner)], suppresses_exceptions=False)
    assert np.mean(results.predicted[0] == results.actual) > 0.72
    assert type(learner)(**learner.params).params == learner.params


def test_the_progress_callback_cancels_by_raising(make):
    def cancel(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make()(cb.load_dataset("golf"), cancel)


def test_single_rows_and_no_rows_are_predicted(make):
    data = cb.load_dataset("golf")
    model = make()(data)
    assert model(data[2]) == model(data)[2]
    assert model(data[:0], 1).shape == (0, 2)


def test_an_unseen_value_is_unknown_and_rows_of_unknowns_get_an_answer(make):
    golf = cb.load_dataset("golf")
    model, (outlook, *others) = make()(golf), golf.domain.attributes
    wider = Domain(
        [DiscreteVariable("Outlook", ("Foggy", *outlook.values)), *others], golf.domain.class_var
    )
    foggy = Table.from_numpy(wider, np.array([[0, 1, 1, 0], [np.nan] * 4]), np.zeros(2))
    unknown = Table.from_numpy(
        golf.domain, np.array([[np.nan, 1, 1, 0], [np.nan] * 4]), np.zeros(2)
    )
    np.testing.assert_allclose(model(foggy, 1), model(unknown, 1))
    np.testing.assert_allclose(model(unknown, 1).sum(axis=1), 1)


def test_all_of_them_stack_and_saved_models_open_in_a_new_process(tmp_path):
    data = Table("heart_disease")
    learners = [make(preprocessors=Normalize()) for make in CLASSIFIERS.values()]
    stack = StackedClassificationLearner(learners, k=2)(data[::2])
    assert np.mean(stack(data[1::2]) == data.Y[1::2]) > 0.75
    (tmp_path / "models").write_bytes(pickle.dumps(stack.models))
    script = (
        "import pickle, numpy, Orange.data\n"
        "raw = Orange.data.Table('heart_disease')\n"
        "numpy.save('said', [model(raw, 1) for model in pickle.load(open('models', 'rb'))])"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=120)
    np.testing.assert_allclose(np.load(tmp_path / "said.npy"), [m(data, 1) for m in stack.models])
