"""Naïve Bayes, in the lecture's order."""

from collections.abc import Iterator
from functools import partial

from ...learners.naive_bayes import NaiveBayesModel
from ...learners.stock_bayes import StockBayes, fit_stock_bayes
from ...methods.threads import Progress, part_of
from ...working.inline import Swatch
from ...working.steps import Block, Page, Working
from ..base import Lesson, View
from ..errors import Errors, advice, count_errors, error_blocks
from ..opening import data_and_question
from ..plane import Plane
from . import counting, likelihoods, orange, twice, verdict
from .case import Case


class NaiveBayesLesson(Lesson):
    model: NaiveBayesModel
    errors: Errors | None = None
    stock: StockBayes | None = None
    reviewed = False

    def review(self, progress: Progress) -> None:
        self.errors = count_errors(self.sheet, self.examiner, part_of(progress, 0, 0.4))
        self.stock = fit_stock_bayes(self.sheet.table, part_of(progress, 0.4, 1))
        self.reviewed = True

    def telling_features(self) -> list[int]:
        ignored = set(self.model.learner.ignore)
        return sorted(
            super().telling_features(), key=lambda j: self.sheet.features[j].name in ignored
        )

    def working(self, view: View) -> Working:
        across, up = self.axes(view)
        case = Case(self.model.record, self.sheet, view.question, across)
        stock, reviewed = self.stock, self.reviewed
        orange_title = orange.title(case, stock)
        tables = "Frequency tables" if case.counted or not case.measured else "Bell curves"
        pages = (
            Page(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    self.sheet,
                    view.question,
                    Plane(self.sheet, across, up, case.query),
                    case.features,
                    case.is_on,
                ),
            ),
            Page("priors", "Priors", partial(counting.priors, case)),
            Page("frequencies", tables, partial(counting.frequencies, case)),
            Page("likelihoods", "Likelihoods", partial(likelihoods.likelihoods, case)),
            Page("products", "One product per class", partial(likelihoods.products, case)),
            Page("normalise", "Normalising", partial(likelihoods.normalise, case)),
            Page("decision", "The decision", partial(verdict.decision, case, orange_title)),
            Page(
                "twice",
                twice.TITLE,
                lambda: twice.counted_twice(
                    self.sheet,
                    case.scores,
                    case.winner,
                    case.rival,
                    twice.clues_of(case),
                    case.conclusion,
                ),
            ),
            Page("orange", orange_title, partial(orange.comparison, case, stock, reviewed)),
            Page("errors", "How good is it?", partial(self._ending, across, up)),
        )
        return Working("Naïve Bayes, step by step", pages, self.sheet.colours)

    def _ending(self, across: int, up: int | None) -> Iterator[Block]:
        errors = self.errors
        yield from error_blocks(self.sheet, errors)
        yield from advice(
            "for text, for many categorical features, and as a quick baseline. It trains in one "
            "scan of the table, and shrugs off features that do not matter.",
            "when clues overlap, such as height in centimetres and in inches. It counts the same "
            "evidence twice, and becomes too sure of itself.",
        )
        plane = Plane(self.sheet, across, up, None)
        wrong = self.model(self.sheet.sample_x) != self.sheet.y[self.sheet.sample]
        yield plane.chart(
            (Swatch("ink", "cross"), "a mistake of the model"), *plane.points(wrong=wrong)
        )
