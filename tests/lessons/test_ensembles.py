"""What the boosting, AdaBoost and bagging lessons say."""

import numpy as np
import pytest
from Orange.data import Table
from Orange.evaluation import CrossValidation

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.evaluation import SEED
from orangecontrib.chalkboard.lessons.ensembles import EnsembleLesson
from orangecontrib.chalkboard.lessons.ensembles.catalogue import METHODS
from orangecontrib.chalkboard.lessons.ensembles.state import EnsembleState
from orangecontrib.chalkboard.lessons.session import Session
from orangecontrib.chalkboard.render.raster import REGION, raster
from orangecontrib.chalkboard.render.theme import Theme
from orangecontrib.chalkboard.working.blanks import blanks, hide, walk
from orangecontrib.chalkboard.working.chart import Chart, Heatmap
from orangecontrib.chalkboard.working.inline import Link, Number, Select
from tests.awkward_tables import TABLES
from tests.lessons.sessions import steps_of
from tests.reading import answers, step_named, text_of
from tests.tables import published, random_table


def explain(learner, data, query=None):
    return cb.explain(learner(data), data, query)


def read(explanation, key):
    return text_of(step_named(explanation, key))


def test_rent_round_by_round():
    rent = explain(cb.BoostingLearner(3, 1, 1), cb.load_dataset("rent"), {"Square feet": 860})
    assert "(1160+1200+1280+1450+2000)/5 = 1418" in read(rent, "start")
    assert "5 | 950 | 2000 | 1418 | 582" in read(rent, "residuals:1")
    assert "(−258+(−218)+(−138)+32)/4 = −145.5" in read(rent, "tree:1")
    assert "3 | 1272.5 | 7.5 | 61.67 | 1334.17" in read(rent, "update:2")
    assert "1418 + 1 × [(−145.5) + 61.67 + 15.42] ≈ 1349.58" in read(rent, "answer")
    hidden = "\n".join(
        text_of(hide(step_named(rent, key))) for key in ("residuals:1", "tree:1", "update:1")
    )
    assert not any(secret in hidden for secret in ("258", "145.5", "1272.5", "582", "9895"))


@pytest.mark.parametrize("key", METHODS)
def test_a_methods_learner_gets_that_methods_lesson(key):
    session = Session(EnsembleState(method=key, rounds=2), Table("iris"))
    assert session.finish().title == f"{METHODS[key].title}, round by round"
    assert METHODS[METHODS[key].compared_with].family != METHODS[key].family


def test_a_forest_that_may_use_every_column_is_taught_as_bagging():
    assert explain(cb.BaggingLearner(2, 4), Table("iris")).working.title.startswith("Bagging")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["golf", "iris", "rent"])
def test_a_step_needs_only_answers_that_earlier_steps_asked_for(method, name):
    data = Table(name) if name == "iris" else cb.load_dataset(name)
    if data.domain.has_discrete_class or method != "adaboost":
        earlier = set()
        for step in steps_of(EnsembleState(method=method, rounds=3, class_shown=1), data):
            assert earlier >= set(step.needs), step.key
            earlier |= blanks(step).keys()


@pytest.mark.parametrize("key", ["rivals:1", "so far:1", "answer"])
def test_a_leafs_value_is_not_read_off_a_later_step(key):
    rent = explain(cb.BoostingLearner(2, 1, 1), cb.load_dataset("rent"))
    others = {blank for blank in answers(rent) if not blank.startswith("leaf:0")}
    assert "145.5" in read(rent, key)
    assert "145.5" not in text_of(hide(step_named(rent, key), others))


@pytest.mark.parametrize("key", ["stump:2", "reweight:2"])
def test_a_new_weight_is_not_read_off_the_next_round(key):
    li = explain(cb.AdaBoostLearner(3), published("ada_lihang")[1])
    assert "0.1667" in read(li, key)
    assert "0.1667" not in text_of(hide(step_named(li, key)))


@pytest.mark.parametrize("key", ["vote:1", "rounds", "compare", "errors"])
def test_one_stumps_training_error_does_not_tell_its_weighted_error(key):
    li = explain(cb.AdaBoostLearner(1), published("ada_lihang")[1])
    shown = step_named(li, key)
    assert text_of(hide(shown)).count("30%") == text_of(shown).count("30%") - 1


def test_the_leaves_of_two_classes_divide_by_p_times_one_minus_p():
    example, data = published("gb_statquest_classification")
    troll = explain(cb.BoostingLearner(2, 0.8, 2), data, example["query"])
    assert "ln4/2 ≈ 0.6931" in read(troll, "start")
    assert sorted(
        value for key, value in answers(troll).items() if key.startswith("leaf:0:")
    ) == pytest.approx([-3, -0.75, 1.5])


def test_adaboost_round_by_round():
    li = explain(cb.AdaBoostLearner(3), published("ada_lihang")[1])
    assert "ε = 0.1 + 0.1 + 0.1 = 0.3" in read(li, "stump:1")
    assert "½ ln(1 − 0.3)/0.3 ≈ 0.4236" in read(li, "reweight:1")
    assert answers(li)["weight:1:6"] == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("name", "key", "said"),
    [
        ("xor", "start", "50% of the weight wrong, which is no better than guessing"),
        ("only_numeric", "vote:1", "makes no mistake"),
        ("thirty_classes", "start", "A stump can name only two classes"),
    ],
)
def test_adaboost_says_why_it_ends_or_fails(name, key, said):
    assert said in read(explain(cb.AdaBoostLearner(), TABLES[name]()), key)


@pytest.mark.parametrize(
    ("learner", "keys"),
    [(cb.BoostingLearner(3), ["start", "tree:2"]), (cb.BaggingLearner(3), ["resample:2"])],
    ids=str,
)
@pytest.mark.parametrize("rows", [40, 2500])
def test_each_count_links_to_just_that_many_rows(learner, keys, rows):
    working = explain(learner, random_table(0, rows, numeric=2, missing=0.1))
    links = [
        node for key in keys for node in walk(step_named(working, key)) if isinstance(node, Link)
    ]
    counts = [
        link
        for link in links
        if isinstance(link.action, Select) and isinstance(link.content, Number)
    ]
    assert len(counts) >= 4
    assert all(len(link.action.rows()) == link.content.value for link in counts)


@pytest.mark.parametrize("learner", [cb.BoostingLearner(20), cb.BaggingLearner(20)], ids=str)
def test_a_numbers_working_ends_at_the_prediction(learner):
    data = Table("housing")
    model = learner(data)
    assert answers(cb.explain(model, data, data[7]))["decision"] == pytest.approx(model(data[7]))


@pytest.mark.parametrize(
    "learner", [cb.BoostingLearner(20), cb.AdaBoostLearner(20), cb.BaggingLearner(9)], ids=str
)
def test_every_pixel_of_the_regions_is_the_models_answer(learner):
    data = cb.load_dataset("noisy")
    model = learner(data)
    chart = next(
        block for block in cb.explain(model, data).step(-1).blocks if isinstance(block, Chart)
    )
    field = next(mark for mark in chart.marks if isinstance(mark, Heatmap))
    pixels = raster(field, chart, Theme(classes=((0, 0, 0), (0, 0, 255))), 90, 70)[::-1]
    x, y = (
        axis.low + (axis.high - axis.low) * (np.arange(n) + 0.5) / n
        for axis, n in ((chart.x, 90), (chart.y, 70))
    )
    expected = model(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)).reshape(70, 90)
    inside = pixels >> 24 == REGION  # the rest is the border's ink
    assert inside.mean() > 0.6
    np.testing.assert_array_equal(pixels[inside] % 256 > 0, expected[inside])


def test_the_held_out_curve_is_cross_validation_at_every_round():
    data = Table("heart_disease")
    lesson = EnsembleLesson(cb.BoostingLearner(12)(data), data).evaluated()
    results = CrossValidation(k=5, random_state=SEED)(data, [cb.BoostingLearner(7)])
    right = results.probabilities[0, np.arange(303), results.actual.astype(int)]
    assert lesson.curves.unseen[:, 7] == pytest.approx(
        [-np.log(right).mean(), np.mean(results.predicted[0] != results.actual)]
    )


def test_a_long_working_prints_its_first_rounds_and_its_last():
    working = explain(cb.BoostingLearner(200), cb.load_dataset("rent"))
    assert len(working) == 2 + 5 * 200 + 4
    rounds = {working.working.round_at(i) for i in working.working.printed}
    assert rounds == {0, 1, 2, 3, 200}
    assert working.working.index("tree:999") == working.working.index("tree:200")
