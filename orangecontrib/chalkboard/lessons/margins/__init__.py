"""Support vector machines: the widest street, the points that hold it, and the kernel lift."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
from Orange.data import Table

from ...learners.margins import MarginModel
from ...methods.margins.machine import Street
from ...methods.threads import Progress, no_progress
from ...working.steps import Block, Page, Working
from ..base import Lesson, View
from ..errors import Errors, advice, count_errors, error_blocks
from ..opening import data_and_question
from ..plane import Plane
from ..sheet import Sheet
from . import answer, own_line, street, supports
from .lift import Lift, kernel_trick, lift_for
from .scene import Drawn, MarginView, Scene

#: A margin is about single points, so more are drawn, and with them up to so many support vectors.
MOST_POINTS, MOST_SUPPORT_VECTORS = 2_000, 200
#: Of more, about so many are in the random sample that is drawn.
AMONG_MANY = 50


class MarginLesson(Lesson):
    """Of one `pair` of classes, by default the first. `only_support` refits on those alone."""

    model: MarginModel
    errors: Errors | None = None

    def __init__(
        self,
        model: MarginModel,
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
        *,
        pair: tuple[int, int] | None = None,
        only_support: bool = False,
    ) -> None:
        streets = model.record.streets
        self.street: Street | None = next(
            (s for s in streets if set(s.pair) == set(pair or ())), streets[0] if streets else None
        )
        super().__init__(model, data, test_data)
        self.refit: tuple[Street, float] | None = None
        self._lifts: dict[tuple[int, int | None], Lift] = {}
        if self.street is not None:
            self.drawn = Drawn(model.record, self.street, self.sheet)
            if only_support and len(self.street.rows):
                self.refit = model.record.refit_on_support(
                    self.street, self.sheet.table.X, self.sheet.y, progress
                )

    def make_sheet(self, data: Table) -> Sheet:
        rows = np.zeros(0, dtype=np.intp) if self.street is None else self.street.rows
        if len(rows) > MOST_SUPPORT_VECTORS:  # the classes overlap, and more points make a blot
            return Sheet(self.model, data, min(AMONG_MANY * len(data) // len(rows), MOST_POINTS))
        return Sheet(self.model, data, MOST_POINTS, rows)

    def review(self, progress: Progress) -> None:
        self.errors = count_errors(self.sheet, self.examiner, progress)

    @cached_property
    def trained_on(self) -> set[int]:
        return set(self.model.record.encoding.feature.tolist())

    def telling_features(self) -> list[int]:
        return sorted(super().telling_features(), key=lambda j: j not in self.trained_on)

    def scene(self, view: View) -> Scene | None:
        view = view if isinstance(view, MarginView) else MarginView(**vars(view))
        if self.street is None:
            return None
        parts = self.model.record, self.street, self.sheet, self.drawn, view
        return Scene(*parts, *self.axes(view), self.model.learner.C)

    def working(self, view: View) -> Working:
        sheet, scene, axes = self.sheet, self.scene(view), self.axes(view)

        def plane() -> Plane:
            return Plane(sheet, *axes, view.question.values)

        chosen = self.question_features()
        pages = [
            Page(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    sheet, view.question, plane(), chosen, self.trained_on.__contains__
                ),
            )
        ]
        if scene is not None:
            pages.append(Page("scaling", "Rows as points", partial(street.scaling, scene)))
            if sheet.classes:
                pages.append(Page("own line", "Your own line", partial(own_line.own_line, scene)))
                pages.append(Page("widest", "The widest street", partial(street.widest, scene)))
            else:
                pages.append(Page("widest", "The tube", partial(street.tube, scene)))
            pages.append(
                Page(
                    "support",
                    "The support vectors",
                    partial(supports.support_vectors, scene, self.refit),
                )
            )
            pages.append(Page("soft", "The soft margin", partial(supports.soft_margin, scene)))
            if sheet.classes:
                pages.append(
                    Page("lift", "The kernel trick", lambda: kernel_trick(scene, self._lift(scene)))
                )
            pages.append(Page("kernels", "Kernels", partial(answer.kernels, scene)))
            pages.append(Page("new point", "A new point", partial(answer.new_point, scene)))
            if len(sheet.classes) > 2:
                pages.append(Page("vote", "The vote", partial(answer.vote, scene)))
        pages.append(Page("errors", "How good is it?", lambda: self._ending(scene, plane)))
        return Working("Support vector machine, step by step", pages, sheet.colours)

    def _lift(self, scene: Scene) -> Lift:
        board = scene.two_columns
        if board.columns not in self._lifts:
            self._lifts[board.columns] = lift_for(board.flat(scene.drawn.z), scene.drawn.goals)
        return self._lifts[board.columns]

    def _ending(self, scene: Scene | None, plane: Callable[[], Plane]) -> Iterator[Block]:
        yield from error_blocks(self.sheet, self.errors)
        yield from advice(
            "when the groups have a clear gap, also with many clues and few rows. A kernel helps "
            "where no line works.",
            "with very many rows, where kernels are slow, or when there is no time to choose the "
            "scaling, C and γ.",
        )
        yield (
            scene.picture() if scene else plane().chart("Each marker is a row.", *plane().points())
        )
