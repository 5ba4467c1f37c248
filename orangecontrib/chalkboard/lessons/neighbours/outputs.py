"""The neighbours, and the error by k, as Orange tables."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table

from ...methods.neighbours.ranking import NeighbourList
from ..dataset import Dataset
from .choosing import LeaveOneOutErrors


def neighbour_domain(dataset: Dataset) -> Domain:
    """The columns of `neighbour_table`."""
    return dataset.domain_with(["Distance", "Place", "Vote"])


def neighbour_table(dataset: Dataset, ranking: NeighbourList, domain: Domain) -> Table:
    """The rows that vote, each with its distance, place and vote."""
    own = slice(ranking.voters)
    columns = ranking.distance[own], ranking.place[own], ranking.vote[own]
    return dataset.table_with(domain, columns, "Neighbours", ranking.rows[own])


def error_table(dataset: Dataset, curve: LeaveOneOutErrors) -> Table:
    """The leave-one-out error at each k."""
    names = "k", "Error" if dataset.classes else "Mean squared error"
    values = np.column_stack([np.arange(1, len(curve.errors) + 1), curve.errors])
    table = Table.from_numpy(Domain([ContinuousVariable(name) for name in names]), values)
    table.name = "Error by k"
    return table
