"""Neighbour Vote."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtWidgets import QFormLayout
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output
from orangewidget.utils.signals import LazyValue

from ..learners.neighbours import MAX_K, NeighborsLearner
from ..lessons.base import Lesson
from ..lessons.neighbours import NeighbourLesson, outputs
from ..lessons.neighbours.choosing import Curve
from ..lessons.neighbours.scene import NeighbourView, Ranking
from ..views.controls import NumberField, check_box, choice_of
from ..working.inline import Command
from .base import OWLesson

METRICS = {"euclidean": "Euclidean", "manhattan": "Manhattan"}
WEIGHTS = {"uniform": "equal", "distance": "1/distance"}


class OWNeighbours(OWLesson):
    name = "Neighbour Vote"
    description = "k nearest neighbours, with every distance and every vote in sight."
    icon = "icons/Neighbours.svg"
    priority = 50
    keywords = "neighbour vote, chalkboard, knn, k nearest neighbors, distance, voronoi"

    lesson_type = NeighbourLesson
    lesson: NeighbourLesson | None

    class Outputs(OWLesson.Outputs):
        neighbours = Output("Neighbours", Table, explicit=True)
        errors = Output("Error by k", Table, explicit=True)

    k: int = Setting(5, schema_only=True)
    distance: str = Setting("euclidean", schema_only=True)
    weights: str = Setting("uniform", schema_only=True)
    scale: bool = Setting(True, schema_only=True)
    compared: int | None = Setting(None, schema_only=True)
    show_rows: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        #: Kept while only k changes.
        self._curve: Curve | None = None
        self._sent: Ranking | None = None
        super().__init__()

    def add_controls(self) -> None:
        form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Method", orientation=form)
        self.k_field = NumberField("k, the number of neighbours", 1, MAX_K, 1, self.k, self._set_k)
        self.metric_choice = choice_of("Distance", METRICS, self.distance, self.setter("distance"))
        self.weights_choice = choice_of("Votes", WEIGHTS, self.weights, self.setter("weights"))
        self.scale_box = check_box(
            "Standardise", "Standardise the numbers", self.setter("scale"), self.scale
        )
        form.addRow("k", self.k_field)
        form.addRow("Distance", self.metric_choice)
        form.addRow("Votes", self.weights_choice)
        form.addRow(self.scale_box)

    def _set_k(self, k: float) -> None:
        self.k = int(k)
        self.renew_learner()
        super().refit()

    def refit(self) -> None:
        self._curve = None
        super().refit()

    def make_learner(self) -> NeighborsLearner:
        return NeighborsLearner(self.k, self.distance, self.scale, self.weights, self.preprocessor)

    def lesson_maker(self) -> Callable[..., Lesson]:
        return partial(NeighbourLesson, curve=self._curve)

    def forget_table(self) -> None:
        super().forget_table()
        self.compared = None

    def view(self, lesson: Lesson) -> NeighbourView:
        return NeighbourView(**vars(super().view(lesson)), compared=self.compared)

    def command(self, command: Command) -> None:
        if command.name == "k":
            self.k_field.setValue(round(command.value[1]))
        elif command.name == "scale":
            self.scale_box.setChecked(command.value)
        elif command.name == "compare":
            self.compared = command.value
            self.rebuild()
        else:
            super().command(command)

    def rebuild(self, same_answers: bool = False) -> None:
        super().rebuild(same_answers)
        if (lesson := self.lesson) is not None:
            sheet, ranking = lesson.sheet, lesson.scene(self.view(lesson)).ranking
            if ranking is not self._sent:
                self._sent, domain = ranking, outputs.neighbour_domain(sheet)
                table = partial(outputs.neighbour_table, sheet, ranking, domain)
                self.Outputs.neighbours.send(
                    LazyValue[Table](table, length=ranking.voters, domain=domain)
                )

    def send_tables(self) -> None:
        lesson = self.lesson
        if lesson is None:
            self.Outputs.neighbours.send(None)
        curve = lesson and lesson.curve
        self.Outputs.errors.send(
            outputs.error_table(lesson.sheet, curve) if lesson and curve else None
        )

    def on_done(self, lesson: Lesson) -> None:
        super().on_done(lesson)
        self._curve = self.lesson.curve if self.lesson else None
        self.send_tables()

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            ("k", str(self.k)),
            ("Distance", METRICS[self.distance]),
            ("Votes", WEIGHTS[self.weights]),
            ("Standardised", "yes" if self.scale else "no"),
        ]
