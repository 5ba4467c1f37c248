"""What every lesson is given, and what a widget can ask of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import Table

from ..learners.base import ChalkboardModel
from ..learners.checks import targets
from ..learners.evaluation import Examiner
from ..learners.telling import telling_order
from ..methods.arrays import Floats, Matrix, row_of
from ..methods.threads import Progress, no_progress
from ..working.steps import Working
from .sheet import Sheet

MOST_CLUES_IN_THE_QUESTION = 12

#: Two points of a student's line, as shares of the picture's width and height.
OwnLine = tuple[tuple[float, float], tuple[float, float]]
FIRST_LINE: OwnLine = ((0.2, 0.62), (0.8, 0.38))


def with_end(line: OwnLine, which: int, across: float, up: float) -> OwnLine:
    return ((across, up), line[1]) if which == 0 else (line[0], (across, up))


@dataclass(frozen=True)
class Question:
    """A value or NaN for each of the model's features.

    If it is a row of a table, `source` says which, and `truth` is that row's target.
    """

    values: Floats
    source: str | None = None
    truth: float = np.nan
    message: str = ""
    #: The message's word counts, if they are a row's own and not to be read from its words.
    counts: Matrix = None

    @classmethod
    def from_row(cls, table: Table, row: int, test: bool = False) -> "Question":
        source = f"row {row + 1:,}{' of the Test Data' * test}"
        return cls(row_of(table.X, row), source, targets(table)[row])


@dataclass(frozen=True)
class View:
    """What the reader is looking at. A new view rebuilds the working, and never refits."""

    question: Question
    #: The names of the columns that the pictures draw.
    across: str | None = None
    up: str | None = None


class Lesson:
    """Made, and then reviewed, in the background. `working` is quick at any size of table."""

    #: The name under which the question has a message, if it has one.
    text_name: str | None = None

    def __init__(
        self,
        model: ChalkboardModel,
        data: Table,
        test_data: Table | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.model = model
        self.sheet = self.make_sheet(data)
        self.examiner = Examiner(model, data, test_data)
        self.test_table = self.sheet.test_table = self.examiner.test.table

    def make_sheet(self, data: Table) -> Sheet:
        return Sheet(self.model, data)

    def ask_row(self, row: int, test: bool = False) -> Question:
        return Question.from_row(self.test_table if test else self.sheet.table, row, test)

    def ask(self, table: Table) -> Question:
        """From a table of one row, in the model's columns."""
        return Question(row_of(table.X, 0))

    def review(self, progress: Progress) -> None:
        """The slower work, such as cross-validation, which the first step does not wait for."""
        raise NotImplementedError

    def working(self, view: View) -> Working:
        raise NotImplementedError

    def sketch(self, view: View) -> Callable[[Progress], object] | None:
        """The job that draws this view's slow pictures, if it has any that are still to come."""
        return None

    def telling_features(self) -> list[int]:
        """The features in the order in which they are worth drawing."""
        return list(self._most_telling)

    @cached_property
    def _most_telling(self) -> list[int]:
        return telling_order(self.sheet.table)

    def question_features(self) -> list[int]:
        """Those that the first step lists: the most telling, in the table's order."""
        return sorted(self.telling_features()[:MOST_CLUES_IN_THE_QUESTION])

    def axes(self, view: View) -> tuple[int, int | None]:
        """The features drawn across and up; None going up stands for the target."""
        index = {var.name: j for j, var in enumerate(self.sheet.features)}
        best = self.telling_features()
        across = index.get(view.across, best[0])
        if view.up == self.sheet.target.name:
            return across, None
        choices = (index.get(view.up), *best[:2])
        return across, next((j for j in choices if j not in (None, across)), None)
