"""What all trees share: a branch in words, and a picture with a line for every node."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..learners.tree_nodes import Condition
from ..working.chart import Bars, Chart, Label, Line, Mark, Points, no_axis
from ..working.inline import Action, Inline, Name, Role, plain
from .dataset import Dataset


def statement(dataset: Dataset, j: int, condition: Condition) -> Inline:
    """A condition on feature `j` in full: “Outlook = Sunny”, “area < 925”, “area is unknown”."""
    _, sign, value = condition
    if not isinstance(value, str):
        return dataset.feature(j), f" {sign} ", dataset.threshold(j, value)
    return dataset.feature(j), f" {sign} ", value if sign == "is" else Name(value)


def branch_label(dataset: Dataset, j: int, condition: Condition) -> Name:
    """A condition without the feature's name: “Sunny”, “< 925”, “unknown”."""
    value = condition.value
    shown = None if isinstance(value, str) else plain(dataset.threshold(j, value))
    return Name(condition.label(shown))


def folded_label(leaves: int) -> str:
    """What stands for a part of a tree that is not drawn."""
    return f"… {leaves:,} leaves"


@dataclass(frozen=True)
class TreeRow:
    """One line of the picture. `parent` is the line that it hangs from."""

    parent: int | None
    level: int
    text: str
    #: A class gets its marker.
    role: Role = "ink"
    is_test: bool = False
    lit: bool = False
    #: Written on the branch that leads here.
    word: str = ""
    spoils: tuple[str, ...] = ()
    action: Action | None = None


def tree_outline(
    rows: Sequence[TreeRow], caption: Inline, indent: float, path_spoils: tuple[str, ...] = ()
) -> Chart:
    """The tree on its side, with the root at the left."""
    corners: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    marks: list[Mark] = []
    for y, row in enumerate(rows):
        x = row.level * indent
        if row.action is not None:
            marks.append(Bars(x, 1, y - 0.45, y + 0.45, "paper", True, (row.action,)))
        if row.parent is not None:
            stem = x - indent + 0.02
            for lit in {False, row.lit}:
                corners[lit] += [(stem, row.parent), (stem, y), (x, y), (np.nan, np.nan)]
            if row.word:
                marks.append(Label(stem, y + 0.02, row.word, (0, 0), "muted"))
        role: Role = row.role
        if row.is_test:
            role = "accent" if row.lit and not path_spoils else "muted"
        elif isinstance(role, int):
            marks.append(Points(x + 0.02, y, role, spoils=row.spoils))
            x, role = x + 0.04, "ink"
        marks.append(Label(x, y, row.text, (0, 0.5), role, row.is_test, spoils=row.spoils))
    (xs, ys), (lit_xs, lit_ys) = (np.array(part).reshape(-1, 2).T for part in corners.values())
    lines = (
        Line(xs, ys, "muted", width=0.6),
        Line(lit_xs, lit_ys, "accent", width=1.3, spoils=path_spoils),
    )
    spare = max(0, 4 - len(rows)) / 2 if any(row.word for row in rows) else 0
    y_axis = no_axis(len(rows) - 0.4 + spare, -1 - spare)
    return Chart(caption, no_axis(-0.01, 1), y_axis, (*lines, *marks), max(1, len(rows) / 7))
