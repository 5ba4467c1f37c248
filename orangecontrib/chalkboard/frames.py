"""From a pandas DataFrame to a table that a learner can use."""

from typing import Any

from Orange.data import Domain, StringVariable, Table
from Orange.data.pandas_compat import table_from_frame
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from .learners.checks import Refusal


def from_pandas(
    frame: Any,
    target: str | int | None = None,
    text: str | None = None,
    classes: bool | None = None,
) -> Table:
    """Columns of strings become categories, except the one named `text`. The index is dropped.

    `classes` says whether a target's whole numbers are classes. By default only two values are.
    """
    frame = frame.rename(columns=str).reset_index(drop=True)
    target, text = (None if name is None else str(name) for name in (target, text))
    if len(repeated := frame.columns[frame.columns.duplicated()]):
        raise Refusal(f"Two columns are named {repeated[0]!r}. Rename one.")
    for name in (target, text):
        if name is not None and name not in frame.columns:
            known = ", ".join(map(repr, frame.columns[:12]))
            raise Refusal(f"There is no column {name!r}. The columns are {known}.")
    for name, column in frame.items():
        measured = is_numeric_dtype(column) or is_datetime64_any_dtype(column)
        named = is_bool_dtype(column) or (name == target and _holds_classes(column, classes))
        if name != text and (named or not measured):
            frame[name] = column.convert_dtypes().astype("category")  # 1, and not 1.0
    words = [] if text is None else [frame.pop(text).astype("string").fillna("")]
    plain = table_from_frame(frame)
    features = [var for var in plain.domain.attributes if var.name != target]
    table = plain.transform(Domain(features, None if target is None else plain.domain[target]))
    for column in words:
        table = table.add_column(StringVariable(text), column.to_numpy(dtype=object), to_metas=True)
    return table


def _holds_classes(column: Any, wanted: bool | None) -> bool:
    if not is_numeric_dtype(column):
        return False
    if column.nunique() <= 2:
        return wanted is not False
    return bool(wanted and (column.dropna() % 1 == 0).all())
