"""Blocks, the steps that they make, and the working that the steps make."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .chart import Chart
from .inline import Inline

Colour: TypeAlias = tuple[int, int, int]

#: In a formula these stand alone between the other parts, and a line may break before them.
RELATIONS = ("=", "≈", "∝")
OPERATORS = ("×", "+", "−")
#: Separates short statements that share a line if they fit.
AND_ALSO = "\u2003\u2003"


@dataclass(frozen=True)
class Text:
    """A paragraph. A hint tells what to click, so paper leaves it out."""

    content: Inline
    tone: Literal["plain", "heading", "note", "warning", "result", "hint"] = "plain"


@dataclass(frozen=True)
class Formula:
    """A line of mathematics, with its fractions stacked."""

    parts: Inline


@dataclass(frozen=True)
class Grid:
    """A table. `lit` rows are highlighted, and with `totals` the last row is set apart.

    `paper_only` is for the data itself, which a widget shows in a pane of its own. The grid
    is left out while any blank that it `spoils` is hidden.
    """

    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]
    lit: tuple[int, ...] = ()
    totals: bool = False
    paper_only: bool = False
    spoils: tuple[str, ...] = ()


Block: TypeAlias = Text | Formula | Grid | Chart


@dataclass(frozen=True)
class Step:
    """One idea. Its `key` stays the same when the data or the settings change."""

    key: str
    title: Inline
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Page:
    """A step that has not been built yet."""

    key: str
    title: Inline
    build: Callable[[], Iterable[Block]]


@dataclass(frozen=True)
class Working:
    """A worked solution. `colours` are the classes', and `digest` the steps worth printing."""

    title: str
    pages: Sequence[Page]
    colours: tuple[Colour, ...] = ()
    digest: tuple[int, ...] | None = None

    def __len__(self) -> int:
        return len(self.pages)

    def step(self, index: int) -> Step:
        page = self.pages[index]
        return Step(page.key, page.title, tuple(page.build()))

    def index(self, key: str) -> int | None:
        return next((i for i, page in enumerate(self.pages) if page.key == key), None)

    @property
    def printed(self) -> Sequence[int]:
        return range(len(self)) if self.digest is None else self.digest
