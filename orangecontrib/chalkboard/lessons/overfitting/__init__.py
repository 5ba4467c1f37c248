"""Overfitting: one dial from too simple to too complex."""

from collections.abc import Iterator
from functools import partial

from Orange.data import Table

from ...learners.complexity import ComplexityModel
from ...methods.threads import Progress, no_progress, part_of
from ...working.inline import say
from ...working.steps import Block, Page, Text, Working
from ..base import Lesson, View
from ..errors import Errors, count_errors, error_blocks
from ..opening import chosen_class, conclusion, data_and_question
from ..plane import Plane
from . import folds, pictures, steps
from .steps import DialView, Scene
from .study import Study


class OverfittingLesson(Lesson):
    """`study` is an earlier lesson's, if only the dial has moved since."""

    model: ComplexityModel
    errors: Errors | None = None

    def __init__(
        self,
        model: ComplexityModel,
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
        *,
        study: Study | None = None,
        across: str | None = None,
    ) -> None:
        super().__init__(model, data, test_data)
        self.features = sorted(model.features, key=lambda j: self.sheet.features[j].name != across)
        if study is None:
            study = Study(self.sheet, self.test_table, model.learner, self.features)
            study.axes = pictures.plane_axes(self.sheet, study)
        self.study, self.method = study, self.examiner.method

    def review(self, progress: Progress) -> None:
        value = self.model.learner.value
        self.study.climb(value, lambda _: progress(0))
        self.study.climb_all(part_of(progress, 0, 0.6))
        self.study.run_trials(value, lambda _: progress(0.6))
        self.errors = count_errors(self.sheet, self.examiner, part_of(progress, 0.8, 1))

    def axes(self, view: View) -> tuple[int, int | None]:
        return self.features[0], self.features[1] if len(self.features) > 1 else None

    def working(self, view: View) -> Working:
        view = view if isinstance(view, DialView) else DialView(**vars(view))
        sheet, study = self.sheet, self.study
        own = study.values.index(self.model.learner.value)
        scene = Scene(
            sheet,
            study,
            self.method,
            view,
            own if view.level is None else min(view.level, len(study.values) - 1),
        )
        pages = [
            Page(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    sheet,
                    view.question,
                    Plane(sheet, *self.axes(view), view.question.values),
                    self.features,
                    self.features.__contains__,
                ),
            ),
            Page("dial", "Too simple, too complex", partial(steps.dial, scene)),
            Page("function", "A model is a function", partial(steps.function, scene)),
            Page("samples", "Another sample", partial(steps.samples, scene)),
            Page("more data", "More data", partial(steps.more_data, scene)),
            *(
                Page(
                    f"fold {i + 1}",
                    f"Cross-validation, fold {i + 1}",
                    partial(folds.fold, scene, i),
                )
                for i in range(len(study.folds))
            ),
            *[Page("choice", "Choosing the complexity", partial(folds.choice, scene))]
            * bool(study.folds),
            Page("errors", "How good is it?", partial(self._ending, scene)),
        ]
        return Working("Overfitting", pages, sheet.colours)

    def _ending(self, scene: Scene) -> Iterator[Block]:
        sheet, question = self.sheet, scene.view.question
        label = int(self.model(question.values[None])[0])
        decision = chosen_class(sheet, label)
        yield conclusion(sheet, question, (" = ", decision))
        yield from error_blocks(sheet, self.errors)
        if (rows := self.model.rows or len(sheet.used)) < len(sheet.used):
            yield Text(
                f"A kernel on all {len(sheet.used):,} rows would take too long, so the model on "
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
        if scene.fit:
            yield from scene.pair(scene.fit)
