"""What boosting and bagging have in common: scores to which each round's trees add."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import ClassVar, Self

import numpy as np

from .arrays import Floats, Ints, Matrix, map_blocks, sum_by
from .coding import BinnedColumns, code_tests, most_exact_rows
from .decision import choose, leaders
from .threads import Progress, no_progress
from .trees import PAIRS, Trees, as_columns

#: A probability of 0 counts as this in a log loss, which would otherwise be infinite.
LEAST_PROBABILITY = 1e-15


@dataclass(frozen=True)
class TrainingRows:
    """The rows that count, ready for growing trees. Classes are numbered among those present."""

    columns: Floats
    coded: BinnedColumns
    y: Floats
    w: Floats
    classes: Ints  # empty for a numeric target
    class_weights: Floats

    @classmethod
    def of(
        cls,
        x: Matrix,
        y: Floats,
        w: Floats,
        sizes: Sequence[int | None],
        classify: bool,
        tree_per_class: bool,
        progress: Progress,
    ) -> "TrainingRows":
        if not w.all():
            x, y, w = x[w > 0], y[w > 0], w[w > 0]
        classes: Ints = np.zeros(0, dtype=np.intp)
        class_weights: Floats = np.zeros(0)
        if classify:
            weights = sum_by(y.astype(np.intp), w)
            classes = np.flatnonzero(weights)
            y, class_weights = np.searchsorted(classes, y).astype(float), weights[classes]
        columns = as_columns(x)
        binned = len(y) > most_exact_rows(max(len(classes) * tree_per_class, 1))
        return cls(
            columns, code_tests(columns, sizes, binned, progress), y, w, classes, class_weights
        )

    @property
    def labels(self) -> Ints:
        return self.y.astype(np.intp)


@dataclass(frozen=True)
class Ensemble:
    """Scores are outputs by rows. They begin at `start`, and each round adds `per_round` trees."""

    #: The fields that hold a number for every node, for every round, and for round 0 as well.
    BY_NODE: ClassVar[tuple[str, ...]] = ()
    BY_ROUND: ClassVar[tuple[str, ...]] = ()
    FROM_ROUND_0: ClassVar[tuple[str, ...]] = ()

    #: Whether probabilities are fractions of whole votes.
    COUNTS_VOTES: ClassVar[bool] = False

    trees: Trees
    per_round: int
    start: Floats
    classes: Ints
    class_weights: Floats
    bins: dict[int, Floats]

    @property
    def rounds(self) -> int:
        return len(self.trees) // self.per_round

    def trees_of(self, first: int, last: int) -> Trees:
        """The trees of the rounds after `first`, up to and including `last`."""
        return self.trees[first * self.per_round : last * self.per_round]

    def output_for(self, klass: int | None) -> int:
        """Which of a round's trees serves this class; the first, if they are not one per class."""
        return int(np.argmax(self.classes == klass)) if self.per_round > 1 else 0

    def at_round(self, rounds: int) -> Self:
        trees = self.trees_of(0, rounds)
        lengths = {
            **dict.fromkeys(self.BY_NODE, len(trees.feature)),
            **dict.fromkeys(self.BY_ROUND, rounds),
            **dict.fromkeys(self.FROM_ROUND_0, rounds + 1),
        }
        cut = {
            f.name: getattr(self, f.name)[: lengths[f.name]]
            for f in fields(self)
            if f.name in lengths
        }
        return replace(self, trees=trees, **cut)

    def estimates(self, scores: Floats, rounds: int) -> Floats:
        """What the scores after so many rounds mean: the number, or each class's probability."""
        raise NotImplementedError

    def course(self, history: Floats) -> Floats:
        """The estimates for one row's `history`."""
        return np.hstack([self.estimates(history[:, :1], 0), self.estimates(history[:, 1:], 1)])

    def labels(self, estimates: Floats) -> Ints:
        """Among the classes present. A tie goes to the commoner class."""
        return choose(leaders(estimates), self.class_weights)

    def starting_scores(self, rows: int) -> Floats:
        return np.repeat(self.start[:, None], rows, axis=1)

    def advance(
        self,
        scores: Floats,
        columns: Floats,
        first: int,
        last: int,
        progress: Progress = no_progress,
    ) -> Floats:
        """The scores after round `last`, from those after round `first`."""
        scores, step = scores.copy(), max(1, PAIRS // max(columns.shape[1] * self.per_round, 1))
        for done in range(first, last, step):
            progress(done / last)
            trees = self.trees_of(done, min(done + step, last))
            trees.add_leaves(scores, trees.leaves(columns))
        return scores

    def scores(self, columns: Floats) -> Floats:
        return self.advance(self.starting_scores(columns.shape[1]), columns, 0, self.rounds)

    def staged(self, columns: Floats) -> Iterator[Floats]:
        """The scores after round 0, 1, 2…, in one array that is updated in place."""
        scores = self.starting_scores(columns.shape[1])
        yield scores
        step = max(1, PAIRS // max(columns.shape[1] * self.per_round, 1))
        for done in range(0, self.rounds, step):
            trees = self.trees_of(done, done + step)
            for leaves in trees.leaves(columns).reshape(-1, self.per_round, columns.shape[1]):
                trees.add_leaves(scores, leaves)
                yield scores

    def history(self, values: Floats) -> Floats:
        """One row's scores after every round: outputs by rounds, from round 0."""
        leaves = self.trees.leaves(values[:, None])[:, 0]
        added = np.zeros((len(self.start), self.rounds + 1))
        added[:, 0] = self.start
        rounds = 1 + np.arange(len(leaves)) // self.per_round
        np.add.at(added, (self.trees.output[leaves], rounds), self.trees.value[leaves])
        return added.cumsum(axis=1)

    def all_scores(self, x: Matrix) -> Floats:
        blocks = map_blocks(lambda _, block: self.scores(as_columns(block)), x)
        return np.hstack([self.starting_scores(0), *blocks])

    def predict(self, x: Matrix) -> Floats:
        """The estimates for every row: outputs by rows."""
        return self.estimates(self.all_scores(x), self.rounds)

    def totals_by_round(self, x: Matrix, truth: Floats, progress: Progress = no_progress) -> Floats:
        """The summed loss and the summed error after each round: 2 by rounds, from round 0.

        For a number both are the squared error; for classes, the log loss and the mistakes.
        """

        def of_block(rows: slice, block: Floats) -> Floats:
            y, totals = truth[rows], np.zeros((2, self.rounds + 1))
            is_truth = self.classes[:, None] == y
            for k, scores in enumerate(self.staged(as_columns(block))):
                progress(rows.start / len(truth))
                estimates = self.estimates(scores, k)
                if len(self.classes):
                    right = (estimates * is_truth).sum(axis=0).clip(min=LEAST_PROBABILITY)
                    totals[:, k] = (
                        -np.log(right).sum(),
                        np.sum(self.classes[self.labels(estimates)] != y),
                    )
                else:
                    totals[:, k] = np.square(y - estimates[0]).sum()
            return totals

        return sum(map_blocks(of_block, x), np.zeros((2, self.rounds + 1)))
