"""One candidate at one node, with its gain written out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...methods.arrays import Ints
from ...methods.id3.criteria import CandidateSplit, gain_ratio
from ...methods.id3.tree import MEAN, branches
from ...working.abridging import with_more, with_rest, without_columns
from ...working.blocks import Formula, Grid, Text
from ...working.chart import Chart
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Name,
    Select,
    Slip,
    Spoiler,
    Swatch,
    joined,
    say,
)
from ...working.numbers import about, as_shown, asked, equals, number, relation
from ...working.steps import Detail, Part, aside, in_full
from . import pictures
from .context import TreeContext
from .notation import ENTROPY, MOST_TERMS, bits

MOST_BRANCHES, MOST_WRITTEN_OUT = 5, 2
AVERAGED = "That averages the groups as equals. Weight each by its share of the rows."
UNWEIGHTED = "Weight each group by its share of the rows."
REMAINDER = "That is what remains after the split. Take it from what there was before."


def impurity_blank(context: TreeContext, node: int) -> Blank:
    """The impurity of a node, as an answer to find."""
    notation = context.notation
    return notation.blank(f"impurity:{node}", notation.of(), context.tree.summary[node])


def gain_blank(context: TreeContext, node: int, split: CandidateSplit) -> Blank:
    """The gain of a candidate, as an answer to find."""
    shown = context.notation.shown
    slips = [
        Slip("averaged", split.before - float(split.impurity.mean()), AVERAGED),
        Slip("unweighted", split.before - float(split.impurity.sum()), UNWEIGHTED),
        Slip("remainder", split.after, REMAINDER),
        *context.notation.carried_slips(split.gain),
    ]
    question = say("The gain of {}", context.dataset.feature(split.feature))
    carried = as_shown(shown(split.before)) - as_shown(shown(split.after))
    blank = asked(f"gain:{node}:{split.feature}", question, shown(split.gain), carried, slips)
    third_digit = 10.0 ** (shown(split.before).value.adjusted() - 2)
    return replace(blank, slack=third_digit if split.gain > 10 * third_digit else 0)


def score_blank(context: TreeContext, node: int, split: CandidateSplit) -> Blank:
    """What the tree's criterion gives a candidate, as an answer to find."""
    if not context.criterion.is_ratio:
        return gain_blank(context, node, split)
    question = say("The gain ratio of {}", context.dataset.feature(split.feature))
    carried = gain_ratio(as_shown(bits(split.gain)), as_shown(bits(split.split_information)))
    return asked(f"ratio:{node}:{split.feature}", question, bits(split.ratio), carried)


def _label(context: TreeContext, split: CandidateSplit, i: int) -> Name:
    return context.branch_label(split.feature, split.threshold, split.branch[i])


def _select(
    context: TreeContext, node: int, split: CandidateSplit, i: int, klass: int | None = None
) -> Select:
    nodes, j, threshold, branch = context.nodes, split.feature, split.threshold, split.branch[i]

    def rows() -> Ints:
        taken = branches(nodes.values(node, j), threshold, context.tree.unknown)
        return nodes.rows(node)[taken == branch]

    return context.narrowed(context.statement(j, threshold, branch), rows, klass)


def _branch_grid(
    context: TreeContext, node: int, split: CandidateSplit, impurities: list[Inline]
) -> Grid:
    dataset, classes = context.dataset, context.classes_shown(split.node_summary)
    has_others = 0 < len(classes) < np.count_nonzero(split.node_summary)
    rows: list[tuple[Inline, ...]] = []
    for i, (summary, impurity) in enumerate(zip(split.summary, impurities, strict=False)):
        cells: list[Inline] = [
            Link(number(summary[k]), _select(context, node, split, i, k)) for k in classes
        ] or [about(number(summary[MEAN]))]
        if has_others:
            cells.append(number(np.delete(summary, classes).sum()))
        size = Link(number(split.weight[i]), _select(context, node, split, i))
        rows.append((_label(context, split, i), size, *cells, about(impurity)))
    heads: list[Inline] = [dataset.klass(k) for k in classes] or ["Mean"]
    if has_others:
        heads.append("Others")
    header = dataset.feature(split.feature), "Rows", *heads, context.notation.of("X = v")
    rest = split.weight[len(rows) :]
    return Grid(header, with_more(rows, len(rest), number(rest.sum())))


def branch_chart(
    context: TreeContext, node: int, split: CandidateSplit, impurities: Sequence[Inline] = ()
) -> Chart:
    """The node's rows in a candidate's branches, each with its impurity if that is given."""

    def says(i: int) -> Inline:
        if i >= len(impurities):
            return ()
        shown = context.notation.shown(split.impurity[i])
        keys = (own.key,) if isinstance(own := impurities[i], Blank) else ()
        return Spoiler(keys, (context.notation.letter, f" {relation(shown)} ", shown), "?")

    return pictures.split_chart(
        context, node, split, (), says, partial(_select, context, node, split)
    )


def _remainder(
    context: TreeContext, node: int, split: CandidateSplit, impurities: list[Inline]
) -> tuple[Formula, Blank]:
    """The weighted average of the branches' impurities, written out, and its blank."""
    notation, total, count = context.notation, number(split.weight.sum()), len(impurities)
    shares = (Fraction(number(weight), total) for weight in split.weight)
    rest = split.average(np.where(np.arange(len(split.branch)) < count, 0, split.impurity))
    products = ((share, "×", part) for share, part in zip(shares, impurities, strict=False))
    terms = with_rest(products, len(split.branch) - count, notation.shown(rest))
    slips = [
        Slip("averaged", float(split.impurity.mean()), AVERAGED),
        Slip("unweighted", float(split.impurity.sum()), UNWEIGHTED),
        *notation.carried_slips(split.after),
    ]
    rounded = [as_shown(notation.shown(value)) for value in split.impurity[:count]]
    carried = split.average(np.append(rounded, split.impurity[count:]))
    key, name = f"after:{node}:{split.feature}", notation.of(context.dataset.feature(split.feature))
    after = asked(key, name, notation.shown(split.after), carried, slips)
    return Formula((notation.of("X"), *equals(joined("+", terms)), *equals(after, *terms))), after


def gain_step(context: TreeContext, split: int, j: int) -> Iterator[Part]:
    """The step that sorts a node's rows by one feature and works out the gain."""
    node, notation = int(context.tree.splits[split]), context.notation
    candidate, name = context.nodes.best_of(split, j), context.dataset.feature(j)
    if len(candidate.branch) < 2:
        yield Text(say("All the rows here have the same {}, so it cannot split them.", name))
        yield from pictures.at_node(context, node, split)
        return
    yield Text(say("Try X = **{}**. Sort the rows into its branches, and measure each.", name))
    if np.isfinite(candidate.threshold):
        best = say("Its best threshold is {}.", context.dataset.threshold(j, candidate.threshold))
        yield aside(
            best, f"cut {j}:{split + 1}" if context.has_few_features else f"cut:{split + 1}"
        )
    written = np.flatnonzero(candidate.impurity[:MOST_BRANCHES] > 0)[:MOST_WRITTEN_OUT]
    # Unless the grid has every class, it does not hold enough to work out the other branches.
    ask_all = context.tree.classes and np.count_nonzero(candidate.node_summary) <= MOST_TERMS
    impurities, formulas = list[Inline](), []
    for i, summary in enumerate(candidate.summary[:MOST_BRANCHES]):
        label = _label(context, candidate, i)
        symbol = notation.of(("X ", label) if np.isfinite(candidate.threshold) else label)
        blank = notation.blank(f"group:{node}:{j}:{i}", symbol, summary)
        impurities.append(blank if ask_all or i in written else blank.content)
        if i in written:
            formulas.append(Formula((symbol, *equals(notation.worked(summary)), *equals(blank))))
    remainder, after = _remainder(context, node, candidate, impurities)
    grid = _branch_grid(context, node, candidate, impurities)
    classes = context.classes_shown(candidate.node_summary)
    heads = (*map(Swatch, classes), *grid.header[2 + len(classes) : -1]) if classes else ("Rows",)
    brief = replace(
        without_columns(grid, 1 if classes else 2), header=("", *heads, notation.letter)
    )
    yield Detail(grid, brief)
    yield from formulas[:1]
    yield from in_full(*formulas[1:])
    yield remainder
    gain, worked = gain_blank(context, node, candidate), (impurity_blank(context, node), "−", after)
    rule = notation.of(), "−", notation.of("X")
    yield Formula(("gain", "=", *rule, *equals(worked), *equals(gain, worked)))
    if context.criterion.is_ratio:
        info = ENTROPY.blank(f"info:{node}:{j}", "The split information", candidate.weight)
        yield Formula(("split information", "=", ENTROPY.worked(candidate.weight), *equals(info)))
        share, ratio = Fraction(gain, info), score_blank(context, node, candidate)
        yield Formula(("gain ratio", *equals(share), *equals(ratio, share)))
    yield branch_chart(context, node, candidate, impurities)
