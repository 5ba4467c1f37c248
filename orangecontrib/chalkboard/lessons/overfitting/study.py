"""The many fits behind the pictures of overfitting. All of this runs in the background."""

import copy
from dataclasses import dataclass
from functools import partial

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table

from ...learners.checks import Refusal, targets
from ...learners.complexity import FAMILIES, ComplexityLearner, ComplexityModel
from ...learners.evaluation import Baseline, folds_of, labelled
from ...methods.arrays import Bools, Floats, Ints
from ...methods.holdout import stratified_third
from ...methods.threads import Progress, cancellably
from ...working.chart import Axis
from ..dataset import Dataset
from ..regions import along, sharp_regions

MOST_ROWS = 500
SAMPLES = 6
SHARES, DRAWS = (0.125, 0.25, 0.5, 1.0), 4
#: On fewer new rows than this, only the simplest of the good settings is praised.
FEWEST_TO_JUDGE = 30


def near_best(errors: Floats, rows: int) -> range:
    """The span of the levels within one standard error, and one row more, of the lowest error."""
    best = np.nanmin(errors)
    near = np.flatnonzero(errors <= best + np.sqrt(best * (1 - best) / rows) + 1 / rows + 1e-12)
    return range(near[0], near[-1] + 1)


@dataclass(frozen=True)
class SubsetFit:
    """A model of some of the training rows. `wrong` covers the others too."""

    rows: Ints
    model: ComplexityModel
    wrong: Bools
    new_predictions: Floats
    new_wrong: Bools
    regions: Ints | None

    @property
    def error(self) -> float:
        """The error on the rows that it learnt from."""
        return float(self.wrong[self.rows].mean())

    @property
    def new_error(self) -> float:
        """The error on the new rows, or NaN if there are none."""
        return float(self.new_wrong.mean()) if len(self.new_wrong) else np.nan


@dataclass(frozen=True)
class LevelResult:
    """The fit at one level of complexity, or None if it failed, and its cross-validation."""

    fit: SubsetFit | None
    #: For each row, 1 if the model that had not seen it got it wrong, or NaN if that failed.
    wrong_in_fold: Floats


@dataclass(frozen=True)
class ExtraFits:
    """Further fits at one level of complexity."""

    samples: list[SubsetFit]
    learning_curve: list[list[SubsetFit]]  # by share of the rows, then by draw


class ComplexityStudy:
    """The training rows, the new rows, and the fits so far. It outlives a move of the slider."""

    def __init__(
        self,
        dataset: Dataset,
        test_table: Table | None,
        learner: ComplexityLearner,
        features: list[int],
    ) -> None:
        self.learner, self.features = copy.copy(learner), features
        self.learner.preprocessors = ()  # the dataset has been through them
        self.learner.features = tuple(dataset.features[j].name for j in features)
        random, test = np.random.RandomState(0), test_table and labelled(test_table)
        self.held_out = not test
        rows = dataset.used
        if test:
            new = test[np.sort(random.permutation(len(test))[:MOST_ROWS])]
        else:
            held = stratified_third(dataset.y, random, rows)
            new = dataset.table[np.sort(random.permutation(held)[:MOST_ROWS])]
            rows = np.setdiff1d(rows, held)
        self.rows: Ints = np.sort(random.permutation(rows)[:MOST_ROWS])
        self.train, self.new = dataset.table[self.rows], new
        #: On the new rows, and on the training rows.
        self.baseline, self.training_baseline = (
            Baseline.of(self.train, targets(table)) for table in (new, self.train)
        )
        #: Whether these fits learn from just the rows that the model on the output does.
        self.uses_every_row = len(self.rows) == len(dataset.used)
        self.folds = folds_of(self.train)
        self.family = FAMILIES[learner.family]
        self.values = self.family.values if learner.guest is None else (learner.value,)
        self.axes: tuple[Axis, Axis]
        self.results: dict[float, LevelResult] = {}
        self.extra_fits: dict[float, ExtraFits] = {}

    def copy(self) -> "ComplexityStudy":
        """A copy to which fits can be added while this one is being read."""
        other = copy.copy(self)
        other.results, other.extra_fits = dict(self.results), dict(self.extra_fits)
        return other

    def fit(self, value: float, rows: Ints, drawn: bool, progress: Progress) -> SubsetFit | None:
        """A model of these training rows, with its regions if it is `drawn`. None if it fails."""
        learner = copy.copy(self.learner)
        learner.value = value
        try:
            model = learner(self.train[rows], lambda _: progress(0))
            job = partial(self._tested, model, rows, drawn)
            return job() if learner.guest is None else cancellably(job, progress)
        except Refusal:
            return None

    def _tested(self, model: ComplexityModel, rows: Ints, drawn: bool) -> SubsetFit:
        def classify(*shares: Floats) -> Floats:
            x = np.full((len(shares[0]), len(self.features)), np.nan)
            for i, j in enumerate(self.features):
                at = along(self.axes[i], shares[i])
                x[:, i] = np.round(at) if model.domain.attributes[j].is_discrete else at
            return model.predict_chosen(x[:, np.argsort(self.features)])[0]

        wrong, predicted = model(self.train) != targets(self.train), model(self.new)
        regions = sharp_regions(classify) if drawn else None
        return SubsetFit(rows, model, wrong, predicted, predicted != targets(self.new), regions)

    def fit_levels(self, progress: Progress) -> None:
        """Fits and cross-validates every level that has no result yet."""
        for i, value in enumerate(self.values):
            progress(i / len(self.values))
            if value not in self.results:
                fit = self.fit(value, np.arange(len(self.rows)), True, progress)
                wrong = np.full(len(self.rows), np.nan)
                for rows, test in self.folds:
                    if other := self.fit(value, rows, False, progress):
                        wrong[test] = other.wrong[test]
                self.results[value] = LevelResult(fit, wrong)

    def fit_extras(self, value: float, progress: Progress) -> None:
        """Adds the `ExtraFits` for this value of the hyperparameter."""
        if value in self.extra_fits:
            return
        n = len(self.rows)

        def fits(share: float, pictures: int, count: int) -> list[SubsetFit]:
            size = max(round(share * n), min(n, 4))
            draws = (np.sort(np.random.RandomState(i).permutation(n)[:size]) for i in range(count))
            found = (self.fit(value, rows, i < pictures, progress) for i, rows in enumerate(draws))
            return [fit for fit in found if fit is not None]

        learning_curve = [fits(share, 1, DRAWS if share < 1 else 1) for share in SHARES]
        self.extra_fits[value] = ExtraFits(fits(0.5, SAMPLES, SAMPLES), learning_curve)

    @property
    def is_complete(self) -> bool:
        """Whether every level has been tried."""
        return len(self.results) >= len(self.values)

    def errors(self) -> tuple[Floats, Floats, Floats]:
        """The errors at each level: on the training rows, the new rows, and the folds."""
        table = np.full((len(self.values), 3), np.nan)
        for row, value in zip(table, self.values, strict=True):
            if (result := self.results.get(value)) and result.fit:
                row[:] = result.fit.error, result.fit.new_error, result.wrong_in_fold.mean()
        training, new, by_folds = table.T
        return training, new, by_folds

    def error_table(self) -> Table:
        """The Errors output: a row for each level."""
        names = "Training rows", "New rows", "Cross-validation"
        columns = dict(zip(names, self.errors(), strict=True))
        if self.learner.guest is None:
            columns = {self.family.parameter: np.array(self.values, dtype=float), **columns}
        domain = Domain([ContinuousVariable(name) for name in columns])
        table = Table.from_numpy(domain, np.column_stack([*columns.values()]))
        table.name = "Errors"
        return table
