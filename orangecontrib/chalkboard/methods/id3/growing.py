"""ID3's rules for the tree grower: a branch for each value, and every feature's score kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..coding import BinnedColumns, code_features
from ..splits import growing
from ..splits.criteria import (
    TIE,
    Purity,
    SplitTarget,
    by_counted_entropy,
    by_entropy,
    by_gini,
    entropy,
    first_best,
    gini,
    whole_weights,
)
from ..splits.levels import TreeLevel
from ..splits.search import Cut, best_in_each_feature, every_cut
from ..threads import Progress, no_progress
from .tree import VARIANCE, WEIGHT, StopReason, Tree, summarise

CRITERIA = ("gain", "gain_ratio", "gini")


@dataclass(frozen=True)
class TreeSettings:
    """`sizes` has each feature's number of values, or None for a numeric one."""

    sizes: Sequence[int | None]
    classes: int
    criterion: str = "gain"
    max_depth: int | None = None
    min_rows: int = 2

    @property
    def unknown(self) -> int:
        return max(2, *(size or 0 for size in self.sizes))

    def impurity(self, summary: Floats) -> Floats:
        if not self.classes:
            return summary[..., VARIANCE]
        return gini(summary) if self.criterion == "gini" else entropy(summary)

    def target(self, y: Floats, w: Floats) -> tuple[SplitTarget, float]:
        """With the unit of its weights."""
        weights, unit = whole_weights(w, w.sum())
        purity: Purity = by_gini
        if self.criterion != "gini":
            purity = by_counted_entropy(len(w)) if (weights == 1).all() else by_entropy
        return SplitTarget.of(purity, self.classes, y, weights), unit

    def stops(self, rows: Ints, summary: Floats, depth: int) -> Ints:
        pure = np.count_nonzero(summary, axis=1) < 2 if self.classes else summary[:, VARIANCE] == 0
        deep = self.max_depth is not None and depth >= self.max_depth
        otherwise = np.where(rows < self.min_rows, StopReason.FEW_ROWS, StopReason.DEEP * deep)
        return np.where(pure, StopReason.PURE, otherwise).astype(np.uint8)

    def gain_curve(self, values: Floats, y: Floats, w: Floats) -> tuple[Floats, Floats]:
        """For the rows of one node, every threshold of a numeric feature and its gain."""
        coded, (target, unit) = code_features(values[None], [None]), self.target(y, w)
        target, scale = target.localised(np.zeros(len(y), dtype=np.intp), 1)
        cut = every_cut(coded, TreeLevel.of_table(target), apart=True)
        return cut.thresholds(coded), _gains(cut) * (scale * unit / w.sum())


def _gains(cut: Cut) -> Floats:
    """What is only rounding is 0."""
    return np.where(np.isfinite(cut.gain) & (cut.least <= -99 * cut.gain), 0, cut.gain)


class _Splitter:
    multiway = True

    def __init__(
        self,
        coded: BinnedColumns,
        y: Floats,
        w: Floats,
        settings: TreeSettings,
        progress: Progress,
        first: tuple[int, float] | None,
    ) -> None:
        self.coded, self.y, self.w, self.settings = coded, y, w, settings
        self.progress, self.first = progress, first
        self.target, self.unit = settings.target(y, w)
        self.is_numeric = np.array([size is None for size in settings.sizes])
        none = np.zeros(0, dtype=np.intp)
        self.nodes: list[tuple[Ints, Ints, Ints, Ints, Floats, Ints]] = []
        self.made = [(none, none, *np.empty((2, 0, len(coded))))]

    def opens(self, level: TreeLevel) -> Bools:
        classes, sizes = self.settings.classes, level.sizes
        summary = summarise(level.node, len(level), level.target.y, self.w[level.rows], classes)
        stop = self.settings.stops(sizes, summary, level.depth)
        depth = np.full(len(level), level.depth)
        self.nodes.append((level.parent, level.branch, depth, sizes, summary, stop))
        self._summary = summary[stop == StopReason.SPLITS]
        return stop == StopReason.SPLITS

    def splits(self, level: TreeLevel) -> Cut:
        settings, done = self.settings, 1 - len(level.rows) / len(self.y)
        target, scale = level.target.localised(level.node, len(level))
        cut, information = best_in_each_feature(
            self.coded, level, target, lambda _: self.progress(done)
        )
        scores, parts = _gains(cut), np.isfinite(cut.gain)
        weight = self._summary.sum(axis=1) if settings.classes else self._summary[:, WEIGHT]
        np.multiply(scores, (scale * self.unit / weight)[:, None], out=scores, where=parts)
        if settings.classes and settings.criterion == "gain_ratio":
            np.divide(scores, information, out=scores, where=(scores > 0) & (information > 0))
        feature = first_best(
            scores, TIE * (1 if settings.classes else self._summary[:, [VARIANCE]])
        )
        thresholds = np.where(self.is_numeric, cut.thresholds(self.coded), np.nan)
        if self.first is not None and not level.depth:
            j, thresholds[0, j] = self.first
            feature[0], cut.below[0, j] = j, self._bin_below(*self.first)
        nodes = np.arange(len(level))
        able = parts[nodes, feature]
        self.made.append((level.ids[able], feature[able], scores[able], thresholds[able]))
        return cut.take((nodes, feature))

    def _bin_below(self, j: int, threshold: float) -> int:
        column = int(np.argmax(self.coded.feature == j))
        first, last = self.coded.starts[column : column + 2]
        return int(first + max(np.count_nonzero(self.coded.high[first:last] < threshold) - 1, 0))


def grow(
    columns: Floats,
    y: Floats,
    w: Floats,
    settings: TreeSettings,
    progress: Progress = no_progress,
    first: tuple[int, float] | None = None,
) -> Tree:
    """`columns` is features by rows. A node splits while any feature parts its rows, even for no
    gain, which is how XOR is learnt. `first` is a feature and a threshold to begin with.
    """
    coded = code_features(columns, settings.sizes, lambda _: progress(0))
    splitter = _Splitter(coded, y, w, settings, progress, first)
    count = growing.grow(coded, TreeLevel.of_table(splitter.target), splitter)[1]
    parent, branch, depth, rows, summary, stop = map(
        np.concatenate, zip(*splitter.nodes, strict=True)
    )
    ids, chosen, scores, thresholds = map(np.concatenate, zip(*splitter.made, strict=True))
    feature = np.full(count, -1)
    feature[ids] = chosen
    stop[(stop == StopReason.SPLITS) & (feature < 0)] = StopReason.ALIKE
    return Tree(
        parent,
        branch,
        depth,
        rows,
        summary,
        stop,
        feature,
        scores,
        thresholds,
        settings.classes,
        settings.unknown,
    )
