"""ID3, a whole level at a time. Numeric columns are sorted once, and stay sorted within nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..threads import Progress, in_parallel, no_progress
from .scoring import TIE, Level
from .tree import MEAN, VARIANCE, WEIGHT, Stop, Tree, branches, summarise

#: Features are scored in batches of about this many cells, which stay in the cache.
BATCH = 100_000


@dataclass(frozen=True)
class Recipe:
    """`sizes` has each feature's number of values, or None for a numeric one."""

    sizes: Sequence[int | None]
    classes: int
    criterion: str = "gain"
    max_depth: int | None = None
    min_rows: int = 2

    @property
    def unknown(self) -> int:
        return max(2, *(size or 0 for size in self.sizes))

    def level(self, rows: Ints, sizes: Ints, y: Floats, w: Floats, summary: Floats) -> Level:
        """`summary` is of these nodes."""
        own: NDArray[Any]
        if self.classes:
            own = y.astype(np.uint8 if self.classes < 256 else np.uint16)
        else:
            mean, variance = (np.repeat(summary[:, c], sizes) for c in (MEAN, VARIANCE))
            own = np.zeros(len(y))
            z = (y[rows] - mean) / np.sqrt(np.where(variance > 0, variance, 1))
            left_over = np.add.reduceat(z * w[rows], np.cumsum(sizes) - sizes) / summary[:, WEIGHT]
            own[rows] = z - np.repeat(left_over, sizes)  # the rounding of a large mean
        logarithmic = bool(self.classes) and self.criterion != "gini"
        return Level(rows, sizes, own, None if (w == 1).all() else w, self.classes, logarithmic)

    def stops(self, rows: Ints, summary: Floats, depth: int) -> Ints:
        pure = np.count_nonzero(summary, axis=1) < 2 if self.classes else summary[:, VARIANCE] == 0
        deep = self.max_depth is not None and depth >= self.max_depth
        otherwise = np.where(rows < self.min_rows, Stop.FEW_ROWS, Stop.DEEP * deep)
        return np.where(pure, Stop.PURE, otherwise).astype(np.uint8)


class _Columns:
    """The table as the scoring wants it. `orders` follows the rows down the tree."""

    def __init__(self, columns: Floats, recipe: Recipe, progress: Progress) -> None:
        self.recipe, sizes = recipe, recipe.sizes
        gappy = np.asarray(np.isnan(columns).any(axis=1))
        self.numeric = sorted((j for j, n in enumerate(sizes) if n is None), key=gappy.__getitem__)
        self.categorical = sorted(
            (j for j, n in enumerate(sizes) if n is not None), key=lambda j: sizes[j] or 0
        )
        self.values = np.nan_to_num(columns[self.numeric], copy=False, nan=np.inf)
        self.kinds = [(sizes[j] or 0) + int(gappy[j]) for j in self.categorical]
        self.codes = np.empty(
            (len(self.categorical), columns.shape[1]), np.min_scalar_type(recipe.unknown)
        )
        for line, j in zip(self.codes, self.categorical, strict=True):
            line[:] = np.fmin(columns[j], sizes[j] or 0)
        self.orders: Ints = np.empty(self.values.shape, dtype=np.intp)

        def sort(some: slice) -> None:
            self.orders[some] = np.argsort(self.values[some], axis=1)

        _run([partial(sort, some) for some in _batches(self.values.shape)], progress)

    def score(self, level: Level, progress: Progress) -> tuple[Floats, Floats]:
        """Nodes by features: the scores and the thresholds."""
        gain, info, thresholds = np.full((3, len(self.recipe.sizes), len(level.sizes)), np.nan)

        def cut(some: slice) -> None:
            orders, features = self.orders[some], self.numeric[some]
            lines = (np.arange(len(orders)) * self.values.shape[1])[:, None]
            found = level.by_threshold(orders, self.values[some].ravel().take(orders + lines))
            gain[features], info[features], thresholds[features] = found

        def count(some: slice) -> None:
            codes, features = self.codes[some].take(level.rows, axis=1), self.categorical[some]
            gains, info[features], parts = level.by_value(codes, max(self.kinds[some]))
            gain[features] = np.where(parts, gains, -np.inf)

        jobs = [partial(cut, some) for some in _batches(self.orders.shape)]
        jobs += [partial(count, some) for some in _batches((len(self.codes), len(level.rows)))]
        _run(jobs, progress)
        gain[np.isfinite(gain) & (gain < TIE / 100)] = 0
        if self.recipe.criterion == "gain_ratio" and self.recipe.classes:
            np.divide(gain, info, out=gain, where=(gain > 0) & (info > 0))
        return gain.T, thresholds.T

    def follow(self, sides: Ints, kept: int, progress: Progress) -> None:
        """Regroups the rows by their `sides`, and keeps the first so many."""
        orders = np.empty((len(self.orders), kept), dtype=np.intp)

        def regroup(some: slice) -> None:
            old = self.orders[some]
            moves = np.argsort(sides.take(old), axis=1, kind="stable")[:, :kept]
            old.ravel().take(
                moves + (np.arange(len(old)) * old.shape[1])[:, None], out=orders[some]
            )

        _run([partial(regroup, some) for some in _batches(self.orders.shape)], progress)
        self.orders = orders


def _batches(shape: tuple[int, ...]) -> list[slice]:
    width = max(1, BATCH // shape[1])
    return [slice(start, start + width) for start in range(0, shape[0], width)]


def _run(jobs: Sequence[Callable[[], None]], progress: Progress) -> None:
    list(in_parallel(lambda job: job(), jobs, progress, threads=len(jobs) > 2))


def best_features(scores: Floats) -> Ints:
    """Of those tied for a node's best score, the first."""
    return (scores >= scores.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)


def grow(
    columns: Floats,
    y: Floats,
    w: Floats,
    recipe: Recipe,
    progress: Progress = no_progress,
    first: tuple[int, float] | None = None,
) -> Tree:
    """`columns` is features by rows. A node splits while any feature parts its rows, even for no
    gain, which is how XOR is learnt. `first` is a feature and a threshold to begin with.
    """
    total, table = len(y), _Columns(columns, recipe, lambda _: progress(0))
    rows, sizes, ids = np.arange(total), np.array([total]), np.zeros(1, dtype=np.intp)
    summary = summarise(np.zeros(total, dtype=np.intp), 1, y, w, recipe.classes)
    stop = recipe.stops(sizes, summary, 0)
    nodes, count = [(ids - 1, ids, ids, sizes, summary, stop)], 1
    splits = [(ids[:0], ids[:0], *np.empty((2, 0, len(columns))))]
    ids = ids[stop == Stop.SPLITS]
    while len(ids):
        depth, done = len(nodes), 1 - len(rows) / total

        def tick(_share: float, done: float = done) -> None:
            progress(done)

        level = recipe.level(rows, sizes, y, w, summary)
        scores, thresholds = table.score(level, tick)
        feature, able = best_features(scores), np.isfinite(scores.max(axis=1))
        if first is not None and depth == 1:
            feature[0], thresholds[0, first[0]] = first
        if not recipe.classes:
            scores = scores * summary[:, [VARIANCE]]
        splits.append((ids[able], feature[able], scores[able], thresholds[able]))
        if not able.any():
            break

        rows, node = rows[able[level.node]], level.node[able[level.node]]
        threshold = thresholds[np.arange(len(ids)), feature]
        taken = branches(columns[feature[node], rows], threshold[node], recipe.unknown).astype(
            np.min_scalar_type(recipe.unknown + 1)
        )
        order = np.argsort(taken, kind="stable")
        rows, node, taken = rows[order], node[order], taken[order]
        starts = np.flatnonzero(
            np.append(True, (node[1:] != node[:-1]) | (taken[1:] != taken[:-1]))
        )
        sizes, parent, branch = np.diff(starts, append=len(rows)), ids[node[starts]], taken[starts]
        child = np.repeat(np.arange(len(starts)), sizes)
        summary = summarise(child, len(starts), y[rows], w[rows], recipe.classes)
        stop, ranked = recipe.stops(sizes, summary, depth), np.lexsort((branch, parent))
        born = parent, branch, np.full(len(sizes), depth), sizes, summary, stop
        nodes.append(tuple(part[ranked] for part in born))
        ids, count = count + np.argsort(ranked), count + len(ranked)

        going = stop == Stop.SPLITS
        rows, sides = rows[going[child]], np.full(total, recipe.unknown + 1, dtype=taken.dtype)
        sides[rows] = taken[going[child]]
        ids, sizes, summary = ids[going], sizes[going], summary[going]
        table.follow(sides, len(rows), tick)

    parent, branch, depths, sizes, summary, stop = map(np.concatenate, zip(*nodes, strict=True))
    ids, chosen, scores, thresholds = map(np.concatenate, zip(*splits, strict=True))
    feature, order = np.full(count, -1), np.argsort(ids)
    feature[ids] = chosen
    stop[(stop == Stop.SPLITS) & (feature < 0)] = Stop.ALIKE
    return Tree(
        parent,
        branch,
        depths,
        sizes,
        summary,
        stop,
        feature,
        scores[order],
        thresholds[order],
        recipe.classes,
        recipe.unknown,
    )
