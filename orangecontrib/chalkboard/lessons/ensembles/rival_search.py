"""The rival tests at any node of any round, worked out again from all the rows when asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...learners.base import feature_sizes
from ...methods.adaboost import AdaBoost
from ...methods.arrays import Bools, Floats, Ints
from ...methods.bagging import Bagging, columns_at, resample
from ...methods.boosting import Boosting
from ...methods.coding import BinnedColumns, code_tests
from ...methods.ensemble import Ensemble
from ...methods.splits.criteria import by_error, by_gini
from ...methods.splits.rivals import CandidateTests
from ...methods.threads import Progress, no_progress
from ...methods.trees import Trees, as_columns
from ..dataset import Dataset

#: Up to this many cells, counting a row in each earlier tree as one, a contest takes about 30 ms.
MOST_CELLS_AT_ONCE = 1_500_000
#: The fit of a very long table chooses on fewer digits, so its test may be this far from the best.
NEAR = 1e-5

#: A round, which of its trees, and a node of that tree.
Place = tuple[int, int, int]


@dataclass(frozen=True)
class RivalSplits:
    """One node's rows, what its tree was fitting, and every test that it could have made."""

    #: Of the sheet. `y`, `w` and the second axis of `columns` follow them.
    rows: Ints
    columns: Floats
    #: Residuals, the target's numbers, or classes numbered among those present.
    y: Floats
    w: Floats
    rivals: CandidateTests
    #: The node's own test. None if a model saved by another version chose by other rules.
    winner: int | None
    #: Whether each rival is as good as the best.
    tied: Bools
    #: In a forest, the features of the columns that the node drew.
    drawn: Ints | None

    def says_yes(self, tests: Trees, i: int) -> Bools:
        return tests.answer(np.array([i]), self.columns[tests.feature[i]])


class RivalSearch:
    def __init__(
        self, record: Ensemble, dataset: Dataset, sample_scores: Callable[[int], Floats]
    ) -> None:
        self.record, self.dataset, self._sample_scores = record, dataset, sample_scores

    @cached_property
    def _columns(self) -> Floats:
        x, used = self.dataset.table.X, self.dataset.used
        return as_columns(x if len(used) == x.shape[0] else x[used])

    @cached_property
    def _coded(self) -> BinnedColumns:
        sizes = feature_sizes(self.dataset.table.domain)
        return code_tests(self._columns, sizes, binned=bool(self.record.bins))

    @property
    def _all_drawn(self) -> bool:
        return len(self.dataset.sample) == len(self.dataset.used)

    def is_quick(self, place: Place) -> bool:
        """Whether it can be had without keeping a window waiting."""
        replayed = not (self._all_drawn or isinstance(self.record, Bagging))
        trees = (place[0] - 1) * self.record.per_round * replayed
        cells = len(self.dataset.used) * (3 * len(self.dataset.features) + trees // 3)
        return cells <= MOST_CELLS_AT_ONCE

    def _scores(self, k: int, progress: Progress) -> Floats:
        if self._all_drawn:
            return self._sample_scores(k)
        start = self.record.starting_scores(len(self.dataset.used))
        return self.record.advance(start, self._columns, 0, k, progress)

    def at(self, place: Place, progress: Progress = no_progress) -> RivalSplits:
        """Replays the earlier rounds, and searches this one node again."""
        k, output, node = place
        record, used, classes = self.record, self.dataset.used, len(self.record.classes)
        tree = record.trees[(k - 1) * record.per_round + output]
        y, w, purity, noise = self.dataset.y[used], self.dataset.weights[used], by_gini, 0.0
        y = np.searchsorted(record.classes, y).astype(float) if classes else y
        here, answers, columns = np.ones(len(y), dtype=bool), tree.answers_to(node), None
        if isinstance(record, Boosting):
            y, classes = record.residuals(self._scores(k - 1, progress), y)[output], 0
            noise = 1e-12 * float(w @ np.square(y))
        elif isinstance(record, AdaBoost):
            scores = self._scores(k - 1, progress)
            w, purity = record.weights(w / w.sum(), scores, y.astype(np.intp), k - 1), by_error
        elif isinstance(record, Bagging):
            w = w * resample(record.seed, k, len(y))
            here = w > 0
            if record.columns_per_split < record.columns == len(self._coded):
                columns = columns_at(record, k, [yes for _, yes in answers])
        for above, yes in answers:
            here &= tree.answer(np.array([above]), self._columns[tree.feature[above]]) == yes
        rows = np.flatnonzero(here)
        progress(0)
        rivals = CandidateTests(self._coded, rows, y[rows], w[rows], classes, purity, columns)
        if not len(rivals):  # none of the columns that it drew parts its rows
            rivals, columns = (
                CandidateTests(self._coded, rows, y[rows], w[rows], classes, purity),
                None,
            )
        best, winner = rivals.gain.max(initial=0), rivals.find(tree, node)
        if winner is not None and rivals.gain[winner] < best * (1 - NEAR) - noise:
            winner = None
        least = best if winner is None else rivals.gain[winner]
        return RivalSplits(
            used[rows],
            self._columns if len(rows) == len(y) else self._columns.take(rows, axis=1),
            y[rows],
            w[rows],
            rivals,
            winner,
            rivals.gain >= least - 1e-9 * (w[rows].sum() if classes else least),
            None if columns is None else np.unique(self._coded.feature[columns]),
        )
