"""The model's intermediate numbers, in full, as Orange tables."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from ...methods.arrays import Floats, fill_blocks
from ...methods.naive_bayes import NaiveBayes
from ...methods.words import WordCounts
from ...working.inline import plain
from ..dataset import Dataset
from .notation import value_name

COLUMNS = ("Count", "Class total", "Likelihood", "Mean", "Standard deviation")


def likelihood_domain(dataset: Dataset) -> Domain:
    """The columns of `likelihood_table`."""
    klass = DiscreteVariable("Class", dataset.target.values)
    metas = [StringVariable("Feature"), StringVariable("Value"), klass]
    return Domain([ContinuousVariable(name) for name in COLUMNS], None, metas)


def likelihood_table(
    record: NaiveBayes, dataset: Dataset, words: WordCounts | None = None, text_name: str = ""
) -> Table:
    """A row for each feature, value and class, and then each word. A Gaussian has its μ and σ."""
    classes, gaussians = np.flatnonzero(record.class_counts), record.gaussians
    top, bottom = record.fractions

    def rows(feature: str, values: Sequence[str], *columns: ArrayLike) -> tuple[Floats, Floats]:
        x = np.full((len(values), len(record.class_counts), len(COLUMNS)), np.nan)
        for c, column in enumerate(columns):
            x[..., c] = column
        names = np.empty((len(values), len(classes), 3), dtype=object)
        names[..., 0], names[..., 2] = feature, classes.astype(float)
        names[..., 1] = np.array(values, dtype=object)[:, None]
        return x[:, classes].reshape(-1, len(COLUMNS)), names.reshape(-1, 3)

    parts = {-1: rows("", ())}
    for f, j in enumerate(record.slots.columns):
        at, var, edges = record.slots.of_feature(f), dataset.features[j], record.slots.edges.get(f)
        bins = (plain(value_name(var, edges, v)) for v in range(record.slots.sizes[f]))
        values = var.values if edges is None else list(bins)
        parts[j] = rows(var.name, values, record.counts[at], record.totals[f], top[at] / bottom[at])
    for f, j in enumerate(gaussians.columns):
        fit = (gaussians.mean[:, f], gaussians.sd[:, f]) if gaussians.usable[f] else ()
        parts[j] = rows(dataset.features[j].name, [""], np.nan, gaussians.count[:, f], np.nan, *fit)
    if words is not None:
        columns = words.counts, words.totals, np.exp(words.log_present)
        parts[len(dataset.features)] = rows(text_name, words.vocabulary, *columns)
    x, metas = map(np.vstack, zip(*(parts[j] for j in sorted(parts)), strict=True))
    table = Table.from_numpy(likelihood_domain(dataset), x, metas=metas)
    table.name = "Likelihoods"
    return table


def contribution_domain(dataset: Dataset, words: bool = False) -> Domain:
    """The columns of `contribution_table`."""
    features, classes = [var.name for var in dataset.features], dataset.target.values
    prior, text, predicted, runner_up, decisive = (
        get_unique_names(dataset.table.domain, name)
        for name in ("Prior", "Words", "Predicted", "Runner-up", "Ruled out by")
    )
    names = [prior, *features, text] if words else [prior, *features]
    metas = map(DiscreteVariable, (predicted, runner_up, decisive), (classes, classes, features))
    return Domain([ContinuousVariable(name) for name in names], dataset.target, list(metas))


def contribution_table(
    record: NaiveBayes, dataset: Dataset, domain: Domain, words: Floats | None = None
) -> Table:
    """For each row, ln(P(x | predicted) / P(x | runner-up)) of every feature, and of the prior.

    They add up to the log odds. A feature with a zero count on one side has no finite value: it is
    missing, and the first that rules out the runner-up is named.
    """
    x = np.empty((len(dataset), len(domain.attributes)))
    metas = np.empty((len(dataset), 3))

    def fill(rows: slice, block: Floats) -> None:
        own = None if words is None else words[:, rows]
        winner, runner_up, ratios = record.best_two(block, own)
        x[rows, 0] = record.log_priors[winner] - record.log_priors[runner_up]
        x[rows, 1 : 1 + ratios.shape[1]] = ratios
        if own is not None:
            x[rows, -1] = own[winner, np.arange(len(block))] - own[runner_up, np.arange(len(block))]
        rules_out = np.pad(ratios == np.inf, ((0, 0), (0, 1)))
        first = np.where(rules_out.any(axis=1), rules_out.argmax(axis=1), np.nan)
        metas[rows] = np.column_stack([winner, runner_up, first])

    fill_blocks(fill, dataset.table.X, 200_000 // len(record.class_counts))
    x[np.isinf(x)] = np.nan
    table = Table.from_numpy(domain, x, dataset.y, metas, dataset.table.W, ids=dataset.table.ids)
    table.name = "Contributions"
    return table
