"""The rows at each node of a tree, and what a candidate split would do to them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...learners.id3 import Id3Model, reach
from ...methods.arrays import Bools, Floats, Ints, column
from ...methods.id3.growing import grow
from ...methods.id3.tree import WEIGHT, Tree, branches, summarise
from ...methods.splits.criteria import entropy
from ...methods.trees import as_columns
from ..dataset import Dataset

#: The tree under a student's own split is grown only for a node this small.
MOST_ROWS_TO_REGROW, MOST_CELLS_TO_REGROW = 600, 20_000


@dataclass(frozen=True)
class CandidateSplit:
    """One way to split a node. Its arrays follow `branch`, the branches that get any rows."""

    feature: int
    threshold: float
    branch: Ints
    summary: Floats
    weight: Floats
    impurity: Floats
    before: float

    @property
    def after(self) -> float:
        return float(self.weight @ self.impurity / self.weight.sum())

    @property
    def gain(self) -> float:
        gain = self.before - self.after
        return gain if gain > 1e-12 * self.before else 0.0

    @property
    def info(self) -> float:
        return float(entropy(self.weight))


@dataclass(frozen=True)
class ThresholdGains:
    """A numeric feature at one node: every midpoint, its gain, and whether it could be the best."""

    values: Floats
    thresholds: Floats
    gains: Floats
    matter: Bools


class NodeRows:
    def __init__(self, model: Id3Model, dataset: Dataset) -> None:
        self.tree: Tree = model.record
        self.root = model.first_split
        self.dataset, self.settings = dataset, model.learner.settings(dataset.table.domain)
        self.grown = model.grown_on(dataset.table)
        whole = len(self.grown) == len(dataset)
        reached = reach(self.tree, dataset.table.X if whole else dataset.table.X[self.grown])
        order, self._starts, self._counts = self.tree.spans(reached)
        self._rows = self.grown[order]
        self.leaves_under = self.tree.totals_under((self.tree.feature < 0).astype(int))
        self.candidate = lru_cache(256)(self._candidate)
        self.cuts = lru_cache(16)(self._cuts)

    def rows(self, node: int) -> Ints:
        return self._rows[self._starts[node] : self._starts[node] + self._counts[node]]

    def values(self, node: int, j: int) -> Floats:
        x, rows = self.dataset.table.X, self.rows(node)
        return column(x[rows, j, None], 0) if isinstance(x, np.ndarray) else column(x, j)[rows]

    def impurity(self, summary: Floats) -> Floats:
        return self.settings.impurity(summary)

    def taken(self, node: int, j: int, threshold: float | None) -> Ints:
        return branches(
            self.values(node, j), np.nan if threshold is None else threshold, self.tree.unknown
        )

    def _candidate(self, node: int, j: int, threshold: float | None) -> CandidateSplit:
        rows, taken, classes = self.rows(node), self.taken(node, j, threshold), self.tree.classes
        used = np.bincount(taken) > 0
        groups = (np.cumsum(used) - 1)[taken]
        summary = summarise(
            groups, used.sum(), self.dataset.y[rows], self.dataset.weights[rows], classes
        )
        return CandidateSplit(
            j,
            np.nan if threshold is None else threshold,
            np.flatnonzero(used),
            summary,
            summary.sum(axis=1) if classes else summary[:, WEIGHT],
            self.impurity(summary),
            float(self.impurity(self.tree.summary[node])),
        )

    def best_of(self, split: int, j: int) -> CandidateSplit:
        """The feature at its best threshold, or by its values, at the node of this split."""
        threshold = float(self.tree.thresholds[split, j])
        if self.dataset.features[j].is_continuous and not np.isfinite(self.tree.scores[split, j]):
            threshold = np.inf
        return self.candidate(
            int(self.tree.splits[split]), j, None if np.isnan(threshold) else threshold
        )

    def _cuts(self, node: int, j: int) -> ThresholdGains:
        rows, values = self.rows(node), self.values(node, j)
        y, w = self.dataset.y[rows], self.dataset.weights[rows]
        thresholds, gains = self.settings.gain_curve(values, y, w)
        known = np.flatnonzero(~np.isnan(values))
        order = known[np.argsort(values[known])]
        distinct, starts = np.unique(values[order], return_index=True)
        matter = np.ones(len(thresholds), dtype=bool)
        if self.tree.classes and len(distinct):
            low, high = (f.reduceat(y[order], starts) for f in (np.minimum, np.maximum))
            matter[: len(distinct) - 1] = np.minimum(low[:-1], low[1:]) < np.maximum(
                high[:-1], high[1:]
            )
        return ThresholdGains(distinct, thresholds, gains, matter)

    def finished(self, node: int, candidate: CandidateSplit) -> Tree | None:
        """The whole tree that grows from here, with no limits, after this first split."""
        rows = self.rows(node)
        if len(rows) > min(MOST_ROWS_TO_REGROW, MOST_CELLS_TO_REGROW / len(self.dataset.features)):
            return None
        return grow(
            as_columns(self.dataset.table.X[rows]),
            self.dataset.y[rows],
            self.dataset.weights[rows],
            replace(self.settings, max_depth=None, min_rows=2),
            first=(candidate.feature, candidate.threshold),
        )
