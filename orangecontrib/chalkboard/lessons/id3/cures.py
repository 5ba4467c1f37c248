"""The three cures for overfitting, each with its effect on rows that the tree has not seen."""

from collections.abc import Iterator

import numpy as np

from ...learners.id3 import TreeLearner
from ...methods.arrays import Floats
from ...methods.id3.pruning import significance
from ...methods.id3.tree import VARIANCE, StopReason, Tree
from ...working.chart import Axis, Chart, Cursor, Line, Mark, Points
from ...working.inline import Fraction, Inline, Link, Role, Swatch, plain, say, sup
from ...working.numbers import about, asked, counted, equals, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..errors import PENDING, TOO_FEW, baseline_row, doubts, unseen_name
from ..plane import share_axis
from .context import TreeContext
from .cure_results import CureResults, ErrorsBySetting
from .disorder import classes_shown
from .state import TreeState, set_limit

TITLES = {
    "max_depth": "Depth limit",
    "min_rows": "Fewest rows to split",
    "significance": "Highest p allowed",
}
MOST_BRANCHES = 4


def _error(context: TreeContext, value: float) -> Inline:
    return percent(value) if context.tree.classes else about(number(value))


def _setting(value: float | None) -> str:
    return "none" if value is None else f"{value:,g}"


def _outcomes(
    context: TreeContext,
    cure_results: CureResults,
    lines: dict[Inline, tuple[ErrorsBySetting, int]],
) -> Iterator[Block]:
    what = "Error" if context.tree.classes else "Squared error"
    rows = tuple(
        (
            name,
            f"{dial.leaves[i]:,.0f}",
            _error(context, dial.training[i]),
            _error(context, dial.unseen[i]),
        )
        for name, (dial, i) in lines.items()
    )
    name, *errors = baseline_row(
        context.dataset, context.dataset.baseline, cure_results.method.baseline
    )
    header = "", "Leaves", f"{what},\ntraining", f"{what},\n{unseen_name(cure_results.method)}"
    yield Grid(header, (*rows, (name, "1", *errors)))
    yield from doubts(cure_results.method)


def _best(cure_results: CureResults, name: str) -> tuple[Inline, tuple[ErrorsBySetting, int]]:
    """Of equally good limits, the one that leaves the smallest tree."""
    dial = cure_results.dials[name]
    i = int(np.argmax(dial.unseen <= dial.unseen.min() * (1 + 1e-9)))
    limited, free = {
        "max_depth": ("Depth {} at most", "Any depth"),
        "min_rows": ("{} rows to split", "Any rows to split"),
    }[name]
    text = free if dial.settings[i] is None else limited.format(_setting(dial.settings[i]))
    return Link(text, set_limit(name, dial.settings[i])), (dial, i)


def _dial_chart(
    context: TreeContext, cure_results: CureResults, name: str, learner: TreeLearner
) -> Chart:
    dial, now = cure_results.dials[name], getattr(learner, name)
    now = None if name == "min_rows" and now <= 2 else now
    places, top = (
        np.arange(len(dial.settings)),
        max(dial.training.max(), dial.unseen.max()) * 1.4 or 0.05,
    )
    marks: list[Mark] = []
    curves: dict[Role, Floats] = {"muted": dial.training, "bad": dial.unseen}
    for role, values in curves.items():
        marks += [
            Line(places, values, role, role == "muted"),
            Points(places, values, role, size=0.55),
        ]
    at = len(places) - 1
    if now is not None and at:
        at = int(np.argmin([abs(setting - now) for setting in dial.settings[:-1]]))
    marks.append(Cursor(at, _setting(now), lambda x: set_limit(name, dial.settings[round(x)])))
    ticks = tuple((float(i), _setting(setting)) for i, setting in enumerate(dial.settings))
    y_axis = (
        share_axis("Error", top)
        if context.tree.classes
        else Axis("Squared error", -0.04 * top, top)
    )
    caption = (
        Swatch("muted", "dash"),
        "training\u2003",
        Swatch("bad", "line"),
        unseen_name(cure_results.method),
    )
    return Chart(
        caption, Axis(TITLES[name], -0.5, len(places) - 0.5, ticks, step=1), y_axis, tuple(marks)
    )


def _waiting(context: TreeContext, cure_results: CureResults | None) -> Iterator[Block]:
    yield PENDING if cure_results is None else TOO_FEW
    yield context.tree_chart(0)


def limits(
    context: TreeContext, cure_results: CureResults | None, learner: TreeLearner
) -> Iterator[Block]:
    yield Text(
        say(
            "Left to grow, a tree gives every odd row a leaf of its own. It **overfits**. The "
            "first cure is to **stop early**: at some depth, or when a node has too few rows."
        )
    )
    if cure_results is None or not cure_results.unseen_rows:
        yield from _waiting(context, cure_results)
        return
    lines = dict([_best(cure_results, "max_depth"), _best(cure_results, "min_rows")])
    yield from _outcomes(
        context, cure_results, {"The full tree": (cure_results.dials["max_depth"], -1), **lines}
    )
    yield Text(
        "Each limit is tried alone, and its best setting is listed. A limit never lowers the "
        "training error, so judge it by the other column."
    )
    yield Text("Click a setting, or drag the line in a picture, to use it.", "hint")
    yield from (
        _dial_chart(context, cure_results, name, learner) for name in ("max_depth", "min_rows")
    )


def pruning(
    context: TreeContext, cure_results: CureResults | None, learner: TreeLearner
) -> Iterator[Block]:
    yield Text(
        say(
            "The second cure is to **prune**. Set a third of the rows aside, and grow a full tree "
            "on the rest. Then, from the bottom up, turn a node into a leaf whenever that does no "
            "worse on the rows set aside."
        )
    )
    if cure_results is None or not cure_results.unseen_rows or not cure_results.pruning.aside:
        yield from _waiting(context, cure_results)
        return
    found, dial = cure_results.pruning, cure_results.dials["prune"]
    grown, what = found.grown, "mistakes" if context.tree.classes else "squared error"
    if len(grown.splits):
        cut = np.flatnonzero(found.closed)
        node = int(cut[np.argmax((found.as_branches - found.as_leaf)[cut])]) if len(cut) else 0
        yield Text(
            say(
                "Take {}. Its {} on the rows set aside: {} with its branches, and {} as a leaf. "
                "So it is **{}**.",
                say("the node with {}", context.where(node, grown)) if node else "the root",
                what,
                about(number(found.as_branches[node])),
                about(number(found.as_leaf[node])),
                "pruned" if len(cut) else "kept",
            )
        )
    yield from _outcomes(context, cure_results, {"The full tree": (dial, 1), "Pruned": (dial, 0)})
    if found.aside < 30:
        yield Text(
            f"Only {counted(found.aside, 'row')} can be set aside here, so pruning is a gamble.",
            "note",
        )
    switch = "Stop pruning" if learner.prune else "Prune my tree"
    yield Text(Link(switch, TreeState.prune.to(not learner.prune), True), "hint")
    sizes = {"Grown": grown.leaves, "Pruned": grown.cut(found.closed, StopReason.PRUNED).leaves}
    caption = f"Leaves, from {counted(int(grown.rows[0]), 'row')}"
    yield bar_chart(caption, [(name, [Bar(n, f"{n:,}", "muted")]) for name, n in sizes.items()])
    errors = {"Full": dial.unseen[1], "Pruned": dial.unseen[0]}
    bars = [(name, [Bar(e, plain(_error(context, e)), "bad")]) for name, e in errors.items()]
    yield bar_chart(f"Error: {unseen_name(cure_results.method)}", bars)


def _worked_test(context: TreeContext, tree: Tree) -> Iterator[Block]:
    """At the root."""
    tests, children, j = significance(tree), tree.children(0), int(tree.feature[0])
    statistic = number(tests.statistic[0])
    if tree.classes:
        classes = classes_shown(context.dataset, tree.summary[0])
        expected = np.outer(tree.weight[children], tree.summary[0] / tree.weight[0])
        rows: list[tuple[Inline, ...]] = [
            (
                context.word(j, tree.threshold[0], tree.branch[child]),
                *(
                    (number(tree.summary[child, k]), " (", about(number(even[k])), ")")
                    for k in classes
                ),
            )
            for child, even in zip(children[:MOST_BRANCHES], expected, strict=False)
        ]
        if len(children) > len(rows):
            rows.append((f"{len(children) - len(rows):,} more", *["…"] * len(classes)))
        heads = (context.dataset.klass(k) for k in classes)
        yield Grid(((context.dataset.feature(j), ": seen (expected)"), *heads), tuple(rows))
        whole = len(children) <= MOST_BRANCHES and len(classes) == np.count_nonzero(tree.summary[0])
        rule: Inline = "Σ", Fraction(("(seen − expected)", sup("2")), "expected")
        if whole:
            yield Formula(
                ("χ²", "=", rule, *equals(asked("statistic", "χ² at the root", statistic)))
            )
        else:
            yield Formula(
                ("χ²", "=", rule, *equals(statistic), "\u2002(over all classes and branches)")
            )
        freedom = f"{tests.freedom[0]:,.0f}"
    elif np.isfinite(tests.statistic[0]):
        left = float(tree.weight[children] @ tree.summary[children, VARIANCE] / tree.weight[0])
        free = len(children) - 1, int(tree.rows[0]) - len(children)
        gain = max(tree.summary[0, VARIANCE] - left, 0)
        worked = Fraction(
            *((number(v), f" / {n:,}") for v, n in zip((gain, left), free, strict=True))
        )
        rule = Fraction("gain / (branches − 1)", "Var(Y | X) / (rows − branches)")
        yield Formula(
            (
                "F",
                "=",
                rule,
                *equals(worked),
                *equals(asked("statistic", "F at the root", statistic), worked),
            )
        )
        freedom = f"{free[0]:,} and {free[1]:,}"
    else:
        return
    verdict = (
        "below 0.05, so the root's split stands"
        if tests.p[0] <= 0.05
        else "above 0.05, so at that level the root is not split"
    )
    story = say(
        "With {} degrees of freedom, p {}. That is {}.",
        freedom,
        equals(number(tests.p[0], digits=2)),
        verdict,
    )
    yield Text(story)


def testing(
    context: TreeContext, cure_results: CureResults | None, learner: TreeLearner
) -> Iterator[Block]:
    yield Text(
        say(
            "The third cure is to **test each split**, with {}. If the clue told us nothing, every "
            "branch would look like its parent. **p** is how often chance alone would then make "
            "them differ this much. A split with a high p is not made.",
            "χ²" if context.tree.classes else "an F test",
        )
    )
    tree = context.tree if cure_results is None else cure_results.full
    if len(tree.splits):
        yield from _worked_test(context, tree)
    if cure_results is None or not cure_results.unseen_rows:
        yield from _waiting(context, cure_results)
        return
    dial = cure_results.dials["significance"]
    usual, i = Link("p ≤ 0.05", TreeState.significance.to(0.05)), dial.settings.index(0.05)
    yield from _outcomes(context, cure_results, {"The full tree": (dial, -1), usual: (dial, i)})
    yield _dial_chart(context, cure_results, "significance", learner)
