"""How wide things will be. Neither Qt nor a browser wraps a row of cells, so we must know."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..working.inline import (
    Fraction,
    HiddenBlank,
    Inline,
    Link,
    Number,
    Styled,
    Swatch,
    Tint,
    flatten,
    plain,
)
from ..working.steps import AND_ALSO, OPERATORS, RELATIONS, Formula, Grid

BOLD = 1.1
_SHARES = {"strong": BOLD, "sub": 0.75, "sup": 0.75}
#: The indent of a formula's later lines, in ems.
INDENT = 2


def guess_ems(text: str) -> float:
    """A generous width for text in a font that is not known."""
    return sum(map(_guess_char, text))


def _guess_char(char: str) -> float:
    if char in " .,|()iljtfr":
        return 0.35
    if unicodedata.east_asian_width(char) in "WF":
        return 1.0
    return 0.85 if char in "=≈∝×+−mwMW" else 0.64


@dataclass(frozen=True)
class TextMeasure:
    """Measures text in ems, for a page that is `width` of them wide."""

    width: float = 40
    text_ems: Callable[[str], float] = guess_ems

    def ems(self, content: Inline, stacked: bool = True) -> float:
        total = 0.0
        for piece in flatten(content):
            if isinstance(piece, Fraction) and stacked:
                total += max(self.ems(piece.top), self.ems(piece.bottom)) + 0.7
            elif isinstance(piece, Styled | Link | Tint):
                share = _SHARES.get(getattr(piece, "style", ""), 1)
                total += share * self.ems(piece.content, stacked)
            elif isinstance(piece, Number) and piece.exponent:
                total += self.text_ems(f"{piece.digits} × 10") + 0.8 * self.text_ems(
                    f"−{abs(piece.exponent)}"
                )
            elif isinstance(piece, Swatch | HiddenBlank):
                total += 1.15 if isinstance(piece, Swatch) else 6 if piece.label else 1.7
            else:
                text = f" {piece} " if piece in RELATIONS + OPERATORS else plain(piece)
                total += self.text_ems(text)
        return total

    def grid_ems(self, grid: Grid) -> float:
        def widest_line(cell: Inline) -> float:
            lines = _split(list(flatten(cell)), ("\n",))
            return max((self.ems(tuple(line), stacked=False) for line in lines), default=0)

        columns = zip(grid.header, *grid.rows, strict=True)
        widths = (
            max(BOLD * widest_line(top), *map(widest_line, rest), 0) for top, *rest in columns
        )
        return 1 + sum(width + 1.1 for width in widths)

    def parts(self, grid: Grid, smallest: float) -> Iterator[Grid]:
        """A grid too wide even at its `smallest`, cut into several that repeat its first column."""

        def part(start: int, end: int) -> Grid:
            header, *rows = ((row[0], *row[start:end]) for row in (grid.header, *grid.rows))
            return replace(grid, header=header, rows=tuple(rows))

        start = 1
        if self.grid_ems(grid) * smallest > self.width:
            for end in range(2, len(grid.header)):
                if self.grid_ems(part(start, end + 1)) * smallest > self.width:
                    yield part(start, end)
                    start = end
        yield part(start, len(grid.header))

    def lines(self, formula: Formula) -> Iterator[list[Inline]]:
        """Lines that fit, broken before a relation where possible and else before an operator."""
        pieces = list(flatten(formula.parts))
        if self.ems(formula.parts) <= self.width - 0.8:
            yield from [pieces] if pieces else []
            return
        for statement in _split(pieces, (AND_ALSO,)):
            yield from self._broken([piece for piece in statement if piece != AND_ALSO])

    def _broken(self, statement: list[Inline]) -> Iterator[list[Inline]]:
        line: list[Inline] = []
        room = self.width - 0.8
        for side in _split(statement, RELATIONS):
            needed = self.ems(tuple(side))
            moves_down_whole = needed <= self.width - INDENT - 0.8 and room < 0.6 * self.width
            for term in [side] if needed <= room or moves_down_whole else self._terms(side):
                if line and self.ems(tuple(term)) > room:
                    yield line
                    line, room = [], self.width - INDENT - 0.8
                line += term
                room -= self.ems(tuple(term))
        if line:
            yield line

    def _terms(self, side: list[Inline]) -> Iterator[list[Inline]]:
        """A product stays whole if it can, so that a + b × c is never read as (a + b) × c."""
        for term in _split(side, ("+", "−")):
            fits = self.ems(tuple(term)) <= 0.7 * self.width
            yield from [term] if fits else _split(term, ("×",))


def _split(pieces: list[Inline], before: tuple[str, ...]) -> list[list[Inline]]:
    runs: list[list[Inline]] = []
    for piece in pieces:
        if not runs or piece in before:
            runs.append([])
        runs[-1].append(piece)
    return runs
