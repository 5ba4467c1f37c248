"""One street, the rows that are drawn with it, and the question: what all its steps draw on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...methods.arrays import Bools, Floats, Ints
from ...methods.margins.machine import Machine, Street
from ...working.chart import QUERY, Chart, Line, Mark, Points, Shape
from ...working.inline import Inline, Link, Number, Role, Select, Swatch, joined
from ..base import FIRST_LINE, OwnLine, View
from ..plane import class_legend, encoded_name, marker_size
from ..sheet import Sheet
from .boards import Board, Columns, Profile, Tube
from .precision import Precision


@dataclass(frozen=True)
class MarginView(View):
    line: OwnLine = FIRST_LINE
    #: The widest street that the student has found.
    best: float = 0
    #: From 0 to 1 the points rise, to 2 the plane comes in, and to 3 the cut falls back.
    lift: float = 3.0
    #: Round the upright, and down from level, in radians.
    turn: tuple[float, float] = (0.5, 0.3)


class Drawn:
    """The sample's rows that belong to one street, as the model sees them."""

    def __init__(self, machine: Machine, street: Street, sheet: Sheet) -> None:
        labels = sheet.y[sheet.sample]
        own = np.isin(labels, street.pair) if sheet.classes else np.ones(len(labels), dtype=bool)
        self.rows, self.y = sheet.sample[own], labels[own]
        self.x = sheet.sample_x[own]
        self.z = machine.encoding(self.x)
        self.f, self.goals = machine.f(street, self.z), machine.goals(street, self.y)
        self.count = (
            int(np.isin(sheet.y[sheet.used], street.pair).sum())
            if sheet.classes
            else len(sheet.used)
        )
        self.supports: Bools = np.isin(self.rows, street.rows)
        self.slacks = np.zeros(len(self.rows))
        self.slacks[self.supports] = street.slacks[
            np.searchsorted(street.rows, self.rows[self.supports])
        ]
        #: The board of the model itself, once it has been made. It does not depend on the view.
        self.boards: dict[tuple[int, int | None], Board] = {}


@dataclass(frozen=True)
class Scene:
    machine: Machine
    street: Street
    sheet: Sheet
    drawn: Drawn
    view: MarginView
    across: int
    up: int | None
    #: The machine's own C is lower if this one could not be solved for.
    asked_c: float

    @property
    def precision(self) -> Precision:
        return Precision(self.street.tolerance)

    def solved(self, value: float, size: float = 1) -> Number:
        return self.precision.solved(value, size)

    @property
    def linear(self) -> bool:
        return self.street.w is not None

    @property
    def columns(self) -> int:
        return len(self.machine.encoding.feature)

    @property
    def symbol(self) -> str:
        """What the coordinates that the model sees are called."""
        return "z" if self.machine.encoding.scaled.any() else "x"

    def name(self, c: int | np.integer) -> Inline:
        return encoded_name(self.sheet, self.machine.encoding, int(c))

    @cached_property
    def query(self) -> Floats:
        return self.machine.encoding(self.view.question.values[None])

    @cached_property
    def two_columns(self) -> Columns:
        """Of the features drawn across and up, or failing those any others."""
        feature = self.machine.encoding.feature
        wanted = [int(c) for j in (self.across, self.up) for c in np.flatnonzero(feature == j)[:1]]
        first, *rest = dict.fromkeys([*wanted, *range(min(2, len(feature)))])
        return Columns(
            self.sheet, self.machine, self.street, self.drawn.z, (first, rest[0] if rest else None)
        )

    @property
    def board(self) -> Board:
        drawn, key = self.drawn, (self.across, self.up) if self.columns <= 2 else (0, 0)
        if key not in drawn.boards:
            if not self.sheet.classes:
                drawn.boards[key] = Tube(self.sheet, self.machine, self.street, drawn.z, drawn.y)
            elif self.columns <= 2:
                drawn.boards[key] = self.two_columns
            else:
                drawn.boards[key] = Profile(self.machine, self.street, drawn.z, drawn.f)
        return drawn.boards[key]

    def spots(self, board: Board) -> tuple[Floats, Floats]:
        x, y = board.place(self.drawn.z)
        return x, y if self.sheet.classes else self.drawn.y

    def points(self, board: Board, only: Bools | None = None) -> Iterator[Mark]:
        drawn, (x, y) = self.drawn, self.spots(board)
        shown, size = np.ones(len(x), dtype=bool) if only is None else only, marker_size(len(x))
        for k in self.street.pair if self.sheet.classes else (None,):
            of = shown if k is None else shown & (drawn.y == k)
            yield Points(x[of], y[of], "muted" if k is None else k, size=size, rows=drawn.rows[of])

    def circled(
        self, board: Board, which: Bools, shape: Shape = "ring", spoils: tuple[str, ...] = ()
    ) -> Mark:
        x, y = self.spots(board)
        size = marker_size(len(x)) * (1 if self.drawn.supports.sum() <= 25 else 0.75)
        return Points(x[which], y[which], "ink", shape, size, spoils=spoils)

    def crosses(self, board: Board, spoils: tuple[str, ...] = ()) -> Mark:
        wrong = (self.drawn.goals * self.drawn.f <= 0) & bool(self.sheet.classes)
        return self.circled(board, wrong, "cross", spoils)

    def star(self, board: Board, spoils: tuple[str, ...] = ()) -> Mark:
        x, y = board.place(self.query)
        # A question beyond the picture waits at its edge.
        x, y = (
            np.clip(at, axis.low, axis.high) for at, axis in ((x, board.x_axis), (y, board.y_axis))
        )
        movable = isinstance(board, Columns)
        return Points(
            x,
            y,
            "accent",
            "star",
            rows=[QUERY] if movable else None,
            spoils=() if movable else spoils,
        )

    def segments(
        self,
        start: tuple[Floats, Floats],
        end: tuple[Floats, Floats],
        role: Role,
        width: float,
        spoils: tuple[str, ...] = (),
    ) -> Line:
        x, y = (
            np.column_stack([a, b, np.full(len(a), np.nan)]).ravel()
            for a, b in zip(start, end, strict=True)
        )
        return Line(x, y, role, width=width, spoils=spoils)

    def chart(self, board: Board, caption: Inline, *marks: Mark) -> Chart:
        keys: list[Inline] = [(board.caption, caption)]
        if self.sheet.classes:
            keys.append(class_legend(self.sheet, self.street.pair))
        if len(self.drawn.rows) < self.drawn.count:
            keys.append(f"{len(self.drawn.rows):,}\u00a0of\u00a0{self.drawn.count:,}\u00a0rows")
        return Chart(joined("\u2003", keys), board.x_axis, board.y_axis, marks, square=board.square)

    def picture(self, caption: Inline = (), *over: Mark, spoils: tuple[str, ...] = ()) -> Chart:
        """The model's street, under the rows."""
        board = self.board
        key = (
            Swatch("ink", "line"),
            "f\u00a0=\u00a00\u2003",
            Swatch("ink", "dash"),
            "f\u00a0=\u00a0±1",
        )
        if not self.sheet.classes:
            key = (Swatch("ink", "line"), "prediction\u2003", Swatch("ink", "dash"), "±ε")
        return self.chart(
            board,
            caption or key,
            *board.street(self.street, spoils),
            *self.points(board),
            self.crosses(board, spoils),
            *over,
        )

    def rows_link(self, rows: Ints, description: str) -> Link:
        return Link(self.precision.count(len(rows)), Select(description, lambda: rows))
