"""Nearest neighbours: measure, sort, and let the k nearest vote."""

from collections.abc import Callable, Iterator
from functools import partial

from Orange.data import Table

from ...learners.neighbours import NeighborsModel
from ...methods.threads import Progress, no_progress, part_of
from ...working.steps import Block, Page, Working
from ..base import Lesson, View
from ..errors import Errors, advice, count_errors, error_blocks
from ..opening import data_and_question
from ..plane import Plane
from . import measuring, territory, voting
from .choosing import MOST_JUDGED, Curve, choosing
from .scene import NeighbourView, Roll, Scene


class NeighbourLesson(Lesson):
    """`curve` is an earlier lesson's, if only k has changed since."""

    model: NeighborsModel
    errors: Errors | None = None

    def __init__(
        self,
        model: NeighborsModel,
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
        *,
        curve: Curve | None = None,
    ) -> None:
        super().__init__(model, data, test_data)
        self.curve, self.roll = curve, Roll(model.record, self.sheet)
        model.record.predict(self.sheet.sample_x[:1], progress)  # builds the search
        self._surveyed: tuple[object, territory.Territory | None] = None, None
        self._scene: tuple[object, Scene] | None = None

    def review(self, progress: Progress) -> None:
        self.curve = self.curve or Curve.of(self.model.record, part_of(progress, 0, 0.5))
        self.errors = count_errors(
            self.sheet, self.examiner, part_of(progress, 0.5, 1), MOST_JUDGED
        )

    def scene(self, view: View) -> Scene:
        view = view if isinstance(view, NeighbourView) else NeighbourView(**vars(view))
        key = view.question.values.tobytes(), view.question.source, self.axes(view), view.compared
        if self._scene is None or self._scene[0] != key:
            self._scene = (
                key,
                Scene(self.model.record, self.sheet, self.roll, view, *self.axes(view)),
            )
        return self._scene[1]

    def _territory(self, scene: Scene) -> territory.Territory | None:
        key, found = self._surveyed
        return found if key == territory.key_of(scene) else None

    def sketch(self, view: View) -> Callable[[Progress], None] | None:
        scene = self.scene(view)

        def draw(progress: Progress) -> None:
            if self._territory(scene) is None:
                self._surveyed = territory.key_of(scene), territory.survey(scene, progress)

        return draw if self._territory(scene) is None else None

    def working(self, view: View) -> Working:
        sheet, scene = self.sheet, self.scene(view)

        def opening() -> Iterator[Block]:
            plane = Plane(sheet, *self.axes(view), view.question.values)
            return data_and_question(sheet, view.question, plane, self.question_features())

        answer = [Page("tally", "The average", partial(voting.average, scene))]
        if sheet.classes:
            answer = [
                Page("tally", "The tally", partial(voting.tally, scene)),
                Page("decision", "The decision", partial(voting.decision, scene)),
            ]
        pages = [
            Page("question", "The data and the question", opening),
            Page("scaling", "One scale for all clues", partial(measuring.scaling, scene)),
            Page("distance", "The distance to each row", partial(measuring.distance, scene)),
            Page("sorted", "Nearest first", partial(measuring.in_order, scene)),
            Page("nearest", "The k nearest", partial(measuring.nearest, scene)),
            *answer,
            Page(
                "regions",
                "Every answer at once",
                lambda: territory.regions(scene, self._territory(scene)),
            ),
            Page("cells", "Voronoi cells", lambda: territory.cells(scene, self._territory(scene))),
            Page("choosing", "Choosing k", lambda: choosing(scene, self.curve)),
            Page("errors", "How good is it?", partial(self._ending, scene)),
        ]
        return Working("Nearest neighbours, step by step", pages, sheet.colours)

    def _ending(self, scene: Scene) -> Iterator[Block]:
        yield from error_blocks(self.sheet, self.errors)
        yield from advice(
            "when the boundary may have any shape and there are many rows. Training is free: it "
            "only keeps them.",
            "when answers must be quick, since each one searches the rows, or when many clues are "
            "irrelevant. The scale and k both have to be chosen.",
        )
        found = self._territory(scene)
        yield territory.picture(scene, found.own if found else [], scene.record.k)
