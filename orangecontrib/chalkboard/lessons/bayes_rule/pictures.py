"""The square whose areas are the probabilities, and the same as a thousand cases."""

from fractions import Fraction as Exact
from functools import partial
from typing import Literal

import numpy as np

from ...methods.events import exact
from ...working.chart import Axis, Bars, Chart, Handle, Label, Line, Mark, Points, no_axis
from ...working.inline import Inline, Swatch, joined, plain, say
from ...working.numbers import about
from ..state import Change
from .named_events import NamedEvents, shown
from .state import give_numbers

#: The colour roles of the four cells, by (A, B), and of the four terms of the theorem.
CELLS = {(True, False): 0, (False, True): 1, (True, True): 2, (False, False): 3}
POSTERIOR, LIKELIHOOD, PRIOR, EVIDENCE = 4, 5, 6, 7
CELL_COLOURS = (70, 190, 250), (255, 170, 60), (120, 200, 120), (190, 196, 204)
TERM_COLOURS = (190, 110, 240), (40, 190, 150), (70, 140, 250), (255, 140, 30)
#: The room round the square, in which the handles can reach its very edges.
MARGIN = 0.04
CASES, ACROSS = 1000, 25


def _heights(named: NamedEvents) -> dict[bool, float]:
    return {a: float(named.events.b_given(a) or 0) for a in (True, False)}


def _drag_edge(named: NamedEvents, edge: bool | None, across: float, up: float) -> Change:
    """Moves P(B | A), P(B | not A) or, for None, P(A) to the nearest hundredth, if it can be."""
    x, y = (min(max(share * (1 + 2 * MARGIN) - MARGIN, 0), 1) for share in (across, up))
    prior = round(x, 2) if edge is None else float(named.events.a)
    heights = {a: y if a is edge else height for a, height in _heights(named).items()}
    if named.givens.has_likelihoods:
        numbers = prior, *(round(height, 2 if a is edge else 6) for a, height in heights.items())
    else:
        widths = {True: exact(prior), False: 1 - exact(prior)}
        both, other = (min(Exact(round(100 * heights[a] * w), 100), w) for a, w in widths.items())
        numbers = prior, float(both + other), float(both)
    impossible = NamedEvents.given(named.way, numbers, named.names).impossible()
    return Change({}) if impossible else give_numbers(numbers)


def _cell_name(named: NamedEvents, a: bool, b: bool) -> Inline:
    name = say("{} only", named.a if a else named.b) if a != b else "both" if a else "neither"
    return Swatch(CELLS[a, b]), name


def _legend(named: NamedEvents) -> Inline:
    return joined("\u2003", (_cell_name(named, a, b) for b in (True, False) for a in (True, False)))


def square(named: NamedEvents, given: Literal["a", "b"] | None = None) -> Chart:
    """The unit square: A is its left column, and B the bottom of both. Only `given` is bright."""
    heights, split = _heights(named), float(named.events.a)
    marks: list[Mark] = []
    labels: list[Mark] = []
    for (a, b), role in CELLS.items():
        x0, x1 = (0, split) if a else (split, 1)
        y0, y1 = (0, heights[a]) if b else (heights[a], 1)
        dimmed = (given == "b" and not b) or (given == "a" and not a)
        name, area = plain(_cell_name(named, a, b)), named.events.of(a, b)
        rows = named.rows(name, a, b)
        marks.append(Bars(x0, x1, y0, y1, role, dimmed, (rows,) if rows else ()))
        if area and not dimmed and max(x1 - x0, y1 - y0) > 0.15:
            text, at = plain(about(shown(area))), ((x0 + x1) / 2, (y0 + y1) / 2)
            if x1 - x0 > 0.028 * len(name) + 0.03 and y1 - y0 > 0.15:
                text = f"{name}\n{text}"
            labels.append(Label(*at, text, boxed=True, role=role, spoils=named.joint_keys))
    caption: Inline = "Each area is a probability."
    if given:
        x, y = [0, split, split, 0, 0], [0, 0, 1.0, 1, 0]
        if given == "b":
            x = [0, 1, 1, split, split, 0, 0]
            y = [0, 0, heights[False], heights[False], heights[True], heights[True], 0]
        marks.append(Line(x, y, "ink", width=1.5))
        caption = say("Given {}, only the outlined part is left.", getattr(named, given))
    marks += labels
    if not named.counted:
        grips = {None: (split, 1), True: (0, heights[True]), False: (1, heights[False])}
        marks += [Handle(*at, partial(_drag_edge, named, edge)) for edge, at in grips.items()]
    places = {True: max(split / 2, 0.06), False: min(0.5 + split / 2, 0.88)}
    ticks = tuple((place, plain(named.name(a))) for a, place in places.items())
    axes = Axis("", -MARGIN, 1 + MARGIN, ticks, step=1), no_axis(-MARGIN, 1 + MARGIN)
    return Chart((caption, "\u2003", _legend(named)), *axes, tuple(marks))


def icon_array(named: NamedEvents) -> Chart:
    """A marker for each case, from the top down: those of B and then, hollow, the others."""
    marks: list[Mark] = []
    start, keys = 0, named.joint_keys
    for (a, b), count in named.events.whole_counts(CASES).items():
        y, x = np.divmod(np.arange(start, start + count), ACROSS)
        size = 0.75 if b else 0.55
        marks.append(Points(x, y, CELLS[a, b], "class" if b else "hollow", size, spoils=keys))
        start += count
    caption = named.say("{cases} cases. The filled ones have {b}.", cases=f"{CASES:,}")
    axes = no_axis(-1, ACROSS), no_axis(CASES / ACROSS, -1)
    return Chart((caption, "\u2003", _legend(named)), *axes, tuple(marks))
