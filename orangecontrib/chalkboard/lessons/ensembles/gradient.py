"""Gradient boosting: round 0, and the sum of the rounds for the question."""

from collections.abc import Iterator

import numpy as np

from ...methods.boosting import Boosting
from ...working.inline import (
    Blank,
    Command,
    Fraction,
    Inline,
    Link,
    Spoiler,
    joined,
    listed,
    say,
    sup,
)
from ...working.numbers import about, bracketed, counted, equals, number, relation, signed_terms
from ...working.steps import Block, Formula, Text
from . import pictures
from .scene import Scene

MOST_TERMS, MOST_CLASS_LINKS = 5, 8


def output_shown(scene: Scene[Boosting]) -> int:
    """Which score the steps follow. Only with more than two classes is there a choice."""
    return scene.record.output_for(scene.view.klass)


def own_class(scene: Scene[Boosting]) -> int:
    """The class whose probability the shown score raises."""
    return scene.classes[1 if len(scene.classes) == 2 else output_shown(scene)]


def class_links(scene: Scene[Boosting]) -> Iterator[Block]:
    if len(scene.classes) > 2:
        own, sheet = own_class(scene), scene.sheet
        place = scene.classes.index(own)
        nearby = [
            scene.classes[(place + i) % len(scene.classes)]
            for i in range(1, min(len(scene.classes), MOST_CLASS_LINKS))
        ]
        links = joined(", ", (Link(sheet.class_name(k), Command("class", k)) for k in nearby))
        yield Text(
            say("Each class has its own score and trees. This is {}.", sheet.klass(own)), "note"
        )
        yield Text(("Show instead: ", links), "hint")


def probability_formula(scene: Scene[Boosting]) -> Formula:
    share = Fraction(("e", sup("its score")), ("sum of e", sup("score"), " over the classes"))
    if len(scene.classes) == 2:
        share = Fraction("1", ("1 + e", sup("−score")))
    return Formula((("P(", scene.sheet.klass(own_class(scene)), ")"), "=", share))


def start(scene: Scene[Boosting]) -> Iterator[Block]:
    sheet, record = scene.sheet, scene.record
    value = number(record.start[output_shown(scene)])
    blank = Blank(
        "start", "The starting score" if scene.classes else "The mean", value.value, value
    )
    total = number(sheet.weights.sum())
    everyone = sheet.link(total, "all the rows", lambda: np.ones(len(sheet), dtype=bool))
    opening = "Boosting starts with one guess for all, and corrects it a little each round. "
    if not scene.classes:
        yield Text(
            opening + f"The best guess that uses no clue is the {'weighted ' * sheet.weighted}mean."
        )
        few = len(sheet.used) <= 6 and not sheet.weighted
        top = (
            signed_terms(map(number, sheet.y[sheet.used]))
            if few
            else number(record.start[0] * sheet.weights.sum())
        )
        yield Formula(
            (
                "start",
                "=",
                Fraction(
                    ("sum of " + "weight × " * sheet.weighted, sheet.target_name),
                    "sum of the weights" if sheet.weighted else "number of rows",
                ),
            )
        )
        yield Formula(("start", relation(top), Fraction(top, everyone), *equals(blank)))
    else:

        def count(k: int) -> Inline:
            weight = record.class_weights[scene.classes.index(k)]
            return sheet.link(number(weight), sheet.is_class(k), lambda: sheet.y == k)

        own = own_class(scene)
        name, of = sheet.klass(own), "weight of " if sheet.weighted else "rows of "
        yield Text(
            say(
                "{}It works on a **score**, which can be any number, and turns that into a "
                "probability.",
                opening,
            )
        )
        yield from class_links(scene)
        if len(scene.classes) == 2:
            other = scene.classes[0]
            yield Text(
                say("The score is the **log-odds** of {}: above 0 it is the likelier class.", name)
            )
            odds = Fraction((of, name), (of, sheet.klass(other)))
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
                    Fraction((of, name), of * sheet.weighted + "all the rows"),
                    "=",
                    "ln",
                    Fraction(count(own), everyone),
                    *equals(blank),
                )
            )
        yield probability_formula(scene)
    yield pictures.fit(scene, 0, ("start",))


def sum_so_far(scene: Scene[Boosting], k: int, result: Inline) -> Formula:
    """start + rate × (the first trees' values + the rest)."""
    record, history = scene.record, scene.history[output_shown(scene)]
    leaves = record.trees_of(0, k).leaves(scene.query[:, None])[
        output_shown(scene) :: record.per_round, 0
    ]
    values = record.trees.value[leaves] / record.learning_rate
    first = number(history[0])
    name = "score" if scene.classes else "prediction"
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


def other_scores(scene: Scene[Boosting], k: int) -> Iterator[Block]:
    """With many classes, a probability depends on the others' scores too."""
    if len(scene.classes) > 2:
        others = [
            o for o in np.argsort(-scene.history[:, k], kind="stable") if o != output_shown(scene)
        ]
        scores = ((scene.klass(o), " ", about(number(scene.history[o, k]))) for o in others)
        yield Text(say("The other scores: {}.", listed(scores, 4)))


def so_far(scene: Scene[Boosting], k: int) -> Iterator[Block]:
    yield Text(
        "To answer the question, send it down "
        f"{'the tree' if k == 1 else f'each of the {k:,} trees'} so far, and add up the values of "
        "the leaves that it reaches."
    )
    yield from class_links(scene)
    value = number(scene.history[output_shown(scene), k])
    name = "score" if scene.classes else "prediction"
    blank = Blank(
        f"so far:{k}:{output_shown(scene)}",
        f"The question's {name} after round {k:,}",
        value.value,
        value,
    )
    yield Formula((name, "=", "start", "+", "learning rate", "×", "[sum of the trees' values]"))
    yield sum_so_far(scene, k, blank)
    yield from other_scores(scene, k)
    if scene.classes:
        own = own_class(scene)
        chance = number(scene.estimate(k)[scene.classes.index(own)], rounded=len(scene.classes) > 1)
        yield Formula(Spoiler((blank.key,), (("P(", scene.sheet.klass(own), ")"), *equals(chance))))
    yield Text(
        say(
            "A clue's **importance** is its share of all that the trees' tests have taken off "
            "the squared residuals."
        )
    )
    yield pictures.course(scene, k, (blank.key,))
    yield pictures.importances(scene, k)


def total(scene: Scene[Boosting]) -> Iterator[Block]:
    yield Text(
        f"The model is the start and {counted(scene.last, 'round')} of corrections, added up."
    )
    yield from class_links(scene)
    value = number(scene.history[output_shown(scene), scene.last])
    key = f"so far:{scene.last}:{output_shown(scene)}" if scene.classes else "decision"
    yield sum_so_far(scene, scene.last, Blank(key, "The question's total", value.value, value))
    yield from other_scores(scene, scene.last)
    if scene.classes:
        yield probability_formula(scene)
