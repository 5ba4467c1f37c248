"""The square whose areas are the probabilities, and the same as a thousand cases."""

from fractions import Fraction as Exact
from functools import partial

import numpy as np

from ...methods.events import Events, exact
from ...working.chart import Axis, Bars, Chart, Handle, Label, Line, Mark, Points, no_axis
from ...working.inline import Inline, joined, plain, say
from ...working.numbers import about
from ..state import Change
from .state import give_numbers
from .story import CELLS, NamedEvents, shown

#: The room round the square, in which the handles can reach its very edges.
MARGIN = 0.04
CASES, ACROSS = 1000, 25


def _heights(events: Events) -> dict[bool, float]:
    return {a: float(events.b_given(a) or 0) for a in (True, False)}


def _dragged(story: NamedEvents, edge: str, across: float, up: float) -> tuple[float, float, float]:
    """The story's three numbers once an edge is at these shares of the picture, in hundredths."""
    x, y = (min(max(share * (1 + 2 * MARGIN) - MARGIN, 0), 1) for share in (across, up))
    heights = _heights(story.events)
    prior = round(x, 2) if edge == "a" else float(story.events.a)
    if_a, if_not = (
        y if edge == name else heights[a] for name, a in (("if a", True), ("if not a", False))
    )
    if story.way == "likelihoods":
        return (
            prior,
            round(if_a, 2 if edge == "if a" else 6),
            round(if_not, 2 if edge == "if not a" else 6),
        )
    both, other = (
        min(Exact(round(100 * h * w), 100), w)
        for h, w in ((if_a, exact(prior)), (if_not, 1 - exact(prior)))
    )
    return prior, float(both + other), float(both)


def _drag_edge(story: NamedEvents, edge: str, across: float, up: float) -> Change:
    """Moves an edge, unless the numbers could then not all be true."""
    numbers = _dragged(story, edge, across, up)
    impossible = NamedEvents.given(story.way, numbers, story.names).impossible()
    return Change({}) if impossible else give_numbers(numbers)


def _legend(story: NamedEvents) -> Inline:
    return joined("\u2003", (story.cell_name(a, b) for b in (True, False) for a in (True, False)))


def square(story: NamedEvents, given: str | None = None) -> Chart:
    """A is the left column, and B the bottom of both. All but the `given` event is dimmed."""
    events, heights, split = story.events, _heights(story.events), float(story.events.a)
    marks: list[Mark] = []
    labels: list[Mark] = []
    spoils = ("evidence",) * (story.way == "likelihoods")
    for (a, b), role in CELLS.items():
        x0, x1 = (0, split) if a else (split, 1)
        y0, y1 = (0, heights[a]) if b else (heights[a], 1)
        dimmed = (given == "b" and not b) or (given == "a" and not a)
        rows = story.cell_rows(a, b)
        marks.append(Bars(x0, x1, y0, y1, role, dimmed, (rows,) if rows else ()))
        if events.cell(a, b) and not dimmed and max(x1 - x0, y1 - y0) > 0.15:
            text = plain(about(shown(events.cell(a, b))))
            name = plain(story.cell_name(a, b))
            roomy = x1 - x0 > 0.028 * len(name) + 0.03 and y1 - y0 > 0.15
            text = f"{name}\n{text}" if roomy else text
            at = (x0 + x1) / 2, (y0 + y1) / 2
            labels.append(Label(*at, text, boxed=True, role=role, spoils=spoils))
    if given:
        x = [0, 1, 1, split, split, 0, 0] if given == "b" else [0, split, split, 0, 0]
        y = (
            [0, 0, *[heights[False]] * 2, *[heights[True]] * 2, 0]
            if given == "b"
            else [0, 0, 1, 1, 0]
        )
        marks.append(Line(x, y, "ink", width=1.5))
    marks += labels
    if story.way != "table":
        marks += [
            Handle(split, 1, partial(_drag_edge, story, "a")),
            Handle(0, heights[True], partial(_drag_edge, story, "if a")),
            Handle(1, heights[False], partial(_drag_edge, story, "if not a")),
        ]
    caption: Inline = "Each area is a probability."
    if given:
        caption = say(
            "Given {}, only the outlined part is left.", story.b if given == "b" else story.a
        )
    ticks = (max(split / 2, 0.06), plain(story.a)), (min(0.5 + split / 2, 0.88), plain(story.not_a))
    x_axis = Axis("", -MARGIN, 1 + MARGIN, ticks, step=1)
    y_axis = no_axis(-MARGIN, 1 + MARGIN)
    return Chart((caption, "\u2003", _legend(story)), x_axis, y_axis, tuple(marks))


def thousand(story: NamedEvents, spoils: tuple[str, ...]) -> Chart:
    """From the top down: the cases of B, and then, hollow, the others."""
    marks: list[Mark] = []
    start = 0
    for (a, b), count in story.events.whole_counts(CASES).items():
        y, x = np.divmod(np.arange(start, start + count), ACROSS)
        marks.append(
            Points(
                x, y, CELLS[a, b], "class" if b else "hollow", 0.75 if b else 0.55, spoils=spoils
            )
        )
        start += count
    caption = say(
        "{} cases. The filled ones have {}.\u2003{}", f"{CASES:,}", story.said_b, _legend(story)
    )
    return Chart(caption, no_axis(-1, ACROSS), no_axis(CASES / ACROSS, -1), tuple(marks))
