"""The slips that spreadsheets pick up on their way into Orange. This looks, and changes nothing.

Each sentence names what was seen, its likely cause, and the cure.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from Orange.data import Table, Variable

from ..methods.arrays import Floats, dense

#: Only the first so many rows and columns are looked at, and only so many findings given.
ROWS, COLUMNS, MOST_FINDINGS = 500, 100, 4
_UNNAMED = re.compile(r"Feature \d+")
_NUMBER = re.compile(r"[-+−]?\d*\.?\d+(?:e[-+]?\d+)?", re.IGNORECASE)
_DRESSED = re.compile(r"([$€£¥]?)\s*[-+−]?\d[\d.,'\s]*?\s*([^\W\d_][^\d]{0,7}|[%°$€£¥]\w?)?")
_NOTHING = {"n/a", "na", "n.a.", "#n/a", "null", "missing", "-", "--", "–", "—", "#value!"}
_TOTALS = {"total", "totals", "sum", "mean", "average", "grand total"}
_ID_NAME = re.compile(r"(?i:(?:\b|_)(?:id|no|nr|number|index|row|code)(?:\b|_))|[a-z]I[Dd]$")
_GARBLED = re.compile("[\x80-\x9f\ufffd]|[ÃÂ][\xa0-\xbf]|(?<=[a-z])Ê$")


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 30 else text[:29] + '…'}”"


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


class _Glance:
    """The top of a table, as it would read in the spreadsheet."""

    def __init__(self, data: Table) -> None:
        self.data, domain = data, data.domain
        self.features = domain.attributes[:COLUMNS]
        texts = [var for var in domain.metas[:COLUMNS] if var.is_string]
        self.columns: list[Variable] = [*self.features, *domain.class_vars, *texts]
        self.worded = [var for var in self.columns if not var.is_continuous]

    @cached_property
    def numbers(self) -> dict[str, Floats]:
        x, y = dense(self.data.X[:ROWS, :COLUMNS]), dense(self.data.Y[:ROWS])
        columns = [*x.T, *y.reshape(len(x), len(self.data.domain.class_vars)).T]
        return {var.name: column for var, column in zip(self.columns, columns, strict=False)}

    def cells(self, var: Variable, rows: slice = slice(ROWS)) -> list[str]:
        """Of a column of words. An unknown cell is empty."""
        place = self.data.domain.index(var)
        if var.is_string:
            return [c if isinstance(c, str) else "" for c in self.data.metas[rows, -1 - place]]
        if rows == slice(ROWS):
            codes = self.numbers[var.name]
        else:
            codes = np.append(dense(self.data.X[rows]), dense(self.data.Y[rows]))[[place]]
        return [var.values[int(code)] if np.isfinite(code) else "" for code in codes.tolist()]


def misread(data: Table) -> str | None:
    """What has gone so wrong with the whole file that nothing should be learnt from it."""
    domain = data.domain
    columns = (*domain.variables[:COLUMNS], *domain.metas[:COLUMNS])
    if len(data) < 3 or not columns or any(var.is_continuous for var in columns):
        return None
    unnamed = sum(bool(_UNNAMED.fullmatch(var.name)) for var in columns)
    if unnamed < len(columns) - 1:
        return None
    glance = _Glance(data)
    cells = [glance.cells(var) for var in glance.worded]
    if len(columns) == 1 and cells:
        marks = (mark for mark in ";|\t," if all(mark in cell for cell in cells[0] if cell))
        if (mark := next(marks, None)) and not _DRESSED.fullmatch(cells[0][-1]):
            return (
                f"Each whole line was read as one cell, such as {quoted(cells[0][0])}: the "
                f"separator {mark!r} was not recognised. Choose it in the CSV File Import widget, "
                "or save the file as Excel."
            )
        return (
            f"Only one column was read, {quoted(columns[0].name)}, so there are no features to "
            "learn from. Choose some in Select Columns or, if that name is a title above the "
            "header, delete its line from the file."
        )
    if unnamed and cells and all(own[0] and own[0] not in own[1:] for own in cells):
        return (
            f"The column names, such as {quoted(cells[-1][0])}, were read as the first row, "
            "because a title stands above the header. Keep the names in the file's first row, and "
            "delete what is above them."
        )
    return None


def _header(glance: _Glance) -> Iterator[str]:
    if joined := next((var for var in glance.columns if var.name.count("|") > 1), None):
        yield f"{quoted(joined.name)} is several columns: the separator '|' was not recognised."
        return
    if len(glance.columns) < 2:
        return
    named = [
        np.array(glance.cells(var), dtype=object) == var.name.lstrip("\ufeff")
        for var in glance.worded
    ]
    if (
        len(named) == len(glance.columns)
        and (again := np.all(named, axis=0)).any()
        and (again == np.any(named, axis=0)).all()
    ):
        yield f"Row {again.argmax() + 1} repeats the header. Delete it from the file."
        return
    like_data = sum(bool(own.any()) for own in named) + sum(
        bool(var.is_continuous and _NUMBER.fullmatch(var.name.lstrip("\ufeff")))
        for var in glance.columns
    )
    if 2 * like_data > len(glance.columns) and any(own.any() for own in named):
        yield (
            f"Column names such as {quoted(glance.columns[-1].name)} look like values. If the file "
            "has no header, its first row has been lost to the names: add a row of names above it."
        )


def _totals(glance: _Glance) -> Iterator[str]:
    for var in glance.worded if len(glance.data) > 3 else ():
        (last,) = glance.cells(var, slice(-1, None))
        if _key(last).rstrip(":") in _TOTALS and last not in glance.cells(var)[:-1]:
            yield f"The last row says {quoted(last)}. If it adds up the others, delete it."
            return


def _as_words(var: Variable, cells: list[str]) -> Iterator[str]:
    """Numbers that were not read as numbers."""
    distinct = list(dict.fromkeys(cell.strip() for cell in cells if cell.strip()))
    found = [(cell, _DRESSED.fullmatch(cell)) for cell in distinct]
    numbers = [(cell, match) for cell, match in found if match]
    if (
        len(numbers) < 2
        or len(numbers) < 0.7 * len(distinct)
        or len({m.groups() for _, m in numbers} - {("", None)}) > 1
    ):
        return
    if len(numbers) < len(distinct):
        stray = next(cell for cell, match in found if not match)
        if var.is_discrete and _key(stray) not in _NOTHING:
            return
        cause = f"it holds {quoted(stray)}. Leave a cell empty if it has no number"
    elif dressed := next((cell for cell, match in numbers if any(match.groups())), None):
        cause = f"of units, as in {quoted(dressed)}. Keep the units in the header only"
    elif marked := next((cell for cell, _ in numbers if "," in cell or "'" in cell), None):
        cause = f"of commas, as in {quoted(marked)}. Write 1234.5, or use CSV File Import"
    else:
        return
    fate = "text, and is not used" if var.is_string else "categories"
    yield f"{quoted(var.name)} looks like numbers, but was read as {fate}, because {cause}."


def _categories(var: Variable, cells: list[str]) -> Iterator[str]:
    seen: dict[str, str] = {}
    distinct = list(dict.fromkeys(filter(None, cells)))
    if garbled := next((text for text in (var.name, *distinct) if _GARBLED.search(text)), None):
        yield (
            f"{garbled!r} in {quoted(var.name)} has an odd character: the file's encoding was "
            "guessed wrongly. Save it as Excel, or as CSV in UTF-8."
        )
    twins = [
        f"both {quoted(twin)} and {quoted(value)}"
        for value in distinct
        if (twin := seen.setdefault(_key(value), value)) != value
    ]
    if twins:
        yield (
            f"{quoted(var.name)} has {', and '.join(twins[:3])}, which count as different values. "
            "If they are the same, merge them in Edit Domain."
        )
    if nothing := next((seen[key] for key in seen if key in _NOTHING), None):
        yield (
            f"{quoted(nothing)} in {quoted(var.name)} counts as a value of its own. If it means "
            "unknown, leave those cells empty."
        )


def _roles(glance: _Glance) -> Iterator[str]:
    target = glance.data.domain.class_var
    if target is not None and target.is_continuous:
        y = glance.numbers[target.name]
        values = np.unique(y[np.isfinite(y)])
        if (
            1 < len(values) <= min(6, len(y) / 2)
            and not (values % 1).any()
            and np.abs(values).max() < 10
        ):
            yield (
                f"The target {quoted(target.name)} has only the values "
                f"{', '.join(f'{v:g}' for v in values)}, and "
                "is predicted as a number. If they stand for classes, make it categorical in the "
                "File widget."
            )
    for var in glance.features:
        x = glance.numbers[var.name]
        if len(x) and np.isnan(x).all() and len(glance.data) <= ROWS:
            yield f"{quoted(var.name)} is empty. Remove it in Select Columns."
        elif var.is_discrete and set(var.values) == {"1", "2"}:
            yield (
                f"{quoted(var.name)} holds only 1s and 2s, so it was read as categories. If they "
                "are measurements or coordinates, make it numeric in the File widget."
            )
        elif len(x) >= 10 and len(glance.features) > 1 and _is_id(var, x):
            yield (
                f"{quoted(var.name)} looks like an ID: every row has its own. It can be learnt by "
                "heart, and tells nothing about new rows. Make it a meta in Select Columns."
            )


def _is_id(var: Variable, x: Floats) -> bool:
    if not var.is_discrete and (np.diff(x) == 1).all():
        return not var.is_time
    numbered = _ID_NAME.search(var.name) and not (x % 1).any()
    return bool((var.is_discrete or numbered) and len(np.unique(x[np.isfinite(x)])) == len(x))


def suspicions(data: Table) -> list[str]:
    """What may be wrong. The table is learnt from all the same."""
    if not len(data) or data.is_sparse():  # no spreadsheet is read as sparse
        return []
    glance = _Glance(data)

    def found() -> Iterator[str]:
        yield from _header(glance)
        yield from _totals(glance)
        for var in glance.worded:
            cells = glance.cells(var)
            as_words = list(_as_words(var, cells))
            yield from as_words or (_categories(var, cells) if var.is_discrete else ())
        yield from _roles(glance)

    return list(islice(found(), MOST_FINDINGS))
