"""What the margin lesson says."""

import re
from unittest import mock

import numpy as np
import pytest
from Orange.data import Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.margins.state import MarginState
from orangecontrib.chalkboard.lessons.session import Session
from orangecontrib.chalkboard.methods.margins import solvers
from orangecontrib.chalkboard.methods.margins.lift import lift_for
from orangecontrib.chalkboard.working.blanks import hide
from orangecontrib.chalkboard.working.chart import Line
from tests.reading import answers, step_named, text_of
from tests.tables import from_rows, published, random_table


def explain(data, query=None, **settings):
    return cb.explain(cb.MarginLearner(**settings)(data), data, query)


def read(explanation, key):
    return text_of(step_named(explanation, key))


def test_the_published_line_as_a_pencil_finds_it():
    working = explain(published("svm_iir_15_1")[1], {"x1": 3, "x2": 2}, C=1e6, scale=False)
    assert "f = 0.4 × x1 + 0.8 × x2 + (−2.2)" in read(working, "widest")
    assert "x1 | 0.4 | 3 | 1.2\nx2 | 0.8 | 2 | 1.6\nb | | | −2.2\nf | | | 0.6" in read(
        working, "new point"
    )
    found = answers(working)
    assert (found["width"], found["distance"], found["objective"]) == pytest.approx(
        (5**0.5, 0.6 / 0.8**0.5, 0.4)
    )
    assert "2.236" not in text_of(hide(step_named(working, "widest")))
    for key in ("widest", "soft", "new point"):
        assert "0.8944" in read(working, key)
        assert "0.8944" not in text_of(hide(step_named(working, key)))


def test_standardising_is_a_step_and_the_line_comes_back_in_the_tables_units():
    working = explain(published("svm_iir_15_1")[1], C=1e6)
    assert "x1 | 1.6667 | 0.4714" in read(working, "scaling")
    assert "in the table's own units:" in read(working, "widest")
    machine = cb.MarginLearner(C=1e6)(published("svm_iir_15_1")[1]).record
    w, b = machine.in_own_units(machine.svms[0])
    assert np.array([[2, 0], [2, 3]]) @ w + b == pytest.approx([-1, 1])


def test_where_b_is_a_range_the_earlier_one_is_kept_and_it_is_said():
    data = from_rows("xy", [[-0.2, "a"], [0.2, "b"], [-3, "a"], [9, "b"]])
    working = Session(MarginState(scale=False, only_support=True), data).finish()
    text = text_of(working.step(working.index("support")))
    assert "nothing has moved" in text
    assert "any b from −0.92 to 0.92 is equally good. We keep the earlier b, −0.36" in text


def test_each_slack_is_drawn_at_right_angles_and_to_scale():
    data = cb.load_dataset("noisy")
    model = cb.MarginLearner()(data)
    chart = step_named(cb.explain(model, data), "soft").blocks[-1]
    slacks = next(mark for mark in chart.marks if isinstance(mark, Line) and mark.role == "bad")
    ends = np.column_stack([slacks.x, slacks.y]).reshape(-1, 3, 2) / model.record.encoding.width
    svm = model.record.svms[0]
    lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T)
    np.testing.assert_allclose(lengths * svm.norm, svm.slacks[svm.slacks > 0], atol=1e-9)
    np.testing.assert_allclose(np.abs((ends[:, 1] - ends[:, 0]) @ svm.w), lengths * svm.norm)


def test_the_cut_falls_back_as_a_circle_between_the_rings():
    rings = cb.load_dataset("rings")
    lift = lift_for(rings.X, 2 * rings.Y - 1)
    centre, radius = lift.circle
    assert lift.own
    np.testing.assert_array_equal(np.hypot(*(lift.points - centre).T) > radius, lift.sides > 0)
    assert "constructed" in read(explain(cb.load_dataset("patients")), "lift")


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("scale", [True, False])
def test_a_numbers_working_ends_at_the_prediction(kernel, scale):
    data = Table("housing")[::4]
    model = cb.MarginLearner(kernel, scale=scale)(data)
    assert answers(cb.explain(model, data, data[7]))["decision"] == pytest.approx(model(data[7]))


def test_small_strengths_are_not_shown_as_zero():
    x = np.array([[20000, 1], [30000, 2], [60000, 2], [90000, 1]], dtype=float)
    found = answers(explain(Table.from_numpy(None, x, np.array([0, 0, 1, 1])), scale=False))
    assert (found["balance"], found["objective"]) == pytest.approx(
        [2 / 30000**2] * 2, rel=1e-4, abs=0
    )


def test_a_kernel_that_was_solved_roughly_shows_few_digits_and_rough_counts():
    data = random_table(0, 900, (), 3, 2)
    with mock.patch.multiple(solvers, polished=lambda _, start, *__: start, EXACT=1):
        model = cb.MarginLearner("rbf", 3)(data)
    explanation = cb.explain(model, data, test_data=data[:5])
    said = "\n".join(
        text_of(step_named(explanation, key)) for key in ("widest", "support", "soft", "new point")
    )
    assert 1e-4 < model.record.svms[0].tolerance <= 2e-3
    assert f"support vectors: about {round(len(model.support), -1)} of 900" in said
    assert "‖w‖ ≈ 8.2\n" in said
    assert re.findall(r"^\d+ \| k\d \| (.*)$", said, re.MULTILINE)[0] == "3"
    assert "its counts are rough" in said


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("-1", "+1"),
        ("−1", "1"),
        ("-", "+"),
        ("no", "Yes"),
        ("2", "10"),
        ("not spam", "Spam"),
        ("a", "b"),
        ("-ve", "+ve"),
        ("class -1", "class +1"),
        ("no.", "Yes."),
        ("nonspam", "Spam"),
        ("tested_negative", "Tested_positive"),
    ],
)
def test_f_is_above_0_for_the_class_that_people_mean(negative, positive):
    data = from_rows(["x", "y"], [[0, negative], [1, negative], [3, positive], [4, positive]])
    lesson = cb.explain(cb.MarginLearner(C=100), data)
    np.testing.assert_allclose(lesson.model.decision_function(data), [-2, -1, 1, 2])
    assert f"+1 on the edge for {positive} and" in text_of(step_named(lesson, "widest"))
    other = cb.MarginLearner(C=100, positive=negative)(data)
    np.testing.assert_allclose(other.decision_function(data), [2, 1, -1, -2])
    np.testing.assert_allclose(other(data, 1), lesson.model(data, 1))


def test_the_width_in_the_tables_own_units_is_the_pencils():
    red, blue = [[3, 4], [2, 2], [4, 4], [1, 4]], [[2, 1], [4, 3], [4, 1]]
    data = from_rows(["X1", "X2", "Y"], [[*x, "Red"] for x in red] + [[*x, "Blue"] for x in blue])
    text = text_of(step_named(cb.explain(cb.MarginLearner(C=1000), data), "widest"))
    standardised, own = text.split("own units")
    assert "0.5874" in standardised
    assert "‖w‖ ≈ 2.828 width ≈ 0.7071" in own
    assert "0.5874" not in own


def test_among_thousands_of_slacks_a_few_dozen_are_drawn():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(7_000, 2))
    data = Table.from_numpy(
        cb.load_dataset("rings").domain, x, 1.0 * (x[:, 0] > rng.normal(size=7_000))
    )
    chart = step_named(cb.explain(cb.MarginLearner(), data), "soft").blocks[-1]
    slacks = next(mark for mark in chart.marks if isinstance(mark, Line) and mark.role == "bad")
    assert 30 < np.isnan(slacks.x).sum() < 70
