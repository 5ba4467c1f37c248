"""What each way of pruning would do to the error. All of this runs in the background."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from Orange.data import Table

from ...learners.checks import targets
from ...learners.evaluation import EvaluationMethod, Evaluator, labelled
from ...learners.id3 import Id3Model, TreeLearner, reach
from ...methods.arrays import Bools, Floats, Ints
from ...methods.id3.growing import grow
from ...methods.id3.pruning import prunable, significance
from ...methods.id3.tree import Tree
from ...methods.threads import Progress, part_of
from ...methods.trees import as_columns
from ..dataset import Dataset
from ..errors import loss
from ..piles import one_in

DEPTHS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30)
MIN_ROWS = (5_000, 1_000, 500, 200, 100, 50, 20, 10, 5, 3)
SIGNIFICANCE_LEVELS = (0.001, 0.01, 0.05, 0.1, 0.25)
MOST_TO_DRAW_FROM = 20_000


@dataclass(frozen=True)
class StoppingRule:
    """A setting of the learner that turns some nodes of the full tree into leaves."""

    title: str
    #: The name of a tree with this limit, and of one without.
    limited: str
    unlimited: str
    #: The values that are worth trying on a full tree, from the strictest.
    values: Callable[[Tree], Sequence[float]]
    #: For a column of values, the nodes that each one closes.
    closed: Callable[[Tree, Floats], Bools]
    #: A value up to this limits nothing.
    no_limit: float = -1


STOPPING_RULES = {
    "max_depth": StoppingRule(
        "Depth limit",
        "Depth ≤ {}",
        "Any depth",
        lambda tree: [depth for depth in DEPTHS if depth < tree.depth[-1]],
        lambda tree, depth: tree.depth >= depth,
    ),
    "min_rows": StoppingRule(
        "Fewest rows to split",
        "Split ≥ {} rows",
        "Split any rows",
        lambda tree: [rows for rows in MIN_ROWS if rows <= tree.rows[0]],
        lambda tree, rows: tree.rows < rows,
        no_limit=2,
    ),
    "significance": StoppingRule(
        "Highest p allowed",
        "p ≤ {}",
        "Any p",
        lambda _: SIGNIFICANCE_LEVELS,
        lambda tree, level: significance(tree).p > level,
    ),
}


@dataclass(frozen=True)
class ValidationCurve:
    """A tree's size and errors at each value of a setting. The last, None, is the full tree."""

    settings: Sequence[float | None]
    leaves: Floats
    training: Floats
    unseen: Floats


@dataclass(frozen=True)
class ReducedErrorPruning:
    """The tree grown without the rows set aside, and each node's loss on them."""

    grown: Tree
    #: Rows that it was grown on, to draw from, and the node that each reaches.
    drawn: tuple[Ints, Ints]
    aside: int
    closed: Bools
    as_leaf: Floats
    as_branches: Floats


@dataclass(frozen=True)
class PruningResults:
    """The full tree, and a curve for each of the `STOPPING_RULES` and for "prune"."""

    method: EvaluationMethod
    unseen_rows: int
    full: Tree
    curves: dict[str, ValidationCurve]
    reduced_error: ReducedErrorPruning


def try_pruning(evaluator: Evaluator, dataset: Dataset, progress: Progress) -> PruningResults:
    """The errors at every setting. A stopping rule only closes nodes, so one fit serves all."""

    def variant(prune: bool, progress: Progress) -> Evaluator:
        own = evaluator.model.learner.params
        kept = {name: own[name] for name in own.keys() - {*STOPPING_RULES, "prune"}}
        learner = TreeLearner(**kept, prune=prune)
        if learner.params == own:
            return evaluator
        return replace(evaluator, model=learner(evaluator.data, progress))

    def closings(tree: Tree, limits: dict[str, Sequence[float]]) -> list[Bools]:
        columns = ((name, np.reshape(values, (-1, 1))) for name, values in limits.items())
        found = (STOPPING_RULES[name].closed(tree, column) for name, column in columns)
        return [*chain(*found), np.zeros(len(tree), dtype=bool)]

    def losses(tree: Tree, table: Table, closed: list[Bools]) -> Floats:
        reached, found = reach(tree, table.X), []
        for nodes in closed:
            progress(0)
            predicted = tree.prediction[tree.merged_into(nodes)[reached]]
            found.append(loss(predicted - targets(table), dataset))
        return np.array(found)

    def errors(
        evaluator: Evaluator, limits: dict[str, Sequence[float]], progress: Progress
    ) -> tuple[EvaluationMethod, int, Floats]:
        """Leaves, the training error and the other, at each of the limits and then with none."""
        tree, table = evaluator.model.record, labelled(dataset.table)
        closed, nodes = closings(tree, limits), np.arange(len(tree))
        leaves = [np.sum((tree.merged_into(c) == nodes) & (c | (tree.feature < 0))) for c in closed]
        method, holdouts = evaluator.holdouts(progress)
        unseen, rows = np.zeros(len(closed)), 0
        for holdout in holdouts:
            other = holdout.model.record
            unseen += losses(other, holdout.table, closings(other, limits))
            rows += len(holdout.table)
        training = losses(tree, table, closed) / len(table)
        return method, rows, np.array([leaves, training, unseen / max(rows, 1)])

    full = variant(False, part_of(progress, 0, 0.1))
    limits = {name: rule.values(full.model.record) for name, rule in STOPPING_RULES.items()}
    method, rows, table = errors(full, limits, part_of(progress, 0.1, 0.5))
    pruned = errors(variant(True, part_of(progress, 0.5, 0.6)), {}, part_of(progress, 0.6, 0.9))[2]
    *parts, unlimited = np.split(table, np.cumsum([*map(len, limits.values())]), axis=1)
    curves = {
        name: ValidationCurve((*values, None), *np.hstack([part, unlimited]))
        for (name, values), part in zip(
            {**limits, "prune": [True]}.items(), [*parts, pruned], strict=True
        )
    }
    reduced_error = _reduced_error(full.model, dataset, part_of(progress, 0.9, 1))
    return PruningResults(method, rows, full.model.record, curves, reduced_error)


def _reduced_error(full: Id3Model, dataset: Dataset, progress: Progress) -> ReducedErrorPruning:
    held = full.learner.held_out(dataset.table, dataset.used)
    rows, aside, x = dataset.used[~held], dataset.used[held], dataset.table.X
    settings = full.learner.settings(dataset.table.domain)
    grown = grow(as_columns(x[rows]), dataset.y[rows], dataset.weights[rows], settings, progress)
    some = rows[one_in(len(rows) // MOST_TO_DRAW_FROM + 1, len(rows))]
    found = prunable(grown, reach(grown, x[aside]), dataset.y[aside], dataset.weights[aside])
    return ReducedErrorPruning(grown, (some, reach(grown, x[some])), len(aside), *found)
