import numpy as np
import pytest

from orangecontrib.chalkboard.render.drawing import Drawing
from orangecontrib.chalkboard.render.lettering import Lettering
from orangecontrib.chalkboard.render.scale import from_unit, ticks, to_unit
from orangecontrib.chalkboard.render.shapes import Box
from orangecontrib.chalkboard.render.theme import Theme, luminance
from orangecontrib.chalkboard.render.widths import TextMeasure
from orangecontrib.chalkboard.working.blocks import Formula
from orangecontrib.chalkboard.working.chart import Axis, Bars, Chart, Line, Points
from orangecontrib.chalkboard.working.inline import Fraction, joined


def test_marks_land_where_their_numbers_say_and_stop_at_the_edge():
    marks = (
        Points([2, 8, 11], [15, 10, 15], 0),
        Line([0, 20], [20, 0], "ink"),
        Bars(1, 3, 10, 25, 1),
    )
    chart = Chart("", Axis("x", 0, 10), Axis("y", 10, 20), marks)
    drawing = Drawing(chart, Theme(), Box(0, 0, 460, 240), Lettering(14), 12)
    *axes, points, line, bars = drawing.shapes
    place = drawing.area.place
    np.testing.assert_allclose(points.centres, place([0.2, 0.8], [0.5, 0]))
    np.testing.assert_allclose(line.parts[0], place([0, 1], [1, 0]))
    np.testing.assert_allclose(bars.parts[0][::2], place([0.1, 0.3], [0, 1]))
    four = next(shape for shape in axes if getattr(shape, "text", "") == "4")
    assert four.x == pytest.approx(place(0.4, 0)[0, 0])


@pytest.mark.parametrize(
    ("low", "high"), [(0, 7), (-1e308, 1e308), (1e-300, 3e-300), (1.7e9, 1.7e9 + 40), (5, -5)]
)
def test_any_range_has_round_distinct_ticks_and_maps_back(low, high):
    axis = Axis("", low, high)
    chosen = ticks(axis, 6)
    assert 2 <= len({text for _, text in chosen}) == len(chosen) <= 7
    assert all(0 <= at <= 1 for at, _ in chosen)
    assert to_unit(axis, from_unit(axis, 0.3))[0] == pytest.approx(0.3, abs=0.03)


def test_a_drop_lands_on_a_category():
    axis = Axis("", -0.5, 2.5, step=1)
    assert [from_unit(axis, unit) for unit in (-1, 0.2, 0.5, 0.9, 1)] == [0, 0, 1, 2, 2]


def test_a_long_product_breaks_before_its_operators():
    ruler = TextMeasure(20)
    parts = ("score", "=", *joined("×", [Fraction("3", "14")] * 30))
    lines = list(ruler.lines(Formula(parts)))
    assert [piece for line in lines for piece in line] == list(parts)
    assert {line[0] for line in lines[1:]} == {"×"}
    assert all(ruler.ems(tuple(line)) < 20 for line in lines)


@pytest.mark.parametrize("dark", [False, True])
def test_lines_and_text_stand_out_from_the_paper(dark):
    theme = Theme(dark, ((255, 255, 0), (0, 0, 0), (70, 190, 250), (92, 46, 0)))

    def contrast(a, b):
        low, high = sorted(luminance(tuple(bytes.fromhex(c[1:]))) for c in (a, b))
        return (high + 0.05) / (low + 0.05)

    assert all(contrast(theme.stroke(k), theme.colour("paper")) >= 3 for k in range(4))
    for ground in ("paper", "tint", "lit", "note", "warning", "result"):
        assert all(
            contrast(theme.colour(ink), theme.colour(ground)) >= 4.5 for ink in ("ink", "link")
        )
