"""Decision trees: entropy, ID3 split by split, and the cures for overfitting."""

from collections.abc import Iterator
from functools import partial

from Orange.data import Table

from ...learners.id3 import Id3Model
from ...methods.threads import Progress, no_progress, part_of
from ...working.steps import Block, Loop, Page, Working
from ..base import Lesson, View
from ..errors import Errors, advice, count_errors, error_blocks
from ..opening import data_and_question
from . import cures, disorder, reading, splitting
from .nodes import Nodes
from .scene import Scene, TreeView
from .trials import Trials, run_trials


class TreeLesson(Lesson):
    """`trials` are an earlier lesson's, if only a cure has changed since."""

    model: Id3Model
    errors: Errors | None = None

    def __init__(
        self,
        model: Id3Model,
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
        *,
        trials: Trials | None = None,
    ) -> None:
        super().__init__(model, data, test_data)
        self.trials, self.nodes = trials, Nodes(model, self.sheet)
        tree = model.record
        if len(tree.splits) and self.sheet.features[tree.feature[0]].is_continuous:
            self.nodes.cuts(0, int(tree.feature[0]))  # the longest sort is done here, and kept

    def review(self, progress: Progress) -> None:
        self.errors = count_errors(self.sheet, self.examiner, part_of(progress, 0, 0.3))
        self.trials = self.trials or run_trials(
            self.examiner, self.sheet, part_of(progress, 0.3, 1)
        )

    def scene(self, view: View) -> Scene:
        view = view if isinstance(view, TreeView) else TreeView(**vars(view))
        return Scene(self.nodes, view, *self.axes(view))

    def working(self, view: View) -> Working:
        sheet, scene, learner = self.sheet, self.scene(view), self.model.learner
        chosen = self.question_features()
        first = Page("entropy", "Variance", partial(disorder.variance_step, scene))
        if sheet.classes:
            first = Page("entropy", "Entropy", partial(disorder.entropy_step, scene))
        opening = [
            Page(
                "question",
                "The data and the question",
                lambda: data_and_question(sheet, view.question, scene.plane, chosen),
            ),
            first,
        ]
        closing = [
            Page("follow", "Follow the question", partial(reading.follow, scene)),
            Page("rules", "The tree as rules", partial(reading.rules, scene)),
            *[Page("scores", "Other scores", partial(reading.other_scores, scene))]
            * bool(sheet.classes),
            Page("limits", "Cure 1: stop early", lambda: cures.limits(scene, self.trials, learner)),
            Page("pruning", "Cure 2: prune", lambda: cures.pruning(scene, self.trials, learner)),
            Page(
                "testing",
                "Cure 3: test each split",
                lambda: cures.testing(scene, self.trials, learner),
            ),
            Page("errors", "How good is it?", partial(self._ending, scene)),
        ]
        splits = len(scene.tree.splits)
        loop = Loop(splits, splits, partial(splitting.pages, scene), "Split")
        return Working("A decision tree, step by step", opening, sheet.colours, loop, closing)

    def _ending(self, scene: Scene) -> Iterator[Block]:
        yield from error_blocks(self.sheet, self.errors)
        yield from advice(
            "when people must be able to read the decision. It takes categories and numbers "
            "together, needs no scaling, and can predict a number too.",
            "when accuracy comes first. It is greedy and overfits, and a few other rows can give "
            "quite another tree.",
        )
        yield scene.tree_chart(0)
        yield scene.partition()
