"""The training and the held-out error after every round, and their picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...learners.checks import targets
from ...learners.evaluation import EvaluationMethod, Evaluator
from ...methods.arrays import Floats
from ...methods.boosting import Boosting
from ...methods.threads import Progress, part_of
from ...working.chart import Axis, Chart, Cursor, Mark, Points
from ...working.commands import GoToRound
from ...working.inline import Inline, Role, Swatch
from ..dataset import Dataset
from ..error_curve import Series, error_curve
from ..errors import unseen_name
from .state import stop_at

LOSS, ERROR = 0, 1
#: Of the ghost's held-out curve, and of the present one.
ROLES: tuple[Role, Role] = ("faint", "good")


@dataclass(frozen=True)
class LossCurves:
    """Means over the rows, as (LOSS, ERROR) by rounds from round 0. `settings` labels a ghost."""

    training: Floats
    unseen: Floats
    unseen_rows: int
    method: EvaluationMethod
    #: Which of the two the method is judged by, and what that is called.
    measure: int
    name: str
    settings: str

    @property
    def best(self) -> int:
        return int(self.unseen[self.measure].argmin())


def measure_curves(dataset: Dataset, evaluator: Evaluator, progress: Progress) -> LossCurves:
    record, learner = evaluator.model.record, evaluator.model.learner
    labelled = np.isfinite(dataset.y)
    table = dataset.table if labelled.all() else dataset.table[labelled]
    training = record.totals_by_round(table.X, targets(table), part_of(progress, 0, 0.1)) / len(
        table
    )
    measure = LOSS if isinstance(record, Boosting) else ERROR
    unseen, rows = np.zeros_like(training), 0
    method, holdouts = evaluator.holdouts(part_of(progress, 0.1, 1))
    for holdout in holdouts:
        totals = holdout.model.record.totals_by_round(
            holdout.table.X, holdout.truth, lambda _: progress(0)
        )
        # A fold's AdaBoost may stop earlier or later than the whole table's.
        unseen += totals[:, np.arange(record.rounds + 1).clip(max=totals.shape[1] - 1)]
        rows += len(holdout.table)
    name = (
        "Mean squared error" if not dataset.classes else "Log loss" if measure == LOSS else "Error"
    )
    return LossCurves(training, unseen / max(rows, 1), rows, method, measure, name, learner.summary)


def rounds_chart(
    caption: Inline,
    measure: str,
    series: Sequence[Series],
    rounds: int,
    at: int | None,
    *marks: Mark,
    chooses: bool = False,
) -> Chart:
    """Curves by round, with a cursor at round `at`. If it `chooses`, the outputs stop there."""
    if at is not None:
        going = Cursor(at, f"round {at:,}", lambda x: GoToRound(round(x)))
        using = Cursor(at, f"use round {at:,}", partial(stop_at, rounds))
        marks = (*marks, using if chooses else going)
    loss = None if measure == "Error" else measure.replace("Mean squared", "Squared")
    return error_curve(series, rounds_axis(rounds), *marks, caption=caption, loss=loss)


def rounds_axis(rounds: int) -> Axis:
    rounds = max(rounds, 1)
    return Axis("Round", -0.03 * rounds, 1.03 * rounds, step=1)


def error_chart(
    curves: LossCurves | None,
    previous: LossCurves | None,
    rounds: int,
    at: int | None,
    chooses: bool = False,
) -> Chart:
    """The training curve waits for the held-out one, so that it never stands alone."""
    if curves is None or not curves.unseen_rows:
        waiting = (
            "Too few rows to test on" if curves else "Testing on unseen rows. This takes a moment…"
        )
        return rounds_chart(waiting, "", (), rounds, at, chooses=chooses)
    own = curves.unseen[curves.measure]
    series = [
        *_previous_series(previous),
        Series("training", curves.training[curves.measure], "ink", dashed=True),
        Series(unseen_name(curves.method), own, "good", width=1.3),
    ]
    if previous is not None:
        rounds = max(rounds, previous.training.shape[1] - 1)
    rings = [
        Points(c.best, c.unseen[c.measure, c.best], role, "ring")
        for c, role in zip((previous, curves), ROLES, strict=True)
        if c
    ]
    caption = Swatch("good", "ring"), f"best: round\u00a0{curves.best:,}"
    return rounds_chart(caption, curves.name, series, rounds, at, *rings, chooses=chooses)


def _previous_series(previous: LossCurves | None) -> Iterator[Series]:
    if previous is not None:
        yield Series((), previous.training[previous.measure], "faint", dashed=True, width=0.7)
        yield Series(
            f"before: {previous.settings}, best {previous.best:,}",
            previous.unseen[previous.measure],
            "faint",
            width=1.3,
        )
