"""The steps of one split: the rows here, every candidate, the winner, and the children."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...methods.id3.tree import VARIANCE
from ...methods.splits.criteria import TIE
from ...working.abridging import more, the_other, with_more
from ...working.blocks import Block, Formula, Grid, Text
from ...working.commands import GoToStep
from ...working.inline import Blank, Command, Inline, Link, Spoiler, say, sentences, strong
from ...working.numbers import about, equals, relation
from ...working.steps import Detail, LazyStep, Part
from . import pictures
from .candidates import gain_step, impurity_blank, score_blank
from .context import TreeContext
from .own_split import own_split_step
from .state import TreeState
from .thresholds import threshold_step

MOST_COMPARED, MOST_DRAWN, MOST_CHILDREN = 7, 4, 6


def split_steps(context: TreeContext, round_number: int) -> list[LazyStep]:
    """The steps of one split, each of which needs the answers that it shows the outcome of."""
    split, dataset = round_number - 1, context.dataset
    before, after = context.tree_keys(split), context.tree_keys(split + 1)
    steps = [LazyStep("rows", "The rows here", partial(rows_step, context, split), before)]
    numeric = [j for j, var in enumerate(dataset.features) if var.is_continuous]
    for j in context.written_out(split):
        suffix = f" {j}" if context.has_few_features else ""
        if j in numeric or (numeric and not suffix):
            cut = j if j in numeric else numeric[int(context.tree.scores[split, numeric].argmax())]
            title = say("Where to cut {}", dataset.feature(cut))
            search = partial(threshold_step, context, split, cut)
            steps.append(LazyStep(f"cut{suffix}", title, search, before, is_detail=True))
        title, needs = say("The gain of {}", dataset.feature(j)), context.threshold_keys(split, j)
        build = partial(gain_step, context, split, j)
        is_used_up = bool(suffix) and not np.isfinite(context.tree.scores[split, j])
        steps.append(LazyStep(f"gain{suffix}", title, build, before + needs, is_used_up))
    return [
        *steps,
        LazyStep("winner", "The winner", partial(winner_step, context, split), before),
        LazyStep("own", "Your own split", partial(own_split_step, context, split), after, True),
        LazyStep("children", "The children", partial(children_step, context, split), after),
    ]


def rows_step(context: TreeContext, split: int) -> Iterator[Block]:
    """The step that introduces a node's rows and asks for their impurity."""
    node, notation = int(context.tree.splits[split]), context.notation
    slots = {"rows": context.rows_link(node), "targets": context.distribution(node)}
    if node:
        yield Text(say("Now the {rows} with {path}: {targets}.", path=context.where(node), **slots))
    else:
        yield Text(say("We start at the **root**, with all {rows}: {targets}.", **slots))
        if aside := len(context.dataset.used) - len(context.nodes.grown):
            yield Text(f"{the_other(aside, start=True)} are set aside, to prune on.", "note")
    worked = notation.worked(context.tree.summary[node])
    yield Formula((notation.of(), *equals(worked), *equals(impurity_blank(context, node))))
    aim = (
        "They are mixed, so we look for the clue that would lower this {impurity} most. What a "
        "clue takes off it is its **{gain}**."
    )
    yield Text(say(aim, impurity=notation.noun, gain=notation.gain_noun))
    if node:
        hint = "In the tree, click a node to see its rows, or one marked + to unfold it."
        yield Text(hint, "hint")
    yield from pictures.at_node(context, node, split)


def winner_step(context: TreeContext, split: int) -> Iterator[Block]:
    """The step that compares the candidates' scores and asks which one wins."""
    tree, dataset, score_name = context.tree, context.dataset, context.criterion.score
    node, scores = int(tree.splits[split]), tree.scores[split]
    best, ranked, keys = int(tree.feature[node]), tree.ranking(split), context.winner_keys(split)
    written = [j for j in context.written_out(split) if np.isfinite(scores[j])]
    yield Text(say("The candidate with the **highest {}** wins.", score_name))
    rows, charts = list[tuple[Inline, ...]](), []
    for j in sorted([*dict.fromkeys([best, *written, *ranked])][:MOST_COMPARED]):
        score: Inline
        score = shown = context.notation.shown(scores[j])
        spoils, feature = keys, dataset.feature(j)
        if j in written:
            score = score_blank(context, node, context.nodes.best_of(split, j))
            spoils = (score.key,)
        test = context.test(j, tree.thresholds[split, j])
        jump: Command = GoToStep(f"gain {j}:{split + 1}")
        if not context.has_few_features:
            jump = TreeState.focus_on.to(feature.text) + TreeState.step.to(f"gain:{split + 1}")
        name = Spoiler(context.threshold_keys(split, j), test, feature)
        rows.append((Link(name, jump), about(score)))
        if j in ranked[:MOST_DRAWN]:
            caption = (
                score_name.capitalize(),
                Spoiler(spoils, (f" {relation(shown)} ", shown), " ?"),
            )
            candidate, cut = context.nodes.best_of(split, j), context.threshold_keys(split, j)
            chart = pictures.split_chart(context, node, candidate, caption, spoils=cut)
            charts.append(replace(chart, beside=True))
    header = "Candidate", score_name.capitalize()
    yield Grid(header, with_more(rows, len(ranked) - len(rows), "less"))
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
        note = "It is tied with another. A tie goes to the first column."
        yield Text(Spoiler(keys, note), "note")
    yield Text("Click a candidate to see it written out.", "hint")
    yield from charts


def children_step(context: TreeContext, split: int) -> Iterator[Part]:
    """The step that makes the split, and says what becomes of each child."""
    tree = context.tree
    children = tree.children(node := int(tree.splits[split]))
    yield Text(
        say(
            "Each branch gets a **child**, and the rows are sorted into them. A child that needs "
            "no more questions is a **leaf**."
        )
    )
    for child in children[:MOST_CHILDREN]:
        if tree.feature[child] < 0:
            why, value = context.stop_reason(child), context.prediction(child)
            outcome = say("A leaf ({why}) that says **{value}**.", why=why, value=value)
        else:
            later = int(np.searchsorted(tree.splits, child)) + 1
            link = Link(f"split {later:,}", GoToStep(f"rows:{later}"))
            outcome = say("Still mixed: see {}.", link)
        contents = say(
            "**{branch}:** {targets}." if tree.classes else "**{branch}:** {rows}, {targets}.",
            branch=context.statement(*tree.branch_to(child)),
            rows=context.rows_link(child),
            targets=context.distribution(child),
        )
        yield Text(sentences(contents, outcome))
    if len(children) > MOST_CHILDREN:
        yield Text(
            f"There are {more(len(children) - MOST_CHILDREN)}. A clue with so many values gains "
            "a lot merely by scattering the rows. Gain ratio guards against that.",
            "note",
        )
    own = Link("Try your own split", GoToStep(f"own:{split + 1}"), button=True)
    yield Detail(None, Text(own, "hint") if not split else None)
    if split + 1 == len(tree.splits):
        yield Text("No node is left to split. The tree is finished.", "result")
    yield from pictures.at_node(context, node, split + 1)
