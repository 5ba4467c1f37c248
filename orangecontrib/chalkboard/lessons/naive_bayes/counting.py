"""The steps that learn from the table: the priors, the frequency tables and the Gaussians."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...methods.gaussians import SPREAD_FLOOR, DeviationSource
from ...working.abridging import listed, the_other, with_more
from ...working.blocks import AND_ALSO, Block, Formula, Grid, Text
from ...working.inline import Blank, Fraction, Inline, Link, plain, say, sup
from ...working.numbers import about, counted, equals, number
from ...working.steps import Detail, Part
from ..bars import Bar, bar_chart
from ..choices import LessonState
from . import pictures
from .notation import probability
from .query import RowInference, count_key
from .sorting import by_class

#: The rows of one frequency table, and of all of them together.
MOST_VALUES, MOST_VALUES_IN_ALL = 12, 48
MOST_PRIORS = 10
#: Essentials has the tables of so many features.
MOST_ESSENTIAL = 4
BORROWED_DEVIATIONS = {
    DeviationSource.FLOOR: "For {places}, all values are equal, so σ would be 0. A bell needs some "
    "width, so we use {floor} × the σ of the whole column.",
    DeviationSource.POOLED: "For {places}, no value is known, so we use the bell of the whole "
    "column.",
}


def priors(query: RowInference) -> Iterator[Block]:
    """The step that finds each class's share of the rows."""
    dataset, counts, shares = query.dataset, query.record.class_counts, query.record.priors
    yield Text(
        say(
            "Before looking at any clue, how common is each class? Its share of the rows is its "
            "**prior**."
        )
    )
    rule = Fraction("rows of the class", "all the rows")
    if dataset.weighted:
        rule = Fraction("weight of the rows of the class", "weight of all the rows")
    yield Formula((probability("class"), "=", rule))
    commonest = sorted(query.present, key=lambda k: (k not in query.classes, -counts[k]))
    bars = []
    for k in sorted(commonest[:MOST_PRIORS]):
        prior = query.prior(k)
        worked = replace(prior, content=(prior.content, *equals(number(shares[k]))))
        yield Formula((probability(dataset.klass(k)), "=", worked))
        bar = Bar(shares[k], plain(prior), k, (prior.key,), query.rows(k))
        bars.append((dataset.class_name(k).shown, [bar]))
    if others := commonest[MOST_PRIORS:]:
        rest = Fraction(number(counts[others].sum()), number(counts.sum()))
        yield Formula((the_other(len(others), "class", "classes"), "=", rest))
    if absent := np.flatnonzero(counts == 0).tolist():
        names = listed(map(dataset.class_name, absent), last=" or ")
        note = say("No row that counts is {}, so that prior is 0 and we leave it out.", names)
        yield Text(note, "note")
    yield Text(
        "The priors add up to 1. With no clues at all, the commonest class would be our answer."
    )
    yield Text("Click a blue number to light up the rows that it counts.", "hint")
    everyone = len(query.classes) == len(query.present)
    yield by_class(query) if everyone else bar_chart("Each class's share of the rows", bars)


def frequencies(query: RowInference) -> Iterator[Part]:
    """The step that shows each feature's frequency table, or its Gaussians."""
    if not query.features:
        yield Text("Every feature is switched off, so there is nothing to count.", "note")
    essential = query.strongest(query.features, MOST_ESSENTIAL)
    if tallied := [j for j in query.features if j in query.counted]:
        yield Text(
            "For each clue, count the rows of each class that have each value. "
            "This is all the training there is. The question's values are highlighted."
        )
        if any(query.dataset.features[j].is_continuous for j in tallied):
            yield Text(
                "A number is counted in its bar of a histogram, which includes its lower end."
            )
        most = max(4, min(MOST_VALUES, MOST_VALUES_IN_ALL // len(tallied)))
        for j in tallied:
            table = _frequency_table(query, j, most)
            yield table if j in essential else Detail(table)
    if measured := [j for j in query.features if j in query.measured]:
        yield from _gaussian_tables(query, measured, essential)
    if query.dataset.has_unknown[query.features].any():
        note = "A row with an unknown value is left out for that clue only, so totals can differ."
        yield Text(note, "note")
    left_out = (len(query.switched_on) - len(shown) for shown in (query.features, essential))
    yield Detail(*(next(omissions(query, count), None) for count in left_out))
    if len(query.features) > 1:
        yield Text("Click a count to see its rows, or a clue's name to draw it.", "hint")
    if query.focus is not None:
        yield pictures.distribution(query, query.focus)


def omissions(query: RowInference, features: int) -> Iterator[Block]:
    """The note on the classes, and on so many features, that a long table leaves out."""
    parts = [counted(features, "weaker clue")] if features else []
    if classes := len(query.other_classes):
        parts.append(counted(classes, "less probable class", "less probable classes"))
    if parts:
        note = "Not written out here: {}. The widget's Likelihoods output has them all."
        yield Text(say(note, listed(parts)), "note")


def drawable(query: RowInference, j: int, content: Inline) -> Inline:
    """`content`, as a link that turns the picture to feature `j`."""
    name = query.dataset.features[j].name
    return content if j == query.focus else Link(content, LessonState.across.to(name))


def _frequency_table(query: RowInference, j: int, most: int) -> Grid:
    dataset, classes, counts, own = (
        query.dataset,
        query.classes,
        query.table(j),
        query.value_index(j),
    )
    values = query.commonest_values(j, most + (len(counts) == most + 1))

    def cell(index: int, k: int) -> Inline:
        count, rows = number(counts[index, k]), query.rows(k, j, index)
        link, question = Link(about(count), rows), say("Rows with {}", rows.description)
        return Blank(count_key(j, k), question, count.value, link) if index == own else link

    rest, totals = np.delete(counts, values, 0).sum(axis=0), query.record.totals[query.counted[j]]
    rows = with_more(
        [(query.value(j, v), *(cell(v, k) for k in classes)) for v in values],
        len(counts) - len(values),
        *(about(number(rest[k])) for k in classes),
    )
    rows += (("Total", *(query.link(about(number(totals[k])), k, j) for k in classes)),)
    header = drawable(query, j, dataset.feature(j)), *map(dataset.klass, classes)
    return Grid(header, rows, () if own is None else (values.index(own),), totals=True)


def parameters(query: RowInference, j: int, k: int) -> tuple[Blank, Blank]:
    """The blanks for a Gaussian's mean and standard deviation."""
    of, (mean, sd), rows = query.feature_in_class(j, k), query.mean_and_sd(j, k), query.rows(k, j)
    return (
        Blank(f"mean:{j}:{k}", say("The mean of {}", of), mean.value, Link(mean, rows)),
        Blank(f"sd:{j}:{k}", say("The standard deviation of {}", of), sd.value, Link(sd, rows)),
    )


def _gaussian_tables(
    query: RowInference, features: list[int], essential: list[int]
) -> Iterator[Part]:
    gaussians, dataset = query.record.gaussians, query.dataset
    yield Text(
        say(
            "A numeric clue gets a **bell curve** for each class, set by that class's mean μ "
            "and standard deviation σ, the typical distance from the mean."
        )
    )
    w = "w\u202f" if dataset.weighted else ""
    variance = ("σ", sup("2")), "=", Fraction((f"sum of {w}(x − μ)", sup("2")), "n − 1")
    yield Formula(("μ", "=", Fraction(f"sum of {w}x", "n"), AND_ALSO, *variance))
    if dataset.weighted:
        yield Text(
            "Here w is a row's weight and n their sum. For weights under 1, Σw²/Σw replaces the 1.",
            "note",
        )
    usable = [j for j in features if gaussians.usable[query.measured[j]]]
    for j in usable:
        rows = []
        for k in query.classes:
            n = query.link(about(number(gaussians.count[k, query.measured[j]])), k, j)
            rows.append((dataset.klass(k), n, *map(about, parameters(query, j, k))))
        grid = Grid((drawable(query, j, dataset.feature(j)), "n", "μ", "σ"), tuple(rows))
        yield grid if j in essential else Detail(grid)
    if flat := [j for j in features if j not in usable]:
        note = say("Left out, for having no two different values: {}.", dataset.feature_list(flat))
        yield Text(note, "note")
    if dates := [j for j in usable if dataset.features[j].is_time]:
        note = say("Dates count as seconds since 1970: {}.", dataset.feature_list(dates))
        yield Text(note, "note")
    for source, template in BORROWED_DEVIATIONS.items():
        places = [
            query.feature_in_class(j, k)
            for j in usable
            for k in query.classes
            if gaussians.spread[k, query.measured[j]] == source
        ]
        if places:
            yield Text(say(template, places=listed(places, 3), floor=str(SPREAD_FLOOR)), "note")
