"""A tree's two pictures: its outline, and its partition of the plane."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...methods.arrays import Floats
from ...methods.id3.tree import Tree
from ...methods.slices import NO_AXIS, AxisCells, axis_cells
from ...working.abridging import more
from ...working.borders import borders
from ...working.chart import Chart, Heatmap, Line, Mark
from ...working.commands import GoToStep
from ...working.inline import Inline, Role, Swatch, plain, say
from ...working.numbers import counted
from ..plane import marker_size
from ..regions import held_still, staircase
from ..tree_picture import TreeRow, folded_label, tree_outline
from .context import MOST_LINES, TreeContext

MOST_CHILDREN, MOST_LEVELS = 4, 4
#: The partition asks the tree about at most this many cells, counting each feature's copy.
MOST_CELLS, MOST_COPIED = 12_000, 2_000_000


def _node_row(context: TreeContext, node: int, made: int, opened: bool) -> TreeRow:
    """A node's line, before it is given its place."""
    tree, dataset = context.tree, context.dataset
    rows = counted(int(tree.rows[node]), "row")
    if tree.feature[node] < 0:
        role: Role = "ink"
        if tree.classes:
            role = k = int(tree.prediction[node])
            rows = f"{tree.summary[node, k]:.6g}/{tree.weight[node]:.6g}"
        text = f"{plain(context.prediction(node))} ({rows})"
        return TreeRow(None, 0, text, role, action=context.select(node))
    split = int(np.searchsorted(tree.splits, node))
    text = f"{plain(dataset.feature(tree.feature[node]))}?"
    if split >= made:
        text = f"{rows} to split" if node else f"Only a root, with {rows} to split"
    elif not opened:
        rest = "…" if made < len(tree.splits) else folded_label(context.nodes.leaves_under[node])
        text = f"{text} {rest}"
    return TreeRow(None, 0, text, is_test=split < made, action=GoToStep(f"rows:{split + 1}"))


def _opened(tree: Tree, path: list[int], made: int) -> tuple[int, dict[int, list[int]]]:
    """The top of the picture, and the children shown of each node, along `path` first."""

    def shown(node: int) -> list[int]:
        if tree.feature[node] < 0 or np.searchsorted(tree.splits, node) >= made:
            return []
        children = tree.children(node)
        wanted = [child for child in path if child in children]
        most = MOST_CHILDREN - (len(children) > MOST_CHILDREN)
        return sorted([*wanted, *(c for c in children[:most] if c not in wanted)][:most])

    def lines(node: int) -> int:
        return min(len(tree.children(node)), MOST_CHILDREN) if shown(node) else 0

    path = path[-MOST_LEVELS - (not shown(path[-1])) :]
    while 1 + sum(map(lines, path)) > MOST_LINES:
        path = path[1:]
    opened = {node: shown(node) for node in path}
    room, waiting = MOST_LINES - 1 - sum(map(lines, path)), [path[0]]
    for node in waiting:
        fits = lines(node) <= room and tree.depth[node] - tree.depth[path[0]] < MOST_LEVELS
        if node not in opened and fits:
            opened[node], room = shown(node), room - lines(node)
        waiting += opened.get(node, [])
    return path[0], opened


def tree_chart(
    context: TreeContext,
    node: int,
    made: int | None = None,
    path_name: str = "the way to this node",
    spoils: tuple[str, ...] = (),
) -> Chart:
    """The tree after `made` splits, opened towards `node`, with the path there lit."""
    tree, rows = context.tree, list[TreeRow]()
    count, path = len(tree.splits) if made is None else made, tree.path(node)[-MOST_LINES:]
    top, opened = _opened(tree, path, count)
    lit = path if path_name else []

    def add(at: int, parent: int | None, level: int) -> None:
        children, line = opened.get(at, []), len(rows)
        row = _node_row(context, at, count, bool(children))
        if at != top:
            branch = plain(context.branch_label(*tree.branch_to(at)))
            row = replace(row, text=f"{branch} → {row.text}")
        rows.append(replace(row, parent=parent, level=level, lit=at in lit))
        for child in children:
            add(child, line, level + 1)
        if children and (left := len(tree.children(at)) - len(children)):
            rows.append(TreeRow(line, level + 1, f"… {more(left, 'branch', 'branches')}", "muted"))

    add(top, None, 0)
    caption: Inline = "The tree" if count == len(tree.splits) else "The tree so far"
    if top:
        caption = f"{caption}, from {counted(int(tree.depth[top]), 'level')} down"
    if node:
        caption = caption, "\u2003", Swatch("accent", "line"), path_name
    return replace(tree_outline(rows, caption, 0.075, spoils), weight=(len(rows) + 1.5) / 8)


def partition(
    context: TreeContext, made: int | None = None, node: int = 0, spoils: tuple[str, ...] = ()
) -> Chart:
    """The plane as the first `made` splits divide it. Only the rows at `node` are filled."""
    tree, plane, features = context.tree, context.plane, context.dataset.features
    cells, splits = min(MOST_CELLS, MOST_COPIED // len(features)), tree.splits[:made]
    points = [] if node else [*plane.points()]
    if node:
        here = np.isin(context.dataset.sample, context.nodes.rows(node), kind="table")
        points += *plane.faded(~here), *plane.filled(here, marker_size(len(here)))

    def cells_of(j: int, low: float, high: float) -> AxisCells:
        values = len(features[j].values) if features[j].is_discrete else None
        most = min(cells, 600) if context.up is None else int(cells**0.5)
        thresholds = tree.threshold[splits[tree.feature[splits] == j]]
        return axis_cells(thresholds, j, low, high, values, most)

    across, up = cells_of(context.across, plane.x_axis.low, plane.x_axis.high), NO_AXIS
    y_edges: Floats = np.array([plane.y_axis.low, plane.y_axis.high])
    if context.up is not None:
        up = cells_of(context.up, plane.y_axis.low, plane.y_axis.high)
        y_edges = up.edges
    if len(up.values) * len(across.values) > 2 * cells:  # such as an ID against another
        return plane.chart("Each marker is a row.", *points)
    x = np.tile(context.question.values, (len(up.values), len(across.values), 1))
    x[:, :, context.across] = across.values
    if context.up is not None:
        x[:, :, context.up] = up.values[:, None]
    ends = tree.reach(x.reshape(-1, len(features)), made).reshape(x.shape[:2])
    predicted, marks = tree.prediction[ends], list[Mark]()
    caption: Inline = "What it says", held_still(len(features), context.up)
    if tree.classes:
        classes = predicted.astype(int)
        marks.append(Heatmap(across.edges, y_edges, classes, bordered=False, spoils=spoils))
    elif context.up is None:
        marks.append(Line(*staircase(across.edges, predicted[0]), "accent", spoils=spoils))
    else:
        strength = (predicted - tree.prediction.min()) / (np.ptp(tree.prediction) or 1)
        marks.append(Heatmap(across.edges, y_edges, strength, "accent", spoils=spoils))
        higher = say("higher {}", context.dataset.target_name)
        caption = caption, "\u2003", Swatch("accent", "bar"), higher
    if tree.classes or context.up is not None:
        marks.append(Line(*borders(ends, across.edges, y_edges), "ink", width=0.6))
    if node:
        caption = caption, "\u2003hollow: not at this node"
    return plane.chart(caption, *marks, *points, weight=1.4)


def at_node(context: TreeContext, node: int, made: int) -> tuple[Chart, Chart]:
    """Both pictures after `made` splits, with one node picked out."""
    return tree_chart(context, node, made), partition(context, made, node)


def once_grown(context: TreeContext, *charts: Chart) -> Iterator[Chart]:
    """Pictures of the finished tree, which Try first leaves out until its splits are found."""
    return (replace(chart, spoils=context.tree_keys()) for chart in charts)


def whole_tree(context: TreeContext) -> Chart:
    """The finished tree from its root, with no path lit."""
    return tree_chart(context, 0, path_name="")
