"""One candidate at one node, with its gain written out."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...methods.arrays import Ints
from ...methods.id3.tree import MEAN
from ...working.chart import Chart
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Select,
    Slip,
    joined,
    plain,
    say,
)
from ...working.numbers import about, as_shown, asked, equals, number
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..plane import class_legend
from .context import TreeContext
from .disorder import classes_shown
from .measures import ENTROPY, MOST_TERMS, NATURAL_LOG, bits
from .nodes import CandidateSplit

MOST_BRANCHES, MOST_WRITTEN_OUT = 5, 2
UNWEIGHTED = "That averages the groups as equals. Weight each by its share of the rows."


def impurity_of(context: TreeContext, node: int) -> Blank:
    return context.measure.blank(
        f"impurity:{node}", context.measure.of(), context.tree.summary[node]
    )


def _pencil_after(context: TreeContext, split: CandidateSplit) -> float:
    shown = [as_shown(context.measure.shown(value)) for value in split.impurity[:MOST_BRANCHES]]
    return float(split.weight @ [*shown, *split.impurity[MOST_BRANCHES:]] / split.weight.sum())


def gain_of(context: TreeContext, node: int, split: CandidateSplit) -> Blank:
    shown = context.measure.shown
    slips = [
        Slip("averaged", split.before - float(split.impurity.mean()), UNWEIGHTED),
        Slip(
            "unweighted",
            split.before - float(split.impurity.sum()),
            "Weight each group by its share of the rows.",
        ),
        Slip(
            "remainder",
            split.after,
            "That is what remains after the split. Take it from what there was before.",
        ),
        *[Slip("ln", split.gain * math.log(2), NATURAL_LOG)] * (context.measure is ENTROPY),
    ]
    blank = asked(
        f"gain:{node}:{split.feature}",
        say("The gain of {}", context.dataset.feature(split.feature)),
        shown(split.gain),
        as_shown(shown(split.before)) - as_shown(shown(split.after)),
        slips,
    )
    third_digit = 10.0 ** (shown(split.before).value.adjusted() - 2)
    return replace(blank, slack=third_digit * (split.gain > 10 * third_digit))


def ratio_of(context: TreeContext, node: int, split: CandidateSplit) -> Blank:
    return asked(
        f"ratio:{node}:{split.feature}",
        say("The gain ratio of {}", context.dataset.feature(split.feature)),
        bits(split.gain / split.info),
        as_shown(bits(split.gain)) / (as_shown(bits(split.info)) or 1),
    )


def _select(
    context: TreeContext, node: int, split: CandidateSplit, i: int, klass: int | None = None
) -> Select:
    def rows() -> Ints:
        threshold = None if np.isnan(split.threshold) else split.threshold
        found = context.nodes.rows(node)[
            context.nodes.taken(node, split.feature, threshold) == split.branch[i]
        ]
        return np.sort(found if klass is None else found[context.dataset.y[found] == klass])

    place = context.answer(split.feature, split.threshold, split.branch[i])
    return Select(place if klass is None else (place, ", ", context.dataset.is_class(klass)), rows)


def groups(context: TreeContext, node: int, split: CandidateSplit, last: list[Inline]) -> Grid:
    """A line for each branch, which ends in the given cell."""
    dataset, tree = context.dataset, context.tree
    classes = classes_shown(dataset, tree.summary[node]) if tree.classes else []
    more = bool(0 < len(classes) < np.count_nonzero(tree.summary[node]))
    rows: list[tuple[Inline, ...]] = []
    for i, cell in enumerate(last):
        counts: list[Inline] = [
            Link(number(split.summary[i, k]), _select(context, node, split, i, k)) for k in classes
        ]
        counts += [number(np.delete(split.summary[i], classes).sum())] * more
        word = context.word(split.feature, split.threshold, split.branch[i])
        size = Link(number(split.weight[i]), _select(context, node, split, i))
        rows.append((word, size, *(counts or [about(number(split.summary[i, MEAN]))]), cell))
    heads: list[Inline] = [dataset.klass(k) for k in classes] or ["Mean"]
    heads += ["Others"] * more
    if others := len(split.branch) - len(last):
        rows.append(
            (f"{others:,} more", number(split.weight[len(last) :].sum()), *["…"] * (len(heads) + 1))
        )
    return Grid(
        (dataset.feature(split.feature), "Rows", *heads, context.measure.of("X = v")), tuple(rows)
    )


def branch_chart(context: TreeContext, node: int, split: CandidateSplit) -> Chart:
    classes = (
        classes_shown(context.dataset, context.tree.summary[node]) if context.tree.classes else []
    )
    bars = []
    for i, summary in enumerate(split.summary[:MOST_BRANCHES]):
        own = [
            Bar(
                summary[k], plain(number(summary[k])), k, action=_select(context, node, split, i, k)
            )
            for k in classes
        ]
        spread = Bar(
            split.impurity[i],
            plain(about(number(split.impurity[i]))),
            "muted",
            (f"after:{node}:{split.feature}",),
        )
        bars.append(
            (plain(context.word(split.feature, split.threshold, split.branch[i])), own or [spread])
        )
    legend = class_legend(context.dataset, classes) if classes else ()
    what = "Rows" if classes else "Variance"
    return bar_chart(
        say(
            "{} in each branch of {}\u2003{}", what, context.dataset.feature(split.feature), legend
        ),
        bars,
    )


def gain_step(context: TreeContext, number_of_split: int, j: int) -> Iterator[Block]:
    node, measure, name = (
        int(context.tree.splits[number_of_split]),
        context.measure,
        context.dataset.feature(j),
    )
    split = context.nodes.best_of(number_of_split, j)
    if len(split.branch) < 2:
        yield Text(say("All the rows here have the same {}, so it cannot split them.", name))
        yield from context.pictures(node, number_of_split)
        return
    yield Text(say("Try X = **{}**. Sort the rows into its branches, and measure each.", name))
    names = [
        measure.of(
            "X " * bool(np.isfinite(split.threshold)), context.word(j, split.threshold, branch)
        )
        for branch in split.branch[:MOST_BRANCHES]
    ]
    own: list[Inline] = [
        measure.blank(f"group:{node}:{j}:{i}", name, split.summary[i])
        for i, name in enumerate(names)
    ]
    if not context.tree.classes or np.count_nonzero(context.tree.summary[node]) > MOST_TERMS:
        written = np.flatnonzero(split.impurity[: len(own)] > 0)[:MOST_WRITTEN_OUT]
        # The table does not hold enough to work out the rest, so they are given.
        own = [
            part if i in written else measure.shown(split.impurity[i]) for i, part in enumerate(own)
        ]
    yield groups(context, node, split, [about(part) for part in own])
    for i in np.flatnonzero(split.impurity[: len(own)] > 0)[:MOST_WRITTEN_OUT]:
        yield Formula((names[i], *equals(measure.worked(split.summary[i])), *equals(own[i])))
    total = number(split.weight.sum())
    terms: list[Inline] = [
        (Fraction(number(w), total), "×", b) for w, b in zip(split.weight, own, strict=False)
    ]
    if others := len(split.branch) - len(own):
        rest = split.weight[len(own) :] @ split.impurity[len(own) :] / split.weight.sum()
        terms.append((measure.shown(rest), f" (the other {others:,})"))
    slips = [
        Slip("averaged", float(split.impurity.mean()), UNWEIGHTED),
        Slip(
            "unweighted", float(split.impurity.sum()), "Weight each group by its share of the rows."
        ),
        *[Slip("ln", split.after * math.log(2), NATURAL_LOG)] * (measure is ENTROPY),
    ]
    after = asked(
        f"after:{node}:{j}",
        measure.of(name),
        measure.shown(split.after),
        _pencil_after(context, split),
        slips,
    )
    yield Formula((measure.of("X"), *equals(joined("+", terms)), *equals(after, *terms)))
    gain, worked = gain_of(context, node, split), (impurity_of(context, node), "−", after)
    yield Formula(
        ("gain", "=", measure.of(), "−", measure.of("X"), *equals(worked), *equals(gain, worked))
    )
    if context.by_ratio:
        info = ENTROPY.blank(f"info:{node}:{j}", "The split information", split.weight)
        yield Formula(("split information", "=", ENTROPY.worked(split.weight), *equals(info)))
        share = Fraction(gain, info)
        yield Formula(
            ("gain ratio", *equals(share), *equals(ratio_of(context, node, split), share))
        )
    yield context.tree_chart(node, number_of_split, "the way to this node")
    yield branch_chart(context, node, split)
