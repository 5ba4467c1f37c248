"""The criteria by which ID3 scores a split, and the gain of one candidate split."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..arrays import Floats, Ints
from ..splits import criteria
from .tree import VARIANCE


@dataclass(frozen=True)
class Impurity:
    """A measure of how mixed a group of rows is."""

    #: From the summaries of groups.
    of: Callable[[Floats], Floats]
    #: From the rows' whole weights, the same measure in the form that the search uses.
    purity: Callable[[Ints], criteria.Purity]


ENTROPY = Impurity(
    criteria.entropy,
    lambda w: criteria.by_counted_entropy(len(w)) if (w == 1).all() else criteria.by_entropy,
)
GINI = Impurity(criteria.gini, lambda _: criteria.by_gini)
TARGET_VARIANCE = Impurity(lambda sums: sums[..., VARIANCE], lambda _: criteria.by_squared_error)


@dataclass(frozen=True)
class Id3Criterion:
    """A way to score splits: by the fall in an impurity, or by that over the split information."""

    title: str
    #: What a sentence calls the criterion, and the number that it gives a split.
    name: str
    score: str
    impurity: Impurity
    is_ratio: bool = False


CRITERIA = {
    "gain": Id3Criterion("Gain", "gain", "gain", ENTROPY),
    "gain_ratio": Id3Criterion("Gain ratio", "gain ratio", "gain ratio", ENTROPY, is_ratio=True),
    "gini": Id3Criterion("Gini", "Gini", "gain", GINI),
}
#: A numeric target is always split by this.
VARIANCE_REDUCTION = Id3Criterion("Variance", "variance", "gain", TARGET_VARIANCE)


def gain_ratio(gain: float, split_information: float) -> float:
    """The gain over the split information, or the gain itself if there is only one branch."""
    return gain / (split_information or 1)


@dataclass(frozen=True)
class CandidateSplit:
    """One way to split a node. Its arrays follow `branch`, the branches that get any rows."""

    feature: int
    #: NaN for a categorical feature.
    threshold: float
    branch: Ints
    summary: Floats
    weight: Floats
    node_summary: Floats
    measure: Impurity

    @cached_property
    def impurity(self) -> Floats:
        """The impurity of each branch."""
        return self.measure.of(self.summary)

    @property
    def before(self) -> float:
        """The impurity of the node."""
        return float(self.measure.of(self.node_summary))

    def average(self, values: Floats) -> float:
        """The mean of a value for each branch, weighted by the branches' shares of the rows."""
        return float(self.weight @ values / self.weight.sum())

    @property
    def after(self) -> float:
        """The impurity that remains after the split."""
        return self.average(self.impurity)

    @property
    def gain(self) -> float:
        """The fall in impurity. What is only rounding is 0."""
        gain = self.before - self.after
        return gain if gain > 1e-12 * self.before else 0.0

    @property
    def split_information(self) -> float:
        """The entropy of the branches' sizes."""
        return float(criteria.entropy(self.weight))

    @property
    def ratio(self) -> float:
        """The gain ratio."""
        return gain_ratio(self.gain, self.split_information)
