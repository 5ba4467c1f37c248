"""A tree on its side: the root at the left, and a line for every node."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..working.chart import Bars, Chart, Label, Line, Mark, Points, no_axis
from ..working.inline import Action, Inline, Role


@dataclass(frozen=True)
class TreeRow:
    """One line of the picture. `parent` is the line that it hangs from."""

    parent: int | None
    level: int
    text: str
    #: A class gets its marker.
    role: Role = "ink"
    asks: bool = False
    lit: bool = False
    #: Written on the branch that leads here.
    word: str = ""
    spoils: tuple[str, ...] = ()
    action: Action | None = None


def tree_outline(
    tree_rows: Sequence[TreeRow], caption: Inline, indent: float, path_spoils: tuple[str, ...] = ()
) -> Chart:
    corners: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    marks: list[Mark] = []
    for y, tree_row in enumerate(tree_rows):
        x = tree_row.level * indent
        if tree_row.action is not None:
            marks.append(Bars(x, 1, y - 0.45, y + 0.45, "paper", True, (tree_row.action,)))
        if tree_row.parent is not None:
            stem = x - indent + 0.02
            for lit in {False, tree_row.lit}:
                corners[lit] += [(stem, tree_row.parent), (stem, y), (x, y), (np.nan, np.nan)]
            if tree_row.word:
                marks.append(Label(stem, y + 0.02, tree_row.word, (0, 0), "muted"))
        if tree_row.asks:
            role: Role = "accent" if tree_row.lit and not path_spoils else "muted"
            marks.append(
                Label(x, y, tree_row.text, (0, 0.5), role, boxed=True, spoils=tree_row.spoils)
            )
        elif isinstance(tree_row.role, int):
            marks.append(Points(x + 0.02, y, tree_row.role, spoils=tree_row.spoils))
            marks.append(Label(x + 0.04, y, tree_row.text, (0, 0.5), spoils=tree_row.spoils))
        else:
            marks.append(
                Label(x, y, tree_row.text, (0, 0.5), tree_row.role, spoils=tree_row.spoils)
            )
    (xs, ys), (lit_xs, lit_ys) = (np.array(part).reshape(-1, 2).T for part in corners.values())
    lines = (
        Line(xs, ys, "muted", width=0.6),
        Line(lit_xs, lit_ys, "accent", width=1.3, spoils=path_spoils),
    )
    spare = max(0, 4 - len(tree_rows)) / 2 * any(tree_row.word for tree_row in tree_rows)
    y_axis = no_axis(len(tree_rows) - 0.4 + spare, -1 - spare)
    return Chart(caption, no_axis(-0.01, 1), y_axis, (*lines, *marks), max(1, len(tree_rows) / 7))
