"""An ensemble, the rows that its pictures follow, and one question: what all its steps draw on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from Orange.data import Variable

from ...methods.arrays import Bools, Floats, Ints
from ...methods.ensemble import Ensemble
from ...methods.slices import NO_AXIS, AxisCells, EnsembleSlice, axis_cells
from ...methods.threads import Progress
from ...methods.trees import Trees, as_columns
from ...working.chart import Axis
from ...working.inline import Inline, Link
from ..base import StepContext
from ..dataset import Dataset
from ..plane import ScatterPlane
from .curves import LossCurves
from .rival_search import RivalSearch
from .state import EnsembleState

Record = TypeVar("Record", bound=Ensemble, covariant=True)

#: The scores of the drawn rows are kept this many times between the first round and the last.
CHECKPOINTS = 40
#: The table that follows the rows has all of them up to the first number, and else the second.
MOST_FOLLOWED, FOLLOWED = 14, 6
MOST_CELLS = 400_000


class SampleScores:
    """The drawn rows' scores at any round, without keeping them for every round."""

    def __init__(self, record: Ensemble, dataset: Dataset, progress: Progress) -> None:
        self.record, self.rows = record, dataset.sample
        self.columns, self.w = as_columns(dataset.sample_x), dataset.weights[dataset.sample]
        y = dataset.y[dataset.sample]
        #: Classes are numbered among those present, as in the record.
        self.y: Floats = (
            np.searchsorted(record.classes, y).astype(float) if len(record.classes) else y
        )
        self._every = record.rounds // CHECKPOINTS + 1
        self._kept = [record.starting_scores(len(y))]
        for done in range(0, record.rounds - self._every + 1, self._every):
            progress(0)
            self._kept.append(
                record.advance(self._kept[-1], self.columns, done, done + self._every)
            )
        self.slices: dict[tuple[object, ...], EnsembleSlice] = {}

    def scores(self, k: int) -> Floats:
        kept = k // self._every
        return self.record.advance(self._kept[kept], self.columns, kept * self._every, k)

    def estimates(self, k: int) -> Floats:
        return self.record.estimates(self.scores(k), k)

    def wrong(self, k: int) -> Bools | None:
        """None for a numeric target."""
        return self.record.labels(self.estimates(k)) != self.y if len(self.record.classes) else None


@dataclass(frozen=True)
class EnsembleContext(StepContext[EnsembleState], Generic[Record]):
    """An ensemble, the rows that its pictures follow, and its curves once they are measured."""

    record: Record
    sample: SampleScores
    rival_search: RivalSearch
    curves: LossCurves | None
    #: The curves from before the last change of a setting.
    previous: LossCurves | None

    @property
    def query(self) -> Floats:
        return self.question.values

    @property
    def classes(self) -> list[int]:
        return self.dataset.classes

    @property
    def last(self) -> int:
        """The last round of the model on the output."""
        return (
            self.record.rounds
            if self.state.cut is None
            else min(self.state.cut, self.record.rounds)
        )

    @cached_property
    def plane(self) -> ScatterPlane:
        return ScatterPlane(self.dataset, self.across, self.up, self.query)

    @cached_property
    def history(self) -> Floats:
        """The question's scores: outputs by rounds, from round 0."""
        return self.record.history(self.query)

    def estimate(self, k: int) -> Floats:
        return self.record.estimates(self.history[:, [k]], k)[:, 0]

    @cached_property
    def followed(self) -> Ints:
        """Places in the sample: the same rows in every round, of several classes if possible."""
        y = self.sample.y
        if len(y) <= MOST_FOLLOWED:
            return np.arange(len(y))
        ranked = np.argsort(y, kind="stable")
        places = np.linspace(0, len(y) - 1, FOLLOWED)
        if self.classes:  # each class gets an equal stretch, however rare it is
            _, firsts = np.unique(y[ranked], return_index=True)
            shares = (np.arange(FOLLOWED) + 0.5) / FOLLOWED * len(firsts)
            places = np.interp(shares, np.arange(len(firsts) + 1), np.append(firsts, len(y)))
        return np.unique(ranked[places.astype(int)])

    @property
    def followed_note(self) -> str:
        rows = len(self.dataset.used)
        return f" The table follows {len(self.followed)} of the {rows:,} rows." * (
            len(self.followed) < rows
        )

    def error_keys(self, k: int) -> tuple[str, ...]:
        """AdaBoost's ε can be asked for only if every row's weight is in sight."""
        return (f"error:{k}",) * (len(self.followed) == len(self.dataset.used))

    def row_link(self, place: int) -> Link:
        return self.dataset.row_link(self.sample.rows[place])

    def klass(self, output: int | np.integer) -> Inline:
        """A class by its number among those present."""
        return self.dataset.klass(self.classes[output])

    def all_leaves(self, tree: Trees) -> Ints:
        """The leaf of every row of the sheet. This takes a pass over them, so links call it."""
        return tree.leaves(as_columns(self.dataset.table.X))[0]

    @property
    def slice(self) -> EnsembleSlice:
        """The trees over the plane, with the other features as in the question."""
        plane, trees = self.plane, self.record.trees
        key = self.across, self.up, self.query.tobytes()
        if key not in self.sample.slices:
            most = (
                2000
                if self.up is None
                else int((MOST_CELLS / max(len(self.record.start), 3)) ** 0.5)
            )

            def cells_of(j: int, var: Variable, axis: Axis) -> AxisCells:
                return axis_cells(
                    trees.threshold[trees.feature == j],
                    j,
                    axis.low,
                    axis.high,
                    len(var.values) if var.is_discrete else None,
                    most,
                )

            up = NO_AXIS if self.up is None else cells_of(self.up, plane.y_var, plane.y_axis)
            cut = EnsembleSlice(
                trees, self.query, cells_of(self.across, plane.x_var, plane.x_axis), up
            )
            self.sample.slices = {key: cut}
        return self.sample.slices[key]
