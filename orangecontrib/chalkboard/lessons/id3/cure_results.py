"""What each cure for overfitting would do to the error. All of this runs in the background."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from Orange.data import Table

from ...learners.checks import targets
from ...learners.evaluation import EvaluationMethod, Evaluator, labelled
from ...learners.id3 import Id3Model, TreeLearner, reach
from ...methods.arrays import Bools, Floats
from ...methods.id3.growing import grow
from ...methods.id3.pruning import prunable, significance
from ...methods.id3.tree import Tree
from ...methods.threads import Progress, part_of
from ...methods.trees import as_columns
from ..dataset import Dataset
from ..errors import loss

DEPTHS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30)
MIN_ROWS = (3, 5, 10, 20, 50, 100, 200, 500, 1_000, 5_000)
LEVELS = (0.001, 0.01, 0.05, 0.1, 0.25)


@dataclass(frozen=True)
class ErrorsBySetting:
    """For each setting, from the smallest tree to the full one. None sets no limit."""

    settings: Sequence[float | None]
    leaves: Floats
    training: Floats
    unseen: Floats


@dataclass(frozen=True)
class Pruning:
    """The tree grown without the rows set aside, and each node's loss on them."""

    grown: Tree
    aside: int
    closed: Bools
    as_leaf: Floats
    as_branches: Floats


@dataclass(frozen=True)
class CureResults:
    method: EvaluationMethod
    unseen_rows: int
    full: Tree
    dials: dict[str, ErrorsBySetting]
    pruning: Pruning


def try_cures(evaluator: Evaluator, dataset: Dataset, progress: Progress) -> CureResults:
    """A limit or a test only closes nodes of the full tree, so one fit serves every setting."""

    def variant(prune: bool, progress: Progress) -> Evaluator:
        own = evaluator.model.learner.params
        kept = {name: own[name] for name in ("criterion", "preprocessors", "keep_ids", "by_place")}
        learner = TreeLearner(**kept, prune=prune)
        if learner.params == own:
            return evaluator
        return replace(evaluator, model=learner(evaluator.data, progress))

    full = variant(False, part_of(progress, 0, 0.1))
    tree: Tree = full.model.record
    limits: dict[str, Sequence[float]] = {
        "max_depth": [depth for depth in DEPTHS if depth < tree.depth[-1]],
        "min_rows": [rows for rows in MIN_ROWS[::-1] if rows <= tree.rows[0]],
        "significance": LEVELS,
    }

    def closings(tree: Tree) -> list[Bools]:
        p, none = significance(tree).p, np.zeros(len(tree), dtype=bool)
        return [
            *(tree.depth >= depth for depth in limits["max_depth"]),
            none,
            *(tree.rows < rows for rows in limits["min_rows"]),
            none,
            *(p > level for level in LEVELS),
            none,
        ]

    def losses(model: Id3Model, table: Table, closed: list[Bools]) -> Floats:
        tree, found = model.record, []
        reached = reach(tree, table.X)
        for nodes in closed:
            progress(0)
            found.append(
                loss(tree.answer[tree.standing_for(nodes)[reached]] - targets(table), dataset)
            )
        return np.array(found)

    def errors(
        evaluator: Evaluator, close: Callable[[Tree], list[Bools]], progress: Progress
    ) -> tuple[EvaluationMethod, int, Floats]:
        """Leaves, the training error and the other, for each way of closing nodes."""
        model, table = evaluator.model, labelled(dataset.table)
        closed, own = close(model.record), model.record
        leaves = [
            np.sum((own.standing_for(c) == np.arange(len(own))) & (c | (own.feature < 0)))
            for c in closed
        ]
        method, holdouts = evaluator.holdouts(progress)
        unseen, rows = np.zeros(len(closed)), 0
        for holdout in holdouts:
            unseen += losses(holdout.model, holdout.table, close(holdout.model.record))
            rows += len(holdout.table)
        return (
            method,
            rows,
            np.array([leaves, losses(model, table, closed) / len(table), unseen / max(rows, 1)]),
        )

    method, rows, table = errors(full, closings, part_of(progress, 0.1, 0.5))
    parts = np.split(table, np.cumsum([len(settings) + 1 for settings in limits.values()]), axis=1)
    dials = {
        name: ErrorsBySetting((*limits[name], None), *part)
        for name, part in zip(limits, parts, strict=False)
    }
    pruned = variant(True, part_of(progress, 0.5, 0.6))
    after = errors(pruned, lambda t: [np.zeros(len(t), dtype=bool)], part_of(progress, 0.6, 0.9))[2]
    dials["prune"] = ErrorsBySetting((True, None), *np.column_stack([after, table[:, -1]]))
    return CureResults(
        method, rows, tree, dials, _pruning(full.model, dataset, part_of(progress, 0.9, 1))
    )


def _pruning(full: Id3Model, dataset: Dataset, progress: Progress) -> Pruning:
    held = full.learner.held_out(dataset.table, dataset.used)
    rows, aside, x = dataset.used[~held], dataset.used[held], dataset.table.X
    settings = full.learner.settings(dataset.table.domain)
    grown = grow(as_columns(x[rows]), dataset.y[rows], dataset.weights[rows], settings, progress)
    found = prunable(grown, reach(grown, x[aside]), dataset.y[aside], dataset.weights[aside])
    return Pruning(grown, len(aside), *found)
