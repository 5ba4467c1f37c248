"""A tree on its side: the root at the left, a line for every node, and yes above no."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...methods.trees import NO, YES, Trees
from ...working.chart import Chart, Label, Line, Mark, Points, no_axis
from ...working.inline import Inline, Role, Swatch, plain
from ...working.numbers import number
from ..sheet import Sheet, value_of

MOST_LEVELS = 3


@dataclass(frozen=True)
class LeafLabel:
    text: str
    role: Role = "muted"
    spoils: tuple[str, ...] = ()


def question_at(sheet: Sheet, tree: Trees, node: int, yes: bool = True) -> Inline:
    """“area < 925”, or with `yes` false “area ≥ 925”."""
    j, threshold = int(tree.feature[node]), float(tree.threshold[node])
    var, name = sheet.features[j], sheet.feature(j, 20)
    if np.isinf(threshold):
        return name, " is known" if yes else " is unknown"
    if tree.is_category[node]:
        return name, " = " if yes else " ≠ ", value_of(var, threshold)
    shown = value_of(var, threshold) if var.is_time else number(threshold, digits=6)
    return name, " < " if yes else " ≥ ", shown


def route(sheet: Sheet, tree: Trees, path: list[int]) -> list[Inline]:
    """The answers along a path, as statements."""
    return [
        question_at(sheet, tree, node, tree.children[node, YES] == child)
        for node, child in pairwise(path)
    ]


def in_order(tree: Trees, levels: int | None = None) -> list[tuple[int, int]]:
    """(node, level) from the top of the picture to the bottom, no deeper than `levels`."""
    found, waiting = [], [(0, 0, False)]
    while waiting:
        node, level, opened = waiting.pop()
        if opened or tree.feature[node] < 0 or level == levels:
            found.append((node, level))
        else:
            no, yes = tree.children[node].tolist()
            waiting += [(no, level + 1, False), (node, level, True), (yes, level + 1, False)]
    return found


def tree_chart(
    sheet: Sheet,
    tree: Trees,
    path: list[int],
    leaf_label: Callable[[int], LeafLabel],
    caption: Inline,
    numbered: bool = False,
) -> Chart:
    """Deeper levels are folded into a count of their leaves. `path` is the question's."""
    nodes = in_order(tree, MOST_LEVELS)
    line = {node: place for place, (node, _) in enumerate(nodes)}
    deepest = max(level for _, level in nodes)
    indent = 0.135 if deepest > 2 else 0.19
    twigs: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    marks: list[Mark] = []
    passed = 0  # leaves
    for node, level in nodes:
        x, y = level * indent, line[node]
        if tree.feature[node] < 0:
            label, passed = leaf_label(node), passed + 1
            if isinstance(label.role, int):
                marks.append(Points(x + 0.02, y, label.role, spoils=label.spoils))
            marks.append(
                Label(
                    x + 0.04 * isinstance(label.role, int),
                    y,
                    label.text,
                    (0, 0.5),
                    spoils=label.spoils,
                )
            )
        elif level == MOST_LEVELS:
            first, passed = passed + 1, passed + _leaves_under(tree, node)
            text = (
                f"leaves {first:,} to {passed:,}"
                if numbered
                else f"… {passed - first + 1:,} leaves"
            )
            marks.append(Label(x, y, text, (0, 0.5), "muted"))
        else:
            text = f"{plain(question_at(sheet, tree, node))}?"
            marks.append(
                Label(x, y, text, (0, 0.5), "accent" if node in path else "muted", boxed=True)
            )
            for answer, word in ((YES, "yes"), (NO, "no")):
                child = int(tree.children[node, answer])
                twigs[child in path] += [
                    (x + 0.02, y),
                    (x + 0.02, line[child]),
                    (x + indent, line[child]),
                    (np.nan, np.nan),
                ]
                if sheet.has_unknown[tree.feature[node]] and tree.unknown_yes[node] == (
                    answer == YES
                ):
                    word += "*"
                marks.append(Label(x + 0.02, line[child] + 0.02, word, (0, 0), "muted"))
    lines = []
    for lit, corners in twigs.items():
        xs, ys = np.array(corners).reshape(-1, 2).T
        lines.append(Line(xs, ys, "accent" if lit else "muted", width=1.3 if lit else 0.6))
    starred = any(isinstance(mark, Label) and mark.text in ("yes*", "no*") for mark in marks)
    caption = (
        caption,
        "\u2003",
        Swatch("accent", "line"),
        "the question's path",
        "\u2003*\u00a0unknown goes here too" * starred,
    )
    spare = max(0, 4 - len(nodes)) / 2
    y_axis = no_axis(len(nodes) - 0.4 + spare, -1 - spare)
    return Chart(
        caption, no_axis(-0.01, 1), y_axis, (*lines, *marks), weight=max(1, len(nodes) / 7)
    )


def _leaves_under(tree: Trees, node: int) -> int:
    leaves, level = 0, np.array([node])
    while len(level):
        asking = level[tree.feature[level] >= 0]
        leaves, level = leaves + len(level) - len(asking), tree.children[asking].ravel()
    return leaves
