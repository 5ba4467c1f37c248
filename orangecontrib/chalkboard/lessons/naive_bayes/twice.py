"""Why it is “naïve”: one clue counted twice."""

from collections.abc import Iterator

import numpy as np

from ...methods.arrays import Floats
from ...methods.decision import softmax
from ...working.inline import Fraction, Inline, Spoiler, say
from ...working.numbers import about, equals, from_log, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..dataset import Dataset
from .case import NaiveBayesQuery, probability

TITLE = "Why “naïve”?"
COPIES = (1, 2, 3, 5)


def clues_of(case: NaiveBayesQuery) -> list[tuple[Inline, Floats]]:
    return [
        (case.clue(j), case.logs[j]) for j in case.clues if not case.zero[j, case.present].any()
    ]


def counted_twice(
    dataset: Dataset,
    scores: Floats,
    winner: int,
    rival: int,
    clues: list[tuple[Inline, Floats]],
    keys: tuple[str, ...],
) -> Iterator[Block]:
    """`scores` are logarithms, and so is what each of the `clues` adds to them."""
    yield Text(
        say(
            "Multiplying takes every clue for fresh evidence, **independent** of the others within "
            "a class. That is naïve. Suppose one were written down twice, as a height can be in "
            "centimetres and in inches. We would know nothing more."
        )
    )
    name, logs = max(
        clues, key=lambda c: c[1][winner] - c[1][rival], default=((), 0 * np.isfinite(scores))
    )
    pull, odds = logs[winner] - logs[rival], scores[winner] - scores[rival]
    if pull <= 1e-12 or not np.isfinite(odds):
        why = (
            "the answer is certain already"
            if pull > 1e-12
            else "no single clue pulls towards the answer"
        )
        yield Text(
            Spoiler(
                keys,
                f"Here {why}, so a copy would not add to it. Try another question.",
                "Work out the decision first.",
            ),
            "note",
        )
        logs = np.zeros(len(scores))
    else:
        story = say(
            "Yet each copy of {} multiplies the odds for {} again.", name, dataset.klass(winner)
        )
        yield Text(Spoiler(keys, story, "Work out the decision first."))
        before, factor = from_log(odds), from_log(pull)
        ratio = Fraction(
            probability(dataset.class_name(winner), "X"),
            probability(dataset.class_name(rival), "X"),
        )
        line = ratio, *equals((before, "×", factor)), *equals(from_log(odds + pull), before, factor)
        yield Formula(Spoiler(keys, ("with two: ", *line)))
    shares = [float(softmax(scores + (copies - 1) * logs)[winner]) for copies in COPIES]
    values = [number(share, rounded=share == 1 and bool(np.isfinite(odds))) for share in shares]
    if logs.any():
        header = "Copies", *map(str, COPIES)
        yield Grid(
            header,
            ((probability(dataset.class_name(winner), "X"), *map(about, values)),),
            spoils=keys,
        )
    if logs.any() and shares[0] > 0.97:
        yield Text(
            Spoiler(keys, "It was very sure already. A more doubtful question shows more."), "hint"
        )
    yield Text(
        "Real clues always overlap somewhat. So trust which class it picks more than how sure it "
        "is.",
        "result",
    )
    bars = [
        ("once" if copies == 1 else f"{copies} times", [Bar(share, percent(value), "muted", keys)])
        for copies, share, value in zip(COPIES, shares, values, strict=True)
    ]
    yield bar_chart("How sure it is, with one clue counted…", bars, 1)
