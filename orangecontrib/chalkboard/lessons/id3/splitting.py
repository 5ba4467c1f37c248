"""The steps of one split: the rows here, every candidate, the winner, and the children."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...methods.id3.tree import MEAN, VARIANCE, StopReason
from ...methods.splits.criteria import TIE
from ...working.abridging import listed
from ...working.commands import GoToStep
from ...working.inline import Blank, Command, Inline, Link, Spoiler, plain, say, strong
from ...working.numbers import about, counted, equals, number
from ...working.steps import Block, Formula, Grid, LazyStep, Text
from ..bars import Bar, bar_chart
from .candidates import gain_of, gain_step, impurity_of, ratio_of
from .context import FEW_FEATURES, TreeContext
from .disorder import classes_shown
from .own_split import own_step
from .state import TreeState
from .thresholds import threshold_step

MOST_COMPARED, MOST_CHILDREN = 7, 6

WHY_A_LEAF = {
    StopReason.ALIKE: "no clue tells its rows apart",
    StopReason.FEW_ROWS: "too few rows",
    StopReason.DEEP: "the depth limit",
    StopReason.CHANCE: "its split could be chance",
    StopReason.PRUNED: "pruned",
}


def why_a_leaf(context: TreeContext, node: int) -> str:
    pure = "all one class" if context.tree.classes else "all one value"
    return WHY_A_LEAF.get(StopReason(context.tree.stop[node]), pure)


def written_out(context: TreeContext, split: int) -> list[int]:
    """The features that get steps of their own."""
    features = context.dataset.features
    if len(features) <= FEW_FEATURES:
        return list(range(len(features)))
    chosen = (j for j, var in enumerate(features) if var.name == context.state.focus_on)
    return [next(chosen, int(context.tree.feature[context.tree.splits[split]]))]


def pages(context: TreeContext, number_of_split: int) -> list[LazyStep]:
    split, features = number_of_split - 1, context.dataset.features
    found = [LazyStep("rows", "The rows here", partial(rows_step, context, split))]
    numeric = [j for j, var in enumerate(features) if var.is_continuous]
    for j in written_out(context, split):
        own = f" {j}" * (len(features) <= FEW_FEATURES)
        if j in numeric or (numeric and not own):
            cut = j if j in numeric else numeric[int(context.tree.scores[split, numeric].argmax())]
            title = say("Where to cut {}", context.dataset.feature(cut))
            found.append(LazyStep(f"cut{own}", title, partial(threshold_step, context, split, cut)))
        title = say("The gain of {}", context.dataset.feature(j))
        found.append(LazyStep(f"gain{own}", title, partial(gain_step, context, split, j)))
    return [
        *found,
        LazyStep("winner", "The winner", partial(winner_step, context, split)),
        LazyStep("own", "Your own split", partial(own_step, context, split)),
        LazyStep("children", "The children", partial(children_step, context, split)),
    ]


def mix(context: TreeContext, node: int) -> Inline:
    """“5 No and 9 Yes”, or the mean."""
    summary = context.tree.summary[node]
    if not context.tree.classes:
        return "mean ", about(number(summary[MEAN]))
    classes = [k for k in classes_shown(context.dataset, summary) if summary[k]]
    parts: list[Inline] = [
        (Link(number(summary[k]), context.select(node, k)), "\u00a0", context.dataset.klass(k))
        for k in classes
    ]
    if others := int(np.count_nonzero(summary)) - len(classes):
        rest = number(np.delete(summary, classes).sum())
        parts.append((rest, f" of {counted(others, 'other class', 'other classes')}"))
    return "by weight, " * context.dataset.weighted, listed(parts)


def rows_step(context: TreeContext, split: int) -> Iterator[Block]:
    tree, measure = context.tree, context.measure
    node = int(tree.splits[split])
    rows = Link(counted(int(tree.rows[node]), "row"), context.select(node))
    if node:
        yield Text(say("Now the {} with {}: {}.", rows, context.where(node), mix(context, node)))
    else:
        yield Text(say("We start at the **root**, with all {}: {}.", rows, mix(context, node)))
        if len(context.nodes.grown) < len(context.dataset.used):
            aside = len(context.dataset.used) - len(context.nodes.grown)
            yield Text(f"The other {aside:,} are set aside, to prune on.", "note")
    worked = measure.worked(tree.summary[node])
    yield Formula((measure.of(), *equals(worked), *equals(impurity_of(context, node))))
    yield Text(
        say(
            "They are mixed, so we look for the clue that would lower this {} most. What a clue "
            "takes off it is its **{}**.",
            measure.noun,
            "information gain" if measure.letter == "H" else "gain",
        )
    )
    if node:
        yield Text(
            "In the tree, click a box to go to its split, or a leaf to see its rows.", "hint"
        )
    yield from context.pictures(node, split)


def winner_step(context: TreeContext, split: int) -> Iterator[Block]:
    tree, dataset = context.tree, context.dataset
    node, scores = int(tree.splits[split]), tree.scores[split]
    best, able = int(tree.feature[node]), np.flatnonzero(np.isfinite(scores))
    written = [j for j in written_out(context, split) if j in able]
    ranked = dict.fromkeys(
        [best, *written, *able[np.argsort(-scores[able], kind="stable")][:MOST_COMPARED].tolist()]
    )
    what, keys = "gain ratio" if context.by_ratio else "gain", context.winner_keys(node)
    yield Text(say("The candidate with the **highest {}** wins.", what))
    rows, bars = list[tuple[Inline, ...]](), []
    for j in sorted(list(ranked)[:MOST_COMPARED]):
        score: Inline = context.measure.shown(scores[j])
        text, spoils = plain(about(score)), keys
        if j in written:
            score = (ratio_of if context.by_ratio else gain_of)(
                context, node, context.nodes.best_of(split, j)
            )
            spoils = (score.key,)
        threshold = tree.thresholds[split, j]
        name = dataset.feature(j) if np.isnan(threshold) else context.answer(j, threshold, 0)
        if j in written and np.isfinite(threshold):
            name = Spoiler((f"threshold:{node}:{j}",), name, dataset.feature(j))
        jump: Command = GoToStep(f"gain {j}:{split + 1}")
        if len(dataset.features) > FEW_FEATURES:
            jump = TreeState.focus_on.to(dataset.features[j].name) + TreeState.step.to(
                f"gain:{split + 1}"
            )
        rows.append((Link(name, jump), about(score)))
        bars.append((plain(dataset.feature(j)), [Bar(scores[j], text, "muted", spoils)]))
    if others := len(able) - len(rows):
        rows.append((f"{others:,} more", "less"))
    yield Grid(("Candidate", what.capitalize()), tuple(rows))
    chosen: Inline = strong(dataset.feature(best))
    if keys:
        names = tuple(var.name for var in dataset.features)
        chosen = Blank(keys[0], "Which clue wins?", names[best], chosen, choices=names)
    yield Text(say("We split on {}.", chosen), "result")
    unit = 1 if tree.classes else tree.summary[node, VARIANCE]
    if scores[best] <= 0:
        note = "No clue gains anything alone. We split anyway: two together may, as in XOR."
        yield Text(Spoiler(keys, note), "note")
    elif np.sum(scores >= scores[best] - TIE * unit) > 1:
        yield Text(
            Spoiler(keys, "It is tied with another. A tie goes to the first column."), "note"
        )
    yield Text("Click a candidate to see it written out.", "hint")
    yield context.tree_chart(node, split, "the way to this node")
    yield bar_chart(f"The {what} of each candidate", bars)


def children_step(context: TreeContext, split: int) -> Iterator[Block]:
    tree = context.tree
    node = int(tree.splits[split])
    children = tree.children(node)
    yield Text(
        say(
            "Each branch gets a **child**, and the rows are sorted into them. A child that needs "
            "no more questions is a **leaf**."
        )
    )
    for child in children[:MOST_CHILDREN]:
        if tree.feature[child] < 0:
            fate = say(
                "A leaf ({}) that says **{}**.", why_a_leaf(context, child), context.says(child)
            )
        else:
            later = int(np.searchsorted(tree.splits, child)) + 1
            fate = say("Still mixed: see {}.", Link(f"split {later:,}", GoToStep(f"rows:{later}")))
        rows = (
            ()
            if tree.classes
            else (Link(counted(int(tree.rows[child]), "row"), context.select(child)), ", ")
        )
        yield Text(say("**{}:** {}{}. {}", context.way_in(child), rows, mix(context, child), fate))
    if len(children) > MOST_CHILDREN:
        yield Text(
            f"There are {len(children) - MOST_CHILDREN:,} more. A clue with so many values gains "
            "a lot merely by scattering the rows. Gain ratio guards against that.",
            "note",
        )
    if split + 1 == len(tree.splits):
        yield Text("No node is left to split. The tree is finished.", "result")
    yield from context.pictures(node, split + 1)
