"""A tree and one question: its nodes in words, and its two pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from ...learners.tree_nodes import branch_words, joining_word
from ...methods.arrays import Floats, Ints
from ...methods.id3.tree import Tree
from ...methods.slices import NO_AXIS, AxisCells, axis_cells
from ...working.abridging import listed
from ...working.borders import borders
from ...working.chart import Chart, Field, Line, Mark
from ...working.commands import GoToStep
from ...working.inline import Inline, Name, Select, Swatch, plain, say
from ...working.numbers import about, counted, number
from ..base import StepContext
from ..plane import ScatterPlane, marker_size
from ..regions import held_still, staircase
from ..tree_picture import TreeRow, tree_outline
from .measures import ENTROPY, GINI, SPREAD, Impurity
from .nodes import NodeRows
from .state import TreeState

#: With up to this many features, each has its own steps. With more, one is chosen.
FEW_FEATURES = 4
MOST_LINES, MOST_CHILDREN, MOST_LEVELS = 12, 4, 4
#: The partition asks the tree about at most this many cells, counting each feature's copy.
MOST_CELLS, MOST_COPIED = 12_000, 2_000_000


@dataclass(frozen=True)
class TreeContext(StepContext[TreeState]):
    """A tree, the rows at its nodes, and the question's way through it."""

    nodes: NodeRows

    @property
    def tree(self) -> Tree:
        return self.nodes.tree

    @property
    def measure(self) -> Impurity:
        if not self.tree.classes:
            return SPREAD
        return GINI if self.nodes.settings.criterion == "gini" else ENTROPY

    @property
    def by_ratio(self) -> bool:
        return bool(self.tree.classes) and self.nodes.settings.criterion == "gain_ratio"

    @cached_property
    def end(self) -> int:
        """The node at which the question stops."""
        return int(self.tree.reach(self.question.values[None])[0])

    def winner_keys(self, node: int) -> tuple[str, ...]:
        """With many features the winner is the one written out, so it is no secret."""
        return (f"winner:{node}",) * (len(self.dataset.features) <= FEW_FEATURES)

    def word(self, j: int, threshold: float, branch: int) -> Name:
        var = self.dataset.features[j]
        shown = plain(self.dataset.threshold(j, threshold)) if np.isfinite(threshold) else None
        words = branch_words(var, threshold, branch, self.tree.unknown, shown)
        return Name(words)

    def answer(self, j: int, threshold: float, branch: int) -> Inline:
        """“Outlook = Sunny”, “length < 9” or “length is unknown”."""
        sign = joining_word(threshold, branch, self.tree.unknown)
        return self.dataset.feature(j), sign, self.word(j, threshold, branch)

    def way_in(self, node: int, tree: Tree | None = None) -> Inline:
        tree = tree or self.tree
        above = tree.parent[node]
        return self.answer(tree.feature[above], tree.threshold[above], tree.branch[node])

    def conditions(self, node: int, tree: Tree | None = None) -> list[int]:
        """The nodes whose answers lead here, without those that a later cut makes needless."""
        tree = tree or self.tree
        last = {(tree.feature[tree.parent[n]], tree.branch[n]): n for n in tree.path(node)[1:]}
        return sorted(last.values())

    def where(self, node: int, tree: Tree | None = None) -> Inline:
        return listed((self.way_in(n, tree) for n in self.conditions(node, tree)), 4)

    def select(self, node: int, klass: int | None = None) -> Select:
        def rows() -> Ints:
            found = np.sort(self.nodes.rows(node))
            return found if klass is None else found[self.dataset.y[found] == klass]

        place = self.where(node) if node else "at the root"
        return Select(place if klass is None else (place, ", ", self.dataset.is_class(klass)), rows)

    def says(self, node: int) -> Inline:
        answer = self.tree.answer[node]
        return self.dataset.klass(int(answer)) if self.tree.classes else about(number(answer))

    def _label(self, node: int, made: int, opened: bool) -> TreeRow:
        tree, tree_row = self.tree, TreeRow(None, 0, "")
        if tree.feature[node] < 0:
            answer, rows = tree.answer[node], counted(int(tree.rows[node]), "row")
            if not tree.classes:
                return replace(
                    tree_row, text=f"{plain(self.says(node))} ({rows})", action=self.select(node)
                )
            share = "/".join(
                f"{w:.6g}" for w in (tree.summary[node, int(answer)], tree.weight[node])
            )
            text = f"{plain(self.dataset.class_name(int(answer)))} ({share})"
            return replace(tree_row, text=text, role=int(answer), action=self.select(node))
        split = int(np.searchsorted(tree.splits, node))
        tree_row = replace(tree_row, action=GoToStep(f"rows:{split + 1}"))
        if split >= made:
            text = f"{counted(int(tree.rows[node]), 'row')} to split"
            return replace(tree_row, text=text if node else f"Only a root, with {text}")
        text = f"{plain(self.dataset.feature(tree.feature[node]))}?"
        more = (
            ""
            if opened or made < len(tree.splits)
            else f" … {self.nodes.leaves_under[node]:,} leaves"
        )
        return replace(tree_row, text=text + (more or " …" * (not opened)), asks=True)

    def _opened(self, path: list[int], made: int) -> tuple[int, dict[int, list[int]]]:
        """The top of the picture, and the children shown of each node, along `path` first."""
        tree = self.tree

        def shown(node: int) -> list[int]:
            if tree.feature[node] < 0 or np.searchsorted(tree.splits, node) >= made:
                return []
            children = tree.children(node)
            wanted = [child for child in path if child in children]
            most = MOST_CHILDREN - (len(children) > MOST_CHILDREN)
            return sorted([*wanted, *(c for c in children[:most] if c not in wanted)][:most])

        def lines(node: int) -> int:
            return min(len(tree.children(node)), MOST_CHILDREN) * bool(shown(node))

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
        self, node: int, made: int | None = None, lit: str = "", spoils: tuple[str, ...] = ()
    ) -> Chart:
        """The tree after `made` splits, opened towards `node`. `lit` names the path to it."""
        tree = self.tree
        made, path = len(tree.splits) if made is None else made, tree.path(node)[-MOST_LINES:]
        top, opened = self._opened(path, made)
        tree_rows: list[TreeRow] = []
        waiting: list[tuple[int | str, int | None, int]] = [(top, None, 0)]
        while waiting:
            at, parent, level = waiting.pop()
            if isinstance(at, str):
                tree_rows.append(TreeRow(parent, level, at, "muted"))
                continue
            children = opened.get(at, [])
            tree_row = self._label(at, made, bool(children))
            if at != top:
                above = tree.parent[at]
                word = self.word(tree.feature[above], tree.threshold[above], tree.branch[at])
                tree_row = replace(tree_row, text=f"{plain(word)} → {tree_row.text}")
            if left := bool(children) * (len(tree.children(at)) - len(children)):
                waiting.append((f"… {left:,} more branches", len(tree_rows), level + 1))
            waiting += [(child, len(tree_rows), level + 1) for child in children[::-1]]
            tree_rows.append(
                replace(tree_row, parent=parent, level=level, lit=bool(lit) and at in path)
            )
        caption: Inline = "The tree" if made == len(tree.splits) else "The tree so far"
        if top:
            caption = f"{caption}, from {counted(int(tree.depth[top]), 'level')} down"
        if lit and node:
            caption = caption, "\u2003", Swatch("accent", "line"), lit
        return replace(
            tree_outline(tree_rows, caption, 0.075, spoils), weight=(len(tree_rows) + 1.5) / 8
        )

    @cached_property
    def plane(self) -> ScatterPlane:
        return ScatterPlane(self.dataset, self.across, self.up, self.question.values)

    def _points(self, node: int | None) -> Iterator[Mark]:
        """Only the node's own rows are filled."""
        if node is None:
            return self.plane.points()
        here = np.isin(self.dataset.sample, self.nodes.rows(node), kind="table")
        return chain(self.plane.faded(~here), self.plane.filled(here, marker_size(len(here))))

    def partition(
        self, made: int | None = None, node: int | None = None, spoils: tuple[str, ...] = ()
    ) -> Chart:
        """The plane as the first `made` splits divide it."""
        tree, plane, features = self.tree, self.plane, self.dataset.features
        cells = min(MOST_CELLS, MOST_COPIED // len(features))
        asking = tree.splits[:made]

        def cells_of(j: int, low: float, high: float) -> AxisCells:
            values = len(features[j].values) if features[j].is_discrete else None
            most = min(cells, 600) if self.up is None else int(cells**0.5)
            return axis_cells(
                tree.threshold[asking[tree.feature[asking] == j]], j, low, high, values, most
            )

        across, up = cells_of(self.across, plane.x_axis.low, plane.x_axis.high), NO_AXIS
        y_edges: Floats = np.array([plane.y_axis.low, plane.y_axis.high])
        if self.up is not None:
            up = cells_of(self.up, plane.y_axis.low, plane.y_axis.high)
            y_edges = up.edges
        if len(up.values) * len(across.values) > 2 * cells:  # such as an ID against another
            return plane.chart("Each marker is a row.", *self._points(node))
        x = np.tile(self.question.values, (len(up.values), len(across.values), 1))
        x[:, :, self.across] = across.values
        if self.up is not None:
            x[:, :, self.up] = up.values[:, None]
        ends = tree.reach(x.reshape(-1, len(features)), made).reshape(x.shape[:2])
        said, marks = tree.answer[ends], list[Mark]()
        caption: Inline = "What it says" + held_still(len(features), self.up)
        if tree.classes:
            marks.append(Field(across.edges, y_edges, said.astype(int), bordered=False))
        elif self.up is None:
            marks.append(Line(*staircase(across.edges, said[0]), "accent"))
        else:
            strength = (said - tree.answer.min()) / (np.ptp(tree.answer) or 1)
            marks.append(Field(across.edges, y_edges, strength, "accent"))
            caption = (
                caption,
                "\u2003",
                Swatch("accent", "bar"),
                say("higher {}", self.dataset.target_name),
            )
        marks = [replace(mark, spoils=spoils) for mark in marks]
        if tree.classes or self.up is not None:
            marks.append(Line(*borders(ends, across.edges, y_edges), "ink", width=0.6))
        if node:
            caption = caption, "\u2003hollow: not at this node"
        return plane.chart(caption, *marks, *self._points(node or None), weight=1.4)

    def pictures(self, node: int, made: int) -> Iterator[Chart]:
        yield self.tree_chart(node, made, "the way to this node")
        yield self.partition(made, node)
