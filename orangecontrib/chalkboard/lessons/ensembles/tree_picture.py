"""An ensemble's tree in words and as a picture, with yes above no."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...methods.trees import NO, YES, Trees
from ...working.chart import Chart
from ...working.inline import Inline, Role, Swatch, plain
from ..dataset import Dataset, value_of
from ..tree_picture import TreeRow, tree_outline

MOST_LEVELS = 3


@dataclass(frozen=True)
class LeafLabel:
    text: str
    role: Role = "muted"
    spoils: tuple[str, ...] = ()


def question_at(dataset: Dataset, tree: Trees, node: int, yes: bool = True) -> Inline:
    """“area < 925”, or with `yes` false “area ≥ 925”."""
    j, threshold = int(tree.feature[node]), float(tree.threshold[node])
    var, name = dataset.features[j], dataset.feature(j)
    if np.isinf(threshold):
        return name, " is known" if yes else " is unknown"
    if tree.is_category[node]:
        return name, " = " if yes else " ≠ ", value_of(var, threshold)
    return name, " < " if yes else " ≥ ", dataset.threshold(j, threshold)


def route(dataset: Dataset, tree: Trees, path: list[int]) -> list[Inline]:
    """The answers along a path, as statements."""
    return [
        question_at(dataset, tree, node, tree.children[node, YES] == child)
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
    dataset: Dataset,
    tree: Trees,
    path: list[int],
    leaf_label: Callable[[int], LeafLabel],
    caption: Inline,
    numbered: bool = False,
) -> Chart:
    """Deeper levels are folded into a count of their leaves. `path` is the question's."""
    nodes = in_order(tree, MOST_LEVELS)
    line = {node: place for place, (node, _) in enumerate(nodes)}
    hangs = {
        int(tree.children[node, answer]): (node, answer)
        for node, level in nodes
        if tree.feature[node] >= 0 and level < MOST_LEVELS
        for answer in (YES, NO)
    }
    tree_rows, passed = [], 0  # leaves
    for node, level in nodes:
        tree_row = TreeRow(None, level, "", lit=node in path)
        if node in hangs:
            above, answer = hangs[node]
            too = dataset.has_unknown[tree.feature[above]] and tree.unknown_yes[above] == answer
            tree_row = replace(
                tree_row, parent=line[above], word=("no", "yes")[answer] + "*" * bool(too)
            )
        if tree.feature[node] < 0:
            label, passed = leaf_label(node), passed + 1
            role: Role = label.role if isinstance(label.role, int) else "ink"
            tree_row = replace(tree_row, text=label.text, role=role, spoils=label.spoils)
        elif level == MOST_LEVELS:
            first, passed = passed + 1, passed + _leaves_under(tree, node)
            text = (
                f"leaves {first:,} to {passed:,}"
                if numbered
                else f"… {passed - first + 1:,} leaves"
            )
            tree_row = replace(tree_row, text=text, role="muted")
        else:
            tree_row = replace(
                tree_row, text=f"{plain(question_at(dataset, tree, node))}?", asks=True
            )
        tree_rows.append(tree_row)
    caption = (
        caption,
        "\u2003",
        Swatch("accent", "line"),
        "the question's path",
        "\u2003*\u00a0unknown goes here too" * any("*" in tree_row.word for tree_row in tree_rows),
    )
    return tree_outline(tree_rows, caption, 0.135 if max(level for _, level in nodes) > 2 else 0.19)


def _leaves_under(tree: Trees, node: int) -> int:
    leaves, level = 0, np.array([node])
    while len(level):
        asking = level[tree.feature[level] >= 0]
        leaves, level = leaves + len(level) - len(asking), tree.children[asking].ravel()
    return leaves
