"""An ensemble's tree in words and as a picture, with yes above no."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from ...learners.tree_nodes import Condition
from ...methods.trees import NO, YES, Trees
from ...working.chart import Chart
from ...working.inline import Inline, Role, Swatch, plain
from ..dataset import Dataset
from ..tree_picture import TreeRow, folded_label, statement, tree_outline

MOST_LEVELS = 3


@dataclass(frozen=True)
class LeafLabel:
    """What a leaf shows in the picture. A class as its `role` adds that class's marker."""

    text: str
    role: Role = "muted"
    spoils: tuple[str, ...] = ()


def question_at(dataset: Dataset, tree: Trees, node: int, yes: bool = True) -> Inline:
    """A node's test as a statement: “area < 925”, or with `yes` false “area ≥ 925”."""
    j, threshold = int(tree.feature[node]), float(tree.threshold[node])
    return statement(dataset, j, Condition.of_test(dataset.features[j], threshold, yes))


def route(dataset: Dataset, tree: Trees, path: list[int]) -> list[Inline]:
    """The answers along a path, as statements."""
    return [
        question_at(dataset, tree, node, tree.children[node, YES] == child)
        for node, child in pairwise(path)
    ]


def in_order(tree: Trees, levels: int | None = None) -> list[tuple[int, int]]:
    """Each node with its level, from the top of the picture down, and no deeper than `levels`."""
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
    """The tree, with the question's `path` lit. Deep levels are folded into a count of leaves."""
    nodes = in_order(tree, MOST_LEVELS)
    branches: dict[int, tuple[int, str]] = {}  # each child's parent line, and its answer
    for line, (node, level) in enumerate(nodes):
        if (j := tree.feature[node]) >= 0 and level < MOST_LEVELS:
            for answer, word in ((YES, "yes"), (NO, "no")):
                takes_unknown = dataset.has_unknown[j] and tree.unknown_yes[node] == answer
                branches[tree.children[node, answer]] = line, f"{word}*" if takes_unknown else word
    rows, leaves = [], 0
    for node, level in nodes:
        parent, word = branches.get(node, (None, ""))
        row = partial(TreeRow, parent, level, lit=node in path, word=word)
        if tree.feature[node] < 0:
            label, leaves = leaf_label(node), leaves + 1
            role: Role = label.role if isinstance(label.role, int) else "ink"
            rows.append(row(label.text, role, spoils=label.spoils))
        elif level == MOST_LEVELS:
            before, leaves = leaves, leaves + _leaves_under(tree, node)
            span = f"leaves {before + 1:,} to {leaves:,}"
            rows.append(row(span if numbered else folded_label(leaves - before), "muted"))
        else:
            rows.append(row(f"{plain(question_at(dataset, tree, node))}?", is_test=True))
    caption = caption, "\u2003", Swatch("accent", "line"), "the question's path"
    if any(word.endswith("*") for _, word in branches.values()):
        caption = caption, "\u2003*\u00a0unknown goes here too"
    return tree_outline(rows, caption, 0.135 if max(level for _, level in nodes) > 2 else 0.19)


def _leaves_under(tree: Trees, node: int) -> int:
    leaves, level = 0, np.array([node])
    while len(level):
        asking = level[tree.feature[level] >= 0]
        leaves, level = leaves + len(level) - len(asking), tree.children[asking].ravel()
    return leaves
