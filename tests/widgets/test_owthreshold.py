import numpy as np
from AnyQt.QtTest import QTest
from Orange.data import Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.thresholds.state import (
    ThresholdState,
    choose_feature,
    try_threshold_at,
)
from orangecontrib.chalkboard.widgets.owthreshold import OWThreshold
from orangecontrib.chalkboard.working.chart import Handle
from tests.widgets import driver, promises


class TestThreshold(promises.Promises, driver.Driver):
    widget_class = OWThreshold
    first_sum = "try"

    def fish(self, key):
        self.data = cb.load_dataset("fish")
        self.feed(self.data)
        self.choose(self.widget.feature_choice, "length")
        self.open()
        self.go(key)

    def drag_threshold(self, start, end):
        axis = self.panel.picture.charts[0].y
        middle = axis.low / 2 + axis.high / 2
        self.drag(self.spot(start, middle), self.spot(end, middle))

    def test_the_count_and_the_matrix_follow_the_drag_and_the_model_does_not(self):
        self.fish("try")
        model = self.output("model")
        self.drag_threshold(6, 5)
        self.assertIn("17/50 = 0.34", self.text())
        self.assertAlmostEqual(self.widget.state.tried, 5, delta=0.2)
        self.assertIn("salmon | 7 | 16", self.text())
        self.assertIs(self.output("model"), model)

    def test_a_fixed_threshold_goes_to_the_learner_and_comes_back(self):
        self.fish("try")
        self.assertIsNone(self.output("learner").threshold)
        self.drag_threshold(6, 5)
        self.click(self.widget.fixed_box)
        self.settle()
        self.reopen()
        self.feed(self.data)
        learner = self.output("learner")
        self.assertAlmostEqual(learner.threshold, 5, delta=0.2)
        self.assertIn("keeps", self.widget.promise.text())
        self.assertEqual(learner(self.data[::2]).record.threshold, learner.threshold)
        self.feed(Table("iris"))
        self.assertIsNone(self.output("learner").threshold)

    def test_the_search_plays_and_settles_on_the_best(self):
        self.fish("try")
        self.go("search")
        self.assertIn("Trying", self.text())
        self.widget.animation.finish()
        QTest.qWait(20)
        self.assertIn("The best threshold is 9.", self.text())

    def test_a_click_in_the_ranking_changes_the_clue(self):
        self.fish("features")
        self.click_link(lambda action: action == choose_feature("lightness"))
        self.assertEqual(self.output("model").record.threshold, 3.5)

    def test_a_costly_class_moves_the_threshold_away_from_it(self):
        self.fish("costs")
        self.click_link(lambda action: getattr(action, "values", {}).get("cost") == 10)
        self.assertEqual(self.output("learner").costs, {"sea bass": 10})
        self.assertEqual(self.output("model").record.threshold, 3)

    def test_the_line_is_dragged_and_the_best_goes_on_the_output(self):
        self.fish("own line")
        before = self.text()
        handle = next(m for m in self.panel.picture.charts[0].marks if isinstance(m, Handle))
        self.drag(self.spot(handle.x, handle.y), self.spot(handle.x, 1))
        self.assertNotEqual(self.text(), before)
        self.go("line")
        self.assertIn("0.1 × length + 1 × lightness > 4.25 means", self.text())
        self.click_link(lambda action: action == ThresholdState.rule.to("line"))
        self.assertEqual(np.sum(self.output("model")(self.data) != self.data.Y), 2)
        self.assertEqual(len(self.output("misclassified")), 2)

    def test_the_further_outputs(self):
        self.fish("try")
        errors = self.output("errors")
        np.testing.assert_allclose(errors.get_column("Threshold"), [3, 6, 9, 11, 13])
        np.testing.assert_allclose(errors.get_column("Error"), [0.42, 0.34, 0.2, 0.26, 0.44])
        self.assertEqual(list(self.output("ranking").metas[:, 0]), ["lightness", "length"])
        self.assertEqual(len(self.output("misclassified")), 10)

    def test_a_cost_for_another_table_is_neither_shown_nor_used(self):
        self.fish("line")
        self.widget.cost_field.setValue(10)
        self.settle()
        self.assertIn("no line costs less", self.text())
        self.feed(Table("iris"))
        self.assertEqual(self.widget.cost_field.value(), 1)
        self.assertFalse(self.output("learner").costs)

    def test_a_dragged_threshold_stays_with_its_feature(self):
        self.feed(cb.load_dataset("breast-cancer"))
        self.go("try")
        self.widget.do(try_threshold_at(self.widget.lesson.feature_name, 17.0))
        self.assertIn("worst radius is below 17,", self.text())
        self.widget.cost_field.setValue(10)
        self.settle()
        self.assertIn("worst perimeter 83.375", self.text())
