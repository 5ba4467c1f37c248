"""The candidate tests at any node of any round, found again from all the rows when asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...learners.base import feature_sizes
from ...methods.arrays import Bools, Floats, Ints
from ...methods.coding import BinnedColumns, code_tests
from ...methods.ensemble import Ensemble
from ...methods.splits.rivals import CandidateTests
from ...methods.threads import Progress, no_progress
from ...methods.trees import Trees, as_columns
from ..dataset import Dataset

#: Up to this many cells, counting a row in each earlier tree as one, a search takes about 30 ms.
MOST_CELLS_AT_ONCE = 1_500_000
#: The fit of a very long table chooses on fewer digits, so its test may be this far from the best.
NEAR = 1e-5

#: A round, which of its trees, and a node of that tree.
Place = tuple[int, int, int]


@dataclass(frozen=True)
class NodeCandidates:
    """One node's rows, what its tree was fitting, and every test that it could have made."""

    #: Of the table. `y`, `w` and the second axis of `columns` follow them.
    rows: Ints
    columns: Floats
    #: Residuals, the target's numbers, or classes numbered among those present.
    y: Floats
    w: Floats
    candidates: CandidateTests
    #: Each candidate's gain or weighted error, by the method's own criterion.
    scores: Floats
    #: The node's own test. None if a model saved by another version chose by other rules.
    winner: int | None
    #: Whether each candidate is as good as the best.
    tied: Bools
    #: In a forest, the features of the columns that the node drew.
    drawn: Ints | None

    def says_yes(self, tests: Trees, i: int) -> Bools:
        """Each row's answer to the i-th of these tests."""
        return tests.answer(np.array([i]), self.columns[tests.feature[i]])


class CandidateSearch:
    """Repeats the tree grower's search at one node of a fitted ensemble."""

    def __init__(
        self, record: Ensemble, dataset: Dataset, sample_scores: Callable[[int], Floats]
    ) -> None:
        self.record, self.dataset, self._sample_scores = record, dataset, sample_scores
        self._all_drawn = len(dataset.sample) == len(dataset.used)

    @cached_property
    def _columns(self) -> Floats:
        x, used = self.dataset.table.X, self.dataset.used
        return as_columns(x if len(used) == x.shape[0] else x[used])

    @cached_property
    def _coded(self) -> BinnedColumns:
        sizes = feature_sizes(self.dataset.table.domain)
        return code_tests(self._columns, sizes, binned=bool(self.record.bins))

    def is_quick(self, place: Place) -> bool:
        """Whether this search is too short to keep a window waiting."""
        replayed = self.record.SEQUENTIAL and not self._all_drawn
        trees = (place[0] - 1) * self.record.per_round if replayed else 0
        cells = len(self.dataset.used) * (3 * len(self.dataset.features) + trees // 3)
        return cells <= MOST_CELLS_AT_ONCE

    def at(self, place: Place, progress: Progress = no_progress) -> NodeCandidates:
        """Replays the earlier rounds, and searches this one node again."""
        k, output, node = place
        record, used, columns = self.record, self.dataset.used, self._columns
        tree, criterion = record.tree_of(k, output), record.criterion
        replay = partial(record.scores, columns, progress=progress)
        staged = self._sample_scores if self._all_drawn else replay
        y, w = record.numbered(self.dataset.y[used]), self.dataset.weights[used]
        y, w = record.tree_target(k, output, y, w, staged)
        noise = 1e-12 * float(w @ np.square(y)) if record.FITS_RESIDUALS else 0
        draws, answers = record.draws(k, len(y)), tree.answers_to(node)
        here = draws > 0
        for above, yes in answers:
            here &= tree.answer(np.array([above]), columns[tree.feature[above]]) == yes
        rows = np.flatnonzero(here)
        y, w = y[rows], (w * draws)[rows]
        progress(0)
        classes = len(record.classes) if criterion.of_classes else 0
        among = partial(CandidateTests, self._coded, rows, y, w, classes, criterion.purity)
        drawn = record.columns_drawn(k, [yes for _, yes in answers], len(self._coded))
        if not len(tests := among(drawn)):  # none of the columns that it drew parts its rows
            tests, drawn = among(), None
        best, winner = tests.gain.max(initial=0), tests.find(tree, node)
        if winner is not None and tests.gain[winner] < best * (1 - NEAR) - noise:
            winner = None
        least = best if winner is None else tests.gain[winner]
        tied = tests.gain >= least - 1e-9 * (w.sum() if classes else least)
        own = used[rows], columns if here.all() else columns.take(rows, axis=1), y, w
        features = None if drawn is None else np.unique(self._coded.feature[drawn])
        scores = criterion.scores(tests.gain, y, w)
        return NodeCandidates(*own, tests, scores, winner, tied, features)
