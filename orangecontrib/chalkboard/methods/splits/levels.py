"""The nodes at one depth, of one tree or of several, with the rows that are in them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints
from .criteria import SplitStatistics


@dataclass(slots=True)
class TreeLevel:
    """The nodes at one depth, with their rows. A row has an entry for each tree that has it."""

    depth: int
    #: For each node: its number in the whole growth, its parent's, and which branch leads to it.
    ids: Ints
    parent: Ints
    branch: Ints
    #: For each entry: its node among these, its row of the table, and its place at the roots.
    node: Ints
    rows: Ints
    place: Ints
    target: SplitStatistics
    #: Whether the entries are every row of the table, once each and in order.
    whole_table: bool = False

    @classmethod
    def of_roots(cls, trees: int, node: Ints, rows: Ints, target: SplitStatistics) -> "TreeLevel":
        """The roots of so many trees, with each entry's root and row."""
        ids = np.arange(trees)
        return cls(0, ids, ids * 0 - 1, ids * 0, node, rows, np.arange(len(rows)), target)

    @classmethod
    def of_table(cls, target: SplitStatistics, trees: int = 1) -> "TreeLevel":
        """Roots that each have every row."""
        rows = np.arange(len(target.y) // trees)
        level = cls.of_roots(
            trees, np.arange(trees).repeat(len(rows)), np.tile(rows, trees), target
        )
        level.whole_table = trees == 1
        return level

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def sizes(self) -> Ints:
        """How many rows each node has."""
        return np.bincount(self.node, minlength=len(self))

    def only(self, nodes: Bools) -> "TreeLevel":
        """The level with only these nodes."""
        kept = nodes.take(self.node).nonzero()[0]
        return TreeLevel(
            self.depth,
            self.ids[nodes],
            self.parent[nodes],
            self.branch[nodes],
            (nodes.cumsum() - 1).take(self.node.take(kept)),
            self.rows.take(kept),
            self.place.take(kept),
            self.target.take(kept),
        )
