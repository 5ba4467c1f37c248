"""The model's intermediate numbers, in full, as Orange tables."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from ...methods.arrays import Floats, fill_blocks
from ...methods.naive_bayes import NaiveBayes
from ...working.inline import plain
from ..dataset import Dataset
from .case import value_name


def likelihood_domain(dataset: Dataset) -> Domain:
    columns = ("Count", "Class total", "Likelihood", "Mean", "Standard deviation")
    klass = DiscreteVariable("Class", dataset.target.values)
    metas = [StringVariable("Feature"), StringVariable("Value"), klass]
    return Domain([ContinuousVariable(name) for name in columns], None, metas)


def likelihood_table(record: NaiveBayes, dataset: Dataset) -> Table:
    """A row for each feature, value and class. A bell has one per class, with its μ and σ."""
    classes = np.flatnonzero(record.class_counts)
    top, bottom = record.fractions
    parts: dict[int, tuple[Floats, list[str]]] = {}
    for f, j in enumerate(record.slots.columns):
        slots, var = record.slots.of_feature(f), dataset.features[j]
        x = np.full((record.slots.sizes[f], len(classes), 5), np.nan)
        x[..., 0], x[..., 1] = record.counts[slots, classes], record.totals[f, classes]
        x[..., 2] = top[slots, classes] / bottom[slots, classes]
        edges = record.slots.edges.get(f)
        parts[j] = (
            x,
            list(var.values)
            if edges is None
            else [plain(value_name(var, edges, v)) for v in range(len(x))],
        )
    gaussians = record.gaussians
    for f, j in enumerate(gaussians.columns):
        x = np.full((1, len(classes), 5), np.nan)
        x[..., 1] = gaussians.count[classes, f]
        if gaussians.usable[f]:
            x[..., 3], x[..., 4] = gaussians.mean[classes, f], gaussians.sd[classes, f]
        parts[j] = x, [""]
    numbers = np.vstack([np.empty((0, 5)), *(parts[j][0].reshape(-1, 5) for j in sorted(parts))])
    names = [
        (dataset.features[j].name, value, float(k))
        for j in sorted(parts)
        for value in parts[j][1]
        for k in classes
    ]
    table = Table.from_numpy(
        likelihood_domain(dataset), numbers, metas=np.array(names, dtype=object).reshape(-1, 3)
    )
    table.name = "Likelihoods"
    return table


def contribution_domain(dataset: Dataset, words: bool = False) -> Domain:
    source = dataset.table.domain
    prior, predicted, rival, decisive = (
        get_unique_names(source, name)
        for name in ("Prior", "Predicted", "Runner-up", "Ruled out by")
    )
    names = (
        prior,
        *(var.name for var in dataset.features),
        *[get_unique_names(source, "Words")] * words,
    )
    return Domain(
        [ContinuousVariable(name) for name in names],
        dataset.target,
        [
            DiscreteVariable(predicted, dataset.target.values),
            DiscreteVariable(rival, dataset.target.values),
            DiscreteVariable(decisive, [var.name for var in dataset.features]),
        ],
    )


def contribution_table(
    record: NaiveBayes, dataset: Dataset, domain: Domain, words: Floats | None = None
) -> Table:
    """For each row, ln(P(clue | predicted) / P(clue | runner-up)) of every clue, and of the prior.

    They add up to the log odds. A clue with a zero count on one side has no finite value: it is
    missing, and the first that rules out the runner-up is named.
    """
    x = np.empty((len(dataset), len(domain.attributes)))
    metas = np.empty((len(dataset), 3))

    def fill(rows: slice, block: Floats) -> None:
        winner, rival, pulls = record.contest(block, None if words is None else words[:, rows])
        x[rows, 0] = record.log_priors[winner] - record.log_priors[rival]
        x[rows, 1 : 1 + pulls.shape[1]] = np.where(np.isinf(pulls), np.nan, pulls)
        if words is not None:
            own = np.arange(len(dataset))[rows]
            x[rows, -1] = words[winner, own] - words[rival, own]
        cells_of = np.pad(pulls == np.inf, ((0, 0), (0, 1)))
        metas[rows] = np.column_stack(
            [winner, rival, np.where(cells_of.any(axis=1), cells_of.argmax(axis=1), np.nan)]
        )

    fill_blocks(fill, dataset.table.X, 200_000 // len(record.class_counts))
    x[np.isinf(x)] = np.nan  # a single class has no runner-up
    table = Table.from_numpy(domain, x, dataset.y, metas, dataset.table.W, ids=dataset.table.ids)
    table.name = "Contributions"
    return table
