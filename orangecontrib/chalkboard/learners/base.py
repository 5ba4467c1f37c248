"""What all our learners and models share: the checks, progress, and matching columns by name."""

import copy
import inspect
import warnings
from collections.abc import Sequence
from typing import Any, ClassVar, Self, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Instance, Table, Variable
from Orange.preprocess import Preprocess
from pandas import DataFrame
from scipy.sparse import issparse

from ..methods.arrays import Floats, Ints, Matrix
from ..methods.hashing import scrambled
from ..methods.threads import Progress, no_progress
from ..storage import PicklableMixin
from .cells import quoted
from .checks import NO_ROWS, Refusal, features_problem, row_weights, target_problem, targets
from .identifiers import id_columns, set_aside
from .inspection import misread, suspicions
from .matching import Mismatch, aligned, can_compute, convert, same_columns, unknown_clues
from .overlap import keys_of

Preprocessors: TypeAlias = Preprocess | Sequence[Preprocess] | None


_inspected: WeakValueDictionary[int, Domain] = WeakValueDictionary()


class TableWarning(UserWarning):
    """Something in a table that may be a slip."""


def feature_sizes(domain: Domain) -> list[int | None]:
    """Each feature's number of values, or None for a numeric one."""
    return [len(var.values) if var.is_discrete else None for var in domain.attributes]


def class_indices(data: Table) -> Ints:
    """Each row's class. A row with none gets class 0, and `row_weights` gives it no weight."""
    y = targets(data)
    return np.where(np.isfinite(y), y, 0).astype(np.intp)


class ChalkboardModel(PicklableMixin, Model):
    """A model made of plain arrays, which remembers how it was trained."""

    #: Whether its record refers to the training rows by their places.
    KEEPS_PLACES: ClassVar[bool] = False

    learner: "ChalkboardLearner"
    #: The preprocessed table that was learnt from. Like `original_data`, it is not pickled.
    learnt_from: Table | None = None
    #: The features that were left out for being IDs.
    ids: Sequence[Variable] = ()
    #: Stands for the training table in a pickle.
    _signature: tuple[float, ...]

    @property
    def inputs(self) -> tuple[Variable, ...]:
        """The columns that it reads, before any preprocessing."""
        features = self.original_domain.attributes
        return tuple(var for var in features if var not in self.ids) if self.ids else features

    @property
    def texts(self) -> list[str]:
        """The text columns among those."""
        return [var.name for var in self.inputs if var.is_string]

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        if isinstance(data, DataFrame):
            raise Refusal("A model takes an Orange table. from_pandas makes one from a DataFrame.")
        if isinstance(data, np.ndarray) or issparse(data):
            data = self.without_ids(data)
        if isinstance(data, Table) and data.domain is not self.original_domain:
            data = aligned(
                data, [var for var in self.original_domain.class_vars if var.is_discrete]
            )
        return super().__call__(data, ret)

    def without_ids(self, x: Matrix) -> Matrix:
        """A matrix may come with the training table's columns, or with just the model's."""
        features = self.original_domain.attributes
        if not self.ids or x.shape[-1] != len(features):
            return x
        kept = [j for j, var in enumerate(features) if var not in self.ids]
        return x.tocsr()[:, kept] if issparse(x) else x[..., kept]

    def readable(self, data: Table) -> Table:
        """`data` with its columns matched to the model's. It is refused if they cannot be."""
        labels = [var for var in self.original_domain.class_vars if var.is_discrete]
        if self._is_prepared(data):
            return aligned(data, labels)
        data = aligned(data, (*self.inputs, *labels))
        if not any(can_compute(var, data.domain) for var in self.inputs):
            raise Mismatch(
                "This table has none of the features that the model learnt from. "
                "Give its columns the same names and types as in the training data."
            )
        return data

    def _is_prepared(self, data: Table) -> bool:
        """Whether it has been through the model's preprocessing already, or needs none."""
        features = self.domain.attributes
        return bool(features) and all(var in data.domain for var in features)

    def converted(self, data: Table) -> Table:
        """A `readable` table in the model's own columns."""
        prepared = self._is_prepared(data)
        return convert(data if prepared else convert(data, self.original_domain), self.domain)

    def data_to_model_domain(self, data: Table, progress_callback: Progress = no_progress) -> Table:
        if same_columns(self.domain, data.domain):
            return data
        if not same_columns(self.original_domain, data.domain):
            data = self.readable(data)
            read = self.domain.attributes if self._is_prepared(data) else self.inputs
            for sentence in unknown_clues(read, data):
                warnings.warn(sentence, TableWarning, stacklevel=2)
        return self.converted(data)

    def training_table(self, data: Table) -> Table:
        """`data`, which must be the table that was trained on, after any preprocessing."""
        if self.learnt_from is not None and data is self.original_data:
            return self.learnt_from
        data = convert(data, self.original_domain)
        ours, theirs = self.signature(), _signature(data, self.texts)
        same_rows = np.allclose(ours[:2], theirs[:2], rtol=1e-9, atol=0) and (
            ours[2:3] in ((), theirs[2:3])
        )
        if not same_rows:
            raise Refusal(
                f"The model learnt from another table, of {ours[0]:,} rows. "
                "Pass that one, and pass new rows as the query or as test_data."
            )
        table = convert(self.learner.preprocess(data), self.domain)
        in_order = ours[3:] == theirs[3:] if ours[3:] else self.fits_places(table)
        if self.KEEPS_PLACES and not in_order:
            raise Refusal(
                "The model learnt from these rows in another order, and its working refers to them "
                "by number. Pass the table as it was, or pass the learner to fit it again."
            )
        return table

    def signature(self) -> tuple[float, ...]:
        if self.original_data is None:
            return self._signature
        return _signature(self.original_data, self.texts)

    def fits_places(self, table: Table) -> bool:
        """For a model of format 1, whose signature tells nothing of the order of its rows."""
        return True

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
        """A shallow copy with its own learner."""
        model = copy.copy(self)
        model.learner = copy.copy(self.learner)
        return model

    def stored_fields(self) -> dict[str, Any]:
        tables = dict.fromkeys(("original_data", "learnt_from"))
        return {**vars(self), **tables, "_signature": self.signature()}


def _signature(data: Table, texts: Sequence[str]) -> tuple[float, ...]:
    """The rows, the targets' mean size, and keys for the set of rows and for their order."""
    y, keys = targets(data), keys_of(data, texts)
    size = float(np.sum(np.abs(y) / len(data), where=np.isfinite(y)))
    return len(data), size, int(keys.sum()), int(scrambled(keys, np.arange(len(keys))).sum())


class ChalkboardLearner(PicklableMixin, Learner):
    """The base of our learners. A subclass keeps each argument as an attribute, and has `train`."""

    supports_weights = True
    predicts_numbers = False

    def __init__(self, preprocessors: Preprocessors = None, keep_ids: bool = False) -> None:
        super().__init__(preprocessors)
        self.keep_ids = keep_ids

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's arguments, from which Parameter Fitter makes variants."""
        return {name: getattr(self, name) for name in inspect.signature(self.__init__).parameters}  # type: ignore[misc]

    def incompatibility_reason(self, domain: Domain) -> str | None:
        """Impute asks this of a target alone, so only the fit refuses a lack of features."""
        reason = self.problem_with(domain)
        return None if reason == features_problem(domain) and not domain.metas else reason

    def problem_with(self, domain: Domain) -> str | None:
        """Why these columns cannot be learnt from, if they cannot."""
        return target_problem(domain, self.predicts_numbers) or features_problem(domain)

    def named_features(self) -> Sequence[str]:
        """Those that its settings ask for. They are kept, even if they are IDs."""
        return ()

    def left_out(self, data: Table) -> list[Variable]:
        """The IDs, unless the table has nothing else that could be a clue."""
        ids, domain = [] if self.keep_ids else id_columns(data), data.domain
        if len(ids) == len(domain.attributes) and not domain.metas:
            return []
        return [var for var in ids if var.name not in self.named_features()]

    def preprocess(self, data: Table, progress_callback: Progress | None = None) -> Table:
        return super().preprocess(set_aside(data, self.left_out(data)), progress_callback)

    def train(self, data: Table, weights: Floats, progress: Progress) -> ChalkboardModel:
        raise NotImplementedError

    def fit_storage(self, data: Table, progress: Progress = no_progress) -> ChalkboardModel:
        if reason := self.problem_with(data.domain):
            raise Refusal(reason)
        return self.train(data, row_weights(data), progress)

    def __call__(self, data: Table, progress_callback: Progress | None = None) -> ChalkboardModel:
        """As Orange's, except that the callback reaches the fit, and can cancel it by raising."""
        if isinstance(data, Instance):
            data = Table.from_list(data.domain, [data])
        if not isinstance(data, Table):
            raise Refusal(
                "A learner takes an Orange table. From a DataFrame, make one with "
                'from_pandas(frame, target="the column to predict").'
            )
        ids = self.left_out(data)
        self._inspect(data, ids)
        row_weights(data)  # preprocessors fail obscurely on tables that this explains
        table = super().preprocess(set_aside(data, ids))
        model = self.fit_storage(table, progress_callback or no_progress)
        model.name, model.learner, model.ids = self.name, copy.copy(self), ids
        model.original_domain, model.original_data, model.learnt_from = data.domain, data, table
        return model

    def _inspect(self, data: Table, ids: list[Variable]) -> None:
        """A refusal names its likely cause. A suspicion is a warning, once for each domain."""
        if not len(data):  # its columns' types are then mere guesses
            raise Refusal(NO_ROWS)
        if cause := misread(data):
            raise Refusal(cause)
        if reason := self.problem_with(data.domain):
            raise Refusal(" ".join([reason, *suspicions(data, of_target=False)[:2]]))
        if ids and (reason := self.problem_with(set_aside(data[:1], ids).domain)):
            alone = f"{quoted(ids[0].name)} is an ID, which tells nothing about new rows."
            raise Refusal(" ".join([alone, reason, *suspicions(data)[:2]]))
        if _inspected.get(id(data.domain)) is not data.domain:
            _inspected[id(data.domain)] = data.domain
            left_out = [
                f"{quoted(var.name)} looks like an ID, so it is left out. To learn from it all the "
                "same, pass keep_ids=True."
                for var in ids
            ]
            for sentence in (*suspicions(data), *left_out):
                warnings.warn(sentence, TableWarning, stacklevel=3)
