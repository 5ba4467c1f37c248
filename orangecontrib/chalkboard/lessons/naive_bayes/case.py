"""One query put to one model: its numbers, each written once for all the steps to use."""

import math
from functools import cached_property

import numpy as np
from Orange.data import Variable
from scipy.special import logsumexp

from ...methods.arrays import Bools, Floats
from ...methods.decision import leaders, softmax
from ...methods.naive_bayes import NaiveBayes
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Name,
    Number,
    Select,
    Slip,
    joined,
    plain,
    say,
)
from ...working.numbers import CARRIED_DIGITS, as_shown, asked, from_log, number
from ..dataset import Dataset, value_of
from ..question import Question

MOST_CLASSES = 6
#: With more clues than the first, the second says how many are written out.
MOST_CLUES, STRONGEST_CLUES = 16, 10
DECISION = "decision"
#: Without the joiner, a line could break after the bar.
BAR = "\u00a0|\u2060\u00a0"


def probability(event: Inline, given: Inline = ()) -> Inline:
    return ("P(", event, BAR, given, ")") if given else ("P(", event, ")")


def value_name(var: Variable, edges: Floats | None, index: int) -> Inline:
    """The name of a categorical feature's value, or the range of a histogram's bar."""
    if edges is None:
        return value_of(var, index)
    if len(edges) == 2:
        return "any value"
    if (np.diff(edges) == 1).all() and edges[0] % 1 == 0.5:  # a bar for each whole number
        whole = number(edges[index] + 0.5)
        return (
            say("{} or less", whole)
            if index == 0
            else say("{} or more", whole)
            if index == len(edges) - 2
            else whole
        )
    width = edges[1] / 2 - edges[0] / 2 or edges[2] / 2 - edges[1] / 2
    low, high = (
        value_of(var, e) if var.is_time else number(e, scale=width)
        for e in edges[index : index + 2]
    )
    if index == 0:
        return say("under {}", high)
    return say("{} or more", low) if index == len(edges) - 2 else say("{} to {}", low, high)


class NaiveBayesQuery:
    def __init__(
        self, record: NaiveBayes, dataset: Dataset, question: Question, focus: int
    ) -> None:
        self.record, self.dataset, self.question, self.query = (
            record,
            dataset,
            question,
            question.values,
        )
        self.counted = {int(j): f for f, j in enumerate(record.slots.columns)}
        self.measured = {int(j): f for f, j in enumerate(record.gaussians.columns)}
        self.switched_on = sorted([*self.counted, *self.measured])
        #: The feature that the pictures draw, if any is switched on.
        self.focus = next((j for j in (focus, *self.switched_on) if self.is_on(j)), None)

        block = self.query[None]
        self._value_indices = record.slots.find(block)[0] - record.slots.starts[:-1]
        factors = record.factors(block)
        self.logs, self.zero, self.used = factors.log[0], factors.zero[0], factors.used[0]
        log, zeros = record.products(block)
        self.zeros = np.zeros(len(log), dtype=int) if zeros is None else zeros[:, 0].astype(int)
        #: ln of each product with its zeros written as α/count(c), and the αs taken out.
        self.log_rest: Floats = log[:, 0]
        self.scores: Floats = record.surviving(log, zeros)[:, 0]
        self.posteriors: Floats = record.predict(block)[1][0]
        winner, rival, pulls = record.contest(block)
        self.winner, self.rival, self.pulls = int(winner[0]), int(rival[0]), pulls[0]
        self.tied = np.flatnonzero(leaders(self.scores)).tolist()
        self.present: list[int] = np.flatnonzero(record.class_counts).tolist()
        self.all_zero = bool(self.zeros[self.present].all())
        self.has_gaussians = bool(self.used[record.gaussians.columns].any())

        ranked = sorted(self.present, key=lambda k: (k != self.winner, self.zeros[k], -log[k, 0]))
        self.classes, self.other_classes = sorted(ranked[:MOST_CLASSES]), ranked[MOST_CLASSES:]
        self.features = self._strongest(self.switched_on)
        self.clues = self._strongest(np.flatnonzero(self.used).tolist())
        self.other_clues = np.setdiff1d(np.flatnonzero(self.used), self.clues)

    def is_on(self, j: int) -> bool:
        return j in self.counted or j in self.measured

    def _strongest(self, features: list[int]) -> list[int]:
        if len(features) <= MOST_CLUES:
            return features
        ranked = sorted(features, key=lambda j: (j != self.focus, -abs(self.pulls[j])))
        return sorted(ranked[:STRONGEST_CLUES])

    # Names

    def value(self, j: int, index: int) -> Inline:
        return value_name(
            self.dataset.features[j], self.record.slots.edges.get(self.counted[j]), index
        )

    def value_index(self, j: int) -> int | None:
        """Which of a counted feature's values, or bars, the query has."""
        if not self.used[j]:
            return None
        return int(self._value_indices[self.counted[j]])

    def clue(self, j: int) -> Inline:
        """What was counted: the value or, in a histogram, its bar."""
        index = self.value_index(j) if j in self.counted else None
        if index is None or self.dataset.features[j].is_discrete:
            return self.dataset.clue(j, self.query[j])
        bar = self.value(j, index)
        return (
            self.dataset.feature(j),
            "\u00a0= " if isinstance(bar, Number) else " is ",
            bar,
        )

    def short_clue(self, j: int) -> Inline:
        """Just “Sunny”, as on a slide, where that cannot be taken for another clue."""
        values = [plain(self.dataset.value(i, self.query[i])) for i in self.clues]
        value = values[self.clues.index(j)]
        telling = value.isalpha() and value.lower() not in ("yes", "no", "true", "false")
        return (
            self.dataset.value(j, self.query[j])
            if telling and values.count(value) == 1
            else self.clue(j)
        )

    # Rows

    def rows_link(
        self, content: Inline, k: int | None, j: int | None = None, index: int | None = None
    ) -> Link:
        return Link(content, self.rows(k, j, index))

    def rows(self, k: int | None, j: int | None = None, index: int | None = None) -> Select:
        """The rows of class `k` in which feature `j` has this value or, with no `index`, any."""
        dataset = self.dataset
        conditions: list[Inline] = [] if k is None else [dataset.is_class(k)]
        if j is not None and index is not None:
            sign = " = " if dataset.features[j].is_discrete else " is "
            conditions.insert(0, (dataset.feature(j), sign, self.value(j, index)))
        elif j is not None and dataset.has_unknown[j]:
            conditions.append((dataset.feature(j), " is known"))

        def test() -> Bools:
            passed = np.ones(len(dataset), dtype=bool) if k is None else dataset.y == k
            if j is None:
                return passed
            if index is None:
                return passed & np.isfinite(dataset.column(j))
            return passed & (self.record.slots.codes(self.counted[j], dataset.column(j)) == index)

        return dataset.select(joined(" and ", conditions) or "all the rows", test)

    # Numbers

    def prior_fraction(self, k: int) -> Fraction:
        counts = self.record.class_counts
        return Fraction(
            self.rows_link(number(counts[k]), k), self.rows_link(number(counts.sum()), None)
        )

    def prior(self, k: int, content: Inline | None = None) -> Blank:
        question = probability(self.dataset.class_name(k))
        answer = number(self.record.priors[k]).value
        return Blank(f"prior:{k}", question, answer, content or self.prior_fraction(k))

    def slot(self, j: int, index: int) -> int:
        return int(self.record.slots.starts[self.counted[j]]) + index

    def likelihood_value(self, j: int, k: int) -> Number:
        if self.zero[j, k]:
            return number(0)
        return from_log(self.logs[j, k], rounded=j in self.measured)

    def likelihood_factor(self, j: int, k: int) -> Inline:
        """A fraction of counts, or the height of a bell."""
        if (index := self.value_index(j) if j in self.counted else None) is None:
            return self.rows_link(self.likelihood_value(j, k), k, j)
        top, bottom = (part[self.slot(j, index), k] for part in self.record.fractions)
        return Fraction(
            self.rows_link(number(top), k, j, index), self.rows_link(number(bottom), k, j)
        )

    def likelihood(self, j: int, k: int, content: Inline | None = None) -> Blank:
        question = probability(self.clue(j), self.dataset.class_name(k))
        answer = self.likelihood_value(j, k).value
        content = content or self.likelihood_factor(j, k)
        if (index := self.value_index(j) if j in self.counted else None) is None:
            return Blank(
                likelihood_key(j, k), question, answer, content, self._carried_height(j, k)
            )
        record, f = self.record, self.counted[j]
        counts, totals, alpha = record.counts[self.slot(j, index)], record.totals[f], record.alpha
        top, size = counts[k] + alpha, int(record.slots.sizes[f])
        ways = [
            (
                "all rows",
                top,
                totals.sum() + alpha * size,
                "That divides by all the rows. Use the class's rows alone.",
            ),
            (
                "flipped",
                counts[k],
                counts.sum(),
                "That is the condition flipped. Look among the rows of the class, not those with "
                "the clue.",
            ),
        ]
        if alpha:
            below = f"Below, add α for each of the clue's {size} values."
            ways += [
                ("denominator", top, totals[k] + alpha * n, below)
                for n in (0, 1, len(self.present))
            ]
            ways.append(
                (
                    "not smoothed",
                    counts[k],
                    totals[k],
                    "That is not smoothed. Add α to every count.",
                )
            )
        slips = tuple(Slip(name, float(a / b), story) for name, a, b, story in ways if b)
        return Blank(likelihood_key(j, k), question, answer, content, slips=slips)

    def _carried_height(self, j: int, k: int) -> float | None:
        if j not in self.measured or not self.used[j]:
            return None
        mean, sd = (
            part[k, self.measured[j]]
            for part in (self.record.gaussians.mean, self.record.gaussians.sd)
        )
        mean, sd = as_shown(number(mean, scale=sd)), as_shown(number(sd))
        with np.errstate(all="ignore"):
            return float(
                np.exp(-0.5 * np.square((self.query[j] - mean) / sd)) / (sd * np.sqrt(2 * np.pi))
            )

    def other_clues_factor(self, k: int) -> Number:
        """The likelihoods that are not written out, multiplied together."""
        if self.zero[self.other_clues, k].any():
            return number(0)
        return from_log(self.logs[self.other_clues, k].sum(), rounded=self.has_gaussians)

    def product_value(self, classes: list[int]) -> Number:
        """The products of these classes, added up."""
        logs = np.where(self.zeros > 0, -np.inf, self.log_rest)[classes]
        return self.from_logs(logs)

    def from_logs(self, logs: Floats) -> Number:
        total = logsumexp(logs) if np.isfinite(logs).any() else -np.inf
        return from_log(total, rounded=self.has_gaussians, digits=CARRIED_DIGITS)

    def product(self, k: int) -> Blank:
        value = self.product_value([k])
        prior, score = self.record.priors[k], float(value.value)
        carried = as_shown(number(prior)) * as_shown(self.other_clues_factor(k))
        carried *= math.prod(as_shown(self.likelihood_value(j, k)) for j in self.clues)
        slip = Slip("no prior", score / prior, "The prior is left out. Multiply by it too.")
        return asked(
            f"product:{k}",
            say("The score of {}", self.dataset.class_name(k)),
            value,
            carried or None,
            [slip],
        )

    def posterior_value(self, k: int) -> Number:
        alive, share = np.isfinite(self.scores), self.posteriors[k]
        if alive[k] and share < 1e-300:
            return from_log(self.scores[k] - logsumexp(self.scores), rounded=True)
        contested = alive[k] and alive.sum() > len(self.tied) * (k in self.tied)
        return number(share, rounded=bool(contested and (self.has_gaussians or share > 1 - 1e-9)))

    def posterior(self, k: int) -> Blank:
        value = self.posterior_value(k)
        unweighted = softmax(self.scores[self.present] - self.record.log_priors[self.present])
        slips = [
            Slip(
                "not normalised",
                float(self.product_value([k]).value),
                "That is the score. Normalise it: divide by the sum of the scores.",
            ),
            Slip(
                "no prior",
                float(unweighted[self.present.index(k)]),
                "The priors are left out of the scores.",
            ),
        ]
        return asked(
            f"posterior:{k}", probability(self.dataset.class_name(k), "X"), value, slips=slips
        )

    @cached_property
    def conclusion(self) -> tuple[str, ...]:
        """The blanks that the decision, and anything that hints at it, would give away."""
        return DECISION, *(f"posterior:{k}" for k in self.classes)

    @property
    def target(self) -> Name:
        return Name(self.dataset.target.name)


def likelihood_key(j: int, k: int) -> str:
    return f"likelihood:{j}:{k}"


def count_key(j: int, k: int) -> str:
    return f"count:{j}:{k}"
