"""Binary trees as flat arrays, any number of them end to end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from .arrays import Bools, Floats, Ints, Matrix, dense, finite

NO, YES = 0, 1
#: Trees are applied to this many pairs of a row and a tree at a time.
PAIRS = 200_000
#: From this many rows, a small tree is quicker to apply a node at a time than a level at a time.
MANY_ROWS, FEW_NODES = 400, 127


def as_columns(x: Matrix) -> Floats:
    """Features by rows, the layout in which trees read a table."""
    return np.ascontiguousarray(finite(dense(x)).T)


@dataclass(frozen=True)
class Trees:
    """Tree t owns the nodes from `starts[t]`, parents before children.

    A node asks "is the feature below `threshold`?" or, if `is_category`, "is it that value?".
    An infinite threshold asks only whether it is known. A leaf has feature −1, and adds its
    `value` to the score numbered `output`.
    """

    starts: Ints
    feature: Ints
    threshold: Floats
    is_category: Bools
    unknown_yes: Bools
    children: Ints  # nodes by (NO, YES), counted from the tree's root
    gain: Floats  # how much the question reduced the tree's own measure of error
    weight: Floats  # of the rows that the node learnt from
    value: Floats
    output: Ints

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, which: int | slice) -> "Trees":
        """One tree or a run of them, sharing these arrays."""
        first, last, _ = (
            which.indices(len(self)) if isinstance(which, slice) else (which, which + 1, 1)
        )
        nodes = slice(self.starts[first], self.starts[last])
        parts = (getattr(self, field.name)[nodes] for field in fields(self)[1:])
        return Trees(self.starts[first : last + 1] - nodes.start, *parts)

    @staticmethod
    def join(trees: Sequence["Trees"]) -> "Trees":
        """Laid end to end."""
        if not trees:
            return leaf_only()[:0]
        parts = (
            np.concatenate([getattr(t, field.name) for t in trees]) for field in fields(Trees)[1:]
        )
        return Trees(
            np.cumsum([0, *(size for t in trees for size in np.diff(t.starts).tolist())]), *parts
        )

    def with_leaves(self, value: Floats, output: Ints | int) -> "Trees":
        return replace(self, value=value, output=np.full(len(value), output, dtype=np.int16))

    def answer(self, nodes: Ints, values: Floats) -> Bools:
        """Whether each node says yes to the value of its feature."""
        threshold = self.threshold[nodes]
        yes = values < threshold
        if (categories := self.is_category[nodes]).any():
            yes = np.where(categories, values == threshold, yes)
        if (unknown := np.isnan(values)).any():
            yes |= unknown & self.unknown_yes[nodes]
        return yes

    def descend(self, columns: Floats, reached: Ints) -> Iterator[tuple[Ints, Ints, Floats, Bools]]:
        """Moves every row down every tree, a level at a time, yielding what it asked.

        That is (places in `reached`, nodes, values, answers). `reached` is trees by rows, and
        ends up holding the leaves.
        """
        n, cells, children = columns.shape[1], columns.ravel(), self.children.ravel()
        roots = np.repeat(self.starts[:-1], n)
        ends = reached.reshape(-1)
        places: Ints = np.arange(len(roots))
        rows, nodes = np.tile(np.arange(n), len(self)), roots
        while len(nodes):
            features = self.feature[nodes]
            if (asking := features >= 0).sum() < len(nodes):
                ends[places] = nodes
                keep = np.flatnonzero(asking)
                places, rows, nodes, roots, features = (
                    a[keep] for a in (places, rows, nodes, roots, features)
                )
            values = cells[features * np.intp(n) + rows]
            yes = self.answer(nodes, values)
            yield places, nodes, values, yes
            nodes = roots + children[2 * nodes + yes]

    def leaves(self, columns: Floats) -> Ints:
        """The leaf that each row reaches in each tree: trees by rows."""
        reached = np.empty((len(self), columns.shape[1]), dtype=np.intp)
        many = columns.shape[1] >= MANY_ROWS or len(self) == 1
        if many and np.diff(self.starts).max(initial=0) <= FEW_NODES:
            for t, root in enumerate(self.starts[:-1]):
                np.add(self._leaves_by_node(int(root), columns), root, out=reached[t])
        else:
            for _ in self.descend(columns, reached):
                pass
        return reached

    def _leaves_by_node(self, root: int, columns: Floats) -> Ints:
        """Whole columns are compared, which needs no gathering."""
        leaf = np.zeros(columns.shape[1], dtype=np.uint8)
        waiting = [(0, np.ones(columns.shape[1], dtype=bool))]
        while waiting:
            node, here = waiting.pop()
            if (feature := self.feature[at := root + node]) < 0:
                leaf += here.view(np.uint8) * np.uint8(node)
                continue
            values, threshold = columns[feature], self.threshold[at]
            if self.is_category[at]:
                yes = values == threshold
                if self.unknown_yes[at]:
                    yes |= np.isnan(values)
            else:
                yes = ~(values >= threshold) if self.unknown_yes[at] else values < threshold
            yes &= here
            no_child, yes_child = self.children[at].tolist()
            waiting += [(no_child, here ^ yes), (yes_child, yes)]
        return leaf

    def add_leaves(self, scores: Floats, leaves: Ints) -> None:
        """Adds to `scores`, which is outputs by rows, what these leaves give: trees by rows."""
        if len(scores) == 1:
            scores[0] += self.value[leaves].sum(axis=0)
            return
        cells = self.output[leaves] * np.intp(scores.shape[1]) + np.arange(scores.shape[1])
        np.add.at(scores.reshape(-1), cells.ravel(), self.value[leaves].ravel())

    def path(self, values: Floats) -> list[int]:
        """The nodes of a single tree that one row passes through."""
        leaf = np.empty((1, 1), dtype=np.intp)
        asked = [
            int(node) for _, nodes, _, _ in self.descend(values[:, None], leaf) for node in nodes
        ]
        return [*asked, int(leaf[0, 0])]

    def importances(self, features: int) -> Floats:
        """Each feature's share of all the gain."""
        gains = np.bincount(self.feature + 1, self.gain, features + 1)[1:]
        return gains / gains.sum() if gains.sum() > 0 else np.zeros(features)


def leaf_only(weight: float = 0) -> Trees:
    """A tree that asks nothing."""
    no, zero = np.zeros(1, dtype=bool), np.zeros(1)
    children, feature = np.zeros((1, 2), dtype=np.int32), np.full(1, -1, dtype=np.int32)
    return Trees(
        np.arange(2),
        feature,
        zero,
        no,
        no,
        children,
        zero,
        zero + weight,
        zero,
        np.zeros(1, dtype=np.int16),
    )
