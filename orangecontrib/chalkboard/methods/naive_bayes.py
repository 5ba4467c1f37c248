"""Naïve Bayes: P(c | X) ∝ P(c) × ∏ P(x | c), added up as logarithms.

With α = 0 a count of zero makes a product zero. The posterior is then taken as the limit of
α → 0, in which that factor is α / count(c): the classes with the fewest such factors share the
probability, in proportion to what is left of their products. Where some class has none, that
is the ordinary answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints, Matrix, column, fill_blocks
from .counts import ValueSlots, count, histogram_edges
from .decision import decide
from .gaussians import Gaussians, fit_gaussians
from .threads import Progress, no_progress, part_of


@dataclass(frozen=True)
class Likelihoods:
    """Every clue's likelihood: rows by features by classes.

    `log` is 0 for a clue that is not `used`. Where `zero`, it is ln(1 / count(c)).
    """

    log: Floats
    zero: Bools
    used: Bools  # rows by features


@dataclass(frozen=True)
class NaiveBayes:
    """All that training found."""

    alpha: float
    class_counts: Floats
    slots: ValueSlots
    counts: Floats  # slots by classes
    gaussians: Gaussians

    @property
    def priors(self) -> Floats:
        return self.class_counts / self.class_counts.sum()

    @property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors)

    @cached_property
    def totals(self) -> Floats:
        """count(c) among the rows in which the feature is known: counted features by classes."""
        known = np.where(self._unknown_slots[:, None], 0, self.counts)
        return np.add.reduceat(known, self.slots.starts[:-1]) if len(known) else known

    @cached_property
    def fractions(self) -> tuple[Floats, Floats]:
        """count(x, c) + α and count(c) + α·|X|, for every slot and class.

        A class in which the feature is never known gets 1/|X|, which is what any α gives it.
        """
        totals = np.repeat(self.totals, self.slots.sizes + 1, axis=0)
        sizes = np.repeat(self.slots.sizes, self.slots.sizes + 1)[:, None]
        alpha = np.where(totals > 0, self.alpha, self.alpha or 1)
        top, bottom = self.counts + alpha, totals + alpha * sizes
        top[self._unknown_slots] = bottom[self._unknown_slots] = 1
        return top, bottom

    @cached_property
    def _unknown_slots(self) -> Bools:
        unknown = np.zeros(len(self.counts), dtype=bool)
        unknown[self.slots.starts[1:] - 1] = True
        return unknown

    @cached_property
    def _logs_and_zeros(self) -> tuple[Floats, Bools]:
        top, bottom = self.fractions
        return np.log(np.where(top == 0, 1, top)) - np.log(bottom), top == 0

    def factors(self, block: Floats) -> Likelihoods:
        """The terms that `products` adds up."""
        shape = (*block.shape, len(self.class_counts))
        log, zero, used = np.zeros(shape), np.zeros(shape, bool), np.zeros(block.shape, bool)
        logs, zeros = self._logs_and_zeros
        found, counted = self.slots.find(block), self.slots.columns
        log[:, counted], zero[:, counted] = logs[found], zeros[found]
        used[:, counted] = ~self._unknown_slots[found]
        values = block[:, self.gaussians.columns]
        used[:, self.gaussians.columns] = known = np.isfinite(values) & self.gaussians.usable
        for klass in range(shape[2]):
            density = self.gaussians.log_density(values, klass, slice(None))
            log[:, self.gaussians.columns, klass] = np.where(known, density, 0)
        return Likelihoods(log, zero, used)

    def products(self, block: Floats, words: Floats | None = None) -> tuple[Floats, Floats | None]:
        """ln(prior × likelihoods) and how many of them are zero, if any can be: classes by rows.

        `words` is the log likelihood of each row's text, in the same layout.
        """
        log = np.repeat(self.log_priors[:, None], len(block), axis=1)
        if words is not None:
            log += words
        zeros = None
        if len(self.slots.columns):
            sums = self.slots.add_up(block, self._addends)
            log += sums[: len(log)]
            if len(sums) > len(log):
                zeros = sums[len(log) :]
        if len(self.gaussians.columns):
            log += self.gaussians.log_likelihood(block)
        return log, zeros

    @cached_property
    def _addends(self) -> Floats:
        logs, zeros = self._logs_and_zeros
        return np.ascontiguousarray((np.hstack([logs, zeros]) if zeros.any() else logs).T)

    def surviving(self, log: Floats, zeros: Floats | None) -> Floats:
        """The log products, with −∞ for the classes that have more zeros than the fewest."""
        if zeros is None:
            return log
        return np.where(zeros > zeros[self.class_counts > 0].min(axis=0), -np.inf, log)

    def predict(self, x: Matrix, words: Floats | None = None) -> tuple[Floats, Floats]:
        """The label of each row, and its probabilities: rows by classes."""
        labels = np.empty(x.shape[0])
        posteriors = np.empty((len(self.class_counts), x.shape[0]))

        def predict_block(rows: slice, block: Floats) -> None:
            scores = self.surviving(
                *self.products(block, None if words is None else words[:, rows])
            )
            labels[rows], posteriors[:, rows] = decide(scores, self.class_counts)

        fill_blocks(predict_block, x)
        return labels, posteriors.T

    def contest(self, block: Floats, words: Floats | None = None) -> tuple[Ints, Ints, Floats]:
        """Each row's winner, its runner-up, and every clue's pull between the two.

        A pull is ln(P(x | winner) / P(x | runner-up)); it is infinite where one of them is zero.
        """
        log, zeros = self.products(block, words)
        winner, _ = decide(self.surviving(log, zeros), self.class_counts)
        rows = np.arange(len(block))
        behind = np.zeros_like(log) if zeros is None else zeros.copy()
        behind[self.class_counts == 0] = np.inf
        behind[winner, rows] = np.inf
        rival = np.where(behind == behind.min(axis=0), log, -np.inf).argmax(axis=0)
        factors = self.factors(block)
        pull = factors.log[rows, :, winner] - factors.log[rows, :, rival]
        wiped = factors.zero[rows, :, rival].astype(int) - factors.zero[rows, :, winner]
        return winner, rival, np.where(wiped == 0, pull, np.copysign(np.inf, wiped))


def fit_naive_bayes(
    x: Matrix,
    y: Ints,
    w: Floats,
    classes: int,
    sizes: Sequence[int | None],
    *,
    alpha: float = 0,
    bars: int | None = None,
    skip: Sequence[int] = (),
    progress: Progress = no_progress,
) -> NaiveBayes:
    """`sizes` holds each feature's number of values, or None for a numeric feature.

    Numeric features get bells or, given `bars`, histograms. Rows of weight 0 do not count.
    """
    skipped = set(skip)
    counted: list[int] = []
    counted_sizes, measured, edges = [], [], {}
    for j, size in enumerate(sizes):
        if j in skipped:
            continue
        if size is None:
            if bars is None:
                measured.append(j)
                continue
            progress(0)
            edges[len(counted)] = histogram_edges(column(x, j)[w > 0], bars)
            size = len(edges[len(counted)]) - 1
        counted.append(j)
        counted_sizes.append(size)
    slots = ValueSlots(
        np.array(counted, dtype=np.intp), np.array(counted_sizes, dtype=np.intp), edges
    )
    share = len(counted) / max(1, len(counted) + len(measured))
    return NaiveBayes(
        alpha,
        np.bincount(y, w, classes).astype(float),
        slots,
        count(x, y, w, classes, slots, part_of(progress, 0, share)),
        fit_gaussians(
            x, y, w, classes, np.array(measured, dtype=np.intp), part_of(progress, share, 1)
        ),
    )
