"""AdaBoost: each stump is fitted to the rows reweighted towards the last one's mistakes.

    ε = the weight of the rows that the stump gets wrong
    α = ½ ln((1 − ε)/ε) + ½ ln(K − 1)
    w ← w × e^α if wrong, w × e^−α if right, and then all are divided by their sum Z

Each stump adds its α to the class that it votes for.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from .arrays import Bools, Floats, Ints, sum_by
from .decision import softmax
from .ensemble import WEIGHTED_ERROR, Ensemble, EnsembleCriterion, TrainingRows
from .splits.binary import BinaryTreeGrower, as_trees
from .splits.criteria import TIE, SplitStatistics, first_best, whole_weights
from .splits.histograms import HistogramBuilder
from .splits.levels import TreeLevel
from .threads import Progress

#: A stump with no mistakes would get an infinite α. It gets that of this error.
LEAST_ERROR = 1e-10


@dataclass(frozen=True)
class AdaBoost(Ensemble):
    """A weighted vote of stumps, with each round's ε, α and Z."""

    BY_ROUND = ("errors", "alphas", "sums")

    errors: Floats
    alphas: Floats
    sums: Floats  # Z
    #: Why it stopped before its last round, if it did.
    ending: Literal["perfect", "chance"] | None

    @property
    def criterion(self) -> EnsembleCriterion:
        return WEIGHTED_ERROR

    def tree_target(
        self, k: int, output: int, y: Floats, w: Floats, scores: Callable[[int], Floats]
    ) -> tuple[Floats, Floats]:
        """The weights are scaled to a mean of 1."""
        return y, self.weights(w / w.sum(), scores(k - 1), y, k - 1) * len(w)

    def estimates(self, scores: Floats, rounds: int | Ints) -> Floats:
        """P ∝ e^(2 × votes), the probabilities at which these votes minimise AdaBoost's loss."""
        return softmax(2 * scores) if np.any(rounds) else self.priors(scores)

    def weights(self, first: Floats, scores: Floats, y: Floats, rounds: int) -> Floats:
        """The rows' weights after so many rounds, from their `first` weights and their votes."""
        right, alphas = scores[y.astype(np.intp), np.arange(len(y))], self.alphas[:rounds]
        return first * np.exp(alphas.sum() - 2 * right - np.log(self.sums[:rounds]).sum())

    def at_round(self, rounds: int) -> Self:
        ending = self.ending if rounds == self.rounds else None
        return replace(super().at_round(rounds), ending=ending)


def chance_error(classes: int) -> float:
    """The error of guessing, which a stump has to beat."""
    return 1 - 1 / classes


def weight_factors(alpha: float, wrong: Bools) -> Floats:
    """What each row's weight is multiplied by: e^α if it is wrong, and else e^−α."""
    return np.exp([-alpha, alpha]).take(wrong)


def stump_votes(leaf: Ints, y: Ints, w: Floats, nodes: int, classes: int) -> tuple[Ints, Floats]:
    """The first of the heaviest classes in each node, and the node's weight."""
    weights = sum_by(leaf * classes + y, w, nodes * classes).reshape(nodes, classes)
    return first_best(weights, TIE * weights.sum()), weights.sum(axis=1)


def fit_adaboost(rows: TrainingRows, rounds: int, progress: Progress) -> AdaBoost:
    """Fits up to so many stumps. It stops at one that is perfect, or no better than chance."""
    classes, y, w = len(rows.classes), rows.y.astype(np.intp), rows.w / rows.w.sum()
    counter = HistogramBuilder(rows.coded)
    stumps: list[BinaryTreeGrower] = []
    node_votes: list[Ints] = [y[:0]]
    node_weights: list[Floats] = [w[:0]]
    errors, alphas, sums = [], [], []
    ending: Literal["perfect", "chance"] | None = None
    while len(stumps) < rounds and ending is None:
        progress(len(stumps) / rounds)
        target = SplitStatistics.of(WEIGHTED_ERROR.purity, classes, y, whole_weights(w, 1)[0])
        stump = BinaryTreeGrower(counter, 1)
        leaf = stump.grow(TreeLevel.of_table(target))
        votes, weights = stump_votes(leaf, y, w, stump.nodes, classes)
        wrong = votes.take(leaf) != y
        error = float((w * wrong).sum())
        if error and error >= chance_error(classes) - TIE:
            ending = "chance"
            break
        odds = (1 - (error or LEAST_ERROR)) / (error or LEAST_ERROR)
        alpha = 0.5 * math.log(odds) + 0.5 * math.log(max(classes - 1, 1))
        w = w * weight_factors(alpha, wrong)
        stumps.append(stump)
        node_votes.append(votes)
        node_weights.append(weights)
        errors.append(error)
        alphas.append(alpha)
        sums.append(w.sum())
        w /= sums[-1]
        if not error:
            ending = "perfect"
    trees, order = as_trees(rows.coded, stumps, np.concatenate(node_weights), 0)
    value, output = np.repeat(alphas, np.diff(trees.starts)), np.concatenate(node_votes)[order]
    # A stump that votes alike on both sides owes nothing to its feature.
    asks, gain = np.flatnonzero(trees.feature >= 0), np.zeros(len(value))
    gain[asks] = value[asks] * (output[asks + 1] != output[asks + 2])
    trees = replace(trees, gain=gain).with_leaves(value, output)
    shared = trees, 1, np.zeros(classes), rows.classes, rows.class_weights, rows.coded.edges
    return AdaBoost(*shared, np.array(errors), np.array(alphas), np.array(sums), ending)
