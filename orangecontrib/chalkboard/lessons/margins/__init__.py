"""Support vector machines: the widest street, the points that hold it, and the kernel lift."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Self

import numpy as np
from Orange.data import Table

from ...learners.margins import MarginModel
from ...methods.margins.machine import BinarySvm
from ...methods.threads import Progress
from ...working.steps import Block, LazyStep, Working
from ..base import Lesson, Request
from ..dataset import Dataset
from ..errors import advice, count_errors, error_blocks
from ..opening import data_and_question
from ..plane import ScatterPlane
from . import answer, maximum_margin, own_line, supports
from .context import DrawnRows, MarginContext
from .lift import KernelLift, kernel_trick, lift_for
from .state import MarginState

#: A margin is about single points, so more are drawn, and with them up to so many support vectors.
MOST_POINTS, MOST_SUPPORT_VECTORS = 2_000, 200
#: Of more, about so many are in the random sample that is drawn.
AMONG_MANY = 50


class MarginLesson(Lesson[MarginState]):
    """The steps of a support vector machine, for one pair of classes at a time."""

    state_type = MarginState
    model: MarginModel

    def prepare(self, progress: Progress, earlier: Self | None) -> None:
        self.refit: tuple[BinarySvm, float] | None = None
        self._lifts: dict[tuple[int, int | None], KernelLift] = {}
        if self.svm is not None:
            record, dataset = self.model.record, self.dataset
            self.drawn = DrawnRows(record, self.svm, dataset)
            if self.fitted_for.only_support and len(self.svm.rows):
                self.refit = record.refit_on_support(self.svm, dataset.table.X, dataset.y, progress)

    @cached_property
    def svm(self) -> BinarySvm | None:
        """The machine of the pair of classes that the steps follow. One class alone has none."""
        svms, pair = self.model.record.svms, set(self.fitted_for.pair or ())
        return next((svm for svm in svms if set(svm.pair) == pair), svms[0] if svms else None)

    def make_dataset(self, data: Table) -> Dataset:
        rows = np.zeros(0, dtype=np.intp) if self.svm is None else self.svm.rows
        if len(rows) > MOST_SUPPORT_VECTORS:  # the classes overlap, and more points make a blot
            return Dataset(self.model, data, min(AMONG_MANY * len(data) // len(rows), MOST_POINTS))
        return Dataset(self.model, data, MOST_POINTS, rows)

    def evaluate(self, progress: Progress) -> None:
        self.errors = count_errors(self.dataset, self.evaluator, progress)

    @cached_property
    def trained_on(self) -> set[int]:
        return set(self.model.record.encoding.feature.tolist())

    def informative_features(self) -> list[int]:
        return sorted(super().informative_features(), key=lambda j: j not in self.trained_on)

    def context(self, request: Request[MarginState]) -> MarginContext | None:
        if self.svm is None:
            return None
        return MarginContext(
            self.dataset,
            request,
            *self.axes(request.state),
            self.model.record,
            self.svm,
            self.drawn,
            self.model.learner.C,
        )

    def working(self, request: Request[MarginState]) -> Working:
        dataset, context, axes = self.dataset, self.context(request), self.axes(request.state)

        def plane() -> ScatterPlane:
            return ScatterPlane(dataset, *axes, request.question.values)

        chosen = self.question_features()
        pages = [
            LazyStep(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    dataset, request, plane(), chosen, self.trained_on.__contains__
                ),
            )
        ]
        if context is not None:
            pages.append(
                LazyStep("scaling", "Rows as points", partial(maximum_margin.scaling, context))
            )
            if dataset.classes:
                pages.append(
                    LazyStep("own line", "Your own line", partial(own_line.own_line, context))
                )
                pages.append(
                    LazyStep("widest", "The widest street", partial(maximum_margin.widest, context))
                )
            else:
                pages.append(LazyStep("widest", "The tube", partial(maximum_margin.tube, context)))
            pages.append(
                LazyStep(
                    "support",
                    "The support vectors",
                    partial(supports.support_vectors, context, self.refit),
                )
            )
            pages.append(
                LazyStep("soft", "The soft margin", partial(supports.soft_margin, context))
            )
            if dataset.classes:
                pages.append(
                    LazyStep(
                        "lift",
                        "The kernel trick",
                        lambda: kernel_trick(context, self._lift(context)),
                    )
                )
            pages.append(LazyStep("kernels", "Kernels", partial(answer.kernels, context)))
            pages.append(LazyStep("new point", "A new point", partial(answer.new_point, context)))
            if len(dataset.classes) > 2:
                pages.append(LazyStep("vote", "The vote", partial(answer.vote, context)))
        pages.append(LazyStep("errors", "How good is it?", lambda: self._ending(context, plane)))
        return Working("Support vector machine, step by step", pages, dataset.colours)

    def _lift(self, context: MarginContext) -> KernelLift:
        projection = context.two_columns
        if projection.columns not in self._lifts:
            self._lifts[projection.columns] = lift_for(
                projection.flat(context.drawn.z), context.drawn.goals
            )
        return self._lifts[projection.columns]

    def _ending(
        self, context: MarginContext | None, plane: Callable[[], ScatterPlane]
    ) -> Iterator[Block]:
        yield from error_blocks(self.dataset, self.errors)
        yield from advice(
            "when the groups have a clear gap, also with many clues and few rows. A kernel helps "
            "where no line works.",
            "with very many rows, where kernels are slow, or when there is no time to choose the "
            "scaling, C and γ.",
        )
        yield (
            context.picture()
            if context
            else plane().chart("Each marker is a row.", *plane().points())
        )
