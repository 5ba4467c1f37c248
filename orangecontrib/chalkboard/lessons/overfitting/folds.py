"""Cross-validation: the folds, and the setting that they choose."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...methods.arrays import Bools
from ...working.blocks import Block, Formula, Text
from ...working.chart import Axis, Chart, Mark, Pile, no_axis
from ...working.inline import Fraction, Link, Select, Spoiler, Swatch, joined, say, sentences
from ...working.numbers import asked, equals, number, percent
from ..error_curve import Series
from ..errors import baseline_note, doubts
from ..piles import filled, one_in
from . import pictures
from .context import UNFIT, WAITING, OverfittingContext
from .state import OverfittingState

#: The key of the blank for the cross-validation error.
TOTAL = ("folds",)
#: The picture draws at most so many rows of a fold.
MOST_DRAWN = 24


def folds_step(context: OverfittingContext) -> Iterator[Block]:
    """The step that deals the rows into folds, and lets each test a model of the others."""
    study, result = context.study, context.study.results.get(context.value)
    method = (
        "Choosing by the new rows would use them up as a test. **Cross-validation** chooses from "
        "the training rows alone. Deal them into {} folds. Each in turn tests a model that learnt "
        "from the others."
    )
    yield Text(say(method, str(len(study.folds))))
    if result is None or np.isnan(result.wrong_in_fold).any():
        yield WAITING if result is None else UNFIT
        return
    wrong, terms = result.wrong_in_fold > 0, []
    for i, (_, test) in enumerate(study.folds, 1):
        rows = study.rows[test[wrong[test]]]
        terms.append(Link(number(len(rows)), Select(f"wrong in fold {i}", rows.copy)))
    yield Text(
        say(
            "Add up the folds' mistakes, with {}.",
            study.family.setting(context.value) if context.has_levels else "this learner",
        )
    )
    share = asked(TOTAL[0], "The cross-validation error", number(wrong.mean()))
    total = Fraction(joined("+", terms), number(len(study.rows)))
    yield Formula(("error", "=", total, *equals(share)))
    yield baseline_note(context.dataset, study.training_baseline)
    yield _dealt(context, wrong)


def _dealt(context: OverfittingContext, wrong: Bools) -> Chart:
    """A line for each model: the folds that it learnt from, and the one that tested it."""
    study, marks, count = context.study, list[Mark](), len(context.study.folds)
    stride = (max(len(test) for _, test in study.folds) - 1) // MOST_DRAWN + 1
    for x, (_, test) in enumerate(study.folds):
        select, drawn = (
            Select(f"fold {x + 1}", study.rows[test].copy),
            test[one_in(stride, len(test))],
        )
        marks.append(Pile(x, x + 1, -0.3, 0, text=f"fold {x + 1}"))
        for y in range(count):
            pile = Pile(
                x + 0.03, x + 0.97, y + 0.04, y + 0.96, frame="faint", hollow=True, action=select
            )
            if x == y:
                text = f"{wrong[test].sum():,} wrong"
                pile = replace(
                    pile, text=text, frame="unseen", lit=True, hollow=False, crossed=wrong[drawn]
                )
            marks.append(filled(pile, context.dataset, study.rows[drawn]))
    ticks = tuple((y + 0.5, f"model {y + 1}") for y in range(count))
    keys = (
        Swatch("ink", "hollow"),
        "learnt from\u2003",
        Swatch("unseen", "box"),
        "tested on\u2003",
        Swatch("ink", "cross"),
        "wrong",
    )
    some = f"\u2003One row in {stride} is drawn." if stride > 1 else ()
    return Chart(
        (keys, some),
        no_axis(0, count),
        Axis("", count, -0.3, ticks),
        tuple(marks),
        lines=3.5 * count + 3,
    )


def choice_step(context: OverfittingContext) -> Iterator[Block]:
    """The step that chooses the level with the lowest error by cross-validation."""
    study = context.study
    yield Text(
        "Do that for every setting, and choose the lowest error; among equals, the simplest."
    )
    if not study.is_complete:
        yield WAITING
        return
    errors = study.errors()[2]
    yield baseline_note(context.dataset, study.training_baseline)
    if np.isnan(errors).all():
        yield from pictures.boundaries(context, context.fit)
        return
    best = int(np.nanargmin(errors))
    chosen, tested = study.results[study.values[best]].fit, None
    if chosen and len(study.new):
        tested = Spoiler(
            ("new",) if best == context.level else (),
            f"Only now look at the new rows: it errs on {percent(chosen.new_error)} of them, and "
            f"the baseline on {percent(study.baseline.error)}.",
        )
    choice = f"Cross-validation chooses {study.family.setting(study.values[best])}."
    beats = chosen and study.baseline.is_beaten_by(chosen.new_error)
    yield Text(Spoiler(TOTAL, sentences(choice, tested)), "result" if beats else "note")
    yield from doubts(context.method)
    if best != context.level:
        move = Link("Use that setting", OverfittingState.level.to(best), button=True, cue=True)
        yield Text(Spoiler(TOTAL, move), "hint")
    unseen = Series.unseen("cross-validation", errors)
    yield pictures.validation_curve(context, unseen, study.training_baseline, TOTAL, chooses=True)
