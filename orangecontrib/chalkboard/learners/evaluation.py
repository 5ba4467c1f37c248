"""Models and rows for an honest error: the Test Data, or rows that the model did not see."""

import copy
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from Orange.data import Table
from Orange.evaluation import CrossValidation

from ..methods.arrays import Floats, Ints, sum_by
from ..methods.threads import Progress, part_of
from .base import ChalkboardModel
from .checks import Refusal, row_weights, targets
from .identifiers import set_aside
from .matching import convert, unknown_clues, unknown_labels
from .overlap import rows_in_common

log = logging.getLogger(__name__)

#: As in the Test and Score widget. Orange's CrossValidation class has another seed by default.
FOLDS, SEED = 5, 42
#: Past this many rows one fold is enough, and the other four are not fitted.
MOST_ROWS_FOR_ALL_FOLDS = 5_000


@dataclass(frozen=True)
class ModelWithTestSet:
    """A model, and labelled rows that it did not learn from, in the model's columns."""

    model: ChalkboardModel
    table: Table

    @property
    def truth(self) -> Floats:
        return targets(self.table)


@dataclass(frozen=True)
class MatchedTestData:
    """The Test Data in the model's columns, and what did not match."""

    #: None if it cannot be put in them. `refusal` then says why.
    table: Table | None = None
    refusal: str | None = None
    #: What counts as unknown, and why some labelled rows cannot be marked.
    clues: tuple[str, ...] = ()
    labels: str | None = None

    @property
    def caveats(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.refusal, self.labels, *self.clues)))


@dataclass(frozen=True)
class Evaluator:
    """Decides how a model is to be tested, and fits whatever further models that takes."""

    model: ChalkboardModel
    data: Table
    test_data: Table | None

    @cached_property
    def test(self) -> MatchedTestData:
        if self.test_data is None:
            return MatchedTestData()
        if not len(self.test_data):
            return MatchedTestData(refusal="The Test Data is not used: it has no rows.")
        model = self.model
        try:
            data = model.readable(self.test_data)
            table = model.converted(data)
        except Refusal as refusal:
            return MatchedTestData(refusal=f"The Test Data is not used. {refusal}")
        except Exception:  # such as a bag of words, which only a corpus can be turned into
            log.info("Test Data could not be converted", exc_info=True)
            return MatchedTestData(refusal="The Test Data is not used: its columns do not match.")
        labels = unknown_labels(model.original_domain.class_var, data)
        return MatchedTestData(table, None, tuple(unknown_clues(model.inputs, data)), labels)

    @cached_property
    def _plan(self) -> tuple["EvaluationMethod", Table, list[tuple[Ints, Ints]]]:
        """With the rows to test on, and the folds that they are dealt into, if they are."""
        train, test, caveats = (
            self.model.training_table(self.data),
            self.test.table,
            self.test.caveats,
        )
        if test is not None and len(marked := labelled(test)):
            baseline = Baseline.of(train, targets(marked))
            own = set_aside(self.data[:1], list(self.model.ids)).domain
            both = convert(self.data, own), convert(self.model.readable(self.test_data), own)
            seen = rows_in_common(*both, self.model.texts)
            return EvaluationMethod("test", baseline, 1, seen, caveats, len(test)), marked, []
        data = labelled(self.data)
        folds, is_long = folds_of(data), len(data) > MOST_ROWS_FOR_ALL_FOLDS
        folds, train = folds[:1] if is_long else folds, labelled(train)
        baseline = Baseline.of(train, targets(train))
        if folds and len(train) == len(data):
            baseline = baseline.on_folds(train, folds)
        kind: Literal["held out", "folds"] = "held out" if is_long else "folds"
        return EvaluationMethod(kind, baseline, len(folds), 0, caveats), data, folds

    @property
    def method(self) -> "EvaluationMethod":
        return self._plan[0]

    def holdouts(self, progress: Progress) -> tuple["EvaluationMethod", Iterator[ModelWithTestSet]]:
        method, rows, folds = self._plan
        if method.kind == "test":
            return method, iter([ModelWithTestSet(self.model, rows)])
        return method, self._fit_folds(rows, folds, progress)

    def _fit_folds(
        self, data: Table, folds: list[tuple[Ints, Ints]], progress: Progress
    ) -> Iterator[ModelWithTestSet]:
        """What is an ID was settled on the whole table."""
        learner, data = copy.copy(self.model.learner), set_aside(data, list(self.model.ids))
        learner.keep_ids = True
        for i, (train, test) in enumerate(folds):
            try:
                step = part_of(progress, i / len(folds), (i + 1) / len(folds))
                model = learner(data[train], step)
            except Refusal:  # such as a fold whose rows all have weight 0
                continue
            yield ModelWithTestSet(model, labelled(model.data_to_model_domain(data[test])))


@dataclass(frozen=True)
class Baseline:
    """How a model with no clues does, which always says the commonest class or the mean."""

    guess: float
    #: Its mistakes, or the sum of its squared errors, on so many rows.
    loss: float
    rows: int
    of_classes: bool

    @classmethod
    def of(cls, train: Table, truth: Floats) -> "Baseline":
        w = row_weights(train)
        y, w = targets(train)[w > 0], w[w > 0]
        if train.domain.has_discrete_class:
            guess = float(sum_by(y.astype(np.intp), w).argmax())
            return cls(guess, float(np.count_nonzero(truth != guess)), len(truth), True)
        guess = float(np.average(y, weights=w))
        return cls(guess, float(np.square(truth - guess).sum()), len(truth), False)

    def on_folds(self, train: Table, folds: list[tuple[Ints, Ints]]) -> "Baseline":
        """On the folds' test rows. A mean is of the fold's training rows, as a model's would be."""
        y, w, loss = targets(train), row_weights(train), 0.0
        for learnt, tested in folds:
            if self.of_classes:
                loss += np.count_nonzero(y[tested] != self.guess)
            else:
                mean = np.average(y[learnt], weights=w[learnt]) if w[learnt].any() else self.guess
                loss += np.square(y[tested] - mean).sum()
        return replace(self, loss=float(loss), rows=sum(len(tested) for _, tested in folds))

    @classmethod
    def on_weights(cls, totals: Floats) -> "Baseline":
        """From each class's total weight, as a share of one."""
        return cls(float(totals.argmax()), float(1 - totals.max() / totals.sum()), 1, True)

    @property
    def error(self) -> float:
        return self.loss / max(self.rows, 1)

    def is_beaten_by(self, error: float) -> bool:
        """By more than luck: by a standard error or, for a number, by a twentieth."""
        own = self.error
        luck = (own * (1 - own) / max(self.rows, 1)) ** 0.5 if self.of_classes else own / 20
        return error < own - luck


@dataclass(frozen=True)
class EvaluationMethod:
    """How the error on unseen rows is measured, and what limits its worth."""

    kind: Literal["test", "held out", "folds"]
    baseline: Baseline
    folds: int = 1
    #: How many rows of the Test Data were also trained on.
    seen: int = 0
    #: What did not match in the Test Data.
    caveats: tuple[str, ...] = ()
    #: How many rows it has, with those that cannot be marked.
    offered: int = 0

    @property
    def is_partial(self) -> bool:
        return self.baseline.rows < self.offered


def labelled(data: Table) -> Table:
    """The rows whose target is known."""
    known = np.isfinite(targets(data))
    return data if known.all() else data[known]


def folds_of(data: Table) -> list[tuple[Ints, Ints]]:
    """The very folds that Test and Score makes with its default settings."""
    folds = min(FOLDS, len(data))
    if folds < 2:
        return []
    stratified = data.domain.has_discrete_class and bool(
        np.unique(targets(data), return_counts=True)[1].min() >= folds
    )
    return list(
        CrossValidation(k=folds, stratified=stratified, random_state=SEED).get_indices(data)
    )
