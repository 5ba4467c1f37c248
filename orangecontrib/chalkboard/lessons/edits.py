"""Points that the user moved, added or deleted: a log for each table, replayed on a copy."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NotRequired, TypeAlias, TypedDict

import numpy as np
import scipy.sparse as sp
from Orange.data import Table

from ..methods.arrays import Ints, dense
from ..methods.hashing import row_keys

#: ("set", row, {column: value}), ("add", None, {column: value}) or ("delete", row, {}).
#: Rows are counted in the table as the edits before it left it.
Edit: TypeAlias = tuple[str, int | None, dict[str, float]]

_PROBED_CELLS = 2_000_000
#: A table is the same but for a few cells if this share of so many rows are as they were.
PROBED_ROWS, UNCHANGED = 32, 0.75


class EditLog(TypedDict):
    """One table's edits, and those taken back. The other keys are its `TableIdentity`."""

    edits: tuple[Edit, ...]
    undone: NotRequired[tuple[Edit, ...]]
    table: int
    columns: NotRequired[int]
    rows: NotRequired[int]
    probes: NotRequired[tuple[int, ...]]


@dataclass(frozen=True)
class TableIdentity:
    """Checksums that recognise a table, also after a few of its cells have changed."""

    table: int
    columns: int
    rows: int
    probes: tuple[int, ...]

    @classmethod
    def of(cls, data: Table) -> "TableIdentity":
        some = data[:: len(data) // (PROBED_ROWS + 1) + 1]
        keys = row_keys(some.X, *dense(some.Y).reshape(len(some), -1).T) if len(some) else ()
        columns = zlib.crc32(ascii(_columns(data)).encode())
        return cls(fingerprint(data), columns, len(data), tuple(int(key) % 2**31 for key in keys))

    def log_in(self, logs: Sequence[EditLog]) -> EditLog | None:
        """This table's log or, failing that, the log of one that differs in a few cells."""
        alike = (
            log
            for log in logs
            if (log.get("columns"), log.get("rows")) == (self.columns, self.rows)
            and np.equal(log["probes"], self.probes).mean() >= UNCHANGED
        )
        return next((log for log in logs if log["table"] == self.table), next(alike, None))

    def log(self, edits: tuple[Edit, ...], undone: tuple[Edit, ...]) -> EditLog:
        """A log of these edits to this table."""
        return EditLog(
            edits=edits,
            undone=undone,
            table=self.table,
            columns=self.columns,
            rows=self.rows,
            probes=self.probes,
        )


def source_rows(length: int, edits: Sequence[Edit]) -> Ints:
    """Where each row of the edited table was at first. Added rows are numbered on from `length`."""
    rows, spare = np.arange(length), length
    for kind, row, _ in edits:
        if kind == "add":
            rows, spare = np.append(rows, spare), spare + 1
        elif kind == "delete" and row is not None:
            rows = np.delete(rows, row)
    return rows


def _columns(data: Table) -> list[tuple[str, tuple[str, ...]]]:
    return [(var.name, getattr(var, "values", ())) for var in data.domain.variables]


def fingerprint(data: Table) -> int:
    """A checksum of the columns and the cells. A large one is probed at even intervals."""
    columns = _columns(data)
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
