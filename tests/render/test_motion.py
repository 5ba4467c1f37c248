"""Between two pictures, what is in both glides and the rest fades."""

import numpy as np
import pytest

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.ensembles.state import EnsembleState
from orangecontrib.chalkboard.lessons.id3.state import TreeState
from orangecontrib.chalkboard.lessons.naive_bayes.state import NaiveBayesState
from orangecontrib.chalkboard.lessons.session import Session
from orangecontrib.chalkboard.render.drawing import Drawing
from orangecontrib.chalkboard.render.lettering import Lettering
from orangecontrib.chalkboard.render.motion import Motion
from orangecontrib.chalkboard.render.shapes import Box, MarkerShape, PathShape, TextShape
from orangecontrib.chalkboard.render.theme import Theme
from orangecontrib.chalkboard.working.chart import Axis, Chart, Label, Line, Points

pytestmark = pytest.mark.usefixtures("few_fits")


def drawn(*charts):
    return [
        shape
        for i, chart in enumerate(charts)
        for shape in Drawing(chart, Theme(), Box(0, 500 * i, 700, 500), Lettering(16), 14).shapes
    ]


def chart_of(*marks):
    return Chart("", Axis("x", 0, 10), Axis("y", 0, 10), marks)


def steps(state, name, *keys):
    working = Session(state, cb.load_dataset(name)).finish()
    found = (working.step(working.index(key)).blocks for key in keys)
    return [drawn(*(b for b in blocks if isinstance(b, Chart))) for blocks in found]


def places(shapes):
    """Every place of each row."""
    found = {}
    for shape in shapes:
        if isinstance(shape, MarkerShape) and shape.rows is not None:
            for row, centre in zip(shape.rows.tolist(), shape.centres.round(6), strict=True):
                found.setdefault(row, set()).add(tuple(centre))
    return found


def frame(motion, share):
    return [shape for shape, opacity in motion.at(share) if opacity == 1]


def test_a_row_is_half_way_at_half_time_whatever_its_class_or_order():
    old = drawn(chart_of(Points([1, 2], [1, 2], 0, rows=[7, 8])))
    new = drawn(chart_of(Points([9], [3], 1, rows=[8]), Points([5, 6], [5, 6], 0, rows=[9, 7])))
    half = places(frame(Motion(old, new), 0.5))
    assert half.keys() == {7, 8}  # row 9 fades in
    for row, (place,) in half.items():
        np.testing.assert_allclose(place, np.mean([*places(old)[row], *places(new)[row]], axis=0))


def test_a_line_slides_and_a_label_that_has_gone_fades():
    old = drawn(chart_of(Line([2, 2], [0, 10], "accent"), Label(5, 5, "going")))
    new = drawn(chart_of(Line([8, 8], [0, 10], "accent")))
    (middle,) = drawn(chart_of(Line([5, 5], [0, 10], "accent")))[-1:]
    half = list(Motion(old, new).at(0.5))
    np.testing.assert_allclose(half[-1][0].points, middle.points)
    assert [o for s, o in half if isinstance(s, TextShape) and s.text == "going"] == [0.5]


def test_a_picture_that_has_moved_in_the_window_starts_from_where_it_was():
    shapes = drawn(chart_of(Points([1], [1], 0, rows=[0])))
    (start,), (end,) = places(frame(Motion(shapes, shapes, (30, -5)), 0))[0], places(shapes)[0]
    np.testing.assert_allclose(np.subtract(start, end), (30, -5))


@pytest.mark.parametrize(
    ("state", "name", "keys"),
    [
        (NaiveBayesState(), "golf", ("question", "priors")),
        (NaiveBayesState(), "golf", ("priors", "frequencies")),
        (NaiveBayesState(), "golf", ("frequencies", "likelihoods")),
        (TreeState(), "golf", ("rows:1", "gain 0:1")),
        (EnsembleState(rounds=2), "rent", ("start", "residuals:1")),
        (EnsembleState(rounds=2), "rent", ("tree:1", "update:1")),
    ],
    ids=str,
)
def test_every_row_goes_from_where_it_was_to_where_it_belongs(state, name, keys):
    old, new = steps(state, name, *keys)
    motion, rows = Motion(old, new), range(len(cb.load_dataset(name)))
    first, last = places(frame(motion, 0)), places(frame(motion, 1))
    assert all(first[row] <= places(old)[row] for row in rows)
    assert all(last[row] == places(new)[row] != places(old)[row] for row in rows)


def test_branches_grow_and_the_question_travels_down():
    root, split, tree, followed = steps(
        TreeState(), "golf", "rows:1", "children:1", "rules", "follow"
    )
    branches = [s for s in frame(Motion(root, split), 0) if isinstance(s, PathShape) and s.grows]
    assert [np.ptp(branch.points, axis=0).max() for branch in branches] == [0, 0, 0]
    motion = Motion(tree, followed)
    heights = [
        next(s.centres[0, 1] for s in frame(motion, t) if getattr(s, "symbol", "") == "star")
        for t in np.linspace(0, 1, 6)
    ]
    assert heights == sorted(heights)
    assert heights[-1] - heights[0] > 400
