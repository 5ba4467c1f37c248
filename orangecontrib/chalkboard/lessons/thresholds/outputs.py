"""The search's intermediate numbers, in full, as Orange tables."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ...methods.arrays import finite
from ..dataset import Dataset
from .one_feature import FeatureRanking
from .search import ThresholdSearch

ERRORS = Domain([ContinuousVariable(name) for name in ("Threshold", "Error", "Share of the cost")])
RANKING = Domain(
    [ContinuousVariable("Error"), ContinuousVariable("Threshold")],
    None,
    [StringVariable("Feature")],
)


def error_table(search: ThresholdSearch) -> Table:
    """At every midpoint. Error gives each side its plain majority, whatever the costs."""
    errors = search.sweep.losses(np.ones(len(search.costs))) / search.totals.sum()
    table = Table.from_numpy(ERRORS, np.column_stack([search.thresholds, errors, search.losses]))
    table.name = "Errors"
    return table


def ranking_table(dataset: Dataset, found: FeatureRanking) -> Table:
    numbers = np.array([(found.losses[j], found.thresholds[j]) for j in found.order], dtype=float)
    names = np.array([[dataset.features[j].name] for j in found.order], dtype=object)
    table = Table.from_numpy(RANKING, finite(numbers), metas=names)
    table.name = "Ranking"
    return table
