"""Tables for tests: from rows of values, from published examples, and at random."""

import json
from pathlib import Path

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.preprocess import Preprocess

PUBLISHED = json.loads((Path(__file__).parent / "published.json").read_text(encoding="utf-8"))
GOLF_DAY = {"Outlook": "Sunny", "Temperature": "Hot", "Humidity": "Normal", "Windy": "False"}


def from_rows(columns, rows, weights=None, classes=False):
    """The last column is the target. Columns of strings are categorical; None is unknown."""
    if classes:
        rows = [[*row[:-1], str(row[-1])] for row in rows]
    variables = []
    for name, cells in zip(columns, zip(*rows, strict=True), strict=True):
        names = sorted({cell for cell in cells if isinstance(cell, str)})
        variables.append(DiscreteVariable(name, names) if names else ContinuousVariable(name))
    return Table.from_list(Domain(variables[:-1], variables[-1]), rows, weights)


def published(name):
    example = next(example for example in PUBLISHED if example["id"] == name)
    classes = example["method"] != "gradient_boosting"
    return example, from_rows(example["columns"], example["rows"], classes=classes)


def one_row(domain, query):
    return Table.from_list(domain, [[query.get(var.name) for var in domain.variables]])


def random_table(seed, rows=60, sizes=(2, 3, 5), numeric=0, classes=3, missing=0.0, weights=False):
    """Features that carry some signal. With `classes` 0 the target is numeric."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) % classes) if classes else rng.normal(size=rows)
    columns = [
        (rng.integers(0, size, rows) + (y > 0) * rng.integers(0, 2, rows)) % size for size in sizes
    ]
    columns += [rng.normal(y * rng.normal(), rng.uniform(0.5, 2)) for _ in range(numeric)]
    x = np.column_stack(columns).astype(float)
    if missing:
        x[rng.random(x.shape) < missing] = np.nan
    features = [
        DiscreteVariable(f"c{j}", [f"v{i}" for i in range(size)]) for j, size in enumerate(sizes)
    ]
    features += [ContinuousVariable(f"n{j}") for j in range(numeric)]
    target = (
        DiscreteVariable("y", [f"k{k}" for k in range(classes)])
        if classes
        else ContinuousVariable("y")
    )
    w = rng.integers(0, 4, rows).astype(float) if weights else None
    return Table.from_numpy(Domain(features, target), x, y.astype(float), W=w)


def reordered(data):
    """The same rows, with the columns and every categorical column's values in reverse order."""

    def turned(var):
        return DiscreteVariable(var.name, var.values[::-1]) if var.is_discrete else var

    features = [turned(var) for var in data.domain.attributes]
    return data.transform(Domain(features, turned(data.domain.class_var))), data.transform(
        Domain(features[::-1], data.domain.class_var)
    )


class DropIncompleteRows(Preprocess):
    def __call__(self, data):
        return data[np.isfinite(data.X).all(axis=1)]


def from_messages(rows):
    target = DiscreteVariable("kind", sorted({kind for _, kind in rows}))
    return Table.from_list(
        Domain([], target, [StringVariable("text")]), [row[::-1] for row in rows]
    )


def random_messages(seed, count, vocabulary, length, classes=3):
    """Word frequencies fall off as in real text, and each class shifts them."""
    rng = np.random.default_rng(seed)
    y, lengths = np.arange(count) % classes, rng.integers(1, 2 * length, count)
    ranks = (vocabulary ** rng.random(lengths.sum())).astype(int) + np.repeat(y, lengths)
    words = np.char.add("w", (ranks % vocabulary).astype(str))
    texts = map(" ".join, np.split(words, np.cumsum(lengths)[:-1]))
    return from_messages([(text, f"k{k}") for text, k in zip(texts, y, strict=True)])


def numbered_iris():
    """As it is often downloaded: sorted by species, and with the rows' numbers first."""
    iris = Table("iris")
    domain = Domain([ContinuousVariable("Id"), *iris.domain.attributes], iris.domain.class_var)
    return Table.from_numpy(domain, np.column_stack([np.arange(1, 151), iris.X]), iris.Y)
