"""A rule's mistakes, counted as on the slide, and its confusion matrix."""

from collections.abc import Callable, Iterator

import numpy as np

from ...learners.evaluation import Baseline
from ...methods.arrays import Bools, Floats, Ints
from ...methods.thresholds import Verdicts
from ...working.inline import Blank, Fraction, Inline, Spoiler, joined, say
from ...working.numbers import about, equals, number, percent, relation
from ...working.steps import Block, Formula, Grid, Text
from ..errors import baseline_note
from ..sheet import Sheet

MOST_CLASSES = 4


def commonest(sheet: Sheet, weights: Floats, most: int = MOST_CLASSES) -> list[int]:
    return sorted(sorted(sheet.classes, key=lambda k: -weights[k])[:most])


def priced(sheet: Sheet, verdicts: Verdicts) -> bool:
    """Whether some mistakes cost more than others."""
    return len(set(verdicts.costs[sheet.classes])) > 1


def majority(sheet: Sheet, verdicts: Verdicts) -> str:
    return "cheapest answer, counting the costs" if priced(sheet, verdicts) else "majority class"


def error_share(verdicts: Verdicts) -> float:
    return float(verdicts.missed.sum() / verdicts.weights.sum())


def mistakes(
    sheet: Sheet, verdicts: Verdicts, branches: Callable[[], Ints], key: str
) -> Iterator[Block]:
    """`branches` finds every row's branch, and is called only when a number is clicked."""
    missed, totals, labels = verdicts.missed, verdicts.weights.sum(axis=1), verdicts.labels
    shown = commonest(sheet, totals)

    def cell(true: int, said: int | None, value: float) -> Inline:
        called = "called wrongly" if said is None else ("called ", sheet.class_name(said))

        def test() -> Bools:
            given = labels[branches()]
            return (sheet.y == true) & (given != true if said is None else given == said)

        return sheet.link(about(number(value)), (sheet.class_name(true), " ", called), test)

    terms: list[Inline] = [
        (cell(k, None, missed[k]), "\u00a0", sheet.klass(k))
        for k in sorted(shown, key=lambda k: missed[k])
    ]
    if len(shown) < len(sheet.classes):
        terms.append((number(missed.sum() - missed[shown].sum()), "\u00a0others"))
    wrong, share = number(missed.sum()), number(error_share(verdicts))
    count = Blank(
        f"{key} mistakes",
        "The weight wrong" if sheet.weighted else "The number of mistakes",
        wrong.value,
        wrong,
    )
    error = Blank(
        f"{key} error",
        "The error",
        share.value,
        (share, f"\u2002({percent(error_share(verdicts))})"),
    )
    yield Formula(
        ("mistakes", Spoiler((count.key,), (relation(*terms), *joined("+", terms))), *equals(count))
    )
    if sheet.weighted:
        yield Text("Each row counts by its weight.", "hint")
    rate = Fraction(count, number(totals.sum()))
    yield Formula(("error", relation(rate), rate, *equals(error)))
    yield baseline_note(sheet, Baseline.on_weights(totals))
    if priced(sheet, verdicts):
        products = joined(
            "+",
            (
                (number(verdicts.costs[k]), "\u202f×\u202f", number(missed[k]))
                for k in sheet.classes
                if missed[k] or k in shown
            ),
        )
        total = number(float(missed @ verdicts.costs))
        yield Formula(
            Spoiler(
                (count.key,),
                (
                    "cost",
                    *(("=", *products) if len(shown) == len(sheet.classes) else ()),
                    *equals(total),
                ),
            )
        )
    confusion = verdicts.confusion
    rows = tuple(
        (("is ", sheet.klass(true)), *(cell(true, said, confusion[true, said]) for said in shown))
        for true in shown
    )
    yield Grid(("", *(("called", "\n", sheet.klass(k)) for k in shown)), rows, spoils=(count.key,))
    if len(shown) < len(sheet.classes):
        yield Text(
            say(
                "The table has the {} commonest classes.",
                str(len(shown)),
            ),
            "note",
        )


def unknown_note(sheet: Sheet, verdicts: Verdicts) -> Iterator[Block]:
    if (unknown := verdicts.weights[:, -1].sum()) > 0:
        yield Text(
            say(
                "Rows where it is unknown ({}) go their own way, and are called {}.",
                about(number(unknown)),
                sheet.klass(verdicts.labels[-1]),
            ),
            "note",
        )


def thin(values: Floats, most: int) -> Ints:
    """At most about `most` places along a curve, among them the lowest of every stretch."""
    step = len(values) // most + 1
    padded = np.append(values, np.full(-len(values) % step, np.inf)).reshape(-1, step)
    return np.arange(len(padded)) * step + padded.argmin(axis=1)
