"""One message put to one model: its numbers, each written once for all the steps to use."""

from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from ...learners.naive_bayes import WordsModel
from ...methods.arrays import Bools, Floats, Matrix
from ...methods.words import tokeniser
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Name,
    Number,
    Select,
    Slip,
    Styled,
    Swatch,
    Tint,
    joined,
    say,
)
from ...working.numbers import asked, from_log, number
from ..naive_bayes.case import DECISION, NaiveBayesQuery, probability

MOST_WORDS, MOST_TOKENS, MOST_CLASSES = 7, 60, 3
#: A word that multiplies the odds by e to this power gets the strongest tint.
FULL_TINT = 2.0


def log_number(value: float) -> Number:
    """To four decimals, as logarithms are added to one another."""
    return number(value, scale=0.1, rounded=bool(value))


class MessageQuery:
    """`case` has the priors and any ordinary features. `counts` are the training messages'."""

    def __init__(
        self, model: WordsModel, case: NaiveBayesQuery, counts: Matrix, own: Matrix
    ) -> None:
        self.words, self.case, self.dataset, self._counts = model.words, case, case.dataset, counts
        self.text = case.question.message
        self.times = dict(zip(own.indices.tolist(), own.data.tolist(), strict=True))
        block, record, extra = case.query[None], case.record, self.words.log_likelihood(own)
        self.scores: Floats = record.surviving(*record.products(block, extra))[:, 0]
        self.posteriors: Floats = record.predict(block, extra)[1][0]
        winner, rival, _ = record.contest(block, extra)
        self.winner, self.rival = int(winner[0]), int(rival[0])
        ranked = sorted(
            case.present, key=lambda k: (k != self.winner, k != self.rival, -self.scores[k])
        )
        self.classes = sorted(ranked[:MOST_CLASSES])
        self.other_classes = ranked[MOST_CLASSES:]
        order = {word: i for i, word in reversed(list(enumerate(self.tokens)))}
        strongest = sorted(
            self.times, key=lambda i: (-abs(self.pull(i)) * self.uses(i), self.words.vocabulary[i])
        )
        room = MOST_WORDS - (len(strongest) > MOST_WORDS)
        #: The words that are written out, in the message's order, and the rest.
        self.shown = sorted(strongest[:room], key=lambda i: order.get(self.words.vocabulary[i], 0))
        self.others = strongest[room:]

    @cached_property
    def tokens(self) -> list[str]:
        """A row of a bag has its columns for words, whatever their names."""
        if self.case.question.counts is not None:
            return [self.words.vocabulary[i] for i in self.times]
        return tokeniser()(self.text)

    @property
    def conclusion(self) -> tuple[str, ...]:
        return DECISION, *(f"posterior:{k}" for k in self.classes)

    def uses(self, i: int) -> float:
        return 1 if self.words.bernoulli else self.times[i]

    def pull(self, i: int) -> float:
        """What one use of the word adds to the log odds of the winner against its rival."""
        return float(self.words.log_present[i, self.winner] - self.words.log_present[i, self.rival])

    def word(self, i: int) -> Name:
        return Name(self.words.vocabulary[i])

    def marked(self, tinted: bool) -> Inline:
        """The words in order. Those that the model has never seen are struck out."""
        parts: list[Inline] = []
        for token in self.tokens[:MOST_TOKENS]:
            i, name = self.words.index.get(token), Name(token)
            if i not in self.times or i is None:
                parts.append(Styled("struck", name))
            elif tinted and abs(pull := self.pull(i)) > 0.05:
                towards = self.winner if pull > 0 else self.rival
                marker = Swatch(towards) if abs(pull) > 0.4 else ()
                parts.append(Tint(towards, (marker, name), min(abs(pull) / FULL_TINT, 1)))
            else:
                parts.append(name)
        more = len(self.tokens) - len(parts)
        return joined("\u2002", [*parts, *[f"… {more:,} more"] * (more > 0)])

    def rows(self, i: int, k: int | None = None) -> Select:
        def test() -> Bools:
            has = self._counts[:, [i]].toarray().ravel() > 0
            return has if k is None else has & (self.dataset.y == k)

        words = say("with “{}”", self.word(i))
        return self.dataset.select(
            words if k is None else (words, ", ", self.dataset.is_class(k)), test
        )

    def count(self, i: int, k: int) -> Blank:
        value = number(self.words.counts[i, k])
        what = "Messages of {} with “{}”" if self.words.bernoulli else "In {}, the count of “{}”"
        question = say(what, self.dataset.class_name(k), self.word(i))
        return Blank(f"word count:{i}:{k}", question, value.value, Link(value, self.rows(i, k)))

    def fraction(self, i: int, k: int) -> Fraction:
        top = Link(number(self.words.counts[i, k] + self.words.alpha), self.rows(i, k))
        return Fraction(top, number(self.words.denominators[k]))

    def likelihood(self, i: int, k: int, content: Inline | None = None) -> Blank:
        words, count, total = self.words, self.words.counts[i, k], self.words.totals[k]
        slips = [
            Slip(
                "not smoothed",
                count / (total or 1),
                "That is not smoothed. Add α above, and to match below.",
            ),
            Slip(
                "numerator only",
                (count + words.alpha) / (total or 1),
                "α was added above, but nothing below.",
            ),
            Slip(
                "denominator",
                (count + words.alpha) / (total + words.alpha),
                f"Below, add α × {words.outcomes:,}, not α alone.",
            ),
            Slip(
                "all classes",
                (count + words.alpha) / (words.totals.sum() + words.alpha * words.outcomes),
                "That divides by the total of all the classes. Use this class's alone.",
            ),
        ]
        question = probability(self.word(i), self.dataset.class_name(k))
        value = from_log(words.log_present[i, k]).value
        return Blank(
            f"word:{i}:{k}", question, value, content or self.fraction(i, k), slips=tuple(slips)
        )

    def score(self, k: int) -> Blank:
        prior = self.case.record.log_priors[k]
        slips = [
            Slip("no prior", self.scores[k] - prior, "The prior is left out."),
            Slip("log10", self.scores[k] / np.log(10), "That uses log₁₀. Use ln."),
        ]
        question = say("The log score of {}", self.dataset.class_name(k))
        return asked(f"log score:{k}", question, log_number(self.scores[k]), slips=slips)

    def posterior_value(self, k: int) -> Number:
        value = number(
            self.posteriors[k],
            rounded=self.posteriors[k] > 1 - 1e-9 and np.isfinite(self.scores).sum() > 1,
        )
        if np.isfinite(self.scores[k]) and self.posteriors[k] < 1e-300:
            value = from_log(self.scores[k] - logsumexp(self.scores), rounded=True)
        return value

    def posterior(self, k: int) -> Blank:
        value = self.posterior_value(k)
        slip = Slip(
            "not normalised",
            float(np.exp(min(self.scores[k], 50))),
            "That is not normalised. Divide by the sum over the classes.",
        )
        return asked(
            f"posterior:{k}", probability(self.dataset.class_name(k), "X"), value, slips=[slip]
        )
