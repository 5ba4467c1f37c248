"""A numeric feature at one node: its sorted values, its midpoints and the gain at each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...working.chart import Axis, Chart, Cursor, Line, Points
from ...working.inline import (
    Blank,
    Swatch,
    joined,
    say,
)
from ...working.numbers import about, counted, number
from ...working.steps import Block, Grid, Text
from ..dataset import MOST_POINTS, value_of
from ..plane import ScatterPlane, numeric_axis, padded
from .context import TreeContext

MOST_CUTS, MOST_SORTED = 5, 16


def cut_charts(
    context: TreeContext, node: int, j: int, chosen: Points | Cursor, spoils: tuple[str, ...]
) -> Iterator[Chart]:
    """The node's rows along the feature, over the gain at every midpoint."""
    cuts, dataset, rows = context.nodes.cuts(node, j), context.dataset, context.nodes.rows(node)
    some = rows[:: len(rows) // MOST_POINTS + 1]
    plane = ScatterPlane(dataset.including(some, alone=True), j, None, None)
    x_axis = numeric_axis(dataset.features[j], *padded(cuts.values[0], cuts.values[-1]))
    y_axis = replace(plane.y_axis, column=None)
    at = float(np.asarray(chosen.x).ravel()[0])
    line = Line([at, at], [y_axis.low, y_axis.high], "accent", spoils=spoils)
    yield Chart("The rows at this node", x_axis, y_axis, (line, *plane.points()))
    drawn = np.flatnonzero(np.isfinite(cuts.thresholds))
    drawn = drawn[:: len(drawn) // MOST_POINTS + 1]
    dots, top = drawn[cuts.matter[drawn]], float(cuts.gains.max(initial=0)) * 1.3 or 1
    marks = (
        Line(cuts.thresholds[drawn], cuts.gains[drawn], "muted", width=0.6, spoils=spoils),
        Points(
            cuts.thresholds[dots],
            cuts.gains[dots],
            "ink",
            size=0.7 if len(dots) < 40 else 0.35,
            spoils=spoils,
        ),
        chosen,
    )
    caption = "The gain at each threshold\u2003", Swatch("ink"), "one that matters"
    yield Chart(caption, x_axis, Axis("Gain", -0.06 * top, top), marks)


def threshold_step(context: TreeContext, number_of_split: int, j: int) -> Iterator[Block]:
    tree, dataset = context.tree, context.dataset
    node, var, name = int(tree.splits[number_of_split]), dataset.features[j], dataset.feature(j)
    cuts = context.nodes.cuts(node, j)
    if len(cuts.values) < 2:
        yield Text(say("The rows here have no two different values of {} to cut between.", name))
        yield from context.pictures(node, number_of_split)
        return
    yield Text(
        say(
            "{} is a number, so it splits into **X < t** and **X ≥ t**. Sort its values, and try "
            "each **midpoint** between two neighbours as the threshold t.",
            name,
        )
    )
    if tree.rows[node] <= MOST_SORTED:
        values, y = context.nodes.values(node, j), dataset.y[context.nodes.rows(node)]
        order = [i for i in np.lexsort((y, values)) if np.isfinite(values[i])]
        marked = [
            (Swatch(int(y[i])) if tree.classes else (), value_of(var, values[i])) for i in order
        ]
        yield Text(joined("\u2003", marked))
    midpoints = len(cuts.values) - 1
    places = np.flatnonzero(cuts.matter[:midpoints])
    if tree.classes and len(places):
        yield Text(
            f"Only a midpoint between different classes can be the best. That leaves "
            f"{len(places):,} of {counted(midpoints, 'midpoint')}."
        )
    if dataset.has_unknown[j] and np.isnan(context.nodes.values(node, j)).any():
        yield Text("Rows whose value is unknown get a third branch, whatever t is.", "note")
    best = min(
        int(np.searchsorted(cuts.thresholds, tree.thresholds[number_of_split, j])), midpoints - 1
    )
    key, many = f"threshold:{node}:{j}", len(places) > MOST_CUTS
    places = np.union1d(
        places[np.argsort(-cuts.gains[places], kind="stable")[: MOST_CUTS - many]], [best]
    )
    rows = tuple(
        (
            (value_of(var, cuts.values[i]), " and ", value_of(var, cuts.values[i + 1])),
            dataset.threshold(j, cuts.thresholds[i]),
            about(context.measure.shown(cuts.gains[i])),
        )
        for i in places
    )
    yield Grid(("Between", "t", "Gain"), rows)
    t = float(cuts.thresholds[best])
    shown = dataset.threshold(j, t)
    blank = Blank(key, say("The best threshold for {}", name), number(t).value, shown, exact=True)
    again = node and (tree.feature[tree.path(node)[:-1]] == j).any()
    yield Text(
        say(
            "{}The best is **t = {}**{}.{}",
            "These are the strongest. " * many,
            blank,
            ", the lowest of those that tie"
            * bool(np.sum(np.isclose(cuts.gains[:midpoints], cuts.gains[best], 1e-9, 0)) > 1),
            " A number can be cut again, so it is still a candidate." * bool(again),
        ),
        "result",
    )
    yield from cut_charts(
        context, node, j, Points(t, cuts.gains[best], "accent", "ring", spoils=(key,)), (key,)
    )
