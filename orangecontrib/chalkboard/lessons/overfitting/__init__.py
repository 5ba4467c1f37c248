"""Overfitting: one dial from too simple to too complex."""

from collections.abc import Iterator
from functools import partial
from typing import Self

from ...learners.complexity import ComplexityModel
from ...methods.threads import Progress, part_of
from ...working.inline import say
from ...working.steps import Block, LazyStep, Text, Working
from ..base import Lesson, Request
from ..choices import LessonState
from ..errors import count_errors, error_blocks
from ..opening import chosen_class, conclusion, data_and_question
from ..plane import ScatterPlane
from . import folds, pictures, steps
from .state import OverfittingState
from .steps import OverfittingContext
from .study import ComplexityStudy


class OverfittingLesson(Lesson[OverfittingState]):
    """The steps on underfitting, overfitting and cross-validation."""

    state_type = OverfittingState
    model: ComplexityModel
    features: list[int]

    def prepare(self, progress: Progress, earlier: Self | None) -> None:
        dataset, across = self.dataset, self.fitted_for.across
        self.features = sorted(
            self.model.features, key=lambda j: dataset.features[j].name != across
        )
        self.method = self.evaluator.method
        if earlier and self.differs_only_in(earlier, "value") and earlier.features == self.features:
            self.study: ComplexityStudy = earlier.study
        else:
            self.study = ComplexityStudy(
                dataset, self.test_table, self.model.learner, self.features
            )
            self.study.axes = pictures.plane_axes(dataset, self.study)

    def evaluate(self, progress: Progress) -> None:
        value, self.study = self.model.learner.value, self.study.copy()
        self.study.evaluate(value, lambda _: progress(0))
        self.study.evaluate_all(part_of(progress, 0, 0.6))
        self.study.fit_extras(value, lambda _: progress(0.6))
        self.errors = count_errors(self.dataset, self.evaluator, part_of(progress, 0.8, 1))

    def axes(self, state: LessonState) -> tuple[int, int | None]:
        return self.features[0], self.features[1] if len(self.features) > 1 else None

    def working(self, request: Request[OverfittingState]) -> Working:
        dataset, study = self.dataset, self.study
        level = study.values.index(self.model.learner.value)
        if len(study.values) > 1 and request.state.level != self.fitted_for.level:
            level = min(
                request.state.level, len(study.values) - 1
            )  # the slider is ahead of the fit
        context = OverfittingContext(
            dataset, request, *self.axes(request.state), study, self.method, level
        )
        pages = [
            LazyStep(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    dataset,
                    request,
                    ScatterPlane(dataset, *self.axes(request.state), request.question.values),
                    self.features,
                    self.features.__contains__,
                ),
            ),
            LazyStep("dial", "Too simple, too complex", partial(steps.dial, context)),
            LazyStep("function", "A model is a function", partial(steps.function, context)),
            LazyStep("samples", "Another sample", partial(steps.samples, context)),
            LazyStep("more data", "More data", partial(steps.more_data, context)),
            *(
                LazyStep(
                    f"fold {i + 1}",
                    f"Cross-validation, fold {i + 1}",
                    partial(folds.fold, context, i),
                )
                for i in range(len(study.folds))
            ),
            *[LazyStep("choice", "Choosing the complexity", partial(folds.choice, context))]
            * bool(study.folds),
            LazyStep("errors", "How good is it?", partial(self._ending, context)),
        ]
        return Working("Overfitting", pages, dataset.colours)

    def _ending(self, context: OverfittingContext) -> Iterator[Block]:
        dataset, question = self.dataset, context.question
        label = int(self.model(question.values[None])[0])
        decision = chosen_class(dataset, label)
        yield conclusion(dataset, question, (" = ", decision))
        yield from error_blocks(dataset, self.errors)
        if (rows := self.model.rows or len(dataset.used)) < len(dataset.used):
            yield Text(
                f"A kernel on all {len(dataset.used):,} rows would take too long, so the model on "
                f"the output learnt from a random {rows:,}.",
                "note",
            )
        yield Text(
            say("**Add complexity** when the training error is high, and there are many rows."),
            "result",
        )
        yield Text(
            say("**Simplify**, or get more rows, when the training error is far below the other."),
            "warning",
        )
        if context.fit:
            yield from context.pair(context.fit)
