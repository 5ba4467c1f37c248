"""Columns that name or number the rows. They tell nothing about new rows."""

import re

import numpy as np
from Orange.data import Domain, Table, Variable

from ..methods.arrays import Floats, column

_COUNTED = (
    "row|record|case|obs|s|sr|sl|serial|roll|user|cust|customer|client|patient|student|employee|"
    "emp|member|passenger|order|invoice|account|sample|subject"
)
#: Names that leave no doubt, once they are cut into words of small letters.
_CLEAR = re.compile(
    r"(.* )?(id|uid|uuid|guid)( (no|nr|num|number|code))?|id .*|"
    rf"({_COUNTED})? ?(no|nr|num|number|#)|({_COUNTED})(?<!^s)(?<!^sl)id|"
    r"row|rownames?|row names?|index|idx|unnamed 0"
)
#: Such as “Policy number”, but also “Atomic number”, so they take a longer table to believe.
_LIKELY = re.compile(r".* (no|nr|number)")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")
_HINT = re.compile(r"id|n[or]|num|#|row|index|unnamed", re.IGNORECASE)
FEWEST_ROWS, FEWEST_ROWS_IF_LIKELY = 3, 30
#: Real tables repeat the odd ID.
SHARE_DISTINCT = 0.85


def fewest_rows(var: Variable) -> int | None:
    """How many rows it takes to believe that this is an ID, or None if its name does not say so."""
    if var.is_time or not _HINT.search(var.name) or var.attributes.get("bow-feature"):
        return None
    words = " ".join(_WORD.findall(var.name[-60:])).lower()
    if _CLEAR.fullmatch(words):
        return FEWEST_ROWS
    return FEWEST_ROWS_IF_LIKELY if _LIKELY.fullmatch(words) else None


def id_columns(data: Table) -> list[Variable]:
    """The features whose name and values both say ID."""
    return [
        var
        for j, var in enumerate(data.domain.attributes)
        if (fewest := fewest_rows(var)) and _own_in_each_row(var, column(data.X, j), fewest)
    ]


def _own_in_each_row(var: Variable, values: Floats, fewest: int) -> bool:
    """An ID is a whole number, unless it has been rescaled."""
    known = values[np.isfinite(values)]
    if len(known) < max(fewest, len(values) / 2) or ((known % 1).any() and not var.compute_value):
        return False
    return len(np.unique(known)) >= SHARE_DISTINCT * len(known)


def counts_the_rows(values: Floats) -> bool:
    """1, 2, 3 and so on, which may be an ID under any name, or a textbook's x."""
    return len(values) >= 10 and bool((np.diff(values) == 1).all())


def set_aside(data: Table, ids: list[Variable]) -> Table:
    """With these features among the metas."""
    if not ids:
        return data
    domain = data.domain
    features = [var for var in domain.attributes if var not in ids]
    return data.transform(Domain(features, domain.class_vars, (*domain.metas, *ids)))
