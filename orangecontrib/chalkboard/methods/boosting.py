"""Friedman's gradient boosting: each tree is fitted, by least squares, to what is still wrong.

    residual = y − estimate
    leaf     = factor × Σ w·residual / Σ w·curvature
    score   += learning rate × leaf

For a number the score is the estimate, and the curvature is 1. For two classes the score is the
log-odds of the second, and the curvature is p(1 − p). For K classes each has a score and a tree
in every round, and the factor is (K − 1)/K.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, sum_by
from .decision import softmax
from .ensemble import Ensemble, Rows
from .splits.binary import Growth, as_trees
from .splits.criteria import TOTAL, Target, by_squared_error, whole_shares, whole_weights
from .splits.levels import Level
from .splits.search import BATCH
from .threads import Progress, in_parallel, part_of

#: A leaf whose rows are all but certain has no curvature to divide by, and gets the value 0.
LEAST_CURVATURE = 1e-150
#: A score on the wrong side counts as at most this far, past which its odds would overflow.
MOST_WRONG = 700


@dataclass(frozen=True)
class Boosting(Ensemble):
    BY_NODE = ("residual_sums", "curvature_sums")
    FROM_ROUND_0 = ("losses",)

    learning_rate: float
    #: The mean squared error or the mean log loss of the training rows.
    losses: Floats
    residual_sums: Floats
    curvature_sums: Floats

    def estimates(self, scores: Floats, rounds: int) -> Floats:
        if len(self.classes) == 2:
            return softmax(np.vstack([np.zeros_like(scores), scores]))
        return softmax(scores) if len(self.classes) else scores

    def residuals(self, scores: Floats, y: Floats) -> Floats:
        """Outputs by rows. `y` is numbered among the classes present."""
        return gradients(scores, goals(y, len(self.classes)), len(self.classes))[0]


def leaf_factor(classes: int) -> float:
    return (classes - 1) / classes if classes > 2 else 1


def goals(y: Floats, classes: int) -> Floats:
    """What each output should estimate: the number, or 1 for its class and 0 for the others."""
    return y[None] if classes in (0, 2) else (y == np.arange(classes)[:, None]).astype(float)


def gradients(scores: Floats, goal: Floats, classes: int) -> tuple[Floats, Floats | None, Floats]:
    """The residuals, their curvatures unless those are all 1, and each row's loss."""
    if not classes:
        residuals = goal - scores
        return residuals, None, np.square(residuals[0])
    if classes == 2:  # from the odds against the truth, so that no digits are lost near 0 or 1
        sign = 2 * goal - 1
        margin = np.maximum(sign * scores, -MOST_WRONG)
        wrong = np.exp(np.negative(margin, out=margin), out=margin)
        total = wrong + 1
        wrong /= total
        return np.multiply(sign, wrong, out=sign), wrong / total, np.log(total, out=total)[0]
    shifted = scores - scores.max(axis=0)
    shares = np.exp(shifted)
    total = shares.sum(axis=0)
    shares /= total
    return goal - shares, shares * (1 - shares), np.log(total) - (shifted * goal).sum(axis=0)


def starting_scores(rows: Rows) -> Floats:
    """The mean, the log-odds, or the logarithm of each class's share."""
    if not len(rows.classes):
        return np.array([np.average(rows.y, weights=rows.w)])
    logs = np.log(rows.class_weights / rows.class_weights.sum())
    return logs[1:] - logs[:1] if len(logs) == 2 else logs


def residual_target(
    residuals: Floats, w: Floats, weights: Ints, noise: float
) -> tuple[Target, Floats]:
    """The target of a tree for each line of `residuals`, and what scales each one's gains.

    `weights` are the whole numbers for `w`. Residuals that differ by less than `noise` are equal.
    """
    amounts = np.empty((2, *residuals.shape), dtype=np.int64)
    weighted = residuals * w
    totals = np.abs(weighted).sum(axis=1, keepdims=True) + 5e-324
    amounts[0], amounts[1] = weights, whole_shares(weighted, totals)
    sizes = totals / w.sum() + (1e12 * noise + 5e-324)
    target = Target(by_squared_error, 0, (residuals / sizes).ravel(), amounts.reshape(2, -1), 1e-12)
    return target, totals[:, 0]


def fit_boosting(
    rows: Rows, rounds: int, learning_rate: float, depth: int, progress: Progress
) -> Boosting:
    coded, n, classes, start = rows.coded, len(rows.y), len(rows.classes), starting_scores(rows)
    goal, total_weight = goals(rows.y, classes), rows.w.sum()
    weights, unit = whole_weights(rows.w, total_weight)
    noise = 0.0 if classes else 1e-15 * float(np.abs(rows.y).max())
    scores = np.repeat(start[:, None], n, axis=1)
    # A round's trees do not depend on each other, so several grow at once.
    together = min(max(1, BATCH // 2 // (len(coded.low) * 2 + n)), len(start))
    batches = np.array_split(np.arange(len(start)), -(-len(start) // together))
    tree_of, row_of = np.divmod(np.arange(together * n), n)
    w = np.tile(rows.w, together)

    def add_trees(outputs: Ints) -> tuple[Growth, Floats, Floats, Floats, Floats, Floats]:
        own, size = slice(outputs[0], outputs[-1] + 1), len(outputs) * n
        target, totals = residual_target(residuals[own], rows.w, weights, noise)
        roots = Level.of_roots(len(outputs), tree_of[:size], row_of[:size], target)
        growth = Growth(coded, roots, depth)
        leaf, growth.reached = growth.reached, row_of[:0]
        weight = sum_by(leaf, w[:size], growth.nodes)
        top, bottom = sum_by(leaf, w[:size] * residuals[own].ravel(), growth.nodes), weight
        if curvatures is not None:
            bottom = sum_by(leaf, w[:size] * curvatures[own].ravel(), growth.nodes)
        value = top / np.where(bottom > LEAST_CURVATURE, bottom, np.inf)
        value *= learning_rate * leaf_factor(classes)
        scores[own] += value.take(leaf).reshape(-1, n)
        return growth, totals, weight, top, bottom, value

    losses, grown = [], []
    for done in range(rounds + 1):
        residuals, curvatures, loss = gradients(scores, goal, classes)
        losses.append((loss * rows.w).sum() / total_weight)
        if done < rounds:
            step = part_of(progress, done / rounds, (done + 1) / rounds)
            grown += in_parallel(add_trees, batches, step)
    totals, weight, top, bottom, value = (
        np.concatenate([[], *(parts[i] for parts in grown)]) for i in range(1, 6)
    )
    growths = [parts[0] for parts in grown]
    trees, order = as_trees(coded, growths, weight, np.square(totals / TOTAL) / unit)
    output = np.repeat(np.arange(len(trees)) % len(start), np.diff(trees.starts))
    return Boosting(
        trees.with_leaves(value[order], output),
        len(start),
        start,
        rows.classes,
        rows.class_weights,
        coded.edges,
        learning_rate,
        np.array(losses),
        top[order],
        bottom[order],
    )
