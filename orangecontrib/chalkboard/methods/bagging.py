"""Bagging: a full tree on each of many resamples of the rows, and then a vote or an average.

A random forest also lets each question choose among only a few random columns.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from .arrays import Floats, Ints, sum_by
from .decision import choose, leaders
from .ensemble import Ensemble, Rows
from .growing import centred, from_sklearn
from .threads import Progress, in_parallel
from .trees import Trees, leaf_only

#: Trees stop here, since Orange's Tree Viewer reads them by recursion.
MOST_LEVELS = 100
#: On fewer rows a tree is mostly Python's work, which threads cannot share.
FEWEST_ROWS_FOR_THREADS = 1_000
#: Small trees are finished in batches of about this many rows in all.
BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Bagging(Ensemble):
    """Errors are shares of the rows wrong, or mean squared errors; NaN if no row was left out."""

    BY_ROUND = ("member_errors", "out_of_bag_errors", "left_out")
    COUNTS_VOTES = True

    seed: int
    mean: float
    #: How many columns there are, and among how many each question chose.
    columns: int
    columns_per_split: int
    #: Each tree's error on the rows left out of its resample.
    member_errors: Floats
    #: After each round, the error when every row is judged only by the trees that never saw it.
    out_of_bag_errors: Floats
    left_out: Ints

    def estimates(self, scores: Floats, rounds: int) -> Floats:
        """The share of the votes, or the average."""
        if rounds:
            return scores / rounds
        prior = (
            self.class_weights / self.class_weights.sum()
            if len(self.classes)
            else np.array([self.mean])
        )
        return scores * 0 + prior[:, None]

    def course(self, history: Floats) -> Floats:
        return super().course(history / np.arange(history.shape[1]).clip(min=1))


def resample(
    seed: int, round_number: int, rows: int, random: np.random.RandomState | None = None
) -> Ints:
    """How often each row is drawn. RandomState's numbers are the same in every numpy release.

    One is slow to make, so `random` can be reused. It is reseeded here.
    """
    random = random or np.random.RandomState(0)
    random.seed([seed, round_number])
    return np.bincount(random.randint(rows, size=rows), minlength=rows)


def fit_bagging(
    rows: Rows, rounds: int, per_split: int | None, seed: int, progress: Progress
) -> Bagging:
    coded, n, classes = rows.coded, len(rows.y), len(rows.classes)
    x, per_split = coded.as_float32("F"), min(per_split or len(coded.codes), len(coded.codes))
    mean = float(np.average(rows.y, weights=rows.w))
    size = float(np.abs(rows.y - mean).max()) or 1.0
    target = rows.labels if classes else (rows.y - mean) / size
    kind = DecisionTreeClassifier if classes else DecisionTreeRegressor

    def grow(w: Floats, random: np.random.RandomState) -> Trees:
        if not per_split:
            return leaf_only(w.sum())
        grower = kind(max_depth=MOST_LEVELS, max_features=per_split, random_state=random)
        # Only the input check looks for unknown values.
        return from_sklearn(
            coded, grower.fit(x, target, w, check_input=bool(coded.has_unknown.any())).tree_
        )

    def grow_batch(numbers: range) -> tuple[Trees, Ints, Ints]:
        """The trees, and for each tree and row the leaf and the number of draws."""
        random, parts, draws = np.random.RandomState(0), [], []
        for number in numbers:
            draws.append(resample(seed, number, n, random))
            parts.append(grow(draws[-1] * rows.w, random))
        trees, drawn = Trees.join(parts), np.array(draws)
        w = drawn * rows.w
        if coded.exact:
            trees = centred(trees, rows.columns, drawn > 0)
        leaf, nodes = trees.leaves(rows.columns), len(trees.feature)
        if classes:
            votes = sum_by(
                (rows.labels * nodes + leaf).ravel(), w.ravel() / rows.w.mean(), classes * nodes
            )
            winners = choose(leaders(votes.reshape(classes, nodes)), rows.class_weights)
            return trees.with_leaves(np.ones(nodes), winners), leaf, drawn
        total, weight = (sum_by(leaf.ravel(), part.ravel(), nodes) for part in (w * rows.y, w))
        return (
            trees.with_leaves(np.divide(total, weight, out=np.zeros(nodes), where=weight > 0), 0),
            leaf,
            drawn,
        )

    def error(guesses: Floats | Ints, which: Ints) -> float:
        misses = guesses != rows.y[which] if classes else np.square(guesses - rows.y[which])
        return float(np.mean(misses)) if len(which) else np.nan

    grown, members, panels, left_out = [], [], [], []
    unseen_scores, judges = np.zeros((max(classes, 1), n)), np.zeros(n)
    step = max(1, BATCH_ROWS // n)
    batches = [range(first, min(first + step, rounds + 1)) for first in range(1, rounds + 1, step)]
    for trees, leaves, draws in in_parallel(
        grow_batch, batches, progress, n >= FEWEST_ROWS_FOR_THREADS
    ):
        grown.append(trees)
        for leaf, drawn in zip(leaves, draws, strict=True):
            out = np.flatnonzero(drawn == 0)
            unseen_scores[trees.output[leaf[out]], out] += trees.value[leaf[out]]
            judges[out] += 1
            judged = np.flatnonzero(judges)
            shares = unseen_scores[:, judged] / judges[judged]
            members.append(error((trees.output if classes else trees.value)[leaf[out]], out))
            panels.append(
                error(choose(leaders(shares), rows.class_weights) if classes else shares[0], judged)
            )
            left_out.append(len(out))
    return Bagging(
        Trees.join(grown),
        1,
        np.zeros(max(classes, 1)),
        rows.classes,
        rows.class_weights,
        coded.bins,
        seed,
        mean,
        len(coded.codes),
        per_split,
        np.array(members),
        np.array(panels),
        np.array(left_out, dtype=np.intp),
    )
