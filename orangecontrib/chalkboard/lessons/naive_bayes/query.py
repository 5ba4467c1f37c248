"""One question put to one model: its numbers, each written once for all the steps to use."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from ...methods.arrays import Bools, Floats
from ...methods.decision import softmax
from ...methods.gaussians import log_normal_density
from ...methods.naive_bayes import Inference, NaiveBayes
from ...working.abridging import the_other
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Number,
    Select,
    Slip,
    joined,
    plain,
    say,
)
from ...working.numbers import (
    DIGITS,
    as_shown,
    asked,
    carried_digits,
    from_log,
    number,
    or_by_pencil,
    shown_digits,
)
from ..dataset import Dataset
from ..question import QueryInstance
from .notation import probability, value_name

MOST_CLASSES = 6
#: With more features than the first, the second says how many are written out.
MOST_FEATURES, STRONGEST_FEATURES = 16, 10
DECISION = "decision"
#: Log ratios smaller than this are rounding in floats.
NEGLIGIBLE = 1e-12

ALL_ROWS = "That divides by all the rows. Use the class's rows alone."
FLIPPED = (
    "That is the condition flipped. Look among the rows of the class, not those with the clue."
)
NOT_SMOOTHED = "That is not smoothed. Add α to every count."
NOT_NORMALISED = "That is the score. Normalise it: divide by the sum of the scores."


class NarratedInference(Inference):
    """An inference, for a row or for a message, with the `classes` that are written out."""

    dataset: Dataset
    question: QueryInstance
    classes: list[int]
    other_classes: list[int]
    has_gaussians = False

    @property
    def conclusion(self) -> tuple[str, ...]:
        """The blanks that the decision, and anything that hints at it, would give away."""
        return DECISION, *(f"posterior:{k}" for k in self.classes)

    def posterior_value(self, k: int) -> Number:
        """A posterior, which is an exact 0 or 1 only if a zero count makes it so."""
        alive, share = np.isfinite(self.scores), self.posteriors[k]
        if alive[k] and share < 1e-300:
            return from_log(self.log_posterior(k), rounded=True)
        opposed = alive[k] and alive.sum() > (len(self.tied) if k in self.tied else 0)
        return number(share, rounded=bool(opposed and (self.has_gaussians or share > 1 - 1e-9)))

    def posterior(self, k: int) -> Blank:
        """The blank for P(class | X)."""
        question, slips = probability(self.dataset.class_name(k), "X"), self._posterior_slips(k)
        carried = self._carried_posterior(k)
        return asked(f"posterior:{k}", question, self.posterior_value(k), carried, slips)

    def _carried_posterior(self, k: int) -> float | None:
        """What the shown digits lead to, where they are too few to lead to the same."""
        return None

    def _posterior_slips(self, k: int) -> list[Slip]:
        raise NotImplementedError


class RowInference(NarratedInference):
    """The inference for a table's row. `j` is a feature, `k` a class and `index` a value or bin."""

    def __init__(
        self, record: NaiveBayes, dataset: Dataset, question: QueryInstance, focus: int
    ) -> None:
        super().__init__(record, question.values)
        self.dataset, self.question = dataset, question
        self.counted = {int(j): f for f, j in enumerate(record.slots.columns)}
        self.measured = {int(j): f for f, j in enumerate(record.gaussians.columns)}
        self.switched_on = sorted([*self.counted, *self.measured])
        #: The feature that the pictures draw, if any is switched on.
        self.focus = next((j for j in (focus, *self.switched_on) if self.is_on(j)), None)
        self._indices = record.slots.find(self.values[None])[0] - record.slots.starts[:-1]
        self.has_gaussians = bool(self.used[record.gaussians.columns].any())
        ranked = sorted(
            self.present, key=lambda k: (k != self.winner, self.zeros[k], -self.log_coefficients[k])
        )
        self.classes, self.other_classes = sorted(ranked[:MOST_CLASSES]), ranked[MOST_CLASSES:]
        #: The features whose tables are shown, those whose likelihoods are, and the other factors.
        self.features = self._abridged(self.switched_on)
        self.written = self._abridged(np.flatnonzero(self.used).tolist())
        self.unwritten = np.setdiff1d(np.flatnonzero(self.used), self.written)

    def is_on(self, j: int) -> bool:
        """Whether the model uses the feature."""
        return j in self.counted or j in self.measured

    def strongest(self, features: list[int], most: int) -> list[int]:
        """In their own order, the focus and the features with the largest likelihood ratios."""
        ranked = sorted(features, key=lambda j: (j != self.focus, -abs(self.log_ratios[j])))
        return sorted(ranked[:most])

    def _abridged(self, features: list[int]) -> list[int]:
        few = len(features) <= MOST_FEATURES
        return features if few else self.strongest(features, STRONGEST_FEATURES)

    def table(self, j: int) -> Floats:
        """A counted feature's frequency table: values by classes."""
        return self.record.counts[self.record.slots.of_feature(self.counted[j])]

    def value(self, j: int, index: int) -> Inline:
        """The name of a counted feature's value or bin."""
        edges = self.record.slots.edges.get(self.counted[j])
        return value_name(self.dataset.features[j], edges, index)

    def value_index(self, j: int) -> int | None:
        """The question's value or bin, if the feature is counted and known."""
        return int(self._indices[self.counted[j]]) if j in self.counted and self.used[j] else None

    def commonest_values(self, j: int, most: int) -> list[int]:
        """At most `most` of a counted feature's values, in order, the question's among them."""
        totals = self.table(j).sum(axis=1)
        if (own := self.value_index(j)) is not None:
            totals[own] = np.inf
        return sorted(np.argsort(-totals, kind="stable")[:most].tolist())

    def observation(self, j: int) -> Inline:
        """“Outlook = Sunny” or, in a histogram, “length is 4 to 6”."""
        if (index := self.value_index(j)) is None or self.dataset.features[j].is_discrete:
            return self.dataset.clue(j, self.values[j])
        name = self.value(j, index)
        return self.dataset.feature(j), "\u00a0= " if isinstance(name, Number) else " is ", name

    def short_observation(self, j: int) -> Inline:
        """Just “Sunny”, as on a slide, where that cannot be taken for another feature's value."""
        value = self.dataset.value(j, self.values[j])
        text, texts = plain(value), [self.dataset.value(i, self.values[i]) for i in self.written]
        is_word = text.isalpha() and text.lower() not in ("yes", "no", "true", "false")
        return value if is_word and [*map(plain, texts)].count(text) == 1 else self.observation(j)

    def feature_in_class(self, j: int, k: int) -> Inline:
        """“length in salmon”."""
        dataset = self.dataset
        return say("{clue} in {klass}", clue=dataset.feature(j), klass=dataset.class_name(k))

    def link(
        self, content: Inline, k: int | None, j: int | None = None, index: int | None = None
    ) -> Link:
        """`content`, which lights these `rows` when it is clicked."""
        return Link(content, self.rows(k, j, index))

    def rows(self, k: int | None, j: int | None = None, index: int | None = None) -> Select:
        """The rows of class `k` in which feature `j` has this value or, with no `index`, any."""
        dataset = self.dataset
        conditions: list[Inline] = [] if k is None else [dataset.is_class(k)]
        if j is not None and index is not None:
            sign = " = " if dataset.features[j].is_discrete else " is "
            conditions.insert(0, (dataset.feature(j), sign, self.value(j, index)))
        elif j is not None and dataset.has_unknown[j]:
            conditions.append(say("{} is known", dataset.feature(j)))

        def test() -> Bools:
            passed = np.ones(len(dataset), dtype=bool) if k is None else dataset.y == k
            if j is None:
                return passed
            if index is None:
                return passed & np.isfinite(dataset.column(j))
            return passed & (self.record.slots.codes(self.counted[j], dataset.column(j)) == index)

        return dataset.select(joined(" and ", conditions) or "all the rows", test)

    def prior(self, k: int) -> Blank:
        """The blank for P(class), written as a fraction."""
        counts, question = self.record.class_counts, probability(self.dataset.class_name(k))
        share = Fraction(self.link(number(counts[k]), k), self.link(number(counts.sum()), None))
        return Blank(f"prior:{k}", question, number(self.record.priors[k]).value, share)

    @property
    def prior_keys(self) -> tuple[str, ...]:
        """The keys of the blanks for the priors."""
        return tuple(self.prior(k).key for k in self.classes)

    def mean_and_sd(self, j: int, k: int) -> tuple[Number, Number]:
        """μ and σ of a Gaussian, as they are written."""
        gaussians, f = self.record.gaussians, self.measured[j]
        return number(gaussians.mean[k, f], scale=gaussians.sd[k, f]), number(gaussians.sd[k, f])

    def likelihood_value(self, j: int, k: int) -> Number:
        """P(x | class) as a decimal."""
        return (
            number(0) if self.zero[j, k] else from_log(self.logs[j, k], rounded=j in self.measured)
        )

    def likelihood_factor(self, j: int, k: int) -> Inline:
        """P(x | class) as it stands in a product: a fraction of counts, or a density."""
        if (index := self.value_index(j)) is None:
            return self.link(self.likelihood_value(j, k), k, j)
        slot = self.record.slots.starts[self.counted[j]] + index
        top, bottom = (number(part[slot, k]) for part in self.record.fractions)
        return Fraction(self.link(top, k, j, index), self.link(bottom, k, j))

    def likelihood(self, j: int, k: int, content: Inline | None = None) -> Blank:
        """The blank for P(x | class), written as its factor unless there is other `content`."""
        key, content = likelihood_key(j, k), content or self.likelihood_factor(j, k)
        question = probability(self.observation(j), self.dataset.class_name(k))
        answer = self.likelihood_value(j, k).value
        if (index := self.value_index(j)) is None:
            mean, sd = (np.array([as_shown(part)]) for part in self.mean_and_sd(j, k))
            with np.errstate(all="ignore"):
                carried = float(np.exp(log_normal_density(self.values[[j]], mean, sd)[0]))
            return Blank(key, question, answer, content, carried)
        table, alpha = self.table(j), self.record.alpha
        counts, totals, size = table[index], self.record.totals[self.counted[j]], len(table)
        top = counts[k] + alpha
        ways = [
            ("all rows", top, totals.sum() + alpha * size, ALL_ROWS),
            ("flipped", counts[k], counts.sum(), FLIPPED),
        ]
        if alpha:
            cure = f"Below, add α for each of the clue's {size} values."
            for times in (0, 1, len(self.present)):
                ways.append(("denominator", top, totals[k] + alpha * times, cure))
            ways.append(("not smoothed", counts[k], totals[k], NOT_SMOOTHED))
        slips = tuple(Slip(name, float(a / b), cure) for name, a, b, cure in ways if b)
        return Blank(key, question, answer, content, slips=slips)

    def unwritten_factor(self, k: int) -> Number:
        """The likelihoods that are not written out, multiplied together."""
        if self.zero[self.unwritten, k].any():
            return number(0)
        return from_log(self.logs[self.unwritten, k].sum(), rounded=self.has_gaussians)

    def sum_of(self, logs: Floats) -> Number:
        """The sum of the scores that have these logarithms."""
        total = logsumexp(logs) if np.isfinite(logs).any() else -np.inf
        return from_log(total, rounded=self.has_gaussians, digits=carried_digits())

    @property
    def everyone(self) -> Number:
        """The number of rows that count."""
        return number(self.record.class_counts.sum())

    @cached_property
    def joint_counts(self) -> Floats | None:
        """With one counted clue, each class's rows that have it, if those are all that decides."""
        if len(used := np.flatnonzero(self.used)) != 1 or self.other_classes or self.record.alpha:
            return None
        j = int(used[0])
        if (index := self.value_index(j)) is None or self.dataset.has_unknown[j] or self.all_zero:
            return None
        return self.table(j)[index]

    def _carried_posterior(self, k: int) -> float | None:
        if shown_digits() >= DIGITS or self.all_zero:
            return None
        own, whole = (self.sum_of(self.log_products[of]) for of in ([k], self.present))
        return as_shown(own) / as_shown(whole) if as_shown(whole) else None

    def product(self, k: int) -> Blank:
        """The blank for a class's score: its prior times its likelihoods."""
        value, prior = self.sum_of(self.log_products[[k]]), self.record.priors[k]
        carried = as_shown(number(prior)) * as_shown(self.unwritten_factor(k))
        carried *= math.prod(as_shown(self.likelihood_value(j, k)) for j in self.written)
        cure = "The prior is left out. Multiply by it too."
        slips = [Slip("no prior", float(value.value) / prior, cure)]
        question = say("The score of {}", self.dataset.class_name(k))
        blank = asked(f"product:{k}", question, value, carried or None, slips)
        factors = (self.likelihood_value(j, k) for j in self.written)
        mixed = (
            as_shown(own) if j in self.measured else float(own.value)
            for j, own in zip(self.written, factors, strict=True)
        )
        blank = or_by_pencil(blank, prior * math.prod(mixed) * as_shown(self.unwritten_factor(k)))
        if (counts := self.joint_counts) is not None:
            return replace(blank, content=Fraction(number(counts[k]), self.everyone))
        return blank

    def _posterior_slips(self, k: int) -> list[Slip]:
        shares = softmax(self.scores[self.present] - self.record.log_priors[self.present])
        unweighted = float(shares[self.present.index(k)])
        return [
            Slip(
                "not normalised", float(self.sum_of(self.log_products[[k]]).value), NOT_NORMALISED
            ),
            Slip("no prior", unweighted, "The priors are left out of the scores."),
        ]

    def log_ratio_terms(self, features: list[int]) -> list[tuple[Inline, float]]:
        """What adds up to the log odds: the prior, these features, and the others as one."""
        terms: list[tuple[Inline, float]] = [("The prior", self.log_ratio(self.record.log_priors))]
        terms += [(self.observation(j), self.log_ratios[j]) for j in features]
        if len(others := np.setdiff1d(np.flatnonzero(self.used), features)):
            terms.append((the_other(len(others), "clue", start=True), self.joint_log_ratio(others)))
        return terms


def likelihood_key(j: int, k: int) -> str:
    """The key of the blank for a feature's likelihood in a class."""
    return f"likelihood:{j}:{k}"


def count_key(j: int, k: int) -> str:
    """The key of the blank for the rows of a class that have the question's value."""
    return f"count:{j}:{k}"
