"""The steps around the rounds that all three methods share."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...methods.coding import BINS, MOST_CATEGORIES
from ...methods.decision import leaders
from ...working.abridging import listed
from ...working.chart import Line
from ...working.inline import Blank, Inline, Link, Spoiler, say, strong
from ...working.numbers import about, counted, number, percent
from ...working.steps import Block, Grid, Text
from ..errors import PENDING, TOO_FEW, baseline_row, caveats, doubts, unseen_name, unseen_story
from ..opening import chosen_class, conclusion
from . import pictures
from .context import EnsembleContext
from .curves import ERROR, LossCurves, Series, error_chart, rounds_chart
from .state import EnsembleState, stop_at

MOST_CLASSES = 4
MOST_FEATURES = 6


def needs_preparing(context: EnsembleContext) -> bool:
    dataset = context.dataset
    return bool(
        context.record.bins
        or dataset.has_unknown.any()
        or any(var.is_discrete for var in dataset.features)
    )


def questions(context: EnsembleContext) -> Iterator[Block]:
    """How categories, unknown values and long columns of numbers become yes-or-no questions."""
    dataset, bins = context.dataset, context.record.bins
    categorical = [j for j, var in enumerate(dataset.features) if var.is_discrete and var.values]
    yield Text("A tree is made of yes-or-no tests, each of one clue.")
    if any(var.is_continuous for var in dataset.features):
        yield Text(
            say(
                "Of a **number** it asks “is it below a threshold?”. The threshold lies halfway "
                "between two neighbouring values."
            )
        )
    if bins:
        yield Text(
            say(
                "In {} rows there are too many to try. So the values are first sorted into up to "
                "{} **bins** of about as many rows, and only the thresholds between bins are "
                "tried. That goes for {}.",
                f"{len(dataset.used):,}",
                str(BINS),
                dataset.feature_list(list(bins)),
            ),
            "note",
        )
    if categorical:
        j = categorical[0]
        examples = listed(
            (
                ("“", dataset.clue(j, v), "?”")
                for v in range(min(len(dataset.features[j].values), 3))
            ),
            last=" or ",
        )
        yield Text(
            say(
                "Of a **category** it asks about one value against the rest, such as {}. Each "
                "value that can be asked about counts as a column.",
                examples,
            )
        )
    if many := [j for j in categorical if len(dataset.features[j].values) > MOST_CATEGORIES]:
        yield Text(
            say(
                "Only the {} commonest values are asked about in {}.",
                str(MOST_CATEGORIES),
                dataset.feature_list(many),
            ),
            "note",
        )
    yield Text(
        say(
            "An **unknown** value is not filled in. At each test it goes to the side that "
            "fitted the training rows best or, if they had none, where most of them went."
        )
    )
    plane = context.plane
    if (cuts := bins.get(context.across)) is None:
        yield plane.chart("Each marker is a row.", *plane.points())
    else:
        lines = Line(
            np.repeat(cuts, 3),
            np.tile([plane.y_axis.low, plane.y_axis.high, np.nan], len(cuts)),
            "faint",
            width=0.3,
        )
        yield plane.chart(
            say("The {} bins of {}", str(len(cuts) + 1), dataset.feature(context.across)),
            lines,
            *plane.points(),
        )


def _figure(curves: LossCurves, value: float, measure: int) -> Inline:
    return (
        percent(value)
        if measure == ERROR and curves.name != "Mean squared error"
        else about(number(value))
    )


def _loss_grid(
    curves: LossCurves, rounds: Iterable[tuple[str, int]], spoils: tuple[str, ...] = ()
) -> Grid:
    rows = tuple(
        (
            name,
            *(
                _figure(curves, side[curves.measure, k], curves.measure)
                for side in (curves.training, curves.unseen)
            ),
        )
        for name, k in rounds
    )
    unseen = unseen_name(curves.method)
    return Grid((curves.name, "Training", unseen[0].upper() + unseen[1:]), rows, spoils=spoils)


def losses(context: EnsembleContext, k: int, spoils: tuple[str, ...]) -> Iterator[Block]:
    if context.curves is not None and context.curves.unseen_rows:
        yield _loss_grid(context.curves, [("Baseline", 0), (f"After round {k:,}", k)], spoils)


def answer(context: EnsembleContext) -> Iterator[Block]:
    """What follows the method's own sum. It ends with the pictures."""
    dataset, estimate, question = (
        context.dataset,
        context.estimate(context.last),
        context.question,
    )
    keys: tuple[str, ...] = ("decision",)
    if context.classes:
        winner = int(context.record.labels(estimate[:, None])[0])
        shown = sorted(
            {
                winner,
                *np.argsort(-estimate, kind="stable")[
                    : MOST_CLASSES - 1 + (len(estimate) <= MOST_CLASSES)
                ].tolist(),
            }
        )
        chances = {}
        for output in shown:
            value = number(
                estimate[output],
                rounded=not context.record.COUNTS_VOTES and len(estimate) > 1 and context.last > 0,
            )
            asked = ("P(", dataset.class_name(context.classes[output]), ")")
            chances[output] = Blank(
                f"posterior:{context.classes[output]}", asked, value.value, value
            )
        rows: list[tuple[Inline, ...]] = [
            (context.klass(output), about(blank)) for output, blank in chances.items()
        ]
        if len(shown) < len(estimate):
            rows.append(
                (
                    f"The other {len(estimate) - len(shown):,}",
                    Spoiler(keys, about(number(np.delete(estimate, shown).sum(), rounded=True))),
                )
            )
        yield Grid(("Class", "Probability"), tuple(rows))
        keys = (*keys, *(blank.key for blank in chances.values()))
        result = chosen_class(dataset, context.classes[winner])
        if (tied := np.flatnonzero(leaders(estimate[:, None]))).size > 1:
            tie = say(
                "**A tie** between {}. The commoner class is chosen, and then the one listed "
                "first.",
                listed(map(context.klass, tied)),
            )
            yield Text(Spoiler(keys, tie), "warning")
    else:
        value = number(estimate[0])
        result = Blank("decision", "The prediction", value.value, strong(value))
    yield conclusion(
        dataset, question, (" = " if context.classes or value.exact else " ≈ ", result)
    )
    yield pictures.course(context, context.last, keys, draggable=False)
    yield pictures.importances(context, context.last)


def how_many_rounds(context: EnsembleContext, overfits: bool) -> Iterator[Block]:
    curves, rounds = context.curves, context.record.rounds
    if curves is None or not curves.unseen_rows:
        yield PENDING if curves is None else TOO_FEW
    else:
        yield Text(
            "More rounds fit the training rows better. What matters is the curve for rows that the "
            "model has not seen. " + unseen_story(curves.method)
        )
        if curves.name == "Log loss":
            yield Text(
                say(
                    "The **log loss** is the mean of −ln(the probability given to the true class). "
                    "It is 0 for a perfect model, and punishes confident mistakes."
                )
            )
        best, own = curves.best, curves.unseen[curves.measure]
        marked = {
            0: "Round 0, the baseline",
            rounds: f"Round {rounds:,}, the last",
            best: f"Round {best:,}, the best" if best else "Round 0, the baseline, is the best",
        }
        yield _loss_grid(curves, [(marked[k], k) for k in sorted(marked)])
        yield from caveats(curves.method)
        if not overfits:
            yield Text(
                "More trees never make bagging overfit. The curve levels off, and its small dips "
                "are chance.",
                "note",
            )
        elif own[-1] > 1.05 * own[best]:
            yield Text(
                say(
                    "After round {} the unseen rows get worse, while the training rows improve. "
                    "That is **overfitting**: the trees are learning noise.",
                    f"{best:,}",
                ),
                "warning",
            )
        elif best == rounds and not getattr(context.record, "ending", None):
            yield Text("The last round is the best so far, so more rounds may still help.", "note")
        if overfits and best != context.last:
            yield Text(
                Link(
                    f"Use round {best:,} for the output",
                    stop_at(rounds, best),
                    button=True,
                ),
                "hint",
            )
    yield Text("Drag the line to choose the round at which the model on the output stops.", "hint")
    yield error_chart(curves, context.previous, rounds, context.last, chooses=True)


def comparison(
    context: EnsembleContext,
    name: str,
    rival_name: str,
    rival: LossCurves | str | None,
    wanted: bool,
) -> Iterator[Block]:
    """`rival` is a sentence if the other method refused the table."""
    yield Text("Both are panels of trees. They differ in how the trees come about.")
    yield Grid(
        ("", "Bagging", "Boosting"),
        (
            ("Trees are grown", "side by side", "one after another"),
            ("Each learns from", "a resample", "what is still wrong"),
            ("Each tree is", "deep", "small"),
            ("It lowers", "variance (jumpy)", "bias (too simple)"),
            ("Too many rounds", "do no harm", "overfit"),
        ),
    )
    own = context.curves
    if not wanted:
        yield Text(
            Link(
                f"Run {rival_name.lower()} on this table too",
                EnsembleState.compare.to(True),
                button=True,
            ),
            "hint",
        )
    elif isinstance(rival, str):
        yield Text(f"{rival_name} cannot be run here. {rival}", "warning")
    elif rival is None:
        yield Text(f"Running {rival_name.lower()} on the same rows. This takes a moment…", "note")
    both = [
        (n, c)
        for n, c in ((name, own), (rival_name, rival))
        if isinstance(c, LossCurves) and c.unseen_rows
    ]
    measure = "Error" if context.classes else "Mean squared error"
    if both:
        unseen = unseen_name(both[0][1].method)
        rows = tuple(
            (
                f"{n}, {counted(c.training.shape[1] - 1, 'round')}",
                *(
                    percent(side[ERROR, -1]) if context.classes else about(number(side[ERROR, -1]))
                    for side in (c.training, c.unseen)
                ),
            )
            for n, c in both
        )
        last = baseline_row(context.dataset, context.dataset.baseline, both[0][1].method.baseline)
        yield Grid((measure, "Training", unseen[0].upper() + unseen[1:]), (*rows, last))
        yield from doubts(both[0][1].method)
    charts = [
        rounds_chart(
            strong(n),
            measure,
            [
                Series("training", c.training[ERROR], "ink", dashed=True),
                Series(unseen_name(c.method), c.unseen[ERROR], "good", width=1.3),
            ],
            c.training.shape[1] - 1,
            None,
        )
        for n, c in both
    ]
    # On one scale, or the eye would compare the wrong things.
    scale = max((chart.y for chart in charts), key=lambda axis: axis.high, default=None)
    yield from (replace(chart, y=scale or chart.y) for chart in charts)
    if not charts:
        yield error_chart(own, None, context.record.rounds, None)
