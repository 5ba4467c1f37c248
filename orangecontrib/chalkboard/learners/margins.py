"""The support vector machine as an Orange learner."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
from Orange.data import Domain, Table

from ..methods.arrays import Floats, Ints, Matrix, dense, finite
from ..methods.coding import columns_needed
from ..methods.encoding import FARTHEST
from ..methods.margins.kernels import KERNELS, Kernel
from ..methods.margins.machine import SupportVectorMachine, fit_machine
from ..methods.margins.solvers import NotConverged
from ..methods.threads import Progress
from .base import ChalkboardLearner, ChalkboardModel, Preprocessors, feature_sizes
from .cells import key
from .checks import (
    Refusal,
    check_choice,
    check_number,
    check_size,
    check_target_size,
    check_whole,
    feature_indices,
    targets,
)

MAX_KERNEL_ROWS, MAX_CELLS, MAX_CLASSES, MAX_DEGREE = 20_000, 50_000_000, 100, 10
#: For `positive`: of any two classes, the later in the table's order.
LATER = ""
_NEGATIVE = re.compile(r"(^| )(-+|-ve|n|no|not|false|neg|negative|absent)( |$)|^non")
_POSITIVE = re.compile(r"(^| )(\++|\+ve|y|yes|t|true|pos|positive|present)( |$)")
_LAST_NUMBER = re.compile(r"(?:^| )([-+]?\d+\.?\d*)$")


def positive_ranks(classes: Sequence[str], positive: str | None) -> Floats:
    """Each class's rank. Of two, the higher has f > 0; of equals, the later."""
    if positive == LATER:
        return np.zeros(len(classes))
    if positive is not None and positive not in classes:
        raise Refusal(f"There is no class “{positive}” to be the positive one. Choose another.")
    plain = (key(name).replace("−", "-").replace("–", "-") for name in classes)
    names = [re.sub(r"_|(?<=[a-z])-(?=[a-z])", " ", name).rstrip(".") for name in plain]
    numbers = [float(found[1]) for name in names if (found := _LAST_NUMBER.search(name))]
    words = [-1 if _NEGATIVE.search(name) else bool(_POSITIVE.search(name)) for name in names]
    ranks = np.array(numbers if len(numbers) == len(names) else words, dtype=float)
    return np.where([name == positive for name in classes], np.inf, ranks)


def lowered_c_warning(asked: float, used: float) -> str:
    """The warning that C had to be lowered."""
    return (
        f"With these settings, C = {asked:g} needs more digits than a computer has, so C = "
        f"{used:g} was used. Standardise the features, or lower γ or the degree."
    )


class MarginModel(ChalkboardModel):
    """A fitted support vector machine, as an Orange model."""

    KEEPS_PLACES = True

    def __init__(self, domain: Domain, record: SupportVectorMachine) -> None:
        super().__init__(domain)
        self.record = record
        #: The support vectors' places in the table that was passed in, counted from 0.
        self.support: Ints = record.support

    def decision_function(self, data: Table | Matrix) -> Floats:
        """f(x) for each row: above 0 for the positive class, or the predicted number.

        With more classes it has a column for each pair, (0, 1), (0, 2) … (1, 2) ….
        """
        if isinstance(data, Table):
            x = self.data_to_model_domain(data).X
        else:
            x = self.without_ids(np.atleast_2d(dense(data)))
        decisions = self.record.numbers(self.record.decisions(x))
        return decisions[:, 0] if decisions.shape[1] == 1 else decisions

    def fits_places(self, table: Table) -> bool:
        y = targets(table)
        return self.record.epsilon is not None or all(
            np.array_equal(y[svm.rows], np.take(svm.pair, svm.coefficients > 0))
            for svm in self.record.svms
        )

    def predict(self, x: Matrix) -> Floats | tuple[Floats, Floats]:
        record = self.record
        decisions = record.decisions(x)
        if record.epsilon is not None:
            return record.numbers(decisions[:, 0])
        return self.among_all_classes(record.classes, *record.classify(decisions))


class MarginLearner(ChalkboardLearner):
    """A support vector machine, solved to convergence. A numeric target gets an ε-tube.

    Parameters
    ----------
    kernel
        "linear", "poly" or "rbf", with `gamma`, `degree` and `coef0` as in scikit-learn.
    scale
        Standardise the numeric features, and a numeric target.
    features
        The names of the features to train on; by default all.
    positive
        The name of the class with f > 0. By default it is the one that people mean, such as “yes”,
        “+” or the greater number, and else the later one. With "" it is always the later one.
    """

    name = "Margin Viewer"
    predicts_numbers = True
    __returns__ = MarginModel

    def __init__(
        self,
        kernel: str = "linear",
        C: float = 1,
        gamma: float | str = "scale",
        degree: int = 2,
        coef0: float = 1,
        scale: bool = True,
        *,
        epsilon: float = 0.1,
        features: Sequence[str] | None = None,
        positive: str | None = None,
        preprocessors: Preprocessors = None,
        keep_ids: bool = False,
    ) -> None:
        super().__init__(preprocessors, keep_ids)
        self.kernel, self.C, self.gamma, self.degree, self.coef0 = kernel, C, gamma, degree, coef0
        self.scale, self.epsilon, self.positive = scale, epsilon, positive
        self.features = (features,) if isinstance(features, str) else features and tuple(features)

    def __call__(self, data: Table, progress_callback: Progress | None = None) -> ChalkboardModel:
        model = super().__call__(data, progress_callback)
        model.support = model.original_rows(model.support)
        return model

    def named_features(self) -> Sequence[str]:
        return self.features or ()

    def train(self, data: Table, weights: Floats, progress: Progress) -> MarginModel:
        kernel, sizes = self._kernel(), feature_sizes(data.domain)
        features = feature_indices(data.domain, self.features)
        check_number("C", self.C, 1e-9, 1e12)
        check_number("epsilon", self.epsilon, 0)
        self._check_table(data, weights, columns_needed([sizes[j] for j in features]))
        epsilon = None if data.domain.has_discrete_class else float(self.epsilon)
        ranks = positive_ranks(getattr(data.domain.class_var, "values", ()), self.positive)
        rows = data.X, targets(data), weights, sizes, features
        try:
            record = fit_machine(*rows, kernel, float(self.C), epsilon, self.scale, ranks, progress)
        except NotConverged:
            cures = "lower C", "" if self.scale else "standardise the features", kernel.family.cure
            raise Refusal(
                "The search for the widest margin did not settle, so there is no line to trust. "
                f"Please {', or '.join(filter(None, cures))}."
            ) from None
        if record.c < self.C:
            warnings.warn(lowered_c_warning(self.C, record.c), stacklevel=2)
        return MarginModel(data.domain, record)

    def _kernel(self) -> Kernel:
        check_choice("kernel", self.kernel, KERNELS)
        if self.gamma != "scale":
            check_number('gamma, unless it is "scale",', self.gamma, 1e-12, 1e12)
        check_whole("degree", self.degree, 1, MAX_DEGREE)
        check_number("coef0", self.coef0, 0, 1e6)
        gamma = 0 if self.gamma == "scale" else float(self.gamma)
        return Kernel(self.kernel, gamma, int(self.degree), float(self.coef0))

    def _check_table(self, data: Table, weights: Floats, columns: int) -> None:
        cure = "Take fewer rows with Data Sampler, or fewer features with Rank."
        check_size(len(data) * max(columns, data.X.shape[1]), MAX_CELLS, "rows × columns", cure)
        if not KERNELS[self.kernel].linear:
            rows = int(np.count_nonzero(weights))
            cure = "Take fewer rows with Data Sampler, or use the linear kernel."
            check_size(rows, MAX_KERNEL_ROWS, "rows for a curved margin", cure)
        if data.domain.has_discrete_class:
            cure = "Every pair needs its own margin; merge some in Edit Domain."
            check_size(len(np.unique(targets(data)[weights > 0])), MAX_CLASSES, "classes", cure)
        else:
            check_target_size(data, weights)
        if not self.scale and (np.abs(finite(dense(data.X))) >= FARTHEST).any():
            raise Refusal(
                "Some values are too large to use as they are. Choose to standardise the features."
            )
