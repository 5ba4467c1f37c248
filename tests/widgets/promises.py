"""The promises that every widget keeps, as tests that each widget's test case inherits."""

import copy
import pickle
import tempfile
import threading
import time
from pathlib import Path
from unittest import mock
from urllib.parse import quote

import numpy as np
import pytest
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)
from Orange.data import Domain, Table
from Orange.preprocess import Normalize

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.choices import LessonState
from orangecontrib.chalkboard.lessons.session import Session
from orangecontrib.chalkboard.views.handout_dialog import HandoutDialog
from orangecontrib.chalkboard.working.blanks import blanks, gaps
from orangecontrib.chalkboard.working.commands import AskRow, DeletePoint
from orangecontrib.chalkboard.working.inline import Select
from tests.awkward_tables import TABLES
from tests.tables import numbered_iris

few_fits = pytest.mark.usefixtures("few_fits")
PAINTED = ("no_class", "huge_values", "long_names", "wide")


class StepPromises:
    """Mixed into a Driver, once for each method that has steps of its own."""

    #: The key of a step that has a number to click and a blank.
    first_sum = ""

    @few_fits
    def test_awkward_tables_are_painted_at_every_step_or_refused(self):
        """The steps of all the others are built with no widget."""
        self.open()
        for name in PAINTED:
            with self.subTest(name):
                self.feed(TABLES[name]())
                self.assertEqual(self.widget.Error.refused.is_shown(), self.output("model") is None)
                for index in self.panel.working.printed if self.panel.working else ():
                    self.panel.stepper.go(index)
                    self.widget.grab()
                self.assertEqual((self.widget.width(), self.widget.height()), (1280, 720))
                for output in vars(self.widget.Outputs):
                    self.output(output)

    @few_fits
    def test_a_clicked_number_lights_its_rows_and_sends_them(self):
        self.feed(self.golf)
        self.open()
        self.go(self.first_sum)
        self.click_link(lambda action: isinstance(action, Select))
        lit = np.flatnonzero(self.panel.lit)
        self.assertTrue(len(lit))
        np.testing.assert_array_equal(self.output("selected_data").ids, self.golf.ids[lit])
        np.testing.assert_array_equal(
            self.output("annotated_data").get_column("Selected"), self.panel.lit
        )
        self.click(self.panel.rows.clear_button)
        self.assertIsNone(self.output("selected_data"))

    @few_fits
    def test_try_first_takes_a_typed_answer(self):
        self.feed(self.golf)
        self.open()
        self.go(self.first_sum)
        whole = self.text()
        self.click(self.panel.try_first)
        first = gaps(self.panel.shown)[0]
        self.type_in(self.panel.answers.field, "987")
        self.assertIn(first, gaps(self.panel.shown))
        self.assertIn("Not quite", self.panel.answers.reply.text())
        self.type_in(
            self.panel.answers.field,
            f"{blanks(self.panel.step)[first].answer:.3f}".replace(".", ","),
        )
        self.assertNotIn(first, gaps(self.panel.shown))
        self.panel.answers.reveal_all_button.click()
        self.assertEqual(self.text(), whole)
        self.widget.do(AskRow(3))
        self.assertIn(first, gaps(self.panel.shown))

    @few_fits
    def test_the_training_error_stands_beside_a_named_other(self):
        iris = Table("iris")
        self.feed(iris[::2])
        self.panel.stepper.go(len(self.panel.working) - 1)
        self.assertRegex(self.text(), r"(?s)training.*cross-validation")
        self.feed(iris[1::2], "test_data")
        self.assertRegex(self.text(), r"(?s)training.*Test Data")
        self.feed(iris.transform(Domain(iris.domain.attributes[1:])), "test_data")
        self.assertIn("sepal length", str(self.widget.Warning.test_data))
        self.assertIn("cross-validation", self.text())
        self.feed(self.golf, "test_data")
        self.assertIn("none of the features", str(self.widget.Warning.test_data))

    @few_fits
    def test_the_report_holds_the_working_and_keeps_names_text(self):
        self.widget.create_report_html()
        self.feed(TABLES["markup_names"]())
        self.type_in(self.widget.name_field, "<u>mine")
        self.widget.create_report_html()
        report = self.widget.report_html
        self.assertEqual(self.output("model").name, "<u>mine")
        self.assertIn("&lt;u&gt;mine", report)
        self.assertIn("&lt;i&gt;pay", report)
        self.assertNotIn("<i>pay", report)
        self.assertGreaterEqual(report.count("<img"), 3)
        self.feed(cb.load_dataset("attrition"))
        self.panel.stepper.go(len(self.panel.working) - 1)
        self.widget.create_report_html()
        self.assertIn("<img", self.widget.report_html.rpartition("<h3>")[2])
        self.assertLess(len(quote(self.widget.report_html)), 750_000)  # of the window's 2 MB


class Promises(StepPromises):
    """Mixed into a Driver. The first step's first chart must be the table's points."""

    @few_fits
    def test_with_nothing_connected_it_says_what_to_connect(self):
        self.assertIn("Connect a table", self.text())
        self.assertEqual(self.output("learner").name, self.widget.name_field.placeholderText())
        self.feed(self.golf)
        self.feed(None)
        self.assertIn("Connect a table", self.text())
        for name in vars(self.widget.Outputs).keys() - {"learner"}:
            self.assertIsNone(self.output(name), name)

    @few_fits
    def test_its_settings_are_saved_as_literals(self):
        self.feed(self.golf)
        self.widget.do(DeletePoint(2))
        self.settle()
        state = self.widget.state
        self.reopen()
        self.assertEqual(self.widget.state, state)

    @few_fits
    def test_a_handout_saved_during_the_evaluation_has_its_results(self):
        self.send_signal(self.widget.Inputs.data, self.golf, widget=self.widget)
        with mock.patch.object(self.widget, "_evaluated"):
            self.settle()
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "handout.md"
        with mock.patch.object(HandoutDialog, "exec", lambda dialog: dialog.accept() or True):
            self.save_as(path, self.widget.handout_button)
        self.assertFalse(self.widget.lesson.is_evaluated)
        self.assertIn("by cross-validation", path.read_text(encoding="utf-8"))
        self.assertNotIn("takes a moment", path.read_text(encoding="utf-8"))

    @few_fits
    def test_stepping_and_asking_send_neither_learner_nor_model(self):
        self.feed(self.golf)
        with (
            mock.patch.object(self.widget.Outputs.learner, "send") as learner,
            mock.patch.object(self.widget.Outputs.model, "send") as model,
        ):
            for _ in range(6):
                self.panel.stepper.next()
            self.widget.do(AskRow(5))
            self.panel.try_first.click()
            self.settle()
        learner.assert_not_called()
        model.assert_not_called()

    @few_fits
    def test_points_are_moved_added_and_deleted_with_undo_on_a_copy(self):
        data = TABLES["only_numeric"]()
        before = data.X.copy()
        self.feed(data)
        self.open()
        self.choose(self.widget.plot_controls.across_choice, "x0")
        self.choose(self.widget.plot_controls.up_choice, "x1")
        self.drag(self.spot(*data.X[1]), self.spot(2, 2.5))
        np.testing.assert_allclose(self.output("model").instances.X[1], [2, 2.5], atol=0.06)
        QTest.mouseDClick(self.panel.picture, Qt.LeftButton, pos=self.spot(0, 2.2))
        self.settle()
        added = self.output("annotated_data")[40]
        np.testing.assert_allclose([*added.x, added.get_class()], [0, 2.2, 0], atol=0.06)
        menu = self.panel.picture.menu_at(QPointF(self.spot(2, 2.5)))
        self.assertEqual(menu.actions()[0].text(), "Delete row 2")
        menu.actions()[0].trigger()
        self.settle()
        self.assertNotIn(data.ids[1], self.output("model").instances.ids)
        self.assertTrue(self.widget.Information.edited.is_shown())
        QTest.qWait(10)
        self.assertLessEqual(
            self.widget.controlArea.width(), self.widget.controlArea.parent().width()
        )
        np.testing.assert_array_equal(data.X, before)

        self.press(Qt.Key_Z, Qt.ControlModifier)
        self.settle()
        edited = self.output("model").instances.X
        self.assertEqual(len(edited), 41)
        self.reopen()
        self.feed(Table("iris"))
        self.assertEqual(len(self.output("model").instances), 150)
        self.feed(data)
        np.testing.assert_array_equal(self.output("model").instances.X, edited)
        self.widget.plot_controls.reset_button.click()
        self.settle()
        self.assertIs(self.output("model").instances, data)

    @few_fits
    def test_the_step_and_the_question_come_back_with_the_workflow(self):
        self.feed(self.golf)
        self.feed(self.golf[5:9], "test_data")
        self.assertEqual(self.widget.state.question_row, (1, 0))
        self.choose(self.widget.question.form.fields[0], "(unknown)")
        self.panel.stepper.go(3)
        self.panel.try_first.click()
        shown, values = self.text(), self.widget.state.question_values
        self.reopen()
        self.feed(self.golf)
        self.feed(self.golf[5:9], "test_data")
        self.assertEqual(
            (self.panel.stepper.index, self.text(), self.widget.state.question_values),
            (3, shown, values),
        )
        self.assertIsNone(values["Outlook"])
        self.feed(None, "test_data")
        self.feed(Table("iris"))
        self.assertEqual((self.panel.stepper.index, self.widget.state.question_row), (0, (0, 0)))

    @few_fits
    def test_one_click_puts_an_id_back_and_the_workflow_remembers(self):
        self.feed(numbered_iris())
        self.open()
        self.assertIn("Left out: Id.", self.text())
        self.assertIn("Id", str(self.widget.Information.ids))
        self.assertNotIn("Id", [var.name for var in self.output("model").domain.attributes])
        self.click_link(lambda action: action == LessonState.keep_ids.to(True))
        self.reopen()
        self.feed(numbered_iris())
        self.assertTrue(self.output("learner").keep_ids)
        self.widget.do(LessonState.across.to("Id"))
        self.settle()
        self.assertIn("An ID is among the clues", self.text())
        self.widget.do(self.widget.state.leave_out(["Id"]))
        self.settle()
        self.assertIn("Left out: Id.", self.text())

    @few_fits
    def test_a_workflow_of_format_1_keeps_its_id_and_its_defaults_do_not(self):
        defaults = {"zoom": 1.0, "picture_box": {}, "question": {}}
        self.widget_class.migrate_settings(defaults, 1)
        self.assertEqual(defaults, {"zoom": 1.0, "stored_state": {}})
        stored = {**self.settings, "__version__": 1, "step_key": ""}
        self.widget = self.create_widget(self.widget_class, stored_settings=stored)
        self.feed(numbered_iris())
        self.assertEqual(self.output("model").domain.attributes[0].name, "Id")

    def lesson_on_golf(self):
        return Session(self.widget.state, self.golf).fit_job()(lambda _: None)

    @few_fits
    def test_the_first_step_does_not_wait_for_the_evaluation_and_a_change_cancels_it(self):
        cancelled, gui_thread, threads = threading.Event(), threading.current_thread(), []

        def endless(_lesson, progress):
            threads.append(threading.current_thread())
            try:
                while True:
                    progress(0.5)
                    time.sleep(0.001)
            finally:
                cancelled.set()

        with mock.patch.object(type(self.lesson_on_golf()), "evaluate", endless):
            self.send_signal(self.widget.Inputs.data, self.golf, widget=self.widget)
            self.process_events(lambda: self.widget.lesson is not None and threads)
            self.assertFalse(self.widget.isInvalidated())
            for index in self.panel.working.printed:
                self.panel.stepper.go(index)
            self.assertIn("takes a moment", self.text())
        self.feed(Table("iris"))
        self.assertTrue(cancelled.is_set())
        self.assertNotIn(gui_thread, threads)
        self.assertEqual(len(self.output("model").instances), 150)

    @few_fits
    def test_a_preprocessor_is_in_the_learner_and_one_that_fails_gets_a_sentence(self):
        self.feed(Table("iris"))
        self.feed(Normalize(), "preprocessor")
        self.assertAlmostEqual(self.widget.lesson.dataset.table.X.mean(), 0)
        self.assertFalse(self.panel.picture.charts[0].editable)
        self.assertEqual(len(self.output("learner").preprocessors), 1)
        model = pickle.loads(pickle.dumps(self.output("model")))
        normalised = Normalize()(Table("iris"))
        plain = copy.copy(self.output("learner"))
        plain.preprocessors = ()
        np.testing.assert_array_equal(model(Table("iris")), plain(normalised)(normalised))
        with (
            mock.patch.object(Normalize, "__call__", side_effect=IndexError("axis 1")),
            self.assertLogs(level="ERROR"),
        ):
            self.feed(Normalize(), "preprocessor")
        self.assertIn("disconnect it", self.text())
        self.assertNotIn("axis", self.text())

    @few_fits
    def test_controls_have_accessible_names(self):
        self.feed(Table("heart_disease"))
        kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QAbstractSlider)
        controls = [
            control
            for area in (self.widget.controlArea, self.panel)
            for control in area.findChildren(QWidget)
            if isinstance(control, kinds)
            and not isinstance(control, QScrollBar)
            and not control.objectName().startswith("qt_")
            and not control.inherits("QTableCornerButton")
        ]
        self.assertGreater(len(controls), 20)
        self.assertEqual([control for control in controls if not control.accessibleName()], [])

    @few_fits
    def test_quick_changes_end_on_the_last_and_deleting_stops_everything(self):
        iris, heart = Table("iris"), Table("heart_disease")
        self.open()
        for data in (heart, None, iris, self.golf, heart, iris[::2]):
            self.send_signal(self.widget.Inputs.data, data, widget=self.widget)
            self.send_signal(self.widget.Inputs.test_data, data and iris, widget=self.widget)
            QTest.qWait(3)
        self.settle()
        self.assertEqual(len(self.output("model").instances), 75)
        stepper = self.panel.stepper
        stepper.play_button.click()
        self.feed(None)
        self.assertFalse(stepper.timer.isActive())
        self.feed(iris)
        stepper.play_button.click()
        self.send_signal(self.widget.Inputs.data, cb.load_dataset("attrition"), widget=self.widget)
        with mock.patch.object(self.widget.Outputs.model, "send") as sent:
            self.widget.onDeleteWidget()
            QTest.qWait(50)
        sent.assert_not_called()
        self.assertFalse(stepper.timer.isActive())
