"""The pictures that the methods share: the fit, the importances, and the question's course."""

from dataclasses import replace

import numpy as np

from ...methods.arrays import Floats
from ...working.chart import Axis, Chart, Cursor, Field, Line, Mark, Points
from ...working.commands import GoToRound
from ...working.inline import Swatch, plain, say
from ...working.numbers import about, number, percent
from ..bars import Bar, bar_chart
from ..plane import class_legend, padded
from ..regions import held_still, staircase
from .context import EnsembleContext
from .curves import rounds_axis

MOST_IMPORTANCES = 6
MOST_CLASS_LINES = 4


def sizes_for(amounts: Floats, usual: float) -> Floats:
    """Marker sizes whose areas follow the amounts; `usual` gets the usual size."""
    return np.sqrt(amounts / (usual or 1)).clip(0.3, 3)


def fit(context: EnsembleContext, k: int, spoils: tuple[str, ...] = ()) -> Chart:
    """What the model says after round `k`, over one feature or two, with the rows."""
    record, cut, plane = context.record, context.slice, context.plane
    scores = cut.scores(len(record.start), 0, k * record.per_round) + record.start[:, None, None]
    estimates = record.estimates(scores.reshape(len(scores), -1), k).reshape(-1, *scores.shape[1:])
    title = f"After round {k:,}{held_still(len(context.dataset.features), context.up)}\u2003"
    if context.classes:
        regions = record.classes[record.labels(estimates.reshape(len(estimates), -1))]
        field = Field(
            cut.across.edges, cut.up.edges, regions.reshape(scores.shape[1:]), spoils=spoils
        )
        points = plane.points(None, context.sample.wrong(k), spoils)
        return plane.chart((title, Swatch("ink", "cross"), "wrong"), field, *points)
    y, guesses = context.sample.y, context.sample.estimates(k)[0]
    if context.up is not None:
        span = y.max() - y.min() or 1
        field = Field(
            cut.across.edges, cut.up.edges, (estimates[0] - y.min()) / span, "accent", spoils=spoils
        )
        key = (
            Swatch("accent", "bar"),
            say("stronger: higher {}\u2003big: far off", context.dataset.target_name),
        )
        points = plane.points(
            sizes_for(np.abs(y - guesses), span / 8).clip(min=0.6), all_spoil=spoils
        )
        return plane.chart((title, key), field, *points)
    chart = plane.chart(
        (title, Swatch("accent", "line"), "prediction\u2003", Swatch("bad", "line"), "miss"),
        stems(plane.x[:-1], y, guesses, spoils),
        *plane.points(),
        Line(*staircase(cut.across.edges, estimates[0, 0]), "accent", spoils=spoils),
    )
    room = 0.02 * (chart.y.high - chart.y.low)  # trees can overshoot the rows
    low, high = min(estimates.min() - room, chart.y.low), max(estimates.max() + room, chart.y.high)
    return replace(chart, y=replace(chart.y, low=low, high=high))


def stems(x: Floats, start: Floats | float, end: Floats, spoils: tuple[str, ...]) -> Line:
    ends = np.column_stack(np.broadcast_arrays(start, end, np.nan)).ravel()
    return Line(np.repeat(x, 3), ends, "bad", width=0.8 if len(x) <= 40 else 0.3, spoils=spoils)


def importances(context: EnsembleContext, k: int) -> Chart:
    shares = context.record.trees_of(0, k).importances(len(context.dataset.features))
    ranked = np.argsort(-shares, kind="stable")
    shown, others = ranked[:MOST_IMPORTANCES], ranked[MOST_IMPORTANCES:]
    bars = [
        (plain(context.dataset.feature(j)), [Bar(shares[j], percent(min(shares[j], 1)), "muted")])
        for j in shown
    ]
    rest = f" (the other {len(others):,}: {percent(shares[others].sum())})" * (len(others) > 0)
    return bar_chart(f"Importance after round {k:,}{rest}", bars)


def course(
    context: EnsembleContext, k: int, spoils: tuple[str, ...], draggable: bool = True
) -> Chart:
    """The question's prediction, built up tree by tree."""
    record, estimates = context.record, context.record.course(context.history[:, : k + 1])
    edges = np.arange(k + 2) - 0.5
    marks: list[Mark] = []
    truth = context.question.truth
    if context.classes:
        outputs = np.sort(np.argsort(-estimates[:, -1], kind="stable")[:MOST_CLASS_LINES])
        for output in outputs:
            klass = context.classes[output]
            marks.append(Line(*staircase(edges, estimates[output]), klass, spoils=spoils))
            marks.append(Points(k, estimates[output, -1], klass, spoils=spoils))
        ticks = tuple((share, percent(share)) for share in (0, 0.5, 1))
        y_axis = Axis("Probability", -0.07, 1.25, ticks)
        key = class_legend(context.dataset, [context.classes[output] for output in outputs])
    else:
        marks.append(Line(*staircase(edges, estimates[0]), "accent", spoils=spoils))
        marks.append(Points(k, estimates[0, -1], "accent", "star", spoils=spoils))
        key = ()
        if np.isfinite(truth):
            marks.append(Line([0, record.rounds], [truth, truth], "ink", dashed=True, width=0.7))
            key = Swatch("ink", "dash"), say("its true value, {}", about(number(truth)))
        reach = np.append(estimates, [truth, *context.estimate(record.rounds)])
        y_axis = Axis(
            context.dataset.target_name, *padded(np.nanmin(reach), np.nanmax(reach), 0.25)
        )
    if draggable:
        marks.insert(0, Cursor(k, f"round {k:,}", lambda x: GoToRound(round(x))))
    return Chart(
        ("The question, tree by tree\u2003", key), rounds_axis(record.rounds), y_axis, tuple(marks)
    )


def regions_of(context: EnsembleContext, k: int) -> list[Field]:
    """The classes that round `k`'s tree votes for on its own, if the plane shows all it asks."""
    asked = set(context.record.trees[k - 1].feature.tolist()) - {-1}
    if not context.classes or not asked <= {context.across, context.up}:
        return []
    cut = context.slice
    votes = cut.scores(len(context.classes), k - 1, k)
    return [Field(cut.across.edges, cut.up.edges, context.record.classes[votes.argmax(axis=0)])]
