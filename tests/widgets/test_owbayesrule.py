"""Bayes' Rule and Course Data, operated as a student would."""

from fractions import Fraction

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.widgets.tests.base import WidgetTest

from orangecontrib.chalkboard.widgets.owbayesrule import OWBayesRule
from orangecontrib.chalkboard.widgets.owcoursedata import OWCourseData
from orangecontrib.chalkboard.working.blanks import gaps
from orangecontrib.chalkboard.working.chart import Area, Bars
from orangecontrib.chalkboard.working.inline import Select
from tests.awkward_tables import TABLES
from tests.widgets import driver


class TestBayesRule(driver.Driver):
    widget_class = OWBayesRule

    def read(self, key):
        self.go(key)
        return self.text()

    def give(self, *numbers):
        for field, value in zip(self.widget.number_fields, numbers, strict=True):
            field.setValue(value)

    def test_the_courses_figures(self):
        self.open()
        self.assertIn("P(socks | shoes) = 0.3/0.5 = 0.6", self.read("divide"))
        self.choose(self.widget.preset_choice, "Cough and flu")
        self.assertIn("P(cough | flu) = 0.12/0.15 = 0.8", self.read("divide"))
        self.assertRegex(self.read("flip"), r"0.12/0.25 = 0.48\nThe order matters")
        self.choose(self.widget.way_choice, "A prior and likelihoods")
        self.assertEqual(self.widget.state.numbers, (0.25, 0.48, 0.04))
        self.choose(self.widget.preset_choice, "A rare disease")
        self.assertIn("= 0.019 + 0.049 = 0.068", self.read("evidence"))
        self.assertIn("19/68 ≈ 0.2794", self.read("counts"))
        piles = self.panel.picture.charts[0].marks
        dots = [np.unique(pile.classes, return_counts=True)[1].tolist() for pile in piles]
        self.assertEqual(dots, [[19, 49], [1, 931]])
        drawn = (len(getattr(shape, "centres", ())) for shape in self.panel.picture.shapes)
        self.assertEqual(sum(drawn), 1000)

    def test_a_field_reads_what_try_first_reads_or_says_that_it_cannot(self):
        self.open()
        self.choose(self.widget.preset_choice, "A rare disease")
        field = self.widget.number_fields[0]
        read = {"1/5": 0.2, "15%": 0.15, "0,3": 0.3, "1e-7": 1e-7, "1/3": 1 / 3}
        for typed, value in read.items():
            self.type_in(field, typed)
            self.assertEqual(self.widget.state.numbers[0], value)
        self.assertEqual((field.text(), self.widget.named.events.a), ("1/3", Fraction(1, 3)))
        for typed, advice in (("15", "from 0 to 1"), ("half", "such as"), ("0 1/2", "such as")):
            self.type_in(field, typed)
            self.assertIn(advice, str(self.widget.Warning.not_taken))
            self.assertEqual((field.text(), self.widget.state.numbers[0]), ("1/3", 1 / 3))
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, "1/4")
        self.click(self.panel.stepper.next_button)
        self.assertEqual((self.widget.state.numbers[0], self.panel.stepper.index), (0.25, 1))
        self.assertFalse(self.widget.Warning.not_taken.is_shown())

    def test_areas_are_probabilities_and_edges_are_dragged(self):
        self.open()
        self.go("words")
        circles, square = self.panel.picture.charts
        cells = [mark for mark in square.marks if isinstance(mark, Bars)]
        areas = sorted(round((c.x1 - c.x0) * (c.y1 - c.y0), 9) for c in cells)
        self.assertEqual(areas, [0.1, 0.2, 0.3, 0.4])
        x, y = np.random.default_rng(0).uniform(-1, 1, (2, 200_000))
        a, b = (
            np.hypot(x - (mark.x.max() + mark.x.min()) / 2, y) < mark.y.max()
            for mark in circles.marks
            if isinstance(mark, Area)
        )
        np.testing.assert_allclose(4 * np.mean([a, b, a & b], 1), [0.4, 0.5, 0.3], atol=0.01)
        self.drag(self.spot(0, 0.75, 1), self.spot(0, 0.5, 1))
        self.assertEqual(self.widget.state.numbers, (0.4, 0.4, 0.2))
        self.drag(self.spot(0.4, 1, 1), self.spot(0.7, 1, 1))
        np.testing.assert_allclose(self.widget.state.numbers, (0.7, 0.45, 0.35), atol=0.011)

    def test_another_way_keeps_the_events_exactly(self):
        self.choose(self.widget.way_choice, "A prior and likelihoods")
        self.reopen()
        self.assertIn("300/500 = 0.6", self.read("counts"))

    def test_independence_is_exact(self):
        self.give(0.7, 0.1, 0.07)
        self.assertIn("are independent", self.read("independence"))
        self.give(0.7, 0.1, 0.071)
        self.assertIn("not independent", self.read("independence"))

    def test_impossible_inputs_are_explained_and_the_step_is_kept(self):
        self.go("flip")
        for numbers, reason in (
            ((0.2, 0.5, 0.3), "cannot be larger than an event"),
            ((0.9, 0.8, 0.3), "at least 0.7"),
            ((0.4, 0, 0), "shoes never happens"),
        ):
            self.give(*numbers)
            self.assertIn(reason, self.text())
            self.assertIsNone(self.output("probabilities"))
        self.give(0, 0.5, 0)
        self.assertIn("“socks” never happens", self.text())

    def test_every_step_is_painted_at_the_extremes(self):
        self.open()
        for way in range(2):
            self.widget.state = self.widget.state.replace(way=("overlap", "likelihoods")[way])
            for numbers in np.ndindex(3, 3, 3):
                self.give(*np.array(numbers) / 2)
                for index in range(len(self.panel.working or ())):
                    self.panel.stepper.go(index)
                    self.assertNotRegex(self.text(), r"\bnan\b|\binf\b|/0\b(?!\.)")

    def test_two_columns_of_a_table(self):
        self.feed(self.golf)
        self.open()
        self.assertIn("P(Play = Yes | Outlook = Sunny) = 3/5 = 0.6", self.read("divide"))
        self.click_link(lambda action: isinstance(action, Select))
        self.assertEqual(list(self.output("selected_data").ids), list(self.golf.ids[[3, 4, 9]]))
        self.choose(self.widget.column_choices[1], "Humidity")
        self.choose(self.widget.value_choices[1], "Normal")
        QTest.keyClicks(self.widget.name_fields[0], "<b>golf")
        self.reopen()
        self.feed(self.golf)
        self.assertIn("P(<b>golf | Humidity = Normal) = 6/7", self.text())
        self.widget.create_report_html()
        self.assertNotIn("<b>golf", self.widget.report_html)
        self.feed(None)
        self.assertIn("P(socks | shoes)", self.text())

    def test_every_awkward_table_is_counted_or_refused(self):
        for name, build in TABLES.items():
            with self.subTest(name):
                self.feed(build())
                self.assertEqual(self.panel.working is None, self.widget.Error.refused.is_shown())
                for index in range(len(self.panel.working or ())):
                    self.panel.stepper.go(index)

    def test_keys_and_try_first(self):
        self.open()
        self.click(self.panel.try_first)
        for _ in range(4):
            self.press(Qt.Key_PageDown)
        self.assertNotRegex(self.text(), "0.6|60%")
        self.type_in(self.panel.answers.field, "3/5")
        self.assertEqual(gaps(self.panel.shown), [])


class TestCourseData(WidgetTest):
    def setUp(self):
        self.widget = self.create_widget(OWCourseData, stored_settings={"dataset": "fish"})

    def test_a_table_comes_with_its_test_table_and_its_credit(self):
        self.assertEqual(len(self.get_output(self.widget.Outputs.data)), 50)
        self.assertEqual(len(self.get_output(self.widget.Outputs.test_data)), 100)
        QTest.keyClick(self.widget.list, Qt.Key_Up)
        self.assertEqual(self.get_output(self.widget.Outputs.data).name, "reviews")
        self.assertIsNone(self.get_output(self.widget.Outputs.test_data))
        self.widget.create_report_html()
        for text in (self.widget.credit.text(), self.widget.report_html):
            self.assertIn("McAuley", text)
