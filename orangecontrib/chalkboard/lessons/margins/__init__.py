"""Support vector machines: the maximum margin, the support vectors, and the kernel trick."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Self

import numpy as np
from Orange.data import Table

from ...learners.margins import MarginModel
from ...methods.margins.lift import KernelLift, lift_for
from ...methods.margins.machine import BinarySvm
from ...methods.threads import Progress
from ...working.blocks import Block as Block
from ...working.steps import LazyStep, Part, Working
from ..base import Lesson, WorkingRequest
from ..dataset import Dataset
from ..errors import advice, count_errors, error_blocks
from ..opening import question_step
from ..plane import ScatterPlane
from .answer import new_point, vote
from .as_points import scaling
from .context import DrawnRows, MarginContext
from .kernels import kernel_trick, kernels
from .maximum_margin import tube, widest
from .own_line import own_line
from .state import MarginState
from .supports import soft_margin, support_vectors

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
        """The features that the model uses."""
        return set(self.model.record.encoding.feature.tolist())

    def informative_features(self) -> list[int]:
        return sorted(super().informative_features(), key=lambda j: j not in self.trained_on)

    def working(self, request: WorkingRequest[MarginState]) -> Working:
        dataset, axes, context = self.dataset, self.axes(request.state), None
        if self.svm is not None:
            record, c = self.model.record, self.model.learner.C
            context = MarginContext(dataset, request, *axes, record, self.svm, self.drawn, c)

        def ending() -> Iterator[Part]:
            yield from error_blocks(dataset, self.errors)
            yield from advice(
                "when the groups have a clear gap, also with many clues and few rows. A kernel "
                "helps where no line works.",
                "with very many rows, where kernels are slow, or when there is no time to choose "
                "the scaling and the settings.",
            )
            if context:
                yield context.picture()
            else:
                plane = ScatterPlane(dataset, *axes, request.question.values)
                yield plane.chart("Each marker is a row.", *plane.points())

        steps = [
            question_step(self, request, is_on=self.trained_on.__contains__),
            *(self._steps(context) if context else ()),
            LazyStep("errors", "How good is it?", ending),
        ]
        return Working("Support vector machine, step by step", steps, dataset.colours)

    def _steps(self, context: MarginContext) -> Iterator[LazyStep]:
        yield LazyStep("scaling", "Rows as points", partial(scaling, context), is_detail=True)
        if classes := self.dataset.classes:
            yield LazyStep("own line", "Your own line", partial(own_line, context))
            yield LazyStep("widest", "The widest street", partial(widest, context))
        else:
            yield LazyStep("widest", "The tube", partial(tube, context))
        supports = partial(support_vectors, context, self.refit)
        yield LazyStep("support", "The support vectors", supports)
        yield LazyStep("soft", "The soft margin", partial(soft_margin, context), is_detail=True)
        if classes:
            yield LazyStep("lift", "The kernel trick", partial(self._lift, context))
        yield LazyStep("kernels", "Kernels", partial(kernels, context), is_detail=context.linear)
        yield LazyStep("new point", "A new point", partial(new_point, context))
        if len(classes) > 2:
            yield LazyStep("vote", "The vote", partial(vote, context))

    def _lift(self, context: MarginContext) -> Iterator[Part]:
        plane, drawn = context.two_columns, context.drawn
        if plane.columns not in self._lifts:
            self._lifts[plane.columns] = lift_for(plane.flat(drawn.z), drawn.targets)
        return kernel_trick(context, self._lifts[plane.columns])
