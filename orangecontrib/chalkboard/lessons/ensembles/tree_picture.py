"""An ensemble's tree in words and as a picture, with yes above no."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...methods.trees import NO, YES, Trees
from ...working.chart import Chart
from ...working.inline import Inline, Role, Swatch, plain
from ..sheet import Sheet, value_of
from ..tree_picture import Twig, twig_chart

MOST_LEVELS = 3


@dataclass(frozen=True)
class LeafLabel:
    text: str
    role: Role = "muted"
    spoils: tuple[str, ...] = ()


def question_at(sheet: Sheet, tree: Trees, node: int, yes: bool = True) -> Inline:
    """“area < 925”, or with `yes` false “area ≥ 925”."""
    j, threshold = int(tree.feature[node]), float(tree.threshold[node])
    var, name = sheet.features[j], sheet.feature(j)
    if np.isinf(threshold):
        return name, " is known" if yes else " is unknown"
    if tree.is_category[node]:
        return name, " = " if yes else " ≠ ", value_of(var, threshold)
    return name, " < " if yes else " ≥ ", sheet.threshold(j, threshold)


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
    hangs = {
        int(tree.children[node, answer]): (node, answer)
        for node, level in nodes
        if tree.feature[node] >= 0 and level < MOST_LEVELS
        for answer in (YES, NO)
    }
    twigs, passed = [], 0  # leaves
    for node, level in nodes:
        twig = Twig(None, level, "", lit=node in path)
        if node in hangs:
            above, answer = hangs[node]
            too = sheet.has_unknown[tree.feature[above]] and tree.unknown_yes[above] == answer
            twig = replace(twig, parent=line[above], word=("no", "yes")[answer] + "*" * bool(too))
        if tree.feature[node] < 0:
            label, passed = leaf_label(node), passed + 1
            role: Role = label.role if isinstance(label.role, int) else "ink"
            twig = replace(twig, text=label.text, role=role, spoils=label.spoils)
        elif level == MOST_LEVELS:
            first, passed = passed + 1, passed + _leaves_under(tree, node)
            text = (
                f"leaves {first:,} to {passed:,}"
                if numbered
                else f"… {passed - first + 1:,} leaves"
            )
            twig = replace(twig, text=text, role="muted")
        else:
            twig = replace(twig, text=f"{plain(question_at(sheet, tree, node))}?", asks=True)
        twigs.append(twig)
    caption = (
        caption,
        "\u2003",
        Swatch("accent", "line"),
        "the question's path",
        "\u2003*\u00a0unknown goes here too" * any("*" in twig.word for twig in twigs),
    )
    return twig_chart(twigs, caption, 0.135 if max(level for _, level in nodes) > 2 else 0.19)


def _leaves_under(tree: Trees, node: int) -> int:
    leaves, level = 0, np.array([node])
    while len(level):
        asking = level[tree.feature[level] >= 0]
        leaves, level = leaves + len(level) - len(asking), tree.children[asking].ravel()
    return leaves
