"""One message put to one model: its numbers, each written once for all the steps to use."""

from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from ...learners.naive_bayes import WordsModel
from ...methods.arrays import Bools, Floats, Matrix
from ...methods.words import count_words, tokeniser
from ...working.abridging import strongest
from ...working.inline import Blank, Fraction, Link, Name, Number, Select, Slip, say
from ...working.numbers import (
    about,
    as_shown,
    asked,
    carried_digits,
    from_log,
    number,
    or_by_pencil,
)
from ..naive_bayes.notation import probability
from ..naive_bayes.query import NarratedInference, RowInference

MOST_WORDS, MOST_CLASSES, MOST_FACTORS = 7, 3, 5
NOT_SMOOTHED = "That is not smoothed. Add α above, and to match below."
ALL_CLASSES = "That divides by the total of all the classes. Use this class's alone."


def log_number(value: float) -> Number:
    """A logarithm to so many decimals, as they are added to one another."""
    return number(value, scale=0.1, rounded=bool(value))


class MessageInference(NarratedInference):
    """The inference for a message. `row` has its other features; `counts` are the training rows'.

    Throughout, `i` is a word's place in the vocabulary, and `k` a class.
    """

    def __init__(self, model: WordsModel, row: RowInference, counts: Matrix) -> None:
        self.model, self.words, self.row, self._counts = model, model.words, row, counts
        self.dataset, self.question, vocabulary = row.dataset, row.question, model.words.vocabulary
        own: Matrix = self.question.counts
        if own is None:
            own = count_words([self.question.message], self.words.index)
            self.tokens = tokeniser()(self.question.message)
        else:  # a row of a bag has its columns for words, whatever their names
            self.tokens = [vocabulary[i] for i in own.indices]
        super().__init__(model.record, row.values, self.words.log_likelihood(own))
        #: How often the message has each known word, and how often the model counts it.
        self.times, self.uses = (
            dict(zip(part.indices.tolist(), part.data.tolist(), strict=True))
            for part in (own, self.words.model.counted(own))
        )
        ranked = sorted(
            self.present, key=lambda k: (k != self.winner, k != self.runner_up, -self.scores[k])
        )
        self.classes, self.other_classes = sorted(ranked[:MOST_CLASSES]), ranked[MOST_CLASSES:]
        known = sorted(self.times, key=vocabulary.__getitem__)
        kept, rest = strongest([self.word_ratio(i) * self.uses[i] for i in known], MOST_WORDS)
        #: The words that are written out, in the message's order, and the rest.
        self.written = sorted(
            (known[n] for n in kept), key=lambda i: self.tokens.index(vocabulary[i])
        )
        self.unwritten = [known[n] for n in rest]

    @cached_property
    def is_short(self) -> bool:
        """Whether its scores are products of so few fractions that they need no logarithms."""
        whole = not (self.unwritten or self.other_classes or self.row.used.any() or self.all_zero)
        times = np.array([*self.uses.values()])
        few = times.sum() <= MOST_FACTORS and not (times % 1).any()
        return bool(
            whole
            and few
            and not self.words.model.binary
            and np.isfinite(self.scores[self.classes]).all()
        )

    def factors(self, k: int) -> list[tuple[int, Blank]]:
        """Each use of a word in a short message, with its likelihood."""
        return [(i, self.likelihood(i, k)) for i in self.written for _ in range(int(self.uses[i]))]

    def product(self, k: int) -> Blank:
        """The blank for a class's score in a short message."""
        value = from_log(self.scores[k], digits=carried_digits())
        slip = Slip(
            "no prior", float(value.value) / self.record.priors[k], "The prior is left out."
        )
        return asked(
            f"product:{k}", say("The score of {}", self.dataset.class_name(k)), value, slips=[slip]
        )

    @property
    def evidence(self) -> Number:
        """The sum of a short message's scores."""
        return from_log(logsumexp(self.scores[self.classes]), digits=carried_digits())

    def _carried_posterior(self, k: int) -> float | None:
        if self.is_short:
            own = from_log(self.scores[k], digits=carried_digits())
            return as_shown(own) / as_shown(self.evidence)
        behind = np.array(
            [
                as_shown(log_number(s)) if np.isfinite(s) else s
                for s in self.scores - self.scores[self.winner]
            ]
        )
        return float(np.exp(behind[k]) / np.exp(behind).sum())

    def word_ratio(self, i: int) -> float:
        """What one use of a word adds to the log odds of the winner against the runner-up."""
        return self.log_ratio(self.words.log_present[i])

    def word_logs(self, words: list[int]) -> Floats:
        """What all the uses of these words add to each class's log score."""
        return np.array([self.uses[i] for i in words]) @ self.words.log_present[words]

    def word(self, i: int) -> Name:
        """A word of the vocabulary."""
        return Name(self.words.vocabulary[i])

    def rows(self, i: int, k: int | None = None) -> Select:
        """The training messages that have a word: those of one class, or all."""

        def test() -> Bools:
            has = self._counts[:, [i]].toarray().ravel() > 0
            return has if k is None else has & (self.dataset.y == k)

        has = say("with “{}”", self.word(i))
        return self.dataset.select(
            has if k is None else (has, ", ", self.dataset.is_class(k)), test
        )

    def count(self, i: int, k: int) -> Blank:
        """The blank for a word's count in a class."""
        value, name = number(self.words.counts[i, k]), self.dataset.class_name(k)
        question = say(self.words.model.count_question, klass=name, word=self.word(i))
        link = about(Link(value, self.rows(i, k)))
        return Blank(f"word count:{i}:{k}", question, value.value, link)

    def likelihood(self, i: int, k: int) -> Blank:
        """The blank for P(word | class), written as a fraction."""
        words, alpha, total = self.words, self.words.alpha, self.words.totals[k]
        top, bottom = (part[k] for part in words.fraction(i))
        below = f"Below, add α × {words.outcomes:,}, not α alone."
        slips = (
            Slip("not smoothed", words.counts[i, k] / (total or 1), NOT_SMOOTHED),
            Slip("numerator only", top / (total or 1), "α was added above, but nothing below."),
            Slip("denominator", top / (total + alpha), below),
            Slip("all classes", top / (words.totals.sum() + alpha * words.outcomes), ALL_CLASSES),
        )
        question = probability(self.word(i), self.dataset.class_name(k))
        value = from_log(words.log_present[i, k]).value
        fraction = Fraction(Link(number(top), self.rows(i, k)), number(bottom))
        return Blank(f"word:{i}:{k}", question, value, fraction, slips=slips)

    def score(self, k: int) -> Blank:
        """The blank for a class's log score."""
        slips = [
            Slip("no prior", self.scores[k] - self.record.log_priors[k], "The prior is left out."),
            Slip("log10", self.scores[k] / np.log(10), "That uses log₁₀. Use ln."),
        ]
        question = say("The log score of {}", self.dataset.class_name(k))
        blank = asked(f"log score:{k}", question, log_number(self.scores[k]), slips=slips)
        terms = [self.record.log_priors[k], *(self.word_logs([i])[k] for i in self.written)]
        rounding = sum(as_shown(log_number(term)) - term for term in terms if np.isfinite(term))
        return or_by_pencil(blank, self.scores[k] + rounding)

    def _posterior_slips(self, k: int) -> list[Slip]:
        cure = "That is not normalised. Divide by the sum over the classes."
        return [Slip("not normalised", float(np.exp(min(self.scores[k], 50))), cure)]
