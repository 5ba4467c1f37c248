"""The neighbours, and the error by k, as Orange tables."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table

from ..sheet import Sheet
from .choosing import Curve
from .scene import Ranking


def neighbour_domain(sheet: Sheet) -> Domain:
    return sheet.domain_with(["Distance", "Place", "Vote"])


def neighbour_table(sheet: Sheet, ranking: Ranking, domain: Domain) -> Table:
    own = slice(ranking.voters)
    columns = ranking.distance[own], ranking.place[own], ranking.vote[own]
    return sheet.table_with(domain, columns, "Neighbours", ranking.rows[own])


def error_table(sheet: Sheet, curve: Curve) -> Table:
    names = "k", "Error" if sheet.classes else "Mean squared error"
    values = np.column_stack([np.arange(1, len(curve.errors) + 1), curve.errors])
    table = Table.from_numpy(Domain([ContinuousVariable(name) for name in names]), values)
    table.name = "Error by k"
    return table
