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
#: The multiples of this number fall into no short cycle.
GOLDEN = (5**0.5 - 1) / 2


def one_in(stride: int, count: int) -> Ints:
    """One of `count` places in every `stride`.

    Each is moved on within its stride, or a table whose classes take turns would lose one.
    """
    starts = np.arange(0, count, stride)
    places = starts + (np.arange(len(starts)) * GOLDEN % 1 * stride).astype(np.intp)
    return places[places < count]


def spread_places(count: int) -> Ints:
    """Few enough of `count` places for a pile, spread evenly."""
    return one_in((count - 1) // MOST_PILED + 1 or 1, count)


def thinned(rows: Ints) -> Ints:
    """Few enough of these rows for a pile."""
    return rows[spread_places(len(rows))]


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


def pile_caveats(dataset: Dataset, drawn: int, rows: int | None) -> Inline:
    """Why the markers may not add up to the numbers. `rows` is None if it is unknown, but more."""
    sample: Inline = "a\u00a0sample of\u00a0the\u00a0rows"
    if rows is not None:
        sample = f"{drawn:,}\u00a0of\u00a0{rows:,}\u00a0rows" if drawn < rows else ()
    weights = "A marker is a row, whatever its weight." if dataset.weighted else ()
    return joined("\u2003", filter(None, [sample, weights]))


def pile_legend(dataset: Dataset, drawn: int, rows: int | None, shaded: Inline = ()) -> Inline:
    """What the markers are, and whether they are all the rows."""
    key = class_legend(dataset, dataset.classes)
    if shaded or not dataset.classes:
        key = Swatch("accent"), say("stronger: higher {}", shaded or dataset.target_name)
    return joined("\u2003", filter(None, [key, pile_caveats(dataset, drawn, rows)]))
