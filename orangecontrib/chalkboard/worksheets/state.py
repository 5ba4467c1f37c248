"""What a teacher or a practising student has chosen, and the problem that follows from it."""

from collections.abc import Mapping

from Orange.data import Table

from ..lessons.state import NONE, REBUILD, REDRAW, Change, Option, RefreshScope, State
from . import Worksheet
from .practice import check_at, next_topic, practice_problem
from .problem import Problem
from .topics import TOPICS


class WorksheetState(State):
    """The homework's settings, the problem on show, and the progress of practice."""

    practising = Option(False, REBUILD)
    topics = Option[tuple[str, ...]](tuple(TOPICS), REBUILD)
    difficulty = Option("medium", REBUILD)
    #: The homework's seed is not stored in Practise, so that a workflow can go to students.
    seed = Option[int | None](None, REBUILD)
    practice_seed = Option[int | None](None, REBUILD)
    variants = Option(1, REDRAW)
    heading = Option("Homework", NONE)
    #: The problem on show while setting homework.
    topic = Option("conditional", REBUILD)
    variant = Option(1, REBUILD)
    #: In practice: the problems so far, this one's topic, and its blanks that have counted.
    turn = Option(0, REBUILD)
    practised = Option("", REBUILD)
    counted = Option[tuple[str, ...]]((), NONE)
    #: For each topic, how many answers were right at the first try, and how many were given.
    scores = Option[Mapping[str, tuple[int, int]]]({}, NONE)

    def literals(self) -> dict[str, object]:
        return super().literals() | ({"seed": None} if self.practising else {})

    def consistent(self) -> "WorksheetState":
        state, topics = self.replace(variant=min(self.variant, self.variants)), self.topics
        if topics and self.topic not in topics:
            state = state.replace(topic=topics[0])
        if topics and self.practised not in topics:
            state = state.replace(practised=next_topic(topics, self.scores, ""), counted=())
        return state

    def after(self, change: Change) -> tuple["WorksheetState", RefreshScope]:
        """A problem of another difficulty has had none of its blanks counted."""
        new, effect = super().after(change)
        return new.replace(counted=()) if new.difficulty != self.difficulty else new, effect

    def worksheet(self, data: Table | None = None) -> Worksheet:
        """The homework or, in practice, the source of its problems."""
        seed = self.practice_seed if self.practising else self.seed
        title = self.heading or "Homework"
        return Worksheet(self.topics, self.difficulty, seed, self.variants, data, title)

    def problem(self, sheets: Worksheet) -> tuple[str, Problem]:
        """The problem on show, with the topic that it counts towards."""
        if self.practising:
            return practice_problem(sheets, self.practised, self.turn)
        return self.topic, sheets.problem(self.topic, self.variant)

    def next_problem(self) -> Change:
        """Goes on in practice. After a knowledge check, the topic that it put off comes."""
        topic = self.practised
        if check_at(self.topics, self.turn) is None:
            topic = next_topic(self.topics, self.scores, topic, skipped=not self.counted)
        return Change({"turn": self.turn + 1, "practised": topic, "counted": (), "step": ""})

    def mark(self, topic: str, key: str, right: bool) -> Change:
        """Counts the first answer to a blank."""
        if key in self.counted:
            return Change({})
        good, given = self.scores.get(topic, (0, 0))
        scores = {**self.scores, topic: (good + right, given + 1)}
        return WorksheetState.counted.to((*self.counted, key)) + WorksheetState.scores.to(scores)
