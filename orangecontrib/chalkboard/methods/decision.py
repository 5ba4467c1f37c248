"""From one score per class to probabilities and a label. Scores are classes by rows."""

import numpy as np

from .arrays import Bools, Floats, Ints

#: Scores this close, relative to their size, differ only by rounding.
TIE = 1e-13


def leaders(scores: Floats) -> Bools:
    """The classes that share each row's highest score."""
    best = scores.max(axis=0)
    return scores >= best - TIE * (1 + np.abs(best))


def choose(tied: Bools, class_weights: Floats) -> Ints:
    """The leading class of each row. A tie goes to the commoner class, then to the first listed."""
    preferred = np.argsort(class_weights[::-1], kind="stable")
    order = len(class_weights) - 1 - preferred  # from the least preferred class to the most
    rank = np.argsort(order).astype(np.int16)
    return order[(tied * rank[:, None]).max(axis=0)]


def softmax(scores: Floats) -> Floats:
    """exp(score) / Σ exp(score), without overflow."""
    shares = np.exp(scores - scores.max(axis=0))
    shares /= shares.sum(axis=0)
    return shares


def decide(log_scores: Floats, class_weights: Floats) -> tuple[Ints, Floats]:
    """Labels, and probabilities in which tied classes are exactly equal."""
    tied = leaders(log_scores)
    if np.count_nonzero(tied) > tied.shape[1]:
        log_scores = np.where(tied, log_scores.max(axis=0), log_scores)
    return choose(tied, class_weights), softmax(log_scores)
