"""AdaBoost: each stump is fitted to the rows reweighted towards the last one's mistakes.

    ε = the weight of the rows that the stump gets wrong
    α = ½ ln((1 − ε)/ε) + ½ ln(K − 1)
    w ← w × e^α if wrong, w × e^−α if right, and then all are divided by their sum Z

Each stump adds its α to the class that it votes for.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from .arrays import Floats, Ints, sum_by
from .decision import softmax
from .ensemble import Ensemble, TrainingRows
from .splits.binary import BinaryTreeGrower, as_trees
from .splits.criteria import TIE, SplitTarget, by_error, first_best, whole_weights
from .splits.histograms import HistogramBuilder
from .splits.levels import TreeLevel
from .threads import Progress

#: A stump with no mistakes would get an infinite α. It gets that of this error.
LEAST_ERROR = 1e-10


@dataclass(frozen=True)
class AdaBoost(Ensemble):
    BY_ROUND = ("errors", "alphas", "sums")

    errors: Floats
    alphas: Floats
    sums: Floats  # Z
    #: Why it stopped before its last round, if it did.
    ending: Literal["perfect", "chance"] | None

    def estimates(self, scores: Floats, rounds: int) -> Floats:
        """P ∝ e^(2 × votes), the probabilities at which these votes minimise AdaBoost's loss."""
        if not rounds:
            return scores * 0 + (self.class_weights / self.class_weights.sum())[:, None]
        return softmax(2 * scores)

    def weights(self, first: Floats, scores: Floats, y: Ints, rounds: int) -> Floats:
        """The rows' weights after so many rounds, from their `first` weights and their votes."""
        right = scores[y, np.arange(len(y))]
        return first * np.exp(
            self.alphas[:rounds].sum() - 2 * right - np.log(self.sums[:rounds]).sum()
        )

    def at_round(self, rounds: int) -> Self:
        return replace(
            super().at_round(rounds), ending=self.ending if rounds == self.rounds else None
        )


def alpha_of(error: float, classes: int) -> float:
    error = error or LEAST_ERROR
    return 0.5 * math.log((1 - error) / error) + 0.5 * math.log(max(classes - 1, 1))


def heaviest(weights: Floats) -> Ints:
    """For each line of class weights, which add up to 1 in all, the first of the heaviest."""
    return first_best(weights, TIE)


def fit_adaboost(rows: TrainingRows, rounds: int, progress: Progress) -> AdaBoost:
    classes, y, w = len(rows.classes), rows.labels, rows.w / rows.w.sum()
    counter = HistogramBuilder(rows.coded)
    stumps: list[BinaryTreeGrower] = []
    leaves: list[Floats] = [np.zeros((0, classes))]
    errors, alphas, sums = [], [], []
    ending: Literal["perfect", "chance"] | None = None
    while len(stumps) < rounds and ending is None:
        progress(len(stumps) / rounds)
        target = SplitTarget.of(by_error, classes, y, whole_weights(w, 1)[0])
        stump = BinaryTreeGrower(counter, 1)
        leaf = stump.grow(TreeLevel.of_table(target))
        weights = sum_by(leaf * classes + y, w, stump.nodes * classes).reshape(-1, classes)
        wrong = heaviest(weights).take(leaf) != y
        error = float((w * wrong).sum())
        if error and error >= 1 - 1 / classes - TIE:
            ending = "chance"
            break
        alpha = alpha_of(error, classes)
        w = w * np.exp([-alpha, alpha]).take(wrong)
        stumps.append(stump)
        leaves.append(weights)
        errors.append(error)
        alphas.append(alpha)
        sums.append(w.sum())
        w /= sums[-1]
        if not error:
            ending = "perfect"
    weights = np.concatenate(leaves)
    trees, order = as_trees(rows.coded, stumps, weights.sum(axis=1), 0)
    value, output = np.repeat(alphas, np.diff(trees.starts)), heaviest(weights[order])
    # A stump that votes alike on both sides owes nothing to its feature.
    asks, gain = np.flatnonzero(trees.feature >= 0), np.zeros(len(value))
    gain[asks] = value[asks] * (output[asks + 1] != output[asks + 2])
    return AdaBoost(
        replace(trees, gain=gain).with_leaves(value, output),
        1,
        np.zeros(classes),
        rows.classes,
        rows.class_weights,
        rows.coded.edges,
        np.array(errors),
        np.array(alphas),
        np.array(sums),
        ending,
    )
