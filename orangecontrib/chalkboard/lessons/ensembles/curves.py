"""The training and the held-out error after every round, and their picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...learners.checks import targets
from ...learners.evaluation import Examiner, Method
from ...methods.arrays import Floats
from ...methods.boosting import Boosting
from ...methods.threads import Progress, part_of
from ...working.chart import Axis, Chart, Cursor, Line, Mark, Points
from ...working.inline import Inline, Role, Swatch, joined
from ..errors import unseen_name
from ..plane import share_axis
from ..sheet import Sheet

LOSS, ERROR = 0, 1
#: Of the ghost's held-out curve, and of the present one.
ROLES: tuple[Role, Role] = ("faint", "good")


@dataclass(frozen=True)
class Curves:
    """Means over the rows, as (LOSS, ERROR) by rounds from round 0. `settings` labels a ghost."""

    training: Floats
    unseen: Floats
    unseen_rows: int
    method: Method
    #: Which of the two the method is judged by, and what that is called.
    measure: int
    name: str
    settings: str

    @property
    def best(self) -> int:
        return int(self.unseen[self.measure].argmin())


def measure_curves(sheet: Sheet, examiner: Examiner, progress: Progress) -> Curves:
    record, learner = examiner.model.record, examiner.model.learner
    labelled = np.isfinite(sheet.y)
    table = sheet.table if labelled.all() else sheet.table[labelled]
    training = record.totals_by_round(table.X, targets(table), part_of(progress, 0, 0.1)) / len(
        table
    )
    measure = LOSS if isinstance(record, Boosting) else ERROR
    unseen, rows = np.zeros_like(training), 0
    method, exams = examiner.exams(part_of(progress, 0.1, 1))
    for exam in exams:
        totals = exam.model.record.totals_by_round(exam.table.X, exam.truth, lambda _: progress(0))
        # A fold's AdaBoost may stop earlier or later than the whole table's.
        unseen += totals[:, np.arange(record.rounds + 1).clip(max=totals.shape[1] - 1)]
        rows += len(exam.table)
    name = "Mean squared error" if not sheet.classes else "Log loss" if measure == LOSS else "Error"
    return Curves(training, unseen / max(rows, 1), rows, method, measure, name, learner.summary)


@dataclass(frozen=True)
class Series:
    """A curve that starts at round `first`."""

    name: Inline
    values: Floats
    role: Role
    dashed: bool = False
    width: float = 1.0
    first: int = 0
    dots: bool = False


def rounds_chart(
    caption: Inline,
    measure: str,
    series: Sequence[Series],
    rounds: int,
    at: int | None,
    *marks: Mark,
    command: str = "round",
) -> Chart:
    """Curves by round, with a cursor at round `at`."""
    known = [s.values[np.isfinite(s.values)] for s in series]
    # A curve that has run away is cut off, so that the others can still be read.
    top = (
        max((min(v.max(), 3 * max(v[0], np.median(v))) for v in known if len(v)), default=0) * 1.25
        or 1
    )
    drawn: list[Mark] = []
    keys: list[Inline] = []
    for s in series:
        x = np.arange(len(s.values)) + s.first
        drawn.append(
            Points(x, s.values, s.role, size=0.45)
            if s.dots
            else Line(x, s.values, s.role, s.dashed, s.width)
        )
        if s.name:
            keys.append(
                (Swatch(s.role, "class" if s.dots else "dash" if s.dashed else "line"), s.name)
            )
    if at is not None:
        marks = (*marks, Cursor(at, f"{command} {at:,}", command))
    y_axis = (
        share_axis(measure, top)
        if measure == "Error"
        else Axis(measure.replace("Mean squared", "Squared"), -0.03 * top, top)
    )
    return Chart(
        joined("\u2003", [part for part in (caption, *keys) if part]),
        rounds_axis(rounds),
        y_axis,
        (*drawn, *marks),
    )


def rounds_axis(rounds: int) -> Axis:
    rounds = max(rounds, 1)
    return Axis("Round", -0.03 * rounds, 1.03 * rounds, step=1)


def error_chart(
    curves: Curves | None, ghost: Curves | None, rounds: int, at: int | None, command: str = "round"
) -> Chart:
    """The training curve waits for the held-out one, so that it never stands alone."""
    if curves is None or not curves.unseen_rows:
        waiting = (
            "Too few rows to test on" if curves else "Testing on unseen rows. This takes a moment…"
        )
        return rounds_chart(waiting, "", (), rounds, at, command=command)
    own = curves.unseen[curves.measure]
    series = [
        *_ghost_series(ghost),
        Series("training", curves.training[curves.measure], "ink", dashed=True),
        Series(unseen_name(curves.method), own, "good", width=1.3),
    ]
    if ghost is not None:
        rounds = max(rounds, ghost.training.shape[1] - 1)
    rings = [
        Points(c.best, c.unseen[c.measure, c.best], role, "ring")
        for c, role in zip((ghost, curves), ROLES, strict=True)
        if c
    ]
    caption = Swatch("good", "ring"), f"best: round\u00a0{curves.best:,}"
    return rounds_chart(caption, curves.name, series, rounds, at, *rings, command=command)


def _ghost_series(ghost: Curves | None) -> Iterator[Series]:
    if ghost is not None:
        yield Series((), ghost.training[ghost.measure], "faint", dashed=True, width=0.7)
        yield Series(
            f"before: {ghost.settings}, best {ghost.best:,}",
            ghost.unseen[ghost.measure],
            "faint",
            width=1.3,
        )
