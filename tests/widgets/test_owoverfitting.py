import threading

import numpy as np
import pytest
from Orange.classification import KNNLearner, LogisticRegressionLearner, MajorityLearner
from Orange.data import Table
from Orange.evaluation import CrossValidation

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owoverfitting import OWOverfitting
from orangecontrib.chalkboard.working.chart import Heatmap, Line
from tests.tables import numbered_iris
from tests.widgets import driver, promises


class TestPromises(promises.Promises, driver.Driver):
    widget_class = OWOverfitting
    first_sum = "dial"
    settings = {"family": "tree", "level": 1}


class TestOverfitting(driver.Driver):
    widget_class = OWOverfitting
    settings = {"family": "tree", "level": 1}

    def fish(self, key, family="RBF kernel"):
        self.data, self.new = cb.load_dataset("fish"), cb.load_dataset("fish-new")
        self.feed(None)
        self.choose(self.widget.family_choice, family)
        self.feed(self.new, "test_data")
        self.feed(self.data)
        self.open()
        self.go(key)

    def test_the_slider_shows_at_once_and_the_model_follows(self):
        self.fish("dial")
        study = self.widget.lesson.study
        self.widget.slider.setValue(10)
        self.assertIn("new rows = 25/100", self.text())
        self.assertIn("Overfitting", self.text())
        self.settle()
        self.assertIs(self.widget.lesson.study.results[100], study.results[100])
        self.assertEqual(np.sum(self.output("model")(self.new) != self.new.Y), 25)
        self.feed(self.data[:40])
        self.assertIn("training rows = 0/40", self.text())

    @pytest.mark.usefixtures("few_fits")
    def test_both_pictures_have_the_boundary_of_the_model_on_the_output(self):
        for family in ("Polynomial", "RBF kernel", "Decision tree", "Nearest neighbours"):
            with self.subTest(family):
                self.fish("dial", family)
                first, second = (
                    next(mark for mark in chart.marks if isinstance(mark, Heatmap))
                    for chart in self.panel.picture.charts[:2]
                )
                regions = first.values
                np.testing.assert_array_equal(first.values, second.values)
                x, y = (edges[:-1] / 2 + edges[1:] / 2 for edges in (first.x_edges, first.y_edges))
                cells = np.column_stack([part.ravel() for part in np.meshgrid(x, y)])
                self.assertGreater(
                    np.mean(self.output("model")(cells[::7]) == regions.ravel()[::7]), 0.999
                )

    def test_cross_validation_is_test_and_scores_and_ignores_the_new_rows(self):
        self.fish("choice", "Decision tree")
        errors = self.output("errors").get_column("Cross-validation")
        results = CrossValidation(k=5, random_state=42)(self.data, [self.output("learner")])
        self.assertAlmostEqual(errors[1], np.mean(results.predicted[0] != results.actual))
        self.feed(self.new[:10], "test_data")
        np.testing.assert_array_equal(self.output("errors").get_column("Cross-validation"), errors)

    def test_other_samples_leave_outlines_and_more_data_adds_rows(self):
        self.fish("samples")
        for _ in range(2):
            self.click_link(lambda action: "samples" in getattr(action, "values", ()))
        self.assertEqual(sum(isinstance(m, Line) for m in self.panel.picture.charts[0].marks), 2)
        self.go("more data")
        self.assertNotIn("12 |", self.text())
        self.click_link(lambda action: "helpings" in getattr(action, "values", ()))
        self.assertIn("12 |", self.text())

    @pytest.mark.usefixtures("few_fits")
    def test_any_learner_can_be_connected(self):
        self.fish("dial", "Decision tree")
        for learner in (LogisticRegressionLearner(), KNNLearner(1), cb.NaiveBayesLearner()):
            self.feed(learner, "learner")
            wrong = np.sum(learner(self.data)(self.new) != self.new.Y)
            self.assertIn(f"new rows = {wrong}/100", self.text())
            self.assertFalse(self.widget.slider.isEnabled())

    @pytest.mark.usefixtures("few_fits")
    def test_a_learner_that_fails_gets_a_sentence(self):
        class Broken(MajorityLearner):
            def fit_storage(self, data):
                raise ZeroDivisionError

        self.feed(Table("iris"))
        with self.assertLogs("orangecontrib.chalkboard"):
            self.feed(Broken(), "learner")
        self.assertIn("connect another learner", self.text())
        self.feed(None, "learner")
        self.assertIsNotNone(self.output("model"))

    @pytest.mark.usefixtures("few_fits")
    def test_a_learner_that_hangs_can_be_replaced(self):
        started, release = threading.Event(), threading.Event()
        self.addCleanup(release.set)

        class Slow(MajorityLearner):
            def fit_storage(self, data):
                started.set()
                release.wait(60)
                return super().fit_storage(data)

        self.feed(Table("iris"))
        self.widget.set_guest(Slow())
        self.widget.handleNewSignals()
        self.assertTrue(started.wait(30))
        self.feed(None, "learner")
        self.assertIsNone(self.output("model").learner.guest)

    def test_the_verdicts_run_in_order_along_the_slider(self):
        order = ["Underfitting", "About right", "Overfitting"]
        for family in ("Nearest neighbours", "RBF kernel"):
            self.fish("dial", family)
            found = []
            for level in range(self.widget.slider.maximum() + 1):
                self.widget.slider.setValue(level)
                found += [i for i, word in enumerate(order) if f"{word}:" in self.text()]
            self.assertEqual(found, sorted(found))
        self.assertEqual(set(found), {0, 1, 2})

    def test_the_error_curve_is_never_cut_off(self):
        self.choose(self.widget.family_choice, "RBF kernel")
        self.feed(cb.load_dataset("fish"))
        self.open()
        self.go("dial")
        highest = self.output("errors").get_column("New rows").max()
        self.assertGreater(self.panel.picture.charts[-1].y.high, highest)

    def test_nothing_is_about_right_on_noise(self):
        x = np.random.default_rng(0).normal(size=(300, 2))
        domain = cb.load_dataset("rings").domain
        self.feed(Table.from_numpy(domain, x, (np.arange(300) % 4 == 0) * 1.0))
        self.go("dial")
        for level in range(self.widget.slider.maximum() + 1):
            self.widget.slider.setValue(level)
            self.assertIn("No setting clearly beats the baseline", self.text())
            self.assertNotIn("About right", self.text())

    def test_it_learns_from_the_telling_pair_unless_it_was_stored_with_the_first_two(self):
        self.feed(numbered_iris())
        self.assertEqual(self.output("learner").features, ("petal length", "petal width"))
        stored = {"__version__": 1, "level": 4}
        self.widget = self.create_widget(self.widget_class, stored_settings=stored)
        self.feed(numbered_iris())
        self.assertEqual(self.output("learner").features, ("Id", "sepal length"))

    @pytest.mark.usefixtures("few_fits")
    def test_try_first_hides_the_curves_and_the_conclusions(self):
        for key, conclusion in (("dial", "About right"), ("choice", "chooses γ")):
            self.panel.try_first.setChecked(False)
            self.fish(key)
            self.widget.slider.setValue(4)
            self.assertIn(conclusion, self.text())
            self.panel.try_first.setChecked(True)
            self.assertNotIn(conclusion, self.text())
            self.assertFalse(any(isinstance(m, Line) for m in self.panel.picture.charts[-1].marks))
