"""The table's rows as a pile of markers, sorted so that they can be counted by eye."""

from dataclasses import replace

import numpy as np

from ..methods.arrays import Floats, Ints
from ..working.chart import Pile
from ..working.inline import Inline, Swatch, joined, say
from .dataset import Dataset
from .plane import class_legend

#: Piles draw about this many of a long table's rows.
MOST_PILED = 200


def thinned(rows: Ints) -> Ints:
    """Evenly spaced rows, few enough for a pile."""
    return rows[:: (len(rows) - 1) // MOST_PILED + 1 or 1]


def filled(pile: Pile, dataset: Dataset, rows: Ints, shades: Floats | None = None) -> Pile:
    """The pile with these rows in it, by class or by `shades`, which default to the target's.

    Any `hollow` and `crossed` that it has follow `rows`. The hollow ones go last.
    """
    y = dataset.y[rows]
    if shades is None and not dataset.classes:
        shades = np.searchsorted(np.sort(dataset.y[dataset.sample]), y) / len(dataset.sample)
    hollow, crossed = (np.broadcast_to(flags, len(rows)) for flags in (pile.hollow, pile.crossed))
    order = np.lexsort((rows, y if shades is None else shades, hollow))
    return replace(
        pile,
        rows=rows[order],
        classes=y[order] if shades is None else None,
        shades=None if shades is None else shades[order],
        hollow=hollow[order],
        crossed=crossed[order],
    )


def pile_legend(dataset: Dataset, drawn: int, rows: int, shaded: Inline = ()) -> Inline:
    """What the markers are, and whether they are all the rows."""
    key = class_legend(dataset, dataset.classes)
    if shaded or not dataset.classes:
        key = Swatch("accent"), say("stronger: higher {}", shaded or dataset.target_name)
    sample = f"{drawn:,}\u00a0of\u00a0{rows:,}\u00a0rows" if drawn < rows else ()
    return joined("\u2003", filter(None, [key, sample]))
