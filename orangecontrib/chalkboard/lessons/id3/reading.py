"""Using the finished tree: following the question, reading it as rules, and other scores."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...methods.decision import leaders
from ...methods.id3.tree import WEIGHT
from ...methods.splits.criteria import entropy, gini
from ...working.inline import Command, Fraction, Inline, Link, Spoiler, joined, plain, say, strong
from ...working.numbers import about, asked, counted, equals, number
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..opening import chosen_class, conclusion
from .disorder import classes_shown
from .measures import bits
from .scene import Scene
from .splitting import mix, why_a_leaf

MOST_ANSWERS, MOST_SCORED = 6, 4
#: Of all the rules shown, together.
MOST_CONDITIONS = 22


def follow(scene: Scene) -> Iterator[Block]:
    tree, sheet, question, end = scene.tree, scene.sheet, scene.view.question, scene.end
    if not len(tree.splits):
        yield Text(
            f"This tree has no splits: {why_a_leaf(scene, 0)}. Its root is its only leaf.", "note"
        )
    yield Text("To predict, start at the root, and follow the question's own answers down.")
    rows: list[tuple[Inline, ...]] = [
        (
            sheet.feature(j := int(tree.feature[node])),
            sheet.value(j, question.values[j]),
            scene.word(j, tree.threshold[node], tree.branch[child]),
            Link(f"{tree.rows[child]:,}", scene.select(child)),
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
        had = say("an unknown {}", sheet.feature(j)) if np.isnan(value) else sheet.clue(j, value)
        note = say(
            "No row here had {}, so there is no branch for it. We stop, and go by this node's "
            "rows.",
            had,
        )
        yield Text(note, "note")
    here = Link(counted(int(tree.rows[end]), "row"), scene.select(end))
    yield Text(Spoiler(("decision",), say("It ends among {}: {}.", here, mix(scene, end))))
    summary = tree.summary[end]
    if tree.classes:
        said = int(tree.answer[end])
        for k in sorted({said, *classes_shown(sheet, summary)[: 3 * (len(sheet.classes) <= 3)]}):
            share = Fraction(number(summary[k]), number(summary.sum()))
            name = "P(", sheet.class_name(k), ")"
            blank = asked(f"posterior:{k}", name, number(summary[k] / summary.sum()))
            line = (name, Spoiler((blank.key,), equals(share)), *equals(blank))
            yield Formula(line if len(sheet.classes) <= 3 else Spoiler(("decision",), line))
        if leaders(summary[:, None] / summary.sum()).sum() > 1:
            tie = "A tie goes to the class that is commoner in the table, and then to the first."
            yield Text(Spoiler(("decision",), tie), "note")
        yield conclusion(sheet, question, (" = ", chosen_class(sheet, said)))
    else:
        mean = asked("decision", "The prediction", number(tree.answer[end]))
        share = Fraction(number(tree.answer[end] * summary[WEIGHT]), number(summary[WEIGHT]))
        yield Formula(("their mean", Spoiler(("decision",), equals(share)), *equals(mean)))
        yield conclusion(sheet, question, equals(mean))
    yield scene.tree_chart(end, lit="the question's path", spoils=("decision",))
    yield scene.partition(spoils=("decision",))


def rules(scene: Scene) -> Iterator[Block]:
    tree = scene.tree
    leaves = np.flatnonzero(tree.feature < 0)
    largest = leaves[np.argsort(-tree.rows[leaves], kind="stable")[:8]].tolist()
    spent = np.cumsum([len(scene.conditions(leaf)) for leaf in largest])
    largest = largest[: max(1, int(np.sum(spent <= MOST_CONDITIONS)))]
    yield Text(
        say(
            "Each path from the root to a leaf reads as a **rule**. This tree has {}{}.",
            counted(len(leaves), "rule"),
            ". Here are those that cover the most rows" * (len(leaves) > len(largest)),
        )
    )
    for leaf in sorted(largest, key=tree.path):
        parts = [scene.way_in(node) for node in scene.conditions(leaf)]
        if len(parts) > MOST_CONDITIONS:
            parts[MOST_CONDITIONS - 1 :] = [f"{len(parts) - MOST_CONDITIONS + 1:,} more"]
        condition = (
            (strong("If "), joined(" and ", parts), strong(" then "))
            if parts
            else strong("Always ")
        )
        rows = Link(counted(int(tree.rows[leaf]), "row"), scene.select(leaf))
        yield Text((condition, scene.says(leaf), "\u2002(", rows, ")"))
    yield Text("The Rules output has them all, in full.", "hint")
    yield scene.tree_chart(0)


def other_scores(scene: Scene) -> Iterator[Block]:
    """At the root, beside a column that would give every row a value of its own."""
    sheet, summary = scene.sheet, scene.tree.summary[0]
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
    scores = scene.nodes.root.scores[0] if len(scene.nodes.root.splits) else np.empty(0)
    for j in np.argsort(-scores, kind="stable")[:MOST_SCORED].tolist():
        if np.isfinite(scores[j]):
            threshold = float(scene.nodes.root.thresholds[0, j])
            split = scene.nodes.candidate(0, j, None if np.isnan(threshold) else threshold)
            gains = (
                f(summary) - split.weight @ f(split.summary) / summary.sum()
                for f in (entropy, gini)
            )
            gain, by_gini = (max(round(float(g), 12), 0) for g in gains)
            found.append((sheet.feature(j), gain, split.info, by_gini))
    info = float(entropy(sheet.weights[scene.nodes.grown]))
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
    names.pop(scene.nodes.recipe.criterion)
    links = [(Link(name, Command("criterion", key), True), "\u2003") for key, name in names.items()]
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
