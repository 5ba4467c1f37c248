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


def about_right(errors: Floats, rows: int) -> range:
    """From the simplest to the most complex setting that is within luck of the lowest error.

    Luck is one standard error of that share of `rows` rows, and one row more.
    """
    best = np.nanmin(errors)
    near = np.flatnonzero(errors <= best + np.sqrt(best * (1 - best) / rows) + 1 / rows + 1e-12)
    return range(near[0], near[-1] + 1)


@dataclass(frozen=True)
class SubsetFit:
    """A model of some of the training rows. `wrong` covers the others too."""

    rows: Ints
    model: ComplexityModel
    wrong: Bools
    new_said: Floats
    new_wrong: Bools
    regions: Ints | None

    @property
    def error(self) -> float:
        return float(self.wrong[self.rows].mean())

    @property
    def new_error(self) -> float:
        return float(self.new_wrong.mean()) if len(self.new_wrong) else np.nan


@dataclass(frozen=True)
class LevelResult:
    """One setting of the dial: its fit, and each fold's mistakes. None where it would not fit."""

    fit: SubsetFit | None
    fold_mistakes: Floats


@dataclass(frozen=True)
class ExtraFits:
    """Further fits at one setting of the dial."""

    samples: list[SubsetFit]
    growing: list[list[SubsetFit]]  # by share of the rows, then by draw
    folds: list[SubsetFit | None]


class ComplexityStudy:
    """Training rows, new rows, and the plane. It outlives a move of the slider."""

    def __init__(
        self,
        dataset: Dataset,
        test_table: Table | None,
        learner: ComplexityLearner,
        features: list[int],
    ) -> None:
        self.learner, self.features = copy.copy(learner), features
        self.learner.preprocessors = ()  # the sheet has been through them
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
        self.baseline, self.own_baseline = (
            Baseline.of(self.train, targets(table)) for table in (new, self.train)
        )
        #: Whether these fits learn from just the rows that the model on the output does.
        self.whole = len(self.rows) == len(dataset.used)
        self.folds = folds_of(self.train)
        self.values = (
            (learner.value,) if learner.guest is not None else FAMILIES[learner.family].values
        )
        self.axes: tuple[Axis, Axis]
        self.results: dict[float, LevelResult] = {}
        self.extra_fits: dict[float, ExtraFits] = {}

    def copy(self) -> "ComplexityStudy":
        """One to which fits can be added while this one is being read."""
        other = copy.copy(self)
        other.results, other.extra_fits = dict(self.results), dict(self.extra_fits)
        return other

    def fit(self, value: float, rows: Ints, drawn: bool, progress: Progress) -> SubsetFit | None:
        learner = copy.copy(self.learner)
        learner.value = value
        try:
            model = learner(self.train[rows], lambda _: progress(0))
            job = partial(self._judged, model, rows, drawn)
            return job() if learner.guest is None else cancellably(job, progress)
        except Refusal:
            return None

    def _judged(self, model: ComplexityModel, rows: Ints, drawn: bool) -> SubsetFit:
        def classify(*shares: Floats) -> Floats:
            x = np.full((len(shares[0]), len(self.features)), np.nan)
            for i, (j, axis, share) in enumerate(
                zip(self.features, self.axes, shares, strict=False)
            ):
                at = along(axis, share)
                x[:, i] = np.round(at) if model.domain.attributes[j].is_discrete else at
            return model.predict_chosen(x[:, np.argsort(self.features)])[0]

        new_said = model(self.new)
        return SubsetFit(
            rows,
            model,
            model(self.train) != targets(self.train),
            new_said,
            new_said != targets(self.new),
            sharp_regions(classify) if drawn else None,
        )

    def table_rows(self, places: Ints) -> Ints:
        return self.rows[places]

    def evaluate(self, value: float, progress: Progress) -> None:
        if value not in self.results:
            fit = self.fit(value, np.arange(len(self.rows)), True, progress)
            fits = [(self.fit(value, train, False, progress), test) for train, test in self.folds]
            self.results[value] = LevelResult(
                fit, np.array([np.nan if f is None else f.wrong[test].sum() for f, test in fits])
            )

    def evaluate_all(self, progress: Progress) -> None:
        for i, value in enumerate(self.values):
            progress(i / len(self.values))
            self.evaluate(value, lambda _: progress(0))

    def fit_extras(self, value: float, progress: Progress) -> None:
        if value in self.extra_fits:
            return
        n = len(self.rows)

        def drawn(seed: int, share: float) -> Ints:
            return np.sort(
                np.random.RandomState(seed).permutation(n)[: max(round(share * n), min(n, 4))]
            )

        def fits(share: float, pictures: int, count: int) -> list[SubsetFit]:
            found = (
                self.fit(value, drawn(seed, share), seed < pictures, progress)
                for seed in range(count)
            )
            return [fit for fit in found if fit is not None]

        growing = [fits(share, 1, DRAWS if share < 1 else 1) for share in SHARES]
        self.extra_fits[value] = ExtraFits(
            fits(0.5, SAMPLES, SAMPLES),
            growing,
            [self.fit(value, train, True, progress) for train, _ in self.folds],
        )

    @property
    def is_complete(self) -> bool:
        return len(self.results) >= len(self.values)

    def errors(self) -> tuple[Floats, Floats, Floats]:
        """Along the dial: on the training rows, on the new rows, and by cross-validation."""
        table = np.full((len(self.values), 3), np.nan)
        for row, value in zip(table, self.values, strict=True):
            if (result := self.results.get(value)) and result.fit:
                folds = result.fold_mistakes.sum() / len(self.rows) if self.folds else np.nan
                row[:] = result.fit.error, result.fit.new_error, folds
        training, new, by_folds = table.T
        return training, new, by_folds

    def error_table(self) -> Table:
        own = self.learner.guest is None
        names = [FAMILIES[self.learner.family].dial] * own + [
            "Training rows",
            "New rows",
            "Cross-validation",
        ]
        columns = [np.array(self.values, dtype=float)] * own + list(self.errors())
        table = Table.from_numpy(
            Domain([ContinuousVariable(name) for name in names]), np.column_stack(columns)
        )
        table.name = "Errors"
        return table
