"""Present, the clicker, the zoom, and the controls for digits, detail and motion."""

from dataclasses import replace

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QAction

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.render.theme import Theme
from orangecontrib.chalkboard.views.step_view import Typesetting
from orangecontrib.chalkboard.widgets.owboosting import OWBoosting
from orangecontrib.chalkboard.widgets.owmargin import OWMargin
from orangecontrib.chalkboard.widgets.ownaivebayes import OWNaiveBayes
from orangecontrib.chalkboard.widgets.owoverfitting import OWOverfitting
from orangecontrib.chalkboard.widgets.owtree import OWTree
from orangecontrib.chalkboard.working.blanks import gaps
from orangecontrib.chalkboard.working.blocks import Formula
from orangecontrib.chalkboard.working.commands import GoToStep
from orangecontrib.chalkboard.working.inline import Fraction, Select
from tests import tutorial_steps
from tests.widgets import driver

pytestmark = pytest.mark.usefixtures("few_fits")


class Presenting:
    settings = {"in_full": False, "digits": 3}

    def start(self, name, key=None):
        self.feed(cb.load_dataset(name))
        self.open()
        if key:
            self.go(key)

    def present(self):
        self.press(Qt.Key_F5)
        self.assertTrue(self.panel.isFullScreen())
        tutorial_steps.present(self.widget)
        self.assertTrue(QTest.qWaitForWindowActive(self.panel))

    def clicker(self):
        self.press(Qt.Key_PageDown)
        self.settle()


class TestDisplay(Presenting, driver.Driver):
    widget_class = OWNaiveBayes

    def test_f5_presents_and_escape_comes_back_to_the_same_step_and_window(self):
        self.start("golf", "priors")
        before = self.panel.geometry()
        self.present()
        self.assertFalse(self.panel.stepper.next_button.isVisible())
        self.assertGreaterEqual(self.panel.text.document().defaultFont().pixelSize(), 24)
        self.press(Qt.Key_Escape)
        QTest.qWait(20)
        self.assertEqual((self.panel.isWindow(), self.panel.geometry()), (False, before))
        self.assertTrue(self.widget.isVisible() and self.panel.isVisible())
        self.assertEqual(self.panel.step.key, "priors")
        for leave in (self.panel.close, self.widget.hide):
            self.panel.presenter.switch(True)
            leave()
            self.assertFalse(self.panel.isWindow())

    def test_page_down_brings_a_line_at_a_time_and_then_each_blank(self):
        self.start("golf")
        self.present()
        while self.panel.step.key != "priors":
            self.clicker()
        lines = []
        while self.panel.step.key == "priors":
            lines.append(len(self.panel.body.on_show))
            self.clicker()
        self.assertEqual(lines, [1, 2, 3, 4, 5])
        self.press(Qt.Key_PageUp)
        self.assertEqual((self.panel.step.key, len(self.panel.body.on_show)), ("priors", 5))
        self.panel.try_first.click()
        for left in (["prior:0", "prior:1"], ["prior:1"], []):
            self.assertEqual((self.panel.step.key, gaps(self.panel.shown)), ("priors", left))
            self.clicker()
        self.assertEqual(self.panel.step.key, "frequencies")

    def test_zoom_enlarges_the_plot_too_and_carries_to_the_next_widget(self):
        self.start("golf", "errors")
        sizes = []
        for _ in range(4):
            drawing, font = self.panel.picture.drawings[0], self.panel.text.document().defaultFont()
            sizes.append(
                (font.pixelSize(), drawing.marker, drawing.area.width * drawing.area.height)
            )
            self.press(Qt.Key_Plus, Qt.ControlModifier)
        self.assertTrue((np.diff(sizes, axis=0)[:, :2] > 0).all(), sizes)
        self.assertTrue(all(area > sizes[0][2] for *_, area in sizes[1:]), sizes)
        self.assertEqual(self.create_widget(OWMargin).panel.display.zoom, 1.75)
        self.press(Qt.Key_0, Qt.ControlModifier)
        self.assertEqual(self.widget.zoom, 1)

    def test_folding_the_settings_away_gives_their_room_to_the_step(self):
        self.start("golf", "priors")
        self.widget.resize(790, 600)
        QTest.qWait(10)
        before = self.panel.width()
        self.widget.findChild(QAction, "action-show-control-area").trigger()
        QTest.qWait(30)
        self.assertGreater(self.panel.width(), before + 150)

    def test_digits_and_detail_are_chosen_and_stored_and_format_1_stays_in_full(self):
        self.start("golf", "decision")
        self.assertRegex(self.text(), r"X\) ≈ 0.795\s")
        self.choose(self.panel.display.digits, "6 digits")
        self.assertIn("0.795417", self.text())
        self.assertNotIn("Pulls towards", self.text())
        self.choose(self.panel.display.detail, "In full")
        self.reopen()
        self.feed(self.golf)
        self.assertRegex(self.text(), "(?s)0.795417.*Pulls towards")
        self.assertEqual(self.panel.display.detail.currentText(), "In full")
        fresh = self.create_widget(OWNaiveBayes).state
        stored = self.create_widget(OWNaiveBayes, {"__version__": 1, "alpha": 1.0}).state
        self.assertEqual([(s.in_full, s.digits) for s in (fresh, stored)], [(False, 3), (True, 4)])

    def test_a_step_in_detail_is_a_click_away_and_next_leads_on_from_it(self):
        self.start("golf", "decision")
        self.click_link(lambda action: action == GoToStep("orange"))
        self.assertEqual(self.panel.stepper.place.text(), "In detail")
        self.press(Qt.Key_Right)
        self.press(Qt.Key_Left)
        self.assertEqual(self.panel.step.key, "twice")

    def test_the_rows_come_when_asked_for_and_leave_the_text_where_it_is(self):
        self.start("golf")
        self.assertTrue(self.panel.rows.isVisible())
        self.go("priors")
        place = self.panel.text.geometry()
        self.assertFalse(self.panel.rows.isVisible())
        self.click_link(lambda action: isinstance(action, Select))
        self.assertEqual((self.panel.rows.isVisible(), self.panel.text.geometry()), (True, place))
        self.go("frequencies")
        self.assertFalse(self.panel.rows.isVisible())
        QTest.mouseClick(self.panel.picture, Qt.LeftButton, pos=self.spot(1.5, 1.5))
        self.assertEqual(self.panel.lit.sum(), 4)

    def test_motion_never_delays_a_key_and_can_be_switched_off(self):
        self.start("golf", "priors")
        picture = self.panel.picture
        self.press(Qt.Key_Right)
        self.assertIsNotNone(picture.motion)
        self.press(Qt.Key_Right)
        self.assertEqual(self.panel.step.key, "likelihoods")
        self.process_events(lambda: picture.motion is None)
        self.click(self.panel.display.motion)
        self.press(Qt.Key_Right)
        self.assertIsNone(picture.motion)
        self.assertFalse(self.create_widget(OWMargin).panel.display.motion.isChecked())


class TestPresentedMargin(Presenting, driver.Driver):
    widget_class = OWMargin
    settings = {**Presenting.settings, "c": 1000.0, "scale": False}

    def test_a_point_is_still_dragged_and_the_clicker_removes_the_others(self):
        self.start("patients", "support")
        self.present()
        self.drag(self.spot(6, 6), self.spot(6, 6) + QPoint(12, 0))
        self.assertEqual(len(self.widget.session.edits), 1)
        self.press(Qt.Key_Z, Qt.ControlModifier)
        self.settle()
        self.assertEqual(self.widget.session.edits, ())
        self.clicker()
        self.assertIn("nothing has moved", self.text())
        while self.panel.step.key == "support":
            self.clicker()
        self.assertEqual(self.panel.step.key, "lift")


class TestPresentedOverfitting(Presenting, driver.Driver):
    widget_class = OWOverfitting
    settings = {**Presenting.settings, "family": "tree", "level": 1}

    def test_the_clicker_asks_for_more_data(self):
        self.start("fish", "more data")
        self.present()
        while self.panel.step.key == "more data":
            self.clicker()
        self.assertEqual(self.widget.state.helpings, 3)


class TestPresentedBoosting(Presenting, driver.Driver):
    widget_class = OWBoosting

    def test_the_clicker_alone_reaches_the_end_by_the_first_rounds_and_the_last(self):
        self.start("rent")
        self.present()
        rounds = set()
        for _ in range(200):
            rounds.add(self.panel.step.key.partition(":")[2])
            self.clicker()
        self.assertEqual((self.panel.step.key, rounds), ("errors", {"", "1", "2", "3", "100"}))


class TestTreeWithAClicker(Presenting, driver.Driver):
    widget_class = OWTree

    def test_the_clicker_leaves_later_answers_for_the_class(self):
        self.start("golf")
        self.panel.try_first.click()
        self.present()
        while self.panel.step.key != "winner:1":
            self.clicker()
        self.assertIn("winner:0", gaps(self.panel.shown))
        self.assertIsNone(self.panel.answers.blank)  # its line has not come yet

    def test_a_closed_step_opens_at_its_first_line_with_its_own_blanks_hidden(self):
        self.start("golf", "rows:2")
        self.panel.try_first.click()
        self.present()
        self.clicker()
        self.assertEqual(len(self.panel.body.on_show), 1)
        self.assertEqual(len(gaps(self.panel.shown)), 1)

    def test_the_slides_table_is_presented_whole(self):
        self.start("golf")
        self.present()
        grid = self.panel.rows.grid
        self.assertLessEqual(grid.horizontalHeader().length(), grid.viewport().width())
        self.assertLessEqual(grid.verticalHeader().length(), grid.viewport().height())

    def test_a_long_fraction_keeps_its_bar(self):
        self.start("golf")
        text, formula = self.panel.text, Formula((Fraction("1160 + 1200 + 1280 + 1450", "5"),))
        text.show_columns(
            [[formula]], Typesetting(Theme(), 24, replace(text.ruler, width=18)), None, False
        )
        image = text.grab().toImage()
        dark = np.array(
            [[image.pixelColor(x, y).lightness() < 128 for x in range(250)] for y in range(90)]
        )
        self.assertGreater(dark.sum(axis=1).max(), 200)
