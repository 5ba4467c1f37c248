"""A model of words, in full, as Orange tables."""

import numpy as np
from Orange.data import Table

from ...methods.naive_bayes import NaiveBayes
from ...methods.words import WordCounts
from ..dataset import Dataset
from ..naive_bayes.outputs import likelihood_table


def word_table(record: NaiveBayes, words: WordCounts, dataset: Dataset, source: str) -> Table:
    """The other features' likelihoods, and then a row for each word and class."""
    plain, classes = likelihood_table(record, dataset), np.flatnonzero(record.class_counts)
    numbers = np.full((len(words.vocabulary), len(classes), plain.X.shape[1]), np.nan)
    numbers[..., 0], numbers[..., 1] = words.counts[:, classes], words.totals[classes]
    numbers[..., 2] = np.exp(words.log_present[:, classes])
    names = np.empty((*numbers.shape[:2], 3), dtype=object)
    names[..., 0], names[..., 2] = source, classes.astype(float)
    names[..., 1] = np.array(words.vocabulary, dtype=object)[:, None]
    table = Table.from_numpy(
        plain.domain,
        np.vstack([plain.X, numbers.reshape(-1, plain.X.shape[1])]),
        metas=np.vstack([plain.metas, names.reshape(-1, 3)]),
    )
    table.name = plain.name
    return table
