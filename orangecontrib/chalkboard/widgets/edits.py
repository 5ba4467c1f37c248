"""Points that the user moved, added or deleted: a list of changes, replayed on a copy."""

import zlib
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import scipy.sparse as sp
from Orange.data import Table

from ..methods.arrays import dense

#: ("set", row, {column: value}), ("add", None, {column: value}) or ("delete", row, {}).
#: Rows are counted in the table as the edits before it left it.
Edit: TypeAlias = tuple[str, int | None, dict[str, float]]

_PROBED_CELLS = 2_000_000


def fingerprint(data: Table) -> int:
    """Tells whether saved edits belong to this table. A large one is probed at even intervals."""
    columns = [(var.name, getattr(var, "values", ())) for var in data.domain.variables]
    total = zlib.crc32(ascii((len(data), columns)).encode())
    stride = 1 + len(data) * len(columns) // _PROBED_CELLS
    for part in (data.X, data.Y):
        values = dense(part[::stride])
        total = zlib.crc32(np.where(np.isnan(values), np.inf, values).tobytes(), total)
    return total


def edited(data: Table, edits: Sequence[Edit]) -> Table:
    """A new table; `data` is never written to. An added row is unknown in its other columns."""
    if not edits:
        return data
    domain = data.domain
    added = Table.from_domain(domain, sum(kind == "add" for kind, _, _ in edits))
    cells = np.full((len(data) + len(added), len(domain.variables)), np.nan)
    cells[: len(data), : len(domain.attributes)] = dense(data.X)
    cells[: len(data), len(domain.attributes) :] = dense(data.Y).reshape(len(data), -1)
    rows, spare = np.arange(len(data)), len(data)
    for kind, row, values in edits:
        if kind == "add":
            rows, row, spare = np.append(rows, spare), len(rows), spare + 1
        for name, value in values.items():
            cells[rows[row], domain.index(name)] = value
        if kind == "delete" and row is not None:
            rows = np.delete(rows, row)
    metas = np.empty((len(cells), len(domain.metas)), dtype=object)
    metas[:] = [var.Unknown for var in domain.metas]
    metas[: len(data)] = data.metas.toarray() if sp.issparse(data.metas) else data.metas
    weights = np.append(data.W, np.ones(len(added)))[rows] if data.has_weights() else None
    x, y = np.hsplit(np.where(np.isinf(cells), np.nan, cells)[rows], [len(domain.attributes)])
    ids = np.append(data.ids, added.ids)[rows]
    table = Table.from_numpy(domain, x.copy(), y.copy(), metas[rows], weights, data.attributes, ids)
    table.name = data.name
    return table
