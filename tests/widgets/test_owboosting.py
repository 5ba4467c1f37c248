from unittest import mock

import numpy as np
from AnyQt.QtCore import Qt
from Orange.data import Table
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.visualize.owtreeviewer import OWTreeGraph

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.ensembles.state import EnsembleState
from orangecontrib.chalkboard.widgets.owboosting import OWBoosting
from orangecontrib.chalkboard.working.commands import DeletePoint
from tests.awkward_tables import TABLES
from tests.reading import text_of
from tests.tables import random_table
from tests.widgets import driver, promises


class EveryMethod(promises.StepPromises):
    widget_class = OWBoosting
    first_sum = "start"

    def setUp(self):
        self.enterContext(mock.patch(f"{OWBoosting.__module__}.MS_TO_SETTLE", 5))
        super().setUp()

    def scrub(self, number):
        self.panel.stepper.slider.setValue(number)
        self.process_events(lambda: not self.widget._settled.isActive())

    def test_the_rounds_outputs_follow_the_slider_with_no_refit(self):
        data = Table("heart_disease")
        self.feed(data)
        model = self.output("model")
        with mock.patch.object(self.widget.fitter, "run") as start:
            self.scrub(2)
        start.assert_not_called()
        predictions = self.output("predictions")
        np.testing.assert_array_equal(predictions.get_column("Prediction"), model.at_round(2)(data))
        np.testing.assert_allclose(predictions.get_column("P(1)"), model.at_round(2)(data, 1)[:, 1])
        self.assertAlmostEqual(self.output("importances").X.sum(), 1)
        self.assertEqual(len(self.output("losses")), model.rounds + 1)

    def test_use_this_round_cuts_the_model_and_the_learner(self):
        data = Table("heart_disease")
        self.feed(data)
        whole = self.output("model")
        self.scrub(2)
        self.widget.use_button.click()
        self.reopen()
        self.feed(data)
        for model in (self.output("model"), self.output("learner")(data)):
            np.testing.assert_allclose(model(data, 1), whole.at_round(2)(data, 1))
        self.assertEqual(self.panel.working.rounds, whole.rounds)
        self.go("answer")
        self.widget.use_button.click()
        self.process_events(lambda: not self.widget._settled.isActive())
        self.assertEqual(self.output("model").rounds, 2)
        np.testing.assert_array_equal(
            self.output("predictions").get_column("Prediction"), self.output("model")(data)
        )
        self.widget.use_all_button.click()
        self.assertEqual(self.output("model").rounds, whole.rounds)

    def test_tree_viewer_shows_the_rounds_tree(self):
        viewer = self.create_widget(OWTreeGraph)
        for data in (
            Table("heart_disease"),
            Table("iris"),
            TABLES["column_missing_in_one_class"](),
            TABLES["infinities"](),
            TABLES["sparse_bag_of_words"](),
        ):
            self.feed(data)
            self.scrub(1)
            tree = self.output("tree")
            self.send_signal(viewer.Inputs.tree, tree, widget=viewer)
            self.assertEqual(
                len(viewer.scene.nodes()), len(self.output("model").record.trees[0].feature)
            )

    def test_the_other_method_runs_beside_it(self):
        self.feed(Table("iris"))
        self.open()
        self.go("compare")
        self.click_link(lambda action: action == EnsembleState.compare.to(True))
        self.assertRegex(self.text(), r"(Gradient boosting|Bagging), 4 rounds \| \d")
        first, second = self.panel.picture.charts
        self.assertEqual(first.y, second.y)


class TestGradientBoosting(EveryMethod, promises.Promises, driver.Driver):
    settings = {"rounds": 4}

    def test_rent_by_hand(self):
        self.feed(cb.load_dataset("rent"))
        self.open()
        self.type_in(self.widget.rate_field, "1")
        self.type_in(self.widget.depth_field, "1")
        for _ in range(5):
            self.press(Qt.Key_Right)
        self.assertIn("1 | 1418 | −258 | −145.5 | 1272.5", self.text())
        self.process_events(lambda: not self.widget._settled.isActive())
        self.assertEqual(
            self.output("predictions").get_column("Residual").tolist(),
            [-112.5, -72.5, 7.5, 177.5, 0],
        )
        self.assertEqual(self.output("predictions").get_column("Previous residual")[0], -258)

    def test_the_rivals_of_any_node_can_be_seen_and_come_back_with_the_workflow(self):
        self.feed(Table("heart_disease"))
        self.open()
        self.go("rivals:1")
        self.click_link(lambda action: action == EnsembleState.rival_path.to((True,)))
        self.assertIn("Where thal = normal, the tree tried", self.text())
        self.click_link(lambda action: action == EnsembleState.every_rival.to(True))
        shown = self.text()
        self.assertGreater(shown.count("\n"), 200)
        self.reopen()
        self.feed(Table("heart_disease"))
        self.assertEqual(self.text(), shown)

    def test_a_long_tables_rivals_arrive_without_being_asked_for(self):
        self.widget.rounds_field.setValue(2)
        self.feed(random_table(0, 60_000, (), 9, 2))
        self.panel.stepper.go(self.panel.working.index("rivals:2"))
        self.assertIn("takes a moment", self.text())
        self.settle()
        self.assertIn("tried 1,143 tests", self.text())
        paper = self.widget.paper_job(self.panel.working)(lambda _: None)
        self.assertIn("tried 1,143 tests", text_of(paper.step(paper.index("rivals:1"))))

    def test_a_change_of_rate_leaves_the_old_curves_and_new_data_clears_them(self):
        self.feed(self.golf)
        before = self.widget.lesson.curves
        self.go("rounds")
        self.widget.rate_field.setValue(0.5)
        self.widget.rate_field.setValue(0.6)
        self.settle()
        self.assertIn("before: rate 0.1, depth 3", self.text())
        faint = [
            mark
            for mark in self.panel.picture.charts[0].marks
            if getattr(mark, "role", "") == "faint"
        ]
        self.assertTrue(any(np.array_equal(mark.y, before.unseen[0]) for mark in faint))
        self.widget.do(DeletePoint(0))
        self.settle()
        self.assertNotIn("before", self.text())
        self.widget.rate_field.setValue(0.7)
        self.feed(Table("iris"))
        self.go("rounds")
        self.assertNotIn("before", self.text())

    def test_the_cursor_scrubs_a_thousand_rounds_and_chooses_the_one_to_use(self):
        self.widget.rounds_field.setValue(1000)
        self.feed(cb.load_dataset("rent"))
        self.open()
        self.go("update:1")
        self.drag(self.spot(1, 5e4, chart=1), self.spot(700, 5e4, chart=1))
        self.assertAlmostEqual(self.panel.stepper.round, 700, delta=4)
        self.assertTrue(self.panel.step.key.startswith("update:"))
        self.assertLess(self.panel.stepper.outline.count(), 12)
        self.go("rounds")
        self.drag(self.spot(1000, 5e4), self.spot(200, 5e4))
        self.assertAlmostEqual(self.output("model").rounds, 200, delta=4)

    def test_play_inside_a_round_runs_through_the_rounds(self):
        self.feed(self.golf)
        self.go("update:1")
        self.panel.stepper.play_button.click()
        self.process_events(lambda: not self.panel.stepper.timer.isActive())
        self.assertEqual(self.panel.step.key, "update:4")

    def test_each_class_has_its_own_trees(self):
        self.feed(Table("iris"))
        self.open()
        self.go("tree:1")
        self.click_link(lambda action: action == EnsembleState.class_shown.to(2))
        self.assertIn("This is Iris-virginica", self.text())
        np.testing.assert_allclose(self.output("tree").instances.Y, (Table("iris").Y == 2) - 1 / 3)

    def test_binning_is_a_step_of_a_long_table(self):
        self.feed(random_table(0, 2500, numeric=2))
        self.go("questions")
        self.assertIn("sorted into up to 128 bins", self.text())

    def test_rank_and_parameter_fitter_take_the_learner(self):
        learner = self.output("learner")
        for data, best in ((Table("iris"), "petal"), (Table("housing"), "LSTAT|RM")):
            rank = self.create_widget(OWRank)
            self.send_signal(rank.Inputs.scorer, learner, 1, widget=rank)
            self.send_signal(rank.Inputs.data, data, widget=rank)
            self.wait_until_finished(rank)
            scores = self.get_output(rank.Outputs.scores, widget=rank)
            self.assertRegex(scores.metas[scores.get_column("Gradient boosting").argmax(), 0], best)
        fitter = self.create_widget(OWParameterFitter)
        self.send_signals(
            [(fitter.Inputs.data, Table("iris")), (fitter.Inputs.learner, learner)], widget=fitter
        )
        self.wait_until_finished(fitter, 60_000)
        self.assertEqual(
            [parameter.name for parameter in fitter.fitted_parameters], ["rounds", "max_depth"]
        )
        self.assertEqual(list(fitter.Error.active), [])

    def test_the_method_is_chosen_from_a_list(self):
        self.feed(self.golf)
        self.go("tree:2")
        for method, kind in (
            ("AdaBoost", cb.AdaBoostLearner),
            ("Random forest", cb.BaggingLearner),
        ):
            self.choose(self.widget.method_choice, method)
            self.assertIsInstance(self.output("learner"), kind)
            self.assertEqual((self.output("model").name, self.panel.step.key), (method, "start"))


class TestAdaBoost(EveryMethod, driver.Driver):
    settings = {"method": "adaboost", "rounds": 4}


class TestForest(EveryMethod, driver.Driver):
    settings = {"method": "forest", "rounds": 4}
