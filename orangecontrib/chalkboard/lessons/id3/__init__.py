"""Decision trees: entropy, ID3 split by split, and the cures for overfitting."""

from collections.abc import Iterator
from functools import partial
from typing import Self

from ...learners.id3 import Id3Model
from ...methods.threads import Progress, part_of
from ...working.steps import Block, LazyStep, RepeatedSteps, Working
from ..base import Lesson, Request
from ..errors import advice, count_errors, error_blocks
from ..opening import data_and_question
from . import cures, disorder, reading, splitting
from .context import TreeContext
from .cure_results import CureResults, try_cures
from .nodes import NodeRows
from .state import TreeState


class TreeLesson(Lesson[TreeState]):
    """The steps of ID3, and its cures for overfitting."""

    state_type = TreeState
    model: Id3Model
    cure_results: CureResults | None

    def prepare(self, progress: Progress, earlier: Self | None) -> None:
        same = self.differs_only_in(earlier, "max_depth", "min_rows", "significance", "prune")
        self.cure_results = earlier.cure_results if earlier and same else None
        self.nodes, tree = NodeRows(self.model, self.dataset), self.model.record
        if len(tree.splits) and self.dataset.features[tree.feature[0]].is_continuous:
            self.nodes.cuts(0, int(tree.feature[0]))  # the longest sort is done here, and kept

    def evaluate(self, progress: Progress) -> None:
        self.errors = count_errors(self.dataset, self.evaluator, part_of(progress, 0, 0.3))
        self.cure_results = self.cure_results or try_cures(
            self.evaluator, self.dataset, part_of(progress, 0.3, 1)
        )

    def context(self, request: Request[TreeState]) -> TreeContext:
        return TreeContext(self.dataset, request, *self.axes(request.state), self.nodes)

    def working(self, request: Request[TreeState]) -> Working:
        dataset, context, learner = self.dataset, self.context(request), self.model.learner
        chosen = self.question_features()
        first = LazyStep("entropy", "Variance", partial(disorder.variance_step, context))
        if dataset.classes:
            first = LazyStep("entropy", "Entropy", partial(disorder.entropy_step, context))
        opening = [
            LazyStep(
                "question",
                "The data and the question",
                lambda: data_and_question(dataset, request, context.plane, chosen),
            ),
            first,
        ]
        closing = [
            LazyStep("follow", "Follow the question", partial(reading.follow, context)),
            LazyStep("rules", "The tree as rules", partial(reading.rules, context)),
            *[LazyStep("scores", "Other scores", partial(reading.other_scores, context))]
            * bool(dataset.classes),
            LazyStep(
                "limits",
                "Cure 1: stop early",
                lambda: cures.limits(context, self.cure_results, learner),
            ),
            LazyStep(
                "pruning",
                "Cure 2: prune",
                lambda: cures.pruning(context, self.cure_results, learner),
            ),
            LazyStep(
                "testing",
                "Cure 3: test each split",
                lambda: cures.testing(context, self.cure_results, learner),
            ),
            LazyStep("errors", "How good is it?", partial(self._ending, context)),
        ]
        splits = len(context.tree.splits)
        loop = RepeatedSteps(splits, splits, partial(splitting.pages, context), "Split")
        return Working("A decision tree, step by step", opening, dataset.colours, loop, closing)

    def _ending(self, context: TreeContext) -> Iterator[Block]:
        yield from error_blocks(self.dataset, self.errors)
        yield from advice(
            "when people must be able to read the decision. It takes categories and numbers "
            "together, needs no scaling, and can predict a number too.",
            "when accuracy comes first. It is greedy and overfits, and a few other rows can give "
            "quite another tree.",
        )
        yield context.tree_chart(0)
        yield context.partition()
