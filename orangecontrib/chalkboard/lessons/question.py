"""The case that a lesson predicts, and how a state keeps it: by name, to outlive its table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Table, Variable

from ..learners.checks import targets
from ..methods.arrays import Floats, Matrix, row_of


@dataclass(frozen=True)
class QueryInstance:
    """The case to predict: a value or NaN for each of the model's features.

    If it is a row of a table, `row` says which, and `truth` is that row's target.
    """

    values: Floats
    #: 0 for Data or 1 for Test Data, and the row.
    row: tuple[int, int] | None = None
    truth: float = np.nan
    message: str = ""
    #: The message's word counts, if they are a row's own and not to be read from its words.
    counts: Matrix = None

    @classmethod
    def from_row(cls, table: Table, row: int, test: bool = False) -> "QueryInstance":
        return cls(row_of(table.X, row), (int(test), row), targets(table)[row])

    @property
    def source(self) -> str | None:
        """“row 3”, if it is a row."""
        if self.row is None:
            return None
        return ("row {:,}", "row {:,} of the Test Data")[self.row[0]].format(self.row[1] + 1)


def stored_value(var: Variable, x: float) -> str | float | None:
    """A category's name, a number, or None for unknown."""
    return None if not math.isfinite(x) else var.values[int(x)] if var.is_discrete else float(x)


def restored_values(
    features: Sequence[Variable], stored: Mapping[str, object], otherwise: Floats
) -> Floats:
    """The stored values, and `otherwise` wherever one is absent or no longer fits its feature."""
    values = otherwise.copy()
    for j, var in enumerate(features):
        value = stored.get(var.name, otherwise)
        if value is None:
            values[j] = np.nan
        elif var.is_discrete and isinstance(value, str) and value in var.values:
            values[j] = var.values.index(value)
        elif var.is_continuous and isinstance(value, int | float):
            values[j] = value
    return values
