"""Two events as circles, as a square whose areas are probabilities, and as a thousand cases."""

import math
from dataclasses import replace
from fractions import Fraction as Exact
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from ...methods.arrays import Floats
from ...methods.events import circles_apart, exact
from ...working.chart import Area, Axis, Bars, Chart, Handle, Label, Line, Mark, Pile, no_axis
from ...working.inline import Inline, Swatch, joined, plain, say
from ...working.numbers import about
from ..state import Change
from .named_events import NamedEvents, shown
from .state import give_numbers

Given: TypeAlias = Literal["a", "b"] | None

#: One colour for each term, in the formulas and in the pictures. The prior is the event A, the
#: evidence is B, and the posterior is the share of B that the overlap takes.
PRIOR, EVIDENCE, POSTERIOR, NEITHER, LIKELIHOOD = range(5)
COLOURS = (70, 150, 250), (255, 160, 40), (30, 160, 110), (170, 177, 186), (190, 100, 240)
CELLS = (True, False), (False, True), (True, True), (False, False)
#: How far apart the stripes on the overlap are, as a share of the picture's width.
STRIPE = 0.022
#: The room round the square, in which the handles can reach its very edges.
MARGIN = 0.04
CASES = 1000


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
    return say("{} only", named.a if a else named.b) if a != b else "both" if a else "neither"


def _legend(named: NamedEvents) -> Inline:
    keys = (Swatch(PRIOR, "bar"), named.a), (Swatch(EVIDENCE, "bar"), named.b)
    return joined("\u2003", [*keys, (Swatch(POSTERIOR, "stripes"), "both")])


def _value(named: NamedEvents, a: bool, b: bool, x: float, y: float, has_room: bool) -> Label:
    text = plain(about(shown(named.events.of(a, b))))
    text = f"{plain(_cell_name(named, a, b))}\n{text}" if has_room else text
    return Label(x, y, text, boxed=True, role="muted", spoils=named.joint_keys)


def _stripes(x: Floats, low: Floats | float, high: Floats | float) -> Line:
    ends = np.column_stack(np.broadcast_arrays(low, high, x * np.nan)).ravel()
    return Line(x.repeat(3), ends, POSTERIOR, width=1.5)


def _opacity(event: str, given: Given) -> float:
    """What lies outside the condition is dimmed."""
    return 0.12 if given not in (None, event) else 0.6 if event == "b" else 0.35


def circles(named: NamedEvents, given: Given = None) -> Chart:
    """Two circles whose areas, and that of their overlap, are in proportion to the events'."""
    events = named.events
    ra, rb = (math.sqrt(p / math.pi) for p in (events.a, events.b))
    apart = circles_apart(ra, rb, float(events.both))
    left, right = min(-ra, apart - rb), max(ra, apart + rb)
    half, middle, turn = 0.54 * (right - left), (left + right) / 2, np.linspace(0, 2 * np.pi, 91)
    marks: list[Mark] = []
    for event, role, centre, radius in (("a", PRIOR, 0, ra), ("b", EVIDENCE, apart, rb)):
        x, y = centre + radius * np.cos(turn), radius * np.sin(turn)
        marks.append(Area(x, y, role, _opacity(event, given), key=("circle", event)))
        marks.append(Line(x, y, role, width=2 if given == event else 0.8, key=("rim", event)))
    start, end = max(-ra, apart - rb), min(ra, apart + rb)
    if events.both:
        x = np.linspace(start, end, max(int((end - start) / half / STRIPE / 2), 1) + 2)[1:-1]
        high = np.sqrt(np.minimum(ra**2 - x**2, rb**2 - (x - apart) ** 2).clip(0))
        marks.append(_stripes(x, -high, high))
    spans = {
        (True, True): (start, end),
        (True, False): (-ra, min(start, ra)),
        (False, True): (max(end, apart - rb), right),
    }
    for (a, b), (x0, x1) in spans.items():
        if events.of(a, b) and {None: True, "a": a, "b": b}[given]:
            marks.append(_value(named, a, b, (x0 + x1) / 2, 0, False))
    for name, role, centre, radius, side in (
        (named.a, PRIOR, 0, ra, 1),
        (named.b, EVIDENCE, apart, rb, -1),
    ):
        marks.append(Label(centre, side * radius, plain(name), (0.5, 0.5 - 0.6 * side), role, True))
    reach = max(half, 1.2 * max(ra, rb))
    axes = no_axis(middle - reach, middle + reach), no_axis(-reach, reach)
    caption = say("Given {}", getattr(named, given)) if given else "The areas are to scale."
    return Chart(caption, *axes, tuple(marks), square=True)


def _terms(split: float, heights: dict[bool, float]) -> list[Mark]:
    """Each of the theorem's four terms, where it can be seen."""
    edge, low = MARGIN / 2, heights[True]
    return [
        Line([0, split], [1 + edge] * 2, PRIOR, width=3),
        Line([-edge] * 2, [0, low], LIKELIHOOD, width=3),
        Label(split / 2, 1, "prior", (0.5, 1.1), PRIOR, True),
        Label(0, low, "likelihood", (-0.05, 1.1), LIKELIHOOD, True),
        Label(
            split / 2, low / 3, "posterior:\nits share of the evidence", (0.5, 0.5), POSTERIOR, True
        ),
        Label(1, heights[False], "evidence", (1.1, -0.1), EVIDENCE, True),
    ]


def square(named: NamedEvents, given: Given = None, terms: bool = False) -> Chart:
    """The unit square: A is its left column, and B the bottom of both. Only `given` is bright."""
    heights, split = _heights(named), float(named.events.a)
    column = [0, split, split, 0, 0], [0, 0, 1.0, 1, 0]
    floor = (
        [0, 1, 1, split, split, 0, 0],
        [0, 0, heights[False], heights[False], heights[True], heights[True], 0],
    )
    marks: list[Mark] = []
    labels: list[Mark] = _terms(split, heights) if terms else []
    for a, b in CELLS:
        x0, x1 = (0, split) if a else (split, 1)
        y0, y1 = (0, heights[a]) if b else (heights[a], 1)
        name, bright = plain(_cell_name(named, a, b)), {None: True, "a": a, "b": b}[given]
        rows = named.rows(name, a, b)
        marks.append(Bars(x0, x1, y0, y1, NEITHER, True, (rows,) if rows else ()))
        if named.events.of(a, b) and bright and max(x1 - x0, y1 - y0) > 0.15 and not terms:
            has_room = x1 - x0 > 0.028 * len(name) + 0.03 and y1 - y0 > 0.15
            labels.append(_value(named, a, b, (x0 + x1) / 2, (y0 + y1) / 2, has_room))
    stripes = np.linspace(0, split, int(split / STRIPE) + 3)[1:-1]
    marks += [
        Area(*column, PRIOR, _opacity("a", given)),
        Area(*floor, EVIDENCE, _opacity("b", given)),
    ]
    marks.append(_stripes(stripes, 0, heights[True]))
    for event, role, (x, y) in (("a", PRIOR, column), ("b", EVIDENCE, floor)):
        marks.append(Line(x, y, role, width=2 if given == event else 0.8))
    marks += labels
    if not named.counted:
        grips = {None: (split, 1), True: (0, heights[True]), False: (1, heights[False])}
        marks += [Handle(*at, partial(_drag_edge, named, edge)) for edge, at in grips.items()]
    places = {True: max(split / 2, 0.06), False: min(0.5 + split / 2, 0.88)}
    ticks = tuple((place, plain(named.name(a))) for a, place in places.items())
    axes = Axis("", -MARGIN, 1 + MARGIN, ticks, step=1), no_axis(-MARGIN, 1 + MARGIN)
    caption = (
        "Each area is a probability." if given is None else say("Given {}.", getattr(named, given))
    )
    return Chart((caption, "\u2003", _legend(named)), *axes, tuple(marks), aspect=1.1)


def both_ways(named: NamedEvents, given: Given = None) -> tuple[Chart, Chart]:
    """The circles, beside the square that can be dragged."""
    return circles(named, given), replace(square(named, given), caption=_legend(named))


def icon_array(named: NamedEvents) -> Chart:
    """A dot for each case: in one pile those of B, and in another the rest."""
    counts, keys, marks = named.events.whole_counts(CASES), named.joint_keys, list[Mark]()
    edge = min(max(float(named.events.b), 0.27), 0.73)
    for b, role, (x0, x1) in (
        (True, EVIDENCE, (0, edge - 0.01)),
        (False, NEITHER, (edge + 0.01, 1)),
    ):
        kinds = np.repeat([PRIOR, NEITHER], [counts[True, b], counts[False, b]])
        text = named.name(b=b), f":\u00a0{len(kinds):,}"
        marks.append(
            Pile(x0, x1, 0, 1, kinds, kinds, None, text, role, of_table=False, spoils=keys)
        )
    legend = Swatch(PRIOR), named.a, "\u2003", Swatch(NEITHER), named.name(False)
    return Chart(
        (f"{CASES:,} cases, a dot each\u2003", legend), no_axis(), no_axis(1, 0), tuple(marks)
    )
