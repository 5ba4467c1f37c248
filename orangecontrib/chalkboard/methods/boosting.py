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

from .arrays import Floats, sum_by
from .decision import softmax
from .ensemble import Ensemble, Rows
from .growing import Loop, centred, grow_in_turn
from .threads import Progress
from .trees import Trees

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


def fit_boosting(
    rows: Rows, rounds: int, learning_rate: float, depth: int, progress: Progress
) -> Boosting:
    classes, start = len(rows.classes), starting_scores(rows)
    goal, total_weight, weighted = goals(rows.y, classes), rows.w.sum(), not (rows.w == 1).all()
    trees: list[Trees] = []
    losses: list[float] = []
    tops: list[Floats] = [np.zeros(0)]
    bottoms: list[Floats] = [np.zeros(0)]

    def weigh(values: Floats) -> Floats:
        return values * rows.w if weighted else values

    def boost() -> Loop:
        scores = np.repeat(start[:, None], len(rows.y), axis=1)
        for done in range(rounds + 1):
            residuals, curvatures, loss = gradients(scores, goal, classes)
            losses.append(weigh(loss).sum() / total_weight)
            for output in range(len(scores) if done < rounds else 0):
                progress(len(trees) / rounds / len(scores))
                tree = yield residuals[output]
                leaf = tree.leaves(rows.columns)[0]
                size = len(tree.feature)
                top = sum_by(leaf, weigh(residuals[output]), size)
                bottom = sum_by(
                    leaf, rows.w if curvatures is None else weigh(curvatures[output]), size
                )
                value = np.divide(top, bottom, out=np.zeros(size), where=bottom > LEAST_CURVATURE)
                value *= learning_rate * leaf_factor(classes)
                scores[output] += value[leaf]
                trees.append(tree.with_leaves(value, output))
                tops.append(top)
                bottoms.append(bottom)

    grow_in_turn(rows.coded, rows.w, depth, boost())
    grown = Trees.join(trees)
    return Boosting(
        centred(grown, rows.columns) if rows.coded.exact else grown,
        len(start),
        start,
        rows.classes,
        rows.class_weights,
        rows.coded.bins,
        learning_rate,
        np.array(losses),
        np.concatenate(tops),
        np.concatenate(bottoms),
    )
