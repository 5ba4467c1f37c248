"""The promises that every widget keeps, as tests that each widget's test case inherits."""

import copy
import os
import pickle
import tempfile
import threading
import time
from functools import partial
from pathlib import Path
from unittest import mock
from urllib.parse import quote

import numpy as np
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)
from Orange.data import Domain, Table
from Orange.preprocess import Normalize
from Orange.widgets.data.owfile import OWFile

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.choices import LessonState
from orangecontrib.chalkboard.lessons.session import Session
from orangecontrib.chalkboard.views.handout_dialog import HandoutDialog
from orangecontrib.chalkboard.working.blanks import blanks, gaps
from orangecontrib.chalkboard.working.commands import AskRow, DeletePoint, SetClues
from orangecontrib.chalkboard.working.inline import Select
from tests import spellings
from tests.awkward_tables import TABLES
from tests.tables import DropIncompleteRows, numbered_iris

PAINTED = ("no_class", "huge_values", "long_names", "wide")


class Promises:
    """Mixed into a Driver. The first step's first chart must be the table's points."""

    #: The key of a step that has a number to click and a blank.
    first_sum = ""

    def test_with_nothing_connected_it_says_what_to_connect(self):
        self.assertIn("Connect a table", self.text())
        self.assertEqual(self.output("learner").name, self.widget.name_field.placeholderText())
        self.feed(self.golf)
        self.feed(None)
        self.assertIn("Connect a table", self.text())
        for name in vars(self.widget.Outputs).keys() - {"learner"}:
            self.assertIsNone(self.output(name), name)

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

    def test_its_settings_are_saved_as_literals(self):
        self.feed(self.golf)
        self.widget.do(DeletePoint(2))
        self.settle()
        state = self.widget.state
        self.reopen()
        self.assertEqual(self.widget.state, state)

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

    def test_keys_step_whatever_was_clicked_last(self):
        self.feed(self.golf)
        self.open()
        stepper = self.panel.stepper
        for control in (
            stepper.next_button,
            stepper.back_button,
            self.panel.show_rows,
            self.panel.try_first,
        ):
            self.click(control)
            for forward, back in (
                (Qt.Key_Right, Qt.Key_Left),
                (Qt.Key_PageDown, Qt.Key_PageUp),
                (Qt.Key_Space, Qt.Key_Left),
            ):
                start = stepper.index
                self.press(forward)
                self.assertEqual(stepper.index, start + 1)
                self.press(back)
                self.assertEqual(stepper.index, start)

    def test_the_stepper_names_what_comes_and_plays_to_the_end(self):
        self.feed(self.golf)
        stepper, working = self.panel.stepper, self.panel.working
        self.assertEqual(stepper.place.text(), f"Step 1 of {len(working):,}")
        self.assertIn(stepper.outline.itemText(1), stepper.next_button.text())
        stepper.go(len(working) - 3)
        stepper.play_button.click()
        stepper.timer.setInterval(1)
        self.process_events(lambda: not stepper.timer.isActive())
        self.assertEqual((stepper.index, stepper.play_button.text()), (len(working) - 1, "Play"))
        stepper.restart_button.click()
        self.assertEqual(stepper.index, 0)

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

    def test_selected_rows_are_the_inputs_when_a_preprocessor_drops_some(self):
        data = Table("heart_disease")
        self.feed(DropIncompleteRows(), "preprocessor")
        self.feed(data)
        kept = self.widget.lesson.dataset.table
        self.assertEqual(len(kept), 297)
        self.panel.act(Select("the last", lambda: np.array([296])))
        self.assertEqual(list(self.output("selected_data").ids), [kept.ids[296]])
        self.assertEqual(len(self.output("annotated_data")), 303)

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

    def test_points_are_moved_added_and_deleted_with_undo_on_a_copy(self):
        data = TABLES["only_numeric"]()
        before = data.X.copy()
        self.feed(data)
        self.open()
        self.choose(self.widget.picture_box.across_choice, "x0")
        self.choose(self.widget.picture_box.up_choice, "x1")
        self.drag(self.spot(*data.X[1]), self.spot(2, 2.5))
        np.testing.assert_allclose(self.output("model").instances.X[1], [2, 2.5], atol=0.06)
        QTest.mouseDClick(self.panel.picture.viewport(), Qt.LeftButton, pos=self.spot(0, 2.2))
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
        self.widget.picture_box.reset_button.click()
        self.settle()
        self.assertIs(self.output("model").instances, data)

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

    def test_the_question_comes_from_a_row_a_field_or_test_data(self):
        iris = Table("iris")
        self.feed(iris[::2])
        self.panel.show_rows.setChecked(True)
        self.open()
        grid = self.panel.rows.grid
        QTest.mouseClick(
            grid.viewport(), Qt.LeftButton, pos=grid.visualRect(grid.model().index(3, 1)).center()
        )
        self.assertEqual(list(self.widget.state.question_values.values()), list(iris.X[6]))
        form = self.widget.question.form
        self.type_in(form.fields[0], "6,25")
        self.assertEqual(self.widget.state.question_values["sepal length"], 6.25)
        for typed, advice in (("tall", "a number such as"), ("1,250", "1250 or 1.250")):
            self.type_in(form.fields[0], typed)
            self.assertIn(advice, form.problem.text())
            self.assertEqual(self.widget.state.question_values["sepal length"], 6.25)
        self.feed(iris[1::2], "test_data")
        self.widget.question.number.setValue(60)
        self.assertEqual(list(self.widget.state.question_values.values()), list(iris.X[119]))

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

    def test_a_workflow_of_format_1_keeps_its_id_and_its_defaults_do_not(self):
        defaults = {"zoom": 1.0, "picture_box": {}, "question": {}}
        self.widget_class.migrate_settings(defaults, 1)
        self.assertEqual(defaults, {"zoom": 1.0, "stored_state": {}})
        stored = {**self.settings, "__version__": 1, "step_key": ""}
        self.widget = self.create_widget(self.widget_class, stored_settings=stored)
        self.feed(numbered_iris())
        self.assertEqual(self.output("model").domain.attributes[0].name, "Id")

    def test_a_value_that_is_still_being_typed_counts_on_stepping(self):
        self.feed(Table("iris"))
        self.open()
        field = self.widget.question.form.fields[0]
        for text, value, step in (
            ("9/2", 4.5, lambda: self.click(self.panel.stepper.next_button)),
            ("650%", 6.5, lambda: self.press(Qt.Key_PageDown)),
        ):
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, text)
            step()
            self.assertEqual(self.widget.state.question_values["sepal length"], value)

    def test_an_svg_is_saved_whatever_the_code_page(self):
        self.feed(self.golf)
        self.open()
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "picture.svg"
        writer = next(w for w in self.widget.graph_writers if ".svg" in w.EXTENSIONS)
        with mock.patch("orangewidget.io.open", partial(open, encoding="ascii"), create=True):
            writer.write(str(path), self.panel.picture)
        self.assertIn("●", path.read_text(encoding="utf-8"))

    def lesson_on_golf(self):
        return Session(self.widget.state, self.golf).fit_job()(lambda _: None)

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

    def test_a_question_is_never_read_in_another_preprocessors_units(self):
        iris = Table("iris")
        self.feed(iris)
        self.widget.do(AskRow(60))
        self.feed(Normalize(), "preprocessor")
        self.assertEqual(
            list(self.widget.state.question_values.values()), list(Normalize()(iris).X[60])
        )
        self.widget.do(SetClues({"sepal length": -1.5}))
        self.feed(None, "preprocessor")
        self.assertGreater(min(self.widget.state.question_values.values()), 0)

    def test_a_clicker_finishes_a_long_step_before_the_next(self):
        self.feed(Table("heart_disease"))
        self.open()
        self.panel.set_zoom(2)
        bar, presses = self.panel.text.verticalScrollBar(), 0
        while self.panel.stepper.index == 0:
            left = bar.maximum() - bar.value()
            self.press(Qt.Key_PageDown)
            presses += 1
        self.assertGreater(presses, 1)
        self.assertLess(left, 50)
        self.panel.set_zoom(1)

    def test_zoom_scales_text_and_picture_together(self):
        self.feed(self.golf)
        self.open()
        sizes = []
        for _ in range(2):
            markers = [
                item for item in self.panel.picture.plots[0].drawn if hasattr(item, "points")
            ]
            sizes.append(
                np.array(
                    [
                        self.panel.text.document().defaultFont().pixelSize(),
                        markers[0].points()[0].size(),
                    ]
                )
            )
            for _ in range(3):
                self.press(Qt.Key_Plus, Qt.ControlModifier)
        np.testing.assert_allclose(sizes[1] / sizes[0], 1.5, atol=0.06)
        self.press(Qt.Key_0, Qt.ControlModifier)
        self.assertEqual(self.widget.zoom, 1)

    def test_the_theme_follows_the_palette_while_running(self):
        self.feed(self.golf)
        self.open()
        self.addCleanup(QApplication.setPalette, QApplication.palette())
        for colour, dark in (("#222222", True), ("#eeeeee", False)):
            palette = QPalette(QColor(colour))
            palette.setColor(QPalette.Base, QColor(colour))
            QApplication.setPalette(palette)
            QTest.qWait(10)
            for view in (self.panel.text, self.panel.picture):
                self.assertEqual(view.grab().toImage().pixelColor(2, 2).lightness() < 128, dark)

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

    def test_save_image_in_every_format(self):
        self.feed(self.golf)
        self.open()
        with tempfile.TemporaryDirectory() as folder:
            for writer in self.widget.graph_writers:
                path = os.path.join(folder, f"picture{writer.EXTENSIONS[0]}")
                writer.write(path, self.panel.picture)
                self.assertGreater(os.path.getsize(path), 3000, path)

    def test_a_handout_has_the_chosen_steps_solved_or_blank(self):
        self.feed(self.golf)
        self.go(self.first_sum)
        part = self.panel.working.outline(0).index(self.panel.stepper.index)

        def choose(dialog):
            for row in range(dialog.list.count()):
                dialog.list.item(row).setCheckState(Qt.Checked if row == part else Qt.Unchecked)
            dialog.rounds.setText("1")
            dialog.accept()
            return dialog.result()

        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for blank in (False, True):
            self.panel.try_first.setChecked(blank)
            with mock.patch.object(HandoutDialog, "exec", choose):
                self.save_as(folder / "one.md", self.widget.handout_button)
            text = (folder / "one.md").read_text(encoding="utf-8")
            self.assertEqual((text.count("## Step"), "(1)\\_" in text), (1, blank))
        with mock.patch.object(HandoutDialog, "exec", choose):
            self.save_as(folder / "one", self.widget.handout_button)
            self.assertEqual((folder / "one.pdf").read_bytes()[:4], b"%PDF")
            self.save_as(folder / "no" / "one.pdf", self.widget.handout_button)
        self.assertIn("folder does not exist", self.widget.saver.outcome.text())

    def test_a_spreadsheet_from_the_file_widget_gets_its_cause_and_cure(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        rows = spellings.NUMERIC["units"](spellings.HABITS["upper case"](spellings.plants()))
        source = self.create_widget(OWFile)
        source.add_path(str(spellings.FORMATS["semicolons"](rows, folder)))
        source.source = source.LOCAL_FILE
        source.load_data()
        read = self.get_output(source.Outputs.data, widget=source)
        self.feed(read)
        self.assertRegex(self.text(), "no target.*merge them.*because of units")
        self.feed(
            read.transform(Domain([read.domain["Mass"]], read.domain["Kind"], read.domain.metas))
        )
        self.assertEqual(len(self.output("model").domain.class_var.values), 4)
        for shown in (self.text(), str(self.widget.Warning.suspect)):
            self.assertRegex(shown, "(?s)merge them.*because of units")
        self.feed(self.golf)
        self.assertFalse(self.widget.Warning.suspect.is_shown())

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
