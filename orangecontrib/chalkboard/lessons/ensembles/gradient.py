"""Gradient boosting: round 0, and the sum of the rounds for the question."""

from collections.abc import Iterator

import numpy as np

from ...methods.boosting import Boosting
from ...working.abridging import listed
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Spoiler,
    joined,
    say,
    sup,
)
from ...working.numbers import about, bracketed, counted, equals, number, relation, signed_terms
from ...working.steps import Block, Formula, Text
from . import pictures
from .context import EnsembleContext
from .state import EnsembleState

MOST_TERMS, MOST_CLASS_LINKS = 5, 8


def output_shown(context: EnsembleContext[Boosting]) -> int:
    """Which score the steps follow. Only with more than two classes is there a choice."""
    return context.record.output_for(context.state.class_shown)


def own_class(context: EnsembleContext[Boosting]) -> int:
    """The class whose probability the shown score raises."""
    return context.classes[1 if len(context.classes) == 2 else output_shown(context)]


def class_links(context: EnsembleContext[Boosting]) -> Iterator[Block]:
    if len(context.classes) > 2:
        own, dataset = own_class(context), context.dataset
        place = context.classes.index(own)
        nearby = [
            context.classes[(place + i) % len(context.classes)]
            for i in range(1, min(len(context.classes), MOST_CLASS_LINKS))
        ]
        links = joined(
            ", ", (Link(dataset.class_name(k), EnsembleState.class_shown.to(k)) for k in nearby)
        )
        yield Text(
            say("Each class has its own score and trees. This is {}.", dataset.klass(own)), "note"
        )
        yield Text(("Show instead: ", links), "hint")


def probability_formula(context: EnsembleContext[Boosting]) -> Formula:
    share = Fraction(("e", sup("its score")), ("sum of e", sup("score"), " over the classes"))
    if len(context.classes) == 2:
        share = Fraction("1", ("1 + e", sup("−score")))
    return Formula((("P(", context.dataset.klass(own_class(context)), ")"), "=", share))


def start(context: EnsembleContext[Boosting]) -> Iterator[Block]:
    dataset, record = context.dataset, context.record
    value = number(record.start[output_shown(context)])
    blank = Blank(
        "start", "The starting score" if context.classes else "The mean", value.value, value
    )
    total = number(dataset.weights.sum())
    everyone = dataset.link(total, "all the rows", lambda: np.ones(len(dataset), dtype=bool))
    opening = "Boosting starts with one guess for all, and corrects it a little each round. "
    if not context.classes:
        yield Text(
            opening
            + f"The best guess that uses no clue is the {'weighted ' * dataset.weighted}mean."
        )
        few = len(dataset.used) <= 6 and not dataset.weighted
        top = (
            signed_terms(map(number, dataset.y[dataset.used]))
            if few
            else number(record.start[0] * dataset.weights.sum())
        )
        yield Formula(
            (
                "start",
                "=",
                Fraction(
                    ("sum of " + "weight × " * dataset.weighted, dataset.target_name),
                    "sum of the weights" if dataset.weighted else "number of rows",
                ),
            )
        )
        yield Formula(("start", relation(top), Fraction(top, everyone), *equals(blank)))
    else:

        def count(k: int) -> Inline:
            weight = record.class_weights[context.classes.index(k)]
            return dataset.link(number(weight), dataset.is_class(k), lambda: dataset.y == k)

        own = own_class(context)
        name, of = dataset.klass(own), "weight of " if dataset.weighted else "rows of "
        yield Text(
            say(
                "{}It works on a **score**, which can be any number, and turns that into a "
                "probability.",
                opening,
            )
        )
        yield from class_links(context)
        if len(context.classes) == 2:
            other = context.classes[0]
            yield Text(
                say("The score is the **log-odds** of {}: above 0 it is the likelier class.", name)
            )
            odds = Fraction((of, name), (of, dataset.klass(other)))
            yield Formula(
                (
                    "start",
                    "=",
                    "ln",
                    odds,
                    "=",
                    "ln",
                    Fraction(count(own), count(other)),
                    *equals(blank),
                )
            )
        else:
            yield Formula(
                (
                    "start",
                    "=",
                    "ln",
                    Fraction((of, name), of * dataset.weighted + "all the rows"),
                    "=",
                    "ln",
                    Fraction(count(own), everyone),
                    *equals(blank),
                )
            )
        yield probability_formula(context)
    yield pictures.fit(context, 0, ("start",))


def sum_so_far(context: EnsembleContext[Boosting], k: int, result: Inline) -> Formula:
    """start + rate × (the first trees' values + the rest)."""
    record, history = context.record, context.history[output_shown(context)]
    leaves = record.trees_of(0, k).leaves(context.query[:, None])[
        output_shown(context) :: record.per_round, 0
    ]
    values = record.trees.value[leaves] / record.learning_rate
    first = number(history[0])
    name = "score" if context.classes else "prediction"
    if not k:
        return Formula((name, *equals(result)))
    shown = len(values) if len(values) <= MOST_TERMS else MOST_TERMS - 2
    terms: list[Inline] = [bracketed(number(value)) for value in values[:shown]]
    if shown < len(values):
        terms.append(
            (bracketed(number(values[shown:-1].sum())), f" (trees {shown + 1} to {k - 1:,})")
        )
        terms.append(bracketed(number(values[-1])))
    worked = (first, "+", number(record.learning_rate), "×", "[", *joined("+", terms), "]")
    return Formula((name, relation(worked), *worked, *equals(result, worked)))


def other_scores(context: EnsembleContext[Boosting], k: int) -> Iterator[Block]:
    """With many classes, a probability depends on the others' scores too."""
    if len(context.classes) > 2:
        others = [
            o
            for o in np.argsort(-context.history[:, k], kind="stable")
            if o != output_shown(context)
        ]
        scores = ((context.klass(o), " ", about(number(context.history[o, k]))) for o in others)
        yield Text(say("The other scores: {}.", listed(scores, 4)))


def so_far(context: EnsembleContext[Boosting], k: int) -> Iterator[Block]:
    yield Text(
        "To answer the question, send it down "
        f"{'the tree' if k == 1 else f'each of the {k:,} trees'} so far, and add up the values of "
        "the leaves that it reaches."
    )
    yield from class_links(context)
    value = number(context.history[output_shown(context), k])
    name = "score" if context.classes else "prediction"
    blank = Blank(
        f"so far:{k}:{output_shown(context)}",
        f"The question's {name} after round {k:,}",
        value.value,
        value,
    )
    yield Formula((name, "=", "start", "+", "learning rate", "×", "[sum of the trees' values]"))
    yield sum_so_far(context, k, blank)
    yield from other_scores(context, k)
    if context.classes:
        own = own_class(context)
        chance = number(
            context.estimate(k)[context.classes.index(own)], rounded=len(context.classes) > 1
        )
        yield Formula(
            Spoiler((blank.key,), (("P(", context.dataset.klass(own), ")"), *equals(chance)))
        )
    yield Text(
        say(
            "A clue's **importance** is its share of all that the trees' tests have taken off "
            "the squared residuals."
        )
    )
    yield pictures.course(context, k, (blank.key,))
    yield pictures.importances(context, k)


def total(context: EnsembleContext[Boosting]) -> Iterator[Block]:
    yield Text(
        f"The model is the start and {counted(context.last, 'round')} of corrections, added up."
    )
    yield from class_links(context)
    value = number(context.history[output_shown(context), context.last])
    key = f"so far:{context.last}:{output_shown(context)}" if context.classes else "decision"
    yield sum_so_far(context, context.last, Blank(key, "The question's total", value.value, value))
    yield from other_scores(context, context.last)
    if context.classes:
        yield probability_formula(context)
