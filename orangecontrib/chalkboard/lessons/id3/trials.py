"""What each cure for overfitting would do to the error. All of this runs in the background."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from Orange.data import Table

from ...learners.checks import targets
from ...learners.evaluation import Examiner, Method, labelled
from ...learners.id3 import Id3Model, TreeLearner, reach
from ...methods.arrays import Bools, Floats
from ...methods.id3.growing import grow
from ...methods.id3.pruning import needless, significance
from ...methods.id3.tree import Tree
from ...methods.threads import Progress, part_of
from ...methods.trees import as_columns
from ..errors import loss
from ..sheet import Sheet

DEPTHS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30)
MIN_ROWS = (3, 5, 10, 20, 50, 100, 200, 500, 1_000, 5_000)
LEVELS = (0.001, 0.01, 0.05, 0.1, 0.25)


@dataclass(frozen=True)
class Dial:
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
class Trials:
    method: Method
    unseen_rows: int
    full: Tree
    dials: dict[str, Dial]
    pruning: Pruning


def run_trials(examiner: Examiner, sheet: Sheet, progress: Progress) -> Trials:
    """A limit or a test only closes nodes of the full tree, so one fit serves every setting."""

    def variant(prune: bool, progress: Progress) -> Examiner:
        own = examiner.model.learner.params
        kept = {name: own[name] for name in ("criterion", "preprocessors", "keep_ids", "by_place")}
        learner = TreeLearner(**kept, prune=prune)
        if learner.params == own:
            return examiner
        return replace(examiner, model=learner(examiner.data, progress))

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
                loss(tree.answer[tree.standing_for(nodes)[reached]] - targets(table), sheet)
            )
        return np.array(found)

    def errors(
        examiner: Examiner, close: Callable[[Tree], list[Bools]], progress: Progress
    ) -> tuple[Method, int, Floats]:
        """Leaves, the training error and the other, for each way of closing nodes."""
        model, table = examiner.model, labelled(sheet.table)
        closed, own = close(model.record), model.record
        leaves = [
            np.sum((own.standing_for(c) == np.arange(len(own))) & (c | (own.feature < 0)))
            for c in closed
        ]
        method, exams = examiner.exams(progress)
        unseen, rows = np.zeros(len(closed)), 0
        for exam in exams:
            unseen += losses(exam.model, exam.table, close(exam.model.record))
            rows += len(exam.table)
        return (
            method,
            rows,
            np.array([leaves, losses(model, table, closed) / len(table), unseen / max(rows, 1)]),
        )

    method, rows, table = errors(full, closings, part_of(progress, 0.1, 0.5))
    parts = np.split(table, np.cumsum([len(settings) + 1 for settings in limits.values()]), axis=1)
    dials = {
        name: Dial((*limits[name], None), *part) for name, part in zip(limits, parts, strict=False)
    }
    pruned = variant(True, part_of(progress, 0.5, 0.6))
    after = errors(pruned, lambda t: [np.zeros(len(t), dtype=bool)], part_of(progress, 0.6, 0.9))[2]
    dials["prune"] = Dial((True, None), *np.column_stack([after, table[:, -1]]))
    return Trials(method, rows, tree, dials, _pruning(full.model, sheet, part_of(progress, 0.9, 1)))


def _pruning(full: Id3Model, sheet: Sheet, progress: Progress) -> Pruning:
    held = full.learner.held_out(sheet.table, sheet.used)
    rows, aside, x = sheet.used[~held], sheet.used[held], sheet.table.X
    recipe = full.learner.recipe(sheet.table.domain)
    grown = grow(as_columns(x[rows]), sheet.y[rows], sheet.weights[rows], recipe, progress)
    found = needless(grown, reach(grown, x[aside]), sheet.y[aside], sheet.weights[aside])
    return Pruning(grown, len(aside), *found)
