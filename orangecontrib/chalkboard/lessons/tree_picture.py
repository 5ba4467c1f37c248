"""A tree on its side: the root at the left, and a line for every node."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..working.chart import Bars, Chart, Label, Line, Mark, Points, no_axis
from ..working.inline import Action, Inline, Role


@dataclass(frozen=True)
class Twig:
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


def twig_chart(
    twigs: Sequence[Twig], caption: Inline, indent: float, path_spoils: tuple[str, ...] = ()
) -> Chart:
    corners: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    marks: list[Mark] = []
    for y, twig in enumerate(twigs):
        x = twig.level * indent
        if twig.action is not None:
            marks.append(Bars(x, 1, y - 0.45, y + 0.45, "paper", True, (twig.action,)))
        if twig.parent is not None:
            stem = x - indent + 0.02
            for lit in {False, twig.lit}:
                corners[lit] += [(stem, twig.parent), (stem, y), (x, y), (np.nan, np.nan)]
            if twig.word:
                marks.append(Label(stem, y + 0.02, twig.word, (0, 0), "muted"))
        if twig.asks:
            role: Role = "accent" if twig.lit and not path_spoils else "muted"
            marks.append(Label(x, y, twig.text, (0, 0.5), role, boxed=True, spoils=twig.spoils))
        elif isinstance(twig.role, int):
            marks.append(Points(x + 0.02, y, twig.role, spoils=twig.spoils))
            marks.append(Label(x + 0.04, y, twig.text, (0, 0.5), spoils=twig.spoils))
        else:
            marks.append(Label(x, y, twig.text, (0, 0.5), twig.role, spoils=twig.spoils))
    (xs, ys), (lit_xs, lit_ys) = (np.array(part).reshape(-1, 2).T for part in corners.values())
    lines = (
        Line(xs, ys, "muted", width=0.6),
        Line(lit_xs, lit_ys, "accent", width=1.3, spoils=path_spoils),
    )
    spare = max(0, 4 - len(twigs)) / 2 * any(twig.word for twig in twigs)
    y_axis = no_axis(len(twigs) - 0.4 + spare, -1 - spare)
    return Chart(caption, no_axis(-0.01, 1), y_axis, (*lines, *marks), max(1, len(twigs) / 7))
