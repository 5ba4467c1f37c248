"""The work that a widget does off the GUI thread, and what to say when it fails."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from Orange.data import Table
from Orange.widgets.utils.concurrent import TaskState

from ..learners.base import ChalkboardLearner, ChalkboardModel
from ..learners.checks import Refusal
from ..lessons.base import Lesson
from ..methods.threads import Progress, giving_way, part_of
from .edits import Edit, edited

log = logging.getLogger(__name__)


class Cancelled(BaseException):
    """Not an Exception, so that nothing on the way out of a fit can swallow it."""


@dataclass(frozen=True)
class Job:
    learner: ChalkboardLearner
    make_lesson: Callable[[ChalkboardModel, Table, Table | None, Progress], Lesson]
    data: Table
    test_data: Table | None
    edits: tuple[Edit, ...]
    #: Set once the lesson is on screen. The review waits for that, so as not to slow the drawing.
    shown: Event = field(default_factory=Event)

    def lesson(self, progress: Progress) -> Lesson:
        data = edited(self.data, self.edits)
        model = self.learner(data, progress)
        model.instances = data
        return self.make_lesson(model, data, self.test_data, progress)

    def __call__(self, state: TaskState) -> Lesson | None:
        """Hands the lesson over as soon as it can be shown, and then reviews it."""

        def progress(share: float) -> None:
            if state.is_interruption_requested():
                raise Cancelled
            state.set_progress_value(100 * share)

        try:
            with giving_way():
                lesson = self.lesson(part_of(progress, 0, 0.5))
                state.set_partial_result(lesson)
                while not self.shown.wait(0.01):
                    progress(0.5)
                lesson.review(part_of(progress, 0.5, 1))
        except Cancelled:
            return None
        return lesson


def sentence_for(failure: Exception, preprocessed: bool) -> str:
    """A library's own message goes to Orange's log, and never to a beginner."""
    if isinstance(failure, Refusal):
        return str(failure)
    log.error("Fitting failed", exc_info=failure)
    if isinstance(failure, MemoryError):
        return "There is not enough memory for this table. Take a part of it with Data Sampler."
    if preprocessed:
        return "This table could not be learnt with the preprocessor. Change or disconnect it."
    return "This table could not be learnt from. Look for odd columns in a Data Table widget."
