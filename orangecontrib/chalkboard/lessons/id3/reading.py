"""Using the finished tree: following the question, reading it as rules, and other scores."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...methods.decision import leaders
from ...methods.id3.tree import WEIGHT
from ...methods.splits.criteria import entropy, gini
from ...working.inline import Fraction, Inline, Link, Spoiler, joined, plain, say, strong
from ...working.numbers import about, asked, counted, equals, number
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..opening import chosen_class, conclusion
from .context import TreeContext
from .disorder import classes_shown
from .measures import bits
from .splitting import mix, why_a_leaf
from .state import TreeState

MOST_ANSWERS, MOST_SCORED = 6, 4
#: Of all the rules shown, together.
MOST_CONDITIONS = 22


def follow(context: TreeContext) -> Iterator[Block]:
    tree, dataset, question, end = context.tree, context.dataset, context.question, context.end
    if not len(tree.splits):
        yield Text(
            f"This tree has no splits: {why_a_leaf(context, 0)}. Its root is its only leaf.", "note"
        )
    yield Text("To predict, start at the root, and follow the question's own answers down.")
    rows: list[tuple[Inline, ...]] = [
        (
            dataset.feature(j := int(tree.feature[node])),
            dataset.value(j, question.values[j]),
            context.word(j, tree.threshold[node], tree.branch[child]),
            Link(f"{tree.rows[child]:,}", context.select(child)),
        )
        for node, child in pairwise(tree.path(end))
    ]
    if len(rows) > MOST_ANSWERS:
        rows[2:-3] = [(f"{len(rows) - 5:,} more", "…", "…", "…")]
    if rows:
        yield Grid(
            ("It asks", "The question has", "Branch", "Rows left"),
            tuple(rows),
            spoils=("decision",),
        )
    if (j := int(tree.feature[end])) >= 0:
        value = question.values[j]
        had = (
            say("an unknown {}", dataset.feature(j)) if np.isnan(value) else dataset.clue(j, value)
        )
        note = say(
            "No row here had {}, so there is no branch for it. We stop, and go by this node's "
            "rows.",
            had,
        )
        yield Text(note, "note")
    here = Link(counted(int(tree.rows[end]), "row"), context.select(end))
    yield Text(Spoiler(("decision",), say("It ends among {}: {}.", here, mix(context, end))))
    summary = tree.summary[end]
    if tree.classes:
        said = int(tree.answer[end])
        for k in sorted(
            {said, *classes_shown(dataset, summary)[: 3 * (len(dataset.classes) <= 3)]}
        ):
            share = Fraction(number(summary[k]), number(summary.sum()))
            name = "P(", dataset.class_name(k), ")"
            blank = asked(f"posterior:{k}", name, number(summary[k] / summary.sum()))
            line = (name, Spoiler((blank.key,), equals(share)), *equals(blank))
            yield Formula(line if len(dataset.classes) <= 3 else Spoiler(("decision",), line))
        if leaders(summary[:, None] / summary.sum()).sum() > 1:
            tie = "A tie goes to the class that is commoner in the table, and then to the first."
            yield Text(Spoiler(("decision",), tie), "note")
        yield conclusion(dataset, question, (" = ", chosen_class(dataset, said)))
    else:
        mean = asked("decision", "The prediction", number(tree.answer[end]))
        share = Fraction(number(tree.answer[end] * summary[WEIGHT]), number(summary[WEIGHT]))
        yield Formula(("their mean", Spoiler(("decision",), equals(share)), *equals(mean)))
        yield conclusion(dataset, question, equals(mean))
    yield context.tree_chart(end, lit="the question's path", spoils=("decision",))
    yield context.partition(spoils=("decision",))


def rules(context: TreeContext) -> Iterator[Block]:
    tree = context.tree
    leaves = np.flatnonzero(tree.feature < 0)
    largest = leaves[np.argsort(-tree.rows[leaves], kind="stable")[:8]].tolist()
    spent = np.cumsum([len(context.conditions(leaf)) for leaf in largest])
    largest = largest[: max(1, int(np.sum(spent <= MOST_CONDITIONS)))]
    yield Text(
        say(
            "Each path from the root to a leaf reads as a **rule**. This tree has {}{}.",
            counted(len(leaves), "rule"),
            ". Here are those that cover the most rows" * (len(leaves) > len(largest)),
        )
    )
    for leaf in sorted(largest, key=tree.path):
        parts = [context.way_in(node) for node in context.conditions(leaf)]
        if len(parts) > MOST_CONDITIONS:
            parts[MOST_CONDITIONS - 1 :] = [f"{len(parts) - MOST_CONDITIONS + 1:,} more"]
        condition = (
            (strong("If "), joined(" and ", parts), strong(" then "))
            if parts
            else strong("Always ")
        )
        rows = Link(counted(int(tree.rows[leaf]), "row"), context.select(leaf))
        yield Text((condition, context.says(leaf), "\u2002(", rows, ")"))
    yield Text("The Rules output has them all, in full.", "hint")
    yield context.tree_chart(0)


def other_scores(context: TreeContext) -> Iterator[Block]:
    """At the root, beside a column that would give every row a value of its own."""
    dataset, summary = context.dataset, context.tree.summary[0]
    yield Text(
        say(
            "Gain has a weakness. A column of **row numbers** would put each row in a pure branch "
            "of its own. It would get the highest gain there is, and predict nothing."
        )
    )
    yield Text(
        say(
            "**Gain ratio** divides the gain by the entropy of the branches' own sizes, which is "
            "large when there are many. **Gini** has gain's weakness, but needs no logarithms."
        )
    )
    found: list[tuple[Inline, float, float, float]] = []
    scores = context.nodes.root.scores[0] if len(context.nodes.root.splits) else np.empty(0)
    for j in np.argsort(-scores, kind="stable")[:MOST_SCORED].tolist():
        if np.isfinite(scores[j]):
            threshold = float(context.nodes.root.thresholds[0, j])
            split = context.nodes.candidate(0, j, None if np.isnan(threshold) else threshold)
            gains = (
                f(summary) - split.weight @ f(split.summary) / summary.sum()
                for f in (entropy, gini)
            )
            gain, by_gini = (max(round(float(g), 12), 0) for g in gains)
            found.append((dataset.feature(j), gain, split.info, by_gini))
    info = float(entropy(dataset.weights[context.nodes.grown]))
    found.append(("(row number)", float(entropy(summary)), info, float(gini(summary))))
    rows = tuple(
        (name, *(about(bits(value)) for value in (gain, info, gain / (info or 1), by_gini)))
        for name, gain, info, by_gini in found
    )
    yield Grid(("At the root", "Gain", "÷", "Ratio", "Gini gain"), rows, lit=(len(rows) - 1,))
    ratios = [gain / (info or 1) for _, gain, info, _ in found]
    if len(found) > 1:
        yield Text(
            "By gain ratio the row numbers lose."
            if ratios[-1] < max(ratios[:-1])
            else "Here the row numbers lead by gain ratio too. Leave such columns out."
        )
    names = {"gain": "gain", "gain_ratio": "gain ratio", "gini": "Gini"}
    names.pop(context.nodes.settings.criterion)
    links = [
        (Link(name, TreeState.criterion.to(key), True), "\u2003") for key, name in names.items()
    ]
    yield Text(("Grow the tree by\u2003", *links), "hint")
    for caption, values in (("Gain", [gain for _, gain, *_ in found]), ("Gain ratio", ratios)):
        bars = [
            (
                plain(name),
                [
                    Bar(
                        value,
                        plain(about(bits(value))),
                        "bad" if isinstance(name, str) else "muted",
                    )
                ],
            )
            for (name, *_), value in zip(found, values, strict=True)
        ]
        yield bar_chart(caption, bars)
