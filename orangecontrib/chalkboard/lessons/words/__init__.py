"""Naïve Bayes on words: the spam filter."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from Orange.data import Table

from ...learners.bags import messages
from ...learners.naive_bayes import WordsModel
from ...methods.arrays import Matrix
from ...methods.threads import Progress
from ...methods.words import count_words
from ...working.inline import Inline, plain
from ...working.numbers import percent
from ...working.steps import Block, LazyStep, Working
from ..bars import Bar, bar_chart
from ..base import Lesson, Request
from ..dataset import Dataset
from ..errors import advice, baseline_name, count_errors, error_blocks, unseen_name
from ..naive_bayes import counting as plain_counting
from ..naive_bayes import likelihoods, twice
from ..naive_bayes.case import NaiveBayesQuery
from ..naive_bayes.state import NaiveBayesState
from ..question import Question
from . import counting, deciding
from .message import MessageQuery

#: A row of a bag is written as a message, with a word repeated up to this many times.
MOST_REPEATS = 20


class WordsLesson(Lesson[NaiveBayesState]):
    """Its sheet has the ordinary features alone, so that a bag of words is never made dense."""

    state_type = NaiveBayesState
    model: WordsModel

    def make_dataset(self, data: Table) -> Dataset:
        self.whole = self.model.training_table(data)
        return Dataset(self.model, data, table=self.model.without_words(self.whole))

    def prepare(self, progress: Progress, earlier: Self | None) -> None:
        model = self.model
        self._tables: list[Table] = [self.whole, self.test_table]
        self.test_table = self.test_table and model.without_words(self.test_table)
        self.counts = model.word_counts(self.whole, progress)
        self._telling = deciding.most_informative(model.words, self.dataset.classes)
        model.words.log_likelihood(count_words([""], model.words.index))  # fills their caches
        self.text_name = model.text or "message"

    def evaluate(self, progress: Progress) -> None:
        self.errors = count_errors(self.dataset, self.evaluator, progress, table=self.whole)

    def ask_row(self, row: int, test: bool = False) -> Question:
        shown = self.test_table if test else self.dataset.table
        return self._with_words(
            Question.from_row(shown, row, test), self._tables[test][row : row + 1]
        )

    def ask(self, table: Table) -> Question:
        return self._with_words(super().ask(self.model.without_words(table)), table)

    def _with_words(self, question: Question, row: Table) -> Question:
        if self.model.text is not None:
            return replace(question, message=str(messages(row, self.model.text)[0]))
        counts, vocabulary = self.model.word_counts(row), self.model.words.vocabulary
        repeats = np.where(counts.data % 1, 1, counts.data).clip(max=MOST_REPEATS).astype(int)
        text = " ".join(vocabulary[i] for i in np.repeat(counts.indices, repeats))
        return replace(question, message=text, counts=counts)

    def message(self, request: Request[NaiveBayesState]) -> MessageQuery:
        question, features = request.question, self.dataset.features
        case = NaiveBayesQuery(
            self.model.record,
            self.dataset,
            question,
            self.axes(request.state)[0] if features else -1,
        )
        own: Matrix = question.counts
        if own is None:
            own = count_words([question.message], self.model.words.index)
        return MessageQuery(self.model, case, self.counts, own)

    def working(self, request: Request[NaiveBayesState]) -> Working:
        model, message = self.model, self.message(request)
        case = message.case
        others = [
            LazyStep(
                "frequencies", "Counting the other clues", partial(plain_counting.frequencies, case)
            ),
            LazyStep(
                "likelihoods",
                "The other clues' likelihoods",
                partial(likelihoods.likelihoods, case),
            ),
        ]
        pages = (
            LazyStep(
                "question",
                "The messages and the question",
                partial(counting.question, message, model, request.state),
            ),
            LazyStep("tokens", "Cutting it into words", partial(counting.tokens, message, model)),
            LazyStep("priors", "Priors", partial(plain_counting.priors, case)),
            LazyStep("word counts", "Counting words", partial(counting.word_counts, message)),
            LazyStep(
                "word likelihoods", "Likelihoods", partial(counting.word_likelihoods, message)
            ),
            *others * bool(case.switched_on),
            LazyStep("logs", "The sum of logs", partial(deciding.sum_of_logs, message)),
            LazyStep("decision", "The decision", partial(deciding.decision, message)),
            LazyStep(
                "telling",
                "The most telling words",
                partial(deciding.telling, message, self._telling),
            ),
            LazyStep("twice", twice.TITLE, partial(self._twice, message)),
            LazyStep("errors", "How good is it?", self._ending),
        )
        return Working("Naïve Bayes on words, step by step", pages, self.dataset.colours)

    def _twice(self, message: MessageQuery) -> Iterator[Block]:
        clues: list[tuple[Inline, np.ndarray]] = [
            (("“", message.word(i), "”"), message.words.log_present[i]) for i in message.shown
        ]
        clues += twice.clues_of(message.case)
        return twice.counted_twice(
            self.dataset, message.scores, message.winner, message.rival, clues, message.conclusion
        )

    def _ending(self) -> Iterator[Block]:
        errors, dataset = self.errors, self.dataset
        yield from error_blocks(dataset, errors)
        yield from advice(
            "for spam, sentiment and topics. It trains in one scan of the messages, and copes "
            "with any number of words.",
            "when the order of the words matters. To it, “good, not bad” and “bad, not good” are "
            "the same message.",
        )
        baseline = errors.method.baseline if errors and errors.unseen_rows else dataset.baseline
        shares = {plain(baseline_name(dataset, baseline)): baseline.error}
        if errors and errors.unseen_rows:
            shares["training rows"] = errors.training / errors.training_rows
            shares[unseen_name(errors.method)] = errors.unseen / errors.unseen_rows
        bars = [(name, [Bar(share, percent(share), "bad")]) for name, share in shares.items()]
        yield bar_chart("The error, beside that of ignoring the words", bars)
