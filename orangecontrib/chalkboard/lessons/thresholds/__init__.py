"""Sorting fish, on any table: one threshold, the best clue, and a line on two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from Orange.data import Table

from ...learners.base import class_indices, feature_sizes
from ...learners.thresholds import BranchModel, LineLearner
from ...methods.decision import leaders
from ...methods.lines import Divide
from ...methods.threads import Progress, no_progress, part_of
from ...methods.thresholds import Rule, rule_for
from ...working.chart import Chart, Line
from ...working.inline import Blank, Fraction, Spoiler, Swatch, say
from ...working.numbers import equals, number, relation
from ...working.steps import Block, Formula, Page, Text, Working
from ..base import FIRST_LINE, Lesson, OwnLine, View
from ..errors import Errors, advice, count_errors, error_blocks
from ..opening import chosen_class, conclusion, data_and_question
from ..plane import Plane
from . import one_feature, two_features
from .one_feature import Ranking
from .search import Search
from .two_features import Board


@dataclass(frozen=True)
class ThresholdView(View):
    #: The threshold being tried; by default `first_try`.
    tried: float | None = None
    line: OwnLine = FIRST_LINE
    #: How far the search has played, from 0 to 1.
    searched: float = 1.0


class ThresholdLesson(Lesson):
    """Tells of both a threshold and a line, whichever of them the model is.

    With a line for the model, `feature` names the threshold's; with a threshold, `pair` the line's.
    """

    model: BranchModel
    errors: Errors | None = None

    def __init__(
        self,
        model: BranchModel,
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
        *,
        feature: str | None = None,
        pair: Sequence[str] | None = None,
        costly: str | None = None,
    ) -> None:
        super().__init__(model, data, test_data)
        sheet, record, names = self.sheet, model.record, [var.name for var in self.sheet.features]
        self.ranking = Ranking(
            *model.learner.search(
                sheet.table, sheet.weights, range(len(names)), lambda _: progress(1)
            )
        )
        costs = record.verdicts.costs
        if isinstance(record, Rule):
            self.rule = record
        else:
            j = names.index(feature) if feature in names else int(self.ranking.order[0])
            self.rule = rule_for(
                sheet.table.X,
                class_indices(sheet.table),
                sheet.weights,
                costs,
                j,
                self.ranking.thresholds[j],
                feature_sizes(model.domain)[j],
            )
        self.search: Search | None = None
        if (
            np.isfinite(self.ranking.thresholds[self.rule.feature] or 0)
            and self.rule.threshold is not None
        ):
            given = [k for k in sheet.classes if sheet.target.values[k] == costly or costs[k] != 1]
            self.search = Search(sheet, self.rule, (given or sheet.classes)[-1])
        self.pair = (
            pair
            if pair and set(pair) <= set(names)
            else [names[j] for j in np.sort(self.ranking.order[:2])]
        )
        self.board = (
            Board(sheet, record)
            if isinstance(record, Divide) and len(record.columns) == 2
            else None
        )

    def review(self, progress: Progress) -> None:
        if (
            self.board is None
            and len(self.sheet.features) > 1
            and isinstance(self.model.record, Rule)
        ):
            line = LineLearner(self.pair, costs=self.model.learner.costs, keep_ids=True)(
                self.sheet.table, part_of(progress, 0, 0.3)
            )
            self.board = Board(self.sheet, line.record)
        self.errors = count_errors(self.sheet, self.examiner, part_of(progress, 0.3, 1))

    @property
    def first_try(self) -> float:
        """A fixed threshold, or else a poor guess, which leaves the best to be found."""
        if self.search is None or getattr(self.model.learner, "threshold", None) is not None:
            return self.rule.threshold or 0
        options = self.search.thresholds
        guesses = len(options) // 4, 3 * len(options) // 4
        return float(options[next((i for i in guesses if i not in self.search.tied), 0)])

    def telling_features(self) -> list[int]:
        record = self.model.record
        pair = [self.model.domain.index(name) for name in self.pair]
        first = (
            list(dict.fromkeys(record.encoding.feature.tolist()))
            if isinstance(record, Divide)
            else pair
        )
        return list(dict.fromkeys([*first, *self.ranking.order.tolist()]))

    def working(self, view: View) -> Working:
        view = view if isinstance(view, ThresholdView) else ThresholdView(**vars(view))
        sheet, search, board, question = self.sheet, self.search, self.board, view.question
        chosen = self.question_features()
        pages = [
            Page(
                "question",
                "The data and the question",
                lambda: data_and_question(
                    sheet, question, Plane(sheet, *self.axes(view), question.values), chosen
                ),
            )
        ]
        if search is None:
            pages.append(Page("try", "One rule", partial(one_feature.one_r, sheet, self.rule)))
        else:
            tried = self.first_try if view.tried is None else view.tried
            pages.append(
                Page("try", "Try a threshold", partial(one_feature.try_threshold, search, tried))
            )
            pages.append(
                Page(
                    "search",
                    "Search for the best",
                    partial(one_feature.play_search, search, view.searched),
                )
            )
        pages.append(
            Page(
                "features",
                "Try another clue",
                partial(one_feature.other_features, sheet, self.ranking, self.rule),
            )
        )
        if len(sheet.features) > 1:
            waiting = (Text("Searching for the best line. This takes a moment…", "note"),)
            is_line = isinstance(self.model.record, Divide)
            pages.append(
                Page(
                    "own line",
                    "Try a line",
                    lambda: two_features.try_line(board, view.line) if board else waiting,
                )
            )
            pages.append(
                Page(
                    "line",
                    "The best line",
                    lambda: two_features.best_line(board, is_line) if board else waiting,
                )
            )
        if search is not None and len(sheet.classes) > 1:
            pages.append(Page("costs", "Unequal costs", partial(one_feature.unequal_costs, search)))
        pages.append(Page("answer", "The answer", partial(self._answer, view)))
        pages.append(Page("errors", "How good is it?", partial(self._ending, view)))
        return Working("One threshold, one line", pages, sheet.colours)

    def _answer(self, view: View) -> Iterator[Block]:
        sheet, record, values = self.sheet, self.model.record, view.question.values
        branch, verdicts = int(record.branches(values[None])[0]), record.verdicts
        label = int(verdicts.labels[branch])
        if isinstance(record, Rule):
            words = (
                one_feature.rule_words(sheet, record)
                if self.search
                else say("Each value of {} has its own class.", sheet.feature(record.feature))
            )
            yield Text(
                say(
                    "The model on the output uses one clue. {} The question has {}.",
                    words,
                    sheet.clue(record.feature, values[record.feature]),
                )
            )
        else:
            yield Text(
                "The model on the output is the best line. The question takes the class of the "
                "side that it is on."
            )
        decision = chosen_class(sheet, label)
        yield conclusion(sheet, view.question, (" = ", decision))
        costed = verdicts.weights * verdicts.costs[:, None]
        own = costed[:, branch] if costed[:, branch].any() else costed.sum(axis=1)
        share, fraction = (
            number(verdicts.shares[label, branch]),
            Fraction(number(own[label]), number(own.sum())),
        )
        among = (
            "the rows that went the same way"
            if costed[:, branch].any()
            else "all the rows, since none went the same way"
        )
        yield Text(
            "Its probability is its share of "
            f"{among}{', each counted at its cost' * (len(set(verdicts.costs)) > 1)}."
        )
        yield Formula(
            (
                "probability",
                relation(fraction),
                Blank(
                    f"posterior:{label}", "Its probability", share.value, (fraction, *equals(share))
                ),
            )
        )
        if leaders(verdicts.shares[:, [branch]]).sum() > 1:
            yield Text(
                Spoiler(
                    ("decision",),
                    say("**A tie.** The commoner class is chosen, and then the one listed first."),
                ),
                "warning",
            )
        yield self._picture(view)

    def _picture(self, view: View) -> Chart:
        record, values = self.model.record, view.question.values
        if isinstance(record, Divide) and self.board:
            return self.board.chart(
                record.normal, record.offset, record.verdicts, (), self.board.star(values)
            )
        sheet, j = self.sheet, self.rule.feature
        plane = Plane(sheet, j, None, values)
        marks = list(plane.points(wrong=self.model(sheet.sample_x) != sheet.y[sheet.sample]))
        key = (Swatch("ink", "cross"), "wrong")
        if self.search and isinstance(record, Rule):
            marks.append(
                Line([record.threshold or 0] * 2, [plane.y_axis.low, plane.y_axis.high], "accent")
            )
            return plane.chart((Swatch("accent", "line"), "the threshold\u2003", key), *marks)
        return plane.chart(key, *marks)

    def _ending(self, view: View) -> Iterator[Block]:
        yield from error_blocks(self.sheet, self.errors)
        fixed = getattr(self.model.learner, "threshold", None) is not None
        yield Text(
            "The threshold is fixed, so every fold keeps it."
            if fixed
            else "Each fold, here and in Test and Score, searches afresh.",
            "note",
        )
        yield from advice(
            "as a first baseline, and when a rule must be applied by hand. A fancier method has to "
            "beat it.",
            "with more than two classes, or when the answer depends on several clues at once.",
        )
        yield self._picture(view)
