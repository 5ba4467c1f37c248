"""Naïve Bayes on words: the spam filter."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from Orange.data import Table

from ...learners.bags import messages
from ...learners.naive_bayes import WordsModel
from ...methods.arrays import Matrix
from ...methods.threads import Progress, no_progress
from ...methods.words import count_words
from ...working.inline import Inline, plain
from ...working.numbers import percent
from ...working.steps import Block, Page, Working
from ..bars import Bar, bar_chart
from ..base import Lesson, Question, View
from ..errors import Errors, advice, baseline_name, count_errors, error_blocks, unseen_name
from ..naive_bayes import counting as plain_counting
from ..naive_bayes import likelihoods, twice
from ..naive_bayes.case import Case
from ..sheet import Sheet
from . import counting, deciding
from .message import Message

#: A row of a bag is written as a message, with a word repeated up to this many times.
MOST_REPEATS = 20


class WordsLesson(Lesson):
    """Its sheet has the ordinary features alone, so that a bag of words is never made dense."""

    model: WordsModel
    errors: Errors | None = None

    def __init__(
        self,
        model: WordsModel,
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.whole = model.training_table(data)
        super().__init__(model, data, test_data)
        self._tables: list[Table] = [self.whole, self.test_table]
        self.test_table = self.test_table and model.without_words(self.test_table)
        self.counts = model.word_counts(self.whole, progress)
        self._telling = deciding.most_telling(model.words, self.sheet.classes)
        model.words.log_likelihood(count_words([""], model.words.index))  # fills their caches
        self.text_name = model.text or "message"

    def make_sheet(self, data: Table) -> Sheet:
        return Sheet(self.model, data, table=self.model.without_words(self.whole))

    def review(self, progress: Progress) -> None:
        self.errors = count_errors(self.sheet, self.examiner, progress, table=self.whole)

    def ask_row(self, row: int, test: bool = False) -> Question:
        shown = self.test_table if test else self.sheet.table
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

    def message(self, view: View) -> Message:
        question, features = view.question, self.sheet.features
        case = Case(self.model.record, self.sheet, question, self.axes(view)[0] if features else -1)
        own: Matrix = question.counts
        if own is None:
            own = count_words([question.message], self.model.words.index)
        return Message(self.model, case, self.counts, own)

    def working(self, view: View) -> Working:
        model, message = self.model, self.message(view)
        case = message.case
        others = [
            Page(
                "frequencies", "Counting the other clues", partial(plain_counting.frequencies, case)
            ),
            Page(
                "likelihoods",
                "The other clues' likelihoods",
                partial(likelihoods.likelihoods, case),
            ),
        ]
        pages = (
            Page(
                "question",
                "The messages and the question",
                partial(counting.question, message, model),
            ),
            Page("tokens", "Cutting it into words", partial(counting.tokens, message, model)),
            Page("priors", "Priors", partial(plain_counting.priors, case)),
            Page("word counts", "Counting words", partial(counting.word_counts, message)),
            Page("word likelihoods", "Likelihoods", partial(counting.word_likelihoods, message)),
            *others * bool(case.switched_on),
            Page("logs", "The sum of logs", partial(deciding.sum_of_logs, message)),
            Page("decision", "The decision", partial(deciding.decision, message)),
            Page(
                "telling",
                "The most telling words",
                partial(deciding.telling, message, self._telling),
            ),
            Page("twice", twice.TITLE, partial(self._twice, message)),
            Page("errors", "How good is it?", self._ending),
        )
        return Working("Naïve Bayes on words, step by step", pages, self.sheet.colours)

    def _twice(self, message: Message) -> Iterator[Block]:
        clues: list[tuple[Inline, np.ndarray]] = [
            (("“", message.word(i), "”"), message.words.log_present[i]) for i in message.shown
        ]
        clues += twice.clues_of(message.case)
        return twice.counted_twice(
            self.sheet, message.scores, message.winner, message.rival, clues, message.conclusion
        )

    def _ending(self) -> Iterator[Block]:
        errors, sheet = self.errors, self.sheet
        yield from error_blocks(sheet, errors)
        yield from advice(
            "for spam, sentiment and topics. It trains in one scan of the messages, and copes "
            "with any number of words.",
            "when the order of the words matters. To it, “good, not bad” and “bad, not good” are "
            "the same message.",
        )
        baseline = errors.method.baseline if errors and errors.unseen_rows else sheet.baseline
        shares = {plain(baseline_name(sheet, baseline)): baseline.error}
        if errors and errors.unseen_rows:
            shares["training rows"] = errors.training / errors.training_rows
            shares[unseen_name(errors.method)] = errors.unseen / errors.unseen_rows
        bars = [(name, [Bar(share, percent(share), "bad")]) for name, share in shares.items()]
        yield bar_chart("The error, beside that of ignoring the words", bars)
