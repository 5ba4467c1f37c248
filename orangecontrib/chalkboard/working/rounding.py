"""Saying “≈” once for a table, in place of a sign in every cell."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from .blocks import Block, Grid, Text
from .inline import Blank, Inline, Link, Spoiler
from .numbers import ABOUT

#: Fewer rounded cells than this keep their own signs.
FEWEST = 3
NOTE = "≈\u00a0Long decimals are rounded."


def _bare(cell: Inline) -> Inline:
    """The cell without its sign, or the very same cell if it has none."""
    if isinstance(cell, Blank | Spoiler | Link):
        content = _bare(cell.content)
        return cell if content is cell.content else replace(cell, content=content)
    return cell[1:] if isinstance(cell, tuple) and cell[:1] == (ABOUT,) else cell


def said_once(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with a footnote under each run of grids that has lost its signs."""
    for is_grid, run in groupby(blocks, lambda b: isinstance(b, Grid) and not b.paper_only):
        own = list(run)
        grids = [block for block in own if is_grid and isinstance(block, Grid)]
        cells = (cell for grid in grids for row in grid.rows for cell in row)
        if sum(_bare(cell) is not cell for cell in cells) < FEWEST:
            yield from own
            continue
        for grid in grids:
            yield replace(grid, rows=tuple(tuple(map(_bare, row)) for row in grid.rows))
        yield Text(NOTE, "footnote", grids[0].spoils)
