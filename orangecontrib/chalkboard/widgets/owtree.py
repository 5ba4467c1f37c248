"""Step-by-step Tree."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from AnyQt.QtWidgets import QFormLayout
from Orange.base import TreeModel
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output
from orangewidget.utils.signals import LazyValue

from ..learners.id3 import TreeLearner
from ..lessons.base import Lesson
from ..lessons.id3 import TreeLesson, outputs
from ..lessons.id3.disorder import dragged
from ..lessons.id3.scene import TreeView
from ..lessons.id3.trials import LEVELS, Trials
from ..views.controls import NumberField, check_box, choice_of, pick, show_rows
from ..working.inline import Command
from .base import OWLesson

CRITERIA = {"gain": "Gain", "gain_ratio": "Gain ratio", "gini": "Gini"}
TESTS = {level: f"p ≤ {level:g}" if level else "none" for level in (None, *LEVELS[::-1])}
#: The depth that stands for no limit.
ANY_DEPTH = -1


class OWTree(OWLesson):
    name = "Step-by-step Tree"
    description = "A decision tree grown as in the lecture, with every entropy and gain in sight."
    icon = "icons/Tree.svg"
    priority = 60
    keywords = "step-by-step tree, chalkboard, id3, decision tree, entropy, information gain, gini"

    lesson_type = TreeLesson
    lesson: TreeLesson | None

    class Outputs:  # not a subclass, in which Orange would not let Model change its type
        learner = OWLesson.Outputs.learner
        model = Output("Model", TreeModel, dynamic=False)
        selected_data = OWLesson.Outputs.selected_data
        annotated_data = OWLesson.Outputs.annotated_data
        scores = Output("Scores", Table, explicit=True)
        rules = Output("Rules", Table, explicit=True)

    criterion: str = Setting("gain", schema_only=True)
    max_depth: int = Setting(ANY_DEPTH, schema_only=True)
    min_rows: int = Setting(2, schema_only=True)
    significance: float | None = Setting(None, schema_only=True)
    prune: bool = Setting(False, schema_only=True)
    #: Only a stored tree that was already pruned goes on drawing its third by place.
    by_place: bool = Setting(False, schema_only=True)
    bars: tuple[float, ...] | None = Setting(None, schema_only=True)
    focus_on: str | None = Setting(None, schema_only=True)
    own: tuple[int, str, float | None] | None = Setting(None, schema_only=True)
    show_rows: bool = Setting(False, schema_only=True)

    FORMAT_1: ClassVar[dict[str, object]] = {**OWLesson.FORMAT_1, "by_place": True}

    def __init__(self) -> None:
        #: Kept while only a cure changes.
        self._trials: Trials | None = None
        super().__init__()

    def add_controls(self) -> None:
        self.form = form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Method", orientation=form)
        cure = partial(partial, self._set_cure)
        self.criterion_choice = choice_of(
            "How splits are scored", CRITERIA, self.criterion, self.setter("criterion")
        )
        self.depth_field = NumberField(
            "Depth limit", ANY_DEPTH, 10_000, 1, self.max_depth, cure("max_depth")
        )
        self.depth_field.setSpecialValueText("no limit")
        self.rows_field = NumberField(
            "Fewest rows to split", 2, 1_000_000, 1, self.min_rows, cure("min_rows")
        )
        self.test_choice = choice_of(
            "Test of each split", TESTS, self.significance, cure("significance")
        )
        self.prune_box = check_box(
            "Prune", "Prune on a third of the rows", cure("prune"), self.prune
        )
        form.addRow("Score", self.criterion_choice)
        form.addRow("Depth", self.depth_field)
        form.addRow("Min. rows", self.rows_field)
        form.addRow("Split test", self.test_choice)
        form.addRow(self.prune_box)

    def _set_cure(self, name: str, value: object) -> None:
        if value != getattr(self, name):
            setattr(self, name, value)
            self.renew_learner()
            super().refit()

    def refit(self) -> None:
        self._trials = None
        super().refit()

    def make_learner(self) -> TreeLearner:
        self.by_place &= self.prune
        depth = None if self.max_depth == ANY_DEPTH else self.max_depth
        return TreeLearner(
            self.criterion,
            depth,
            self.min_rows,
            self.significance,
            self.prune,
            self.preprocessor,
            by_place=self.by_place,
        )

    def lesson_maker(self) -> Callable[..., Lesson]:
        return partial(TreeLesson, trials=self._trials)

    def forget_table(self) -> None:
        super().forget_table()
        self.bars = self.focus_on = self.own = None

    def view(self, lesson: Lesson) -> TreeView:
        return TreeView(
            **vars(super().view(lesson)), bars=self.bars, focus=self.focus_on, own=self.own
        )

    def command(self, command: Command) -> None:
        name, value = command.name, command.value
        if name in ("max_depth", "min_rows", "significance"):
            setting = value[0][round(value[1])]
            if name == "significance":
                pick(self.test_choice, list(TESTS).index(setting))
            else:
                field = self.depth_field if name == "max_depth" else self.rows_field
                field.setValue(field.minimum() if setting is None else setting)
        elif name == "criterion":
            pick(self.criterion_choice, list(CRITERIA).index(value))
        elif name == "prune":
            self.prune_box.setChecked(value)
        elif name in ("bar", "bars") and self.lesson is not None:
            scene = self.lesson.scene(self.view(self.lesson))
            self.bars = dragged(scene, value[0], value[2]) if name == "bar" else value
            self.rebuild()
        elif name == "own":
            self.own = (*value[0], value[1])
            self.rebuild(same_answers=True)
        elif name == "focus":
            self.focus_on, self.step_key = value
            self.rebuild(same_answers=True)
        else:
            super().command(command)

    def send_tables(self) -> None:
        scores = rules = None
        if self.lesson is not None:
            tree, sheet = self.lesson.model.record, self.lesson.sheet
            scores = LazyValue[Table](
                partial(outputs.score_table, tree, sheet), domain=outputs.SCORES
            )
            rules = LazyValue[Table](
                partial(outputs.rule_table, tree, sheet), length=tree.leaves, domain=outputs.RULES
            )
        classes = self.lesson is None or bool(self.lesson.sheet.classes)
        show_rows(self.form, {self.criterion_choice: classes})
        self.Outputs.scores.send(scores)
        self.Outputs.rules.send(rules)

    def on_done(self, lesson: Lesson) -> None:
        super().on_done(lesson)
        self._trials = self.lesson.trials if self.lesson else None

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            (
                "Score",
                "Variance" if self.criterion_choice.isHidden() else CRITERIA[self.criterion],
            ),
            ("Depth", self.depth_field.text()),
            ("Fewest rows to split", str(self.min_rows)),
            ("Split test", TESTS[self.significance]),
            ("Pruned", "yes" if self.prune else "no"),
        ]
