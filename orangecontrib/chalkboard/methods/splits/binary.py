"""The ensembles' trees of yes-or-no tests: the rules by which they grow, and their flat arrays."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..coding import BinnedColumns
from ..trees import NO, YES, Trees
from .growing import grow
from .histograms import HistogramBuilder
from .levels import TreeLevel
from .search import Cut, best_tests


class BinaryTreeGrower:
    """Some trees, grown together. A node splits while its targets differ and a test parts its rows,
    even for no gain, which is how XOR is learnt.

    Numbers that differ by no more than `noise` count as equal. That is looked into only where
    nothing is gained, unless the growth is `wary` of gains that are themselves noise.
    """

    multiway = False

    def __init__(
        self, counter: HistogramBuilder, max_depth: int, noise: float = 0, wary: bool = False
    ) -> None:
        self.counter, self.noise, self.wary = counter, noise, wary
        self.max_depth = max_depth if len(counter.coded) else 0
        self.trees = self.nodes = 0
        self.made: list[tuple[Ints, Cut]] = []

    def grow(self, roots: TreeLevel) -> Ints:
        """The leaf that each entry of the roots reaches, among the growth's `nodes`."""
        self.trees = len(roots)
        reached, self.nodes = grow(self.counter.coded, roots, self)
        return reached

    def opens(self, level: TreeLevel) -> Bools | bool:
        """Whether this level is above the depth limit."""
        return level.depth < self.max_depth

    def splits(self, level: TreeLevel) -> Cut:
        """Each node's split, which is also recorded."""
        cut = self.search(level)
        if self.wary or np.count_nonzero(cut.least <= 0):
            cut.gain[~level.target.is_mixed(level.node, len(level), self.noise)] = -np.inf
        self.made.append((level.ids, cut))
        return cut

    def search(self, level: TreeLevel) -> Cut:
        """Each node's best test. A subclass may narrow the choice."""
        return best_tests(self.counter, level, level.target)


def as_trees(
    coded: BinnedColumns, growths: Sequence[BinaryTreeGrower], weight: Floats, unit: Floats | float
) -> tuple[Trees, Ints]:
    """The trees, with no values yet, and for each of their nodes its place among the growths'.

    `weight` has each leaf's weight, at that place. A tree's `unit` scales its gains.
    """
    firsts = np.cumsum([0, *(growth.nodes for growth in growths)])
    count, none = int(firsts[-1]), np.zeros(0, dtype=np.intp)
    made = [(none, Cut(np.zeros(0), np.zeros(0), none, none, none > 0, none > 0))]
    for first, growth in zip(firsts.tolist(), growths, strict=False):
        made += [(ids + first, cut) for ids, cut in growth.made]
    ids, cuts = zip(*made, strict=True)
    cut = Cut(*map(np.concatenate, zip(*cuts, strict=True)))
    asks, cut = np.concatenate(ids)[cut.gain > -np.inf], cut.take(cut.gain > -np.inf)
    # In each growth, the roots come first and then a pair of children for each split in turn.
    roots = np.cumsum([0, *(growth.trees for growth in growths)])
    is_root = np.arange(count) < np.repeat(firsts[:-1] + np.diff(roots), np.diff(firsts))
    children = np.zeros((count, 2), dtype=np.intp)
    children[asks] = np.flatnonzero(~is_root).reshape(-1, 2)[:, ::-1]
    tree, levels = np.cumsum(is_root) - 1, [np.flatnonzero(is_root)]
    while len(parents := levels[-1][children[levels[-1], YES] > 0]):
        tree[children[parents]] = tree[parents, None]
        levels[-1:] = parents, children[parents].ravel()
    weight = weight.copy()
    for parents in levels[-2::-1]:
        weight[parents] = weight[children[parents]].sum(axis=1)

    feature, threshold, gain = np.full(count, -1, dtype=np.int32), *np.zeros((2, count))
    is_category, unknown_yes = np.zeros((2, count), dtype=bool)
    feature[asks], threshold[asks], is_category[asks] = tests_of(coded, cut)
    gain[asks] = np.where(cut.least > 0, cut.gain, 0)
    gain *= np.broadcast_to(unit, roots[-1])[tree]
    # Where a node saw no unknown value, one goes the way that most of its weight went.
    heavier_yes = weight[children[asks, YES]] >= weight[children[asks, NO]] * (1 - 1e-10)
    unknown_yes[asks] = np.where(cut.saw_unknown, cut.unknown_below, heavier_yes)

    order = np.argsort(tree, kind="stable")
    starts = np.append(0, np.bincount(tree).cumsum())
    place = np.empty(count, dtype=np.intp)
    place[order] = np.arange(count)
    children = (place[children] - starts[tree, None]) * (feature >= 0)[:, None]
    return Trees(
        starts,
        feature[order],
        threshold[order],
        is_category[order],
        unknown_yes[order],
        children[order].astype(np.int32),
        gain[order],
        weight[order],
        np.zeros(count),
        np.zeros(count, dtype=np.int16),
    ), order


def tests_of(coded: BinnedColumns, cut: Cut) -> tuple[Ints, Floats, Bools]:
    """The feature, the threshold and `is_category` of each cut, as `Trees` has them."""
    column, threshold = coded.column_of[cut.below], cut.thresholds(coded)
    is_category = (coded.category[column] >= 0) & np.isfinite(threshold)
    threshold = np.where(is_category, coded.category[column], threshold)
    return coded.feature[column], threshold, is_category
