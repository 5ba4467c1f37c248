"""The student's own split, against the greedy one."""

from collections.abc import Iterator

import numpy as np

from ...methods.id3.tree import Tree
from ...working.chart import Cursor
from ...working.inline import (
    Inline,
    Link,
    Spoiler,
    plain,
    say,
)
from ...working.numbers import about, counted
from ...working.steps import Block, Grid, Text
from .candidates import branch_chart
from .context import TreeContext
from .measures import bits
from .nodes import CandidateSplit
from .state import TreeState
from .thresholds import cut_charts


def own_step(context: TreeContext, number_of_split: int) -> Iterator[Block]:
    tree, dataset, nodes = context.tree, context.dataset, context.nodes
    node, scores = int(tree.splits[number_of_split]), tree.scores[number_of_split]
    able = [j for j in np.argsort(-scores, kind="stable").tolist() if np.isfinite(scores[j])]
    greedy = nodes.best_of(number_of_split, int(tree.feature[node]))
    own = nodes.best_of(number_of_split, next((j for j in able if j != greedy.feature), able[0]))
    index = {dataset.features[j].name: j for j in able}
    if (chosen := context.state.own_split) and chosen[0] == node and chosen[1] in index:
        j = index[chosen[1]]
        at_best = chosen[2] is None or dataset.features[j].is_discrete
        own = nodes.best_of(number_of_split, j) if at_best else nodes.candidate(node, j, chosen[2])
    var = dataset.features[own.feature]
    yield Text(
        say(
            "ID3 is **greedy**: it takes the best split for now, and never looks back. What would "
            "another have cost?"
        )
    )
    links = [
        (
            Link(
                dataset.feature(j),
                TreeState.own_split.to((node, dataset.features[j].name, None)),
                True,
            ),
            "\u2003",
        )
        for j in sorted(able[:8])
    ]
    drag = "Then drag its threshold." * var.is_continuous
    yield Text(("Choose a clue:\u2003", *links, drag), "hint")
    ends = [
        nodes.finished(node, split) if len(split.branch) > 1 else None for split in (greedy, own)
    ]

    def line(title: str, split: CandidateSplit, grown: Tree | None) -> tuple[Inline, ...]:
        cut = np.isfinite(split.threshold)
        asks = (
            context.answer(split.feature, split.threshold, 0)
            if cut
            else dataset.feature(split.feature)
        )
        size = f"{grown.leaves:,}" if grown else "…"
        ratio = [about(bits(split.gain / (split.info or 1)))] * context.by_ratio
        return title, asks, about(context.measure.shown(split.gain)), *ratio, *[size] * any(ends)

    header = ("", "Split", "Gain", *["Ratio"] * context.by_ratio, *["Leaves"] * any(ends))
    keys = context.winner_keys(node)
    yield Grid(header, (line("Greedy", greedy, ends[0]), line("Yours", own, ends[1])), spoils=keys)
    lost = greedy.gain - own.gain
    verdict = say(
        "Yours gains {} {}.",
        about(context.measure.shown(abs(lost))),
        "less" if lost > 0 else "more",
    )
    if abs(lost) <= 1e-9 * greedy.before:
        verdict = ("Yours gains just as much.",)
    if ends[0] and ends[1]:
        more = ends[1].leaves - ends[0].leaves
        size = (
            f"{counted(abs(more), 'leaf', 'leaves')} {'more' if more > 0 else 'fewer'}"
            if more
            else "as many leaves"
        )
        verdict += (f" Grown to the end from here, its tree has {size}.",)
        verdict += (" So greedy is not always best.",) * (more < 0)
    yield Text(Spoiler(keys, verdict, "Find the winner first, in the step before."), "result")
    if (
        var.is_continuous
        and len(nodes.cuts(node, own.feature).values) > 1
        and np.isfinite(own.threshold)
    ):
        text = plain(dataset.threshold(own.feature, own.threshold))
        yield from cut_charts(
            context,
            node,
            own.feature,
            Cursor(own.threshold, text, lambda x: TreeState.own_split.to((node, var.name, x))),
            (),
        )
    else:
        yield context.tree_chart(node, number_of_split, "the way to this node")
        yield branch_chart(context, node, own)
