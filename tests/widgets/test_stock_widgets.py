"""Every learner in every stock widget that takes a learner or a model."""

import importlib
import inspect
import pickle
import pkgutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import Orange.widgets
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.preprocess.score import Scorer
from Orange.widgets.data.owimpute import Method
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.tests.utils import simulate
from Orange.widgets.widget import OWWidget

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.complexity import ComplexityLearner
from tests.tables import numbered_iris

LEARNERS = [
    *(getattr(cb, name) for name in cb.__all__ if name.endswith("Learner")),
    ComplexityLearner,
]
OURS = [*LEARNERS, *(learner.__returns__ for learner in LEARNERS)]


def stock_widgets():
    """Those with an input that the canvas lets one of our learners or models into."""

    def takes_ours(signal):
        kind = signal.type
        about_learning = inspect.isclass(kind) and issubclass(kind, Learner | Model | Scorer)
        return about_learning and any(issubclass(ours, kind) for ours in OURS)

    found = {}
    for package in ("data", "evaluate", "model", "unsupervised", "visualize"):
        path = importlib.import_module(f"{Orange.widgets.__name__}.{package}").__path__
        for module in pkgutil.iter_modules(path, f"Orange.widgets.{package}."):
            if module.name.rpartition(".")[2].startswith("ow"):
                members = vars(importlib.import_module(module.name)).values()
                found |= {
                    kind.name: kind
                    for kind in members
                    if inspect.isclass(kind) and issubclass(kind, OWWidget) and kind.name
                    if any(map(takes_ours, kind.get_signals("inputs")))
                }
    return found


STOCK = stock_widgets()
HEART, HOUSING = Table("heart_disease")[::2], Table("housing")[::5]


def quick(kind):
    return kind(8) if "rounds" in inspect.signature(kind).parameters else kind()


class TestStockWidgets(WidgetTest):
    def setUp(self):
        self.crashes = []
        self.enterContext(mock.patch.object(sys, "excepthook", lambda *e: self.crashes.append(e)))

    def each(self, name, check, settings=None, numbers=True, only=lambda _: True):
        for learner in filter(only, map(quick, LEARNERS)):
            for data in (HEART, HOUSING)[: 1 + (numbers and learner.predicts_numbers)]:
                with self.subTest(learner=type(learner).__name__, data=data.name):
                    self.shown = self.create_widget(STOCK[name], stored_settings=settings)
                    check(learner, data)
                    self.assertEqual([str(m) for m in self.shown.Error.active], [])
                    self.assertEqual(self.crashes, [])

    def give(self, **signals):
        for name, value in signals.items():
            signal = getattr(self.shown.Inputs, name)
            self.send_signal(signal, value, *[1] * (not signal.single), widget=self.shown)
        self.wait_until_finished(self.shown, 60_000)

    def got(self, name):
        return self.get_output(getattr(self.shown.Outputs, name), self.shown, 60_000)

    def assert_learnt(self, said, data):
        """Better than always giving one answer."""
        if data.domain.has_discrete_class:
            self.assertGreater(np.mean(said == data.Y), 0.6)
        else:
            self.assertLess(np.mean((said - data.Y) ** 2), data.Y.var())

    def test_none_is_left_out(self):
        tested = {"test_" + name.lower().replace(" ", "_") for name in STOCK}
        self.assertGreater(len(tested), 10)
        self.assertEqual(tested - set(dir(self)), set())

    def test_test_and_score(self):
        def check(learner, data):
            self.give(train_data=data, learner=learner)
            results = self.got("evaluations_results")
            self.assert_learnt(results.predicted[0], data[results.row_indices])

        self.each("Test and Score", check)

    def test_predictions(self):
        def check(learner, data):
            self.give(data=data, predictors=(model := learner(data)))
            np.testing.assert_array_equal(self.got("evaluation_results").predicted[0], model(data))

        self.each("Predictions", check)

    def test_impute(self):
        def check(learner, data):
            columns = [var for var in data.domain.attributes if var.is_discrete == (data is HEART)]
            holed = data.copy()
            with holed.unlocked():
                holed.X[::9, data.domain.index(columns[0])] = np.nan
            self.give(data=holed, learner=learner)
            self.shown.set_default_method(Method.Leave)
            self.shown.set_method_for_indexes(
                [self.shown.varmodel.index(data.domain.index(columns[0]))], Method.Model
            )
            self.shown.commit.now()
            self.assertFalse(np.isnan(self.got("data").get_column(columns[0].name)).any())

        self.each("Impute", check)

    def test_parameter_fitter(self):
        def check(learner, data):
            self.give(data=data, learner=learner)
            for index, parameter in enumerate(learner.fitted_parameters):
                self.shown.parameter_index = index
                self.shown.minimum, self.shown.maximum = parameter.min, parameter.min + 1
                self.shown.commit.now()
                self.wait_until_finished(self.shown, 60_000)
                self.assertTrue(self.shown.graph.plotItem.items)

        self.each(
            "Parameter Fitter",
            check,
            {"auto_commit": False},
            only=lambda own: own.fitted_parameters,
        )

    def test_permutation_plot(self):
        def check(learner, data):
            self.give(data=data, learner=learner)
            self.assertTrue(self.shown.graph.plotItem.items)

        self.each("Permutation Plot", check, {"n_permutations": 2})

    def test_python_script(self):
        def check(learner, data):
            self.shown.text.setPlainText("out_classifier = in_learner(in_data)")
            self.give(data=data, learner=learner)
            self.shown.commit()
            self.assert_learnt(self.got("classifier")(data), data)

        self.each("Python Script", check)

    def test_rank(self):
        def check(learner, _data):
            self.give(data=numbered_iris(), scorer=learner)
            scores = self.got("scores")
            by_name = dict(zip(scores.metas[:, 0], scores.X[:, -1], strict=True))
            self.assertEqual(by_name["Id"], 0)
            self.assertIn("petal", max(by_name, key=by_name.get))

        self.each("Rank", check, numbers=False, only=lambda own: isinstance(own, Scorer))

    def test_calibrated_learner(self):
        no_threshold = STOCK["Calibrated Learner"].NoThresholdOptimization

        def check(learner, data):
            self.give(base_learner=learner, data=data)
            self.assert_learnt(self.got("model")(data), data)

        self.each("Calibrated Learner", check, {"threshold": no_threshold}, False)

    def test_stacking(self):
        def check(learner, data):
            self.give(learners=learner, aggregate=learner, data=data)
            self.assert_learnt(self.got("model")(data), data)

        self.each("Stacking", check)

    def test_adaboost(self):
        """It can boost only scikit-learn's estimators, and says so of ours."""

        def check(learner, data):
            self.give(learner=learner, data=data)
            self.assertIsNone(self.got("model"))
            self.assertIn("'estimator' parameter", str(self.shown.Error.fitting_failed))
            self.shown.Error.clear()

        self.each("AdaBoost", check)

    def test_save_model(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "model.pkcls"

        def check(learner, data):
            self.give(model=(model := learner(data)))
            self.shown.filename = str(path)
            self.shown.save_file()
            np.testing.assert_array_equal(pickle.loads(path.read_bytes())(data), model(data))

        self.each("Save Model", check)

    def in_a_tree_viewer(self, name, colours):
        def check(learner, data):
            model = learner(data)
            for tree in (model, pickle.loads(pickle.dumps(model))):
                self.give(tree=tree)
                simulate.combobox_run_through_all(getattr(self.shown, colours))
                self.assertGreaterEqual(len(self.shown.scene.items()), model.node_count())
                for item in self.shown.scene.items()[:9]:
                    item.setSelected(True)

        self.each(name, check, only=lambda own: isinstance(own, cb.TreeLearner))

    def test_tree_viewer(self):
        self.in_a_tree_viewer("Tree Viewer", "color_combo")

    def test_pythagorean_tree(self):
        self.in_a_tree_viewer("Pythagorean Tree", "target_class_combo")
