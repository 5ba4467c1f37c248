"""A tree as the node objects that Orange's Tree Viewer and Pythagorean Tree draw."""

import numpy as np
from Orange.data import Domain, Variable
from Orange.tree import Node

from ..methods.arrays import Ints
from ..methods.id3.tree import FROM, Tree

#: Those widgets recurse, so they are given no more levels than this.
MOST_LEVELS = 100
SECONDS_A_DAY = 86_400


def threshold_words(var: Variable, threshold: float) -> str:
    """In full. Orange would round it to the column's decimals, or drop the time of day."""
    if var.is_time and (var.have_date or var.have_time) and np.isfinite(threshold):
        if not var.have_time and threshold % SECONDS_A_DAY:
            var = var.copy()
            var.have_time = 1
        return str(var.str_val(threshold))
    return repr(float(threshold)).removesuffix(".0")


def branch_words(
    var: Variable, threshold: float, branch: int, unknown: int, shown: str | None = None
) -> str:
    """“Sunny”, “< 3.5” or “unknown”. The threshold is written in full, unless `shown` otherwise."""
    if branch == unknown:
        return "unknown"
    if var.is_discrete:
        return str(var.values[branch])
    if np.isinf(threshold):
        return "known"
    return f"{'≥' if branch == FROM else '<'} {shown or threshold_words(var, threshold)}"


def joining_word(threshold: float, branch: int, unknown: int) -> str:
    """What stands between a feature's name and its `branch_words`."""
    if branch == unknown or np.isinf(threshold):
        return " is "
    return " = " if np.isnan(threshold) else " "


def viewer_nodes(tree: Tree, domain: Domain, reached: Ints, rows: Ints) -> Node:
    """The root. The `rows` end at the nodes `reached`."""
    order, starts, counts = tree.spans(reached)
    order = rows[order]
    nodes: list[Node] = []
    for i in range(np.searchsorted(tree.depth, MOST_LEVELS, side="right")):
        j, value = int(tree.feature[i]), tree.summary[i, 0 if tree.classes else 1 :].copy()
        if tree.classes:  # so that a tie is shown as the class that we choose
            value[int(tree.answer[i])] *= 1 + 1e-12
        node = Node(*((domain.attributes[j], j) if j >= 0 else (None, None)), value)
        node.subset, node.parent = order[starts[i] : starts[i] + counts[i]], None
        if i:
            above = tree.parent[i]
            node.parent = nodes[above]
            node.parent.children.append(node)
            node.description = branch_words(
                node.parent.attr, tree.threshold[above], tree.branch[i], tree.unknown
            ) + " (deeper levels not shown)" * bool(j >= 0 and tree.depth[i] == MOST_LEVELS)
        nodes.append(node)
    return nodes[0]


def viewer_rule(node: Node) -> list[str]:
    """The answers that lead to a node, from the root down."""
    answers = []
    while node.parent is not None:
        answers.append(f"{node.parent.attr.name}: {node.description}")
        node = node.parent
    return answers[::-1]
