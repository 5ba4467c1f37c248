"""Naïve Bayes, in the lecture's order."""

from collections.abc import Iterator
from functools import partial

from ...learners.naive_bayes import NaiveBayesModel
from ...learners.stock_bayes import StockBayes, fit_stock_bayes
from ...methods.threads import Progress, part_of
from ...working.inline import Swatch
from ...working.steps import Block, LazyStep, Working
from ..base import Lesson, Request
from ..errors import advice, count_errors, error_blocks
from ..opening import data_and_question
from ..plane import ScatterPlane
from . import counting, likelihoods, orange, twice, verdict
from .case import NaiveBayesQuery
from .state import NaiveBayesState


class NaiveBayesLesson(Lesson[NaiveBayesState]):
    state_type = NaiveBayesState
    model: NaiveBayesModel
    stock: StockBayes | None = None

    def evaluate(self, progress: Progress) -> None:
        self.errors = count_errors(self.dataset, self.evaluator, part_of(progress, 0, 0.4))
        self.stock = fit_stock_bayes(self.dataset.table, part_of(progress, 0.4, 1))

    def informative_features(self) -> list[int]:
        ignored = set(self.model.learner.ignore)
        return sorted(
            super().informative_features(), key=lambda j: self.dataset.features[j].name in ignored
        )

    def working(self, request: Request[NaiveBayesState]) -> Working:
        across, up = self.axes(request.state)
        case = NaiveBayesQuery(self.model.record, self.dataset, request.question, across)
        stock, reviewed = self.stock, self.is_evaluated
        orange_title = orange.title(case, stock)
        tables = "Frequency tables" if case.counted or not case.measured else "Bell curves"
        pages = (
            LazyStep(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    self.dataset,
                    request,
                    ScatterPlane(self.dataset, across, up, case.query),
                    case.features,
                    case.is_on,
                ),
            ),
            LazyStep("priors", "Priors", partial(counting.priors, case)),
            LazyStep("frequencies", tables, partial(counting.frequencies, case)),
            LazyStep("likelihoods", "Likelihoods", partial(likelihoods.likelihoods, case)),
            LazyStep("products", "One product per class", partial(likelihoods.products, case)),
            LazyStep("normalise", "Normalising", partial(likelihoods.normalise, case)),
            LazyStep("decision", "The decision", partial(verdict.decision, case, orange_title)),
            LazyStep(
                "twice",
                twice.TITLE,
                lambda: twice.counted_twice(
                    self.dataset,
                    case.scores,
                    case.winner,
                    case.rival,
                    twice.clues_of(case),
                    case.conclusion,
                ),
            ),
            LazyStep("orange", orange_title, partial(orange.comparison, case, stock, reviewed)),
            LazyStep("errors", "How good is it?", partial(self._ending, across, up)),
        )
        return Working("Naïve Bayes, step by step", pages, self.dataset.colours)

    def _ending(self, across: int, up: int | None) -> Iterator[Block]:
        errors = self.errors
        yield from error_blocks(self.dataset, errors)
        yield from advice(
            "for text, for many categorical features, and as a quick baseline. It trains in one "
            "scan of the table, and shrugs off features that do not matter.",
            "when clues overlap, such as height in centimetres and in inches. It counts the same "
            "evidence twice, and becomes too sure of itself.",
        )
        plane = ScatterPlane(self.dataset, across, up, None)
        wrong = self.model(self.dataset.sample_x) != self.dataset.y[self.dataset.sample]
        yield plane.chart(
            (Swatch("ink", "cross"), "a mistake of the model"), *plane.points(wrong=wrong)
        )
