"""The search's intermediate numbers, in full, as Orange tables."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ...methods.arrays import finite
from ...methods.thresholds import FeatureRanking
from ..dataset import Dataset
from .search import ThresholdSearch

ERRORS = Domain([ContinuousVariable(name) for name in ("Threshold", "Error", "Share of the cost")])
RANKING = Domain(
    [*map(ContinuousVariable, ("Error", "Threshold"))], None, [StringVariable("Feature")]
)


def error_table(search: ThresholdSearch) -> Table:
    """A row for every midpoint. Error gives each side its plain majority, whatever the costs."""
    errors = search.sweep.loss_shares(np.ones(len(search.costs)))
    table = Table.from_numpy(ERRORS, np.column_stack([search.thresholds, errors, search.losses]))
    table.name = "Errors"
    return table


def ranking_table(dataset: Dataset, found: FeatureRanking) -> Table:
    """A row for every feature, from the best down."""
    numbers = np.array([(found.losses[j], found.thresholds[j]) for j in found.order], dtype=float)
    names = np.array([[dataset.features[j].name] for j in found.order], dtype=object)
    table = Table.from_numpy(RANKING, finite(numbers), metas=names)
    table.name = "Ranking"
    return table
