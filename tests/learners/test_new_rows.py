"""Test rows that do not match the training rows are refused or named, by every learner."""

import pickle

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from Orange.data.table import DomainTransformationError
from Orange.preprocess import Continuize, Impute, Normalize

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.base import TableWarning
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.learners.overlap import rows_in_common
from tests.catalogue import CLASSIFIERS
from tests.reading import step_named, text_of
from tests.tables import from_rows, random_table

COLUMNS = ["Sky", "Wind", "Play"]
DAYS = [["Sun", "Calm", "Yes"], ["Sun", "Gale", "Yes"], ["Rain", "Gale", "No"]] * 5


@pytest.fixture(params=CLASSIFIERS)
def make(request):
    return CLASSIFIERS[request.param]


def ending(*args, **more):
    return text_of(step_named(cb.explain(*args, **more), "errors"))


def anew(table):
    """The same rows as if from another file."""
    return Table.from_numpy(table.domain, table.X.copy(), table.Y.copy(), table.metas)


def test_rows_that_were_normalised_apart_are_refused(make):
    fish, new = cb.load_dataset("fish"), cb.load_dataset("fish-new")
    train = Normalize()(fish)
    model = make()(train)
    with pytest.raises(DomainTransformationError, match="preprocessed in one way"):
        model(Normalize()(new))
    with pytest.raises(Refusal, match="preprocessed in one way"):
        cb.explain(model, train, test_data=Normalize()(new))
    assert np.mean(model(new) == new.Y) > 0.75


def test_a_label_that_training_lacks_is_named_and_the_error_says_what_it_covers(make):
    test = from_rows(COLUMNS, [["Sun", "Calm", "Yes"], ["Sun", "Calm", "no"]] * 5)
    with pytest.warns(TableWarning, match="“no” \\(5 rows; training has “No”\\)"):
        text = ending(make(), from_rows(COLUMNS, DAYS), test_data=test)
    assert "on 5 of 10 test rows = 0/5" in text
    assert "5 of the 10 new rows cannot be marked" in text
    assert "Trust" not in text


def test_values_that_training_lacks_are_named_with_their_counts(make):
    data = from_rows(COLUMNS, DAYS)
    test = from_rows(COLUMNS, [[sky.lower(), *rest] for sky, *rest in DAYS])
    named = "“sun” \\(10 rows; training has “Sun”\\) and “rain” \\(5 rows"
    with pytest.warns(TableWarning, match=named):
        make()(data)(test)
    with pytest.warns(TableWarning, match=named):
        text = ending(make(), data, test_data=test)
    assert "never saw “sun”" in text
    assert "Trust" not in text


@pytest.mark.parametrize("prepare", [Impute(), Continuize()])
def test_new_values_are_named_after_preprocessing_too(make, prepare):
    test = from_rows(COLUMNS, [[sky.lower(), *rest] for sky, *rest in DAYS])
    with pytest.warns(TableWarning, match="never saw “sun”"):
        make()(prepare(from_rows(COLUMNS, DAYS)))(test)


def test_rows_that_were_imputed_apart_still_mean_the_same(make):
    heart = Table("heart_disease")
    model, new = make()(Impute()(heart[::2])), heart[1::2]
    whole = ~np.isnan(new.X).any(axis=1)
    np.testing.assert_allclose(model(Impute()(new), 1)[whole], model(new, 1)[whole])


def test_labels_that_all_end_in_a_full_stop_are_named(make):
    test = from_rows(COLUMNS, [[*clues, f"{play}."] for *clues, play in DAYS])
    with pytest.warns(TableWarning):
        text = ending(make(), from_rows(COLUMNS, DAYS), test_data=test)
    assert "“Yes.” (10 rows; training has “Yes”)" in text
    assert "by cross-validation" in text


def test_a_sample_of_the_training_frame_is_no_fair_test(make):
    iris = Table("iris")
    frame = pd.DataFrame(iris.X).assign(kind=iris.Y.astype(str))
    text = ending(make(), frame, target="kind", test_data=frame.sample(10, random_state=0))
    assert "10 rows of the Test Data also trained the model" in text
    assert "no part" not in text


@pytest.mark.parametrize("name", ["titanic", "zoo", "iris", "fish-new", "golf", "insects"])
def test_rows_that_are_equal_by_chance_are_not_called_copies(name):
    data = Table(name) if name in ("titanic", "zoo", "iris") else cb.load_dataset(name)
    for seed in range(20):
        order, cut = np.random.default_rng(seed).permutation(len(data)), len(data) * 7 // 10
        assert not rows_in_common(anew(data[order[:cut]]), anew(data[order[cut:]]), ())
    assert rows_in_common(data, anew(data), ()) == len(data)


def test_the_new_fish_are_new():
    fish, new = cb.load_dataset("fish"), cb.load_dataset("fish-new")
    assert "played no part" in ending(cb.TreeLearner(), fish, test_data=new)


@pytest.mark.parametrize("saved", [False, True])
def test_the_training_rows_in_another_order_get_a_refusal_or_the_true_working(make, saved):
    fish, query = cb.load_dataset("fish"), {"length": 9, "lightness": 3.4}
    model = make()(fish)
    model = pickle.loads(pickle.dumps(model)) if saved else model
    by_length = fish[np.argsort(fish.X[:, 0], kind="stable")]
    if model.KEEPS_PLACES:
        with pytest.raises(Refusal, match="another order"):
            cb.explain(model, by_length, query)
    else:
        ours, theirs = cb.explain(model, by_length, query), cb.explain(make(), by_length, query)
        assert [text_of(ours.step(i)) for i in ours.working.printed] == [
            text_of(theirs.step(i)) for i in theirs.working.printed
        ]


def test_a_table_with_one_cell_changed_is_not_the_training_table(make):
    fish = cb.load_dataset("fish")
    other = fish.copy()
    with other.unlocked():
        other.X[7, 0] += 1
    with pytest.raises(Refusal, match="another table"):
        cb.explain(make()(fish), other)


def test_every_error_stands_beside_the_baseline_and_noise_is_not_praised(make):
    fish = ending(make(), cb.load_dataset("fish"))
    assert "baseline: always “sea bass” = 23/50" in fish
    assert "does not clearly beat" not in fish
    noise = random_table(0, 200, (), 3, classes=2)
    noise = Table.from_numpy(noise.domain, noise.X, (np.arange(200) % 5 == 0) * 1.0)
    assert "does not clearly beat the baseline" in ending(make(), noise)


def test_the_baseline_of_a_number_is_the_mean_of_the_rows_that_each_fold_learns_from():
    data = from_rows(["x", "y"], [[3, 10], [1, 20], [4, 30], [1.5, 40], [9, 50]])
    # Left out in turn, the rows miss the others' mean by 25, 12.5, 0, 12.5 and 25.
    assert "baseline: always the mean = 1562.5/5 = 312.5" in ending(cb.TreeLearner(), data)


def test_pandas_dates_numbered_columns_and_unlabelled_test_rows(make):
    days = pd.date_range("2024-01-01", periods=30)
    frame = pd.DataFrame({0: days, 1: np.arange(30) * 7 % 11, 2: ["early"] * 15 + ["late"] * 15})
    for query in (frame.iloc[28], frame.iloc[[28]], {0: days[28], 1: 9}):
        first = text_of(cb.explain(make(), frame, query, target=2).step(0))
        assert "0 | 2024-01-29" in first.partition("The question")[2]
    assert "by cross-validation" in ending(make(), frame, target=2, test_data=frame[[0, 1]])
    for call in (make(), make()(cb.from_pandas(frame, 2))):
        with pytest.raises(Refusal, match="from_pandas"):
            call(frame)


def test_a_pruned_tree_does_not_depend_on_the_order_of_the_rows():
    data = Table("heart_disease")
    said = cb.TreeLearner(prune=True)(data)(data, 1)
    for seed in range(5):
        shuffled = data[np.random.default_rng(seed).permutation(len(data))]
        np.testing.assert_array_equal(cb.TreeLearner(prune=True)(shuffled)(data, 1), said)
