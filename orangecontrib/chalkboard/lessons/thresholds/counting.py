"""A rule's mistakes, counted as on the slide, and its confusion matrix."""

from collections.abc import Callable, Iterator

import numpy as np

from ...learners.evaluation import Baseline
from ...methods.arrays import Bools, Floats, Ints
from ...methods.thresholds import BranchClasses
from ...working.inline import Blank, Fraction, Inline, Spoiler, joined, say
from ...working.numbers import about, equals, number, percent, relation
from ...working.steps import Block, Formula, Grid, Text
from ..dataset import Dataset
from ..errors import baseline_note

MOST_CLASSES = 4


def commonest(dataset: Dataset, weights: Floats, most: int = MOST_CLASSES) -> list[int]:
    return sorted(sorted(dataset.classes, key=lambda k: -weights[k])[:most])


def priced(dataset: Dataset, branch_classes: BranchClasses) -> bool:
    """Whether some mistakes cost more than others."""
    return len(set(branch_classes.costs[dataset.classes])) > 1


def majority(dataset: Dataset, branch_classes: BranchClasses) -> str:
    return (
        "cheapest answer, counting the costs"
        if priced(dataset, branch_classes)
        else "majority class"
    )


def error_share(branch_classes: BranchClasses) -> float:
    return float(branch_classes.missed.sum() / branch_classes.weights.sum())


def mistakes(
    dataset: Dataset, branch_classes: BranchClasses, branches: Callable[[], Ints], key: str
) -> Iterator[Block]:
    """`branches` finds every row's branch, and is called only when a number is clicked."""
    missed, totals, labels = (
        branch_classes.missed,
        branch_classes.weights.sum(axis=1),
        branch_classes.labels,
    )
    shown = commonest(dataset, totals)

    def cell(true: int, said: int | None, value: float) -> Inline:
        called = "called wrongly" if said is None else ("called ", dataset.class_name(said))

        def test() -> Bools:
            given = labels[branches()]
            return (dataset.y == true) & (given != true if said is None else given == said)

        return dataset.link(about(number(value)), (dataset.class_name(true), " ", called), test)

    terms: list[Inline] = [
        (cell(k, None, missed[k]), "\u00a0", dataset.klass(k))
        for k in sorted(shown, key=lambda k: missed[k])
    ]
    if len(shown) < len(dataset.classes):
        terms.append((number(missed.sum() - missed[shown].sum()), "\u00a0others"))
    wrong, share = number(missed.sum()), number(error_share(branch_classes))
    count = Blank(
        f"{key} mistakes",
        "The weight wrong" if dataset.weighted else "The number of mistakes",
        wrong.value,
        wrong,
    )
    error = Blank(
        f"{key} error",
        "The error",
        share.value,
        (share, f"\u2002({percent(error_share(branch_classes))})"),
    )
    yield Formula(
        ("mistakes", Spoiler((count.key,), (relation(*terms), *joined("+", terms))), *equals(count))
    )
    if dataset.weighted:
        yield Text("Each row counts by its weight.", "hint")
    rate = Fraction(count, number(totals.sum()))
    yield Formula(("error", relation(rate), rate, *equals(error)))
    yield baseline_note(dataset, Baseline.on_weights(totals))
    if priced(dataset, branch_classes):
        products = joined(
            "+",
            (
                (number(branch_classes.costs[k]), "\u202f×\u202f", number(missed[k]))
                for k in dataset.classes
                if missed[k] or k in shown
            ),
        )
        total = number(float(missed @ branch_classes.costs))
        yield Formula(
            Spoiler(
                (count.key,),
                (
                    "cost",
                    *(("=", *products) if len(shown) == len(dataset.classes) else ()),
                    *equals(total),
                ),
            )
        )
    confusion = branch_classes.confusion
    rows = tuple(
        (("is ", dataset.klass(true)), *(cell(true, said, confusion[true, said]) for said in shown))
        for true in shown
    )
    yield Grid(
        ("", *(("called", "\n", dataset.klass(k)) for k in shown)), rows, spoils=(count.key,)
    )
    if len(shown) < len(dataset.classes):
        yield Text(
            say(
                "The table has the {} commonest classes.",
                str(len(shown)),
            ),
            "note",
        )


def unknown_note(dataset: Dataset, branch_classes: BranchClasses) -> Iterator[Block]:
    if (unknown := branch_classes.weights[:, -1].sum()) > 0:
        yield Text(
            say(
                "Rows where it is unknown ({}) go their own way, and are called {}.",
                about(number(unknown)),
                dataset.klass(branch_classes.labels[-1]),
            ),
            "note",
        )


def thin(values: Floats, most: int) -> Ints:
    """At most about `most` places along a curve, among them the lowest of every stretch."""
    step = len(values) // most + 1
    padded = np.append(values, np.full(-len(values) % step, np.inf)).reshape(-1, step)
    return np.arange(len(padded)) * step + padded.argmin(axis=1)
