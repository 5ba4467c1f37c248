"""Where a table keeps its words: in a text column, or in a bag of words with a column for each."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from Orange.data import Domain, Table

from ..methods.arrays import Ints, Matrix
from .checks import Refusal

#: What the Text add-on's Bag of Words writes on each of its columns.
MARK = "bow-feature"


@dataclass(frozen=True)
class BagOfWords:
    """The features that count words, the others, and how we know."""

    columns: Ints
    others: Ints
    why: Literal["marked", "sparse", "chosen"]

    def of(self, x: Matrix) -> Matrix:
        """The columns of `x` that count words."""
        return x[:, self.columns] if len(self.others) else x

    def rest(self, x: Matrix) -> Matrix:
        """The other columns of `x`."""
        return x[:, self.others] if len(self.others) else np.empty((x.shape[0], 0))

    def words(self, domain: Domain) -> tuple[str, ...]:
        """The vocabulary, which is the names of the columns."""
        features = domain.attributes
        return tuple(features[j].name for j in self.columns.tolist())


def find_bag(data: Table, wanted: bool | None) -> BagOfWords | None:
    """The bag of words, if any: marked columns, or sparse numbers that look like counts."""
    features = data.domain.attributes
    if wanted is False:
        return None
    numeric = np.array([var.is_continuous and not var.is_time for var in features], dtype=bool)
    marked = numeric & np.array([bool(var.attributes.get(MARK)) for var in features], dtype=bool)
    chosen = marked if marked.any() else numeric
    if not chosen.any() or not (wanted or marked.any() or sp.issparse(data.X)):
        return None
    why: Literal["marked", "sparse", "chosen"] = (
        "marked" if marked.any() else "chosen" if wanted else "sparse"
    )
    bag = BagOfWords(np.flatnonzero(chosen), np.flatnonzero(~chosen), why)
    x = bag.of(data.X)
    values = x.data if sp.issparse(x) else x
    if (values < 0).any():
        if why == "sparse":
            return None
        raise Refusal(
            "Some of the word counts are negative. Keep only real counts as features, and do not "
            "centre them in a preprocessor."
        )
    return None if why == "sparse" and 2 * np.count_nonzero(values) > np.prod(x.shape) else bag


def text_columns(domain: Domain) -> list[str]:
    """The names of the columns that hold text."""
    return [var.name for var in domain.metas if var.is_string]


def text_problem(domain: Domain, name: str) -> str | None:
    """Why this column cannot be read as text, if it cannot."""
    if name in text_columns(domain):
        return None
    if name in domain:
        return f"“{name}” is not a text column. Make it text in the File widget or in Edit Domain."
    return f"This table has no text column “{name}”. Choose one that it has."


def messages(table: Table, name: str) -> NDArray[Any]:
    """The texts in a column. An unknown text is an empty one."""
    if name not in text_columns(table.domain):
        return np.full(len(table), "", dtype=object)
    cells = table.metas[:, -1 - table.domain.index(name)]
    return np.array([cell if isinstance(cell, str) else "" for cell in cells], dtype=object)


def wordiest_column(table: Table) -> str | None:
    """The text column that is most likely to hold messages, judging by its first rows."""
    top = table[:200]
    return max(
        text_columns(top.domain), key=lambda n: sum(map(len, messages(top, n))), default=None
    )
