"""The steps that measure: the scale, and one distance written out."""

import math
from collections.abc import Iterator

import numpy as np

from ...methods.arrays import Floats, Ints
from ...methods.neighbours.metrics import METRICS
from ...methods.neighbours.vote import TIE
from ...working.abridging import with_rest
from ...working.blocks import Block, Formula, Grid, Text
from ...working.inline import (
    Blank,
    Inline,
    Link,
    Number,
    Slip,
    Spoiler,
    joined,
    plain,
    say,
    sentences,
    sup,
)
from ...working.numbers import about, as_shown, asked, bracketed, counted, equals, number, percent
from ...working.steps import Part, aside
from ..bars import Bar, bar_chart
from ..dataset import value_of
from .context import NeighbourContext
from .state import NeighbourState

MOST_FEATURES, MOST_MEASURED, MOST_FILLED = 5, 6, 3


def scaling(context: NeighbourContext) -> Iterator[Block]:
    """The step on standardising, categories and unknown values."""
    dataset, space = context.dataset, context.record.space
    yield Text(
        say(
            "This method keeps the rows, and lets those **nearest** the question vote. So first "
            "we must agree on how to measure."
        )
    )
    if context.scaling:
        yield from context.scaling.blocks("Clue", MOST_FEATURES - 1)
        yield Text(
            Link("Use the numbers as they are", NeighbourState.scale.to(False), True), "hint"
        )
    elif space.numeric.any():
        yield Text(
            "The numbers are used as they are, so a clue with larger numbers has more say in who "
            "is near. That is fair only if they are all in the same units."
        )
        yield Text(Link("Standardise them", NeighbourState.scale.to(True), True), "hint")
    if not space.numeric.all():
        yield Text("Two categories differ by 0 if they are the same, and by 1 if they are not.")
    gappy = (dataset.has_unknown | np.isnan(context.question.values)) & (space.sizes != 0)
    if len(unknown := np.flatnonzero(gappy)):
        first = unknown[:MOST_FILLED]
        fills = ((dataset.feature(j), " ", _cell(context, j, space.fill[j])) for j in first)
        sentence = (
            "An unknown value is replaced by its column's mean or commonest value: {} and so on."
            if len(unknown) > MOST_FILLED
            else "An unknown value is replaced by its column's mean or commonest value: {}."
        )
        yield Text(say(sentence, joined(", ", fills)))
    raw, scaled = space.feature_shares(dataset.sample_x)
    charts = {"Each clue's say in the distance": raw}
    if space.numeric.any():
        charts = {"Each clue's say, with numbers as they are": raw, "Standardised": scaled}
    for caption, shares in charts.items():
        bars = [
            (plain(dataset.feature(j)), [Bar(shares[j], percent(min(shares[j], 1)), "muted")])
            for j in _largest(raw)
        ]
        yield bar_chart(caption, bars, 1)


def _largest(values: Floats) -> Ints:
    return np.sort(np.argsort(-values, kind="stable")[:MOST_FEATURES])


def _cell(context: NeighbourContext, j: int, value: float) -> Inline:
    space = context.record.space
    if space.numeric[j]:
        return about(number(value, scale=space.scale.sd[j] if abs(value) > 1e4 else None))
    return value_of(context.dataset.features[j], value if space.sizes[j] else np.nan)


def _rooted(inner: Inline, power: int) -> Inline:
    return ("√", inner) if power == 2 else (inner, sup(f"1/{power}"))


def _written_out(context: NeighbourContext) -> tuple[Formula, Blank]:
    """The distance to the compared row, term by term, and its blank."""
    space, metric, row = context.record.space, context.record.space.metric, context.compared
    power, apart = metric.power, space.differences(context.z, context.point(row))
    shown, terms = _largest(apart), metric.terms(apart)
    parts, rest = [number(apart[j]) for j in shown], number(np.delete(terms, shown).sum())
    slips = [
        Slip(key, float(other.norm(apart)), f"{other.mistaken} {metric.remedy}")
        for key, other in METRICS.items()
        if other is not metric
    ]
    if metric.unrooted:
        slips.insert(0, Slip(metric.unrooted[0], float(terms.sum()), metric.unrooted[1]))
    carried = (sum(as_shown(part) ** power for part in parts) + as_shown(rest)) ** (1 / power)
    question = f"The distance to row {row + 1:,}"
    blank = asked("distance", question, number(context.compared_distance), carried, slips)
    raised = (part if power == 1 else (bracketed(part), sup(str(power))) for part in parts)
    added = joined("+", with_rest(raised, len(apart) - len(shown), rest))
    if power == 1:
        return Formula(("d", *equals(added), *equals(blank, *parts))), blank
    total = Spoiler(("distance",), equals(_rooted(bracketed(number(terms.sum())), power), *parts))
    worked = _rooted(("(", added, ")"), power)
    return Formula(("d", *equals(worked), total, *equals(blank, *parts))), blank


def is_asked(context: NeighbourContext, value: float) -> bool:
    """Whether a distance is the very one that the student has to work out."""
    return math.isclose(value, context.compared_distance, rel_tol=TIE)


def shown_distance(context: NeighbourContext, value: float) -> Number | Blank:
    """A distance for a later step. The one that was asked for is the same blank again."""
    again = context.state.in_full and is_asked(context, value)
    return _written_out(context)[1] if again else number(value)


def in_brief(context: NeighbourContext) -> Iterator[Part]:
    """What Essentials says of how nearness is measured."""
    space = context.record.space
    gappy = (context.dataset.has_unknown | np.isnan(context.question.values)).any()
    facts = sentences(
        "Each number is first put on one scale." if context.scaling else None,
        "A different category counts as 1." if not space.numeric.all() else None,
        "An unknown value is filled in." if gappy else None,
    )
    yield aside(f"Near means a small {space.metric.title} distance.", "distance")
    if facts:
        yield aside(facts, "scaling")


def distance(context: NeighbourContext) -> Iterator[Block]:
    """The step that writes out the distance to one row."""
    dataset, space, row = context.dataset, context.record.space, context.compared
    z, theirs = context.z, context.point(row)
    apart = space.differences(z, theirs)
    yield Text(sentences(say(space.metric.rule), f"Here is row {row + 1:,}."))

    def cell(j: int, value: float) -> Inline:
        hidden = context.scaling and context.scaling.blank_for(j, value)
        return about(hidden) if hidden else _cell(context, j, value)

    def line(j: int) -> tuple[Inline, ...]:
        scaled = space.standardised and space.numeric[j]
        name = ("z(", dataset.feature(j), ")") if scaled else dataset.feature(j)
        return name, cell(j, z[j]), cell(j, theirs[j]), about(number(apart[j]))

    header = "Clue", "Question", f"Row {row + 1:,}", "Difference"
    yield Grid(header, tuple(map(line, _largest(apart))))
    formula, blank = _written_out(context)
    yield formula
    rows = dataset.used[:MOST_MEASURED].tolist()
    links = (Link(f"{other + 1:,}", NeighbourState.compared.to(other)) for other in rows)
    cells = (about(blank if other == row else number(context.distance_to(other))) for other in rows)
    dots = ("…",) if len(dataset.used) > len(rows) else ()
    yield Text(f"The same is done for all {counted(len(dataset.used), 'row')}.")
    yield Grid(("Row", *links, *dots), (("d", *cells, *dots),))
    yield Text("Click a row's number to see its distance written out.", "hint")
    plane = context.plane()
    marks = context.joined_to_query(plane, np.array([row]))
    yield plane.chart(f"From the question to row {row + 1:,}", *marks)
