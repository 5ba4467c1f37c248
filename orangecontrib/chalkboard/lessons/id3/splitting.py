"""The steps of one split: the rows here, every candidate, the winner, and the children."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...methods.id3.tree import MEAN, VARIANCE, Stop
from ...methods.splits.criteria import TIE
from ...working.inline import Blank, Command, Inline, Link, Spoiler, listed, plain, say, strong
from ...working.numbers import about, counted, equals, number
from ...working.steps import Block, Formula, Grid, Page, Text
from ..bars import Bar, bar_chart
from .candidates import gain_of, gain_step, impurity_of, ratio_of
from .disorder import classes_shown
from .own_split import own_step
from .scene import FEW_FEATURES, Scene
from .thresholds import threshold_step

MOST_COMPARED, MOST_CHILDREN = 7, 6

WHY_A_LEAF = {
    Stop.ALIKE: "no clue tells its rows apart",
    Stop.FEW_ROWS: "too few rows",
    Stop.DEEP: "the depth limit",
    Stop.CHANCE: "its split could be chance",
    Stop.PRUNED: "pruned",
}


def why_a_leaf(scene: Scene, node: int) -> str:
    pure = "all one class" if scene.tree.classes else "all one value"
    return WHY_A_LEAF.get(Stop(scene.tree.stop[node]), pure)


def written_out(scene: Scene, split: int) -> list[int]:
    """The features that get steps of their own."""
    features = scene.sheet.features
    if len(features) <= FEW_FEATURES:
        return list(range(len(features)))
    chosen = (j for j, var in enumerate(features) if var.name == scene.view.focus)
    return [next(chosen, int(scene.tree.feature[scene.tree.splits[split]]))]


def pages(scene: Scene, number_of_split: int) -> list[Page]:
    split, features = number_of_split - 1, scene.sheet.features
    found = [Page("rows", "The rows here", partial(rows_step, scene, split))]
    numeric = [j for j, var in enumerate(features) if var.is_continuous]
    for j in written_out(scene, split):
        own = f" {j}" * (len(features) <= FEW_FEATURES)
        if j in numeric or (numeric and not own):
            cut = j if j in numeric else numeric[int(scene.tree.scores[split, numeric].argmax())]
            title = say("Where to cut {}", scene.sheet.feature(cut))
            found.append(Page(f"cut{own}", title, partial(threshold_step, scene, split, cut)))
        title = say("The gain of {}", scene.sheet.feature(j))
        found.append(Page(f"gain{own}", title, partial(gain_step, scene, split, j)))
    return [
        *found,
        Page("winner", "The winner", partial(winner_step, scene, split)),
        Page("own", "Your own split", partial(own_step, scene, split)),
        Page("children", "The children", partial(children_step, scene, split)),
    ]


def mix(scene: Scene, node: int) -> Inline:
    """“5 No and 9 Yes”, or the mean."""
    summary = scene.tree.summary[node]
    if not scene.tree.classes:
        return "mean ", about(number(summary[MEAN]))
    classes = [k for k in classes_shown(scene.sheet, summary) if summary[k]]
    parts: list[Inline] = [
        (Link(number(summary[k]), scene.select(node, k)), "\u00a0", scene.sheet.klass(k))
        for k in classes
    ]
    if others := int(np.count_nonzero(summary)) - len(classes):
        rest = number(np.delete(summary, classes).sum())
        parts.append((rest, f" of {counted(others, 'other class', 'other classes')}"))
    return "by weight, " * scene.sheet.weighted, listed(parts)


def rows_step(scene: Scene, split: int) -> Iterator[Block]:
    tree, measure = scene.tree, scene.measure
    node = int(tree.splits[split])
    rows = Link(counted(int(tree.rows[node]), "row"), scene.select(node))
    if node:
        yield Text(say("Now the {} with {}: {}.", rows, scene.where(node), mix(scene, node)))
    else:
        yield Text(say("We start at the **root**, with all {}: {}.", rows, mix(scene, node)))
        if len(scene.nodes.grown) < len(scene.sheet.used):
            aside = len(scene.sheet.used) - len(scene.nodes.grown)
            yield Text(f"The other {aside:,} are set aside, to prune on.", "note")
    worked = measure.worked(tree.summary[node])
    yield Formula((measure.of(), *equals(worked), *equals(impurity_of(scene, node))))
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
    yield from scene.pictures(node, split)


def winner_step(scene: Scene, split: int) -> Iterator[Block]:
    tree, sheet = scene.tree, scene.sheet
    node, scores = int(tree.splits[split]), tree.scores[split]
    best, able = int(tree.feature[node]), np.flatnonzero(np.isfinite(scores))
    written = [j for j in written_out(scene, split) if j in able]
    ranked = dict.fromkeys(
        [best, *written, *able[np.argsort(-scores[able], kind="stable")][:MOST_COMPARED].tolist()]
    )
    what, keys = "gain ratio" if scene.by_ratio else "gain", scene.winner_keys(node)
    yield Text(say("The candidate with the **highest {}** wins.", what))
    rows, bars = list[tuple[Inline, ...]](), []
    for j in sorted(list(ranked)[:MOST_COMPARED]):
        score: Inline = scene.measure.shown(scores[j])
        text, spoils = plain(about(score)), keys
        if j in written:
            score = (ratio_of if scene.by_ratio else gain_of)(
                scene, node, scene.nodes.best_of(split, j)
            )
            spoils = (score.key,)
        threshold = tree.thresholds[split, j]
        name = sheet.feature(j) if np.isnan(threshold) else scene.answer(j, threshold, 0)
        if j in written and np.isfinite(threshold):
            name = Spoiler((f"threshold:{node}:{j}",), name, sheet.feature(j))
        jump = Command("step", f"gain {j}:{split + 1}")
        if len(sheet.features) > FEW_FEATURES:
            jump = Command("focus", (sheet.features[j].name, f"gain:{split + 1}"))
        rows.append((Link(name, jump), about(score)))
        bars.append((plain(sheet.feature(j)), [Bar(scores[j], text, "muted", spoils)]))
    if others := len(able) - len(rows):
        rows.append((f"{others:,} more", "less"))
    yield Grid(("Candidate", what.capitalize()), tuple(rows))
    chosen: Inline = strong(sheet.feature(best))
    if keys:
        names = tuple(var.name for var in sheet.features)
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
    yield scene.tree_chart(node, split, "the way to this node")
    yield bar_chart(f"The {what} of each candidate", bars)


def children_step(scene: Scene, split: int) -> Iterator[Block]:
    tree = scene.tree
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
            fate = say("A leaf ({}) that says **{}**.", why_a_leaf(scene, child), scene.says(child))
        else:
            later = int(np.searchsorted(tree.splits, child)) + 1
            fate = say(
                "Still mixed: see {}.", Link(f"split {later:,}", Command("step", f"rows:{later}"))
            )
        rows = (
            ()
            if tree.classes
            else (Link(counted(int(tree.rows[child]), "row"), scene.select(child)), ", ")
        )
        yield Text(say("**{}:** {}{}. {}", scene.way_in(child), rows, mix(scene, child), fate))
    if len(children) > MOST_CHILDREN:
        yield Text(
            f"There are {len(children) - MOST_CHILDREN:,} more. A clue with so many values gains "
            "a lot merely by scattering the rows. Gain ratio guards against that.",
            "note",
        )
    if split + 1 == len(tree.splits):
        yield Text("No node is left to split. The tree is finished.", "result")
    yield from scene.pictures(node, split + 1)
