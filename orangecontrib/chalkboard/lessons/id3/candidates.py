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
    joined,
    plain,
    say,
)
from ...working.numbers import about, as_shown, asked, equals, number
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..plane import class_legend
from .disorder import classes_shown
from .measures import ENTROPY, MOST_TERMS, NATURAL_LOG, bits
from .nodes import Candidate
from .scene import Scene

MOST_BRANCHES, MOST_WRITTEN_OUT = 5, 2
UNWEIGHTED = "That averages the groups as equals. Weight each by its share of the rows."


def impurity_of(scene: Scene, node: int) -> Blank:
    return scene.measure.blank(f"impurity:{node}", scene.measure.of(), scene.tree.summary[node])


def _pencil_after(scene: Scene, split: Candidate) -> float:
    shown = [as_shown(scene.measure.shown(value)) for value in split.impurity[:MOST_BRANCHES]]
    return float(split.weight @ [*shown, *split.impurity[MOST_BRANCHES:]] / split.weight.sum())


def gain_of(scene: Scene, node: int, split: Candidate) -> Blank:
    shown = scene.measure.shown
    slips = [
        (split.before - float(split.impurity.mean()), UNWEIGHTED),
        (split.before - float(split.impurity.sum()), "Weight each group by its share of the rows."),
        (split.after, "That is what remains after the split. Take it from what there was before."),
        *[(split.gain * math.log(2), NATURAL_LOG)] * (scene.measure is ENTROPY),
    ]
    blank = asked(
        f"gain:{node}:{split.feature}",
        say("The gain of {}", scene.sheet.feature(split.feature)),
        shown(split.gain),
        as_shown(shown(split.before)) - as_shown(shown(split.after)),
        slips,
    )
    third_digit = 10.0 ** (shown(split.before).value.adjusted() - 2)
    return replace(blank, slack=third_digit * (split.gain > 10 * third_digit))


def ratio_of(scene: Scene, node: int, split: Candidate) -> Blank:
    return asked(
        f"ratio:{node}:{split.feature}",
        say("The gain ratio of {}", scene.sheet.feature(split.feature)),
        bits(split.gain / split.info),
        as_shown(bits(split.gain)) / (as_shown(bits(split.info)) or 1),
    )


def _select(scene: Scene, node: int, split: Candidate, i: int, klass: int | None = None) -> Select:
    def rows() -> Ints:
        threshold = None if np.isnan(split.threshold) else split.threshold
        found = scene.nodes.rows(node)[
            scene.nodes.taken(node, split.feature, threshold) == split.branch[i]
        ]
        return np.sort(found if klass is None else found[scene.sheet.y[found] == klass])

    place = scene.answer(split.feature, split.threshold, split.branch[i])
    return Select(place if klass is None else (place, ", ", scene.sheet.is_class(klass)), rows)


def groups(scene: Scene, node: int, split: Candidate, last: list[Inline]) -> Grid:
    """A line for each branch, which ends in the given cell."""
    sheet, tree = scene.sheet, scene.tree
    classes = classes_shown(sheet, tree.summary[node]) if tree.classes else []
    more = bool(0 < len(classes) < np.count_nonzero(tree.summary[node]))
    rows: list[tuple[Inline, ...]] = []
    for i, cell in enumerate(last):
        counts: list[Inline] = [
            Link(number(split.summary[i, k]), _select(scene, node, split, i, k)) for k in classes
        ]
        counts += [number(np.delete(split.summary[i], classes).sum())] * more
        word = scene.word(split.feature, split.threshold, split.branch[i])
        size = Link(number(split.weight[i]), _select(scene, node, split, i))
        rows.append((word, size, *(counts or [about(number(split.summary[i, MEAN]))]), cell))
    heads: list[Inline] = [sheet.klass(k) for k in classes] or ["Mean"]
    heads += ["Others"] * more
    if others := len(split.branch) - len(last):
        rows.append(
            (f"{others:,} more", number(split.weight[len(last) :].sum()), *["…"] * (len(heads) + 1))
        )
    return Grid(
        (sheet.feature(split.feature), "Rows", *heads, scene.measure.of("X = v")), tuple(rows)
    )


def branch_chart(scene: Scene, node: int, split: Candidate) -> Chart:
    classes = classes_shown(scene.sheet, scene.tree.summary[node]) if scene.tree.classes else []
    bars = []
    for i, summary in enumerate(split.summary[:MOST_BRANCHES]):
        own = [
            Bar(summary[k], plain(number(summary[k])), k, action=_select(scene, node, split, i, k))
            for k in classes
        ]
        spread = Bar(
            split.impurity[i],
            plain(about(number(split.impurity[i]))),
            "muted",
            (f"after:{node}:{split.feature}",),
        )
        bars.append(
            (plain(scene.word(split.feature, split.threshold, split.branch[i])), own or [spread])
        )
    legend = class_legend(scene.sheet, classes) if classes else ()
    what = "Rows" if classes else "Variance"
    return bar_chart(
        say("{} in each branch of {}\u2003{}", what, scene.sheet.feature(split.feature), legend),
        bars,
    )


def gain_step(scene: Scene, number_of_split: int, j: int) -> Iterator[Block]:
    node, measure, name = (
        int(scene.tree.splits[number_of_split]),
        scene.measure,
        scene.sheet.feature(j),
    )
    split = scene.nodes.best_of(number_of_split, j)
    if len(split.branch) < 2:
        yield Text(say("All the rows here have the same {}, so it cannot split them.", name))
        yield from scene.pictures(node, number_of_split)
        return
    yield Text(say("Try X = **{}**. Sort the rows into its branches, and measure each.", name))
    names = [
        measure.of(
            "X " * bool(np.isfinite(split.threshold)), scene.word(j, split.threshold, branch)
        )
        for branch in split.branch[:MOST_BRANCHES]
    ]
    own: list[Inline] = [
        measure.blank(f"group:{node}:{j}:{i}", name, split.summary[i])
        for i, name in enumerate(names)
    ]
    if not scene.tree.classes or np.count_nonzero(scene.tree.summary[node]) > MOST_TERMS:
        written = np.flatnonzero(split.impurity[: len(own)] > 0)[:MOST_WRITTEN_OUT]
        # The table does not hold enough to work out the rest, so they are given.
        own = [
            part if i in written else measure.shown(split.impurity[i]) for i, part in enumerate(own)
        ]
    yield groups(scene, node, split, [about(part) for part in own])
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
        (float(split.impurity.mean()), UNWEIGHTED),
        (float(split.impurity.sum()), "Weight each group by its share of the rows."),
        *[(split.after * math.log(2), NATURAL_LOG)] * (measure is ENTROPY),
    ]
    after = asked(
        f"after:{node}:{j}",
        measure.of(name),
        measure.shown(split.after),
        _pencil_after(scene, split),
        slips,
    )
    yield Formula((measure.of("X"), *equals(joined("+", terms)), *equals(after, *terms)))
    gain, worked = gain_of(scene, node, split), (impurity_of(scene, node), "−", after)
    yield Formula(
        ("gain", "=", measure.of(), "−", measure.of("X"), *equals(worked), *equals(gain, worked))
    )
    if scene.by_ratio:
        info = ENTROPY.blank(f"info:{node}:{j}", "The split information", split.weight)
        yield Formula(("split information", "=", ENTROPY.worked(split.weight), *equals(info)))
        share = Fraction(gain, info)
        yield Formula(("gain ratio", *equals(share), *equals(ratio_of(scene, node, split), share)))
    yield scene.tree_chart(node, number_of_split, "the way to this node")
    yield branch_chart(scene, node, split)
