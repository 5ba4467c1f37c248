"""Naïve Bayes on words. Counts are sparse matrices of messages by words, and stay sparse.

Multinomial: P(word | c) = (times it occurs in c + α) / (all words in c + α × vocabulary).
Bernoulli:   P(word | c) = (messages of c that have it + α) / (messages of c + 2α),
and every word that a message lacks counts too, as 1 − P(word | c).
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, groupby, repeat
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from .arrays import Floats, Matrix, dense
from .threads import Progress, no_progress

Texts: TypeAlias = Sequence[str] | NDArray[Any]

MODELS = ("multinomial", "bernoulli")
MESSAGES_AT_A_TIME = 2_000
#: Thai, Lao, Myanmar, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def folded(text: str) -> str:
    """In lower case, with one way to write an accent and one apostrophe."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'")


@cache
def word_pattern() -> str:
    """Python's \\w leaves out combining marks, without which Hindi words fall apart."""
    is_mark = groupby(range(0x300, 0x1F000), lambda c: unicodedata.category(chr(c))[0] == "M")
    runs = (list(codes) for mark, codes in is_mark if mark)
    marks = "".join(f"{chr(run[0])}-{chr(run[-1])}" for run in runs)
    return rf"\w+(?:(?=[^\x00-&(-\x7f])(?:[{marks}\u200c\u200d]+\w*|'\w+))*"


@cache
def tokeniser() -> Callable[[str], list[str]]:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(token_pattern=word_pattern(), preprocessor=folded).build_analyzer()


def count_words(
    messages: Texts, index: Mapping[str, int], progress: Progress = no_progress
) -> Matrix:
    """Words that `index` lacks are skipped, unless it is a defaultdict, which learns them."""
    found, lengths, learns = [np.zeros(0, dtype=np.int32)], [0], isinstance(index, defaultdict)
    for start in range(0, len(messages), MESSAGES_AT_A_TIME):
        progress(start / len(messages))
        tokens = list(map(tokeniser(), messages[start : start + MESSAGES_AT_A_TIME]))
        words = chain.from_iterable(tokens)
        numbers = map(index.__getitem__, words) if learns else map(index.get, words, repeat(-1))
        found.append(np.fromiter(numbers, dtype=np.int32))
        lengths += map(len, tokens)
    numbers_of_words = np.concatenate(found)
    known = numbers_of_words >= 0
    starts = np.append(0, np.cumsum(known))[np.cumsum(lengths)]
    counts = sp.csr_matrix(
        (np.ones(starts[-1]), numbers_of_words[known], starts), shape=(len(messages), len(index))
    )
    counts.sum_duplicates()
    return counts


def learn_words(messages: Texts, progress: Progress) -> tuple[tuple[str, ...], Matrix]:
    index: defaultdict[str, int] = defaultdict()
    index.default_factory = index.__len__
    counts = count_words(messages, index, progress)
    return tuple(index), counts


def as_counts(x: Matrix) -> Matrix:
    """Columns of word counts, in which an unknown or a negative count is none."""
    counts = sp.csr_matrix(x, dtype=float)
    if counts.nnz and not 0 < counts.data.min() <= counts.data.max() < np.inf:
        counts = counts.copy()
        counts.data[~(np.isfinite(counts.data) & (counts.data > 0))] = 0
        counts.eliminate_zeros()
    return counts


def _presence(counts: Matrix) -> Matrix:
    return sp.csr_matrix((np.ones(counts.nnz), counts.indices, counts.indptr), counts.shape)


@dataclass(frozen=True)
class WordCounts:
    vocabulary: tuple[str, ...]
    bernoulli: bool
    alpha: float
    counts: Floats  # words by classes
    totals: Floats  # of each class: its words or, for Bernoulli, its messages

    @classmethod
    def fit(
        cls,
        vocabulary: tuple[str, ...],
        counts: Matrix,
        memberships: Matrix,
        bernoulli: bool,
        alpha: float,
    ) -> "WordCounts":
        """`memberships` is messages by classes, and holds each message's weight."""
        few = memberships.shape[1] <= 8  # then a dense product is the quicker
        found = dense(
            (_presence(counts) if bernoulli else counts).T
            @ (dense(memberships) if few else memberships)
        )
        totals = np.asarray(memberships.sum(axis=0)).ravel() if bernoulli else found.sum(axis=0)
        return cls(vocabulary, bernoulli, alpha, found, totals)

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.vocabulary)}

    @property
    def outcomes(self) -> int:
        """What α is multiplied by in the denominator."""
        return 2 if self.bernoulli else len(self.vocabulary)

    @property
    def denominators(self) -> Floats:
        return self.totals + self.alpha * max(self.outcomes, 1)

    @cached_property
    def log_present(self) -> Floats:
        return np.log(self.counts + self.alpha) - np.log(self.denominators)

    @cached_property
    def log_absent(self) -> Floats:
        if not self.bernoulli:
            return np.zeros(self.counts.shape)
        return np.log((self.totals - self.counts).clip(min=0) + self.alpha) - np.log(
            self.denominators
        )

    @cached_property
    def shifts(self) -> Floats:
        """What a word adds to each class's log score by being there."""
        return self.log_present - self.log_absent

    @cached_property
    def all_absent(self) -> Floats:
        return self.log_absent.sum(axis=0)

    def log_likelihood(self, counts: Matrix) -> Floats:
        """Classes by messages. A message with no known word gets 0, which leaves it the prior."""
        if not self.bernoulli:
            return np.asarray(counts @ self.shifts).T
        any_known = np.diff(counts.indptr)[:, None] > 0
        return np.asarray(_presence(counts) @ self.shifts + any_known * self.all_absent).T
