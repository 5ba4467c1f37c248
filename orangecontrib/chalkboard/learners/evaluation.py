"""Models and rows for an honest error: the Test Data, or rows that the model did not see."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from Orange.data import Table
from Orange.evaluation import CrossValidation

from ..methods.arrays import Floats, Ints, dense
from ..methods.threads import Progress, part_of
from .base import ChalkboardModel
from .checks import Refusal, targets

log = logging.getLogger(__name__)

#: As in the Test and Score widget. Orange's CrossValidation class has another seed by default.
FOLDS, SEED = 5, 42
#: Past this many rows one fold is enough, and the other four are not fitted.
MOST_ROWS_FOR_ALL_FOLDS = 5_000


@dataclass(frozen=True)
class Exam:
    """A model, and labelled rows that it did not learn from, in the model's columns."""

    model: ChalkboardModel
    table: Table

    @property
    def truth(self) -> Floats:
        return targets(self.table)


@dataclass(frozen=True)
class Examiner:
    """Decides how a model is to be tested, and fits whatever further models that takes."""

    model: ChalkboardModel
    data: Table
    test_data: Table | None

    def test_table(self) -> Table | None:
        """The Test Data in the model's columns, or None if it cannot be put in them."""
        if not self.test_data or not self.model.can_read(self.test_data):
            return None
        try:
            return self.model.data_to_model_domain(self.test_data)
        except Exception:  # such as a bag of words, which only a corpus can be turned into
            log.info("Test Data could not be converted", exc_info=True)
            return None

    def exams(self, progress: Progress) -> tuple["Method", Iterator[Exam]]:
        test = self.test_table()
        if test is not None and np.isfinite(targets(test)).any():
            return Method("test", seen=_rows_in_common(self.data, self.test_data)), iter(
                [Exam(self.model, labelled(test))]
            )
        data = labelled(self.data)
        folds = folds_of(data)
        if len(data) > MOST_ROWS_FOR_ALL_FOLDS:
            return Method("held out"), self._fit_folds(data, folds[:1], progress)
        return Method("folds", len(folds)), self._fit_folds(data, folds, progress)

    def _fit_folds(
        self, data: Table, folds: list[tuple[Ints, Ints]], progress: Progress
    ) -> Iterator[Exam]:
        for i, (train, test) in enumerate(folds):
            try:
                step = part_of(progress, i / len(folds), (i + 1) / len(folds))
                model = self.model.learner(data[train], step)
            except Refusal:  # such as a fold whose rows all have weight 0
                continue
            yield Exam(model, labelled(model.data_to_model_domain(data[test])))


@dataclass(frozen=True)
class Method:
    kind: Literal["test", "held out", "folds"]
    folds: int = 1
    #: How many rows of the Test Data were also trained on.
    seen: int = 0


def _rows_in_common(data: Table, test_data: Table) -> int:
    """Rows from one source share ids. One file loaded twice has only its contents to show."""
    top = slice(min(1000, 1 + 2_000_000 // (data.X.shape[1] + 1)))
    if (
        data.X.shape == test_data.X.shape
        and all(
            np.array_equal(dense(a[top]), dense(b[top]), equal_nan=True)
            for a, b in ((data.X, test_data.X), (data.Y, test_data.Y))
        )
        and (data.X.shape[1] or np.array_equal(data.metas[top], test_data.metas[top]))
    ):
        return len(data)
    return int(np.isin(test_data.ids, data.ids).sum())


def labelled(data: Table) -> Table:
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
