"""What all our learners and models share: the checks, progress, and matching columns by name."""

import copy
import inspect
import warnings
from collections.abc import Sequence
from typing import Any, Self, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError
from Orange.preprocess import Preprocess

from ..methods.arrays import Floats, Ints
from ..methods.threads import Progress, no_progress
from .checks import Refusal, domain_problem, row_weights, targets
from .inspection import misread, suspicions

Preprocessors: TypeAlias = Preprocess | Sequence[Preprocess] | None


_inspected: WeakValueDictionary[int, Domain] = WeakValueDictionary()


class TableWarning(UserWarning):
    """Something in a table that may be a slip."""


def _same_columns(ours: Domain, theirs: Domain) -> bool:
    """Domains compare equal even when their categories are in a different order."""
    return ours is theirs or (
        ours == theirs
        and all(
            a.values == b.values
            for a, b in zip(ours.variables, theirs.variables, strict=True)
            if a.is_discrete
        )
    )


def convert(data: Table, domain: Domain) -> Table:
    """`data` in the columns of `domain`, matched by name. A matching sparse table stays sparse."""
    return data if _same_columns(domain, data.domain) else data.transform(domain)


def feature_sizes(domain: Domain) -> list[int | None]:
    """Each feature's number of values, or None for a numeric one."""
    return [len(var.values) if var.is_discrete else None for var in domain.attributes]


def class_indices(data: Table) -> Ints:
    """Each row's class. A row with none gets class 0, and `row_weights` gives it no weight."""
    y = targets(data)
    return np.where(np.isfinite(y), y, 0).astype(np.intp)


class ChalkboardModel(Model):
    """A model made of plain arrays, which remembers how it was trained."""

    learner: "ChalkboardLearner"
    #: The preprocessed table that was learnt from. Like `original_data`, it is not pickled.
    learnt_from: Table | None = None
    _signature: tuple[int, float]

    @property
    def inputs(self) -> tuple[Variable, ...]:
        """The columns that it reads, before any preprocessing."""
        return tuple(self.original_domain.attributes)

    def absent_inputs(self, data: Table) -> list[str]:
        """Those that `data` neither has nor can compute."""
        return [v.name for v in self.inputs if v not in data.domain and v.compute_value is None]

    def can_read(self, data: Table) -> bool:
        return len(self.absent_inputs(data)) < len(self.inputs)

    def data_to_model_domain(self, data: Table, progress_callback: Progress = no_progress) -> Table:
        if _same_columns(self.domain, data.domain):
            return data
        if self.domain.attributes and all(var in data.domain for var in self.domain.attributes):
            return data.transform(self.domain)
        if not self.can_read(data):
            raise DomainTransformationError(
                "This table has none of the features that the model learnt from. "
                "Give its columns the same names and types as in the training data."
            )
        return convert(convert(data, self.original_domain), self.domain)

    def training_table(self, data: Table) -> Table:
        """`data`, which must be the table that was trained on, after any preprocessing."""
        if self.learnt_from is not None and data is self.original_data:
            return self.learnt_from
        data = convert(data, self.original_domain)
        if not np.allclose(_signature(data), self._signature, rtol=1e-9, atol=0):
            raise Refusal(
                f"The model learnt from another table, of {self._signature[0]:,} rows. "
                "Pass that one, and pass new rows as the query or as test_data."
            )
        return convert(self.learner.preprocess(data), self.domain)

    def original_rows(self, rows: Ints) -> Ints:
        """Where these rows of `learnt_from` were in the table passed in."""
        before, after = self.original_data.ids, getattr(self.learnt_from, "ids", ())
        return (
            rows
            if np.array_equal(before, after)
            else np.flatnonzero(np.isin(before, np.asarray(after)[rows]))
        )

    def among_all_classes(
        self, present: Ints, labels: Ints, shares: Floats
    ) -> tuple[Floats, Floats]:
        """What `predict` returns, from labels and probabilities among the classes present."""
        full = np.zeros((shares.shape[1], len(self.domain.class_var.values)))
        full[:, present] = shares.T
        return present[labels].astype(float), full

    def twin(self) -> Self:
        """A shallow copy with its own learner. Unlike `copy.copy`, it keeps the tables."""
        model = copy.copy(self)
        model.__dict__.update(self.__dict__, learner=copy.copy(self.learner))
        return model

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "learnt_from": None}


def _signature(data: Table) -> tuple[int, float]:
    """Enough to notice that a different table was passed, at no cost to training."""
    y = targets(data)
    return len(data), float(np.sum(np.abs(y) / len(data), where=np.isfinite(y)))


class ChalkboardLearner(Learner):
    """Subclasses keep each constructor argument as an attribute, and define `train`."""

    supports_weights = True
    predicts_numbers = False

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's arguments, from which Parameter Fitter makes variants."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def incompatibility_reason(self, domain: Domain) -> str | None:
        return domain_problem(domain, self.predicts_numbers)

    def train(self, data: Table, weights: Floats, progress: Progress) -> ChalkboardModel:
        raise NotImplementedError

    def fit_storage(self, data: Table, progress: Progress = no_progress) -> ChalkboardModel:
        self._check_columns(data)
        return self.train(data, row_weights(data), progress)

    def __call__(self, data: Table, progress_callback: Progress | None = None) -> ChalkboardModel:
        """As Orange's, except that the callback reaches the fit, and can cancel it by raising."""
        if isinstance(data, Instance):
            data = Table.from_list(data.domain, [data])
        self._inspect(data)
        row_weights(data)  # preprocessors fail obscurely on tables that this explains
        table = self.preprocess(data)
        model = self.fit_storage(table, progress_callback or no_progress)
        model.name, model.learner = self.name, copy.copy(self)
        model.original_domain, model.original_data, model.learnt_from = data.domain, data, table
        model._signature = _signature(data)
        return model

    def _inspect(self, data: Table) -> None:
        """A refusal names its likely cause. A suspicion is a warning, once for each domain."""
        if cause := misread(data):
            raise Refusal(cause)
        if reason := self.incompatibility_reason(data.domain):
            causes = [cause for cause in suspicions(data) if "predicted as a number" not in cause]
            raise Refusal(" ".join([reason, *causes[:2]]))
        if _inspected.get(id(data.domain)) is not data.domain:
            _inspected[id(data.domain)] = data.domain
            for suspicion in suspicions(data):
                warnings.warn(suspicion, TableWarning, stacklevel=3)

    def _check_columns(self, data: Table) -> None:
        if reason := self.incompatibility_reason(data.domain):
            raise Refusal(reason)
