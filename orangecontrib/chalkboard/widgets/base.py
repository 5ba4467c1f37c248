"""What every Chalkboard widget does: fit in the background, show the lesson, send the outputs.

There are three levels of update. Data and parameters `refit`; a new query or picture calls
`rebuild`; a step or a revealed answer only renders, and never leaves the panel.
"""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from AnyQt.QtCore import QAbstractAnimation, QTimer
from AnyQt.QtGui import QKeySequence
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting, SettingProvider
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..learners.base import ChalkboardLearner
from ..learners.checks import targets
from ..learners.telling import telling_order
from ..lessons.base import Lesson, View
from ..methods.arrays import Ints
from ..methods.threads import Progress
from ..views.controls import TextField
from ..views.keys import shortcut
from ..working.inline import Command, Inline, Name, listed, plain, quoting, say
from ..working.steps import Step
from .edits import Edit
from .fitting import Job, sentence_for
from .panelled import OWPanel
from .picture_box import HISTORY_COMMANDS, POINT_COMMANDS, PictureBox
from .preview import Previewer
from .question import DATA, TEST_DATA, QuestionBox

NO_DATA = say(
    "**Connect a table to the Data input.** For example, draw a line to this widget from a "
    "File widget. To start from a ready lesson, choose Help › Example Workflows in the canvas. "
    "Test and Score can use the Learner output even without a table here."
)


class OWLesson(OWPanel, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """Subclasses name a `lesson_type`, add their controls, and make the learner and tables."""

    lesson_type: type[Lesson]

    class Inputs:
        data = Input("Data", Table, default=True)
        test_data = Input("Test Data", Table)
        preprocessor = Input("Preprocessor", Preprocess)

    class Outputs:
        learner = Output("Learner", Learner, dynamic=False)
        model = Output("Model", Model, dynamic=False)
        selected_data = Output("Selected Data", Table, default=True)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    class Error(OWWidget.Error):
        refused = Msg("{}")

    class Warning(OWPanel.Warning):
        test_data = Msg("{}")

    class Information(OWWidget.Information):
        edited = Msg(
            "The Model has learnt from your edited points. Test and Score uses its own data."
        )
        ids = Msg("Left out as an ID: {}. The first step can put it back.")
        test_unlabelled = Msg("Test Data has no known targets, so it gives questions but no error.")

    learner_name: str = Setting("", schema_only=True)
    keep_ids: bool = Setting(False, schema_only=True)
    #: Whether a learner that follows the picture starts on the first two numeric columns.
    first_two: bool = Setting(False, schema_only=True)
    question = SettingProvider(QuestionBox)
    picture_box = SettingProvider(PictureBox)

    FORMAT_1: ClassVar[dict[str, object]] = {"keep_ids": True, "first_two": True}

    def __init__(self, feature_switches: bool = False) -> None:
        OWPanel.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.data: Table | None = None
        self.test_data: Table | None = None
        self.preprocessor: Preprocess | None = None
        self.lesson: Lesson | None = None
        self._new_data = self._new_learner = False

        self.panel.show_message(NO_DATA)
        self.panel.selected.connect(self._send_selection)
        self.previewer = Previewer(self)
        self.previewer.ready.connect(self.panel.preview)
        self.sketcher = Previewer(self)
        self.sketcher.ready.connect(lambda _: self.rebuild(same_answers=True))

        self.name_field = TextField("Name of the learner", self.name)
        self.name_field.setText(self.learner_name)
        self.name_field.editingFinished.connect(lambda: self._rename(self.name_field.text()))
        gui.vBox(self.controlArea, "Name").layout().addWidget(self.name_field)
        self.add_controls()
        self.picture_box = PictureBox(self)
        self.question = QuestionBox(self, feature_switches)
        # Orange would hand these stored settings on to the next widget that has none.
        for provider in self.settingsHandler.provider.providers.values():
            provider.store_initialization_data(None)
        self.question.form.rebuilt.connect(lambda: self.panel.keys.watch(self.question.form))
        self.finish_layout()
        shortcut(self, "Undo", [QKeySequence.Undo], lambda: self.command(Command("undo")))
        shortcut(self, "Redo", [QKeySequence.Redo], lambda: self.command(Command("redo")))
        self.renew_learner()

    # For subclasses

    def add_controls(self) -> None:
        raise NotImplementedError

    def make_learner(self) -> ChalkboardLearner:
        raise NotImplementedError

    def send_tables(self) -> None:
        """Send the widget's own outputs for `self.lesson`, which may be None."""
        raise NotImplementedError

    def lesson_maker(self) -> Callable[..., Lesson]:
        """Called off the GUI thread, with the model, the data and the test data."""
        return self.lesson_type

    def forget_table(self) -> None:
        """A table with quite other columns has been fitted: drop what belonged to the last."""
        self.question.values, self.question.row, self.step_key = {}, None, ""

    def unname(self, names: list[str]) -> None:
        """These columns are to be left out, so no setting may ask for them."""
        box, self.first_two = self.picture_box, False
        box.across, box.up = (None if name in names else name for name in (box.across, box.up))

    def default_name(self) -> str:
        return self.name

    def send_learner(self) -> None:
        self.Outputs.learner.send(self.learner)

    def send_model(self) -> None:
        self.Outputs.model.send(self.lesson and self.lesson.model)

    def features_off(self) -> list[str]:
        return []

    def feature_names(self) -> list[str]:
        """Those that a learner can be told to use."""
        table = self.data if self.lesson is None else self.lesson.sheet.table
        return [] if table is None else [var.name for var in table.domain.attributes]

    def shown_features(self) -> list[str] | None:
        """The two under Picture, or else the most telling; one if the target goes up."""
        if (table := self.data if self.lesson is None else self.lesson.sheet.table) is None:
            return None
        box, features, target = self.picture_box, table.domain.attributes, table.domain.class_var
        names = self.feature_names()
        kept = list(dict.fromkeys(name for name in (box.across, box.up) if name in names))
        if len(kept) == 2 or (kept and target and box.up == target.name):
            return kept
        first = sorted(range(len(names)), key=lambda j: features[j].is_discrete)
        order = first if self.first_two else telling_order(table)
        return list(dict.fromkeys([*kept, *(names[j] for j in order[:3])]))[:2] or None

    # Inputs

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data, self._new_data = data, True
        self.picture_box.set_data(data)

    @Inputs.test_data
    def set_test_data(self, data: Table | None) -> None:
        if data is None and self.test_data is not None:
            self.question.test_data_seen = None
        self.test_data = data

    @Inputs.preprocessor
    def set_preprocessor(self, preprocessor: Preprocess | None) -> None:
        self.preprocessor, self._new_learner = preprocessor, True

    def handleNewSignals(self) -> None:
        if self._new_data or self._new_learner:
            self._clear("Learning from the table…")
        if self._new_learner:
            self.renew_learner()
        self._new_data = self._new_learner = False
        self.refit()

    # Fitting

    def setter(self, name: str) -> Callable[[object], None]:
        """What a control calls to change one of the learner's settings."""

        def change(value: object) -> None:
            if value != getattr(self, name):
                setattr(self, name, value)
                self.settings_changed()

        return change

    def settings_changed(self) -> None:
        self.renew_learner()
        self.refit()

    def train_on_axis(self, command: Command) -> None:
        """For a learner that follows the picture: change one axis, and keep the other."""
        self.picture_box.pin()
        setattr(self.picture_box, command.name, command.value)
        self.refit()

    def _rename(self, name: str) -> None:
        if name != self.learner_name:
            self.learner_name = name
            self.renew_learner()
            if self.task is not None:
                self.refit()
            elif self.lesson is not None:
                self.lesson.model = self.lesson.model.twin()
                self.lesson.model.name = self.learner.name
                self.send_model()

    def _learner(self) -> ChalkboardLearner:
        learner = self.make_learner()
        learner.keep_ids = self.keep_ids
        return learner

    def renew_learner(self) -> None:
        self.learner = self._learner()
        self.learner.name = self.learner_name or self.default_name()
        self.name_field.setPlaceholderText(self.default_name())
        self.send_learner()

    def refit(self) -> None:
        self.cancel()
        self.clear_messages()
        if self._learner().params != self.learner.params:  # it names this table's columns
            self.renew_learner()
        if self.data is None:
            self._clear(NO_DATA)
            return
        self.Information.edited(shown=bool(self.picture_box.active_edits))
        self._running = self._job()
        self.start(self._running)

    def _job(self, *more: Edit) -> Job:
        edits = (*self.picture_box.active_edits, *more)
        return Job(self.learner, self.lesson_maker(), self.data, self.test_data, edits)

    def _preview(self, lesson: Lesson, row: int, values: dict[str, float]) -> None:
        self.picture_box.pin()
        job, view, key = self._job(("set", row, values)), self.view(lesson), self.panel.step.key

        def step(progress: Progress) -> Step:
            moved = job.lesson(progress)
            if sketch := moved.sketch(view):
                sketch(progress)
            working = moved.working(view)
            return working.step(working.index(key) or 0)

        self.previewer.ask(step)

    def on_partial_result(self, lesson: Lesson) -> None:
        QTimer.singleShot(0, self._running.shown.set)
        if lesson is not self.lesson:
            self._adopt(lesson)
            self.setInvalidated(False)  # the widgets downstream need not wait for the review

    def on_done(self, lesson: Lesson) -> None:
        self.on_partial_result(lesson)
        self.rebuild(same_answers=True)

    def on_exception(self, ex: Exception) -> None:
        sentence = sentence_for(ex, self.preprocessor is not None)
        self.Error.refused(plain(quoting(sentence)))
        self._clear(sentence)

    def _clear(self, message: Inline) -> None:
        self.lesson = None
        self.sketcher.stop()
        self.panel.show_message(message)
        self.panel.set_tables(None, None)
        self.question.clear()
        self.picture_box.clear()
        self.send_model()
        self.send_tables()

    def _adopt(self, lesson: Lesson) -> None:
        self.lesson, self.picture_box.in_step = lesson, True
        self.sketcher.stop()
        self.suspect(lesson.sheet.suspicions)
        if not self.question.belongs_to(lesson):
            self.forget_table()
        self._report_on_inputs(lesson)
        self.question.notice(lesson.test_table)
        self.send_model()
        self.panel.set_tables(lesson.sheet.table, lesson.test_table)
        self.rebuild()
        self.send_tables()

    def _report_on_inputs(self, lesson: Lesson) -> None:
        ids, test = lesson.model.ids, lesson.examiner.test
        self.Information.ids(plain(listed(Name(var.name) for var in ids)), shown=bool(ids))
        self.Warning.test_data(plain(quoting(" ".join(test.caveats))), shown=bool(test.caveats))
        unlabelled = test.table is not None and np.isnan(targets(test.table)).all()
        self.Information.test_unlabelled(shown=bool(unlabelled and not test.labels))

    # Showing

    def view(self, lesson: Lesson) -> View:
        question = self.question.resolve(lesson, self.features_off())
        return View(question, self.picture_box.across, self.picture_box.up)

    def rebuild(self, same_answers: bool = False) -> None:
        if (lesson := self.lesson) is not None:
            view = self.view(lesson)
            self.panel.show_working(lesson.working(view), self.step_key, same_answers)
            self.panel.rows.set_asked(self.question.row)
            if (sketch := lesson.sketch(view)) is not None:
                self.sketcher.ask(sketch)
            self.picture_box.box.setVisible(lesson.text_name is None)
            if lesson.sheet.features:
                self.picture_box.show_axes(lesson.sheet, *lesson.axes(view))

    def command(self, command: Command) -> None:
        """Something was clicked, dragged or typed. Subclasses add commands of their own."""
        name, value, lesson = command.name, command.value, self.lesson
        if name in HISTORY_COMMANDS:
            if self.picture_box.travel(name):
                self.refit()
        elif lesson is None:
            return
        elif name == "moving":
            if self.picture_box.in_step:
                self._preview(lesson, *value)
        elif name in POINT_COMMANDS:
            self.previewer.stop()
            if self.picture_box.edit(lesson.sheet, command):
                self.refit()
            else:
                self.rebuild(same_answers=True)
        elif name in ("row", "test row"):
            self.question.ask_row(DATA if name == "row" else TEST_DATA, value)
            self.rebuild()
        elif name in ("query", "move query"):
            changed = self.question.set_values(
                lesson, dict([value]) if name == "query" else value[1]
            )
            if changed or name == "move query":  # a dropped star goes back to its place
                self.rebuild(same_answers=not changed)
        elif name == "keep ids":
            self.keep_ids = value
            self.unname([var.name for var in lesson.sheet.unused.kept_ids])
            self.settings_changed()
        elif name == "message":
            self.question.set_message(lesson, value)
            self.rebuild()
        elif name in ("across", "up"):
            setattr(self.picture_box, name, value)
            self.rebuild(same_answers=True)
        else:
            raise ValueError(f"Unknown command {name!r}")

    # Outputs

    def _send_selection(self, rows: Ints | None) -> None:
        """Rows as they came in, with any edits, and before any preprocessing."""
        if (lesson := self.lesson) is None:
            self.send_rows(None, None)
        else:
            found = None if rows is None else lesson.model.original_rows(rows)
            self.send_rows(lesson.model.original_data, found)

    def report_heading(self) -> list[tuple[str, str]]:
        return [("Name", self.learner.name), *self.report_settings()]

    def onDeleteWidget(self) -> None:
        for animation in self.findChildren(QAbstractAnimation):
            animation.stop()
        self.previewer.shutdown()
        self.sketcher.shutdown()
        self.shutdown()
        super().onDeleteWidget()
