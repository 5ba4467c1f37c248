"""Orange's own Naive Bayes, with the counts behind its numbers, to compare ours with."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from Orange.classification import NaiveBayesLearner
from Orange.data import DiscreteVariable, Domain, Table
from Orange.statistics.contingency import get_contingencies

from ..methods.arrays import Floats
from ..methods.decision import softmax
from ..methods.threads import Progress

#: Orange's learner cannot be interrupted, so it is given about this many cells at a time.
CELLS_AT_A_TIME = 1_000_000


@dataclass(frozen=True)
class StockFeature:
    """One feature of Orange's own Naive Bayes, which cuts a numeric one into ranges."""

    variable: DiscreteVariable
    cut: bool
    counts: Floats  # classes by values
    log_factors: Floats  # ln(P(c | x) / P(c)), classes by values

    def value_index(self, value: float) -> int:
        """The index of a value, or of its range."""
        return bisect_right(self.variable.compute_value.points, value) if self.cut else int(value)


@dataclass(frozen=True)
class StockBayes:
    """The priors and the counts of Orange's own Naive Bayes."""

    priors: Floats
    features: dict[int, StockFeature]

    def known(self, query: Floats) -> dict[int, int]:
        """For each feature that Orange uses and the query has, the index of its value."""
        known = (j for j in self.features if np.isfinite(query[j]))
        return {j: self.features[j].value_index(query[j]) for j in known}

    def log_factors(self, known: dict[int, int]) -> Floats:
        """For each class, ln of the product of these values' factors."""
        factors = (self.features[j].log_factors[:, value] for j, value in known.items())
        return sum(factors, np.zeros(len(self.priors)))

    def log_products(self, query: Floats) -> Floats:
        """ln of each class's score."""
        with np.errstate(divide="ignore"):
            return np.log(self.priors) + self.log_factors(self.known(query))

    def posterior(self, query: Floats) -> Floats:
        """The probabilities that Orange predicts."""
        return softmax(self.log_products(query))


def fit_stock_bayes(data: Table, progress: Progress) -> StockBayes | None:
    """Trains Orange's learner, a few features at a time. None if it fails on this table."""
    learner, features = NaiveBayesLearner(), data.domain.attributes
    width = max(1, min(100, CELLS_AT_A_TIME // len(data)))
    priors, found = None, {}
    for start in range(0, len(features), width):
        progress(start / len(features))
        try:
            with np.errstate(all="ignore"):
                part = Domain(features[start : start + width], data.domain.class_var)
                table = learner.preprocess(data.transform(part))
                model = learner.fit_storage(table)
                counts = get_contingencies(table)
        except Exception:  # whatever goes wrong in there, the lesson goes on without it
            return None
        priors = model.class_prob
        variables = table.domain.attributes
        for var, own, logs in zip(variables, counts, model.log_cont_prob, strict=True):
            j = data.domain.index(var.name)
            found[j] = StockFeature(var, features[j].is_continuous, np.array(own), logs)
    return None if priors is None else StockBayes(priors, found)
