import numpy as np
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtTest import QTest
from Orange.data import Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.naive_bayes.state import NaiveBayesState
from orangecontrib.chalkboard.widgets.ownaivebayes import OWNaiveBayes
from orangecontrib.chalkboard.working.blanks import walk
from orangecontrib.chalkboard.working.commands import GoToStep
from orangecontrib.chalkboard.working.inline import Name, Select, Styled, Tint, plain
from tests.awkward_tables import TABLES
from tests.tables import GOLF_DAY, one_row
from tests.widgets import driver, promises


class TestNaiveBayes(promises.Promises, driver.Driver):
    widget_class = OWNaiveBayes
    first_sum = "priors"

    def ask(self, query):
        for name, value in query.items():
            self.choose(
                self.widget.question.form.fields[
                    self.widget.session.inputs.data.domain.index(name)
                ],
                value,
            )

    def test_stepping_to_082_with_every_step_in_sight(self):
        self.feed(self.golf)
        self.open()
        self.ask(GOLF_DAY)
        for _ in range(6):
            self.click(self.panel.stepper.next_button)
            self.assertEqual(self.panel.text.horizontalScrollBar().maximum(), 0)
        self.assertIn("P(Yes | X) ≈ 0.8224", self.text())
        self.assertAlmostEqual(
            self.output("model")(one_row(self.golf.domain, GOLF_DAY), 1)[0, 1], 0.8224, 4
        )
        self.click_link(lambda action: action == GoToStep("orange"))
        self.assertEqual(self.panel.stepper.outline.currentText(), "Why does Orange say 0.70?")

    def test_the_three_of_three_ninths_is_three_days(self):
        self.feed(self.golf)
        self.open()
        self.ask(GOLF_DAY)
        self.go("products")
        self.click_link(
            lambda a: (
                isinstance(a, Select) and plain(a.description) == "Outlook = Sunny and Play = Yes"
            )
        )
        self.assertEqual(np.flatnonzero(self.panel.lit).tolist(), [3, 4, 9])

    def test_smoothing_is_one_click_from_a_zero(self):
        self.feed(self.golf)
        self.open()
        self.ask({"Outlook": "Overcast", "Temperature": "Hot", "Humidity": "High", "Windy": "True"})
        self.go("products")
        self.click_link(lambda action: action == NaiveBayesState.alpha.to(1))
        self.assertEqual((self.output("learner").alpha, self.panel.step.key), (1, "products"))
        self.go("decision")
        self.assertIn("0.5644", self.text())

    def test_keys_step_after_the_alpha_arrows_and_after_typing(self):
        self.feed(self.golf)
        self.open()
        field = self.widget.alpha_field
        QTest.mouseClick(field, Qt.LeftButton, pos=QPoint(field.width() - 5, 4))
        self.settle()
        self.press(Qt.Key_Right)
        self.assertEqual((self.widget.state.alpha, self.panel.stepper.index), (1, 1))
        self.type_in(field, "0,5")
        self.press(Qt.Key_Space)
        self.assertEqual((self.widget.state.alpha, self.panel.stepper.index), (0.5, 2))

    def test_a_feature_switched_off_leaves_the_learner_too(self):
        drew = cb.load_dataset("drew")
        self.feed(drew)
        self.open()
        for j in (1, 2, 3):
            self.click(self.widget.question.form.switches[j])
        self.settle()
        self.go("decision")
        self.assertIn("P(Female | X) ≈ 0.6667", self.text())
        self.assertAlmostEqual(self.output("learner")(drew)(drew, 1)[0, 0], 2 / 3)
        self.click(self.widget.question.form.switches[0])
        self.settle()
        for index in range(len(self.panel.working)):
            self.panel.stepper.go(index)
        self.go("decision")
        self.assertIn("P(Female | X) = 0.625", self.text())

    def test_the_line_is_dragged_along_the_histogram_and_the_bells(self):
        self.feed(cb.load_dataset("insects"))
        self.open()
        self.choose(self.widget.numeric_choice, "Histogram")
        self.go("likelihoods")
        self.drag(self.spot(1, 5), self.spot(7, 5))
        self.go("decision")
        self.assertIn("P(Grasshopper | X) = 0.25", self.text())
        self.choose(self.widget.numeric_choice, "Bell curve")
        self.go("likelihoods")
        self.drag(self.spot(7, 0.5), self.spot(4.3, 0.5))
        self.assertAlmostEqual(self.widget.state.question_values["Antenna length"], 4.3, delta=0.06)

    def test_a_day_dragged_to_another_cell_is_counted_there(self):
        self.feed(self.golf)
        self.choose(self.widget.plot_controls.up_choice, "Temperature")
        self.open()
        self.drag(self.spot(1, 2), self.spot(0, 0))
        self.assertEqual(self.output("model").instances[6].list[:2], ["Sunny", "Hot"])
        self.assertEqual(self.output("likelihoods").X[1, 0], 4)

    def test_any_of_many_features_can_be_found(self):
        self.feed(TABLES["wide"]())
        self.open()
        form = self.widget.question.form
        form.search.setText("x1499")
        self.type_in(form.fields[1499], "2")
        self.assertEqual(self.widget.state.question_values["x1499"], 2)

    def test_histograms_of_awkward_tables_are_painted(self):
        self.open()
        self.choose(self.widget.numeric_choice, "Histogram")
        for name in (
            "adjacent_floats",
            "huge_values",
            "tiny_values",
            "all_constant",
            "all_features_missing",
            "time_variables",
            "infinities",
        ):
            self.feed(TABLES[name]())
            for index in range(len(self.panel.working)):
                self.panel.stepper.go(index)
                self.widget.grab()
            self.assertEqual(self.output("model").learner.numeric, "histogram")

    def test_the_contributions_follow_the_rows(self):
        iris = Table("iris")
        self.feed(iris)
        np.testing.assert_array_equal(self.output("contributions").ids, iris.ids)

    def test_a_table_of_text_just_works_and_a_message_is_typed(self):
        inbox = cb.load_dataset("inbox")
        self.feed(inbox)
        self.open()
        self.assertEqual(self.output("learner").text, "text")
        field = self.widget.question.message
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, "Lunch or prize")
        self.assertEqual(self.panel.stepper.index, 0)
        marked = list(walk(self.panel.shown))
        self.assertEqual([part.role for part in marked if isinstance(part, Tint)], [0, 1])
        self.assertIn(Styled("struck", Name("or")), marked)
        self.go("word counts")
        self.click_link(lambda action: isinstance(action, Select))
        self.assertEqual(list(self.output("selected_data").ids), list(inbox.ids[[4, 11]]))
        self.assertEqual(len(self.output("likelihoods")), 2 * 19)
        odds = self.output("model")(inbox, 1)
        np.testing.assert_allclose(
            self.output("contributions").X.sum(axis=1), np.abs(np.log(odds[:, 0] / odds[:, 1]))
        )
        self.reopen()
        self.feed(inbox)
        self.assertEqual(self.widget.question.message.toPlainText(), "Lunch or prize")
        self.feed(inbox[3:6], "test_data")
        self.assertEqual(self.widget.question.message.toPlainText(), "Are you free today?")
        self.feed(None, "test_data")
        self.feed(self.golf)
        self.assertIsNone(self.output("learner").text)
        self.assertTrue(self.widget.question.message.isHidden())

    def test_a_bag_of_words_can_be_read_as_measurements(self):
        self.feed(TABLES["sparse_bag_of_words"]())
        self.assertEqual(self.widget.numeric_choice.currentText(), "Word counts")
        self.choose(self.widget.numeric_choice, "Bell curve")
        self.assertEqual(len(self.output("model").record.gaussians.columns), 30)
        self.choose(self.widget.numeric_choice, "Word counts")
        self.assertIn("because you chose so", self.text())
