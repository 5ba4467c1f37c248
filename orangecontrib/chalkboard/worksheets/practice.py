"""Practice: which problem comes next, and how each topic is going."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..lessons.bars import Bar, bar_chart
from ..working.abridging import listed
from ..working.blanks import answered
from ..working.blocks import Block, Text
from ..working.handout import on_paper
from ..working.inline import Command, Link, Spoiler, say
from ..working.steps import LazyStep, Step, Working
from . import Worksheet
from .checks import CHECKS, knowledge_check
from .problem import Problem, SeededRandom
from .topics import TOPICS

#: For each topic, how many answers were right at the first try, and how many were given.
Scores = Mapping[str, Sequence[int]]
#: Every so many problems, one is a knowledge check.
CHECK_EVERY = 4
SECURE = 0.75


@dataclass(frozen=True)
class NextProblem(Command):
    """Go on to another problem."""


def next_topic(topics: Sequence[str], scores: Scores, last: str, skipped: bool = False) -> str:
    """An untried topic, or else the weakest, but not twice running. Skipping goes round."""

    def standing(topic: str) -> tuple[bool, float, int]:
        right, asked = scores.get(topic, (0, 0))
        return topic == last, (right + 0.5) / (asked + 1) * bool(asked), asked

    start = topics.index(last) + 1 if last in topics else 0
    in_turn = [*topics[start:], *topics[:start]]
    return in_turn[0] if skipped else min(in_turn, key=standing)


def check_at(topics: Sequence[str], turn: int) -> int | None:
    """The knowledge check that takes this turn, if one does."""
    checks = [i for i, check in enumerate(CHECKS) if check[0] in topics]
    due = checks and turn % CHECK_EVERY == CHECK_EVERY - 1
    return checks[turn // CHECK_EVERY % len(checks)] if due else None


def practice_problem(sheets: Worksheet, topic: str, turn: int) -> tuple[str, Problem]:
    """With the topic that it counts towards. None of these is on anybody's homework."""
    if (index := check_at(sheets.topics, turn)) is not None:
        return CHECKS[index][0], knowledge_check(index, SeededRandom(f"{sheets.seed}/{turn}"))
    return topic, sheets.problem(topic, -1 - turn)


def progress(topics: Sequence[str], scores: Scores) -> Iterator[Block]:
    """The step that shows which topics need work."""
    tried = {TOPICS[topic][0]: scores[topic] for topic in topics if topic in scores}
    weak = [title for title, (right, asked) in tried.items() if right < SECURE * asked]
    yield Text("An answer counts if it is right at the first try.")
    if weak:
        yield Text(say("**These need work:** {}.", listed(weak, len(TOPICS))), "warning")
    elif tried:
        yield Text("Everything that you have tried is going well.", "result")
    if untried := [TOPICS[topic][0] for topic in topics if topic not in scores]:
        yield Text(say("Not tried yet: {}.", listed(untried, len(TOPICS))))
    yield Text(Link("Next problem", NextProblem(), True))
    bars = [
        (title, [Bar(right / asked, f"{right} of {asked}", "bad" if title in weak else "good")])
        for title, (right, asked) in tried.items()
    ]
    if bars:
        yield bar_chart("Right at the first try", bars, 1)


def working_of(problem: Problem, last: LazyStep | None = None) -> Working:
    """The problem, and then its solution, which waits until every answer is found or revealed."""
    keys = tuple(ask.key for ask in problem.asks)
    done: list[Block] = [Text(Spoiler(keys, Link("Next problem", NextProblem(), True)))] * bool(
        last
    )

    def solved(step: Step) -> Iterator[Block]:
        yield Text(Spoiler(keys, (), "The solution shows once every answer is found or revealed."))
        yield from (replace(block, spoils=keys) for block in answered(on_paper(step)))

    pages = [
        LazyStep("problem", problem.title, lambda: (*problem.given, *problem.questions(), *done))
    ]
    pages += [
        LazyStep(f"solution {i}", ("Solution · ", step.title), partial(solved, step))
        for i, step in enumerate(problem.solution)
    ]
    return Working(problem.title, [*pages, *([last] if last else [])], problem.colours)
