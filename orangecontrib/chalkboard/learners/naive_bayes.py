"""Naïve Bayes as the textbook does it, as an Orange learner."""

from collections.abc import Sequence

from Orange.data import Domain, Table

from ..methods.arrays import Floats, Matrix
from ..methods.naive_bayes import NaiveBayes, fit_naive_bayes
from ..methods.threads import Progress
from .base import ChalkboardLearner, ChalkboardModel, Preprocessors, class_indices, feature_sizes
from .checks import check_choice, check_number, check_size, check_whole

MAX_COUNTS = 20_000_000
MAX_BARS = 100


class NaiveBayesModel(ChalkboardModel):
    def __init__(self, domain: Domain, record: NaiveBayes) -> None:
        super().__init__(domain)
        self.record = record

    def predict(self, x: Matrix) -> tuple[Floats, Floats]:
        return self.record.predict(x)


class NaiveBayesLearner(ChalkboardLearner):
    """P(c | X) ∝ P(c) × ∏ (count(x, c) + α) / (count(c) + α·|X|).

    Parameters
    ----------
    alpha
        Added to every count. The priors are never smoothed.
    numeric
        "gaussian" fits a bell per class; "histogram" counts the rows in at most about
        `bars` bars: by default ten, or three for each class if that is more.
    ignore
        Names of features to switch off. Names that the table lacks do no harm.
    """

    name = "Step-by-step Naïve Bayes"
    __returns__ = NaiveBayesModel

    def __init__(
        self,
        alpha: float = 0,
        numeric: str = "gaussian",
        *,
        bars: int | None = None,
        ignore: Sequence[str] = (),
        preprocessors: Preprocessors = None,
    ) -> None:
        super().__init__(preprocessors)
        self.alpha = alpha
        self.numeric = numeric
        self.bars = bars
        self.ignore = (ignore,) if isinstance(ignore, str) else tuple(ignore)

    def train(self, data: Table, weights: Floats, progress: Progress) -> NaiveBayesModel:
        check_number("alpha", self.alpha, 0, 1e9)
        check_choice("numeric", self.numeric, ("gaussian", "histogram"))
        if self.bars is not None:
            check_whole("bars", self.bars, 2, MAX_BARS)
        features, classes = data.domain.attributes, len(data.domain.class_var.values)
        sizes = feature_sizes(data.domain)
        bars = None
        if self.numeric == "histogram":
            bars = self.bars or min(max(10, 3 * classes), MAX_BARS)
        cells = classes * sum(size or bars or 1 for size in sizes)
        cure = "Remove the columns that name or number the rows in Select Columns."
        check_size(cells, MAX_COUNTS, "counts in the frequency tables", cure)
        ignored = set(self.ignore)
        record = fit_naive_bayes(
            data.X,
            class_indices(data),
            weights,
            classes,
            sizes,
            alpha=float(self.alpha),
            bars=bars,
            skip=[j for j, var in enumerate(features) if var.name in ignored],
            progress=progress,
        )
        return NaiveBayesModel(data.domain, record)
