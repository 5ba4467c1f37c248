"""Every test that one node of a finished tree could have made, found by the grower's own search."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..coding import NUMERIC, BinnedColumns
from ..trees import Trees, leaf_only
from .binary import tests_of
from .criteria import Purity, SplitStatistics, whole_weights
from .levels import TreeLevel
from .search import every_cut


class CandidateTests:
    """A node's tests, numbered by column and then by threshold. Gains are as in `criteria`."""

    def __init__(
        self,
        coded: BinnedColumns,
        rows: Ints,
        y: Floats,
        w: Floats,
        classes: int,
        purity: Purity,
        columns: Ints | None = None,
    ) -> None:
        """`y` and `w` follow the node's `rows`. With `columns`, it chose only among those."""
        weights, unit = whole_weights(w, w.sum())
        node = np.zeros(len(rows), dtype=np.intp)
        target, scale = SplitStatistics.of(purity, classes, y, weights).localised(node, 1)
        cut = every_cut(coded, TreeLevel.of_roots(1, node, rows, target), apart=False)
        column = coded.column_of[cut.below]
        # Each of a category's columns can ask whether it is known. Once is enough.
        asks_known = np.flatnonzero(coded.is_unknown[cut.above] & (coded.category[column] >= 0))
        kept = np.ones(len(column), dtype=bool) if columns is None else np.isin(column, columns)
        asks_known = asks_known[kept[asks_known]]
        firsts = np.unique(coded.feature[column[asks_known]], return_index=True)[1]
        kept[np.delete(asks_known, firsts)] = False
        self._coded, self._cut, self._column = coded, cut.take(kept), column[kept]
        self.feature: Ints = coded.feature[self._column]
        self.gain: Floats = np.where(self._cut.least > 0, self._cut.gain, 0) * (scale * unit)

    def __len__(self) -> int:
        return len(self.gain)

    def tests(self, which: Ints) -> Trees:
        """These tests as nodes that can `answer`, and that belong to no tree."""
        cut = self._cut.take(which)
        feature, threshold, is_category = tests_of(self._coded, cut)
        return replace(
            leaf_only(),
            feature=feature,
            threshold=threshold,
            is_category=is_category,
            unknown_yes=cut.unknown_below,
        )

    def saw_unknown(self, which: Ints) -> Bools:
        """Whether the node has unknown values in the column of each of these tests."""
        return self._cut.saw_unknown[which]

    def thresholds_on(self, feature: int) -> Ints:
        """The tests that cut this feature at a number."""
        numeric = self._coded.category[self._column] == NUMERIC
        between = ~self._coded.is_unknown[self._cut.above]
        return np.flatnonzero((self.feature == feature) & numeric & between)

    def find(self, tree: Trees, node: int) -> int | None:
        """The number of the test that parts the rows as this node does."""
        own = np.flatnonzero(self.feature == tree.feature[node])
        cut, threshold, coded = self._cut.take(own), tree.threshold[node], self._coded
        if tree.is_category[node]:
            same = (coded.category[self._column[own]] == threshold) & (coded.low[cut.below] == 0)
        else:
            same = (coded.high[cut.below] < threshold) & (threshold <= coded.low[cut.above])
        return int(own[same.argmax()]) if same.any() else None

    def strongest(self, first: int, count: int) -> Ints:
        """`count` tests: `first`, then by gain the best of other features, then the next best."""
        near = np.round(self.gain / (self.gain.max() or 1), 9)
        near[first] = np.inf
        ranked = np.argsort(-near, kind="stable")
        leaders = np.sort(np.unique(self.feature[ranked], return_index=True)[1])[: count - 1]
        others = np.setdiff1d(np.arange(min(2 * count, len(self))), leaders)
        return ranked[np.sort(np.append(leaders, others)[:count])]
