"""The steps that learn from the table: the question, the priors and the frequency tables."""

from collections.abc import Iterator

import numpy as np

from ...methods.gaussians import SPREAD_FLOOR, DeviationSource
from ...working.abridging import listed
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    plain,
    say,
    sup,
)
from ...working.numbers import about, counted, equals, number
from ...working.steps import AND_ALSO, Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..choices import LessonState
from . import pictures
from .case import NaiveBayesQuery, count_key, probability

#: The rows of one frequency table, and of all of them together.
MOST_VALUES, MOST_VALUES_IN_ALL = 12, 48
MOST_PRIORS = 10


def priors(case: NaiveBayesQuery) -> Iterator[Block]:
    dataset, counts = case.dataset, case.record.class_counts
    yield Text(
        say(
            "Before looking at any clue, how common is each class? "
            "Its share of the rows is its **prior**."
        )
    )
    rows = "weight of the rows" if dataset.weighted else "rows"
    yield Formula(
        (
            probability("class"),
            "=",
            Fraction(f"{rows} of the class", f"{'weight of ' * dataset.weighted}all the rows"),
        )
    )
    commonest = sorted(case.present, key=lambda k: (k not in case.classes, -counts[k]))
    shown, others = sorted(commonest[:MOST_PRIORS]), commonest[MOST_PRIORS:]
    bars = []
    for k in shown:
        prior = case.prior(k, (case.prior_fraction(k), *equals(number(case.record.priors[k]))))
        yield Formula((probability(dataset.klass(k)), "=", prior))
        bar = Bar(
            case.record.priors[k], plain(case.prior_fraction(k)), k, (prior.key,), case.rows(k)
        )
        bars.append((dataset.class_name(k).shown, [bar]))
    if others:
        rest = Fraction(number(counts[others].sum()), number(counts.sum()))
        yield Formula((f"the other {counted(len(others), 'class', 'classes')}", "=", rest))
    if absent := np.flatnonzero(counts == 0).tolist():
        names = listed((dataset.class_name(k) for k in absent), last=" or ")
        yield Text(
            say("No row that counts is {}, so that prior is 0 and we leave it out.", names), "note"
        )
    yield Text(
        "The priors add up to 1. With no clues at all, the commonest class would be our answer."
    )
    yield Text("Click a blue number to light up the rows that it counts.", "hint")
    yield bar_chart("Each class's share of the rows", bars)


def frequencies(case: NaiveBayesQuery) -> Iterator[Block]:
    tallied = [j for j in case.features if j in case.counted]
    measured = [j for j in case.features if j in case.measured]
    if not case.features:
        yield Text("Every feature is switched off, so there is nothing to count.", "note")
    if tallied:
        yield Text(
            "For each clue, count the rows of each class that have each value. "
            "This is all the training there is. The question's values are highlighted."
        )
        if any(case.counted[j] in case.record.slots.edges for j in tallied):
            yield Text(
                "A number is counted in its bar of a histogram, which includes its lower end."
            )
        most = max(4, min(MOST_VALUES, MOST_VALUES_IN_ALL // len(tallied)))
        yield from (_frequency_table(case, j, most) for j in tallied)
    if measured:
        yield from _bell_tables(case, measured)
    if case.dataset.has_unknown[case.features].any():
        yield Text(
            "A row with an unknown value is left out for that clue only, so totals can differ.",
            "note",
        )
    yield from abridged(case, len(case.switched_on) - len(case.features))
    if len(case.features) > 1:
        yield Text("Click a count to see its rows, or a clue's name to draw it.", "hint")
    if case.focus is not None:
        yield pictures.counts(case, case.focus)


def abridged(case: NaiveBayesQuery, other_features: int) -> Iterator[Block]:
    """Says what a long table leaves out."""
    parts = []
    if other_features:
        parts.append(f"{counted(other_features, 'weaker clue')}")
    if case.other_classes:
        parts.append(
            counted(len(case.other_classes), "less probable class", "less probable classes")
        )
    if parts:
        yield Text(
            f"Not written out here: {' and '.join(parts)}. The widget's Likelihoods output has "
            "them all.",
            "note",
        )


def drawable(case: NaiveBayesQuery, j: int, content: Inline) -> Inline:
    """`content`, as a link that turns the picture to feature `j`."""
    return (
        content
        if j == case.focus
        else Link(content, LessonState.across.to(case.dataset.features[j].name))
    )


def _frequency_table(case: NaiveBayesQuery, j: int, most: int) -> Grid:
    f, asked = case.counted[j], case.value_index(j)
    counts = case.record.counts[case.record.slots.of_feature(f)]
    values = pictures.commonest_values(case, j, most + (len(counts) == most + 1))

    def cell(index: int, k: int) -> Inline:
        count = number(counts[index, k])
        link = case.rows_link(about(count), k, j, index)
        if index != asked:
            return link
        return Blank(
            count_key(j, k),
            say("Rows with {}", case.rows(k, j, index).description),
            count.value,
            link,
        )

    rows = [(case.value(j, v), *(cell(v, k) for k in case.classes)) for v in values]
    if len(counts) > len(values):
        rest = np.delete(counts, values, axis=0).sum(axis=0)
        rows.append(
            (
                f"{len(counts) - len(values):,} others",
                *(about(number(rest[k])) for k in case.classes),
            )
        )
    totals = (case.rows_link(about(number(case.record.totals[f, k])), k, j) for k in case.classes)
    header = (
        drawable(case, j, case.dataset.feature(j)),
        *(case.dataset.klass(k) for k in case.classes),
    )
    lit = () if asked is None else (values.index(asked),)
    return Grid(header, (*rows, ("Total", *totals)), lit, totals=True)


def mean_and_sd(case: NaiveBayesQuery, j: int, k: int) -> tuple[Blank, Blank]:
    gaussians, f = case.record.gaussians, case.measured[j]
    of = say("{} in {}", case.dataset.feature(j), case.dataset.class_name(k))
    mean, sd = number(gaussians.mean[k, f], scale=gaussians.sd[k, f]), number(gaussians.sd[k, f])
    return (
        Blank(f"mean:{j}:{k}", say("The mean of {}", of), mean.value, case.rows_link(mean, k, j)),
        Blank(
            f"sd:{j}:{k}",
            say("The standard deviation of {}", of),
            sd.value,
            case.rows_link(sd, k, j),
        ),
    )


def _bell_tables(case: NaiveBayesQuery, features: list[int]) -> Iterator[Block]:
    gaussians, dataset = case.record.gaussians, case.dataset
    yield Text(
        say(
            "A numeric clue gets a **bell curve** for each class, set by that class's mean μ "
            "and standard deviation σ, the typical distance from the mean."
        )
    )
    weight = "w\u202f" * dataset.weighted
    yield Formula(
        (
            *("μ", "=", Fraction(f"sum of {weight}x", "n"), AND_ALSO),
            *(("σ", sup("2")), "=", Fraction((f"sum of {weight}(x − μ)", sup("2")), "n − 1")),
        )
    )
    if dataset.weighted:
        yield Text(
            "Here w is a row's weight and n their sum. For weights under 1, Σw²/Σw replaces the 1.",
            "note",
        )
    usable = [j for j in features if gaussians.usable[case.measured[j]]]
    for j in usable:
        rows = []
        for k in case.classes:
            n = case.rows_link(about(number(gaussians.count[k, case.measured[j]])), k, j)
            rows.append((dataset.klass(k), n, *map(about, mean_and_sd(case, j, k))))
        yield Grid((drawable(case, j, dataset.feature(j)), "n", "μ", "σ"), tuple(rows))
    if flat := [j for j in features if j not in usable]:
        yield Text(
            say("Left out, for having no two different values: {}.", dataset.feature_list(flat)),
            "note",
        )
    if dates := [j for j in usable if dataset.features[j].is_time]:
        yield Text(
            say("Dates count as seconds since 1970: {}.", dataset.feature_list(dates)), "note"
        )
    for spread, story in (
        (
            DeviationSource.FLOOR,
            "all values are equal, so σ would be 0. A bell needs some width, "
            f"so we use {SPREAD_FLOOR} × the σ of the whole column.",
        ),
        (DeviationSource.POOLED, "no value is known, so we use the bell of the whole column."),
    ):
        places = [
            say("{} in {}", dataset.feature(j), dataset.class_name(k))
            for j in usable
            for k in case.classes
            if gaussians.spread[k, case.measured[j]] == spread
        ]
        if places:
            yield Text(say("For {}, {}", listed(places, 3), story), "note")
